//! Reading and writing a position through serde.

use std::fmt;

use glam::DVec3;
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::coordinates::{self, Axis};
use super::position::Form;
use super::{Height, InputError, Length, Position};
use crate::{Geodetic, LatLon, LocalPoint};

const KEYS: &[&str] = &["lat", "lon", "east", "north", "x", "y", "z", "at", "alt", "agl"];

/// Below the deepest trench.
const LOWEST: f64 = -12_000.0;
/// Beyond the Moon.
const HIGHEST: f64 = 5e8;
/// Half way round the Earth.
const FARTHEST: f64 = 2e7;

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut entries, height) = match self.0 {
            Form::Geographic(at, height) => (vec![("lat", at.lat), ("lon", at.lon)], height),
            Form::Local(at, height) => (vec![("east", at.east), ("north", at.north)], height),
            Form::Geocentric(at) => (vec![("x", at.x), ("y", at.y), ("z", at.z)], Height::Surface),
        };
        match height {
            Height::Surface => {}
            Height::AboveSea(metres) => entries.push(("alt", metres)),
            Height::AboveGround(metres) => entries.push(("agl", metres)),
        }
        serializer.collect_map(entries)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
        deserializer.deserialize_any(PositionVisitor)
    }
}

struct PositionVisitor;

impl<'de> Visitor<'de> for PositionVisitor {
    type Value = Position;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a position such as \"43.672, 7.2\" or { lat = 43.672, lon = 7.2 }")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Position, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Position, A::Error> {
        let mut table = Table::default();
        while let Some(key) = map.next_key_seed(Key)? {
            if table.keys().any(|seen| seen == key) {
                return Err(de::Error::duplicate_field(key));
            }
            let value = match key {
                "at" => {
                    table.at = Some(map.next_value_seed(Pair)?);
                    continue;
                }
                "lat" => map.next_value_seed(Axis::Latitude)?,
                "lon" => map.next_value_seed(Axis::Longitude)?,
                _ => map.next_value::<Length>()?.0,
            };
            (table.numbers[table.count], table.count) = ((key, value), table.count + 1);
        }
        table.position().map_err(de::Error::custom)
    }
}

/// The entries of a position's table, before they are checked against each other.
#[derive(Default)]
struct Table {
    at: Option<LatLon>,
    /// No key comes twice, so there is room.
    numbers: [(&'static str, f64); KEYS.len()],
    count: usize,
}

impl Table {
    fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.at
            .map(|_| "at")
            .into_iter()
            .chain(self.numbers[..self.count].iter().map(|(key, _)| *key))
    }

    fn get(&self, wanted: &str) -> Option<f64> {
        self.numbers[..self.count].iter().find(|(key, _)| *key == wanted).map(|(_, value)| *value)
    }

    fn position(&self) -> Result<Position, InputError> {
        let height = self.height()?;
        let place = || self.keys().filter(|key| !["alt", "agl"].contains(key));
        let values = ["lat", "lon", "east", "north", "x", "y", "z"].map(|key| self.get(key));
        match (place().count(), self.at, values) {
            (1, Some(at), _) => Ok(Position::new(at, height)),
            (2, _, [Some(lat), Some(lon), ..]) => {
                Ok(Position::new(coordinates::checked(lat, lon)?, height))
            }
            (2, _, [_, _, Some(east), Some(north), ..]) => {
                local(LocalPoint { east, north }, height)
            }
            (3, _, [.., Some(x), Some(y), Some(z)]) => geocentric(DVec3::new(x, y, z), height),
            _ => Err(InputError::new(
                match &place().collect::<Vec<_>>()[..] {
                    [] => "this position does not say where it is".to_owned(),
                    [key] => format!("`{key}` alone is not a position"),
                    keys => format!("`{}` do not make one position", keys.join("`, `")),
                },
                "give `lat` and `lon`, or `east` and `north`, or `x`, `y` and `z`, or `at`",
            )),
        }
    }

    fn height(&self) -> Result<Height, InputError> {
        let checked = |metres: f64| {
            if (LOWEST..=HIGHEST).contains(&metres) {
                return Ok(metres);
            }
            Err(InputError::new(
                format!("a height of {metres:?} m is out of range"),
                format!("give one from {} km to {} km", LOWEST / 1e3, HIGHEST / 1e3),
            ))
        };
        match (self.get("alt"), self.get("agl")) {
            (None, None) => Ok(Height::Surface),
            (Some(alt), None) => checked(alt).map(Height::AboveSea),
            (None, Some(agl)) => checked(agl).map(Height::AboveGround),
            (Some(_), Some(_)) => Err(InputError::new(
                "this position has both `alt` and `agl`",
                "keep `alt` for a height above sea level, or `agl` for one above the ground",
            )),
        }
    }
}

fn local(offset: LocalPoint, height: Height) -> Result<Position, InputError> {
    if libm::hypot(offset.east, offset.north) > FARTHEST {
        return Err(InputError::new(
            format!(
                "{:?} m east, {:?} m north is over half way round the Earth",
                offset.east, offset.north
            ),
            format!(
                "stay within {} km of the theater's centre, or give `lat` and `lon`",
                FARTHEST / 1e3
            ),
        ));
    }
    Ok(Position::local(offset, height))
}

fn geocentric(position: DVec3, height: Height) -> Result<Position, InputError> {
    if height != Height::Surface {
        return Err(InputError::new(
            "`x`, `y` and `z` already fix the height",
            "remove `alt` or `agl`",
        ));
    }
    let alt = Geodetic::from_geocentric(position).alt;
    if !(LOWEST..=HIGHEST).contains(&alt) {
        let whereabouts = if alt < 0.0 { "deep inside the Earth" } else { "beyond the Moon" };
        return Err(InputError::new(
            format!("`x`, `y` and `z` give a point {whereabouts}"),
            "they are metres from the Earth's centre; for metres from the theater's centre, give \
             `east` and `north`",
        ));
    }
    Ok(Position::geocentric(position))
}

// Each key and value has its own visitor, so that a format with lines can blame the right one.

/// One of [`KEYS`], in any letter case.
struct Key;

impl<'de> DeserializeSeed<'de> for Key {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'static str, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key of a position")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<&'static str, E> {
        let known = KEYS.iter().find(|key| key.eq_ignore_ascii_case(text));
        known.copied().ok_or_else(|| E::unknown_field(text, KEYS))
    }
}

/// The text under `at`.
struct Pair;

impl<'de> DeserializeSeed<'de> for Pair {
    type Value = LatLon;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<LatLon, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for Pair {
    type Value = LatLon;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text such as \"43.672, 7.2\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<LatLon, E> {
        coordinates::parse_pair(text).map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for Axis {
    type Value = f64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<f64, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for Axis {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("degrees, as a number or as text")
    }

    fn visit_f64<E: de::Error>(self, degrees: f64) -> Result<f64, E> {
        Ok(degrees)
    }

    fn visit_i64<E: de::Error>(self, degrees: i64) -> Result<f64, E> {
        Ok(degrees as f64)
    }

    fn visit_u64<E: de::Error>(self, degrees: u64) -> Result<f64, E> {
        Ok(degrees as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        coordinates::parse_single(text, self).map_err(E::custom)
    }
}
