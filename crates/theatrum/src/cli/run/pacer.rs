//! Holding simulated time to the wall clock.

use std::time::{Duration, Instant};

use theatrum_core::Pace;

/// A run that is later than this carries on from where it is, and does not race to catch up.
const MOST_LAG: Duration = Duration::from_millis(250);
/// The achieved speed is measured over this long.
const WINDOW: Duration = Duration::from_secs(1);

/// A real and a simulated time that belong together.
#[derive(Clone, Copy)]
struct Moment(Instant, f64);

pub(super) struct Pacer {
    /// `None` while paused.
    pace: Option<Pace>,
    origin: Moment,
    window: Moment,
    achieved: f64,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self { pace: None, origin: Moment(now, 0.0), window: Moment(now, 0.0), achieved: 0.0 }
    }

    /// How long until the frame from `time` to `time + dt` is due, or `None` while paused.
    pub fn wait(
        &mut self,
        now: Instant,
        pace: Option<Pace>,
        time: f64,
        dt: f64,
    ) -> Option<Duration> {
        if pace != self.pace {
            (self.pace, self.origin, self.window) = (pace, Moment(now, time), Moment(now, time));
            self.achieved = pace.and_then(Pace::factor).unwrap_or(0.0);
        }
        let (measured, simulated) = (now - self.window.0, time - self.window.1);
        if measured >= WINDOW && simulated >= 10.0 * dt {
            (self.achieved, self.window) = (simulated / measured.as_secs_f64(), Moment(now, time));
        }
        let Some(factor) = pace?.factor() else { return Some(Duration::ZERO) };
        let due = self.origin.0 + Duration::from_secs_f64((time + dt - self.origin.1) / factor);
        if now > due + MOST_LAG {
            self.origin = Moment(now, time + dt);
        }
        Some(due.saturating_duration_since(now))
    }

    /// Simulated seconds per real second, lately.
    pub fn achieved(&self) -> f64 {
        self.achieved
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_fall_due_by_the_pace_and_lost_time_is_not_made_up() {
        let start = Instant::now();
        let mut pacer = Pacer::new(start);
        let mut wait = |milliseconds, pace: Option<&str>, time| {
            let wait = pacer.wait(
                start + Duration::from_millis(milliseconds),
                pace.map(|pace| pace.parse().unwrap()),
                time,
                1.0,
            );
            wait.map(|wait| wait.as_millis())
        };
        assert_eq!(wait(0, Some("2"), 0.0), Some(500));
        assert_eq!(wait(600, Some("2"), 1.0), Some(400));
        assert_eq!(wait(9000, Some("2"), 2.0), Some(0));
        assert_eq!(wait(9100, Some("2"), 3.0), Some(400));
        assert_eq!(wait(9200, None, 3.0), None);
        assert_eq!(wait(20_000, Some("2"), 3.0), Some(500));
        assert_eq!(wait(20_000, Some("max"), 3.0), Some(0));
    }
}
