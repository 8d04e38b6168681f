//! Doing one run of a study, here or on another machine.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use theatrum_core::Fault;
use theatrum_data::{Diagnostics, KnownGround};
use theatrum_record::rounded;

use super::{Design, MOST_TRIES};
use crate::{Simulation, SimulationBuilder};

/// How one run came out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// Its number, from 0.
    pub run: usize,
    /// Unless it failed before that was known.
    pub seed: Option<u64>,
    /// Empty if it failed.
    pub state_hash: String,
    /// Empty unless it failed.
    pub error: String,
    /// None if it failed.
    pub measures: Vec<Option<f64>>,
}

impl Outcome {
    pub(super) fn measure(&self, index: usize) -> Option<f64> {
        *self.measures.get(index)?
    }
}

/// Any number of threads may use it at once.
pub struct Runner {
    pub(super) builder: SimulationBuilder,
    pub(super) design: Design,
    pub(super) measures: Vec<String>,
    /// That of the latest run, which the next is likely to have too.
    ground: Mutex<Option<KnownGround>>,
}

impl Runner {
    pub(super) fn new(builder: SimulationBuilder, design: Design, measures: Vec<String>) -> Self {
        Self { builder, design, measures, ground: Mutex::default() }
    }

    /// With the first case that loads.
    pub(crate) fn prove(
        builder: SimulationBuilder,
        design: Design,
    ) -> Result<(Self, Simulation), Diagnostics> {
        let builder = SimulationBuilder { hla_adapter: None, ..builder };
        let mut runner = Self::new(builder, design, Vec::new());
        let first = runner.load_any(&Vec::from_iter(0..runner.design.cases.len()))?;
        if first.dis.is_wanted() {
            // No study joins a network, and so neither does the command that repeats a run.
            runner.builder.changes.push("dis={}".into());
            return Self::prove(runner.builder, runner.design);
        }
        runner.measures = first.measures.names().map(str::to_owned).collect();
        runner.duration_of(&first)?;
        Ok((runner, first))
    }

    /// The first of a few of these cases that loads, or else the faults of the first. A bad key
    /// fails in all, and a bad value only in its own.
    pub(super) fn load_any(&self, cases: &[usize]) -> Result<Simulation, Diagnostics> {
        let spread = cases
            .iter()
            .step_by(cases.len().div_ceil(MOST_TRIES))
            .chain(cases.last().filter(|_| cases.len() > MOST_TRIES));
        let mut tries = spread.map(|case| self.load(case * self.design.runs_in_case()));
        let first = tries.next().expect("a design has a case");
        first.or_else(|faults| tries.find_map(Result::ok).ok_or(faults))
    }

    fn load(&self, run: usize) -> Result<Simulation, Diagnostics> {
        let ground = || self.ground.lock().unwrap_or_else(PoisonError::into_inner);
        let mut builder = self.builder.clone().threads(1);
        builder.changes.extend(self.design.changes_of(run));
        builder.seed = self.design.seed_of(run).or(builder.seed);
        builder.ground = ground().clone();
        let simulation = builder.load(&self.design.scenario).map_err(|faults| {
            let faults = faults.faults().iter().cloned();
            faults.map(|fault| self.design.blame_flag(run, fault)).collect::<Diagnostics>()
        })?;
        *ground() = simulation.ground.clone();
        Ok(simulation)
    }

    /// An `end` step may never come, so a study needs a time.
    fn duration_of(&self, simulation: &Simulation) -> Result<f64, Fault> {
        let remedy = "give the study a duration, or the scenario one";
        let duration = self.design.duration.or(simulation.duration());
        duration.ok_or_else(|| Fault::new("nothing is sure to end these runs", remedy))
    }

    /// Gives nothing if it is told to `stop` first.
    pub fn run(&self, run: usize, stop: &AtomicBool) -> Option<Outcome> {
        let mut outcome = Outcome { run, seed: self.design.seed_of(run), ..Outcome::default() };
        if stop.load(Ordering::Relaxed) {
            return None;
        } else if let Err(faults) = self.fill(&mut outcome, stop) {
            let first = &faults.faults()[0];
            outcome.error = format!("{}; {}", first.cause(), first.remedy());
        }
        (!stop.load(Ordering::Relaxed) || !outcome.state_hash.is_empty()).then_some(outcome)
    }

    fn fill(&self, outcome: &mut Outcome, stop: &AtomicBool) -> Result<(), Diagnostics> {
        let mut simulation = self.load(outcome.run)?;
        outcome.seed = Some(simulation.seed());
        let mut measures = std::mem::take(&mut simulation.measures);
        if !measures.names().eq(&self.measures) {
            return Err(Fault::new(
                "this run's measures differ from the others'",
                "vary only their settings",
            )
            .into());
        }
        let last_frame = simulation.frame() + simulation.frames_in(self.duration_of(&simulation)?);
        measures.observe(&[], simulation.time(), &simulation);
        while simulation.frame() < last_frame && simulation.ending().is_none() {
            if stop.load(Ordering::Relaxed) {
                return Ok(());
            }
            let time = simulation.time();
            simulation.step()?;
            measures.observe(simulation.events(), time, &simulation);
        }
        let tidy = |value: f64| if value.abs() < 1e9 { rounded(value, 8) } else { value };
        outcome.measures =
            measures.finish(&simulation).into_iter().map(|value| value.map(tidy)).collect();
        outcome.state_hash = format!("{:016x}", simulation.state_hash());
        Ok(())
    }

    /// How many runs the study has.
    pub fn runs(&self) -> usize {
        self.design.runs()
    }

    /// The [`command`](Self::command) for a row of the CSV, of which the first is 1.
    pub fn command_of_row(&self, row: usize) -> Result<String, Fault> {
        let remedy = || format!("give one from 1 to {}", self.runs());
        let run = row.checked_sub(1).filter(|run| *run < self.runs());
        run.map(|run| self.command(run))
            .ok_or_else(|| Fault::new(format!("the study has no row {row}"), remedy()))
    }

    /// The shell command that shows a run in the viewer.
    pub fn command(&self, run: usize) -> String {
        let text = |path: &std::path::Path| path.display().to_string();
        let Self { builder, design, .. } = self;
        let flags = (design
            .seed_of(run)
            .or(builder.seed)
            .map(|seed| ("--seed", seed.to_string()))
            .into_iter())
        .chain(design.duration.map(|seconds| ("--duration", seconds.to_string())))
        .chain(builder.config.as_deref().map(|file| ("--config", text(file))))
        .chain(builder.archives.iter().map(|archive| ("--archive", text(archive))))
        .chain(
            builder
                .changes
                .iter()
                .cloned()
                .chain(design.changes_of(run))
                .map(|change| ("--set", change)),
        );
        let quoted =
            |word: &str| shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned();
        let flags: String =
            flags.map(|(flag, value)| format!(" {flag} {}", quoted(&value))).collect();
        format!("theatrum run {}{flags}", quoted(&text(&design.scenario)))
    }
}
