//! A short piece of a sight line, in the terms that a terrain works in.

use super::Terrain;
use crate::earth::wrap_longitude;
use crate::{Bounds, Geodetic, LatLon, wgs84};

/// A piece of a sight line, short enough to be straight in latitude and longitude and a parabola
/// in height. Places along it are given as a fraction from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub(super) start: LatLon,
    /// Degrees from the start to the end, the short way round.
    pub(super) span: LatLon,
    /// The altitude's constant, linear and square terms.
    pub(super) alt: [f64; 3],
    length: f64,
}

impl Stretch {
    /// How far the ground must rise above a line to block it, so that rounding does not hide things
    /// that lie on the surface.
    pub(crate) const GRAZE: f64 = 0.002;

    #[inline]
    pub(crate) fn new(from: Geodetic, to: Geodetic, chord_squared: f64) -> Stretch {
        let rise = to.alt - from.alt;
        let level_squared = (chord_squared - rise * rise).max(0.0);
        // The Earth bulges up towards a straight line, most at its middle.
        let bulge = level_squared * (0.5 / wgs84::MEAN_RADIUS);
        Stretch {
            start: from.at,
            span: LatLon::new(to.at.lat - from.at.lat, wrap_longitude(to.at.lon - from.at.lon)),
            alt: [from.alt + Stretch::GRAZE, rise - bulge, bulge],
            length: level_squared.sqrt(),
        }
    }

    /// The metres of ground that it passes over.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The place under it, a fraction of the way along.
    #[inline]
    pub fn place(&self, fraction: f64) -> LatLon {
        let lon = wrap_longitude(self.start.lon + self.span.lon * fraction);
        LatLon::new(self.start.lat + self.span.lat * fraction, lon)
    }

    /// The height above sea level that blocks it, a fraction of the way along.
    #[inline]
    pub fn alt(&self, fraction: f64) -> f64 {
        self.alt[0] + fraction * (self.alt[1] + fraction * self.alt[2])
    }

    /// About how many metres the real line strays from this one, where the meridians converge.
    #[inline]
    pub(crate) fn sideways_error(&self) -> f64 {
        self.length * self.span.lon.abs().to_radians() / 4.0
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let (lat, lon) = (self.start.lat, self.start.lon);
        let (south, north) = (lat + self.span.lat.min(0.0), lat + self.span.lat.max(0.0));
        Bounds::spanning(south, north, lon + self.span.lon.min(0.0), self.span.lon.abs())
    }

    /// The steps to take over so many posts. Samples lie between steps, so none is at an end.
    #[inline]
    pub(super) fn steps_over(posts: f64) -> i32 {
        const MOST: i32 = 1 << 20;
        (posts as i32).clamp(1, MOST) + 1
    }

    /// A height that it stays above.
    #[inline]
    pub(super) fn floor(&self) -> f64 {
        self.alt[0] + self.alt[1].min(0.0)
    }

    /// Whether it passes under a level between its first and last samples.
    #[inline]
    pub(super) fn dips_below(&self, level: f64, steps: i32) -> bool {
        let [_, linear, bulge] = self.alt;
        if self.floor() >= level {
            return false;
        }
        let first = 1.0 / f64::from(steps);
        let lowest = (-linear / (2.0 * bulge)).max(first).min(1.0 - first);
        self.alt(lowest) < level
    }

    /// Whether a surface, sampled every `spacing` metres, rises above it.
    pub(crate) fn meets(&self, spacing: f64, mut surface: impl FnMut(LatLon) -> f64) -> bool {
        let steps = Stretch::steps_over(self.length / spacing);
        (1..steps).any(|step| {
            let fraction = f64::from(step) / f64::from(steps);
            surface(self.place(fraction)) > self.alt(fraction)
        })
    }

    /// [`Terrain::blocks`] by way of [`Terrain::find_blocked`].
    pub(super) fn is_found_blocked(&self, terrain: &impl Terrain, water_level: f64) -> bool {
        let mut blocked = [false];
        terrain.find_blocked(std::slice::from_ref(self), water_level, &mut blocked);
        blocked[0]
    }

    /// [`Terrain::blocks`] by way of [`Terrain::height`].
    pub(super) fn meets_terrain<T: Terrain + ?Sized>(&self, terrain: &T, water_level: f64) -> bool {
        let surface = |at| terrain.height(at).map_or(0.0, |ground| ground.max(water_level));
        self.meets(terrain.spacing(), surface)
    }
}
