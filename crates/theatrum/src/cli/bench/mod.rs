//! `theatrum bench`: standard workloads, through the same definitions and frame as any scenario.

mod patrol;
mod report;

use std::time::Instant;

use theatrum_data::Diagnostics;
use theatrum_record::FrameTimes;

use super::arguments::{BenchOptions, Workload};
use super::console::{self, Progress};
use crate::{Simulation, SimulationBuilder};
use report::{Report, Timing};

/// Simulated seconds in which every sensor has had its first scan, and rows have been sorted.
const WARMING_UP: f64 = 2.0;

pub(super) fn run(builder: SimulationBuilder, options: &BenchOptions) -> Result<(), Diagnostics> {
    let Workload::Patrol = options.workload;
    let entities = options.entities.unwrap_or(50_000) as usize;
    let builder = options
        .threads
        .into_iter()
        .map(usize::from)
        .fold(builder.seed(options.seed), SimulationBuilder::threads);
    if cfg!(debug_assertions) {
        console::note("warning: this is a debug build; measure with --release");
    }

    let mut first = patrol::terrain(&builder, entities, options.seed)?;
    let memory_before = resident_bytes();
    let began = Instant::now();
    patrol::populate(&mut first, entities)?;
    let creation_seconds = began.elapsed().as_secs_f64();
    first.run_for(WARMING_UP);
    let bytes_per_entity = resident_bytes()
        .zip(memory_before)
        .map(|(after, before)| after.saturating_sub(before) / entities);

    let mut simulations = vec![first];
    if options.threads.is_none() && simulations[0].threads() > 1 {
        let mut alone = patrol::terrain(&builder.threads(1), entities, options.seed)?;
        patrol::populate(&mut alone, entities)?;
        alone.run_for(WARMING_UP);
        simulations.push(alone);
    }
    let timings = time_in_turn(&mut simulations, options.duration);
    let contacts_per_entity = patrol::mean_contacts(&simulations[0]);
    let report = Report::new(
        "patrol",
        &simulations[0],
        timings,
        bytes_per_entity,
        creation_seconds,
        contacts_per_entity,
    );
    if options.json {
        console::result(serde_json::json!(report))
    } else {
        console::result(&report)
    }
    report.check_hashes()
}

fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|memory| memory.physical_mem)
}

/// Runs each simulation a simulated second at a time, so that a noisy machine slows them alike.
fn time_in_turn(simulations: &mut [Simulation], seconds: f64) -> Vec<Timing> {
    let (frames, turn) = (simulations[0].frames_in(seconds), simulations[0].frames_in(1.0));
    let mut times: Vec<FrameTimes> = simulations.iter().map(|_| FrameTimes::default()).collect();
    let mut progress = Progress::new("Measuring", "frames");
    for done in (0..frames).step_by(turn as usize) {
        for (simulation, times) in simulations.iter_mut().zip(&mut times) {
            for _ in 0..turn.min(frames - done) {
                let began = Instant::now();
                simulation.step();
                times.add(began.elapsed());
            }
        }
        progress.show(done + turn, Some(frames));
    }
    simulations
        .iter()
        .zip(&times)
        .map(|(simulation, times)| Timing::new(simulation, frames, times))
        .collect()
}
