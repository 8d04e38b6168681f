//! Going through the roll for what time has changed.

use theatrum_core::NetworkId;

use super::record::{GEAR, LEAVES, OTHER, Record};
use super::roll::{LAPSE, Roll, mark};
use crate::dis::Settings;

/// Seconds from the start of one sweep to the next.
const PERIOD: f64 = 0.2;
/// A frame looks at no more records than this, so that a full roll does not hold it up.
const MOST_AT_ONCE: usize = 5000;
/// Seconds for which a removed object is remembered, so that a late update does not bring it back.
const MOURNING: f64 = 5.0;
/// Seconds before an object is asked for again.
const ASKING_PERIOD: f64 = 0.4;

#[derive(Default)]
pub(super) struct Sweep {
    /// When it began, and the timeline's count of anchors then.
    began: Option<(f64, u64)>,
    /// Where it goes on, if it is under way.
    next: Option<NetworkId>,
    weight: usize,
}

impl Roll {
    /// Times objects out, and has the world told again how they move if our clock has been tied afresh.
    /// Returns Theatrum engines' objects that should be asked for.
    pub fn sweep(&mut self, now: f64, anchors: u64) -> Vec<NetworkId> {
        let is_due =
            self.sweep.began.is_none_or(|began| now - began.0 >= PERIOD || began.1 != anchors);
        if is_due && self.sweep.next.is_none() {
            self.sweep =
                Sweep { began: Some((now, anchors)), next: Some(NetworkId::default()), weight: 0 };
        }
        let Some(first) = self.sweep.next else { return Vec::new() };
        let (mut records, mut missed, mut forgotten) =
            (self.records.range_mut(first..), Vec::new(), Vec::new());
        for (id, record) in records.by_ref().take(MOST_AT_ONCE) {
            let mut heartbeat = record.heartbeat(&self.settings);
            if record.body.is_some() && !record.is_gone {
                if self.settings.is_hla {
                    heartbeat = f64::INFINITY;
                }
                missed.extend(record.should_be_asked_for(now, heartbeat).then_some(*id));
                let changes =
                    record.age(now, heartbeat, &self.settings) | record.motion_to_retell(anchors);
                mark(changes, *id, record, &mut self.untold);
            } else {
                let kept_for =
                    if record.is_gone { MOURNING } else { self.settings.timeout * heartbeat };
                forgotten.extend(
                    (record.untold == 0 && now - record.touched >= kept_for).then_some(*id),
                );
            }
            self.sweep.weight += record.weight();
        }
        self.sweep.next = records.next().map(|(id, _)| *id);
        forgotten.iter().for_each(|id| drop(self.records.remove(id)));
        if self.sweep.next.is_none() {
            self.weight = self.sweep.weight;
        }
        missed
    }
}

impl Record {
    fn should_be_asked_for(&mut self, now: f64, heartbeat: f64) -> bool {
        let is_missed =
            now - self.order.heard() > LAPSE * heartbeat || (self.note.is_none() && !self.is_shown);
        let should = is_missed
            && now - self.asked > ASKING_PERIOD
            && self.body.as_ref().is_some_and(|body| body.has_mark());
        if should {
            self.asked = now;
        }
        should
    }

    /// Returns what the world must be told.
    fn age(&mut self, now: f64, heartbeat: f64, settings: &Settings) -> u8 {
        if now - self.order.heard() > settings.timeout * heartbeat {
            (self.is_gone, self.touched, self.gear) = (true, now, None);
            return LEAVES;
        }
        // Many senders tell of radios no more often than of their entities.
        let beats = &settings.heartbeats;
        let emission = if settings.is_hla { heartbeat } else { beats.emission.0 };
        let heartbeats = [emission, beats.transmitter.0.max(heartbeat), beats.iff.0.max(heartbeat)];
        let has_lost_gear = self
            .gear
            .as_mut()
            .is_some_and(|gear| gear.expire(heartbeats.map(|beat| now - settings.timeout * beat)));
        (if has_lost_gear { GEAR } else { 0 })
            | if self.waiting_since.is_some() { OTHER } else { 0 }
    }

    fn motion_to_retell(&self, anchors: u64) -> u8 {
        let body = self.body.as_ref().filter(|_| self.is_shown && self.anchors != anchors);
        body.map_or(0, |body| body.changes_since(body))
    }
}
