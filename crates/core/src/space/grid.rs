//! A counting-sort grid over points anywhere in space.
//!
//! A point is projected along the Earth's axis that is most nearly vertical there, which leaves two
//! coordinates and no trouble at the poles or the date line. Cells wrap round a square table, so
//! groups far apart share it without making the cells large. A cell therefore holds strangers too,
//! and every point is tested against the query.

use std::sync::OnceLock;

use theatrum_geo::DVec3;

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

    /// Visits, once each, the points that pass a test, all of which lie within a box.
    #[inline]
    pub fn visit(
        &self,
        (low, high): (DVec3, DVec3),
        passes: impl Fn(DVec3) -> bool,
        mut visit: impl FnMut(&Located),
    ) {
        self.points[self.covered..]
            .iter()
            .filter(|point| passes(point.position))
            .for_each(&mut visit);
        if self.covered == 0 || !low.cmple(high).all() {
            return;
        }
        let points = &self.points[..self.covered];
        if let Some(index) = &self.replacement {
            return index.candidates(low, high, &mut |point| {
                points
                    .get(point)
                    .filter(|point| passes(point.position))
                    .into_iter()
                    .for_each(&mut visit)
            });
        }
        let level = self.level_for((high - low).max_element());
        let farthest = low.abs().max(high.abs());
        let nearest = low.max(-high).max(DVec3::ZERO).max_element();
        let faces = [0, 1, 2].map(|axis| farthest[axis] >= nearest);
        let one_face = faces.iter().filter(|reached| **reached).count() == 1;
        for axis in (0..3).filter(|axis| faces[*axis]) {
            let mut hand_over = |passed: &[u32]| {
                let passed = passed.iter().map(|member| &points[*member as usize]);
                passed
                    .filter(|point| one_face || vertical_axis(point.position) == axis)
                    .for_each(&mut visit);
            };
            // Whether a point passes cannot be predicted, so those that do are gathered without a branch.
            let (mut passed, mut count) = ([0; 64], 0);
            level.visit_cells(project(low, axis), project(high, axis), |members| {
                for member in members {
                    passed[count] = *member;
                    count += usize::from(passes(points[*member as usize].position));
                    if count == passed.len() {
                        hand_over(&passed);
                        count = 0;
                    }
                }
            });
            hand_over(&passed[..count]);
        }
    }

    fn level_for(&self, span: f64) -> &Level {
        let widest = (self.finest.side / 8).max(8) as f64;
        let mut level = &self.finest;
        let mut cells_per_metre = level.cells_per_metre;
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

#[derive(Default)]
struct Level {
    cells_per_metre: f64,
    /// The table is `side` by `side` cells, a power of two.
    side: usize,
    /// Cell `c` holds `members[starts[c]..starts[c + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
    cells: Vec<u32>,
}

impl Level {
    /// Truncation keeps the order of coordinates, which is all that a query needs.
    #[inline]
    fn cell(&self, coordinate: f64) -> i64 {
        (coordinate * self.cells_per_metre) as i64
    }

    #[inline]
    fn wrap(&self, cell: i64) -> usize {
        cell as usize & (self.side - 1)
    }

    fn sort(&mut self, points: &[Located], cell_width: f64, workers: &Workers) {
        const PIECE: usize = 4096;
        self.cells_per_metre = 1.0 / cell_width;
        self.side = (points.len() / 2).isqrt().next_power_of_two();
        let mut cells = std::mem::take(&mut self.cells);
        cells.resize(points.len(), 0);
        workers.for_each(cells.chunks_mut(PIECE).zip(points.chunks(PIECE)), |(cells, points)| {
            for (cell, point) in cells.iter_mut().zip(points) {
                let [across, down] = project(point.position, vertical_axis(point.position));
                *cell =
                    (self.wrap(self.cell(down)) * self.side + self.wrap(self.cell(across))) as u32;
            }
        });

        self.starts.clear();
        self.starts.resize(self.side * self.side + 1, 0);
        cells.iter().for_each(|cell| self.starts[*cell as usize] += 1);
        let mut total = 0;
        for end in &mut self.starts {
            total += *end;
            *end = total;
        }
        self.members.resize(points.len(), 0);
        for (point, cell) in cells.iter().enumerate().rev() {
            let start = &mut self.starts[*cell as usize];
            *start -= 1;
            self.members[*start as usize] = point as u32;
        }
        self.cells = cells;
    }

    /// Visits the members of each cell of a rectangle once, a run of cells at a time.
    #[inline]
    fn visit_cells(&self, low: [f64; 2], high: [f64; 2], mut visit: impl FnMut(&[u32])) {
        let [(left, columns), (top, rows)] = [0, 1].map(|axis| {
            let (first, last) = (self.cell(low[axis]), self.cell(high[axis]));
            (self.wrap(first), last.abs_diff(first).min(self.side as u64 - 1) as usize + 1)
        });
        let before_edge = columns.min(self.side - left);
        let runs = if columns > before_edge { 2 } else { 1 };
        for row in top..top + rows {
            let row_start = (row & (self.side - 1)) * self.side;
            for (first, count) in
                [(left, before_edge), (0, columns - before_edge)].into_iter().take(runs)
            {
                let (from, to) =
                    (self.starts[row_start + first], self.starts[row_start + first + count]);
                visit(&self.members[from as usize..to as usize]);
            }
        }
    }
}

#[inline]
fn vertical_axis(position: DVec3) -> usize {
    let size = position.abs();
    if size.x >= size.y && size.x >= size.z { 0 } else { 1 + usize::from(size.y < size.z) }
}

#[inline]
fn project(position: DVec3, axis: usize) -> [f64; 2] {
    match axis {
        0 => [position.y, position.z],
        1 => [position.x, position.z],
        _ => [position.x, position.y],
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
            grid.level_for(2.0 * range).visit_cells(low, high, |members| count += members.len());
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
