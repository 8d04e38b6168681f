//! Conversions, the geoid, geodesics and frames, against PROJ and GeographicLib.

use proptest::prelude::*;
use theatrum_geo::*;

use crate::support::{assert_near, seeded};

fn places() -> impl Strategy<Value = LatLon> {
    let lat = prop_oneof![8 => -90.0..90.0, 1 => Just(90.0), 1 => Just(-90.0)];
    let lon = prop_oneof![8 => -180.0..180.0, 1 => Just(180.0), 1 => Just(-180.0)];
    (lat, lon).prop_map(|(lat, lon)| LatLon::new(lat, lon))
}

#[test]
fn conversions_agree_with_proj_to_a_millimetre() {
    // echo LAT LON HEIGHT | cs2cs -f %.5f EPSG:4979 EPSG:4978
    for (lat, lon, height, xyz) in [
        (43.672, 7.2, 100.0, [4584353.17263, 579138.48688, 4381872.89566]),
        (44.2706, -71.3033, 1917.0, [1466846.94960, -4334434.66396, 4431009.25142]),
        (-33.8568, 151.2153, -30.0, [-4646946.80275, 2553064.92409, -3533250.41392]),
        (90.0, 0.0, 10.0, [0.0, 0.0, 6356762.31425]),
        (-90.0, 45.0, 2835.0, [0.0, 0.0, -6359587.31425]),
        (0.0, 180.0, 35786000.0, [-42164137.0, 0.0, 0.0]),
        (-16.5, -179.99, 0.0, [-6117135.38453, -1067.64154, -1799848.00921]),
        (89.9999, 120.0, 400000.0, [-5.93376, 10.27758, 6756752.31423]),
        (27.9881, 86.925, -11000.0, [301829.70790, 5618524.02380, 2970178.65576]),
    ] {
        let (at, position) = (LatLon::new(lat, lon), DVec3::from(xyz));
        let ours = Geodetic::from_ellipsoid_height(at, height).to_geocentric();
        assert_near(ours.distance(position), 0.0, 1e-3);
        let back = Geodetic::from_geocentric(position);
        assert_near(back.at.distance_to(at), 0.0, 1e-3);
        assert_near(back.ellipsoid_height(), height, 1e-3);
    }
}

#[test]
fn the_geoid_agrees_with_proj_to_a_metre() {
    // echo LON LAT | cct -z0 -t0 +proj=vgridshift +grids=egm96_15.gtx +multiplier=1
    for (lat, lon, height) in [
        (43.672, 7.2, 48.711),
        (44.2706, -71.3033, -27.521),
        (-33.8568, 151.2153, 22.462),
        (90.0, 0.0, 13.606),
        (-90.0, 45.0, -29.534),
        (-16.6, 179.9, 52.886),
        (-16.6, -179.9, 52.092),
        (31.0, -40.0, 19.552),
        (4.7, 78.8, -106.964),
        (51.5, -0.1, 45.929),
        (35.7, 139.7, 36.802),
    ] {
        let at = LatLon::new(lat, lon);
        assert_near(geoid_height(at), height, 1.0);
        assert_near(Geodetic::new(at, 100.0).ellipsoid_height(), 100.0 + height, 1.0);
    }
}

#[test]
fn geodesics_agree_with_geographiclib() {
    // echo LAT LON LAT LON | GeodSolve -i -p 6
    for (from, to, bearing, metres) in [
        ((43.672, 7.2), (40.64, -73.78), 360.0 - 62.55318926308, 6421771.010888),
        ((-16.5, 179.9), (-16.4, -179.8), 70.98665218721, 33894.871689),
        ((89.9, 0.0), (89.9, 170.0), 5.00000757684, 22253.789735),
        ((0.0, 0.0), (0.5, 179.7), 15.55688279349, 19944127.420750),
    ] {
        let (from, to) = (LatLon::new(from.0, from.1), LatLon::new(to.0, to.1));
        assert_near(from.distance_to(to), metres, 1e-4);
        assert_near(from.bearing_to(to), bearing, 1e-8);
        let reached = from.destination(bearing, metres);
        assert_near(reached.lat, to.lat, 1e-8);
        assert_near(reached.lon, to.lon, 1e-7);
    }
}

#[test]
fn local_points_are_azimuthal_equidistant() {
    // echo 7.6 44 | cct -z0 -t0 +proj=aeqd +lat_0=43.672 +lon_0=7.2 +ellps=WGS84
    let (centre, at) = (LatLon::new(43.672, 7.2), LatLon::new(44.0, 7.6));
    let local = LocalPoint::from_lat_lon(at, centre);
    assert_near(local.east, 32082.5268, 1e-3);
    assert_near(local.north, 36521.2520, 1e-3);
    assert_eq!(LocalPoint::default().to_lat_lon(centre), centre);
}

#[test]
fn any_finite_position_converts_to_finite_numbers() {
    let sizes = [0.0, 1e-300, -1e-160, 1.0, -2e4, 4.3e4, 6.4e6, 1e99, -1e160, f64::MAX];
    for (x, z) in sizes.into_iter().flat_map(|x| sizes.map(|z| (x, z))) {
        let place = Geodetic::from_geocentric(DVec3::new(x, x, z));
        assert!(place.at.lat.abs() <= 90.0 && place.at.lon.abs() <= 180.0, "{x} {z}");
        assert!(place.alt.is_finite(), "{x} {z}");
    }
}

#[test]
fn body_axes_are_forward_right_and_down() {
    // Here east is y, north is z and up is x.
    let at = LatLon::new(0.0, 0.0);
    let axis =
        |heading, pitch, roll, axis| Attitude { heading, pitch, roll }.to_orientation(at) * axis;
    assert!(axis(0.0, 0.0, 0.0, DVec3::X).abs_diff_eq(DVec3::Z, 1e-12));
    assert!(axis(0.0, 0.0, 0.0, DVec3::Y).abs_diff_eq(DVec3::Y, 1e-12));
    assert!(axis(90.0, 0.0, 0.0, DVec3::X).abs_diff_eq(DVec3::Y, 1e-12));
    assert!(axis(90.0, 90.0, 0.0, DVec3::X).abs_diff_eq(DVec3::X, 1e-12));
    assert!(axis(90.0, 0.0, 90.0, DVec3::Y).abs_diff_eq(-DVec3::X, 1e-12));
}

#[test]
fn a_body_pointing_straight_up_or_down_keeps_its_orientation() {
    let at = LatLon::new(40.0, 20.0);
    for pitch in [90.0, -90.0] {
        let orientation = Attitude { heading: 70.0, pitch, roll: 25.0 }.to_orientation(at);
        let again = Attitude::from_orientation(orientation, at).to_orientation(at);
        assert_near(again.dot(orientation).abs(), 1.0, 1e-12);
    }
}

#[test]
fn bounds_reach_across_the_date_line() {
    let bounds = Bounds { south: -20.0, west: 170.0, north: -10.0, east: -160.0 };
    assert_eq!(bounds.centre(), LatLon::new(-15.0, -175.0));
    for lon in [170.0, 180.0, -180.0, -160.0] {
        assert!(bounds.contains(LatLon::new(-15.0, lon)), "{lon}");
    }
    for (lat, lon) in [(-15.0, 0.0), (-15.0, 169.0), (-15.0, -159.0), (-9.0, 180.0)] {
        assert!(!bounds.contains(LatLon::new(lat, lon)), "{lat} {lon}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn positions_survive_conversion_from_the_crust_to_the_moon(at in places(), scale in 0.0..8.6) {
        for height in [libm::pow(10.0, scale), -libm::pow(10.0, scale).min(1e5)] {
            let position = geocentric_from_normal(at.normal(), height);
            let back = Geodetic::from_geocentric(position);
            prop_assert!(back.to_geocentric().distance(position) < 2e-4);
            prop_assert!((back.ellipsoid_height() - height).abs() < 2e-4);
        }
    }

    #[test]
    fn the_quick_normal_is_good_to_a_centimetre(at in places(), height in -1e4..2e4) {
        let normal = normal_at(geocentric_from_normal(at.normal(), height));
        prop_assert!(normal.distance(at.normal()) * wgs84::A < 0.01);
    }

    #[test]
    fn attitudes_survive_conversion(at in places(), heading in 0.1..359.9, pitch in -89.0..89.0, roll in -179.0..179.0) {
        let back = Attitude::from_orientation(Attitude { heading, pitch, roll }.to_orientation(at), at);
        let error = DVec3::new(back.heading - heading, back.pitch - pitch, back.roll - roll);
        prop_assert!(error.length() < 1e-8);
    }

    #[test]
    fn a_heading_points_along_its_geodesic(at in places(), heading in 0.0..360.0) {
        let step = Geodetic::from_ellipsoid_height(at.destination(heading, 10.0), 0.0).to_geocentric()
            - geocentric_from_normal(at.normal(), 0.0);
        prop_assert!(step.distance(LocalFrame::at(at).direction(heading) * 10.0) < 1e-3);
    }

    #[test]
    fn local_points_survive_conversion(centre in places(), east in -1e6..1e6, north in -1e6..1e6) {
        let back = LocalPoint::from_lat_lon(LocalPoint { east, north }.to_lat_lon(centre), centre);
        prop_assert!((back.east - east).abs() + (back.north - north).abs() < 1e-3);
    }
}
