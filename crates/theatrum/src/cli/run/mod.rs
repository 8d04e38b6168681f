//! `theatrum run` and `theatrum demo`.

mod interrupt;
mod main_loop;
mod opening;
mod outputs;
mod pacer;
mod viewer;
mod watching;

use std::path::Path;

use theatrum_core::{Command, Pace};
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::Summary;
use theatrum_server::Server;

use super::arguments::RunOptions;
use super::console::{self, LoadingBar};
use super::editing::Editor;
use super::inspect;
use crate::loading::Source;
use crate::{Simulation, SimulationBuilder};
use interrupt::Interrupt;
use main_loop::MainLoop;
pub(super) use opening::edit;
use outputs::Outputs;
pub(super) use watching::{replay, view};

/// More would only scroll the first out of sight.
const MOST_FAULTS: usize = 20;

pub(super) fn run(
    builder: SimulationBuilder,
    scenario: &Path,
    options: &RunOptions,
) -> Result<(), Diagnostics> {
    let builder = configure(builder, options);
    let mut simulation = load(&builder, Source::Path(scenario))?;
    if simulation.dis.is_wanted() || simulation.awaits_peers() {
        simulation.connect_dis()?;
    } else if simulation.portion.is_some() {
        console::note(
            "warning: --own is given with no network, so the other forces never appear; add --dis-listen and --dis-send",
        );
    }
    let is_free = options.headless && !simulation.is_connected();
    let pace = options.speed.unwrap_or(if is_free { Pace::MAX } else { Pace::REAL_TIME });
    conduct(Editor::new(simulation, builder), pace, options)
}

/// Runs a simulation to its end, with its viewer and its outputs.
fn conduct(mut editor: Editor, pace: Pace, options: &RunOptions) -> Result<(), Diagnostics> {
    let simulation = &mut editor.simulation;
    let duration = options.duration.or(simulation.duration());
    if options.headless && pace == Pace::MAX && duration.is_none() && !simulation.may_end {
        let remedy = "add --duration SECONDS, or give the scenario a `duration`";
        return Err(Diagnostic::new("nothing would end this run", remedy).into());
    }
    simulation.apply(Command::Speed { factor: pace })?;

    // Outputs come last: nothing is replaced until all else is known to be good.
    let mut server =
        if options.headless { None } else { Some(viewer::serve(options, simulation)?) };
    let interrupt = Interrupt::catch();
    let outputs = Outputs::open(options, &simulation.input_files)?;
    if let Some(server) = &server {
        viewer::announce(server, options);
    }
    simulation.network_status().iter().for_each(|status| console::note(watching::greeting(status)));
    editor.protect(
        [&options.tracks, &options.events, &options.summary].into_iter().flatten().cloned(),
    );

    let outcome = run_and_rerun(&mut editor, server.as_mut(), outputs, options, &interrupt);
    // Before the farewell, which a second Ctrl-C may cut short.
    match editor.rescue() {
        Some(Ok(file)) => {
            console::note(format_args!("Your unsaved changes are in {}.", file.display()))
        }
        Some(Err(error)) => {
            console::note(format_args!("warning: your unsaved changes are lost: {error}"))
        }
        None => {}
    }
    if let Some(server) = server {
        editor.close();
        server.finish(&mut editor);
    }
    outcome
}

/// Each restart begins the outputs again, so that they describe one run.
fn run_and_rerun(
    editor: &mut Editor,
    mut server: Option<&mut Server>,
    mut outputs: Outputs,
    options: &RunOptions,
    interrupt: &Interrupt,
) -> Result<(), Diagnostics> {
    loop {
        let uses_standard_output = outputs.uses_standard_output();
        let duration = options.duration.or(editor.simulation.duration());
        let frames = duration.map(|seconds| editor.simulation.frames_in(seconds));
        if let Some(summary) =
            MainLoop::new(editor, server.as_deref_mut(), outputs).run(frames, interrupt)?
        {
            let is_complete =
                frames.is_some_and(|frames| frames <= summary.frames) && !interrupt.is_raised();
            let line = last_words(&editor.simulation, &summary, is_complete);
            if uses_standard_output {
                console::note(line)
            } else {
                console::result(line)
            }
            let is_needed =
                !interrupt.is_raised() && (editor.is_for_editing || editor.is_unsaved());
            match server.as_deref_mut().filter(|_| is_needed) {
                Some(server) => main_loop::await_restart(editor, server, interrupt)?,
                None => return Ok(()),
            }
        }
        if !std::mem::take(&mut editor.has_restarted) {
            return Ok(());
        }
        outputs = Outputs::open(options, &editor.simulation.input_files)?;
    }
}

fn last_words(simulation: &Simulation, summary: &Summary, is_complete: bool) -> String {
    format!(
        "{} {} s in {} frames, with {} objects at the end. State hash {}.",
        match simulation.ending() {
            Some(reason) => format!("Ended: {}. Simulated", reason.replace(char::is_control, " ")),
            None if is_complete => "Simulated".into(),
            None => "Stopped after".into(),
        },
        summary.sim_seconds,
        summary.frames,
        summary.objects,
        summary.state_hash
    )
}

fn configure(mut builder: SimulationBuilder, options: &RunOptions) -> SimulationBuilder {
    builder = options.dis.apply(options.data.apply(builder));
    builder = options.seed.into_iter().fold(builder, SimulationBuilder::seed);
    options.threads.into_iter().map(usize::from).fold(builder, SimulationBuilder::threads)
}

fn load(builder: &SimulationBuilder, scenario: Source<'_>) -> Result<Simulation, Diagnostics> {
    if let Source::Path(file) = scenario {
        inspect::refuse_other_files(file)?;
    }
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
