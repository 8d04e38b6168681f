//! Commands: the one way in which anything outside the tick changes a run.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::value::{self, Value};
use crate::{Fault, NetworkId, NewObject, Pace};

/// Names an object in a command, by UUID or else by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ObjectRef(pub(crate) String);

impl From<&str> for ObjectRef {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl From<Uuid> for ObjectRef {
    fn from(uuid: Uuid) -> Self {
        Self(uuid.to_string())
    }
}

/// A change from the operator, a script, the network or the host program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Command {
    /// Creates an object, which is there at once.
    Create(Box<NewObject>),
    /// Creates a copy of another simulator's object, from its definition's remote parts.
    Discover {
        /// Its identity on the network.
        id: NetworkId,
        /// What it is.
        object: Box<NewObject>,
    },
    /// Removes an object at the end of the next frame.
    Remove {
        /// The object.
        object: ObjectRef,
    },
    /// Replaces an object's plan.
    Plan {
        /// The object.
        object: ObjectRef,
        /// The steps, as a scenario writes them.
        plan: Value,
    },
    /// Stops the clock.
    Pause,
    /// Starts the clock.
    Resume,
    /// Pauses, and runs some frames.
    Step {
        /// How many.
        #[serde(default = "one")]
        frames: u32,
    },
    /// Sets how fast the clock runs.
    Speed {
        /// Simulated seconds per real second.
        factor: Pace,
    },
}

fn one() -> u32 {
    1
}

impl Command {
    /// Reads the flat form that people write: `{"command": "remove", "object": "Truck 1"}`.
    pub fn read(written: &Value) -> Result<Self, Fault> {
        value::read_tagged(written, "command")
    }
}

/// A command that changed the world, with the frame before which it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// How many frames had run.
    pub frame: u64,
    /// The change.
    pub command: Command,
}
