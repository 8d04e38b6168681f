//! Positions as people type them.

use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, from_value, json};
use theatrum_geo::*;

use crate::support::{assert_near, seeded};

#[track_caller]
fn assert_reads(text: &str, lat: f64, lon: f64) {
    let at = text.parse::<Position>().unwrap().lat_lon(LatLon::default());
    assert!((at.lat - lat).abs() < 1e-8 && (at.lon - lon).abs() < 1e-8, "{text} gave {at:?}");
}

#[track_caller]
fn fault(value: Value) -> String {
    from_value::<Position>(value.clone()).expect_err(&value.to_string()).to_string()
}

#[test]
fn decimal_degrees_are_read() {
    for text in [
        "43.672, 7.2",
        "43.672,7.2",
        "43.672 7.2",
        " 43.672\t+7.2 ",
        "43.672N 7.2E",
        "43.672n7.2e",
        "N43.672 E7.2",
        "7.2E 43.672N",
        "E 7.2, N 43.672",
        "43.672° N, 7.2° E",
        "43.672° 7.2°",
        "43,672; 7,2",
        "43,672 7,2",
        "43,672, 7,2",
        "(43.672, 7.2)",
        "43.672 north 7.2 east",
    ] {
        assert_reads(text, 43.672, 7.2);
    }
    assert_reads("\u{2212}33.5,\u{a0}\u{2212}70.25", -33.5, -70.25);
    assert_reads("70.25W 33.5S", -33.5, -70.25);
    assert_reads("43,-7", 43.0, -7.0);
}

#[test]
fn minutes_and_seconds_are_read() {
    for text in [
        "43°40'30\"N 7°12'00\"W",
        "43°40′30″N, 7°12′W",
        "43º 40’ 30” N 7º 12’ 0” W",
        "43°40'30''N 7°12'W",
        "N 43° 40.5' W 007° 12.0'",
        "W7 12 N43 40 30",
        "43°40,5'N 7°12'W",
        "43:40:30N 7:12W",
        "43d40'30\" -7d12'",
        "43 40 30 -7 12 0",
    ] {
        assert_reads(text, 43.675, -7.2);
    }
    assert_reads("-0°30' -0°15'", -0.5, -0.25);
}

#[test]
fn mgrs_agrees_with_geographiclib() {
    // echo REFERENCE | GeoConvert -p 4
    for (text, lat, lon) in [
        ("32TLP5489237017", 43.671996620, 7.199996274),
        ("32t lp 54892 37017", 43.671996620, 7.199996274),
        ("32T LP 54 37", 43.676262144, 7.194999651),
        ("56HLH3490052288", -33.856802269, 151.215299200),
        ("19TCK1617404508", 44.270600545, -71.303306285),
        ("19FEV4500027239", -54.799998893, -68.299993071),
        ("ZAG5551303848", 89.000001157, 30.000181266),
        ("AXM8130461438", -88.000000997, -99.999893992),
        ("32VKN9619101684", 60.400000199, 5.299999124),
        ("1NEA0000000110", 0.000999728, -176.999995507),
        ("37MAV7717644663", -0.500001108, 36.100004151),
        ("33XWG1369680760", 78.200004044, 15.599980690),
    ] {
        assert_reads(text, lat, lon);
    }
}

#[test]
fn every_mgrs_square_is_placed_or_refused() {
    let mut placed = 0;
    for zone in ["", "0", "1", "32", "60", "61"] {
        for index in 0..26 * 26 * 26_u32 {
            let letters =
                [index / 676, index / 26 % 26, index % 26].map(|at| char::from(b'A' + at as u8));
            let text = format!("{zone}{}999999999999", String::from_iter(letters));
            if let Ok(position) = text.parse::<Position>() {
                let at = position.lat_lon(LatLon::default());
                assert!(at.lat.abs() <= 90.0 && at.lon.abs() <= 180.0, "{text}");
                placed += 1;
            }
        }
    }
    assert!(placed > 4000, "{placed}");
}

#[test]
fn text_that_could_be_misread_is_refused() {
    for text in [
        "",
        "Depot",
        "43.672",
        "43.672 7.2 100",
        "43.672, 7.2, 100",
        "43,672,7,2",
        "43N 7N",
        "-43S 7E",
        "43°61'N 7°E",
        "43.5°30'N 7°E",
        "43°30\"N 7°E",
        "43 -30N 7E",
        "nan, nan",
        "1e1, 2",
        "32TLP548923701",
        "32T LP 548 92370",
        "32TAA5489237017",
        "32TLP54892370175489237017",
    ] {
        assert_eq!(fault(json!(text)).lines().count(), 2, "{text}");
    }
}

#[test]
fn a_latitude_past_90_asks_whether_the_two_are_swapped() {
    for value in [json!("151.2, -33.8"), json!({"lat": 151.2, "lon": -33.8})] {
        assert!(fault(value).contains("swapped? If so, the latitude is -33.8"));
    }
}

#[test]
fn longitudes_wrap_up_to_360_and_no_further() {
    assert_reads("10, 350", 10.0, -10.0);
    assert_reads("10, 180", 10.0, 180.0);
    assert!(fault(json!("10, 361")).contains("out of range"));
    assert!(fault(json!("10, -181")).contains("out of range"));
}

#[test]
fn tables_resolve_against_the_surface_and_read_back() {
    let centre = LatLon::new(43.5, 7.25);
    let surface = Surface::new(Arc::new(Flat::new(200.0))).with_centre(centre);
    let [x, y, z] = Geodetic::new(centre, 750.0).to_geocentric().to_array();
    for (table, at, alt) in [
        (json!({"lat": 43.5, "lon": 7.25}), centre, 200.0),
        (json!({"LAT": "43°30'N", "Lon": "7,25", "alt": "3000 ft"}), centre, 914.4),
        (json!({"at": "43.5, 7.25", "agl": 50}), centre, 250.0),
        (json!({"east": "2 km", "north": 0, "agl": 5}), centre.destination(90.0, 2000.0), 205.0),
        (json!({"x": x, "y": y, "z": z}), centre, 750.0),
    ] {
        let position: Position = from_value(table).unwrap();
        let place = position.resolve(&surface);
        assert_near(place.at.distance_to(at), 0.0, 1e-3);
        assert_near(place.alt, alt, 1e-3);
        assert_eq!(from_value::<Position>(json!(position)).unwrap(), position);
    }
}

#[test]
fn faulty_tables_say_what_is_wrong() {
    for (table, words) in [
        (json!({}), "does not say where"),
        (json!({"lat": 1}), "`lat` alone"),
        (json!({"lat": 1, "lon": 2, "east": 3}), "do not make one position"),
        (json!({"lat": 1, "long": 2}), "unknown field `long`"),
        (json!({"lat": 1, "LAT": 2, "lon": 3}), "duplicate field `lat`"),
        (json!({"lat": "7E", "lon": 2}), "is not a latitude"),
        (json!({"lat": 1, "lon": 2, "alt": 3, "agl": 4}), "both `alt` and `agl`"),
        (json!({"lat": 1, "lon": 2, "alt": 1e300}), "1e300 m is out of range"),
        (json!({"lat": 1, "lon": 2, "agl": "-20 km"}), "out of range"),
        (json!({"east": 1e9, "north": 0}), "half way round"),
        (json!({"x": 6.4e6, "y": 0, "z": 0, "alt": 1}), "already fix the height"),
        (json!({"x": 100, "y": 200, "z": 0}), "deep inside the Earth"),
        (json!([43.672, 7.2]), "expected a position"),
    ] {
        let message = fault(table);
        assert!(message.contains(words), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn any_text_gives_a_place_on_earth_or_two_lines(
        pieces in prop::collection::vec(prop::sample::select(&["1", "32", "0", ".", ",", " ", "\n", "N", "e", "-", "°", "′", "\"", "(", ")", "TLP", "é"][..]), 0..10)
    ) {
        match pieces.concat().parse::<Position>().map(|position| position.lat_lon(LatLon::default())) {
            Ok(at) => prop_assert!(at.lat.abs() <= 90.0 && at.lon.abs() <= 180.0),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 2),
        }
    }
}
