//! Boxes of latitude and longitude.

use serde::{Deserialize, Serialize};

use super::{LatLon, wrap_longitude};

/// A box in degrees. Across the date line, `west` is greater than `east`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The southern edge's latitude.
    pub south: f64,
    /// The western edge's longitude.
    pub west: f64,
    /// The northern edge's latitude.
    pub north: f64,
    /// The eastern edge's longitude.
    pub east: f64,
}

impl Bounds {
    /// The box that runs `width` degrees east from `west`, cut down to fit the Earth.
    pub(crate) fn spanning(south: f64, north: f64, west: f64, width: f64) -> Bounds {
        let (west, east) = if width >= 360.0 {
            (-180.0, 180.0)
        } else {
            (wrap_longitude(west), wrap_longitude(west + width))
        };
        Bounds { south: south.max(-90.0), west, north: north.min(90.0), east }
    }

    /// Whether a place is inside the box or on its edge.
    pub fn contains(&self, at: LatLon) -> bool {
        (self.south..=self.north).contains(&at.lat) && self.east_of_west(at.lon) <= self.width()
    }

    /// The place midway between the edges.
    pub fn centre(&self) -> LatLon {
        LatLon::new((self.south + self.north) / 2.0, wrap_longitude(self.west + self.width() / 2.0))
    }

    /// Whether the boxes share any place.
    pub(crate) fn overlaps(&self, other: &Bounds) -> bool {
        self.south <= other.north
            && other.south <= self.north
            && (self.east_of_west(other.west) <= self.width()
                || other.east_of_west(self.west) <= other.width())
    }

    /// The narrowest box that holds both.
    pub(crate) fn union(self, other: Bounds) -> Bounds {
        let width_from = |first: &Bounds, second: &Bounds| {
            first.width().max(first.east_of_west(second.west) + second.width())
        };
        let (ours, theirs) = (width_from(&self, &other), width_from(&other, &self));
        let west = if ours <= theirs { self.west } else { other.west };
        let (south, north) = (self.south.min(other.south), self.north.max(other.north));
        Bounds::spanning(south, north, west, ours.min(theirs))
    }

    fn width(&self) -> f64 {
        let width = self.east - self.west;
        if width < 0.0 { width + 360.0 } else { width }
    }

    /// Degrees from the western edge eastwards to a longitude, 0..360.
    fn east_of_west(&self, lon: f64) -> f64 {
        let offset = lon - self.west;
        if (0.0..360.0).contains(&offset) { offset } else { offset.rem_euclid(360.0) }
    }
}
