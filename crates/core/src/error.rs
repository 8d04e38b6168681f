//! Why the world refused a request.

use std::fmt;

use uuid::Uuid;

use crate::{Fault, MAX_OBJECTS, NetworkId};

/// A refused request. Nothing has changed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A value in the request is wrong.
    Invalid(Fault),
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
    PartFailed {
        /// The part's registered name.
        part: String,
        /// What it reported.
        fault: Fault,
    },
    /// This name, or the Rust type under it, is registered already.
    AlreadyRegistered(String),
}

impl Error {
    /// The cause and the remedy, for showing to a user.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Invalid(fault) => fault.clone(),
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
        Self::Invalid(fault)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault().fmt(f)
    }
}

impl std::error::Error for Error {}
