//! What happens in other simulators.

use std::any::Any;

use serde::{Deserialize, Serialize};
use theatrum_geo::DVec3;

use crate::{Handle, NetworkId, ObjectType, WorldView};

/// Something that happened in another simulator. It becomes an event here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Occurrence {
    /// A round was fired or went off.
    Shot(Box<Shot>),
    /// One object ran into another.
    Collision(NetworkId, NetworkId),
    /// An object, or else its simulator, said something.
    Comment(NetworkId, String),
}

/// A round at one end of its flight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// Who fired it.
    pub shooter: Option<NetworkId>,
    /// What it was fired at.
    pub target: Option<NetworkId>,
    /// Its type, which selects the definition that says what it does.
    pub munition: ObjectType,
    /// What events call it.
    pub name: String,
    /// Where it was aimed, or went off.
    pub at: DVec3,
    /// What has become of it.
    pub outcome: Outcome,
}

impl Shot {
    /// One with no shooter, target or name, which can be given afterwards.
    pub fn new(munition: ObjectType, at: DVec3, outcome: Outcome) -> Self {
        Self { shooter: None, target: None, munition, name: String::new(), at, outcome }
    }
}

/// What has become of a [`Shot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// It is on its way.
    Fired,
    /// It hit its target, or with none named, whatever is there.
    Hit,
    /// It went off, and only its blast does harm.
    Burst,
    /// It does no harm.
    Dud,
}

/// Decides what a shot does, as messages to objects. The models give one to the registry.
#[doc(hidden)]
pub struct Effects(pub fn(&Shot, &WorldView) -> Letters);

type Letters = Vec<(Handle, Box<dyn Any>)>;
