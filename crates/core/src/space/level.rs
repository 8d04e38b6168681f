//! One size of the grid's cells, with the points sorted into them.

use std::ops::Range;

use glam::{Vec3, Vec4};
use theatrum_geo::{DVec3, prefetch};

use super::Located;
use crate::Workers;
use crate::store::Place;

/// The points that are tested together.
const BLOCK: usize = 12;
/// The points that a thread takes at a time.
const PIECE: usize = 4096;

/// Points within `inner` of its centre pass a query, and those beyond `outer` do not.
pub(super) struct Ball {
    pub centre: DVec3,
    pub inner: f64,
    pub outer: f64,
}

#[derive(Default)]
pub(super) struct Level {
    cells_per_metre: f64,
    /// The table is `side` by `side` cells, a power of two.
    side: usize,
    /// Cell `c` holds the members from `starts[c]` up to `starts[c + 1]`.
    starts: Vec<u32>,
    /// Each member's number among the points.
    numbers: Vec<u32>,
    places: Vec<Place>,
    /// Each member's rough x, y and z from `origin`, and then a block's worth to spare.
    offsets: [Vec<f32>; 3],
    origin: DVec3,
    /// Each point's.
    cells: Vec<u32>,
}

impl Level {
    pub fn side(&self) -> usize {
        self.side
    }

    pub fn cells_per_metre(&self) -> f64 {
        self.cells_per_metre
    }

    /// Truncation keeps the order of coordinates, which is all that a query needs.
    #[inline]
    fn cell(&self, coordinate: f64) -> i64 {
        (coordinate * self.cells_per_metre) as i64
    }

    #[inline]
    fn wrap(&self, cell: i64) -> usize {
        cell as usize & (self.side - 1)
    }

    pub fn sort(&mut self, points: &[Located], cell_width: f64, workers: &Workers) {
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
        self.numbers.resize(points.len(), 0);
        let (starts, numbers, mut total) = (&mut self.starts[..], &mut self.numbers[..], 0);
        cells.iter().for_each(|cell| starts[*cell as usize] += 1);
        for end in starts.iter_mut() {
            total += *end;
            *end = total;
        }
        for (point, cell) in cells.iter().enumerate().rev() {
            let start = &mut starts[*cell as usize];
            *start -= 1;
            numbers[*start as usize] = point as u32;
        }
        self.cells = cells;
        self.gather(points, workers);
    }

    fn gather(&mut self, points: &[Located], workers: &Workers) {
        let origin = Some(points[points.len() / 2].position).filter(|at| at.length() < 1e8);
        self.origin = origin.unwrap_or_default();
        self.places.resize(points.len(), Place::default());
        self.offsets.iter_mut().for_each(|column| column.resize(points.len() + BLOCK, 0.0));
        let [xs, ys, zs] = self.offsets.each_mut().map(|column| column.chunks_mut(PIECE));
        let pieces = self.numbers.chunks(PIECE).zip(self.places.chunks_mut(PIECE));
        workers.for_each(pieces.zip(xs.zip(ys).zip(zs)), |((numbers, places), ((xs, ys), zs))| {
            let offsets = xs.iter_mut().zip(ys).zip(zs);
            for ((number, place), ((x, y), z)) in numbers.iter().zip(places).zip(offsets) {
                let point = &points[*number as usize];
                *place = point.place;
                (*x, *y, *z) = (point.position - self.origin).as_vec3().into();
            }
        });
    }

    /// Visits the members of a rectangle's cells that are in a ball. Single precision settles nearly
    /// all, and `confirm` is asked about the rest, by their numbers.
    #[inline(always)]
    pub fn visit(
        &self,
        corners: [[f64; 2]; 2],
        ball: &Ball,
        confirm: impl Fn(usize) -> bool,
        mut visit: impl FnMut(Place),
    ) {
        let centre = ball.centre - self.origin;
        // Well above all rounding, in both precisions.
        let slack = 1e-6 * (centre.abs().max_element() + ball.outer) + 1e-5;
        let squared = |metres: f64| Vec4::splat((metres * metres) as f32);
        let limits = [squared((ball.inner - slack).max(0.0)), squared(ball.outer + slack)];
        // Whether a point passes cannot be predicted, so several blocks' answers are gone through at once.
        let mut found = Found::default();
        let mut hand_over = |found: &mut Found| {
            while found.near != 0 {
                let bit = found.near.trailing_zeros() as usize;
                found.near &= found.near - 1;
                let member = found.firsts[bit / BLOCK] + bit % BLOCK;
                if found.inside >> bit & 1 == 1 || confirm(self.numbers[member] as usize) {
                    visit(self.places[member]);
                }
            }
            (found.inside, found.blocks) = (0, 0);
        };
        self.runs(corners, |mut run| {
            while run.start < run.end {
                if found.blocks == found.firsts.len() {
                    hand_over(&mut found);
                }
                let [inside, near] = self.test_block(run.start, centre.as_vec3(), limits);
                let (in_run, shift) = ((1 << run.len().min(BLOCK)) - 1, found.blocks * BLOCK);
                found.inside |= u64::from(inside) << shift;
                found.near |= u64::from(near & in_run) << shift;
                found.firsts[found.blocks] = run.start;
                prefetch(&self.places[run.start]);
                (found.blocks, run.start) = (found.blocks + 1, run.start + BLOCK);
            }
        });
        hand_over(&mut found);
    }

    /// A bit for each member that is within the first squared distance, and for each that is not beyond the second.
    #[inline(always)]
    fn test_block(&self, first: usize, centre: Vec3, [inner, outer]: [Vec4; 2]) -> [u32; 2] {
        let block = |axis: usize| &self.offsets[axis][first..][..BLOCK];
        let (xs, ys, zs, mut inside, mut beyond) = (block(0), block(1), block(2), 0, 0);
        for four in (0..BLOCK).step_by(4) {
            let gap = |column: &[f32], middle: f32| Vec4::from_slice(&column[four..]) - middle;
            let (x, y, z) = (gap(xs, centre.x), gap(ys, centre.y), gap(zs, centre.z));
            let squared = x * x + y * y + z * z;
            inside |= squared.cmplt(inner).bitmask() << four;
            beyond |= squared.cmpgt(outer).bitmask() << four;
        }
        [inside, !beyond]
    }

    /// Visits the members of each cell of a rectangle once, a run of cells at a time.
    #[inline(always)]
    pub fn runs(&self, [low, high]: [[f64; 2]; 2], mut visit: impl FnMut(Range<usize>)) {
        let extent = |axis: usize| {
            let (first, last) = (self.cell(low[axis]), self.cell(high[axis]));
            (self.wrap(first), last.abs_diff(first).min(self.side as u64 - 1) as usize + 1)
        };
        let ((mut left, mut columns), (top, rows)) = (extent(0), extent(1));
        // Twice, where the rectangle wraps round the table's edge.
        while columns > 0 {
            let width = columns.min(self.side - left);
            for row in top..top + rows {
                let first = (row & (self.side - 1)) * self.side + left;
                visit(self.starts[first] as usize..self.starts[first + width] as usize);
            }
            (left, columns) = (0, columns - width);
        }
    }
}

/// The answers for some blocks, with a bit for each member.
#[derive(Default)]
struct Found {
    inside: u64,
    near: u64,
    blocks: usize,
    /// Each block's first member.
    firsts: [usize; u64::BITS as usize / BLOCK],
}

#[inline]
pub(super) fn vertical_axis(position: DVec3) -> usize {
    let size = position.abs();
    if size.x >= size.y && size.x >= size.z { 0 } else { 1 + usize::from(size.y < size.z) }
}

#[inline]
pub(super) fn project(position: DVec3, axis: usize) -> [f64; 2] {
    match axis {
        0 => [position.y, position.z],
        1 => [position.x, position.z],
        _ => [position.x, position.y],
    }
}
