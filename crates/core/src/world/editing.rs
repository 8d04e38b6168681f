//! Adding, replacing and removing components between ticks.

use std::any::TypeId;
use std::collections::BTreeMap;

use super::{World, WorldView};
use crate::store::{ComponentKind, Draft, Edit, Place, typed, typed_mut};
use crate::value::{self, Value};
use crate::{
    Component, Error, Fault, Handle, Kinematics, Object, ObjectKind, Placed, Shape, Structure,
};

/// The host's changes since the last frame: the last word on each object, kind and instance.
pub(super) type PendingEdits = BTreeMap<(Handle, usize, u16), Edit>;

impl World {
    /// Whether the object will have a component once the host's changes so far are made.
    fn will_have(&self, object: Object<'_>, kind: &ComponentKind, instance: u16) -> bool {
        let pending = self.edits.get(&(object.handle(), kind.id, instance));
        pending.map_or_else(
            || object.page.layout.component_of_kind(kind, instance).is_some(),
            |edit| edit.value.is_some(),
        )
    }

    /// Keeps a host's change until the next frame. All that can be wrong with it is found now.
    pub(super) fn queue_edit(&mut self, object: Handle, edit: Edit) -> Result<(), Error> {
        let (found, kind) = (self.view.local(object)?, &edit.kind);
        let free = || (0..u16::MAX).find(|instance| !self.will_have(found, kind, *instance));
        let instance = edit.instance.or_else(free).unwrap_or(u16::MAX);
        let has_it = self.will_have(found, kind, instance);
        match &edit.value {
            Some(value) if has_it && kind.type_id == TypeId::of::<Shape>() => {
                check_shape(&typed(&**value)[0], found.kind())?
            }
            Some(value) if has_it => kind.check_settable(&**value)?,
            _ => _ = kind.check_optional()?,
        }
        if edit.value.is_none() && !has_it {
            return Err(Error::NoSuchComponent { component: kind.name.clone(), instance });
        }
        self.edits
            .insert((found.handle(), kind.id, instance), Edit { instance: Some(instance), ..edit });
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
        let before = match self.edits.get(&(object, kind.id, instance)) {
            Some(edit) => edit.value.as_ref().map(|value| value.to_value(0)),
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
        for (key @ (object, _, instance), mut edit) in std::mem::take(&mut self.edits) {
            let Some(place) = self.view.slots.place(object) else { continue };
            let page = self.view.at(place).page;
            match (page.layout.component_of_kind(&edit.kind, instance), &mut edit.value) {
                (Some(index), Some(value)) => {
                    let next = &mut self.work[place.table as usize][place.page()].space.next[index];
                    next.put(place.row(), &mut **value, &*page.components[index]);
                    if index == 0 {
                        self.send(object, &Placed);
                    }
                }
                _ => _ = self.edits.insert(key, edit),
            }
        }
    }

    /// After the advance: makes the rest, which add or remove columns.
    pub(super) fn make_hosts_edits(&mut self) {
        for ((object, ..), edit) in std::mem::take(&mut self.edits) {
            self.edit(object, edit);
        }
    }

    /// Changes the current frame at once.
    pub(super) fn edit(&mut self, object: Handle, edit: Edit) {
        let Some(place) = self.view.slots.place(object) else { return };
        self.view.physics.outdate();
        self.network.note_change(object, &edit.kind);
        if let Some(journal) = &mut self.journal {
            journal.note_edit(self.view.at(place).handle(), &edit);
        }
        let page = &mut self.view.tables[place.table as usize].pages[place.page()];
        for part in page.layout.woken_by(&edit.kind) {
            self.work[place.table as usize][place.page()].space.timetables[part].wake(place.row());
        }
        let column =
            edit.instance.and_then(|instance| page.layout.component_of_kind(&edit.kind, instance));
        match (column, edit.value) {
            (Some(index), Some(mut value)) => {
                let is_new_shape = edit.kind.type_id == TypeId::of::<Shape>()
                    && page.column::<Shape>(index)[place.row()] != typed(&*value)[0];
                page.components[index].exchange_with_last(place.row(), Some(&mut *value));
                if is_new_shape {
                    self.reshape(place);
                }
            }
            (Some(index), None) => self.restructure(place, |draft| draft.remove_component(index)),
            (None, Some(value)) => self.restructure(place, |draft| {
                _ = draft.add_component(&edit.kind, edit.instance, value)
            }),
            (None, None) => {}
        }
        if edit.kind.type_id == TypeId::of::<Structure>()
            && let Some(place) = self.view.slots.place(object)
            && self.view.at(place).kind() == ObjectKind::Static
        {
            self.reshape(place);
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
            self.view.physics.outdate();
            self.view.grid.outdate();
        }
    }

    /// To be called when a shape has changed, or anything about a static. A static's shape is its
    /// outline, and any other object is at its shape's first point.
    pub(super) fn reshape(&mut self, place: Place) {
        let object = self.view.at(place);
        if object.kind() == ObjectKind::Static {
            let structure = object.get::<Structure>().copied().unwrap_or_default();
            let outline = structure.outline(object.kinematics());
            let page = &mut self.view.tables[place.table as usize].pages[place.page()];
            let column = page.layout.component::<Shape>(0).expect("every static has an outline");
            typed_mut(&mut *page.components[column])[place.row()] = outline;
        } else if let Some(first) = object.get::<Shape>().and_then(|shape| shape.points.first()) {
            self.move_to(
                place,
                Kinematics { position: first.place.to_geocentric(), ..*object.kinematics() },
            );
        }
        self.view.roster_version += 1;
        if self.view.at(place).kind() != ObjectKind::Waypoint {
            self.view.index(place);
        }
    }

    /// Takes a row out of its table, and puts it in the one that fits it after the change.
    pub(super) fn restructure(&mut self, place: Place, change: impl FnOnce(&mut Draft)) {
        let mut draft = self.table_mut(place.table as usize).take(place);
        change(&mut draft);
        self.settle(draft);
        self.view.grid.outdate();
    }
}

fn check_shape(shape: &Shape, kind: ObjectKind) -> Result<(), Fault> {
    if shape.is_possible() && shape.points.len() >= kind.fewest_points() {
        return Ok(());
    }
    let remedy = format!(
        "give it {} or more points, with latitudes within 90 degrees",
        kind.fewest_points()
    );
    Err(Fault::new("this shape is impossible", remedy))
}

impl WorldView {
    /// A typed value as the name and the data that a command carries.
    pub(super) fn as_data<T: Component>(&self, component: &T) -> Result<(String, Value), Error> {
        let name = self.registry().component_of::<T>()?.name.clone();
        let unfit = |error| {
            Fault::new(
                format!("{name:?} cannot be put in a command: {error}"),
                "give it only text or numbers as keys",
            )
        };
        let value = serde_json::to_value(component).map_err(unfit)?;
        Ok((name, value))
    }
}
