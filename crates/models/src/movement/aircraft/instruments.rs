//! What an aeroplane on the flight model tells of itself.

use serde::{Deserialize, Serialize};

use crate::Controls;

/// The readings of an aeroplane on the flight model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Instruments {
    /// The metres a second at sea level that would give the same dynamic pressure.
    pub airspeed: f64,
    /// Metres a second through the air.
    pub true_airspeed: f64,
    /// That, as a share of the speed of sound.
    pub mach: f64,
    /// Degrees.
    pub angle_of_attack: f64,
    /// Degrees, with the air coming from the right.
    pub sideslip: f64,
    /// What its pilot feels, in g.
    pub load: f64,
    /// Kilograms, with fuel and stores.
    pub mass: f64,
    /// The share of its full thrust that the engine gives.
    pub power: f64,
    /// How far down its gear is, from 0 to 1.
    pub gear: f64,
    /// Likewise for its flaps.
    pub flaps: f64,
    /// Whether a wheel has touched in the last moment.
    pub on_ground: bool,
    /// Whether its wing is stalled, or nearly.
    pub is_near_stall: bool,
    /// Whether it is slow enough to land.
    pub is_slow: bool,
    /// Whether it is past its `max_speed`.
    pub is_too_fast: bool,
    /// Whether it is past its `max_load`.
    pub is_overloaded: bool,
    /// Whether it has no propeller.
    pub is_jet: bool,
    /// Where the person or the autopilot has the controls.
    pub controls: Controls,
}
