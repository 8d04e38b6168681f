//! Components, and those that the engine itself relies on.

mod appearance;
mod kinematics;
mod shape;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use appearance::{Appearance, Colour};
pub use kinematics::Kinematics;
pub use shape::{Shape, Vertex};

/// A piece of an object's state. Any plain serialisable type is one, once it is
/// registered.
pub trait Component: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Component for T {}

/// How badly an entity is damaged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Damage {
    /// Whole.
    #[default]
    None,
    /// Marked, but working.
    Slight,
    /// Badly hurt.
    Moderate,
    /// Out of action.
    Destroyed,
}

impl Damage {
    /// The name used in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Slight => "slight",
            Self::Moderate => "moderate",
            Self::Destroyed => "destroyed",
        }
    }
}
