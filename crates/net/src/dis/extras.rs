//! What Theatrum engines tell each other in Data PDUs, which other applications ignore.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use theatrum_core::{Force, NetworkId, Uuid, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::pdu::{Addresses, Data, Datum, Datums, DeadReckoning, Pdu};
use super::sharing::Announcement;

/// "THEA". It is also the type of the record that marks an Environmental Process.
const DATUM: u32 = 0x5448_4541;
const FORMAT: u8 = 1;
/// In an object's own PDU, this says that a [`Note`] goes with it.
const MARK: [u8; 8] = *b"Theatrum";
const MARK_IN_DEAD_RECKONING: std::ops::Range<usize> = 7..15;
/// What one datagram has room for.
const PIECE: usize = 1344;
pub(super) const MOST_BYTES: usize = PIECE * u8::MAX as usize;
/// Messages of several pieces that may be on their way at once.
const MOST_UNFINISHED: usize = 64;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Message {
    /// About the object that it is from.
    Note(Box<Note>),
    /// Asks for all about these objects.
    Ask(Vec<NetworkId>),
    Announce(Box<Announcement>),
}

/// What DIS has no field for.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Note {
    pub uuid: Uuid,
    pub name: String,
    /// Seconds.
    pub heartbeat: f32,
    /// Of a route, a waypoint or an area, whose PDU has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub force: Option<Force>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<NetworkId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carrier: Option<NetworkId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<(String, u16, Value)>,
}

pub(super) fn mark() -> Datum {
    Datum { id: DATUM, value: MARK.into() }
}

/// For a state whose mark has come beside it.
pub(super) fn put_mark_on(pdu: &mut Pdu) {
    match pdu {
        Pdu::EntityState(entity) => entity.dead_reckoning.mark(),
        Pdu::Aggregate(unit) => unit.datums.push(mark()),
        Pdu::Process(process) => process.records.push(mark()),
        _ => {}
    }
}

pub(super) fn has_mark(datums: &[Datum]) -> bool {
    datums.iter().any(|datum| datum.id == DATUM)
}

impl DeadReckoning {
    /// These bytes mean nothing while the first of the other parameters is 0.
    pub(super) fn mark(&mut self) {
        self.other[MARK_IN_DEAD_RECKONING].copy_from_slice(&MARK);
    }

    pub(super) fn has_mark(&self) -> bool {
        self.other[MARK_IN_DEAD_RECKONING] == MARK
    }
}

impl Message {
    /// Gives it as Data PDUs from a simulator to itself, so that no other thinks that it is meant.
    /// Returns false, and gives none, if it is too long.
    pub fn for_each_pdu(&self, from: NetworkId, mut take: impl FnMut(&Pdu)) -> bool {
        let Some(text) = serde_json::to_vec(self).ok().filter(|text| text.len() <= MOST_BYTES)
        else {
            return false;
        };
        let (count, request) = (text.len().div_ceil(PIECE) as u8, xxh3_64(&text) as u32);
        for (piece, index) in text.chunks(PIECE).zip(1..=count) {
            let variable =
                vec![Datum { id: DATUM, value: [&[FORMAT, index, count], piece].concat() }];
            let datums = Datums { fixed: Vec::new(), variable };
            take(&Pdu::Data(Data { addresses: Addresses { from, to: from }, request, datums }));
        }
        true
    }
}

/// Puts messages together again. Pieces of one that is repeated unchanged may come from any repeat.
#[derive(Default)]
pub(super) struct Assembly(BTreeMap<NetworkId, Unfinished>);

struct Unfinished {
    digest: u32,
    pieces: BTreeMap<u8, Vec<u8>>,
    heard: f64,
}

/// A message that is damaged, or of a format that is not known.
pub(super) struct Unreadable;

impl Assembly {
    /// Whether a Data PDU is one of these.
    pub fn wants(data: &Data) -> bool {
        data.datums.variable.first().is_some_and(|datum| datum.id == DATUM)
    }

    /// The message that this completes, with its length.
    pub fn add(&mut self, data: &Data, now: f64) -> Result<Option<(Message, usize)>, Unreadable> {
        let read = |text: &[u8]| {
            let is_whole = xxh3_64(text) as u32 == data.request;
            let message = is_whole.then(|| serde_json::from_slice(text).ok()).flatten();
            message.map(|message| Some((message, text.len()))).ok_or(Unreadable)
        };
        let (index, count, piece) = match data.datums.variable.first().map(|datum| &datum.value[..])
        {
            Some([FORMAT, 1, 1, text @ ..]) if text.len() <= PIECE => return read(text),
            Some([FORMAT, index, count, piece @ ..])
                if (1..=*count).contains(index) && piece.len() <= PIECE =>
            {
                (*index, *count, piece)
            }
            _ => return Err(Unreadable),
        };
        let from = data.addresses.from;
        if self.0.get(&from).is_none_or(|unfinished| unfinished.digest != data.request) {
            let oldest =
                self.0.iter().min_by(|a, b| a.1.heard.total_cmp(&b.1.heard)).map(|(id, _)| *id);
            oldest.filter(|_| self.0.len() >= MOST_UNFINISHED).map(|id| self.0.remove(&id));
            self.0.insert(
                from,
                Unfinished { digest: data.request, pieces: BTreeMap::new(), heard: now },
            );
        }
        let Some(unfinished) = self.0.get_mut(&from) else { return Ok(None) };
        unfinished.heard = now;
        unfinished.pieces.insert(index, piece.to_vec());
        if unfinished.pieces.len() < count.into() {
            return Ok(None);
        }
        let pieces = self.0.remove(&from).into_iter().flat_map(|whole| whole.pieces.into_values());
        read(&pieces.flatten().collect::<Vec<u8>>())
    }
}
