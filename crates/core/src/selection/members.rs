//! Which objects a list holds.

use std::sync::{Arc, OnceLock};

use crate::{Handle, Object, Predicate, RowSet, Workers, WorldView};

pub(super) struct Members {
    /// A bit for each slot, which makes coming and going cheap.
    pub slots: Vec<u64>,
    pub count: usize,
    /// The echelon version at the last evaluation.
    pub since: u64,
    /// Worked out when it is first asked for after a change.
    pub in_order: OnceLock<Arc<[Handle]>>,
}

impl Members {
    pub fn contains(&self, object: Handle) -> bool {
        self.slots.get(object.slot() / 64).is_some_and(|word| word >> (object.slot() % 64) & 1 == 1)
    }

    pub fn set(&mut self, object: Handle, is_member: bool) {
        if self.contains(object) != is_member {
            let word = object.slot() / 64;
            self.slots.resize(self.slots.len().max(word + 1), 0);
            self.slots[word] ^= 1 << (object.slot() % 64);
            self.count = if is_member { self.count + 1 } else { self.count - 1 };
            self.in_order.take();
        }
    }

    pub fn evaluate(&mut self, predicate: &Predicate, world: &WorldView, workers: &Workers) {
        let mut pages: Vec<_> = world.pages().map(|page| (page, RowSet::default())).collect();
        let since = std::mem::replace(&mut self.since, world.echelon_version());
        workers.for_each(pages.iter_mut(), |(page, changed)| {
            let differs = |row: &usize| {
                predicate.holds(Object { page, row: *row }, world, since)
                    != self.contains(page.handles[*row])
            };
            (0..page.len()).filter(differs).for_each(|row| changed.insert(row));
        });
        for (page, changed) in pages {
            changed.for_each(|row| self.set(page.handles[row], !self.contains(page.handles[row])));
        }
    }
}
