//! Messages to an object's parts. They are delivered between ticks, so none is ever in flight.

use std::any::Any;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Handle, Object, Value, WorldView};

/// A message as one part of its receiver sees it.
pub struct Message<'a> {
    pub(crate) body: &'a dyn Any,
    pub(crate) receiver: Object<'a>,
    pub(crate) world: &'a WorldView,
}

impl<'a> Message<'a> {
    /// What was sent, if it is of this type.
    pub fn body<T: 'static>(&self) -> Option<&'a T> {
        self.body.downcast_ref()
    }

    /// The object that it is for.
    pub fn receiver(&self) -> Object<'a> {
        self.receiver
    }

    /// The world as it is now.
    pub fn world(&self) -> &'a WorldView {
        self.world
    }
}

/// What a part did with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// It was not for this part.
    Ignored,
    /// The part will act on it, and is woken.
    Taken,
}

/// The message that replaces an object's plan. A plan manager reads the steps, or refuses them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NewPlan(pub Value);

/// The message that interrupts an object's plan with an operator's steps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewTask {
    /// One step, or a list.
    pub steps: Value,
    /// What becomes of the plan.
    pub then: Afterwards,
}

/// The message that moves a vehicle's controls, or with none hands the vehicle back.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct NewControls(pub Option<Value>);

/// What becomes of a plan that is interrupted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Afterwards {
    /// It goes on from where it was.
    #[default]
    Resume,
    /// It is given up.
    Drop,
}

/// The message that tells an object that the host has moved it, or that it is no longer carried.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placed;

/// The message that tells an object that a creation or a link that it asked for was not made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The object that was to be created or linked.
    pub object: Handle,
    /// Why.
    pub error: Error,
}
