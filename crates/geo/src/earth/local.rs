//! Directions, attitudes and offsets as seen from one place.

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::{LatLon, compass, sin_cos};

/// East, north and up at a place, as geocentric unit vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalFrame {
    /// Level, towards the east.
    pub east: DVec3,
    /// Level, towards the north.
    pub north: DVec3,
    /// The ellipsoid's normal.
    pub up: DVec3,
}

impl LocalFrame {
    /// The frame at a place. At a pole it is the limit of the frames along the place's meridian.
    #[inline]
    pub fn at(at: LatLon) -> LocalFrame {
        let (sin_lat, cos_lat) = sin_cos(at.lat);
        let (sin_lon, cos_lon) = sin_cos(at.lon);
        LocalFrame {
            east: DVec3::new(-sin_lon, cos_lon, 0.0),
            north: DVec3::new(-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat),
            up: DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat),
        }
    }

    /// The level unit vector on a heading in degrees clockwise from north.
    #[inline]
    pub fn direction(&self, heading_deg: f64) -> DVec3 {
        let (sin, cos) = sin_cos(heading_deg);
        self.east * sin + self.north * cos
    }

    /// The heading of a geocentric vector, 0..360 degrees clockwise from north.
    pub fn heading_of(&self, vector: DVec3) -> f64 {
        compass(libm::atan2(vector.dot(self.east), vector.dot(self.north)).to_degrees())
    }
}

/// How a body is turned from level and north, in degrees, applied in the order of the fields.
///
/// The body's x axis points forward, y right and z down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attitude {
    /// Clockwise from north, 0..360.
    pub heading: f64,
    /// Nose up, -90 to 90.
    pub pitch: f64,
    /// Right side down, -180 to 180.
    pub roll: f64,
}

impl Attitude {
    /// The rotation from body axes to geocentric axes of a body at a place.
    pub fn to_orientation(self, at: LatLon) -> DQuat {
        let frame = LocalFrame::at(at);
        let level = frame.direction(self.heading);
        let level_right = level.cross(frame.up);
        let (sin_pitch, cos_pitch) = sin_cos(self.pitch);
        let (sin_roll, cos_roll) = sin_cos(self.roll);

        let forward = level * cos_pitch + frame.up * sin_pitch;
        let right = level_right * cos_roll + forward.cross(level_right) * sin_roll;
        DQuat::from_mat3(&DMat3::from_cols(forward, right, forward.cross(right)))
    }

    /// The attitude of a body at a place. Pointing straight up or down, its roll is zero.
    pub fn from_orientation(orientation: DQuat, at: LatLon) -> Attitude {
        let frame = LocalFrame::at(at);
        let DMat3 { x_axis: forward, y_axis: right, z_axis: down } = DMat3::from_quat(orientation);
        let cos_pitch = forward.cross(frame.up).length();
        let pitch = libm::atan2(forward.dot(frame.up), cos_pitch).to_degrees();
        if cos_pitch < 1e-9 {
            return Attitude { heading: frame.heading_of(frame.up.cross(right)), pitch, roll: 0.0 };
        }
        let roll = libm::atan2(-right.dot(frame.up), -down.dot(frame.up)).to_degrees();
        Attitude { heading: frame.heading_of(forward), pitch, roll }
    }
}

/// Metres from a theater's centre, in the azimuthal equidistant projection: the distance and the
/// bearing from the centre are true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LocalPoint {
    /// Metres east of the centre.
    pub east: f64,
    /// Metres north of the centre.
    pub north: f64,
}

impl LocalPoint {
    /// The place at this offset from `centre`.
    pub fn to_lat_lon(self, centre: LatLon) -> LatLon {
        let bearing = libm::atan2(self.east, self.north).to_degrees();
        centre.destination(bearing, libm::hypot(self.east, self.north))
    }

    /// The offset of a place from `centre`.
    pub fn from_lat_lon(at: LatLon, centre: LatLon) -> LocalPoint {
        let (bearing, metres) = centre.course_to(at);
        let (sin, cos) = sin_cos(bearing);
        LocalPoint { east: metres * sin, north: metres * cos }
    }
}
