//! The PDUs of one frame, and the datagrams that they go in.

use theatrum_core::NetworkId;

use crate::dis::extras::Message;
use crate::dis::pdu::{Pdu, Timestamp};
use crate::dis::rejection::Rejection;
use crate::dis::tally::Tally;
use crate::dis::wire::Wire;
use crate::dis::{Application, Report, Settings};

/// What crosses any network without being cut up.
pub(in crate::dis) const LARGEST_DATAGRAM: usize = 1400;
/// Up to this many PDUs of a frame each go alone, since some receivers read only a datagram's first.
const MOST_ALONE: usize = 200;
/// About as many datagrams as a receiver's usual buffer holds.
const BURST: usize = 64;
/// Each frame's annexes start empty, and growing in small steps is slow. They start with room for so many PDUs.
const FIRST_ROOM: usize = 32;
/// Bytes.
const USUAL_PDU: usize = 144;

#[derive(Default)]
pub(in crate::dis) struct Outbox {
    /// The version and the exercise.
    form: (u8, u8),
    may_bundle: bool,
    stamp: Option<Timestamp>,
    bytes: Vec<u8>,
    /// Where each PDU starts and ends. They start on multiples of eight bytes, as in a bundle.
    pdus: Vec<(usize, usize)>,
    last_event: u16,
    /// In HLA, what is put stays whole.
    reports: Option<Vec<Report>>,
}

impl Outbox {
    pub fn new(settings: &Settings) -> Self {
        Self {
            form: (settings.version, settings.exercise),
            may_bundle: settings.bundle,
            reports: settings.is_hla.then(Vec::new),
            ..Self::default()
        }
    }

    /// Sets the time of the PDUs that follow. It always goes forward, or receivers would drop them.
    pub fn date(&mut self, wall: f64) {
        let stamp = Timestamp::at(wall);
        self.stamp = Some(
            self.stamp
                .filter(|last| (-60.0..=0.0).contains(&stamp.since(*last)))
                .map_or(stamp, Timestamp::next),
        );
    }

    pub fn put(&mut self, pdu: &Pdu) {
        if let Some(reports) = &mut self.reports {
            return reports.push(Report::Pdu(pdu.clone()));
        }
        if self.pdus.capacity() == 0 {
            self.pdus.reserve(FIRST_ROOM);
            self.bytes.reserve(FIRST_ROOM * USUAL_PDU);
        }
        let start = self.bytes.len().next_multiple_of(8);
        self.bytes.resize(start, 0);
        pdu.encode(self.form, self.stamp.unwrap_or_default(), &mut self.bytes);
        debug_assert!(self.bytes.len() - start <= LARGEST_DATAGRAM, "{pdu:?} is too long");
        self.pdus.push((start, self.bytes.len()));
    }

    /// An empty one for another thread, which numbers no events.
    pub fn annexe(&self) -> Self {
        let reports = self.reports.as_ref().map(|_| Vec::new());
        Self { bytes: Vec::new(), pdus: Vec::new(), reports, ..*self }
    }

    pub fn append(&mut self, annexe: Self) {
        self.reports.iter_mut().zip(annexe.reports).for_each(|(own, more)| own.extend(more));
        let offset = self.bytes.len().next_multiple_of(8);
        self.bytes.resize(offset, 0);
        self.bytes.extend_from_slice(&annexe.bytes);
        self.pdus.extend(annexe.pdus.iter().map(|(start, end)| (start + offset, end + offset)));
    }

    /// For what only HLA can say.
    pub fn report(&mut self, report: Report) {
        self.reports.get_or_insert_default().push(report);
    }

    pub fn take_reports(&mut self) -> (Timestamp, Vec<Report>) {
        (
            self.stamp.unwrap_or_default(),
            self.reports.as_mut().map(std::mem::take).unwrap_or_default(),
        )
    }

    /// Returns false, and puts nothing, if the message is too long.
    pub fn put_message(&mut self, from: NetworkId, message: &Message) -> bool {
        message.for_each_pdu(from, |pdu| self.put(pdu))
    }

    pub fn new_event(&mut self, of: Application) -> NetworkId {
        self.last_event = self.last_event % 65_533 + 1;
        of.numbering(self.last_event)
    }

    /// Sends all. With `is_leisurely` it pauses between bursts, which no frame has the time for.
    pub fn flush(&mut self, wire: &mut dyn Wire, tally: &mut Tally, is_leisurely: bool) {
        let bundles = self.may_bundle && self.pdus.len() > MOST_ALONE;
        self.pdus.iter().for_each(|(start, _)| tally.count_sent(self.bytes[start + 2]));
        let (mut pdus, mut sent) = (self.pdus.drain(..).peekable(), 0_usize);
        while let Some((start, mut end)) = pdus.next() {
            while let Some((_, next_end)) =
                pdus.next_if(|(_, end)| bundles && end - start <= LARGEST_DATAGRAM)
            {
                end = next_end;
            }
            match wire.send(&self.bytes[start..end]) {
                Ok(()) => tally.datagrams[1] += 1,
                Err(_) => tally.reject(Rejection::Unsent, None),
            }
            sent += 1;
            if is_leisurely && sent.is_multiple_of(BURST) {
                wire.breathe();
            }
        }
        self.bytes.clear();
    }
}
