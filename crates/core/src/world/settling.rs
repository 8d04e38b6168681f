//! The host's changes that show with no frame, as they must while a run is paused.

use std::any::TypeId;

use super::World;
use crate::relations::Echelon;
use crate::store::typed;
use crate::{Error, Fault, Handle, Kinematics, ObjectKind, Placed};

impl World {
    pub(super) fn settle_changes(&mut self) {
        for ((object, ..), edit) in std::mem::take(&mut self.edits) {
            match &edit.value {
                Some(value) if edit.kind.type_id == TypeId::of::<Kinematics>() => {
                    self.place_now(object, typed(&**value)[0])
                }
                _ => self.edit(object, edit),
            }
        }
        let doomed = std::mem::take(&mut self.doomed);
        self.remove_now(doomed);
        self.view.roster_version += 1;
    }

    fn place_now(&mut self, object: Handle, kinematics: Kinematics) {
        let Some(place) = self.view.slots.place(object) else { return };
        self.move_to(place, kinematics);
        if self.view.at(place).kind() == ObjectKind::Static {
            self.reshape(place);
        }
        self.carry_from(object);
        self.send(object, &Placed);
    }

    pub(super) fn rename(&mut self, object: Handle, name: &str) -> Result<(), Error> {
        if name.trim().is_empty() {
            return Err(Fault::new("the name is blank", "write a name").under("name").into());
        }
        let place = self.view.slots.place(object).ok_or(Error::StaleHandle)?;
        let page = &mut self.view.tables[place.table as usize].pages[place.page()];
        let old = std::mem::replace(&mut page.identities[place.row()].name, name.into());
        self.view.directory.rename(object, &old, name);
        self.view.board.former_names.insert(old.to_lowercase(), object);
        self.view.board.note_arrival(name);
        self.journal
            .iter_mut()
            .for_each(|journal| journal.changes.names.push((object, name.into())));
        self.view.roster_version += 1;
        // Echelon ids end in the name of the topmost unit.
        if self.view.at(place).get::<Echelon>().is_some_and(|echelon| echelon.unit.is_none()) {
            self.join_unit(object, None);
        }
        Ok(())
    }
}
