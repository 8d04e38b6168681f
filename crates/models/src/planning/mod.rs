//! Plans: lists of steps with conditions, loops and reactions, and the part that follows them.

mod condition;
mod context;
mod manager;
mod program;
mod schema;
mod thread;
mod written_condition;

use std::sync::Arc;

pub(crate) use condition::Condition;
pub(crate) use context::{Ability, Context, Place, Target};
pub(crate) use program::{CONTROLS, Program};
pub(crate) use schema::Plan;
use serde::{Deserialize, Serialize};
use theatrum_core::{Error, Handle, Registry, Role};
use thin_vec::ThinVec;
pub(crate) use written_condition::Written as WrittenCondition;

use crate::Reason;
use crate::tasks::Job;

/// Who wants something done. A later one interrupts an earlier, which goes on afterwards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Layer {
    Plan,
    Unit,
    Reaction,
    Operator,
}

/// The scratch through which the plan manager and the task manager take turns.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub directives: ThinVec<Directive>,
    /// A task that has ended of itself, with why if it failed.
    pub ended: Option<Box<(Layer, Option<Reason>)>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Directive {
    /// Suspends whatever is in hand. The words end the task's sentence.
    Start(Layer, Job, Option<Arc<str>>),
    /// Ends a layer's task, with why if that counts as a failure.
    Stop(Layer, Option<Reason>),
    Resume(Layer),
}

/// The message by which a unit gives a member a task, or takes the last one back.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Order {
    pub from: Handle,
    pub number: u32,
    pub job: Option<Job>,
    /// Why the last one is over, if that counts as a failure.
    pub last_failed: Option<Reason>,
}

/// The message by which a member says that it is done with an order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Report {
    pub member: Handle,
    pub number: u32,
    pub failure: Option<Reason>,
    /// Whether the failure was the member's own, so that another could do better.
    pub is_excused: bool,
}

/// Whether it is one of a scenario's triggers, which belong to no force.
pub(crate) fn is_trigger(object: theatrum_core::Object<'_>) -> bool {
    object.identity().definition().path() == "sim:base.trigger"
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .describe::<schema::Plan>("key", "plan")
        .describe::<written_condition::Written>("key", "condition")
        .predicate::<condition::Condition>()?
        .scratch::<Assignment>("assignment")?
        .described_part::<manager::PlanManager>(Role::PlanManager, "plan")
        .map(drop)
}
