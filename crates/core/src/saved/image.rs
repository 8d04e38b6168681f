//! A whole world between two frames.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::context::Kinds;
use super::{Packed, SavedEvents};
use crate::selection::{SavedList, Watching};
use crate::store::SavedSlots;
use crate::world::{Board, WorkQueue};
use crate::{Command, Fault, Handle, NetworkId, Predicate, Registry};
use smol_str::SmolStr;

pub(super) const REGISTER: &str =
    "open it with the program that saved it, or register the same kinds";

/// All the state of a world, apart from its settings, its definitions and its ground.
#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    pub(crate) frame: u64,
    pub(crate) objects: usize,
    /// The registered kinds that it names, by sort and name.
    pub(crate) kinds: Kinds,
    pub(crate) commons: Packed,
    pub(crate) pages: Vec<Packed>,
}

impl Image {
    /// How many frames had run.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// How many objects there were.
    pub fn objects(&self) -> usize {
        self.objects
    }

    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        const A_PIECE: usize = 40;
        const A_KIND: usize = 150;
        let pieces = self.pages.iter().chain([&self.commons]).map(|piece| piece.0.len() + A_PIECE);
        pieces.sum::<usize>() + self.kinds.len() * A_KIND
    }

    /// The sorts and names of the kinds that it names and a registry lacks.
    pub(crate) fn missing_from(&self, registry: &Registry) -> Option<String> {
        let missing = self.kinds.iter().filter(|(sort, name)| !registry.has(sort, name));
        let missing: Vec<_> = missing.map(|(sort, name)| format!("the {sort} {name:?}")).collect();
        (!missing.is_empty()).then(|| missing.join(", "))
    }

    /// Refuses a registry that lacks a kind which it names.
    pub fn check_kinds(&self, registry: &Registry) -> Result<(), Fault> {
        self.missing_from(registry).map_or(Ok(()), |missing| {
            Err(Fault::new(format!("it has kinds that are not registered: {missing}"), REGISTER))
        })
    }
}

/// What belongs to no object.
#[derive(Serialize, Deserialize)]
pub(crate) struct Commons {
    pub created: u64,
    pub slots: SavedSlots,
    /// The objects that were removed last, earliest first.
    pub departed: Vec<(Handle, SmolStr)>,
    pub board: Board,
    pub work_queue: WorkQueue,
    pub echelon_version: u64,
    pub index_filter: Option<Predicate>,
    pub lists: Vec<SavedList>,
    pub watches: Vec<(Handle, usize, Watching)>,
    /// The unit and the carrier that each remote object says that it has.
    pub claims: BTreeMap<NetworkId, [Option<NetworkId>; 2]>,
    /// What the physics solver keeps beyond the components, in a form of its own.
    #[serde(default)]
    pub solver: Option<ByteBuf>,
    // What waits for the next frame.
    pub doomed: Vec<Handle>,
    pub edits: Vec<SavedEdit>,
    pub commands: Vec<Command>,
    pub events: SavedEvents,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedEdit {
    pub object: Handle,
    pub component: String,
    pub instance: u16,
    pub value: Option<ByteBuf>,
}
