//! Repeatable randomness over a plane.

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
