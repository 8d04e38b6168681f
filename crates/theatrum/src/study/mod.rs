//! Studies: many runs of one scenario. The command line and the Python package are its two faces.

mod design;
mod journal;
mod plot;
mod recipe;
mod report;
mod runner;
mod statistics;
mod table;

use std::collections::BTreeSet;
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

pub use design::{Design, Plan, read_seeds, read_variation};
use journal::Journal;
pub use recipe::Recipe;
pub use runner::{Outcome, Runner};
use theatrum_core::Fault;
use theatrum_core::value::same_key;
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::{check_replaceable, replace_file, unwritable};

use crate::SimulationBuilder;

/// Runs what is left of a study on the cluster whose scheduler has an address. Its last argument
/// shows progress, and tells whether to go on.
pub type Cluster =
    Arc<dyn Fn(&str, &Arc<Study>, &mut dyn FnMut() -> bool) -> Result<(), Fault> + Send + Sync>;

/// How often the caller's thread hears of progress.
const GLANCE: Duration = Duration::from_millis(50);
/// How many cases are tried for one in which a key is good.
const MOST_TRIES: usize = 16;

impl SimulationBuilder {
    /// Lets `batch` take `--scheduler`.
    #[doc(hidden)]
    pub fn cluster(self, cluster: Cluster) -> Self {
        Self { cluster: Some(cluster), ..self }
    }
}

/// A study that is known to be sound.
pub struct Study {
    runner: Runner,
    title: String,
    files: BTreeSet<PathBuf>,
    warnings: Vec<String>,
    output: PathBuf,
    journal: Mutex<Journal>,
}

impl Study {
    /// Checks all that can be before any run, and takes up the runs that are already done.
    pub fn open(
        builder: SimulationBuilder,
        design: Design,
        output: &Path,
    ) -> Result<Self, Diagnostics> {
        let (runner, mut first) = Runner::prove(builder, design)?;
        let (mut files, mut warnings) =
            (BTreeSet::from_iter(first.input_files.drain(..)), first.warnings.clone());
        for key in 0..runner.design.keys.len() {
            let cases: Vec<usize> = runner.design.cases_that_set(key).collect();
            if !cases.is_empty() {
                let mut sound = runner.load_any(&cases)?;
                files.extend(sound.input_files.drain(..));
                warnings.append(&mut sound.warnings);
            }
        }
        let mut columns = table::headings(&runner);
        while let Some(name) = columns.pop() {
            if columns.iter().any(|other| same_key(other, &name)) {
                let cause = format!("two of the study's columns would be named {name:?}");
                return Err(Fault::new(
                    cause,
                    "vary each key once, and give each measure a name of its own",
                )
                .into());
            }
        }

        let outputs = [output.to_owned(), report_of(output), output.with_added_extension("part")];
        let read = || files.iter().chain(&runner.design.cases_file);
        for (index, path) in outputs.iter().enumerate() {
            let is_it = |other: &PathBuf| same_file::is_same_file(path, other).unwrap_or(false);
            if outputs[..index].contains(path) || read().any(is_it) || path == "-" {
                let fault = Diagnostic::new(
                    "the study cannot write its rows here",
                    "give -o a file of its own that ends in .csv",
                );
                return Err(fault.in_file(path.display()).into());
            }
            check_replaceable(path).map_err(|error| in_file(unwritable(&error), path))?;
        }
        let fingerprint = Recipe::of(&runner, &files).fingerprint();
        let journal =
            Journal::open(&outputs[2], fingerprint, (runner.design.runs(), runner.measures.len()))?;
        let title = first.name().to_owned();
        Ok(Self {
            runner,
            title,
            files,
            warnings,
            output: output.to_owned(),
            journal: journal.into(),
        })
    }

    fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What the user should know before it runs.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// How many runs are done, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.journal().count(), self.runner.design.runs())
    }

    /// The numbers of the runs that are yet to be done.
    pub fn pending(&self) -> Vec<usize> {
        self.journal().pending()
    }

    /// Keeps a run's outcome, unless it has one.
    pub fn record(&self, outcome: &Outcome) -> Result<(), Diagnostic> {
        self.journal().add(outcome)
    }

    /// What another machine needs in order to do runs.
    pub fn recipe(&self) -> Recipe {
        let mut files = self.files.clone();
        // A value that is no number may name a file, or something in one.
        for case in self.runner.design.cases_with_new_words() {
            files.extend(
                self.runner.load_any(&[case]).iter().flat_map(|sound| sound.input_files.clone()),
            );
        }
        Recipe::of(&self.runner, &files)
    }

    /// Does the pending runs, one on each thread. `goes_on` is called often, on the caller's.
    pub fn run(&self, goes_on: &mut dyn FnMut() -> bool) -> Result<(), Diagnostic> {
        let (pending, stop) = (self.pending(), AtomicBool::new(false));
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads =
            self.runner.builder.threads.unwrap_or_else(cores).clamp(1, pending.len().max(1));
        let (queue, (sender, outcomes)) = (Mutex::new(pending.into_iter()), mpsc::channel());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        std::thread::scope(|scope| {
            for sender in vec![sender; threads] {
                let (next, stop) = (&next, &stop);
                scope.spawn(move || {
                    let done = std::iter::from_fn(next).map_while(|run| self.runner.run(run, stop));
                    done.for_each(|outcome| drop(sender.send(outcome)));
                });
            }
            let mut kept = Ok(());
            loop {
                match outcomes.recv_timeout(GLANCE) {
                    Ok(outcome) => kept = kept.and_then(|()| self.record(&outcome)),
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    Err(mpsc::RecvTimeoutError::Disconnected) => return kept,
                }
                if !stop.load(Ordering::Relaxed) && (kept.is_err() || !goes_on()) {
                    stop.store(true, Ordering::Relaxed);
                }
            }
        })
    }

    /// Writes the CSV and the report, once every run is done, and gives the outcomes in order.
    pub fn finish(&self) -> Result<Vec<Outcome>, Diagnostic> {
        let (done, runs) = self.progress();
        if done < runs {
            let cause = format!("the study has stopped with {done} of its {runs} runs done");
            return Err(Diagnostic::new(
                cause,
                "start it again in the same way, and it goes on from there",
            ));
        }
        let outcomes = self.journal().outcomes()?;
        let write = |path: &Path, fill: &dyn Fn(&mut dyn Write) -> std::io::Result<()>| {
            replace_file(path, fill).map_err(|error| in_file(unwritable(&error), path))
        };
        write(&self.output, &|out| table::write(&self.runner, &outcomes, out))?;
        let page = report::page(&self.title, &self.runner, &outcomes);
        write(&self.report(), &|out| out.write_all(page.as_bytes()))?;
        self.journal().is_spent = true;
        self.close();
        Ok(outcomes)
    }

    /// Lets go of its files, as dropping it does.
    pub fn close(&self) {
        self.journal().close();
    }

    /// The HTML file.
    pub fn report(&self) -> PathBuf {
        report_of(&self.output)
    }

    /// What does its runs.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// A line for each measure, with its mean over all runs.
    pub fn summary(&self, outcomes: &[Outcome]) -> Vec<String> {
        let line = |(index, name): (usize, &String)| {
            let sample =
                statistics::Sample::of(outcomes.iter().filter_map(|run| run.measure(index)));
            format!("{name}: {}", sample.map_or("no values".into(), |sample| sample.to_string()))
        };
        self.runner.measures.iter().enumerate().map(line).collect()
    }
}

fn report_of(output: &Path) -> PathBuf {
    output.with_extension("html")
}

fn in_file(fault: Fault, path: &Path) -> Diagnostic {
    Diagnostic::from(fault).in_file(path.display())
}
