//! Environmental Process, as which routes, waypoints and areas go.

use theatrum_core::NetworkId;
use theatrum_geo::DVec3;

use super::field::{Field, Reader, pad, record};
use super::{Datum, EntityType, Flaw};

const POINT: u32 = 0x000a_0000;
const RECORD_HEADER: usize = 8;

record! {
    /// The fixed part of an Environmental Process.
    ProcessHead {
        id: NetworkId,
        process_type: EntityType,
        model: u8,
        /// Bit 0 says that this is its last PDU, and bit 1 that it is active.
        status: u8,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Process {
    pub head: ProcessHead,
    pub sequence: u16,
    pub points: Vec<DVec3>,
    /// Its other records, by type.
    pub records: Vec<Datum>,
}

/// How many bytes of a record's header its length counts.
fn counted_header(version: u8) -> usize {
    if version >= 7 { RECORD_HEADER } else { 0 }
}

impl Process {
    pub(super) fn read(from: &mut Reader<'_>, version: u8) -> Result<Self, Flaw> {
        let (head, [count, sequence]): (_, [u16; 2]) = (from.get()?, from.get()?);
        let read = |header: usize| {
            let (mut from, mut process) = (*from, Self { head, sequence, ..Self::default() });
            for _ in 0..count {
                let (id, [bits, _]): (u32, [u16; 2]) = (from.get()?, from.get()?);
                let length = usize::from(bits.div_ceil(8)).checked_sub(header);
                let value = from.take(length.ok_or(Flaw::ShortBody)?)?;
                from.skip(value.len().next_multiple_of(8) - value.len());
                match id {
                    POINT if value.len() == 24 => process.points.push(Reader(value).get()?),
                    POINT => return Err(Flaw::ShortBody),
                    _ => process.records.push(Datum { id, value: value.to_vec() }),
                }
            }
            Ok(process)
        };
        // Not every sender counts as its version's usual one does.
        read(counted_header(version)).or_else(|_| read(RECORD_HEADER - counted_header(version)))
    }

    pub(super) fn write(&self, out: &mut Vec<u8>, version: u8) {
        self.head.write(out);
        [(self.points.len() + self.records.len()) as u16, self.sequence].write(out);
        let mut indexes = (0..=u8::MAX).cycle();
        let mut start_record = |id: u32, length: usize, out: &mut Vec<u8>| {
            id.write(out);
            (8 * (length + counted_header(version)) as u16).write(out);
            [indexes.next().unwrap_or_default(), 0].write(out);
        };
        for point in &self.points {
            start_record(POINT, 24, out);
            point.write(out);
        }
        for Datum { id, value } in &self.records {
            let start = out.len();
            start_record(*id, value.len(), out);
            out.extend_from_slice(value);
            pad(out, start, 8);
        }
    }
}
