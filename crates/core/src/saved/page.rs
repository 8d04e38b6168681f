//! A page of objects, as it is saved. Pages are saved and restored on all threads.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::object::{Recipe, SavedIdentity};
use super::{Decoder, context, damaged};
use crate::behaviour::{Schedule, Timetable};
use crate::store::{Column, CurrentPage, Layout, WorkPage};
use crate::{Definition, Fault, Identity, Kinematics, Object, PAGE_ROWS, Registry};

/// Up to a page of objects with the same parts. Each `values` has one for each, end to end.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPage {
    definitions: Vec<Recipe>,
    /// Each with its place among the `definitions`, and how many objects and watches it has made.
    objects: Vec<(SavedIdentity, usize, u32)>,
    is_indexed: bool,
    /// Like all listeners, a bit for each part.
    pose_listeners: u64,
    #[serde(default)]
    physics_listeners: u64,
    change_listeners: Vec<(String, u64)>,
    components: Vec<SavedComponent>,
    scratch: Vec<SavedScratch>,
    parts: Vec<SavedPart>,
}

#[derive(Serialize, Deserialize)]
struct SavedComponent {
    kind: String,
    instance: u16,
    values: ByteBuf,
}

#[derive(Serialize, Deserialize)]
struct SavedScratch {
    kind: String,
    listeners: u64,
    values: ByteBuf,
}

#[derive(Serialize, Deserialize)]
struct SavedPart {
    kind: String,
    /// Due, period, asleep and posed.
    schedules: Vec<(u64, u32, bool, bool)>,
    values: ByteBuf,
}

/// The values of some rows of a column of this sort and kind, end to end.
pub(crate) fn save_rows(
    column: &dyn Column,
    rows: impl IntoIterator<Item = usize>,
    (sort, kind): (&str, &str),
) -> Result<ByteBuf, Fault> {
    context::note_kind(sort, kind);
    let mut bytes = Vec::new();
    rows.into_iter().try_for_each(|row| column.save(row, &mut bytes)).map_err(|error| {
        let cause = format!("the {sort} {kind:?} cannot be saved: {error}");
        Fault::new(cause, "make its `Serialize` succeed for every value")
    })?;
    Ok(ByteBuf::from(bytes))
}

pub(crate) fn unreadable((sort, kind): (&str, &str), error: &str) -> Fault {
    let cause = error.lines().next().unwrap_or_default();
    Fault::new(
        format!("the {sort} {kind:?} cannot be read as it was saved: {cause}"),
        "open it with the program that saved it, or give the type's new fields a default",
    )
}

/// Finds the definition that a recipe gives.
pub(crate) type Cook<'a> = &'a (dyn Fn(&Recipe) -> Result<Arc<Definition>, Fault> + Sync);

impl SavedPage {
    pub fn of(current: &CurrentPage, work: &WorkPage, registry: &Registry) -> Result<Self, Fault> {
        let (layout, rows) = (&current.layout, 0..current.len());
        let mut definitions: Vec<&Arc<Definition>> = Vec::new();
        let mut objects = Vec::with_capacity(rows.len());
        for (row, Identity { definition, .. }) in current.identities.iter().enumerate() {
            let known = definitions.iter().position(|known| Arc::ptr_eq(known, definition));
            let place = known.unwrap_or(definitions.len());
            definitions.extend(known.is_none().then_some(definition));
            let identity = SavedIdentity::of(Object { page: current, row });
            objects.push((identity, place, work.space.children[row]));
        }
        let named = |&(id, bits): &(usize, u64)| (registry.components[id].name.clone(), bits);
        let mut page = Self {
            definitions: definitions.into_iter().map(|known| Recipe::of(known)).collect(),
            objects,
            is_indexed: layout.is_indexed,
            pose_listeners: layout.pose_listeners,
            physics_listeners: layout.physics_listeners,
            change_listeners: layout.change_listeners.iter().map(named).collect(),
            components: Vec::new(),
            scratch: Vec::new(),
            parts: Vec::new(),
        };
        for (column, values) in layout.components.iter().zip(&current.components) {
            let kind = column.kind.name.clone();
            let values = save_rows(&**values, rows.clone(), ("component", &kind))?;
            page.components.push(SavedComponent { kind, instance: column.instance, values });
        }
        for (column, values) in layout.scratch.iter().zip(&work.space.scratch) {
            let kind = column.kind.name.clone();
            let values = save_rows(&**values, rows.clone(), ("scratch", &kind))?;
            page.scratch.push(SavedScratch { kind, listeners: column.listeners, values });
        }
        for ((kind, states), times) in
            layout.parts.iter().zip(&work.parts).zip(&work.space.timetables)
        {
            let values = save_rows(&**states, rows.clone(), ("part", &kind.name))?;
            let schedules = times.rows.iter().map(|schedule| schedule.fields());
            page.parts.push(SavedPart {
                kind: kind.name.clone(),
                schedules: schedules.collect(),
                values,
            });
        }
        Ok(page)
    }

    /// Both halves of the page as they were. Kinds whose values come back changed are added to `altered`.
    pub fn restore(
        mut self,
        registry: &Registry,
        cook: Cook<'_>,
        altered: &mut BTreeSet<String>,
    ) -> Result<(CurrentPage, WorkPage), Fault> {
        let (mut current, mut work) = self.identify(cook)?;
        let (mut layout, rows) = (Layout::clone(&current.layout), current.len());
        let mut check = |column: &dyn Column, saved: &ByteBuf, what: (&str, &str)| {
            if save_rows(column, 0..rows, what).ok().as_ref() != Some(saved) {
                altered.insert(format!("the {} {:?}", what.0, what.1));
            }
        };
        for SavedComponent { kind, instance, values } in &self.components {
            let (what, kind) = (("component", &**kind), registry.component_named(kind)?);
            let column = (kind.load)(&mut Decoder::from_read_ref(values), rows)
                .map_err(|error| unreadable(what, &error))?;
            check(&*column, values, what);
            current.components.insert(layout.add_component(kind, Some(*instance)), column);
        }
        for SavedScratch { kind, listeners, values } in &self.scratch {
            let (what, kind) = (("scratch", &**kind), registry.scratch_named(kind)?);
            let column = (kind.load)(&mut Decoder::from_read_ref(values), rows)
                .map_err(|error| unreadable(what, &error))?;
            check(&*column, values, what);
            layout.add_scratch(kind);
            layout.scratch[work.space.scratch.len()].listeners = *listeners;
            work.space.scratch.push(column);
        }
        for (index, part) in self.parts.iter().enumerate() {
            let column = part.restore(index, &current)?;
            check(&*column, &part.values, ("part", &part.kind));
            layout.parts.push(current.identities[0].parts()[index].kind.clone());
            work.parts.push(column);
            let schedule = |fields: &_| Schedule::new(*fields);
            work.space
                .timetables
                .push(Timetable::of(part.schedules.iter().map(schedule).collect()));
        }
        (layout.pose_listeners, layout.physics_listeners) =
            (self.pose_listeners, self.physics_listeners);
        for (kind, bits) in &self.change_listeners {
            layout.change_listeners.push((registry.component_named(kind)?.id, *bits));
        }
        current.layout = checked(layout)?;
        Ok((current, work))
    }

    /// The page with no parts, and only those components that are `wanted` and can be read.
    pub fn show(
        mut self,
        registry: &Registry,
        cook: Cook<'_>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<(CurrentPage, WorkPage), Fault> {
        let (mut current, work) = self.identify(cook)?;
        let mut layout = Layout::clone(&current.layout);
        for SavedComponent { kind, instance, values } in &self.components {
            if wanted(kind)
                && let Some((kind, column)) = registry.load_known(kind, values, current.len())
            {
                current.components.insert(layout.add_component(kind, Some(*instance)), column);
            }
        }
        current.layout = checked(layout)?;
        Ok((current, work))
    }

    /// A page with its objects, and no columns yet.
    fn identify(&mut self, cook: Cook<'_>) -> Result<(CurrentPage, WorkPage), Fault> {
        if !(1..=PAGE_ROWS).contains(&self.objects.len()) {
            return Err(damaged("a page has an impossible number of objects"));
        }
        let definitions: Vec<_> = self.definitions.iter().map(cook).collect::<Result<_, _>>()?;
        let (mut handles, mut identities, mut work) = (Vec::new(), Vec::new(), WorkPage::default());
        for (saved, definition, children) in std::mem::take(&mut self.objects) {
            let definition =
                definitions.get(definition).ok_or_else(|| damaged("a definition is missing"))?;
            handles.push(saved.object);
            identities.push(saved.with(definition.clone()));
            work.space.children.push(children);
        }
        let layout =
            Arc::new(Layout { is_indexed: self.is_indexed, ..Layout::new(&identities[0]) });
        Ok((CurrentPage { layout, handles, identities, components: Vec::new() }, work))
    }
}

impl SavedPart {
    /// Each object's part gets its settings from that object's definition.
    fn restore(&self, index: usize, page: &CurrentPage) -> Result<Box<dyn Column>, Fault> {
        let (mut decoder, mut column) = (Decoder::from_read_ref(&self.values), None);
        for (handle, identity) in page.handles.iter().zip(&page.identities) {
            let spec = identity.parts().get(index).filter(|spec| spec.kind.name == self.kind);
            let spec = spec.ok_or_else(|| damaged("an object's parts are not its definition's"))?;
            let mut part = (spec.build)();
            context::read_for(*handle);
            (spec.kind.load)(&mut *part, &mut decoder)
                .map_err(|error| unreadable(("part", &self.kind), &error))?;
            let column: &mut Box<dyn Column> = column.get_or_insert_with(|| part.empty());
            part.move_last(&mut **column);
        }
        let whole = column.filter(|_| self.schedules.len() == page.len());
        whole.ok_or_else(|| damaged("a schedule is missing"))
    }
}

/// Refuses a layout that would break the store's own rules.
pub(crate) fn checked(layout: Layout) -> Result<Arc<Layout>, Fault> {
    let listeners = layout.scratch.iter().map(|column| column.listeners);
    let listeners = listeners.chain(layout.change_listeners.iter().map(|(_, bits)| *bits));
    let listeners =
        listeners.fold(layout.pose_listeners | layout.physics_listeners, |all, bits| all | bits);
    let lacks_shape =
        crate::world::has_extent(&layout) && layout.component::<crate::Shape>(0).is_none();
    if layout.component::<Kinematics>(0) != Some(0) || lacks_shape {
        return Err(damaged("an object has no place"));
    } else if (u64::BITS - listeners.leading_zeros()) as usize > layout.parts.len() {
        return Err(damaged("a part is missing"));
    }
    Ok(Arc::new(layout))
}
