//! The WGS 84 ellipsoid.

/// The equatorial radius in metres.
pub const A: f64 = 6_378_137.0;
/// The flattening.
pub const F: f64 = 1.0 / 298.257_223_563;
/// The polar radius in metres.
pub const B: f64 = A * (1.0 - F);
/// The square of the eccentricity.
pub const E2: f64 = F * (2.0 - F);
/// The mean of the three semi-axes in metres.
pub const MEAN_RADIUS: f64 = (2.0 * A + B) / 3.0;

/// The metres in a degree of longitude and in a degree of latitude, at a latitude.
pub(crate) fn metres_per_degree(lat: f64) -> (f64, f64) {
    let (sin, cos) = super::sin_cos(lat);
    let squeeze = 1.0 - E2 * sin * sin;
    let across = (A / squeeze.sqrt()).to_radians();
    (across * cos, across * (1.0 - E2) / squeeze)
}
