//! Why the world refused a request.

use std::fmt;

use theatrum_geo::TerrainError;
use uuid::Uuid;

use crate::fault::Subject;
use crate::{Fault, MAX_OBJECTS, NetworkId, Relation};

/// A refused request, which has changed nothing, or the reason why a run has stopped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A value in the request is wrong.
    Invalid(Fault),
    /// The request uses a name that nothing has: of an object, a definition, a component or the like.
    UnknownName(Fault),
    /// The handle's object has been removed, or never was created.
    StaleHandle,
    /// Another simulator owns the object with this name.
    Remote(String),
    /// An object already has this UUID.
    DuplicateUuid(Uuid),
    /// An object already has this network identity.
    DuplicateNetworkId(NetworkId),
    /// The world holds [`MAX_OBJECTS`] already.
    TooManyObjects,
    /// A part of the new object failed to initialise.
    #[non_exhaustive]
    PartFailed {
        /// The part's registered name.
        part: String,
        /// What it reported.
        fault: Fault,
    },
    /// This name, or the Rust type under it, is registered already.
    AlreadyRegistered(String),
    /// The object lacks the component that was to be removed.
    #[non_exhaustive]
    NoSuchComponent {
        /// The kind's registered name.
        component: String,
        /// The instance.
        instance: u16,
    },
    /// The link would make an object belong to itself.
    #[non_exhaustive]
    Cycle {
        /// In which relation.
        relation: Relation,
        /// The name of the object that was to be linked.
        object: String,
        /// The name of the parent that it was to have.
        parent: String,
    },
    /// A behaviour, a predicate or a transfer panicked, which has stopped the run.
    #[non_exhaustive]
    Panicked {
        /// The name of its object.
        object: String,
        /// Which of the three it was.
        sort: &'static str,
        /// Its registered name.
        name: String,
        /// What the panic said.
        message: String,
    },
    /// A behaviour or a predicate in another language failed, which has stopped the run.
    #[doc(hidden)]
    Raised {
        /// The name of its object.
        object: String,
        /// What it reported.
        fault: Fault,
    },
    /// A connection broke, which has stopped the run.
    ConnectionFailed(Fault),
    /// A terrain file could not be read, which has stopped the run.
    TerrainFailed(Fault),
    /// The recording could not be written. It has ended, and can be played as far as it goes.
    RecordingFailed(Fault),
}

impl Error {
    /// The same error, as seen from the request that holds the faulty value under `key`.
    pub(crate) fn under(self, key: &str) -> Self {
        match self {
            Self::Invalid(fault) | Self::UnknownName(fault) => fault.under(key).into(),
            other => other,
        }
    }

    /// The cause and the remedy, for showing to a user.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Invalid(fault) | Self::UnknownName(fault) | Self::TerrainFailed(fault) => {
                fault.clone()
            }
            Self::Raised { fault, .. } => fault.clone(),
            Self::NoSuchComponent { component, instance } => Fault::new(
                format!(
                    "the object has no component {component:?} with the instance number {instance}"
                ),
                "look at its components first",
            ),
            Self::Cycle { relation, object, parent } => Fault::new(
                format!(
                    "{object:?} cannot belong to {parent:?}: that would make a cycle of {relation}"
                ),
                "unlink one of the objects between them first",
            ),
            Self::Panicked { object, sort, name, message } => Fault::new(
                format!("the {sort} {name:?} of {object:?} panicked: {message}"),
                format!("mend the {sort}; RUST_BACKTRACE=1 shows where it failed"),
            ),
            Self::ConnectionFailed(fault) => Fault::new(
                format!("a connection failed: {}", fault.located_cause()),
                fault.remedy(),
            ),
            Self::RecordingFailed(fault) => {
                Fault::new(format!("the recording has stopped: {}", fault.cause()), fault.remedy())
            }
            Self::StaleHandle => {
                Fault::new("the object no longer exists", "look it up again before using it")
            }
            Self::Remote(name) => Fault::new(
                format!("{name:?} belongs to another simulator"),
                "change it in the simulator that owns it",
            ),
            Self::DuplicateUuid(uuid) => Fault::new(
                format!("an object with the UUID {uuid} exists already"),
                "give another UUID, or leave it out to have one derived",
            )
            .under("uuid"),
            Self::DuplicateNetworkId(id) => Fault::new(
                format!("an object with the network identity {id} exists already"),
                "give each simulator its own site and application numbers",
            ),
            Self::TooManyObjects => Fault::new(
                format!("the world is at its limit of {MAX_OBJECTS} objects"),
                "remove some objects, or split the scenario",
            ),
            Self::PartFailed { part, fault } => Fault::new(
                format!("the part {part:?} could not start: {}", fault.located_cause()),
                fault.remedy(),
            ),
            Self::AlreadyRegistered(name) => Fault::new(
                format!("{name:?} is registered twice"),
                "register each name and each type once",
            ),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        if fault.subject == Subject::UnknownName {
            Self::UnknownName(fault)
        } else {
            Self::Invalid(fault)
        }
    }
}

impl From<TerrainError> for Error {
    fn from(TerrainError { path, cause, remedy, .. }: TerrainError) -> Self {
        Self::TerrainFailed(Fault::new(format!("{}: {cause}", path.display()), remedy))
    }
}

// So that `?` works on the world's methods in a behaviour's `init`.
impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        error.fault()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault().fmt(f)
    }
}

impl std::error::Error for Error {}
