//! Adding, replacing and removing components between ticks.

use std::any::TypeId;

use super::World;
use crate::store::{Draft, Edit, Place};
use crate::value::{self, Value};
use crate::{Component, Error, Fault, Handle, Kinematics, Placed, Shape};

impl World {
    /// Keeps a host's change until the next frame. All that can be wrong with it is found now.
    pub(super) fn queue_edit(&mut self, object: Handle, edit: Edit) -> Result<(), Error> {
        let layout = &self.view.local(object)?.page.layout;
        let has_it = edit
            .instance
            .is_some_and(|instance| layout.component_of_kind(&edit.kind, instance).is_some());
        let is_pending = || {
            self.edits
                .iter()
                .any(|(other, earlier)| *other == object && earlier.kind.id == edit.kind.id)
        };
        match &edit.value {
            Some(value) if has_it => edit.kind.check_settable(&**value)?,
            Some(_) => _ = edit.kind.check_optional()?,
            None if edit.kind.check_optional().map(|_| has_it || is_pending())? => {}
            None => {
                let (component, instance) = (edit.kind.name.clone(), edit.instance.unwrap_or(0));
                return Err(Error::NoSuchComponent { component, instance });
            }
        }
        self.edits.push((object, edit));
        Ok(())
    }

    /// `changes` laid over what a component will hold once the host's earlier changes are made.
    pub(super) fn merged(
        &self,
        object: Handle,
        name: &str,
        instance: u16,
        changes: &Value,
    ) -> Result<Value, Error> {
        let (kind, found) = (self.view.registry().component_named(name)?, self.view.local(object)?);
        let is_same = |(other, edit): &&(Handle, Edit)| {
            *other == object && edit.kind.id == kind.id && edit.instance == Some(instance)
        };
        let before = match self.edits.iter().rfind(is_same) {
            Some((_, edit)) => edit.value.as_ref().map(|value| value.to_value(0)),
            None => found
                .page
                .layout
                .component_of_kind(kind, instance)
                .map(|index| found.page.components[index].to_value(found.row)),
        };
        Ok(match (before, changes) {
            (Some(Value::Object(mut table)), Value::Object(changes)) => {
                value::merge(&mut table, changes);
                table.into()
            }
            _ => changes.clone(),
        })
    }

    /// Before the tick: writes the host's replacements into the next frame, for behaviours to build on.
    pub(super) fn write_hosts_edits(&mut self) {
        // Once one change of an object has to wait for the advance, its later ones wait behind it.
        let mut waiting = std::collections::BTreeSet::new();
        for (object, mut edit) in std::mem::take(&mut self.edits) {
            let Some(place) = self.view.slots.place(object) else { continue };
            let page = self.view.at(place).page;
            let column = edit
                .instance
                .and_then(|instance| page.layout.component_of_kind(&edit.kind, instance));
            match (column.filter(|_| !waiting.contains(&(object, edit.kind.id))), &mut edit.value) {
                (Some(index), Some(value)) => {
                    let next = &mut self.work[place.table as usize][place.page()].space.next[index];
                    next.put(place.row(), &mut **value, &*page.components[index]);
                    if index == 0 {
                        self.send(object, &Placed);
                    }
                }
                _ => {
                    waiting.insert((object, edit.kind.id));
                    self.edits.push((object, edit));
                }
            }
        }
    }

    /// After the advance: makes the rest, which add or remove columns.
    pub(super) fn make_hosts_edits(&mut self) {
        for (object, edit) in std::mem::take(&mut self.edits) {
            self.edit(object, edit);
        }
    }

    /// Changes the current frame at once.
    pub(super) fn edit(&mut self, object: Handle, edit: Edit) {
        let Some(place) = self.view.slots.place(object) else { return };
        let page = &mut self.view.tables[place.table as usize].pages[place.page()];
        let column =
            edit.instance.and_then(|instance| page.layout.component_of_kind(&edit.kind, instance));
        match (column, edit.value) {
            (Some(index), Some(mut value)) => {
                let is_new_shape = edit.kind.type_id == TypeId::of::<Shape>()
                    && page.components[index].to_value(place.row()) != value.to_value(0);
                page.components[index].exchange_with_last(place.row(), Some(&mut *value));
                if is_new_shape {
                    self.view.reshape(place);
                }
            }
            (Some(index), None) => self.restructure(place, |draft| draft.remove_component(index)),
            (None, Some(value)) => self.restructure(place, |draft| {
                _ = draft.add_component(&edit.kind, edit.instance, value)
            }),
            (None, None) => {}
        }
    }

    /// Sets or removes one of the engine's own components at once.
    pub(super) fn put<T: Component>(&mut self, object: Handle, value: Option<T>) {
        let kind = self
            .view
            .registry()
            .component_of::<T>()
            .expect("the engine registers its own components");
        let edit = value.map_or_else(
            || Edit::remove(kind, 0),
            |value| Edit::set(kind, 0, Box::new(vec![value])),
        );
        self.edit(object, edit);
    }

    /// Moves an object at once, and tells the parts that listen for that.
    pub(super) fn move_to(&mut self, place: Place, kinematics: Kinematics) {
        let table = &mut self.view.tables[place.table as usize];
        let page = &mut table.pages[place.page()];
        let before = std::mem::replace(&mut page.kinematics_mut()[place.row()], kinematics);
        if !before.has_pose_of(&kinematics) {
            self.work[place.table as usize][place.page()].note_new_pose(&page.layout, place.row());
            table.drifted = true;
            self.view.grid.outdate();
        }
    }

    /// Takes a row out of its table, and puts it in the one that fits it after the change.
    fn restructure(&mut self, place: Place, change: impl FnOnce(&mut Draft)) {
        let mut draft = self.table_mut(place.table as usize).take(place);
        change(&mut draft);
        self.settle(draft);
        self.view.grid.outdate();
    }

    /// A typed value as the data that a command carries.
    pub(super) fn as_data<T: Component>(&self, component: &T) -> Result<(String, Value), Error> {
        let name = self.view.registry().component_of::<T>()?.name.clone();
        let unfit = |error| {
            Fault::new(
                format!("{name:?} cannot be put in a command: {error}"),
                "give it only text as keys",
            )
        };
        let value = serde_json::to_value(component).map_err(unfit)?;
        Ok((name, value))
    }
}
