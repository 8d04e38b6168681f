//! The devices, and the names of their keys, buttons and axes.

use theatrum_core::Fault;

pub(super) const DEVICES: [&str; 4] = ["keyboard", "mouse", "gamepad", "joystick"];

const KEYS: &str = "Up Down Left Right Space Enter Esc Tab Shift Backspace Insert Delete Home End \
    PageUp PageDown NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter \
    ` - = [ ] \\ ; ' , . /";
const MOUSE_BUTTONS: &str = "left-button middle-button right-button wheel-up wheel-down";
const GAMEPAD_BUTTONS: &str = "A B X Y LB RB LT RT Back Start left-stick right-stick \
    pad-up pad-down pad-left pad-right";
const GAMEPAD_AXES: &str = "left-x left-y right-x right-y";

fn words(list: &str) -> impl Iterator<Item = String> {
    list.split(' ').map(str::to_owned)
}

fn numbered(stem: &str, numbers: std::ops::Range<u32>) -> impl Iterator<Item = String> {
    numbers.map(move |number| format!("{stem}{number}"))
}

fn axes(device: &str) -> Vec<String> {
    match device {
        "mouse" => words("x y").collect(),
        "gamepad" => words(GAMEPAD_AXES).collect(),
        "joystick" => numbered("axis ", 0..16).collect(),
        _ => Vec::new(),
    }
}

/// With each half of each axis.
fn buttons(device: &str) -> Vec<String> {
    let mut buttons: Vec<String> = match device {
        "mouse" => words(MOUSE_BUTTONS).collect(),
        "gamepad" => words(GAMEPAD_BUTTONS).collect(),
        "joystick" => numbered("button ", 0..128).collect(),
        _ => words(KEYS)
            .chain(('A'..='Z').chain('0'..='9').map(String::from))
            .chain(numbered("F", 1..13))
            .chain(numbered("Numpad", 0..10))
            .collect(),
    };
    buttons.extend(axes(device).iter().flat_map(|axis| [format!("{axis}+"), format!("{axis}-")]));
    buttons
}

/// Letter case, spaces and inner hyphens do not count. A last one is half an axis, or the key.
fn folded(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let sign = if name.ends_with('-') { "-" } else { "" };
    let name = name.replace([' ', '-', '_'], "").replace("arrow", "") + sign;
    if name == "escape" { "esc".into() } else { name }
}

/// The proper spelling of a device's input, if it is of the sort that the action needs.
pub(super) fn input_named(device: &str, written: &str, is_axis: bool) -> Result<String, Fault> {
    let (fitting, others) =
        if is_axis { (axes(device), buttons(device)) } else { (buttons(device), axes(device)) };
    let wanted = folded(written);
    let find = |names: &[String]| names.iter().find(|name| folded(name) == wanted).cloned();
    find(&fitting).ok_or_else(|| match find(&others) {
        None if device == "joystick" => Fault::new(
            format!("unknown joystick input {written:?}"),
            "write \"axis 0\" to \"axis 15\", or \"button 0\" to \"button 127\"",
        ),
        None if !fitting.is_empty() => Fault::unknown(&format!("{device} input"), written, fitting),
        Some(axis) if !is_axis => Fault::new(
            format!("this action is pressed, and {written:?} is a whole axis"),
            format!("write \"{axis}+\" or \"{axis}-\" for one half of it"),
        ),
        _ => Fault::new(
            format!("this action follows a whole axis, and {written:?} is none"),
            "bind keys and buttons to its two directions, such as throttle-up and throttle-down",
        ),
    })
}
