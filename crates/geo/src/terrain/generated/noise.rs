//! Repeatable randomness over a plane.

use glam::Vec2;

/// Well-mixed bits for a point of a lattice.
#[inline]
pub(super) fn hash(seed: u64, x: i32, y: i32) -> u64 {
    let point = u64::from(x as u32) << 32 | u64::from(y as u32);
    let mut bits = point ^ seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    for _ in 0..2 {
        bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    }
    bits ^ bits >> 32
}

/// A number in -1..1 from the low 16 of some random bits.
#[inline]
pub(super) fn signed_unit(bits: u64) -> f32 {
    f32::from(bits as i16) / 32_768.0
}

/// Eases from 0 at `from` to 1 at `to`, and is level beyond both.
#[inline]
pub(super) fn ease(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[inline]
pub(super) fn mix(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}

/// Smooth noise in about -1..1, with a hump or a hollow to each unit of distance.
#[inline]
pub(super) fn smooth(seed: u64, at: Vec2) -> f32 {
    // A cast is quicker than `floor`, and the same for numbers that the bias has made positive.
    const BIAS: f32 = 4096.0;
    let (x, y) = ((at.x + BIAS) as i32, (at.y + BIAS) as i32);
    let within = at - (Vec2::new(x as f32, y as f32) - BIAS);
    let ramp = |east: i32, north: i32| {
        let bits = hash(seed, x + east, y + north);
        let gradient = Vec2::new(signed_unit(bits), signed_unit(bits >> 16));
        gradient.dot(within - Vec2::new(east as f32, north as f32))
    };
    let (east, north) = (ease(0.0, 1.0, within.x), ease(0.0, 1.0, within.y));
    2.0 * mix(mix(ramp(0, 0), ramp(1, 0), east), mix(ramp(0, 1), ramp(1, 1), east), north)
}

/// Layers of smooth noise, each twice as fine and about half as strong as the one before.
#[inline]
pub(super) fn fractal(seed: u64, mut at: Vec2, layers: u64) -> f32 {
    let (mut sum, mut strength) = (0.0, 1.0);
    for layer in 0..layers {
        // Turning and shifting each layer keeps the lattice from showing.
        at = Vec2::new(0.8, 0.6).rotate(at) + 0.37;
        sum += strength * smooth(seed.wrapping_add(layer), at);
        (at, strength) = (at * 2.0, strength * 0.55);
    }
    sum
}
