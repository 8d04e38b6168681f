//! `theatrum run` and `theatrum demo`.

mod interrupt;
mod main_loop;
mod outputs;
mod pacer;
mod viewer;
mod watching;

use std::path::Path;

use theatrum_core::{Command, Pace};
use theatrum_data::{Diagnostic, Diagnostics};

use super::arguments::RunOptions;
use super::console::{self, LoadingBar};
use super::inspect;
use crate::loading::Source;
use crate::{Simulation, SimulationBuilder};
use main_loop::MainLoop;
use outputs::Outputs;
pub(super) use watching::{replay, view};

/// More would only scroll the first out of sight.
const MOST_FAULTS: usize = 20;

pub(super) fn run(
    builder: SimulationBuilder,
    scenario: &Path,
    options: &RunOptions,
) -> Result<(), Diagnostics> {
    let mut simulation = load(builder, Source::Path(scenario), options)?;
    if simulation.dis.is_wanted() || simulation.portion.is_some() {
        simulation.connect_dis()?;
    }
    let is_free = options.headless && !simulation.is_connected();
    let pace = options.speed.unwrap_or(if is_free { Pace::MAX } else { Pace::REAL_TIME });
    conduct(simulation, pace, options)
}

/// Runs a simulation to its end, with its viewer and its outputs.
fn conduct(
    mut simulation: Simulation,
    pace: Pace,
    options: &RunOptions,
) -> Result<(), Diagnostics> {
    let duration = options.duration.or(simulation.duration());
    if options.headless && pace == Pace::MAX && duration.is_none() && !simulation.may_end {
        let remedy = "add --duration SECONDS, or give the scenario a `duration`";
        return Err(Diagnostic::new("nothing would end this run", remedy).into());
    }
    simulation.apply(Command::Speed { factor: pace })?;

    // Outputs come last: nothing is replaced until all else is known to be good.
    let server = if options.headless { None } else { Some(viewer::serve(options, &simulation)?) };
    let interrupt = interrupt::Interrupt::catch();
    let outputs = Outputs::open(options, &simulation.input_files)?;
    let uses_standard_output = outputs.uses_standard_output();
    if let Some(server) = &server {
        viewer::announce(server, options);
    }

    simulation.network_status().iter().for_each(|status| console::note(watching::greeting(status)));

    let frames = duration.map(|seconds| simulation.frames_in(seconds));
    let summary = MainLoop::new(&mut simulation, server, outputs).run(frames, &interrupt)?;
    let line = format!(
        "{} {} s in {} frames, with {} objects at the end. State hash {}.",
        match simulation.ending() {
            Some(reason) => format!("Ended: {}. Simulated", reason.replace(char::is_control, " ")),
            None if frames.is_some_and(|frames| frames <= summary.frames)
                && !interrupt.is_raised() =>
                "Simulated".into(),
            None => "Stopped after".into(),
        },
        summary.sim_seconds,
        summary.frames,
        summary.objects,
        summary.state_hash
    );
    if uses_standard_output {
        console::note(line)
    } else {
        console::result(line)
    }
    Ok(())
}

fn load(
    mut builder: SimulationBuilder,
    scenario: Source<'_>,
    options: &RunOptions,
) -> Result<Simulation, Diagnostics> {
    if let Source::Path(file) = scenario {
        inspect::refuse_other_files(file)?;
    }
    builder = options.dis.apply(options.data.apply(builder));
    builder = options.seed.into_iter().fold(builder, SimulationBuilder::seed);
    builder =
        options.threads.into_iter().map(usize::from).fold(builder, SimulationBuilder::threads);
    let mut bar = LoadingBar::default();
    let loaded = builder.load_from(scenario, &mut move |progress| bar.show(progress));
    let simulation = loaded.map_err(|faults| {
        let more = (faults.faults().len() > MOST_FAULTS)
            .then(|| Diagnostic::new("there are more faults", "`theatrum check` lists them all"));
        faults.faults().iter().take(MOST_FAULTS).cloned().chain(more).collect::<Diagnostics>()
    })?;
    console::warn_once_each(simulation.warnings());
    Ok(simulation)
}
