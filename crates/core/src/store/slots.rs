//! Finding an object's row from its handle.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::PAGE_ROWS;
use crate::Handle;

/// Where an object's row is, until rows next move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub table: u32,
    /// Counts the rows of the whole table.
    pub index: u32,
}

impl Place {
    pub fn new(table: usize, index: usize) -> Self {
        Self { table: table as u32, index: index as u32 }
    }

    #[inline]
    pub fn page(self) -> usize {
        self.index as usize / PAGE_ROWS
    }

    #[inline]
    pub fn row(self) -> usize {
        self.index as usize % PAGE_ROWS
    }
}

#[derive(Default)]
pub(crate) struct Slots {
    /// A free slot holds a handle that is never given out.
    slots: Vec<(Handle, Place)>,
    free: Vec<u32>,
    /// Gives the stable order, and the slot of a handle that was made without one.
    living: BTreeSet<Handle>,
    /// Counts the rows that have come, gone or moved.
    pub moves: u64,
}

/// Lists know their members by slot, so slots are restored as they were.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedSlots {
    holders: Vec<(u64, u32)>,
    free: Vec<u32>,
}

impl Slots {
    pub fn save(&self) -> SavedSlots {
        let holders = self.slots.iter().map(|(holder, _)| holder.birth()).collect();
        SavedSlots { holders, free: self.free.clone() }
    }

    /// Their places are yet to be set. It gives nothing if the slots do not add up.
    pub fn restore(SavedSlots { holders, free }: SavedSlots) -> Option<Self> {
        if holders.len() > crate::MAX_OBJECTS {
            return None;
        }
        let holders = holders.into_iter().zip(0..);
        let holders = holders.map(|(birth, slot)| Handle::born(birth).in_slot(slot));
        let slots: Vec<_> = holders.map(|holder| (holder, Place::default())).collect();
        let (empty, living): (Vec<Handle>, Vec<Handle>) =
            slots.iter().map(|slot| slot.0).partition(|holder| *holder == Handle::NOBODY);
        let (mut sorted, living) = (free.clone(), BTreeSet::from_iter(living));
        sorted.sort_unstable();
        let adds_up = empty.iter().map(|holder| holder.slot() as u32).eq(sorted)
            && living.len() + free.len() == slots.len();
        adds_up.then_some(Self { slots, free, living, moves: 0 })
    }

    /// Each with its slot.
    pub fn living(&self) -> &BTreeSet<Handle> {
        &self.living
    }

    pub fn len(&self) -> usize {
        self.living.len()
    }

    /// Gives the handle a slot.
    pub fn admit(&mut self, handle: Handle) -> Handle {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push((handle, Place::default()));
            self.slots.len() as u32 - 1
        });
        let handle = handle.in_slot(slot as usize);
        self.slots[slot as usize].0 = handle;
        self.living.insert(handle);
        handle
    }

    /// Takes a handle that `admit` gave.
    pub fn release(&mut self, handle: Handle) {
        self.living.remove(&handle);
        self.slots[handle.slot()].0 = Handle::NOBODY;
        self.free.push(handle.slot() as u32);
        self.moves += 1;
    }

    /// Takes a handle that `admit` gave.
    pub fn set_place(&mut self, handle: Handle, place: Place) {
        self.slots[handle.slot()].1 = place;
        self.moves += 1;
    }

    #[inline]
    pub fn place(&self, handle: Handle) -> Option<Place> {
        match self.slots.get(handle.slot()) {
            Some((holder, place)) if *holder == handle => Some(*place),
            _ => self.living.get(&handle).map(|placed| self.slots[placed.slot()].1),
        }
    }

    #[inline]
    pub fn tenant(&self, slot: usize) -> Option<(Handle, Place)> {
        self.slots.get(slot).copied().filter(|(holder, _)| *holder != Handle::NOBODY)
    }

    pub fn in_order(&self) -> impl Iterator<Item = Place> {
        self.living.iter().map(|handle| self.slots[handle.slot()].1)
    }
}
