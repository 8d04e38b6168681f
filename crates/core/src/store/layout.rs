//! Which columns a table has.

use std::any::TypeId;
use std::sync::Arc;

use super::Column;
use super::next::{Next, NextColumn};
use crate::behaviour::PartKind;
use crate::{Component, Fault, ObjectKind, Value, value};

/// Makes one-row columns that all hold the same value.
pub(crate) type Prototype = Arc<dyn Fn() -> Box<dyn Column> + Send + Sync>;

pub(crate) struct ComponentKind {
    pub id: usize,
    pub name: String,
    pub type_id: TypeId,
    pub new_next: Box<dyn Fn() -> Box<dyn Next> + Send + Sync>,
    pub read: fn(&Value) -> Result<Prototype, Fault>,
}

impl ComponentKind {
    pub fn new<T: Component>(id: usize, name: &str, transfer: Option<fn(&mut T, &mut T)>) -> Self {
        Self {
            id,
            name: name.to_owned(),
            type_id: TypeId::of::<T>(),
            new_next: Box::new(move || Box::new(NextColumn::new(transfer))),
            read: |written| {
                let component: T = value::read(written)?;
                Ok(Arc::new(move || Box::new(vec![component.clone()])))
            },
        }
    }
}

pub(crate) struct ScratchKind {
    pub id: usize,
    pub name: String,
    pub type_id: TypeId,
}

#[derive(Clone)]
pub(crate) struct ComponentColumn {
    /// A copy of the kind's, which saves following a pointer on every access.
    type_id: TypeId,
    pub instance: u16,
    pub kind: Arc<ComponentKind>,
}

impl ComponentColumn {
    #[inline]
    pub fn holds<T: 'static>(&self) -> bool {
        self.type_id == TypeId::of::<T>()
    }
}

#[derive(Clone)]
pub(crate) struct ScratchColumn {
    type_id: TypeId,
    /// A bit for each part that a write wakes.
    pub listeners: u64,
    pub kind: Arc<ScratchKind>,
}

/// Objects with equal layouts share a table. Component 0 is always the kinematics.
#[derive(Clone)]
pub(crate) struct Layout {
    pub kind: ObjectKind,
    pub components: Vec<ComponentColumn>,
    pub scratch: Vec<ScratchColumn>,
    pub parts: Vec<Arc<PartKind>>,
}

impl Layout {
    /// As many as [`ScratchColumn::listeners`] has bits.
    pub const MOST_PARTS: usize = 64;

    pub fn new(kind: ObjectKind) -> Self {
        Self { kind, components: Vec::new(), scratch: Vec::new(), parts: Vec::new() }
    }

    #[inline]
    pub fn component<T: 'static>(&self, instance: u16) -> Option<usize> {
        self.components.iter().position(|column| column.holds::<T>() && column.instance == instance)
    }

    #[inline]
    pub fn scratch<T: 'static>(&self) -> Option<usize> {
        self.scratch.iter().position(|column| column.type_id == TypeId::of::<T>())
    }

    /// Adds a column under the lowest instance number that is free, and returns that.
    pub fn add_component(&mut self, kind: &Arc<ComponentKind>) -> u16 {
        let taken = |instance| {
            self.components.iter().any(|c| c.kind.id == kind.id && c.instance == instance)
        };
        let instance = (0..u16::MAX).find(|instance| !taken(*instance)).unwrap_or(u16::MAX);
        self.components.push(ComponentColumn {
            type_id: kind.type_id,
            instance,
            kind: kind.clone(),
        });
        instance
    }

    pub fn add_scratch(&mut self, kind: &Arc<ScratchKind>) {
        self.scratch.push(ScratchColumn {
            type_id: kind.type_id,
            listeners: 0,
            kind: kind.clone(),
        });
    }

    /// Equal for layouts that can share a table.
    pub fn signature(&self) -> Vec<u64> {
        let mut words =
            vec![self.kind as u64, self.components.len() as u64, self.scratch.len() as u64];
        words.extend(
            self.components
                .iter()
                .map(|column| (column.kind.id as u64) << 16 | u64::from(column.instance)),
        );
        words.extend(
            self.scratch.iter().flat_map(|column| [column.kind.id as u64, column.listeners]),
        );
        words.extend(self.parts.iter().map(|kind| kind.id as u64));
        words
    }
}
