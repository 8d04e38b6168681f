//! A loaded scenario.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use theatrum_core::{Error, World};
use theatrum_data::KnownGround;
use theatrum_data::script::Script;
use theatrum_models::Measures;
use theatrum_net::dis::{Portion, Settings};

use crate::SimulationBuilder;
use crate::network::Hla;
use crate::saving::Origin;
use crate::tape::{Tap, Tape};

/// A loaded scenario. It dereferences to its [`World`], and the caller owns the loop that steps it.
pub struct Simulation {
    pub(crate) world: World,
    pub(crate) dis: Settings,
    pub(crate) hla: Hla,
    pub(crate) portion: Option<Portion>,
    pub(crate) duration: Option<f64>,
    pub(crate) visual_radius: f64,
    /// Whether a plan or a trigger has a step that ends the run.
    pub(crate) may_end: bool,
    pub(crate) stores: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// That of the scenario's file, or else the working folder.
    pub(crate) folder: PathBuf,
    pub(crate) input_files: Vec<PathBuf>,
    /// The text that it was loaded from, and the ground, for an editor.
    pub(crate) script: Option<Script>,
    pub(crate) ground: Option<KnownGround>,
    pub(crate) measures: Measures,
    pub(crate) origin: Origin,
    pub(crate) tap: Tap,
    pub(crate) tape: Option<Tape>,
}

impl Simulation {
    /// Starts with the built-in models and the `sim` archive.
    pub fn builder() -> SimulationBuilder {
        SimulationBuilder::default()
    }

    /// The simulated seconds that the scenario says that it lasts.
    pub fn duration(&self) -> Option<f64> {
        self.duration
    }

    /// The metres from its camera within which a 3D view shows objects.
    pub fn visual_radius(&self) -> f64 {
        self.visual_radius
    }

    /// That of the scenario's file, or else the working folder.
    #[doc(hidden)]
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The paths of the payloads' definitions, which were read ahead of their first use.
    #[doc(hidden)]
    pub fn stores(&self) -> &[String] {
        &self.stores
    }

    /// What the user should know about the files that were read. Warnings about objects are events.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Runs one frame, as [`World::step`] does, and [records](Self::record) it.
    pub fn step(&mut self) -> Result<(), Error> {
        self.recorded(World::step)
    }

    /// Hears and tells the connections, as [`World::exchange`] does, and records that.
    pub fn exchange(&mut self) -> Result<(), Error> {
        self.recorded(World::exchange)
    }

    /// Runs frames, as fast as it can, until this many more simulated seconds have passed, or
    /// a plan has [ended](theatrum_core::WorldView::ending) the run.
    pub fn run_for(&mut self, seconds: f64) -> Result<(), Error> {
        for _ in 0..self.world.frames_in(seconds) {
            if self.world.ending().is_some() {
                break;
            }
            self.step()?;
        }
        Ok(())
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

impl Drop for Simulation {
    fn drop(&mut self) {
        drop(self.finish_recording());
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Simulation")
            .field("name", &self.name())
            .field("frame", &self.frame())
            .field("objects", &self.len())
            .finish()
    }
}
