//! The data that make one aeroplane differ from another.
//!
//! Coefficients are dimensionless. Those of an angle are for a radian, those of a rate for the rate
//! times half the span or the chord over the airspeed, and those of a control for its full travel.

use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::Fault;
use theatrum_geo::{Angle, DVec3, Length, Seconds, Speed, TurnRate};

use super::Atmosphere;
use crate::checks::{at_most, not_negative, positive};
use crate::movement::GRAVITY;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Airframe {
    /// Kilograms with its crew, and with no fuel or stores.
    pub mass: f64,
    /// About its roll, pitch and yaw axes, in kilogram square metres.
    pub inertia: [f64; 3],
    /// Square metres.
    pub wing_area: f64,
    /// From wing tip to wing tip.
    pub span: Length,
    /// From nose to tail.
    pub length: Length,
    pub lift: Lift,
    pub drag: Drag,
    /// The coefficient of side force for sideslip.
    pub side_force: f64,
    pub roll: Roll,
    pub pitch: Pitch,
    pub yaw: Yaw,
    pub thrust: Thrust,
    pub wheels: Wheels,
    /// For a task that gives no speed.
    pub cruise_speed: Speed,
    /// The most that a task asks for. Above this indicated speed it warns.
    pub max_speed: Speed,
    /// The most that a task asks for.
    pub climb_rate: Speed,
    /// The most that a task asks for.
    pub max_bank: Angle,
    /// The most that full stick gives.
    pub roll_rate: TurnRate,
    /// The most that full stick gives, in g.
    pub max_load: f64,
    /// Whether a computer holds the flight path while the stick is free, and keeps it short of the stall.
    #[serde(default)]
    pub fly_by_wire: bool,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AirframeLift")]
pub(super) struct Lift {
    /// At no angle of attack.
    pub zero: f64,
    /// For the angle of attack.
    pub alpha: f64,
    /// For flaps.
    pub flaps: f64,
    /// The angle of attack at which the wing begins to stall.
    pub stall: Angle,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AirframeDrag")]
pub(super) struct Drag {
    /// With no lift.
    pub zero: f64,
    /// For the square of the lift coefficient.
    pub induced: f64,
    /// For flaps.
    pub flaps: f64,
    /// For landing gear that retracts.
    #[serde(default)]
    pub gear: f64,
    /// For an air brake.
    #[serde(default)]
    pub brake: f64,
    /// What is added between Mach 0.85 and 1.1.
    #[serde(default)]
    pub wave: f64,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AirframeRoll")]
pub(super) struct Roll {
    /// For sideslip.
    pub slip: f64,
    /// For the rate of roll: below 0.
    pub rate: f64,
    /// For the rate of yaw.
    pub yaw_rate: f64,
    /// For the ailerons: above 0.
    pub aileron: f64,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AirframePitch")]
pub(super) struct Pitch {
    /// At no angle of attack.
    pub zero: f64,
    /// For the angle of attack: below 0.
    pub alpha: f64,
    /// For the rate of pitch: below 0.
    pub rate: f64,
    /// For the elevator: above 0.
    pub elevator: f64,
    /// For a full stall.
    pub stall: f64,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AirframeYaw")]
pub(super) struct Yaw {
    /// For sideslip: above 0.
    pub slip: f64,
    /// For the rate of yaw: below 0.
    pub rate: f64,
    /// For the ailerons.
    pub aileron: f64,
    /// For the rudder: above 0.
    pub rudder: f64,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AirframeThrust")]
pub(super) struct Thrust {
    /// Newtons, at rest at sea level.
    pub full: f64,
    /// The airspeed at which a propeller's would have fallen evenly to nothing. A jet has none.
    pub fades_at: Option<Speed>,
    /// The time in which the engine makes up most of a change.
    pub lag: Seconds,
    /// Kilograms of fuel in a second, at full throttle at sea level.
    pub fuel_flow: f64,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AirframeWheels")]
pub(super) struct Wheels {
    /// From the nose wheel back to the main wheels.
    pub base: Length,
    /// Between the main wheels.
    pub track: Length,
    /// Of the centre of mass, at rest.
    pub height: Length,
    /// The fastest that it may sink onto them.
    pub hardest_landing: Speed,
    /// The time that they take to go up or down. Fixed ones have none.
    pub retract_time: Option<Seconds>,
}

impl Airframe {
    pub fn check(&self) -> Result<(), Fault> {
        let Self { lift, drag, roll, pitch, yaw, thrust, wheels, .. } = self;
        let under = |key: &'static str, checked: Result<(), Fault>| {
            checked.map_err(|fault| fault.under(key))
        };
        positive(&[
            ("mass", self.mass),
            ("inertia", self.inertia().min_element()),
            ("wing_area", self.wing_area),
            ("span", self.span.0),
            ("length", self.length.0),
            ("cruise_speed", self.cruise_speed.0),
            ("max_speed", self.max_speed.0),
            ("climb_rate", self.climb_rate.0),
            ("max_bank", self.max_bank.0),
            ("roll_rate", self.roll_rate.0),
        ])?;
        at_most("max_bank", self.max_bank.0, 85.0, "85 degrees")?;
        within(&[
            ("max_load", self.max_load, 1.5, 50.0),
            ("side_force", self.side_force, -5.0, 0.0),
        ])?;
        under(
            "lift",
            within(&[
                ("zero", lift.zero, -0.1, 2.0),
                ("alpha", lift.alpha, 1.0, 10.0),
                ("flaps", lift.flaps, 0.0, 3.0),
                ("stall", lift.stall.0, 8.0, 40.0),
            ]),
        )?;
        under(
            "drag",
            within(&[
                ("zero", drag.zero, 0.001, 1.0),
                ("induced", drag.induced, 0.0, 1.0),
                ("flaps", drag.flaps, 0.0, 1.0),
                ("gear", drag.gear, 0.0, 1.0),
                ("brake", drag.brake, 0.0, 1.0),
                ("wave", drag.wave, 0.0, 1.0),
            ]),
        )?;
        under(
            "roll",
            within(&[
                ("slip", roll.slip, -1.0, 1.0),
                ("rate", roll.rate, -5.0, -0.01),
                ("yaw_rate", roll.yaw_rate, -1.0, 1.0),
                ("aileron", roll.aileron, 0.001, 1.0),
            ]),
        )?;
        under(
            "pitch",
            within(&[
                ("zero", pitch.zero, -1.0, 1.0),
                ("alpha", pitch.alpha, -10.0, -0.01),
                ("rate", pitch.rate, -100.0, -0.1),
                ("elevator", pitch.elevator, 0.01, 5.0),
                ("stall", pitch.stall, -1.0, 1.0),
            ]),
        )?;
        under(
            "yaw",
            within(&[
                ("slip", yaw.slip, 0.001, 1.0),
                ("rate", yaw.rate, -5.0, -0.001),
                ("aileron", yaw.aileron, -1.0, 1.0),
                ("rudder", yaw.rudder, 0.001, 1.0),
            ]),
        )?;
        under("thrust", not_negative(&[("full", thrust.full), ("fuel_flow", thrust.fuel_flow)]))?;
        under(
            "thrust",
            positive(&[
                ("fades_at", thrust.fades_at.map_or(1.0, |speed| speed.0)),
                ("lag", thrust.lag.0),
            ]),
        )?;
        under(
            "wheels",
            positive(&[
                ("base", wheels.base.0),
                ("track", wheels.track.0),
                ("height", wheels.height.0),
                ("hardest_landing", wheels.hardest_landing.0),
                ("retract_time", wheels.retract_time.map_or(1.0, |time| time.0)),
            ]),
        )
    }

    pub fn inertia(&self) -> DVec3 {
        self.inertia.into()
    }

    pub fn chord(&self) -> f64 {
        self.wing_area / self.span.0
    }

    /// Radians.
    pub fn stall(&self) -> f64 {
        self.lift.stall.0.to_radians()
    }

    /// The lift coefficient, short of the stall.
    pub fn lift_at(&self, alpha: f64, flaps: f64) -> f64 {
        self.lift.zero + self.lift.flaps * flaps + self.lift.alpha * alpha
    }

    /// The slowest that it can fly level.
    pub fn stall_speed(&self, mass: f64, density: f64, flaps: f64) -> f64 {
        let most_lift = self.lift_at(self.stall(), flaps);
        (2.0 * mass * GRAVITY / (density * self.wing_area * most_lift)).sqrt()
    }

    /// Newtons at full throttle.
    pub fn full_thrust(&self, density: f64, airspeed: f64) -> f64 {
        let thinness = density / Atmosphere::SEA_LEVEL_DENSITY;
        let share = match self.thrust.fades_at {
            Some(Speed(limit)) => thinness * (1.0 - airspeed / limit).max(0.0),
            // The power of 0.75.
            None => (thinness * thinness.sqrt()).sqrt(),
        };
        self.thrust.full * share
    }
}

fn within(settings: &[(&str, f64, f64, f64)]) -> Result<(), Fault> {
    let is_outside =
        |(_, value, least, most): &&(&str, f64, f64, f64)| !(least..=most).contains(&value);
    settings.iter().find(is_outside).map_or(Ok(()), |(key, value, least, most)| {
        let remedy = format!("write a value from {least} to {most}");
        Err(Fault::new(format!("{value:?} is impossible for {key:?}"), remedy).under(*key))
    })
}
