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
#[repr(Rust, packed(4))]
pub struct Handle {
    /// Above, the serial number of the object itself if the host created it, or else of its
    /// creator. Below, the slot to look in first, which is no part of the identity.
    serial_and_slot: u64,
    /// Which of the creator's creations this is, from 1. It is 0 for the host's.
    child: u32,
}

const SLOT_BITS: u32 = 21;
const NO_SLOT: u64 = (1 << SLOT_BITS) - 1;
const _: () = assert!(crate::MAX_OBJECTS as u64 <= NO_SLOT);

impl Handle {
    /// Creating a million objects a second would reach it in three months.
    pub(crate) const LAST_SERIAL: u64 = u64::MAX >> SLOT_BITS;

    /// No object has it. It marks free slots, and events about the run as a whole.
    #[doc(hidden)]
    pub const NOBODY: Self = Self::born((0, 0));

    #[doc(hidden)]
    pub const fn born((serial, child): (u64, u32)) -> Self {
        let serial = if serial < Self::LAST_SERIAL { serial } else { Self::LAST_SERIAL };
        Self { serial_and_slot: serial << SLOT_BITS | NO_SLOT, child }
    }

    pub(crate) fn in_slot(self, slot: usize) -> Self {
        debug_assert!(slot < crate::MAX_OBJECTS);
        Self { serial_and_slot: self.serial_and_slot & !NO_SLOT | slot as u64, ..self }
    }

    /// If this was read from its object: a number below the most objects that its world has held,
    /// which no other has while that exists. It is for indexing tables, and no result may depend on it.
    #[doc(hidden)]
    #[inline]
    pub fn slot(self) -> usize {
        (self.serial_and_slot & NO_SLOT) as usize
    }

    #[doc(hidden)]
    #[inline]
    pub fn birth(self) -> (u64, u32) {
        (self.serial_and_slot >> SLOT_BITS, self.child)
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
        let (serial, child) = self.birth();
        write!(f, "Handle({serial}.{child})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_keeps_its_birth_in_any_slot() {
        for birth in [(1, 0), (Handle::LAST_SERIAL - 1, u32::MAX)] {
            for slot in [0, crate::MAX_OBJECTS - 1] {
                let handle = Handle::born(birth).in_slot(slot);
                assert_eq!(
                    (handle.birth(), handle.slot(), handle),
                    (birth, slot, Handle::born(birth))
                );
            }
        }
        assert_ne!(Handle::born((Handle::LAST_SERIAL + 2, 0)), Handle::born((1, 0)));
    }
}
