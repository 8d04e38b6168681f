//! A person at the controls of any vehicle.
//!
//! The task manager keeps the [`Seat`], and hands the controller its controls in place of a goal.
//! So an actuator that obeys tasks obeys a person too.

mod controls;
mod dashboard;
mod prompt;
mod seat;
mod stores;

pub use controls::Controls;
pub use dashboard::{Dashboard, dashboard};
pub(crate) use prompt::Prompt;
pub use prompt::{PROMPT, prompt};
pub(crate) use seat::Seat;
pub use seat::{HANDED_BACK, TAKEN_OVER};
pub use stores::RELEASED;
pub(crate) use stores::{payload_of, release};
use theatrum_core::{Error, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Controls>("controls")?
        .component::<Prompt>("prompt")?
        .described_behaviour::<stores::Fall>("free-fall")
        .map(drop)
}
