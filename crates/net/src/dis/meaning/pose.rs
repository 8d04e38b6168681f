//! Positions, Euler angles and the nine algorithms of dead reckoning.

use theatrum_core::{Kinematics, Path, Reckoning};
use theatrum_geo::{DQuat, DVec3, Geodetic, geoid_height, normal_at};

use super::condition::FROZEN;
use crate::dis::Heights;
use crate::dis::pdu::{AggregateHead, DeadReckoning, Motion};

impl Heights {
    /// How far the wire's position is below the true one.
    fn shift(self, position: DVec3) -> DVec3 {
        match self {
            Self::Ellipsoid => DVec3::ZERO,
            Self::SeaLevel => {
                normal_at(position) * geoid_height(Geodetic::from_geocentric(position).at)
            }
        }
    }

    pub(crate) fn read(self, on_the_wire: DVec3) -> DVec3 {
        on_the_wire + self.shift(on_the_wire)
    }

    pub(crate) fn write(self, position: DVec3) -> DVec3 {
        position - self.shift(position)
    }
}

/// From 100 km under the poles to beyond the Moon.
pub(crate) fn is_a_place(position: DVec3) -> bool {
    (6.25e6 * 6.25e6..1e18).contains(&position.length_squared())
}

pub(crate) fn widen(vector: [f32; 3]) -> DVec3 {
    DVec3::from_array(vector.map(f64::from))
}

pub(crate) fn narrow(vector: DVec3) -> [f32; 3] {
    vector.to_array().map(|number| number as f32)
}

/// From psi, theta and phi, which turn about the Earth's z, y and x.
pub fn orientation_of(angles: [f32; 3]) -> DQuat {
    let turn = |axis: DVec3, radians: f32| {
        let (sine, cosine) = libm::sincos(f64::from(radians) / 2.0);
        DQuat::from_vec4((axis * sine).extend(cosine))
    };
    turn(DVec3::Z, angles[0]) * turn(DVec3::Y, angles[1]) * turn(DVec3::X, angles[2])
}

/// Psi, theta and phi. Phi is measured from whatever psi comes to, so that the three are right
/// together even when the nose points along the Earth's axis.
pub fn angles_of(orientation: DQuat) -> [f32; 3] {
    let (forward, right) = (orientation * DVec3::X, orientation * DVec3::Y);
    let level = forward.truncate().normalize_or(DVec3::X.truncate());
    let unrolled = level.perp().extend(0.0);
    narrow(DVec3::new(
        libm::atan2(level.y, level.x),
        libm::atan2(-forward.z, forward.truncate().length()),
        libm::atan2(right.dot(forward.cross(unrolled)), right.dot(unrolled)),
    ))
}

/// What an algorithm uses of the acceleration and of the angular velocity.
fn rates_used(rates: &DeadReckoning) -> (DVec3, DVec3) {
    let used = |vector, is_used| if is_used { widen(vector) } else { DVec3::ZERO };
    (
        used(rates.acceleration, matches!(rates.algorithm, 4 | 5 | 8 | 9)),
        used(rates.angular_velocity, matches!(rates.algorithm, 3 | 4 | 6..=9)),
    )
}

/// Whether every number that would be used is finite, and not absurd.
pub(crate) fn is_possible(motion: &Motion, rates: &DeadReckoning) -> bool {
    let ((acceleration, spin), is_under) =
        (rates_used(rates), |vector: DVec3, most: f64| vector.length_squared() < most * most);
    is_a_place(motion.location)
        && is_under(widen(motion.velocity), 5e5)
        && is_under(widen(motion.orientation), 1e4)
        && is_under(acceleration, 5e5)
        && is_under(spin, 1e4)
}

/// What a report means, from time 0 by the wall clock. An unknown algorithm is taken as static.
pub fn reckoning_of(motion: &Motion, rates: &DeadReckoning, heights: Heights) -> Reckoning {
    let (position, orientation) =
        (heights.read(motion.location), orientation_of(motion.orientation));
    let start = Kinematics { position, velocity: DVec3::ZERO, orientation };
    let mut reckoning = Reckoning::new(0.0, start, Path::Still);
    if motion.appearance & FROZEN != 0 {
        return reckoning;
    }
    (reckoning.acceleration, reckoning.spin) = rates_used(rates);
    reckoning.start.velocity = widen(motion.velocity);
    reckoning.turns = matches!(rates.algorithm, 3 | 4 | 7 | 8);
    match rates.algorithm {
        2..=5 => reckoning.path = Path::Free,
        6..=9 => {
            // As Towers and Hines have it, the acceleration that is sent leaves out that of turning.
            reckoning.path = Path::Steered;
            reckoning.start.velocity = orientation * reckoning.start.velocity;
            reckoning.acceleration = orientation * reckoning.acceleration;
        }
        _ => {}
    }
    reckoning
}

/// The fields that tell of a reckoning whose path is still or free.
pub(crate) fn report_of(reckoning: &Reckoning, heights: Heights) -> (Motion, DeadReckoning) {
    let Kinematics { position, velocity, orientation } = reckoning.start;
    let motion = Motion {
        velocity: narrow(velocity),
        location: heights.write(position),
        orientation: angles_of(orientation),
        appearance: 0,
    };
    let algorithm = match (reckoning.path, reckoning.turns) {
        (_, true) => 4,
        (Path::Still, _) => 1,
        _ => 2,
    };
    let (acceleration, angular_velocity) = (narrow(reckoning.acceleration), narrow(reckoning.spin));
    (motion, DeadReckoning { algorithm, other: [0; 15], acceleration, angular_velocity })
}

impl AggregateHead {
    pub(crate) fn motion(&self) -> Motion {
        let Self { velocity, centre, orientation, .. } = *self;
        Motion { velocity, location: centre, orientation, appearance: 0 }
    }
}
