//! Other federates' objects: what has come of each, and which are complete enough to be listed.

mod reporting;

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::NetworkId;
use theatrum_rti::{Instance, Value};

use super::{Ambassador, Log, Tag, identity_of};
use crate::dis::pdu::Pdu;
use crate::dis::{Application, Arrival, Order, Rejection, SenderClock, Timing, rivalry, somebody};
use crate::hla::rpr::{Class, Fields, Values};

/// The site of the numbers that are made up for objects that have none.
pub(super) const NAMELESS_SITE: u16 = 65_533;
/// Instances that are kept for each object that may be: itself, and its gear.
const INSTANCES_EACH: usize = 8;
const MOST_CLOCKS: usize = 1024;
/// Seconds in which a new object's values usually come unasked. The wait doubles with each request.
const FIRST_WAIT: f64 = 0.25;
const LONGEST_WAIT: f64 = 60.0;
/// What an object is not listed without. Each class has some of them.
const ESSENTIAL: [&str; 7] = [
    "EntityType",
    "Spatial",
    "Type",
    "EnvironmentRecData",
    "EmitterIndex",
    "RadioIndex",
    "BeamIdentifier",
];

/// How one instance points to another.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Reference {
    Name(String),
    Id(NetworkId),
}

struct Reflection {
    class: &'static Class,
    name: String,
    values: Values,
    /// A bit for each attribute that has yet to come, and for each that must.
    missing: u64,
    essential: u64,
    /// The identity that it is listed under.
    id: Option<NetworkId>,
    has_rival: bool,
    /// Of its `Spatial`, which a best-effort transport may bring late.
    order: Order,
    timing: Timing,
    /// Its host, its system or its members.
    references: Vec<Reference>,
}

#[derive(Default)]
pub(super) struct Mirror {
    objects: BTreeMap<Instance, Reflection>,
    most: usize,
    by_name: BTreeMap<String, Instance>,
    by_id: BTreeMap<NetworkId, Instance>,
    referrers: BTreeSet<(Reference, Instance)>,
    /// Those that wait for an identity that another holds.
    rivals: BTreeSet<(NetworkId, Instance)>,
    clocks: BTreeMap<Application, SenderClock>,
    /// When each may have to be asked for, in milliseconds, and how long it will have been waited for.
    doubtful: BTreeMap<(u64, Instance), f64>,
    // What has yet to be reported.
    gone: BTreeSet<NetworkId>,
    changed: BTreeSet<Instance>,
    refitted: BTreeSet<Instance>,
}

impl Mirror {
    pub fn new(max_objects: usize) -> Self {
        Self { most: INSTANCES_EACH * max_objects, ..Self::default() }
    }

    pub fn name_of(&self, id: NetworkId) -> Option<&str> {
        Some(&self.objects.get(self.by_id.get(&id)?)?.name)
    }

    pub fn id_of(&self, name: &str) -> Option<NetworkId> {
        self.objects.get(self.by_name.get(name)?)?.id
    }

    pub fn discover(
        &mut self,
        instance: Instance,
        name: String,
        (class, values): (&'static Class, Values),
        now: f64,
        log: &mut Log,
    ) {
        self.remove(instance, log);
        if self.objects.len() >= self.most {
            return log.reject(Rejection::TooManyObjects);
        }
        log.counts[class.number].objects[0] += 1;
        self.by_name.extend((!name.is_empty()).then(|| (name.clone(), instance)));
        let (missing, essential) = (class.all_bits(), class.bits_of(&ESSENTIAL));
        let (id, has_rival, order, timing, references) = Default::default();
        self.objects.insert(
            instance,
            Reflection {
                class,
                name,
                values,
                missing,
                essential,
                id,
                has_rival,
                order,
                timing,
                references,
            },
        );
        self.doubt(instance, now, FIRST_WAIT);
    }

    fn doubt(&mut self, instance: Instance, now: f64, wait: f64) {
        self.doubtful.insert((((now + wait) * 1000.0) as u64, instance), wait);
    }

    /// Asks once for an object that lacks any value, and then again while it cannot be listed.
    pub fn ask_for_missing(&mut self, now: f64, rti: &mut Ambassador) {
        while let Some(due) =
            self.doubtful.first_entry().filter(|due| due.key().0 as f64 <= now * 1000.0)
        {
            let ((_, instance), waited) = due.remove_entry();
            let lacks = |object: &Reflection| {
                !object.is_complete() || (waited == FIRST_WAIT && object.missing != 0)
            };
            if self.objects.get(&instance).is_some_and(lacks) {
                rti.request(instance);
                self.doubt(instance, now, (2.0 * waited).clamp(2.0, LONGEST_WAIT));
            }
        }
    }

    pub fn reflect(&mut self, instance: Instance, values: &[Value], tag: Tag, log: &mut Log) {
        let Some(object) = self.objects.get_mut(&instance) else { return };
        let (class, mut has_motion, mut has_parts) = (object.class, false, false);
        log.counts[class.number].messages[0] += 1;
        for (place, bytes) in values {
            let Some(&member) = class.members.get(*place) else { continue };
            let (mut order, is_motion) = (object.order, member == "Spatial");
            let arrival =
                tag.stamp.filter(|_| is_motion).map(|stamp| Arrival { stamp, time: tag.arrived });
            if let Some(Err(stale)) = arrival.map(|arrival| order.admit(arrival, || false)) {
                log.reject(stale);
            } else if object.values.decode(member, bytes).is_ok() {
                object.missing &= !(1 << place);
                has_motion |= is_motion;
                has_parts |= member == "ArticulatedParametersArray";
            } else {
                log.reject_malformed(class, member);
                continue;
            }
            object.order = order;
        }
        let sender = object.claimed_id(instance).map(Application::of);
        let dated = date(&mut self.clocks, sender, tag);
        let timing = &mut object.timing;
        timing.has_mark |= tag.has_mark;
        timing.motion = if has_motion { dated } else { timing.motion };
        timing.parts = if has_parts { dated } else { timing.parts };
        self.settle(instance, log);
    }

    /// When an interaction was sent, by our clock. Only messages between engines need to know.
    pub fn date(&mut self, pdu: &Pdu, tag: Tag) -> f64 {
        let sender = if let Pdu::Data(data) = pdu { somebody(data.addresses.from) } else { None };
        date(&mut self.clocks, sender.map(Application::of), tag)
    }

    pub fn forget_clocks(&mut self) {
        self.clocks.clear();
    }

    pub fn remove(&mut self, instance: Instance, log: &mut Log) {
        self.touch(instance);
        self.refer(instance, Vec::new());
        self.unlist(instance, log);
        let Some(object) = self.objects.remove(&instance) else { return };
        log.counts[object.class.number].objects[0] -= 1;
        self.by_name.remove(&object.name);
        self.changed.remove(&instance);
        self.refitted.remove(&instance);
        if object.has_rival {
            self.rivals.retain(|(_, rival)| *rival != instance);
        }
    }

    /// Brings the indexes up to date with an instance's values, and notes what is to be reported.
    fn settle(&mut self, instance: Instance, log: &mut Log) {
        let Some(object) = self.objects.get(&instance) else { return };
        let (references, listed) = (object.refers_to(), object.id);
        let claimed = object.claimed_id(instance).filter(|_| object.is_complete());
        if references != object.references {
            self.touch(instance);
            self.refer(instance, references);
        }
        if claimed != listed {
            self.unlist(instance, log);
            claimed.into_iter().for_each(|id| self.list(instance, id, log));
        }
        self.touch(instance);
    }

    fn refer(&mut self, instance: Instance, references: Vec<Reference>) {
        let Some(object) = self.objects.get_mut(&instance) else { return };
        for former in std::mem::replace(&mut object.references, references) {
            self.referrers.remove(&(former, instance));
        }
        self.referrers.extend(object.references.iter().map(|to| (to.clone(), instance)));
    }

    fn list(&mut self, instance: Instance, id: NetworkId, log: &mut Log) {
        let holder = self.name_of(id).map(|name| format!("{name:?}"));
        let Some(object) = self.objects.get_mut(&instance) else { return };
        if let Some(holder) = holder {
            if !std::mem::replace(&mut object.has_rival, true) {
                log.warn(rivalry(id, [holder, format!("{:?}", object.name)]));
            }
            self.rivals.insert((id, instance));
            return log.reject(Rejection::IdentityInUse);
        }
        object.id = Some(id);
        let name = Reference::Name(object.name.clone());
        self.by_id.insert(id, instance);
        // Its gear, and the unit that lists it, may have come first.
        let referrers = self.referring_to(name).chain(self.referring_to(Reference::Id(id)));
        referrers
            .map(|(referrer, _)| referrer)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|referrer| self.touch(referrer));
    }

    fn unlist(&mut self, instance: Instance, log: &mut Log) {
        let Some(id) = self.objects.get_mut(&instance).and_then(|object| object.id.take()) else {
            return;
        };
        self.by_id.remove(&id);
        self.gone.insert(id);
        let heirs: Vec<_> = self
            .rivals
            .extract_if((id, Instance(0))..=(id, Instance(u64::MAX)), |_| true)
            .collect();
        heirs
            .into_iter()
            .filter(|(_, heir)| *heir != instance)
            .for_each(|(_, heir)| self.settle(heir, log));
    }

    /// Notes that an object is to be reported, or for gear its host.
    fn touch(&mut self, instance: Instance) {
        let Some(mut object) = self.objects.get(&instance) else { return };
        if object.is_body() {
            self.changed.insert(instance);
            return;
        }
        // From a beam it is two steps to the entity.
        for _ in 0..2 {
            let above = match object.references.first() {
                Some(Reference::Name(name)) => self.by_name.get(name),
                Some(Reference::Id(id)) => self.by_id.get(id),
                None => None,
            };
            let Some(above) = above.and_then(|above| self.objects.get_key_value(above)) else {
                return;
            };
            object = above.1;
            if object.is_body() {
                self.refitted.insert(*above.0);
                return;
            }
        }
    }

    fn referring_to(&self, to: Reference) -> impl Iterator<Item = (Instance, &Reflection)> {
        let pairs = self.referrers.range((to.clone(), Instance(0))..=(to, Instance(u64::MAX)));
        pairs.filter_map(|(_, instance)| Some((*instance, self.objects.get(instance)?)))
    }
}

fn date(
    clocks: &mut BTreeMap<Application, SenderClock>,
    sender: Option<Application>,
    tag: Tag,
) -> f64 {
    let sender = sender.filter(|sender| clocks.len() < MOST_CLOCKS || clocks.contains_key(sender));
    let Some((sender, stamp)) = sender.zip(tag.stamp) else { return tag.arrived };
    let (clock, arrival) =
        (clocks.entry(sender).or_default(), Arrival { stamp, time: tag.arrived });
    if tag.has_mark { clock.date_trusted(arrival) } else { clock.date(arrival) }
}

impl Reflection {
    fn is_complete(&self) -> bool {
        self.missing & self.essential == 0
    }

    /// Whether it is an object of its own, and not gear.
    fn is_body(&self) -> bool {
        matches!(&self.values.fields, Fields::Pdu(pdu) if identity_of(pdu).is_some())
    }

    /// For a body: the identity that it gives, or else one that is made up.
    fn claimed_id(&self, Instance(number): Instance) -> Option<NetworkId> {
        let Fields::Pdu(pdu) = &self.values.fields else { return None };
        let [application, entity] =
            [number / 65_533, number].map(|part| 1 + (part % 65_533) as u16);
        Some(somebody(identity_of(pdu)?).unwrap_or(NetworkId {
            site: NAMELESS_SITE,
            application,
            entity,
        }))
    }

    fn refers_to(&self) -> Vec<Reference> {
        let Values { fields, names } = &self.values;
        let host = match fields {
            Fields::Emitter(host, _) => somebody(*host),
            Fields::Pdu(Pdu::Transmitter(radio)) => somebody(radio.radio.entity),
            Fields::Pdu(Pdu::Iff(iff)) => somebody(iff.entity),
            _ => None,
        };
        let named = [&names.subject].into_iter().chain(names.members.iter().flatten());
        let named = named.filter(|name| !name.is_empty()).cloned().map(Reference::Name);
        named.chain(host.filter(|_| names.subject.is_empty()).map(Reference::Id)).collect()
    }
}
