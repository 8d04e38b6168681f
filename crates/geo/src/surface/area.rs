//! Polygons that mark water or land.

use crate::earth::wrap_longitude;
use crate::{Bounds, LatLon};

/// A polygon with holes. Its edges are straight in latitude and longitude, and go the short way
/// round the Earth.
#[derive(Clone)]
pub(super) struct Area {
    outline: Ring,
    holes: Vec<Ring>,
}

impl Area {
    /// `None` if the outline encloses nothing.
    pub fn new(outline: Vec<LatLon>, holes: Vec<Vec<LatLon>>) -> Option<Area> {
        let holes = holes.into_iter().filter_map(Ring::new).collect();
        Some(Area { outline: Ring::new(outline)?, holes })
    }

    pub fn bounds(&self) -> &Bounds {
        &self.outline.bounds
    }

    pub fn contains(&self, at: LatLon) -> bool {
        self.outline.contains(at) && !self.holes.iter().any(|hole| hole.contains(at))
    }
}

#[derive(Clone)]
struct Ring {
    /// Closed, with longitudes that run on past 180 rather than jump.
    points: Vec<LatLon>,
    /// The least of those longitudes.
    west: f64,
    bounds: Bounds,
}

impl Ring {
    fn new(mut points: Vec<LatLon>) -> Option<Ring> {
        if points.len() < 3 {
            return None;
        }
        let first = points[0];
        points.push(first);
        let mut lon = first.lon;
        for point in &mut points {
            let step = point.lon - lon;
            point.lon += 360.0 * ((wrap_longitude(step) - step) / 360.0).round();
            lon = point.lon;
        }
        // A ring that goes round the Earth encloses the nearer pole.
        if (lon - first.lon).abs() > 180.0 {
            let pole = 90f64.copysign(points.iter().map(|point| point.lat).sum());
            points.extend([LatLon::new(pole, lon), LatLon::new(pole, first.lon), first]);
        }

        let range = |of: fn(&LatLon) -> f64| {
            let values = points.iter().map(of);
            values
                .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let ((south, north), (west, east)) = (range(|point| point.lat), range(|point| point.lon));
        Some(Ring { bounds: Bounds::spanning(south, north, west, east - west), west, points })
    }

    /// Counts the edges that cross the place's meridian, looking away from the nearer pole.
    fn contains(&self, at: LatLon) -> bool {
        if !self.bounds.contains(at) {
            return false;
        }
        let looks_south = at.lat > 0.0;
        let crossings = |lon: f64| {
            let crosses = |edge: &&[LatLon]| {
                let (a, b) = (edge[0], edge[1]);
                let lat = || a.lat + (b.lat - a.lat) * (lon - a.lon) / (b.lon - a.lon);
                (a.lon <= lon) != (b.lon <= lon)
                    && (lat() < at.lat) == looks_south
                    && lat() != at.lat
            };
            self.points.windows(2).filter(crosses).count()
        };
        let lon = self.west + (at.lon - self.west).rem_euclid(360.0);
        // A ring round a pole may overlap itself in longitude.
        let is_whole_circle = self.bounds.east - self.bounds.west >= 360.0;
        (crossings(lon) + if is_whole_circle { crossings(lon + 360.0) } else { 0 }) % 2 == 1
    }
}
