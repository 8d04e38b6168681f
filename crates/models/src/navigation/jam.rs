//! Noticing that a mover gets nowhere among things that stand, which steering alone cannot always get round.

use serde::{Deserialize, Serialize};
use theatrum_geo::DVec3;

/// Seconds in which a mover is expected to gain a metre.
const PERIOD: f64 = 10.0;
/// The share of its usual distance that it keeps from those that stand, by how many periods it has lost.
const SHARES: [f64; 6] = [1.0, 1.0, 0.75, 0.5, 0.25, 0.0];

#[derive(Serialize, Deserialize)]
pub(super) struct Jam {
    /// Where it began, and the unit direction in which its goal lay.
    from: DVec3,
    way: DVec3,
    /// The most metres that it has gained that way, and when.
    best: f64,
    since: f64,
    lost_periods: u8,
}

impl Jam {
    pub fn new(from: DVec3, to_goal: DVec3, now: f64) -> Self {
        Self { from, way: to_goal.normalize_or_zero(), best: 0.0, since: now, lost_periods: 0 }
    }

    /// Notes its progress, and returns whether it is out or bound elsewhere. `room` is the most that it usually keeps from a neighbour.
    pub fn is_over(&mut self, position: DVec3, to_goal: DVec3, room: f64, now: f64) -> bool {
        let moved = position - self.from;
        let gain = moved.dot(self.way);
        if gain > self.best + 1.0 {
            (self.best, self.since) = (gain, now);
        } else if now - self.since > PERIOD {
            (self.since, self.lost_periods) = (now, self.lost_periods.saturating_add(1));
        }
        gain > 4.0 * room || moved.length() > 12.0 * room || to_goal.dot(self.way) < 0.0
    }

    pub fn share_of_distance(&self) -> f64 {
        SHARES.get(usize::from(self.lost_periods)).copied().unwrap_or(0.0)
    }
}
