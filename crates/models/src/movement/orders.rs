//! The scratch values that pass between a task manager, a controller and an actuator.

use serde::{Deserialize, Serialize};
use theatrum_core::{Fault, Init, Kinematics, Message, Placed, Reply, Tick};
use theatrum_geo::{DVec3, normal_at};

use super::{Bounded, Leg, manual};
use crate::Controls;

/// What the task manager asks of the controller.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) enum Goal {
    /// There has been no task yet, so the object goes on as it was created.
    #[default]
    None,
    /// Stop, hover or circle.
    Hold,
    Travel(Leg),
    /// Glide to the leg's end and its altitude, and roll to a stop.
    Land(Leg),
    /// A person has the controls.
    Manual(Controls),
}

/// Why a mover cannot go on under its own power, as bits.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Halt(u8);

impl Halt {
    pub const DESTROYED: Self = Self(1);
    pub const IMMOBILISED: Self = Self(2);
    pub const OUT_OF_FUEL: Self = Self(4);

    /// Sets or clears one cause, and wakes nobody if that changes nothing.
    pub fn note(cause: Self, holds: bool, object: &mut Tick<'_>) {
        let Some(Self(before)) = object.scratch().copied() else { return };
        let after = if holds { before | cause.0 } else { before & !cause.0 };
        if after != before {
            crate::put(Self(after), object);
        }
    }

    pub fn reason(object: &Tick<'_>) -> Option<&'static str> {
        let Self(causes) = object.scratch().copied()?;
        let reasons = ["it was destroyed", "it is immobilised", "it is out of fuel"];
        reasons.get(causes.trailing_zeros() as usize).copied()
    }
}

/// What the task manager is told of a leg.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) enum Progress {
    #[default]
    UnderWay,
    Arrived,
    Blocked(Obstacle),
}

impl Progress {
    pub(super) fn report(self, object: &mut Tick<'_>) {
        if let Some(progress) = object.scratch_mut() {
            *progress = self;
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Obstacle {
    Water,
    Land,
    NoActuator,
}

impl Obstacle {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Water => "water is in the way",
            Self::Land => "land is in the way",
            Self::NoActuator => "it has no actuator to move it",
        }
    }
}

/// What a controller asks of the actuator. It is scratch, and stands until it is written again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Demand {
    /// The way to head, as a geocentric vector of any length. Zero is straight on.
    pub direction: DVec3,
    /// Metres a second.
    pub speed: f64,
    /// Metres above sea level, for aircraft.
    pub alt: f64,
}

impl Demand {
    /// Makes the part that is starting the one that carries out demands on the ground, and tells the
    /// controller what it can do: metres a second, metres a second squared and degrees a second.
    pub fn serve(
        object: &mut Init<'_>,
        cruise_speed: f64,
        max_speed: f64,
        braking: f64,
        turn_rate: f64,
    ) -> Result<(), Fault> {
        let limits = Limits {
            usual_speed: cruise_speed,
            max_speed,
            braking,
            turn_rate: turn_rate.to_radians(),
            turn_acceleration: f64::from(f32::MAX),
            ..Limits::default()
        };
        limits.publish(0.0, object).map(drop)
    }

    #[inline]
    pub(super) fn steer(object: &mut Tick<'_>, direction: DVec3, speed: f64) {
        if let Some(demand) = object.scratch_mut::<Self>() {
            (demand.direction, demand.speed) = (direction, speed);
        }
    }
}

/// What the actuator can do, which it tells the controller so that the data says it only once.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub min_speed: f64,
    /// For a task that gives no speed.
    pub usual_speed: f64,
    pub max_speed: f64,
    pub braking: f64,
    /// Radians a second.
    pub turn_rate: f64,
    /// The most sideways acceleration in a turn.
    pub turn_acceleration: f64,
    /// A limit while it waits for the rest of its unit, or 0.
    pub pace: f32,
    /// The share of its speed that its posture takes away.
    pub hindrance: f32,
    /// Whether the usual speed was set since the task began, and so replaces the task's own.
    pub is_speed_set: bool,
}

impl Limits {
    #[inline]
    pub fn speed_for(&self, leg: &Leg) -> f64 {
        let asked = leg.speed().filter(|_| !self.is_speed_set).unwrap_or(self.usual_speed);
        let paced = if self.pace > 0.0 { asked.at_most(self.pace.into()) } else { asked };
        paced.at_least(self.min_speed).at_most(self.max_speed) * f64::from(1.0 - self.hindrance)
    }

    /// At full throttle.
    pub fn fastest(&self) -> f64 {
        self.max_speed * f64::from(1.0 - self.hindrance)
    }

    #[inline]
    pub fn turn_radius(&self, speed: f64) -> f64 {
        (speed / self.turn_rate).max(speed * speed / self.turn_acceleration)
    }

    #[inline]
    pub fn speed_for_radius(&self, radius: f64) -> f64 {
        (radius * self.turn_rate).min((radius * self.turn_acceleration).sqrt())
    }

    /// What to tell the user of a task's speed, if it is impossible.
    pub fn complaint(&self, asked: f64) -> Option<String> {
        let possible = asked.max(self.min_speed).min(self.max_speed);
        (possible != asked).then(|| beyond_limits("goes", possible, asked))
    }

    /// An actuator's part of `init`. Returns the speed to start at: the one asked for if it is
    /// possible, which then also stands in for the cruising speed.
    pub fn publish(mut self, least_speed: f64, object: &mut Init<'_>) -> Result<f64, Fault> {
        let asked = object.requested_speed();
        let speed = asked.unwrap_or(if least_speed > 0.0 { self.usual_speed } else { 0.0 });
        let possible = speed.max(least_speed).min(self.max_speed);
        if possible != speed {
            object.warn(beyond_limits("starts", possible, speed));
        }
        if slips(object.me().kinematics()) && !object.is_carried() {
            object.warn(
                "moves the way that it faces, which is not its `velocity`'s; leave `heading` out",
            );
        }
        if asked.is_some() && possible > 0.0 {
            self.usual_speed = possible;
        }
        self.hindrance = (1.0 - crate::Posture::of(object.me()).exposure()) as f32;
        *object.scratch()? = self;
        object.scratch::<Demand>()?.speed = possible;
        object.wake_on::<Demand>()?;
        Ok(possible)
    }
}

/// Whether it goes sideways or backwards by more than a degree or so.
fn slips(kinematics: &Kinematics) -> bool {
    let up = normal_at(kinematics.position);
    let [way, nose] =
        [kinematics.velocity, kinematics.forward()].map(|vector| vector.reject_from_normalized(up));
    way.length() > 0.01 && way.dot(nose) < 0.9998 * way.length() * nose.length()
}

fn beyond_limits(verb: &str, possible: f64, asked: f64) -> String {
    format!(
        "{verb} at {possible:.1} m/s, since {asked:.1} m/s is beyond its limits; \
         give `speed` a unit such as \"km/h\", or change the limit with `set`"
    )
}

/// An actuator that is at rest must take up from wherever its object has been put.
pub(super) fn wake_if_placed(message: &Message<'_>) -> Reply {
    message.body::<Placed>().map_or(Reply::Ignored, |_| Reply::Taken)
}

/// A controller's part of `init`.
pub(super) fn await_goal(object: &mut Init<'_>) -> Result<(), Fault> {
    object.sleep();
    object.wake_on::<Goal>()
}

/// What a controller has to work with. Where there is nothing, it is put to sleep. A person's
/// controls are obeyed here, with the `lag` of [`manual::obey`].
#[inline]
pub(super) fn briefing(lag: Option<f64>, object: &mut Tick<'_>) -> Option<(Option<Leg>, Limits)> {
    match (object.scratch::<Goal>(), object.scratch::<Limits>()) {
        (Some(Goal::Travel(leg) | Goal::Land(leg)), Some(limits)) => {
            return Some((Some(*leg), *limits));
        }
        (Some(Goal::Hold), Some(limits)) => return Some((None, *limits)),
        (Some(&Goal::Manual(controls)), Some(&limits)) => {
            manual::obey(&controls, &limits, lag, object);
            return None;
        }
        (Some(Goal::Travel(_)), None) => Progress::Blocked(Obstacle::NoActuator).report(object),
        _ => {}
    }
    object.sleep();
    None
}
