//! Between the Earth's frame and an arena's, and between our types and Rapier's.

use rapier3d_f64::math::{self, Rotation, Vector};
use rapier3d_f64::prelude::{CoefficientCombineRule, ColliderBuilder, SharedShape};
use serde::{Deserialize, Serialize};
use theatrum_core::Handle;
use theatrum_geo::{Attitude, DQuat, DVec3, Geodetic};

use crate::{Form, Piece, Pose};

#[inline]
pub(crate) fn theirs(vector: DVec3) -> Vector {
    Vector::from_array(vector.to_array())
}

#[inline]
pub(crate) fn ours(vector: Vector) -> DVec3 {
    DVec3::from_array(vector.to_array())
}

#[inline]
pub(super) fn their_pose(pose: Pose) -> math::Pose {
    math::Pose::from_parts(theirs(pose.position), Rotation::from_array(pose.orientation.to_array()))
}

#[inline]
pub(super) fn our_pose(pose: &math::Pose) -> Pose {
    Pose {
        position: ours(pose.translation),
        orientation: DQuat::from_array(pose.rotation.to_array()),
    }
}

/// An arena's axes: x east, y up and z south, as Rapier's height fields lie.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Frame(pub Pose);

impl Frame {
    pub fn at(position: DVec3) -> Self {
        let attitude = Attitude { heading: 90.0, pitch: 0.0, roll: 90.0 };
        let on_its_side = attitude.to_orientation(Geodetic::from_geocentric(position).at);
        // Rolled to the right, a body's y points down. Half a turn about x makes that up.
        Self(Pose { position, orientation: on_its_side * DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0) })
    }

    #[inline]
    pub fn pose_in(&self, pose: Pose) -> math::Pose {
        let pose = self.0.sees(pose);
        their_pose(Pose { orientation: pose.orientation.normalize(), ..pose })
    }

    #[inline]
    pub fn pose_out(&self, pose: &math::Pose) -> Pose {
        self.0 * our_pose(pose)
    }

    #[inline]
    pub fn vector_in(&self, vector: DVec3) -> Vector {
        theirs(self.0.orientation.conjugate() * vector)
    }

    #[inline]
    pub fn vector_out(&self, vector: Vector) -> DVec3 {
        self.0.orientation * ours(vector)
    }

    pub fn point_out(&self, point: Vector) -> DVec3 {
        self.0.point(ours(point))
    }
}

pub(crate) fn shape_of(form: Form) -> SharedShape {
    match form {
        Form::Box { half_size } => SharedShape::cuboid(half_size.x, half_size.y, half_size.z),
        Form::Sphere { radius } => SharedShape::ball(radius),
        Form::Cylinder { radius, half_length } => SharedShape::cylinder(half_length, radius),
        Form::Capsule { radius, half_length } => SharedShape::capsule_y(half_length, radius),
    }
}

pub(super) fn collider_of(piece: &Piece, bounce: f64, tag: Tag) -> ColliderBuilder {
    ColliderBuilder::new(shape_of(piece.form))
        .position(their_pose(piece.pose))
        .friction(piece.friction)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution(bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .user_data(tag.0)
}

/// A collider's user data: its object, and whether that reports its contacts. The ground's is 0.
#[derive(Clone, Copy)]
pub(super) struct Tag(pub u128);

impl Tag {
    pub fn new(object: Handle, has_events: bool) -> Self {
        let (serial, child) = object.birth();
        Self(u128::from(has_events) << 96 | u128::from(serial) << 32 | u128::from(child))
    }

    pub fn object(self) -> Option<Handle> {
        (self.0 != 0).then(|| Handle::born(((self.0 >> 32) as u64, self.0 as u32)))
    }

    pub fn has_events(self) -> bool {
        self.0 >> 96 == 1
    }
}
