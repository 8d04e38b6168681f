//! Helicopters: they steer like a vehicle, hover, and climb at any speed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Message, Reply, Tick};
use theatrum_geo::{Acceleration, Angle, DVec3, Length, Speed, TurnRate};

use super::flight::{Airworthy, Flight, demand_altitude};
use super::orders::{Limits, await_goal, briefing, wake_if_placed};
use super::surface_controller::Steering;
use super::{Demand, GRAVITY, Progress, approach};
use crate::checks;

/// How near the altitude of its destination it has arrived, in metres.
const ALTITUDE_TOLERANCE: f64 = 1.0;
/// The time in which most of a small error in heading is made up, in seconds.
const HEADING_TIME: f64 = 0.5;
/// Radians a second at which it pitches and rolls.
const TILT_RATE: f64 = 0.7;
/// Radians that the nose is down at full speed.
const CRUISING_TILT: f64 = 0.1;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ControllerSettings {
    arrival: Length,
    corner_cut: Length,
    turn_radius: Length,
    /// How high it climbs when it leaves the ground for a point that gives no altitude.
    take_off_height: Length,
}

impl Default for ControllerSettings {
    fn default() -> Self {
        Self {
            arrival: Length(2.0),
            corner_cut: Length(50.0),
            turn_radius: Length(100.0),
            take_off_height: Length(100.0),
        }
    }
}

impl ControllerSettings {
    fn steering(&self) -> Steering {
        Steering {
            arrival: self.arrival,
            corner_cut: self.corner_cut,
            turn_radius: self.turn_radius,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Controller;

impl Behaviour for Controller {
    type Settings = ControllerSettings;

    fn check(settings: &ControllerSettings) -> Result<(), Fault> {
        settings.steering().check()?;
        checks::positive(&[("take_off_height", settings.take_off_height.0)])
    }

    fn init(&mut self, _: &ControllerSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        await_goal(object)
    }

    fn tick(&mut self, settings: &ControllerSettings, object: &mut Tick<'_>) {
        let Some((leg, limits)) = briefing(Some(HEADING_TIME), object) else { return };
        let Some(leg) = leg else {
            Demand::steer(object, DVec3::ZERO, 0.0);
            return object.sleep();
        };
        let (direction, speed, overhead) =
            settings.steering().follow(&leg, &limits, object.me().kinematics(), object.dt());
        let (gap, grounded) = demand_altitude(&leg, settings.take_off_height, object);
        let stops_here = overhead && leg.corner().is_none();
        if stops_here || (grounded && gap > ALTITUDE_TOLERANCE) {
            Demand::steer(object, DVec3::ZERO, 0.0);
        } else {
            Demand::steer(object, direction, speed);
        }
        if overhead && (gap.abs() <= ALTITUDE_TOLERANCE || !stops_here) {
            Progress::Arrived.report(object);
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ActuatorSettings {
    cruise_speed: Speed,
    max_speed: Speed,
    acceleration: Acceleration,
    climb_rate: Speed,
    turn_rate: TurnRate,
    max_bank: Angle,
}

impl ActuatorSettings {
    fn turn_acceleration(&self) -> f64 {
        GRAVITY * libm::tan(self.max_bank.0.to_radians())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Actuator(Flight);

impl Behaviour for Actuator {
    type Settings = ActuatorSettings;

    fn check(settings: &ActuatorSettings) -> Result<(), Fault> {
        checks::positive(&[
            ("cruise_speed", settings.cruise_speed.0),
            ("max_speed", settings.max_speed.0),
            ("acceleration", settings.acceleration.0),
            ("climb_rate", settings.climb_rate.0),
            ("turn_rate", settings.turn_rate.0),
            ("max_bank", settings.max_bank.0),
        ])?;
        checks::at_most("max_bank", settings.max_bank.0, 85.0, "85 degrees")
    }

    fn init(&mut self, settings: &ActuatorSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let limits = Limits {
            min_speed: 0.0,
            usual_speed: settings.cruise_speed.0,
            max_speed: settings.max_speed.0,
            braking: settings.acceleration.0,
            turn_rate: settings.turn_rate.0.to_radians(),
            turn_acceleration: settings.turn_acceleration(),
            ..Limits::default()
        };
        self.0 =
            Flight::placed(Airworthy { hovers: true, climb_rate: settings.climb_rate.0 }, object)?;
        self.0.start(limits.publish(0.0, object)?, object)
    }

    fn receive(&mut self, _: &ActuatorSettings, message: &Message<'_>) -> Result<Reply, Fault> {
        Ok(wake_if_placed(message))
    }

    fn tick(&mut self, settings: &ActuatorSettings, object: &mut Tick<'_>) {
        let (flight, dt) = (&mut self.0, object.dt());
        let Some(demand) = flight.demand(object) else { return flight.fall(object) };
        let (before, change) = (flight.level_speed, settings.acceleration.0 * dt);
        let speed =
            approach(before, demand.speed.max(0.0).min(settings.max_speed.0), change, change);
        flight.level_speed = speed;
        flight.climb_towards(demand.alt, settings.climb_rate.0, dt);

        let most_rate = settings.turn_rate.0.to_radians().min(settings.turn_acceleration() / speed);
        let heading_time = HEADING_TIME.max(dt);
        let turn_rate =
            flight.course.turn_to(demand.direction, most_rate * heading_time) / heading_time;

        // The rotor leans the way that it pushes.
        let bank = libm::atan(speed * turn_rate / GRAVITY);
        let pitch = -libm::atan((speed - before) / dt / GRAVITY)
            - CRUISING_TILT * speed / settings.max_speed.0;
        flight.bank = approach(flight.bank, bank, TILT_RATE * dt, TILT_RATE * dt);
        flight.pitch = approach(flight.pitch, pitch, TILT_RATE * dt, TILT_RATE * dt);
        flight.fly(turn_rate, object);
        if [speed, demand.speed, turn_rate, flight.climb, flight.bank, flight.pitch]
            .iter()
            .all(|value| *value == 0.0)
        {
            object.sleep();
        }
    }
}
