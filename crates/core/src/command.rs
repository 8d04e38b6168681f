//! Commands: the one way in which anything outside the tick changes a run.

use serde::{Deserialize, Serialize};
use theatrum_geo::{Angle, Position, Speed};
use uuid::Uuid;

use crate::value::{self, Value};
use crate::{
    Afterwards, Fault, Handle, Link, NetworkId, NewObject, Object, Occurrence, Offset, Pace,
    Reckoning, Relation, RemoteState, Share,
};

/// Names an object: by handle, by UUID or by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct ObjectRef(pub(crate) Reference);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Reference {
    Handle(Handle),
    UuidOrName(String),
}

impl From<Handle> for ObjectRef {
    fn from(handle: Handle) -> Self {
        Self(Reference::Handle(handle))
    }
}

impl From<&str> for ObjectRef {
    fn from(name: &str) -> Self {
        Self(Reference::UuidOrName(name.to_owned()))
    }
}

impl From<&String> for ObjectRef {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl From<Object<'_>> for ObjectRef {
    fn from(object: Object<'_>) -> Self {
        object.handle().into()
    }
}

impl From<Uuid> for ObjectRef {
    fn from(uuid: Uuid) -> Self {
        Self(Reference::UuidOrName(uuid.to_string()))
    }
}

impl<'de> Deserialize<'de> for ObjectRef {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Value::deserialize(deserializer)?;
        let read = if written.is_object() {
            value::read::<Handle>(&written).map(Self::from)
        } else {
            value::read::<&str>(&written).map(Self::from)
        };
        read.map_err(Fault::into_serde)
    }
}

/// A change from the operator, a script, the network or the host program.
///
/// The methods of [`World`](crate::World) make and apply these, and say when each takes effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Command {
    /// Creates an object.
    Create(Box<NewObject>),
    /// Removes an object.
    #[non_exhaustive]
    Remove {
        /// The object.
        object: ObjectRef,
    },
    /// Replaces an object's plan.
    #[non_exhaustive]
    Plan {
        /// The object.
        object: ObjectRef,
        /// The steps, as a scenario writes them.
        plan: Value,
    },
    /// Interrupts an object's plan.
    #[non_exhaustive]
    Task {
        /// The object.
        object: ObjectRef,
        /// A step as a scenario writes it, or a list of them.
        task: Value,
        /// What becomes of the plan.
        #[serde(default)]
        then: Afterwards,
    },
    /// Moves a vehicle's controls. The first takes it over, and sets its task aside.
    #[non_exhaustive]
    Control {
        /// The vehicle.
        object: ObjectRef,
        /// The controls that move, such as `{"throttle": 1}`. The others stay as they are.
        #[serde(default)]
        controls: Value,
    },
    /// Gives a vehicle that was taken over back to its tasks.
    #[non_exhaustive]
    HandBack {
        /// The vehicle.
        object: ObjectRef,
    },
    /// Raises or lowers a named signal.
    #[non_exhaustive]
    Signal {
        /// Its name.
        name: String,
        /// Whether it is lowered.
        #[serde(default)]
        clear: bool,
    },
    /// Puts an object somewhere else.
    #[non_exhaustive]
    Place {
        /// The object.
        object: ObjectRef,
        /// Where.
        at: Position,
        /// The way to face, if not as before.
        heading: Option<Angle>,
        /// The speed, if not as before.
        speed: Option<Speed>,
    },
    /// Replaces a component, or adds it if the object has none.
    #[non_exhaustive]
    SetComponent {
        /// The object.
        object: ObjectRef,
        /// The kind's registered name.
        component: String,
        /// Which of several.
        #[serde(default)]
        instance: u16,
        /// The new value.
        value: Value,
        /// Whether keys that `value` leaves out keep what they hold.
        #[serde(default)]
        merge: bool,
    },
    /// Adds a component under the lowest instance number that is free.
    #[non_exhaustive]
    AddComponent {
        /// The object.
        object: ObjectRef,
        /// The kind's registered name.
        component: String,
        /// Its value.
        value: Value,
    },
    /// Removes a component.
    #[non_exhaustive]
    RemoveComponent {
        /// The object.
        object: ObjectRef,
        /// The kind's registered name.
        component: String,
        /// Which of several.
        #[serde(default)]
        instance: u16,
    },
    /// Makes an object belong to another.
    #[non_exhaustive]
    Link {
        /// The object.
        object: ObjectRef,
        /// In what way.
        relation: Relation,
        /// Its new parent.
        to: ObjectRef,
        /// Where on the parent it goes.
        offset: Option<Offset>,
        /// Whether it stays when its owner is removed.
        #[serde(default)]
        outlives_owner: bool,
    },
    /// Frees an object from its parent.
    #[non_exhaustive]
    Unlink {
        /// The object.
        object: ObjectRef,
        /// In which relation.
        relation: Relation,
    },
    /// Gives an object another name. Plans that are under way still find it by the old one.
    #[non_exhaustive]
    Rename {
        /// The object.
        object: ObjectRef,
        /// Its new name.
        name: String,
    },
    /// Makes the removals, placements and changes of components that wait for a frame take effect now.
    Settle,
    /// Announces an object that is to be created later, so that plans may name it now.
    #[doc(hidden)]
    Expect { name: String },
    /// Creates or updates the copy of another simulator's object.
    #[doc(hidden)]
    Reflect(Box<RemoteState>),
    /// Updates only its motion.
    #[non_exhaustive]
    #[doc(hidden)]
    Reckon {
        /// Its identity on the network.
        id: NetworkId,
        /// What was heard.
        reckoning: Box<Reckoning>,
    },
    /// Takes in what has happened in another simulator.
    #[doc(hidden)]
    Witness(Occurrence),
    /// Sets this engine's part in a shared scenario.
    #[doc(hidden)]
    Share(Share),
    /// Sets the clock forward to that of a shared scenario.
    #[doc(hidden)]
    SkipTo { frame: u64 },
    /// Ends the run, as another engine's has ended.
    #[doc(hidden)]
    End { reason: String },
    /// Removes the copy of another simulator's object.
    #[non_exhaustive]
    #[doc(hidden)]
    Forget {
        /// Its identity on the network.
        id: NetworkId,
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

    /// Removes an object.
    pub fn remove(object: impl Into<ObjectRef>) -> Self {
        Self::Remove { object: object.into() }
    }

    /// Replaces an object's plan.
    pub fn plan(object: impl Into<ObjectRef>, plan: Value) -> Self {
        Self::Plan { object: object.into(), plan }
    }

    /// Interrupts an object's plan with a step, or a list of them.
    pub fn task(object: impl Into<ObjectRef>, task: Value, then: Afterwards) -> Self {
        Self::Task { object: object.into(), task, then }
    }

    /// Takes a vehicle over, or moves its controls: `json!({"throttle": 1})`.
    pub fn control(object: impl Into<ObjectRef>, controls: Value) -> Self {
        Self::Control { object: object.into(), controls }
    }

    /// Gives a vehicle that was taken over back to its tasks.
    pub fn hand_back(object: impl Into<ObjectRef>) -> Self {
        Self::HandBack { object: object.into() }
    }

    /// Raises or lowers a named signal.
    pub fn signal(name: impl Into<String>, is_raised: bool) -> Self {
        Self::Signal { name: name.into(), clear: !is_raised }
    }

    /// Puts an object somewhere else, with the heading and speed that it has.
    pub fn place(object: impl Into<ObjectRef>, at: impl Into<Position>) -> Self {
        Self::Place { object: object.into(), at: at.into(), heading: None, speed: None }
    }

    /// Puts an object somewhere else, facing this many degrees clockwise from north.
    pub fn place_facing(
        object: impl Into<ObjectRef>,
        at: impl Into<Position>,
        heading: f64,
    ) -> Self {
        Self::Place {
            object: object.into(),
            at: at.into(),
            heading: Some(Angle(heading)),
            speed: None,
        }
    }

    /// Gives an object another name.
    pub fn rename(object: impl Into<ObjectRef>, name: impl Into<String>) -> Self {
        Self::Rename { object: object.into(), name: name.into() }
    }

    /// Makes an object belong to another.
    pub fn link(object: impl Into<ObjectRef>, link: Link) -> Self {
        let Link { relation, to, offset, outlives_owner } = link;
        Self::Link { object: object.into(), relation, to, offset, outlives_owner }
    }

    /// Frees an object from its parent in one relation.
    pub fn unlink(object: impl Into<ObjectRef>, relation: Relation) -> Self {
        Self::Unlink { object: object.into(), relation }
    }

    /// Removes the copy of another simulator's object.
    #[doc(hidden)]
    pub fn forget(id: NetworkId) -> Self {
        Self::Forget { id }
    }

    /// Whether it is one that only a connection gives.
    #[doc(hidden)]
    pub fn is_from_network(&self) -> bool {
        use Command::{End, Forget, Reckon, Reflect, Share, SkipTo, Witness};
        matches!(self, Reflect(_) | Reckon { .. } | Forget { .. } | Witness(_))
            || matches!(self, Share(_) | SkipTo { .. } | End { .. })
    }

    /// Whether it only paces the run, and so changes no result.
    #[doc(hidden)]
    pub fn is_for_the_clock(&self) -> bool {
        matches!(self, Self::Pause | Self::Resume | Self::Step { .. } | Self::Speed { .. })
    }
}

impl From<NewObject> for Command {
    fn from(request: NewObject) -> Self {
        Self::Create(Box::new(request))
    }
}

/// A command that changed the world, with the frame before which it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// How many frames had run.
    pub frame: u64,
    /// The change.
    pub command: Command,
}
