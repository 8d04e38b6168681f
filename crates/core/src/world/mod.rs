//! The world: all objects, and the frame that moves them on.

mod board;
mod commands;
mod creation;
mod directory;
mod editing;
mod frame;
mod hash;
mod identities;
mod journal;
mod linking;
mod listeners;
mod network;
mod physics;
mod placement;
mod queries;
mod remote;
mod removal;
mod requests;
mod restoring;
mod saving;
mod settling;
mod sharing;
mod staging;
mod view;
mod work;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use jiff::Timestamp;
use theatrum_geo::{Flat, Surface};

pub(crate) use board::Board;
pub use board::Share;
pub use listeners::{Reaction, Subscription};
pub use physics::{Occluders, PhysicsKind, Solver, SolverStage};
pub(crate) use queries::has_extent;
pub use staging::Casting;
pub use view::WorldView;
pub(crate) use work::WorkQueue;

use crate::selection::Watching;
use crate::store::{TableMut, WorkPage};
use crate::{
    Catalog, Error, Event, EventKind, Fault, Handle, Input, Predicate, RunControl, SpatialIndex,
    Workers,
};
use editing::PendingEdits;
use identities::Variants;
use journal::Journal;
use listeners::Listeners;
use network::Network;
use remote::Claims;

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
    /// The site and application numbers of its objects' network identities.
    pub application: (u16, u16),
    /// Only objects that pass this when they are created are found by spatial queries.
    pub index_filter: Option<Predicate>,
}

impl WorldSettings {
    /// Refuses impossible settings.
    pub fn check(&self) -> Result<(), Fault> {
        let (site, application) = self.application;
        if ![site, application].iter().all(|number| (1..=65_533).contains(number)) {
            return Err(Fault::new(
                format!("{site}:{application} is no site and application"),
                "give numbers from 1 to 65533",
            ));
        }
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
            application: (1, 1),
            index_filter: None,
        }
    }
}

/// All objects with their two frames. It dereferences to the [`WorldView`] of the current frame.
pub struct World {
    view: WorldView,
    /// The working half of each page of each table.
    work: Vec<Vec<WorkPage>>,
    table_of_signature: BTreeMap<Vec<u64>, usize>,
    variants: Variants,
    application: (u16, u16),
    workers: Workers,
    control: RunControl,
    created: u64,
    most_objects: usize,
    /// How many creations are waiting for objects that their parts asked for.
    nesting: usize,
    /// Removals asked for since the last frame.
    doomed: Vec<Handle>,
    edits: PendingEdits,
    /// Behaviours' watches, each with its holder and that object's part.
    watches: Vec<(Handle, usize, Watching)>,
    listeners: Listeners,
    network: Network,
    claims: Claims,
    events: Vec<Event>,
    pending_events: Vec<Event>,
    inputs: Option<Vec<Input>>,
    journal: Option<Journal>,
}

impl World {
    /// An empty world at frame 0.
    #[doc(hidden)]
    pub fn new(catalog: Arc<Catalog>, mut settings: WorldSettings) -> Result<Self, Error> {
        settings.check()?;
        let index_filter = settings.index_filter.take();
        let mut world = Self {
            application: settings.application,
            workers: settings.workers.clone(),
            view: WorldView::new(catalog, settings),
            work: Vec::new(),
            table_of_signature: BTreeMap::new(),
            variants: Variants::default(),
            edits: PendingEdits::new(),
            watches: Vec::new(),
            listeners: Listeners::default(),
            network: Network::default(),
            claims: Claims::default(),
            control: RunControl::default(),
            created: 0,
            most_objects: MAX_OBJECTS,
            nesting: 0,
            doomed: Vec::new(),
            events: Vec::new(),
            pending_events: Vec::new(),
            inputs: None,
            journal: None,
        };
        world.view.index_filter = index_filter.map(|filter| filter.resolve(&world)).transpose()?;
        Ok(world)
    }

    /// What it was set up with.
    #[doc(hidden)]
    pub fn settings(&self) -> WorldSettings {
        WorldSettings {
            name: self.name().to_owned(),
            start: self.start(),
            rate: self.rate(),
            seed: self.seed(),
            surface: self.surface().clone(),
            workers: self.workers.clone(),
            application: self.application,
            index_filter: self.view.index_filter.clone(),
        }
    }

    /// Replaces the grid that answers spatial queries about points.
    pub fn set_spatial_index(&mut self, index: impl SpatialIndex) {
        self.view.grid.replace_index(Box::new(index));
    }

    /// What happened in the last frame, starting with what commands did before it. The order is the
    /// same at any thread count.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What commands have done since the last frame. These become the next frame's first events.
    #[doc(hidden)]
    pub fn pending_events(&self) -> &[Event] {
        &self.pending_events
    }

    /// What the operator has asked of the clock.
    pub fn run_control(&self) -> &RunControl {
        &self.control
    }

    /// The site and application numbers with which its objects' network identities start.
    pub fn dis_app(&self) -> (u16, u16) {
        self.application
    }

    /// How many threads share a frame.
    pub fn threads(&self) -> usize {
        self.workers.threads()
    }

    fn report(&mut self, kind: EventKind, object: Handle) -> &mut Event {
        self.pending_events.push(kind.of(object));
        self.pending_events.last_mut().expect("one was just pushed")
    }

    /// A part that panics stops the run, whatever it was doing.
    fn noting_panic<T>(&self, outcome: Result<T, Error>) -> Result<T, Error> {
        if let Err(panic @ Error::Panicked { .. }) = &outcome {
            self.view.stop(panic.clone());
        }
        outcome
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

impl Drop for World {
    fn drop(&mut self) {
        self.close_connections();
    }
}

impl Deref for World {
    type Target = WorldView;

    fn deref(&self) -> &WorldView {
        &self.view
    }
}
