//! Lines and polygons as RFC 7946 wants them: cut at the date line, and wound by the right hand.

use crate::rounded;

/// A position, with the time at which a track is there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub lon: f64,
    pub lat: f64,
    pub alt: Option<f64>,
    pub time: f64,
}

type Ring = Vec<Point>;

impl Point {
    pub fn position(&self) -> Vec<f64> {
        let alt = self.alt.map(|alt| rounded(alt, 3));
        [rounded(self.lon, 8), rounded(self.lat, 8)].into_iter().chain(alt).collect()
    }

    /// The same place, with a longitude within half a turn of `lon`.
    fn near(self, lon: f64) -> Self {
        Self { lon: self.lon - 360.0 * ((self.lon - lon) / 360.0).round_ties_even(), ..self }
    }

    /// Where the line to another point meets a meridian.
    fn towards(self, other: Self, lon: f64) -> Self {
        let share =
            if other.lon == self.lon { 0.0 } else { (lon - self.lon) / (other.lon - self.lon) };
        let between = |from: f64, to: f64| from + (to - from) * share;
        Self {
            lon,
            lat: between(self.lat, other.lat),
            alt: self.alt.zip(other.alt).map(|(from, to)| between(from, to)),
            time: between(self.time, other.time),
        }
    }
}

/// The parts of a line on either side of the date line. Each edge goes the short way.
pub(super) fn cut_line(points: impl IntoIterator<Item = Point>) -> Vec<Vec<Point>> {
    let (mut parts, mut part) = (Vec::new(), Vec::<Point>::new());
    for point in points {
        let last = part.last().copied();
        let mut point = point.near(last.map_or(0.0, |last| last.lon));
        if let Some(last) = last.filter(|_| point.lon.abs() > 180.0) {
            let crossing = last.towards(point, 180f64.copysign(point.lon));
            part.extend((crossing.lon != last.lon).then_some(crossing));
            let ended =
                std::mem::replace(&mut part, vec![Point { lon: -crossing.lon, ..crossing }]);
            parts.extend((ended.len() > 1).then_some(ended));
            point = point.near(0.0);
        }
        part.push(point);
    }
    parts.push(part);
    parts
}

/// The polygons, each with its holes, that an area has on either side of the date line.
pub(super) fn cut_area(outline: &[Point], holes: &[Ring]) -> Vec<Vec<Ring>> {
    let outline = unrolled(outline, 0.0);
    let lons = || outline.iter().map(|point| point.lon);
    let middle = (lons().fold(f64::MAX, f64::min) + lons().fold(f64::MIN, f64::max)) / 2.0;
    let holes: Vec<Ring> = holes.iter().map(|hole| unrolled(hole, middle)).collect();
    let polygon = |turn: f64| {
        let holes = holes.iter().filter_map(|hole| piece(hole, turn, false));
        Some(std::iter::once(piece(&outline, turn, true)?).chain(holes).collect())
    };
    [0.0, -360.0, 360.0].into_iter().filter_map(polygon).collect()
}

/// A ring whose longitudes run on past the date line. One that goes round a pole is closed over it.
fn unrolled(ring: &[Point], mut lon: f64) -> Ring {
    let follow = |point: &Point| {
        let point = point.near(lon);
        lon = point.lon;
        point
    };
    let mut points: Ring = ring.iter().map(follow).collect();
    if let Some(&first) = points.first() {
        let (again, pole) = (first.near(lon), 90f64.copysign(first.lat));
        if again.lon != first.lon {
            points.extend([again, Point { lat: pole, ..again }, Point { lat: pole, ..first }]);
        }
    }
    points
}

/// What is on the map of a ring that is moved east by `turn`, closed, if it encloses anything.
fn piece(ring: &[Point], turn: f64, is_anticlockwise: bool) -> Option<Ring> {
    let moved = ring.iter().map(|point| Point { lon: point.lon + turn, ..*point }).collect();
    let mut ring = [180.0, -180.0].into_iter().fold(moved, clipped);
    let first = *ring.first()?;
    ring.push(first);
    ring.dedup();
    let swept = |edge: &[Point]| {
        let [a, b] = [edge[0], edge[1]].map(|point| (point.lon - first.lon, point.lat - first.lat));
        a.0 * b.1 - b.0 * a.1
    };
    let area: f64 = ring.windows(2).map(swept).sum();
    if area != 0.0 && (area > 0.0) != is_anticlockwise {
        ring.reverse();
    }
    (area != 0.0).then_some(ring)
}

/// Without what is beyond one edge of the map.
fn clipped(ring: Ring, edge: f64) -> Ring {
    let is_inside = |point: &Point| point.lon * edge.signum() <= 180.0;
    let mut kept = Vec::new();
    for (point, next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        kept.extend(is_inside(point).then_some(*point));
        kept.extend((is_inside(point) != is_inside(next)).then(|| point.towards(*next, edge)));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(places: &[(f64, f64)]) -> Ring {
        let point = |(&(lon, lat), time)| Point { lon, lat, alt: None, time: f64::from(time) };
        places.iter().zip(0..).map(point).collect()
    }

    fn places(line: &Ring) -> Vec<(f64, f64)> {
        line.iter().map(|point| (point.lon, point.lat)).collect()
    }

    fn area(ring: &Ring) -> f64 {
        let under =
            |edge: &[Point]| (edge[0].lon - edge[1].lon) * (edge[0].lat + edge[1].lat) / 2.0;
        ring.windows(2).map(under).sum()
    }

    #[test]
    fn a_line_is_cut_each_time_that_it_crosses() {
        let parts = cut_line(line(&[(179.0, 0.0), (-177.0, 4.0), (177.0, 6.0)]));
        let wanted = [
            vec![(179.0, 0.0), (180.0, 1.0)],
            vec![(-180.0, 1.0), (-177.0, 4.0), (-180.0, 5.0)],
            vec![(180.0, 5.0), (177.0, 6.0)],
        ];
        assert_eq!(parts.iter().map(places).collect::<Vec<_>>(), wanted);
        assert_eq!([parts[0][1].time, parts[2][0].time], [0.25, 1.5]);
    }

    #[test]
    fn a_line_that_starts_on_the_date_line_is_one_line() {
        let parts = cut_line(line(&[(180.0, 0.0), (-179.0, 1.0)]));
        assert_eq!(parts.iter().map(places).collect::<Vec<_>>(), [[(-180.0, 0.0), (-179.0, 1.0)]]);
    }

    #[test]
    fn an_area_is_cut_with_its_holes_and_wound_by_the_right_hand() {
        let outline = line(&[(178.0, 0.0), (178.0, 4.0), (-177.0, 4.0), (-177.0, 0.0)]);
        let hole = line(&[(-179.0, 1.0), (-178.0, 1.0), (-178.0, 2.0), (-179.0, 2.0)]);
        let polygons = cut_area(&outline, &[hole]);
        let areas: Vec<Vec<f64>> =
            polygons.iter().map(|rings| rings.iter().map(area).collect()).collect();
        assert_eq!(areas, [vec![8.0], vec![12.0, -1.0]]);
        assert!(polygons.iter().flatten().all(|ring| ring.first() == ring.last()));
        assert!(polygons.iter().flatten().flatten().all(|point| point.lon.abs() <= 180.0));
    }

    #[test]
    fn an_area_round_a_pole_covers_it() {
        let polygons = cut_area(&line(&[(10.0, -80.0), (130.0, -80.0), (-110.0, -80.0)]), &[]);
        assert_eq!(polygons.iter().map(|rings| area(&rings[0])).sum::<f64>(), 3600.0);
    }
}
