//! `theatrum replay`.

use std::path::Path;

use theatrum_core::Fault;
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::Checkpoint;

use super::{Opened, Watch, configure, refuse_time, usual_pace, watching};
use crate::SimulationBuilder;
use crate::cli::flags::RunOptions;
use crate::cli::network::GroundOptions;
use crate::cli::session::Session;
use crate::cli::{acmi, console, inspect};
use crate::replaying::{self, Stage};
use crate::resuming::in_file;

/// `at` is a time in a recording.
pub(in crate::cli) fn replay(
    builder: SimulationBuilder,
    (file, at): (&Path, Option<f64>),
    ground: &GroundOptions,
    options: &RunOptions,
    watch: &Watch<'_>,
) -> Result<Opened, Diagnostics> {
    if options.dis.dis_listen.is_some() {
        let remedy = "leave out --dis-listen, or use `theatrum view`";
        Err(Diagnostic::new("a replay hears only its file", remedy).into())
    } else if Checkpoint::recognises(file) {
        let remedy = "go on from it with `theatrum run FILE`";
        Err(in_file(Fault::new("this is a checkpoint, which has one moment", remedy), Some(file)))
    } else if acmi::recognises(file) {
        let recording = acmi::convert(&configure(builder.clone(), options), file, watch)?;
        let opened = play(builder, (recording.path(), at), file, ground, options, watch)?;
        Ok(Opened { converted: Some(recording), ..opened })
    } else if inspect::is_recording(file) {
        play(builder, (file, at), file, ground, options, watch)
    } else {
        refuse_time(file, at)?;
        watching::play_capture(builder, file, ground, options, watch)
    }
}

/// Plays a recording. The `original` is the file that the user named, which it may have been made from.
fn play(
    builder: SimulationBuilder,
    (recording, time): (&Path, Option<f64>),
    original: &Path,
    ground: &GroundOptions,
    options: &RunOptions,
    watch: &Watch<'_>,
) -> Result<Opened, Diagnostics> {
    if options.outputs.record.is_some() || options.outputs.save.is_some() {
        let cause = "a replay simulates nothing, so it has nothing to record or save";
        return Err(Diagnostic::new(
            cause,
            "go on from a recording with `theatrum run FILE --at TIME`",
        )
        .into());
    }
    let has_ground = ground.scenario.is_some() || !ground.terrain.is_empty();
    let other = has_ground
        .then(|| watching::empty_world(builder.clone(), "", ground, options, watch))
        .transpose()?;
    let stage = Stage { time, surface: other.as_ref().map(|other| other.surface().clone()) };
    watch.show_recording(0, 0);
    let as_named = |fault: &Diagnostic| fault.clone().in_file(original.display());
    let (playback, mut simulation) =
        replaying::open(&configure(builder, options), recording, stage)
            .map_err(|faults| faults.faults().iter().map(as_named).collect::<Diagnostics>())?;
    watch.check()?;
    console::warn_once_each(simulation.warnings());
    simulation.input_files.extend(other.iter().flat_map(|other| other.input_files.clone()));
    simulation.input_files.push(original.to_owned());
    simulation.connect_as_asked()?;
    let pace = options.speed.unwrap_or(usual_pace(&simulation, options));
    Ok(Opened::new(Session::replay((playback, simulation), original), pace))
}
