//! The commands that move through a run's time, and their OpenAPI schemas.

use serde::Deserialize;
use theatrum_core::Fault;
use theatrum_core::value::{Value, json};
use theatrum_geo::Seconds;

use crate::command_schema::{command, typed};

/// In characters.
const LONGEST_NAME: usize = 100;

/// A move to another time, or a change to the bookmarks.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Travel {
    /// Goes to a time in a replay, which stays paused or playing.
    Seek {
        /// Since the start.
        time: Seconds,
    },
    /// Takes a live run to an earlier time, and pauses it.
    Rewind {
        /// Since the start.
        time: Seconds,
        /// A kept branch, on which any time up to its end may be chosen.
        branch: Option<u32>,
        /// Whether that branch's later commands are given again at their frames.
        #[serde(default)]
        repeat_orders: bool,
    },
    /// Names a time. One of the same name is replaced.
    Bookmark {
        /// Not blank, and of at most 100 characters.
        name: String,
        /// The present by default.
        time: Option<Seconds>,
    },
    /// Removes a bookmark.
    RemoveBookmark {
        /// Its name.
        name: String,
    },
}

impl Travel {
    /// The values of `command` that stand for these.
    pub(crate) const NAMES: [&str; 4] = ["seek", "rewind", "bookmark", "remove-bookmark"];

    /// Refuses what is wrong in any run.
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let Self::Bookmark { name, .. } = self else { return Ok(()) };
        let cause = match name.trim() {
            "" => "the bookmark's name is blank",
            _ if name.chars().count() > LONGEST_NAME => "the bookmark's name is too long",
            _ => return Ok(()),
        };
        Err(Fault::new(cause, format!("give it 1 to {LONGEST_NAME} characters")).under("name"))
    }

    /// The time until which it would have a branch's commands given again.
    pub(crate) fn last_repeat(&self, timeline: &super::Timeline) -> Option<f64> {
        let Self::Rewind { branch, repeat_orders: true, .. } = self else { return None };
        let kept = timeline.branches.iter().find(|kept| Some(kept.number) == *branch);
        Some(kept.map_or(timeline.end, |kept| kept.end))
    }

    pub(crate) fn schemas() -> Vec<Value> {
        let time =
            typed(json!(["number", "string"]), "Seconds since the start, or text with a unit.");
        let name = typed(json!("string"), "The bookmark's name.");
        vec![
            command("seek", &["time"], json!({ "time": time })),
            command(
                "rewind",
                &["time"],
                json!({
                    "time": time,
                    "branch": typed(json!("integer"), "A kept branch. By default, the one that is running."),
                    "repeat_orders": typed(json!("boolean"), "Whether its later commands are given again."),
                }),
            ),
            command("bookmark", &["name"], json!({ "name": name, "time": time })),
            command("remove-bookmark", &["name"], json!({ "name": name })),
        ]
    }
}
