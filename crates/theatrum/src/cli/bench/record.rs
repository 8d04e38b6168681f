//! The `record` workload's files: a recording, and a checkpoint at the end.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use tempfile::TempDir;
use theatrum_data::Diagnostics;
use theatrum_record::rounded;

use crate::cli::console::unwritable;
use crate::{Simulation, SimulationBuilder};

const RECORDING: &str = "patrol.mcap";

/// A folder with a recording that is under way.
pub(super) struct Scratch {
    folder: TempDir,
    /// Of the setup and the first keyframe.
    first_bytes: u64,
}

#[derive(Serialize)]
pub(super) struct Figures {
    sample_seconds: f64,
    bytes_per_entity_second: f64,
    checkpoint_bytes: u64,
    /// To take it and to write it to the disk.
    checkpoint_seconds: f64,
    resume_seconds: f64,
}

impl Scratch {
    pub fn start(simulation: &mut Simulation) -> Result<Self, Diagnostics> {
        let folder =
            tempfile::tempdir().map_err(|error| unwritable(&std::env::temp_dir(), &error))?;
        let file = folder.path().join(RECORDING);
        simulation.record(&file)?;
        Ok(Self { first_bytes: bytes_of(&file), folder })
    }

    pub fn figures(
        &self,
        simulation: &Simulation,
        builder: &SimulationBuilder,
        entity_seconds: f64,
    ) -> Result<Figures, Diagnostics> {
        let recorded =
            bytes_of(&self.folder.path().join(RECORDING)).saturating_sub(self.first_bytes);
        let (file, began) = (self.folder.path().join("patrol.checkpoint"), Instant::now());
        simulation.checkpoint()?.save(&file)?;
        let (saved, began) = (began.elapsed(), Instant::now());
        let _resumed = builder.load(&file)?;
        Ok(Figures {
            resume_seconds: rounded(began.elapsed().as_secs_f64(), 3),
            sample_seconds: simulation.tape.as_ref().map_or(0.0, |tape| tape.sample_period()),
            bytes_per_entity_second: rounded(recorded as f64 / entity_seconds, 1),
            checkpoint_bytes: bytes_of(&file),
            checkpoint_seconds: rounded(saved.as_secs_f64(), 3),
        })
    }
}

fn bytes_of(file: &Path) -> u64 {
    file.metadata().map_or(0, |about| about.len())
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            sample_seconds,
            bytes_per_entity_second,
            checkpoint_seconds,
            resume_seconds,
            ..
        } = self;
        let megabytes = self.checkpoint_bytes as f64 / 1e6;
        writeln!(
            f,
            "recording   {bytes_per_entity_second} bytes an entity-second, with a sample every {sample_seconds} s"
        )?;
        writeln!(
            f,
            "checkpoint  {megabytes:.1} MB, saved in {checkpoint_seconds:.2} s and resumed in {resume_seconds:.2} s"
        )
    }
}
