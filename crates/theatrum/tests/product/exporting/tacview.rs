//! Other programs' ACMI files. The answers for the real one come from a separate script.

use theatrum::{Value, json};

use super::{read, row, rows};
use crate::support::*;

#[test]
fn a_real_flight_is_described_and_played_plain_or_zipped() {
    let Some(samples) = shared().map(|shared| shared.join("data/acmi")) else { return };
    let root = tree(&[]);
    // With no extension, a zip could be terrain or a KMZ.
    std::fs::copy(samples.join("simple-acmi.zip.acmi"), root.path().join("zipped")).unwrap();
    let plain = samples.join("simple-acmi.txt.acmi");
    let [plain, zipped]: [Value; 2] = [plain.to_str().unwrap(), "zipped"].map(|file| {
        serde_json::from_str(&succeed(root.path(), &["inspect", file, "--json"])).unwrap()
    });
    assert_eq!(plain["objects"], zipped["objects"]);
    let about = ["start", "seconds", "cut_off", "skipped_lines"].map(|key| &zipped[key]);
    assert_eq!(json!(about), json!(["1990-05-01T06:00:00Z", 220.93, false, 0]));
    assert_eq!(zipped["objects"].as_array().unwrap().len(), 14);
    let last = ["name", "force", "lon", "lat", "alt", "roll", "pitch", "heading"]
        .map(|key| &zipped["objects"][13][key]);
    assert_eq!(
        json!(last),
        json!(["F-14B", "friendly", 37.3460466, 45.002748, 44.69, 0.8, 0.2, 61.8])
    );

    succeed(
        root.path(),
        &["replay", "zipped", "--headless", "--duration", "20", "--tracks", "out.csv"],
    );
    let tracks = rows(&root.path().join("out.csv"));
    assert_eq!(tracks.iter().filter(|row| row.time == 0.0).count(), 11);
    for (name, [lon, lat, alt, roll, pitch, heading, speed]) in [
        ("F-14B (Nuevo apodo)", [36.9141273, 44.9780944, 4311.01, -64.0, -5.9, 125.7, 270.105]),
        ("Mi-8MT", [37.77278289, 44.72545061, 500.379, -0.471, -2.7, 208.0, 56.719]),
        ("Stennis (CVN)", [36.88734141, 44.61497323, 0.02, 0.0, 0.0, 130.9, 9.754]),
    ] {
        let found = row(&tracks, name, 20.0);
        let errors =
            [found.roll - roll, found.pitch - pitch, found.heading - heading, found.speed - speed];
        let is_right = errors
            .iter()
            .chain([&found.metres_from(lon, lat, alt)])
            .all(|error| error.abs() < 0.01);
        assert!(is_right, "{found:?}");
    }
    assert_eq!(row(&tracks, "ALBATROS 2", 20.0).force, "opposing");
}

#[test]
fn the_small_samples_are_a_whole_file_and_a_part_of_one() {
    let Some(samples) = shared().map(|shared| shared.join("data/acmi")) else { return };
    let said = succeed(&samples, &["inspect", "pyacmi-test.acmi"]);
    let awacs = r#"1 "E-3A", pilot "AWACS-R-1-1", Air+FixedWing, opposing, at 44.00000, 41.00000"#;
    assert!(said.contains("测试Acmi") && said.contains(awacs), "{said}");
    let said = fail(&samples, &["inspect", "line-join-test.txt.acmi"]);
    assert!(said.contains("does not start with FileType="), "{said}");
}

/// One object after another, as converters write them, and counted from midnight.
const RAID: &str = "FileType=text/acmi/tacview\nFileVersion=2.1\n0,ReferenceTime=2026-06-21T00:00:00Z
#36000\n1,T=0|0|1000,Type=Air+FixedWing,Name=Jet,Color=Blue\n#36010\n1,T=0.02||
#36000\n2,T=0|1|0,Type=Ground+Vehicle,Name=Van,Color=Red\n4,T=0|2|0,Type=Ground+Static+Building,Length=30
#36002\n3,T=0|0|1000,Type=Weapon+Bomb,Name=Bomb,Parent=1\n5,T=0|0|0,Type=Misc+Decoy+Flare
0,Event=Bookmark|Away\n0,Event=Message|All clear
#36004\n2,Health=0.3\n-3\n0,Event=Timeout|SourceId:1|TargetId:2|Outcome:Kill
#36006\n0,Event=Destroyed|2|\n#36007\n-2\n2,T=0|3|0,Type=Ground+Vehicle,Name=Van\n";

#[test]
fn sparse_updates_give_motion_and_events() {
    let root = tree(&[("raid.acmi", RAID)]);
    let folder = root.path();
    for output in ["out.csv", "out.jsonl", "out.acmi"] {
        succeed(folder, &["export", "raid.acmi", "-o", output]);
    }
    let tracks = rows(&folder.join("out.csv"));
    // A degree of the equator is 111,319.5 m, and 1/6378 more at 1 km.
    let jet = row(&tracks, "Jet", 3.0);
    assert!(
        jet.metres_from(0.006, 0.0, 1000.0) < 0.01 && (jet.speed - 222.674).abs() < 0.01,
        "{jet:?}"
    );
    assert!((jet.heading - 90.0).abs() < 0.01, "{jet:?}");
    assert_eq!(
        [3.0, 5.0, 7.0].map(|time| &row(&tracks, "Van", time).damage),
        ["none", "moderate", "destroyed"]
    );
    assert_eq!(row(&tracks, "Van 2", 8.0).damage, "none");

    let brief = |line| {
        let event: Value = serde_json::from_str(line).unwrap();
        let words = ["event", "object", "other", "reason"].map(|key| event[key].as_str());
        format!(
            "{:.0} {}",
            event["time"].as_f64().unwrap(),
            words.into_iter().flatten().collect::<Vec<_>>().join(" ")
        )
    };
    let log = read(folder, "out.jsonl");
    let events: Vec<String> =
        log.lines().map(brief).filter(|event| !event.contains("created")).collect();
    let wanted = [
        "2 fired Jet Bomb",
        "2 comment  All clear",
        "4 damaged Van moderate",
        "4 detonated Jet Van hit",
        "4 removed Bomb",
        "6 destroyed Van",
        "7 removed Van",
    ];
    assert_eq!(events, wanted);

    let again: Value =
        serde_json::from_str(&succeed(folder, &["inspect", "out.acmi", "--json"])).unwrap();
    assert_eq!(again["start"], "2026-06-21T10:00:00Z");
    assert_eq!(again["bookmarks"], json!([{ "time": 2.0, "name": "Away" }]));
    assert!(read(folder, "out.acmi").contains("Length=30,"));
}

#[test]
fn a_cut_flight_has_a_timeline_that_says_so() {
    let cut = format!("{RAID}0,Event=Bookmark|Away\n1,T=0.1|");
    let served =
        Served::in_folder(tree(&[("raid.acmi", &cut)]), &words("replay raid.acmi --speed 0.01"));
    served.command(json!({ "command": "pause" }));
    served.command(json!({ "command": "seek", "time": 5 }));
    let timeline = served.get("/timeline");
    assert_eq!([&timeline["time"], &timeline["end"]], [5.0, 10.0]);
    assert_eq!(timeline["note"], "This file is cut off in line 26, at 10 s.");
    let wanted = json!([{ "name": "Away", "time": 2.0 }, { "name": "Away 2", "time": 7.0 }]);
    assert_eq!(timeline["bookmarks"], wanted);
    let objects = served.get("/objects");
    let jet = objects.as_array().unwrap().iter().find(|object| object["name"] == "Jet").unwrap();
    assert!((jet["lon"].as_f64().unwrap() - 0.01).abs() < 1e-7, "{jet}");
}

#[test]
fn a_flight_that_cannot_be_played_is_refused_with_its_cause() {
    let endless = format!("{RAID}#1e10\n");
    let root = tree(&[
        ("raid.acmi", RAID),
        ("endless.acmi", &endless),
        ("empty.acmi", &RAID[..43]),
        ("no.acmi", "no"),
    ]);
    for (arguments, cause) in [
        (
            &["replay", "endless.acmi", "--headless"][..],
            "line 25, which is past the limit of 7 days",
        ),
        (&["replay", "empty.acmi", "--headless"], "no object a position"),
        (&["replay", "no.acmi", "--headless"], "FileType="),
        (&["replay", "raid.acmi", "--verify"], "ACMI"),
        (&["replay", "raid.acmi", "--headless", "--at", "11"], "--> raid.acmi"),
        (&["replay", "raid.acmi", "--headless", "--tracks", "raid.acmi"], "already reads"),
        (&["run", "raid.acmi", "--headless"], "theatrum replay"),
    ] {
        let said = fail(root.path(), arguments);
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn a_mutated_flight_is_refused_or_plays() {
    const PIECES: [&str; 14] =
        ["", "-", "9", "99", "e3", "e300", "nan", ",", "|", "|||", "\n", "\\", "é", "\n-1\n"];
    let mut state = 8u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let (root, builder) = (tree(&[]), theatrum::Simulation::builder().threads(1));
    let (file, mut played) = (root.path().join("mutant"), 0);
    let empty = builder.load_toml("format = 1\nrate = 1\nterrain.engine = 'flat'").unwrap();
    for _ in 0..500 {
        let mut bytes = RAID.replace("#3600", "#").replace("#360", "#").into_bytes();
        for _ in 0..=random(6) {
            let anywhere = random(bytes.len());
            let digit = (anywhere..bytes.len()).find(|at| bytes[*at].is_ascii_digit());
            let at = digit.filter(|_| random(3) > 0).unwrap_or(anywhere);
            bytes.splice(at..at + random(2), PIECES[random(PIECES.len())].bytes());
        }
        std::fs::write(&file, &bytes).unwrap();
        let Ok(mut player) = theatrum_record::acmi::Player::open(&file) else { continue };
        let mut world = theatrum::World::new(empty.catalog().clone(), empty.settings()).unwrap();
        let outcome = player
            .begin(&mut world)
            .and_then(|()| (0..12).try_for_each(|_| player.step(&mut world)));
        assert!(outcome.is_ok(), "{outcome:?} for {}", text(&bytes));
        assert!(world.objects().all(|object| object.position().is_finite()));
        played += 1;
    }
    assert!((250..500).contains(&played), "{played}");
}
