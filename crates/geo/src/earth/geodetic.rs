//! Conversions between geocentric positions and latitude, longitude and height.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::wgs84::{A, B, E2};
use super::{LatLon, geoid_height};

/// A place and a height above sea level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Geodetic {
    /// The place on the ellipsoid below.
    pub at: LatLon,
    /// Metres above sea level, that is above the geoid and not the ellipsoid.
    pub alt: f64,
}

impl Geodetic {
    /// A place at `alt` metres above sea level.
    #[inline]
    pub const fn new(at: LatLon, alt: f64) -> Geodetic {
        Geodetic { at, alt }
    }

    /// A place at `height` metres above the ellipsoid.
    #[inline]
    pub fn from_ellipsoid_height(at: LatLon, height: f64) -> Geodetic {
        Geodetic::new(at, height - geoid_height(at))
    }

    /// Metres above the ellipsoid.
    #[inline]
    pub fn ellipsoid_height(self) -> f64 {
        self.alt + geoid_height(self.at)
    }

    /// The geocentric position.
    #[inline]
    pub fn to_geocentric(self) -> DVec3 {
        geocentric_from_normal(self.at.normal(), self.ellipsoid_height())
    }

    /// Converts a geocentric position, to well under a millimetre from the Earth's crust to beyond
    /// geostationary orbit. Any finite position gives a finite result.
    pub fn from_geocentric(position: DVec3) -> Geodetic {
        const SQUARES_OVERFLOW: f64 = 1e100;
        let largest = position.abs().max_element();
        if largest > SQUARES_OVERFLOW {
            let direction = position / largest;
            let alt = (direction.length() * largest).min(f64::MAX);
            return Geodetic::new(LatLon::from_normal(direction), alt);
        }

        let meridian = DVec2::new(position.truncate().length(), position.z);
        let mut normal = refine_normal(meridian, meridian * DVec2::new(B / A, 1.0));
        // One step is good to 0.1 mm within 100 km of the surface, and two are good everywhere.
        if !(6.3e6 * 6.3e6..6.45e6 * 6.45e6).contains(&meridian.length_squared()) {
            normal = refine_normal(meridian, normal * DVec2::new(1.0, B / A));
        }
        let at = LatLon::new(
            libm::atan2(normal.y, normal.x).to_degrees(),
            libm::atan2(position.y, position.x).to_degrees(),
        );
        let normal = normal.normalize_or(DVec2::X);
        let height = meridian.dot(normal) - A * (1.0 - E2 * normal.y * normal.y).sqrt();
        Geodetic::from_ellipsoid_height(at, height)
    }
}

/// One step of Bowring's method in the meridian plane: the direction to `point` from the centre of
/// curvature at a guess of its parametric latitude, which is also given as a direction.
#[inline]
fn refine_normal(point: DVec2, parametric: DVec2) -> DVec2 {
    let DVec2 { x: cos, y: sin } = parametric.normalize_or(DVec2::X);
    DVec2::new(
        // Negative only within 43 km of the Earth's centre.
        (point.x - E2 * A * cos * cos * cos).max(0.0),
        point.y + E2 * A * A / B * sin * sin * sin,
    )
}

/// The geocentric position at a height above the place that has this unit normal.
#[inline]
pub fn geocentric_from_normal(normal: DVec3, ellipsoid_height: f64) -> DVec3 {
    let to_axis = A / (1.0 - E2 * normal.z * normal.z).sqrt();
    let across = to_axis + ellipsoid_height;
    normal * DVec3::new(across, across, across - to_axis * E2)
}

/// The ellipsoid's unit normal under a geocentric position, without trigonometry.
///
/// For heights up to 20 km, it belongs to a place within a centimetre of the true one.
#[inline(always)]
pub fn normal_at(position: DVec3) -> DVec3 {
    // The normal is (x, y, z) scaled by (k - E2, k - E2, k), where k is 1 + height / (radius of
    // curvature). The size of the similar ellipsoid through the position gives k to first order.
    let polar = position.z * position.z * (1.0 / (B * B));
    let size_squared = position.truncate().length_squared() * (1.0 / (A * A)) + polar;
    let k = 1.0 + (size_squared.sqrt() - 1.0) * (1.0 - E2 * polar / size_squared);
    (position * DVec3::new(k - E2, k - E2, k)).normalize_or(DVec3::Z)
}
