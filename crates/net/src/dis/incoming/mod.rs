//! From datagrams to what is known of an exercise.

mod echoes;
mod gear;
pub(super) mod occurrences;
pub(super) mod order;
mod record;
mod roll;
mod sweep;
mod telling;

use std::collections::BTreeSet;

pub(super) use record::{Body, Record};
pub(crate) use roll::rivalry;
pub(super) use roll::{Heard, Roll};
pub(super) use telling::Audience;
use theatrum_core::NetworkId;

use super::extras::{self, Assembly, Message, Unreadable};
use super::meaning::somebody;
use super::pdu::{Framed, Pdu, Timestamp};
use super::rejection::Rejection;
use super::tally::Tally;
use super::wire::Datagram;
use super::{Application, Report, Settings, Timing};
use echoes::Echoes;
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
    pub echoes: Echoes,
    assembly: Assembly,
    recent: Recent,
    /// How many have been taken.
    reports: u64,
}

impl Intake {
    pub fn new(settings: Settings) -> Self {
        let (ours, echoes, assembly, recent, reports) = Default::default();
        Self { roll: Roll::new(settings), ours, echoes, assembly, recent, reports }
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
        let (sender, version) =
            (self.admit(sender_of(&pdu), datagram.time)?, framed.header.version);
        let arrival = Arrival { stamp: framed.header.timestamp, time: datagram.time };
        let dated = tally.count_from(sender, version, datagram.from, arrival);
        let heard = Heard { version, arrival, dated, parts_lag: 0.0, bytes: framed.body.len() };
        self.file(pdu, (sender, heard), || Recent::digest_of(framed), tally)
    }

    /// Counts a report's rejection, if that is its fate.
    pub fn take_report(
        &mut self,
        report: Report,
        timing: Timing,
        tally: &mut Tally,
    ) -> Option<Other> {
        self.try_to_take_report(report, timing, tally)
            .map_err(|cause| tally.reject(cause, None))
            .ok()?
    }

    fn try_to_take_report(
        &mut self,
        report: Report,
        Timing { arrived, motion, parts, has_mark }: Timing,
        tally: &mut Tally,
    ) -> Result<Option<Other>, Rejection> {
        // Reports are in order already, and none comes twice.
        self.reports += 1;
        let (number, stamp) = (self.reports, Timestamp((self.reports << 1) as u32));
        let arrival = Arrival { stamp, time: arrived };
        let heard =
            Heard { version: 7, arrival, dated: motion, parts_lag: parts - motion, bytes: 0 };
        match report {
            Report::Gone(id) => self.roll.remove(id, arrived),
            Report::Gear(id, fittings) => {
                self.admit(id, arrived)?;
                self.roll.refit(id, &fittings, heard)?;
            }
            Report::Pdu(mut pdu) => {
                let sender = self.admit(sender_of(&pdu), arrived)?;
                tally.count_from(sender, heard.version, None, arrival);
                if has_mark {
                    extras::put_mark_on(&mut pdu);
                }
                return self.file(pdu, (sender, heard), || number, tally);
            }
        }
        Ok(None)
    }

    fn admit(&self, sender: NetworkId, now: f64) -> Result<Application, Rejection> {
        match Application::of(sender) {
            application if self.ours.contains(&application) => Err(Rejection::OurIdentity),
            _ if self.echoes.is_one(sender, now) => Err(Rejection::Echo),
            application => Ok(application),
        }
    }

    /// The `digest` tells it from others that are not about an object's state.
    fn file(
        &mut self,
        pdu: Pdu,
        (sender, heard): (Application, Heard),
        digest: impl FnOnce() -> u64,
        tally: &mut Tally,
    ) -> Result<Option<Other>, Rejection> {
        match self.roll.hear(pdu, heard)? {
            Some(Pdu::Data(data)) if Assembly::wants(&data) => {
                tally.note_theatrum(sender);
                match self
                    .assembly
                    .add(&data, heard.arrival.time)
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
                self.recent.admit(digest(), matches!(pdu, Pdu::Comment(_)), heard.arrival.time)?;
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
