//! What a whole capture holds.

use std::collections::BTreeMap;

use theatrum_core::value::{Value, json};
use theatrum_core::{Category, NetworkId, ObjectKind};
use theatrum_geo::{DVec3, Geodetic};

use super::incoming::{Body, Intake, Record};
use super::meaning::equipment::{beam_of, iff_of, radio_of};
use super::meaning::{condition, force_of, parts};
use super::pdu::{Parameter, Pdu, pdu_name, split};
use super::tally::Tally;
use super::wire::{Datagram, is_dis};
use super::{Heights, Settings};
use crate::capture::Capture;
use crate::type_name;

/// The last state of every object in a capture, with counts of its PDUs.
#[derive(Default)]
pub struct Survey {
    /// Each with its number of PDUs.
    exercises: BTreeMap<u8, (Intake, u64)>,
    tally: Tally,
    /// Those that could not be told from the bytes round them.
    unframed: u64,
    /// Seconds from the start of the capture to its last DIS datagram.
    pub seconds: f64,
    /// What was left out.
    pub notes: Vec<String>,
}

impl Survey {
    /// Reads a capture to its end.
    pub fn of(capture: &mut Capture) -> Self {
        let (mut survey, mut others) = (Self::default(), 0_u64);
        while let Some(captured) = capture.next_datagram() {
            if is_dis(captured.bytes, captured.to) {
                survey.take(&Datagram {
                    bytes: captured.bytes,
                    from: captured.from,
                    time: captured.time,
                });
            } else {
                others += 1;
            }
        }
        survey.notes = capture.notes();
        survey
            .notes
            .extend((others > 0).then(|| format!("UDP datagrams that are not DIS: {others}")));
        survey
    }

    /// Takes in one datagram.
    pub fn take(&mut self, datagram: &Datagram<'_>) {
        self.tally.datagrams[0] += 1;
        self.seconds = datagram.time;
        for framed in split(datagram.bytes) {
            let framed = match framed {
                Ok(framed) => framed,
                Err(flaw) => {
                    self.unframed += 1;
                    self.tally.reject(flaw.into(), datagram.from);
                    continue;
                }
            };
            let (intake, count) = self
                .exercises
                .entry(framed.header.exercise)
                .or_insert_with(|| (Intake::for_a_capture(), 0));
            *count += 1;
            intake.take(&framed, datagram, &mut self.tally);
            intake.roll.forget_untold();
        }
    }

    /// The exercise with the most PDUs.
    pub fn busiest_exercise(&self) -> Option<u8> {
        self.exercises.iter().max_by_key(|(_, (_, count))| *count).map(|(exercise, _)| *exercise)
    }

    /// Where one of an exercise's objects last was.
    pub fn a_place_in(&self, exercise: u8) -> Option<Geodetic> {
        let mut records = self.exercises.get(&exercise)?.0.roll.records.values();
        let body = records.find_map(|record| record.body.as_ref())?;
        Some(body.reckoning(Heights::default()).start.geodetic())
    }

    /// As `theatrum inspect` gives it.
    pub fn describe(&self, heights: Heights) -> Value {
        let seen = || {
            (0..=u8::MAX)
                .zip(self.tally.types.iter().map(|[received, _]| received.total))
                .filter(|(_, count)| *count > 0)
        };
        let rejected: u64 = self
            .tally
            .rejections
            .iter()
            .filter(|(cause, _)| cause.is_damage())
            .map(|(_, (count, _))| count)
            .sum();
        let skipped: u64 =
            seen().filter(|(number, _)| !Pdu::is_read(*number)).map(|(_, count)| count).sum();
        let read = seen().map(|(_, count)| count).sum::<u64>() + self.unframed - rejected;
        let types = seen().map(|(number, count)| json!({ "type": number, "name": pdu_name(number), "count": count, "skipped": !Pdu::is_read(number) }));
        let senders = self.tally.senders.iter().map(|(application, sender)| {
            json!({ "application": application, "address": sender.source.address, "version": sender.version, "pdus": sender.source.pdus.total })
        });
        let objects = self.exercises.iter().flat_map(|(exercise, (intake, _))| {
            intake
                .roll
                .records
                .iter()
                .filter_map(|(id, record)| describe_object((*exercise, *id), record, heights))
        });
        json!({
            "seconds": (self.seconds * 1000.0).round() / 1000.0,
            "datagrams": self.tally.datagrams[0],
            "pdus": { "read": read, "rejected": rejected, "skipped": skipped },
            "exercises": self.exercises.keys().collect::<Vec<_>>(),
            "types": types.collect::<Value>(),
            "senders": senders.collect::<Value>(),
            "rejections": self.tally.describe_rejections(&Settings::default()),
            "notes": self.notes,
            "objects": objects.collect::<Value>(),
        })
    }
}

impl Intake {
    fn for_a_capture() -> Self {
        Self::new(Settings { max_objects: theatrum_core::MAX_OBJECTS, ..Settings::default() })
    }
}

/// An entity of which only beams were heard is listed too, with nothing else known.
fn describe_object(
    (exercise, id): (u8, NetworkId),
    record: &Record,
    heights: Heights,
) -> Option<Value> {
    let gear = record.gear.as_deref();
    let beams: Vec<Value> = gear
        .iter()
        .flat_map(|gear| gear.beams())
        .map(|(emitter, radiation)| {
            let mut beam = json!({ "emitter": emitter, "number": radiation.number });
            beam.as_object_mut().into_iter().for_each(|keys| {
                keys.extend(json!(beam_of(radiation)).as_object().cloned().unwrap_or_default())
            });
            beam
        })
        .collect();
    let body = record.body.as_ref();
    if body.is_none() && beams.is_empty() {
        return None;
    }
    let (object_type, note) =
        (body.map(Body::object_type), record.note.as_ref().map(|noted| &noted.note));
    let kinematics = body.map(|body| body.reckoning(heights).start);
    let place = kinematics.map(|kinematics| kinematics.geodetic());
    let turned = kinematics.filter(|_| !matches!(body, Some(Body::Process(_))));
    let attitude = turned.map(|kinematics| kinematics.attitude());
    let point = |point: &DVec3| {
        let place = Geodetic::from_geocentric(heights.read(*point));
        json!({ "lat": place.at.lat, "lon": place.at.lon, "alt": place.alt })
    };
    let points = if let Some(Body::Process(process)) = body { &process.points[..] } else { &[] };
    Some(json!({
        "kind": match object_type.map(|known| known.kind()) {
            Some(ObjectKind::Unit) => json!("aggregate"),
            Some(kind) if kind.is_graphic() => json!(kind),
            _ => json!("entity"),
        },
        "id": id,
        "exercise": exercise,
        "name": note.map(|note| note.name.clone()).or(body.map(Body::marking)).unwrap_or_default(),
        "uuid": note.map(|note| note.uuid),
        "type": object_type.map(|known| known.fields().map(|field| field.to_string()).join(":")),
        "type_name": object_type.map(type_name),
        "force": note.and_then(|note| note.force).unwrap_or(force_of(body.map_or(0, Body::force))),
        "lat": place.map(|place| place.at.lat),
        "lon": place.map(|place| place.at.lon),
        "alt": place.map(|place| place.alt),
        "heading": attitude.map(|attitude| attitude.heading),
        "pitch": attitude.map(|attitude| attitude.pitch),
        "roll": attitude.map(|attitude| attitude.roll),
        "speed": turned.map(|kinematics| kinematics.speed()),
        "damage": body.and_then(Body::appearance).map(condition::damage_of),
        "removed": record.is_gone,
        "parts": body.iter().flat_map(|body| body.parameters()).filter_map(describe_part).collect::<Value>(),
        "beams": beams,
        "radios": gear.iter().flat_map(|gear| gear.radios.values()).map(|(radio, _)| radio_of(radio)).collect::<Vec<_>>(),
        "iff": gear.and_then(|gear| gear.iff).map(|(iff, _)| iff_of(&iff)),
        "members": body.iter().flat_map(|body| body.members()).collect::<Vec<_>>(),
        "points": points.iter().map(point).collect::<Value>(),
    }))
}

fn describe_part(parameter: &Parameter) -> Option<Value> {
    match parameter {
        Parameter::Articulated(record) => {
            let (metric, value) = parts::measure_of(record);
            Some(json!({ "name": parts::name_of(record.kind), "metric": metric, "value": value }))
        }
        Parameter::Attached(record) => {
            let store = record.store.to_object_type(Category::Individual);
            Some(
                json!({ "name": type_name(store), "station": record.station, "type": store, "detached": record.detached != 0 }),
            )
        }
        Parameter::Other(..) => None,
    }
}
