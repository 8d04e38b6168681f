//! A recorder, with what a simulation's DIS connections receive.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use theatrum_core::{Event, Fault, World};
use theatrum_net::dis::wire::{self, Ends, Wire};
use theatrum_record::{Bookmark, Datagram, Recorder, Sampling};

use crate::Simulation;

pub(crate) struct Tape {
    recorder: Recorder,
    tap: Tap,
}

impl Tape {
    /// `path` is where the `file` is. What that holds is kept until the run is known to be fit.
    pub fn start(
        simulation: &mut Simulation,
        (file, path): (File, &Path),
        sampling: Sampling,
    ) -> Result<Self, Fault> {
        let prologue = simulation.prologue()?;
        let recorder = Recorder::start((file, path), &mut simulation.world, prologue, sampling)?;
        *simulation.tap.heard() = Some(Vec::new());
        Ok(Self { recorder, tap: simulation.tap.clone() })
    }

    /// Notes the events of the frame that began after so many, and the traffic that came before it.
    pub fn log(&mut self, events: &[Event], frame: u64) {
        let heard = self.tap.heard().as_mut().map(std::mem::take);
        self.recorder.overhear(heard.unwrap_or_default(), frame);
        self.recorder.log(events, frame);
    }

    pub fn bookmark(&mut self, bookmarks: &[Bookmark], frame: u64) {
        self.recorder.bookmark(bookmarks, frame);
    }

    pub fn capture(&mut self, world: &mut World) -> Result<(), Fault> {
        self.recorder.capture(world).inspect_err(|_| *self.tap.heard() = None)
    }

    /// Waits until all that has been captured is in the file.
    pub fn flush(&mut self) -> Result<(), Fault> {
        self.recorder.flush()
    }

    pub fn sample_period(&self) -> f64 {
        self.recorder.sample_period()
    }

    /// Without its world, or with one that has failed, it ends at its last sample.
    pub fn finish(mut self, world: Option<&mut World>) -> Result<(), Fault> {
        *self.tap.heard() = None;
        let Some(world) = world.filter(|world| !world.has_failed()) else {
            return self.recorder.abandon();
        };
        self.recorder.log(world.pending_events(), world.frame());
        self.recorder.finish(world)
    }
}

/// Copies what wires receive, while there is a recording.
#[derive(Clone, Default)]
pub(crate) struct Tap(Arc<Mutex<Option<Vec<Datagram>>>>);

impl Tap {
    pub fn on<W: Wire>(&self, wire: W) -> Tapped<W> {
        Tapped { wire, tap: self.clone() }
    }

    fn heard(&self) -> MutexGuard<'_, Option<Vec<Datagram>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Tapped<W> {
    wire: W,
    tap: Tap,
}

impl<W: Wire> Wire for Tapped<W> {
    fn now(&self) -> Option<f64> {
        self.wire.now()
    }

    fn receive(&mut self, now: f64, take: &mut dyn FnMut(wire::Datagram<'_>)) -> u64 {
        let Some(heard) = &mut *self.tap.heard() else { return self.wire.receive(now, take) };
        self.wire.receive(now, &mut |datagram| {
            let (from, bytes) =
                (datagram.from.map(|from| from.to_string()), datagram.bytes.to_vec());
            heard.push(Datagram { time: datagram.time, from, bytes: bytes.into() });
            take(datagram);
        })
    }

    fn can_send(&self) -> bool {
        self.wire.can_send()
    }

    fn send(&mut self, datagram: &[u8]) -> std::io::Result<()> {
        self.wire.send(datagram)
    }

    fn breathe(&mut self) {
        self.wire.breathe();
    }

    fn ends(&self) -> Ends {
        self.wire.ends()
    }
}
