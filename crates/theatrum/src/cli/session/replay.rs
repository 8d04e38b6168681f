//! What only a replay does.

use std::sync::{Arc, Mutex, Weak};

use theatrum_core::{Fault, Workers};
use theatrum_record::{Basis, Debrief, Playback, Recording};

use super::lock;

pub(super) fn unchangeable() -> Fault {
    Fault::new(
        "this is a replay, which cannot be changed",
        "go on from any moment of a recording with `theatrum run FILE --at TIME`",
    )
}

/// One that another thread fills, from the whole recording.
pub(super) fn debrief(playback: &Playback) -> Arc<Mutex<Debrief>> {
    let (debrief, recording) = (Arc::<Mutex<Debrief>>::default(), playback.recording().clone());
    let (wanted, mut basis) = (Arc::downgrade(&debrief), playback.basis().clone());
    // Playing has the other threads. Peers' objects stay theirs, whatever is sent.
    (basis.settings.workers, basis.casting.owns_all) = (Workers::default(), false);
    std::thread::spawn(move || {
        // Damage ends it early, and playing tells of that.
        drop(read_through(&recording, &basis, &wanted));
        wanted.upgrade().inspect(|debrief| lock(debrief).is_complete = true);
    });
    debrief
}

fn read_through(
    recording: &Recording,
    basis: &Basis,
    wanted: &Weak<Mutex<Debrief>>,
) -> Result<(), Fault> {
    let (mut playback, mut world) = Playback::at(recording, basis, 0)?;
    wanted.upgrade().inspect(|debrief| lock(debrief).observe(&[], world.time(), &world));
    while let Some(debrief) = wanted.upgrade() {
        if world.frame() >= recording.last_frame() {
            lock(&debrief).observe(world.pending_events(), world.time(), &world);
            break;
        }
        playback.skim(&mut world)?;
        let began = (world.frame() - 1) as f64 / world.rate();
        lock(&debrief).observe(world.events(), began, &world);
    }
    Ok(())
}
