//! Aeroplanes: they bank to turn, and cannot stop in the air.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Kinematics, Message, Reply, Tick};
use theatrum_geo::{Acceleration, Angle, DVec3, Length, Speed, TurnRate, normal_at};

use super::flight::{Airworthy, Flight, demand_altitude, height_of};
use super::orders::{Limits, await_goal, briefing, wake_if_placed};
use super::{Demand, GRAVITY, Goal, Leg, Progress, approach};
use crate::checks;

/// The time in which most of a small error in heading is made up, in seconds.
pub(super) const HEADING_TIME: f64 = 2.0;
/// How near the altitude of its destination it has arrived, in metres.
const ALTITUDE_TOLERANCE: f64 = 30.0;
/// Radians a second, while it rolls on the ground.
const TAXI_TURN_RATE: f64 = 0.3;
/// Metres down for each metre along, on the way in to land.
pub(crate) const GLIDE_SLOPE: f64 = 0.06;
/// The sine of the steepest climb or descent.
const STEEPEST: f64 = 0.5;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ControllerSettings {
    /// How high it climbs when it leaves the ground for a point that gives no altitude.
    take_off_height: Length,
}

impl Default for ControllerSettings {
    fn default() -> Self {
        Self { take_off_height: Length(300.0) }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Controller;

impl Behaviour for Controller {
    type Settings = ControllerSettings;

    fn check(settings: &ControllerSettings) -> Result<(), Fault> {
        checks::positive(&[("take_off_height", settings.take_off_height.0)])
    }

    fn init(&mut self, _: &ControllerSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        await_goal(object)
    }

    fn tick(&mut self, settings: &ControllerSettings, object: &mut Tick<'_>) {
        let Some((leg, limits)) = briefing(Some(HEADING_TIME), object) else { return };
        let me = object.me().kinematics();
        match leg {
            Some(leg) if matches!(object.scratch(), Some(Goal::Land(_))) => {
                land(&leg, &limits, object)
            }
            Some(leg) => {
                let (direction, arrived) = follow(&leg, &limits, me, object.dt());
                let (gap, _) = demand_altitude(&leg, settings.take_off_height, object);
                Demand::steer(object, direction, limits.speed_for(&leg));
                // At the wrong altitude for the journey's end, it goes round again.
                let is_level = leg.altitude().is_none() || gap.abs() <= ALTITUDE_TOLERANCE;
                if arrived && (is_level || leg.corner().is_some()) {
                    Progress::Arrived.report(object);
                }
            }
            None if height_of(object).1 && me.speed() < limits.min_speed => {
                Demand::steer(object, DVec3::ZERO, 0.0);
                object.sleep();
            }
            None => {
                // A steady error in heading gives a circle to the right, at half of the tightest turn's rate.
                let speed = limits.usual_speed.max(limits.min_speed).min(limits.max_speed);
                let error = (0.5 * HEADING_TIME * speed / limits.turn_radius(speed)).min(1.0);
                // In a wind its nose points another way.
                let way = me.velocity.normalize_or(me.forward());
                Demand::steer(object, way + way.cross(normal_at(me.position)) * error, speed);
            }
        }
    }
}

/// Holds the runway's line and the glide slope, and brakes once it is down.
fn land(leg: &Leg, limits: &Limits, object: &mut Tick<'_>) {
    let me = object.me().kinematics();
    let (fix, (_, is_down)) = (leg.fix(me.position), height_of(object));
    let speed = if is_down { 0.0 } else { limits.min_speed * 1.1 };
    Demand::steer(object, fix.along_line(6.0 * me.speed().max(limits.min_speed)), speed);
    if let Some(demand) = object.scratch_mut::<Demand>() {
        // The altitude lags its demand, which therefore looks ahead.
        let ahead = fix.remaining - me.speed() * super::flight::LEVELLING_TIME;
        demand.alt = leg.altitude().unwrap_or_default() + ahead * GLIDE_SLOPE
            - if is_down { 50.0 } else { 0.0 };
    }
    if is_down && me.speed() < 0.01 {
        Progress::Arrived.report(object);
    }
}

/// The direction that follows a leg, and whether its end has been reached.
fn follow(leg: &Leg, limits: &Limits, me: &Kinematics, dt: f64) -> (DVec3, bool) {
    let fix = leg.fix(me.position);
    let speed = me.speed().max(limits.min_speed);
    // Rolling in takes time, which widens the turn.
    let lag = speed * HEADING_TIME.max(2.0 * dt);
    let radius = limits.turn_radius(speed);
    let look_ahead = radius.max(3.0 * lag);
    if let Some(corner) = leg.corner() {
        let lead = corner.lead(radius + lag).max(speed * dt);
        let arrived = fix.remaining <= lead && fix.distance <= lead + 2.0 * (radius + lag);
        if arrived || fix.remaining > 0.0 {
            return (fix.along_line(look_ahead), arrived);
        }
    } else if fix.remaining > 2.0 * look_ahead {
        return (fix.along_line(look_ahead), false);
    }

    let way = me.velocity.normalize_or(me.forward());
    let nose = way.reject_from_normalized(fix.up).normalize_or_zero();
    let (ahead, aside) = (fix.to_end.dot(nose), fix.to_end.dot(nose.cross(fix.up)).abs());
    if fix.distance <= (0.15 * radius).max(0.5 * lag) {
        return (DVec3::ZERO, ahead <= speed * dt);
    }
    // A point inside the turning circle would be circled for ever, so first fly on past it.
    let inside_turn =
        ahead < aside && fix.distance * fix.distance < 2.0 * (radius + 2.0 * lag) * aside;
    (if inside_turn { DVec3::ZERO } else { fix.to_end }, false)
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ActuatorSettings {
    min_speed: Speed,
    cruise_speed: Speed,
    max_speed: Speed,
    acceleration: Acceleration,
    climb_rate: Speed,
    max_bank: Angle,
    roll_rate: TurnRate,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Actuator(Flight);

impl Behaviour for Actuator {
    type Settings = ActuatorSettings;

    fn check(settings: &ActuatorSettings) -> Result<(), Fault> {
        checks::positive(&[
            ("min_speed", settings.min_speed.0),
            ("cruise_speed", settings.cruise_speed.0),
            ("max_speed", settings.max_speed.0),
            ("acceleration", settings.acceleration.0),
            ("climb_rate", settings.climb_rate.0),
            ("max_bank", settings.max_bank.0),
            ("roll_rate", settings.roll_rate.0),
        ])?;
        checks::at_most("min_speed", settings.min_speed.0, settings.max_speed.0, "max_speed")?;
        checks::at_most("max_bank", settings.max_bank.0, 85.0, "85 degrees")
    }

    fn init(&mut self, settings: &ActuatorSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let limits = Limits {
            min_speed: settings.min_speed.0,
            usual_speed: settings.cruise_speed.0.clamp(settings.min_speed.0, settings.max_speed.0),
            max_speed: settings.max_speed.0,
            braking: settings.acceleration.0,
            turn_rate: f64::from(f32::MAX),
            turn_acceleration: GRAVITY * libm::tan(settings.max_bank.0.to_radians()),
            ..Limits::default()
        };
        self.0 =
            Flight::placed(Airworthy { hovers: false, climb_rate: settings.climb_rate.0 }, object)?;
        let speed = limits.publish(if self.0.grounded { 0.0 } else { limits.min_speed }, object)?;
        self.0.start(speed, object)
    }

    fn receive(&mut self, _: &ActuatorSettings, message: &Message<'_>) -> Result<Reply, Fault> {
        Ok(wake_if_placed(message))
    }

    fn tick(&mut self, settings: &ActuatorSettings, object: &mut Tick<'_>) {
        let (flight, dt) = (&mut self.0, object.dt());
        let Some(demand) = flight.demand(object) else { return flight.fall(object) };
        let least = if flight.grounded { 0.0 } else { settings.min_speed.0 };
        let change = settings.acceleration.0 * dt;
        let speed = libm::hypot(flight.level_speed, flight.climb);
        let speed =
            approach(speed, demand.speed.max(least).min(settings.max_speed.0), change, change);

        let (ahead, right) = flight.course.resolve(demand.direction);
        let error = if demand.direction == DVec3::ZERO { 0.0 } else { libm::atan2(right, ahead) };
        let wanted_rate = error / HEADING_TIME.max(2.0 * dt);
        let turn_rate = if flight.grounded && speed < settings.min_speed.0 {
            // Falling gently keeps the wheels on a downhill slope.
            (flight.bank, flight.climb, flight.pitch) = (0.0, 0.0, 0.0);
            flight.altitude -= speed * dt;
            flight.level_speed = speed;
            wanted_rate.clamp(-TAXI_TURN_RATE, TAXI_TURN_RATE)
        } else {
            let (most_bank, roll) =
                (settings.max_bank.0.to_radians(), settings.roll_rate.0.to_radians() * dt);
            // Never more bank than it can roll out of before it faces the right way.
            let most_bank = most_bank
                .min((error.abs() * speed * settings.roll_rate.0.to_radians() / GRAVITY).sqrt());
            let wanted_bank =
                libm::atan(speed * wanted_rate / GRAVITY).clamp(-most_bank, most_bank);
            flight.bank = approach(flight.bank, wanted_bank, roll, roll);
            flight.climb_towards(demand.alt, settings.climb_rate.0.min(STEEPEST * speed), dt);
            flight.climb = flight.climb.clamp(-STEEPEST * speed, STEEPEST * speed);
            flight.level_speed = (speed * speed - flight.climb * flight.climb).sqrt();
            flight.pitch = libm::atan2(flight.climb, flight.level_speed);
            GRAVITY * libm::tan(flight.bank) / speed
        };
        flight.fly(turn_rate, object);
        if flight.grounded && speed == 0.0 && demand.speed <= 0.0 {
            object.sleep();
        }
    }
}
