//! The shape of the Earth, and the ways to name a place or a direction on it.

mod bounds;
mod geodetic;
mod geoid;
mod lat_lon;
mod local;
pub mod wgs84;

pub use bounds::Bounds;
pub use geodetic::{Geodetic, geocentric_from_normal, normal_at};
pub use geoid::{GeoidCell, geoid_height};
pub use lat_lon::LatLon;
pub(crate) use lat_lon::wrap_longitude;
pub use local::{Attitude, LocalFrame, LocalPoint};

/// The sine and cosine of an angle in degrees.
#[inline]
pub(crate) fn sin_cos(degrees: f64) -> (f64, f64) {
    libm::sincos(degrees.to_radians())
}

/// Brings an angle in -180..=180 degrees into 0..360.
fn compass(degrees: f64) -> f64 {
    let turned = if degrees < 0.0 { degrees + 360.0 } else { degrees.abs() };
    // A tiny negative angle rounds up to a whole turn.
    if turned >= 360.0 { 0.0 } else { turned }
}
