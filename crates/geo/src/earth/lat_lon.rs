//! Latitude and longitude, and geodesics between them.

use geographiclib_rs::{DirectGeodesic, Geodesic, InverseGeodesic};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{compass, sin_cos};

/// A place on the WGS 84 ellipsoid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LatLon {
    /// Degrees north of the equator, -90 to 90.
    pub lat: f64,
    /// Degrees east of Greenwich, -180 to 180.
    pub lon: f64,
}

impl LatLon {
    /// A place from its latitude and longitude in degrees.
    #[inline]
    pub const fn new(lat: f64, lon: f64) -> LatLon {
        LatLon { lat, lon }
    }

    /// The ellipsoid's unit normal here. Unlike longitude, it is smooth at the poles.
    #[inline]
    pub fn normal(self) -> DVec3 {
        let (sin_lat, cos_lat) = sin_cos(self.lat);
        let (sin_lon, cos_lon) = sin_cos(self.lon);
        DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat)
    }

    /// The place that has this normal, which need not be of unit length.
    #[inline]
    pub fn from_normal(normal: DVec3) -> LatLon {
        let from_axis = normal.truncate().length();
        LatLon::new(
            libm::atan2(normal.z, from_axis).to_degrees(),
            libm::atan2(normal.y, normal.x).to_degrees(),
        )
    }

    /// The length in metres of the shortest path over the ellipsoid, to a micrometre.
    pub fn distance_to(self, other: LatLon) -> f64 {
        self.course_to(other).1
    }

    /// The direction in which the shortest path sets out, 0..360 degrees clockwise from north.
    pub fn bearing_to(self, other: LatLon) -> f64 {
        self.course_to(other).0
    }

    /// Where the geodesic that sets out on this bearing is after so many metres.
    pub fn destination(self, bearing_deg: f64, metres: f64) -> LatLon {
        let (lat, lon) = Geodesic::wgs84().direct(self.lat, self.lon, bearing_deg, metres);
        LatLon::new(lat, lon).rounded()
    }

    /// The bearing and the distance together, for the price of one.
    pub(crate) fn course_to(self, other: LatLon) -> (f64, f64) {
        let (metres, bearing, _final_bearing, _arc): (f64, f64, f64, f64) =
            Geodesic::wgs84().inverse(self.lat, self.lon, other.lat, other.lon);
        (compass(round_to(bearing, 1e10)), round_to(metres, 1e6))
    }

    /// Rounds to 1e-10 degrees, about 0.01 mm. Libraries that use the platform's trigonometry
    /// differ between platforms in their last bits, and this nearly always removes the difference.
    pub(crate) fn rounded(self) -> LatLon {
        LatLon::new(round_to(self.lat, 1e10), round_to(self.lon, 1e10))
    }
}

fn round_to(value: f64, steps_per_unit: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * steps_per_unit).round() / steps_per_unit + 0.0
}

/// Brings a longitude, or a difference of two, into -180..=180.
#[inline]
pub(crate) fn wrap_longitude(lon: f64) -> f64 {
    if lon.abs() <= 180.0 { lon } else { libm::remainder(lon, 360.0) }
}
