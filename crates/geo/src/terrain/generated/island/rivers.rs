//! Erosion: the shape that rising land settles into as rivers cut it down.
//!
//! Where the two balance, the slope falls with the area that drains through a place. Rebuilding the
//! heights by that rule, up from the sea along the present drainage, and then finding the drainage
//! again, soon grows branching valleys with sharp ridges between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

use super::super::noise::{hash, mix, signed_unit};
use super::field::Field;

/// The slope of the largest rivers.
const GENTLEST: f32 = 0.005;
/// The slope at which hillsides slip.
const STEEPEST: f32 = 0.62;
/// The slope, at full uplift, of a stream that drains a square kilometre.
const STREAM_SLOPE: f32 = 0.24;

/// One step of water on its way to the sea.
struct Flow {
    from: u32,
    to: u32,
    /// The step's length in posts.
    length: f32,
}

/// Moves the land part of the way to its balance. Posts at or below zero are the sea, and stay.
pub(super) fn erode(ground: &mut Field, uplift: &Field, seed: u64, share: f32) {
    let flows = drainage(ground, seed);
    let spacing = ground.spacing();
    let mut square_km = vec![spacing * spacing * 1e-6; ground.values.len()];
    for flow in flows.iter().rev() {
        square_km[flow.to as usize] += square_km[flow.from as usize];
    }

    let mut balanced = vec![0.0; ground.values.len()];
    for flow in &flows {
        let post = flow.from as usize;
        let uplift = uplift.values[post];
        let slope = GENTLEST + STREAM_SLOPE * uplift / square_km[post].sqrt();
        // Low hills are gentle right to their tops.
        let slope = slope.min(STEEPEST).min(GENTLEST + uplift);
        balanced[post] = balanced[flow.to as usize] + slope * flow.length * spacing;
        ground.values[post] = mix(ground.values[post], balanced[post], share);
    }
    for flow in flows.iter().filter(|flow| flow.length > 1.0 && square_km[flow.from as usize] > 0.5)
    {
        widen(ground, flow);
    }
}

/// Lowers the two posts beside a river's diagonal step, which would otherwise pinch its bed into a
/// string of beads.
fn widen(ground: &mut Field, flow: &Flow) {
    let (from, to) = (flow.from as usize, flow.to as usize);
    let beside_from = from - from % ground.side + to % ground.side;
    let bed = ground.values[from];
    for bank in [beside_from, from + to - beside_from] {
        let height = &mut ground.values[bank];
        *height = height.min(mix(*height, bed, 0.6));
    }
}

/// Where each post of land drains to, downstream posts first.
///
/// The land is flooded from the sea, lowest post first, so that water finds its way out of hollows.
fn drainage(ground: &Field, seed: u64) -> Vec<Flow> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Dry,
        Queued,
        Drained,
    }

    let (side, heights) = (ground.side as isize, &ground.values);
    let straight = [-1, 1, -side, side].map(|step| (step, 1.0));
    let diagonal = [-side - 1, -side + 1, side - 1, side + 1].map(|step| (step, SQRT_2));
    // The field's edge is sea, so every post of land has all eight.
    let neighbours = |post: usize| {
        let steps = straight.into_iter().chain(diagonal);
        steps.map(move |(step, length)| (post.wrapping_add_signed(step), length))
    };
    // Positive numbers sort as their bits do.
    let entry = |post: usize| Reverse(u64::from(heights[post].to_bits()) << 32 | post as u64);

    let state_of = |&height: &f32| if height > 0.0 { State::Dry } else { State::Drained };
    let mut states: Vec<State> = heights.iter().map(state_of).collect();
    let mut queue = BinaryHeap::new();
    for post in 0..heights.len() {
        if heights[post] > 0.0 && neighbours(post).any(|(next, _)| heights[next] <= 0.0) {
            states[post] = State::Queued;
            queue.push(entry(post));
        }
    }

    let mut flows = Vec::new();
    while let Some(Reverse(key)) = queue.pop() {
        let post = key as u32 as usize;
        let mut chance = hash(seed, post as i32, 0);
        let mut steepest = (f32::MIN, post, 1.0);
        for (next, length) in neighbours(post) {
            if states[next] == State::Dry {
                states[next] = State::Queued;
                queue.push(entry(next));
            } else if states[next] == State::Drained {
                // Without some chance, and some favour to diagonals, streams run dead straight
                // along the grid's rows and columns.
                chance = chance.rotate_right(8);
                let fall = (heights[post] - heights[next].max(0.0)) / length.sqrt();
                let fall = fall * (1.0 + 0.4 * signed_unit(chance));
                if fall > steepest.0 {
                    steepest = (fall, next, length);
                }
            }
        }
        states[post] = State::Drained;
        flows.push(Flow { from: post as u32, to: steepest.1 as u32, length: steepest.2 });
    }
    flows
}

/// Rounds the land off, as soil creeping downhill does.
pub(super) fn weather(ground: &mut Field, share: f32) {
    let (side, before) = (ground.side, ground.values.clone());
    for (post, height) in ground.values.iter_mut().enumerate().filter(|(_, height)| **height > 0.0)
    {
        let around =
            [post - 1, post + 1, post - side, post + side].map(|next| before[next].max(0.0));
        *height = mix(*height, around.iter().sum::<f32>() / 4.0, share);
    }
}
