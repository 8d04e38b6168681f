//! The files that a run writes. Each set of them describes one course of it.

mod claim;
mod saver;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use theatrum_core::{Event, Fault, World, WorldView};
use theatrum_data::Diagnostic;
use theatrum_record::{Bookmark, Sampling, Summary, Tracks, write_events};

use crate::Simulation;
use crate::cli::console::{self, unwritable};
use crate::cli::flags::OutputOptions;
use crate::tape::Tape;
use claim::{Claim, claim_all};
use saver::Saver;

#[derive(Default)]
pub(super) struct Outputs {
    names: OutputOptions,
    /// Whether the files are to have a number, and are opened only if a frame runs.
    is_sequel: bool,
    has_begun: bool,
    tracks: Option<(PathBuf, Tracks<Box<dyn Write>>)>,
    events: Option<(PathBuf, BufWriter<Box<dyn Write>>)>,
    summary: Option<Claim>,
    recording: Option<Claim>,
    tape: Option<(PathBuf, Tape)>,
    saver: Option<Saver>,
    reader_has_gone: bool,
}

impl Outputs {
    /// Replaces no file unless all can be written, and none is among the `inputs`.
    pub fn open(names: &OutputOptions, inputs: &[PathBuf]) -> Result<Self, Diagnostic> {
        let [tracks, events, summary, recording] = claim_all(names, inputs)?;
        Ok(Self {
            names: names.clone(),
            tracks: tracks
                .map(|claim| start(claim, |out| Tracks::new(out, names.tracks_every)))
                .transpose()?,
            events: events.map(|claim| start(claim, |out| Ok(BufWriter::new(out)))).transpose()?,
            summary,
            recording,
            ..Self::default()
        })
    }

    /// For a run that has been restarted. It replaces the files, but never a recording.
    pub fn reopen(names: &OutputOptions, inputs: &[PathBuf]) -> Result<Self, Diagnostic> {
        let is_used = |path: &&PathBuf| path.metadata().is_ok_and(|about| about.len() > 0);
        let Some(used) = names.record.as_ref().filter(is_used) else {
            return Self::open(names, inputs);
        };
        let alone =
            OutputOptions { record: Some(used.clone()), ..OutputOptions::default() }.numbered();
        announce("The new run is recorded in", &alone);
        Self::open(&OutputOptions { record: alone.record, ..names.clone() }, inputs)
    }

    /// For a run that has been rewound. The files so far are kept, and the next have a number.
    pub fn sequel(names: &OutputOptions) -> Self {
        Self { names: names.clone(), is_sequel: true, ..Self::default() }
    }

    pub fn uses_standard_output(&self) -> bool {
        self.names.files().any(|file| file == claim::STANDARD_OUTPUT)
    }

    /// Whether an output goes into a pipe whose reader has had enough, as `head` does.
    pub fn is_unwanted(&self) -> bool {
        self.reader_has_gone
    }

    /// Takes the world as it starts, unless that has been done. Until then, an edit may change it.
    pub fn begin(&mut self, simulation: &mut Simulation) -> Result<(), Diagnostic> {
        if self.has_begun {
            return Ok(());
        } else if self.is_sequel {
            *self = Self::open(&self.names.numbered(), &simulation.input_files)?;
            announce("This branch is written to", &self.names);
        }
        self.has_begun = true;
        if let Some(file) = &self.names.save {
            let setup = simulation.setup().map_err(|fault| about(file, fault))?;
            self.saver = Some(Saver::new(file.clone(), self.names.save_every, setup, simulation));
        }
        if let Some(Claim { path, file: Some(file), .. }) = self.recording.take() {
            let sampling =
                Sampling { samples: self.names.record_every, checks: self.names.record_checks };
            let tape = Tape::start(simulation, (file, &path), sampling);
            self.tape = Some((path.clone(), tape.map_err(|fault| about(&path, fault))?));
        }
        self.sample(simulation)
    }

    /// Like `begin`, when no frame will run. A sequel then leaves no files.
    pub fn begin_at_end(&mut self, simulation: &mut Simulation) -> Result<(), Diagnostic> {
        if self.is_sequel { Ok(()) } else { self.begin(simulation) }
    }

    /// To be called after each frame.
    pub fn sample(&mut self, world: &mut World) -> Result<(), Diagnostic> {
        write(&mut self.tracks, &mut self.reader_has_gone, |tracks| tracks.sample(world))?;
        self.keep(world)
    }

    /// Takes the events of the frame that began after so many.
    pub fn log(
        &mut self,
        events: &[Event],
        frame: u64,
        world: &WorldView,
    ) -> Result<(), Diagnostic> {
        self.tape.iter_mut().for_each(|(_, tape)| tape.log(events, frame));
        self.write_events(events, frame, world)
    }

    /// Whether there is a recording yet to take bookmarks.
    pub fn is_recording(&self) -> bool {
        self.tape.is_some()
    }

    pub fn bookmark(&mut self, bookmarks: &[Bookmark], frame: u64) {
        self.tape.iter_mut().for_each(|(_, tape)| tape.bookmark(bookmarks, frame));
    }

    /// To be called while no frames run.
    pub fn rest(&mut self, world: &mut World) -> Result<(), Diagnostic> {
        self.flush()?;
        self.keep(world)
    }

    /// Closes every file even if one fails. Without its world, a run has no summary and no last save.
    pub fn close(mut self, mut end: Option<(&mut World, &Summary)>) -> Result<(), Diagnostic> {
        let saved = self.saver.take().map(|saver| saver.finish(end.as_ref().map(|end| &*end.0)));
        let recorded = self.tape.take().map(|(path, tape)| {
            tape.finish(end.as_mut().map(|end| &mut *end.0)).map_err(|fault| about(&path, fault))
        });
        let written = match end {
            Some((world, summary)) => self.write_end(world, summary),
            None => self.flush(),
        };
        saved.into_iter().chain(recorded).chain([written]).collect()
    }

    fn write_end(&mut self, world: &World, summary: &Summary) -> Result<(), Diagnostic> {
        self.write_events(world.pending_events(), world.frame(), world)?;
        self.flush()?;
        let mut out = self.summary.take().map(|claim| start(claim, Ok)).transpose()?;
        write(&mut out, &mut self.reader_has_gone, |out| {
            writeln!(out, "{}", serde_json::to_string_pretty(summary)?)
        })
    }

    fn write_events(
        &mut self,
        events: &[Event],
        frame: u64,
        world: &WorldView,
    ) -> Result<(), Diagnostic> {
        write(&mut self.events, &mut self.reader_has_gone, |out| {
            write_events(out, events, frame as f64 / world.rate(), world)
        })
    }

    fn keep(&mut self, world: &mut World) -> Result<(), Diagnostic> {
        if let Some((path, mut tape)) = self.tape.take() {
            tape.capture(world).map_err(|fault| about(&path, fault))?;
            self.tape = Some((path, tape));
        }
        self.saver.as_mut().map_or(Ok(()), |saver| saver.save_if_due(world))
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        write(&mut self.tracks, &mut self.reader_has_gone, Tracks::flush)?;
        write(&mut self.events, &mut self.reader_has_gone, BufWriter::flush)
    }
}

fn about(file: &Path, fault: Fault) -> Diagnostic {
    Diagnostic::from(fault).in_file(file.display())
}

fn announce(words: &str, names: &OutputOptions) {
    let files: Vec<_> = names.files().map(|file| file.display().to_string()).collect();
    if !files.is_empty() {
        console::note(format_args!("{words} {}.", files.join(", ")));
    }
}

fn start<W>(
    claim: Claim,
    wrap: impl FnOnce(Box<dyn Write>) -> io::Result<W>,
) -> Result<(PathBuf, W), Diagnostic> {
    let path = claim.path.clone();
    let writer = claim.into_writer().and_then(wrap).map_err(|error| unwritable(&path, &error))?;
    Ok((path, writer))
}

fn write<W>(
    output: &mut Option<(PathBuf, W)>,
    reader_has_gone: &mut bool,
    work: impl FnOnce(&mut W) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let Some((path, writer)) = output else { return Ok(()) };
    match work(writer) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            (*output, *reader_has_gone) = (None, true)
        }
        result => result.map_err(|error| unwritable(path, &error))?,
    }
    Ok(())
}
