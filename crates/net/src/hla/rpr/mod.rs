//! The part of the Real-time Platform Reference FOM 2.0 that Theatrum uses. It has no socket and no RTI.
//!
//! Its classes hold what DIS's PDUs do, so their values are kept in the same records.
//! Names and layouts are from SISO-STD-001.1-2015, reprinted with permission from SISO Inc.

mod classes;
mod datatypes;
mod document;
mod encoding;
mod interactions;
mod objects;

pub use classes::{Class, class_of, classes};
pub use document::document;
pub use encoding::Malformed;
use encoding::Pass;
use theatrum_core::NetworkId;

use crate::dis::pdu::{EmitterIdentity, Pdu, Radiation};

/// All the attributes of one object, or the parameters of one interaction.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    /// But for those that name objects.
    pub fields: Fields,
    /// Those, which DIS gives by number.
    pub names: Names,
}

/// The record that holds a class's values.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "nearly all are PDUs")]
pub enum Fields {
    /// For a class that has a PDU of its own.
    Pdu(Pdu),
    /// An emitter system, and the entity that it is on.
    Emitter(NetworkId, EmitterIdentity),
    /// One beam of one.
    Beam(Radiation),
}

/// Object instances, by their names in the RTI. An empty name stands for none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    /// The entity that gear is on, the system that a beam is of, or who fired or collided.
    pub subject: String,
    /// What was fired at, or run into.
    pub target: String,
    /// A round that flies as an entity.
    pub munition: String,
    /// An event's number, and who numbered it.
    pub event: (u16, String),
    /// An aggregate's entities, and then its aggregates.
    pub members: [Vec<String>; 2],
}

impl From<Fields> for Values {
    fn from(fields: Fields) -> Self {
        Self { fields, names: Names::default() }
    }
}

impl Values {
    /// Appends the encoding of one of its class's members to an empty buffer.
    pub fn encode(&mut self, member: &str, out: &mut Vec<u8>) {
        self.pass(member, Pass::Write(out)).expect("writing cannot fail");
    }

    /// Takes in one of its class's members. One that is malformed changes nothing.
    pub fn decode(&mut self, member: &str, bytes: &[u8]) -> Result<(), Malformed> {
        self.pass(member, Pass::Read(bytes))
    }

    fn pass(&mut self, member: &str, pass: Pass<'_>) -> Result<(), Malformed> {
        let Self { fields, names } = self;
        match (member, fields) {
            ("EventIdentifier", _) => pass.field(&mut names.event),
            (
                "HostObjectIdentifier"
                | "EmitterSystemIdentifier"
                | "FiringObjectIdentifier"
                | "IssuingObjectIdentifier",
                _,
            ) => pass.field(&mut names.subject),
            ("TargetObjectIdentifier" | "CollidingObjectIdentifier", _) => {
                pass.field(&mut names.target)
            }
            ("MunitionObjectIdentifier", _) => pass.field(&mut names.munition),
            ("EntityIdentifiers", _) => pass.field(&mut names.members[0]),
            ("SubAggregateIdentifiers", _) => pass.field(&mut names.members[1]),
            (_, Fields::Emitter(entity, system)) => objects::emitter(entity, system, member, pass),
            (_, Fields::Beam(beam)) => objects::beam(beam, member, pass),
            (_, Fields::Pdu(Pdu::EntityState(entity))) => objects::entity(entity, member, pass),
            (_, Fields::Pdu(Pdu::Aggregate(unit))) => objects::aggregate(unit, member, pass),
            (_, Fields::Pdu(Pdu::Process(process))) => objects::process(process, member, pass),
            (_, Fields::Pdu(Pdu::Transmitter(radio))) => objects::radio(radio, member, pass),
            (_, Fields::Pdu(Pdu::Iff(iff))) => objects::transponder(iff, member, pass),
            (_, Fields::Pdu(pdu)) => interactions::parameter(pdu, member, pass),
        }
    }
}

fn not_in_class(member: &str) -> ! {
    unreachable!("{member} is in the table of classes, and has no encoding")
}
