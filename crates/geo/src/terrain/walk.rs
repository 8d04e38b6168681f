//! Stepping along sight lines over a grid, a post at a time and eight steps at once.

use glam::{DVec2, I64Vec2, IVec2, Vec2};

use super::Stretch;
use super::post::Post;
use super::strips::Strips;
use crate::wide::{Eight, Registers, lanes, whole, widely};

/// Lines are planned this many before they are walked, so that their posts arrive meanwhile.
const AHEAD: usize = 4;

/// A terrain of posts.
pub(super) trait Walker {
    type Plan: Copy;

    /// Also asks for the posts. There is none for a stretch that cannot simply be walked.
    fn plan(&mut self, stretch: &Stretch, registers: Registers) -> Option<Self::Plan>;

    /// Whether the ground blocks it, if that can be told by the plan.
    fn walk(
        &mut self,
        plan: &Self::Plan,
        stretch: &Stretch,
        water_level: f64,
        registers: Registers,
    ) -> Option<bool>;

    /// The slow way, which always answers.
    fn probe(&mut self, stretch: &Stretch, water_level: f64) -> bool;

    /// See [`Terrain::find_blocked`](super::Terrain::find_blocked).
    fn find_blocked(&mut self, stretches: &[Stretch], water_level: f64, blocked: &mut [bool]) {
        widely(
            #[inline(always)]
            |registers| {
                let (mut plans, mut planned) = ([None; AHEAD], 0);
                for (index, (stretch, is_blocked)) in stretches.iter().zip(blocked).enumerate() {
                    while planned < stretches.len().min(index + AHEAD) {
                        plans[planned % AHEAD] = self.plan(&stretches[planned], registers);
                        planned += 1;
                    }
                    let answer = match &plans[index % AHEAD] {
                        Some(plan) => self.walk(plan, stretch, water_level, registers),
                        None => None,
                    };
                    *is_blocked = answer.unwrap_or_else(|| self.probe(stretch, water_level));
                }
            },
        );
    }
}

/// A stretch on a grid. It is measured from its own corner, so that single precision is good to
/// about a millimetre.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    /// The north-western cell of the box round it, and the further cells east and south.
    pub corner: I64Vec2,
    pub reach: IVec2,
    /// How many steps it takes. Its ends are not sampled.
    pub steps: i32,
    step: f32,
    start: Vec2,
    span: Vec2,
    /// The terms of its height, in the posts' unit.
    alt: [f32; 3],
}

/// Eight places along a walk.
pub(super) struct Samples {
    /// The columns and the rows of their cells.
    pub cells: [Eight<i32>; 2],
    /// How far east and south they are in those.
    within: [Eight<f32>; 2],
    fractions: Eight<f32>,
}

impl Walk {
    /// From a stretch's start and span in grid coordinates.
    #[inline(always)]
    pub fn new<P: Post>(stretch: &Stretch, start: DVec2, span: DVec2) -> Walk {
        let (least, most) = (start.min(start + span).floor(), start.max(start + span).floor());
        let ([constant, linear, square], steps) = (stretch.alt, Stretch::steps_over(span.length()));
        let in_units = |metres: f64| (metres * (1.0 / P::METRES)) as f32;
        Walk {
            corner: I64Vec2::new(whole(least.x), whole(least.y)),
            reach: IVec2::new(whole(most.x - least.x) as i32, whole(most.y - least.y) as i32),
            steps,
            step: 1.0 / steps as f32,
            start: (start - least).as_vec2(),
            span: span.as_vec2(),
            alt: [in_units(constant), in_units(linear), in_units(square)],
        }
    }

    /// The numbers of the samples with which each eight begin.
    #[inline(always)]
    pub fn eights(&self) -> impl Iterator<Item = i32> + use<> {
        (0..(self.steps + 6) >> 3).map(|eight| 1 + 8 * eight)
    }

    /// The last sample is repeated to fill the eight. `origin` is what its corner counts as.
    #[inline(always)]
    pub fn samples(&self, first: i32, origin: [u32; 2], registers: Registers) -> Samples {
        let numbers = registers.eight(lanes(|lane| lane as i32)) + first;
        self.at(numbers.at_most(self.steps - 1).floats() * self.step, origin)
    }

    #[inline(always)]
    fn at(&self, fractions: Eight<f32>, [column, row]: [u32; 2]) -> Samples {
        let (x, y) =
            (fractions * self.span.x + self.start.x, fractions * self.span.y + self.start.y);
        // Rounding may take a place a hair outside the box.
        let (east, south) = (x.wholes().at_most(self.reach.x), y.wholes().at_most(self.reach.y));
        let within = [x - east.floats(), y - south.floats()];
        Samples { cells: [east + column as i32, south + row as i32], within, fractions }
    }

    /// Whether the line passes over the ground at all these samples. It does not if a post is NaN.
    #[inline(always)]
    pub fn clears(&self, samples: &Samples, [a, b, c, d]: [Eight<f32>; 4]) -> bool {
        let (&Samples { within: [east, south], fractions, .. }, [constant, linear, square]) =
            (samples, self.alt);
        let (upper, lower) = (a + (b - a) * east, c + (d - c) * east);
        let line = (fractions * square + linear) * fractions + constant;
        (upper + (lower - upper) * south).below(line) == 0xff
    }

    /// Whether it clears posts that lie under all of it.
    #[inline(always)]
    pub fn clears_all<P: Post>(
        &self,
        posts: &Strips<P>,
        origin: [u32; 2],
        registers: Registers,
    ) -> bool {
        for first in self.eights() {
            let samples = self.samples(first, origin, registers);
            if !self.clears(&samples, posts.corners_of(posts.indices(samples.cells))) {
                return false;
            }
        }
        true
    }

    /// Asks for such posts at places spread along it, which on a short one lie in most of its cache
    /// lines. Their number is fixed, since a loop's end that cannot be predicted costs as much.
    #[inline(always)]
    pub fn expect<P: Post>(&self, posts: &Strips<P>, origin: [u32; 2], registers: Registers) {
        let count = 4 * size_of::<P>();
        for first in (0..count / 8).map(|eight| 8 * eight) {
            let fractions = lanes(|lane| ((first + lane) as f32 + 0.5) / count as f32);
            for cell in posts.indices(self.at(registers.eight(fractions), origin).cells).lanes {
                posts.expect(cell as u32);
            }
        }
    }
}
