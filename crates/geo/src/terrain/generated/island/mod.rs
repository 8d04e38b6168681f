//! The default theater: an island drawn from a fixed plan and then eroded.

mod field;
mod plan;
mod rivers;

use field::Field;
use glam::vec2;

use super::noise::{ease, fractal, hash, mix, smooth};
use crate::terrain::grid::Grid;
use crate::terrain::layout::Layout;
use crate::{LatLon, Terrain};

/// The posts along each side at each stage of erosion, and its rounds. Coarse stages settle the
/// main valleys cheaply, and finer ones add their branches.
const STAGES: [(usize, u64); 3] = [(193, 10), (385, 4), (769, 2)];
/// The posts along each side of the plan, and of the result.
const PLAN_SIDE: usize = 385;
const SIDE: usize = 1537;

const SUMMIT: f32 = 1200.0;
const AIRFIELD_HEIGHT: f32 = 30.0;
/// How far the sea rises after the valleys are cut, which turns their mouths into coves.
const DROWNING: f32 = 9.0;

/// An island about 60 km across, in a square of sea 77 km wide, with posts 50 m apart.
///
/// The seed shapes the coast and the ridges. These features are the same for any seed, in
/// kilometres east and north of `centre`:
///
/// - a bay on the south coast, with open water at (-2.5, -12);
/// - a valley from that bay north-north-east across the island, between ranges up to 1,200 m;
/// - a level airfield 30 m above the sea, 4 km by 1.5 km, lying east and west about (9, -10).
pub fn island(centre: LatLon, seed: u64) -> impl Terrain {
    // Mixed, so that the layers of one seed are not those of the next.
    let seed = hash(seed, 1, 1);
    let inland = Field::from_fn(PLAN_SIDE, |at| plan::inland(seed, at));
    let mut ground = finish(seed, &eroded(seed, &inland), &inland);
    raise_hollows(&mut ground);

    let spacing = f64::from(ground.spacing().round());
    Grid::new(Layout::centred(centre, SIDE, SIDE, spacing), ground.values)
}

/// The land's height in metres, and zero at sea.
fn eroded(seed: u64, inland: &Field) -> Field {
    let uplift = Field::from_fn(STAGES[0].0, |at| plan::uplift(seed, at));
    let mut ground = Field::from_fn(STAGES[0].0, |at| {
        inland.at(at).max(0.0).sqrt() * (10.0 + 300.0 * uplift.at(at))
    });
    for (side, rounds) in STAGES {
        let spacing_km = field::WIDTH / side as f32;
        let uplift = Field::from_fn(side, |at| uplift.at(at));
        ground = Field::from_fn(side, |at| {
            if inland.at(at) <= 0.0 {
                return 0.0;
            }
            // Bumps give the new, finer streams something to gather between.
            let bumps = fractal(seed ^ side as u64, at / (5.0 * spacing_km), 1);
            (ground.at(at) + bumps * spacing_km * (5.0 + 150.0 * uplift.at(at))).max(0.1)
        });
        for round in 0..rounds {
            rivers::erode(&mut ground, &uplift, seed.wrapping_add(round), 0.6);
        }
        rivers::weather(&mut ground, 0.4);
    }
    ground
}

/// Adds the sea floor and the airfield, at the final fineness.
fn finish(seed: u64, land: &Field, inland: &Field) -> Field {
    /// How far inland, in kilometres, the sea begins to need no detail.
    const OPEN_SEA: f32 = -1.5;
    let depth = |inland: f32| DROWNING - 14.0 * inland.min(0.0) + 900.0 * ease(-2.0, -18.0, inland);
    let scale = (SUMMIT + DROWNING) / land.highest();
    let bends =
        [3, 4].map(|axis| Field::from_fn(PLAN_SIDE, |at| 0.36 * fractal(seed ^ axis, at / 2.6, 1)));
    Field::from_fn(SIDE, |at| {
        let unbent = inland.at(at);
        if unbent < OPEN_SEA {
            return -depth(unbent);
        }
        // Bending the land at two scales hides the grid that its rivers ran on.
        let bent = at + vec2(bends[0].at(at), bends[1].at(at)) * ease(OPEN_SEA, -0.9, unbent);
        let depth = depth(inland.at(bent));
        let wobble = vec2(smooth(seed ^ 1, at / 0.55), smooth(seed ^ 2, at / 0.55));
        let natural = land.at(bent + 0.07 * wobble) * scale - depth;
        mix(AIRFIELD_HEIGHT, natural, 1.0 - plan::airfield(seed, at))
    })
}

/// Raises to dry land whatever is at or below sea level, yet cut off from the sea.
fn raise_hollows(ground: &mut Field) {
    const DRY: f32 = 0.5;
    let (side, heights) = (ground.side, &mut ground.values);
    let mut is_cut_off: Vec<bool> = heights.iter().map(|&height| height <= 0.0).collect();

    // The sea spreads from a corner, a whole run of a row at a time.
    let mut seeds = vec![0];
    while let Some(post) = seeds.pop() {
        if !is_cut_off[post] {
            continue;
        }
        let row = post - post % side;
        let west = (row..post).rfind(|&next| !is_cut_off[next]).map_or(row, |shore| shore + 1);
        let east = (post..row + side).find(|&next| !is_cut_off[next]).unwrap_or(row + side);
        is_cut_off[west..east].fill(false);
        for start in [west.wrapping_sub(side), west + side] {
            let beside = is_cut_off.get(start..).and_then(|rest| rest.get(..east - west));
            let mut next = start;
            for run in beside.unwrap_or_default().chunk_by(PartialEq::eq) {
                seeds.extend(run[0].then_some(next));
                next += run.len();
            }
        }
    }
    heights.iter_mut().zip(is_cut_off).filter(|(_, cut_off)| *cut_off).for_each(|(h, _)| *h = DRY);
}
