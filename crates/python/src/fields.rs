//! What can be read of any object, under the names that tracks and the HTTP API use.

use serde::Deserialize;
use theatrum::geo::{DVec3, LatLon, LocalFrame, LocalPoint, Surface};
use theatrum::{Damage, Kinematics, Object, Value, WorldView, json};
use theatrum_geo::{geocentric_from_normal, normal_at};

/// Within this many metres of the centre, the quick projection is true to a millimetre or two.
const NEAR: f64 = 20_000.0;
const EARTH_RADIUS: f64 = 6_371_000.0;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Lat,
    Lon,
    Alt,
    Agl,
    East,
    North,
    Heading,
    Pitch,
    Roll,
    Speed,
    Position,
    Velocity,
    Orientation,
}

impl Field {
    pub fn width(self) -> usize {
        match self {
            Self::Position | Self::Velocity => 3,
            Self::Orientation => 4,
            _ => 1,
        }
    }
}

/// Reads fields, with what that needs of the ground worked out once.
#[derive(Clone)]
pub struct Gauge {
    surface: Surface,
    centre: (LatLon, DVec3, LocalFrame),
}

impl Gauge {
    pub fn of(world: &WorldView) -> Self {
        let centre = world.surface().centre();
        let frame = LocalFrame::at(centre);
        let origin = geocentric_from_normal(frame.up, 0.0);
        Self { surface: world.surface().clone(), centre: (centre, origin, frame) }
    }

    /// Only the first [`width`](Field::width) numbers count.
    #[inline]
    pub fn read(&self, field: Field, kinematics: &Kinematics) -> [f64; 4] {
        let one = match field {
            Field::Position => return kinematics.position.extend(0.0).to_array(),
            Field::Velocity => return kinematics.velocity.extend(0.0).to_array(),
            Field::Orientation => return kinematics.orientation.to_array(),
            Field::Lat => kinematics.geodetic().at.lat,
            Field::Lon => kinematics.geodetic().at.lon,
            Field::Alt => kinematics.geodetic().alt,
            Field::Agl => {
                let place = kinematics.geodetic();
                place.alt - self.surface.spot(place.at).height
            }
            Field::East => self.local(kinematics).east,
            Field::North => self.local(kinematics).north,
            Field::Heading => kinematics.attitude().heading,
            Field::Pitch => kinematics.attitude().pitch,
            Field::Roll => kinematics.attitude().roll,
            Field::Speed => kinematics.speed(),
        };
        [one, 0.0, 0.0, 0.0]
    }

    /// A geodesic costs more than a small world's whole frame, so near the centre it is done without.
    fn local(&self, kinematics: &Kinematics) -> LocalPoint {
        let (centre, origin, frame) = &self.centre;
        if kinematics.position.distance_squared(*origin) > NEAR * NEAR {
            return LocalPoint::from_lat_lon(kinematics.geodetic().at, *centre);
        }
        let chord = geocentric_from_normal(normal_at(kinematics.position), 0.0) - *origin;
        let arc = chord * (1.0 + chord.length_squared() / (6.0 * EARTH_RADIUS * EARTH_RADIUS));
        LocalPoint { east: arc.dot(frame.east), north: arc.dot(frame.north) }
    }
}

const TEXTS: [&str; 13] = [
    "name",
    "id",
    "force",
    "kind",
    "type",
    "type_name",
    "definition",
    "damage",
    "remote",
    "network_id",
    "activity",
    "echelon_id",
    "components",
];

const NUMBERS: [&str; 13] = [
    "lat",
    "lon",
    "alt",
    "agl",
    "east",
    "north",
    "heading",
    "pitch",
    "roll",
    "speed",
    "position",
    "velocity",
    "orientation",
];

/// Any field by its name, or null.
pub fn describe(object: Object<'_>, world: &WorldView, name: &str) -> Value {
    let identity = object.identity();
    match name {
        "name" => object.name().into(),
        "id" => identity.uuid().to_string().into(),
        "force" => object.force().name().into(),
        "kind" => json!(object.kind()),
        "type" => identity.object_type().to_string().into(),
        "type_name" => theatrum_net::type_name(identity.object_type()).into(),
        "definition" => identity.definition().path().into(),
        "damage" => object.get::<Damage>().copied().unwrap_or_default().name().into(),
        "remote" => identity.is_remote().into(),
        "network_id" => identity.network_id().to_string().into(),
        "activity" => theatrum::models::sentence(object, world).into(),
        "echelon_id" => object.echelon_id().into(),
        "components" => json!(Vec::from_iter(object.components())),
        _ => theatrum_core::value::read(&name.into()).map_or(Value::Null, |field: Field| {
            match &Gauge::of(world).read(field, object.kinematics())[..field.width()] {
                [one] => json!(one),
                several => json!(several),
            }
        }),
    }
}

/// Every field, for an object that will be gone when Python hears of it.
pub fn describe_fully(object: Object<'_>, world: &WorldView) -> Value {
    let entry = |name: &str| (name.to_owned(), describe(object, world, name));
    Value::Object(TEXTS.into_iter().chain(NUMBERS).map(entry).collect())
}
