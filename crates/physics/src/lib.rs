//! Things that fall, collide and are driven by motors, and robots that are made of them.
//!
//! Bodies, joints and motors are plain components. The solver follows them, and is the only part
//! that knows Rapier.

mod assembly;
mod body;
mod form;
mod joint;
mod named;
mod pose;
mod push;
mod queries;
mod robots;
mod scene;
mod sensors;
mod solver;

use theatrum_core::{Error, EventKind, PhysicsKind, Registry, Role};

pub use assembly::Parts;
pub use body::{Body, Motion, Spin};
pub use form::{Form, Piece};
pub use joint::{JointKind, JointState, Joints, Motor, Motors, faults_in_joints};
pub use pose::Pose;
pub use push::{Impulse, Load, Push};
pub use queries::{Hit, Physical, Touch};
pub use robots::{Drive, GOAL_REACHED};
pub use sensors::{Fan, Lamp, Patch, Ray, Rays, Readings};
pub use solver::Yardstick;

/// The object's body began to touch the other, or the ground if there is none.
pub const TOUCHED: EventKind = EventKind::new("touched");
/// It no longer does.
pub const SEPARATED: EventKind = EventKind::new("separated");

/// Registers the solver, and every kind under the name that definitions know it by.
pub fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .described_component::<Body>("body")?
        .described_component::<Spin>("spin")?
        .described_component::<Load>("load")?
        .described_component::<Impulse>("impulse")?
        .component::<Joints>("joints")?
        .component::<Motors>("motors")?
        .component::<Parts>("parts")?
        .described_part::<assembly::Assembly>(Role::Assembly, "bodies")?
        .extend(PhysicsKind {
            is_needed: |world| world.having::<Body>().next().is_some(),
            new: || Box::new(solver::Physics::default()),
            load: |saved| Some(Box::new(solver::Physics::load(saved)?)),
            survey: |world| Box::new(scene::Scene::of(world)),
        });
    sensors::register(registry)?;
    robots::register(registry)
}
