//! The world: all objects, and the frame that moves them on.

mod commands;
mod creation;
mod directory;
mod frame;
mod hash;
mod placement;
mod queries;
mod view;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use jiff::Timestamp;
use theatrum_geo::{Flat, Surface};

pub use view::WorldView;

use crate::store::{TableMut, WorkPage};
use crate::{Catalog, Definition, Event, Fault, Handle, Input, RunControl, Workers};

/// The most objects that a world holds, remote ones included.
pub const MAX_OBJECTS: usize = 2_000_000;

/// What a world is set up with.
#[derive(Clone)]
#[non_exhaustive]
pub struct WorldSettings {
    /// The scenario's name, from which UUIDs are derived.
    pub name: String,
    /// The date and time of frame 0.
    pub start: Timestamp,
    /// Frames in a simulated second.
    pub rate: f64,
    /// Decides all random numbers.
    pub seed: u64,
    /// The ground and the water.
    pub surface: Surface,
    /// The threads to use.
    pub workers: Workers,
}

impl WorldSettings {
    /// Refuses impossible settings.
    pub fn check(&self) -> Result<(), Fault> {
        if (1.0..=10_000.0).contains(&self.rate) {
            return Ok(());
        }
        let cause = format!("a rate of {} frames a second is impossible", self.rate);
        Err(Fault::new(cause, "write a rate from 1 to 10000, such as 30").under("rate"))
    }
}

impl Default for WorldSettings {
    /// Flat ground at sea level, the start of the year 2000, 30 frames a second and one thread.
    fn default() -> Self {
        let surface = Surface::new(Arc::new(Flat::new(0.0)));
        Self {
            name: String::new(),
            start: Timestamp::constant(946_684_800, 0),
            rate: 30.0,
            seed: 0,
            surface,
            workers: Workers::default(),
        }
    }
}

/// All objects with their two frames. It dereferences to the [`WorldView`] of the current frame.
pub struct World {
    view: WorldView,
    /// The working half of each page of each table.
    work: Vec<Vec<WorkPage>>,
    table_of_signature: BTreeMap<Vec<u64>, usize>,
    /// Definitions with overrides, by path and overrides, so that equal ones share their settings.
    variants: BTreeMap<String, Arc<Definition>>,
    workers: Workers,
    control: RunControl,
    created: u64,
    /// Removals asked for since the last frame.
    doomed: Vec<Handle>,
    events: Vec<Event>,
    pending_events: Vec<Event>,
    inputs: Option<Vec<Input>>,
}

impl World {
    /// An empty world at frame 0.
    pub fn new(catalog: Arc<Catalog>, settings: WorldSettings) -> Result<Self, Fault> {
        settings.check()?;
        Ok(Self {
            workers: settings.workers.clone(),
            view: WorldView::new(catalog, settings),
            work: Vec::new(),
            table_of_signature: BTreeMap::new(),
            variants: BTreeMap::new(),
            control: RunControl::default(),
            created: 0,
            doomed: Vec::new(),
            events: Vec::new(),
            pending_events: Vec::new(),
            inputs: None,
        })
    }

    /// What happened in the last frame, starting with what commands did before it. The order is the
    /// same at any thread count.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What commands have done since the last frame. These become the next frame's first events.
    pub fn pending_events(&self) -> &[Event] {
        &self.pending_events
    }

    /// What the operator has asked of the clock.
    pub fn control(&self) -> &RunControl {
        &self.control
    }

    /// How many threads share a frame.
    pub fn threads(&self) -> usize {
        self.workers.threads()
    }

    fn table_mut(&mut self, number: usize) -> TableMut<'_> {
        TableMut {
            number,
            current: &mut self.view.tables[number],
            work: &mut self.work[number],
            slots: &mut self.view.slots,
        }
    }
}

impl Deref for World {
    type Target = WorldView;

    fn deref(&self) -> &WorldView {
        &self.view
    }
}
