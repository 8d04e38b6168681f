//! Saying what a simulation is made with, and loading it.

use std::fmt::Display;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use theatrum_core::{
    Behaviour, Component, Error, Fault, Object, Predicate, Registry, Role, Test, Workers, WorldView,
};
use theatrum_data::{Diagnostics, KnownGround, Report, TerrainEngines, TerrainSite};
use theatrum_geo::Terrain;
use theatrum_models::Task;
use theatrum_record::{Checkpoint, Recording};

use crate::Simulation;
use crate::loading::{Loader, Progress, Source};
use crate::study::Cluster;

/// Takes your own kinds and settings, and then loads any number of scenarios.
///
/// Each kind is registered under a name, by which scenarios, definitions, commands and the viewer
/// know it. Registering a name or a type twice is an error.
#[derive(Clone)]
#[must_use]
pub struct SimulationBuilder {
    pub(crate) registry: Registry,
    pub(crate) engines: TerrainEngines,
    pub(crate) config: Option<PathBuf>,
    pub(crate) cache: Option<PathBuf>,
    pub(crate) archives: Vec<PathBuf>,
    /// Addresses and texts.
    pub(crate) definitions: Vec<(String, String)>,
    /// Each is `KEY=VALUE`.
    pub(crate) changes: Vec<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) threads: Option<usize>,
    pub(crate) application: Option<(u16, u16)>,
    pub(crate) hla_adapter: Option<PathBuf>,
    pub(crate) index_filter: Option<Predicate>,
    pub(crate) own: Vec<String>,
    pub(crate) peers: usize,
    /// That of an earlier load, which is used again if it is the same.
    pub(crate) ground: Option<KnownGround>,
    /// What `batch --scheduler` calls. Only the Python package has one.
    pub(crate) cluster: Option<Cluster>,
}

impl Default for SimulationBuilder {
    fn default() -> Self {
        let mut registry = Registry::default();
        theatrum_models::register(&mut registry)
            .and_then(|()| theatrum_physics::register(&mut registry))
            .and_then(|()| theatrum_net::register(&mut registry))
            .expect("the built-in names differ");
        Self {
            registry,
            engines: TerrainEngines::default(),
            config: None,
            cache: None,
            archives: Vec::new(),
            changes: Vec::new(),
            definitions: Vec::new(),
            seed: None,
            threads: None,
            application: None,
            hla_adapter: None,
            index_filter: None,
            own: Vec::new(),
            peers: 0,
            ground: None,
            cluster: None,
        }
    }
}

impl SimulationBuilder {
    /// For kinds from another language.
    #[doc(hidden)]
    pub fn register(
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

    /// Registers a task under its [`Task::NAME`], for `do` in plans.
    pub fn task<T: Task>(self) -> Result<Self, Error> {
        self.register(theatrum_models::register_task::<T>)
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

    /// Mounts a folder as the archive of its name, or a packed archive. A later one overrides an
    /// earlier, and all override those of the configuration and the scenario.
    pub fn archive(mut self, path: impl Into<PathBuf>) -> Self {
        self.archives.push(path.into());
        self
    }

    /// Reads this configuration file on loading. Without one, none is read.
    pub fn config(self, file: impl Into<PathBuf>) -> Self {
        Self { config: Some(file.into()), ..self }
    }

    /// Keeps unpacked files in this folder, in place of the configuration's.
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Changes a value of the scenario as `--set` does: the key is a parameter or a dotted path,
    /// such as `entity."Truck 1".speed`, and the value is TOML or plain text.
    pub fn set(mut self, key: &str, value: impl Display) -> Self {
        self.changes.push(format!("{key}={value}"));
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

    /// The first two numbers of its objects' network identities, in place of the scenario's
    /// `dis.app`. Without either they are 1 and 1, or 1 and a random number if the scenario asks for
    /// DIS or there is an HLA adapter. Connected simulations each need their own.
    pub fn dis_app(self, site: u16, application: u16) -> Self {
        Self { application: Some((site, application)), ..self }
    }

    /// The library through which [`Simulation::connect_hla`] reaches an RTI. `theatrum hla adapter`
    /// builds one. It is code that will be run, so no scenario can name it.
    pub fn hla_adapter(self, file: impl Into<PathBuf>) -> Self {
        Self { hla_adapter: Some(file.into()), ..self }
    }

    /// Simulates only this force or unit, and any others that are owned, and leaves the rest to
    /// other engines that load the same scenario.
    pub fn own(mut self, force_or_unit: impl Into<String>) -> Self {
        self.own.push(force_or_unit.into());
        self
    }

    /// [Holds](theatrum_core::World::is_held) the start of a shared scenario until so many other engines have joined.
    pub fn peers(self, peers: usize) -> Self {
        Self { peers, ..self }
    }

    /// Leaves out of spatial queries, and so hides from sensors, the objects that do not pass this
    /// when they are created.
    pub fn index_only(self, filter: Predicate) -> Self {
        Self { index_filter: Some(filter), ..self }
    }

    /// Loads a scenario file, or an archive's scenario such as `sim:scenarios.demo`. A checkpoint's
    /// file is [resumed](Self::resume), and so is a recording, from its end.
    pub fn load(&self, scenario: impl AsRef<Path>) -> Result<Simulation, Diagnostics> {
        self.load_with_progress(scenario, |_| {})
    }

    /// Like [`load`](Self::load), and calls `progress` as each [`Stage`](crate::Stage) starts and goes on.
    pub fn load_with_progress(
        &self,
        scenario: impl AsRef<Path>,
        mut progress: impl FnMut(Progress),
    ) -> Result<Simulation, Diagnostics> {
        self.load_from(Source::Path(scenario.as_ref()), &mut progress)
    }

    /// Loads the text of a scenario. Its paths are relative to the working folder.
    pub fn load_toml(&self, scenario: &str) -> Result<Simulation, Diagnostics> {
        self.load_from(Source::Text(scenario), &mut |_| {})
    }

    /// A simulation with no objects, on flat ground at sea level that is open to ships and vehicles.
    pub fn empty(&self) -> Result<Simulation, Diagnostics> {
        self.load_toml("format = 1\nterrain.engine = 'flat'")
    }

    pub(crate) fn workers(&self) -> Result<Workers, Error> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Workers::new(self.threads.unwrap_or_else(cores))?)
    }

    pub(crate) fn load_from(
        &self,
        source: Source<'_>,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Simulation, Diagnostics> {
        match source {
            Source::Path(file) if Checkpoint::recognises(file) => {
                return self.resume(&Checkpoint::open(file)?);
            }
            Source::Path(file) if Recording::recognises(file) => {
                return self.resume_recording(file, None, &mut |_| {});
            }
            _ => {}
        }
        let mut report = Report::default();
        let loaded = Loader::new(self, &mut report).load(source, progress);
        match loaded.filter(|_| report.is_clean()) {
            Some(mut simulation) => {
                (simulation.warnings, simulation.input_files) = (report.warnings, report.files);
                Ok(simulation)
            }
            None => Err(report.faults()),
        }
    }
}
