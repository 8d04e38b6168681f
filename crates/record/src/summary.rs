//! The figures of a whole run.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;
use theatrum_core::World;

use crate::rounded;

/// How long frames took, in bounded memory: each time is kept to within 0.4%.
#[derive(Default)]
pub struct FrameTimes {
    /// Counts by nanoseconds, of which only the first eight significant bits are kept.
    counts: BTreeMap<u64, u64>,
    frames: u64,
    total: Duration,
}

impl FrameTimes {
    /// Adds one frame.
    pub fn add(&mut self, time: Duration) {
        let nanoseconds = time.as_nanos() as u64;
        let dropped = (u64::BITS - nanoseconds.leading_zeros()).saturating_sub(8);
        let middle = (nanoseconds >> dropped << dropped) + (1 << dropped >> 1);
        *self.counts.entry(middle).or_default() += 1;
        self.frames += 1;
        self.total += time;
    }

    /// The median, mean and 99th percentile. They are 0 if there were no frames.
    pub fn milliseconds(&self) -> FrameMilliseconds {
        let percentile = |percent: u64| {
            let mut left = (self.frames * percent).div_ceil(100);
            let reached = self.counts.iter().find(|(_, count)| {
                left = left.saturating_sub(**count);
                left == 0
            });
            reached.map_or(0.0, |(nanoseconds, _)| *nanoseconds as f64 / 1e6)
        };
        let mean = rounded(self.total.as_secs_f64() * 1e3 / self.frames.max(1) as f64, 6);
        FrameMilliseconds { median: percentile(50), mean, p99: percentile(99) }
    }
}

/// How long frames took.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FrameMilliseconds {
    /// Half of the frames took no longer.
    pub median: f64,
    /// The average.
    pub mean: f64,
    /// 99 in 100 took no longer.
    pub p99: f64,
}

/// What `--summary` writes.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this layout.
    pub format: u32,
    /// The scenario's name.
    pub scenario: String,
    /// The seed used.
    pub seed: u64,
    /// The threads used.
    pub threads: usize,
    /// How many frames ran.
    pub frames: u64,
    /// The time that they stand for.
    pub sim_seconds: f64,
    /// How many objects there were at the end.
    pub objects: usize,
    /// The hash of all simulated state at the end, in hexadecimal.
    pub state_hash: String,
    /// How long frames took.
    pub frame_ms: FrameMilliseconds,
    /// A count of events by kind.
    pub events: BTreeMap<&'static str, u64>,
}

impl Summary {
    /// Sums up a world that has run.
    pub fn new(world: &World, times: &FrameTimes, events: BTreeMap<&'static str, u64>) -> Self {
        Self {
            format: 1,
            scenario: world.name().to_owned(),
            seed: world.seed(),
            threads: world.threads(),
            frames: world.frame(),
            sim_seconds: rounded(world.time(), 6),
            objects: world.len(),
            state_hash: format!("{:016x}", world.state_hash()),
            frame_ms: times.milliseconds(),
            events,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_those_of_the_sorted_times() {
        let mut times = FrameTimes::default();
        (1..=200).rev().for_each(|milliseconds| times.add(Duration::from_millis(milliseconds)));
        let FrameMilliseconds { median, mean, p99 } = times.milliseconds();
        assert_eq!(mean, 100.5);
        assert!(
            (median / 100.0 - 1.0).abs() < 0.004 && (p99 / 198.0 - 1.0).abs() < 0.004,
            "{median} {p99}"
        );
    }
}
