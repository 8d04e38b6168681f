//! Knowing what a gateway has passed on, should it come back.

use std::collections::BTreeMap;

use theatrum_core::NetworkId;

use super::sender_of;
use crate::dis::pdu::Pdu;

/// Seconds for which another gateway may go on repeating what we no longer do.
const MEMORY: f64 = 15.0;

#[derive(Default)]
pub(in crate::dis) struct Echoes {
    /// Until when traffic under each identity is an echo.
    expected: BTreeMap<NetworkId, f64>,
    pruned: f64,
}

impl Echoes {
    pub fn expect_of(&mut self, pdu: &Pdu, now: f64) {
        let until = self.expected.entry(sender_of(pdu)).or_insert(now);
        *until = until.max(now + MEMORY);
    }

    /// Each object comes with whether it is passed on from now, or no longer.
    pub fn follow(&mut self, objects: impl Iterator<Item = (NetworkId, bool)>, now: f64) {
        let until = |is_relayed| if is_relayed { f64::INFINITY } else { now + MEMORY };
        self.expected.extend(objects.map(|(id, is_relayed)| (id, until(is_relayed))));
        if now - self.pruned > MEMORY {
            self.expected.retain(|_, until| *until > now);
            self.pruned = now;
        }
    }

    pub fn is_one(&self, sender: NetworkId, now: f64) -> bool {
        self.expected.get(&sender).is_some_and(|until| *until > now)
    }
}
