//! What values need of their world as they are saved and restored. Serde has no way to pass it
//! down to them, so it is kept by the thread.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use crate::{Handle, List, Predicate};

/// Registered kinds, by sort and name.
pub(crate) type Kinds = BTreeSet<(String, String)>;

/// The parts of a world that are restored before its objects.
pub(crate) struct Surroundings {
    /// With their slots.
    pub handles: BTreeSet<Handle>,
    /// Each with its predicate as it was written, and its period.
    pub lists: Vec<(Predicate, Option<u64>, List)>,
}

/// A watch's holder and number, and what tells whether its token has been dropped.
pub(crate) type Token = (Handle, u32, Weak<()>);

struct Restoring {
    surroundings: Arc<Surroundings>,
    holder: Handle,
    tokens: Vec<Token>,
}

thread_local! {
    static NAMED: RefCell<Option<Kinds>> = const { RefCell::new(None) };
    static RESTORING: RefCell<Option<Restoring>> = const { RefCell::new(None) };
}

/// For a `Serialize` implementation whose value names a registered kind. A program that lacks the
/// kind then refuses the checkpoint.
pub fn note_kind(sort: &str, name: &str) {
    NAMED.with_borrow_mut(|named| {
        if let Some(named) = named
            && !named.iter().any(|known| (&*known.0, &*known.1) == (sort, name))
        {
            named.insert((sort.to_owned(), name.to_owned()));
        }
    });
}

/// Also gives the kinds that `work` noted.
pub(crate) fn saving<R>(work: impl FnOnce() -> R) -> (R, Kinds) {
    NAMED.set(Some(Kinds::new()));
    (work(), NAMED.take().unwrap_or_default())
}

/// Also gives the watches that `work` read.
pub(crate) fn restoring<R>(
    surroundings: &Arc<Surroundings>,
    work: impl FnOnce() -> R,
) -> (R, Vec<Token>) {
    let surroundings = surroundings.clone();
    RESTORING.set(Some(Restoring { surroundings, holder: Handle::NOBODY, tokens: Vec::new() }));
    (work(), RESTORING.take().map(|done| done.tokens).unwrap_or_default())
}

fn if_restoring<R>(work: impl FnOnce(&mut Restoring) -> Option<R>) -> Option<R> {
    RESTORING.with_borrow_mut(|restoring| work(restoring.as_mut()?))
}

/// Says whose part is read next.
pub(crate) fn read_for(holder: Handle) {
    if_restoring(|restoring| Some(std::mem::replace(&mut restoring.holder, holder)));
}

/// Without its slot, a handle would be looked up the slow way for the rest of the run.
pub(crate) fn placed(handle: Handle) -> Handle {
    if_restoring(|restoring| restoring.surroundings.handles.get(&handle).copied()).unwrap_or(handle)
}

pub(crate) fn restored_list(predicate: &Predicate, period: Option<u64>) -> Option<List> {
    if_restoring(|restoring| {
        let mut lists = restoring.surroundings.lists.iter();
        lists.find(|list| list.0 == *predicate && list.1 == period).map(|list| list.2.clone())
    })
}

pub(crate) fn note_watch(number: u32, life: &Arc<()>) {
    if_restoring(|restoring| {
        restoring.tokens.push((restoring.holder, number, Arc::downgrade(life)));
        Some(())
    });
}
