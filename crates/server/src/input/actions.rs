//! What can be bound in each context.

use serde::Serialize;
use utoipa::ToSchema;

use crate::user_files::UserFile;

/// Something that a person can do.
#[derive(Clone, Copy, Serialize, ToSchema)]
pub(super) struct Action {
    /// Its key in a map.
    pub name: &'static str,
    /// What it does.
    title: &'static str,
    /// Whether it follows a whole axis. Others are pressed.
    pub is_axis: bool,
}

const fn axis(name: &'static str, title: &'static str) -> Action {
    Action { name, title, is_axis: true }
}

const fn press(name: &'static str, title: &'static str) -> Action {
    Action { name, title, is_axis: false }
}

pub(super) struct Context {
    pub name: &'static str,
    pub file: UserFile,
    groups: &'static [&'static [Action]],
}

impl Context {
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.groups.iter().copied().flatten().copied()
    }
}

pub(super) static CONTEXTS: [Context; 3] = [
    Context {
        name: "aircraft",
        file: UserFile { name: "input/aircraft.toml", shipped: include_str!("aircraft.toml") },
        groups: &[FLYING, POWER, AIRFRAME, SEAT],
    },
    Context {
        name: "vehicle",
        file: UserFile { name: "input/vehicle.toml", shipped: include_str!("vehicle.toml") },
        groups: &[STEERING, POWER, SEAT],
    },
    Context {
        name: "screen",
        file: UserFile { name: "input/screen.toml", shipped: include_str!("screen.toml") },
        groups: &[SCREEN],
    },
];

const FLYING: &[Action] = &[
    axis("pitch", "Pitch"),
    press("pitch-up", "Nose up"),
    press("pitch-down", "Nose down"),
    axis("roll", "Roll"),
    press("roll-left", "Roll left"),
    press("roll-right", "Roll right"),
    axis("yaw", "Rudder"),
    press("yaw-left", "Rudder left"),
    press("yaw-right", "Rudder right"),
];

const STEERING: &[Action] = &[
    axis("steer", "Steering"),
    press("steer-left", "Steer left"),
    press("steer-right", "Steer right"),
];

const POWER: &[Action] = &[
    axis("throttle", "Throttle lever"),
    press("throttle-up", "More throttle"),
    press("throttle-down", "Less throttle"),
    press("brake", "Brake"),
];

const AIRFRAME: &[Action] = &[
    press("gear", "Gear up or down"),
    press("flaps-down", "Flaps down"),
    press("flaps-up", "Flaps up"),
    press("trim-up", "Trim nose up"),
    press("trim-down", "Trim nose down"),
    press("release", "Release stores"),
];

const SEAT: &[Action] = &[
    press("fire", "Fire"),
    press("next-view", "Next view"),
    press("panels", "Map and panels"),
    axis("look-across", "Look left and right"),
    axis("look-up", "Look up and down"),
    press("look-left", "Look left"),
    press("look-right", "Look right"),
    press("mouse-stick", "Mouse as a stick"),
    press("pause", "Pause or resume"),
];

const SCREEN: &[Action] = &[
    press("menu", "Open the menu"),
    press("take-over", "Take or hand back the controls"),
    press("mute", "Sound on or off"),
    press("up", "Up in a menu"),
    press("down", "Down in a menu"),
    press("left", "Left in a menu"),
    press("right", "Right in a menu"),
    press("choose", "Choose in a menu"),
    press("back", "Back in a menu"),
];
