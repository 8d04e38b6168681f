//! The interface between a world and any protocol.

mod occurrence;
mod reckoning;
mod state;

use std::ops::Deref;
use std::sync::Arc;

pub use occurrence::{Effects, Occurrence, Outcome, Shot};
pub use reckoning::{Path, Reckoning};
pub use state::{RemoteState, Shared};

use crate::store::CurrentPage;
use crate::{Command, Fault, Handle, NetworkId, Object, Value, World, WorldView};

/// Turns a protocol into neutral state and back. The world calls it on the caller's thread, keeps
/// the remote objects that it tells of, and removes them when it is closed.
pub trait Connection: Send + 'static {
    /// Before each frame: adds what has been heard since the last call. An error stops the run.
    fn receive(&mut self, world: &World, news: &mut Vec<News>) -> Result<(), Fault>;

    /// After each frame: tells peers of [`WorldView::published`] objects. An error stops the run.
    fn send(&mut self, frame: &Outgoing<'_>) -> Result<(), Fault>;

    /// When the connection or its world is closed: tells peers that all our objects are gone.
    fn close(&mut self, _world: &World) {}

    /// The names of the components whose changes it wants in [`Outgoing::changed`].
    fn followed_components(&self) -> &[&str] {
        &[]
    }

    /// Whether frames should wait, since the peers are not ready.
    fn holds_start(&self) -> bool {
        false
    }

    /// What it has heard and sent, for people who wonder why they cannot see something.
    fn status(&self) -> Option<Value> {
        None
    }
}

/// Stands for one open connection of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConnectionId(pub(crate) u64);

/// Something that a connection has heard.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum News {
    /// The state of an object, new or known.
    State(Box<RemoteState>),
    /// A known object's motion, and nothing else.
    Moved(NetworkId, Box<Reckoning>),
    /// An object has been removed, or has not been heard of for too long.
    Gone(NetworkId),
    /// Something has happened.
    Occurred(Occurrence),
    /// A peer commands this simulation.
    Command(Box<Command>),
    /// The user should know this. The same words are given only once.
    Warning(String),
}

impl From<Command> for News {
    fn from(command: Command) -> Self {
        Self::Command(Box::new(command))
    }
}

/// A world that has just run a frame, or an [exchange](World::exchange), with what that changed.
pub struct Outgoing<'a> {
    pub(crate) world: &'a World,
    pub(crate) removed: &'a [Arc<CurrentPage>],
    pub(crate) changed: &'a [Handle],
    pub(crate) referred: &'a [Command],
}

impl<'a> Outgoing<'a> {
    /// The published objects that were removed, as they last were.
    pub fn removed(&self) -> impl Iterator<Item = Object<'a>> + use<'a> {
        self.removed_anywhere().filter(|object| object.identity().is_published())
    }

    /// The same with remote ones, which a gateway has passed on.
    #[doc(hidden)]
    pub fn removed_anywhere(&self) -> impl Iterator<Item = Object<'a>> + use<'a> {
        self.removed.iter().map(|page| Object { page, row: 0 })
    }

    /// The objects in which a [followed](Connection::followed_components) component was written,
    /// added or removed. One may be listed more than once.
    pub fn changed(&self) -> &'a [Handle] {
        self.changed
    }

    /// What behaviours have asked of other engines.
    #[doc(hidden)]
    pub fn referred(&self) -> &'a [Command] {
        self.referred
    }
}

impl Deref for Outgoing<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl WorldView {
    /// The objects that are offered to other simulators, in the order of their handles.
    pub fn published(&self) -> impl Iterator<Item = Object<'_>> {
        self.objects().filter(|object| object.identity().is_published())
    }
}
