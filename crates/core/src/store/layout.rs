//! Which columns a table has.

use std::any::TypeId;
use std::sync::Arc;

use super::{ComponentKind, ScratchKind};
use crate::behaviour::PartKind;
use crate::{Identity, ObjectKind};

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
    pub is_sensed: bool,
    pub is_indexed: bool,
    /// A bit for each part that is told of a new pose.
    pub pose_listeners: u64,
    /// A bit for each part that is called before and after the physics step.
    pub physics_listeners: u64,
    /// For a kind of component, by its id, a bit for each part that a change wakes.
    pub change_listeners: Vec<(usize, u64)>,
    pub components: Vec<ComponentColumn>,
    pub scratch: Vec<ScratchColumn>,
    pub parts: Vec<Arc<PartKind>>,
}

impl Layout {
    /// As many as [`ScratchColumn::listeners`] has bits.
    pub const MOST_PARTS: usize = 64;

    pub fn new(identity: &Identity) -> Self {
        let kind = identity.object_type.kind();
        let is_sensed = kind == ObjectKind::Entity && identity.definition.is_sensed;
        let (components, scratch, parts) = (Vec::with_capacity(8), Vec::new(), Vec::new());
        let (pose_listeners, change_listeners) = (0, Vec::new());
        Self {
            kind,
            is_sensed,
            is_indexed: true,
            pose_listeners,
            physics_listeners: 0,
            change_listeners,
            components,
            scratch,
            parts,
        }
    }

    /// The parts that a change to a kind of component wakes.
    pub fn woken_by(&self, kind: &ComponentKind) -> impl Iterator<Item = usize> + use<> {
        let listening = self.change_listeners.iter().filter(|(id, _)| *id == kind.id);
        let bits = listening.fold(0, |all, (_, bits)| all | bits);
        (0..64 - bits.leading_zeros() as usize).filter(move |part| bits >> part & 1 == 1)
    }

    pub fn component_of_kind(&self, kind: &ComponentKind, instance: u16) -> Option<usize> {
        self.components
            .iter()
            .position(|column| column.kind.id == kind.id && column.instance == instance)
    }

    #[inline]
    pub fn component<T: 'static>(&self, instance: u16) -> Option<usize> {
        self.components.iter().position(|column| column.holds::<T>() && column.instance == instance)
    }

    #[inline]
    pub fn scratch<T: 'static>(&self) -> Option<usize> {
        self.scratch.iter().position(|column| column.type_id == TypeId::of::<T>())
    }

    /// Adds a column, by default under the lowest instance number that is free, and returns its index.
    /// Columns are kept by name, so that the order of adding does not split tables.
    pub fn add_component(&mut self, kind: &Arc<ComponentKind>, instance: Option<u16>) -> usize {
        let free =
            || (0..u16::MAX).find(|instance| self.component_of_kind(kind, *instance).is_none());
        let instance = instance.or_else(free).unwrap_or(u16::MAX);
        let earlier = self
            .components
            .iter()
            .skip(1)
            .filter(|column| (&column.kind.name, column.instance) < (&kind.name, instance));
        let index = self.components.len().min(1) + earlier.count();
        self.components
            .insert(index, ComponentColumn { type_id: kind.type_id, instance, kind: kind.clone() });
        index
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
        let mut words = Vec::with_capacity(32);
        words.extend([
            self.kind as u64,
            self.is_sensed.into(),
            self.is_indexed.into(),
            self.pose_listeners,
            self.physics_listeners,
        ]);
        words.extend(
            [self.components.len(), self.scratch.len(), self.change_listeners.len()]
                .map(|count| count as u64),
        );
        words.extend(self.change_listeners.iter().flat_map(|(kind, bits)| [*kind as u64, *bits]));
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
