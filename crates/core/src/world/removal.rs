//! Taking objects out of the world.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::World;
use crate::relations::Ownership;
use crate::store::CurrentPage;
use crate::{EventKind, Handle, Object, Relation};

impl World {
    /// Removes these in their order, each once, and then what they own.
    pub(super) fn remove_now(&mut self, mut doomed: Vec<Handle>) {
        let mut seen = BTreeSet::new();
        doomed.retain(|object| self.view.get(*object).is_some() && seen.insert(*object));
        let mut done = 0;
        while let Some(&owner) = doomed.get(done) {
            let goes_too = |owned: &Object<'_>| {
                owned.get::<Ownership>().is_some_and(|link| !link.outlives_owner)
            };
            let owned =
                self.view.children(owner, Relation::Ownership).filter(goes_too).map(Object::handle);
            doomed.extend(owned.filter(|owned| seen.insert(*owned)));
            done += 1;
        }

        for object in doomed {
            Relation::ALL.into_iter().for_each(|relation| self.orphan(object, relation, &seen));
            self.expel(object);
        }
    }

    /// Frees the children that are not `leaving` with their parent.
    pub(super) fn orphan(
        &mut self,
        parent: Handle,
        relation: Relation,
        leaving: &BTreeSet<Handle>,
    ) {
        let children = self.view.children(parent, relation).map(Object::handle);
        for child in children.filter(|child| !leaving.contains(child)).collect::<Vec<_>>() {
            self.break_link(child, relation);
        }
    }

    fn expel(&mut self, object: Handle) {
        let Some(last_state) = self.take_out(object) else { return };
        self.report(EventKind::REMOVED, last_state.handles[0]);
        let last_state = Arc::new(last_state);
        self.network.note_removal(&last_state);
        self.journal.iter_mut().for_each(|journal| journal.departed.push(last_state.clone()));
        self.listeners.note_departure(last_state);
    }

    /// Removes an object, and tells nobody.
    pub(super) fn take_out(&mut self, object: Handle) -> Option<CurrentPage> {
        let place = self.view.slots.place(object)?;
        let last_state = self.table_mut(place.table as usize).remove(place);
        let object = Object { page: &last_state, row: 0 };
        let (handle, identity) = (object.handle(), object.identity());
        for relation in Relation::ALL {
            if let Some(parent) = object.parent(relation) {
                self.forget_link(parent, relation, handle);
            }
        }
        self.view.lists.depart(handle);
        self.view.slots.release(handle);
        self.view.directory.remove(handle, identity);
        self.view.extents.remove(handle);
        self.view.solids.remove(handle);
        self.view.work_queue.ask(handle, 0);
        self.view.grid.outdate();
        self.view.physics.outdate();
        self.view.roster_version += 1;
        Some(last_state)
    }
}
