//! A run as the loop and the viewer have it: live or replayed, with its past, bookmarks and debrief.

mod bookmarks;
mod host;
mod replay;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use theatrum_core::{Error, Fault, World};
use theatrum_record::{Debrief, Past, Playback};

use super::editing::Editor;
use crate::Simulation;
pub(super) use bookmarks::Bookmarks;

pub(super) struct Session {
    pub editor: Editor,
    pub bookmarks: Bookmarks,
    /// Set when the run has gone to another time, for the loop to take.
    pub departure: Option<Departure>,
    course: Course,
    /// Only a viewer has a use for it.
    debrief: Option<Arc<Mutex<Debrief>>>,
}

enum Course {
    Live(Box<Past>),
    Replay(Box<Playback>),
}

pub(super) enum Departure {
    /// With the world that was left.
    Rewound(Box<World>),
    Sought,
}

impl Session {
    /// It keeps no past until it is [served](Self::serve).
    pub fn live(editor: Editor) -> Self {
        let course = Course::Live(past_of(&editor.simulation, 0));
        Self { editor, bookmarks: Bookmarks::default(), departure: None, course, debrief: None }
    }

    /// Its bookmarks are kept beside the `file`.
    pub fn replay((playback, simulation): (Playback, Simulation), file: &Path) -> Self {
        Self {
            editor: Editor::without_text(simulation, replay::unchangeable()),
            bookmarks: Bookmarks::of_replay(playback.recording(), file),
            departure: None,
            course: Course::Replay(Box::new(playback)),
            debrief: None,
        }
    }

    /// Starts to keep what a viewer may ask for. Rewinding may use so many bytes.
    pub fn serve(&mut self, budget: usize) {
        self.debrief = Some(match &mut self.course {
            Course::Live(past) => {
                *past = past_of(&self.editor.simulation, budget);
                let (mut debrief, world) = (Debrief::default(), &self.editor.simulation);
                debrief.observe(&[], world.time(), world);
                debrief.is_complete = true;
                Arc::new(Mutex::new(debrief))
            }
            Course::Replay(playback) => replay::debrief(playback),
        });
    }

    /// What is played, if this is a replay.
    pub fn playback(&self) -> Option<&Playback> {
        match &self.course {
            Course::Live(_) => None,
            Course::Replay(playback) => Some(playback),
        }
    }

    /// The simulation for a host program to change, unless this is a replay.
    pub fn lend(&mut self) -> Option<&mut Simulation> {
        let Course::Live(past) = &mut self.course else { return None };
        past.begin(&mut self.editor.simulation);
        Some(self.editor.lend())
    }

    /// Runs or plays a frame, and gives any warnings.
    pub fn step(&mut self) -> Result<Vec<String>, Error> {
        let (time, world) = (self.editor.simulation.time(), &mut self.editor.simulation.world);
        let refusals = match &mut self.course {
            Course::Live(past) => past.step(world)?,
            Course::Replay(playback) => return Ok(playback.step(world).map(|()| Vec::new())?),
        };
        self.observe(time);
        let warning = |fault: Fault| format!("an order cannot be repeated: {}", fault.cause());
        Ok(refusals.into_iter().map(warning).collect())
    }

    /// Hears and tells the connections, and runs no frame.
    pub fn exchange(&mut self) -> Result<(), Error> {
        self.editor.simulation.world.exchange()?;
        self.observe(self.editor.simulation.time());
        Ok(())
    }

    fn observe(&self, time: f64) {
        if let (Some(debrief), Course::Live(_)) = (&self.debrief, &self.course) {
            lock(debrief).observe(self.editor.simulation.events(), time, &self.editor.simulation);
        }
    }
}

fn past_of(world: &World, budget: usize) -> Box<Past> {
    let mut past = Box::new(Past::new(world, budget));
    if world.is_connected() {
        past.refuse(Fault::new(
            "a connection is open, and other simulators cannot go back with this one",
            "record the run with --record, and go on from any moment with `theatrum run FILE --at TIME`",
        ));
    } else if budget == 0 {
        past.refuse(Fault::new("this run keeps no past", "run it without --rewind-memory 0"));
    }
    past
}

fn lock(debrief: &Mutex<Debrief>) -> MutexGuard<'_, Debrief> {
    debrief.lock().unwrap_or_else(PoisonError::into_inner)
}
