//! ACMI's tags, colours and health, against DIS types, forces and damage.

use theatrum_core::{Category, Damage, Force, ObjectType};

/// Tags with the kind, domain and category of the DIS type that stands for them. The first that an
/// object has counts.
const TYPES: [(&str, [u8; 3]); 33] = [
    ("Waypoint", [16, 0, 1]),
    ("Bullseye", [16, 0, 1]),
    ("Navaid", [16, 0, 1]),
    ("Aerodrome", [16, 0, 1]),
    ("Building", [5, 1, 2]),
    ("Missile", [2, 1, 1]),
    ("Torpedo", [2, 7, 1]),
    ("Rocket", [2, 9, 2]),
    ("Bomb", [2, 9, 2]),
    ("Bullet", [2, 8, 2]),
    ("Projectile", [2, 9, 2]),
    ("Shell", [2, 9, 2]),
    ("Weapon", [2, 0, 0]),
    ("Infantry", [3, 1, 1]),
    ("Human", [3, 1, 0]),
    ("Parachutist", [3, 1, 0]),
    ("Rotorcraft", [1, 2, 21]),
    ("Air+Light", [1, 2, 7]),
    ("Air+Heavy", [1, 2, 4]),
    ("FixedWing", [1, 2, 1]),
    ("Air", [1, 2, 0]),
    ("Submarine", [1, 4, 0]),
    ("AircraftCarrier", [1, 3, 1]),
    ("Warship", [1, 3, 6]),
    ("Watercraft", [1, 3, 0]),
    ("Sea", [1, 3, 0]),
    ("AntiAircraft", [1, 1, 28]),
    ("Tank", [1, 1, 1]),
    ("Armor", [1, 1, 2]),
    ("Vehicle", [1, 1, 7]),
    ("Ground+Static", [5, 1, 0]),
    ("Ground", [1, 1, 0]),
    ("Container", [6, 0, 0]),
];

/// Games record these by the thousand, and none is an entity here.
const EFFECTS: [&str; 6] = ["Decoy", "Flare", "Chaff", "SmokeGrenade", "Shrapnel", "Explosion"];

pub(super) const WAYPOINT: &str = "Navaid+Static+Waypoint";

/// The type that these tags stand for, unless they are those of an effect.
pub(super) fn object_type(tags: &str) -> Option<ObjectType> {
    let has = |wanted: &str| tags.split('+').any(|tag| tag.trim().eq_ignore_ascii_case(wanted));
    let found = TYPES.iter().find(|(wanted, _)| wanted.split('+').all(has));
    let [kind, domain, category] = found.map_or([0; 3], |(_, fields)| *fields);
    let object_type = ObjectType::new(Category::Individual, (kind, domain, 0), [category, 0, 0, 0]);
    (!EFFECTS.into_iter().any(has)).then_some(object_type)
}

pub(super) fn tags(object_type: ObjectType) -> &'static str {
    let [kind, domain, _, category, ..] = object_type.fields();
    match (kind, domain, category) {
        (1, 1, 1) => "Ground+Heavy+Armor+Vehicle+Tank",
        (1, 1, 2..=4) => "Ground+Heavy+Armor+Vehicle",
        (1, 1, 28) => "Ground+AntiAircraft",
        (1, 1, _) => "Ground+Vehicle",
        (1, 2, 20..=25 | 90..=92) => "Air+Rotorcraft",
        (1, 2, 3..=5 | 8 | 57 | 58 | 87 | 88) => "Air+Heavy+FixedWing",
        (1, 2, 7 | 50 | 80..=84) => "Air+Light+FixedWing",
        (1, 2, _) => "Air+FixedWing",
        (1, 3, 1) => "Sea+Watercraft+AircraftCarrier",
        (1, 3, 2..=10 | 50) => "Sea+Watercraft+Warship",
        (1, 3, _) => "Sea+Watercraft",
        (1, 4, _) => "Sea+Watercraft+Submarine",
        (2, 7, _) => "Weapon+Torpedo",
        (2, _, 1) => "Weapon+Missile",
        (2, ..) => "Weapon+Projectile",
        (3, _, 1..=9) => "Ground+Light+Human+Infantry",
        (3, ..) => "Ground+Light+Human",
        (5, ..) => "Ground+Static+Building",
        (6, ..) => "Misc+Container",
        (8, ..) => "Misc+Decoy",
        (16 | 17, ..) => WAYPOINT,
        _ => "Misc",
    }
}

/// The colour comes first, because DCS calls its blue side `Enemies`.
pub(super) fn force(colour: &str, coalition: &str) -> Force {
    let meaning = |word: &str| match &*word.to_ascii_lowercase() {
        "blue" | "allies" | "friendly" => Some(Force::Friendly),
        "red" | "enemies" | "hostile" => Some(Force::Opposing),
        "green" | "grey" | "gray" | "neutrals" | "neutral" => Some(Force::Neutral),
        _ => None,
    };
    meaning(colour).or_else(|| meaning(coalition)).unwrap_or_default()
}

pub(super) fn side(force: Force) -> &'static str {
    match force {
        Force::Friendly => "Coalition=Allies,Color=Blue",
        Force::Opposing => "Coalition=Enemies,Color=Red",
        Force::Neutral => "Coalition=Neutrals,Color=Green",
        Force::Other => "Color=Orange",
    }
}

pub(super) fn damage(health: f64) -> Damage {
    match health {
        ..=0.0 => Damage::Destroyed,
        ..=0.5 => Damage::Moderate,
        ..1.0 => Damage::Slight,
        _ => Damage::None,
    }
}

pub(super) fn health(damage: Damage) -> f64 {
    match damage {
        Damage::None => 1.0,
        Damage::Slight => 0.75,
        Damage::Moderate => 0.4,
        Damage::Destroyed => 0.0,
    }
}
