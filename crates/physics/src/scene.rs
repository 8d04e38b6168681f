//! The bodies and lamps of one moment, arranged for sight lines and rays.
//!
//! It follows from the components alone, so it is as true in a replay, or before the first frame.

use std::sync::OnceLock;

use rapier3d_f64::parry::bounding_volume::Aabb;
use rapier3d_f64::parry::partitioning::{Bvh, BvhBuildStrategy};
use theatrum_core::{Handle, Object, ObjectKind, Occluders, Region, WorldView};
use theatrum_geo::DVec3;
use theatrum_models::Profile;

use crate::body::owner_of_part;
use crate::solver::{ours, theirs};
use crate::{Body, Form, Lamp, Piece, Pose};

/// One shape of one object.
#[derive(Clone, Copy)]
pub(crate) struct Solid {
    pub object: Handle,
    /// Its owner if it is a part, or else itself.
    pub whole: Handle,
    pub form: Form,
    /// Geocentric.
    pub pose: Pose,
    pub reach: f64,
}

/// The shapes of one assembly lie together, and are one leaf of the tree.
pub(crate) struct Scene {
    solids: Vec<Solid>,
    /// Where each assembly's shapes start, and then where the last ends.
    starts: Vec<usize>,
    tree: Bvh,
    /// In the order of their handles, each with the assembly that it is on, which does not shade it.
    pub lamps: Vec<(DVec3, Lamp, Handle)>,
    /// How far any entity with no body reaches, or nothing if there is neither that nor a building.
    others_reach: OnceLock<Option<f64>>,
}

impl Scene {
    pub fn of(world: &WorldView) -> Self {
        let bodies =
            world.having::<Body>().filter(|(object, _)| is_sound(object.kinematics().into()));
        let mut bodies: Vec<_> =
            bodies.map(|(object, body)| (whole_of(object), object, body)).collect();
        bodies.sort_unstable_by_key(|(whole, ..)| *whole);
        let (mut solids, mut starts, mut boxes) =
            (Vec::with_capacity(2 * bodies.len()), vec![0], Vec::new());
        for assembly in bodies.chunk_by(|one, next| one.0 == next.0) {
            let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
            for (whole, object, body) in assembly {
                for solid in body.pieces().iter().map(|piece| Solid::of(*object, *whole, piece)) {
                    (low, high) = (
                        low.min(solid.pose.position - solid.reach),
                        high.max(solid.pose.position + solid.reach),
                    );
                    solids.push(solid);
                }
            }
            starts.push(solids.len());
            boxes.push(Aabb::new(theirs(low), theirs(high)));
        }
        let mut lamps: Vec<_> = world
            .having::<Lamp>()
            .filter(|(object, lamp)| !lamp.off && !object.is_destroyed())
            .collect();
        lamps.sort_unstable_by_key(|(object, _)| object.handle());
        Self {
            solids,
            starts,
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes),
            lamps: lamps
                .into_iter()
                .map(|(object, lamp)| (object.position(), *lamp, whole_of(object)))
                .collect(),
            others_reach: OnceLock::new(),
        }
    }

    pub fn current(world: &WorldView) -> &Self {
        world.occluders().expect("the physics is registered")
    }

    fn assembly(&self, leaf: u32) -> &[Solid] {
        &self.solids[self.starts[leaf as usize]..self.starts[leaf as usize + 1]]
    }

    /// Visits all that is solid within a sphere, and perhaps more, in no defined order.
    pub fn for_each_near(
        &self,
        centre: DVec3,
        radius: f64,
        world: &WorldView,
        mut visit: impl FnMut(&Solid),
    ) {
        let mut if_near = |solid: &Solid| {
            let reach = radius + solid.reach;
            if solid.pose.position.distance_squared(centre) <= reach * reach {
                visit(solid);
            }
        };
        let bounds = Aabb::new(theirs(centre - radius), theirs(centre + radius));
        self.tree
            .intersect_aabb(&bounds)
            .flat_map(|leaf| self.assembly(leaf))
            .for_each(&mut if_near);
        let Some(reach) = *self.others_reach.get_or_init(|| others_reach(world)) else { return };
        world.for_each_near(&Region::sphere(centre, radius + reach), |object| {
            if object.get::<Body>().is_none()
                && is_sound(object.kinematics().into())
                && let Some(piece) = Piece::standing_for(object)
            {
                if_near(&Solid::of(object, object.handle(), &piece));
            }
        });
    }
}

impl Occluders for Scene {
    /// An assembly that holds one of the line's ends does not block it: no eye is blinded by its own head.
    fn block(&self, from: DVec3, to: DVec3) -> bool {
        let is_crossed = |low: DVec3, high: DVec3| {
            let span = Form::Box { half_size: (high - low) / 2.0 }
                .span(from - (low + high) / 2.0, to - from);
            span.is_some_and(|(enters, leaves)| enters <= 1.0 && leaves >= 0.0)
        };
        self.tree.leaves(|node| is_crossed(ours(node.mins()), ours(node.maxs()))).any(|leaf| {
            let solids = self.assembly(leaf);
            let spans = solids.iter().filter_map(|solid| solid.span(from, to - from));
            let mut met =
                spans.filter(|(enters, leaves)| *enters <= 1.0 && *leaves >= 0.0).peekable();
            met.peek().is_some() && met.all(|(enters, leaves)| enters > 0.0 && leaves < 1.0)
        })
    }
}

impl Solid {
    #[inline]
    fn of(object: Object<'_>, whole: Handle, piece: &Piece) -> Self {
        let pose = Pose::from(object.kinematics()) * piece.pose;
        Self { object: object.handle(), whole, form: piece.form, pose, reach: piece.form.reach() }
    }

    /// Where a geocentric line enters and leaves it, in lengths of its `way`, unless that is behind its start.
    #[inline]
    pub fn span(&self, from: DVec3, way: DVec3) -> Option<(f64, f64)> {
        let start = from - self.pose.position;
        let is_behind = start.dot(way) > 0.0 && start.length_squared() > self.reach * self.reach;
        if is_behind
            || start.cross(way).length_squared() > self.reach * self.reach * way.length_squared()
        {
            return None;
        }
        let back = self.pose.orientation.conjugate();
        self.form.span(back * start, back * way)
    }

    pub fn normal_at(&self, point: DVec3) -> DVec3 {
        self.pose.orientation
            * self.form.normal(self.pose.orientation.conjugate() * (point - self.pose.position))
    }
}

#[inline]
pub(crate) fn whole_of(object: Object<'_>) -> Handle {
    owner_of_part(object).unwrap_or(object.handle())
}

/// Whether it is finite, and no further off than the Moon.
#[inline]
pub(crate) fn is_sound(pose: Pose) -> bool {
    pose.position.length_squared() < 1e18 && pose.orientation.is_normalized()
}

fn others_reach(world: &WorldView) -> Option<f64> {
    let is_other = |object: &Object<'_>| {
        object.get::<Body>().is_none()
            && (object.is_sensed() || object.kind() == ObjectKind::Static)
    };
    world.examples().find(is_other)?;
    let profiles =
        world.having::<Profile>().map(|(_, profile)| *profile).chain([Profile::default()]);
    profiles.map(|profile| profile.radius.0 + profile.height.0).reduce(f64::max)
}
