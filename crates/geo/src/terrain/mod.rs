//! The interface to the height of the ground, and the engines behind it.

mod files;
mod flat;
mod generated;
mod grid;
mod layout;
mod post;
mod stretch;
mod strips;
mod walk;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use files::{ElevationFiles, Survey, TerrainCache, TerrainError};
pub use flat::Flat;
pub use generated::{island, rolling};
pub use stretch::Stretch;

use crate::{Bounds, LatLon, LocalFrame, wgs84};

/// The height of the ground, the sea floor included. [`Surface`](crate::Surface) adds the water.
///
/// An engine needs only [`height`](Terrain::height), which must always give the same answer for
/// the same place.
///
/// ```
/// use std::sync::Arc;
/// use theatrum_geo::{LatLon, Surface, Terrain};
///
/// struct Ramp;
///
/// impl Terrain for Ramp {
///     fn height(&self, at: LatLon) -> Option<f64> {
///         (at.lat.abs() < 1.0).then(|| at.lat * 1000.0)
///     }
/// }
///
/// let spot = Surface::new(Arc::new(Ramp)).spot(LatLon::new(0.5, 0.0));
/// assert_eq!(spot.height, 500.0);
/// assert!(spot.slope_north > 0.0);
/// ```
pub trait Terrain: Send + Sync {
    /// Metres above sea level, or `None` outside the terrain.
    fn height(&self, at: LatLon) -> Option<f64>;

    /// The metres between posts, which is the size of the smallest detail.
    fn spacing(&self) -> f64 {
        30.0
    }

    /// The box that holds the terrain, if it has edges.
    fn bounds(&self) -> Option<Bounds> {
        None
    }

    /// Whether low ground is under water. If not, the cover is [`Cover::Open`] everywhere.
    fn has_water(&self) -> bool {
        true
    }

    /// A height that no ground exceeds. Sight lines above it are not sampled.
    fn highest(&self) -> f64 {
        10_000.0
    }

    /// The memory that the heights take.
    fn memory_bytes(&self) -> usize {
        0
    }

    /// The first read that failed, for an engine that reads on demand. Heights given since then
    /// may be wrong, so the run must stop.
    fn failure(&self) -> Option<TerrainError> {
        None
    }

    /// What the user should be told and has not been yet, such as voids that were filled. When a
    /// note comes may vary from run to run, so it must not reach the simulated state.
    fn take_notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// Reads everything that would be read on demand, to find damage before a run does.
    fn verify(&self) -> Result<(), TerrainError> {
        Ok(())
    }

    /// The same ground with no detail finer than `grain` metres, if that is much cheaper to read.
    /// It is for drawing wide views, and never for simulating.
    fn sketch(&self, _grain: f64) -> Option<Arc<dyn Terrain>> {
        None
    }

    /// Fills `out` with the ground at each place: [`Cover::Land`] inside the terrain however low it
    /// is, and the default [`Spot`] outside.
    fn sample(&self, at: &[LatLon], out: &mut [Spot]) {
        for (&at, out) in at.iter().zip(out) {
            *out = sample_by_differences(self, at).unwrap_or_default();
        }
    }

    /// Whether the ground, flooded to `water_level`, rises above a stretch of a sight line. Outside
    /// the terrain the ground is at sea level.
    fn blocks(&self, stretch: &Stretch, water_level: f64) -> bool {
        stretch.meets_terrain(self, water_level)
    }

    /// The answer of [`blocks`](Terrain::blocks) for each of these, so that one's posts can be
    /// fetched from memory while another's are tested.
    #[doc(hidden)]
    fn find_blocked(&self, stretches: &[Stretch], water_level: f64, blocked: &mut [bool]) {
        for (stretch, is_blocked) in stretches.iter().zip(blocked) {
            *is_blocked = self.blocks(stretch, water_level);
        }
    }
}

/// Who may be at a place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cover {
    /// For ground vehicles.
    Land,
    /// For ships.
    Water,
    /// For both: flat terrain, and everywhere outside the terrain.
    #[default]
    Open,
}

/// The surface at one place. The default is what lies outside any terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spot {
    /// Metres above sea level: of the water where there is water.
    pub height: f64,
    /// The rise for each metre eastwards, zero on water.
    pub slope_east: f64,
    /// The rise for each metre northwards, zero on water.
    pub slope_north: f64,
    /// Land, water or open.
    pub cover: Cover,
}

impl Spot {
    /// From its height, its slopes east and north, and its cover.
    #[inline]
    pub const fn new(height: f64, (slope_east, slope_north): (f64, f64), cover: Cover) -> Spot {
        Spot { height, slope_east, slope_north, cover }
    }
}

/// Finds slopes from the heights half a post to each side. Stepping the normal, rather than the
/// latitude and longitude, works at the poles too.
fn sample_by_differences<T: Terrain + ?Sized>(terrain: &T, at: LatLon) -> Option<Spot> {
    let height = terrain.height(at)?;
    let frame = LocalFrame::at(at);
    let step = terrain.spacing() / 2.0;
    let slope = |direction: glam::DVec3| {
        let height_at = |metres: f64| {
            terrain
                .height(LatLon::from_normal(frame.up + direction * (metres / wgs84::MEAN_RADIUS)))
        };
        match (height_at(-step), height_at(step)) {
            (Some(behind), Some(ahead)) => (ahead - behind) / (2.0 * step),
            (Some(behind), None) => (height - behind) / step,
            (None, Some(ahead)) => (ahead - height) / step,
            (None, None) => 0.0,
        }
    };
    let (slope_east, slope_north) = (slope(frame.east), slope(frame.north));
    Some(Spot { height, slope_east, slope_north, cover: Cover::Land })
}
