//! A counting-sort grid over points anywhere in space.
//!
//! A point is projected along the Earth's axis that is most nearly vertical there, which leaves two
//! coordinates and no trouble at the poles or the date line. Cells wrap round a square table, so
//! groups far apart share it without making the cells large. A cell therefore holds strangers too,
//! and every point is tested against the query.

use std::sync::OnceLock;

use theatrum_geo::DVec3;

use super::level::{Ball, Level, project, vertical_axis};
use crate::store::Place;
use crate::{SpatialIndex, Workers};

/// Up to this many points are quicker to test one by one.
const FEW: usize = 64;
/// Each coarser level has cells this many times as wide.
const COARSER: f64 = 8.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Located {
    pub position: DVec3,
    pub place: Place,
}

#[derive(Default)]
pub(crate) struct Grid {
    /// Those that the levels cover, and then those added since.
    points: Vec<Located>,
    covered: usize,
    finest: Level,
    /// For long ranges. Each is built by the first query of a frame that needs it.
    coarser: [OnceLock<Level>; 8],
    /// A user's index, which then does the levels' work.
    pub replacement: Option<Box<dyn SpatialIndex>>,
}

impl Grid {
    /// Adds one point at once, without sorting.
    pub fn insert(&mut self, point: Located) {
        self.points.push(point);
    }

    /// Whether so many points are unsorted that queries are slow.
    pub fn is_cluttered(&self) -> bool {
        self.points.len() - self.covered > FEW
    }

    /// Whether it pays to sort them even if there is only one query for each that is added.
    pub fn is_choked(&self) -> bool {
        self.points.len() - self.covered > FEW + 4 * self.covered.isqrt()
    }

    /// Replaces all points with `count` that `fill` writes.
    pub fn rebuild(&mut self, count: usize, workers: &Workers, fill: impl FnOnce(&mut [Located])) {
        self.points.resize(count, Located::default());
        fill(&mut self.points);
        if let Some(index) = &mut self.replacement {
            self.covered = count;
            return index
                .rebuild(&self.points.iter().map(|point| point.position).collect::<Vec<_>>());
        }
        self.covered = if count > FEW { count } else { 0 };
        self.coarser = Default::default();
        if self.covered > 0 {
            self.finest.sort(&self.points, cell_width(&self.points), workers);
        }
    }

    /// Visits, once each, the points that pass a test, all of which lie within a box. If the test
    /// is just whether they are within so far of its middle, `radius` says so.
    #[inline(always)]
    pub fn visit(
        &self,
        (low, high): (DVec3, DVec3),
        (passes, radius): (impl Fn(DVec3) -> bool, Option<f64>),
        mut visit: impl FnMut(Place),
    ) {
        let (points, added) = self.points.split_at(self.covered);
        added.iter().filter(|point| passes(point.position)).for_each(|point| visit(point.place));
        if self.covered == 0 || !low.cmple(high).all() {
            return;
        }
        if let Some(index) = &self.replacement {
            return index.candidates(low, high, &mut |point| {
                let passed = points.get(point).filter(|point| passes(point.position));
                passed.into_iter().for_each(|point| visit(point.place))
            });
        }
        let level = self.level_for((high - low).max_element());
        let farthest = low.abs().max(high.abs());
        let nearest = low.max(-high).max(DVec3::ZERO).max_element();
        let mut faces = farthest.cmpge(DVec3::splat(nearest)).bitmask();
        let ball = Ball {
            centre: low.midpoint(high),
            inner: radius.filter(|_| faces.is_power_of_two()).unwrap_or(0.0),
            outer: radius.unwrap_or_else(|| low.distance(high) / 2.0),
        };
        while faces != 0 {
            let axis = faces.trailing_zeros() as usize;
            faces &= faces - 1;
            let confirm = |point: usize| {
                let position = points[point].position;
                passes(position) && vertical_axis(position) == axis
            };
            level.visit([project(low, axis), project(high, axis)], &ball, confirm, &mut visit);
        }
    }

    #[inline]
    fn level_for(&self, span: f64) -> &Level {
        let widest = (self.finest.side() / 8).max(8) as f64;
        let mut level = &self.finest;
        let mut cells_per_metre = level.cells_per_metre();
        let mut chosen = None;
        for coarser in &self.coarser {
            if span * cells_per_metre <= widest {
                break;
            }
            cells_per_metre /= COARSER;
            chosen = Some(coarser);
        }
        if let Some(coarser) = chosen {
            // On this thread alone: the others may be waiting for this level.
            level = coarser.get_or_init(|| {
                let mut level = Level::default();
                level.sort(
                    &self.points[..self.covered],
                    1.0 / cells_per_metre,
                    &Workers::default(),
                );
                level
            });
        }
        level
    }
}

/// A width that puts a few points in a cell where they are densest, judged from the gaps in a sample.
fn cell_width(points: &[Located]) -> f64 {
    let stride = points.len() / points.len().isqrt().clamp(16, 128);
    let sample: Vec<DVec3> = points.iter().step_by(stride).map(|point| point.position).collect();
    let gap = |from: &DVec3| {
        sample
            .iter()
            .map(|to| from.distance_squared(*to))
            .filter(|gap| *gap > 0.0)
            .fold(f64::INFINITY, f64::min)
    };
    let mut gaps: Vec<f64> = sample.iter().map(gap).collect();
    let (_, lower_quartile, _) = gaps.select_nth_unstable_by(sample.len() / 4, f64::total_cmp);
    // Points lie on a surface, so gaps shrink with the square root of their number.
    (2.5 * (*lower_quartile / stride as f64).sqrt()).clamp(0.001, 1e7)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Random, Uuid};

    /// How many points the grid looks at for a query, on average, with a point at the query's centre.
    fn looked_at(groups: &[(DVec3, f64)], range: f64) -> usize {
        let mut random = Random::new(1, Uuid::nil(), 0, "points");
        let mut grid = Grid::default();
        grid.rebuild(40_000, &Workers::default(), |points| {
            for (index, point) in points.iter_mut().enumerate() {
                let (centre, width) = groups[index * groups.len() / 40_000];
                let (a, b) = centre.normalize().any_orthonormal_pair();
                point.position =
                    centre + a * random.between(0.0, width) + b * random.between(0.0, width);
            }
        });
        let mut count = 0;
        for point in grid.points.iter().rev().take(100) {
            let axis = vertical_axis(point.position);
            let (low, high) =
                (project(point.position - range, axis), project(point.position + range, axis));
            grid.level_for(2.0 * range).runs([low, high], |run| count += run.len());
        }
        count / 100
    }

    #[test]
    fn cells_fit_a_table_top_and_a_continent() {
        let here = DVec3::new(4.6e6, 0.6e6, 4.4e6);
        // Each range holds about ten points.
        assert!(looked_at(&[(here, 2.0)], 0.018) < 60);
        assert!(looked_at(&[(here, 4e6)], 36e3) < 60);
        assert!(looked_at(&[(-here, 2.0), (here, 2.0)], 0.025) < 120);
    }

    #[test]
    fn a_long_range_does_not_wade_through_a_crowd_elsewhere() {
        let (here, far) = (DVec3::new(4.6e6, 0.6e6, 4.4e6), DVec3::new(0.3e6, 6.1e6, 1.7e6));
        assert!(looked_at(&[(far, 100.0), (here, 1e6)], 12e3) < 1000);
    }
}
