//! What an arena's members run into, and cannot move: other bodies, buildings and ordinary entities.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d_f64::math;
use rapier3d_f64::prelude::{PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use serde::{Deserialize, Serialize};
use theatrum_core::{Handle, Object, ObjectKind, WorldView};

use super::arena::Arena;
use super::frame::{Tag, collider_of};
use super::grouping::sphere_of;
use crate::scene::{Scene, is_sound};
use crate::{Body, Motion, Piece, Pose};

/// Metres a second. A faster thing may be noticed late.
const USUAL_MOST_SPEED: f64 = 600.0;

#[derive(PartialEq, Serialize, Deserialize)]
struct Outline {
    pieces: Vec<Piece>,
    bounce: f64,
    is_static: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Obstacle {
    pub object: Handle,
    pub rigid: RigidBodyHandle,
    outline: Outline,
    pose: Pose,
}

/// An obstacle's way through one frame.
pub(super) struct Way(RigidBodyHandle, math::Pose, math::Pose);

impl Way {
    pub fn go(&self, share: f64, rapier: &mut PhysicsWorld) {
        let Self(rigid, from, to) = self;
        let pose = math::Pose::from_parts(
            from.translation.lerp(to.translation, share),
            from.rotation.lerp(to.rotation, share),
        );
        rapier.bodies[*rigid].set_next_kinematic_position(pose);
    }
}

impl Outline {
    fn of(object: Object<'_>) -> Option<Self> {
        Some(match object.get::<Body>() {
            Some(body) => {
                let is_static = body.motion() == Motion::Static
                    && !object.is_carried()
                    && !object.identity().is_remote();
                Self { pieces: body.pieces().to_vec(), bounce: body.bounce(), is_static }
            }
            None => Self {
                pieces: vec![Piece::standing_for(object)?],
                bounce: 0.0,
                is_static: object.kind() == ObjectKind::Static,
            },
        })
    }
}

impl Arena {
    /// Those near its cells, and those that its joints hold on to.
    pub(super) fn gather_obstacles(&mut self, horizon: f64, world: &WorldView) {
        let wanted = self.wanted_links.iter().flatten().map(|(.., joint)| joint);
        let fits =
            wanted.chain(self.links.iter().map(|link| &link.joint)).filter_map(|joint| joint.fit);
        let ends = fits.flat_map(|fit| [Some(fit.held.0), fit.holder.0]).flatten();
        let mut near: BTreeSet<Handle> = ends.filter(|end| self.member(*end).is_none()).collect();
        let margin = self
            .members
            .iter()
            .map(|member| member.body.reach())
            .fold(USUAL_MOST_SPEED * horizon, f64::max);
        for (centre, radius) in self.cells.iter().copied().map(sphere_of) {
            Scene::current(world).for_each_near(centre, radius + margin, world, |solid| {
                near.extend(self.member(solid.object).is_none().then_some(solid.object));
            });
        }

        let near = near.into_iter().filter_map(|handle| world.get(handle));
        let near = near.filter(|object| is_sound(object.kinematics().into()));
        let near: BTreeMap<_, _> = near
            .filter_map(|object| Some((object.handle(), (object, Outline::of(object)?))))
            .collect();
        let mut old = BTreeMap::new();
        for obstacle in std::mem::take(&mut self.obstacles) {
            if near.get(&obstacle.object).is_some_and(|(_, outline)| *outline == obstacle.outline) {
                old.insert(obstacle.object, obstacle);
            } else {
                self.rapier.remove_body(obstacle.rigid);
            }
        }
        for (handle, (object, outline)) in near {
            let obstacle =
                old.remove(&handle).unwrap_or_else(|| self.new_obstacle(object, outline));
            self.obstacles.push(obstacle);
        }
    }

    fn new_obstacle(&mut self, object: Object<'_>, outline: Outline) -> Obstacle {
        let builder = if outline.is_static {
            RigidBodyBuilder::fixed()
        } else {
            RigidBodyBuilder::kinematic_position_based()
        };
        let pose = Pose::from(object.kinematics());
        let rigid = self.rapier.insert_body(builder.pose(self.frame.pose_in(pose)));
        for piece in &outline.pieces {
            let collider = collider_of(piece, outline.bounce, Tag::new(object.handle(), false));
            self.rapier.insert_collider(collider, Some(rigid));
        }
        Obstacle { object: object.handle(), rigid, outline, pose }
    }

    /// Drops those that have gone, and gives the ways of those that travel in this frame.
    pub(super) fn follow_obstacles(&mut self, world: &WorldView) -> Vec<Way> {
        let (mut ways, Self { obstacles, rapier, frame, .. }) = (Vec::new(), self);
        obstacles.retain_mut(|obstacle| {
            let Some(object) =
                world.get(obstacle.object).filter(|object| is_sound(object.kinematics().into()))
            else {
                rapier.remove_body(obstacle.rigid);
                return false;
            };
            let (from, to) = (obstacle.pose, Pose::from(object.kinematics()));
            (obstacle.object, obstacle.pose) = (object.handle(), to);
            // One that is put somewhere, or corrected by its simulator, must not arrive as a blow.
            let most = (2.0 * object.kinematics().speed() + 10.0) * world.dt();
            if from == to {
                return true;
            } else if obstacle.outline.is_static || from.position.distance(to.position) > most {
                rapier.bodies[obstacle.rigid].set_position(frame.pose_in(to), true);
                rapier.wake_up_all(true);
            } else {
                ways.push(Way(obstacle.rigid, frame.pose_in(from), frame.pose_in(to)));
            }
            true
        });
        ways
    }
}
