//! What happened in a run, kept so that it can be gone over: strengths, detections, shots and fates.

mod history;
mod log;
mod marks;
mod report;
mod roll;
mod strength;

use serde::{Deserialize, Serialize};
use theatrum_core::{Event, EventKind, WorldView};
use utoipa::ToSchema;

pub use history::ObjectHistory;
use log::{Entry, Log, Phrases, Topic};
pub use marks::Mark;
use marks::Marks;
pub use report::DebriefReport;
use roll::{Condition, Roll};
use strength::Strengths;

// The models' kinds are known by name, so that a recording reads the same whichever models made it.
const DETECTED: EventKind = EventKind::new("detected");
const LOST: EventKind = EventKind::new("lost");
const DAMAGED: EventKind = EventKind::new("damaged");
const DESTROYED: EventKind = EventKind::new("destroyed");
const TASK_FAILED: EventKind = EventKind::new("task-failed");
/// No model reports this. It is noticed.
const REPAIRED: EventKind = EventKind::new("repaired");
/// Seconds within which two times are the same.
const MOMENT: f64 = 1e-6;

/// A moment that someone has named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Bookmark {
    /// No other bookmark of the run has it.
    pub name: String,
    /// Simulated seconds since the start.
    pub time: f64,
}

/// A run's story so far, in bounded memory. Clones share its events.
#[derive(Clone, Default)]
pub struct Debrief {
    /// False while a recording is still being read through it.
    pub is_complete: bool,
    /// How far it has got, once it has begun.
    time: Option<f64>,
    roll: Roll,
    strengths: Strengths,
    phrases: Phrases,
    logs: [Log; Topic::ALL.len()],
    marks: Marks,
}

impl Debrief {
    /// Takes in the events of the frame that began at `time`. The first call enrols all that is there.
    pub fn observe(&mut self, events: &[Event], time: f64, world: &WorldView) {
        if self.time.is_none() {
            self.roll.call(time, world);
        }
        events.iter().for_each(|event| self.hear(event, time, world));
        // A command, a peer or an imported file can change damage with no event.
        for (object, condition) in self.roll.audit(world) {
            let kind = match condition {
                Condition::Intact => REPAIRED,
                Condition::Damaged => DAMAGED,
                Condition::Destroyed => DESTROYED,
            };
            let phrase = self.phrases.number(kind, None, None);
            self.keep(Topic::Harm, kind, Entry::new(time, phrase, Some(object), None));
        }
        self.strengths.note(time, self.roll.tally());
        self.time = Some(world.time().max(time));
    }

    /// Forgets what happened at or after `time`, to which `world` has been rewound.
    pub fn truncate(&mut self, time: f64, world: &WorldView) {
        let cut = time - MOMENT;
        self.logs.iter_mut().for_each(|log| log.truncate(cut));
        self.marks.truncate(cut);
        self.strengths.truncate(cut);
        self.roll.truncate(cut);
        self.roll.call(time, world);
        self.strengths.note(time, self.roll.tally());
        self.time = Some(time);
    }

    fn hear(&mut self, event: &Event, time: f64, world: &WorldView) {
        let kind = event.kind;
        if kind == EventKind::CREATED {
            return self.roll.admit(event.object, time, world);
        } else if kind == EventKind::REMOVED {
            return self.roll.remove(event.object, time);
        }
        let is_routine = kind == LOST
            || (kind == EventKind::DETONATED && event.other.is_none())
            || (event.task == Some("keep-station") && kind != TASK_FAILED);
        // A large run's detections soon fill their logs, and then cost next to nothing.
        let is_full = |topic: Topic| self.logs[topic as usize].full_since().is_some();
        if is_routine || (kind == DETECTED && is_full(Topic::Contact) && is_full(Topic::OwnContact))
        {
            return;
        }
        let object = self.roll.find(event.object, time, world);
        let other = event.other.and_then(|other| self.roll.find(other, time, world));
        let topic = match (object, other) {
            (Some(object), Some(other)) if kind == DETECTED => {
                let is_own = self.roll[object].force == self.roll[other].force;
                if is_own { Topic::OwnContact } else { Topic::Contact }
            }
            _ if kind == DETECTED => return,
            _ if kind == EventKind::FIRED || kind == EventKind::DETONATED => Topic::Shot,
            (Some(object), _) if kind == DAMAGED || kind == DESTROYED => {
                let to = if kind == DAMAGED { Condition::Damaged } else { Condition::Destroyed };
                let is_news = self.roll.worsen(object, to);
                if kind == DESTROYED && !is_news && other.is_none() {
                    return;
                }
                Topic::Harm
            }
            // It is a munition's own.
            (None, _) if world.name_of(event.object).is_some() => return,
            _ => Topic::Other,
        };
        let phrase = self.phrases.number(kind, event.task, event.reason.as_deref());
        self.keep(topic, kind, Entry::new(time, phrase, object, other));
    }

    fn keep(&mut self, topic: Topic, kind: EventKind, entry: Entry) {
        self.marks.consider(kind, entry, &self.roll);
        self.logs[topic as usize].push(entry);
    }

    fn entries(&self, topic: Topic) -> impl Iterator<Item = &Entry> {
        self.logs[topic as usize].iter()
    }

    /// What has been left out for want of room.
    fn notes(&self) -> Vec<String> {
        let logs = Topic::ALL.iter().zip(&self.logs);
        let logs = logs.map(|(topic, log)| (topic.words(), log.full_since()));
        let all = logs.chain([("New objects", self.roll.full_since())]);
        let note = |(what, since): (&str, Option<f64>)| {
            Some(format!("{what} from {:.0} s on are left out: there are too many.", since?))
        };
        all.filter_map(note).collect()
    }
}
