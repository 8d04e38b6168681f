//! What a part can do for a whole page in one frame.

use super::Tick;
use crate::store::{CurrentPage, Workspace, typed, typed_mut};
use crate::{Component, Kinematics, Object, RowSet, WorldView, Writer};

/// Up to a few hundred objects with the same parts, during the tick.
///
/// Which objects share a page is not defined, so no object's result may depend on another row.
pub struct Page<'a> {
    pub(super) world: &'a WorldView,
    pub(super) current: &'a CurrentPage,
    pub(super) space: &'a mut Workspace,
    pub(super) part: usize,
    pub(super) due: RowSet,
    /// The row to blame for a panic.
    pub(super) in_hand: Option<usize>,
}

impl<'a> Page<'a> {
    /// Everything, as it is in the current frame.
    #[inline]
    pub fn world(&self) -> &'a WorldView {
        self.world
    }

    /// The rows whose part ticks in this frame.
    #[inline]
    pub fn due(&self) -> RowSet {
        self.due
    }

    /// One row, with all that a single object can do.
    #[inline]
    pub fn object(&mut self, row: usize) -> Tick<'_> {
        self.in_hand = Some(row);
        Tick { world: self.world, page: self.current, space: self.space, part: self.part, row }
    }

    /// One row, as it is in the current frame.
    #[inline]
    pub fn me(&self, row: usize) -> Object<'a> {
        assert!(row < self.current.len(), "the page has no row {row}");
        Object { page: self.current, row }
    }

    /// A component of every row, for reading and writing.
    #[inline]
    pub fn writer<T: Component>(&mut self) -> Option<Writer<'_, T>> {
        self.in_hand = None;
        self.space.writer(self.current, 0)
    }

    /// The kinematics of every row, in the current frame.
    #[inline]
    pub fn kinematics(&self) -> &'a [Kinematics] {
        self.current.kinematics()
    }

    /// A scratch value of every row, to change in these. It wakes their parts that listen for it.
    #[inline]
    pub fn scratch_mut<T: Component>(&mut self, rows: &[usize]) -> Option<&mut [T]> {
        let index = self.current.layout.scratch::<T>()?;
        let listeners = self.current.layout.scratch[index].listeners & !(1 << self.part);
        for (part, timetable) in self.space.timetables.iter_mut().enumerate() {
            if listeners >> part & 1 == 1 {
                rows.iter().for_each(|row| timetable.wake(*row));
            }
        }
        Some(typed_mut::<T>(&mut *self.space.scratch[index]))
    }

    /// A scratch value of every row.
    #[inline]
    pub fn scratch<T: Component>(&self) -> Option<&[T]> {
        Some(typed::<T>(&*self.space.scratch[self.current.layout.scratch::<T>()?]))
    }
}
