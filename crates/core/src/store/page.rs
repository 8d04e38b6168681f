//! The two halves of a page.

use std::any::Any;
use std::sync::Arc;

use super::next::{Next, NextColumn};
use super::{Column, ComponentKind, Layout, RowSet, Writer, typed, typed_mut};
use crate::behaviour::{Outbox, Timetable, Turn};
use crate::guard::guarded;
use crate::{Component, Error, Handle, Identity, Kinematics, Object, ObjectKind, Shape};

/// The half that everyone reads.
pub(crate) struct CurrentPage {
    pub layout: Arc<Layout>,
    pub handles: Vec<Handle>,
    pub identities: Vec<Identity>,
    pub components: Vec<Box<dyn Column>>,
}

impl CurrentPage {
    #[inline]
    pub fn len(&self) -> usize {
        self.handles.len()
    }

    #[inline]
    pub fn column<T: 'static>(&self, index: usize) -> &[T] {
        typed(&*self.components[index])
    }

    #[inline]
    pub fn kinematics(&self) -> &[Kinematics] {
        self.column(0)
    }

    pub fn kinematics_mut(&mut self) -> &mut [Kinematics] {
        typed_mut::<Kinematics>(&mut *self.components[0])
    }

    pub(super) fn columns(&mut self) -> impl Iterator<Item = &mut dyn Column> {
        let fixed: [&mut dyn Column; 2] = [&mut self.handles, &mut self.identities];
        fixed.into_iter().chain(self.components.iter_mut().map(|column| &mut **column))
    }

    pub(super) fn empty_like(&self) -> Self {
        let (layout, components) = (self.layout.clone(), emptied(&self.components));
        Self { layout, handles: Vec::new(), identities: Vec::new(), components }
    }
}

/// The half that one thread owns during the tick.
#[derive(Default)]
pub(crate) struct WorkPage {
    /// The state of each part, as a column of `Part<B>`.
    pub parts: Vec<Box<dyn Column>>,
    pub space: Workspace,
    /// The rows whose kinematics the last advance changed.
    pub moved: RowSet,
    /// The rows whose shape it changed.
    pub reshaped: RowSet,
    /// The rows in which it changed a component that a connection follows.
    pub changed: RowSet,
    /// While a journal is kept: the kinds of component, but kinematics, that it changed, with their rows.
    pub written: Vec<(usize, RowSet)>,
    /// How far this frame's tick has come.
    pub next_part: usize,
    /// A serial part's work, which the caller's thread is to do.
    pub serial_turn: Option<(usize, Turn)>,
    pub failure: Option<Error>,
}

/// What a part may write while its own state is borrowed.
#[derive(Default)]
pub(crate) struct Workspace {
    pub next: Vec<Box<dyn Next>>,
    pub scratch: Vec<Box<dyn Column>>,
    /// One for each part.
    pub timetables: Vec<Timetable>,
    /// How many objects and watches each has made.
    pub children: Vec<u32>,
    pub outbox: Outbox,
}

impl Workspace {
    #[inline]
    pub fn writer<'a, T: Component>(
        &'a mut self,
        current: &'a CurrentPage,
        instance: u16,
    ) -> Option<Writer<'a, T>> {
        let index = current.layout.component::<T>(instance)?;
        Some(Writer::new(current.column(index), &mut *self.next[index]))
    }

    #[inline]
    pub fn written<T: Component>(&self, index: usize, row: usize) -> Option<&T> {
        (&*self.next[index] as &dyn Any).downcast_ref::<NextColumn<T>>()?.written(row)
    }
}

impl WorkPage {
    pub(super) fn columns(&mut self) -> impl Iterator<Item = &mut dyn Column> {
        let Workspace { children, scratch, timetables, .. } = &mut self.space;
        let boxed = scratch.iter_mut().chain(&mut self.parts).map(|column| &mut **column);
        let schedules = timetables.iter_mut().map(|times| &mut times.rows as &mut dyn Column);
        std::iter::once(children as &mut dyn Column).chain(boxed).chain(schedules)
    }

    pub fn note_new_pose(&mut self, layout: &Layout, row: usize) {
        let timetables = self.space.timetables.iter_mut().enumerate();
        timetables
            .filter(|(part, _)| layout.pose_listeners >> part & 1 == 1)
            .for_each(|(_, timetable)| timetable.note_new_pose(row));
    }

    /// `followed` tells, by their ids, which kinds of component a connection follows.
    pub fn advance(&mut self, current: &mut CurrentPage, followed: &[bool], has_journal: bool) {
        if current.layout.pose_listeners != 0 {
            for (row, before) in current.kinematics().iter().enumerate() {
                if self.space.written(0, row).is_some_and(|after| !before.has_pose_of(after)) {
                    self.note_new_pose(&current.layout, row);
                }
            }
        }
        for (index, (next, column)) in
            self.space.next.iter_mut().zip(&mut current.components).enumerate()
        {
            let (kind, identities) = (&current.layout.components[index].kind, &current.identities);
            let culprit = || format!("{}, or another on its page", identities[0].name());
            let written = guarded("transfer", &kind.name, culprit, || next.advance(&mut **column));
            let written = written.map_err(|error| self.failure = Some(error)).unwrap_or_default();
            if index == 0 {
                (self.moved, self.reshaped) = (written, RowSet::default());
            }
            if !written.is_clear() {
                self.written.extend((has_journal && index > 0).then_some((kind.id, written)));
                if followed.get(kind.id) == Some(&true) {
                    written.for_each(|row| self.changed.insert(row));
                }
                for part in current.layout.woken_by(kind) {
                    written.for_each(|row| self.space.timetables[part].wake(row));
                }
            }
            // A static's outline follows from its other components.
            if current.layout.kind == ObjectKind::Static
                || current.layout.components[index].holds::<Shape>()
            {
                written.for_each(|row| self.reshaped.insert(row));
            }
        }
    }

    pub fn note_newcomer(&mut self, row: usize) {
        self.space.timetables.iter_mut().for_each(|timetable| timetable.note_newcomer(row));
    }

    /// To be called when many rows have moved, since they bring their own due frames.
    pub fn rows_changed(&mut self) {
        self.space.timetables.iter_mut().for_each(Timetable::reconsider);
    }
}

/// Every column that has a value for each row, in an order that depends only on the layout.
pub(super) fn columns<'a>(
    current: &'a mut CurrentPage,
    work: &'a mut WorkPage,
) -> impl Iterator<Item = &'a mut dyn Column> {
    current.columns().chain(work.columns())
}

/// A page with the same columns and no rows.
pub(super) fn empty_like(current: &CurrentPage, work: &WorkPage) -> (CurrentPage, WorkPage) {
    let mut working = WorkPage { parts: emptied(&work.parts), ..WorkPage::default() };
    working.space.scratch = emptied(&work.space.scratch);
    working.space.timetables.resize_with(work.parts.len(), Timetable::default);
    (current.empty_like(), working)
}

fn emptied(columns: &[Box<dyn Column>]) -> Vec<Box<dyn Column>> {
    columns.iter().map(|column| column.empty()).collect()
}

/// One object outside any table, on a page of its own: being built, or just taken out.
pub(crate) struct Draft {
    pub current: CurrentPage,
    pub work: WorkPage,
}

impl Draft {
    pub fn new(handle: Handle, identity: Identity) -> Self {
        let layout = Arc::new(Layout::new(&identity));
        let mut work = WorkPage::default();
        work.space.children.push(0);
        Self {
            current: CurrentPage {
                layout,
                handles: vec![handle],
                identities: vec![identity],
                components: Vec::new(),
            },
            work,
        }
    }

    pub fn object(&self) -> Object<'_> {
        Object { page: &self.current, row: 0 }
    }

    pub fn layout_mut(&mut self) -> &mut Layout {
        Arc::make_mut(&mut self.current.layout)
    }

    /// Adds a one-row column, or replaces the one with that instance number, and returns the number.
    pub fn add_component(
        &mut self,
        kind: &Arc<ComponentKind>,
        instance: Option<u16>,
        value: Box<dyn Column>,
    ) -> u16 {
        if let Some(index) =
            instance.and_then(|instance| self.current.layout.component_of_kind(kind, instance))
        {
            self.remove_component(index);
        }
        let index = self.layout_mut().add_component(kind, instance);
        self.current.components.insert(index, value);
        self.current.layout.components[index].instance
    }

    /// Adds one of the engine's own components, if there is a value.
    pub fn add_own<T: Component>(
        &mut self,
        registry: &crate::Registry,
        value: Option<T>,
    ) -> Result<(), crate::Fault> {
        if let Some(value) = value {
            self.add_component(registry.component_of::<T>()?, Some(0), Box::new(vec![value]));
        }
        Ok(())
    }

    pub fn remove_component(&mut self, index: usize) {
        self.current.components.remove(index);
        self.layout_mut().components.remove(index);
    }
}
