//! The column store. Objects with the same parts share a table, which is cut into pages.
//!
//! Each page has two halves. The current half is read by every thread. The working half holds the
//! next frame, scratch values and the state of behaviours, and belongs to one thread at a time.

mod column;
mod edit;
mod kinds;
mod layout;
mod next;
mod page;
mod reorder;
mod row_set;
mod slots;
mod table;

pub(crate) use column::{Column, typed, typed_mut};
pub(crate) use edit::Edit;
pub(crate) use kinds::{ComponentKind, Prototype, Read, ScratchKind};
pub(crate) use layout::Layout;
pub use next::Writer;
pub(crate) use page::{CurrentPage, Draft, WorkPage, Workspace};
pub use row_set::RowSet;
pub(crate) use slots::{Place, SavedSlots, Slots};
pub(crate) use table::{CurrentTable, TableMut};

/// The most objects that a page holds.
pub const PAGE_ROWS: usize = 256;
