//! Carrying reports between the simulation's thread and a federate's, so that no call on the RTI
//! can hold up a frame. This is the only thread and the only clock.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use theatrum_core::Fault;
use theatrum_rti::{Api, Rti};

use super::fom_files::no_scratch;
use super::{Delivery, Dispatch, Federate, Settings};
use crate::clock::Clock;

/// How long the federate sleeps when it has nothing to do. No API can wake it for a callback.
const NAP: Duration = Duration::from_millis(3);
/// How long an RTI that has stopped answering can hold up the end of a run.
const LONGEST_FAREWELL: Duration = Duration::from_secs(3);
/// Past this many reports that have not been collected, the federate keeps only the latest.
const MOST_UNCOLLECTED: usize = 50_000;
/// An RTI that is this many of our reports behind will not catch up.
const MOST_UNSENT: usize = 1_000_000;

/// Takes a connection's reports to its federate and back, and tells the time. Dropping it resigns.
pub trait Courier: Send + 'static {
    /// That of the RTI.
    fn api(&self) -> Api;

    /// Seconds by the wall clock, from any start.
    fn now(&self) -> f64;

    /// Does not wait for the RTI.
    fn post(&mut self, dispatch: Dispatch);

    /// Nor does this.
    fn collect(&mut self) -> Delivery;
}

/// A federate on a thread of its own.
pub struct Thread {
    api: Api,
    clock: Clock,
    desk: Arc<Desk>,
    thread: std::thread::Thread,
    /// Hangs up when the thread ends.
    line: Receiver<Joined>,
    pulse: Arc<AtomicU64>,
    patience: f64,
    /// The pulse and the time at the last collection, and for how many seconds it has stood still.
    last_look: (u64, f64),
    stalled: f64,
    is_given_up: bool,
}

type Joined = Result<(Api, Arc<AtomicU64>), Fault>;

#[derive(Default)]
struct Desk(Mutex<Trays>);

#[derive(Default)]
struct Trays {
    outgoing: Vec<Dispatch>,
    unsent: usize,
    incoming: Delivery,
    is_closing: bool,
}

impl Desk {
    /// It is never held during a call on the RTI.
    fn open(&self) -> MutexGuard<'_, Trays> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Thread {
    /// Waits until the federate has joined. `open` is called on its thread.
    pub fn join(
        open: impl FnOnce() -> Result<Box<dyn Rti>, Fault> + Send + 'static,
        settings: &Settings,
        application: (u16, u16),
    ) -> Result<Self, Fault> {
        let (clock, desk) = (Clock::start(), Arc::<Desk>::default());
        let ((answer, line), its_desk, its_settings) = (channel(), desk.clone(), settings.clone());
        // It is removed from here, since the thread may never return.
        let scratch = tempfile::tempdir().map_err(no_scratch)?;
        let folder = scratch.path().to_owned();
        let work = move || match open()
            .and_then(|rti| Federate::join(rti, &its_settings, application, &folder))
        {
            Ok(federate) if answer.send(Ok((federate.api(), federate.pulse()))).is_ok() => {
                serve(federate, &its_desk, clock);
            }
            Ok(_unwanted) => {}
            Err(fault) => drop(answer.send(Err(fault))),
        };
        let thread =
            std::thread::Builder::new().name("hla".into()).spawn(work).map_err(|error| {
                Fault::new(format!("no thread can be started for HLA: {error}"), "free some memory")
            })?;
        let patience = settings.patience.0;
        let (api, pulse) =
            line.recv_timeout(Duration::from_secs_f64(patience)).map_err(|_| {
                desk.open().is_closing = true;
                let remedy =
                    "check that it is running and that --hla-rti names it, or raise hla.patience";
                Fault::new(format!("the RTI has not answered in {patience} s"), remedy)
            })??;
        let (thread, last_look) = (thread.thread().clone(), (0, clock.now()));
        Ok(Self {
            api,
            clock,
            desk,
            thread,
            line,
            pulse,
            patience,
            last_look,
            stalled: 0.0,
            is_given_up: false,
        })
    }

    fn has_stalled(&mut self) -> bool {
        let look = (self.pulse.load(Ordering::Relaxed), self.now());
        let (pulse, time) = std::mem::replace(&mut self.last_look, look);
        // A long gap may be one in which the whole process was stopped.
        self.stalled = if pulse == look.0 { self.stalled + (look.1 - time).min(1.0) } else { 0.0 };
        self.stalled > self.patience
    }
}

fn serve(mut federate: Federate, desk: &Desk, clock: Clock) {
    loop {
        let (dispatches, is_closing) = {
            let mut trays = desk.open();
            trays.unsent = 0;
            (std::mem::take(&mut trays.outgoing), trays.is_closing)
        };
        dispatches.into_iter().for_each(|dispatch| federate.tell(dispatch));
        let is_busy = federate.listen(&|| clock.now());
        let mut trays = desk.open();
        if trays.incoming.reports.len() < MOST_UNCOLLECTED || federate.is_lost() {
            federate.deliver(clock.now(), &mut trays.incoming);
        }
        drop(trays);
        if is_closing || federate.is_lost() {
            return;
        } else if !is_busy {
            std::thread::park_timeout(NAP);
        }
    }
}

impl Courier for Thread {
    fn api(&self) -> Api {
        self.api
    }

    fn now(&self) -> f64 {
        self.clock.now()
    }

    fn post(&mut self, dispatch: Dispatch) {
        let mut trays = self.desk.open();
        trays.unsent += dispatch.reports.len();
        trays.outgoing.push(dispatch);
        self.thread.unpark();
    }

    fn collect(&mut self) -> Delivery {
        let has_stalled = self.has_stalled();
        let mut trays = self.desk.open();
        let mut delivery = std::mem::take(&mut trays.incoming);
        if has_stalled {
            delivery.loss.get_or_insert(format!("it has not answered in {} s", self.patience));
        } else if trays.unsent > MOST_UNSENT {
            delivery.loss.get_or_insert("it does not keep up with our updates".into());
        }
        if delivery.loss.is_some() {
            // Should it wake, it resigns.
            (self.is_given_up, trays.is_closing, trays.outgoing) = (true, true, Vec::new());
        }
        delivery
    }
}

impl Drop for Thread {
    /// Waits for the federate to resign, for as long as it gets anywhere. Otherwise it is left behind.
    fn drop(&mut self) {
        self.desk.open().is_closing = true;
        self.thread.unpark();
        let wait = LONGEST_FAREWELL.min(Duration::from_secs_f64(self.patience));
        let mut pulse = self.pulse.load(Ordering::Relaxed);
        while !self.is_given_up
            && matches!(self.line.recv_timeout(wait), Err(RecvTimeoutError::Timeout))
        {
            let before = std::mem::replace(&mut pulse, self.pulse.load(Ordering::Relaxed));
            self.is_given_up = pulse == before;
        }
    }
}
