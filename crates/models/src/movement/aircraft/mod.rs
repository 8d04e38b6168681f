//! Aeroplanes with six degrees of freedom, and the autopilot that flies them.
//!
//! The autopilot turns the controller's demand into a [`Stick`], or passes on a person's. The
//! flight model reads nothing else, and answers with its [`Handling`].

mod aerodynamics;
mod air;
mod airframe;
mod autopilot;
mod handling;
mod instruments;
mod model;
mod rigid;
mod start;
mod wheels;

pub(crate) use air::Atmosphere;
pub use air::Wind;
use handling::Handling;
pub use instruments::Instruments;
use serde::{Deserialize, Serialize};
use theatrum_core::{Error, EventKind, Registry};

use crate::Controls;

/// An aeroplane met the surface or a building in the way that is the reason, and is destroyed.
pub const CRASHED: EventKind = EventKind::new("crashed");

/// The scratch that holds the controls that the flight model obeys.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stick(pub Controls);

/// The scratch that holds the kilograms of fuel that have been used and are yet to be booked.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Burnt(pub f64);

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .scratch::<Stick>("stick")?
        .scratch::<Burnt>("burnt")?
        .scratch::<Handling>("handling")?
        .component::<Instruments>("instruments")?
        .described_component::<Wind>("wind")?
        .described_behaviour::<autopilot::Autopilot>("autopilot")?
        .described_behaviour::<model::FlightModel>("flight-model")
        .map(drop)
}

/// 0 up to `from`, 1 from `to`, and smooth between.
fn ramp(value: f64, from: f64, to: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
