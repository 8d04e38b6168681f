//! Putting instances together into whole objects.

use theatrum_core::NetworkId;

use super::{Mirror, Reference, Reflection};
use crate::dis::pdu::{EmitterBeam, EmitterSystem, Pdu};
use crate::dis::{Fittings, Report, Timing};
use crate::hla::rpr::Fields;

/// Of one entity or one system. The roll keeps fewer still.
const MOST_FITTED: usize = 128;

impl Mirror {
    /// Adds what has changed since the last call.
    pub fn report(&mut self, arrived: f64, reports: &mut Vec<(Report, Timing)>) {
        let (gone, changed, refitted) = (&mut self.gone, &mut self.changed, &mut self.refitted);
        let (gone, changed, refitted) =
            (std::mem::take(gone), std::mem::take(changed), std::mem::take(refitted));
        let plain = Timing { arrived, ..Timing::default() };
        reports.extend(gone.into_iter().map(|id| (Report::Gone(id), plain)));
        let listed =
            |instance| self.objects.get(&instance).and_then(|object| Some((object.id?, object)));
        for (id, object) in changed.into_iter().filter_map(listed) {
            let timing = Timing { arrived, ..object.timing };
            reports.extend(self.state_of(id, object).map(|state| (Report::Pdu(state), timing)));
        }
        for (id, object) in refitted.into_iter().filter_map(listed) {
            reports.push((Report::Gear(id, self.fittings_of(id, object).into()), plain));
        }
    }

    fn state_of(&self, id: NetworkId, object: &Reflection) -> Option<Pdu> {
        let Fields::Pdu(mut state) = object.values.fields.clone() else { return None };
        match &mut state {
            Pdu::EntityState(entity) => entity.id = id,
            Pdu::Aggregate(unit) => {
                let ids = |names: &Vec<String>| {
                    names.iter().filter_map(|name| self.id_of(name)).collect()
                };
                unit.head.id = id;
                [unit.entities, unit.aggregates] = object.values.names.members.each_ref().map(ids);
            }
            // One without points is a cloud or the like, which nothing here stands for.
            Pdu::Process(process) if !process.points.is_empty() => process.head.id = id,
            _ => return None,
        }
        Some(state)
    }

    fn fittings_of(&self, id: NetworkId, host: &Reflection) -> Fittings {
        let on = |to| {
            let all = self.referring_to(to).map(|(_, gear)| gear);
            all.filter(|gear| gear.is_complete()).take(MOST_FITTED)
        };
        let mut fittings = Fittings::default();
        for gear in on(Reference::Name(host.name.clone())).chain(on(Reference::Id(id))) {
            match &gear.values.fields {
                Fields::Pdu(Pdu::Transmitter(radio)) => fittings.radios.push(*radio),
                Fields::Pdu(Pdu::Iff(iff)) => fittings.iff = Some(*iff),
                Fields::Emitter(_, identity) => {
                    let beam = |beam: &Reflection| match beam.values.fields {
                        Fields::Beam(radiation) => {
                            Some(EmitterBeam { radiation, ..EmitterBeam::default() })
                        }
                        _ => None,
                    };
                    let beams = on(Reference::Name(gear.name.clone())).filter_map(beam).collect();
                    fittings.systems.push(EmitterSystem { identity: *identity, beams });
                }
                _ => {}
            }
        }
        fittings
    }
}
