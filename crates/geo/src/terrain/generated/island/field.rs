//! A square of values over the island, at any fineness.

use glam::Vec2;
use rayon::prelude::*;

use super::super::noise::mix;

/// The kilometres that every field spans.
pub(super) const WIDTH: f32 = 76.8;

/// Values in rows from the north-west. Places are kilometres east and north of the centre.
pub(super) struct Field {
    /// The posts along each side.
    pub side: usize,
    pub values: Vec<f32>,
}

impl Field {
    /// Each value depends on its place alone, so the thread count changes nothing.
    pub fn from_fn(side: usize, value: impl Fn(Vec2) -> f32 + Sync) -> Field {
        let step = WIDTH / (side - 1) as f32;
        let mut values = vec![0.0; side * side];
        values.par_chunks_mut(side).enumerate().for_each(|(row, values)| {
            let north = WIDTH / 2.0 - row as f32 * step;
            for (column, slot) in values.iter_mut().enumerate() {
                *slot = value(Vec2::new(column as f32 * step - WIDTH / 2.0, north));
            }
        });
        Field { side, values }
    }

    /// The metres between posts.
    pub fn spacing(&self) -> f32 {
        1000.0 * WIDTH / (self.side - 1) as f32
    }

    pub fn highest(&self) -> f32 {
        self.values.iter().copied().fold(f32::MIN, f32::max)
    }

    /// The bilinear value at a place, or at the nearest place inside.
    #[inline(always)]
    pub fn at(&self, place: Vec2) -> f32 {
        let last = (self.side - 1) as f32;
        let point = (Vec2::new(place.x, -place.y) * (1.0 / WIDTH) + 0.5) * last;
        let point = point.clamp(Vec2::ZERO, Vec2::splat(last - 0.001));
        let (column, row) = (point.x as u32, point.y as u32);
        let along =
            |post: usize| mix(self.values[post], self.values[post + 1], point.x - column as f32);
        let north_west = row as usize * self.side + column as usize;
        mix(along(north_west), along(north_west + self.side), point.y - row as f32)
    }
}
