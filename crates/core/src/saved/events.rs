//! Events, as they are saved. A large run has many, so the usual one is a short list of numbers.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use theatrum_geo::DVec3;

use crate::{Event, EventKind, Handle, Round};

/// Events hold their names for ever, so a file may bring only so many, and only so long.
const MOST_NAMES: usize = 4096;
const LONGEST_NAME: usize = 200;

/// A list of events.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedEvents {
    kinds: Vec<Cow<'static, str>>,
    rows: Vec<Row>,
}

/// Its kind's place among the `kinds`, its object, the other, and the rest.
#[derive(Serialize, Deserialize)]
struct Row(usize, (u64, u32), Option<(u64, u32)>, Option<Box<Details>>);

#[derive(Serialize, Deserialize)]
struct Details {
    task: Option<Cow<'static, str>>,
    reason: Option<Cow<'static, str>>,
    at: Option<DVec3>,
    round: Option<Round>,
}

impl SavedEvents {
    /// These, in their order.
    pub fn of(events: &[Event]) -> Self {
        let mut saved = Self { kinds: Vec::new(), rows: Vec::with_capacity(events.len()) };
        for event in events {
            let known = saved.kinds.iter().position(|known| known == event.kind.name());
            let kind = known.unwrap_or(saved.kinds.len());
            saved.kinds.extend(known.is_none().then(|| event.kind.name().into()));
            let (task, reason, at) = (event.task.map(Cow::from), &event.reason, event.position());
            let details = (task.is_some() || reason.is_some() || at.is_some()).then(|| {
                Box::new(Details { task, reason: reason.clone(), at, round: event.round() })
            });
            saved.rows.push(Row(
                kind,
                event.object.birth(),
                event.other.map(Handle::birth),
                details,
            ));
        }
        saved
    }

    /// The events again.
    pub fn into_events(self) -> impl Iterator<Item = Event> {
        let kinds: Vec<_> = self.kinds.iter().map(|name| EventKind::new(lasting(name))).collect();
        self.rows.into_iter().filter_map(move |Row(kind, object, other, details)| {
            let mut event = kinds.get(kind)?.of(Handle::born(object));
            event.other = other.map(Handle::born);
            if let Some(details) = details {
                let Details { task, reason, at, round } = *details;
                (event.task, event.reason) = (task.as_deref().map(lasting), reason);
                at.into_iter().for_each(|at| _ = event.of_round(at, round));
            }
            Some(event)
        })
    }
}

pub(crate) fn lasting(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if !names.contains(name) && names.len() < MOST_NAMES && name.len() <= LONGEST_NAME {
        names.insert(name.to_owned().leak());
    }
    names.get(name).unwrap_or(&"unknown")
}
