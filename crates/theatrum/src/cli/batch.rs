//! `theatrum batch`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, value_parser};
use theatrum_core::Fault;
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_geo::Seconds;

use super::console::{self, Progress};
use super::flags::DataOptions;
use super::inspect;
use super::run::Interrupt;
use super::values::duration;
use crate::SimulationBuilder;
use crate::study::{Design, Plan, Runner, Study, read_seeds, read_variation};

#[derive(Args)]
pub(super) struct Options {
    /// A TOML file, or a path in an archive such as sim:scenarios.demo
    scenario: PathBuf,
    /// The file for the rows. The report is written beside it, as .html
    #[arg(short, long, value_name = "OUT.csv", required_unless_present = "row")]
    output: Option<PathBuf>,
    /// The seeds of each case, such as 1-100 or 1,5,9 [default: the scenario's]
    #[arg(long, value_name = "SEEDS", value_parser = |text: &str| read_seeds(text).map(Seeds).map_err(told))]
    seeds: Option<Seeds>,
    /// The values of a key that --set takes; if it is repeated, all combinations are run
    #[arg(long, value_name = "KEY=A,B", value_parser = |text: &str| read_variation(text).map_err(told))]
    vary: Vec<(String, Vec<String>)>,
    /// A table with a key at the head of each column, and a case in each row
    #[arg(long, value_name = "FILE.csv")]
    cases: Option<PathBuf>,
    /// Ends each run after this much simulated time [default: the scenario's]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    duration: Option<f64>,
    /// How many runs go at once; it never changes the result [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Runs on the Dask cluster with this scheduler, such as tcp://10.0.0.1:8786
    #[arg(long, value_name = "ADDRESS", conflicts_with = "threads")]
    scheduler: Option<String>,
    /// Runs nothing, and prints the command that shows this row in the viewer; the first is 1
    #[arg(long, value_name = "N")]
    row: Option<usize>,
    #[command(flatten)]
    data: DataOptions,
}

/// To clap, a plain list would be a flag that is repeated.
#[derive(Clone)]
struct Seeds(Vec<u64>);

fn told(fault: Fault) -> String {
    format!("{}; {}", fault.cause(), fault.remedy())
}

pub(super) fn run(builder: SimulationBuilder, options: Options) -> Result<(), Diagnostics> {
    let Options { scenario, output, seeds, vary, cases, duration, threads, scheduler, row, data } =
        options;
    inspect::refuse_other_files(&scenario)?;
    let builder =
        threads.into_iter().map(usize::from).fold(data.apply(builder), SimulationBuilder::threads);
    let seeds = seeds.map(|Seeds(seeds)| seeds).unwrap_or_default();
    let duration = duration.map(Seconds);
    let design =
        Design::of(Plan { scenario, seeds, vary, cases_file: cases, duration, ..Plan::default() })?;
    let (Some(output), None) = (output, row) else {
        console::result(Runner::prove(builder, design)?.0.command_of_row(row.unwrap_or(1))?);
        return Ok(());
    };
    let no_dask = || {
        let remedy = "run: pip install \"theatrum[dask]\", and use the command that it installs";
        Diagnostic::new("--scheduler needs Python, and this command was built without it", remedy)
    };
    let cluster = scheduler.map(|address| {
        Ok::<_, Diagnostic>((address, builder.cluster.clone().ok_or_else(no_dask)?))
    });
    let cluster = cluster.transpose()?;

    let study = Arc::new(Study::open(builder, design, &output)?);
    console::warn_once_each(study.warnings());
    if let (done @ 1.., runs) = study.progress() {
        console::note(format_args!("Going on with {done} of {runs} runs done."));
    }
    let (interrupt, mut bar) = (Interrupt::catch(), Progress::new("Running", "runs"));
    let mut goes_on = || {
        let (done, runs) = study.progress();
        bar.show(done as u64, Some(runs as u64));
        !interrupt.is_raised()
    };
    match cluster {
        Some((address, cluster)) => cluster(&address, &study, &mut goes_on)?,
        None => study.run(&mut goes_on)?,
    }
    drop(bar);

    let outcomes = study.finish()?;
    let mut failures = outcomes.iter().filter(|run| !run.error.is_empty()).peekable();
    let first_failure = failures.peek().copied();
    let (runs, failed) = (console::counted(outcomes.len(), "run"), failures.count());
    let printable = |text: &str| text.replace(char::is_control, " ");
    console::result(format_args!(
        "Wrote {runs} to {}, and a report to {}.",
        output.display(),
        study.report().display()
    ));
    study
        .summary(&outcomes)
        .iter()
        .for_each(|line| console::result(format_args!("  {}", printable(line))));
    let shown = first_failure.map_or(0, |run| run.run);
    console::result(format_args!(
        "To watch row {}: {}\nFor another row's command, add --row N to the batch command.",
        shown + 1,
        printable(&study.runner().command(shown))
    ));
    match first_failure.map(|run| printable(&run.error)) {
        Some(error) if failed == outcomes.len() => {
            Err(Diagnostic::new("every run failed", error).into())
        }
        error => {
            let warning = |error| format!("{failed} of them failed; the first, with: {error}");
            console::warn_once_each(&Vec::from_iter(error.map(warning)));
            Ok(())
        }
    }
}
