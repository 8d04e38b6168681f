//! The frame's side of the stream.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use theatrum_core::value::{Value, json};
use theatrum_core::{Event, World, WorldView};
use tokio::sync::watch;

use super::FORMAT;
use super::effects::Effects;
use super::news::{self, Editor};
use super::roster::Roster;
use super::snapshot::{Clock, ClockState, Snapshot, State};
use super::workings::{Wanted, Workings};

const LEAST_GAP: Duration = Duration::from_millis(50);
/// Snapshots take at most one part in this many of the frame's thread.
const SHARE: u32 = 20;
const EVENTS_KEPT: usize = 200;

pub(super) type Latest = Option<Arc<Snapshot>>;

#[derive(Clone)]
pub(crate) struct Subscriptions {
    latest: watch::Sender<Latest>,
    /// Each viewer that wants contacts is subscribed to this.
    contacts: watch::Sender<()>,
    /// Likewise for joints, touches and rays.
    workings: [watch::Sender<()>; 3],
    hello: watch::Sender<Arc<str>>,
}

impl Subscriptions {
    pub(super) fn subscribe(&self) -> watch::Receiver<Latest> {
        self.latest.subscribe()
    }

    /// Snapshots have contacts for as long as the result is kept.
    pub(super) fn want_contacts(&self) -> watch::Receiver<()> {
        self.contacts.subscribe()
    }

    /// Likewise.
    pub(super) fn want_workings(&self, wanted: Wanted) -> [Option<watch::Receiver<()>>; 3] {
        std::array::from_fn(|sort| wanted[sort].then(|| self.workings[sort].subscribe()))
    }

    /// The first message of the current run.
    pub(super) fn hello(&self) -> Arc<str> {
        self.hello.borrow().clone()
    }
}

/// While this stays the same, so does all that viewers are told of local objects.
#[derive(Clone, Copy, PartialEq)]
struct Edition {
    clock: Clock,
    roster_version: u64,
    changes_noted: u64,
    has_contacts: bool,
    workings: Wanted,
}

pub(crate) struct Publisher {
    viewers: Subscriptions,
    /// Counts restarts, from 1.
    run: u64,
    roster: Roster,
    effects: Effects,
    editor: Editor,
    events: VecDeque<(u64, Arc<Value>)>,
    events_logged: u64,
    /// What the last snapshot was of.
    published: Option<Edition>,
    changes_noted: u64,
    next_due: Instant,
}

impl Publisher {
    pub fn new(world: &WorldView, visual_radius: f64) -> (Self, Subscriptions) {
        let viewers = Subscriptions {
            latest: watch::Sender::new(None),
            contacts: watch::Sender::new(()),
            workings: Default::default(),
            hello: watch::Sender::new(hello(world, visual_radius, 1)),
        };
        (Self::to(viewers.clone(), 1), viewers)
    }

    fn to(viewers: Subscriptions, run: u64) -> Self {
        Self {
            viewers,
            run,
            roster: Roster::default(),
            effects: Effects::default(),
            editor: Editor::default(),
            events: VecDeque::new(),
            events_logged: 0,
            published: None,
            changes_noted: 0,
            next_due: Instant::now(),
        }
    }

    /// A new run begins. Viewers are greeted again, and start from nothing.
    pub fn restart(&mut self, world: &WorldView, visual_radius: f64) {
        self.run += 1;
        self.greet_again(world, visual_radius);
    }

    /// Without a restart, this tells viewers that the same run is at another time.
    pub fn greet_again(&mut self, world: &WorldView, visual_radius: f64) {
        *self = Self::to(self.viewers.clone(), self.run);
        self.viewers.latest.send_replace(None);
        self.viewers.hello.send_replace(hello(world, visual_radius, self.run));
    }

    /// The world is replaced by an edited one on the same ground, whose handles may mean other objects.
    pub fn follow_reload(&mut self) {
        self.roster.doubt();
        (self.editor, self.published, self.next_due) = (Editor::default(), None, Instant::now());
    }

    pub fn is_watched(&self) -> bool {
        self.viewers.latest.receiver_count() > 0
    }

    /// The world may have changed although no frame has run.
    pub fn note_change(&mut self) {
        self.changes_noted += 1;
    }

    pub fn log(&mut self, events: &[Event], time: f64, world: &WorldView) {
        if self.is_watched() {
            self.effects.log(events, time, world);
        }
        let news: Vec<&Event> =
            events.iter().filter(|event| self.editor.is_news(event, world)).collect();
        for event in &news[news.len().saturating_sub(EVENTS_KEPT)..] {
            self.events_logged += 1;
            self.events
                .push_back((self.events_logged, Arc::new(news::describe(event, time, world))));
        }
        self.events.drain(..self.events.len().saturating_sub(EVENTS_KEPT));
    }

    pub fn offer(&mut self, world: &World, achieved_speed: f64) {
        if !self.is_watched() {
            // The next viewer must not be shown a frame from long ago.
            self.published = None;
            if self.viewers.latest.borrow().is_some() {
                self.viewers.latest.send_replace(None);
            }
            return;
        }
        let is_paused = world.run_control().is_paused() || world.is_held();
        let state = if is_paused { ClockState::Paused } else { ClockState::Running };
        let clock = clock(world, state, achieved_speed);
        // Remote objects move on while our clock stands.
        let has_changed = self.published != Some(self.edition(world, clock))
            || (is_paused && world.is_connected());
        let is_stale = has_changed || !self.roster.census.is_complete();
        if is_stale && Instant::now() >= self.next_due {
            self.publish(world, clock, has_changed);
        }
    }

    pub fn end(&mut self, world: &World) {
        if self.is_watched() {
            self.publish(world, clock(world, ClockState::Ended, 0.0), true);
        }
    }

    fn edition(&self, world: &World, clock: Clock) -> Edition {
        Edition {
            clock,
            roster_version: world.roster_version(),
            changes_noted: self.changes_noted,
            has_contacts: self.viewers.contacts.receiver_count() > 0,
            workings: self.viewers.workings.each_ref().map(|sort| sort.receiver_count() > 0),
        }
    }

    fn publish(&mut self, world: &World, clock: Clock, has_changed: bool) {
        self.roster.update(world);
        let mut edition = self.edition(world, clock);
        // Contacts can be far more than the objects, so they wait for an ordinary round.
        edition.has_contacts &= self.published.is_some();
        let Roster { members, census, .. } = &mut self.roster;
        if has_changed {
            census.doubt(members);
        }
        // Traits have gone unwatched before a viewer's first snapshot.
        while self.published.is_none() && !census.is_complete() {
            census.advance(members, world, false);
        }
        let began = Instant::now();
        census.advance(members, world, edition.has_contacts);
        let objects = self.roster.members.iter().filter_map(|member| world.get(member.handle));
        let states = objects.map(|object| State::of(object, world)).collect();
        let (members, events) =
            (self.roster.members.clone(), self.events.iter().cloned().collect());
        self.viewers.latest.send_replace(Some(Arc::new(Snapshot {
            hello: self.viewers.hello(),
            clock,
            members,
            states,
            events,
            effects: self.effects.publish(),
            traits: self.roster.census.entries.clone(),
            workings: Workings::of(world, &self.roster.members, edition.workings),
            records: OnceLock::new(),
        })));
        self.published = Some(edition);
        self.next_due = began + LEAST_GAP.max(began.elapsed() * SHARE);
    }
}

fn hello(world: &WorldView, visual_radius: f64, run: u64) -> Arc<str> {
    let (centre, terrain) = (world.surface().centre(), world.surface().terrain());
    let is_flat = terrain.bounds().is_none() && !terrain.has_water();
    let hello = json!({
        "type": "hello",
        "format": FORMAT,
        "run": run,
        "time": world.time(),
        "scenario": world.name(),
        "start": world.start().to_string(),
        "rate": world.rate(),
        "centre": [centre.lat, centre.lon],
        "visual_radius": visual_radius,
        "bounds": terrain.bounds(),
        "post_spacing": (!is_flat).then(|| terrain.spacing()),
    });
    hello.to_string().into()
}

fn clock(world: &World, state: ClockState, achieved_speed: f64) -> Clock {
    let asked_speed = world.run_control().pace().factor().unwrap_or(0.0) as f32;
    Clock {
        state,
        time: world.time(),
        frame: world.frame(),
        asked_speed,
        achieved_speed: achieved_speed as f32,
    }
}
