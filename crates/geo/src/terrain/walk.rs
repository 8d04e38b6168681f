//! Stepping along a sight line over a grid, a post at a time.

use glam::{DVec2, I64Vec2};

use super::Stretch;
use super::post::{CELL, Post};

/// One sample of a stretch, which knows how to become the next.
pub(super) struct Walk {
    /// How many steps the whole stretch takes. Its ends are not sampled.
    pub steps: i32,
    samples_left: i32,
    /// Fixed point gives the cell by a shift and the fraction by a cast.
    at: I64Vec2,
    step: I64Vec2,
    /// The line's height in the blend's unit, by forward differences.
    line: f64,
    climb: f64,
    climb_step: f64,
}

impl Walk {
    /// The first sample of a stretch that starts at these grid coordinates.
    #[inline(always)]
    pub fn new<P: Post>(stretch: &Stretch, start: DVec2, span: DVec2) -> Walk {
        let steps = Stretch::steps_over(span.length());
        let step = 1.0 / f64::from(steps);
        let [line, linear, square] = stretch.alt.map(|term| term * (1.0 / P::BLEND_METRES));
        let mut walk = Walk {
            steps,
            samples_left: steps,
            at: (start * CELL).as_i64vec2(),
            // Rounding towards zero keeps every sample between the ends.
            step: (span * step * CELL).as_i64vec2(),
            line,
            climb: (linear + square * step) * step,
            climb_step: 2.0 * square * step * step,
        };
        walk.advance();
        walk
    }

    #[inline(always)]
    pub fn is_on_its_way(&self) -> bool {
        self.samples_left > 0
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.samples_left -= 1;
        self.at = self.at.wrapping_add(self.step);
        (self.line, self.climb) = (self.line + self.climb, self.climb + self.climb_step);
    }

    /// The north-western post of the sample's cell.
    #[inline(always)]
    pub fn post(&self) -> I64Vec2 {
        self.at >> 32
    }

    /// How many samples, from this one on, stay in its square of 2 to the power of `shift` cells.
    #[inline(always)]
    pub fn samples_in_square(&self, shift: u32) -> i32 {
        let last = self
            .at
            .wrapping_add(self.step.wrapping_mul(I64Vec2::splat((self.samples_left - 1).into())));
        if (self.at ^ last) >> (32 + shift) == I64Vec2::ZERO {
            return self.samples_left;
        }
        let width = 1 << (32 + shift);
        let steps_to_edge = |at: i64, step: i64| {
            let room = if step < 0 { at } else { !at } & (width - 1);
            (room as u64).checked_div(step.unsigned_abs()).unwrap_or(u64::MAX)
        };
        let steps =
            steps_to_edge(self.at.x, self.step.x).min(steps_to_edge(self.at.y, self.step.y));
        steps.min(self.samples_left as u64 - 1) as i32 + 1
    }

    /// Whether the line passes over the ground among the posts of the sample's cell. It does not
    /// if one of them is NaN.
    #[inline(always)]
    pub fn clears<P: Post>(&self, corners: [P; 4]) -> bool {
        P::blend(corners, self.at.x as u32, self.at.y as u32) <= self.line
    }
}

/// Posts spread along a line in grid coordinates, which on a short one lie in most of its cache lines.
#[inline(always)]
pub(super) fn landmarks(start: DVec2, span: DVec2) -> impl Iterator<Item = I64Vec2> {
    // The same number for any length, since a loop's end that cannot be predicted costs as much.
    const COUNT: i64 = 8;
    let step = (span * (CELL / COUNT as f64)).as_i64vec2();
    let first = (start * CELL).as_i64vec2().wrapping_add(step / 2);
    (0..COUNT).map(move |index| first.wrapping_add(step.wrapping_mul(I64Vec2::splat(index))) >> 32)
}
