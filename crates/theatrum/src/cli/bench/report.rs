//! A benchmark's figures, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::{FrameMilliseconds, FrameTimes, rounded};

use crate::Simulation;
use crate::cli::arguments::Workload;

/// One trial's figures.
#[derive(Serialize)]
pub(super) struct Timing {
    workload: String,
    threads: usize,
    frames: u64,
    frame_ms: FrameMilliseconds,
    /// Simulated seconds per real second.
    times_real_time: f64,
    ns_per_entity: f64,
    state_hash: String,
}

impl Timing {
    pub fn new(workload: &str, simulation: &Simulation, frames: u64, times: &FrameTimes) -> Self {
        let frame_ms = times.milliseconds();
        Self {
            workload: workload.to_owned(),
            threads: simulation.threads(),
            frames,
            frame_ms,
            times_real_time: rounded(simulation.dt() * 1e3 / frame_ms.mean, 2),
            ns_per_entity: rounded(
                frame_ms.mean * 1e6
                    / simulation
                        .objects()
                        .filter(|object| object.kind() == theatrum_core::ObjectKind::Entity)
                        .count() as f64,
                1,
            ),
            state_hash: format!("{:016x}", simulation.state_hash()),
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { workload, threads, times_real_time, ns_per_entity, .. } = self;
        let FrameMilliseconds { median, mean, p99 } = self.frame_ms;
        write!(
            f,
            "{workload:<10} {threads:>7} {mean:>9.2} {median:>9.2} {p99:>9.2} {ns_per_entity:>10.0} {times_real_time:>9.2}x"
        )
    }
}

#[derive(Serialize)]
pub(super) struct Report {
    format: u32,
    entities: usize,
    rate: f64,
    #[serde(flatten)]
    timing: Timing,
    /// What it is compared with: one thread for `patrol`, and plain `patrol` for `churn` and `record`.
    baseline: Option<Timing>,
    speed_up: Option<f64>,
    added_percent: Option<f64>,
    bytes_per_entity: Option<usize>,
    creation_seconds: f64,
    contacts_per_entity: f64,
    /// The Entity States that were encoded in a simulated second.
    pub updates_per_second: Option<f64>,
    pub recording: Option<super::record::Figures>,
    /// Of the whole process, at the end.
    resident_bytes: Option<usize>,
    /// In the timed frames, by kind.
    events: BTreeMap<&'static str, u64>,
}

impl Report {
    pub fn new(
        (workload, entities): (Workload, usize),
        simulation: &Simulation,
        timing: Timing,
        baseline: Option<Timing>,
    ) -> Self {
        let ratio = baseline.as_ref().map(|baseline| timing.frame_ms.mean / baseline.frame_ms.mean);
        Self {
            format: 1,
            entities,
            rate: simulation.rate(),
            timing,
            baseline,
            speed_up: ratio
                .filter(|_| workload == Workload::Patrol)
                .map(|ratio| rounded(1.0 / ratio, 2)),
            added_percent: ratio
                .filter(|_| matches!(workload, Workload::Churn | Workload::Record))
                .map(|ratio| rounded(100.0 * (ratio - 1.0), 1)),
            bytes_per_entity: None,
            creation_seconds: 0.0,
            contacts_per_entity: 0.0,
            updates_per_second: None,
            recording: None,
            resident_bytes: super::resident_bytes(),
            events: BTreeMap::new(),
        }
    }

    pub fn with(
        self,
        bytes_per_entity: Option<usize>,
        creation_seconds: f64,
        contacts: f64,
        events: BTreeMap<&'static str, u64>,
    ) -> Self {
        Self {
            bytes_per_entity,
            creation_seconds,
            contacts_per_entity: rounded(contacts, 2),
            events,
            ..self
        }
    }

    pub fn check_hashes(&self) -> Result<(), Diagnostics> {
        let is_comparable = |baseline: &&Timing| baseline.workload == self.timing.workload;
        if self
            .baseline
            .as_ref()
            .filter(is_comparable)
            .is_some_and(|alone| alone.state_hash != self.timing.state_hash)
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
            self.timing.workload, self.entities, self.rate, self.timing.frames
        )?;
        writeln!(f, "workload   threads   mean ms median ms    p99 ms  ns/entity  real time")?;
        std::iter::once(&self.timing)
            .chain(&self.baseline)
            .try_for_each(|timing| writeln!(f, "{timing}"))?;
        writeln!(f)?;
        if let Some(speed_up) = self.speed_up {
            writeln!(f, "speed-up    {speed_up:.2}x from {} threads", self.timing.threads)?;
        }
        if let Some(percent) = self.added_percent {
            writeln!(f, "{:<11} {percent:.0}%", format!("{} adds", self.timing.workload))?;
        }
        self.recording.iter().try_for_each(|figures| figures.fmt(f))?;
        if let Some(bytes) = self.bytes_per_entity {
            writeln!(f, "memory      {bytes} bytes an entity, terrain aside")?;
        }
        if let Some(bytes) = self.resident_bytes {
            writeln!(f, "process     {} MB at the end", bytes / 1_000_000)?;
        }
        if let Some(updates) = self.updates_per_second {
            writeln!(f, "DIS         {updates} Entity States a simulated second")?;
        }
        let events: Vec<String> =
            self.events.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        writeln!(f, "events      {}", events.join(", "))?;
        writeln!(f, "creation    {:.2} s", self.creation_seconds)?;
        writeln!(f, "contacts    {:.1} for each that looks", self.contacts_per_entity)?;
        write!(f, "state hash  {}", self.timing.state_hash)
    }
}
