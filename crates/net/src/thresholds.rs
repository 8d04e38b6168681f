//! When peers' dead reckoning of one of our objects has strayed too far, whatever the protocol.

use std::num::NonZero;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::{Kinematics, Path, Reckoning};
use theatrum_geo::{Angle, DQuat, DVec3, Length, numbers};

/// Seconds for which peers usually reckon, at most.
const LONGEST_GUESS: f64 = 5.0;

/// How far peers' reckoning may stray before they are told.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(inline)]
pub struct Thresholds {
    /// Of an entity or a unit.
    pub position: Length,
    /// Of an entity, or one of its parts.
    pub orientation: Angle,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { position: Length(1.0), orientation: Angle(3.0) }
    }
}

/// Thresholds in the form that is quickest to test.
#[derive(Clone, Copy)]
pub(crate) struct Gauge {
    per_square_metre: f64,
    per_square_sine: f64,
}

impl Gauge {
    /// From this strain on, the next frame may well need an update.
    pub const NEAR: f64 = 0.7;

    pub fn new(Thresholds { position, orientation }: Thresholds) -> Self {
        let sine = libm::sin(orientation.0.to_radians() / 2.0);
        Self {
            per_square_metre: (position.0 * position.0).recip(),
            per_square_sine: (sine * sine).recip(),
        }
    }

    /// The square of the larger error, as a share of its threshold.
    #[inline]
    pub fn strain(&self, reckoned: &Kinematics, actual: &Kinematics) -> f64 {
        let cosine = reckoned.orientation.dot(actual.orientation);
        let strayed = reckoned.position.distance_squared(actual.position) * self.per_square_metre;
        strayed.max((1.0 - cosine * cosine) * self.per_square_sine)
    }
}

/// What peers reckon by on a free path, against the truth.
#[derive(Clone, Copy, Default)]
pub(crate) struct Screening {
    /// From where it is to where it was said to be.
    pub gap: DVec3,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    pub spin: DVec3,
    /// Of about unit length.
    pub orientation: DQuat,
    pub actual_orientation: DQuat,
    /// Since it was said.
    pub seconds: f64,
}

numbers!(Screening: gap, velocity, acceleration, spin, orientation, actual_orientation, seconds);

impl Screening {
    /// [`Gauge::strain`] with no call or branch, for batches. It is infinite after a turn too long for its series.
    #[inline(always)]
    pub fn strain(self, gauge: &Gauge) -> f64 {
        let Self { gap, velocity, acceleration, spin, orientation, seconds, .. } = self;
        let half_turn = spin * (seconds / 2.0);
        let squared = half_turn.length_squared();
        let series = |[a, b, c, d, e, f]: [f64; 6]| {
            let term = |divisor: f64, rest: f64| 1.0 - squared * divisor.recip() * rest;
            term(a, term(b, term(c, term(d, term(e, term(f, 1.0))))))
        };
        let sinc = series([6.0, 20.0, 42.0, 72.0, 110.0, 156.0]);
        let cosine = series([2.0, 12.0, 30.0, 56.0, 90.0, 132.0]);
        let turned = orientation * DQuat::from_vec4((half_turn * sinc).extend(cosine));
        let error = (turned.conjugate() * self.actual_orientation).xyz().length_squared();
        let strayed =
            (gap + (velocity + acceleration * (seconds / 2.0)) * seconds).length_squared();
        let strain = (strayed * gauge.per_square_metre).max(error * gauge.per_square_sine);
        if squared < 1.0 { strain } else { f64::INFINITY }
    }
}

/// An object's motion in one frame, at the wire's precision. With that of the next, it gives the
/// rates that state does not hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Glance {
    /// The low bits of the frame after, so that the default is never fresh.
    next_frame: Option<NonZero<u32>>,
    velocity: Vec3,
    orientation: [f32; 4],
}

impl Glance {
    pub fn new(frame: u64, Kinematics { velocity, orientation, .. }: Kinematics) -> Self {
        let (velocity, orientation) = (velocity.as_vec3(), orientation.as_quat().to_array());
        Self { next_frame: NonZero::new((frame + 1) as u32), velocity, orientation }
    }

    pub fn is_just_before(&self, frame: u64) -> bool {
        self.next_frame.is_some_and(|next| next.get() == frame as u32)
    }

    pub fn is_of(&self, frame: u64) -> bool {
        self.is_just_before(frame + 1)
    }

    /// How an object goes on, by simulated time, from a frame that lasted `dt`.
    pub fn reckon(&self, now: Kinematics, frame: u64, dt: f64) -> Reckoning {
        let mut reckoning = Reckoning::new(0.0, now, Path::Free);
        if self.is_just_before(frame) {
            // Both are rounded alike, so that what has not changed has no rate.
            let (then, after) = (self, Self::new(frame, now));
            let widen = |glance: &Self| DQuat::from_array(glance.orientation.map(f64::from));
            let turn = widen(then).conjugate() * widen(&after);
            let change = (after.velocity - then.velocity).as_dvec3();
            let (axis, sine) = (turn.xyz().normalize_or_zero(), turn.xyz().length());
            let rate = 2.0 * libm::atan2(sine, turn.w.abs()).copysign(turn.w) / dt;
            // Slower than this is only the Earth's curve, or rounding.
            reckoning.turns = rate.abs() > 1e-4;
            reckoning.spin = if reckoning.turns { axis * rate } else { DVec3::ZERO };
            if now.velocity != DVec3::ZERO && (reckoning.turns || change.length() > 0.01 * dt) {
                (reckoning.acceleration, reckoning.turns) = (change / dt, true);
            }
            // Braking that went on until the next heartbeat would have peers drive it backwards.
            let (way, speed) = now.velocity.normalize_and_length();
            let braking = -reckoning.acceleration.dot(way);
            if braking * LONGEST_GUESS > speed {
                reckoning.acceleration += way * braking;
            }
        }
        reckoning
    }
}

/// Like [`hastened`], but without a rate that receivers would refuse as absurd.
pub(crate) fn for_the_wire(reckoning: Reckoning, speed: f64) -> Reckoning {
    let mut reckoning = hastened(reckoning, speed);
    if reckoning.acceleration.length() > 1e5 || reckoning.spin.length() > 1e3 {
        (reckoning.acceleration, reckoning.spin) = (DVec3::ZERO, DVec3::ZERO);
    }
    reckoning.start.velocity = reckoning.start.velocity.clamp_length_max(4e5);
    reckoning
}

/// The same motion by a clock on which `factor` times as much happens in a second.
pub(crate) fn hastened(mut reckoning: Reckoning, factor: f64) -> Reckoning {
    reckoning.start.velocity *= factor;
    reckoning.acceleration *= factor * factor;
    reckoning.spin *= factor;
    reckoning
}

#[cfg(test)]
mod tests {
    use theatrum_core::{Random, Uuid};

    use super::*;

    #[test]
    fn a_screening_gives_the_strain_of_the_whole_reckoning() {
        let (gauge, mut random) =
            (Gauge::new(Thresholds::default()), Random::new(1, Uuid::nil(), 0, ""));
        let mut vector =
            |size: f64| DVec3::from_array([(); 3].map(|()| random.between(-size, size)));
        for seconds in (0..500).map(|step| f64::from(step) / 100.0) {
            let orientation = DQuat::from_vec4(vector(1.0).extend(0.5).normalize());
            let start = Kinematics { position: vector(4e6), velocity: vector(20.0), orientation };
            let mut said = Reckoning::new(0.0, start, Path::Free);
            (said.acceleration, said.spin, said.turns) = (vector(2.0), vector(0.2), true);
            let mut actual = said.at(seconds);
            actual.position += vector(0.8);
            actual.orientation *= DQuat::from_vec4(vector(0.02).extend(1.0).normalize());
            let screening = Screening {
                gap: start.position - actual.position,
                velocity: start.velocity,
                acceleration: said.acceleration,
                spin: said.spin,
                orientation,
                actual_orientation: actual.orientation,
                seconds,
            };
            assert!(
                (screening.strain(&gauge) - gauge.strain(&said.at(seconds), &actual)).abs() < 1e-7
            );
            let spinning = Screening { spin: DVec3::X * 3.0, seconds: seconds + 1.0, ..screening };
            assert_eq!(spinning.strain(&gauge), f64::INFINITY);
        }
    }
}
