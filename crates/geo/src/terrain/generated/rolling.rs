//! Low hills without end, for benchmarks.

use rayon::prelude::*;

use super::noise::{ease, hash, mix, signed_unit};
use crate::terrain::grid::Grid;
use crate::terrain::layout::Layout;
use crate::terrain::post::Post;
use crate::{LatLon, Terrain};

const SPACING: f64 = 30.0;
const MEAN_HEIGHT: f32 = 100.0;
/// For each size of hill: the posts between its random heights, and their range in metres each way.
const HILLS: [(usize, f32); 3] = [(80, 30.0), (28, 12.0), (8, 2.8)];

/// Rolling land in a square `width_m` across, stored as posts 30 m apart at 2.3 bytes each.
///
/// Its hills are some tens of metres high, and hide a third to a half of the vehicles 1 km
/// from an eye 3 m up.
///
/// # Panics
/// If it needs over four billion posts, which none of 800 km or less does.
pub fn rolling(centre: LatLon, width_m: f64, seed: u64) -> impl Terrain {
    let layout = Layout::covering(centre, width_m, SPACING);
    let mut posts = vec![0i16; layout.rows * layout.columns];
    let rows = posts.par_chunks_mut(layout.columns).enumerate();
    rows.for_each_init(Vec::new, |heights, (row, posts)| {
        heights.clear();
        heights.resize(posts.len(), MEAN_HEIGHT);
        for (size, &(cell, range)) in HILLS.iter().enumerate() {
            add_hills(heights, row, cell, range, hash(seed, size as i32, 0));
        }
        for (post, height) in posts.iter_mut().zip(heights) {
            *post = (*height * (1.0 / i16::METRES as f32)) as i16;
        }
    });
    Grid::new(layout, posts)
}

/// Adds one row of value noise. Going a cell at a time leaves one multiplication for each post.
fn add_hills(heights: &mut [f32], row: usize, cell: usize, range: f32, seed: u64) {
    let weight = |post: usize| ease(0.0, cell as f32, post as f32);
    let weights: Vec<f32> = (0..cell).map(weight).collect();
    let (y, southwards) = ((row / cell) as i32, weight(row % cell));
    let edge = |x: usize| {
        let corner = |y| signed_unit(hash(seed, x as i32, y));
        range * mix(corner(y), corner(y + 1), southwards)
    };
    let mut west = edge(0);
    for (x, heights) in heights.chunks_mut(cell).enumerate() {
        let east = edge(x + 1);
        for (height, &weight) in heights.iter_mut().zip(&weights) {
            *height += mix(west, east, weight);
        }
        west = east;
    }
}
