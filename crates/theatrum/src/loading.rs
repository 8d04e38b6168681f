//! Loading a scenario in stages, each of which goes on past faults so that one pass finds them all.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use theatrum_core::{Catalog, Command, Error, Fault, Share, Value, World, value};
use theatrum_data::script::Script;
use theatrum_data::{Archive, Archives, Config, Definitions, KnownGround, Report, Scenario};
use theatrum_models::Measures;
use theatrum_net::dis;

use crate::network::Hla;
use crate::ownership::keep_own;
use crate::saving::Origin;
use crate::tape::Tap;
use crate::{Simulation, SimulationBuilder};

/// A step of loading. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the scenario's file, mounting archives and checking their definitions.
    Archives,
    /// Setting the clock.
    Date,
    /// Reading the theater.
    Theater,
    /// Opening or generating the terrain.
    Terrain,
    /// Reading the definitions of payloads ahead of their first use.
    Stores,
    /// Creating the objectives' static objects.
    Statics,
    /// Creating the scenario's own objects.
    MovingObjects,
}

impl Stage {
    /// What is being loaded, for people to read.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Archives => "archives",
            Self::Date => "date",
            Self::Theater => "theater",
            Self::Terrain => "terrain",
            Self::Stores => "stores",
            Self::Statics => "statics",
            Self::MovingObjects => "moving objects",
        }
    }
}

/// How far loading has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The stage in hand.
    pub stage: Stage,
    /// How many of the stage's items are done.
    pub done: usize,
    /// How many it has, or 0 until that is known.
    pub total: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// A file, or an address.
    Path(&'a Path),
    Text(&'a str),
    /// Text that stands for a file, with the ground that it is likely to have.
    Draft {
        name: &'a str,
        folder: &'a Path,
        text: &'a Arc<str>,
        ground: Option<&'a KnownGround>,
    },
}

/// The configuration and the archives, from which any number of scenarios can be loaded.
pub(crate) struct Loader<'a> {
    builder: &'a SimulationBuilder,
    pub report: &'a mut Report,
    config: Config,
    /// The archives that a scenario's own override, and those that override them.
    earlier: Vec<Archive>,
    pub later: Vec<Archive>,
    /// Whether to read all that would be read on demand.
    pub is_thorough: bool,
}

impl<'a> Loader<'a> {
    pub fn new(builder: &'a SimulationBuilder, report: &'a mut Report) -> Self {
        let config =
            builder.config.as_ref().map(|file| Config::open(file, report)).unwrap_or_default();
        let texts =
            builder.definitions.iter().map(|(address, text)| Archive::of_text(address, text));
        let mut earlier: Vec<Archive> = texts.filter_map(|archive| report.take(archive)).collect();
        earlier.extend(mount(config.archives(), report));
        let later = mount(&builder.archives, report);
        Self { builder, report, config, earlier, later, is_thorough: false }
    }

    pub fn archives(&self, scenarios_own: &[Archive]) -> Archives {
        Archives::new([&self.earlier, scenarios_own, &self.later].concat())
    }

    /// Gives as much of a simulation as there is. It is fit to run only if the report is clean.
    pub fn load(
        &mut self,
        source: Source<'_>,
        progress: &mut dyn FnMut(Progress),
    ) -> Option<Simulation> {
        progress(Progress { stage: Stage::Archives, done: 0, total: 0 });
        let mut known = self.builder.ground.clone();
        let scenario = match source {
            Source::Path(path) => Scenario::open(path, &self.archives(&[]), self.report),
            Source::Text(text) => Scenario::from_toml(text, self.report),
            Source::Draft { name, folder, text, ground } => {
                known = ground.cloned();
                Scenario::from_text(name, folder, text.clone(), self.report)
            }
        };
        let mut scenario = scenario?;
        scenario.configure(&self.builder.changes, &self.config, self.report);
        let simulation = self.build(&mut scenario, known, &mut |stage, done, total| {
            progress(Progress { stage, done, total })
        });
        let script = scenario.finish(self.report);
        let mut simulation = self.report.take(simulation)?;
        simulation.folder.extend(script.as_ref().map(|script| &script.folder));
        simulation.script = script;

        let terrain = simulation.surface().terrain();
        let verified = if self.is_thorough { terrain.verify() } else { Ok(()) };
        self.report.take(terrain.failure().map_or(verified, Err).map_err(Error::from));
        self.report.warnings.extend(terrain.take_notes());
        Some(simulation)
    }

    /// Reads a sound text again, as far as is needed to create some of its objects.
    pub fn reopen(&mut self, Script { name, folder, text, .. }: &Script) -> Option<Scenario> {
        let mut scenario = Scenario::from_text(name, folder, text.clone(), self.report)?;
        scenario.configure(&self.builder.changes, &self.config, self.report);
        scenario.read_named_files(&usual_cache(), self.report);
        Some(scenario)
    }

    fn build(
        &mut self,
        scenario: &mut Scenario,
        mut ground: Option<KnownGround>,
        progress: &mut dyn FnMut(Stage, usize, usize),
    ) -> Result<Simulation, Error> {
        let builder = self.builder;
        let own = mount(&scenario.archives(), self.report);
        let (archives, report) = (self.archives(&own), &mut *self.report);
        let Definitions { catalog, faulty } =
            archives.definitions(builder.registry.clone(), self.is_thorough, report);

        progress(Stage::Date, 0, 0);
        let settings = scenario.settings().clone();
        let mut world = settings.world;
        world.seed = builder.seed.unwrap_or(world.seed);
        let read = |table: &Value| Ok((read_dis(table)?, value::read(table)?));
        let (dis, dis_table) = scenario.table("dis", read).unwrap_or_default();
        let read = |table: &Value| Ok((Hla::read(table)?, value::read(table)?));
        let (hla, hla_table) = scenario.table("hla", read).unwrap_or_default();
        let hla = hla.with_adapter_of(builder);
        let is_networked = dis.is_wanted() || hla.is_wanted();
        let chosen = builder.application.or(dis.app.map(|dis::Application(site, app)| (site, app)));
        world.application =
            chosen.or_else(|| is_networked.then(any_application)).unwrap_or(world.application);
        if dis.listen.is_some() || hla.is_wanted() {
            scenario.open_to_network();
        }
        world.index_filter = builder.index_filter.clone();
        world.workers = builder.workers()?;

        progress(Stage::Theater, 0, 0);
        let mut theater = scenario.theater(&archives, &self.config, report);

        progress(Stage::Terrain, 0, 0);
        let (mut engines, chosen) =
            (builder.engines.clone(), builder.cache.as_deref().or(self.config.cache()));
        chosen.into_iter().for_each(|folder| engines.cache_folder(folder.to_owned()));
        let cache = chosen.map_or_else(usual_cache, Path::to_owned);
        world.surface =
            scenario.load_surface(theater.as_mut(), (&engines, &cache), &mut ground, report);

        let stores = load_stores(&catalog, report, progress);

        progress(Stage::Statics, 0, 0);
        let mut world = World::new(Arc::new(catalog), world)?;
        if !builder.own.is_empty() {
            world.apply(Command::Share(Share { leads: true, elsewhere: Vec::new() }))?;
        }
        scenario.build_statics(theater.as_mut(), (&archives, &faulty), &mut world, report);
        theater.into_iter().for_each(|theater| theater.finish(report));

        progress(Stage::MovingObjects, 0, 0);
        scenario.populate(&mut world, &faulty, report, |done, total| {
            progress(Stage::MovingObjects, done, total)
        });
        if report.is_clean() {
            let faults = theatrum_physics::faults_in_joints(&world);
            faults.into_iter().for_each(|(owner, fault)| scenario.blame(owner, fault));
        }
        let measures =
            scenario.table("measures", |table| Measures::read(&value::read(table)?, &world));
        let measures = measures.unwrap_or_default();
        report.warnings.extend(measures.doubts());
        let portion =
            (!builder.own.is_empty()).then(|| keep_own(&builder.own, builder.peers, &mut world));
        Ok(Simulation {
            world,
            dis,
            hla,
            portion: portion.and_then(|portion| report.take(portion)),
            duration: settings.duration,
            visual_radius: settings.visual_radius,
            may_end: scenario.settings().may_end,
            stores,
            warnings: Vec::new(),
            folder: ".".into(),
            input_files: Vec::new(),
            script: None,
            ground,
            measures,
            origin: Origin::of_scenario(
                [dis_table, hla_table],
                self.config.text(),
                builder.changes.clone(),
            ),
            tap: Tap::default(),
            tape: None,
        })
    }
}

fn mount(paths: &[PathBuf], report: &mut Report) -> Vec<Archive> {
    paths.iter().filter_map(|path| Archive::open(path, report)).collect()
}

pub(crate) fn read_dis(table: &Value) -> Result<dis::Settings, Fault> {
    value::read(table).and_then(dis::Settings::check)
}

/// Above the numbers that people and other products choose, with room for more than 65,533 objects.
pub(crate) fn any_application() -> (u16, u16) {
    let random = RandomState::new().hash_one(std::process::id());
    (1, 10_000 + (random % 50_000) as u16)
}

fn usual_cache() -> PathBuf {
    dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("theatrum")
}

/// Reads all definitions in the archives' `stores` folders, so that no frame waits for one.
fn load_stores(
    catalog: &Catalog,
    report: &mut Report,
    progress: &mut dyn FnMut(Stage, usize, usize),
) -> Vec<String> {
    let paths: Vec<String> =
        catalog.paths().filter(|path| path.contains(":stores.")).map(str::to_owned).collect();
    progress(Stage::Stores, 0, paths.len());
    for (done, path) in paths.iter().enumerate() {
        report.take(catalog.get(path));
        progress(Stage::Stores, done + 1, paths.len());
    }
    paths
}
