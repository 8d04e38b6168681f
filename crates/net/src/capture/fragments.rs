//! Putting IP fragments back together, in bounded memory.

use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;

use super::losses::Losses;

const LONGEST_DATAGRAM: usize = 65_535;
const MOST_WAITING: usize = 256;
/// Twice what the smallest links make of the longest datagram.
const MOST_PIECES: usize = 256;
/// Nanoseconds to wait for the rest, as Linux does. Later, the same id may be another datagram's.
const PATIENCE: i128 = 30_000_000_000;

/// The sender, the receiver and the datagram's id.
type Key = (IpAddr, IpAddr, u32);

pub(super) struct Fragment<'a> {
    pub key: Key,
    pub start: usize,
    /// Where it ended as it was sent. The snap length may have left fewer bytes.
    pub end: usize,
    pub is_last: bool,
    pub bytes: &'a [u8],
}

struct Piece {
    end: usize,
    bytes: Vec<u8>,
}

struct Partial {
    key: Key,
    began: i128,
    length: Option<usize>,
    /// By where they start.
    pieces: BTreeMap<usize, Piece>,
}

impl Partial {
    /// Whether the fragment can be this datagram's, and not a later one's with the same id.
    fn admits(&self, fragment: &Fragment<'_>, stamp: i128) -> bool {
        let held: usize = self.pieces.values().map(|piece| piece.bytes.len()).sum();
        (stamp - self.began).abs() <= PATIENCE
            && self.pieces.get(&fragment.start).is_none_or(|piece| piece.bytes == fragment.bytes)
            && self.pieces.len() < MOST_PIECES
            && held <= LONGEST_DATAGRAM
    }

    /// Once every fragment has been seen, the bytes up to the first that was not captured.
    fn whole(&self) -> Option<Vec<u8>> {
        let length = self.length?;
        let reach =
            self.pieces.iter().fold(
                0,
                |reach, (&start, piece)| {
                    if start <= reach { piece.end.max(reach) } else { reach }
                },
            );
        if reach < length {
            return None;
        }
        let mut bytes = Vec::new();
        for (&start, piece) in &self.pieces {
            let Some(overlap) = bytes.len().checked_sub(start) else { break };
            bytes.extend_from_slice(piece.bytes.get(overlap..).unwrap_or_default());
        }
        bytes.truncate(length);
        Some(bytes)
    }
}

/// The datagrams of which only a part has come, the one longest unheard of first.
#[derive(Default)]
pub(super) struct Fragments(VecDeque<Partial>);

impl Fragments {
    pub fn waiting(&self) -> usize {
        self.0.len()
    }

    /// Gives the datagram that this fragment completes, if it does.
    pub fn add(
        &mut self,
        fragment: &Fragment<'_>,
        stamp: i128,
        losses: &mut Losses,
    ) -> Option<Vec<u8>> {
        let &Fragment { key, start, end, is_last, bytes } = fragment;
        if end > LONGEST_DATAGRAM {
            losses.unreadable += 1;
            return None;
        }
        let place = self.0.iter().rposition(|partial| partial.key == key);
        let mut partial = match place.and_then(|place| self.0.remove(place)) {
            Some(partial) if partial.admits(fragment, stamp) => partial,
            stale => {
                losses.incomplete += u64::from(stale.is_some());
                Partial { key, began: stamp, length: None, pieces: BTreeMap::new() }
            }
        };
        partial.pieces.insert(start, Piece { end, bytes: bytes.to_vec() });
        partial.length = is_last.then_some(end).or(partial.length);
        let whole = partial.whole();
        if whole.is_none() {
            if self.0.len() == MOST_WAITING {
                self.0.pop_front();
                losses.incomplete += 1;
            }
            self.0.push_back(partial);
        }
        whole
    }
}
