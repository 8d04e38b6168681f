//! The traits that one viewer has been told.

use std::sync::Arc;

use super::census::Entry;
use super::letter::Letter;
use super::snapshot::Snapshot;

/// The bytes of traits in one message, and of changed traits in one update: frames need room too.
const BYTES_AT_ONCE: usize = 500_000;
const BYTES_A_CONTACT: usize = 39;

#[derive(Default)]
pub(super) struct Told {
    /// By key, and `None` until the object's first traits are sent.
    entries: Vec<Option<Entry>>,
    /// The place in the roster of the first change that the last update had no room for.
    pub backlog: Option<usize>,
}

impl Told {
    pub fn forget(&mut self, key: usize) {
        self.entries.resize(self.entries.len().max(key + 1), None);
        self.entries[key] = None;
    }

    /// The traits of all new objects, and as many changed ones as there is room for.
    pub fn update(&mut self, snapshot: &Snapshot, with_contacts: bool) -> Vec<Letter> {
        let count = snapshot.members.len();
        let first = self.backlog.take().unwrap_or(0).min(count);
        let (mut letters, mut batch) = (Vec::new(), Vec::new());
        let (mut batch_bytes, mut changed_bytes) = (0, 0);
        for place in (first..count).chain(0..first) {
            let key = snapshot.members[place].key;
            let Entry { traits, contacts } = snapshot.traits.get(key);
            let contacts = if with_contacts { contacts } else { &None };
            let told = &mut self.entries[key as usize];
            if let Some(told) = told {
                if is_same(&told.traits, traits) && is_same(&told.contacts, contacts) {
                    continue;
                } else if changed_bytes >= BYTES_AT_ONCE {
                    self.backlog.get_or_insert(place);
                    continue;
                }
            }
            let entry = Entry { traits: traits.clone(), contacts: contacts.clone() };
            let bytes = traits.as_ref().map_or(0, |traits| traits.size())
                + contacts.as_ref().map_or(0, |contacts| contacts.len() * BYTES_A_CONTACT);
            match told.replace(entry.clone()) {
                Some(_) => changed_bytes += bytes,
                None if bytes == 0 => continue,
                None => {}
            }
            batch.push((key, entry));
            batch_bytes += bytes;
            if batch_bytes >= BYTES_AT_ONCE {
                letters.push(Letter::Traits(std::mem::take(&mut batch)));
                batch_bytes = 0;
            }
        }
        letters.extend((!batch.is_empty()).then_some(Letter::Traits(batch)));
        letters
    }
}

fn is_same<T: ?Sized>(one: &Option<Arc<T>>, other: &Option<Arc<T>>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => Arc::ptr_eq(one, other),
        _ => one.is_none() && other.is_none(),
    }
}
