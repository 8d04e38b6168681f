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
mod definition;
mod error;
mod event;
mod fault;
mod object;
mod random;
mod registry;
mod run_control;
mod space;
mod store;
pub mod value;
mod workers;
mod world;

pub use behaviour::{
    Behaviour, CreationRefused, Init, Message, NewPlan, Page, Part, Reply, Role, Tick,
};
pub use command::{Command, Input, ObjectRef};
pub use components::{Component, Damage, Kinematics, Shape, Vertex};
pub use definition::{Catalog, Definition};
pub use error::Error;
pub use event::{Event, EventKind};
pub use fault::{Fault, Step, nearest};
pub use object::{
    Category, Force, Handle, Identity, NetworkId, NewObject, Object, ObjectKind, ObjectType,
    TypePattern,
};
pub use random::Random;
pub use registry::Registry;
pub use run_control::{Pace, RunControl};
pub use space::Region;
pub use store::{PAGE_ROWS, RowSet, Writer};
pub use uuid::Uuid;
pub use value::Value;
pub use workers::Workers;
pub use world::{MAX_OBJECTS, World, WorldSettings, WorldView};
