use serde::Deserialize;
use theatrum_core::value::{self, json};
use theatrum_core::{Command, Force};
use theatrum_geo::Speed;

#[derive(Debug, PartialEq, Deserialize)]
struct Car {
    top_speed: Speed,
    #[serde(default)]
    forces: Vec<Force>,
    #[serde(default)]
    doors: u8,
}

#[test]
fn keys_and_names_are_read_in_any_letter_case() {
    let car = value::read(&json!({ "Top-Speed": "36 km/h", "FORCES": ["Friendly"] }));
    assert_eq!(car, Ok(Car { top_speed: Speed(10.0), forces: vec![Force::Friendly], doors: 0 }));
}

#[test]
fn each_fault_has_its_path_cause_and_remedy() {
    for (written, expected) in [
        (
            json!({ "top_sped": 1 }),
            r#"top_sped: unknown key "top_sped"; did you mean "top_speed"?"#,
        ),
        (
            json!({ "zzz": 1 }),
            r#"zzz: unknown key "zzz"; use one of "top_speed", "forces", "doors""#,
        ),
        (json!({}), r#"the key "top_speed" is missing; add top_speed = …"#),
        (
            json!({ "top_speed": 1, "TOP_SPEED": 2 }),
            r#"top_speed: the key "top_speed" is given twice; remove one of them"#,
        ),
        (
            json!({ "forces": ["neutral", "freindly"] }),
            r#"forces[1]: unknown name "freindly"; did you mean "friendly"?"#,
        ),
        (
            json!({ "doors": 300 }),
            "doors: the number 300 is out of range; write a whole number from 0 to 255",
        ),
        (
            json!({ "forces": "all" }),
            r#"forces: the text "all" does not belong here; write a list in square brackets"#,
        ),
        (json!([1]), "a list does not belong here; write a table of keys and values"),
    ] {
        assert_eq!(value::read::<Car>(&written).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_quantitys_own_remedy_comes_through() {
    let fault = value::read::<Car>(&json!({ "top_speed": "3 knts" })).unwrap_err();
    assert!(fault.cause().contains("knts") && fault.remedy().contains("did you mean"), "{fault}");
}

#[test]
fn a_command_is_a_flat_table() {
    assert_eq!(
        Command::read(&json!({ "frames": 3, "command": "Step" })),
        Ok(Command::Step { frames: 3 })
    );
    let refusal = |written| Command::read(&written).unwrap_err().to_string();
    assert_eq!(
        refusal(json!({ "command": "puase" })),
        r#"command: unknown name "puase"; did you mean "pause"?"#
    );
    assert!(refusal(json!({ "command": "pause", "for": 3 })).starts_with("for: unknown key"));
    assert!(refusal(json!({ "command": "speed", "factor": 0 })).contains("not a speed"));
}

#[test]
fn a_moment_is_in_utc_unless_it_says_otherwise() {
    for text in [
        "2026-06-21T08:00:00Z",
        "2026-06-21 08:00",
        "2026-06-21T10:00:00+02:00",
        "2026-06-21 08:00:00 UTC",
    ] {
        assert_eq!(value::read_moment(text).unwrap().as_second(), 1_782_028_800, "{text}");
    }
    assert!(value::read_moment("21/06/2026").is_err());
}
