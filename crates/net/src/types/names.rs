//! Types in words.

use theatrum_core::{Category, ObjectType};

use super::table::find;
use super::*;

// The places of a type's fields.
const DOMAIN: usize = 1;
const COUNTRY: usize = 2;
const CATEGORY: usize = 3;
const EXTRA: usize = 6;

/// The most specific name known for a type: `T-80B`, or else `Tank (Germany)`, or else `Land platform`.
pub fn type_name(object_type: ObjectType) -> String {
    name(object_type, EXTRA)
}

/// A type's name down to its category, which is never that of a real model.
pub fn category_name(object_type: ObjectType) -> String {
    name(object_type, CATEGORY)
}

fn name(object_type: ObjectType, last: usize) -> String {
    let fields = object_type.fields();
    let (mut name, is_model) = match object_type.category() {
        Category::Unit => (unit(fields, last), false),
        Category::Individual => individual(fields, last),
    };
    if !is_model && let Some(country) = find(&format!("country.{}", fields[COUNTRY])) {
        name = format!("{name} ({country})");
    }
    if let Some(first) = name.get_mut(..1).filter(|_| !is_model) {
        first.make_ascii_uppercase();
    }
    name
}

/// Also says whether the name is a model's, which needs no country after it.
fn individual(fields: [u16; 7], last: usize) -> (String, bool) {
    let [kind, domain, country, category, ..] = fields;
    let broad = find(&format!("{kind}.{domain}"));
    let mut name = broad.map_or_else(|| broad_name(kind, domain, category), str::to_owned);
    let mut is_model = false;
    let mut levels = String::new();
    // A level that is not known does not end the search: SISO has withdrawn some parents' names.
    for (place, field) in fields.iter().enumerate().take(last + 1).skip(CATEGORY) {
        levels += &format!(".{field}");
        let own = find(&format!("{kind}.{domain}.{country}{levels}"));
        match own.or_else(|| find(&format!("{kind}.{domain}.*{levels}"))) {
            Some(detail) if detail.starts_with(',') => name += detail,
            Some(whole) => {
                whole.clone_into(&mut name);
                is_model = own.is_some() && place > CATEGORY;
            }
            None => {}
        }
    }
    (name, is_model)
}

fn broad_name(kind: u16, domain: u16, category: u16) -> String {
    let noun = match (kind, category) {
        (PLATFORM, _) => return in_domain(domain, "platform"),
        (MUNITION, _) => "munition",
        (LIFE_FORM, _) => "life form",
        (ENVIRONMENTAL, _) => "environmental feature",
        (CULTURAL_FEATURE, _) => "cultural feature",
        (SUPPLY, _) => "supplies",
        (RADIO, _) => "radio",
        (EXPENDABLE, _) => "expendable",
        (SENSOR, _) => "sensor",
        (WAYPOINT, _) => "waypoint",
        (ROUTE, _) => "route",
        (AREA, _) => "area",
        (MARKER, 1) => "disc marker",
        (MARKER, 2) => "ring marker",
        (MARKER, 3) => "arrow marker",
        (MARKER, 4) => "line marker",
        (MARKER, 5) => "box marker",
        (MARKER, 6) => "sphere marker",
        (MARKER, 7) => "text marker",
        (MARKER, _) => "marker",
        _ => "entity",
    };
    noun.to_owned()
}

fn unit(fields: [u16; 7], last: usize) -> String {
    let (echelon, arm) = echelon_and_arm(fields);
    match (find(&format!("arm.{arm}")).filter(|_| last > CATEGORY), echelon) {
        (Some(arm), Some((echelon, _))) => format!("{arm} {echelon}"),
        (Some(arm), None) => format!("{arm} unit"),
        (None, Some((echelon, _))) => echelon.to_owned(),
        (None, None) => in_domain(fields[DOMAIN], "unit"),
    }
}

fn in_domain(domain: u16, noun: &str) -> String {
    let place = match domain {
        LAND => "land",
        AIR => "air",
        SURFACE => "surface",
        SUBSURFACE => "subsurface",
        SPACE => "space",
        _ => return noun.to_owned(),
    };
    format!("{place} {noun}")
}
