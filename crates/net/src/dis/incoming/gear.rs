//! What has been heard of one entity's emitters, radios and transponder.

use std::collections::BTreeMap;

use theatrum_core::value::{self, Value, json};
use theatrum_models::equipment::{Beam, Emitter};

use super::order::{Arrival, Order};
use crate::dis::Fittings;
use crate::dis::meaning::equipment::{beam_of, iff_of, is_transponder, radio_of};
use crate::dis::pdu::{Emission, Iff, Radiation, Transmitter};
use crate::dis::rejection::Rejection;

const MOST_SYSTEMS: usize = 16;
const MOST_BEAMS: usize = 64;
const MOST_RADIOS: usize = 16;

pub(super) const COMPONENTS: [&str; 3] = ["emitter", "radio", "iff"];

#[derive(Default)]
pub(in crate::dis) struct Gear {
    systems: BTreeMap<u8, System>,
    pub radios: BTreeMap<u16, (Transmitter, Order)>,
    pub iff: Option<(Iff, Order)>,
}

#[derive(Default)]
struct System {
    /// Each with the time when it was heard.
    beams: BTreeMap<u8, (Radiation, f64)>,
    order: Order,
}

/// Each of the `hear` methods tells whether anything has changed.
impl Gear {
    pub(super) fn of(fittings: &Fittings, arrival: Arrival) -> Result<Self, Rejection> {
        let mut gear = Self::default();
        let emission = Emission { systems: fittings.systems.clone(), ..Emission::default() };
        gear.hear_emission(&emission, 7, arrival)?;
        fittings
            .radios
            .iter()
            .try_for_each(|radio| gear.hear_transmitter(*radio, arrival).map(drop))?;
        fittings.iff.filter(is_transponder).map(|iff| gear.hear_iff(iff, arrival)).transpose()?;
        Ok(gear)
    }

    pub(super) fn hear_emission(
        &mut self,
        emission: &Emission,
        version: u8,
        arrival: Arrival,
    ) -> Result<bool, Rejection> {
        let before: Vec<_> = self.beams().map(|(system, beam)| (system, *beam)).collect();
        let systems_before = self.systems.len();
        if emission.systems.is_empty() && !emission.is_change {
            for system in self.systems.values_mut() {
                system.order.admit(arrival, || false)?;
                system.beams.clear();
            }
        }
        for heard in &emission.systems {
            if self.systems.len() == MOST_SYSTEMS
                && !self.systems.contains_key(&heard.identity.number)
            {
                continue;
            }
            let system = self.systems.entry(heard.identity.number).or_default();
            system.order.admit(arrival, || false)?;
            // Only version 7 may leave out the beams that go on as they were.
            if version < 7 || heard.beams.is_empty() {
                system.beams.clear();
            }
            for beam in &heard.beams {
                system.beams.remove(&beam.radiation.number);
                if (version < 7 || beam.status & 1 == 0) && system.beams.len() < MOST_BEAMS {
                    // Where it is in its sweep changes all the time, and is not kept.
                    let radiation = Radiation { sweep_sync: 0.0, ..beam.radiation };
                    system.beams.insert(radiation.number, (radiation, arrival.time));
                }
            }
        }
        let after = self.beams().map(|(system, beam)| (system, *beam));
        Ok(systems_before != self.systems.len() || !after.eq(before))
    }

    pub(super) fn hear_transmitter(
        &mut self,
        mut heard: Transmitter,
        arrival: Arrival,
    ) -> Result<bool, Rejection> {
        heard.antenna = Default::default();
        let (known, mut order) = match self.radios.get(&heard.radio.number) {
            Some((known, order)) => (Some(*known), *order),
            None if self.radios.len() == MOST_RADIOS => return Ok(false),
            None => (None, Order::default()),
        };
        let outcome = order.admit(arrival, || false);
        self.radios.insert(
            heard.radio.number,
            (known.filter(|_| outcome.is_err()).unwrap_or(heard), order),
        );
        outcome.map(|()| known != Some(heard))
    }

    pub(super) fn hear_iff(&mut self, heard: Iff, arrival: Arrival) -> Result<bool, Rejection> {
        let is_new = self.iff.is_none_or(|(known, _)| iff_of(&known) != iff_of(&heard));
        let (known, order) = self.iff.get_or_insert((heard, Order::default()));
        order.admit(arrival, || false)?;
        *known = heard;
        Ok(is_new)
    }

    /// Drops the beams, radios and transponder that were last heard before their times.
    pub(super) fn expire(&mut self, [emission, radio, iff]: [f64; 3]) -> bool {
        let before = self.items();
        self.systems
            .values_mut()
            .for_each(|system| system.beams.retain(|_, (_, heard)| *heard >= emission));
        self.systems.retain(|_, system| system.order.heard() >= emission);
        self.radios.retain(|_, (_, order)| order.heard() >= radio);
        self.iff.take_if(|(_, order)| order.heard() < iff);
        self.items() != before
    }

    pub(super) fn items(&self) -> usize {
        let beams: usize = self.systems.values().map(|system| 1 + system.beams.len()).sum();
        beams + self.radios.len() + usize::from(self.iff.is_some())
    }

    /// Each with its system's number.
    pub fn beams(&self) -> impl Iterator<Item = (u8, &Radiation)> {
        self.systems
            .iter()
            .flat_map(|(number, system)| system.beams.values().map(|(beam, _)| (*number, beam)))
    }

    /// `noted` are a Theatrum engine's components, which have the names and ranges that DIS lacks.
    pub(super) fn components(
        &self,
        noted: &[(String, u16, Value)],
    ) -> impl Iterator<Item = (&'static str, u16, Value)> {
        let emitter = |(number, system): (&u8, &System)| {
            let original = noted.iter().find(|(name, instance, _)| {
                name == "emitter" && instance % 255 + 1 == u16::from(*number)
            });
            let original = original.and_then(|(.., written)| value::read::<Emitter>(written).ok());
            let beam = |(number, (radiation, _)): (&u8, &(Radiation, f64))| {
                let (mut beam, at) = (beam_of(radiation), usize::from(number.wrapping_sub(1)));
                let twin = original.as_ref().and_then(|original| original.beams.get(at));
                beam.range = twin.map_or(beam.range, |twin| twin.range);
                beam
            };
            let beams: Vec<Beam> = system.beams.iter().map(beam).collect();
            let name =
                original.map_or_else(|| format!("emitter {number}"), |original| original.name);
            json!({ "name": name, "off": beams.is_empty(), "beams": beams })
        };
        let emitters =
            (0..).zip(self.systems.iter().map(emitter)).map(|(at, one)| ("emitter", at, one));
        let radios = (0..)
            .zip(self.radios.values())
            .map(|(at, (one, _))| ("radio", at, json!(radio_of(one))));
        let iff = self.iff.map(|(iff, _)| ("iff", 0, json!(iff_of(&iff))));
        emitters.chain(radios).chain(iff).collect::<Vec<_>>().into_iter()
    }
}
