//! Numbers with units.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::number::{NumberFault, parse_number, split_number};
use super::units::{Kind, Unit};
use super::{InputError, plain};

macro_rules! quantity {
    ($(#[$doc:meta])* $name:ident, $kind:expr) => {
        $(#[$doc])*
        ///
        /// It is read from a number in that unit or from text with any unit of its kind, and is
        /// written as a number.
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
        #[serde(transparent)]
        pub struct $name(pub f64);

        impl FromStr for $name {
            type Err = InputError;

            fn from_str(text: &str) -> Result<$name, InputError> {
                parse(text, $kind).map($name)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<$name, D::Error> {
                deserializer.deserialize_any(QuantityVisitor($kind)).map($name)
            }
        }
    };
}

quantity!(
    /// A length in metres, such as `"3000 ft"` or `"12 NM"`.
    Length, Kind::Length
);
quantity!(
    /// A span of time in seconds, such as `"2 min"` or `"1 h 30 min"`.
    Seconds, Kind::Time
);
quantity!(
    /// A speed in metres a second, such as `"36 km/h"` or `"20 kt"`.
    Speed, Kind::Speed
);
quantity!(
    /// An acceleration in metres a second squared, such as `"1.5 g"`.
    Acceleration, Kind::Acceleration
);
quantity!(
    /// An angle in degrees, such as `"90°"` or `"1600 mil"` (6400 to the circle).
    Angle, Kind::Angle
);
quantity!(
    /// A rate of turn in degrees a second, such as `"3 deg/s"`.
    TurnRate, Kind::TurnRate
);

/// Reads a bare number, or amounts in ever smaller units that add up, under one sign.
fn parse(typed: &str, kind: Kind) -> Result<f64, InputError> {
    let unreadable =
        || InputError::new(format!("{typed:?} is not {}", kind.noun()), kind.how_to_write());
    let text = plain(typed)?;
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(&text).trim_start();
    if ["nan", "inf", "∞"].iter().any(|word| rest.starts_with(word)) {
        return Err(not_finite(format_args!("{typed:?}"), kind));
    }

    let mut total = 0.0;
    let mut previous: Option<Unit> = None;
    loop {
        let (number, after) = split_number(rest);
        let amount = parse_number(number).map_err(|fault| match fault {
            NumberFault::AmbiguousComma => ambiguous_comma(typed, number),
            NumberFault::Malformed => unreadable(),
        })?;
        let (name, after) = split_unit(after);
        if name.is_empty() && after.is_empty() && previous.is_none() {
            total = amount;
            break;
        }
        if !name.starts_with(|c: char| c.is_alphabetic() || "°'\"".contains(c)) {
            return Err(unreadable());
        }
        let unit = Unit::parse(name, kind, typed)?;
        if previous.is_some_and(|previous| !unit.is_smaller_than(previous)) {
            return Err(unreadable());
        }
        total += unit.to_base(amount);
        if after.is_empty() {
            break;
        }
        (previous, rest) = (Some(unit), after);
    }
    if total.is_finite() {
        Ok(sign * total)
    } else {
        Err(not_finite(format_args!("{typed:?}"), kind))
    }
}

/// Splits text after the unit's name that it starts with. The 2 of `m/s2` belongs to the name.
fn split_unit(text: &str) -> (&str, &str) {
    let is_square = text.contains('/') && text.ends_with('2');
    let searched = if is_square { &text[..text.len() - 1] } else { text };
    let end = searched.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len());
    let name = &text[..end];
    // In "1 h .5 min" the point starts the next number.
    let end = if end < text.len() && name.ends_with(['.', ',']) { end - 1 } else { end };
    (text[..end].trim(), &text[end..])
}

fn ambiguous_comma(typed: &str, number: &str) -> InputError {
    let with = |spelling: &str| typed.trim().replacen(number, spelling, 1);
    // "3.000" would look like three thousand to the same people who might mean 3 by "3,000".
    let decimal = number.replace(',', ".");
    let decimal = decimal.trim_end_matches('0').trim_end_matches('.');
    InputError::new(
        format!("the comma in {typed:?} could mark thousands or decimals"),
        format!("write {:?} or {:?}", with(&number.replace(',', "")), with(decimal)),
    )
}

fn not_finite(value: impl fmt::Display, kind: Kind) -> InputError {
    InputError::new(format!("{value} is not a finite number"), kind.how_to_write())
}

struct QuantityVisitor(Kind);

impl de::Visitor<'_> for QuantityVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, units) = (self.0.noun(), self.0.usual_units());
        write!(f, "{noun}: a number in {}, or text such as \"5 {}\"", units[0], units[1])
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f64, E> {
        if value.is_finite() { Ok(value) } else { Err(E::custom(not_finite(value, self.0))) }
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        parse(text, self.0).map_err(E::custom)
    }
}
