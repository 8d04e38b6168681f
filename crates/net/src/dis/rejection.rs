//! Why traffic is dropped.

use super::Settings;
use super::pdu::Flaw;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rejection {
    Version,
    Truncated,
    Malformed,
    Impossible,
    Stale,
    Duplicate,
    OurIdentity,
    IdentityInUse,
    UnknownEntity,
    NotAnEntity,
    Unreadable,
    TooManyObjects,
    Flood,
    Unsent,
    Echo,
}

impl From<Flaw> for Rejection {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Version => Self::Version,
            Flaw::Truncated => Self::Truncated,
            Flaw::Length | Flaw::ShortBody => Self::Malformed,
        }
    }
}

impl Rejection {
    /// Its name, and what it means and calls for.
    pub fn words_for(self, settings: &Settings) -> (&'static str, &'static str) {
        let (name, usual) = self.words();
        let explanation = match self {
            _ if !settings.is_hla => usual,
            Self::Malformed => {
                "An attribute or a parameter is not encoded as RPR FOM 2.0 says. Check the sender's FOM."
            }
            Self::NotAnEntity => {
                "An entity has the kind of a waypoint, a route or an area. Send those as EnvironmentProcess."
            }
            Self::TooManyObjects => {
                "No more remote objects are kept. Raise hla.max_objects, or if there are fewer than that, have shorter lists of parts, members and points sent."
            }
            Self::Unsent => "The RTI refused an update or an interaction of ours. See its log.",
            _ => usual,
        };
        (name, explanation)
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Version => {
                ("not DIS", "It is not DIS of version 5, 6 or 7. Check what else uses this port.")
            }
            Self::Truncated => (
                "truncated",
                "A PDU is shorter than its header says. Check the sender's largest datagram.",
            ),
            Self::Malformed => (
                "malformed",
                "A PDU's length or lists do not fit its type. Check the sender's encoding.",
            ),
            Self::Impossible => (
                "impossible values",
                "A position or a rate is not a number, or is absurd. Positions are metres from the Earth's centre.",
            ),
            Self::Stale => (
                "out of order",
                "An update is older than the last one of its object. A few are normal.",
            ),
            Self::Duplicate => (
                "duplicate",
                "A PDU came twice. A few are normal; many suggest two routes to this machine.",
            ),
            Self::OurIdentity => (
                "our identity",
                "Another sender uses our site and application. Choose others with --dis-app.",
            ),
            Self::IdentityInUse => (
                "identity in use",
                "Two objects claim one identity. Give each simulator its own site and application.",
            ),
            Self::UnknownEntity => (
                "unknown entity",
                "An Entity State Update came before its entity's Entity State, which it now waits for.",
            ),
            Self::NotAnEntity => (
                "not an entity",
                "An Entity State has the kind of a waypoint, a route or an area. Send those as Environmental Process.",
            ),
            Self::Unreadable => (
                "unreadable extras",
                "Another Theatrum engine's Data PDU is damaged, or of a later format. Use one release everywhere.",
            ),
            Self::TooManyObjects => (
                "too many objects",
                "No more remote objects are kept. Raise dis.max_objects, or if there are fewer than that, have shorter lists of parts, members and points sent.",
            ),
            Self::Flood => (
                "flood",
                "More came than a frame can take in. Raise the senders' thresholds, or lighten this engine.",
            ),
            Self::Unsent => (
                "not sent",
                "The system refused a datagram of ours. Check that --dis-send names a network that this machine is on.",
            ),
            Self::Echo => (
                "echo",
                "What this gateway passed on has come back. Have only one gateway between two networks.",
            ),
        }
    }

    /// Whether any network does this now and then, so that nobody need be warned.
    pub fn is_ordinary(self) -> bool {
        matches!(self, Self::Stale | Self::Duplicate | Self::UnknownEntity)
    }

    /// Whether it needs no warning of the usual form.
    pub fn is_warned_of_otherwise(self) -> bool {
        self.is_ordinary() || self == Self::IdentityInUse
    }

    /// Whether the fault is in the PDU itself, whatever came before it.
    pub fn is_damage(self) -> bool {
        matches!(self, Self::Version | Self::Truncated | Self::Malformed | Self::Impossible)
    }
}
