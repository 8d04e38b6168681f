//! The frame's side of the stream.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use theatrum_core::value::{Value, json};
use theatrum_core::{Event, World, WorldView};
use theatrum_record::NamedEvent;
use tokio::sync::watch;

use super::FORMAT;
use super::news::Editor;
use super::roster::Roster;
use super::snapshot::{Clock, ClockState, Snapshot, State};

const LEAST_GAP: Duration = Duration::from_millis(50);
/// Snapshots take at most one part in this many of the frame's thread.
const SHARE: u32 = 20;
const EVENTS_KEPT: usize = 200;

type Latest = Option<Arc<Snapshot>>;

#[derive(Clone)]
pub(crate) struct Subscriptions {
    latest: watch::Sender<Latest>,
    pub(super) hello: Arc<str>,
}

impl Subscriptions {
    pub(super) fn subscribe(&self) -> watch::Receiver<Latest> {
        self.latest.subscribe()
    }
}

pub(crate) struct Publisher {
    latest: watch::Sender<Latest>,
    roster: Roster,
    editor: Editor,
    events: VecDeque<(u64, Arc<Value>)>,
    events_logged: u64,
    /// The clock and the roster's version in the last snapshot.
    published: Option<(Clock, u64)>,
    next_due: Instant,
}

impl Publisher {
    pub fn new(world: &WorldView, visual_radius: f64) -> (Self, Subscriptions) {
        let (surface, latest) = (world.surface(), watch::Sender::new(None));
        let hello = json!({
            "type": "hello",
            "format": FORMAT,
            "scenario": world.name(),
            "start": world.start().to_string(),
            "rate": world.rate(),
            "centre": [surface.centre().lat, surface.centre().lon],
            "visual_radius": visual_radius,
            "bounds": surface.terrain().bounds(),
        });
        let subscriptions =
            Subscriptions { latest: latest.clone(), hello: hello.to_string().into() };
        let roster = Roster::default();
        (
            Self {
                latest,
                roster,
                editor: Editor::default(),
                events: VecDeque::new(),
                events_logged: 0,
                published: None,
                next_due: Instant::now(),
            },
            subscriptions,
        )
    }

    pub fn is_watched(&self) -> bool {
        self.latest.receiver_count() > 0
    }

    pub fn log(&mut self, events: &[Event], time: f64, world: &WorldView) {
        let news: Vec<&Event> =
            events.iter().filter(|event| self.editor.is_news(event, world)).collect();
        for event in &news[news.len().saturating_sub(EVENTS_KEPT)..] {
            self.events_logged += 1;
            self.events.push_back((
                self.events_logged,
                Arc::new(json!(NamedEvent::new(event, time, world))),
            ));
        }
        self.events.drain(..self.events.len().saturating_sub(EVENTS_KEPT));
    }

    pub fn offer(&mut self, world: &World, achieved_speed: f64) {
        if !self.is_watched() {
            // The next viewer must not be shown a frame from long ago.
            if self.published.take().is_some() {
                self.latest.send_replace(None);
            }
            return;
        }
        let is_paused = world.control().is_paused() || world.is_held();
        let state = if is_paused { ClockState::Paused } else { ClockState::Running };
        let clock = clock(world, state, achieved_speed);
        // Remote objects move on while our clock stands.
        let is_stale = self.published != Some((clock, world.roster_version()))
            || (is_paused && world.is_connected());
        if is_stale && Instant::now() >= self.next_due {
            self.publish(world, clock);
        }
    }

    pub fn end(&mut self, world: &World) {
        if self.is_watched() {
            self.publish(world, clock(world, ClockState::Ended, 0.0));
        }
    }

    fn publish(&mut self, world: &World, clock: Clock) {
        self.roster.update(world);
        let began = Instant::now();
        let objects = self.roster.members.iter().filter_map(|member| world.get(member.handle));
        let states = objects.map(|object| State::of(object, world)).collect();
        let (members, events) =
            (self.roster.members.clone(), self.events.iter().cloned().collect());
        self.latest.send_replace(Some(Arc::new(Snapshot {
            clock,
            members,
            states,
            events,
            records: OnceLock::new(),
        })));
        self.published = Some((clock, world.roster_version()));
        self.next_due = began + LEAST_GAP.max(began.elapsed() * SHARE);
    }
}

fn clock(world: &World, state: ClockState, achieved_speed: f64) -> Clock {
    let asked_speed = world.control().pace().factor().unwrap_or(0.0) as f32;
    Clock {
        state,
        time: world.time(),
        frame: world.frame(),
        asked_speed,
        achieved_speed: achieved_speed as f32,
    }
}
