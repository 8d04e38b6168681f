//! A capture, played by the simulated clock.

use std::net::SocketAddr;

use super::{Datagram, Ends, Udp, Wire};
use crate::capture::Capture;
use crate::dis::pdu::split;

/// Hands over a capture's datagrams, each at its time. So it pauses and speeds up with the world.
pub struct Playback {
    capture: Capture,
    name: String,
    /// The first that is not due yet.
    next: Option<(Vec<u8>, Option<SocketAddr>, f64)>,
    relay: Option<Udp>,
}

impl Playback {
    /// With a `relay`, the datagrams are also sent, as they are.
    pub fn new(capture: Capture, name: String, relay: Option<Udp>) -> Self {
        let mut playback = Self { capture, name, next: None, relay };
        playback.read_on();
        playback
    }

    /// A capture has all of a network's traffic, of which only DIS is wanted.
    fn read_on(&mut self) {
        self.next = None;
        while let Some(captured) = self.capture.next_datagram() {
            if is_dis(captured.bytes, captured.to) {
                return self.next = Some((captured.bytes.to_vec(), captured.from, captured.time));
            }
        }
    }
}

/// Whether a captured datagram was meant as DIS, whole or not.
pub(in crate::dis) fn is_dis(bytes: &[u8], to: Option<SocketAddr>) -> bool {
    let has_header = matches!(bytes, [5..=7, _, pdu_type, family, ..] if *pdu_type > 0 && (*family <= 13 || *family >= 129));
    let is_framed =
        || bytes.len() >= 1024 || split(bytes).next().is_some_and(|first| first.is_ok());
    to.is_none_or(|to| to.port() == crate::dis::USUAL_PORT) || (has_header && is_framed())
}

impl Wire for Playback {
    fn now(&self) -> Option<f64> {
        None
    }

    fn receive(&mut self, now: f64, take: &mut dyn FnMut(Datagram<'_>)) -> u64 {
        while let Some((bytes, from, time)) = self.next.take_if(|(.., time)| *time <= now) {
            take(Datagram { bytes: &bytes, from, time });
            // Opening the relay showed that there is a way there.
            self.relay.iter_mut().for_each(|relay| drop(relay.send(&bytes)));
            self.read_on();
        }
        0
    }

    fn can_send(&self) -> bool {
        false
    }

    fn send(&mut self, _: &[u8]) -> std::io::Result<()> {
        Ok(())
    }

    fn ends(&self) -> Ends {
        let send = self.relay.iter().flat_map(|relay| relay.ends().send).collect();
        Ends { listen: None, send, capture: Some(self.name.clone()) }
    }
}
