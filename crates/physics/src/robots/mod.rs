//! What drives the bundled robots. Their controllers know the world only by their sensors' readings.

mod drive;
mod follower;
mod picker;
mod pilot;
mod seeker;

pub use drive::Drive;
pub(crate) use seeker::{Seeker, SeekerSettings};
use theatrum_core::{Error, EventKind, Fault, Init, Object, Registry, Tick};

use crate::{Fan, Rays, Readings};

/// A robot's controller has done what it is for, which is the reason.
pub const GOAL_REACHED: EventKind = EventKind::new("goal-reached");

/// Also raises a signal of the robot's name, for plans and triggers to wait for.
fn announce(goal: &'static str, object: &mut Tick<'_>) {
    object.report(GOAL_REACHED).reason(goal);
    object.signal(object.me().name(), true);
}

/// A sensor's lines, with its readings.
#[inline]
fn sight<'a>(object: Object<'a>, sensor: &str) -> Option<(&'a Fan, &'a [f64])> {
    Some((object.get::<Rays>()?.get(sensor)?, Readings::of(object, sensor)))
}

/// Refuses a controller whose sensor is missing, or has no lines.
fn require_sight(object: &Init<'_>, sensor: &str) -> Result<(), Fault> {
    Readings::require(object, sensor)?;
    let wrong =
        || Fault::new(format!("the sensor {sensor:?} looks nowhere"), "name one of another kind");
    sight(object.me(), sensor).map(drop).ok_or_else(wrong)
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .scratch::<Drive>("drive")?
        .described_behaviour::<drive::Differential>("differential-drive")?
        .described_behaviour::<pilot::Pilot>("pilot")?
        .described_behaviour::<Seeker>("light-seeker")?
        .described_behaviour::<follower::Follower>("line-follower")?
        .described_behaviour::<picker::Picker>("pick-and-place")
        .map(drop)
}
