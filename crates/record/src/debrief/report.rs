//! A debrief's tables.

use std::collections::BTreeMap;

use serde::Serialize;
use theatrum_core::EventKind;
use utoipa::ToSchema;

use super::log::Topic;
use super::roll::{Number, Party};
use super::strength::Strength;
use super::{DAMAGED, DESTROYED, Debrief};
use crate::rounded;

const MOST_ROWS: usize = 5000;

/// Strengths, and who detected and who hit whom.
#[derive(Serialize, ToSchema)]
#[schema(as = Debrief)]
pub struct DebriefReport {
    /// False while a recording is still being read.
    is_complete: bool,
    /// The simulated time up to which it tells.
    time: f64,
    /// What is left out for want of room.
    notes: Vec<String>,
    strength: Vec<Strength>,
    /// Those between forces, in the order of their first times.
    detections: Vec<Detection>,
    /// In the order of their first times.
    engagements: Vec<Engagement>,
}

/// One object's detections of another.
#[derive(Serialize, ToSchema)]
struct Detection {
    by: Party,
    of: Party,
    first: f64,
    /// How often it was found, the first time included.
    count: u32,
}

/// What one object's fire did to another.
#[derive(Serialize, ToSchema)]
struct Engagement {
    /// Null for harm with no known cause.
    by: Option<Party>,
    /// Null for fire at a place.
    at: Option<Party>,
    #[serde(flatten)]
    score: Score,
}

#[derive(Clone, Copy, Default, Serialize, ToSchema)]
struct Score {
    /// The time of the first shot, hit or harm.
    first: f64,
    shots: u32,
    /// Direct hits. A blast can do harm without one.
    hits: u32,
    /// How often it did harm short of destruction.
    damaged: u32,
    /// When it destroyed the target, if it did.
    destroyed: Option<f64>,
}

impl Debrief {
    /// Works out the tables. In a large run that takes a while, so do it on a clone.
    pub fn report(&self) -> DebriefReport {
        let mut notes = self.notes();
        DebriefReport {
            is_complete: self.is_complete,
            time: rounded(self.time.unwrap_or_default(), 6),
            strength: self.strengths.by_force(),
            detections: self.detections(&mut notes),
            engagements: self.engagements(&mut notes),
            notes,
        }
    }

    fn detections(&self, notes: &mut Vec<String>) -> Vec<Detection> {
        let (mut rows, mut places) = (Vec::new(), BTreeMap::new());
        let mut is_cut = false;
        for entry in self.entries(Topic::Contact) {
            let Some(pair) = entry.object.zip(entry.other) else { continue };
            if rows.len() < MOST_ROWS {
                places.entry(pair).or_insert_with(|| {
                    let (by, of) = (self.roll.party(pair.0), self.roll.party(pair.1));
                    rows.push(Detection { by, of, first: rounded(entry.time, 6), count: 0 });
                    rows.len() - 1
                });
            }
            match places.get(&pair) {
                Some(place) => rows[*place].count += 1,
                None => is_cut = true,
            }
        }
        notes.extend(is_cut.then(|| format!("Only the first {MOST_ROWS} detections are listed.")));
        rows
    }

    fn engagements(&self, notes: &mut Vec<String>) -> Vec<Engagement> {
        let mut scores: BTreeMap<(Option<Number>, Option<Number>), Score> = BTreeMap::new();
        for entry in self.entries(Topic::Shot).chain(self.entries(Topic::Harm)) {
            let (kind, time) = (self.phrases[entry.phrase].kind, rounded(entry.time, 6));
            let pair = match kind {
                _ if kind == DAMAGED || kind == DESTROYED => {
                    // Its members' rows tell who did it.
                    if entry.object.is_some_and(|object| self.roll[object].is_unit()) {
                        continue;
                    }
                    (entry.other, entry.object)
                }
                _ if kind == EventKind::FIRED || kind == EventKind::DETONATED => {
                    (entry.object, entry.other)
                }
                _ => continue,
            };
            let score = scores.entry(pair).or_insert(Score { first: time, ..Score::default() });
            score.first = score.first.min(time);
            score.shots += u32::from(kind == EventKind::FIRED);
            score.hits += u32::from(kind == EventKind::DETONATED);
            score.damaged += u32::from(kind == DAMAGED);
            score.destroyed = score.destroyed.or((kind == DESTROYED).then_some(time));
        }
        let mut rows: Vec<_> = scores.into_iter().collect();
        rows.sort_by(|a, b| a.1.first.total_cmp(&b.1.first));
        if rows.len() > MOST_ROWS {
            let all = rows.len();
            notes.push(format!(
                "Only {MOST_ROWS} of {all} engagements are listed: the first kills."
            ));
            rows.sort_by_key(|(_, score)| score.destroyed.is_none());
            rows.truncate(MOST_ROWS);
            rows.sort_by(|a, b| a.1.first.total_cmp(&b.1.first));
        }
        let party = |number: Option<Number>| number.map(|number| self.roll.party(number));
        let row = |((by, at), score)| Engagement { by: party(by), at: party(at), score };
        rows.into_iter().map(row).collect()
    }
}
