//! Theatrum simulates vehicles, ships, aircraft and people on real terrain, with the same result on
//! every run and at any thread count.
//!
//! ```
//! use theatrum::Simulation;
//!
//! let mut simulation = Simulation::builder().load("sim:scenarios.demo")?;
//! simulation.run_for(10.0);
//! for object in simulation.objects() {
//!     println!("{} is at {:?}", object.name(), object.kinematics().geodetic());
//! }
//! # Ok::<(), theatrum::Diagnostics>(())
//! ```

mod cli;
mod simulation;

pub use simulation::{Simulation, SimulationBuilder};
pub use theatrum_core::value::json;
pub use theatrum_core::{
    Behaviour, Category, Command, Component, CreationRefused, Damage, Definition, Error, Event,
    EventKind, Fault, Force, Handle, Identity, Init, Input, Kinematics, Message, NetworkId,
    NewObject, NewPlan, Object, ObjectKind, ObjectRef, ObjectType, Pace, Page, Part, Random,
    Region, Registry, Reply, Role, RowSet, RunControl, Shape, Step, Tick, TypePattern, Uuid, Value,
    Vertex, World, WorldView, Writer,
};
pub use theatrum_data::{Diagnostic, Diagnostics, TerrainSite};
pub use theatrum_geo as geo;

/// What the built-in models share with other behaviours.
pub mod models {
    pub use theatrum_models::{
        Activity, Contacts, DETECTED, Demand, LOST, TASK_COMPLETED, TASK_FAILED, TASK_STARTED,
    };
}
