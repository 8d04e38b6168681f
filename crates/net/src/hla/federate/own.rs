//! The objects that we have registered, and what their attributes last were.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::NetworkId;
use theatrum_rti::Instance;
use xxhash_rust::xxh3::xxh3_64;

use super::Ambassador;
use crate::dis::pdu::Pdu;
use crate::dis::{Fittings, has_rate};
use crate::hla::rpr::{Class, Fields, Names, Values, class_of};

/// Seconds.
const RETRY_PERIOD: f64 = 1.0;

/// Which of an object's instances this is. They are deleted from the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Body,
    Radio(u16),
    Emitter(u8),
    Beam(u8, u8),
    Transponder,
}

type Key = (NetworkId, Part);

struct Registered {
    instance: Instance,
    class: &'static Class,
    name: String,
    values: Values,
    /// Of each attribute, as peers have it.
    digests: Vec<u64>,
    /// A bit for each attribute that must go with the next update, changed or not.
    owed: u64,
}

#[derive(Default)]
pub(super) struct Own {
    objects: BTreeMap<Key, Registered>,
    keys: BTreeMap<Instance, Key>,
    by_name: BTreeMap<String, NetworkId>,
    /// The unit of each member that is not registered yet, and so has no name to be listed by.
    awaited: BTreeMap<NetworkId, NetworkId>,
    /// The units of which such members have come since.
    outdated: BTreeSet<NetworkId>,
    /// The objects of which the RTI has refused something, and when they were last tried again.
    refused: BTreeSet<NetworkId>,
    retried: f64,
}

impl Own {
    pub fn name_of(&self, id: NetworkId) -> Option<&str> {
        self.objects.get(&(id, Part::Body)).map(|body| &*body.name)
    }

    pub fn id_of(&self, name: &str) -> Option<NetworkId> {
        self.by_name.get(name).copied()
    }

    /// Takes the whole state of an entity, a unit or a graphic.
    pub fn publish(&mut self, id: NetworkId, state: Pdu, rti: &mut Ambassador) {
        let mut names = Names::default();
        if let Pdu::Aggregate(unit) = &state {
            names.members = self.names_of_members(id, [&unit.entities, &unit.aggregates]);
        }
        self.put((id, Part::Body), Values { fields: Fields::Pdu(state), names }, rti);
    }

    fn names_of_members(
        &mut self,
        unit: NetworkId,
        lists: [&Vec<NetworkId>; 2],
    ) -> [Vec<String>; 2] {
        self.outdated.remove(&unit);
        let mut name = |member: &NetworkId| {
            let name = self.name_of(*member).map(str::to_owned);
            self.awaited.extend(name.is_none().then_some((*member, unit)));
            name
        };
        lists.map(|members| members.iter().filter_map(&mut name).collect())
    }

    /// Lists the members that have been registered after their units.
    pub fn regroup(&mut self, rti: &mut Ambassador) {
        while let Some(id) = self.outdated.pop_first() {
            let fields = self.objects.get(&(id, Part::Body)).map(|body| body.values.fields.clone());
            let Some(Fields::Pdu(Pdu::Aggregate(unit))) = fields else { continue };
            let members = self.names_of_members(id, [&unit.entities, &unit.aggregates]);
            if let Some(body) = self.objects.get_mut(&(id, Part::Body)) {
                body.values.names.members = members;
                body.update(
                    body.class.bits_of(&["EntityIdentifiers", "SubAggregateIdentifiers"]),
                    rti,
                );
            }
        }
    }

    pub fn refit(
        &mut self,
        id: NetworkId,
        Fittings { systems, radios, iff }: Fittings,
        rti: &mut Ambassador,
    ) {
        let Some(host) = self.name_of(id).map(str::to_owned) else { return };
        let mut kept = BTreeSet::from([Part::Body]);
        let mut fit = |own: &mut Self, part, fields, subject: &str| {
            let count = own.objects.get(&(id, part)).map_or(0, |known| known.values.names.event.0);
            let names = Names {
                subject: subject.to_owned(),
                event: (count, host.clone()),
                ..Names::default()
            };
            own.put((id, part), Values { fields, names }, rti);
            kept.insert(part);
        };
        for radio in radios {
            fit(self, Part::Radio(radio.radio.number), Fields::Pdu(Pdu::Transmitter(radio)), &host);
        }
        iff.into_iter()
            .for_each(|iff| fit(self, Part::Transponder, Fields::Pdu(Pdu::Iff(iff)), &host));
        for system in systems {
            let number = system.identity.number;
            fit(self, Part::Emitter(number), Fields::Emitter(id, system.identity), &host);
            let name =
                self.objects.get(&(id, Part::Emitter(number))).map(|system| system.name.clone());
            for (beam, name) in
                system.beams.iter().filter_map(|beam| Some((beam.radiation, name.as_ref()?)))
            {
                fit(self, Part::Beam(number, beam.number), Fields::Beam(beam), name);
            }
        }
        self.delete_but(id, &kept, rti);
    }

    pub fn remove(&mut self, id: NetworkId, rti: &mut Ambassador) {
        if self
            .objects
            .get(&(id, Part::Body))
            .is_some_and(|body| body.class.name == "AggregateEntity")
        {
            self.awaited.retain(|_, unit| *unit != id);
        }
        self.delete_but(id, &BTreeSet::new(), rti);
    }

    fn delete_but(&mut self, id: NetworkId, kept: &BTreeSet<Part>, rti: &mut Ambassador) {
        let all = (id, Part::Body)..=(id, Part::Transponder);
        let gone: Vec<_> =
            self.objects.extract_if(all, |(_, part), _| !kept.contains(part)).collect();
        for (_, object) in gone.into_iter().rev() {
            self.keys.remove(&object.instance);
            self.by_name.remove(&object.name);
            rti.delete(object.class, object.instance);
        }
    }

    fn put(&mut self, key @ (id, part): Key, values: Values, rti: &mut Ambassador) {
        if let Some(object) = self.objects.get_mut(&key) {
            object.owed |= extrapolated(&values.fields, object.class);
            object.values = values;
            object.update(u64::MAX, rti);
            return self.refused.extend((object.owed != 0).then_some(id));
        }
        let Some(class) = class_of(&values.fields) else { return };
        let Some((instance, name)) = rti.register(class) else {
            self.refused.insert(id);
            return;
        };
        self.keys.insert(instance, key);
        if part == Part::Body {
            self.by_name.insert(name.clone(), id);
            self.outdated.extend(self.awaited.remove(&id));
        }
        let (digests, owed) = (vec![0; class.members.len()], class.all_bits());
        let object = Registered { instance, class, name, values, digests, owed };
        let object = self.objects.entry(key).or_insert(object);
        object.update(u64::MAX, rti);
        self.refused.extend((object.owed != 0).then_some(id));
    }

    /// The objects that should be told again, since nothing else would repeat what was refused.
    pub fn take_refused(&mut self, now: f64) -> BTreeSet<NetworkId> {
        if now - self.retried < RETRY_PERIOD {
            return BTreeSet::new();
        }
        self.retried = now;
        std::mem::take(&mut self.refused)
    }

    /// Answers a request for values. If they change with time, it gives the object whose present
    /// state is needed first.
    pub fn provide(
        &mut self,
        instance: Instance,
        members: &[usize],
        rti: &mut Ambassador,
    ) -> Option<NetworkId> {
        let key @ (id, part) = *self.keys.get(&instance)?;
        let object = self.objects.get_mut(&key)?;
        let places = members.iter().filter(|place| **place < object.class.members.len());
        object.owed |= places.fold(0, |bits, place| bits | 1 << place);
        if part != Part::Body {
            object.update(object.owed, rti);
        }
        (part == Part::Body).then_some(id)
    }
}

/// The attributes that peers have carried on from their last values, so that even the same is news.
fn extrapolated(fields: &Fields, class: &Class) -> u64 {
    let (velocity, rates, parameters) = match fields {
        Fields::Pdu(Pdu::EntityState(entity)) => {
            (entity.motion.velocity, entity.dead_reckoning, &entity.parameters[..])
        }
        Fields::Pdu(Pdu::Aggregate(unit)) => (unit.head.velocity, unit.dead_reckoning, &[][..]),
        _ => return 0,
    };
    let moves = [velocity, rates.acceleration, rates.angular_velocity] != [[0.0; 3]; 3];
    let bit = |name, is_so: bool| if is_so { class.bits_of(&[name]) } else { 0 };
    bit("Spatial", moves && rates.algorithm > 1)
        | bit("ArticulatedParametersArray", parameters.iter().any(has_rate))
}

impl Registered {
    /// Of the attributes that have a bit `among` these, sends those that have changed or are owed.
    fn update(&mut self, among: u64, rti: &mut Ambassador) {
        let (mut sent, mut bytes, mut has_changed) = (Vec::new(), Vec::new(), false);
        let members = self.class.members.iter().enumerate();
        for (place, member) in members.filter(|(place, _)| among >> place & 1 == 1) {
            bytes.clear();
            self.values.encode(member, &mut bytes);
            let digest = xxh3_64(&bytes);
            let is_new = std::mem::replace(&mut self.digests[place], digest) != digest;
            if is_new || self.owed >> place & 1 == 1 {
                sent.push((place, bytes.clone()));
            }
            has_changed |= is_new;
        }
        // Gear numbers its changes.
        let event = self.class.members.iter().position(|member| *member == "EventIdentifier");
        if let Some(place) = event.filter(|_| has_changed) {
            self.values.names.event.0 = self.values.names.event.0 % u16::MAX + 1;
            bytes.clear();
            self.values.encode(self.class.members[place], &mut bytes);
            self.digests[place] = xxh3_64(&bytes);
            sent.retain(|(other, _)| *other != place);
            sent.push((place, bytes));
        }
        let bits = sent.iter().fold(0, |bits, (place, _)| bits | 1 << place);
        let is_taken = sent.is_empty() || rti.update(self.class, self.instance, &sent);
        self.owed = if is_taken { self.owed & !bits } else { self.owed | bits };
    }
}
