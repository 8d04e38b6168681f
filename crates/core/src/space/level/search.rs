//! Finding a level's members in a region.

use std::ops::Range;

use glam::{DVec2, Vec3};
use theatrum_geo::wide::{Registers, whole};
use theatrum_geo::{DVec3, prefetch_at};

use super::{BLOCK, Level, project};
use crate::space::Located;
use crate::store::Place;

/// The blocks whose answers fit in a word.
const RUNS: usize = u64::BITS as usize / BLOCK;

/// Points within `inner` of its centre pass a query, and those beyond `outer` do not.
struct Ball {
    centre: DVec3,
    inner: f64,
    outer: f64,
}

impl Level {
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
        let (_, middle) = super::face_of(self.turn * centre);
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
    pub fn only(place: &'a Place) -> Self {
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
