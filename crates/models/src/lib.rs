//! Notional models of movement, plans and sensors, fit for training and games.
//!
//! They use the same [`Behaviour`](theatrum_core::Behaviour) trait and [`Registry`] as anyone's.
//! Within a frame an order flows through an object's scratch: the plan hands a task to the task
//! manager, that hands a goal to the controller, and that hands a [`Demand`] to the actuator.

mod checks;
pub mod equipment;
mod movement;
mod planning;
mod sensor;
mod state;

use theatrum_core::{Error, Registry};

pub use movement::Demand;
pub use planning::{Activity, TASK_COMPLETED, TASK_FAILED, TASK_STARTED};
pub use sensor::{Contacts, DETECTED, LOST};

/// Registers every model under the name that definitions know it by.
pub fn register(registry: &mut Registry) -> Result<(), Error> {
    state::register(registry)?;
    equipment::register(registry)?;
    planning::register(registry)?;
    sensor::register(registry)?;
    movement::register(registry)
}
