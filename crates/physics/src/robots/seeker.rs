//! Wandering clear of things, and towards any light.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Random, Tick};
use theatrum_geo::{DVec3, Length, Speed, TurnRate};
use theatrum_models::checks::{not_negative, positive};

use super::{Drive, announce, require_sight, sight};
use crate::Fan;

/// Seconds for which it goes straight on after turning away, whatever the light says.
const RESOLVE: f64 = 0.7;
/// The mean seconds between its changes of mind in the dark.
const WHIM: f64 = 2.0;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SeekerSettings {
    /// The sensor by which it keeps clear.
    proximity: String,
    /// The sensor by which it seeks, if it has one of this name.
    light: String,
    speed: Speed,
    turn_rate: TurnRate,
    /// It turns away from what is this near ahead.
    clearance: Length,
    /// The lux under which it is in the dark.
    dim: f64,
    /// The lux at which it has arrived, and stops.
    bright: f64,
}

impl Default for SeekerSettings {
    fn default() -> Self {
        let (proximity, light) = ("proximity".into(), "light".into());
        Self {
            proximity,
            light,
            speed: Speed(0.15),
            turn_rate: TurnRate(150.0),
            clearance: Length(0.05),
            dim: 0.1,
            bright: 12.0,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Seeker {
    /// The way that it is turning from something: 1 for the right, -1 for the left, or else 0.
    escape: f64,
    /// The seconds that are left of going straight on.
    resolve: f64,
    /// The share of its rate of turn at which it wanders.
    whim: f64,
    has_arrived: bool,
}

impl Seeker {
    /// `light` is its bearing in radians, if it is seen.
    pub fn steer(
        &mut self,
        settings: &SeekerSettings,
        (fan, distances): (&Fan, &[f64]),
        light: Option<f64>,
        dt: f64,
        random: &mut Random,
    ) -> Drive {
        let (mut is_blocked, mut crowding) = (false, 0.0);
        for (ray, distance) in
            fan.rays.iter().zip(distances).filter(|(ray, _)| ray.direction.x > -0.1)
        {
            is_blocked |= *distance < settings.clearance.0 * (0.2 + ray.direction.x);
            crowding += ray.direction.y.signum() * (1.0 - distance / fan.range);
        }
        if is_blocked {
            // It keeps to one way, or else it would dither in a corner.
            self.escape = if self.escape == 0.0 { -crowding.signum() } else { self.escape };
            self.resolve = RESOLVE;
            return Drive { speed: 0.0, turn_rate: self.escape * settings.turn_rate.0 };
        }
        self.resolve = (self.resolve - dt).max(0.0);
        self.escape = if self.resolve < RESOLVE / 2.0 { 0.0 } else { self.escape };
        if random.fraction() < dt / WHIM {
            self.whim = random.between(-0.2, 0.2);
        }
        let turn = if self.resolve > 0.0 {
            0.0
        } else {
            light.map_or(self.whim, |bearing| bearing.clamp(-1.0, 1.0))
        };
        Drive {
            speed: settings.speed.0 * (1.0 - turn.abs() / 2.0),
            turn_rate: turn * settings.turn_rate.0,
        }
    }
}

impl Behaviour for Seeker {
    type Settings = SeekerSettings;

    fn check(settings: &SeekerSettings) -> Result<(), Fault> {
        not_negative(&[("dim", settings.dim), ("clearance", settings.clearance.0)])?;
        positive(&[
            ("speed", settings.speed.0),
            ("turn_rate", settings.turn_rate.0),
            ("bright", settings.bright),
        ])
    }

    fn init(&mut self, settings: &SeekerSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        object.scratch::<Drive>()?;
        require_sight(object, &settings.proximity)
    }

    fn tick(&mut self, settings: &SeekerSettings, object: &mut Tick<'_>) {
        let Some(near) = sight(object.me(), &settings.proximity) else { return };
        let cells = sight(object.me(), &settings.light)
            .into_iter()
            .flat_map(|(fan, lux)| fan.rays.iter().zip(lux));
        let light: DVec3 = cells.map(|(cell, lux)| cell.direction * *lux).sum();
        // Once there, it stays through a nudge, but not if the lamp goes.
        let has_arrived =
            light.length() > settings.bright * if self.has_arrived { 0.5 } else { 1.0 };
        if !std::mem::replace(&mut self.has_arrived, has_arrived) && has_arrived {
            announce("it is at the light", object);
        }
        let bearing = (light.length() > settings.dim).then(|| libm::atan2(light.y, light.x));
        let drive =
            self.steer(settings, near, bearing, object.dt(), &mut object.random("wandering"));
        if has_arrived { Drive::default() } else { drive }.ask(object);
    }
}
