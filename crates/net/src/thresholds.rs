//! When peers' dead reckoning of one of our objects has strayed too far, whatever the protocol.

use std::num::NonZero;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::{Kinematics, Path, Reckoning};
use theatrum_geo::wide::Eight;
use theatrum_geo::{Angle, DQuat, DVec3, Length};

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
    pub const NEAR: f32 = 0.7;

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

/// What peers reckon by on a free path, against the truth, for eight objects.
pub(crate) struct Screening {
    /// From where it is to where it was said to be.
    pub gap: [Eight<f32>; 3],
    pub velocity: [Eight<f32>; 3],
    pub acceleration: [Eight<f32>; 3],
    pub spin: [Eight<f32>; 3],
    pub orientation: [Eight<f32>; 4],
    pub actual_orientation: [Eight<f32>; 4],
    /// Since it was said.
    pub seconds: Eight<f32>,
}

#[inline(always)]
fn dot([a, b, c]: [Eight<f32>; 3], [x, y, z]: [Eight<f32>; 3]) -> Eight<f32> {
    a * x + b * y + c * z
}

/// The axis part of the turn from one orientation to another, and then its scalar part.
#[inline(always)]
fn turn_between([a, b, c, d]: [Eight<f32>; 4], [x, y, z, w]: [Eight<f32>; 4]) -> [Eight<f32>; 4] {
    [
        d * x - a * w - (b * z - c * y),
        d * y - b * w - (c * x - a * z),
        d * z - c * w - (a * y - b * x),
        d * w + dot([a, b, c], [x, y, z]),
    ]
}

impl Screening {
    /// For each of two limits, a bit for each object whose [`Gauge::strain`] is not under it, as far
    /// as single precision tells. A turn that is too long for the series counts as strained.
    #[inline(always)]
    pub fn strained(&self, gauge: &Gauge, limits: [f32; 2]) -> [u32; 2] {
        let &Self { gap, velocity, acceleration, spin: [x, y, z], seconds, .. } = self;
        let (half, registers) = (seconds * 0.5, seconds.registers);
        let [x, y, z] = [x * half, y * half, z * half];
        let squared = dot([x, y, z], [x, y, z]);
        let (mut sinc, mut cosine) = (registers.all(1.0), registers.all(1.0));
        for order in [10.0_f32, 8.0, 6.0, 4.0, 2.0] {
            sinc = sinc * squared * (-1.0 / (order * (order + 1.0))) + 1.0;
            cosine = cosine * squared * (-1.0 / (order * (order - 1.0))) + 1.0;
        }
        let turned = turn_between(self.orientation, self.actual_orientation);
        let [x, y, z, _] = turn_between([x * sinc, y * sinc, z * sinc, cosine], turned);
        let mut strayed = gap;
        for axis in 0..3 {
            strayed[axis] = gap[axis] + (velocity[axis] + acceleration[axis] * half) * seconds;
        }
        let strayed = dot(strayed, strayed) * gauge.per_square_metre as f32;
        let askew = dot([x, y, z], [x, y, z]) * gauge.per_square_sine as f32;
        let (is_short, mut bits) = (squared.below(registers.all(1.0)), [0; 2]);
        for (bits, limit) in bits.iter_mut().zip(limits) {
            *bits = 0xff
                ^ (is_short
                    & strayed.below(registers.all(limit))
                    & askew.below(registers.all(limit)));
        }
        bits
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
            let registers = theatrum_geo::wide::Registers::default();
            let three = |vector: DVec3| vector.as_vec3().to_array().map(|part| registers.all(part));
            let four = |turn: DQuat| turn.as_quat().to_array().map(|part| registers.all(part));
            let screening = Screening {
                gap: three(start.position - actual.position),
                velocity: three(start.velocity),
                acceleration: three(said.acceleration),
                spin: three(said.spin),
                orientation: four(orientation),
                actual_orientation: four(actual.orientation),
                seconds: registers.all(seconds as f32),
            };
            let strain = gauge.strain(&said.at(seconds), &actual) as f32;
            assert_eq!(screening.strained(&gauge, [strain - 2e-4, strain + 2e-4]), [0xff, 0]);
            let spinning =
                Screening { spin: three(DVec3::X * 3.0), seconds: registers.all(1.0), ..screening };
            assert_eq!(spinning.strained(&gauge, [1.0, 1e9]), [0xff; 2]);
        }
    }
}
