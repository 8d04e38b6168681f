//! What each engine of a shared scenario tells the others, over and over, so that no loss matters.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use theatrum_core::{Command, Pace};

use crate::dis::Application;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::dis) struct Announcement {
    /// A digest of what it loaded.
    pub scenario: u64,
    /// Tells it from an earlier engine with the same numbers.
    pub life: u64,
    pub owns: Vec<String>,
    pub stage: Stage,
    pub frame: u64,
    pub leads: bool,
    pub signals: BTreeMap<String, Latest<bool>>,
    /// Whether the exercise is paused, and its speed.
    pub clock: Option<Latest<(bool, Pace)>>,
    pub ending: Option<String>,
    /// What it asks of others: whom, under which number, and what.
    pub errands: Vec<(Application, u64, Command)>,
    /// For each other engine and life, how many of its errands are done.
    pub done: Vec<(Application, u64, u64)>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(in crate::dis) enum Stage {
    /// It waits for more engines.
    Joining,
    /// It waits only for those that are not ready.
    Ready,
    Running,
    Leaving,
}

/// A value that any engine may change. All come to agree on the change that was counted highest.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(in crate::dis) struct Latest<T> {
    pub count: u64,
    pub by: Application,
    pub value: T,
}

impl<T> Latest<T> {
    pub fn after(earlier: Option<&Self>, by: Application, value: T) -> Self {
        Self { count: earlier.map_or(0, |earlier| earlier.count).saturating_add(1), by, value }
    }

    pub fn supersedes(&self, other: Option<&Self>) -> bool {
        other.is_none_or(|other| (self.count, self.by) > (other.count, other.by))
    }
}
