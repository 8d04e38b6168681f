//! Two simulations in one program, joined with no protocol at all.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use theatrum_core::{Connection, Fault, NetworkId, News, Outgoing, RemoteState, World};

/// The latest unread news of each object. So a simulation that is not stepped costs its peer no
/// more memory as time goes on.
#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<BTreeMap<NetworkId, News>>>);

impl Mailbox {
    fn open(&self) -> MutexGuard<'_, BTreeMap<NetworkId, News>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One end of a connection in memory. Each frame it passes on what has changed, exactly.
///
/// The two simulations need different application numbers, and may be on different threads.
pub struct MemoryConnection {
    inbox: Mailbox,
    outbox: Mailbox,
    sent: BTreeMap<NetworkId, RemoteState>,
}

impl MemoryConnection {
    /// The two ends: give one to each simulation's `connect`.
    pub fn pair() -> (Self, Self) {
        let end = |inbox: &Mailbox, outbox: &Mailbox| Self {
            inbox: inbox.clone(),
            outbox: outbox.clone(),
            sent: BTreeMap::new(),
        };
        let (here, there) = (Mailbox::default(), Mailbox::default());
        (end(&here, &there), end(&there, &here))
    }
}

impl Connection for MemoryConnection {
    fn receive(&mut self, _: &World, news: &mut Vec<News>) -> Result<(), Fault> {
        news.extend(std::mem::take(&mut *self.inbox.open()).into_values());
        Ok(())
    }

    fn send(&mut self, frame: &Outgoing<'_>) -> Result<(), Fault> {
        let mut outbox = self.outbox.open();
        let removed = frame.removed().map(|object| object.identity().network_id());
        outbox.extend(
            removed.filter(|id| self.sent.remove(id).is_some()).map(|id| (id, News::Gone(id))),
        );
        for state in frame.published().map(|object| RemoteState::of(object, frame)) {
            if self.sent.get(&state.id) != Some(&state) {
                self.sent.insert(state.id, state.clone());
                outbox.insert(state.id, News::State(Box::new(state)));
            }
        }
        Ok(())
    }

    fn close(&mut self, _: &World) {
        self.outbox
            .open()
            .extend(std::mem::take(&mut self.sent).into_keys().map(|id| (id, News::Gone(id))));
    }
}
