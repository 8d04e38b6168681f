//! A place on the Earth and a way to face, which actuators move without trigonometry.

use std::hint::select_unpredictable;

use glam::DVec4;
use serde::{Deserialize, Serialize};
use theatrum_core::Kinematics;
use theatrum_geo::{
    DQuat, DVec3, LatLon, LocalFrame, Spot, geocentric_from_normal, geoid_height, numbers, wgs84,
};

/// Within this sine of a pole, longitude changes too fast to be updated by small steps.
const NEAR_POLE: f64 = 1e-3;
/// Radians, below which an angle equals its sine and its tangent to well under a millimetre.
const SMALL_ANGLE: f64 = 1e-4;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Course {
    /// The ellipsoid's normal.
    pub up: DVec3,
    /// A level unit vector.
    pub forward: DVec3,
    /// The same place as `up`, kept because terrain is looked up by it.
    pub at: LatLon,
}

numbers!(Course: up, forward, at);

impl Course {
    pub fn of(kinematics: &Kinematics) -> Self {
        let at = kinematics.geodetic().at;
        let frame = LocalFrame::at(at);
        Self {
            up: frame.up,
            forward: kinematics
                .forward()
                .reject_from_normalized(frame.up)
                .normalize_or(frame.north),
            at,
        }
    }

    #[inline(always)]
    pub fn right(&self) -> DVec3 {
        self.forward.cross(self.up)
    }

    /// How far a direction is ahead and to the right.
    #[inline(always)]
    pub fn resolve(&self, direction: DVec3) -> (f64, f64) {
        (direction.dot(self.forward), direction.dot(self.right()))
    }

    /// The tangent of the turn to the right that faces `direction`, limited to `most` either way.
    #[inline(always)]
    pub fn turn_to(&self, direction: DVec3, most: f64) -> f64 {
        let (ahead, right) = self.resolve(direction);
        if right.abs() < most * ahead {
            right / ahead
        } else if ahead == 0.0 && right == 0.0 {
            0.0
        } else {
            most.copysign(right)
        }
    }

    /// Turns right by the angle with this tangent.
    #[inline(always)]
    pub fn turn(&mut self, tangent: f64) {
        self.forward = (self.forward + self.right() * tangent).normalize();
    }

    /// The course after going straight on for `distance` metres, `height` above sea level.
    #[inline(always)]
    pub fn advanced(&self, distance: f64, height: f64) -> Self {
        self.moved_to(self.normal_after(distance, height))
    }

    #[inline(always)]
    pub fn normal_after(&self, distance: f64, height: f64) -> DVec3 {
        let Self { up, forward, .. } = *self;
        let flattening = wgs84::E2 * up.z * up.z;
        let radius = wgs84::A * (1.0 + flattening * (0.5 + 0.375 * flattening)) + height;
        // The Earth curves more sharply from north to south, so the normal tips faster that way.
        let tipping =
            forward + (DVec3::Z - up * up.z) * (forward.z * wgs84::E2 / (1.0 - wgs84::E2));
        (up + tipping * (distance / radius)).normalize()
    }

    /// The same course at a normal nearby.
    #[inline(always)]
    pub fn moved_to(&self, up: DVec3) -> Self {
        let (course, is_placed) = self.nudged_to(up);
        if is_placed { course } else { course.placed_anew() }
    }

    /// The same with no trigonometry, and whether that was enough to find the place.
    #[inline(always)]
    pub fn nudged_to(&self, next: DVec3) -> (Self, bool) {
        let (cos_lat, next_cos_lat) = (self.up.truncate().length(), next.truncate().length());
        let north = next.z * cos_lat - next_cos_lat * self.up.z;
        let east = self.up.truncate().perp_dot(next.truncate()) / (cos_lat * next_cos_lat);
        let at = LatLon::new(self.at.lat + north.to_degrees(), self.at.lon + east.to_degrees());
        let is_small = (north.abs() < SMALL_ANGLE) & (east.abs() < SMALL_ANGLE);
        let is_off_seams =
            (cos_lat > NEAR_POLE) & (next_cos_lat > NEAR_POLE) & (at.lon.abs() < 180.0);
        let forward = self.forward.reject_from_normalized(next);
        (Self { up: next, forward, at }, is_small & is_off_seams)
    }

    pub fn placed_anew(self) -> Self {
        Self { at: LatLon::from_normal(self.up), ..self }
    }

    #[inline(always)]
    pub fn position(&self, altitude: f64) -> DVec3 {
        geocentric_from_normal(self.up, altitude + geoid_height(self.at))
    }

    /// The level vector that points uphill, as long as the slope is steep.
    #[inline(always)]
    pub fn uphill(&self, ground: &Spot) -> DVec3 {
        let cos_lat = self.up.truncate().length();
        let east = if cos_lat > 1e-12 {
            DVec3::new(-self.up.y, self.up.x, 0.0) / cos_lat
        } else {
            DVec3::Y
        };
        east * ground.slope_east + self.up.cross(east) * ground.slope_north
    }
}

/// The orientation of a body with these unit axes.
#[inline(always)]
pub(super) fn orientation(nose: DVec3, roof: DVec3) -> DQuat {
    let (x, y, z) = (nose, nose.cross(roof), -roof);
    let (difference, sum) = (y.y - x.x, y.y + x.x);
    // Each row is the quaternion times four of one of its parts. That of a large part is chosen with
    // no branch, which would be mispredicted for every other object.
    let rows = [
        [1.0 - z.z - difference, x.y + y.x, x.z + z.x, y.z - z.y],
        [x.y + y.x, 1.0 - z.z + difference, y.z + z.y, z.x - x.z],
        [x.z + z.x, y.z + z.y, 1.0 + z.z - sum, x.y - y.x],
        [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + z.z + sum],
    ];
    let choose = |[a, b, c, d]: [f64; 4]| {
        let low = select_unpredictable(difference > 0.0, b, a);
        select_unpredictable(z.z > 0.0, select_unpredictable(sum > 0.0, d, c), low)
    };
    // The rows are also the columns.
    let [a, b, c, d] = rows;
    let large = choose([a[0], b[1], c[2], d[3]]);
    DQuat::from_xyzw(choose(a), choose(b), choose(c), choose(d)) * (0.5 / large.sqrt())
}

/// Tells an actuator whether the kinematics are still as it left them. If not, something else has
/// moved the object, and the actuator goes on from there.
#[inline(always)]
pub(super) fn fingerprint(kinematics: &Kinematics) -> u64 {
    let mix = |sum: u64, number: f64| sum.rotate_left(5).wrapping_add(number.to_bits());
    let mix_four = |sum, DVec4 { x, y, z, w }| mix(mix(mix(mix(sum, x), y), z), w);
    let sum = mix_four(0, kinematics.position.extend(0.0));
    mix_four(mix_four(sum, kinematics.velocity.extend(0.0)), kinematics.orientation.into())
}
