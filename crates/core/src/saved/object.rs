//! An object's identity, as it is saved.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use uuid::Uuid;

use crate::value::Table;
use crate::{Definition, Force, Handle, Identity, NetworkId, Object, ObjectType};

/// A definition's path, and what was laid over it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub path: String,
    pub set: Table,
}

impl Recipe {
    pub fn of(definition: &Definition) -> Self {
        Self { path: definition.path().to_owned(), set: definition.overrides.clone() }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedIdentity {
    pub object: Handle,
    uuid: Uuid,
    name: SmolStr,
    #[serde(rename = "type")]
    object_type: ObjectType,
    force: Force,
    publish: bool,
    remote: bool,
    serial: u64,
    network_id: NetworkId,
}

impl SavedIdentity {
    pub fn of(object: Object<'_>) -> Self {
        let Identity {
            uuid,
            ref name,
            object_type,
            force,
            publish,
            remote,
            serial,
            network_id,
            ..
        } = *object.identity();
        let (object, name) = (object.handle(), name.clone());
        Self { object, uuid, name, object_type, force, publish, remote, serial, network_id }
    }

    pub fn with(self, definition: Arc<Definition>) -> Identity {
        let Self { uuid, name, object_type, force, publish, remote, serial, network_id, .. } = self;
        Identity { uuid, name, object_type, force, publish, remote, serial, network_id, definition }
    }
}
