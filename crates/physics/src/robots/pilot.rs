//! Turning the ordinary controllers' demands into a drive, round what a range finder sees.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Tick};
use theatrum_geo::{Acceleration, DVec3, Length, Speed, TurnRate};
use theatrum_models::Demand;
use theatrum_models::checks::positive;

use super::{Drive, require_sight, sight};

/// The share of its heading's error that it turns through in a second.
const EAGERNESS: f64 = 2.0;
/// The share of its cruising speed at which it goes round things, at the least.
const LEAST_HASTE: f64 = 0.5;
/// Degrees between the ways that it considers.
const STEP: i32 = 5;

#[derive(Deserialize, JsonSchema)]
pub(super) struct PilotSettings {
    max_speed: Speed,
    /// For a task that gives no speed.
    cruise_speed: Speed,
    /// It brakes as hard.
    acceleration: Acceleration,
    turn_rate: TurnRate,
    /// How it keeps clear of things. Without this it does not.
    avoid: Option<Avoidance>,
}

#[derive(Deserialize, JsonSchema)]
struct Avoidance {
    /// A range finder or a proximity sensor.
    sensor: String,
    /// Of the lane that must be clear.
    width: Length,
    /// How far ahead it must be, at cruising speed.
    ahead: Length,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pilot {
    speed: f64,
    /// The side on which it is passing something: 1 for the right, -1 for the left, or else 0.
    side: i32,
}

impl Behaviour for Pilot {
    type Settings = PilotSettings;

    fn check(settings: &PilotSettings) -> Result<(), Fault> {
        settings
            .avoid
            .iter()
            .try_for_each(|avoid| positive(&[("width", avoid.width.0), ("ahead", avoid.ahead.0)]))
            .map_err(|fault| fault.under("avoid"))?;
        positive(&[
            ("max_speed", settings.max_speed.0),
            ("cruise_speed", settings.cruise_speed.0),
            ("acceleration", settings.acceleration.0),
            ("turn_rate", settings.turn_rate.0),
        ])
    }

    fn init(&mut self, settings: &PilotSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        settings.avoid.iter().try_for_each(|avoid| require_sight(object, &avoid.sensor))?;
        object.scratch::<Drive>()?;
        let (cruise_speed, max_speed) = (settings.cruise_speed.0, settings.max_speed.0);
        Demand::serve(
            object,
            cruise_speed,
            max_speed,
            settings.acceleration.0,
            settings.turn_rate.0,
        )
    }

    fn tick(&mut self, settings: &PilotSettings, object: &mut Tick<'_>) {
        let (demand, me) = (object.scratch::<Demand>().copied().unwrap_or_default(), object.me());
        let way = me.kinematics().orientation.conjugate() * demand.direction;
        let mut bearing =
            if demand.direction == DVec3::ZERO { 0.0 } else { libm::atan2(way.y, way.x) };
        let mut speed = demand.speed.min(settings.max_speed.0);
        if let Some(avoid) = settings.avoid.as_ref().filter(|_| demand.direction != DVec3::ZERO) {
            // As it slows to stop, what lies beyond its destination is no longer in its way.
            let haste = (speed / settings.cruise_speed.0).clamp(LEAST_HASTE, 1.0);
            let clear = self.clear_way(bearing, haste, avoid, object);
            // The controller would stop to turn back, and it must go on to get past.
            speed = if clear == bearing {
                speed
            } else {
                speed.max(settings.cruise_speed.0 * LEAST_HASTE)
            };
            bearing = clear;
        }
        let wanted = speed * libm::cos(bearing).max(0.0);
        let change = settings.acceleration.0 * object.dt();
        self.speed = wanted.clamp(self.speed - change, self.speed + change);
        let turn_rate =
            (bearing.to_degrees() * EAGERNESS).clamp(-settings.turn_rate.0, settings.turn_rate.0);
        Drive { speed: self.speed, turn_rate }.ask(object);
        if (self.speed, demand.speed, demand.direction) == (0.0, 0.0, DVec3::ZERO) {
            object.sleep();
        }
    }
}

impl Pilot {
    /// It turns towards the wanted bearing as far as lanes are clear. If its own is not, it turns to
    /// the nearest that is, and keeps to that side. `haste` is the share of the distance that counts.
    fn clear_way(&mut self, wanted: f64, haste: f64, avoid: &Avoidance, object: &Tick<'_>) -> f64 {
        let Some((fan, distances)) = sight(object.me(), &avoid.sensor) else { return wanted };
        let seen = fan
            .rays
            .iter()
            .zip(distances)
            .filter(|(_, distance)| **distance < fan.range.min(avoid.ahead.0 * haste));
        let points: Vec<DVec3> =
            seen.map(|(ray, distance)| ray.origin + ray.direction * *distance).collect();
        let is_clear = |bearing: f64| {
            let (right, forward) = libm::sincos(bearing);
            let is_in_lane = |point: &DVec3| {
                point.x * forward + point.y * right > 0.0
                    && (point.y * forward - point.x * right).abs() < avoid.width.0 / 2.0
            };
            !points.iter().any(is_in_lane)
        };
        let step = f64::from(STEP).to_radians();
        if is_clear(0.0) {
            let way =
                (1..).map(|steps| (f64::from(steps) * step).min(wanted.abs()).copysign(wanted));
            let last = way
                .take((wanted.abs() / step).ceil() as usize)
                .take_while(|bearing| is_clear(*bearing))
                .last();
            self.side = if last == Some(wanted) { 0 } else { self.side };
            return last.unwrap_or(0.0);
        }
        let turns = (1..=180 / STEP)
            .flat_map(|steps| [steps, -steps])
            .filter(|steps| steps * self.side >= 0);
        let steps =
            { turns }.find(|steps| is_clear(f64::from(*steps) * step)).unwrap_or(180 / STEP);
        self.side = steps.signum();
        f64::from(steps) * step
    }
}
