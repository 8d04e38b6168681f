//! Types as MIL-STD-2525C symbols. The numbers are SISO's, and `data/type-names.txt` names them.

use theatrum_core::{Category, ObjectType};

use super::*;

/// A symbol's battle dimension and its function.
type Icon = (char, &'static str);

const UNKNOWN: Icon = ('Z', "");

/// A 15-character MIL-STD-2525C code for any type, with `U` (unknown) as its affiliation.
pub fn type_symbol(object_type: ObjectType) -> String {
    let fields = object_type.fields();
    let [kind, domain, _, category, ..] = fields;
    let mut size = '-';
    let (dimension, function) = match (object_type.category(), kind) {
        (Category::Unit, _) => {
            let (echelon, arm) = echelon_and_arm(fields);
            let icon = unit(domain, arm);
            // Only ground symbols have a place for an echelon.
            size = echelon.filter(|_| icon.0 == 'G').map_or(size, |(_, letter)| letter);
            icon
        }
        (_, PLATFORM) => platform(domain, category),
        (_, MUNITION) => munition(object_type),
        (_, LIFE_FORM) => life_form(domain, category),
        (_, ENVIRONMENTAL) => environmental(domain, category),
        (_, CULTURAL_FEATURE) => cultural_feature(domain, category),
        (_, SUPPLY | RADIO) => ('G', "E"),
        (_, EXPENDABLE) => expendable(domain),
        (_, SENSOR) => sensor(domain, category),
        (_, WAYPOINT) => return "GUGPGPOW-------".to_owned(),
        _ => UNKNOWN,
    };
    let installation = if dimension == 'G' && function.starts_with('I') { 'H' } else { '-' };
    format!("SU{dimension}P{function:-<6}{installation}{size}---")
}

fn platform(domain: u16, category: u16) -> Icon {
    match domain {
        LAND => ('G', land(category)),
        AIR => ('A', air(category)),
        SURFACE => ('S', surface(category)),
        SUBSURFACE => ('U', subsurface(category)),
        SPACE => ('P', space(category)),
        _ => UNKNOWN,
    }
}

fn land(category: u16) -> &'static str {
    match category {
        1 => "EVAT",
        2 => "EVAI",
        3 => "EVAS",
        4 => "EWHMS",
        5 => "EWH",
        6 | 7 | 14..=17 | 20 | 21 => "EVU",
        8 | 9 => "EVUX",
        10 => "EWO",
        11..=13 | 41 => "EVEA",
        18 => "EVE",
        19 => "EVUS",
        22 => "EXN",
        23 | 32 | 40 => "ES",
        24..=26 | 92 => "EVT",
        27 | 80 | 88 | 90 | 91 => "EVC",
        28 | 38 => "EWMA",
        29 => "EVAC",
        30 | 31 | 33..=37 | 39 => "I",
        42 => "EWD",
        43 => "EWM",
        81 | 93 => "EVCA",
        82 => "EVCM",
        83 => "EVCO",
        84 => "EVCU",
        85 | 89 => "EVCF",
        86 => "EVCT",
        87 => "EVEE",
        _ => "EV",
    }
}

fn air(category: u16) -> &'static str {
    match category {
        1 => "MFF",
        2 => "MFA",
        3 => "MFB",
        4 => "MFC",
        5 => "MFP",
        6 => "MFJ",
        7 => "MFR",
        8 => "MFRW",
        9 => "MFH",
        20 => "MHA",
        21 => "MHU",
        22 => "MHS",
        23 => "MHC",
        24 => "MHR",
        25 => "MHM",
        26 => "MHT",
        40 => "MFT",
        50 => "MFQ",
        57 | 80..=88 => "CF",
        90..=93 => "CH",
        100 | 101 => "CL",
        _ => "",
    }
}

fn surface(category: u16) -> &'static str {
    match category {
        1 | 12 | 13 => "CLCV",
        2 | 3 | 52 => "CLCC",
        4 | 5 => "CLDD",
        6 | 50 => "CLFF",
        7 | 14 | 64 => "CP",
        8 => "CM",
        9 | 55 | 56 => "CALS",
        10 => "CALST",
        11 => "CALC",
        15 => "CH",
        16 | 18 | 61 | 100 => "N",
        17 | 83 => "XM",
        19 => "CU",
        20 => "CLLL",
        21 | 59 => "NI",
        51 => "CLBB",
        53 | 57 | 58 | 60 => "NR",
        54 => "CALA",
        62 | 63 => "XL",
        65 => "XAR",
        80 => "XMP",
        81 => "XMC",
        82 => "XMO",
        84 => "XA",
        85 | 88 => "XR",
        86 => "XF",
        _ => "",
    }
}

fn subsurface(category: u16) -> &'static str {
    match category {
        1 => "SNB",
        2 => "SNG",
        3 | 13 => "SNA",
        4 => "SCG",
        5 | 11 => "SCA",
        6 => "SN",
        7 | 10 | 12 | 14 | 15 => "SC",
        8 => "SU",
        9 => "SCB",
        16 | 80..=82 => "SO",
        _ => "S",
    }
}

fn space(category: u16) -> &'static str {
    match category {
        1 => "V",
        2 | 11..=18 => "S",
        3 => "L",
        _ => "",
    }
}

/// A munition's domain is that of its target.
fn munition(object_type: ObjectType) -> Icon {
    const GUIDED: u16 = 1;
    const BALLISTIC: u16 = 2;
    const FIXED: u16 = 3;
    const ANTI_SHIP: u16 = 6;
    const ANTI_SUBMARINE: u16 = 7;
    const STRATEGIC: u16 = 10;
    let [_, target, _, category, ..] = object_type.fields();
    // Only their names tell torpedoes from missiles, and bombs from shells.
    let name = type_name(object_type).to_ascii_lowercase();
    match (category, target) {
        (FIXED, ANTI_SHIP | ANTI_SUBMARINE) => ('U', "WM"),
        (FIXED, _) => ('G', "EXM"),
        _ if name.contains("torpedo") => ('U', "WT"),
        _ if name.contains("bomb") => ('A', "WB"),
        (GUIDED, ANTI_SUBMARINE) => ('U', "WT"),
        (GUIDED, STRATEGIC) => ('A', "WMB"),
        (GUIDED, _) => ('A', "WM"),
        (BALLISTIC, ANTI_SUBMARINE) => ('U', "W"),
        _ => ('A', "W"),
    }
}

/// Revision C has no symbol for one person, so people are drawn as units of no size.
fn life_form(domain: u16, category: u16) -> Icon {
    match (domain, category) {
        (AIR, _) => ('A', ""),
        (SURFACE, _) => ('S', ""),
        (SUBSURFACE, 200..) => ('U', "NM"),
        (SUBSURFACE, _) => ('U', "ND"),
        (SPACE, _) => ('P', ""),
        (_, 50) => ('G', "UUL"),
        (_, 131) => ('G', "USM"),
        (_, 70 | 120..) => ('G', ""),
        _ => ('G', "UCI"),
    }
}

fn environmental(domain: u16, category: u16) -> Icon {
    match (domain, category) {
        (SURFACE, 3 | 7) | (SUBSURFACE, 2) => ('S', "ZI"),
        (SUBSURFACE, 4) => ('U', "NM"),
        _ => unspecified(domain),
    }
}

fn cultural_feature(domain: u16, category: u16) -> Icon {
    match (domain, category) {
        (SURFACE, 3) => ('G', "IBN"),
        (SURFACE, 2 | 4) => ('S', "ZN"),
        (SUBSURFACE, 3) => ('U', "NBW"),
        (SUBSURFACE, _) => ('U', "NBS"),
        (AIR | SURFACE | SPACE, _) => unspecified(domain),
        (_, 1 | 3 | 13 | 19 | 20) => ('G', "IT"),
        (_, 9) => ('G', "EWMS"),
        (_, 10) => ('G', "IBA"),
        (_, 11) => ('G', "EWMA"),
        (_, 12) => ('G', "IUEN"),
        (_, 15) => ('G', "IRP"),
        (_, 18) => ('G', "EWA"),
        (_, 29) => ('G', "IUE"),
        _ => ('G', "I"),
    }
}

fn expendable(domain: u16) -> Icon {
    match domain {
        AIR => ('A', "WD"),
        SURFACE => ('S', "CD"),
        SUBSURFACE => ('U', "WD"),
        _ => unspecified(domain),
    }
}

fn sensor(domain: u16, category: u16) -> Icon {
    match (domain, category) {
        (AIR..=SPACE, _) => unspecified(domain),
        (_, 2) => ('G', "ESR"),
        _ => ('G', "ES"),
    }
}

/// An empty frame that shows only the domain.
fn unspecified(domain: u16) -> Icon {
    match domain {
        LAND => ('G', ""),
        AIR => ('A', ""),
        SURFACE => ('S', ""),
        SUBSURFACE => ('U', ""),
        SPACE => ('P', ""),
        _ => UNKNOWN,
    }
}

fn unit(domain: u16, arm: u16) -> Icon {
    let function = match (domain, arm) {
        (SURFACE | SUBSURFACE, _) => return ('S', "GU"),
        (_, 1 | 5) => "UCRV",
        (_, 2 | 17 | 22) => "UCA",
        (_, 3) => "UCI",
        (_, 4 | 19) => "UCIZ",
        (_, 6) => "UCRVA",
        (_, 7) => "UCF",
        (_, 8) => "UCFHE",
        (_, 9) => "UCVFA",
        (_, 10) => "UCE",
        (_, 11) => "UCD",
        (_, 12) => "UCAA",
        (_, 13) => "UCVF",
        (_, 14) => "UCVR",
        (_, 15) => "UCVRA",
        (_, 16) => "UCRVO",
        (_, 18) => "UCIM",
        (_, 20) => "UH1",
        (_, 21) => "UUM",
        (AIR, _) => "UCV",
        _ => "U",
    };
    ('G', function)
}
