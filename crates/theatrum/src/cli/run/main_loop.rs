//! Stepping a world by the clock, and handing each frame to the outputs and the viewer.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use theatrum_core::{Command, Error, Event, EventKind, Value, World};
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::{FrameTimes, Summary};
use theatrum_server::Server;

use super::interrupt::Interrupt;
use super::outputs::Outputs;
use super::pacer::Pacer;
use crate::cli::console::{self, Progress};
use crate::cli::editing::Editor;

/// The longest wait without looking for Ctrl-C and new viewers.
const LONGEST_NAP: Duration = Duration::from_millis(20);
/// While no frames run, connections are heard and told this often.
const EXCHANGE_PERIOD: Duration = Duration::from_millis(50);
const MOST_WARNINGS: u64 = console::MOST_WARNINGS as u64;

pub(super) struct MainLoop<'a> {
    editor: &'a mut Editor,
    listeners: Listeners<'a>,
}

struct Listeners<'a> {
    server: Option<&'a mut Server>,
    outputs: Outputs,
    progress: Progress,
    counts: BTreeMap<&'static str, u64>,
}

impl<'a> MainLoop<'a> {
    pub fn new(editor: &'a mut Editor, server: Option<&'a mut Server>, outputs: Outputs) -> Self {
        let progress = Progress::new("Simulating", "s");
        Self { editor, listeners: Listeners { server, outputs, progress, counts: BTreeMap::new() } }
    }

    /// `frames` are counted from where the clock is once all peers are ready. A run that is
    /// restarted has no summary.
    pub fn run(
        self,
        frames: Option<u64>,
        interrupt: &Interrupt,
    ) -> Result<Option<Summary>, Diagnostics> {
        let Self { editor, mut listeners } = self;
        let mut outcome = listeners.await_peers(editor, interrupt)?;
        let mut world: &mut World = &mut editor.simulation;
        let (last_frame, mut exchanged) =
            (frames.map(|frames| world.frame() + frames), Instant::now());
        let (mut pacer, mut times) = (Pacer::new(Instant::now()), FrameTimes::default());
        let last_second = last_frame.map(|frame| (frame as f64 / world.rate()).ceil() as u64);
        // A bar would be drawn in the middle of the rows.
        let shows_progress =
            !(listeners.outputs.uses_standard_output() && std::io::stdout().is_terminal());
        // Until a frame runs, an edit may change how the world starts.
        let mut has_begun = false;
        while outcome.is_ok()
            && last_frame != Some(world.frame())
            && world.ending().is_none()
            && !interrupt.is_raised()
            && !listeners.outputs.is_unwanted()
        {
            let control = *world.control();
            let pace = (!control.is_paused()).then_some(control.pace());
            let wait = pacer.wait(Instant::now(), pace, world.time(), world.dt());
            let nap = if wait == Some(Duration::ZERO) || control.frames_owed() > 0 {
                if !std::mem::replace(&mut has_begun, true) {
                    listeners.outputs.sample(world)?;
                }
                let (time, began) = (world.time(), Instant::now());
                outcome = world.step();
                if outcome.is_err() {
                    break;
                }
                times.add(began.elapsed());
                exchanged = began;
                listeners.hear(world.events(), time, world)?;
                listeners.outputs.sample(world)?;
                if shows_progress {
                    listeners.progress.show(world.time() as u64, last_second);
                }
                Duration::ZERO
            } else {
                // A frame that is about to run will do the same.
                if world.is_connected()
                    && exchanged.elapsed() >= EXCHANGE_PERIOD
                    && wait.is_none_or(|wait| wait >= EXCHANGE_PERIOD)
                {
                    (exchanged, outcome) = (Instant::now(), listeners.exchange(world)?);
                }
                listeners.outputs.flush()?;
                wait.unwrap_or(LONGEST_NAP).min(LONGEST_NAP)
            };
            listeners.serve(editor, pacer.achieved(), nap);
            if editor.has_restarted {
                return Ok(None);
            }
            world = &mut editor.simulation;
        }

        if !has_begun {
            listeners.outputs.sample(world)?;
        }
        listeners.hear(world.pending_events(), world.time(), world)?;
        let summary = Summary::new(world, &times, listeners.counts);
        listeners.outputs.close(&summary)?;
        Ok(outcome.map(|()| Some(summary))?)
    }
}

/// Keeps the viewer up after a run's end, until it is restarted or interrupted.
pub(super) fn await_restart(
    editor: &mut Editor,
    server: &mut Server,
    interrupt: &Interrupt,
) -> Result<(), Error> {
    let reason = if editor.is_unsaved() { ", and there are unsaved changes" } else { "" };
    console::note(format_args!("The run has ended{reason}. The viewer stays open until Ctrl-C."));
    editor.simulation.apply(Command::Pause)?;
    while !editor.has_restarted && !interrupt.is_raised() {
        editor.has_ended = true;
        if editor.simulation.is_connected() {
            editor.simulation.exchange()?;
        }
        server.publish(&editor.simulation, 0.0);
        server.answer(editor, LONGEST_NAP);
    }
    Ok(())
}

impl Listeners<'_> {
    /// The inner error is the run's own, after which the outputs are still closed properly.
    fn await_peers(
        &mut self,
        editor: &mut Editor,
        interrupt: &Interrupt,
    ) -> Result<Result<(), Error>, Diagnostic> {
        let mut said = 0;
        while editor.simulation.is_held()
            && editor.simulation.ending().is_none()
            && !interrupt.is_raised()
        {
            let world = &mut editor.simulation;
            let outcome = self.exchange(world)?;
            if outcome.is_err() {
                return Ok(outcome);
            }
            let waiting = |status: &Value| status["sharing"]["waiting_for"].as_u64();
            let missing = world.network_status().iter().find_map(waiting).unwrap_or(0);
            if std::mem::replace(&mut said, missing) != missing && missing > 0 {
                console::note(format_args!(
                    "Waiting for {} to join.",
                    console::counted(missing as usize, "more engine")
                ));
            }
            if world.is_held() {
                self.serve(editor, 0.0, LONGEST_NAP / 2);
            } else {
                console::note(format_args!(
                    "Started at {:.1} s on the shared clock.",
                    world.time()
                ));
            }
        }
        Ok(Ok(()))
    }

    fn exchange(&mut self, world: &mut World) -> Result<Result<(), Error>, Diagnostic> {
        let outcome = world.exchange();
        if outcome.is_ok() {
            self.hear(world.events(), world.time(), world)?;
        }
        Ok(outcome)
    }

    fn serve(&mut self, editor: &mut Editor, achieved_speed: f64, nap: Duration) {
        match &mut self.server {
            Some(server) => {
                server.publish(&editor.simulation, achieved_speed);
                server.answer(editor, nap);
            }
            None => std::thread::sleep(nap),
        }
    }

    fn hear(&mut self, events: &[Event], time: f64, world: &World) -> Result<(), Diagnostic> {
        for event in events {
            let count = self.counts.entry(event.kind.name()).or_default();
            *count += 1;
            if event.kind == EventKind::WARNING && *count <= MOST_WARNINGS {
                self.progress.warn(&console::warning_of(event, world));
            } else if event.kind == EventKind::WARNING && *count == MOST_WARNINGS + 1 {
                self.progress.warn("there are more warnings; --events FILE lists them all");
            }
        }
        world.surface().terrain().take_notes().iter().for_each(|note| self.progress.warn(note));
        if let Some(server) = &mut self.server {
            server.log(events, time, world);
        }
        self.outputs.log(events, time, world)
    }
}
