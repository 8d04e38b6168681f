//! A scenario: its settings, its ground and the objects that it starts with.

mod ground;
mod objects;
mod order;

use std::path::{Path, PathBuf};

use theatrum_core::value::{self, Table, optional};
use theatrum_core::{Fault, World, WorldSettings};
use theatrum_geo::Seconds;

use crate::archives::Section;
use crate::document::Document;
use crate::{Archives, Diagnostics};

const SETTINGS: [&str; 9] =
    ["format", "name", "description", "start", "seed", "rate", "duration", "theater", "terrain"];

/// A scenario whose settings have been checked. Its ground and objects are checked as they are loaded.
pub struct Scenario {
    document: Document,
    table: Table,
    settings: WorldSettings,
    duration: Option<f64>,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
}

impl Scenario {
    /// Reads a file, or an archive's scenario such as `sim:scenarios.demo`.
    pub fn open(file_or_address: &Path, archives: &Archives) -> Result<Self, Diagnostics> {
        if let Some(address) = file_or_address.to_str().filter(|text| archives.could_hold(text)) {
            return Self::read(archives.entry(Some(Section::Scenarios), address)?.1.clone());
        }
        let mut warnings = Vec::new();
        let scenario = Self::read(Document::open(file_or_address, &mut warnings)?)?;
        Ok(Self { warnings, files: vec![file_or_address.to_owned()], ..scenario })
    }

    /// Reads the text of a scenario. Its paths are relative to the working folder.
    pub fn from_toml(text: &str) -> Result<Self, Diagnostics> {
        Self::read(Document { name: "scenario".into(), folder: PathBuf::new(), text: text.into() })
    }

    fn read(document: Document) -> Result<Self, Diagnostics> {
        let table = document.parse()?;
        let (settings, duration) =
            read_settings(&table).map_err(|fault| document.diagnose([fault]))?;
        Ok(Self { document, table, settings, duration, warnings: Vec::new(), files: Vec::new() })
    }

    /// The settings of its world, but for the ground and the threads.
    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    /// The simulated seconds after which it ends, if it says.
    pub fn duration(&self) -> Option<f64> {
        self.duration
    }

    /// Creates the objects in a new world, and calls `progress` with how many are done and of how many.
    pub fn populate(
        &mut self,
        world: &mut World,
        progress: impl FnMut(usize, usize),
    ) -> Result<(), Diagnostics> {
        self.create_objects(world, progress)?;
        self.warn_of_strays(world);
        Ok(())
    }

    /// What the user should know about the files read so far.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files read so far.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

fn read_settings(table: &Table) -> Result<(WorldSettings, Option<f64>), Fault> {
    value::check_keys(
        table,
        SETTINGS.into_iter().chain(objects::LISTS.iter().map(|list| list.key)),
    )?;
    optional::<&str>(table, "description")?;
    let mut settings = WorldSettings::default();
    settings.name = optional(table, "name")?.unwrap_or_else(|| "Untitled".to_owned());
    settings.seed = optional(table, "seed")?.unwrap_or(settings.seed);
    settings.rate = optional(table, "rate")?.unwrap_or(settings.rate);
    if let Some(start) = optional(table, "start")? {
        settings.start = value::read_moment(start).map_err(|fault| fault.under("start"))?;
    }
    settings.check()?;
    let duration = optional::<Seconds>(table, "duration")?.map(|duration| duration.0);
    if let Some(seconds) = duration.filter(|seconds| !(0.0..=1e9).contains(seconds)) {
        let remedy = "write a time from 0 to a billion seconds, such as \"10 min\"";
        return Err(
            Fault::new(format!("a run cannot last {seconds:?} s"), remedy).under("duration")
        );
    }
    Ok((settings, duration))
}
