//! Finding the IP packet in a link's frame.

use super::source::{half_word, word};

const NULL: u16 = 0;
const ETHERNET: u16 = 1;
/// Some systems wrote their own numbers for raw IP before it had a common one.
const OLD_RAW: u16 = 12;
const OPENBSD_RAW: u16 = 14;
const RAW: u16 = 101;
const LOOP: u16 = 108;
const LINUX_SLL: u16 = 113;
const OLD_PKTAP: u16 = 149;
const IPV4: u16 = 228;
const IPV6: u16 = 229;
const PKTAP: u16 = 258;
const LINUX_SLL2: u16 = 276;

pub(super) enum Carried<'a> {
    Ip(&'a [u8]),
    Other,
    UnknownLink(u16),
}

/// What a frame carries, unless it ends within its own header.
pub(super) fn carried(link_type: u16, frame: &[u8]) -> Option<Carried<'_>> {
    // macOS wraps each frame when it captures on several interfaces.
    let (link_type, frame) = match link_type {
        PKTAP | OLD_PKTAP => {
            (word(frame, 8, false)? as u16, frame.get(word(frame, 0, false)? as usize..)?)
        }
        _ => (link_type, frame),
    };
    match link_type {
        ETHERNET => untagged(half_word(frame, 12)?, frame.get(14..)?),
        LINUX_SLL => untagged(half_word(frame, 14)?, frame.get(16..)?),
        LINUX_SLL2 => untagged(half_word(frame, 0)?, frame.get(20..)?),
        // The address family's number and byte order vary by system, so IP's own version decides.
        NULL | LOOP => by_version(frame.get(4..)?),
        RAW | OLD_RAW | OPENBSD_RAW | IPV4 | IPV6 => by_version(frame),
        _ => Some(Carried::UnknownLink(link_type)),
    }
}

fn by_version(packet: &[u8]) -> Option<Carried<'_>> {
    Some(if matches!(packet.first()? >> 4, 4 | 6) { Carried::Ip(packet) } else { Carried::Other })
}

/// Looks past any number of VLAN tags.
fn untagged(mut ether_type: u16, mut rest: &[u8]) -> Option<Carried<'_>> {
    while matches!(ether_type, 0x8100 | 0x88a8 | 0x9100) {
        (ether_type, rest) = (half_word(rest, 2)?, rest.get(4..)?);
    }
    Some(if matches!(ether_type, 0x0800 | 0x86dd) { Carried::Ip(rest) } else { Carried::Other })
}
