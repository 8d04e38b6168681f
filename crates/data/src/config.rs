//! The configuration file: what holds for every scenario that does not say otherwise.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::value::{self, Sieve, Table};
use theatrum_core::{Fault, WorldSettings};
use theatrum_geo::Length;

use crate::Report;
use crate::document::{Document, path_from, sift};

/// Metres.
const VISUAL_RADIUS: f64 = 40_000.0;

/// The keys that both a scenario and the configuration may have.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Shared {
    /// Folders of definitions and packed archives to mount. A later one overrides an earlier.
    pub archives: Vec<String>,
    /// A theater's path, such as `sim:theaters.island`.
    pub theater: Option<String>,
    /// The date and time at which a run starts, in UTC unless it gives an offset.
    pub start: Option<String>,
    /// How far from its camera a 3D view shows objects.
    pub visual_radius: Option<Length>,
}

impl Shared {
    pub const KEYS: [&str; 4] = ["archives", "theater", "start", "visual_radius"];

    /// Reads its own keys of a table that has others too.
    pub fn read(table: &Table) -> Result<Self, Fault> {
        let mut own = table.clone();
        own.retain(|key, _| Self::KEYS.iter().any(|known| value::same_key(known, key)));
        let shared: Self = value::read(&own.into())?;
        shared.apply(&mut WorldSettings::default(), &mut 0.0).map(|()| shared)
    }

    pub fn apply(&self, world: &mut WorldSettings, visual_radius: &mut f64) -> Result<(), Fault> {
        if let Some(start) = &self.start {
            world.start = value::read_moment(start).map_err(|fault| fault.under("start"))?;
        }
        match self.visual_radius {
            Some(Length(radius)) if (1.0..=2e7).contains(&radius) => *visual_radius = radius,
            Some(Length(radius)) => {
                let cause = format!("a visual radius of {radius} m is impossible");
                return Err(
                    Fault::new(cause, "write one from 1 m to 20000 km").under("visual_radius")
                );
            }
            None => {}
        }
        Ok(())
    }
}

/// A configuration file's settings. The default is no file.
#[derive(Clone, Default)]
pub struct Config {
    pub(crate) shared: Shared,
    pub(crate) document: Option<Document>,
    archives: Vec<PathBuf>,
    cache: Option<PathBuf>,
}

impl Config {
    /// Reads as much of a file as is sound. Its paths are relative to it.
    pub fn open(path: &Path, report: &mut Report) -> Self {
        let opened = Document::open(path, report);
        let Some(document) = report.take(opened) else { return Self::default() };
        let mut faults = Vec::new();
        let read = |table: &Table| {
            value::check_keys(table, Shared::KEYS.into_iter().chain(["cache"]))?;
            Ok((Shared::read(table)?, value::optional::<String>(table, "cache")?))
        };
        let (shared, cache) =
            sift(Sieve::default(), (&document.table, &[]), &mut faults, read).unwrap_or_default();
        report.add(document.diagnose(faults));
        let folder = path.parent().unwrap_or(path);
        let locate = |written: &String| match (written.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => path_from(folder, written),
        };
        let (archives, cache) =
            (shared.archives.iter().map(locate).collect(), cache.as_ref().map(locate));
        Self { shared, document: Some(document), archives, cache }
    }

    /// The archives to mount, in order.
    pub fn archives(&self) -> &[PathBuf] {
        &self.archives
    }

    /// Its file's text, if there is one.
    pub fn text(&self) -> Option<std::sync::Arc<str>> {
        self.document.as_ref().map(|document| document.text.clone())
    }

    /// The folder for files that can be made again.
    pub fn cache(&self) -> Option<&Path> {
        self.cache.as_deref()
    }

    /// The world's settings and the visual radius for a scenario that says nothing.
    pub(crate) fn defaults(&self) -> (WorldSettings, f64) {
        let (mut world, mut visual_radius) = (WorldSettings::default(), VISUAL_RADIUS);
        self.shared.apply(&mut world, &mut visual_radius).expect("they were checked on reading");
        (world, visual_radius)
    }
}
