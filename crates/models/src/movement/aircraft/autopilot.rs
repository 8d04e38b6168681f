//! Flies the flight model as the controller demands, through the controls that a person has.
//!
//! Each loop asks [`Handling`] for the control that would give what it wants, so no gain depends on
//! the airframe.

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Kinematics, Message, Placed, Reply, Tick};
use theatrum_geo::{DVec3, normal_at};

use super::start::SLOWEST;
use super::{Handling, Instruments, Stick, Wind, ramp};
use crate::movement::fixed_wing::HEADING_TIME;
use crate::movement::flight::cleared_demand;
use crate::movement::{Airworthy, GLIDE_SLOPE, GRAVITY, Goal, Leg, Limits, approach};
use crate::{Controls, Demand, put};

// The seconds in which most of a small error is made up.
const BANK_TIME: f64 = 0.5;
const CLIMB_TIME: f64 = 1.5;
const ALTITUDE_TIME: f64 = 5.0;
const SPEED_TIME: f64 = 4.0;
const FLARE_TIME: f64 = 4.0;

/// Radians a second.
const FASTEST_ROLL: f64 = 0.9;
/// The most g by which it bends its path up or down.
const FIRMEST_PULL: f64 = 1.2;
const FIRMEST_PUSH: f64 = 0.6;
/// A turn takes no more than one in this many parts of the g that it could pull.
const TURNING_MARGIN: f64 = 1.35;
/// The most by which the g changes in a second.
const FASTEST_ONSET: f64 = 3.0;
/// Metres a second at which it means to touch down.
const TOUCHDOWN_SINK: f64 = 0.5;
/// Metres above the surface, below which it only takes off and lands.
const LOWEST: f64 = 10.0;
const TAKE_OFF_FLAPS: f64 = 0.4;
// Speeds, in stalling speeds.
const ROTATION: f64 = 1.15;
const BEST_CLIMB: f64 = 1.5;
const FLAP_LIMIT: f64 = 2.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Autopilot {
    /// A point and a direction, which it keeps to while nothing says where to go.
    line: Option<(DVec3, DVec3)>,
    /// The g that it is asking for, while it flies.
    load: Option<f64>,
}

/// What all the loops read.
struct Situation {
    me: Kinematics,
    handling: Handling,
    limits: Limits,
    demand: Demand,
    goal: Goal,
    /// Where the controls are.
    held: Controls,
    up: DVec3,
    /// Its level direction over the ground.
    track: DVec3,
    climb: f64,
    /// Radians.
    bank: f64,
    /// No loop is quicker than this, so that long frames do not upset it.
    quickest: f64,
}

impl Behaviour for Autopilot {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.wake_on::<Goal>()?;
        object.wake_on::<Demand>()?;
        object.wake_on::<Handling>()
    }

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        let Some(Placed { .. }) = message.body() else { return Ok(Reply::Ignored) };
        *self = Self::default();
        Ok(Reply::Taken)
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        object.sleep();
        let Some(now) = Situation::of(object) else { return };
        let controls = match now.goal {
            Goal::Manual(controls) => {
                *self = Self::default();
                controls
            }
            _ if now.handling.on_ground => self.roll(&now),
            _ => self.fly(&now, object),
        };
        if controls != now.held {
            put(Stick(controls), object);
        }
    }
}

impl Situation {
    fn of(object: &Tick<'_>) -> Option<Self> {
        let (me, Stick(held)) = (*object.me().kinematics(), *object.scratch()?);
        let up = normal_at(me.position);
        let way = if me.speed() > 1.0 { me.velocity } else { me.forward() };
        let track = way.reject_from_normalized(up).normalize_or(me.orientation * DVec3::Z);
        let roof = me.orientation.conjugate() * up;
        Some(Self {
            me,
            handling: *object.scratch()?,
            limits: *object.scratch()?,
            demand: cleared_demand(track.cross(up), object),
            goal: *object.scratch()?,
            held,
            up,
            track,
            climb: me.velocity.dot(up),
            bank: libm::atan2(-roof.y, -roof.z),
            quickest: 2.0 * object.dt(),
        })
    }

    /// Radians to the right, from one level direction to another.
    fn turn(&self, from: DVec3, to: DVec3) -> f64 {
        libm::atan2(to.dot(from.cross(self.up)), to.dot(from))
    }

    fn roll_to(&self, bank: f64) -> f64 {
        let rate = (bank - self.bank) / BANK_TIME.max(self.quickest);
        (rate.clamp(-FASTEST_ROLL, FASTEST_ROLL) / self.handling.roll_rate).clamp(-1.0, 1.0)
    }
}

impl Autopilot {
    /// The demanded direction, or else the way back onto its own line.
    fn direction(&mut self, demanded: DVec3, now: &Situation) -> DVec3 {
        if demanded != DVec3::ZERO {
            self.line = None;
            return demanded;
        }
        let (point, way) = self.line.get_or_insert((now.me.position, now.track));
        // The line bends with the Earth.
        *way = way.reject_from_normalized(now.up).normalize_or(now.track);
        *point += *way * (now.me.position - *point).dot(*way);
        *way * (6.0 * now.me.speed()).max(30.0)
            + (*point - now.me.position).reject_from_normalized(now.up)
    }

    /// On its wheels: it takes off straight ahead, or else stops.
    fn roll(&mut self, now: &Situation) -> Controls {
        let Situation { handling, me, .. } = now;
        self.load = None;
        let is_landing = matches!(now.goal, Goal::Land(_));
        let way = self.direction(if is_landing { now.demand.direction } else { DVec3::ZERO }, now);
        let nose = me.forward().reject_from_normalized(now.up);
        let error = now.turn(now.track, way) + 0.5 * now.turn(nose, now.track);
        let gain = (4.0 + me.speed() / 5.0) / (1.0 + 4.0 * now.quickest);
        let mut controls = Controls {
            yaw: (gain * error).clamp(-1.0, 1.0),
            roll: now.roll_to(0.0) * ramp(me.speed(), 15.0, 20.0),
            flaps: now.held.flaps,
            gear: true,
            ..Controls::default()
        };
        match now.goal {
            Goal::Travel(_) if handling.is_powered => {
                let rotation = ramp(handling.airspeed / handling.stall_speed, 1.0, ROTATION);
                let (pitch, trim) = handling.pitch_and_trim(1.25, 0.6 * handling.most_load);
                (controls.pitch, controls.trim) = (pitch * rotation, trim);
                (controls.throttle, controls.flaps) = (1.0, TAKE_OFF_FLAPS);
            }
            Goal::None if now.demand.speed > 0.0 => {
                let wanted = (now.demand.speed - me.speed()) / SPEED_TIME + 0.02 * GRAVITY;
                controls.throttle = handling.throttle_for(wanted).clamp(0.0, 1.0);
            }
            _ => (controls.brake, controls.flaps) = (if me.speed() < 1.0 { 1.0 } else { 0.6 }, 0.0),
        }
        if me.speed() == 0.0 {
            controls.yaw = 0.0;
        }
        controls
    }

    fn fly(&mut self, now: &Situation, object: &Tick<'_>) -> Controls {
        let Situation { handling, limits, me, .. } = now;
        let (speed, height) = (handling.airspeed.max(1.0), handling.height.max(0.0));
        let glide = if let Goal::Land(leg) = now.goal { Some(leg) } else { None };
        let is_powered = handling.is_powered;

        let error = now.turn(now.track, self.direction(now.demand.direction, now));
        let most_bank = libm::atan(limits.turn_acceleration / GRAVITY)
            .min(libm::acos((TURNING_MARGIN / handling.most_load).clamp(0.0, 0.97)))
            .min(0.06 + 0.012 * height)
            // Never more than it can roll out of before it is on track.
            .min(
                (error.abs() * speed * FASTEST_ROLL.min(handling.roll_rate) / (2.0 * GRAVITY))
                    .sqrt(),
            );
        let turn_rate = error / HEADING_TIME.max(3.0 * now.quickest);
        let bank = libm::atan(speed * turn_rate / GRAVITY).clamp(-most_bank, most_bank);

        let gusts = Wind::of(object.world()).gusts.0;
        let safe = SLOWEST * handling.stall_speed + gusts / 2.0;
        let wanted_speed = match glide {
            Some(_) => safe,
            // The demand is over the ground, so that aircraft keep station and time in a wind.
            None => {
                (now.demand.speed + speed - me.speed()).max(SLOWEST * handling.clean_stall_speed)
            }
        };
        let wanted_climb = match glide {
            Some(leg) => glide_sink(&leg, now),
            None => cruising_climb(now, wanted_speed, object),
        };
        let flare = handling.ground_rise - TOUCHDOWN_SINK - height / FLARE_TIME;
        let pull =
            (wanted_climb.max(flare) - now.climb) / CLIMB_TIME.max(2.0 * now.quickest) / GRAVITY;
        let (rise, upright) = (now.climb / me.speed().max(1.0), libm::cos(now.bank));
        let level = (1.0 - rise * rise).max(0.01).sqrt();
        // On its back it first rolls upright.
        let load_for = |pull: f64| (level + pull) * upright / (upright * upright).max(0.1);
        let most = libm::hypot(1.0, limits.turn_acceleration / GRAVITY) + FIRMEST_PULL;
        let wanted = load_for(pull.clamp(-FIRMEST_PUSH, FIRMEST_PULL)).clamp(0.0, most);
        let felt = object.me().get::<Instruments>().map_or(1.0, |flight| flight.load);
        let onset = FASTEST_ONSET * object.dt();
        let load = *self.load.insert(approach(self.load.unwrap_or(felt), wanted, onset, onset));
        let (pitch, trim) = handling.pitch_and_trim(load, load_for(0.0).clamp(0.0, most));

        let surge = (wanted_speed - speed) / SPEED_TIME.max(4.0 * now.quickest);
        let is_flaring = glide.is_some() && height < 0.03 * speed;
        let throttle = handling.throttle_for(surge + GRAVITY * now.climb / speed);
        let is_near_ground = height < 2.0 * LOWEST;
        let is_coming_down = glide.is_some() || (!is_powered && height < 30.0 * LOWEST);
        let pace = speed / handling.clean_stall_speed;
        Controls {
            pitch,
            trim,
            roll: (now.roll_to(bank) + handling.roll_in_turn).clamp(-1.0, 1.0),
            yaw: (handling.yaw_in_turn - 0.5 * handling.rudder_for_slip * handling.slip)
                .clamp(-1.0, 1.0),
            throttle: if is_flaring { 0.0 } else { throttle.clamp(0.0, 1.0) },
            brake: if is_powered { (-10.0 * throttle).clamp(0.0, 1.0) } else { 0.0 },
            flaps: match glide {
                Some(_) => (pace < FLAP_LIMIT).into(),
                None if is_near_ground || pace < SLOWEST => now.held.flaps.min(TAKE_OFF_FLAPS),
                None => 0.0,
            },
            gear: is_coming_down || (is_near_ground && now.held.gear),
            fire: false,
        }
    }
}

/// The rate of climb that joins the glide slope and keeps to it.
fn glide_sink(leg: &Leg, now: &Situation) -> f64 {
    let slope =
        leg.altitude().unwrap_or_default() + leg.fix(now.me.position).remaining * GLIDE_SLOPE;
    let sink = GLIDE_SLOPE * now.me.speed();
    ((slope - now.me.geodetic().alt) / ALTITUDE_TIME - sink).clamp(-2.0 * sink, 0.2 * sink)
}

/// The rate of climb towards the demanded altitude that its energy allows.
fn cruising_climb(now: &Situation, wanted_speed: f64, object: &Tick<'_>) -> f64 {
    let (handling, speed) = (&now.handling, now.handling.airspeed);
    let gap = (now.demand.alt - now.me.geodetic().alt).max(LOWEST - handling.height);
    let most = object.scratch::<Airworthy>().map_or(0.0, |able| able.climb_rate).min(0.5 * speed);
    let rate =
        (gap.abs() / ALTITUDE_TIME.max(8.0 * now.quickest)).min((0.4 * GRAVITY * gap.abs()).sqrt());
    // It gives up speed for height only down to the speed at which it climbs best.
    let climb_at = |acceleration: f64, limit: f64| {
        (acceleration - (limit - speed) / (1.5 * SPEED_TIME)) * speed / GRAVITY
    };
    let slowest = wanted_speed.min(BEST_CLIMB * handling.clean_stall_speed);
    let steepest = climb_at(handling.surging, slowest);
    let is_climbing_out = handling.is_powered && handling.height < 3.0 * LOWEST;
    let steepest =
        if is_climbing_out { steepest.max(handling.ground_rise + 0.03 * speed) } else { steepest };
    let deepest = climb_at(handling.coasting, now.limits.max_speed).min(0.0);
    rate.min(most).copysign(gap).max(deepest).min(steepest).max(-0.5 * speed)
}
