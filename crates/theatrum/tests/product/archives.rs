use std::path::Path;

use theatrum::{NewObject, Simulation, Stores, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::*;

#[test]
fn a_folder_of_definitions_extends_and_overrides_the_bundled_ones() {
    let root = tree(&[
        (
            "mine/cars/Slow.TOML",
            "extends = 'sim:vehicles.ground.supply-truck'\nactuators.motion.max_speed = 2",
        ),
        (
            "mine/scenarios/drive.toml",
            "terrain.engine = 'flat'\n[[entity]]\nname = 'A'\ntype = 'mine:cars.slow'\nat = '0, 0'\nspeed = 9",
        ),
        (
            "sim/vehicles/ground/supply-truck.toml",
            "extends = 'sim:vehicles.ground.truck'\nsymbol = 'SUGPEVAL'",
        ),
    ]);
    let builder =
        Simulation::builder().archive(root.path().join("mine")).archive(root.path().join("sim"));
    let simulation = builder.load("mine:scenarios.drive").unwrap();
    assert!((state(&simulation, "A").speed() - 2.0).abs() < 1e-9);
    assert_eq!(
        simulation.by_name("A").unwrap().identity().definition().symbol(),
        Some("SUGPEVAL-------")
    );
}

#[test]
fn a_faulty_definition_is_blamed_in_its_own_file() {
    for (text, line, cause) in [
        ("extends = 'mine:b'", 2, "circle: mine:a → mine:b → mine:a"),
        ("extends = 'sim:people.walkr'", 2, "unknown definition"),
        (
            "extends = 'sim:people.walker'\n[actuators.motion]\nbraking = 0",
            4,
            "impossible for \"braking\"",
        ),
    ] {
        let root = tree(&[("mine/a.toml", text), ("mine/b.toml", "extends = 'mine:a'")]);
        let faults = Simulation::builder()
            .archive(root.path().join("mine"))
            .load_toml("format = 1")
            .err()
            .unwrap();
        let fault = &faults.faults()[0];
        assert!(
            fault.file().unwrap().ends_with(".toml")
                && fault.line() == Some(line)
                && fault.cause().contains(cause),
            "{fault}"
        );
    }
}

#[test]
fn a_later_archive_of_one_name_overrides_an_earlier_and_may_extend_what_it_overrides() {
    let root = tree(&[
        (
            "a/mine/car.toml",
            "extends = 'sim:vehicles.ground.truck'\nmatches = '1:1:9'\nactuators.motion.max_speed = 2\nsymbol = 'SUGPEVAL'",
        ),
        ("b/mine/car.toml", "extends = 'mine:car'\nactuators.motion.max_speed = 3"),
    ]);
    succeed(root.path(), &["pack", "a/mine", "-o", "a.tha"]);
    succeed(root.path(), &["pack", "b/mine", "-o", "b.tha", "--archive", "a.tha"]);
    let car = |order: [&str; 2]| {
        let builder = order
            .iter()
            .fold(Simulation::builder(), |builder, path| builder.archive(root.path().join(path)));
        let scenario = "format = 1\nterrain.engine = 'flat'\n[[entity]]\nname = 'A'\ntype = '1:1:9:0:0:0:0'\nat = '0, 0'\nspeed = 9";
        let simulation = builder.load_toml(scenario).unwrap();
        assert_eq!(
            simulation.by_name("A").unwrap().identity().definition().symbol(),
            Some("SUGPEVAL-------")
        );
        state(&simulation, "A").speed().round()
    };
    assert_eq!(
        [["a/mine", "b/mine"], ["a.tha", "b.tha"], ["a.tha", "b/mine"], ["b.tha", "a/mine"]]
            .map(car),
        [3.0, 3.0, 3.0, 2.0]
    );
}

#[test]
fn extends_is_refused_just_past_its_limit_in_either_order_of_names() {
    for name in
        [|level: usize| format!("d{level:03}"), |level: usize| format!("d{:03}", 900 - level)]
    {
        let loads = |levels: usize| {
            let first = Simulation::builder().definition(&format!("m:{}", name(0)), "format = 1");
            let builder = (1..=levels).fold(first, |builder, level| {
                builder.definition(
                    &format!("m:{}", name(level)),
                    &format!("format = 1\nextends = 'm:{}'", name(level - 1)),
                )
            });
            builder
                .empty()
                .map(drop)
                .map_err(|faults| assert!(faults.to_string().contains("limit of 64"), "{faults}"))
        };
        assert_eq!([64, 65].map(loads), [Ok(()), Err(())]);
    }
}

/// An archive with every kind of entry, and files both inside it and beside it.
fn source() -> tempfile::TempDir {
    let root = tree(&[
        (
            "mine/cars/van.toml",
            "extends = 'sim:vehicles.ground.truck'\ntype = '1:1:77:7:0:0:0'\nstores = [{ type = 'mine:stores.crate', count = 3 }]\nsensors.eyes.range = 1234.5678901234567",
        ),
        ("mine/cars/unused.toml", "extends = 'mine:cars.van'\ndescription = 'Nobody uses this'"),
        ("mine/stores/crate.toml", "extends = 'sim:base.store'\ncomponents.payload.mass = 40"),
        (
            "mine/groups/farm.toml",
            "feature = [{ type = 'sim:statics.house', count = 2, step.right = 30 }]",
        ),
        (
            "mine/theaters/hills.toml",
            "terrain.files = ['../tiles']\n[[objective]]\nname = 'Farm'\nat = '45.4, 10.4'\ngroup = [{ use = 'mine:groups.farm' }]",
        ),
        (
            "mine/scenarios/drive.toml",
            "archives = ['..']\ntheater = 'mine:theaters.hills'\nduration = 20\nparameters.pace = 5\n[[route]]\nname = 'Road'\nfile = '../../road.geojson'\n[[entity]]\nname = 'A'\ntype = '1:1:77:7:0:0:0'\nat = '45.5, 10.5'\nplan = [{ do = 'follow-route', route = 'Road', speed = '$pace' }]",
        ),
        (
            "road.geojson",
            r#"{ "type": "LineString", "coordinates": [[10.5, 45.5], [10.51, 45.5]] }"#,
        ),
        ("mine/tiles/notes.txt", "not terrain"),
    ]);
    let posts = (0..1201 * 1201)
        .flat_map(|post: i32| ((100 + post % 1201 + post / 1201 % 7) as i16).to_be_bytes());
    std::fs::write(root.path().join("mine/tiles/N45E010.hgt"), posts.collect::<Vec<u8>>()).unwrap();
    root
}

#[test]
fn a_packed_archive_gives_the_state_hash_of_its_source_wherever_it_is_taken() {
    let root = source();
    let run = |folder: &Path, arguments: &[&str]| {
        succeed(folder, &[&["run", "--headless", "--cache", "cache"], arguments].concat())
    };
    let from_source = run(root.path(), &["mine:scenarios.drive", "--archive", "mine"]);
    assert_eq!(run(root.path(), &["mine/scenarios/drive.toml"]), from_source);
    assert_ne!(run(root.path(), &["mine/scenarios/drive.toml", "--set", "pace=6"]), from_source);

    let elsewhere = tempfile::tempdir().unwrap();
    let packed = elsewhere.path().join("renamed.bin");
    let said = succeed(root.path(), &["pack", "mine", "-o", packed.to_str().unwrap()]);
    assert!(said.contains("3 definitions, 1 scenario, 1 theater, 1 group"), "{said}");
    succeed(root.path(), &["pack", "./mine/", "-o", "again.tha"]);
    assert!(
        std::fs::read(&packed).unwrap() == std::fs::read(root.path().join("again.tha")).unwrap()
    );
    drop(root);
    // The second time, the cache has the files.
    for _ in 0..2 {
        assert_eq!(
            run(elsewhere.path(), &["mine:scenarios.drive", "--archive", "renamed.bin"]),
            from_source
        );
    }
    succeed(elsewhere.path(), &["check", "renamed.bin", "--cache", "cache"]);
    let about: Value =
        serde_json::from_str(&succeed(elsewhere.path(), &["inspect", "renamed.bin", "--json"]))
            .unwrap();
    assert_eq!(
        (&about["name"], &about["scenarios"]),
        (&json!("mine"), &json!(["mine:scenarios.drive"]))
    );
}

#[test]
fn a_packed_definition_is_read_when_it_is_first_wanted_and_a_store_ahead_of_that() {
    let root = source();
    succeed(root.path(), &["pack", "mine", "-o", "mine.tha"]);
    let path = root.path().join("mine.tha");
    let mut simulation = Simulation::builder().archive(&path).empty().unwrap();
    assert!(simulation.stores().contains(&"mine:stores.crate".to_owned()));
    let create = |simulation: &mut Simulation, path| {
        simulation.create(NewObject::new(path).at(theatrum::geo::LatLon::default()))
    };
    let van = create(&mut simulation, "mine:cars.van").unwrap();
    let Stores(stores) = simulation.get(van).unwrap().get().unwrap();
    assert_eq!((stores[0].definition.as_str(), stores[0].count), ("mine:stores.crate", 3));

    std::fs::write(&path, "gone").unwrap();
    assert!(
        create(&mut simulation, "mine:cars.van").is_ok()
            && create(&mut simulation, "mine:stores.crate").is_ok()
    );
    let error = create(&mut simulation, "mine:cars.unused").unwrap_err().to_string();
    assert!(error.contains("damaged"), "{error}");
}

fn small_archive() -> (tempfile::TempDir, Vec<u8>) {
    let root = tree(&[
        ("mine/a.toml", "extends = 'sim:people.walker'\nmatches = '3:1:7'"),
        ("mine/b.toml", "extends = 'mine:a'\nsensors.eyes.range = 50"),
        (
            "mine/scenarios/s.toml",
            "terrain.engine = 'flat'\n[[route]]\nfile = '../up/r.json'\n[[entity]]\ntype = 'mine:b'\nat = '0, 0'",
        ),
        ("mine/up/r.json", r#"{ "type": "LineString", "coordinates": [[0, 0], [1, 1]] }"#),
    ]);
    succeed(root.path(), &["pack", "mine", "-o", "mine.tha"]);
    let bytes = std::fs::read(root.path().join("mine.tha")).unwrap();
    (root, bytes)
}

fn load_from(folder: &Path, bytes: &[u8]) -> theatrum::Result<Simulation> {
    std::fs::write(folder.join("x.tha"), bytes).unwrap();
    Simulation::builder()
        .threads(1)
        .cache(folder.join("cache"))
        .archive(folder.join("x.tha"))
        .load("mine:scenarios.s")
}

#[test]
fn an_archive_that_is_cut_short_or_altered_anywhere_is_refused() {
    let (root, good) = small_archive();
    load_from(root.path(), &good).unwrap();
    for at in 0..good.len() {
        let mut altered = good.clone();
        altered[at] ^= 1 << (at % 8);
        for bytes in [&altered, &good[..at], &[&good[..], &good[..=at]].concat()] {
            let faults = load_from(root.path(), bytes).unwrap_err();
            assert!(faults.faults()[0].file().unwrap().ends_with("x.tha"), "{faults}");
        }
    }
}

/// Gives an altered index a true checksum, as someone who meant to alter it would.
fn reseal(mut bytes: Vec<u8>) -> Vec<u8> {
    let index = u64::from_le_bytes(bytes[16..24].try_into().unwrap()) as usize;
    let checksum = xxh3_64(&bytes[index..]);
    bytes[32..40].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_forged_index_cannot_unpack_outside_the_cache_make_a_circle_or_panic() {
    let (root, good) = small_archive();
    let forged = |from: &[u8], to: &[u8]| {
        let (mut bytes, at) =
            (good.clone(), good.windows(from.len()).rposition(|window| window == from).unwrap());
        bytes[at..at + to.len()].copy_from_slice(to);
        load_from(root.path(), &reseal(bytes)).unwrap_err().to_string()
    };
    assert!(forged(b"up/r.json", b"../r.json").contains("outside its folder"));
    assert!(forged(b"up/r.json", b"/p/r.json").contains("outside its folder"));
    assert!(forged(b"mine:a", b"mine:b").contains("does not fit"));

    let index = u64::from_le_bytes(good[16..24].try_into().unwrap());
    let mut random = theatrum::Random::new(1, theatrum::Uuid::nil(), 0, "forging");
    let accepted = (0..400).filter(|_| {
        let mut bytes = good.clone();
        bytes[(index + random.below(good.len() as u64 - index)) as usize] = random.below(256) as u8;
        load_from(root.path(), &reseal(bytes)).is_ok()
    });
    assert!((1..200).contains(&accepted.count()));
}

#[test]
fn packing_a_faulty_folder_or_over_a_source_replaces_nothing() {
    let root = tree(&[
        ("bad/a.toml", "extends = 'bad:a'"),
        ("good/a.toml", "drawn = false"),
        ("good/notes.txt", "precious"),
        ("old.tha", "precious"),
    ]);
    assert!(fail(root.path(), &["pack", "bad", "-o", "old.tha"]).contains("circle"));
    assert!(
        fail(root.path(), &["pack", "good", "-o", "good/notes.txt"]).contains("one of the files")
    );
    assert!(fail(root.path(), &["pack", "good", "-o", "good/a.toml"]).contains("one of the files"));
    for file in ["old.tha", "good/notes.txt"] {
        assert_eq!(std::fs::read_to_string(root.path().join(file)).unwrap(), "precious");
    }
    assert_eq!(root.path().join("good").read_dir().unwrap().count(), 2);
}

#[test]
fn the_bundled_archive_is_listed_whole_and_its_entries_are_printed() {
    let root = tree(&[]);
    let inspect = |line: &str| succeed(root.path(), &words(&format!("inspect {line}")));
    let (listed, all) = (inspect("sim:"), inspect("sim: --json").parse::<Value>().unwrap());
    let definitions = all["definitions"].as_array().unwrap();
    assert!(definitions.len() > 50 && listed.contains("sim:scenarios.demo"), "{listed}");
    assert!(definitions.iter().all(|path| listed.contains(path.as_str().unwrap())), "{listed}");

    assert!(inspect("sim:units.tank-platoon").contains("description = \"Four tanks.\""));
    let platoon: Value = inspect("sim:units.tank-platoon --json").parse().unwrap();
    assert_eq!(platoon["content"]["members"][0]["count"], 4);
}

#[test]
fn an_address_in_the_wrong_folder_is_given_the_right_one() {
    let misplaced = "sim:vehicles.ground.tank-platoon";
    let root = tree(&[("a.toml", &format!("[[unit]]\ntype = '{misplaced}'"))]);
    for arguments in [["check", "a.toml"], ["inspect", misplaced]] {
        let said = fail(root.path(), &arguments);
        assert!(said.contains("did you mean \"sim:units.tank-platoon\"?"), "{said}");
    }
}
