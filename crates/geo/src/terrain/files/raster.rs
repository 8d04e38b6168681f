//! What every reader produces.

use super::Fault;
use crate::terrain::layout::Layout;

/// The most posts in all files together, at 4 bytes each.
pub(super) const MOST_POSTS: usize = 250_000_000;

/// A file's heights in metres, with NaN for each void.
pub(super) struct Raster {
    pub layout: Layout,
    pub heights: Vec<f32>,
    /// Whether voids that reach the edge are the blank border of a map, rather than holes in it.
    pub may_have_border: bool,
}

impl Raster {
    /// Refuses a raster that is all voids.
    pub fn new(layout: Layout, heights: Vec<f32>, may_have_border: bool) -> Result<Raster, Fault> {
        if heights.iter().all(|height| height.is_nan()) {
            return Err(Fault::NotHeights("every post is a void".into()));
        }
        Ok(Raster { layout, heights, may_have_border })
    }
}

/// An empty list with room for a raster's heights, once its size has been checked.
pub(super) fn reserve(columns: u64, rows: u64, most_posts: usize) -> Result<Vec<f32>, Fault> {
    if columns.saturating_mul(rows) > most_posts as u64 {
        return Err(Fault::TooLarge { columns, rows });
    }
    let mut heights = Vec::new();
    heights.try_reserve_exact((columns * rows) as usize).map_err(|_| Fault::OutOfMemory)?;
    Ok(heights)
}

/// The height to store. One that no place on Earth has is a void: many files mark theirs with
/// -32768 or the like, and do not say so.
#[inline]
pub(super) fn height_or_void(metres: f64) -> f32 {
    if (-11_500.0..=9_500.0).contains(&metres) { metres as f32 } else { f32::NAN }
}
