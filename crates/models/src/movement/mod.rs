//! Movement. A controller steers along legs, and an actuator moves the object within its limits.

mod aircraft;
mod course;
mod fixed_wing;
mod flight;
mod helicopter;
mod leg;
mod manual;
mod orders;
mod stride;
mod surface_actuator;
mod surface_controller;
#[cfg(test)]
mod tests;

use theatrum_core::{Behaviour, Error, Page, Part, Registry};

pub(crate) use aircraft::{Atmosphere, Burnt, Stick};
pub use aircraft::{CRASHED, Instruments, Wind};
pub(crate) use fixed_wing::GLIDE_SLOPE;
pub(crate) use flight::{Airworthy, Floor, Relief, height_of};
pub(crate) use leg::{Fix, Leg};
pub use orders::Demand;
pub(crate) use orders::{Goal, Halt, Limits, Progress};
use surface_actuator::{Keel, Legs, SurfaceActuator, Wheels};
use surface_controller::SurfaceController;

/// Metres a second squared.
pub(crate) const GRAVITY: f64 = 9.806_65;

/// For fewer rows than this, clearing a batch costs more than it saves.
const FEW: usize = 8;

fn tick_each<B: Behaviour>(parts: &mut [Part<B>], page: &mut Page<'_>) {
    for row in page.due() {
        let (state, settings) = parts[row].split();
        state.tick(settings, &mut page.object(row));
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    aircraft::register(registry)?;
    registry
        .scratch::<Goal>("goal")?
        .scratch::<Progress>("progress")?
        .scratch::<Demand>("demand")?
        .scratch::<Limits>("limits")?
        .scratch::<Halt>("halt")?
        .scratch::<Airworthy>("airworthy")?
        .scratch::<Floor>("floor")?
        .described_behaviour::<SurfaceController>("ground-controller")?
        .described_behaviour::<SurfaceController>("sea-controller")?
        .described_behaviour::<SurfaceController>("walking-controller")?
        .described_behaviour::<fixed_wing::Controller>("fixed-wing-controller")?
        .described_behaviour::<helicopter::Controller>("helicopter-controller")?
        .described_behaviour::<SurfaceActuator<Wheels>>("ground-actuator")?
        .described_behaviour::<SurfaceActuator<Keel>>("sea-actuator")?
        .described_behaviour::<SurfaceActuator<Legs>>("walking-actuator")?
        .described_behaviour::<fixed_wing::Actuator>("fixed-wing-actuator")?
        .described_behaviour::<helicopter::Actuator>("helicopter-actuator")
        .map(drop)
}

/// `min` and `max` in one instruction each, for a number that is not NaN.
trait Bounded {
    fn at_most(self, most: f64) -> f64;
    fn at_least(self, least: f64) -> f64;
}

impl Bounded for f64 {
    #[inline(always)]
    fn at_most(self, most: f64) -> f64 {
        if most < self { most } else { self }
    }

    #[inline(always)]
    fn at_least(self, least: f64) -> f64 {
        if least > self { least } else { self }
    }
}

/// `value`, moved towards `target` by at most `down` or `up`.
#[inline]
fn approach(value: f64, target: f64, down: f64, up: f64) -> f64 {
    target.max(value - down).min(value + up)
}
