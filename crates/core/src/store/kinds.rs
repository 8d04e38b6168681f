//! Registered kinds of component and scratch, with their types hidden.

use std::any::TypeId;
use std::sync::Arc;

use super::next::{Next, NextColumn};
use super::{Column, typed};
use crate::relations::{Attachment, Echelon, Embarkation, Ownership};
use crate::saved::{Decoder, load_column};
use crate::{Component, Fault, Kinematics, Reckoning, Shape, Value, value};

/// Makes one-row columns that all hold the same value.
pub(crate) type Prototype = Arc<dyn Fn() -> Box<dyn Column> + Send + Sync>;

/// Reads a component, or a part's settings, from data.
pub(crate) type Read = Box<dyn Fn(&Value) -> Result<Prototype, Fault> + Send + Sync>;

/// Reads a column of so many saved values.
type Load = fn(&mut Decoder<'_>, usize) -> Result<Box<dyn Column>, String>;

pub(crate) struct ComponentKind {
    pub id: usize,
    pub name: String,
    pub type_id: TypeId,
    pub new_next: Box<dyn Fn() -> Box<dyn Next> + Send + Sync>,
    pub read: Read,
    pub load: Load,
}

impl ComponentKind {
    fn is<T: 'static>(&self) -> bool {
        self.type_id == TypeId::of::<T>()
    }

    pub fn is_named(&self, name: &str) -> bool {
        value::same_key(&self.name, name)
    }

    /// Refuses the kinds that the engine alone adds and removes.
    pub fn check_optional(self: &Arc<Self>) -> Result<&Arc<Self>, Fault> {
        self.check_not_a_link()?;
        if self.is_a_place() {
            let cause = format!(
                "{:?} comes from an object's position, and cannot be added or removed",
                self.name
            );
            return Err(Fault::new(
                cause,
                "give the object `at` or `points`, or set the one that it has",
            ));
        }
        Ok(self)
    }

    /// Refuses a value from outside that would break the engine's own rules.
    pub fn check_settable(&self, value: &dyn Column) -> Result<(), Fault> {
        if self.is::<Kinematics>() {
            typed::<Kinematics>(value)[0].check()?;
        } else if self.is::<Reckoning>() {
            typed::<Reckoning>(value)[0].check()?;
        } else if self.is::<Shape>() && !typed::<Shape>(value)[0].is_possible() {
            return Err(Fault::new(
                "this shape is impossible",
                "give it points, with latitudes within 90 degrees",
            ));
        }
        self.check_not_a_link()
    }

    pub fn is_a_place(&self) -> bool {
        self.is::<Kinematics>() || self.is::<Shape>()
    }

    pub fn is_a_link(&self) -> bool {
        self.is::<Ownership>()
            || self.is::<Attachment>()
            || self.is::<Embarkation>()
            || self.is::<Echelon>()
    }

    fn check_not_a_link(&self) -> Result<(), Fault> {
        if self.is_a_link() {
            return Err(Fault::new(
                format!("{:?} is kept by the engine", self.name),
                "change it with link and unlink",
            ));
        }
        Ok(())
    }

    pub fn new<T: Component>(
        id: usize,
        name: &str,
        transfer: Option<fn(&mut T, &mut T)>,
        read: impl Fn(&Value) -> Result<T, Fault> + Send + Sync + 'static,
    ) -> Self {
        Self {
            id,
            name: name.to_owned(),
            type_id: TypeId::of::<T>(),
            new_next: Box::new(move || Box::new(NextColumn::new(transfer))),
            load: load_column::<T>,
            read: Box::new(move |written| {
                let component = read(written)?;
                Ok(Arc::new(move || Box::new(vec![component.clone()])))
            }),
        }
    }
}

pub(crate) struct ScratchKind {
    pub id: usize,
    pub name: String,
    pub type_id: TypeId,
    pub load: Load,
}
