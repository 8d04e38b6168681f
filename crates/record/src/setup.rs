//! What stays the same throughout a run, and making worlds from it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::saved::{Image, SavedCatalog};
use theatrum_core::value::{self, Table};
use theatrum_core::{Casting, Catalog, Fault, World, WorldSettings};
use theatrum_data::SavedGround;
use theatrum_net::dis::Portion;

/// A run's settings, definitions and ground. With an image, it is all that resuming needs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    /// The version of Theatrum that wrote it.
    pub release: String,
    /// The scenario's name.
    pub name: String,
    /// The date and time of frame 0.
    pub start: String,
    /// Frames in a simulated second.
    pub rate: f64,
    /// Of all random numbers.
    pub seed: u64,
    /// Its site and application numbers.
    pub application: (u16, u16),
    /// The simulated seconds that the scenario lasts.
    pub duration: Option<f64>,
    /// Whether a plan or a trigger has a step that ends the run.
    pub may_end: bool,
    /// Metres.
    pub visual_radius: f64,
    /// The paths of the payloads' definitions.
    pub stores: Vec<String>,
    /// The scenario's `[dis]` table, with what flags made of it.
    pub dis: Table,
    /// Likewise its `[hla]` table.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub hla: Table,
    /// Its part in a scenario that engines share.
    pub portion: Option<Portion>,
    /// The definitions.
    pub definitions: SavedCatalog,
    /// The ground.
    pub ground: SavedGround,
}

impl Setup {
    /// The version of this program.
    pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

    /// Its world's settings, but for the ground and the threads.
    pub fn settings(&self) -> Result<WorldSettings, Fault> {
        let mut settings = WorldSettings::default();
        (settings.name, settings.start) = (self.name.clone(), value::read_moment(&self.start)?);
        (settings.rate, settings.seed, settings.application) =
            (self.rate, self.seed, self.application);
        settings.check().map(|()| settings)
    }

    /// The same, as it is written to a file.
    pub(crate) fn kept_at(&self, file: &Path) -> Self {
        Self { ground: self.ground.kept_in(crate::replacing::folder_of(file)), ..self.clone() }
    }
}

/// A [`Setup`] that has been opened, from which worlds are quickly made.
#[derive(Clone)]
pub struct Basis {
    /// The definitions.
    pub catalog: Arc<Catalog>,
    /// With the ground and the threads.
    pub settings: WorldSettings,
    /// How objects are brought back.
    pub casting: Casting,
}

impl Basis {
    /// For other moments of this world's own run.
    pub fn of(world: &World) -> Self {
        Self {
            catalog: world.catalog().clone(),
            settings: world.settings(),
            casting: Casting::default(),
        }
    }

    /// The world that an image was taken of, and the kinds whose values did not come back the same.
    pub fn restore(&self, image: &Image) -> Result<(World, BTreeSet<String>), Fault> {
        Ok(World::restore(image, self.catalog.clone(), self.settings.clone(), self.casting)?)
    }
}
