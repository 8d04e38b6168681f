//! Telling of our fires and detonations.

use std::collections::VecDeque;

use theatrum_core::{Event, EventKind, Handle, NetworkId, Object, ObjectType, Outgoing, Round};
use theatrum_geo::{Cover, DVec3, Geodetic};

use super::Outbox;
use crate::dis::meaning::pose::narrow;
use crate::dis::pdu::{Burst, Detonation, Fire, Impact, Parties, Pdu};
use crate::dis::{Application, Settings};

/// Rounds in the air that are remembered. One that is forgotten goes off under a new event number.
const MOST_FLYING: usize = 1 << 16;

/// The Fires whose Detonations are yet to come, from the oldest.
#[derive(Default)]
pub(in crate::dis) struct Shots(VecDeque<Flying>);

struct Flying {
    key: (Handle, ObjectType, Option<Handle>),
    parties: Parties,
    velocity: DVec3,
}

impl Shots {
    pub fn tell(
        &mut self,
        frame: &Outgoing<'_>,
        (us, speed): (Application, f64),
        settings: &Settings,
        outbox: &mut Outbox,
    ) {
        for event in frame.events() {
            let Some((round, at)) = event.round().zip(event.position()) else { continue };
            let key = (event.object, round.munition, round.projectile);
            let burst = Burst { munition: round.munition.into(), quantity: 1, ..Burst::default() };
            if event.kind == EventKind::FIRED {
                let Some(from) = frame.get(event.object).map(Object::position) else { continue };
                let [shooter, target, projectile] =
                    [Some(event.object), event.other, round.projectile]
                        .map(|object| id_of(object, frame));
                let parties = Parties { shooter, target, projectile, event: outbox.new_event(us) };
                let velocity = (at - from).normalize_or_zero() * round.speed * speed;
                let (location, range) = (settings.heights.write(from), at.distance(from) as f32);
                outbox.put(&Pdu::Fire(Fire {
                    parties,
                    mission: 0,
                    location,
                    burst,
                    velocity: narrow(velocity),
                    range,
                }));
                self.0.drain(..(self.0.len() + 1).saturating_sub(MOST_FLYING));
                self.0.push_back(Flying { key, parties, velocity });
            } else {
                let flying = self
                    .0
                    .iter()
                    .position(|flying| flying.key == key)
                    .and_then(|at| self.0.remove(at));
                let (fired, velocity) = flying.map_or_else(
                    || {
                        (
                            Parties {
                                shooter: id_of(Some(event.object), frame),
                                event: outbox.new_event(us),
                                ..Parties::default()
                            },
                            DVec3::ZERO,
                        )
                    },
                    |flying| (flying.parties, flying.velocity),
                );
                let hit = event.other.and_then(|hit| frame.get(hit));
                let impact = Impact {
                    parties: Parties { target: id_of(event.other, frame), ..fired },
                    velocity: narrow(velocity),
                    location: settings.heights.write(at),
                    burst,
                    offset: narrow(hit.map_or(DVec3::ZERO, |hit| {
                        hit.kinematics().orientation.conjugate() * (at - hit.position())
                    })),
                    result: result_of(event, round, at, frame),
                };
                outbox.put(&Pdu::Detonation(Detonation { impact, parameters: Vec::new() }));
            }
        }
    }
}

/// Nobody, for an object that peers do not know.
fn id_of(object: Option<Handle>, frame: &Outgoing<'_>) -> NetworkId {
    let identity = object.and_then(|object| frame.get(object)).map(Object::identity);
    identity
        .filter(|known| known.is_remote() || known.is_published())
        .map(|known| known.network_id())
        .unwrap_or_default()
}

fn result_of(event: &Event, round: Round, at: DVec3, frame: &Outgoing<'_>) -> u8 {
    const ENTITY_IMPACT: u8 = 1;
    const GROUND_IMPACT: u8 = 3;
    const DETONATION: u8 = 5;
    const DUD: u8 = 6;
    const WATER_IMPACT: u8 = 24;
    let place = Geodetic::from_geocentric(at);
    let ground = frame.surface().spot(place.at);
    match event.other {
        Some(_) => ENTITY_IMPACT,
        None if round.is_dud => DUD,
        None if place.alt > ground.height + 1.0 => DETONATION,
        None if ground.cover == Cover::Water => WATER_IMPACT,
        None => GROUND_IMPACT,
    }
}
