//! Records of what happened in a frame.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use theatrum_geo::DVec3;

use crate::{Handle, ObjectType};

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
    /// The object fired, at the other if there is one. The reason names the munition.
    pub const FIRED: Self = Self("fired");
    /// The object's round or missile went off. The other is what it hit, if anything.
    pub const DETONATED: Self = Self("detonated");
    /// Another simulator says that the object ran into the other.
    pub const COLLIDED: Self = Self("collided");
    /// Another simulator, or its object, said the words that are the reason.
    pub const COMMENT: Self = Self("comment");
    /// The signal that is the reason was raised, by the object or from outside.
    pub const SIGNAL: Self = Self("signal");
    /// The object ended the run, for a reason.
    pub const ENDED: Self = Self("ended");
    /// Something about the object is probably not what its author meant.
    pub const WARNING: Self = Self("warning");

    /// A kind with this name, by custom in lower case with hyphens.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// A kind whose name is known only at run time. Past a limit on such names, it is `unknown`.
    #[doc(hidden)]
    pub fn named(name: &str) -> Self {
        Self(crate::saved::lasting(name))
    }

    /// The name used in files.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// An event of this kind about `object`.
    pub fn of(self, object: Handle) -> Event {
        Event { kind: self, object, other: None, task: None, reason: None, detail: None }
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
    // Few events have one.
    detail: Option<Box<(DVec3, Option<Round>)>>,
}

/// What peers are told of a round that was fired here, or went off here.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub munition: ObjectType,
    /// The munition, if it flies as an entity.
    pub projectile: Option<Handle>,
    /// Metres a second.
    pub speed: f64,
    pub is_dud: bool,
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

    /// Says where it happened, if that was away from its object.
    pub fn at(&mut self, position: DVec3) -> &mut Self {
        self.detail = Some(Box::new((position, None)));
        self
    }

    /// The geocentric position that it was given.
    pub fn position(&self) -> Option<DVec3> {
        self.detail.as_ref().map(|detail| detail.0)
    }

    /// Says where a round was aimed or went off, and what it was.
    #[doc(hidden)]
    pub fn of_round(&mut self, position: DVec3, round: Option<Round>) -> &mut Self {
        self.detail = Some(Box::new((position, round)));
        self
    }

    /// The round that it was given.
    #[doc(hidden)]
    pub fn round(&self) -> Option<Round> {
        self.detail.as_ref()?.1
    }

    /// Says why.
    pub fn reason(&mut self, reason: impl Into<Cow<'static, str>>) -> &mut Self {
        self.reason = Some(reason.into());
        self
    }
}
