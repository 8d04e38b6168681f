//! What a recording keeps of objects between two images, motion aside.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::object::{Recipe, SavedIdentity};
use super::page::save_rows;
use crate::{Fault, Handle, Kinematics, Object};

/// The objects that have come and gone.
#[derive(Default, Serialize, Deserialize)]
pub struct Turnover {
    /// In the order of their creation.
    pub arrivals: Vec<Arrival>,
    /// Each as it last was.
    pub departures: Vec<(Handle, Kinematics)>,
}

/// A new object, with its components.
#[derive(Serialize, Deserialize)]
pub struct Arrival {
    pub(crate) identity: SavedIdentity,
    pub(crate) definition: Recipe,
    /// Kind, instance and value.
    pub(crate) components: Vec<(String, u16, ByteBuf)>,
}

impl Arrival {
    pub(crate) fn of(object: Object<'_>, wanted: impl Fn(usize) -> bool) -> Result<Self, Fault> {
        let mut components = Vec::new();
        for (column, values) in object.page.layout.components.iter().zip(&object.page.components) {
            if wanted(column.kind.id) {
                let value = save_rows(&**values, [object.row], ("component", &column.kind.name))?;
                components.push((column.kind.name.clone(), column.instance, value));
            }
        }
        let definition = Recipe::of(object.identity().definition());
        Ok(Self { identity: SavedIdentity::of(object), definition, components })
    }

    /// The object.
    pub fn object(&self) -> Handle {
        self.identity.object
    }
}

/// The names and components that have changed.
#[derive(Default, Serialize, Deserialize)]
pub struct Changes {
    pub(crate) names: Vec<(Handle, Arc<str>)>,
    /// Object, kind and instance. These come before what is `written`.
    pub(crate) removed: Vec<(Handle, String, u16)>,
    pub(crate) written: Vec<Batch>,
}

/// One component of several objects.
#[derive(Serialize, Deserialize)]
pub(crate) struct Batch {
    pub kind: String,
    pub instance: u16,
    pub objects: Vec<(u64, u32)>,
    /// One for each object, end to end.
    pub values: ByteBuf,
}
