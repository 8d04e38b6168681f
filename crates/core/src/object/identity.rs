//! What is fixed about an object when it is created.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use uuid::Uuid;

use crate::value::serde_as_text;
use crate::{Definition, Fault, ObjectType};

/// The side that an object is on.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Force {
    /// Our own side.
    Friendly,
    /// The other side.
    Opposing,
    /// Neither side.
    Neutral,
    /// Unknown, or not a matter of sides.
    #[default]
    Other,
}

impl Force {
    /// The name used in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Friendly => "friendly",
            Self::Opposing => "opposing",
            Self::Neutral => "neutral",
            Self::Other => "other",
        }
    }
}

/// How simulators on a network name an object: `site:application:entity`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NetworkId {
    /// The site.
    pub site: u16,
    /// The simulator within the site.
    pub application: u16,
    /// The object within the simulator.
    pub entity: u16,
}

impl fmt::Display for NetworkId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.site, self.application, self.entity)
    }
}

impl FromStr for NetworkId {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let numbers: Result<Vec<u16>, _> =
            text.split(':').map(|number| number.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[site, application, entity]) => Ok(Self { site, application, entity }),
            _ => Err(Fault::new(
                format!("{text:?} is not a network identity"),
                "write site:application:entity, such as \"1:3001:66\"",
            )),
        }
    }
}

serde_as_text!(NetworkId);

/// What never changes about an object.
#[derive(Clone, Debug, Serialize)]
pub struct Identity {
    pub(crate) uuid: Uuid,
    pub(crate) name: SmolStr,
    pub(crate) object_type: ObjectType,
    pub(crate) force: Force,
    pub(crate) publish: bool,
    pub(crate) remote: bool,
    /// Counts all objects of the world in the order of their creation, from 1.
    pub(crate) serial: u64,
    // Left out of the state hash, since the application number is no result of the simulation.
    #[serde(skip)]
    pub(crate) network_id: NetworkId,
    #[serde(serialize_with = "definition_path")]
    pub(crate) definition: Arc<Definition>,
}

fn definition_path<S: serde::Serializer>(
    definition: &Arc<Definition>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(definition.path())
}

impl Identity {
    /// The parts that its definition gives it.
    pub(crate) fn parts(&self) -> &[crate::behaviour::PartSpec] {
        if self.remote { &self.definition.remote } else { &self.definition.local }
    }

    /// Unique among the objects of a world.
    pub fn uuid(&self) -> Uuid {
        self.uuid
    }

    /// The name that people know it by. Names may repeat.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The category and the seven-field entity type.
    pub fn object_type(&self) -> ObjectType {
        self.object_type
    }

    /// The side that it is on.
    pub fn force(&self) -> Force {
        self.force
    }

    /// Whether another simulator owns it.
    pub fn is_remote(&self) -> bool {
        self.remote
    }

    /// Whether it is offered to other simulators: it is local, its flag is set, and its definition
    /// has a network interface.
    pub fn is_published(&self) -> bool {
        !self.remote && self.publish && self.definition.has_network_interface()
    }

    /// Its name on a network.
    pub fn network_id(&self) -> NetworkId {
        self.network_id
    }

    /// The definition that it was built from, with any overrides.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }
}
