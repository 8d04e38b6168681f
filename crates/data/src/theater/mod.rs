//! A theater: a terrain, and the objectives that stand on it.

mod layout;
mod statics;

use std::path::Path;

pub(crate) use layout::{GroupFile, Objective};
pub(crate) use statics::Statics;
use theatrum_core::Fault;
use theatrum_core::value::{self, Sieve, Table};
use theatrum_geo::Surface;

use crate::document::{Document, sift};
use crate::scenario::Recipe;
use crate::{Report, TerrainEngines};

/// A theater's file, and the faults that have been found in it so far.
pub struct Theater {
    pub(crate) document: Document,
    pub(crate) faults: Vec<Fault>,
}

impl Theater {
    pub(crate) fn read(document: Document) -> Self {
        let mut faults = Vec::new();
        sift(Sieve::default(), (&document.table, &[]), &mut faults, |table| {
            value::check_keys(table, ["name", "description", "terrain", "objective"])?;
            value::optional::<&str>(table, "name")?;
            value::optional::<&str>(table, "description")?;
            value::optional::<Table>(table, "terrain").map(drop)
        });
        Self { document, faults }
    }

    /// Reports all its faults.
    pub fn finish(self, report: &mut Report) {
        report.add(self.document.diagnose(self.faults));
    }
}

/// Reads or generates the ground that a document's `[terrain]` describes.
pub(crate) fn load_terrain(
    document: &Document,
    faults: &mut Vec<Fault>,
    (engines, cache): (&TerrainEngines, &Path),
    report: &mut Report,
) -> Option<(Surface, Recipe)> {
    let table: Table = value::optional(&document.table, "terrain").ok()?.unwrap_or_default();
    let names_engine = |table: &Table| value::entry(table, "engine").is_some();
    sift(Sieve::default(), (&table, &["terrain".into()]), faults, |rest| {
        // The other keys were meant for an engine that does not exist.
        if names_engine(&table) && !names_engine(rest) {
            return Ok(None);
        }
        let folder = document.home.folder_for(&rest.clone().into(), cache)?;
        let (mut warnings, known) = (Vec::new(), report.files.len());
        let surface = engines.build(rest, &folder, &mut warnings, &mut report.files)?;
        report.warnings.extend(warnings);
        let files = report.files[known..].to_vec();
        Ok(Some((surface, Recipe { table: rest.clone(), folder, files })))
    })?
}
