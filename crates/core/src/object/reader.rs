//! Reading one object in the current frame.

use std::fmt;

use theatrum_geo::DVec3;
use theatrum_geo::prefetch;

use crate::store::CurrentPage;
use crate::{Component, Force, Handle, Identity, Kinematics, ObjectKind, Value};

/// One object, local or remote, as it is in the current frame. It cannot be written through.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub(crate) page: &'a CurrentPage,
    pub(crate) row: usize,
}

impl<'a> Object<'a> {
    /// A reference that can be kept beyond this frame.
    #[inline]
    pub fn handle(self) -> Handle {
        self.page.handles[self.row]
    }

    /// Says that its handle and its position will soon be read.
    #[doc(hidden)]
    #[inline]
    pub fn expect(self) {
        prefetch(&self.page.handles[self.row]);
        prefetch(&self.kinematics().position);
    }

    /// The same for its identity and all its components.
    #[doc(hidden)]
    pub fn expect_whole(self) {
        prefetch(self.identity());
        self.page.components.iter().for_each(|column| column.expect(self.row));
    }

    /// What never changes about it.
    #[inline]
    pub fn identity(self) -> &'a Identity {
        &self.page.identities[self.row]
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        self.identity().name()
    }

    /// Its side.
    pub fn force(self) -> Force {
        self.identity().force()
    }

    /// Whether it is an entity, a route or the like.
    #[inline]
    pub fn kind(self) -> ObjectKind {
        self.page.layout.kind
    }

    /// Where it is and how it moves. A route or an area is at its first point.
    #[inline]
    pub fn kinematics(self) -> &'a Kinematics {
        &self.page.kinematics()[self.row]
    }

    /// Its geocentric position.
    #[inline]
    pub fn position(self) -> DVec3 {
        self.kinematics().position
    }

    /// Its component of this type: instance 0, if it has several.
    #[inline]
    pub fn get<T: Component>(self) -> Option<&'a T> {
        self.instance(0)
    }

    /// One of its several components of this type.
    #[inline]
    pub fn instance<T: Component>(self, instance: u16) -> Option<&'a T> {
        Some(&self.page.column::<T>(self.page.layout.component::<T>(instance)?)[self.row])
    }

    /// All its components of this type, with their instance numbers.
    pub fn instances<T: Component>(self) -> impl Iterator<Item = (u16, &'a T)> {
        let columns = self.page.layout.components.iter().enumerate();
        columns
            .filter(|(_, column)| column.holds::<T>())
            .map(move |(index, column)| (column.instance, &self.page.column::<T>(index)[self.row]))
    }

    /// Every component as data, with its registered name and instance number.
    pub fn components(self) -> impl Iterator<Item = (&'a str, u16, Value)> {
        self.components_where(|_| true)
    }

    #[doc(hidden)]
    pub fn components_where(
        self,
        wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = (&'a str, u16, Value)> {
        let columns = self.page.layout.components.iter().zip(&self.page.components);
        columns.filter(move |(column, _)| wanted(&column.kind.name)).map(move |(column, values)| {
            (column.kind.name.as_str(), column.instance, values.to_value(self.row))
        })
    }

    /// Whether one of its parts keeps scratch of this type, which tells what it can do.
    pub fn has_scratch<T: Component>(self) -> bool {
        self.page.layout.scratch::<T>().is_some()
    }

    /// Whether its damage is `Destroyed`.
    #[inline]
    pub fn is_destroyed(self) -> bool {
        self.get() == Some(&crate::Damage::Destroyed)
    }

    /// Whether sensors perceive it: it is an entity, and its definition does not say otherwise.
    #[inline]
    pub fn is_sensed(self) -> bool {
        self.page.layout.is_sensed
    }

    /// Whether viewers are told of it. One that only sensors perceive, such as a lamp, is not drawn.
    pub fn is_drawn(self) -> bool {
        self.identity().definition().is_drawn
    }
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Object")
            .field("name", &self.name())
            .field("handle", &self.handle())
            .finish()
    }
}

/// The objects of one page, for those who keep something for each in the same order.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Rows<'a>(pub(crate) &'a CurrentPage);

impl<'a> Rows<'a> {
    pub fn handles(self) -> &'a [Handle] {
        &self.0.handles
    }

    pub fn kinematics(self) -> &'a [Kinematics] {
        self.0.kinematics()
    }

    #[inline]
    pub fn object(self, row: usize) -> Object<'a> {
        Object { page: self.0, row }
    }
}
