//! Theatrum simulates vehicles, ships, aircraft and people on real terrain, with the same result on
//! every run and at any thread count.
//!
//! ```
//! use theatrum::Simulation;
//!
//! let mut simulation = Simulation::builder().load("sim:scenarios.demo")?;
//! simulation.run_for(10.0)?;
//! for object in simulation.objects() {
//!     println!("{} is at {:?}", object.name(), object.kinematics().geodetic());
//! }
//! # Ok::<(), theatrum::Diagnostics>(())
//! ```
//!
//! A [`SimulationBuilder`] takes your own kinds and loads a scenario. The [`Simulation`] has all the
//! methods of [`World`], which changes things, and of [`WorldView`], which reads them. A
//! [`Behaviour`] acts for one object through its [`Tick`].

mod builder;
mod cli;
mod fixture;
#[cfg(doctest)]
mod guards;
mod loading;
mod network;
mod ownership;
mod replaying;
mod resuming;
mod saving;
mod simulation;
#[doc(hidden)]
pub mod study;
mod tape;

#[cfg(doctest)]
#[doc = include_str!("../extending.md")]
mod guide {}

pub use builder::SimulationBuilder;
#[doc(hidden)]
pub use cli::Application;
pub use fixture::Fixture;
pub use jiff::Timestamp;
pub use loading::{Progress, Stage};
#[doc(hidden)]
pub use resuming::Forks;
pub use serde_json::Map;
pub use simulation::Simulation;
pub use theatrum_core::value::json;
pub use theatrum_core::{
    Afterwards, Appearance, Behaviour, Category, Colour, Command, Component, Connection,
    ConnectionId, Damage, Definition, Error, Event, EventKind, Fault, Fired, Force, Handle,
    Identity, Init, Input, Kinematics, Link, List, MAX_OBJECTS, Member, Message, NetworkId,
    NewObject, NewPlan, NewTask, Object, ObjectKind, ObjectRef, ObjectType, Offset, Pace, Page,
    Part, PathStep, Placed, Player, Predicate, Random, Reaction, Refresh, Refused, Region,
    Relation, Reply, Role, RowSet, RunControl, Shape, SpatialIndex, Store, Stores, Structure,
    Subscription, Test, Tick, TypePattern, Uuid, Value, Vertex, Watch, World, WorldView, Writer,
};
pub use theatrum_data::{Diagnostic, Diagnostics, TerrainSite};
pub use theatrum_models::{Doer, Status, Task};
pub use theatrum_net::MemoryConnection;
pub use theatrum_record::{Checkpoint, Divergence, Verdict};

/// What a [`Connection`] hears and tells.
pub mod connection {
    pub use theatrum_core::{
        News, Occurrence, Outcome, Outgoing, Path, Reckoning, RemoteState, Shared, Shot,
    };
}

/// Places, quantities and terrain.
pub mod geo {
    pub use theatrum_geo::{
        Acceleration, Angle, Attitude, Bounds, Cover, DMat4, DQuat, DVec3, Geodetic, Height,
        InputError, LatLon, Length, LocalFrame, LocalPoint, Lookout, Position, Seconds, SightPoint,
        Speed, Spot, Stretch, Surface, Terrain, TerrainError, TurnRate, geoid_height,
    };
}

/// The components, events and scratch of the built-in models.
pub mod models {
    pub use theatrum_models::equipment::{
        ArticulatedPart, Beam, Cabin, Emitter, Iff, Marker, MarkerShape, MobilityClass, NoGo,
        Payload, Radio, RangeRing, Resource, Resources, Road,
    };
    pub use theatrum_models::{
        Activity, CRASHED, Contacts, Controls, DAMAGED, DESTROYED, DETECTED, Demand, EXHAUSTED,
        Formation, FormationShape, HANDED_BACK, Instruments, Kills, LEAD_PASSED, LOST, PROMPT,
        Picture, Posture, Profile, Protection, RELEASED, RESUPPLIED, Rules, Strength, Supplies,
        TAKEN_OVER, TASK_COMPLETED, TASK_FAILED, TASK_RESUMED, TASK_STARTED, TASK_SUSPENDED, Track,
        Wind, prompt, sentence,
    };
}

/// Bodies, joints, motors and robots' sensors.
pub mod physics {
    pub use theatrum_physics::{
        Body, Drive, Fan, GOAL_REACHED, Hit, Impulse, JointKind, JointState, Joints, Lamp, Load,
        Motion, Motor, Motors, Parts, Patch, Physical, Push, Ray, Rays, Readings, SEPARATED, Spin,
        TOUCHED, Touch,
    };
}

/// For a `main` that uses `?` on anything in this crate. Its error prints as a full report.
pub type Result<T = (), E = Diagnostics> = std::result::Result<T, E>;
