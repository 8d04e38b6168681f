//! A list that the world keeps true, as its holders see it.

use std::fmt;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use serde::{Deserialize, Serialize};

use super::members::Members;
use crate::saved::context::restored_list;
use crate::{Handle, Object, Predicate, WorldView};

/// When a list tests its objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Refresh {
    /// Once each, on arrival. That is right for what never changes, such as type and force.
    #[default]
    OnArrival,
    /// On arrival, and at the end of every frame.
    EveryFrame,
    /// On arrival, and whenever the time is a multiple of this many seconds, rounded to frames.
    Every(f64),
}

/// The objects that pass a predicate, from [`WorldView::list_with`].
///
/// Equal requests share one list, so a thousand holders cost what one does. It is freed when the
/// last of them drops it. A behaviour may keep one in its state. The host and the behaviours share
/// only lists by type and force: of any other they have one each, so that looking changes no run.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct List(pub(super) Arc<Shared>);

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let read = Shared::deserialize(deserializer)?;
        Ok(restored_list(&read.predicate, read.period).unwrap_or_else(|| Self(Arc::new(read))))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shared {
    pub predicate: Predicate,
    /// Frames between evaluations.
    pub period: Option<u64>,
    /// What such a list holds depends on when it was made. The host's requests are no commands, so
    /// they must not decide that for behaviours.
    #[serde(skip)]
    pub is_hosts_alone: bool,
    #[serde(skip)]
    pub home: OnceLock<Home>,
}

pub(super) enum Home {
    Here(RwLock<Members>),
    /// A list that was read from data finds the world's own when it is first used.
    With(List),
}

impl List {
    /// How many objects it holds.
    pub fn len(&self, world: &WorldView) -> usize {
        self.members(world).count
    }

    /// Whether it holds none.
    pub fn is_empty(&self, world: &WorldView) -> bool {
        self.len(world) == 0
    }

    /// Whether it holds this object.
    pub fn contains(&self, world: &WorldView, object: Handle) -> bool {
        world.get(object).is_some_and(|object| self.members(world).contains(object.handle()))
    }

    /// Its objects, in the order of their handles.
    pub fn objects<'a>(&self, world: &'a WorldView) -> impl Iterator<Item = Object<'a>> + use<'a> {
        let members = self.members(world);
        let sort = || {
            let words = members.slots.iter().zip(0_usize..).filter(|(word, _)| **word != 0);
            let slots = words.flat_map(|(word, index)| {
                (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| index * 64 + bit)
            });
            let mut handles: Vec<Handle> =
                slots.filter_map(|slot| world.handle_in_slot(slot)).collect();
            handles.sort_unstable();
            handles.into()
        };
        let handles: Arc<[Handle]> = members.in_order.get_or_init(sort).clone();
        (0..handles.len()).filter_map(move |index| world.get(handles[index]))
    }

    /// Whether two holders have the very same list.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn members(&self, world: &WorldView) -> RwLockReadGuard<'_, Members> {
        let find_home = || {
            // A list from data may name what this world lacks. That stops the run, and leaves it empty.
            let predicate = self
                .0
                .predicate
                .resolve(world)
                .map_err(|error| world.stop(error))
                .unwrap_or(Predicate::any([]));
            Home::With(world.lists().share(
                predicate,
                self.0.period.map(|period| period.max(1)),
                world,
            ))
        };
        match self.0.home.get_or_init(find_home) {
            Home::Here(members) => members.read().unwrap_or_else(PoisonError::into_inner),
            Home::With(list) => list.members(world),
        }
    }

    pub(super) fn members_mut(&self) -> Option<RwLockWriteGuard<'_, Members>> {
        match self.0.home.get()? {
            Home::Here(members) => Some(members.write().unwrap_or_else(PoisonError::into_inner)),
            Home::With(_) => None,
        }
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("List").field(&self.0.predicate).finish()
    }
}
