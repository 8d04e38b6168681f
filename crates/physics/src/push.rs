//! Forces and impulses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::Offset;
use theatrum_geo::{DVec3, LatLon, LocalFrame, normal_at};

use crate::Pose;

/// A push along a body's own axes and the compass, which add up, and a twist about its own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Push {
    /// Towards its nose.
    pub forward: f64,
    /// To its right.
    pub right: f64,
    /// Towards its roof.
    pub up: f64,
    /// Level, to the east.
    pub east: f64,
    /// Level, to the north.
    pub north: f64,
    /// Against gravity.
    pub lift: f64,
    /// Right side down.
    pub roll: f64,
    /// Nose up.
    pub pitch: f64,
    /// Nose to the right.
    pub yaw: f64,
    /// Where on the body it acts, if not at the centre of mass.
    pub at: Option<Offset>,
}

/// A steady force in newtons and torque in newton-metres. A body may have several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Load(pub Push);

/// A blow in newton-seconds and newton-metre-seconds. The next physics step deals it, and sets it to nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Impulse(pub Push);

impl Push {
    /// The geocentric force, and the torque about the centre of mass, which is in body axes.
    pub(crate) fn on(&self, pose: Pose, centre_of_mass: DVec3) -> (DVec3, DVec3) {
        let level = LocalFrame::at(LatLon::from_normal(normal_at(pose.position)));
        let force = pose.orientation * DVec3::new(self.forward, self.right, -self.up)
            + level.east * self.east
            + level.north * self.north
            + level.up * self.lift;
        let arm = self.at.map_or(DVec3::ZERO, |at| at.pose().0 - centre_of_mass);
        let twist = pose.orientation * DVec3::new(self.roll, self.pitch, self.yaw);
        (force, twist + (pose.orientation * arm).cross(force))
    }
}
