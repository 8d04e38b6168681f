//! What a part can do for a whole page in one frame.

use super::Tick;
use crate::store::{CurrentPage, Workspace, typed};
use crate::{Component, RowSet, WorldView, Writer};

/// Up to [`PAGE_ROWS`](crate::PAGE_ROWS) objects with the same parts, during the tick.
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

    /// A component of every row, for reading and writing.
    #[inline]
    pub fn writer<T: Component>(&mut self) -> Option<Writer<'_, T>> {
        self.in_hand = None;
        self.space.writer(self.current, 0)
    }

    /// A scratch value of every row.
    #[inline]
    pub fn scratch<T: Component>(&self) -> Option<&[T]> {
        Some(typed::<T>(&*self.space.scratch[self.current.layout.scratch::<T>()?]))
    }
}
