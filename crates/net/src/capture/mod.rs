//! Reading captured UDP traffic from a file.

mod fragments;
mod link;
mod losses;
mod pcap;
mod pcapng;
mod raw;
mod source;
mod udp;

use std::net::SocketAddr;
use std::path::Path;

use theatrum_core::Fault;

use losses::Losses;
use pcap::Pcap;
use pcapng::Pcapng;
use raw::RawPdus;
use source::Source;
use udp::Udp;

/// A step back in time of up to this many seconds is packets out of order. A longer one is a clock
/// that was set back, or a second recording that was joined on.
const DISORDER: f64 = 2.0;

/// A pcap or pcapng file, or a file of DIS PDUs back to back. Any of them may be gzipped.
///
/// It is read as it is needed, so its size does not matter.
pub struct Capture {
    source: Source,
    format: Format,
    udp: Udp,
    latest: Datagram,
    losses: Losses,
    has_ended: bool,
}

/// One UDP datagram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Captured<'a> {
    /// Seconds since the first datagram. It never decreases.
    pub time: f64,
    /// The sender, which a file of raw PDUs does not tell.
    pub from: Option<SocketAddr>,
    /// Where it was sent, which a file of raw PDUs does not tell.
    pub to: Option<SocketAddr>,
    /// The payload, or as much of it as was captured.
    pub bytes: &'a [u8],
}

enum Format {
    Pcap(Pcap),
    Pcapng(Pcapng),
    Raw(RawPdus),
}

/// What a [`Captured`] borrows from.
#[derive(Default)]
struct Datagram {
    time: f64,
    from: Option<SocketAddr>,
    to: Option<SocketAddr>,
    bytes: Vec<u8>,
}

/// One frame, as it came off a link.
struct Packet<'a> {
    link_type: u16,
    /// Nanoseconds since 1970, which an `f64` cannot hold exactly.
    stamp: Option<i128>,
    bytes: &'a [u8],
    is_cut: bool,
}

/// One step through a pcap or pcapng file.
enum Record<'a> {
    Packet(Packet<'a>),
    /// Something that holds no traffic.
    Other,
    /// Something that makes no sense, but whose end is known.
    Unreadable,
    /// The file's end, or a place from which the next record cannot be found.
    End,
}

impl Capture {
    /// Whether the file starts as a capture does. Its name is not looked at.
    pub fn recognises(path: &Path) -> bool {
        Self::open(path).is_ok()
    }

    /// Opens a file and finds its format. Damage further on is told by [`notes`](Self::notes).
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let mut source = Source::open(path).map_err(|error| {
            Fault::new(
                format!("cannot read {}: {error}", path.display()),
                "give the path of a capture file that you may read",
            )
        })?;
        let format = (Pcap::start(&mut source).map(Format::Pcap))
            .or_else(|| Pcapng::start(&mut source).map(Format::Pcapng))
            .or_else(|| RawPdus::start(&mut source).map(Format::Raw))
            .ok_or_else(|| {
                let is_empty = source.peek(1).is_empty();
                let flaw = if is_empty { "is empty" } else { "does not start as a capture does" };
                Fault::new(
                    format!("{} {flaw}", path.display()),
                    "give a pcap or pcapng file, or a file of DIS PDUs back to back",
                )
            })?;
        Ok(Self {
            source,
            format,
            udp: Udp::default(),
            latest: Datagram::default(),
            losses: Losses::default(),
            has_ended: false,
        })
    }

    /// `pcap`, `pcapng` or `raw PDUs`.
    pub fn format(&self) -> &'static str {
        match self.format {
            Format::Pcap(_) => "pcap",
            Format::Pcapng(_) => "pcapng",
            Format::Raw(_) => "raw PDUs",
        }
    }

    /// The next datagram, whatever its port. One that was sent in fragments comes whole, at the time
    /// of the last to arrive.
    pub fn next_datagram(&mut self) -> Option<Captured<'_>> {
        if self.has_ended {
            return None;
        }
        if !self.advance() {
            self.has_ended = true;
            self.udp.give_up(&mut self.losses);
            self.losses.stopped_at = self.source.stopped_short();
            return None;
        }
        let Datagram { time, from, to, ref bytes } = self.latest;
        Some(Captured { time, from, to, bytes })
    }

    /// Sentences on what has been left out so far.
    pub fn notes(&self) -> Vec<String> {
        self.losses.sentences(self.source.is_gzipped())
    }

    fn advance(&mut self) -> bool {
        loop {
            let record = match &mut self.format {
                Format::Pcap(pcap) => pcap.next(&mut self.source),
                Format::Pcapng(pcapng) => pcapng.next(&mut self.source),
                Format::Raw(raw) => {
                    return raw.next(&mut self.source, &mut self.latest, &mut self.losses);
                }
            };
            match record {
                Record::Packet(packet) => {
                    if self.udp.take(&packet, &mut self.latest, &mut self.losses).is_some() {
                        return true;
                    }
                }
                Record::Other => {}
                Record::Unreadable => self.losses.unreadable += 1,
                Record::End => return false,
            }
        }
    }
}
