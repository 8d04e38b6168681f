//! The forms in which a grid stores a height.

use glam::{DVec2, Vec4};

use crate::wide::{Eight, Registers};

/// The value among the north-west, north-east, south-west and south-east posts of a cell, and its
/// rise for each post east and south.
#[inline(always)]
pub(super) fn bilinear(corners: [f32; 4], fraction: DVec2) -> (f64, DVec2) {
    let [north_west, north_east, south_west, south_east]: [f64; 4] =
        Vec4::from(corners).as_dvec4().into();
    let (north_rise, south_rise) = (north_east - north_west, south_east - south_west);
    let north = north_west + north_rise * fraction.x;
    let south = south_west + south_rise * fraction.x;
    let rise = DVec2::new(north_rise + (south_rise - north_rise) * fraction.y, south - north);
    (north + rise.y * fraction.y, rise)
}

/// A stored height.
pub(super) trait Post: Copy + Into<f32> + Send + Sync {
    /// The metres in one unit.
    const METRES: f64;

    /// The first of each pair, and the second.
    fn unzip(pairs: [[Self; 2]; 8], registers: Registers) -> [Eight<f32>; 2];
}

impl Post for f32 {
    const METRES: f64 = 1.0;

    #[inline(always)]
    fn unzip(pairs: [[f32; 2]; 8], registers: Registers) -> [Eight<f32>; 2] {
        registers.unzip(pairs)
    }
}

/// Centimetres, for low ground in half the memory.
impl Post for i16 {
    const METRES: f64 = 0.01;

    #[inline(always)]
    fn unzip(pairs: [[i16; 2]; 8], registers: Registers) -> [Eight<f32>; 2] {
        registers.unzip_short(pairs)
    }
}
