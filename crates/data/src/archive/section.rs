//! Telling the kinds of TOML file apart.

use serde::{Deserialize, Serialize};
use theatrum_core::value::{self, Table};

/// What a TOML file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    /// What one kind of object is made of.
    Definition,
    /// Objects with their plans.
    Scenario,
    /// A terrain with its objectives.
    Theater,
    /// Static objects that objectives can share.
    Group,
    /// The configuration file.
    Config,
}

impl Section {
    /// All five.
    pub const ALL: [Self; 5] =
        [Self::Definition, Self::Scenario, Self::Theater, Self::Group, Self::Config];

    /// Its name in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Definition => "definition",
            Self::Scenario => "scenario",
            Self::Theater => "theater",
            Self::Group => "group",
            Self::Config => "configuration",
        }
    }

    /// What the folder says, where it is one of the three with a meaning.
    pub(super) fn of_address(address: &str) -> Option<Self> {
        match address.split_once(':')?.1.split_once('.')?.0.to_lowercase().as_str() {
            "scenarios" => Some(Self::Scenario),
            "theaters" => Some(Self::Theater),
            "groups" => Some(Self::Group),
            _ => None,
        }
    }

    /// What the keys say. A theater reads as a scenario, whose keys include its own.
    pub(super) fn of_keys(table: &Table) -> Self {
        let has = |keys: &[&str]| keys.iter().any(|key| value::entry(table, key).is_some());
        if has(&[
            "entity",
            "unit",
            "waypoint",
            "route",
            "area",
            "objective",
            "trigger",
            "terrain",
            "dis",
            "hla",
        ]) {
            Self::Scenario
        } else if has(&[
            "extends",
            "type",
            "matches",
            "members",
            "components",
            "sensors",
            "controllers",
            "actuators",
        ]) {
            Self::Definition
        } else if has(&["feature"]) {
            Self::Group
        } else if has(&["cache"]) {
            Self::Config
        } else if has(&["name", "duration", "seed", "rate"]) || has(&crate::config::Shared::KEYS) {
            Self::Scenario
        } else {
            Self::Definition
        }
    }
}
