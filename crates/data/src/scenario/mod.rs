//! A scenario: its settings, its ground and the objects that it starts with.

mod ground;
mod lists;
mod objects;
mod order;
mod overrides;
mod parameters;
mod saved_ground;
mod shorthand;
mod triggers;
mod wind;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use ground::KnownGround;
pub(crate) use lists::LISTS;
pub use overrides::change_table;
pub(crate) use saved_ground::Recipe;
pub use saved_ground::SavedGround;
use theatrum_core::value::{self, Sieve, Table, Value, optional};
use theatrum_core::{Fault, WorldSettings};
use theatrum_geo::Seconds;

use crate::config::Shared;
use crate::document::{Document, Home, path_from, sift};
use crate::script::{Listing, Script};
use crate::{Archives, Config, Diagnostic, Report, Section};

const SETTINGS: [&str; 12] = [
    "format",
    "name",
    "description",
    "seed",
    "rate",
    "duration",
    "terrain",
    "parameters",
    "dis",
    "hla",
    "wind",
    "measures",
];

/// A scenario that is being loaded. Each step goes on as far as it can, and [`finish`](Self::finish)
/// reports the faults of all.
pub struct Scenario {
    document: Document,
    faults: Vec<Fault>,
    shared: Shared,
    settings: Settings,
    is_open: bool,
    listings: Vec<Listing>,
}

/// What a scenario says of the run as a whole.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// Those of its world, but for the ground and the threads.
    pub world: WorldSettings,
    /// The simulated seconds after which it ends, if it says.
    pub duration: Option<f64>,
    /// Metres.
    pub visual_radius: f64,
    /// Whether a step of a plan or a trigger ends the run. It is known once the objects are created.
    pub may_end: bool,
}

impl Scenario {
    /// Reads a file, or an archive's scenario such as `sim:scenarios.demo`.
    pub fn open(file_or_address: &Path, archives: &Archives, report: &mut Report) -> Option<Self> {
        let is_address = |text: &&str| {
            let is_unmounted = text.contains(":scenarios.") && !file_or_address.exists();
            archives.could_hold(text) || is_unmounted
        };
        let opened = match file_or_address.to_str().filter(is_address) {
            Some(address) => {
                archives.document(Section::Scenario, address, report).map_err(Into::into)
            }
            None => Document::open(file_or_address, report).map(Some),
        };
        report.take(opened).flatten().map(Self::of)
    }

    /// Reads the text of a scenario. Its paths are relative to the working folder.
    pub fn from_toml(text: &str, report: &mut Report) -> Option<Self> {
        Self::from_text("scenario", Path::new(""), text.into(), report)
    }

    /// Reads text as if it were a file of this name in this folder.
    pub fn from_text(
        name: &str,
        folder: &Path,
        text: Arc<str>,
        report: &mut Report,
    ) -> Option<Self> {
        report.take(Document::parse(name.to_owned(), folder, text)).map(Self::of)
    }

    fn of(document: Document) -> Self {
        let (world, visual_radius) = Config::default().defaults();
        let settings = Settings { world, duration: None, visual_radius, may_end: false };
        let (faults, shared, listings) = Default::default();
        Self { document, faults, shared, settings, is_open: false, listings }
    }

    /// Makes these changes, each `KEY=VALUE`, fills in the parameters, and reads the settings.
    pub fn configure(&mut self, changes: &[String], config: &Config, report: &mut Report) {
        for change in changes {
            let words = format!("--set {}", change.replace(char::is_control, " "));
            match overrides::apply(change, &mut self.document.table) {
                Ok(places) => self
                    .document
                    .overrides
                    .extend(places.into_iter().map(|place| (place, words.clone()))),
                Err(fault) => {
                    report.add(Diagnostic::new(fault.cause(), fault.remedy()).in_file(words))
                }
            }
        }
        let unused = parameters::fill_in(&mut self.document.table, &mut self.faults);
        report.warnings.extend(unused.into_iter().map(|name| {
            format!(
                "{}: nothing uses the parameter {name:?}; write \"${name}\" where it belongs",
                self.document.name
            )
        }));

        let is_list = |key: &str| list_keys().any(|list| value::same_key(list, key));
        let settings = self.document.table.iter().filter(|(key, _)| !is_list(key));
        let settings: Table = settings.map(|(key, value)| (key.clone(), value.clone())).collect();
        let read = |table: &Table| read_settings(table, config);
        if let Some(read) = sift(Sieve::default(), (&settings, &[]), &mut self.faults, read) {
            (self.shared, self.settings) = read;
        }
    }

    /// Reads one of its tables that another crate understands.
    pub fn table<T>(&mut self, key: &str, read: impl Fn(&Value) -> Result<T, Fault>) -> Option<T> {
        let table = value::entry(&self.document.table, key)?.as_object()?;
        let read = |table: &Table| read(&table.clone().into());
        sift(Sieve::default(), (table, &[key.into()]), &mut self.faults, read)
    }

    /// Lets plans name objects that it does not have, which are then awaited from the network.
    pub fn open_to_network(&mut self) {
        self.is_open = true;
    }

    /// The archives that it mounts.
    pub fn archives(&self) -> Vec<PathBuf> {
        let Home::Folder(folder) = &self.document.home else { return Vec::new() };
        self.shared.archives.iter().map(|written| path_from(folder, written)).collect()
    }

    /// What it and the configuration say of the run as a whole.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Adds a fault in the `set` of the table that lists an object, or else of the scenario as a whole.
    pub fn blame(&mut self, object: theatrum_core::Handle, fault: Fault) {
        let listing = self.listings.iter().find(|listing| listing.handle == object);
        self.faults.push(match listing {
            Some(listing) => fault.under("set").under(listing.index).under(listing.list),
            None => Fault::new(fault.cause(), fault.remedy()),
        });
    }

    /// Reports all its faults, and gives up its text, unless it is from a packed archive and has none.
    pub fn finish(self, report: &mut Report) -> Option<Script> {
        report.add(self.document.diagnose(self.faults));
        let Document { name, home: Home::Folder(folder), text, parts, .. } = self.document else {
            return None;
        };
        Some(Script { name, folder, text, listings: self.listings, parts })
    }
}

fn list_keys() -> impl Iterator<Item = &'static str> + Clone {
    LISTS.iter().map(|list| list.key).chain(["objective"])
}

fn top_keys() -> impl Iterator<Item = &'static str> + Clone {
    SETTINGS.into_iter().chain(Shared::KEYS).chain(list_keys())
}

fn read_settings(table: &Table, config: &Config) -> Result<(Shared, Settings), Fault> {
    value::check_keys(table, top_keys())?;
    optional::<&str>(table, "description")?;
    optional::<Table>(table, "terrain")?;
    optional::<Table>(table, "parameters")?;
    optional::<Table>(table, "dis")?;
    optional::<Table>(table, "hla")?;
    optional::<Table>(table, "wind")?;
    optional::<Table>(table, "measures")?;
    let (shared, (mut world, mut visual_radius)) = (Shared::read(table)?, config.defaults());
    shared.apply(&mut world, &mut visual_radius)?;
    world.name = optional(table, "name")?.unwrap_or_else(|| "Untitled".to_owned());
    world.seed = optional(table, "seed")?.unwrap_or(world.seed);
    world.rate = optional(table, "rate")?.unwrap_or(world.rate);
    world.check()?;
    let duration = optional::<Seconds>(table, "duration")?.map(|duration| duration.0);
    if let Some(seconds) = duration.filter(|seconds| !(0.0..=1e9).contains(seconds)) {
        let remedy = "write a time from 0 to a billion seconds, such as \"10 min\"";
        return Err(
            Fault::new(format!("a run cannot last {seconds:?} s"), remedy).under("duration")
        );
    }
    Ok((shared, Settings { world, duration, visual_radius, may_end: false }))
}
