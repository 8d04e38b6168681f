//! Notional models of movement, plans, sensors, weapons and units, fit for training and games.
//!
//! They use the same [`Behaviour`](theatrum_core::Behaviour) trait and [`Registry`] as anyone's.
//! Within a frame an order flows through an object's scratch: the plan hands a task to the task
//! manager, that asks navigation for a path and hands a goal to the controller, and that hands a
//! [`Demand`] to the actuator.

#[doc(hidden)]
pub mod checks;
mod combat;
mod entity;
pub mod equipment;
mod logistics;
mod maybe;
mod measures;
mod movement;
mod navigation;
mod piloting;
mod planning;
mod profile;
mod sensing;
mod tasks;
mod units;

use theatrum_core::{Error, Registry};

pub use combat::{DAMAGED, DESTROYED, Kills, Rules, blast_radius};
pub use logistics::{EXHAUSTED, RESUPPLIED, Supplies};
pub use measures::Measures;
pub use movement::{CRASHED, Demand, Instruments, Wind};
pub use piloting::{
    Controls, Dashboard, HANDED_BACK, PROMPT, RELEASED, TAKEN_OVER, dashboard, prompt,
};
pub use profile::{Posture, Profile, Protection};
pub use sensing::{Contacts, DETECTED, LOST, Picture, Track};
pub use tasks::{
    Activity, Doer, Status, TASK_COMPLETED, TASK_FAILED, TASK_RESUMED, TASK_STARTED,
    TASK_SUSPENDED, Task, register_task, sentence,
};
pub use units::{Formation, FormationShape, LEAD_PASSED, Strength};

/// Why something failed, in words that follow a colon.
type Reason = std::borrow::Cow<'static, str>;

/// Registers every model under the name that definitions know it by.
pub fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.describe::<measures::Written>("table", "measure");
    let modules = [
        entity::register,
        profile::register,
        equipment::register,
        planning::register,
        tasks::register,
        navigation::register,
        sensing::register,
        combat::register,
        logistics::register,
        units::register,
        movement::register,
        piloting::register,
    ];
    modules.into_iter().try_for_each(|register| register(registry))
}

/// Replaces an object's scratch value of this type, if it has one.
#[inline]
fn put<T: theatrum_core::Component>(value: T, object: &mut theatrum_core::Tick<'_>) {
    if let Some(scratch) = object.scratch_mut() {
        *scratch = value;
    }
}

/// Writes a component only if that changes it, so that cost follows change.
fn update<T: theatrum_core::Component + PartialEq>(value: T, object: &mut theatrum_core::Tick<'_>) {
    if object.latest() != Some(&value) {
        object.set(value).expect("the models register their own components");
    }
}
