//! One size of the grid's cells, with the points sorted into them.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DMat3, DVec2, Vec3};
use theatrum_geo::wide::{Registers, whole};
use theatrum_geo::{DVec3, prefetch_at};

use super::Located;
use crate::Workers;
use crate::store::Place;

/// The points that are tested together.
const BLOCK: usize = 16;
/// The blocks whose answers fit in a word.
const RUNS: usize = u64::BITS as usize / BLOCK;
/// The points that a thread takes at a time.
const PIECE: usize = 4096;

/// Points within `inner` of its centre pass a query, and those beyond `outer` do not.
struct Ball {
    centre: DVec3,
    inner: f64,
    outer: f64,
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
    /// Turns the Earth so that the origin is in the middle of a face.
    turn: DMat3,
    /// Each point's cell, times four, plus its face.
    homes: Vec<u32>,
    /// No member has moved further along any axis since they were sorted.
    drift: f64,
    /// A margin that is enough for most queries, until they are sorted again.
    leeway: f64,
}

impl Level {
    pub fn side(&self) -> usize {
        self.side
    }

    pub fn cells_per_metre(&self) -> f64 {
        self.cells_per_metre
    }

    /// Rounding and clamping keep the order of coordinates, which is all that a query needs.
    #[inline(always)]
    fn cell(&self, coordinates: DVec2) -> [i64; 2] {
        const FARTHEST: DVec2 = DVec2::splat(1e15);
        let cells = (coordinates * self.cells_per_metre).max(-FARTHEST).min(FARTHEST);
        [whole(cells.x), whole(cells.y)]
    }

    #[inline]
    fn wrap(&self, cell: i64) -> usize {
        cell as usize & (self.side - 1)
    }

    pub fn sort(&mut self, points: &[Located], cell_width: f64, workers: &Workers) {
        (self.cells_per_metre, self.leeway) = (1.0 / cell_width, cell_width / 16.0);
        self.side = (points.len() / 2).isqrt().next_power_of_two();
        let origin = Some(points[points.len() / 2].position).filter(|at| at.length() < 1e8);
        self.origin = origin.unwrap_or_default();
        let up = self.origin.normalize_or(DVec3::Z);
        let (across, down) = up.any_orthonormal_pair();
        self.turn = DMat3::from_cols(across, down, up).transpose();
        let mut homes = std::mem::take(&mut self.homes);
        homes.resize(points.len(), 0);
        workers.for_each(homes.chunks_mut(PIECE).zip(points.chunks(PIECE)), |(homes, points)| {
            for (home, point) in homes.iter_mut().zip(points) {
                let (face, place) = face_of(self.turn * point.position);
                let [across, down] = self.cell(place);
                *home = ((self.wrap(down) * self.side + self.wrap(across)) * 4 + face) as u32;
            }
        });

        self.starts.clear();
        self.starts.resize(self.side * self.side + 1, 0);
        self.numbers.resize(points.len(), 0);
        let (starts, numbers, mut total) = (&mut self.starts[..], &mut self.numbers[..], 0);
        homes.iter().for_each(|home| starts[*home as usize / 4] += 1);
        for end in starts.iter_mut() {
            total += *end;
            *end = total;
        }
        for (point, home) in homes.iter().enumerate().rev() {
            let start = &mut starts[*home as usize / 4];
            *start -= 1;
            numbers[*start as usize] = point as u32;
        }
        self.places.resize(points.len(), Place::default());
        self.offsets.iter_mut().for_each(|column| column.resize(points.len() + BLOCK, 0.0));
        self.gather(points, workers, true);
        (self.homes, self.drift) = (homes, 0.0);
    }

    /// Takes the new positions of the same points, and leaves them in their cells. Returns false if
    /// they have drifted so far that they must be sorted again.
    pub fn follow(&mut self, points: &[Located], workers: &Workers) -> bool {
        self.drift += f64::from(self.gather(points, workers, false));
        self.drift < self.leeway / 2.0
    }

    /// Returns the longest move along an axis, which is NaN if any is.
    fn gather(&mut self, points: &[Located], workers: &Workers, is_new: bool) -> f32 {
        let longest = AtomicU32::new(0);
        let [xs, ys, zs] = self.offsets.each_mut().map(|column| column.chunks_mut(PIECE));
        let pieces = self.numbers.chunks(PIECE).zip(self.places.chunks_mut(PIECE));
        workers.for_each(pieces.zip(xs.zip(ys).zip(zs)), |((numbers, places), ((xs, ys), zs))| {
            let (offsets, mut bits) = (xs.iter_mut().zip(ys).zip(zs), 0);
            for ((number, place), ((x, y), z)) in numbers.iter().zip(places).zip(offsets) {
                let point = &points[*number as usize];
                let offset = (point.position - self.origin).as_vec3();
                let step = (offset - Vec3::new(*x, *y, *z)).abs();
                bits = step.to_array().iter().fold(bits, |bits, step| bits.max(step.to_bits()));
                (*x, *y, *z) = offset.into();
                if is_new {
                    *place = point.place;
                }
            }
            longest.fetch_max(bits, Ordering::Relaxed);
        });
        f32::from_bits(longest.into_inner())
    }

    /// Metres beyond a query within which its points may have been sorted.
    #[inline(always)]
    fn margin(&self, centre: DVec3, reach: f64) -> f64 {
        // The drift was measured in single precision, and along other axes.
        1.75 * self.drift + 2.0 * slack(centre - self.origin, reach + self.drift)
    }

    /// Hands over the members that pass a test, all of which lie in a box. If the test is just
    /// whether they are within so far of its middle, `radius` says so.
    #[inline(always)]
    pub fn search(
        &self,
        registers: Registers,
        (points, passes): (&[Located], impl Fn(DVec3) -> bool),
        (low, high): (DVec3, DVec3),
        radius: Option<f64>,
        hand_over: &mut dyn FnMut(&Found<'_>),
    ) {
        const FAR: DVec3 = DVec3::splat(1e300);
        let (low, high) = (low.clamp(-FAR, FAR), high.clamp(-FAR, FAR));
        let (centre, half) = (low.midpoint(high), (high - low) / 2.0);
        let outer = radius.unwrap_or_else(|| half.length());
        let (middle, reach) =
            (self.turn * centre, (self.turn.abs() * half).min(DVec3::splat(outer)));
        let reach = reach + self.margin(centre, reach.max_element());
        let mut faces = (middle.abs() + reach)
            .cmpge(DVec3::splat((middle.abs() - reach).max_element()))
            .bitmask();
        let ball = Ball {
            centre,
            inner: radius.filter(|_| faces.is_power_of_two()).unwrap_or(0.0),
            outer,
        };
        while faces != 0 {
            let axis = faces.trailing_zeros() as usize;
            faces &= faces - 1;
            let confirm = |point: usize| {
                self.homes[point] as usize % 4 == axis && passes(points[point].position)
            };
            let corners = [project(middle - reach, axis), project(middle + reach, axis)];
            self.search_face(registers, corners, &ball, confirm, hand_over);
        }
    }

    /// Single precision settles nearly all, and `confirm` is asked about the rest, by their numbers.
    #[inline(always)]
    fn search_face(
        &self,
        registers: Registers,
        corners: [DVec2; 2],
        ball: &Ball,
        confirm: impl Fn(usize) -> bool,
        hand_over: &mut dyn FnMut(&Found<'_>),
    ) {
        let centre = ball.centre - self.origin;
        let limits = limits(centre, ball.inner, ball.outer);
        // Whether a point passes cannot be predicted, so several blocks' answers are gone through at once.
        let mut found = Found { places: &self.places, firsts: [0; _], bits: 0 };
        let (mut bits, mut blocks) = (0, 0);
        for mut run in self.runs(corners) {
            loop {
                let [inside, near] =
                    self.test_block(registers, run.start, centre.as_vec3(), limits);
                let mut near = near & ((1 << (run.end - run.start).min(BLOCK)) - 1);
                let mut doubtful = near & !inside;
                while doubtful != 0 {
                    let bit = doubtful.trailing_zeros();
                    near ^=
                        u32::from(!confirm(self.numbers[run.start + bit as usize] as usize)) << bit;
                    doubtful &= doubtful - 1;
                }
                if blocks == found.firsts.len() {
                    (found.bits, bits, blocks) = (bits, 0, 0);
                    hand_over(&found);
                }
                prefetch_at(&self.places, run.start);
                (found.firsts[blocks], bits) =
                    (run.start, bits | u64::from(near) << (blocks * BLOCK));
                (blocks, run.start) = (blocks + 1, run.start + BLOCK);
                if run.is_empty() {
                    break;
                }
            }
        }
        found.bits = bits;
        hand_over(&found);
    }

    /// Finds the members in a sphere, with no branch that depends on them. It returns false unless they
    /// lie on the origin's face in a few short runs, and none is within rounding of the edge.
    #[inline(always)]
    pub fn search_quickly<'a>(
        &'a self,
        registers: Registers,
        (centre, radius): (DVec3, f64),
        found: &mut Found<'a>,
    ) -> bool {
        let (turned, offset) = (self.turn * centre, centre - self.origin);
        // The cells are found by a guess at the margin, so that they need not wait for it.
        let (middle, reach) = (turned.truncate(), radius + self.leeway);
        let cell = |metres: f64| whole(metres * self.cells_per_metre);
        let (left, top) = (cell(middle.x - reach), cell(middle.y - reach));
        let (right, bottom) = (cell(middle.x + reach), cell(middle.y + reach));
        let is_on_one_face = turned.z.abs() - middle.abs().max_element() > 2.0 * reach;
        if !(radius >= 0.0 && is_on_one_face && self.margin(centre, radius) <= self.leeway) {
            return false;
        }
        let (width, rows) = ((right - left + 1) as usize, (bottom - top + 1) as usize);
        if rows > RUNS.min(self.side) || width > self.side - self.wrap(left) {
            return false;
        }
        let (limits, offset) = (limits(offset, radius, radius), offset.as_vec3());
        let (mut bits, mut is_unsure) = (0, false);
        for row in 0..RUNS {
            let first = self.wrap(top + row as i64) * self.side + self.wrap(left);
            let (start, end) = (self.starts[first] as usize, self.starts[first + width] as usize);
            let length = std::hint::select_unpredictable(row < rows, end - start, 0);
            let [inside, near] = self.test_block(registers, start, offset, limits);
            let in_run = (1 << length.min(BLOCK)) - 1;
            is_unsure |= (length > BLOCK) | (near & !inside & in_run != 0);
            found.firsts[row] = start;
            bits |= u64::from(inside & in_run) << (row * BLOCK);
            prefetch_at(&self.places, start);
        }
        (found.places, found.bits) = (&self.places, bits);
        !is_unsure
    }

    /// A bit for each member that is within the first squared distance, and for each that is not beyond the second.
    #[inline(always)]
    fn test_block(
        &self,
        registers: Registers,
        first: usize,
        centre: Vec3,
        [inner, outer]: [f32; 2],
    ) -> [u32; 2] {
        let block = |axis: usize| self.offsets[axis][first..first + BLOCK].as_chunks().0;
        let (xs, ys, zs, mut inside, mut beyond) = (block(0), block(1), block(2), 0, 0);
        for half in 0..BLOCK / 8 {
            let (x, y) =
                (registers.eight(xs[half]) - centre.x, registers.eight(ys[half]) - centre.y);
            let z = registers.eight(zs[half]) - centre.z;
            let squared = x * x + y * y + z * z;
            inside |= squared.below(registers.all(inner)) << (8 * half);
            beyond |= registers.all(outer).below(squared) << (8 * half);
        }
        [inside, !beyond]
    }

    /// How many members a search of a sphere looks at, if that lies on one face.
    #[cfg(test)]
    pub fn looked_at(&self, centre: DVec3, radius: f64) -> usize {
        let (_, middle) = face_of(self.turn * centre);
        self.runs([middle - radius, middle + radius]).flatten().count()
    }

    /// The members of each cell of a rectangle once, a run of cells at a time.
    #[inline(always)]
    fn runs(&self, [low, high]: [DVec2; 2]) -> impl Iterator<Item = Range<usize>> {
        let (low, high) = (self.cell(low), self.cell(high));
        let extent = |axis: usize| {
            let (first, last) = (low[axis], high[axis]);
            (self.wrap(first), last.abs_diff(first).min(self.side as u64 - 1) as usize + 1)
        };
        let ((mut left, columns), (top, rows)) = (extent(0), extent(1));
        let (mut row, mut width) = (top, columns.min(self.side - left));
        let mut wrapped = columns - width;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if row == top + rows {
                    // The rows come twice where the rectangle wraps round the table's edge.
                    if wrapped == 0 {
                        return None;
                    }
                    (row, left, width, wrapped) = (top, 0, wrapped, 0);
                }
                let first = (row & (self.side - 1)) * self.side + left;
                row += 1;
                Some(self.starts[first] as usize..self.starts[first + width] as usize)
            },
        )
    }
}

/// Metres well above all rounding, in both precisions, within `reach` of an offset from the origin.
#[inline(always)]
fn slack(offset: DVec3, reach: f64) -> f64 {
    1e-6 * (offset.abs().max_element() + reach) + 1e-5
}

/// The squared distances within which a point is surely in a ball, and beyond which it surely is not.
#[inline(always)]
fn limits(centre: DVec3, inner: f64, outer: f64) -> [f32; 2] {
    let slack = slack(centre, outer);
    let squared = |metres: f64| (metres * metres) as f32;
    [squared((inner - slack).max(0.0)), squared(outer + slack)]
}

/// Some of the answer to a query.
#[derive(Default)]
pub(crate) struct Found<'a> {
    places: &'a [Place],
    /// The first member of each of some blocks.
    firsts: [usize; RUNS],
    /// One for each member of those.
    bits: u64,
}

impl<'a> Found<'a> {
    pub(super) fn only(place: &'a Place) -> Self {
        Self { places: std::slice::from_ref(place), firsts: [0; _], bits: 1 }
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Place)) {
        let Self { places, ref firsts, mut bits } = *self;
        while bits != 0 {
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            visit(
                places.get(firsts[bit / BLOCK % RUNS] + bit % BLOCK).copied().unwrap_or_default(),
            );
        }
    }
}

/// The axis that is most nearly vertical at a position, and its place on that face.
#[inline(always)]
fn face_of(position: DVec3) -> (usize, DVec2) {
    let size = position.abs();
    if size.z >= size.x.max(size.y) {
        return (2, position.truncate());
    }
    let axis = usize::from(size.x < size.y);
    (axis, project(position, axis))
}

#[inline]
fn project(position: DVec3, axis: usize) -> DVec2 {
    DVec2::new(
        if axis == 0 { position.y } else { position.x },
        if axis == 2 { position.y } else { position.z },
    )
}
