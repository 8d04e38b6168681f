//! The appearance word: damage, kills and posture.

use theatrum_core::value::{Value, json};
use theatrum_core::{Damage, Object};
use theatrum_models::{Kills, Posture};

const MOBILITY_KILL: u32 = 1 << 1;
const FIREPOWER_KILL: u32 = 1 << 2;
const DAMAGE_SHIFT: u32 = 3;
const FLAMING: u32 = 1 << 15;
const POSTURE_SHIFT: u32 = 16;
pub(crate) const FROZEN: u32 = 1 << 21;
const POWER_PLANT: u32 = 1 << 22;
pub(crate) const DEACTIVATED: u32 = 1 << 23;
/// The datum in which VR-Forces gives an aggregate an appearance.
pub(crate) const APPEARANCE_DATUM: u32 = 33_000;

const PLATFORM: u16 = 1;
const LIFE_FORM: u16 = 3;

pub(crate) const COMPONENTS: [&str; 3] = ["damage", "kills", "posture"];

pub(crate) fn appearance_of(object: Object<'_>) -> u32 {
    let damage = object.get::<Damage>().copied().unwrap_or_default();
    let (kills, speed) =
        (object.get::<Kills>().copied().unwrap_or_default(), object.kinematics().speed());
    let bit = |bit: u32, is_set: bool| if is_set { bit } else { 0 };
    let by_kind = match object.identity().object_type().fields()[0] {
        LIFE_FORM => {
            let posture = match object.get() {
                Some(Posture::Kneeling) => [4, 12],
                Some(Posture::Prone) => [5, 6],
                _ => [1, if speed > 2.5 { 3 } else { 2 }],
            };
            posture[usize::from(speed > 0.1)] << POSTURE_SHIFT
        }
        PLATFORM if damage == Damage::Destroyed => FLAMING | MOBILITY_KILL,
        PLATFORM => {
            POWER_PLANT | bit(MOBILITY_KILL, kills.mobility) | bit(FIREPOWER_KILL, kills.firepower)
        }
        _ => 0,
    };
    by_kind | (damage as u32) << DAMAGE_SHIFT
}

pub(crate) fn damage_of(appearance: u32) -> Damage {
    [Damage::None, Damage::Slight, Damage::Moderate, Damage::Destroyed]
        [(appearance >> DAMAGE_SHIFT & 3) as usize]
}

/// The components that an entity of this kind has.
pub(crate) fn components_of(
    appearance: u32,
    kind: u8,
) -> impl Iterator<Item = (&'static str, Value)> {
    let (mobility, firepower) = (appearance & MOBILITY_KILL != 0, appearance & FIREPOWER_KILL != 0);
    let other = match (kind.into(), appearance >> POSTURE_SHIFT & 15) {
        (PLATFORM, _) if mobility || firepower => {
            Some(("kills", json!({ "mobility": mobility, "firepower": firepower })))
        }
        (LIFE_FORM, 4 | 10..=12) => Some(("posture", json!(Posture::Kneeling))),
        (LIFE_FORM, 5..=7) => Some(("posture", json!(Posture::Prone))),
        _ => None,
    };
    [("damage", damage_of(appearance).name().into())].into_iter().chain(other)
}
