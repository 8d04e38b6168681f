//! Counting traffic, by sender, type, exercise and cause of rejection.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use super::Application;
use super::incoming::order::{Arrival, SenderClock};
use super::rejection::Rejection;

/// More senders than this are garbage.
const MOST_SENDERS: usize = 1024;
/// Seconds over which rates are measured.
const WINDOW: f64 = 2.0;

/// A total, and its rate lately.
#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    pub total: u64,
    before: u64,
    pub rate: f64,
}

#[derive(Default)]
pub(super) struct Source {
    pub pdus: Count,
    pub address: Option<SocketAddr>,
    pub heard: f64,
}

#[derive(Default)]
pub(super) struct Sender {
    pub source: Source,
    pub version: u8,
    pub is_theatrum: bool,
    clock: SenderClock,
}

pub(crate) struct Tally {
    /// Received and sent.
    pub datagrams: [u64; 2],
    /// For each type of PDU, or each class in HLA: received and sent.
    pub types: Box<[[Count; 2]; 256]>,
    pub(super) senders: BTreeMap<Application, Sender>,
    pub(super) other_exercises: BTreeMap<u8, Source>,
    /// Each with the address that it last came from.
    pub rejections: BTreeMap<Rejection, (u64, Option<SocketAddr>)>,
    measured: Option<f64>,
}

impl Default for Tally {
    fn default() -> Self {
        let (datagrams, senders, other_exercises, rejections, measured) = Default::default();
        Self {
            datagrams,
            types: Box::new([Default::default(); 256]),
            senders,
            other_exercises,
            rejections,
            measured,
        }
    }
}

impl Source {
    fn count(&mut self, address: Option<SocketAddr>, now: f64) {
        self.pdus.total += 1;
        (self.address, self.heard) = (address, now);
    }
}

impl Tally {
    pub fn count_received(&mut self, pdu_type: u8) {
        self.types[usize::from(pdu_type)][0].total += 1;
    }

    pub fn count_sent(&mut self, pdu_type: u8) {
        self.types[usize::from(pdu_type)][1].total += 1;
    }

    pub fn count_other_exercise(&mut self, exercise: u8, address: Option<SocketAddr>, now: f64) {
        self.other_exercises.entry(exercise).or_default().count(address, now);
    }

    /// Returns when the PDU was true, by our clock.
    pub fn count_from(
        &mut self,
        sender: Application,
        version: u8,
        address: Option<SocketAddr>,
        arrival: Arrival,
    ) -> f64 {
        if self.senders.len() >= MOST_SENDERS && !self.senders.contains_key(&sender) {
            return arrival.time;
        }
        let sender = self.senders.entry(sender).or_default();
        sender.source.count(address, arrival.time);
        sender.version = version;
        sender.clock.date(arrival)
    }

    pub fn note_theatrum(&mut self, sender: Application) {
        self.senders.entry(sender).and_modify(|sender| sender.is_theatrum = true);
    }

    pub fn reject(&mut self, cause: Rejection, address: Option<SocketAddr>) {
        self.reject_many(cause, address, 1);
    }

    pub fn reject_many(&mut self, cause: Rejection, address: Option<SocketAddr>, count: u64) {
        if count > 0 {
            let known = self.rejections.entry(cause).or_default();
            *known = (known.0 + count, address);
        }
    }

    /// Brings the rates up to date, if it is time.
    pub fn measure(&mut self, now: f64) {
        let seconds = now - *self.measured.get_or_insert(now);
        if seconds < WINDOW {
            return;
        }
        self.measured = Some(now);
        if self.senders.len() >= MOST_SENDERS {
            self.senders.retain(|_, sender| {
                sender.source.pdus.total > 2 && now - sender.source.heard < 60.0
            });
        }
        let sources = self
            .senders
            .values_mut()
            .map(|sender| &mut sender.source)
            .chain(self.other_exercises.values_mut());
        for count in sources.map(|source| &mut source.pdus).chain(self.types.iter_mut().flatten()) {
            count.rate =
                (count.total - std::mem::replace(&mut count.before, count.total)) as f64 / seconds;
        }
    }
}
