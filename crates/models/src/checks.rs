//! Refusing impossible settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use theatrum_core::Fault;
use theatrum_geo::Length;

/// Nothing that a model measures is larger, and beyond it squares and sums stop being finite.
const HUGE: f64 = 1e9;

/// Each key's value must be above zero.
pub fn positive(settings: &[(&str, f64)]) -> Result<(), Fault> {
    settings.iter().try_for_each(|&(key, value)| {
        require(key, value, (1.0 / HUGE..=HUGE).contains(&value), "above 0")
    })
}

/// Each key's value must be zero or more.
pub fn not_negative(settings: &[(&str, f64)]) -> Result<(), Fault> {
    settings.iter().try_for_each(|&(key, value)| {
        require(key, value, (0.0..=HUGE).contains(&value), "of 0 or more")
    })
}

pub fn at_most(key: &str, value: f64, most: f64, limit: &str) -> Result<(), Fault> {
    if value <= most { Ok(()) } else { Err(impossible(key, value, &format!("of at most {limit}"))) }
}

fn require(key: &str, value: f64, possible: bool, wanted: &str) -> Result<(), Fault> {
    if possible {
        Ok(())
    } else {
        Err(impossible(key, value, &format!("{wanted}, and under a billion")))
    }
}

fn impossible(key: &str, value: f64, wanted: &str) -> Fault {
    Fault::new(format!("{value:?} is impossible for {key:?}"), format!("write a value {wanted}"))
        .under(key)
}

/// For `deserialize_with`: a number that cannot be negative.
pub fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    refuse_negative(f64::deserialize(deserializer)?)
}

/// For `deserialize_with`: a table of such numbers.
pub(crate) fn amounts<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, f64>, D::Error> {
    let amounts = BTreeMap::<String, f64>::deserialize(deserializer)?;
    amounts.values().try_for_each(|amount| refuse_negative(*amount).map(drop)).map(|()| amounts)
}

/// For `deserialize_with`: a length that cannot be negative.
pub fn length<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Length, D::Error> {
    refuse_negative(Length::deserialize(deserializer)?.0).map(Length)
}

fn refuse_negative<E: serde::de::Error>(value: f64) -> Result<f64, E> {
    if value >= 0.0 {
        Ok(value)
    } else {
        Err(Fault::new(format!("{value} is impossible here"), "write 0 or more").into_serde())
    }
}

/// For `deserialize_with`: a chance from 0 to 1.
pub(crate) fn chance<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let chance = f64::deserialize(deserializer)?;
    if (0.0..=1.0).contains(&chance) {
        return Ok(chance);
    }
    Err(Fault::new(format!("{chance} is not a chance"), "write a number from 0 to 1").into_serde())
}
