//! Keeps every object's traits up to date, a bounded number at a time.

use std::sync::Arc;

use theatrum_core::{Object, Uuid, WorldView};
use theatrum_models::Contacts;

use super::roster::Member;
use super::traits::Traits;

/// Objects that are looked over for one snapshot.
const OBJECTS_AT_ONCE: usize = 2500;
/// Reading this many contacts costs as much as the rest of an object.
const CONTACTS_AN_OBJECT: usize = 16;
const KEYS_A_PAGE: usize = 256;

/// Each half is replaced only when it changes, and is `None` if it is empty.
#[derive(Clone, Default)]
pub(super) struct Entry {
    pub traits: Option<Arc<Traits>>,
    pub contacts: Option<Arc<[Uuid]>>,
}

/// An entry for each key. Snapshots share the pages that have not changed.
#[derive(Clone, Default)]
pub(super) struct Entries(Vec<Arc<Vec<Entry>>>);

impl Entries {
    pub fn get(&self, key: u32) -> &Entry {
        &self.0[key as usize / KEYS_A_PAGE][key as usize % KEYS_A_PAGE]
    }

    fn get_mut(&mut self, key: u32) -> &mut Entry {
        let page = key as usize / KEYS_A_PAGE;
        while self.0.len() <= page {
            self.0.push(Arc::new(vec![Entry::default(); KEYS_A_PAGE]));
        }
        &mut Arc::make_mut(&mut self.0[page])[key as usize % KEYS_A_PAGE]
    }
}

#[derive(Default)]
pub(super) struct Census {
    pub entries: Entries,
    /// The place in the roster at which the round goes on.
    next: usize,
    /// How many objects have not been looked over since the world last changed.
    unchecked: usize,
}

impl Census {
    pub fn enrol(&mut self, key: u32, object: Object<'_>, world: &WorldView) {
        *self.entries.get_mut(key) =
            Entry { traits: share(Traits::of(object, world)), contacts: None };
    }

    /// Begins a new round of the roster, from where the last has got to.
    pub fn doubt(&mut self, members: &[Arc<Member>]) {
        self.unchecked = members.len();
    }

    pub fn is_complete(&self) -> bool {
        self.unchecked == 0
    }

    pub fn advance(&mut self, members: &[Arc<Member>], world: &WorldView, with_contacts: bool) {
        let mut work = 0;
        while self.unchecked > 0 && work < OBJECTS_AT_ONCE * CONTACTS_AN_OBJECT {
            self.unchecked -= 1;
            self.next = (self.next + 1) % members.len();
            let member = &members[self.next];
            let Some(object) = world.get(member.handle) else { continue };
            let traits = Traits::of(object, world);
            let contacts = if with_contacts { contacts_of(object, world) } else { Vec::new() };
            work += CONTACTS_AN_OBJECT + contacts.len();
            if traits != *self.entries.get(member.key).traits.as_deref().unwrap_or(&Traits::NONE) {
                self.entries.get_mut(member.key).traits = share(traits);
            }
            if contacts != self.entries.get(member.key).contacts.as_deref().unwrap_or_default() {
                self.entries.get_mut(member.key).contacts =
                    (!contacts.is_empty()).then(|| contacts.into());
            }
        }
    }
}

fn share(traits: Traits) -> Option<Arc<Traits>> {
    (traits != Traits::NONE).then(|| Arc::new(traits))
}

/// What any of its sensors holds.
fn contacts_of(object: Object<'_>, world: &WorldView) -> Vec<Uuid> {
    let mut seen: Vec<_> =
        object.instances().flat_map(|(_, seen)| Contacts::handles(seen)).collect();
    seen.sort_unstable();
    seen.dedup();
    seen.into_iter().filter_map(|handle| super::id_of(*handle, world)).collect()
}
