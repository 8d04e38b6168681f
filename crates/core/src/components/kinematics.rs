//! Position and motion.

use serde::{Deserialize, Serialize};
use theatrum_geo::{Attitude, DMat4, DQuat, DVec3, Geodetic};

use crate::Fault;

/// Where an object is and how it moves, in geocentric WGS 84. Every object has exactly one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kinematics {
    /// Metres from the Earth's centre.
    pub position: DVec3,
    /// Metres a second.
    pub velocity: DVec3,
    /// Turns the body's axes (x forward, y right, z down) into the Earth's.
    pub orientation: DQuat,
}

theatrum_geo::numbers!(Kinematics: position, velocity, orientation);

impl Kinematics {
    /// At a place, with an attitude, moving forward at `speed` metres a second.
    pub fn new(place: Geodetic, attitude: Attitude, speed: f64) -> Self {
        let orientation = attitude.to_orientation(place.at);
        Self {
            position: place.to_geocentric(),
            velocity: orientation * DVec3::X * speed,
            orientation,
        }
    }

    /// At rest, with the pose of a matrix that [`matrix`](Self::matrix) gave. Scale is dropped.
    pub fn from_matrix(matrix: DMat4) -> Self {
        let (_, orientation, position) = matrix.to_scale_rotation_translation();
        Self { position, velocity: DVec3::ZERO, orientation }
    }

    /// The pose as a matrix, which turns points in the body's axes into geocentric ones.
    pub fn matrix(&self) -> DMat4 {
        DMat4::from_rotation_translation(self.orientation, self.position)
    }

    pub(crate) fn has_pose_of(&self, other: &Self) -> bool {
        self.position == other.position && self.orientation == other.orientation
    }

    /// Refuses values from outside that no object could have.
    pub(crate) fn check(&self) -> Result<(), Fault> {
        if self.position.length() < 1e10 && self.speed() < 1e6 && self.orientation.is_normalized() {
            return Ok(());
        }
        Err(Fault::new(
            "these kinematics are impossible",
            "give geocentric metres, metres a second and a unit quaternion",
        ))
    }

    /// Latitude, longitude and height above sea level.
    pub fn geodetic(&self) -> Geodetic {
        Geodetic::from_geocentric(self.position)
    }

    /// Heading, pitch and roll against the local horizon.
    pub fn attitude(&self) -> Attitude {
        Attitude::from_orientation(self.orientation, self.geodetic().at)
    }

    /// Metres a second.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.velocity.length()
    }

    /// The way that the nose points, as a geocentric unit vector.
    #[inline]
    pub fn forward(&self) -> DVec3 {
        self.orientation * DVec3::X
    }
}
