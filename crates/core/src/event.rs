//! Records of what happened in a frame.

use std::borrow::Cow;
use std::fmt;

use crate::Handle;

/// A sort of event, known by its name. Models and users declare their own as constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventKind(&'static str);

impl EventKind {
    /// The object was created, and can be looked up.
    pub const CREATED: Self = Self("created");
    /// The object was removed, and can no longer be looked up.
    pub const REMOVED: Self = Self("removed");
    /// The object asked for a creation or a link, and was refused for a reason.
    pub const REFUSED: Self = Self("refused");
    /// The object went aboard the other.
    pub const EMBARKED: Self = Self("embarked");
    /// The object left the other.
    pub const DISEMBARKED: Self = Self("disembarked");
    /// Something about the object is probably not what its author meant.
    pub const WARNING: Self = Self("warning");

    /// A kind with this name, by custom in lower case with hyphens.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// The name used in files.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// An event of this kind about `object`.
    pub fn of(self, object: Handle) -> Event {
        Event { kind: self, object, other: None, task: None, reason: None }
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Something that happened to an object. [`WorldView::name_of`](crate::WorldView::name_of) gives names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Whom it happened to. For a warning about the run as a whole, it is a handle with no object.
    pub object: Handle,
    /// A second object that was involved.
    pub other: Option<Handle>,
    /// The task that started or ended.
    pub task: Option<&'static str>,
    /// Why it happened.
    pub reason: Option<Cow<'static, str>>,
}

impl Event {
    /// Names a second object.
    pub fn other(&mut self, other: Handle) -> &mut Self {
        self.other = Some(other);
        self
    }

    /// Names the task.
    pub fn task(&mut self, task: &'static str) -> &mut Self {
        self.task = Some(task);
        self
    }

    /// Says why.
    pub fn reason(&mut self, reason: impl Into<Cow<'static, str>>) -> &mut Self {
        self.reason = Some(reason.into());
        self
    }
}
