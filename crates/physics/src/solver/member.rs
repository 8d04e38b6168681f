//! A dynamic body in an arena.

use rapier3d_f64::prelude::{PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use serde::{Deserialize, Serialize};
use theatrum_core::{Handle, Kinematics, Object, WorldView};
use theatrum_geo::{DVec3, normal_at};

use super::arena::{GRAVITY, Results};
use super::frame::{Frame, Tag, collider_of, ours};
use super::grouping::{Cell, cell_of};
use crate::{Body, Impulse, Load, Pose, Push, Spin};

/// Within so many metres of an arena's origin, its vertical is off by under 0.002 degrees.
const LEVEL_WITHIN: f64 = 200.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    pub object: Handle,
    pub body: Body,
    pub rigid: RigidBodyHandle,
    /// What the world had after the last step. Anything else has been put there since.
    pub last: (Kinematics, Spin),
    pub cell: Cell,
    was_awake: bool,
    has_forces: bool,
}

impl Member {
    pub fn new(object: Object<'_>, body: &Body, frame: &Frame, rapier: &mut PhysicsWorld) -> Self {
        let builder =
            RigidBodyBuilder::dynamic().linear_damping(body.drag()).angular_damping(body.drag());
        let mut rigid = builder.allow_fast_rotation(true).gyroscopic_forces_enabled(true).build();
        // Rapier's own would put a slow pendulum to sleep.
        let sleep = rigid.activation_mut();
        (sleep.normalized_linear_threshold, sleep.angular_threshold, sleep.time_until_sleep) =
            (0.002, 0.005, 2.0);
        let rigid = rapier.insert_body(rigid);
        let volume: f64 = body.pieces().iter().map(|piece| piece.form.volume()).sum();
        for piece in body.pieces() {
            let collider = collider_of(
                piece,
                body.bounce(),
                Tag::new(object.handle(), body.has_events(object)),
            );
            rapier.insert_collider(collider.density(body.mass() / volume), Some(rigid));
        }
        let (last, cell) = ((*object.kinematics(), Spin::of(object)), cell_of(object.position()));
        let member = Self {
            object: object.handle(),
            body: body.clone(),
            rigid,
            last,
            cell,
            was_awake: true,
            has_forces: false,
        };
        member.adopt(frame, rapier);
        member
    }

    /// Its object, if that is still simulated with this body.
    #[inline]
    pub fn find<'a>(&mut self, world: &'a WorldView) -> Option<Object<'a>> {
        let object = world.get(self.object)?;
        // One that was read from a file does not know where to look.
        self.object = object.handle();
        (self.body.follows(object.get()?) && self.body.is_simulated(object)).then_some(object)
    }

    fn adopt(&self, frame: &Frame, rapier: &mut PhysicsWorld) {
        let ((kinematics, spin), rigid) = (&self.last, &mut rapier.bodies[self.rigid]);
        rigid.set_position(frame.pose_in(kinematics.into()), true);
        rigid.recompute_mass_properties_from_colliders(&rapier.colliders);
        let (spin, centre) =
            (kinematics.orientation * spin.radians(), ours(rigid.local_center_of_mass()));
        rigid.set_linvel(
            frame.vector_in(kinematics.velocity + spin.cross(kinematics.orientation * centre)),
            true,
        );
        rigid.set_angvel(frame.vector_in(spin), true);
    }

    /// Follows what has been done to its object, and tells whether anything was.
    #[inline]
    pub fn take_in(
        &mut self,
        object: Object<'_>,
        frame: &Frame,
        rapier: &mut PhysicsWorld,
        results: &mut Results,
    ) -> bool {
        let now = (*object.kinematics(), object.get().copied().unwrap_or(self.last.1));
        let is_changed = now != self.last;
        if is_changed {
            self.last = now;
            self.adopt(frame, rapier);
        }
        let Some(Impulse(push)) = object.get().filter(|impulse| **impulse != Impulse::default())
        else {
            return is_changed;
        };
        let rigid = &mut rapier.bodies[self.rigid];
        let (impulse, twist) =
            push.on(object.kinematics().into(), ours(rigid.local_center_of_mass()));
        results.struck.push(self.object);
        if are_finite(impulse, twist) {
            rigid.apply_impulse(frame.vector_in(impulse), true);
            rigid.apply_torque_impulse(frame.vector_in(twist), true);
        } else {
            results.lost.insert(self.object, self.last.0);
        }
        true
    }

    #[inline]
    pub fn needs_forces(&self, object: Object<'_>, frame: &Frame, rapier: &PhysicsWorld) -> bool {
        let is_far =
            object.position().distance_squared(frame.0.position) > LEVEL_WITHIN * LEVEL_WITHIN;
        loads(object).next().is_some()
            || ((self.has_forces || is_far) && !rapier.bodies[self.rigid].is_sleeping())
    }

    /// Its loads, and what turns the arena's gravity into that of its own place.
    pub fn apply_forces(
        &mut self,
        object: Object<'_>,
        frame: &Frame,
        rapier: &mut PhysicsWorld,
        results: &mut Results,
    ) {
        let rigid = &mut rapier.bodies[self.rigid];
        let (pose, centre) = (frame.pose_out(rigid.position()), ours(rigid.local_center_of_mass()));
        let (mut force, mut torque) = (DVec3::ZERO, DVec3::ZERO);
        if pose.position.distance(frame.0.position) > LEVEL_WITHIN {
            force = (frame.0.orientation * DVec3::Y - normal_at(pose.position))
                * GRAVITY
                * self.body.mass();
        }
        for (more, twist) in loads(object).map(|push| push.on(pose, centre)) {
            (force, torque) = (force + more, torque + twist);
        }
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        self.has_forces = (force, torque) != (DVec3::ZERO, DVec3::ZERO);
        if !are_finite(force, torque) {
            results.lost.insert(self.object, self.last.0);
        } else if self.has_forces {
            let wakes = loads(object).next().is_some();
            rigid.add_force(frame.vector_in(force), wakes);
            rigid.add_torque(frame.vector_in(torque), wakes);
        }
    }

    /// Its new state, unless it has slept through the step.
    #[inline]
    pub fn give_out(&mut self, frame: &Frame, rapier: &PhysicsWorld) -> Option<(Kinematics, Spin)> {
        let rigid = &rapier.bodies[self.rigid];
        if !std::mem::replace(&mut self.was_awake, !rigid.is_sleeping()) && rigid.is_sleeping() {
            return None;
        }
        let pose: Pose = frame.pose_out(rigid.position());
        let velocity = frame.vector_out(rigid.velocity_at_point(rigid.translation()));
        let spin = Spin::from_radians(ours(rigid.rotation().conjugate() * rigid.angvel()));
        self.last = (pose.moving(velocity), spin);
        Some(self.last)
    }
}

/// Their squares too, which the solver takes.
fn are_finite(push: DVec3, twist: DVec3) -> bool {
    (push.length_squared() + twist.length_squared()).is_finite()
}

fn loads(object: Object<'_>) -> impl Iterator<Item = &Push> {
    object.instances().map(|(_, Load(push))| push).filter(|push| **push != Push::default())
}
