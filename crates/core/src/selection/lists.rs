//! A world's lists: sharing them, keeping them true and freeing them.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use serde::{Deserialize, Serialize};

use super::list::{Home, List, Shared};
use super::members::Members;
use crate::guard::is_in_simulation;
use crate::{Error, Fault, Handle, Object, Predicate, Refresh, Registry, Workers, WorldView};

/// A world's lists. Behaviours ask for them during the parallel tick, hence the lock.
#[derive(Default)]
pub(crate) struct Lists(Mutex<Vec<List>>);

/// What a list holds depends on when it was made, so its members are saved too.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedList {
    predicate: Predicate,
    period: Option<u64>,
    slots: Vec<u64>,
    since: u64,
}

impl Lists {
    /// Those that behaviours may hold.
    pub fn save(&self, world: &WorldView) -> Vec<SavedList> {
        let save = |list: &List| {
            let (members, predicate) = (list.members(world), list.0.predicate.clone());
            SavedList {
                predicate,
                period: list.0.period,
                slots: members.slots.clone(),
                since: members.since,
            }
        };
        let lists = self.lock().clone();
        lists.iter().filter(|list| !list.0.is_hosts_alone).map(save).collect()
    }

    /// Gives the list with its predicate and period as they were written, by which its holders find it.
    pub fn restore(
        &self,
        SavedList { predicate: written, period, slots, since }: SavedList,
        registry: &Registry,
    ) -> Result<(Predicate, Option<u64>, List), Error> {
        let count = slots.iter().map(|word| word.count_ones() as usize).sum();
        let home = Home::Here(Members { slots, count, since, in_order: OnceLock::new() }.into());
        let (predicate, home) = (written.revive(registry)?, home.into());
        let list = List(Arc::new(Shared { predicate, period, is_hosts_alone: false, home }));
        self.lock().push(list.clone());
        Ok((written, period, list))
    }

    fn lock(&self) -> MutexGuard<'_, Vec<List>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn share(
        &self,
        predicate: Predicate,
        period: Option<u64>,
        world: &WorldView,
    ) -> List {
        let is_hosts_alone = !is_in_simulation() && !predicate.is_fixed();
        let list = {
            let mut lists = self.lock();
            let is_same = |list: &&List| {
                (list.0.period, list.0.is_hosts_alone) == (period, is_hosts_alone)
                    && list.0.predicate == predicate
            };
            lists.iter().find(is_same).cloned().unwrap_or_else(|| {
                lists.push(List(Arc::new(Shared {
                    predicate,
                    period,
                    is_hosts_alone,
                    home: OnceLock::new(),
                })));
                lists[lists.len() - 1].clone()
            })
        };
        // Filled outside the lock, since a predicate may itself ask for a list.
        list.0.home.get_or_init(|| {
            let mut members = Members {
                slots: Vec::new(),
                count: 0,
                since: world.echelon_version(),
                in_order: OnceLock::new(),
            };
            members.evaluate(&list.0.predicate, world, &Workers::default());
            Home::Here(RwLock::new(members))
        });
        list
    }

    /// Frees the lists that nobody holds. This is done only between ticks: during one, whether a
    /// newcomer found a list that was just dropped would depend on the order of threads.
    pub fn free_unheld(&self) {
        self.lock().retain(|list| Arc::strong_count(&list.0) > 1);
    }

    // Here and in `refresh`, every list is worked out before any is changed. A predicate may read
    // another list, and the order of lists depends on which thread asked first.
    pub fn arrive(&self, object: Object<'_>, world: &WorldView) {
        let mut lists = self.lock().clone();
        lists.retain(|list| {
            let since = list.members(world).since;
            list.0.predicate.holds(object, world, since)
        });
        lists
            .iter()
            .filter_map(List::members_mut)
            .for_each(|mut members| members.set(object.handle(), true));
    }

    pub fn depart(&self, object: Handle) {
        self.lock()
            .iter()
            .filter_map(List::members_mut)
            .for_each(|mut members| members.set(object, false));
    }

    pub fn refresh(&self, world: &WorldView, workers: &Workers) {
        let is_due =
            |list: &&List| list.0.period.is_some_and(|period| world.frame().is_multiple_of(period));
        let due: Vec<List> = self.lock().iter().filter(is_due).cloned().collect();
        let work_out = |list: &List| {
            let old = list.members(world);
            let mut members =
                Members { slots: old.slots.clone(), in_order: old.in_order.clone(), ..*old };
            drop(old);
            members.evaluate(&list.0.predicate, world, workers);
            members
        };
        let refreshed: Vec<Members> = due.iter().map(work_out).collect();
        due.iter()
            .filter_map(List::members_mut)
            .zip(refreshed)
            .for_each(|(mut old, new)| *old = new);
    }

    /// For the state hash: the lists whose members do not follow from the objects alone.
    pub fn fingerprint(&self, world: &WorldView) -> u64 {
        let lists = self.lock().clone();
        let hash = |list: &List| {
            let members = list.members(world);
            let words = members
                .slots
                .iter()
                .zip(0_u64..)
                .filter(|(word, _)| **word != 0)
                .flat_map(|(word, index)| [*word, index]);
            let bytes: Vec<u8> = words.chain([members.since]).flat_map(u64::to_le_bytes).collect();
            xxhash_rust::xxh3::xxh3_64(&bytes)
        };
        lists
            .iter()
            .filter(|list| !list.0.is_hosts_alone && !list.0.predicate.is_fixed())
            .map(hash)
            .fold(0, u64::wrapping_add)
    }
}

impl WorldView {
    /// The objects that pass a predicate, each tested once, on arrival. The list holds the present
    /// matches at once, and stays true as objects come and go.
    pub fn list(&self, predicate: Predicate) -> Result<List, Error> {
        self.list_with(predicate, Refresh::OnArrival)
    }

    /// Like [`list`](Self::list), for a predicate whose answer may change.
    pub fn list_with(&self, predicate: Predicate, refresh: Refresh) -> Result<List, Error> {
        let period = match refresh {
            Refresh::OnArrival => None,
            Refresh::EveryFrame => Some(1),
            Refresh::Every(seconds) => Some(self.period_of(seconds)?),
        };
        Ok(self.lists().share(predicate.resolve(self)?, period, self))
    }

    /// How many different lists are held.
    #[doc(hidden)]
    pub fn list_count(&self) -> usize {
        self.lists().lock().iter().filter(|list| Arc::strong_count(&list.0) > 1).count()
    }

    /// Whether an object passes a predicate now. With no earlier evaluation, no echelon has changed.
    pub fn test(&self, predicate: &Predicate, object: Object<'_>) -> Result<bool, Error> {
        Ok(predicate.resolve(self)?.holds(object, self, self.echelon_version()))
    }

    /// An interval in whole frames, of which there is at least one.
    pub(crate) fn period_of(&self, seconds: f64) -> Result<u64, Fault> {
        if !(0.0..=1e9).contains(&seconds) {
            return Err(Fault::new(
                format!("an interval of {seconds} s is impossible"),
                "give 0 for every frame, or more",
            ));
        }
        Ok(((seconds * self.rate()).round() as u64).max(1))
    }
}
