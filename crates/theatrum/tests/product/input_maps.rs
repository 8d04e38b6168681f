// Elsewhere the configuration folder cannot be moved for a test.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::PathBuf;

use theatrum::{Value, json};

use crate::support::*;

fn file(served: &Served) -> PathBuf {
    served.folder.path().join(".config/theatrum/input/aircraft.toml")
}

/// A server whose aircraft map has been written and then replaced, and the shipped text.
fn with_map(bytes: impl AsRef<[u8]>) -> (Served, String) {
    let served = Served::start(&[]);
    served.get("/input");
    let shipped = fs::read_to_string(file(&served)).unwrap();
    fs::write(file(&served), bytes).unwrap();
    (served, shipped)
}

fn inputs<'a>(map: &'a Value, device: &str, action: &str) -> Vec<&'a str> {
    let bound = map["bound"].as_array().unwrap().iter();
    let bound = bound.filter(|each| each["device"] == device && each["action"] == action);
    let bindings = bound.flat_map(|each| each["bindings"].as_array().unwrap());
    bindings.map(|binding| binding["input"].as_str().unwrap()).collect()
}

fn bind(served: &Served, path: &str, bindings: Value) -> (u16, Value) {
    served.request(&format!("PUT /api/v1/input/aircraft/{path}"), &bindings.to_string())
}

#[test]
fn missing_maps_are_written_and_edited_ones_are_read_however_they_are_typed() {
    let own = "\u{feff}format = 1\r\n[Keyboard]\r\nPitch_Up = ['arrow down', 8, '-']\r\n\
        [joystick]\r\nfire = 'Axis5-'\r\nroll = { input = 'axis 4', invert = true }\r\n";
    let (served, _) = with_map(own);
    let maps = served.get("/input");
    for (map, context) in maps.as_array().unwrap().iter().zip(["aircraft", "vehicle", "screen"]) {
        assert!(map["context"] == context && map["faults"] == json!([]), "{map}");
        assert!(file(&served).with_file_name(format!("{context}.toml")).is_file());
    }
    assert_eq!(inputs(&maps[0], "keyboard", "pitch-up"), ["Down", "8", "-"]);
    assert_eq!(inputs(&maps[0], "joystick", "fire"), ["axis 5-"]);
    assert!(inputs(&maps[0], "keyboard", "gear").is_empty());
    assert_eq!(fs::read_to_string(file(&served)).unwrap(), own);
}

#[test]
fn a_faulty_map_names_its_line_gives_way_to_the_shipped_one_and_is_never_lost() {
    let (served, shipped) = with_map("");
    for (last_lines, expected) in [
        ("[keyboard]\ngeer = 'K'", "did you mean \"gear\""),
        ("[keyboard]\ngear = 'Spase'", "did you mean \"Space\""),
        ("[keyboard]\ngear = K", "not valid TOML"),
        ("[keyboard]\npitch = 'Up'", "whole axis"),
        ("[joystick]\nfire = 'button 128'", "to \"button 127\""),
        ("[gamepad]\nfire = 'left-x'", "\"left-x+\""),
        ("[gamepad]\nroll = { input = 'left-x', dead_zone = 1 }", "from 0 to 0.9"),
        ("[gamepad]\nroll = { input = 'left-x', curve = nan }", "nan"),
        ("[gamepad]\nfire = { input = 'A', invert = true }", "inverted"),
        ("[ramps]\nstick = -1", "from 0 to 60"),
        ("\n[gamepda]", "did you mean \"gamepad\""),
    ] {
        let own = format!("format = 1\n{last_lines}\n");
        fs::write(file(&served), &own).unwrap();
        let map = &served.get("/input")[0];
        let fault = &map["faults"][0];
        assert!(
            fault["line"] == 3 && fault["report"].as_str().unwrap().contains(expected),
            "{fault}"
        );
        assert_eq!(inputs(map, "keyboard", "gear"), ["G"]);
        assert_eq!(bind(&served, "keyboard/gear", json!(["K"])).0, 409);
        assert_eq!(fs::read_to_string(file(&served)).unwrap(), own);
    }

    let own = fs::read(file(&served)).unwrap();
    let (_, map) = served.request("DELETE /api/v1/input/aircraft", "");
    assert_eq!(fs::read(map["backup"].as_str().unwrap()).unwrap(), own);
    assert_eq!(fs::read_to_string(file(&served)).unwrap(), shipped);
    assert!(served.request("DELETE /api/v1/input/aircraft", "").1["backup"].is_null());
}

#[test]
fn rebinding_changes_one_action_and_keeps_the_comments() {
    let own = "# Mine\r\nformat = 1\r\n\r\n[KEYBOARD]\r\n# Why\r\nGear = 'G'  # handy\r\n\
        fire = [\r\n  'F', # inside\r\n]\r\n";
    let (served, _) = with_map(own);
    let (status, map) = bind(&served, "keyboard/gear", json!([{ "input": "k" }, "\\"]));
    assert!(status == 200 && map["backup"].is_null(), "{map}");
    assert_eq!(inputs(&map, "keyboard", "gear"), ["K", "\\"]);
    let changed = fs::read_to_string(file(&served)).unwrap();
    assert_eq!(changed, own.replace("'G'", r#"["K", '\']"#));

    for (path, bindings, status) in [
        ("keyboard/gear", json!(["Nonsense"]), 400),
        ("keyboard/gear", json!(vec!["K"; 17]), 400),
        ("keyboard/geer", json!([]), 404),
        ("pedals/gear", json!([]), 404),
    ] {
        let (found, refusal) = bind(&served, path, bindings);
        assert!(found == status && refusal["remedy"].is_string(), "{refusal}");
    }

    // A comment within the value cannot stay, so the file is kept as it was too.
    let (_, map) = bind(&served, "keyboard/fire", json!([]));
    assert_eq!(fs::read_to_string(map["backup"].as_str().unwrap()).unwrap(), changed);
    let axis = json!({ "input": "axis 5", "dead_zone": 0.1, "curve": 0.0, "invert": true, "only": "Pedals" });
    bind(&served, "joystick/yaw", json!([axis]));
    assert_eq!(served.get("/input")[0]["bound"][2]["bindings"], json!([axis]));
}

#[test]
fn rebinding_cannot_take_a_map_past_the_size_that_is_read() {
    let start = "format = 1\n[keyboard]\ngear = 'G'\n#";
    let own = start.to_owned() + &"x".repeat((1 << 20) - start.len());
    let (served, _) = with_map(&own);
    assert_eq!(bind(&served, "keyboard/gear", json!(["K", "L"])).0, 409);
    assert!(fs::read_to_string(file(&served)).unwrap() == own);
    assert_eq!(bind(&served, "keyboard/gear", json!(["K"])).0, 200);
}
