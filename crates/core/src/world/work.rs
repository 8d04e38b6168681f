//! A budget for long work, such as finding paths. It is counted in units of work and not in time, so
//! that no frame stalls and the result does not depend on the machine.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::WorldView;
use crate::Handle;

/// A unit is about one sample of the terrain.
const UNITS_A_SECOND: f64 = 1.5e6;
/// At least this many objects are served in a frame, so that one long task holds up no other.
const SHARES: u32 = 4;

/// First come, first served. An object keeps its place until it asks for nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct WorkQueue {
    /// By ticket, each with the units that it wants.
    waiting: BTreeMap<u64, (Handle, u32)>,
    #[serde(skip)]
    tickets: BTreeMap<Handle, u64>,
    /// For the frame in hand.
    grants: Vec<(Handle, u32)>,
}

impl WorkQueue {
    /// Makes one that was saved whole again.
    pub fn revived(mut self) -> Self {
        self.tickets =
            self.waiting.iter().map(|(ticket, (object, _))| (*object, *ticket)).collect();
        self
    }

    pub fn ask(&mut self, object: Handle, units: u32) {
        if units > 0 {
            let last = self.waiting.last_key_value().map_or(0, |(ticket, _)| *ticket);
            self.waiting.insert(*self.tickets.entry(object).or_insert(last + 1), (object, units));
        } else if let Some(ticket) = self.tickets.remove(&object) {
            self.waiting.remove(&ticket);
        }
    }

    /// Shares out the next frame's budget.
    pub fn share_out(&mut self, dt: f64) {
        let mut left = (UNITS_A_SECOND * dt) as u32;
        let most = left / SHARES;
        self.grants.clear();
        for (object, wanted) in self.waiting.values() {
            let Some(rest) = left.checked_sub(most.min(*wanted)) else { break };
            self.grants.push((*object, left - rest));
            left = rest;
        }
        self.grants.sort_unstable();
    }
}

impl WorldView {
    pub(crate) fn work_granted_to(&self, object: Handle) -> u32 {
        let grants = &self.work_queue.grants;
        grants.binary_search_by_key(&object, |grant| grant.0).map_or(0, |index| grants[index].1)
    }
}
