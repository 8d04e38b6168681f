//! `theatrum export`.

use std::io;
use std::path::{Path, PathBuf};

use theatrum_core::{Fault, WorldSettings};
use theatrum_data::Diagnostics;
use theatrum_record::{Checkpoint, Export, Format, check_replaceable, replace_file, rounded};

use super::console::{self, Progress, unwritable};
use super::run::{Interrupt, Watch};
use super::session::Bookmarks;
use super::{acmi, inspect, values};
use crate::SimulationBuilder;
use crate::replaying::{self, Stage};
use crate::resuming::in_file;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Options {
    /// A file that --record wrote, or a Tacview ACMI file
    recording: PathBuf,
    /// The file to write: .csv (tracks), .jsonl (events), .geojson, .acmi or .zip.acmi
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Simulated time between the tracks' samples
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = values::period)]
    tracks_every: f64,
}

pub(super) fn run(builder: &SimulationBuilder, options: &Options) -> Result<(), Diagnostics> {
    let Options { recording: input, output, tracks_every: every } = options;
    let format = format_of(output, input).map_err(|fault| in_file(fault, Some(output)))?;
    refuse_other_files(input).map_err(|fault| in_file(fault, Some(input)))?;
    check_replaceable(output).map_err(|error| unwritable(output, &error))?;

    let converted = acmi::recognises(input)
        .then(|| acmi::convert(builder, input, &Watch::default()))
        .transpose()?;
    let recording = converted.as_ref().map_or(&**input, |converted| converted.path());
    // Heights are recorded, so the terrain need not be there.
    let stage = Stage { time: None, surface: Some(WorldSettings::default().surface) };
    let (mut playback, mut simulation) = replaying::open(builder, recording, stage)?;
    console::warn_once_each(simulation.warnings());

    let bookmarks = Bookmarks::of_replay(playback.recording(), input);
    let (start, end) = (simulation.time(), playback.last_frame() as f64 / simulation.rate());
    let (interrupt, mut bar) = (Interrupt::catch(), Progress::new("Exporting", "s"));
    let export = Export {
        playback: &mut playback,
        world: &mut simulation,
        every: *every,
        bookmarks: bookmarks.all(),
        progress: &mut |time| {
            bar.show(time as u64, Some(end.ceil() as u64));
            interrupt.check()
        },
    };
    let written = replace_file(output, |out| export.write(format, out));
    drop(bar);
    match written.map_err(io::Error::downcast) {
        Ok(()) => {
            let seconds = rounded(end - start, 3);
            console::result(format_args!("Wrote {seconds} s to {}.", output.display()));
            Ok(())
        }
        Err(Ok(fault)) => Err(in_file(fault, Some(input))),
        Err(Err(error)) => Err(unwritable(output, &error).into()),
    }
}

fn format_of(output: &Path, input: &Path) -> Result<Format, Fault> {
    // Opening a pipe to compare it would wait for its other end.
    let are_files = input.is_file() && output.is_file();
    if are_files && same_file::is_same_file(input, output).unwrap_or(false) {
        return Err(Fault::new("the output is the input", "give -o another name"));
    }
    Format::of(output)
}

fn refuse_other_files(input: &Path) -> Result<(), Fault> {
    let (what, command) = if acmi::recognises(input) || inspect::is_recording(input) {
        return Ok(());
    } else if Checkpoint::recognises(input) {
        ("a checkpoint", "run")
    } else if inspect::is_capture(input) {
        ("a DIS capture", "replay")
    } else if input.is_file() && inspect::has_extension(input, &["toml"]) {
        ("a scenario", "run")
    } else {
        return Ok(());
    };
    let remedy = format!("make one with `theatrum {command} FILE --headless --record run.mcap`");
    Err(Fault::new(format!("this is {what}, not a recording"), remedy))
}
