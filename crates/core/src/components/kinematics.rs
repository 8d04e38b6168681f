//! Position and motion.

use serde::{Deserialize, Serialize};
use theatrum_geo::{Attitude, DQuat, DVec3, Geodetic};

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
