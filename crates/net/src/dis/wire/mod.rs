//! What carries datagrams, and tells the time. The protocol itself has no socket and no clock.

mod playback;
mod udp;

use std::net::SocketAddr;

pub use playback::Playback;
pub(super) use playback::is_dis;
pub use udp::Udp;

/// One datagram that has arrived.
#[derive(Clone, Copy, Debug)]
pub struct Datagram<'a> {
    /// Its payload.
    pub bytes: &'a [u8],
    /// Who sent it, if that is known.
    pub from: Option<SocketAddr>,
    /// When it arrived, by its wire's clock.
    pub time: f64,
}

/// Where a wire leads.
#[derive(Clone, Debug, Default)]
pub struct Ends {
    /// Where it hears.
    pub listen: Option<SocketAddr>,
    /// Where it sends.
    pub send: Vec<SocketAddr>,
    /// The file that it plays.
    pub capture: Option<String>,
}

/// Carries datagrams, and tells the time.
pub trait Wire: Send + 'static {
    /// Seconds by the wall clock, from any start. `None` if it goes by simulated time.
    fn now(&self) -> Option<f64>;

    /// Hands over what has arrived by `now`, but for our own datagrams. Returns how many it had no room for.
    fn receive(&mut self, now: f64, take: &mut dyn FnMut(Datagram<'_>)) -> u64;

    /// Whether it sends at all.
    fn can_send(&self) -> bool;

    /// Sends one datagram to every destination.
    fn send(&mut self, datagram: &[u8]) -> std::io::Result<()>;

    /// Lets receivers catch up, in the middle of a long burst.
    fn breathe(&mut self) {}

    /// Where it leads.
    fn ends(&self) -> Ends {
        Ends::default()
    }
}
