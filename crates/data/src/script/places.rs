//! Writing positions.

use theatrum_core::value::{self, Table, Value, json, same_key};
use theatrum_geo::{Height, LatLon, LocalPoint};

/// A new position, to about a centimetre.
pub fn position_at(at: LatLon, height: Height) -> Value {
    let mut position = json!({ "lat": rounded(at.lat, 1e7), "lon": rounded(at.lon, 1e7) });
    shift(&mut position, at, height, at);
    position
}

/// Moves a written position. One in metres from the `centre` stays so, and keeps its height unless
/// it is given one.
pub fn shift(position: &mut Value, to: LatLon, height: Height, centre: LatLon) {
    let mut table = position.as_object().cloned().unwrap_or_default();
    if ["east", "north"].iter().any(|key| value::entry(&table, key).is_some()) {
        let LocalPoint { east, north } = LocalPoint::from_lat_lon(to, centre);
        put(&mut table, [("east", rounded(east, 1e2)), ("north", rounded(north, 1e2))]);
    } else if position.is_string() && height == Height::Surface {
        return *position = format!("{}, {}", rounded(to.lat, 1e7), rounded(to.lon, 1e7)).into();
    } else {
        table.retain(|key, _| !["at", "x", "y", "z"].iter().any(|other| same_key(key, other)));
        put(&mut table, [("lat", rounded(to.lat, 1e7)), ("lon", rounded(to.lon, 1e7))]);
    }
    let given = match height {
        Height::Surface => None,
        Height::AboveSea(metres) => Some(("alt", metres)),
        Height::AboveGround(metres) => Some(("agl", metres)),
    };
    if let Some((key, metres)) = given {
        let is_rival = |old: &str| ["alt", "agl", "altitude"].iter().any(|one| same_key(old, one));
        table.retain(|old, _| same_key(old, key) || !is_rival(old));
        put(&mut table, [(key, rounded(metres, 1e2))]);
    }
    *position = table.into();
}

fn put<const N: usize>(table: &mut Table, fields: [(&str, Value); N]) {
    value::merge(table, &fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect());
}

fn rounded(number: f64, steps_in_one: f64) -> Value {
    let number = (number * steps_in_one).round() / steps_in_one;
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}
