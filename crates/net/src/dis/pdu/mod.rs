//! The PDUs of IEEE 1278.1: versions 5, 6 and 7 are read, and 6 and 7 written.

#![allow(missing_docs, reason = "PDUs and their fields bear the standard's names")]

mod aggregate;
mod datum;
mod emission;
mod entity;
mod environment;
mod field;
mod framing;
mod management;
mod names;
mod radio;
mod warfare;

pub use aggregate::{Aggregate, AggregateHead, SilentMembers};
pub use datum::{Datum, Datums, FixedDatum};
pub use emission::{
    BeamTarget, Emission, EmitterBeam, EmitterIdentity, EmitterSystem, Iff, Radiation,
};
pub use entity::{
    Articulation, Attachment, Collision, DeadReckoning, EntityState, EntityType, EntityUpdate,
    Marking, Motion, Parameter,
};
pub use environment::{Process, ProcessHead};
use field::{Field, Reader};
pub use framing::{Framed, Header, Timestamp, split};
pub use management::{Acknowledge, Addresses, ClockTime, Comment, Data, Request, Start, Stop};
pub use names::pdu_name;
pub use radio::{RadioId, Receiver, Signal, Transmitter};
pub use warfare::{Burst, Detonation, Fire, Impact, Parties};

/// Why bytes are not a PDU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// They do not start with a version that is read.
    Version,
    /// There are fewer than a header, or than the header says.
    Truncated,
    /// The header's length is less than its own.
    Length,
    /// The body ends before its fields and lists do.
    ShortBody,
}

/// Declares each type of PDU with its number and its family's. Environmental Process is apart,
/// since its layout depends on the version.
macro_rules! pdus {
    ($($number:literal, $family:literal: $name:ident($body:ty);)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Pdu {
            $($name($body),)*
            Process(Process),
        }

        impl Pdu {
            /// Whether PDUs of this type are decoded.
            pub fn is_read(pdu_type: u8) -> bool {
                matches!(pdu_type, $($number)|* | 41)
            }

            #[inline]
            fn read(header: &Header, from: &mut Reader<'_>) -> Result<Option<Self>, Flaw> {
                Ok(Some(match header.pdu_type {
                    $($number => Self::$name(from.get()?),)*
                    41 => Self::Process(Process::read(from, header.version)?),
                    _ => return Ok(None),
                }))
            }

            /// The numbers of its type and of its family.
            pub fn numbers(&self) -> (u8, u8) {
                match self {
                    $(Self::$name(_) => ($number, $family),)*
                    Self::Process(_) => (41, 9),
                }
            }

            fn write_body(&self, out: &mut Vec<u8>, version: u8) {
                match self {
                    $(Self::$name(body) => body.write(out),)*
                    Self::Process(body) => body.write(out, version),
                }
            }
        }
    };
}

pdus! {
    1, 1: EntityState(EntityState);
    2, 2: Fire(Fire);
    3, 2: Detonation(Detonation);
    4, 1: Collision(Collision);
    11, 5: CreateEntity(Request);
    12, 5: RemoveEntity(Request);
    13, 5: Start(Start);
    14, 5: Stop(Stop);
    15, 5: Acknowledge(Acknowledge);
    19, 5: SetData(Data);
    20, 5: Data(Data);
    22, 5: Comment(Comment);
    23, 6: Emission(Emission);
    25, 4: Transmitter(Transmitter);
    26, 4: Signal(Signal);
    27, 4: Receiver(Receiver);
    28, 6: Iff(Iff);
    33, 7: Aggregate(Aggregate);
    67, 1: EntityUpdate(EntityUpdate);
}

impl Pdu {
    /// Appends it with its header. It must come to less than 64 KB.
    pub fn encode(&self, (version, exercise): (u8, u8), timestamp: Timestamp, out: &mut Vec<u8>) {
        const ATTACHED_RADIO: u8 = 2 << 4;
        let (start, (pdu_type, family)) = (out.len(), self.numbers());
        let status = if version >= 7 && family == 4 && pdu_type != 26 { ATTACHED_RADIO } else { 0 };
        Header { version, exercise, pdu_type, family, timestamp, length: 0, status }.write(out);
        self.write_body(out, version);
        let length = u16::try_from(out.len() - start).expect("PDUs are made to fit a datagram");
        out[start + 8..start + 10].copy_from_slice(&length.to_be_bytes());
    }
}
