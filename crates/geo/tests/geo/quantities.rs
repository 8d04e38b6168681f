//! Quantities as people type them.

use std::fmt::Debug;
use std::str::FromStr;

use proptest::prelude::*;
use serde_json::{from_value, json};
use theatrum_geo::*;

use crate::support::{assert_near, seeded};

#[track_caller]
fn assert_reads<Q: FromStr<Err = InputError>>(value: fn(Q) -> f64, cases: &[(&str, f64)]) {
    for (text, expected) in cases {
        assert_near(value(text.parse().unwrap()), *expected, 1e-9);
    }
}

#[track_caller]
fn fault<Q: FromStr<Err = InputError> + Debug>(text: &str) -> String {
    text.parse::<Q>().expect_err(text).to_string()
}

#[test]
fn units_are_read_however_they_are_spelt() {
    let lengths = [
        ("12", 12.0),
        ("3000 ft", 914.4),
        ("3000'", 914.4),
        ("3000’", 914.4),
        ("12 NM", 22224.0),
        ("2 Nautical Miles", 3704.0),
        ("1 mi", 1609.344),
        ("5' 6\"", 1.6764),
        ("10 ft.", 3.048),
        ("1e3m", 1000.0),
        (".5 KM", 500.0),
        ("\u{2212}5\u{a0}m", -5.0),
    ];
    assert_reads(|Length(metres)| metres, &lengths);
    let times = [
        ("2 min", 120.0),
        ("1 h 30 min", 5400.0),
        ("-1h30min", -5400.0),
        ("250 ms", 0.25),
        ("2 days", 172800.0),
        ("1 hr 2 mins 3 secs", 3723.0),
    ];
    assert_reads(|Seconds(seconds)| seconds, &times);
    let speeds = [
        ("36km/h", 10.0),
        ("36 kph", 10.0),
        ("36 km per hour", 10.0),
        ("18 kt", 9.26),
        ("18 Knots", 9.26),
        ("18 kts", 9.26),
        ("100 mph", 44.704),
        ("500 ft/min", 2.54),
    ];
    assert_reads(|Speed(speed)| speed, &speeds);
    let accelerations = [
        ("1.5 g", 14.709975),
        ("2 m/s2", 2.0),
        ("2 m/s^2", 2.0),
        ("2 m/s²", 2.0),
        ("36 km/h/s", 10.0),
    ];
    assert_reads(|Acceleration(rate)| rate, &accelerations);
    let angles =
        [("1600 mil", 90.0), ("90°", 90.0), ("10° 30'", 10.5), ("3.14159265358979 rad", 180.0)];
    assert_reads(|Angle(degrees)| degrees, &angles);
    assert_reads(|TurnRate(rate)| rate, &[("3 deg/s", 3.0), ("180°/min", 3.0), ("2 rpm", 12.0)]);
}

#[test]
fn round_conversions_are_exact() {
    assert_eq!("36 km/h".parse(), Ok(Speed(10.0)));
    assert_eq!("3000 ft".parse(), Ok(Length(914.4)));
}

#[test]
fn commas_are_read_where_they_can_mean_one_thing() {
    let cases = [
        ("1,5 km", 1500.0),
        ("0,125 km", 125.0),
        ("1234,567", 1234.567),
        ("1,000,000 m", 1e6),
        ("3,000.5", 3000.5),
        ("3.000,5", 3000.5),
        ("3\u{202f}000 m", 3000.0),
    ];
    assert_reads(|Length(metres)| metres, &cases);
}

#[test]
fn an_ambiguous_comma_is_refused_with_both_spellings() {
    assert_eq!(
        fault::<Length>("3,000 ft"),
        "the comma in \"3,000 ft\" could mark thousands or decimals\nwrite \"3000 ft\" or \"3 ft\""
    );
}

#[test]
fn an_unknown_unit_suggests_the_nearest() {
    assert!(fault::<Speed>("20 knts").ends_with("did you mean \"knot\"?"));
    assert!(fault::<Speed>("20 km/j").ends_with("did you mean \"km/h\"?"));
    assert!(fault::<Length>("20 metrs").ends_with("did you mean \"metre\"?"));
    assert!(fault::<Length>("20 furlongs").ends_with("m, km, ft, mi, NM"));
}

#[test]
fn a_unit_of_the_wrong_kind_is_named() {
    assert!(fault::<Speed>("20 km").starts_with("\"20 km\" is a length, not a speed\n"));
    assert!(fault::<Seconds>("5 m").starts_with("\"5 m\" is a length, not a time\n"));
}

#[test]
fn what_is_not_a_finite_number_is_refused() {
    for text in ["nan", "NaN m", "inf", "-Infinity", "1e999", "1e308 km"] {
        assert!(fault::<Length>(text).contains("not a finite number"), "{text}");
    }
    for text in
        ["", "m", "--5", "1.2.3", "1,2,3", "5 5", "1 km 500", "1 m 1 km", "1 km -5 m", "1/2 m"]
    {
        fault::<Length>(text);
    }
}

#[test]
fn serde_reads_numbers_and_text_and_writes_numbers() {
    assert_eq!(
        from_value::<[Speed; 4]>(json!([10, 10.0, "10", "36 km/h"])).unwrap(),
        [Speed(10.0); 4]
    );
    assert_eq!(json!(Speed(2.5)), json!(2.5));
    assert!(from_value::<Speed>(json!(true)).unwrap_err().to_string().contains("expected a speed"));

    let nan = serde::de::value::F64Deserializer::<serde::de::value::Error>::new(f64::NAN);
    assert!(<Speed as serde::Deserialize>::deserialize(nan).is_err());
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn any_text_gives_a_finite_number_or_two_lines(
        pieces in prop::collection::vec(prop::sample::select(&["1", "2", "000", ".", ",", " ", "\n", "e", "-", "/", "m", "s", "km", "²", "°", "’", "İ"][..]), 0..9)
    ) {
        match pieces.concat().parse::<Length>() {
            Ok(Length(metres)) => prop_assert!(metres.is_finite()),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 2),
        }
    }
}
