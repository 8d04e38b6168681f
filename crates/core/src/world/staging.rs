//! A world that simulates nothing, and shows what it is told. Recordings play in one, so they need
//! none of the models that made them.

use std::sync::Arc;

use super::identities::network_id;
use super::{World, WorldSettings};
use crate::saved::page::checked;
use crate::saved::{Arrival, Changes, Commons, Image, damaged};
use crate::store::{Draft, Edit, Layout};
use crate::{Catalog, Error, Event, Fault, Handle, Identity, Kinematics, ObjectKind, Relation};

/// How saved objects are brought back.
#[doc(hidden)]
#[derive(Clone, Copy, Default)]
pub struct Casting {
    /// The components that objects which are only shown do without.
    pub left_out: &'static [&'static str],
    /// Whether other simulators' objects become ours, so that connections publish them too.
    pub owns_all: bool,
    /// The site and application that ours now have, if they had others.
    pub application: Option<(u16, u16)>,
}

impl Casting {
    pub(super) fn adopt(self, identity: &mut Identity) {
        if let Some(application) = self.application.filter(|_| !identity.remote) {
            identity.network_id = network_id(application, identity.serial.saturating_sub(1));
        }
        identity.remote &= !self.owns_all;
    }
}

#[doc(hidden)]
impl World {
    /// From now on, new objects get no parts.
    pub fn stop_simulating(&mut self) {
        self.view.is_staged = true;
    }

    /// The objects of an image with no parts, and with the components that this release can read.
    pub fn stage(
        image: &Image,
        catalog: Arc<Catalog>,
        settings: WorldSettings,
        casting: Casting,
    ) -> Result<Self, Error> {
        let mut commons: Commons = image.commons.open()?;
        let mut world = Self::without_objects(image, &mut commons, catalog.clone(), settings)?;
        world.stop_simulating();
        world.bring_in(image, (Vec::new(), casting), |page, cook| {
            page.show(catalog.registry(), cook, |kind| !casting.left_out.contains(&kind))
        })?;
        Ok(world)
    }

    /// Adds an object under the handle that it had, with no event.
    pub fn enter(&mut self, arrival: Arrival, casting: Casting) -> Result<(), Fault> {
        let handle = arrival.object();
        if self.get(handle).is_some() || handle == Handle::NOBODY {
            return Err(damaged("an object arrives twice"));
        }
        self.check_room()?;
        let mut identity =
            arrival.identity.with(self.variants.cook(&arrival.definition, &self.view)?);
        casting.adopt(&mut identity);
        let mut draft = Draft::new(handle, identity);
        for (kind, instance, value) in &arrival.components {
            if let Some((kind, value)) = self.view.registry().load_known(kind, value, 1) {
                draft.add_component(kind, Some(*instance), value);
            }
        }
        draft.current.layout = checked(Layout::clone(&draft.current.layout))?;
        draft.current.handles[0] = self.view.slots.admit(handle);
        let place = self.settle(draft);
        self.list(place);
        self.refuse_cycles_from([handle])
    }

    /// Takes an object out, with no event. Connections are told.
    pub fn exit(&mut self, object: Handle) {
        if let Some(last_state) = self.take_out(object) {
            self.network.note_removal(&Arc::new(last_state));
        }
    }

    /// Moves an object at once.
    pub fn pose(&mut self, object: Handle, kinematics: Kinematics) {
        let Some(place) = self.view.slots.place(object) else { return };
        self.move_to(place, kinematics);
        if self.view.at(place).kind() == ObjectKind::Static {
            self.reshape(place);
        }
    }

    /// Makes changes at once, but for those to components that this release cannot read.
    pub fn enact(&mut self, changes: Changes) -> Result<(), Fault> {
        let (catalog, mut linked) = (self.view.catalog.clone(), Vec::new());
        for (object, name) in changes.names {
            // One that has gone since needs no name.
            drop(self.rename(object, &name));
        }
        for (object, kind, instance) in changes.removed {
            let kind = catalog.registry().component_named(&kind).ok();
            if let Some(kind) = kind.filter(|kind| !kind.is_a_place()) {
                self.edit_any(object, Edit::remove(kind, instance));
            }
        }
        for batch in changes.written {
            let read =
                catalog.registry().load_known(&batch.kind, &batch.values, batch.objects.len());
            let Some((kind, mut values)) = read else { continue };
            for object in batch.objects.into_iter().rev().map(Handle::born) {
                let mut value = values.empty();
                values.move_last(&mut *value);
                if self.edit_any(object, Edit::set(kind, batch.instance, value)) {
                    linked.push(object);
                }
            }
        }
        self.refuse_cycles_from(linked)
    }

    /// Sets the clock of a world that has no parts to mind it.
    pub fn set_frame(&mut self, frame: u64) {
        self.view.frame = frame;
    }

    /// Makes these events of the next frame.
    pub fn relate(&mut self, events: impl IntoIterator<Item = Event>) {
        self.pending_events.extend(events);
    }

    /// Makes an edit that may be of a link, and tells whether it was.
    fn edit_any(&mut self, object: Handle, edit: Edit) -> bool {
        let Some(found) = self.get(object).filter(|_| edit.kind.is_a_link()) else {
            self.edit(object, edit);
            return false;
        };
        let object = found.handle();
        for (relation, parent) in Relation::ALL.map(|relation| (relation, found.parent(relation))) {
            parent.into_iter().for_each(|parent| self.forget_link(parent, relation, object));
        }
        self.edit(object, edit);
        self.view.slots.place(object).into_iter().for_each(|place| self.list(place));
        true
    }
}
