//! A counting-sort grid over points anywhere in space.
//!
//! A point is projected onto the nearest face of a cube round the Earth, which leaves two coordinates
//! and no trouble at the poles or the date line. The cube is turned to lie flat on the points.
//! Cells wrap round a square table, so groups far apart share it without making the cells large. A cell
//! therefore holds strangers too, and every point is tested against the query.

use std::sync::OnceLock;

use theatrum_geo::DVec3;
use theatrum_geo::wide::{Registers, widely};

use super::level::{Found, Level};
use crate::store::Place;
use crate::{Region, SpatialIndex, Workers};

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
    arrangement: Option<u64>,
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

    /// Replaces all points with `count` that `fill` writes. If the `arrangement` is the last one, they
    /// are the same objects in the same order.
    pub fn rebuild(
        &mut self,
        (count, arrangement): (usize, u64),
        workers: &Workers,
        fill: impl FnOnce(&mut [Located]),
    ) {
        self.points.resize(count, Located::default());
        fill(&mut self.points);
        if let Some(index) = &mut self.replacement {
            self.covered = count;
            return index
                .rebuild(&self.points.iter().map(|point| point.position).collect::<Vec<_>>());
        }
        self.covered = if count > FEW { count } else { 0 };
        self.coarser = Default::default();
        let is_as_before = self.arrangement.replace(arrangement) == Some(arrangement);
        if self.covered > 0 && !(is_as_before && self.finest.follow(&self.points, workers)) {
            self.finest.sort(&self.points, cell_width(&self.points), workers);
        }
    }

    /// Gives the whole answer to the commonest query, a small sphere, unless something about it is unusual.
    pub fn search_quickly<'a>(&'a self, sphere: (DVec3, f64), found: &mut Found<'a>) -> bool {
        let is_plain =
            self.covered > FEW && self.covered == self.points.len() && self.replacement.is_none();
        is_plain
            && widely(
                #[inline(always)]
                move |registers| self.finest.search_quickly(registers, sphere, found),
            )
    }

    /// Hands over, once each, the points in a region, and unless `exact` perhaps some near it.
    pub fn search(&self, region: &Region, exact: bool, hand_over: &mut dyn FnMut(&Found<'_>)) {
        widely(
            #[inline(always)]
            |registers| self.search_with(registers, region, exact, hand_over),
        );
    }

    #[inline(always)]
    fn search_with(
        &self,
        registers: Registers,
        region: &Region,
        exact: bool,
        hand_over: &mut dyn FnMut(&Found<'_>),
    ) {
        let ((low, high), radius) = (region.bounds(), region.as_sphere().map(|(_, radius)| radius));
        let passes = |at: DVec3| match exact || radius.is_some() {
            true => region.contains(at),
            false => at.cmpge(low).all() & at.cmple(high).all(),
        };
        let mut try_one = |point: &Located| {
            if passes(point.position) {
                hand_over(&Found::only(&point.place));
            }
        };
        let (points, added) = self.points.split_at(self.covered);
        added.iter().for_each(&mut try_one);
        if self.covered == 0 || !low.cmple(high).all() {
            return;
        }
        if let Some(index) = &self.replacement {
            return index.candidates(low, high, &mut |point| {
                points.get(point).into_iter().for_each(&mut try_one)
            });
        }
        let level = self.level_for((high - low).max_element());
        level.search(registers, (points, passes), (low, high), radius, hand_over);
    }

    #[inline(always)]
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
    (2.7 * (*lower_quartile / stride as f64).sqrt()).clamp(0.001, 1e7)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Random, Uuid};

    /// How many points the grid looks at for a query, on average, with a point at the query's centre.
    fn looked_at(groups: &[(DVec3, f64)], range: f64) -> usize {
        let mut random = Random::new(1, Uuid::nil(), 0, "points");
        let mut grid = Grid::default();
        grid.rebuild((40_000, 0), &Workers::default(), |points| {
            for (index, point) in points.iter_mut().enumerate() {
                let (centre, width) = groups[index * groups.len() / 40_000];
                let (a, b) = centre.normalize().any_orthonormal_pair();
                point.position =
                    centre + a * random.between(0.0, width) + b * random.between(0.0, width);
            }
        });
        let mut count = 0;
        for point in grid.points.iter().rev().take(100) {
            count += grid.level_for(2.0 * range).looked_at(point.position, range);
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
