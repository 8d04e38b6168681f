//! What the operator has asked of the clock. The loop that owns the clock obeys it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Command, Fault, Value};

/// How fast a run goes. It never changes the result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace(Option<f64>);

impl Pace {
    /// One simulated second per real second.
    pub const REAL_TIME: Self = Self(Some(1.0));
    /// As fast as the machine can.
    pub const MAX: Self = Self(None);

    /// Simulated seconds per real second, or `None` for as fast as possible.
    pub fn factor(self) -> Option<f64> {
        self.0
    }
}

impl FromStr for Pace {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        if text.trim().eq_ignore_ascii_case("max") {
            return Ok(Self::MAX);
        }
        match text.trim().trim_end_matches(['x', 'X', '×']).parse() {
            Ok(factor) if (0.001..=1e6).contains(&factor) => Ok(Self(Some(factor))),
            _ => Err(Fault::new(
                format!("{text:?} is not a speed"),
                "write a factor from 0.001 to 1000000, or max",
            )),
        }
    }
}

impl Serialize for Pace {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.map_or(Value::from("max"), Value::from).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pace {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Value::deserialize(deserializer)?;
        written
            .as_str()
            .map_or_else(|| written.to_string().parse(), str::parse)
            .map_err(Fault::into_serde)
    }
}

/// Whether frames should run, and how fast. It is no part of the simulated state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunControl {
    paused: bool,
    pace: Pace,
    frames_owed: u64,
}

impl Default for RunControl {
    fn default() -> Self {
        Self { paused: false, pace: Pace::REAL_TIME, frames_owed: 0 }
    }
}

impl RunControl {
    /// Whether the clock is stopped.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// How fast the clock runs when it is not stopped.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// Frames that `step` commands have asked for and that have not run yet.
    pub fn frames_owed(&self) -> u64 {
        self.frames_owed
    }

    pub(crate) fn obey(&mut self, command: &Command) {
        match *command {
            Command::Pause => (self.paused, self.frames_owed) = (true, 0),
            Command::Resume => (self.paused, self.frames_owed) = (false, 0),
            Command::Step { frames } => {
                (self.paused, self.frames_owed) = (true, self.frames_owed + u64::from(frames))
            }
            Command::Speed { factor } => self.pace = factor,
            _ => {}
        }
    }

    pub(crate) fn frame_ran(&mut self) {
        self.frames_owed = self.frames_owed.saturating_sub(1);
    }
}
