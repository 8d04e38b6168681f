//! Refusing impossible settings.

use theatrum_core::Fault;

/// Nothing that a model measures is larger, and beyond it squares and sums stop being finite.
const HUGE: f64 = 1e9;

/// Each key's value must be above zero.
pub(crate) fn positive(settings: &[(&str, f64)]) -> Result<(), Fault> {
    settings.iter().try_for_each(|&(key, value)| {
        require(key, value, (1.0 / HUGE..=HUGE).contains(&value), "above 0")
    })
}

/// Each key's value must be zero or more.
pub(crate) fn not_negative(settings: &[(&str, f64)]) -> Result<(), Fault> {
    settings.iter().try_for_each(|&(key, value)| {
        require(key, value, (0.0..=HUGE).contains(&value), "of 0 or more")
    })
}

pub(crate) fn at_most(key: &str, value: f64, most: f64, limit: &str) -> Result<(), Fault> {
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
