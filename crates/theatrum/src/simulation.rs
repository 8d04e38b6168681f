//! Loading a scenario into a world.

use std::num::NonZero;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use theatrum_core::{Error, Registry, Workers, World};
use theatrum_data::{Archives, Diagnostics, Scenario, TerrainEngines};

/// Says what a simulation is made with, and loads it.
#[derive(Clone)]
pub struct SimulationBuilder {
    registry: Registry,
    engines: TerrainEngines,
    archives: Vec<PathBuf>,
    seed: Option<u64>,
    threads: Option<usize>,
}

impl SimulationBuilder {
    /// Registers kinds of your own beside the built-in ones.
    pub fn register(
        mut self,
        kinds: impl FnOnce(&mut Registry) -> Result<&mut Registry, Error>,
    ) -> Result<Self, Error> {
        kinds(&mut self.registry)?;
        Ok(self)
    }

    /// Mounts a folder of definitions as the archive of its name. A later one overrides an earlier.
    #[must_use]
    pub fn archive(mut self, folder: impl Into<PathBuf>) -> Self {
        self.archives.push(folder.into());
        self
    }

    /// Uses this seed in place of the scenario's.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Uses this many threads, and not one for each core. It never changes the result.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Loads a scenario file, or an archive's scenario such as `sim:scenarios.demo`.
    pub fn load(&self, scenario: impl AsRef<Path>) -> Result<Simulation, Diagnostics> {
        self.load_with(|archives| Scenario::open(scenario.as_ref(), archives), |_, _| {})
    }

    /// Loads the text of a scenario. Its paths are relative to the working folder.
    pub fn load_toml(&self, scenario: &str) -> Result<Simulation, Diagnostics> {
        self.load_with(|_| Scenario::from_toml(scenario), |_, _| {})
    }

    pub(crate) fn load_with(
        &self,
        open: impl FnOnce(&Archives) -> Result<Scenario, Diagnostics>,
        progress: impl FnMut(usize, usize),
    ) -> Result<Simulation, Diagnostics> {
        let (mut archives, mut warnings) = (Archives::default(), Vec::new());
        for folder in &self.archives {
            warnings.extend(archives.mount(folder)?);
        }
        let catalog = archives.catalog(self.registry.clone())?;
        let mut scenario = open(&archives)?;

        let mut settings = scenario.settings().clone();
        settings.seed = self.seed.unwrap_or(settings.seed);
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        settings.workers = Workers::new(self.threads.unwrap_or_else(cores))?;
        settings.surface = scenario.load_surface(&archives, &self.engines)?;
        let mut world = World::new(Arc::new(catalog), settings)?;
        scenario.populate(&mut world, progress)?;

        warnings.extend_from_slice(scenario.warnings());
        Ok(Simulation {
            world,
            duration: scenario.duration(),
            warnings,
            input_files: scenario.files().to_vec(),
        })
    }
}

/// A loaded scenario. It dereferences to its [`World`], and the caller owns the loop that steps it.
pub struct Simulation {
    world: World,
    duration: Option<f64>,
    warnings: Vec<String>,
    pub(crate) input_files: Vec<PathBuf>,
}

impl Simulation {
    /// Starts with the built-in models and the `sim` archive.
    pub fn builder() -> SimulationBuilder {
        let mut registry = Registry::default();
        theatrum_models::register(&mut registry).expect("the built-in names differ");
        SimulationBuilder {
            registry,
            engines: TerrainEngines::default(),
            archives: Vec::new(),
            seed: None,
            threads: None,
        }
    }

    /// The simulated seconds that the scenario says that it lasts.
    pub fn duration(&self) -> Option<f64> {
        self.duration
    }

    /// What the user should know about the files that were read. Warnings about objects are events.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Runs frames, as fast as it can, until this many more simulated seconds have passed.
    pub fn run_for(&mut self, seconds: f64) {
        for _ in 0..self.world.frames_in(seconds) {
            self.world.step();
        }
    }
}

impl Deref for Simulation {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Simulation {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
