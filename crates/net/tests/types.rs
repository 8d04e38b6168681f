//! The names and symbols of types.

mod support;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use theatrum_core::ObjectType;
use theatrum_net::{category_name, type_name, type_symbol};

use support::{data, needed};

fn parse(text: &str) -> ObjectType {
    text.parse().unwrap()
}

#[test]
fn names_fall_back_level_by_level() {
    for (text, name, symbol) in [
        ("1:2:225:20:1:1:0", "AH-64A", "SUAPMHA--------"),
        ("1:1:222:1:1:1:200", "T-80", "SUGPEVAT-------"),
        ("1:1:222:1:1:200:0", "T-80 MBT", "SUGPEVAT-------"),
        ("1:1:78:1:200:0:0", "Tank (Germany)", "SUGPEVAT-------"),
        ("1:1:9999:1:0:0:0", "Tank", "SUGPEVAT-------"),
        ("1:1:0:200:0:0:0", "Land platform", "SUGPEV---------"),
        ("1:99:0:0:0:0:0", "Platform", "SUZP-----------"),
        ("2:1:0:1:1:0:0", "Guided Anti-Air Munition", "SUAPWM---------"),
        ("2:9:225:2:70:0:0", "M117 GP bomb", "SUAPWB---------"),
        ("3:1:222:11:5:0:0", "Army, Assault Rifles (Russia)", "SUGPUCI--------"),
        ("5:1:78:2:2:0:0", "Building, Two-story (Germany)", "SUGPI-----H----"),
        ("8:2:0:1:0:0:0", "Chaff", "SUAPWD---------"),
        ("9:1:0:2:0:0:0", "Sensor, RF Active", "SUGPESR--------"),
        ("16:0:0:1:0:0:0", "Waypoint", "GUGPGPOW-------"),
        ("17:0:0:2:0:0:0", "Route", "SUZP-----------"),
        ("19:0:0:3:0:0:0", "Arrow marker", "SUZP-----------"),
        ("200:0:0:0:0:0:0", "Entity", "SUZP-----------"),
        ("unit:1:1:225:5:3:0:0", "Infantry company (United States)", "SUGPUCI----E---"),
        ("unit:11:1:225:3:2:0:0", "Armor platoon (United States)", "SUGPUCA----D---"),
        ("unit:11:2:0:0:14:0:0", "Army Aviation Rotary-wing unit", "SUGPUCVR-------"),
        ("unit:3:1:0:3:2:0:0", "Land unit", "SUGPU----------"),
    ] {
        assert_eq!((&*type_name(parse(text)), &*type_symbol(parse(text))), (name, symbol));
    }
    assert_eq!(category_name(parse("1:1:222:1:1:1:0")), "Tank (Russia)");
    assert_eq!(category_name(parse("unit:1:1:0:3:14:0:0")), "Platoon");
}

#[test]
fn the_types_in_real_captures_are_known() {
    let Some(data) = data() else { return };
    let table = std::fs::read_to_string(data.join("dis/last_states.tsv")).unwrap();
    let types = table.lines().skip(1).filter_map(|line| line.split('\t').nth(4));
    let types: BTreeSet<_> = types.filter(|text| !text.is_empty()).map(parse).collect();
    let described = |&it: &ObjectType| format!("{} {}", &type_symbol(it)[..8], type_name(it));
    assert_eq!(
        types.iter().map(described).collect::<Vec<_>>(),
        [
            "SUGPEVAT T-80",
            "SUGPEVU- GAZ-69 4x4 light vehicle",
            "SUGPEVU- PZM-2 regimental trench-digging machine",
            "SUAPMHA- McDonnell-Douglas AH-64 Apache",
            "SUAPMFQ- MQ-1L Armed Predator",
            "SUAPWM-- BGM-71D TOW 2",
            "SUGPUCI- Air Force (Lithuania)",
        ]
    );
}

#[test]
fn the_viewer_can_draw_every_symbol() {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("../viewer/web");
    let Some(()) = needed(web.join("node_modules/milsymbol").is_dir(), "milsymbol") else { return };
    let mut codes = BTreeSet::from([type_symbol(parse("2:9:225:2:70:0:0"))]);
    for (kind, domain) in (0..=20).flat_map(|kind| (0..=13).map(move |domain| (kind, domain))) {
        let individuals = (0..=255).map(|category| format!("{kind}:{domain}:0:{category}:0:0:0"));
        let units = (0..16 * 24).filter(|_| kind <= 2);
        let units = units.map(|n| format!("unit:{kind}:{domain}:0:{}:{}:0:0", n / 24, n % 24));
        codes.extend(individuals.chain(units).map(|text| type_symbol(parse(&text))));
    }
    assert!(codes.iter().all(|code| code.len() == 15 && &code[1..2] == "U"));
    let script = "import ms from 'milsymbol';
        const sides = (code) => [...'UFHN'].map((side) => code[0] + side + code.slice(2));
        const isValid = (code) => new ms.Symbol(code).isValid();
        console.log(process.argv.slice(1).flatMap(sides).filter((code) => !isValid(code)).join(' '));";
    let mut node = Command::new("node");
    let output = node
        .current_dir(web)
        .args(["--input-type=module", "-e", script])
        .args(&codes)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "");
}
