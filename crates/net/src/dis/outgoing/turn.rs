//! One object's turn: whether its note, its state and its gear are to be sent.

use theatrum_core::{Object, ObjectKind, Path, Reckoning};
use theatrum_geo::DVec3;
use xxhash_rust::xxh3::xxh3_64;

use super::bodies::{Pressing, Report, note_of};
use super::gear::SentGear;
use super::{AT_ONCE, Occasion, Outbox, Sent, Watch};
use crate::dis::extras::Message;
use crate::dis::meaning::condition::{FROZEN, appearance_of};
use crate::dis::meaning::parts;
use crate::dis::pdu::Parameter;
use crate::thresholds::{Gauge, Glance, for_the_wire};

/// The second heartbeats of this many objects in a row are spread over a whole period.
const STAGGER: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Cause {
    /// Whether what is only due may be sent in this frame.
    pub may_beat: bool,
    pub has_changed: bool,
}

pub(super) struct Turn<'a> {
    pub object: Object<'a>,
    pub watch: &'a mut Watch,
    pub sent: &'a mut Sent,
    pub cause: Cause,
    pub occasion: &'a Occasion<'a>,
    pub outbox: &'a mut Outbox,
}

impl Turn<'_> {
    /// Tells of all but the gear, and returns whether that has news.
    pub fn take(mut self, gauge: &Gauge) -> bool {
        let (object, occasion, is_first) = (self.object, self.occasion, !self.watch.has_been_sent);
        let is_mobile =
            matches!(object.kind(), ObjectKind::Entity | ObjectKind::Unit | ObjectKind::Body);
        // Whatever is written of the others has changed, and seldom is.
        let mut is_reshaped = self.cause.has_changed && !is_mobile;
        let name = xxh3_64(object.name().as_bytes()) as u32;
        is_reshaped |= std::mem::replace(&mut self.sent.name, name) != name;
        if is_first || self.cause.has_changed {
            let pressing = Pressing::of(object);
            if self.sent.more().pressing != pressing {
                (self.sent.more_mut().pressing, is_reshaped) = (pressing, true);
            }
        }
        // In HLA a heartbeat is only an occasion to look for changes.
        if occasion.settings.is_hla
            && self.sent.state_due != AT_ONCE
            && self.is_due(self.sent.state_due)
        {
            self.sent.state_due = occasion.now + self.heartbeat();
        }
        if is_reshaped || self.is_due(self.sent.note_due) {
            self.tell_note();
        }
        if is_reshaped
            || self.watch.strain(object.kinematics(), gauge, occasion.frame_time) > 1.0
            || self.is_state_due()
            || self.looks_different()
        {
            self.tell_state();
        }
        if !self.sent.glance.is_of(occasion.world.frame()) {
            self.sent.glance = Glance::new(occasion.world.frame(), *object.kinematics());
        }
        if (is_first || self.cause.has_changed)
            && self.sent.more().gear.is_none()
            && object.kind() == ObjectKind::Entity
            && SentGear::is_on(object)
        {
            self.sent.more_mut().gear.get_or_insert_default().make_due();
        }
        if is_first {
            // Or objects that came together would beat together for ever.
            let share = (object.handle().slot() % STAGGER) as f64 / STAGGER as f64;
            let early = share * (self.sent.state_due - occasion.now);
            self.sent.state_due -= early;
            self.sent.note_due -= early;
        }
        self.watch.due = self.sent.due();
        let gear = self.sent.more().gear.as_ref();
        gear.is_some_and(|gear| self.cause.has_changed || self.is_due(gear.due()))
    }

    fn is_due(&self, time: f64) -> bool {
        self.cause.may_beat && time <= self.occasion.now
    }

    /// A heartbeat of something that moves waits a frame for its rates, which take two.
    fn is_state_due(&self) -> bool {
        let (frame, glance) = (self.occasion.world.frame(), &self.sent.glance);
        let is_late = self.occasion.now - self.sent.state_due > 0.2;
        let has_rates = glance.is_just_before(frame) || self.watch.is_at_rest();
        self.is_due(self.sent.state_due)
            && (has_rates || is_late || self.occasion.timeline.is_paused)
    }

    fn looks_different(&self) -> bool {
        let Occasion { settings, frame_time, .. } = self.occasion;
        if self.appearance() != self.sent.appearance {
            return true;
        } else if !self.cause.has_changed
            && !self.sent.more().parameters.iter().any(parts::has_rate)
        {
            return false;
        }
        let limits = [settings.thresholds.orientation.0, settings.thresholds.position.0];
        parts::have_strayed(
            &self.sent.more().parameters,
            &self.parameters(),
            frame_time - self.watch.time,
            limits,
        )
    }

    /// What a gateway passes on does not stop when the gateway does.
    fn is_paused(&self) -> bool {
        self.occasion.timeline.is_paused && !self.object.identity().is_remote()
    }

    fn appearance(&self) -> u32 {
        appearance_of(self.object) | if self.is_paused() { FROZEN } else { 0 }
    }

    fn speed(&self) -> f64 {
        if self.is_paused() { 0.0 } else { self.occasion.timeline.speed }
    }

    fn parameters(&self) -> Vec<Parameter> {
        parts::parameters_of(self.object, self.speed(), self.occasion.world)
    }

    fn heartbeat(&self) -> f64 {
        let (settings, beats) = (self.occasion.settings, &self.occasion.settings.heartbeats);
        let may_rest = settings.slow_when_stationary && settings.version >= 7;
        match self.object.kind() {
            ObjectKind::Unit => beats.aggregate.0,
            kind if kind.is_graphic() => beats.environmental.0,
            _ if may_rest && self.object.kinematics().velocity == DVec3::ZERO => beats.stationary.0,
            _ => beats.entity.0,
        }
    }

    fn tell_note(&mut self) {
        let is_asked_for = std::mem::replace(&mut self.sent.note_due, f64::INFINITY) == AT_ONCE;
        if !self.occasion.settings.extras {
            return;
        }
        let (id, note) = (
            self.object.identity().network_id(),
            note_of(self.object, self.heartbeat(), self.occasion.world),
        );
        self.sent.note_due = self.occasion.now + self.heartbeat();
        if self.occasion.settings.is_hla {
            let digest = xxh3_64(&serde_json::to_vec(&note).unwrap_or_default());
            if std::mem::replace(&mut self.sent.more_mut().note, digest) == digest && !is_asked_for
            {
                return;
            }
        }
        let whole = Message::Note(note.into());
        if !self.outbox.put_message(id, &whole)
            && let Message::Note(mut note) = whole
        {
            note.components.clear();
            note.name.truncate(note.name.floor_char_boundary(1000));
            self.outbox.put_message(id, &Message::Note(note));
        }
    }

    /// By simulated time.
    fn reckoning(&self) -> Reckoning {
        let (now, Occasion { world, settings, .. }) = (*self.object.kinematics(), self.occasion);
        let is_reckoned = self.speed() > 0.0
            && match self.object.kind() {
                ObjectKind::Entity | ObjectKind::Body => true,
                kind => kind == ObjectKind::Unit && settings.is_hla,
            };
        match self.object.get::<Reckoning>().filter(|_| self.object.identity().is_remote()) {
            _ if !is_reckoned => Reckoning::new(0.0, now, Path::Still),
            // Its frames show each correction as a jolt, so its own simulator's rates are passed on.
            Some(theirs) if theirs.path != Path::Steered => {
                let mut reckoning = *theirs;
                reckoning.start = now;
                reckoning.spin *= f64::from(theirs.turns);
                reckoning.turns |= theirs.acceleration != DVec3::ZERO;
                reckoning
            }
            // A unit's centre moves in steps, which give no rates.
            _ if self.object.kind() == ObjectKind::Unit => Reckoning::new(0.0, now, Path::Free),
            _ => self.sent.glance.reckon(now, world.frame(), world.dt()),
        }
    }

    fn tell_state(&mut self) {
        let (object, Occasion { world, settings, now, frame_time, .. }) =
            (self.object, self.occasion);
        let mut reckoning = for_the_wire(self.reckoning(), self.speed());
        reckoning.time = *frame_time;
        let mut parameters = self.parameters();
        parts::count_changes(&self.sent.more().parameters, &mut parameters);
        let appearance = self.appearance();
        self.outbox.put(
            &Report { object, reckoning: &reckoning, appearance, parameters: &parameters }
                .to_pdu(settings, world),
        );
        if !object.kind().is_graphic() {
            self.watch.follow(&reckoning);
        }
        if settings.is_hla && object.kind() == ObjectKind::Unit && !object.identity().is_remote() {
            self.watch.follow_steps(object.kinematics());
        }
        (self.watch.has_been_sent, self.sent.appearance) = (true, appearance);
        if !parameters.is_empty() || !self.sent.more().parameters.is_empty() {
            self.sent.more_mut().parameters = parameters;
        }
        self.sent.state_due = now + self.heartbeat();
    }
}
