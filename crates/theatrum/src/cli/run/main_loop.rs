//! Stepping a world by the clock, and handing each frame to the outputs and the viewer.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use theatrum_core::{Command, Event, EventKind, Value, World};
use theatrum_data::Diagnostics;
use theatrum_record::{FrameTimes, Summary};
use theatrum_server::Server;

use super::lobby::Lobby;
use super::outputs::Outputs;
use super::pacer::Pacer;
use crate::cli::console::{self, Progress};
use crate::cli::profile::Stopwatch;
use crate::cli::session::{Departure, Session};

/// The longest wait without looking for Ctrl-C and new viewers.
pub(super) const LONGEST_NAP: Duration = Duration::from_millis(20);
/// While no frames run, connections are heard and told this often.
const EXCHANGE_PERIOD: Duration = Duration::from_millis(50);
const MOST_WARNINGS: u64 = console::MOST_WARNINGS as u64;

/// Where a run ends, unless a plan ends it sooner.
#[derive(Clone, Copy)]
pub(super) enum Length {
    Open,
    /// From where the clock is once all peers are ready.
    Frames(u64),
    Until(u64),
}

/// One course of a run: until it ends, restarts or goes to another time.
pub(super) struct MainLoop<'a> {
    session: &'a mut Session,
    server: Option<&'a mut Server>,
    outputs: Outputs,
    lobby: &'a Lobby,
    stopwatch: &'a Stopwatch,
    progress: Progress,
    counts: BTreeMap<&'static str, u64>,
    times: FrameTimes,
}

impl<'a> MainLoop<'a> {
    pub fn new(
        session: &'a mut Session,
        server: Option<&'a mut Server>,
        outputs: Outputs,
        lobby: &'a Lobby,
        stopwatch: &'a Stopwatch,
    ) -> Self {
        let label = if session.playback().is_some() { "Playing" } else { "Simulating" };
        let (progress, (counts, times)) = (Progress::new(label, "s"), Default::default());
        Self { session, server, outputs, lobby, stopwatch, progress, counts, times }
    }

    /// Gives a summary if the run has ended. Whatever stops it, the outputs are closed properly.
    pub fn run(mut self, length: &mut Length) -> Result<Option<Summary>, Diagnostics> {
        let mut outcome = self.await_peers().and_then(|()| self.run_frames(length));
        let has_ended = !self.is_elsewhere();
        if has_ended && outcome.is_ok() {
            outcome = Ok(self.outputs.begin_at_end(&mut self.session.editor.simulation)?);
        }
        self.note_bookmarks();
        let Self { session, mut server, outputs, progress, mut counts, times, .. } = self;
        let recorded_hash = session.playback().and_then(|playback| {
            playback.recording().state_hash_at(session.editor.simulation.frame()).ok()?
        });
        let world = match &mut session.departure {
            Some(Departure::Rewound(left)) => Some(&mut **left),
            _ => has_ended.then_some(&mut session.editor.simulation.world),
        };
        let Some(world) = world else {
            return outcome.and(Ok(outputs.close(None).map(|()| None)?));
        };
        count(world.pending_events(), world, &mut counts, &progress);
        if let Some(server) = server.as_mut().filter(|_| has_ended) {
            server.log(world.pending_events(), world.time(), world);
        }
        let mut summary = Summary::new(world, &times, counts);
        recorded_hash.into_iter().for_each(|hash| summary.state_hash = format!("{hash:016x}"));
        let closed = outputs.close(Some((world, &summary)));
        outcome?;
        Ok(closed.map(|()| has_ended.then_some(summary))?)
    }

    fn run_frames(&mut self, length: &mut Length) -> Result<(), Diagnostics> {
        if let Length::Frames(frames) = *length {
            *length = Length::Until(self.world().frame() + frames);
        }
        let recorded = self.session.playback().map(|playback| playback.last_frame());
        let given = if let Length::Until(frame) = *length { Some(frame) } else { None };
        let last_frame = given.into_iter().chain(recorded).min();
        let last_second =
            last_frame.map(|frame| (frame as f64 / self.world().rate()).ceil() as u64);
        let (mut pacer, mut exchanged) = (Pacer::new(Instant::now()), Instant::now());
        // A bar would be drawn in the middle of the rows.
        let shows_progress =
            !(self.outputs.uses_standard_output() && std::io::stdout().is_terminal());
        while !self.is_elsewhere()
            && last_frame.is_none_or(|last| self.world().frame() < last)
            && self.world().ending().is_none()
            && !self.lobby.ends_the_run()
            && !self.outputs.is_unwanted()
        {
            let (world, control) = (self.world(), *self.world().run_control());
            let pace = (!control.is_paused()).then_some(control.pace());
            let wait = pacer.wait(Instant::now(), pace, world.time(), world.dt());
            let nap = if wait == Some(Duration::ZERO) || control.frames_owed() > 0 {
                exchanged = Instant::now();
                self.step()?;
                if shows_progress {
                    self.progress.show(self.world().time() as u64, last_second);
                }
                Duration::ZERO
            } else {
                // A frame that is about to run will do the same.
                if world.is_connected()
                    && exchanged.elapsed() >= EXCHANGE_PERIOD
                    && wait.is_none_or(|wait| wait >= EXCHANGE_PERIOD)
                {
                    exchanged = Instant::now();
                    self.outputs.begin(&mut self.session.editor.simulation)?;
                    self.exchange()?;
                }
                self.outputs.rest(&mut self.session.editor.simulation)?;
                wait.unwrap_or(LONGEST_NAP).min(LONGEST_NAP)
            };
            self.serve(pacer.achieved(), nap);
        }
        Ok(())
    }

    fn world(&self) -> &World {
        &self.session.editor.simulation
    }

    fn is_elsewhere(&self) -> bool {
        self.session.editor.has_restarted || self.session.departure.is_some()
    }

    fn step(&mut self) -> Result<(), Diagnostics> {
        self.server.iter_mut().for_each(|server| server.steer(self.session));
        self.outputs.begin(&mut self.session.editor.simulation)?;
        self.stopwatch.begin_frame(&mut self.session.editor.simulation.world);
        let (frame, began) = (self.world().frame(), Instant::now());
        let warnings = self.session.step()?;
        self.times.add(began.elapsed());
        self.stopwatch.mark("rewinding and debrief");
        warnings.iter().for_each(|warning| self.progress.warn(warning));
        self.hear(frame)?;
        self.outputs.sample(&mut self.session.editor.simulation)?;
        self.stopwatch.mark("outputs");
        if let Some(follower) = &self.lobby.follower
            && (follower.look)(&self.session.editor.simulation, frame as f64 / self.world().rate())
        {
            self.session.lend().into_iter().for_each(&follower.act);
        }
        Ok(())
    }

    fn exchange(&mut self) -> Result<(), Diagnostics> {
        self.session.exchange()?;
        self.hear(self.world().frame())
    }

    fn await_peers(&mut self) -> Result<(), Diagnostics> {
        let mut said = 0;
        while self.world().is_held()
            && self.world().ending().is_none()
            && !self.lobby.ends_the_run()
        {
            self.exchange()?;
            let waiting = |status: &Value| status["sharing"]["waiting_for"].as_u64();
            let missing = self.world().network_status().iter().find_map(waiting).unwrap_or(0);
            if std::mem::replace(&mut said, missing) != missing && missing > 0 {
                let engines = console::counted(missing as usize, "more engine");
                console::note(format_args!("Waiting for {engines} to join."));
            }
            if self.world().is_held() {
                self.serve(0.0, LONGEST_NAP / 2);
            } else {
                let time = self.world().time();
                console::note(format_args!("Started at {time:.1} s on the shared clock."));
            }
        }
        Ok(())
    }

    fn serve(&mut self, achieved_speed: f64, nap: Duration) {
        let Some(server) = &mut self.server else { return std::thread::sleep(nap) };
        server.publish(&self.session.editor.simulation, achieved_speed);
        server.answer(self.session, nap);
        self.lobby.attend(Some((self.session, server)), Duration::ZERO);
        self.note_bookmarks();
    }

    fn note_bookmarks(&mut self) {
        let frame = self.world().frame();
        if self.outputs.is_recording()
            && !self.is_elsewhere()
            && let Some(bookmarks) = self.session.bookmarks.take_news()
        {
            self.outputs.bookmark(bookmarks, frame);
        }
    }

    /// Hands on the events of the frame that began after so many.
    fn hear(&mut self, frame: u64) -> Result<(), Diagnostics> {
        let world: &World = &self.session.editor.simulation;
        count(world.events(), world, &mut self.counts, &self.progress);
        if let Some(server) = &mut self.server {
            server.log(world.events(), frame as f64 / world.rate(), world);
        }
        Ok(self.outputs.log(world.events(), frame, world)?)
    }
}

/// Also prints the first warnings.
fn count(
    events: &[Event],
    world: &World,
    counts: &mut BTreeMap<&'static str, u64>,
    progress: &Progress,
) {
    for event in events {
        let count = counts.entry(event.kind.name()).or_default();
        *count += 1;
        if event.kind == EventKind::WARNING && *count <= MOST_WARNINGS {
            progress.warn(&console::warning_of(event, world));
        } else if event.kind == EventKind::WARNING && *count == MOST_WARNINGS + 1 {
            progress.warn("there are more warnings; --events FILE lists them all");
        }
    }
    world.surface().terrain().take_notes().iter().for_each(|note| progress.warn(note));
}

/// Keeps the viewer up after a run's end, until it is restarted, moved, left or interrupted.
pub(super) fn linger(
    session: &mut Session,
    server: &mut Server,
    lobby: &Lobby,
) -> Result<(), Diagnostics> {
    session.editor.simulation.apply(Command::Pause)?;
    while !session.editor.has_restarted && session.departure.is_none() && !lobby.ends_the_run() {
        session.editor.has_ended = true;
        if session.editor.simulation.is_connected() {
            session.exchange()?;
        }
        server.publish(&session.editor.simulation, 0.0);
        server.answer(session, LONGEST_NAP);
        lobby.attend(Some((session, server)), Duration::ZERO);
    }
    Ok(())
}
