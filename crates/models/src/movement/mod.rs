//! Movement. A controller steers along legs, and an actuator moves the object within its limits.

mod course;
mod fixed_wing;
mod flight;
mod helicopter;
mod leg;
mod orders;
mod surface_actuator;
mod surface_controller;

use theatrum_core::{Error, Registry};

pub(crate) use leg::Leg;
pub use orders::Demand;
pub(crate) use orders::{Goal, Limits, Progress};
use surface_actuator::{Keel, Legs, SurfaceActuator, Wheels};
use surface_controller::SurfaceController;

/// Metres a second squared.
const GRAVITY: f64 = 9.806_65;

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .scratch::<Goal>("goal")?
        .scratch::<Progress>("progress")?
        .scratch::<Demand>("demand")?
        .scratch::<Limits>("limits")?
        .behaviour::<SurfaceController>("ground-controller")?
        .behaviour::<SurfaceController>("sea-controller")?
        .behaviour::<SurfaceController>("walking-controller")?
        .behaviour::<fixed_wing::Controller>("fixed-wing-controller")?
        .behaviour::<helicopter::Controller>("helicopter-controller")?
        .behaviour::<SurfaceActuator<Wheels>>("ground-actuator")?
        .behaviour::<SurfaceActuator<Keel>>("sea-actuator")?
        .behaviour::<SurfaceActuator<Legs>>("walking-actuator")?
        .behaviour::<fixed_wing::Actuator>("fixed-wing-actuator")?
        .behaviour::<helicopter::Actuator>("helicopter-actuator")
        .map(drop)
}

/// `value`, moved towards `target` by at most `down` or `up`.
#[inline]
fn approach(value: f64, target: f64, down: f64, up: f64) -> f64 {
    target.max(value - down).min(value + up)
}
