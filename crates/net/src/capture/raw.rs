//! Files of DIS PDUs back to back, with nothing round them.

use std::collections::BTreeMap;

use super::losses::Losses;
use super::source::{Source, half_word, word};
use super::{DISORDER, Datagram};

const HEADER: usize = 12;
const LONGEST_DATAGRAM: usize = 65_535;
/// Fewer bytes than this after the last PDU are taken as part of it.
const SHORTEST_REST: usize = 16;
const SECONDS_A_TICK: f64 = 3600.0 / (1u64 << 32) as f64;
/// A longer silence, in seconds, is more likely a new recording or a new clock.
const LONGEST_GAP: f64 = 60.0;
const MOST_SENDERS: usize = 1 << 16;

/// A sender's latest timestamp, and the time that it stands for.
struct Clock {
    stamp: u32,
    time: f64,
}

pub(super) struct RawPdus {
    /// By site and application, since relative timestamps have a different zero at each.
    clocks: BTreeMap<u32, Clock>,
    has_ended: bool,
}

impl RawPdus {
    /// The format has no signature, so this asks whether the first header makes sense.
    pub fn start(source: &mut Source) -> Option<Self> {
        let head = source.peek_all(HEADER)?;
        let (length, pdu_type, family) = (stated_length(head)?, head[2], head[3]);
        let is_likely = match pdu_type {
            // These PDUs are short. Heights near 1,500 m in an `.hgt` file look like long ones.
            4..=10 => family <= 13 && length < 1024,
            0..=72 => family <= 13 && length <= 8192,
            // An experimental type may be in any family, so what follows must make sense too.
            129.. => {
                let rest = source.peek(length + SHORTEST_REST).get(length..)?;
                length > 0 && (rest.len() < SHORTEST_REST || padding(rest).is_some())
            }
            _ => false,
        };
        is_likely.then_some(Self { clocks: BTreeMap::new(), has_ended: false })
    }

    /// Writes the next PDU, if there is one.
    pub fn next(
        &mut self,
        source: &mut Source,
        datagram: &mut Datagram,
        losses: &mut Losses,
    ) -> bool {
        if self.has_ended || source.peek(1).is_empty() {
            return false;
        }
        let stated = stated_length(source.peek(HEADER));
        let framed = stated.filter(|&length| length > 0 && source.peek_all(length).is_some());
        let (length, gap) = match framed {
            Some(length) => {
                let rest = &source.peek(length + SHORTEST_REST)[length..];
                // Some senders count a PDU's length short.
                let is_tail = rest.len() < SHORTEST_REST && !rest.first().is_some_and(is_version);
                if is_tail {
                    (length + rest.len(), 0)
                } else {
                    (length, padding(rest).unwrap_or(0))
                }
            }
            None => {
                self.has_ended = true;
                losses.unframed_at = (stated != Some(0)).then_some(source.offset());
                (source.peek(LONGEST_DATAGRAM).len(), 0)
            }
        };
        let Some(bytes) = source.take(length + gap) else { return false };
        bytes[..length].clone_into(&mut datagram.bytes);
        if stated.is_some() {
            datagram.time = self.time(&datagram.bytes, datagram.time);
        }
        true
    }

    fn time(&mut self, pdu: &[u8], now: f64) -> f64 {
        // The low bit only says whether the time is absolute.
        let stamp = word(pdu, 4, true).unwrap_or(0) & !1;
        if self.clocks.len() == MOST_SENDERS {
            self.clocks.clear();
        }
        let sender = word(pdu, HEADER, true).unwrap_or(0);
        let clock = self.clocks.entry(sender).or_insert(Clock { stamp, time: now });
        let step = f64::from(stamp.wrapping_sub(clock.stamp).cast_signed()) * SECONDS_A_TICK;
        if (0.0..=LONGEST_GAP).contains(&step) {
            *clock = Clock { stamp, time: clock.time + step };
        } else if step.abs() > DISORDER && stamp != 0 {
            // Zero is no new clock: some senders leave some kinds of PDU unstamped.
            *clock = Clock { stamp, time: now };
        }
        clock.time.max(now)
    }
}

fn is_version(byte: &u8) -> bool {
    (5..=7).contains(byte)
}

/// The length in a header, if this is one. Zero is a length that the sender did not fill in.
fn stated_length(head: &[u8]) -> Option<usize> {
    let length = usize::from(half_word(head, 8)?);
    (is_version(&head[0]) && (length == 0 || length >= HEADER)).then_some(length)
}

/// How many zeros come before the next PDU, if one follows.
fn padding(rest: &[u8]) -> Option<usize> {
    rest.iter().take(8).position(|&byte| byte != 0).filter(|&zeros| is_version(&rest[zeros]))
}
