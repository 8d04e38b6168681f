//! Lists that the world keeps true, each shared by all who ask the same question.

use std::fmt;
use std::sync::{
    Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard,
};

use serde::{Deserialize, Serialize};

use crate::{Error, Fault, Handle, Object, Predicate, RowSet, Workers, WorldView};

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
/// last of them drops it. A behaviour may keep one in its state.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct List(Arc<Shared>);

#[derive(Serialize, Deserialize)]
struct Shared {
    predicate: Predicate,
    /// Frames between evaluations.
    period: Option<u64>,
    #[serde(skip)]
    home: OnceLock<Home>,
}

enum Home {
    Here(RwLock<Members>),
    /// A list that was read from data finds the world's own when it is first used.
    With(List),
}

struct Members {
    /// A bit for each slot, which makes coming and going cheap.
    slots: Vec<u64>,
    count: usize,
    /// The echelon version at the last evaluation.
    since: u64,
    /// Worked out when it is first asked for after a change.
    in_order: OnceLock<Arc<[Handle]>>,
}

impl Members {
    fn contains(&self, object: Handle) -> bool {
        self.slots
            .get(object.slot as usize / 64)
            .is_some_and(|word| word >> (object.slot % 64) & 1 == 1)
    }

    fn set(&mut self, object: Handle, is_member: bool) {
        if self.contains(object) != is_member {
            let word = object.slot as usize / 64;
            self.slots.resize(self.slots.len().max(word + 1), 0);
            self.slots[word] ^= 1 << (object.slot % 64);
            self.count = if is_member { self.count + 1 } else { self.count - 1 };
            self.in_order.take();
        }
    }

    fn evaluate(&mut self, predicate: &Predicate, world: &WorldView, workers: &Workers) {
        let mut pages: Vec<_> = world.pages().map(|page| (page, RowSet::default())).collect();
        let since = std::mem::replace(&mut self.since, world.echelon_version());
        workers.for_each(pages.iter_mut(), |(page, changed)| {
            let differs = |row: &usize| {
                predicate.holds(Object { page, row: *row }, world, since)
                    != self.contains(page.handles[*row])
            };
            (0..page.len()).filter(differs).for_each(|row| changed.insert(row));
        });
        for (page, changed) in pages {
            changed.for_each(|row| self.set(page.handles[row], !self.contains(page.handles[row])));
        }
    }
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
            let words = members.slots.iter().zip(0_u32..).filter(|(word, _)| **word != 0);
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

    fn members(&self, world: &WorldView) -> RwLockReadGuard<'_, Members> {
        let find_home = || match self.0.predicate.resolve(world) {
            Ok(predicate) => Home::With(world.lists().share(predicate, self.0.period, world)),
            Err(error) => panic!("a saved list does not fit this world: {error}"),
        };
        match self.0.home.get_or_init(find_home) {
            Home::Here(members) => members.read().unwrap_or_else(PoisonError::into_inner),
            Home::With(list) => list.members(world),
        }
    }

    fn members_mut(&self) -> Option<RwLockWriteGuard<'_, Members>> {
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

/// A world's lists. Behaviours ask for them during the parallel tick, hence the lock.
#[derive(Default)]
pub(crate) struct Lists(Mutex<Vec<List>>);

impl Lists {
    fn lock(&self) -> MutexGuard<'_, Vec<List>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn share(&self, predicate: Predicate, period: Option<u64>, world: &WorldView) -> List {
        let list = {
            let mut lists = self.lock();
            let known = lists
                .iter()
                .find(|list| list.0.period == period && list.0.predicate == predicate)
                .cloned();
            known.unwrap_or_else(|| {
                lists.push(List(Arc::new(Shared { predicate, period, home: OnceLock::new() })));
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

    pub fn arrive(&self, object: Object<'_>, world: &WorldView) {
        let lists = self.lock().clone();
        for list in lists {
            let since = list.members(world).since;
            let passes = list.0.predicate.holds(object, world, since);
            list.members_mut()
                .into_iter()
                .for_each(|mut members| members.set(object.handle(), passes));
        }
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
        for list in due {
            // Worked on as a copy, so that a predicate can read any list, this one included.
            let old = list.members(world);
            let mut members =
                Members { slots: old.slots.clone(), in_order: old.in_order.clone(), ..*old };
            drop(old);
            members.evaluate(&list.0.predicate, world, workers);
            if let Some(mut old) = list.members_mut() {
                *old = members;
            }
        }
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
    pub fn list_count(&self) -> usize {
        self.lists().lock().iter().filter(|list| Arc::strong_count(&list.0) > 1).count()
    }

    /// Whether an object passes a predicate now.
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
