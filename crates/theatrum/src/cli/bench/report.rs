//! A benchmark's figures, for people and as JSON.

use std::fmt;

use serde::Serialize;
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::{FrameMilliseconds, FrameTimes, rounded};

use crate::Simulation;

/// One thread count's figures.
#[derive(Serialize)]
pub(super) struct Timing {
    threads: usize,
    frames: u64,
    frame_ms: FrameMilliseconds,
    /// Simulated seconds per real second.
    times_real_time: f64,
    ns_per_entity: f64,
    state_hash: String,
}

impl Timing {
    pub fn new(simulation: &Simulation, frames: u64, times: &FrameTimes) -> Self {
        let frame_ms = times.milliseconds();
        Self {
            threads: simulation.threads(),
            frames,
            frame_ms,
            times_real_time: rounded(simulation.dt() * 1e3 / frame_ms.mean, 2),
            ns_per_entity: rounded(frame_ms.mean * 1e6 / simulation.len() as f64, 1),
            state_hash: format!("{:016x}", simulation.state_hash()),
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { threads, times_real_time, ns_per_entity, .. } = self;
        let FrameMilliseconds { median, mean, p99 } = self.frame_ms;
        write!(
            f,
            "{threads:>7} {mean:>9.2} {median:>9.2} {p99:>9.2} {ns_per_entity:>10.0} {times_real_time:>9.2}x"
        )
    }
}

#[derive(Serialize)]
pub(super) struct Report {
    format: u32,
    workload: &'static str,
    entities: usize,
    rate: f64,
    #[serde(flatten)]
    timing: Timing,
    one_thread: Option<Timing>,
    speed_up: Option<f64>,
    bytes_per_entity: Option<usize>,
    creation_seconds: f64,
    contacts_per_entity: f64,
}

impl Report {
    /// The first timing is the main one, and the second, if any, that of one thread.
    pub fn new(
        workload: &'static str,
        simulation: &Simulation,
        mut timings: Vec<Timing>,
        bytes_per_entity: Option<usize>,
        creation_seconds: f64,
        contacts_per_entity: f64,
    ) -> Self {
        let (timing, one_thread) = (timings.remove(0), timings.pop());
        Self {
            format: 1,
            workload,
            entities: simulation.len(),
            rate: simulation.rate(),
            speed_up: one_thread
                .as_ref()
                .map(|alone| rounded(alone.frame_ms.mean / timing.frame_ms.mean, 2)),
            timing,
            one_thread,
            bytes_per_entity,
            creation_seconds: rounded(creation_seconds, 3),
            contacts_per_entity: rounded(contacts_per_entity, 2),
        }
    }

    pub fn check_hashes(&self) -> Result<(), Diagnostics> {
        if self.one_thread.as_ref().is_some_and(|alone| alone.state_hash != self.timing.state_hash)
        {
            return Err(Diagnostic::new(
                "the result depends on the number of threads",
                "report this as a bug",
            )
            .into());
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}: {} entities at {} Hz, {} frames\n",
            self.workload, self.entities, self.rate, self.timing.frames
        )?;
        writeln!(f, "threads   mean ms median ms    p99 ms  ns/entity  real time")?;
        std::iter::once(&self.timing)
            .chain(&self.one_thread)
            .try_for_each(|timing| writeln!(f, "{timing}"))?;
        writeln!(f)?;
        if let Some(speed_up) = self.speed_up {
            writeln!(f, "speed-up    {speed_up:.2}x from {} threads", self.timing.threads)?;
        }
        if let Some(bytes) = self.bytes_per_entity {
            writeln!(f, "memory      {bytes} bytes an entity, terrain aside")?;
        }
        writeln!(f, "creation    {:.2} s", self.creation_seconds)?;
        writeln!(f, "contacts    {:.1} an entity", self.contacts_per_entity)?;
        write!(f, "state hash  {}", self.timing.state_hash)
    }
}
