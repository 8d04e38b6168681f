//! What a participant says and hears where whole objects are shared, and no datagram: in HLA.

use theatrum_core::NetworkId;

use super::pdu::{EmitterSystem, Iff, Pdu, Transmitter};

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly all are PDUs")]
pub(crate) enum Report {
    /// An object's whole state, or something that has happened.
    Pdu(Pdu),
    Gear(NetworkId, Box<Fittings>),
    Gone(NetworkId),
}

/// All of one entity's gear. What is not listed has been removed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fittings {
    pub systems: Vec<EmitterSystem>,
    pub radios: Vec<Transmitter>,
    pub iff: Option<Iff>,
}

/// When a report came, and when its parts were true, by our clock.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    pub arrived: f64,
    pub motion: f64,
    pub parts: f64,
    /// Whether it is from a Theatrum engine that sends notes.
    pub has_mark: bool,
}
