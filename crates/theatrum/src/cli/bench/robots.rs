//! The `robots` workload: robots that wander in a walled arena, and the same in Rapier alone.

use std::time::Instant;

use serde::Serialize;
use theatrum_core::value::json;
use theatrum_core::{Fault, NewObject, ObjectKind, Random, Uuid};
use theatrum_data::Diagnostics;
use theatrum_geo::LocalPoint;
use theatrum_physics::Yardstick;
use theatrum_record::{FrameMilliseconds, FrameTimes, rounded};

use super::WARMING_UP;
use crate::cli::arguments::BenchOptions;
use crate::cli::console::{self, Progress};
use crate::{Simulation, SimulationBuilder};

/// Metres between the places at which robots start.
const SPACING: f64 = 0.3;
/// Those of `sim:robots.two-wheeled`, in metres.
const WHEEL_RADIUS: f64 = 0.024;
const TRACK: f64 = 0.08;

#[derive(Serialize)]
struct Report {
    format: u32,
    workload: &'static str,
    entities: usize,
    rate: f64,
    threads: usize,
    frames: u64,
    frame_ms: FrameMilliseconds,
    times_real_time: f64,
    /// Rapier's step, with its own rays and the same rules.
    rapier_ms: FrameMilliseconds,
    /// The step alone.
    rapier_step_ms: FrameMilliseconds,
    added_percent: f64,
    added_to_step_percent: f64,
    /// Metres a second at the end: of ours, and of Rapier's.
    mean_speeds: [f64; 2],
    resident_bytes: Option<usize>,
    state_hash: String,
}

pub(super) fn run(
    builder: &SimulationBuilder,
    robots: usize,
    options: &BenchOptions,
) -> Result<(), Diagnostics> {
    let mut simulation = arena(builder, robots)?;
    simulation.run_for(WARMING_UP)?;
    let changed =
        || Fault::new("the bundled robots have been overridden", "leave out that archive");
    let mut yardstick = Yardstick::of(&simulation).ok_or_else(changed)?;
    let frames = simulation.frames_in(options.duration.unwrap_or(10.0));
    let [mut ours, mut theirs, mut steps] = <[FrameTimes; 3]>::default();
    let (mut progress, turn) = (Progress::new("Measuring", "frames"), simulation.frames_in(0.25));
    for done in (0..frames).step_by(turn as usize) {
        for _ in 0..turn.min(frames - done) {
            let began = Instant::now();
            simulation.step()?;
            ours.add(began.elapsed());
        }
        for _ in 0..turn.min(frames - done) {
            let began = Instant::now();
            yardstick.step();
            steps.add(began.elapsed());
            yardstick.sense_and_steer(WHEEL_RADIUS, TRACK);
            theirs.add(began.elapsed());
        }
        progress.show(done, Some(frames));
    }
    drop(progress);

    let [frame_ms, rapier_ms, rapier_step_ms] =
        [ours, theirs, steps].map(|times| times.milliseconds());
    let added_to =
        |other: FrameMilliseconds| rounded(100.0 * (frame_ms.mean / other.mean - 1.0), 1);
    let speeds = simulation.objects().filter(|object| object.kind() == ObjectKind::Entity);
    let speed = speeds.map(|robot| robot.kinematics().speed()).sum::<f64>() / robots as f64;
    let report = Report {
        format: 1,
        workload: "robots",
        entities: robots,
        rate: simulation.rate(),
        threads: simulation.threads(),
        frames,
        frame_ms,
        times_real_time: rounded(simulation.dt() * 1e3 / frame_ms.mean, 2),
        rapier_ms,
        rapier_step_ms,
        added_percent: added_to(rapier_ms),
        added_to_step_percent: added_to(rapier_step_ms),
        mean_speeds: [speed, yardstick.mean_speed()].map(|speed| rounded(speed, 3)),
        resident_bytes: super::resident_bytes(),
        state_hash: format!("{:016x}", simulation.state_hash()),
    };
    console::result(if options.json { json!(report).to_string() } else { report.table() });
    Ok(())
}

fn arena(builder: &SimulationBuilder, robots: usize) -> Result<Simulation, Diagnostics> {
    let mut simulation = builder.load_toml(
        "format = 1\nname = 'Robots'\nrate = 100\nterrain = { engine = 'flat', centre = '45, 10' }",
    )?;
    let (centre, across) = (simulation.surface().centre(), (robots as f64).sqrt().ceil() as usize);
    let (half, mut random) =
        (across as f64 * SPACING / 2.0, Random::new(simulation.seed(), Uuid::nil(), 0, "robots"));
    for (east, north, heading) in
        [(0.0, half, 90.0), (0.0, -half, 90.0), (half, 0.0, 0.0), (-half, 0.0, 0.0)]
    {
        let wall = NewObject::new("sim:bodies.wall")
            .at(LocalPoint { east, north }.to_lat_lon(centre))
            .heading(heading);
        simulation.create(wall.set(
            "components.body",
            json!({ "length": 2.0 * half, "width": 0.04, "height": 0.08 }),
        ))?;
    }
    for number in 0..robots {
        let [east, north] =
            [number % across, number / across].map(|place| (place as f64 + 0.5) * SPACING - half);
        let robot =
            NewObject::new("sim:robots.wanderer").at(LocalPoint { east, north }.to_lat_lon(centre));
        simulation.create(robot.heading(random.between(0.0, 360.0)))?;
    }
    Ok(simulation)
}

impl Report {
    fn table(&self) -> String {
        let Self {
            entities,
            rate,
            frames,
            threads,
            times_real_time,
            added_percent,
            added_to_step_percent,
            ..
        } = self;
        let row = |label: &str, FrameMilliseconds { median, mean, p99 }| {
            format!("{label:<24} {mean:>8.2} {median:>9.2} {p99:>8.2}")
        };
        let lines = [
            format!(
                "robots: {entities} at {rate} Hz, {frames} frames, {}\n",
                console::counted(*threads, "thread")
            ),
            format!("{:<24}  mean ms median ms   p99 ms", ""),
            row("Theatrum", self.frame_ms),
            row("Rapier, with its rays", self.rapier_ms),
            row("Rapier's step alone", self.rapier_step_ms),
            format!("\nreal time   {times_real_time}x"),
            format!(
                "we add      {added_percent:.0}%, or {added_to_step_percent:.0}% to the step alone"
            ),
            format!(
                "mean speed  {} m/s, and {} in Rapier",
                self.mean_speeds[0], self.mean_speeds[1]
            ),
            format!(
                "process     {} MB at the end",
                self.resident_bytes.unwrap_or_default() / 1_000_000
            ),
            format!("state hash  {}", self.state_hash),
        ];
        lines.join("\n")
    }
}
