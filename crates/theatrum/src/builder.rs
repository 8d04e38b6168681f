//! Saying what a simulation is made with, and loading it.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use theatrum_core::{
    Behaviour, Component, Error, Fault, Object, Predicate, Registry, Role, Test, Workers, World,
    WorldView,
};
use theatrum_data::{Archives, Diagnostics, Scenario, TerrainEngines, TerrainSite};
use theatrum_geo::Terrain;

use crate::Simulation;

/// Takes your own kinds and settings, and then loads any number of scenarios.
///
/// Each kind is registered under a name, by which scenarios, definitions, commands and the viewer
/// know it. Registering a name or a type twice is an error.
#[derive(Clone)]
#[must_use]
pub struct SimulationBuilder {
    registry: Registry,
    engines: TerrainEngines,
    archives: Vec<PathBuf>,
    /// Addresses and texts.
    definitions: Vec<(String, String)>,
    seed: Option<u64>,
    threads: Option<usize>,
    application: Option<(u16, u16)>,
    index_filter: Option<Predicate>,
}

impl Default for SimulationBuilder {
    fn default() -> Self {
        let mut registry = Registry::default();
        theatrum_models::register(&mut registry)
            .and_then(|()| theatrum_net::register(&mut registry))
            .expect("the built-in names differ");
        Self {
            registry,
            engines: TerrainEngines::default(),
            archives: Vec::new(),
            definitions: Vec::new(),
            seed: None,
            threads: None,
            application: None,
            index_filter: None,
        }
    }
}

impl SimulationBuilder {
    fn register(
        mut self,
        kind: impl FnOnce(&mut Registry) -> Result<&mut Registry, Error>,
    ) -> Result<Self, Error> {
        kind(&mut self.registry)?;
        Ok(self)
    }

    /// Registers a kind of component.
    pub fn component<T: Component>(self, name: &str) -> Result<Self, Error> {
        self.register(|registry| registry.component::<T>(name))
    }

    /// Registers a kind of component with its own way of advancing. For each value that was written
    /// in a frame, `transfer(current, next)` is called in place of the usual exchange of the two.
    pub fn component_with_transfer<T: Component>(
        self,
        name: &str,
        transfer: fn(&mut T, &mut T),
    ) -> Result<Self, Error> {
        self.register(|registry| registry.component_with_transfer(name, transfer))
    }

    /// Registers a kind of scratch value, which the parts of one object share and nobody else sees.
    pub fn scratch<T: Component + Default>(self, name: &str) -> Result<Self, Error> {
        self.register(|registry| registry.scratch::<T>(name))
    }

    /// Registers a sensor, a controller or an actuator.
    pub fn behaviour<B: Behaviour>(self, name: &str) -> Result<Self, Error> {
        self.part::<B>(Role::Behaviour, name)
    }

    /// Registers a part for any role, such as a plan manager of your own.
    pub fn part<B: Behaviour>(self, role: Role, name: &str) -> Result<Self, Error> {
        self.register(|registry| registry.part::<B>(role, name))
    }

    /// Registers a predicate under its [`Test::NAME`].
    pub fn predicate<T: Test>(self) -> Result<Self, Error> {
        self.register(Registry::predicate::<T>)
    }

    /// Registers a closure as a predicate, for [`Predicate::named`] and for data.
    pub fn closure(
        self,
        name: &str,
        test: impl Fn(Object<'_>, &WorldView) -> bool + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        self.register(|registry| registry.closure(name, test))
    }

    /// Registers a terrain engine, for `engine = "name"` under `[terrain]`. `build` is given that
    /// table's other keys as its settings.
    pub fn terrain<S: DeserializeOwned, T: Terrain + 'static>(
        mut self,
        name: &str,
        build: impl Fn(S, &mut TerrainSite<'_>) -> Result<T, Fault> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        self.engines.register(name, build)?;
        Ok(self)
    }

    /// Adds the text of a definition, a theater or a scenario at an address such as `mine:probe`.
    /// It is checked on loading. Mounted archives override it.
    pub fn definition(mut self, address: &str, toml: &str) -> Self {
        self.definitions.push((address.to_owned(), toml.to_owned()));
        self
    }

    /// Mounts a folder of definitions as the archive of its name. A later one overrides an earlier.
    pub fn archive(mut self, folder: impl Into<PathBuf>) -> Self {
        self.archives.push(folder.into());
        self
    }

    /// Uses this seed in place of the scenario's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Uses this many threads, and not one for each core. It never changes the result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The first two numbers of its objects' network identities, 1 and 1 by default. Connected
    /// simulations each need their own.
    pub fn application(self, site: u16, application: u16) -> Self {
        Self { application: Some((site, application)), ..self }
    }

    /// Leaves out of spatial queries, and so hides from sensors, the objects that do not pass this
    /// when they are created.
    pub fn index_only(self, filter: Predicate) -> Self {
        Self { index_filter: Some(filter), ..self }
    }

    /// Loads a scenario file, or an archive's scenario such as `sim:scenarios.demo`.
    pub fn load(&self, scenario: impl AsRef<Path>) -> Result<Simulation, Diagnostics> {
        self.load_with(|archives| Scenario::open(scenario.as_ref(), archives), |_, _| {})
    }

    /// Loads the text of a scenario. Its paths are relative to the working folder.
    pub fn load_toml(&self, scenario: &str) -> Result<Simulation, Diagnostics> {
        self.load_with(|_| Scenario::from_toml(scenario), |_, _| {})
    }

    /// A simulation with no objects, on flat ground at sea level that is open to ships and vehicles.
    pub fn empty(&self) -> Result<Simulation, Diagnostics> {
        self.load_toml("format = 1\nterrain.engine = 'flat'")
    }

    pub(crate) fn load_with(
        &self,
        open: impl FnOnce(&Archives) -> Result<Scenario, Diagnostics>,
        progress: impl FnMut(usize, usize),
    ) -> Result<Simulation, Diagnostics> {
        let (mut archives, mut warnings) = (Archives::default(), Vec::new());
        for (address, text) in &self.definitions {
            archives.insert(address, text)?;
        }
        for folder in &self.archives {
            warnings.extend(archives.mount(folder)?);
        }
        let catalog = archives.catalog(self.registry.clone())?;
        let mut scenario = open(&archives)?;

        let mut settings = scenario.settings().clone();
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.application = self.application.unwrap_or(settings.application);
        settings.index_filter = self.index_filter.clone();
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
