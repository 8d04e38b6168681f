//! Random numbers that depend on what they are for, never on the order in which objects tick.

use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Handle;

/// A SplitMix64 sequence.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The sequence for one purpose of one object in one frame.
    pub fn new(seed: u64, object: Uuid, frame: u64, purpose: &str) -> Self {
        let mut key = [0; 24];
        key[..16].copy_from_slice(object.as_bytes());
        key[16..].copy_from_slice(&frame.to_le_bytes());
        Self(xxh3_64_with_seed(purpose.as_bytes(), xxh3_64_with_seed(&key, seed)))
    }

    /// A sequence of its own for each other object, whatever the order in which they are met.
    pub fn about(&self, other: Handle) -> Self {
        let (serial, child) = other.birth();
        let mut key = Self(self.0 ^ serial.rotate_left(24) ^ u64::from(child));
        Self(key.bits())
    }

    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Evenly from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Evenly from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.fraction()
    }

    /// From the normal distribution, with a mean of 0 and a standard deviation of 1.
    pub fn normal(&mut self) -> f64 {
        loop {
            let (x, y) = (self.between(-1.0, 1.0), self.between(-1.0, 1.0));
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                return x * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }

    /// A whole number from 0 up to, but not including, `count`.
    pub fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u64
    }
}
