//! All that happened to one object.

use std::collections::BTreeMap;

use serde::Serialize;
use theatrum_core::{EventKind, Fault, Uuid};
use utoipa::ToSchema;

use super::log::{Entry, Topic};
use super::roll::{Number, Party};
use super::{Debrief, Mark};
use crate::rounded;

const MOST_LINES: usize = 1000;
/// Shots that are fewer seconds apart than this make one line.
const LULL: f64 = 30.0;
const MOST_NAMES_COMPARED: usize = 20_000;

/// What one object did, and what was done to it.
#[derive(Serialize, ToSchema)]
pub struct ObjectHistory {
    object: Party,
    /// In the order of their times.
    events: Vec<Line>,
    /// What is left out for want of room.
    notes: Vec<String>,
}

/// An event, and its repeats.
#[derive(Serialize, ToSchema)]
#[schema(as = HistoryLine)]
struct Line {
    #[serde(flatten)]
    first: Mark,
    count: u32,
    /// The time of the last of them.
    until: f64,
}

impl Debrief {
    /// The history of the object with this UUID or name, even if it has been removed. Of several
    /// with one name, it is the latest.
    pub fn history(&self, uuid_or_name: &str) -> Result<ObjectHistory, Fault> {
        let number = self.look_up(uuid_or_name)?;
        let (subject, mut notes) = (&self.roll[number], self.notes());
        let mut lines: Vec<_> =
            Topic::ALL.into_iter().flat_map(|topic| self.lines(topic, number)).collect();
        if lines.len() > MOST_LINES {
            notes.push(format!("{} lesser events are left out.", lines.len() - MOST_LINES));
            let worth = [Topic::Harm, Topic::Shot, Topic::Other, Topic::Contact];
            lines.sort_by_key(|line| worth.iter().position(|it| *it == line.0).unwrap_or(4));
            lines.truncate(MOST_LINES);
        }
        lines.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));

        let object = self.roll.party(number);
        let own = |kind: EventKind, time: f64| {
            let (time, event, object) = (rounded(time, 6), kind.name(), Some(object.clone()));
            let first = Mark { time, event, object, other: None, task: None, reason: None };
            Line { first, count: 1, until: time }
        };
        let created = subject.is_actor.then(|| own(EventKind::CREATED, subject.enrolled));
        let removed = subject.removed.map(|time| own(EventKind::REMOVED, time));
        let between = lines.iter().map(|(_, entry, count, until)| Line {
            first: self.tell(entry),
            count: *count,
            until: rounded(*until, 6),
        });
        let events = created.into_iter().chain(between).chain(removed).collect();
        Ok(ObjectHistory { object, events, notes })
    }

    /// Each line's first entry, count and last time.
    fn lines(&self, topic: Topic, number: Number) -> Vec<(Topic, Entry, u32, f64)> {
        let lull = match topic {
            Topic::Contact | Topic::OwnContact => f64::INFINITY,
            Topic::Shot => LULL,
            Topic::Harm | Topic::Other => 0.0,
        };
        let (mut lines, mut latest) = (Vec::<(_, _, _, f64)>::new(), BTreeMap::new());
        for entry in self.entries(topic).filter(|it| [it.object, it.other].contains(&Some(number)))
        {
            let key = (entry.phrase, entry.object, entry.other);
            match latest.get(&key).and_then(|place: &usize| lines.get_mut(*place)) {
                Some((_, _, count, until)) if entry.time - *until < lull => {
                    (*count, *until) = (*count + 1, entry.time);
                }
                _ => {
                    latest.insert(key, lines.len());
                    lines.push((topic, *entry, 1, entry.time));
                }
            }
        }
        lines
    }

    fn look_up(&self, text: &str) -> Result<Number, Fault> {
        let (uuid, lower) = (Uuid::try_parse(text).ok(), text.to_lowercase());
        let exact = self.roll.iter().filter(|(_, it)| Some(it.uuid) == uuid || *it.name == *text);
        let similar = || self.roll.iter().filter(|(_, it)| it.name.to_lowercase() == lower).last();
        let names = self.roll.iter().map(|(_, it)| &*it.name).take(MOST_NAMES_COMPARED);
        let found = exact.last().or_else(similar).map(|(number, _)| number);
        found.ok_or_else(|| Fault::unknown("name", text, names))
    }
}
