//! `theatrum replay --verify`.

use std::path::Path;

use theatrum_core::{Fault, World};
use theatrum_data::Diagnostics;
use theatrum_record::{Recording, Setup, rounded};

use super::console::{self, Progress};
use super::flags::RunOptions;
use crate::SimulationBuilder;
use crate::resuming::in_file;

pub(super) fn run(
    builder: SimulationBuilder,
    file: &Path,
    options: &RunOptions,
) -> Result<(), Diagnostics> {
    let builder =
        options.threads.into_iter().map(usize::from).fold(builder, SimulationBuilder::threads);
    verify(&builder, file).map_err(|fault| in_file(fault, Some(file)))
}

fn verify(builder: &SimulationBuilder, file: &Path) -> Result<(), Fault> {
    if super::acmi::recognises(file) {
        let cause = "an ACMI file holds only what was seen, so it cannot be simulated again";
        return Err(Fault::new(cause, "leave out --verify"));
    }
    let recording = Recording::open(file)?;
    let Setup { release, rate, .. } = &**recording.setup();
    let is_older = release != Setup::RELEASE;
    let other_release = is_older.then(|| {
        format!("this was recorded by Theatrum {release}, and only that one is sure to repeat it")
    });
    console::warn_once_each(&recording.note().into_iter().chain(other_release).collect::<Vec<_>>());

    let (mut bar, last) = (Progress::new("Verifying", "s"), recording.last_frame() as f64 / rate);
    let mut show = |world: &World| bar.show(world.time() as u64, Some(last.ceil() as u64));
    let verdict = builder.verify_open(&recording, &mut show)?;
    drop(bar);
    verdict.fault(*rate).map_or(Ok(()), Err)?;
    let frames = verdict.agreed_until.saturating_sub(recording.first_frame());
    console::result(format_args!(
        "Verified {} s in {} with {}. State hash {:016x}.",
        rounded(frames as f64 / rate, 6),
        console::counted(frames as usize, "frame"),
        console::counted(verdict.inputs as usize, "input"),
        verdict.state_hash
    ));
    Ok(())
}
