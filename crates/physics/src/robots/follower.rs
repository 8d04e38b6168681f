//! Following a dark line.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Tick};
use theatrum_geo::{Speed, TurnRate};
use theatrum_models::checks::positive;

use super::{Drive, require_sight, sight};

/// A cell that is darker than this is over the line.
const DARK: f64 = 0.5;
/// Seconds after which a line that was lost is no longer turned towards.
const MEMORY: f64 = 3.0;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct FollowerSettings {
    /// A ground-colour sensor with a row of cells across its front.
    sensor: String,
    speed: Speed,
    /// With the line under its outermost cell.
    turn_rate: TurnRate,
}

impl Default for FollowerSettings {
    fn default() -> Self {
        Self { sensor: "ground-colour".into(), speed: Speed(0.2), turn_rate: TurnRate(150.0) }
    }
}

/// With no line, it goes straight on until it finds one.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Follower {
    /// Where the line last was, from -1 on the left to 1 on the right.
    side: f64,
    lost_for: f64,
}

impl Behaviour for Follower {
    type Settings = FollowerSettings;

    fn check(settings: &FollowerSettings) -> Result<(), Fault> {
        positive(&[("speed", settings.speed.0), ("turn_rate", settings.turn_rate.0)])
    }

    fn init(&mut self, settings: &FollowerSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        object.scratch::<Drive>()?;
        require_sight(object, &settings.sensor)
    }

    fn tick(&mut self, settings: &FollowerSettings, object: &mut Tick<'_>) {
        let Some((fan, colours)) = sight(object.me(), &settings.sensor) else { return };
        let widest = fan.rays.iter().map(|cell| cell.origin.y.abs()).fold(1e-9, f64::max);
        let cells = fan.rays.iter().zip(colours.chunks(3));
        let dark = cells.filter(|(_, colour)| colour.iter().sum::<f64>() / 3.0 < DARK);
        let (sum, count) = dark.fold((0.0, 0.0), |(sum, count), (cell, _)| {
            (sum + cell.origin.y / widest, count + 1.0)
        });
        self.lost_for = if count > 0.0 { 0.0 } else { self.lost_for + object.dt() };
        self.side = match self.lost_for {
            0.0 => sum / count,
            ..MEMORY => self.side,
            _ => 0.0,
        };
        let speed = settings.speed.0 * (1.0 - 0.6 * self.side.abs());
        Drive { speed, turn_rate: self.side * settings.turn_rate.0 }.ask(object);
    }
}
