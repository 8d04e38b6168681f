//! Where a simulation is kept between calls, and how threads take turns with it.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::{Failure, Outcome};
use crate::running::Running;
use crate::{loan, lock};

/// The thread that has the simulation may be waiting for this one, so no wait is for ever.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Home {
    room: Mutex<Room>,
    changed: Condvar,
    process: Process,
}

#[derive(Default)]
struct Room {
    running: Option<Box<Running>>,
    user: Option<ThreadId>,
    queue: VecDeque<ThreadId>,
}

/// A simulation that one thread has to itself. Dropping this puts it back.
pub struct Visit<'a> {
    home: &'a Home,
    running: Option<Box<Running>>,
}

/// A child of `fork` has none of its parent's threads, and would wait for them for ever.
#[derive(Clone, Copy)]
pub struct Process(u32);

impl Process {
    pub fn this() -> Self {
        Self(std::process::id())
    }

    pub fn check(self) -> Outcome {
        let cause = "this simulation belongs to the process that this one was forked from";
        let refusal = || Failure::new("BusyError", cause, "load it in this process");
        if self.0 == std::process::id() { Ok(()) } else { Err(refusal()) }
    }
}

impl Home {
    pub fn new(running: Running) -> Self {
        let room = Room { running: Some(Box::new(running)), ..Room::default() };
        Self { room: Mutex::new(room), changed: Condvar::new(), process: Process::this() }
    }

    pub fn visit(&self, py: Python<'_>) -> Outcome<Visit<'_>> {
        self.process.check()?;
        self.visit_from_this_process(py)
    }

    pub fn visit_from_this_process(&self, py: Python<'_>) -> Outcome<Visit<'_>> {
        let me = thread::current().id();
        let mut room = lock(&self.room);
        if room.user == Some(me) || (room.user.is_some() && loan::is_open()) {
            drop(room);
            return Err(Failure::new(
                "BusyError",
                "a simulation cannot be used by the code that it is running",
                "read through `tick.world` or `object.world`, and change things through `tick`",
            ));
        }
        let running = if room.user.is_none() && room.queue.is_empty() {
            room.user = Some(me);
            let running = room.running.take();
            drop(room);
            running
        } else {
            room.queue.push_back(me);
            drop(room);
            py.detach(|| self.await_turn(me)).ok_or_else(|| {
                let cause = format!("another thread has had this simulation for {PATIENCE:?}");
                Failure::new("BusyError", cause, "try again, or give each thread its own fork")
            })?
        };
        let visit = Visit { home: self, running };
        if visit.running.is_some() {
            return Ok(visit);
        }
        let cause = "this simulation is closed, or an application has it";
        Err(Failure::new("StaleError", cause, "use the one that the application gives you"))
    }

    /// Fills a home that [`Visit::take`] left empty.
    pub fn put(&self, running: Box<Running>) {
        lock(&self.room).running = Some(running);
    }

    fn await_turn(&self, me: ThreadId) -> Option<Option<Box<Running>>> {
        let must_wait = |room: &mut Room| room.user.is_some() || room.queue.front() != Some(&me);
        let (mut room, _) =
            (self.changed.wait_timeout_while(lock(&self.room), PATIENCE, must_wait))
                .unwrap_or_else(PoisonError::into_inner);
        let is_in_vain = must_wait(&mut room);
        room.queue.retain(|thread| *thread != me);
        if is_in_vain {
            self.changed.notify_all();
            return None;
        }
        room.user = Some(me);
        Some(room.running.take())
    }
}

impl Visit<'_> {
    /// Leaves the home empty.
    pub fn take(mut self) -> Box<Running> {
        self.running.take().expect("a visit has a simulation")
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        let mut room = lock(&self.home.room);
        (room.running, room.user) = (self.running.take().or(room.running.take()), None);
        if !room.queue.is_empty() {
            self.home.changed.notify_all();
        }
    }
}

impl Deref for Visit<'_> {
    type Target = Running;

    fn deref(&self) -> &Running {
        self.running.as_ref().expect("a visit has a simulation")
    }
}

impl DerefMut for Visit<'_> {
    fn deref_mut(&mut self) -> &mut Running {
        self.running.as_mut().expect("a visit has a simulation")
    }
}
