//! `theatrum bench`: standard workloads, through the same definitions and frame as any scenario.

mod battle;
mod churn;
mod dis;
mod flight;
mod neighbours;
mod patrol;
mod record;
mod report;
mod robots;

use std::collections::BTreeMap;
use std::time::Instant;

use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::{FrameTimes, rounded};

use super::arguments::{BenchOptions, Workload};
use super::console::{self, Progress};
use super::profile::Stopwatch;
use crate::{Simulation, SimulationBuilder};
use churn::Churn;
use patrol::Field;
use report::{Report, Timing};

/// Simulated seconds in which every sensor has had its first scan, rows have been sorted, and every
/// entity has been published.
const WARMING_UP: f64 = 2.0;

/// One simulation under measurement.
struct Trial {
    label: String,
    simulation: Simulation,
    churn: Option<Churn>,
    recording: Option<record::Scratch>,
    times: FrameTimes,
    stopwatch: Stopwatch,
    events: BTreeMap<&'static str, u64>,
    bytes_per_entity: Option<usize>,
    creation_seconds: f64,
    /// The Entity States that were encoded while it warmed up.
    sent_before: Option<u64>,
}

pub(super) fn run(builder: SimulationBuilder, options: &BenchOptions) -> Result<(), Diagnostics> {
    if cfg!(debug_assertions) {
        console::note("warning: this is a debug build; measure with --release");
    }
    let workload = options.workload;
    let threads =
        options.threads.map(usize::from).or((workload == Workload::Neighbours).then_some(1));
    let builder = threads.into_iter().fold(builder.seed(options.seed), SimulationBuilder::threads);
    let entities = options.entities.map_or(workload.usual_entities(), |entities| entities as usize);

    if options.profile && matches!(workload, Workload::Dis | Workload::Robots) {
        let cause = format!("the workload {} cannot be profiled", workload.name());
        return Err(Diagnostic::new(
            cause,
            "give --profile to `theatrum run` with a scenario like it",
        )
        .into());
    } else if workload == Workload::Dis {
        return dis::run(&builder, entities, options);
    } else if workload == Workload::Robots {
        return robots::run(&builder, entities, options);
    }

    let mut trials = vec![Trial::new(workload, &builder, entities)?];
    trials[0].stopwatch = Stopwatch::new(options.profile);
    match workload {
        Workload::Patrol if threads.is_none() && trials[0].simulation.threads() > 1 => {
            trials.push(Trial::new(workload, &builder.clone().threads(1), entities)?);
        }
        Workload::Churn | Workload::Record => {
            trials.push(Trial::new(Workload::Patrol, &builder, entities)?)
        }
        _ => {}
    }
    let frames = time_in_turn(
        &mut trials,
        options.duration.unwrap_or(if workload == Workload::Battle { 180.0 } else { 10.0 }),
    )?;

    let mut timings = trials
        .iter()
        .map(|trial| Timing::new(&trial.label, &trial.simulation, frames, &trial.times));
    let (timing, baseline) = (timings.next().expect("there is a first trial"), timings.next());
    let Trial { simulation, bytes_per_entity, creation_seconds, events, sent_before, .. } =
        &trials[0];
    let contacts = if workload == Workload::Neighbours {
        neighbours::mean_count(simulation)
    } else {
        patrol::mean_contacts(simulation)
    };
    let mut report = Report::new((workload, entities), simulation, timing, baseline).with(
        *bytes_per_entity,
        *creation_seconds,
        contacts,
        events.clone(),
    );
    let sent = dis::states_sent(simulation).zip(*sent_before).map(|(after, before)| after - before);
    report.updates_per_second =
        sent.map(|sent| (sent as f64 * simulation.rate() / frames as f64).round());
    let recording = trials[0].recording.as_ref();
    let seconds = frames as f64 / simulation.rate();
    let figures =
        recording.map(|scratch| scratch.figures(simulation, &builder, entities as f64 * seconds));
    report.recording = figures.transpose()?;
    if options.json {
        console::result(serde_json::json!(report))
    } else {
        console::result(&report)
    }
    for tables in trials.iter().filter_map(|trial| trial.stopwatch.tables()) {
        if options.json { console::note(tables) } else { console::result(tables) }
    }
    report.check_hashes()
}

impl Workload {
    fn usual_entities(self) -> usize {
        match self {
            Self::Robots => 200,
            Self::Flight => 1000,
            Self::Battle => 10_000,
            Self::Patrol | Self::Dis => 50_000,
            Self::Parked => 1_010_000,
            Self::Neighbours | Self::Churn | Self::Record => 100_000,
        }
    }

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Trial {
    fn new(
        workload: Workload,
        builder: &SimulationBuilder,
        entities: usize,
    ) -> Result<Self, Diagnostics> {
        let mut simulation = match workload {
            Workload::Neighbours => neighbours::register(builder.clone())?.empty()?,
            Workload::Parked | Workload::Battle => patrol::terrain(builder, entities, 10.0)?,
            Workload::Flight => patrol::terrain(builder, flight::GROUND, 30.0)?,
            _ => patrol::terrain(builder, entities, 30.0)?,
        };
        let mut field = Field::new(entities, simulation.seed());
        let (memory_before, began) = (resident_bytes(), Instant::now());
        let mut progress = Progress::new("Creating", "entities");
        let one_by_one = match workload {
            Workload::Battle => battle::deploy(entities, &mut simulation).map(|()| 0)?,
            Workload::Flight => flight::deploy(entities, &mut simulation).map(|()| 0)?,
            _ => entities,
        };
        for number in 0..one_by_one {
            simulation.create(match workload {
                Workload::Neighbours => neighbours::wanderer(&mut field),
                Workload::Parked if number % 101 != 0 => field.parked(),
                _ => field.patroller(),
            })?;
            progress.show(number as u64, Some(entities as u64));
        }
        let creation_seconds = rounded(began.elapsed().as_secs_f64(), 3);
        let churn =
            (workload == Workload::Churn).then(|| Churn::new(&simulation, field)).transpose()?;
        if matches!(workload, Workload::Patrol | Workload::Churn | Workload::Record) {
            simulation.connect_dis_over(dis::Sink);
        }
        simulation.run_for(WARMING_UP)?;
        let bytes_per_entity = resident_bytes()
            .zip(memory_before)
            .map(|(after, before)| after.saturating_sub(before) / entities);
        let recording =
            (workload == Workload::Record).then(|| record::Scratch::start(&mut simulation));
        Ok(Self {
            recording: recording.transpose()?,
            label: workload.name(),
            churn,
            times: FrameTimes::default(),
            stopwatch: Stopwatch::default(),
            events: BTreeMap::new(),
            sent_before: dis::states_sent(&simulation),
            simulation,
            bytes_per_entity,
            creation_seconds,
        })
    }

    fn time_frame(&mut self, ends_turn: bool) -> Result<(), Diagnostics> {
        // Making up the requests is the caller's work, and only carrying them out is the engine's.
        let commands = self.churn.as_mut().map(Churn::commands).unwrap_or_default();
        self.stopwatch.begin_frame(&mut self.simulation.world);
        let began = Instant::now();
        commands.into_iter().try_for_each(|command| self.simulation.apply(command).map(drop))?;
        self.stopwatch.mark("commands and watches");
        self.simulation.step()?;
        // Or else the recorder's thread would do some of its work in the other trial's time.
        if let Some(tape) = self.simulation.tape.as_mut().filter(|_| ends_turn) {
            tape.flush()?;
        }
        self.times.add(began.elapsed());
        self.stopwatch.mark("outputs");
        self.simulation
            .events()
            .iter()
            .for_each(|event| *self.events.entry(event.kind.name()).or_default() += 1);
        self.churn.iter_mut().for_each(|churn| churn.note_arrivals(&self.simulation));
        Ok(())
    }
}

fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|memory| memory.physical_mem)
}

/// Runs each trial a simulated second at a time, so that a noisy machine slows them alike.
fn time_in_turn(trials: &mut [Trial], seconds: f64) -> Result<u64, Diagnostics> {
    let (frames, turn) =
        (trials[0].simulation.frames_in(seconds), trials[0].simulation.frames_in(1.0));
    let mut progress = Progress::new("Measuring", "frames");
    for done in (0..frames).step_by(turn as usize) {
        for trial in trials.iter_mut() {
            (0..turn.min(frames - done)).rev().try_for_each(|left| trial.time_frame(left == 0))?;
        }
        progress.show(done + turn, Some(frames));
    }
    Ok(frames)
}
