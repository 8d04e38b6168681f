//! Joints in an arena, and their motors.

use std::collections::BTreeMap;

use rapier3d_f64::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, RigidBodyBuilder,
    RigidBodyHandle,
};
use serde::{Deserialize, Serialize};
use theatrum_core::{Handle, WorldView};
use theatrum_geo::DVec3;

use super::arena::Arena;
use super::frame::{our_pose, their_pose};
use crate::joint::{Joint, motor_names};
use crate::{JointKind, Motor, Motors};

/// The share of its error that a position motor asks to close in a second, or half in a step.
const URGENCY: f64 = 25.0;
/// Radians or metres, and the same a second, that are as good as none.
const NEGLIGIBLE: f64 = 1e-4;
/// A chain of joints sags unless the solver goes over it so many more times.
const CHAIN_PASSES: usize = 5;
/// A speed that no joint reaches, so that a motor that asks for it gives all its effort.
const UNREACHABLE: f64 = 1e6;
const UNLIMITED: f64 = 1e12;

#[derive(Serialize, Deserialize)]
pub(super) struct Linkage {
    owner: Handle,
    name: String,
    pub joint: Joint,
    pub handle: ImpulseJointHandle,
    /// The holder's and the held one's.
    ends: [RigidBodyHandle; 2],
    /// For each free axis.
    drives: Vec<Drive>,
}

#[derive(Serialize, Deserialize)]
struct Drive {
    name: String,
    command: Motor,
    given: Option<Setting>,
}

/// What Rapier's motor is told.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Setting {
    position: f64,
    velocity: f64,
    stiffness: f64,
    /// With none, and no stiffness, the velocity is kept as far as the effort allows.
    damping: f64,
    effort: f64,
}

fn axes(kind: JointKind) -> (JointAxesMask, &'static [JointAxis]) {
    use JointAxis::{AngX, AngY, AngZ, LinX};
    match kind {
        JointKind::Fixed => (JointAxesMask::LOCKED_FIXED_AXES, &[]),
        JointKind::Hinge => (JointAxesMask::LOCKED_REVOLUTE_AXES, &[AngX]),
        JointKind::Slider => (JointAxesMask::LOCKED_PRISMATIC_AXES, &[LinX]),
        JointKind::Ball => (JointAxesMask::LOCKED_SPHERICAL_AXES, &[AngX, AngY, AngZ]),
    }
}

impl Arena {
    /// Makes the joints that are wanted, and any whose obstacle has been made anew.
    pub(super) fn relink(&mut self) {
        let is_whole =
            |link: &Linkage| link.ends.iter().all(|end| self.rapier.bodies.contains(*end));
        let wanted = match self.wanted_links.take() {
            Some(wanted) => wanted,
            None if self.links.iter().all(is_whole) => return,
            None => self
                .links
                .iter()
                .map(|link| (link.owner, link.name.clone(), link.joint.clone()))
                .collect(),
        };
        let mut old: BTreeMap<_, _> = std::mem::take(&mut self.links)
            .into_iter()
            .map(|link| ((link.owner, link.name.clone()), link))
            .collect();
        for (owner, name, joint) in wanted {
            let key = (owner, name);
            let is_same = old.get(&key).is_some_and(|link| {
                link.joint == joint && self.rapier.impulse_joints.contains(link.handle)
            });
            let link = if is_same { old.remove(&key) } else { self.link(key, joint) };
            self.links.extend(link);
        }
        for link in old.into_values() {
            self.rapier.remove_impulse_joint(link.handle);
            if link.joint.fit.is_some_and(|fit| fit.holder.0.is_none()) {
                self.rapier.remove_body(link.ends[0]);
            }
        }
    }

    fn link(&mut self, (owner, name): (Handle, String), joint: Joint) -> Option<Linkage> {
        let fit = joint.fit?;
        let held = self.rigid_of(fit.held.0)?;
        let (holder, frame) = match fit.holder {
            (Some(holder), frame) => (self.rigid_of(holder)?, their_pose(frame)),
            (None, frame) => (
                self.rapier.insert_body(RigidBodyBuilder::fixed().pose(self.frame.pose_in(frame))),
                their_pose(Default::default()),
            ),
        };
        if fit.holder.0.is_some_and(|holder| holder != owner) {
            self.rapier.bodies[held].set_additional_pgs_iterations(CHAIN_PASSES);
        }
        let (locked, free) = axes(joint.kind);
        let mut data = GenericJoint::new(locked);
        data.set_local_frame1(frame)
            .set_local_frame2(their_pose(fit.held.1))
            .set_contacts_enabled(false);
        for (axis, limits) in free.iter().zip(joint.limits.iter().cycle()) {
            data.set_limits(*axis, limits.map(|limit| limit / joint.unit()));
        }
        let handle = self.rapier.insert_impulse_joint(holder, held, data);
        let drives = motor_names(&name, joint.kind).into_iter().map(|name| Drive {
            name,
            command: joint.motor,
            given: None,
        });
        Some(Linkage { owner, name, handle, ends: [holder, held], drives: drives.collect(), joint })
    }

    pub(super) fn take_commands(&mut self, world: &WorldView) {
        for index in 0..self.links.len() {
            let link = &mut self.links[index];
            let Some(owner) = world.get(link.owner) else { continue };
            link.owner = owner.handle();
            let (motors, mut is_finite) = (owner.get::<Motors>(), true);
            for drive in &mut link.drives {
                drive.command =
                    motors.and_then(|motors| motors.get(&drive.name)).unwrap_or(link.joint.motor);
                if matches!(drive.command, Motor::Position(amount) | Motor::Velocity(amount) | Motor::Torque(amount) if !amount.is_finite())
                {
                    (drive.command, is_finite) = (Motor::Off, false);
                }
            }
            let held =
                link.joint.fit.filter(|_| !is_finite).and_then(|fit| self.member(fit.held.0));
            let held = held.map(|member| (member.object, member.last.0));
            self.results.lost.extend(held);
        }
    }

    pub(super) fn drive_motors(&mut self) {
        let urgency = URGENCY.min(0.5 / self.rapier.integration_parameters.dt);
        for link in &mut self.links {
            let Some(made) = self.rapier.impulse_joints.get(link.handle) else { continue };
            let is_servo = link.joint.stiffness.is_none()
                && link.drives.iter().any(|drive| matches!(drive.command, Motor::Position(_)));
            let position = if is_servo {
                let [holder, held] = link.ends.map(|end| *self.rapier.bodies[end].position());
                link.joint.position(our_pose(
                    &(holder * made.data.local_frame1).inv_mul(&(held * made.data.local_frame2)),
                ))
            } else {
                DVec3::ZERO
            };
            let is_asleep = || {
                link.ends.iter().all(|end| {
                    self.rapier.bodies[*end].is_sleeping() || !self.rapier.bodies[*end].is_dynamic()
                })
            };
            let is_asleep = is_asleep();
            for ((drive, axis), position) in
                link.drives.iter_mut().zip(axes(link.joint.kind).1).zip(position.to_array())
            {
                let setting = setting_for(drive.command, &link.joint, position, urgency);
                let is_active = setting.velocity.abs() > NEGLIGIBLE * urgency
                    || matches!(drive.command, Motor::Velocity(speed) if speed != 0.0);
                let is_new = drive.given.replace(setting) != Some(setting);
                if is_new || (is_active && is_asleep) {
                    // A position that is held changes a little in every step.
                    let wakes = is_active || !is_servo;
                    let made = self
                        .rapier
                        .impulse_joints
                        .get_mut(link.handle, wakes)
                        .expect("it was just found");
                    setting.apply(&mut made.data, *axis);
                }
            }
        }
    }
}

fn setting_for(command: Motor, joint: &Joint, position: f64, urgency: f64) -> Setting {
    let (unit, effort, damping) = (joint.unit(), joint.effort.unwrap_or(UNLIMITED), joint.damping);
    let idle = Setting { effort, ..Setting::default() };
    match (command, joint.stiffness) {
        (Motor::Off, None) if damping == 0.0 => Setting::default(),
        (Motor::Off, stiffness) => {
            Setting { stiffness: stiffness.unwrap_or(0.0), damping, effort: UNLIMITED, ..idle }
        }
        (Motor::Position(goal), Some(stiffness)) => {
            Setting { position: goal / unit, stiffness, damping, ..idle }
        }
        (Motor::Position(goal), None) => {
            let [low, high] = joint.limits.unwrap_or([f64::MIN, f64::MAX]);
            let mut error = goal.clamp(low, high) / unit - position;
            if joint.limits.is_none() && joint.kind != JointKind::Slider {
                error = libm::remainder(error, std::f64::consts::TAU);
            }
            let most =
                joint.speed.unwrap_or(if joint.kind == JointKind::Slider { 1.0 } else { 180.0 })
                    / unit;
            Setting { velocity: (error * urgency).clamp(-most, most), ..idle }
        }
        (Motor::Velocity(speed), _) => Setting { velocity: speed / unit, ..idle },
        (Motor::Torque(torque), _) => Setting {
            velocity: UNREACHABLE.copysign(torque),
            effort: effort.min(torque.abs()),
            ..idle
        },
    }
}

impl Setting {
    fn apply(self, joint: &mut GenericJoint, axis: JointAxis) {
        let is_rigid = self.stiffness == 0.0 && self.damping == 0.0;
        joint
            .set_motor(
                axis,
                self.position,
                self.velocity,
                self.stiffness,
                if is_rigid { UNLIMITED } else { self.damping },
            )
            .set_motor_model(axis, MotorModel::ForceBased)
            .set_motor_max_force(axis, self.effort);
        joint.motor_axes.set(axis.into(), self.effort > 0.0);
    }
}
