//! A change to one of an object's components that is not made through its next frame.

use std::sync::Arc;

use super::{Column, ComponentKind};

pub(crate) struct Edit {
    pub kind: Arc<ComponentKind>,
    /// `None` is the lowest that is free.
    pub instance: Option<u16>,
    /// A column of one row, or `None` to remove the component.
    pub value: Option<Box<dyn Column>>,
}

impl Edit {
    pub fn set(kind: &Arc<ComponentKind>, instance: u16, value: Box<dyn Column>) -> Self {
        Self { kind: kind.clone(), instance: Some(instance), value: Some(value) }
    }

    pub fn add(kind: &Arc<ComponentKind>, value: Box<dyn Column>) -> Self {
        Self { kind: kind.clone(), instance: None, value: Some(value) }
    }

    pub fn remove(kind: &Arc<ComponentKind>, instance: u16) -> Self {
        Self { kind: kind.clone(), instance: Some(instance), value: None }
    }
}
