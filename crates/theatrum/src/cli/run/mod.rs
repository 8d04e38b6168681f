//! `theatrum run` and `theatrum demo`.

mod application;
mod conducting;
mod interrupt;
mod library;
mod lobby;
mod main_loop;
mod opening;
mod outputs;
mod pacer;
mod replaying;
mod viewer;
mod watch;
mod watching;

use std::path::Path;

use theatrum_core::{Fault, Pace, World};
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::Checkpoint;

use super::console::{self, LoadingBar, Progress};
use super::editing::Editor;
use super::flags::RunOptions;
use super::inspect;
use super::session::Session;
use crate::loading::Source;
use crate::resuming::in_file;
use crate::{Simulation, SimulationBuilder};
pub use application::Application;
use conducting::Opened;
pub(super) use interrupt::Interrupt;
pub(super) use opening::edit;
pub(super) use replaying::replay;
pub(super) use watch::Watch;
pub(super) use watching::view;

/// More would only scroll the first out of sight.
const MOST_FAULTS: usize = 20;

/// `at` is a time in a recording.
pub(super) fn run(
    builder: SimulationBuilder,
    (file, at): (&Path, Option<f64>),
    options: &RunOptions,
    watch: &Watch<'_>,
) -> Result<Opened, Diagnostics> {
    let builder = configure(builder, options);
    let editor = match resume(&builder, file, at, watch)? {
        Some(mut simulation) => {
            hand_back_all(&mut simulation);
            console::warn_once_each(simulation.warnings());
            let cause = "this run goes on from a saved one, and has no scenario to edit or restart";
            Editor::without_text(simulation, Fault::new(cause, "give orders, or rewind it"))
        }
        None => Editor::new(load(&builder, Source::Path(file), watch)?, builder),
    };
    watch.check()?;
    go_live(editor, options)
}

/// For a simulation that a host program has made, and may have changed since it was loaded.
fn adopt(simulation: Simulation, options: &RunOptions) -> Result<Opened, Diagnostics> {
    let cause = "a program built this run, so it has no scenario to edit or restart";
    let refusal = Fault::new(cause, "give orders, or rewind it");
    go_live(Editor::without_text(simulation, refusal), options)
}

fn go_live(mut editor: Editor, options: &RunOptions) -> Result<Opened, Diagnostics> {
    let simulation = &mut editor.simulation;
    // Or else its host has done that.
    if !simulation.is_connected() {
        simulation.connect_as_asked()?;
    }
    if simulation.portion.is_some() && !simulation.is_connected() {
        console::note(
            "warning: --own is given with no network, so the other forces never appear; add --dis-listen and --dis-send, or --hla-adapter",
        );
    }
    let pace = options.speed.unwrap_or(usual_pace(simulation, options));
    Ok(Opened::new(Session::live(editor), pace))
}

/// Whoever had a vehicle's controls when a run was saved has gone.
fn hand_back_all(simulation: &mut Simulation) {
    let controlled = simulation.having::<theatrum_models::Controls>();
    let mut vehicles: Vec<_> = controlled.map(|(vehicle, _)| vehicle.handle()).collect();
    vehicles.sort();
    for vehicle in vehicles {
        // One that refuses has no task to go back to.
        drop(simulation.apply(theatrum_core::Command::hand_back(vehicle)));
    }
}

fn usual_pace(world: &World, options: &RunOptions) -> Pace {
    if options.headless && !world.is_connected() { Pace::MAX } else { Pace::REAL_TIME }
}

/// Gives nothing for a scenario.
fn resume(
    builder: &SimulationBuilder,
    file: &Path,
    at: Option<f64>,
    watch: &Watch<'_>,
) -> Result<Option<Simulation>, Diagnostics> {
    if inspect::is_recording(file) {
        watch.show_recording(0, 0);
        let mut bar = Progress::new("Catching up", "s");
        let mut show = |world: &World| bar.show(world.time() as u64, at.map(|at| at as u64));
        return builder.resume_recording(file, at, &mut show).map(Some);
    }
    refuse_time(file, at)?;
    Checkpoint::recognises(file).then(|| builder.load(file)).transpose()
}

fn refuse_time(file: &Path, at: Option<f64>) -> Result<(), Diagnostics> {
    let fault = Fault::new("--at is a time in a recording, and this is not one", "leave out --at");
    at.map_or(Ok(()), |_| Err(in_file(fault, Some(file))))
}

fn configure(mut builder: SimulationBuilder, options: &RunOptions) -> SimulationBuilder {
    builder = options.hla.apply(options.dis.apply(options.data.apply(builder)));
    builder = options.seed.into_iter().fold(builder, SimulationBuilder::seed);
    options.threads.into_iter().map(usize::from).fold(builder, SimulationBuilder::threads)
}

fn load(
    builder: &SimulationBuilder,
    scenario: Source<'_>,
    watch: &Watch<'_>,
) -> Result<Simulation, Diagnostics> {
    if let Source::Path(file) = scenario {
        inspect::refuse_other_files(file)?;
    }
    let mut bar = LoadingBar::default();
    let loaded = builder.load_from(scenario, &mut move |progress| {
        bar.show(progress);
        watch.show(progress);
    });
    watch.check()?;
    let simulation = loaded.map_err(|faults| {
        let more = (faults.faults().len() > MOST_FAULTS)
            .then(|| Diagnostic::new("there are more faults", "`theatrum check` lists them all"));
        faults.faults().iter().take(MOST_FAULTS).cloned().chain(more).collect::<Diagnostics>()
    })?;
    console::warn_once_each(simulation.warnings());
    Ok(simulation)
}
