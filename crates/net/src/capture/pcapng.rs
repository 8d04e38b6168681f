//! The pcapng format.

use pcap_parser::{
    BOM_MAGIC, Block, EPB_MAGIC, IDB_MAGIC, InterfaceDescriptionBlock, SHB_MAGIC, SPB_MAGIC,
    parse_block_be, parse_block_le,
};

use super::source::{Source, word};
use super::{Packet, Record};

/// The packet block of the format's first drafts.
const OLD_PACKET: u32 = 2;
const MOST_INTERFACES: usize = 1 << 16;

/// The section in hand.
pub(super) struct Pcapng {
    is_big_endian: bool,
    /// One that cannot be read still takes up its number.
    interfaces: Vec<Option<Interface>>,
}

#[derive(Clone, Copy)]
struct Interface {
    link_type: u16,
    snap_length: u32,
    ticks_a_second: i128,
    offset_seconds: i64,
}

impl Interface {
    // `pcap-parser` refuses resolutions that are powers of two, and reads every offset as
    // little-endian. So both are worked out here.
    fn new(block: &InterfaceDescriptionBlock<'_>, is_big_endian: bool) -> Option<Self> {
        let base: i128 = if block.if_tsresol & 0x80 == 0 { 10 } else { 2 };
        let offset = block.if_tsoffset;
        Some(Self {
            link_type: block.linktype.0 as u16,
            snap_length: if block.snaplen == 0 { u32::MAX } else { block.snaplen },
            ticks_a_second: base.checked_pow(u32::from(block.if_tsresol & 0x7f))?,
            offset_seconds: if is_big_endian { offset.swap_bytes() } else { offset },
        })
    }

    fn stamp(&self, high: u32, low: u32) -> i128 {
        let ticks = i128::from(high) << 32 | i128::from(low);
        ticks * 1_000_000_000 / self.ticks_a_second
            + i128::from(self.offset_seconds) * 1_000_000_000
    }
}

impl Pcapng {
    /// The section that starts here, if one does.
    pub fn start(source: &mut Source) -> Option<Self> {
        let head = source.peek(12);
        let is_big_endian = word(head, 8, true)? == BOM_MAGIC;
        (word(head, 0, true)? == SHB_MAGIC && word(head, 8, is_big_endian)? == BOM_MAGIC)
            .then_some(Self { is_big_endian, interfaces: Vec::new() })
    }

    pub fn next<'a>(&mut self, source: &'a mut Source) -> Record<'a> {
        if let Some(section) = Self::start(source) {
            *self = section;
        }
        let Some(block) = self.take_block(source) else { return Record::End };
        let packet = match word(block, 0, self.is_big_endian) {
            Some(IDB_MAGIC) if self.interfaces.len() < MOST_INTERFACES => {
                self.interfaces.push(match self.parse(block) {
                    Some(Block::InterfaceDescription(it)) => {
                        Interface::new(&it, self.is_big_endian)
                    }
                    _ => None,
                });
                return Record::Other;
            }
            Some(EPB_MAGIC | SPB_MAGIC) => self.packet(block),
            Some(OLD_PACKET) => self.old_packet(block),
            _ => return Record::Other,
        };
        packet.map_or(Record::Unreadable, Record::Packet)
    }

    /// A block has its length at both ends, and is trusted only if they agree.
    fn take_block<'a>(&self, source: &'a mut Source) -> Option<&'a [u8]> {
        let length = word(source.peek(8), 4, self.is_big_endian).filter(|&length| length >= 12)?;
        let size = length as usize;
        let again = word(source.peek_all(size)?, size - 4, self.is_big_endian)?;
        if again == length { source.take(size) } else { None }
    }

    fn parse<'a>(&self, block: &'a [u8]) -> Option<Block<'a>> {
        let parsed = if self.is_big_endian { parse_block_be(block) } else { parse_block_le(block) };
        parsed.ok().map(|(_, block)| block)
    }

    fn interface(&self, number: u32) -> Option<Interface> {
        *self.interfaces.get(number as usize)?
    }

    fn packet<'a>(&self, block: &'a [u8]) -> Option<Packet<'a>> {
        match self.parse(block)? {
            Block::EnhancedPacket(packet) => {
                let interface = self.interface(packet.if_id)?;
                Some(Packet {
                    link_type: interface.link_type,
                    stamp: Some(interface.stamp(packet.ts_high, packet.ts_low)),
                    bytes: packet.data.get(..packet.caplen as usize)?,
                    is_cut: packet.caplen < packet.origlen,
                })
            }
            Block::SimplePacket(packet) => {
                let interface = self.interface(0)?;
                let length =
                    packet.data.len().min(packet.origlen.min(interface.snap_length) as usize);
                Some(Packet {
                    link_type: interface.link_type,
                    stamp: None,
                    bytes: &packet.data[..length],
                    is_cut: length < packet.origlen as usize,
                })
            }
            _ => None,
        }
    }

    fn old_packet<'a>(&self, block: &'a [u8]) -> Option<Packet<'a>> {
        let field = |at| word(block, at, self.is_big_endian);
        // The interface's number shares a word with a count of drops.
        let number = if self.is_big_endian { field(8)? >> 16 } else { field(8)? & 0xffff };
        let interface = self.interface(number)?;
        Some(Packet {
            link_type: interface.link_type,
            stamp: Some(interface.stamp(field(12)?, field(16)?)),
            bytes: block.get(28..)?.get(..field(20)? as usize)?,
            is_cut: field(20)? < field(24)?,
        })
    }
}
