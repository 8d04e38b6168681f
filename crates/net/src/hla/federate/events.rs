//! Interactions, both ways.

use theatrum_core::NetworkId;
use theatrum_rti::Value;

use super::mirror::NAMELESS_SITE;
use super::{Ambassador, Log};
use crate::dis::pdu::{Data, Datum, Datums, Pdu};
use crate::dis::{Rejection, Report, Timing, somebody};
use crate::hla::rpr::{Class, Fields, Names, Values, class_of};

/// More than this wait only for a simulation that is not being run.
const MOST_WAITING: usize = 100_000;
/// "THEN". Its value is a federate's name, and the request's number says that it asks or answers.
const ROLL_CALL: u32 = 0x5448_454e;
const IS_ANYONE_CALLED: u32 = 1;
const I_AM_CALLED: u32 = 2;

pub(super) struct Events {
    pub heard: Vec<(Report, Timing)>,
    /// Ours, and whether another federate has said that it is its own.
    name: String,
    pub has_namesake: bool,
}

impl Events {
    pub fn new(name: String) -> Self {
        Self { heard: Vec::new(), name, has_namesake: false }
    }

    pub fn hear(&mut self, pdu: Pdu, (arrived, dated): (f64, f64), rti: &mut Ambassador) {
        if let Pdu::Data(Data { request, datums, .. }) = &pdu
            && let [Datum { id: ROLL_CALL, value }] = &datums.variable[..]
        {
            match *request {
                _ if value != self.name.as_bytes() => {}
                IS_ANYONE_CALLED => self.say_name(I_AM_CALLED, rti),
                _ => self.has_namesake = true,
            }
        } else if self.heard.len() < MOST_WAITING {
            self.heard
                .push((Report::Pdu(pdu), Timing { arrived, motion: dated, ..Timing::default() }));
        } else {
            rti.log.reject(Rejection::Flood);
        }
    }

    pub fn call_the_roll(&self, rti: &mut Ambassador) {
        self.say_name(IS_ANYONE_CALLED, rti);
    }

    fn say_name(&self, request: u32, rti: &mut Ambassador) {
        let variable = vec![Datum { id: ROLL_CALL, value: self.name.clone().into() }];
        let datums = Datums { fixed: Vec::new(), variable };
        send(Pdu::Data(Data { request, datums, ..Data::default() }), |_| None, rti);
    }
}

/// The subject, the target, the munition and the event of a PDU that names objects.
fn parties_of(pdu: &mut Pdu) -> Option<([Option<&mut NetworkId>; 3], &mut NetworkId)> {
    let shot = match pdu {
        Pdu::Fire(fire) => &mut fire.parties,
        Pdu::Detonation(detonation) => &mut detonation.impact.parties,
        Pdu::Collision(crash) => {
            return Some((
                [Some(&mut crash.issuer), Some(&mut crash.other), None],
                &mut crash.event,
            ));
        }
        _ => return None,
    };
    Some(([&mut shot.shooter, &mut shot.target, &mut shot.projectile].map(Some), &mut shot.event))
}

pub(super) fn send<'a>(
    mut pdu: Pdu,
    name_of: impl Fn(NetworkId) -> Option<&'a str>,
    rti: &mut Ambassador,
) {
    let mut names = Names::default();
    if let Some((parties, event)) = parties_of(&mut pdu) {
        [names.subject, names.target, names.munition] =
            parties.map(|id| id.and_then(|id| name_of(*id)).unwrap_or_default().to_owned());
        names.event = (event.entity, names.subject.clone());
    }
    let mut values = Values { fields: Fields::Pdu(pdu), names };
    let Some(class) = class_of(&values.fields) else { return };
    let encode = |(place, member): (usize, &&str)| {
        let mut bytes = Vec::new();
        values.encode(member, &mut bytes);
        (place, bytes)
    };
    rti.send(class, &Vec::from_iter(class.members.iter().enumerate().map(encode)));
}

/// One with a malformed parameter is dropped whole, since what is left might mean something else.
pub(super) fn read(
    (class, mut values): (&Class, Values),
    parameters: &[Value],
    id_of: impl Fn(&str) -> Option<NetworkId>,
    log: &mut Log,
) -> Option<Pdu> {
    log.counts[class.number].messages[0] += 1;
    for (place, bytes) in parameters {
        let member = class.members.get(*place)?;
        values.decode(member, bytes).map_err(|_| log.reject_malformed(class, member)).ok()?;
    }
    let Values { fields: Fields::Pdu(mut pdu), names } = values else { return None };
    if let Some((parties, event)) = parties_of(&mut pdu) {
        let ids = [&names.subject, &names.target, &names.munition]
            .map(|name| id_of(name).unwrap_or_default());
        parties
            .into_iter()
            .zip(ids)
            .for_each(|(field, id)| field.into_iter().for_each(|field| *field = id));
        let nobody = NetworkId { site: NAMELESS_SITE, application: 1, entity: 0 };
        let issuer = id_of(&names.event.1).or(somebody(ids[0])).unwrap_or(nobody);
        *event = NetworkId { entity: names.event.0, ..issuer };
    }
    Some(pdu)
}
