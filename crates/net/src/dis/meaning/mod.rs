//! What the fields of PDUs mean as neutral state, in both directions.

pub(super) mod condition;
pub(super) mod equipment;
pub(super) mod parts;
pub mod pose;

use theatrum_core::{Force, NetworkId};

pub(super) fn force_of(number: u8) -> Force {
    match number {
        // Each side has ten numbers, which take turns.
        1..=30 => [Force::Neutral, Force::Friendly, Force::Opposing][usize::from(number % 3)],
        _ => Force::Other,
    }
}

pub(super) fn force_number(force: Force) -> u8 {
    match force {
        Force::Other => 0,
        Force::Friendly => 1,
        Force::Opposing => 2,
        Force::Neutral => 3,
    }
}

/// Nothing for the identity that stands for nobody.
pub(crate) fn somebody(id: NetworkId) -> Option<NetworkId> {
    (id != NetworkId::default()).then_some(id)
}

/// A number from the wire that state can hold, or else 0.
pub(super) fn tame(number: f32) -> f64 {
    if number.is_finite() { number.into() } else { 0.0 }
}
