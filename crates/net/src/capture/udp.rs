//! From packets to UDP datagrams.

use std::net::SocketAddr;

use etherparse::{IpNumber, Ipv6ExtensionSlice, LaxIpSlice, UdpSlice};

use super::fragments::{Fragment, Fragments};
use super::link::{Carried, carried};
use super::losses::Losses;
use super::{DISORDER, Datagram, Packet};

#[derive(Default)]
pub(super) struct Udp {
    fragments: Fragments,
    /// The stamp that stands for time zero.
    origin: Option<i128>,
}

impl Udp {
    /// Writes the datagram that this packet holds or completes, if there is one.
    pub fn take(
        &mut self,
        packet: &Packet<'_>,
        datagram: &mut Datagram,
        losses: &mut Losses,
    ) -> Option<()> {
        let ip = carrier_of_udp(packet, losses)?;
        let payload = ip.payload();
        losses.cut += u64::from(payload.incomplete);
        let whole;
        let bytes = match fragment(&ip) {
            Some(fragment) => {
                whole = self.fragments.add(&fragment, packet.stamp.unwrap_or(0), losses)?;
                &whole
            }
            None => payload.payload,
        };
        // Checksums are not looked at: a sender's own capture is made before its card fills them in.
        let Ok(udp) = UdpSlice::from_slice_lax(bytes) else {
            losses.unreadable += u64::from(!payload.incomplete);
            return None;
        };
        if let Some(stamp) = packet.stamp {
            datagram.time = self.time(stamp, datagram.time);
        }
        datagram.from = Some(SocketAddr::new(ip.source_addr(), udp.source_port()));
        datagram.to = Some(SocketAddr::new(ip.destination_addr(), udp.destination_port()));
        udp.payload().clone_into(&mut datagram.bytes);
        Some(())
    }

    /// Counts the datagrams that still wait for fragments as lost.
    pub fn give_up(&mut self, losses: &mut Losses) {
        losses.incomplete += std::mem::take(&mut self.fragments).waiting() as u64;
    }

    fn time(&mut self, stamp: i128, latest: f64) -> f64 {
        let origin = self.origin.get_or_insert(stamp);
        let time = stamp.saturating_sub(*origin) as f64 / 1e9;
        if time < latest - DISORDER {
            *origin = stamp.saturating_sub((latest * 1e9) as i128);
        }
        time.max(latest)
    }
}

fn carrier_of_udp<'a>(packet: &Packet<'a>, losses: &mut Losses) -> Option<LaxIpSlice<'a>> {
    let mut broken = || *if packet.is_cut { &mut losses.cut } else { &mut losses.unreadable } += 1;
    match carried(packet.link_type, packet.bytes) {
        Some(Carried::Ip(bytes)) => match LaxIpSlice::from_slice(bytes) {
            Ok((ip, None)) if ip.payload_ip_number() == IpNumber::UDP => return Some(ip),
            Ok((_, None)) => losses.not_udp += 1,
            _ => broken(),
        },
        Some(Carried::Other) => losses.not_udp += 1,
        Some(Carried::UnknownLink(link)) => *losses.unknown_links.entry(link).or_default() += 1,
        None => broken(),
    }
    None
}

fn fragment<'a>(ip: &LaxIpSlice<'a>) -> Option<Fragment<'a>> {
    if !ip.is_fragmenting_payload() {
        return None;
    }
    let (id, offset, has_more, length) = match ip {
        LaxIpSlice::Ipv4(ip) => {
            let header = ip.header();
            let length = usize::from(header.total_len()).saturating_sub(header.slice().len());
            let id = u32::from(header.identification());
            (id, header.fragments_offset(), header.more_fragments(), length)
        }
        LaxIpSlice::Ipv6(ip) => {
            let header = ip.extensions().clone().into_iter().find_map(|header| match header {
                Ipv6ExtensionSlice::Fragment(header) => Some(header),
                _ => None,
            })?;
            let length = usize::from(ip.header().payload_length())
                .saturating_sub(ip.extensions().slice().len());
            (header.identification(), header.fragment_offset(), header.more_fragments(), length)
        }
    };
    let (start, payload) = (usize::from(offset.value()) * 8, ip.payload());
    Some(Fragment {
        key: (ip.source_addr(), ip.destination_addr(), id),
        start,
        end: start + if payload.incomplete { length } else { payload.payload.len() },
        is_last: !has_more,
        bytes: payload.payload,
    })
}
