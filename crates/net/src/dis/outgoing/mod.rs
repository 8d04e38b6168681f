//! Deciding what peers must be told of our objects in each frame.

mod bodies;
mod gear;
mod ledger;
mod outbox;
mod round;
mod sent;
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
use super::{Application, Settings};
use crate::thresholds::Gauge;
use crate::timeline::Timeline;
use bodies::Report;
use ledger::Ledger;
use round::Round;
use sent::Sent;
use turn::Cause;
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
/// The pages that a thread takes at a time.
const PAGES: usize = 4;
const AT_ONCE: f64 = f64::MIN;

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

#[derive(Default)]
pub(super) struct Publisher {
    ledger: Ledger,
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
        self.ledger.follow(frame, |object| enrol(object, occasion));
        let gauge = Gauge::new(occasion.settings.thresholds);

        // These come first, or one that has also strayed would be sent twice.
        let mut changes = Round::new(occasion, gauge, outbox.annexe());
        for object in frame.changed().iter().filter_map(|object| frame.get(*object)) {
            if let Some(entry) = self.ledger.entry(object) {
                changes.consider(object, entry, Cause { may_beat: false, has_changed: true });
            }
        }
        self.finish(changes, occasion, outbox);

        // Spread out, so that neither the start nor the heartbeats after it overflow a receiver.
        let elapsed = self.last_call.replace(occasion.now).map_or(0.0, |last| occasion.now - last);
        let beats = &occasion.settings.heartbeats;
        let share =
            3.0 * elapsed.min(0.25) / beats.entity.0.min(beats.transmitter.0).min(beats.emission.0);
        let share = share + LEAST_ALLOWANCE / frame.len() as f64;

        let mut pages: Vec<_> = self.ledger.pages(frame).collect();
        let new_round = |_| Round::new(occasion, gauge, outbox.annexe());
        let mut rounds: Vec<_> = (0..pages.len().div_ceil(PAGES)).map(new_round).collect();
        frame.workers().for_each(pages.chunks_mut(PAGES).zip(&mut rounds), |(pages, round)| {
            let objects: usize = pages.iter().map(|(_, rows)| rows.handles().len()).sum();
            let mut allowance = (share * objects as f64).round().max(1.0) as usize;
            pages.iter_mut().for_each(|(leaf, rows)| round.go(leaf, *rows, &mut allowance));
        });
        rounds.into_iter().for_each(|round| self.finish(round, occasion, outbox));
    }

    fn finish(&mut self, round: Round<'_>, occasion: &Occasion<'_>, outbox: &mut Outbox) {
        outbox.append(round.outbox);
        self.published += round.newcomers.len();
        for identity in round.newcomers.into_iter().map(Object::identity) {
            if identity.is_remote() {
                self.relayed.push((identity.network_id(), true));
            } else {
                self.applications.insert(Application::of(identity.network_id()));
            }
        }
        for object in round.geared {
            let Some((watch, sent)) = self.ledger.entry(object) else { continue };
            if let Some(gear) = sent.gear_mut() {
                gear.tell(object, occasion.now, occasion.settings, outbox);
            }
            watch.due = sent.due();
        }
    }

    /// Sends an object's final state, if it has been sent at all.
    pub fn withdraw(&mut self, object: Object<'_>, occasion: &Occasion<'_>, outbox: &mut Outbox) {
        let Some((_, sent)) = self.ledger.remove(object).filter(|(watch, _)| watch.has_been_sent)
        else {
            return;
        };
        let id = object.identity().network_id();
        self.published -= 1;
        self.relayed.extend(object.identity().is_remote().then_some((id, false)));
        if occasion.settings.is_hla {
            return outbox.report(super::Report::Gone(id));
        }
        let mut reckoning = Reckoning::new(0.0, *object.kinematics(), Path::Still);
        reckoning.start.velocity = DVec3::ZERO;
        let (appearance, parameters) =
            (appearance_of(object) | DEACTIVATED, &sent.more().parameters[..]);
        outbox.put(
            &Report { object, reckoning: &reckoning, appearance, parameters }
                .to_pdu(occasion.settings, occasion.world),
        );
    }

    /// Has all about an object sent again soon.
    pub fn repeat(&mut self, object: Object<'_>) {
        self.ledger.entry(object).into_iter().for_each(|entry| make_due(entry, true));
    }

    /// Has every object's state sent again soon, or with `is_whole` all about it.
    pub fn repeat_all(&mut self, is_whole: bool) {
        self.ledger.entries().for_each(|entry| make_due(entry, is_whole));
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

/// Decides whether a new object is to be sent.
fn enrol(object: Object<'_>, occasion: &Occasion<'_>) -> (Watch, Sent) {
    let identity = object.identity();
    let is_withheld = occasion.withheld.is_some_and(|withheld| withheld.contains(&identity.uuid()));
    let is_relayed = identity.is_remote()
        && occasion.relays_onto.is_some_and(|roll| !roll.has(identity.network_id()));
    // Other products would draw a marker as an entity of no known kind.
    let is_sent = (identity.is_published() || is_relayed)
        && object.kind() != ObjectKind::Marker
        && !is_withheld;
    let watch = Watch::new(if is_sent { AT_ONCE } else { f64::INFINITY });
    (watch, Sent { state_due: AT_ONCE, note_due: AT_ONCE, ..Sent::default() })
}

fn make_due((watch, sent): (&mut Watch, &mut Sent), is_whole: bool) {
    if watch.has_been_sent {
        (watch.due, sent.state_due) = (AT_ONCE, AT_ONCE);
        if is_whole {
            sent.note_due = AT_ONCE;
            sent.gear_mut().into_iter().for_each(|gear| gear.make_due());
        }
    }
}
