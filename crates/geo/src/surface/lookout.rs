//! An eye that looks at many things nearby.

use glam::DVec3;

use super::SightPoint;
use crate::batch::Batch;
use crate::{Geodetic, GeoidCell, LatLon, fill, geoid_height, normal_at, numbers, wgs84};

/// Radians of latitude or longitude, within which two terms give an arcsine to a tenth of a millimetre.
const NEAR: f64 = 0.01;
/// Metres from the ellipsoid within which [`normal_at`] holds.
const LOW: f64 = 20_000.0;

/// Finds its targets' places by their small angles from its own, which needs no trigonometry.
#[derive(Clone, Copy, Debug)]
pub struct Lookout {
    /// Where it looks from.
    pub eye: SightPoint,
    up: DVec3,
    cos_lat: f64,
}

impl Lookout {
    /// An eye `metres_up` above a geocentric position.
    #[inline]
    pub fn above(position: DVec3, metres_up: f64) -> Lookout {
        let (eye, up) = (SightPoint::above(position, metres_up), normal_at(position));
        // From high up, no target passes for near.
        let cos_lat = if eye.geodetic().alt.abs() < LOW { up.truncate().length() } else { 0.0 };
        Lookout { eye, up, cos_lat }
    }

    /// [`SightPoint::above`], to two centimetres at 20 km up and far closer near the ground.
    #[inline]
    pub fn target(&self, position: DVec3, metres_up: f64) -> SightPoint {
        self.locate(position).raised(position, metres_up, None)
    }

    /// The same for many positions, several at a time. It adds them to `targets`.
    pub fn add_targets(
        &self,
        positions: &[DVec3],
        metres_up: f64,
        targets: &mut impl Extend<SightPoint>,
    ) {
        const ROWS: usize = 16;
        let (mut batch, mut feet) =
            (Batch::<DVec3, 3, ROWS>::default(), Batch::<Foot, 7, ROWS>::default());
        let mut levels = Batch::<(f64, bool), 2, ROWS>::default();
        let sea = GeoidCell::round(self.eye.geodetic().at);
        for positions in positions.chunks(ROWS) {
            positions.iter().enumerate().for_each(|(row, position)| batch.set(row, *position));
            fill!(feet, positions.len(), |row| self.locate(batch.get(row)));
            fill!(levels, positions.len(), |row| sea.height(feet.get(row).at));
            targets.extend(positions.iter().enumerate().map(|(row, &position)| {
                let (level, is_known) = levels.get(row);
                feet.get(row).raised(position, metres_up, is_known.then_some(level))
            }));
        }
    }

    #[inline(always)]
    fn locate(&self, position: DVec3) -> Foot {
        let up = normal_at(position);
        let height = position.dot(up) - wgs84::A * (1.0 - wgs84::E2 * up.z * up.z).sqrt();
        let cos_lat = up.truncate().length();
        let north = up.z * self.cos_lat - cos_lat * self.up.z;
        let east = self.up.truncate().perp_dot(up.truncate()) / (self.cos_lat * cos_lat);
        let degrees = |sine: f64| (sine + sine * sine * sine * (1.0 / 6.0)).to_degrees();
        let from = self.eye.geodetic().at;
        let at = LatLon::new(from.lat + degrees(north), from.lon + degrees(east));
        let is_same_side = (self.up.truncate().dot(up.truncate()) > NEAR) & (at.lon.abs() < 180.0);
        let is_near = (north.abs() < NEAR) & (east.abs() < NEAR) & (height.abs() < LOW);
        Foot { up, at, height, is_right: is_same_side & is_near }
    }
}

/// A target's own position, as small angles give it.
#[derive(Clone, Copy, Default)]
struct Foot {
    up: DVec3,
    at: LatLon,
    /// Above the ellipsoid.
    height: f64,
    is_right: bool,
}

numbers!(Foot: up, at, height, is_right);

impl Foot {
    #[inline(always)]
    fn raised(self, position: DVec3, metres_up: f64, sea_level: Option<f64>) -> SightPoint {
        if !self.is_right {
            return SightPoint::above(position, metres_up);
        }
        let sea_level = sea_level.unwrap_or_else(|| geoid_height(self.at));
        let place = Geodetic::new(self.at, self.height + metres_up - sea_level);
        SightPoint::from_parts(position + self.up * metres_up, place)
    }
}
