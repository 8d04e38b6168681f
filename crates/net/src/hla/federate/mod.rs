//! A federate: reports go out as calls on an RTI, and its callbacks come back as reports.
//! It is handed the time, and has no thread of its own.

mod ambassador;
mod events;
mod joining;
mod mirror;
mod own;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use ambassador::Ambassador;
use events::Events;
use mirror::Mirror;
use own::Own;
use theatrum_core::NetworkId;
use theatrum_rti::{Api, Callback};

use super::rpr::{Class, classes};
use crate::dis::pdu::{Pdu, Timestamp};
use crate::dis::{Rejection, Report, Timing};

/// Callbacks that one call takes, so that a flood does not keep our own updates waiting.
const MOST_AT_ONCE: usize = 2000;
/// More different warnings than this are left to the counts.
const MOST_WARNINGS: usize = 50;

/// What one frame has to say.
pub struct Dispatch {
    pub(super) stamp: Timestamp,
    /// Whether notes go with its objects.
    pub(super) has_mark: bool,
    pub(super) reports: Vec<Report>,
}

/// What has been heard, and done, since the last delivery.
#[derive(Default)]
pub struct Delivery {
    pub(super) reports: Vec<(Report, Timing)>,
    /// Those of our objects whose present state is wanted.
    pub(super) wanted: BTreeSet<NetworkId>,
    pub(super) rejections: BTreeMap<Rejection, u64>,
    pub(super) warnings: Vec<String>,
    /// By class, since joining. Empty if there is no news of them.
    pub(super) counts: Vec<Counts>,
    /// Why the RTI has gone, if it has.
    pub(super) loss: Option<String>,
}

/// Of one class. Each pair is of what is others', and of what is ours.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub objects: [u64; 2],
    pub messages: [u64; 2],
}

/// What the parts of a federate note for the next delivery.
#[derive(Default)]
struct Log {
    rejections: BTreeMap<Rejection, u64>,
    warnings: Vec<String>,
    warned: BTreeSet<String>,
    has_been_refused: bool,
    counts: Vec<Counts>,
}

impl Log {
    fn reject(&mut self, cause: Rejection) {
        *self.rejections.entry(cause).or_default() += 1;
    }

    fn warn(&mut self, warning: String) {
        if self.warned.len() < MOST_WARNINGS && self.warned.insert(warning.clone()) {
            self.warnings.push(warning);
        }
    }

    fn reject_malformed(&mut self, class: &Class, member: &str) {
        self.reject(Rejection::Malformed);
        self.warn(format!("a malformed {member} of {} is skipped", class.name));
    }
}

/// A member of a federation.
pub struct Federate {
    rti: Ambassador,
    own: Own,
    mirror: Mirror,
    events: Events,
    wanted: BTreeSet<NetworkId>,
}

impl Federate {
    /// That of its RTI.
    pub fn api(&self) -> Api {
        self.rti.api()
    }

    /// Goes up with each call that the RTI has returned from.
    pub(super) fn pulse(&self) -> Arc<AtomicU64> {
        self.rti.pulse.clone()
    }

    /// Whether the RTI has gone.
    pub fn is_lost(&self) -> bool {
        self.rti.loss.is_some()
    }

    /// Registers, updates, sends and deletes.
    pub fn tell(&mut self, Dispatch { stamp, has_mark, reports }: Dispatch) {
        self.rti.date(stamp, has_mark);
        // An interaction may name an object that comes, or goes, in the same frame.
        let (mut interactions, mut leaving) = (Vec::new(), BTreeSet::new());
        for report in reports {
            match report {
                Report::Gone(id) => _ = leaving.insert(id),
                Report::Gear(id, fittings) => self.own.refit(id, *fittings, &mut self.rti),
                // A note goes before the state that it explains.
                Report::Pdu(pdu @ Pdu::Data(_)) => events::send(pdu, |_| None, &mut self.rti),
                Report::Pdu(pdu) => match identity_of(&pdu) {
                    Some(id) => {
                        if leaving.remove(&id) {
                            self.own.remove(id, &mut self.rti);
                        }
                        self.own.publish(id, pdu, &mut self.rti);
                    }
                    None => interactions.push(pdu),
                },
            }
        }
        self.own.regroup(&mut self.rti);
        for pdu in interactions {
            events::send(pdu, |id| self.own.name_of(id).or(self.mirror.name_of(id)), &mut self.rti);
        }
        leaving.into_iter().for_each(|id| self.own.remove(id, &mut self.rti));
    }

    /// Takes the callbacks that are ready, and tells whether there may be more.
    pub fn listen(&mut self, clock: &dyn Fn() -> f64) -> bool {
        let mut taken = 0;
        while let Some(callback) =
            (taken < MOST_AT_ONCE).then(|| self.rti.next_callback()).flatten()
        {
            self.hear(callback, clock());
            taken += 1;
        }
        self.mirror.ask_for_missing(clock(), &mut self.rti);
        taken == MOST_AT_ONCE
    }

    fn hear(&mut self, callback: Callback, now: f64) {
        let declared = |class: usize, is_interaction: bool| {
            let class = classes().get(class)?;
            (class.is_interaction == is_interaction).then_some((class, class.blank.clone()?))
        };
        let log = &mut self.rti.log;
        match callback {
            Callback::Discover { object, class, name } => {
                if let Some(blank) = declared(class, false) {
                    self.mirror.discover(object, name, blank, now, log);
                }
            }
            Callback::Reflect { object, values, tag } => {
                self.mirror.reflect(object, &values, Tag::read(&tag, now), log);
            }
            Callback::Remove { object } => self.mirror.remove(object, log),
            Callback::Provide { object, members } => {
                self.wanted.extend(self.own.provide(object, &members, &mut self.rti));
            }
            Callback::Receive { class, values, tag } => {
                let id_of = |name: &str| self.own.id_of(name).or_else(|| self.mirror.id_of(name));
                let Some(pdu) = declared(class, true)
                    .and_then(|blank| events::read(blank, &values, id_of, log))
                else {
                    return;
                };
                let dated = self.mirror.date(&pdu, Tag::read(&tag, now));
                self.events.hear(pdu, (now, dated), &mut self.rti);
            }
        }
    }

    /// Adds its news. Until it is asked, it keeps only the latest state of each object.
    pub fn deliver(&mut self, now: f64, delivery: &mut Delivery) {
        self.mirror.report(now, &mut delivery.reports);
        delivery.reports.append(&mut self.events.heard);
        delivery.wanted.append(&mut self.wanted);
        delivery.wanted.extend(self.own.take_refused(now));
        let log = &mut self.rti.log;
        for (cause, count) in std::mem::take(&mut log.rejections) {
            *delivery.rejections.entry(cause).or_default() += count;
        }
        delivery.warnings.append(&mut log.warnings);
        delivery.counts.clone_from(&log.counts);
        delivery.loss.clone_from(&self.rti.loss);
    }
}

/// Of a PDU that is an object's state.
fn identity_of(pdu: &Pdu) -> Option<NetworkId> {
    match pdu {
        Pdu::EntityState(entity) => Some(entity.id),
        Pdu::Aggregate(unit) => Some(unit.head.id),
        Pdu::Process(process) => Some(process.head.id),
        _ => None,
    }
}

/// What the user-supplied tag says: a DIS timestamp in hexadecimal, and maybe our mark.
#[derive(Clone, Copy)]
struct Tag {
    stamp: Option<Timestamp>,
    has_mark: bool,
    arrived: f64,
}

impl Tag {
    const MARK: &str = "Theatrum";

    fn write(stamp: Timestamp, has_mark: bool) -> String {
        format!("{:08X}{}", stamp.0, if has_mark { Self::MARK } else { "" })
    }

    fn read(text: &str, arrived: f64) -> Self {
        let (digits, rest) = text.split_at_checked(8).unwrap_or_default();
        let stamp = u32::from_str_radix(digits, 16).ok().map(Timestamp);
        Self { stamp, has_mark: rest == Self::MARK, arrived }
    }
}
