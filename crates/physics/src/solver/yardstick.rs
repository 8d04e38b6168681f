//! Wandering robots in Rapier alone, for a benchmark to set beside ours.

use rapier3d_f64::parry::query::Ray;
use rapier3d_f64::prelude::{
    ImpulseJointHandle, JointAxis, PhysicsWorld, QueryFilter, RigidBodyHandle,
};
use theatrum_core::{Random, Uuid, WorldView};

use super::Physics;
use super::frame::theirs;
use crate::robots::{Seeker, SeekerSettings};
use crate::{Joints, Rays};

/// A copy of a world's first arena, with no objects, no frames and no noise.
#[doc(hidden)]
pub struct Yardstick {
    rapier: PhysicsWorld,
    robots: Vec<Robot>,
    random: Random,
}

struct Robot {
    chassis: RigidBodyHandle,
    wheels: [ImpulseJointHandle; 2],
    fan: crate::Fan,
    mind: Seeker,
}

impl Yardstick {
    /// The robots are those with a `proximity` sensor, and joints named `left` and `right`.
    pub fn of(world: &WorldView) -> Option<Self> {
        let arena = world.solver::<Physics>()?.arenas.first()?;
        let robot = |member: &super::member::Member| {
            let object = world.get(member.object)?;
            let wheel = |name| {
                let joint = object.get::<Joints>()?.0.get(name)?;
                Some(arena.links.iter().find(|link| link.joint == *joint)?.handle)
            };
            let fan = object.get::<Rays>()?.get("proximity")?.clone();
            Some(Robot {
                chassis: member.rigid,
                wheels: [wheel("left")?, wheel("right")?],
                fan,
                mind: Seeker::default(),
            })
        };
        Some(Self {
            rapier: rmp_serde::from_slice(&rmp_serde::to_vec_named(&arena.rapier).ok()?).ok()?,
            robots: arena.members.iter().filter_map(robot).collect(),
            random: Random::new(world.seed(), Uuid::nil(), 0, "yardstick"),
        })
    }

    /// Rapier's own step.
    pub fn step(&mut self) {
        self.rapier.step();
    }

    /// Casts each robot's rays with Rapier, and sets its motors as our robots' rules would. The
    /// wheels have this radius, and are this far apart.
    pub fn sense_and_steer(&mut self, wheel_radius: f64, track: f64) {
        let (settings, dt, mut distances) =
            (SeekerSettings::default(), self.rapier.integration_parameters.dt, Vec::new());
        for Robot { chassis, wheels, fan, mind } in &mut self.robots {
            let queries = self
                .rapier
                .query_pipeline_with_filter(QueryFilter::default().exclude_rigid_body(*chassis));
            let pose = self.rapier.bodies[*chassis].position();
            distances.clear();
            distances.extend(fan.rays.iter().map(|ray| {
                let ray = Ray::new(
                    pose.transform_point(theirs(ray.origin)),
                    pose.transform_vector(theirs(ray.direction)),
                );
                queries.cast_ray(&ray, fan.range, true).map_or(fan.range, |(_, distance)| distance)
            }));
            let drive = mind.steer(&settings, (fan, &distances), None, dt, &mut self.random);
            for (wheel, speed) in wheels.iter().zip(drive.wheel_speeds(wheel_radius, track)) {
                let is_new = self.rapier.impulse_joints.get(*wheel).is_some_and(|joint| {
                    joint.data.motors[JointAxis::AngX as usize].target_vel != speed.to_radians()
                });
                if let Some(joint) =
                    is_new.then(|| self.rapier.impulse_joints.get_mut(*wheel, true)).flatten()
                {
                    joint.data.motors[JointAxis::AngX as usize].target_vel = speed.to_radians();
                }
            }
        }
    }

    /// The robots' mean metres a second, which shows that they do the same work as ours.
    pub fn mean_speed(&self) -> f64 {
        let speeds =
            self.robots.iter().map(|robot| self.rapier.bodies[robot.chassis].linvel().length());
        speeds.sum::<f64>() / self.robots.len() as f64
    }
}
