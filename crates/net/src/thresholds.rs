//! When peers' dead reckoning of one of our objects has strayed too far, whatever the protocol.

use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::{Kinematics, Path, Reckoning};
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

/// An object's motion in one frame. With that of the next, it gives the rates that state does not hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Glance {
    /// The frame after, so that the default is never fresh.
    next_frame: Option<std::num::NonZero<u64>>,
    velocity: DVec3,
    orientation: DQuat,
}

impl Glance {
    pub fn new(frame: u64, Kinematics { velocity, orientation, .. }: Kinematics) -> Self {
        Self { next_frame: (frame + 1).try_into().ok(), velocity, orientation }
    }

    pub fn is_just_before(&self, frame: u64) -> bool {
        self.next_frame.is_some_and(|next| next.get() == frame)
    }

    pub fn is_of(&self, frame: u64) -> bool {
        self.is_just_before(frame + 1)
    }

    /// How an object goes on, by simulated time, from a frame that lasted `dt`.
    pub fn reckon(&self, now: Kinematics, frame: u64, dt: f64) -> Reckoning {
        let mut reckoning = Reckoning::new(0.0, now, Path::Free);
        if self.is_just_before(frame) {
            let turn = self.orientation.conjugate() * now.orientation;
            let (axis, sine) = (turn.xyz().normalize_or_zero(), turn.xyz().length());
            let rate = 2.0 * libm::atan2(sine, turn.w.abs()).copysign(turn.w) / dt;
            // Slower than this is only the Earth's curve, or rounding.
            reckoning.turns = rate.abs() > 1e-4;
            reckoning.spin = if reckoning.turns { axis * rate } else { DVec3::ZERO };
            if now.velocity != DVec3::ZERO
                && (reckoning.turns || now.velocity.distance(self.velocity) > 0.01 * dt)
            {
                (reckoning.acceleration, reckoning.turns) =
                    ((now.velocity - self.velocity) / dt, true);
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
