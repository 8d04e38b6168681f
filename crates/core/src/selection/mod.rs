//! Picking objects out: predicates, and the lists and watches that follow them over time.

mod list;
mod lists;
mod members;
mod predicate;
mod watch;
mod written;

pub use list::{List, Refresh};
pub(crate) use lists::{Lists, SavedList};
pub(crate) use predicate::PredicateKind;
pub use predicate::{Predicate, Test};
pub(crate) use watch::Watching;
pub use watch::{Fired, Watch};
