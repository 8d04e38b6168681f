//! From datagrams to what is known of an exercise.

mod gear;
pub(super) mod occurrences;
pub(super) mod order;
mod record;
mod roll;
mod sweep;
mod telling;

use std::collections::BTreeSet;

pub(super) use record::{Body, Record};
pub(super) use roll::{Heard, Roll};
pub(super) use telling::Audience;
use theatrum_core::NetworkId;

use super::extras::{Assembly, Message, Unreadable};
use super::meaning::somebody;
use super::pdu::{Framed, Pdu};
use super::rejection::Rejection;
use super::tally::Tally;
use super::wire::Datagram;
use super::{Application, Settings};
use occurrences::Recent;
use order::Arrival;

/// What is not about one object's state, and is left for the connection.
pub(super) enum Other {
    Pdu(Pdu),
    Message(Application, Message, Heard),
}

/// Takes in the PDUs of one exercise.
pub(super) struct Intake {
    pub roll: Roll,
    /// The numbers under which we send.
    pub ours: BTreeSet<Application>,
    assembly: Assembly,
    recent: Recent,
}

impl Intake {
    pub fn new(settings: Settings) -> Self {
        let (ours, assembly, recent) = Default::default();
        Self { roll: Roll::new(settings), ours, assembly, recent }
    }

    /// Counts one PDU, and its rejection if that is its fate.
    pub fn take(
        &mut self,
        framed: &Framed<'_>,
        datagram: &Datagram<'_>,
        tally: &mut Tally,
    ) -> Option<Other> {
        tally.count_received(framed.header.pdu_type);
        self.try_to_take(framed, datagram, tally)
            .map_err(|cause| tally.reject(cause, datagram.from))
            .ok()?
    }

    fn try_to_take(
        &mut self,
        framed: &Framed<'_>,
        datagram: &Datagram<'_>,
        tally: &mut Tally,
    ) -> Result<Option<Other>, Rejection> {
        let Some(pdu) = framed.decode()? else { return Ok(None) };
        let (sender, version) = (Application::of(sender_of(&pdu)), framed.header.version);
        if self.ours.contains(&sender) {
            return Err(Rejection::OurIdentity);
        }
        let arrival = Arrival { stamp: framed.header.timestamp, time: datagram.time };
        let dated = tally.count_from(sender, version, datagram.from, arrival);
        let heard = Heard { version, arrival, dated, bytes: framed.body.len() };
        match self.roll.hear(pdu, heard)? {
            Some(Pdu::Data(data)) if Assembly::wants(&data) => {
                tally.note_theatrum(sender);
                match self
                    .assembly
                    .add(&data, datagram.time)
                    .map_err(|Unreadable| Rejection::Unreadable)?
                {
                    Some((Message::Note(note), bytes)) => self
                        .roll
                        .hear_note(data.addresses.from, *note, Heard { bytes, ..heard })
                        .map(|()| None),
                    other => Ok(other.map(|(message, _)| Other::Message(sender, message, heard))),
                }
            }
            // These are counted, and nothing here acts on them.
            None
            | Some(
                Pdu::Data(_)
                | Pdu::Acknowledge(_)
                | Pdu::Signal(_)
                | Pdu::Receiver(_)
                | Pdu::Iff(_)
                | Pdu::Process(_),
            ) => Ok(None),
            Some(pdu) => {
                occurrences::check(&pdu)?;
                self.recent.admit(framed, matches!(pdu, Pdu::Comment(_)), datagram.time)?;
                Ok(Some(Other::Pdu(pdu)))
            }
        }
    }
}

fn sender_of(pdu: &Pdu) -> NetworkId {
    let of_shot =
        |parties: &super::pdu::Parties| somebody(parties.event).unwrap_or(parties.shooter);
    match pdu {
        Pdu::EntityState(entity) => entity.id,
        Pdu::EntityUpdate(update) => update.id,
        Pdu::Fire(fire) => of_shot(&fire.parties),
        Pdu::Detonation(detonation) => of_shot(&detonation.impact.parties),
        Pdu::Collision(collision) => collision.issuer,
        Pdu::CreateEntity(request) | Pdu::RemoveEntity(request) => request.addresses.from,
        Pdu::Start(start) => start.addresses.from,
        Pdu::Stop(stop) => stop.addresses.from,
        Pdu::Acknowledge(answer) => answer.addresses.from,
        Pdu::SetData(data) | Pdu::Data(data) => data.addresses.from,
        Pdu::Comment(comment) => comment.addresses.from,
        Pdu::Emission(emission) => emission.entity,
        Pdu::Transmitter(transmitter) => transmitter.radio.entity,
        Pdu::Signal(signal) => signal.radio.entity,
        Pdu::Receiver(receiver) => receiver.radio.entity,
        Pdu::Iff(iff) => iff.entity,
        Pdu::Aggregate(aggregate) => aggregate.head.id,
        Pdu::Process(process) => process.head.id,
    }
}
