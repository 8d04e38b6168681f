//! The commands that change the scenario's text, or act on it.

use serde::Deserialize;
use theatrum_core::value::Table;
use theatrum_geo::{Angle, Length, Position};

/// A change to a scenario, and so to its run. Each `object` is a name or a UUID.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    /// Adds an object.
    Add {
        /// Such as `entity` or `route`.
        list: String,
        /// As a scenario writes them. It is given a name if it has none.
        keys: Table,
    },
    /// Moves or turns an object, and a unit's members with it.
    Move {
        /// The object.
        object: String,
        /// Where it goes; for a route or an area, where its first point goes.
        to: Option<Position>,
        /// The way to face.
        heading: Option<Angle>,
        /// Above sea level.
        altitude: Option<Length>,
    },
    /// Moves, inserts or removes one point of a route or an area.
    Reshape {
        /// The object.
        object: String,
        /// The point's number, from 0.
        point: usize,
        /// Where it goes. Without this, it is removed.
        to: Option<Position>,
        /// Whether it is a new point, before the one that has this number.
        #[serde(default)]
        insert: bool,
    },
    /// Renames an object, here and wherever it is named.
    Rename {
        /// The object.
        object: String,
        /// Its new name.
        name: String,
    },
    /// Deletes an object, with its members and what it owns.
    Delete {
        /// The object.
        object: String,
    },
    /// Sets keys, and removes those that are null.
    Change {
        /// The object, or else the scenario itself.
        object: Option<String>,
        /// As a scenario writes them.
        keys: Table,
    },
    /// Replaces text.
    Rewrite {
        /// The object whose text it is, or else the whole scenario.
        object: Option<String>,
        /// TOML.
        text: String,
    },
    /// Adds the objects of a file, or makes it the terrain.
    Import {
        /// Its path within the scenario's folder.
        file: String,
    },
    /// Takes back the last edit.
    Undo,
    /// Makes it again.
    Redo,
    /// Writes the text into the scenario's folder.
    Save {
        /// A file's name, if not the one that it has.
        file: Option<String>,
        /// Whether it may replace a file that has changed, or is another's.
        #[serde(default)]
        overwrite: bool,
    },
    /// Starts a new run of the text.
    Restart {
        /// Whether it starts paused, if not as the clock is now.
        paused: Option<bool>,
    },
}

impl Edit {
    /// The values of `command` that stand for these.
    pub(crate) const NAMES: [&str; 12] = [
        "add", "move", "reshape", "rename", "delete", "change", "rewrite", "import", "undo",
        "redo", "save", "restart",
    ];
}
