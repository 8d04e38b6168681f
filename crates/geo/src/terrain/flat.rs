//! Ground at one height.

use super::{Cover, Spot, Stretch, Terrain};
use crate::LatLon;

/// Ground at one height all over the Earth, whose curve it follows. It has no water.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flat {
    height: f64,
}

impl Flat {
    /// Ground at `height` metres above sea level.
    pub const fn new(height: f64) -> Flat {
        Flat { height }
    }
}

impl Terrain for Flat {
    fn height(&self, _: LatLon) -> Option<f64> {
        Some(self.height)
    }

    fn has_water(&self) -> bool {
        false
    }

    fn highest(&self) -> f64 {
        self.height
    }

    fn sample(&self, _: &[LatLon], out: &mut [Spot]) {
        out.fill(Spot { height: self.height, cover: Cover::Land, ..Spot::default() });
    }

    fn blocks(&self, stretch: &Stretch, water_level: f64) -> bool {
        let steps = Stretch::steps_over(stretch.length() / self.spacing());
        stretch.dips_below(self.height.max(water_level), steps)
    }
}
