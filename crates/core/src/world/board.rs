//! What belongs to the run as a whole: signals, names that are yet to come, and its end.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{World, WorldView};
use crate::{Command, EventKind, Force, Handle};

/// Signals and names are in lower case.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Board {
    signals: BTreeSet<String>,
    expected: BTreeSet<String>,
    /// The expected names that are to come from other simulators.
    awaited: BTreeSet<String>,
    ending: Option<String>,
    pub share: Option<Share>,
    /// The names that objects had before they were renamed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub former_names: BTreeMap<String, Handle>,
}

/// An engine's part in a scenario that it shares with others.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// Whether it runs the triggers.
    pub leads: bool,
    /// The forces that other engines simulate, and it does not.
    pub elsewhere: Vec<Force>,
}

impl Board {
    pub fn expect(&mut self, name: &str) {
        self.expected.insert(name.to_lowercase());
    }

    pub fn note_arrival(&mut self, name: &str) {
        if !self.expected.is_empty() {
            self.expected.remove(&name.to_lowercase());
            self.awaited.remove(&name.to_lowercase());
        }
    }
}

impl WorldView {
    /// Whether a signal is raised. It stays so until it is lowered. Names ignore letter case.
    pub fn is_raised(&self, signal: &str) -> bool {
        !self.board.signals.is_empty() && self.board.signals.contains(&signal.to_lowercase())
    }

    /// Whether an object of this name has been [announced](World::expect), and not yet created.
    #[doc(hidden)]
    pub fn expects(&self, name: &str) -> bool {
        !self.board.expected.is_empty() && self.board.expected.contains(&name.to_lowercase())
    }

    /// Whether an object of this name is yet to be discovered on a network.
    #[doc(hidden)]
    pub fn awaits(&self, name: &str) -> bool {
        !self.board.awaited.is_empty() && self.board.awaited.contains(&name.to_lowercase())
    }

    /// This engine's part in the scenario, if it shares it with others.
    #[doc(hidden)]
    pub fn share(&self) -> Option<&Share> {
        self.board.share.as_ref()
    }

    /// The signals that are raised, in lower case.
    pub fn signals(&self) -> impl Iterator<Item = &str> {
        self.board.signals.iter().map(String::as_str)
    }

    pub(super) fn expected_names(&self) -> impl Iterator<Item = &str> {
        self.board.expected.iter().map(String::as_str)
    }

    /// Why the run is over, once a plan or a behaviour has ended it. Whoever steps it should then stop.
    pub fn ending(&self) -> Option<&str> {
        self.board.ending.as_deref()
    }
}

impl World {
    /// Announces an object that is to be created later, so that plans may name it now.
    #[doc(hidden)]
    pub fn expect(&mut self, name: &str) {
        self.obey(Command::Expect { name: name.to_owned() }).expect("any name can be expected");
    }

    /// Announces an object of another simulator, so that plans may name it, and wait for it.
    #[doc(hidden)]
    pub fn await_name(&mut self, name: &str) {
        self.expect(name);
        self.view.board.awaited.insert(name.to_lowercase());
    }

    pub(super) fn set_signal(&mut self, name: &str, is_raised: bool, by: Handle) {
        let signals = &mut self.view.board.signals;
        if !is_raised {
            signals.remove(&name.to_lowercase());
        } else if signals.insert(name.to_lowercase()) {
            self.report(EventKind::SIGNAL, by).reason(name.to_owned());
        }
    }

    pub(super) fn end(&mut self, reason: String, by: Handle) {
        if self.view.board.ending.is_none() {
            self.report(EventKind::ENDED, by).reason(reason.clone());
            self.view.board.ending = Some(reason);
        }
    }
}
