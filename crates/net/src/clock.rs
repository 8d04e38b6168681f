//! The wall clock, by which peers go.

#![allow(clippy::disallowed_methods, reason = "no simulated result depends on it")]

use std::time::{Instant, SystemTime};

/// Seconds since 1970 that never jump.
#[derive(Clone, Copy)]
pub(crate) struct Clock(Instant, f64);

impl Clock {
    pub fn start() -> Self {
        let since_1970 =
            SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self(Instant::now(), since_1970.as_secs_f64())
    }

    pub fn now(self) -> f64 {
        self.1 + self.0.elapsed().as_secs_f64()
    }
}
