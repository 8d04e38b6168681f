//! Passing on what happens in one network to another. Objects go by way of the world.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use theatrum_geo::DVec3;

use super::Heights;
use super::pdu::Pdu;

/// More than this wait only at a gate that cannot send.
const MOST_WAITING: usize = 10_000;

/// One connection's side of a gateway.
#[derive(Clone, Default)]
pub struct Gate {
    inbox: Mailbox,
    outbox: Mailbox,
}

/// Its positions are true ones. It has no list while its connection is closed.
#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<Option<Vec<Pdu>>>>);

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Option<Vec<Pdu>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Gate {
    /// The other side of the same gateway.
    #[must_use]
    pub fn opposite(&self) -> Self {
        Self { inbox: self.outbox.clone(), outbox: self.inbox.clone() }
    }

    pub(super) fn set_open(&self, is_open: bool) {
        *self.inbox.lock() = is_open.then(Vec::new);
    }

    pub(super) fn has_open_opposite(&self) -> bool {
        self.outbox.lock().is_some()
    }

    pub(super) fn pass(&self, pdu: &Pdu, heights: Heights) {
        let Some(waiting) = &mut *self.outbox.lock() else { return };
        let mut pdu = match pdu {
            _ if waiting.len() >= MOST_WAITING => return,
            Pdu::Fire(_) | Pdu::Detonation(_) | Pdu::Collision(_) => pdu.clone(),
            Pdu::Start(_) | Pdu::Stop(_) => pdu.clone(),
            _ => return,
        };
        if let Pdu::Detonation(detonation) = &mut pdu {
            // They might not fit a datagram.
            detonation.parameters.clear();
        }
        place_of(&mut pdu).into_iter().for_each(|place| *place = heights.read(*place));
        waiting.push(pdu);
    }

    pub(super) fn collect(&self, heights: Heights) -> Vec<Pdu> {
        let mut pdus = self.inbox.lock().as_mut().map(std::mem::take).unwrap_or_default();
        pdus.iter_mut().filter_map(place_of).for_each(|place| *place = heights.write(*place));
        pdus
    }
}

fn place_of(pdu: &mut Pdu) -> Option<&mut DVec3> {
    match pdu {
        Pdu::Fire(fire) => Some(&mut fire.location),
        Pdu::Detonation(detonation) => Some(&mut detonation.impact.location),
        _ => None,
    }
}
