//! The state store and the frame of the Theatrum simulation engine.
//!
//! A [`World`] holds objects in two frames. Everyone reads the current frame through a
//! [`WorldView`], and an object's [`Behaviour`]s write only its own next frame, so objects tick in
//! parallel without locks and the result is the same at any thread count.
//!
//! This crate has no clock, file or socket: the caller owns the loop.

mod behaviour;
mod command;
mod components;
mod connection;
mod definition;
mod error;
mod event;
mod fault;
mod guard;
mod object;
mod profiler;
mod random;
mod registry;
mod relations;
mod run_control;
pub mod saved;
mod selection;
mod space;
mod store;
pub mod value;
mod workers;
mod world;

pub use behaviour::{
    Afterwards, Behaviour, Init, Message, NewControls, NewPlan, NewTask, Page, Part, Placed,
    Refused, Reply, Role, Tick,
};
pub use command::{Command, Input, ObjectRef};
pub use components::{
    Appearance, Colour, Component, Damage, Kinematics, Player, Shape, Store, Stores, Structure,
    Vertex,
};
pub use connection::{
    Connection, ConnectionId, Effects, News, Occurrence, Outcome, Outgoing, Path, Reckoning,
    RemoteState, Shared, Shot,
};
pub use definition::{Catalog, Definition, Member};
pub use error::Error;
pub use event::{Event, EventKind, Round};
pub use fault::{Fault, PathStep, nearest};
#[doc(hidden)]
pub use object::Rows;
pub use object::{
    Category, Force, Handle, Identity, NetworkId, NewObject, Object, ObjectKind, ObjectType,
    TypePattern,
};
pub use profiler::{Profile, Profiler};
pub use random::Random;
pub use registry::Registry;
pub use relations::{Link, Offset, Relation};
pub use run_control::{Pace, RunControl};
pub use selection::{Fired, List, Predicate, Refresh, Test, Watch};
pub use space::{Region, SpatialIndex};
pub use store::{PAGE_ROWS, RowSet, Writer};
pub use uuid::Uuid;
pub use value::Value;
pub use workers::Workers;
pub use world::{
    Casting, MAX_OBJECTS, Occluders, PhysicsKind, Reaction, Share, Solver, SolverStage,
    Subscription, World, WorldSettings, WorldView,
};
