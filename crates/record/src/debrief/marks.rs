//! The few events that a timeline shows.

use serde::Serialize;
use theatrum_core::{EventKind, Force};
use utoipa::ToSchema;

use super::log::Entry;
use super::roll::{Number, Party, Roll};
use super::{DAMAGED, DESTROYED, DETECTED, Debrief};
use crate::rounded;

const MOST_MARKS: usize = 300;
const MINOR: [EventKind; 5] =
    [DAMAGED, EventKind::EMBARKED, EventKind::DISEMBARKED, EventKind::COLLIDED, EventKind::COMMENT];

/// An event, with the objects that it concerns.
#[derive(Serialize, ToSchema)]
pub struct Mark {
    /// Simulated seconds since the start.
    pub(super) time: f64,
    /// Its kind, such as `destroyed`.
    pub(super) event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) object: Option<Party>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) other: Option<Party>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) task: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<String>,
}

/// Which marks give way to which, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Minor,
    Signal,
    Loss,
    /// These are never thinned, and are few by nature.
    Turn,
}

#[derive(Clone, Default)]
pub(super) struct Marks {
    kept: Vec<(Rank, Entry)>,
    /// When each force first detected each other force, and first fired.
    firsts: Vec<((Force, Option<Force>), f64)>,
}

impl Marks {
    pub fn consider(&mut self, kind: EventKind, entry: Entry, roll: &Roll) {
        let force = |number: Option<Number>| number.map(|number| roll[number].force);
        let (own, other) = (force(entry.object), force(entry.other));
        let rank = if kind == DETECTED || kind == EventKind::FIRED {
            let Some(first) = own.map(|own| (own, other.filter(|_| kind == DETECTED))) else {
                return;
            };
            if first.1 == own || self.firsts.iter().any(|(known, _)| *known == first) {
                return;
            }
            self.firsts.push((first, entry.time));
            Rank::Turn
        } else if kind == DESTROYED {
            Rank::Loss
        } else if kind == EventKind::SIGNAL || kind == EventKind::ENDED {
            Rank::Signal
        } else if MINOR.contains(&kind) {
            Rank::Minor
        } else {
            return;
        };
        self.kept.push((rank, entry));
        if self.kept.len() > MOST_MARKS {
            self.thin(entry.time);
        }
    }

    /// Keeps the first of the highest rank in each of half as many equal stretches.
    fn thin(&mut self, now: f64) {
        let start = self.kept[0].1.time;
        let length = (now - start).max(1.0) / (MOST_MARKS / 2) as f64;
        let stretch = |(_, entry): &(Rank, Entry)| ((entry.time - start) / length).floor();
        let mut kept = Vec::new();
        for marks in self.kept.chunk_by(|a, b| stretch(a) == stretch(b)) {
            let mut best = marks.iter().map(|mark| mark.0).filter(|rank| *rank < Rank::Turn).max();
            kept.extend(marks.iter().filter(|(rank, _)| {
                *rank == Rank::Turn || best.take_if(|best| best == rank).is_some()
            }));
        }
        self.kept = kept;
    }

    pub fn truncate(&mut self, cut: f64) {
        self.kept.retain(|(_, entry)| entry.time < cut);
        self.firsts.retain(|(_, time)| *time < cut);
    }
}

impl Debrief {
    /// At most 300 events in the order of their times: each force's first contacts and first shot,
    /// losses, signals, damage, embarking, collisions and comments.
    pub fn marks(&self) -> Vec<Mark> {
        self.marks.kept.iter().map(|(_, entry)| self.tell(entry)).collect()
    }

    pub(super) fn tell(&self, entry: &Entry) -> Mark {
        let phrase = &self.phrases[entry.phrase];
        Mark {
            time: rounded(entry.time, 6),
            event: phrase.kind.name(),
            object: entry.object.map(|number| self.roll.party(number)),
            other: entry.other.map(|number| self.roll.party(number)),
            task: phrase.task,
            reason: phrase.reason.as_deref().map(str::to_owned),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_marks_is_thinned_in_favour_of_losses() {
        let (mut marks, roll) = (Marks::default(), Roll::default());
        for second in 0..20_000 {
            let kind = if second % 1000 == 500 { DESTROYED } else { DAMAGED };
            marks.consider(kind, Entry::new(second.into(), 0, None, None), &roll);
            assert!(marks.kept.len() <= MOST_MARKS);
        }
        assert_eq!(marks.kept.iter().filter(|mark| mark.0 == Rank::Loss).count(), 20);
        assert!(marks.kept.windows(2).all(|pair| pair[1].1.time - pair[0].1.time < 500.0));
    }
}
