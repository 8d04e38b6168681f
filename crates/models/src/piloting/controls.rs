//! The controls that every vehicle has, and changes to them.

use serde::{Deserialize, Serialize};
use theatrum_core::{Fault, Value, value};

/// Where a vehicle's controls are. It has this component while a person controls it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Controls {
    /// From -1 to 1, for nose up.
    pub pitch: f64,
    /// From -1 to 1, for right.
    pub roll: f64,
    /// From -1 to 1, for right.
    pub yaw: f64,
    /// From -1 to 1, for nose up.
    pub trim: f64,
    /// From 0 to 1.
    pub throttle: f64,
    /// From 0 to 1.
    pub brake: f64,
    /// From 0 to 1.
    pub flaps: f64,
    /// Whether the landing gear is to be down.
    pub gear: bool,
    /// Whether the trigger is held.
    pub fire: bool,
}

impl Controls {
    /// For a vehicle that has only one way to turn.
    pub(crate) fn steering(&self) -> f64 {
        (self.roll + self.yaw).clamp(-1.0, 1.0)
    }
}

/// The controls that one or more commands have moved.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Moves {
    pitch: Option<f64>,
    roll: Option<f64>,
    yaw: Option<f64>,
    trim: Option<f64>,
    throttle: Option<f64>,
    brake: Option<f64>,
    flaps: Option<f64>,
    gear: Option<bool>,
    fire: Option<bool>,
    pub release: bool,
}

impl Moves {
    pub fn read(written: &Value) -> Result<Self, Fault> {
        let moves: Self = if written.is_null() { Self::default() } else { value::read(written)? };
        let axes = [
            ("pitch", moves.pitch, -1.0),
            ("roll", moves.roll, -1.0),
            ("yaw", moves.yaw, -1.0),
            ("trim", moves.trim, -1.0),
            ("throttle", moves.throttle, 0.0),
            ("brake", moves.brake, 0.0),
            ("flaps", moves.flaps, 0.0),
        ];
        for (key, position, least) in axes {
            if let Some(position) = position.filter(|position| !(least..=1.0).contains(position)) {
                let cause = format!("{position:?} is past the stop of {key:?}");
                return Err(
                    Fault::new(cause, format!("give a number from {least} to 1")).under(key)
                );
            }
        }
        Ok(moves)
    }

    /// These, and then the `later` ones.
    pub fn then(self, later: Self) -> Self {
        Self {
            pitch: later.pitch.or(self.pitch),
            roll: later.roll.or(self.roll),
            yaw: later.yaw.or(self.yaw),
            trim: later.trim.or(self.trim),
            throttle: later.throttle.or(self.throttle),
            brake: later.brake.or(self.brake),
            flaps: later.flaps.or(self.flaps),
            gear: later.gear.or(self.gear),
            fire: later.fire.or(self.fire),
            release: later.release || self.release,
        }
    }

    pub fn made_to(self, controls: Controls) -> Controls {
        Controls {
            pitch: self.pitch.unwrap_or(controls.pitch),
            roll: self.roll.unwrap_or(controls.roll),
            yaw: self.yaw.unwrap_or(controls.yaw),
            trim: self.trim.unwrap_or(controls.trim),
            throttle: self.throttle.unwrap_or(controls.throttle),
            brake: self.brake.unwrap_or(controls.brake),
            flaps: self.flaps.unwrap_or(controls.flaps),
            gear: self.gear.unwrap_or(controls.gear),
            fire: self.fire.unwrap_or(controls.fire),
        }
    }
}
