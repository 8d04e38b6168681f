//! A reference to an object that is safe to keep.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// Stands for one object, for ever: once that is removed, the handle resolves to nothing.
///
/// Handles have an order that is the same on every run. Objects that the host created are in the
/// order of their creation.
//
// A handle names its object by birth and not by place, so a behaviour can be given one during the
// parallel tick, before any slot is assigned.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Handle {
    /// The serial number of the object itself if the host created it, or else of its creator.
    pub(crate) serial: u64,
    /// Which of the creator's creations this is, from 1. It is 0 for the host's.
    pub(crate) child: u32,
    /// Where to look first. It is no part of the identity.
    pub(crate) slot: u32,
}

impl Handle {
    /// No object has it. It marks free slots, and events about the run as a whole.
    #[doc(hidden)]
    pub const NOBODY: Self = Self::unplaced(0, 0);

    pub(crate) const fn unplaced(serial: u64, child: u32) -> Self {
        Self { serial, child, slot: u32::MAX }
    }

    #[doc(hidden)]
    pub const fn born((serial, child): (u64, u32)) -> Self {
        Self::unplaced(serial, child)
    }

    /// Its object's [slot](crate::Object::slot), if it was read from that.
    #[doc(hidden)]
    #[inline]
    pub fn slot(self) -> usize {
        self.slot as usize
    }

    #[doc(hidden)]
    #[inline]
    pub fn birth(self) -> (u64, u32) {
        (self.serial, self.child)
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    handle: (u64, u32),
}

#[doc(hidden)]
impl From<Saved> for Handle {
    fn from(saved: Saved) -> Self {
        crate::saved::context::placed(Self::born(saved.handle))
    }
}

impl From<Handle> for Saved {
    fn from(handle: Handle) -> Self {
        Self { handle: handle.birth() }
    }
}

impl PartialEq for Handle {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.birth() == other.birth()
    }
}

impl Eq for Handle {}

impl PartialOrd for Handle {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Handle {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.birth().cmp(&other.birth())
    }
}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.birth().hash(state);
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({}.{})", self.serial, self.child)
    }
}
