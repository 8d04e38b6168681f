//! Poses, and directions in an object's own frame.

use std::ops::Mul;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Kinematics, Offset};
use theatrum_geo::{DQuat, DVec3};

/// One frame as seen from another. An object's axes are x forward, y right and z down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Of its origin.
    pub position: DVec3,
    /// Turns its axes into the other's.
    pub orientation: DQuat,
}

impl Pose {
    /// One of its points, in the other frame.
    #[inline]
    pub fn point(&self, point: DVec3) -> DVec3 {
        self.position + self.orientation * point
    }

    /// Another pose in the same outer frame, as seen from this one.
    pub(crate) fn sees(&self, other: Self) -> Self {
        let back = self.orientation.conjugate();
        Self {
            position: back * (other.position - self.position),
            orientation: back * other.orientation,
        }
    }

    pub(crate) fn moving(self, velocity: DVec3) -> Kinematics {
        Kinematics { position: self.position, velocity, orientation: self.orientation }
    }
}

impl Mul for Pose {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self {
            position: self.point(inner.position),
            orientation: self.orientation * inner.orientation,
        }
    }
}

impl From<&Kinematics> for Pose {
    #[inline]
    fn from(kinematics: &Kinematics) -> Self {
        Self { position: kinematics.position, orientation: kinematics.orientation }
    }
}

impl From<Offset> for Pose {
    fn from(offset: Offset) -> Self {
        let (position, orientation) = offset.pose();
        Self { position, orientation }
    }
}

/// A direction in an object's own frame. A turn about it is clockwise to one who looks along it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Axis {
    Forward,
    Back,
    Right,
    Left,
    #[default]
    Up,
    Down,
}

impl Axis {
    pub fn vector(self) -> DVec3 {
        match self {
            Self::Forward => DVec3::X,
            Self::Back => DVec3::NEG_X,
            Self::Right => DVec3::Y,
            Self::Left => DVec3::NEG_Y,
            Self::Up => DVec3::NEG_Z,
            Self::Down => DVec3::Z,
        }
    }
}

/// The shortest turn from one unit vector to another.
pub(crate) fn turn_between(from: DVec3, to: DVec3) -> DQuat {
    let halfway = from.cross(to).extend(1.0 + from.dot(to));
    DQuat::from_vec4(
        halfway.try_normalize().unwrap_or_else(|| from.any_orthonormal_vector().extend(0.0)),
    )
}

/// The turn about a vector by its length in radians.
pub(crate) fn turn_by(radians: DVec3) -> DQuat {
    let (sine, cosine) = libm::sincos(radians.length() / 2.0);
    DQuat::from_vec4((radians.normalize_or_zero() * sine).extend(cosine))
}

/// The reverse of [`turn_by`], for the shorter way round.
pub(crate) fn radians_of(turn: DQuat) -> DVec3 {
    let axis = turn.xyz() * turn.w.signum();
    axis.normalize_or_zero() * 2.0 * libm::atan2(axis.length(), turn.w.abs())
}
