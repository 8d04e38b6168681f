//! The classic pcap format.

use pcap_parser::{
    PcapHeader, parse_pcap_frame, parse_pcap_frame_be, parse_pcap_frame_modified, parse_pcap_header,
};

use super::source::{Source, word};
use super::{Packet, Record};

pub(super) struct Pcap(PcapHeader);

impl Pcap {
    pub fn start(source: &mut Source) -> Option<Self> {
        let (_, header) = parse_pcap_header(source.peek(24)).ok()?;
        source.take(header.size())?;
        Some(Self(header))
    }

    pub fn next<'a>(&self, source: &'a mut Source) -> Record<'a> {
        self.packet(source).map_or(Record::End, Record::Packet)
    }

    fn packet<'a>(&self, source: &'a mut Source) -> Option<Packet<'a>> {
        let header = &self.0;
        let head_length = if header.is_modified_format() { 24 } else { 16 };
        // A machine that loses power may leave zeros where the last records should be.
        let head =
            source.peek_all(head_length).filter(|head| head.iter().any(|&byte| byte != 0))?;
        let length = word(head, 8, header.is_bigendian())? as usize;
        let record = source.take(length.checked_add(head_length)?)?;
        let parsed = if header.is_modified_format() {
            parse_pcap_frame_modified(record)
        } else if header.is_bigendian() {
            parse_pcap_frame_be(record)
        } else {
            parse_pcap_frame(record)
        };
        let (_, frame) = parsed.ok()?;
        let unit = if header.is_nanosecond_precision() { 1 } else { 1000 };
        Some(Packet {
            // The upper bits only tell of a frame check sequence.
            link_type: header.network.0 as u16,
            stamp: Some(
                i128::from(frame.ts_sec) * 1_000_000_000 + i128::from(frame.ts_usec) * unit,
            ),
            bytes: frame.data,
            is_cut: frame.caplen < frame.origlen,
        })
    }
}
