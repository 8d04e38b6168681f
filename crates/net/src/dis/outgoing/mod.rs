//! Deciding what peers must be told of our objects in each frame.

mod bodies;
mod gear;
mod outbox;
mod shots;
mod turn;
mod watch;

use std::collections::BTreeSet;

pub(super) use outbox::Outbox;
pub(super) use shots::Shots;
use theatrum_core::{NetworkId, Object, ObjectKind, Outgoing, Path, Reckoning, Uuid, WorldView};
use theatrum_geo::DVec3;

use super::incoming::Roll;
use super::meaning::condition::{DEACTIVATED, appearance_of};
use super::pdu::Parameter;
use super::{Application, Settings};
use crate::thresholds::{Gauge, Glance};
use crate::timeline::Timeline;
use bodies::{Pressing, Report};
use gear::SentGear;
use turn::{Cause, Turn};
use watch::Watch;

/// The components whose changes go out at once.
pub(super) const FOLLOWED: [&str; 15] = [
    "damage",
    "kills",
    "posture",
    "articulated-part",
    "stores",
    "emitter",
    "radio",
    "iff",
    "shape",
    "structure",
    "appearance",
    "formation",
    "strength",
    "echelon",
    "embarkation",
];
/// However few objects there are, this many heartbeats may go in one frame.
const LEAST_ALLOWANCE: f64 = 32.0;
/// The second heartbeats of this many objects in a row are spread over a whole period.
const STAGGER: usize = 1024;
const AT_ONCE: f64 = f64::MIN;

#[derive(Default)]
struct Sent {
    has_been: bool,
    glance: Glance,
    state_due: f64,
    note_due: f64,
    /// Digests. That of the note is kept only in HLA.
    name: u64,
    note: u64,
    appearance: u32,
    parameters: Vec<Parameter>,
    pressing: Option<Box<Pressing>>,
    gear: Option<Box<SentGear>>,
}

/// One call's circumstances.
pub(super) struct Occasion<'a> {
    pub world: &'a WorldView,
    pub settings: &'a Settings,
    pub timeline: &'a Timeline,
    /// The wall clock, and the time on it that the world's state belongs to.
    pub now: f64,
    pub frame_time: f64,
    /// The objects that another engine publishes for us.
    pub withheld: Option<&'a BTreeSet<Uuid>>,
    /// At a gateway, this network's own objects. All other remote ones are passed on to it.
    pub relays_onto: Option<&'a Roll>,
}

/// Both tables are by the objects' slots.
#[derive(Default)]
pub(super) struct Publisher {
    watches: Vec<Watch>,
    sent: Vec<Sent>,
    published: usize,
    last_call: Option<f64>,
    /// The numbers that objects have been sent under since these were last taken.
    pub applications: BTreeSet<Application>,
    /// Likewise the remote objects that have begun to be passed on, or with `false` have ceased to.
    pub relayed: Vec<(NetworkId, bool)>,
}

impl Publisher {
    pub fn published(&self) -> usize {
        self.published
    }

    pub fn tell(&mut self, frame: &Outgoing<'_>, occasion: &Occasion<'_>, outbox: &mut Outbox) {
        frame.removed_anywhere().for_each(|object| self.withdraw(object, occasion, outbox));
        let gauge = Gauge::new(occasion.settings.thresholds);
        // These come first, or one that has also strayed would be sent twice.
        for object in frame.changed().iter().filter_map(|object| frame.get(*object)) {
            self.enrol(object, occasion);
            self.consider(
                object,
                Cause { may_beat: false, has_changed: true },
                (&gauge, occasion),
                outbox,
            );
        }
        let picked = self.pick(frame, &gauge, occasion);
        // Spread out, so that neither the start nor the heartbeats after it overflow a receiver.
        let elapsed = self.last_call.replace(occasion.now).map_or(0.0, |last| occasion.now - last);
        let beats = &occasion.settings.heartbeats;
        let share =
            3.0 * elapsed.min(0.25) / beats.entity.0.min(beats.transmitter.0).min(beats.emission.0);
        let mut allowance = (LEAST_ALLOWANCE + share * frame.len() as f64) as usize;
        for object in picked {
            self.enrol(object, occasion);
            let may_beat = allowance > 0 && self.watches[object.slot()].due <= occasion.now;
            allowance -= usize::from(may_beat);
            self.consider(
                object,
                Cause { may_beat, has_changed: false },
                (&gauge, occasion),
                outbox,
            );
        }
    }

    /// The objects that are new, due or astray. Those that are nearly astray are only glanced at,
    /// which is most, and so the one thread that sends has little to do.
    fn pick<'a>(
        &mut self,
        frame: &Outgoing<'a>,
        gauge: &Gauge,
        occasion: &Occasion<'_>,
    ) -> Vec<Object<'a>> {
        let (watches, number) = (&self.watches, occasion.world.frame());
        let looked_at = frame.select(|objects| {
            // The table is not in the objects' order. Asking for all its rows first lets the waits overlap.
            let rows = objects.iter().filter_map(|object| watches.get(object.slot()));
            std::hint::black_box(rows.fold(0, |bits, watch| bits ^ watch.touch()));
            let look = |&object: &Object<'a>| {
                let watch = watches.get(object.slot()).filter(|watch| {
                    watch.object == Some(object.handle()) && watch.due > occasion.now
                });
                let strain = watch.map_or(f64::INFINITY, |watch| {
                    watch.strain(object, gauge, occasion.frame_time)
                });
                (strain > Gauge::NEAR).then_some((object, strain <= 1.0))
            };
            objects.iter().filter_map(look).collect()
        });
        let mut picked = Vec::new();
        for (object, is_only_near) in looked_at {
            match is_only_near.then(|| &mut self.sent[object.slot()].glance) {
                Some(glance) if glance.is_of(number) => {}
                Some(glance) => *glance = Glance::new(number, *object.kinematics()),
                None => picked.push(object),
            }
        }
        picked
    }

    fn enrol(&mut self, object: Object<'_>, occasion: &Occasion<'_>) {
        let (slot, identity) = (object.slot(), object.identity());
        if self.watches.get(slot).is_some_and(|watch| watch.object == Some(object.handle())) {
            return;
        } else if slot >= self.watches.len() {
            self.watches.resize(slot + 1, Watch::default());
            self.sent.resize_with(slot + 1, Sent::default);
        }
        let is_withheld =
            occasion.withheld.is_some_and(|withheld| withheld.contains(&identity.uuid()));
        let is_relayed = identity.is_remote()
            && occasion.relays_onto.is_some_and(|roll| !roll.has(identity.network_id()));
        // Other products would draw a marker as an entity of no known kind.
        let is_sent = (identity.is_published() || is_relayed)
            && object.kind() != ObjectKind::Marker
            && !is_withheld;
        let due = if is_sent { AT_ONCE } else { f64::INFINITY };
        self.watches[slot] = Watch::new(object.handle(), due);
        self.sent[slot] = Sent { state_due: AT_ONCE, note_due: AT_ONCE, ..Sent::default() };
    }

    fn consider(
        &mut self,
        object: Object<'_>,
        cause: Cause,
        (gauge, occasion): (&Gauge, &Occasion<'_>),
        outbox: &mut Outbox,
    ) {
        let (watch, sent) = (&mut self.watches[object.slot()], &mut self.sent[object.slot()]);
        let is_first = !sent.has_been;
        if is_first {
            if !cause.may_beat {
                return;
            }
            self.published += 1;
            let id = object.identity().network_id();
            if object.identity().is_remote() {
                self.relayed.push((id, true));
            } else {
                self.applications.insert(Application::of(id));
            }
        }
        Turn { object, watch, sent, cause, occasion, outbox }.take(gauge);
        if is_first {
            // Or objects that came together would beat together for ever.
            let share = ((self.published - 1) % STAGGER) as f64 / STAGGER as f64;
            let early = share * (sent.state_due - occasion.now);
            (sent.state_due, sent.note_due) = (sent.state_due - early, sent.note_due - early);
            watch.due = watch.due.min(sent.state_due);
        }
    }

    /// Sends an object's final state, if it has been sent at all.
    pub fn withdraw(&mut self, object: Object<'_>, occasion: &Occasion<'_>, outbox: &mut Outbox) {
        let Some(watch) = self
            .watches
            .get_mut(object.slot())
            .filter(|watch| watch.object == Some(object.handle()))
        else {
            return;
        };
        *watch = Watch::default();
        let sent = std::mem::take(&mut self.sent[object.slot()]);
        if !sent.has_been {
            return;
        }
        let id = object.identity().network_id();
        self.published -= 1;
        self.relayed.extend(object.identity().is_remote().then_some((id, false)));
        if occasion.settings.is_hla {
            return outbox.report(super::Report::Gone(id));
        }
        let mut reckoning = Reckoning::new(0.0, *object.kinematics(), Path::Still);
        reckoning.start.velocity = DVec3::ZERO;
        let (appearance, parameters) = (appearance_of(object) | DEACTIVATED, &sent.parameters[..]);
        outbox.put(
            &Report { object, reckoning: &reckoning, appearance, parameters }
                .to_pdu(occasion.settings, occasion.world),
        );
    }

    /// Has all about an object sent again soon.
    pub fn repeat(&mut self, object: Object<'_>) {
        if self
            .watches
            .get(object.slot())
            .is_some_and(|watch| watch.object == Some(object.handle()))
        {
            self.repeat_slot(object.slot(), true);
        }
    }

    /// Has every object's state sent again soon, or with `is_whole` all about it.
    pub fn repeat_all(&mut self, is_whole: bool) {
        (0..self.sent.len()).for_each(|slot| self.repeat_slot(slot, is_whole));
    }

    fn repeat_slot(&mut self, slot: usize, is_whole: bool) {
        let sent = &mut self.sent[slot];
        if sent.has_been {
            (self.watches[slot].due, sent.state_due) = (AT_ONCE, AT_ONCE);
            if is_whole {
                sent.note_due = AT_ONCE;
                sent.gear.iter_mut().for_each(|gear| gear.make_due());
            }
        }
    }

    /// Has the next frame decide afresh about these, which are left to another engine or taken over from it.
    pub fn reconsider(
        &mut self,
        objects: &BTreeSet<Uuid>,
        occasion: &Occasion<'_>,
        outbox: &mut Outbox,
    ) {
        let objects = objects.iter().filter_map(|uuid| occasion.world.by_uuid(*uuid));
        objects.for_each(|object| self.withdraw(object, occasion, outbox));
    }
}
