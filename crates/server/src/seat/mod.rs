//! Viewers at the controls of vehicles.
//!
//! A viewer's task only notes what it wants. The frame's thread turns that into commands just before
//! each frame, so a paused run is never changed, and a frame has at most one for each vehicle.

mod moves;
mod occupant;
mod seats;
pub(crate) mod socket;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use seats::Seats;

/// The version of the seat's messages.
const FORMAT: u8 = 1;

/// The seats, as both threads have them.
#[derive(Clone, Default)]
pub(crate) struct Shared(Arc<Mutex<Seats>>);

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Seats> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The run's own hold on the seats. Dropping it closes every viewer's socket.
pub(crate) struct Owned(pub Shared);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.lock().close();
    }
}
