//! Events in 24 bytes each.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use theatrum_core::EventKind;

use super::roll::Number;

const ENTRIES_A_PAGE: usize = 4096;
/// A log holds about half a million entries, in 12 MiB.
const MOST_PAGES: usize = 128;
const MOST_PHRASES: usize = 20_000;
/// In characters.
const LONGEST_REASON: usize = 200;

/// Each has a log of its own, so that a flood of one cannot crowd out another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Other,
    OwnContact,
    Contact,
    Shot,
    Harm,
}

impl Topic {
    /// In the order in which they are told within one frame.
    pub const ALL: [Self; 5] =
        [Self::Other, Self::OwnContact, Self::Contact, Self::Shot, Self::Harm];

    pub fn words(self) -> &'static str {
        match self {
            Self::Other => "Tasks and other events",
            Self::OwnContact => "Detections within a force",
            Self::Contact => "Detections between forces",
            Self::Shot => "Shots and hits",
            Self::Harm => "The causes of damage",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub time: f64,
    pub phrase: u32,
    pub object: Option<Number>,
    pub other: Option<Number>,
}

impl Entry {
    pub fn new(time: f64, phrase: u32, object: Option<Number>, other: Option<Number>) -> Self {
        Self { time, phrase, object, other }
    }
}

/// Entries in the order of their times.
#[derive(Clone, Default)]
pub(super) struct Log {
    pages: Vec<Arc<Vec<Entry>>>,
    full_since: Option<f64>,
}

impl Log {
    pub fn push(&mut self, entry: Entry) {
        let pages = self.pages.len();
        match self.pages.last_mut() {
            Some(page) if page.len() < ENTRIES_A_PAGE => Arc::make_mut(page).push(entry),
            _ if pages < MOST_PAGES => self.pages.push(Arc::new(vec![entry])),
            _ => _ = self.full_since.get_or_insert(entry.time),
        }
    }

    /// The time of the first entry for which there was no room.
    pub fn full_since(&self) -> Option<f64> {
        self.full_since
    }

    pub fn truncate(&mut self, cut: f64) {
        self.full_since.take_if(|since| *since >= cut);
        self.pages.retain(|page| page[0].time < cut);
        if let Some(page) = self.pages.last_mut() {
            Arc::make_mut(page).retain(|entry| entry.time < cut);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.pages.iter().flat_map(|page| page.iter())
    }
}

/// What an event says, apart from when and of whom.
#[derive(Clone)]
pub(super) struct Phrase {
    pub kind: EventKind,
    pub task: Option<&'static str>,
    pub reason: Option<Arc<str>>,
}

type Reasons = BTreeMap<Arc<str>, u32>;

/// Each phrase once, under a number.
#[derive(Clone, Default)]
pub(super) struct Phrases {
    all: Vec<Phrase>,
    numbers: BTreeMap<(EventKind, Option<&'static str>), Reasons>,
}

impl Phrases {
    /// Once there are too many, new reasons are dropped.
    pub fn number(
        &mut self,
        kind: EventKind,
        task: Option<&'static str>,
        reason: Option<&str>,
    ) -> u32 {
        let reasons = self.numbers.entry((kind, task)).or_default();
        let reason = reason.unwrap_or_default();
        let end = reason.char_indices().nth(LONGEST_REASON).map_or(reason.len(), |(at, _)| at);
        let mut reason = &reason[..end];
        if self.all.len() >= MOST_PHRASES && !reasons.contains_key(reason) {
            reason = "";
        }
        if let Some(number) = reasons.get(reason) {
            return *number;
        }
        let (number, reason) = (self.all.len() as u32, Arc::<str>::from(reason));
        reasons.insert(reason.clone(), number);
        self.all.push(Phrase { kind, task, reason: Some(reason).filter(|text| !text.is_empty()) });
        number
    }
}

impl Index<u32> for Phrases {
    type Output = Phrase;

    fn index(&self, number: u32) -> &Phrase {
        &self.all[number as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_says_since_when_and_has_room_again_after_a_rewind() {
        let (mut log, most) = (Log::default(), MOST_PAGES * ENTRIES_A_PAGE);
        (0..most + 9).for_each(|time| log.push(Entry::new(time as f64, 0, None, None)));
        assert_eq!((log.iter().count(), log.full_since()), (most, Some(most as f64)));
        assert_eq!(size_of::<Entry>(), 24);

        let kept = log.clone();
        log.truncate(5000.0);
        log.push(Entry::new(5000.0, 1, None, None));
        assert_eq!((log.iter().count(), log.full_since()), (5001, None));
        assert!(kept.iter().all(|entry| entry.phrase == 0));
    }

    #[test]
    fn reasons_are_bounded_in_length_and_number() {
        let mut phrases = Phrases::default();
        let mut say = |text: &str| phrases.number(EventKind::COMMENT, None, Some(text));
        let long = say(&"é".repeat(5000));
        let last = (0..2 * MOST_PHRASES).map(|number| say(&number.to_string())).max().unwrap();
        assert_eq!(phrases[long].reason.as_ref().unwrap().chars().count(), LONGEST_REASON);
        assert_eq!((last as usize, &phrases[last].reason), (MOST_PHRASES, &None));
    }
}
