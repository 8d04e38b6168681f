//! Telling of one entity's emitters, radios and transponder.

use theatrum_core::Object;
use theatrum_models::equipment::{Emitter, Iff, Radio};

use super::Outbox;
use super::outbox::LARGEST_DATAGRAM;
use crate::dis::meaning::equipment::{MOST_BEAMS, system_of, transmitter_of, transponder_of};
use crate::dis::pdu::{self, Emission, EmitterBeam, EmitterSystem, Pdu, Transmitter};
use crate::dis::{Application, Fittings, Report, Settings};

/// Metres that an antenna moves before HLA peers are told. They know where its entity is.
const ANTENNA_THRESHOLD: f64 = 500.0;

/// What was last sent, each with when it is due again.
#[derive(Default)]
pub(super) struct SentGear {
    systems: (Vec<EmitterSystem>, f64),
    radios: (Vec<Transmitter>, f64),
    iff: (Option<pdu::Iff>, f64),
}

impl SentGear {
    pub fn is_on(object: Object<'_>) -> bool {
        object.instances::<Radio>().next().is_some()
            || object.instances::<Emitter>().next().is_some()
            || object.get::<Iff>().is_some()
    }

    pub fn due(&self) -> f64 {
        self.systems.1.min(self.radios.1).min(self.iff.1)
    }

    pub fn make_due(&mut self) {
        (self.systems.1, self.radios.1, self.iff.1) = (f64::MIN, f64::MIN, f64::MIN);
    }

    /// Sends what has changed, and what is due by `now`.
    pub fn tell(&mut self, object: Object<'_>, now: f64, settings: &Settings, outbox: &mut Outbox) {
        if settings.is_hla {
            return self.report_changes(object, now, settings, outbox);
        }
        let (id, beats) = (object.identity().network_id(), &settings.heartbeats);
        let next =
            |has_any: bool, heartbeat: f64| if has_any { now + heartbeat } else { f64::INFINITY };

        let systems: Vec<_> =
            object.instances().map(|(instance, emitter)| system_of(instance, emitter)).collect();
        let is_change = systems != self.systems.0;
        if is_change || now >= self.systems.1 {
            for systems in in_datagrams(with_endings(&systems, &self.systems.0, settings.version)) {
                let (event, is_change) =
                    (outbox.new_event(Application::of(id)), is_change && now < self.systems.1);
                outbox.put(&Pdu::Emission(Emission { entity: id, event, is_change, systems }));
            }
            let due = next(!systems.is_empty(), beats.emission.0);
            self.systems = (systems, due);
        }

        let radios: Vec<_> = object
            .instances()
            .map(|(instance, radio)| transmitter_of(id, instance, radio))
            .collect();
        if radios != self.radios.0 || now >= self.radios.1 {
            let gone =
                self.radios.0.iter().filter(|old| radios.iter().all(|new| new.radio != old.radio));
            for radio in
                radios.iter().copied().chain(gone.map(|old| Transmitter { state: 0, ..*old }))
            {
                outbox.put(&Pdu::Transmitter(Transmitter {
                    antenna: settings.heights.write(object.position()),
                    ..radio
                }));
            }
            let due = next(!radios.is_empty(), beats.transmitter.0);
            self.radios = (radios, due);
        }

        let iff = object.get().map(|iff| transponder_of(id, iff));
        if iff != self.iff.0 || now >= self.iff.1 {
            const CHANGED: u8 = 1;
            if let Some(told) =
                iff.or(self.iff.0.map(|old| pdu::Iff { status: old.status & !1, ..old }))
            {
                let options = told.options
                    | if self.iff.0.is_some() && iff != self.iff.0 { CHANGED } else { 0 };
                let event = outbox.new_event(Application::of(id));
                outbox.put(&Pdu::Iff(pdu::Iff { event, options, ..told }));
            }
            self.iff = (iff, next(iff.is_some(), beats.iff.0));
        }
    }

    fn report_changes(
        &mut self,
        object: Object<'_>,
        now: f64,
        settings: &Settings,
        outbox: &mut Outbox,
    ) {
        let (id, here) =
            (object.identity().network_id(), settings.heights.write(object.position()));
        let told = self.radios.0.first().map(|radio| radio.antenna);
        let antenna = told.filter(|told| told.distance(here) < ANTENNA_THRESHOLD).unwrap_or(here);
        let radio =
            |(instance, radio)| Transmitter { antenna, ..transmitter_of(id, instance, radio) };
        let radios: Vec<_> = object.instances().map(radio).collect();
        let systems: Vec<_> =
            object.instances().map(|(instance, one)| system_of(instance, one)).collect();
        let iff = object.get().map(|iff| transponder_of(id, iff));
        let is_asked_for = self.systems.1 <= now;
        if is_asked_for || (&systems, &radios, iff) != (&self.systems.0, &self.radios.0, self.iff.0)
        {
            let fittings = Fittings { systems: systems.clone(), radios: radios.clone(), iff };
            outbox.report(Report::Gear(id, fittings.into()));
        }
        let never = f64::INFINITY;
        let review = if radios.is_empty() { never } else { now + settings.heartbeats.entity.0 };
        *self = Self { systems: (systems, never), radios: (radios, review), iff: (iff, never) };
    }
}

/// The systems, with those that have gone. In version 7 a beam that has ended is listed once more, to say so.
fn with_endings(
    systems: &[EmitterSystem],
    before: &[EmitterSystem],
    version: u8,
) -> Vec<EmitterSystem> {
    let mut told = systems.to_vec();
    for old in before {
        let at = told
            .iter()
            .position(|new| new.identity.number == old.identity.number)
            .unwrap_or_else(|| {
                told.push(EmitterSystem { identity: old.identity, beams: Vec::new() });
                told.len() - 1
            });
        let ended =
            old.beams.iter().take(MOST_BEAMS).skip(told[at].beams.len()).filter(|_| version >= 7);
        told[at].beams.extend(ended.map(|beam| EmitterBeam { status: 1, ..beam.clone() }));
    }
    told
}

fn in_datagrams(systems: Vec<EmitterSystem>) -> Vec<Vec<EmitterSystem>> {
    let (mut groups, mut room) = (Vec::<Vec<_>>::new(), 0);
    for system in systems {
        let bytes = 20 + 52 * system.beams.len();
        if bytes > room {
            groups.push(Vec::new());
            room = LARGEST_DATAGRAM - 28;
        }
        room -= bytes;
        groups.last_mut().expect("the first system opens one").push(system);
    }
    groups
}
