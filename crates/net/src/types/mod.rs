//! What an object's type is called, and how it is drawn on a map.

mod names;
mod symbols;
mod table;

pub use names::{category_name, type_name};
pub use symbols::type_symbol;

const PLATFORM: u16 = 1;
const MUNITION: u16 = 2;
const LIFE_FORM: u16 = 3;
const ENVIRONMENTAL: u16 = 4;
const CULTURAL_FEATURE: u16 = 5;
const SUPPLY: u16 = 6;
const RADIO: u16 = 7;
const EXPENDABLE: u16 = 8;
const SENSOR: u16 = 9;
const WAYPOINT: u16 = 16;
const ROUTE: u16 = 17;
const AREA: u16 = 18;
const MARKER: u16 = 19;

const LAND: u16 = 1;
const AIR: u16 = 2;
const SURFACE: u16 = 3;
const SUBSURFACE: u16 = 4;
const SPACE: u16 = 5;

/// A unit's size, as a word and as a symbol's letter, and its arm, which is 0 if it is not told.
fn echelon_and_arm(
    [kind, _, _, category, subcategory, ..]: [u16; 7],
) -> (Option<(&'static str, char)>, u16) {
    // SISO's military hierarchy is kind 1, and VR-Forces sends 11. Other kinds are loose groups.
    if !matches!(kind, 1 | 11) {
        return (None, 0);
    }
    let echelon = match category {
        2 => Some(("element", 'A')),
        3 => Some(("platoon", 'D')),
        4 => Some(("battery", 'E')),
        5 => Some(("company", 'E')),
        6 => Some(("battalion", 'F')),
        7 => Some(("regiment", 'G')),
        8 => Some(("brigade", 'H')),
        9 => Some(("division", 'I')),
        10 => Some(("corps", 'J')),
        // SISO's list ends at the corps. The bundled units go on with these.
        12 => Some(("team", 'A')),
        13 => Some(("squad", 'B')),
        14 => Some(("section", 'C')),
        _ => None,
    };
    (echelon, subcategory)
}
