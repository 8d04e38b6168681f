//! Telling a late datagram from a sender that has restarted, and how old a report is.

use crate::dis::pdu::Timestamp;
use crate::dis::rejection::Rejection;

/// No network holds a datagram back for this many seconds.
const LONGEST_DELAY: f64 = 5.0;
/// Older timestamps that go forward for this many seconds, with no newer one among them, are a restart.
const RESTART: f64 = 1.0;
/// A report is never taken to be more seconds old than this.
const MOST_LATENESS: f64 = 0.5;

/// When a PDU was sent by its sender's clock, and when it arrived by ours.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arrival {
    pub stamp: Timestamp,
    pub time: f64,
}

/// The order of the PDUs about one thing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Order {
    latest: Option<Arrival>,
    /// The first that has been refused since.
    refused: Option<Arrival>,
}

impl Order {
    /// Takes a PDU as the latest, unless it is older, or `is_same` as the one that has just come.
    pub fn admit(&mut self, new: Arrival, is_same: impl FnOnce() -> bool) -> Result<(), Rejection> {
        if let Some(latest) = self.latest.filter(|latest| new.time - latest.time < LONGEST_DELAY) {
            let gain = new.stamp.since(latest.stamp);
            if gain == 0.0 && new.time - latest.time < RESTART && is_same() {
                return Err(Rejection::Duplicate);
            } else if gain < 0.0 {
                let first = *self.refused.get_or_insert(new);
                if new.time - first.time < RESTART || new.stamp.since(first.stamp) <= 0.0 {
                    return Err(Rejection::Stale);
                }
            }
        }
        (self.latest, self.refused) = (Some(new), None);
        Ok(())
    }

    /// When the latest arrived.
    pub fn heard(&self) -> f64 {
        self.latest.map_or(f64::NEG_INFINITY, |latest| latest.time)
    }
}

/// A sender's clock against ours. The quickest PDU so far is taken to have had no delay.
#[derive(Default)]
pub(crate) struct SenderClock {
    /// Each PDU's timestamp, with the time at which it would have arrived with no delay.
    reference: Option<Arrival>,
    kept_pace_since: f64,
}

impl SenderClock {
    /// When, by our clock, a PDU was true. Timestamps that do not keep pace with ours are not believed.
    pub fn date(&mut self, new: Arrival) -> f64 {
        self.date_within(new, MOST_LATENESS, 2.0 * MOST_LATENESS)
    }

    /// The same for a sender whose timestamps are known to be good, however long a queue holds them.
    pub fn date_trusted(&mut self, new: Arrival) -> f64 {
        self.date_within(new, LONGEST_DELAY, 0.0)
    }

    fn date_within(&mut self, new: Arrival, most_lateness: f64, probation: f64) -> f64 {
        // Our guess creeps towards the arrivals, since no two clocks run quite alike.
        let sent = self.reference.map(|last| last.time + new.stamp.since(last.stamp));
        let creep = self.reference.map_or(0.0, |last| 0.02 * new.stamp.since(last.stamp).max(0.0));
        let Some(sent) = sent.filter(|sent| new.time - sent < most_lateness) else {
            (self.reference, self.kept_pace_since) = (Some(new), new.time);
            return new.time;
        };
        let sent = (sent + creep).min(new.time);
        if creep > 0.0 || sent == new.time {
            self.reference = Some(Arrival { time: sent, ..new });
        }
        if new.time - self.kept_pace_since > probation { sent } else { new.time }
    }
}
