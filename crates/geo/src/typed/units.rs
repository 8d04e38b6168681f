//! The names of units, and what each is worth.

use super::InputError;

/// What a unit measures.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Length,
    Time,
    Speed,
    Acceleration,
    Angle,
    TurnRate,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Length => "a length",
            Kind::Time => "a time",
            Kind::Speed => "a speed",
            Kind::Acceleration => "an acceleration",
            Kind::Angle => "an angle",
            Kind::TurnRate => "a rate of turn",
        }
    }

    /// The units to offer, starting with the one that a bare number is in.
    pub fn usual_units(self) -> &'static [&'static str] {
        match self {
            Kind::Length => &["m", "km", "ft", "mi", "NM"],
            Kind::Time => &["s", "ms", "min", "h", "d"],
            Kind::Speed => &["m/s", "km/h", "kt", "mph", "ft/min"],
            Kind::Acceleration => &["m/s2", "ft/s2", "kt/s", "g"],
            Kind::Angle => &["deg", "rad", "mil"],
            Kind::TurnRate => &["deg/s", "deg/min", "rad/s", "rpm"],
        }
    }

    /// The remedy that fits any fault.
    pub fn how_to_write(self) -> String {
        let units = self.usual_units();
        format!("write a number in {}, or a number and one of {}", units[0], units.join(", "))
    }

    fn per_time(self) -> Option<Kind> {
        match self {
            Kind::Length => Some(Kind::Speed),
            Kind::Speed => Some(Kind::Acceleration),
            Kind::Angle => Some(Kind::TurnRate),
            _ => None,
        }
    }
}

/// A unit's worth in base units. It is a fraction so that 36 km/h comes to exactly 10 m/s.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    kind: Kind,
    times: f64,
    over: f64,
}

const fn unit(kind: Kind, times: f64, over: f64) -> Unit {
    Unit { kind, times, over }
}

/// Every name is also read with a plural `s`. Rates such as `km/h` are put together from these.
const UNITS: &[(Unit, &[&str])] = &[
    (unit(Kind::Length, 1.0, 1.0), &["m", "metre", "meter"]),
    (unit(Kind::Length, 1000.0, 1.0), &["km", "kilometre", "kilometer"]),
    (unit(Kind::Length, 1.0, 100.0), &["cm", "centimetre", "centimeter"]),
    (unit(Kind::Length, 1.0, 1000.0), &["mm", "millimetre", "millimeter"]),
    (unit(Kind::Length, 3048.0, 1e4), &["ft", "foot", "feet", "'"]),
    (unit(Kind::Length, 254.0, 1e4), &["in", "inch", "inches", "\""]),
    (unit(Kind::Length, 9144.0, 1e4), &["yd", "yard"]),
    (unit(Kind::Length, 1_609_344.0, 1000.0), &["mi", "mile"]),
    (unit(Kind::Length, 1852.0, 1.0), &["nm", "nmi", "nauticalmile"]),
    (unit(Kind::Time, 1.0, 1.0), &["s", "sec", "second"]),
    (unit(Kind::Time, 1.0, 1000.0), &["ms", "msec", "millisecond"]),
    (unit(Kind::Time, 60.0, 1.0), &["min", "minute"]),
    (unit(Kind::Time, 3600.0, 1.0), &["h", "hr", "hour"]),
    (unit(Kind::Time, 86_400.0, 1.0), &["d", "day"]),
    (unit(Kind::Speed, 1.0, 1.0), &["mps"]),
    (unit(Kind::Speed, 1000.0, 3600.0), &["kph", "kmh", "kmph"]),
    (unit(Kind::Speed, 1852.0, 3600.0), &["kt", "kn", "knot"]),
    (unit(Kind::Speed, 1_609_344.0, 3.6e6), &["mph"]),
    (unit(Kind::Speed, 3048.0, 1e4), &["fps"]),
    (unit(Kind::Speed, 3048.0, 6e5), &["fpm"]),
    (unit(Kind::Acceleration, 980_665.0, 1e5), &["g"]),
    (unit(Kind::Angle, 1.0, 1.0), &["deg", "degree", "°"]),
    (unit(Kind::Angle, 1.0, 60.0), &["arcmin", "'"]),
    (unit(Kind::Angle, 1.0, 3600.0), &["arcsec", "\""]),
    (unit(Kind::Angle, 180.0, std::f64::consts::PI), &["rad", "radian"]),
    (unit(Kind::Angle, 0.18, std::f64::consts::PI), &["mrad", "milliradian"]),
    (unit(Kind::Angle, 360.0, 6400.0), &["mil"]),
    (unit(Kind::TurnRate, 1.0, 1.0), &["dps"]),
    (unit(Kind::TurnRate, 6.0, 1.0), &["rpm"]),
];

impl Unit {
    /// Reads the lower-case name of a unit of the wanted kind. `typed` is quoted in errors.
    pub fn parse(name: &str, wanted: Kind, typed: &str) -> Result<Unit, InputError> {
        let cause = match Unit::compound(name, wanted) {
            Some(unit) if unit.kind == wanted => return Ok(unit),
            Some(unit) => format!("{typed:?} is {}, not {}", unit.kind.noun(), wanted.noun()),
            None => format!("unknown unit {name:?} in {typed:?}"),
        };
        Err(InputError::new(
            cause,
            match nearest_name(name, wanted) {
                Some(nearest) => format!("did you mean {nearest:?}?"),
                None => wanted.how_to_write(),
            },
        ))
    }

    pub fn to_base(self, amount: f64) -> f64 {
        amount * self.times / self.over
    }

    pub fn is_smaller_than(self, other: Unit) -> bool {
        self.to_base(1.0) < other.to_base(1.0)
    }

    /// A unit followed by any number of divisions by a time.
    fn compound(name: &str, wanted: Kind) -> Option<Unit> {
        let name = name.trim_end_matches('.').replace(" per ", "/").replace(' ', "");
        let mut parts = name.split('/');
        let mut unit = Unit::simple(parts.next()?, wanted)?;
        for part in parts {
            let squared =
                ["^2", "²", "2", "squared"].iter().find_map(|mark| part.strip_suffix(mark));
            let time = Unit::simple(squared.unwrap_or(part), Kind::Time)?;
            if time.kind != Kind::Time {
                return None;
            }
            for _ in 0..if squared.is_some() { 2 } else { 1 } {
                unit = Unit {
                    kind: unit.kind.per_time()?,
                    times: unit.times * time.over,
                    over: unit.over * time.times,
                };
            }
        }
        Some(unit)
    }

    /// `preferred` settles whether a prime means feet or minutes of arc.
    fn simple(name: &str, preferred: Kind) -> Option<Unit> {
        let named = |name: &str| {
            let matches = UNITS.iter().filter(|(_, names)| names.contains(&name));
            matches.map(|(unit, _)| *unit).min_by_key(|unit| unit.kind != preferred)
        };
        named(name).or_else(|| named(name.strip_suffix('s')?))
    }
}

/// The unit of a kind that an unknown name most resembles, if it resembles any.
fn nearest_name(name: &str, kind: Kind) -> Option<&'static str> {
    if Unit::compound(name, kind).is_some() {
        return None;
    }
    let others = UNITS.iter().filter(|(unit, _)| unit.kind == kind).flat_map(|(_, names)| *names);
    (kind.usual_units().iter().chain(others))
        .map(|known| (strsim::damerau_levenshtein(name, &known.to_lowercase()), *known))
        .filter(|(edits, known)| *edits <= 2 && *edits < known.chars().count())
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, known)| known)
}
