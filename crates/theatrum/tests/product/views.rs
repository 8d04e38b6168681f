//! The routes that tell a viewer of the ground, and of what can be seen and is known.

use theatrum::geo::{Cover, Geodetic, LatLon, Position};
use theatrum::{Simulation, Value, json};

use crate::support::*;

/// The height and the cover of each post.
fn tile(served: &Served, z: u32, x: u32, y: u32) -> Vec<(f32, u8)> {
    let (status, bytes) = served.bytes(&format!("/heights/{z}/{x}/{y}"));
    assert_eq!((status, bytes.len()), (200, 67 * 67 * 5));
    let (heights, covers) = bytes.split_at(67 * 67 * 4);
    heights
        .as_chunks()
        .0
        .iter()
        .map(|height| f32::from_le_bytes(*height))
        .zip(covers.to_vec())
        .collect()
}

/// The post nearest to a place: where it is, its height and its cover.
fn post(served: &Served, z: u32, at: LatLon) -> (LatLon, f32, u8) {
    let step = 180.0 / f64::from(64 << z);
    let [column, row] =
        [at.lon + 180.0, 90.0 - at.lat].map(|degrees| (degrees / step).round() as u32);
    let (x, y) = ((column / 64).min((2 << z) - 1), (row / 64).min((1 << z) - 1));
    let index = (row - 64 * y + 1) * 67 + column - 64 * x + 1;
    let (height, cover) = tile(served, z, x, y)[index as usize];
    (LatLon::new(90.0 - f64::from(row) * step, f64::from(column) * step - 180.0), height, cover)
}

#[test]
fn height_tiles_are_the_surface_that_objects_move_on_and_meet_their_neighbours() {
    let (served, simulation) = (Served::scenario("", &[]), load(""));
    let centre = simulation.surface().centre();
    let mut covers = Vec::new();
    for (z, metres) in [(0, 0.0), (6, 0.0), (12, 3e3), (20, 5e3), (12, 3.5e4), (12, 1e5)] {
        let (at, height, cover) = post(&served, z, centre.destination(170.0, metres));
        let spot = simulation.surface().spot(at);
        let expected = [Cover::Land, Cover::Water, Cover::Open][cover as usize];
        assert_eq!((height, expected), (spot.height as f32, spot.cover), "level {z}");
        covers.push(cover);
    }
    assert!((0..3).all(|cover| covers.contains(&cover)), "{covers:?}");

    let [here, east, south] =
        [(0, 0), (1, 0), (0, 1)].map(|(x, y)| tile(&served, 10, 796 + x, 335 + y));
    assert!(here.iter().any(|(height, _)| *height > 100.0));
    assert_eq!(here[64 * 67..], south[..3 * 67]);
    assert!(here.chunks(67).zip(east.chunks(67)).all(|(here, east)| here[64..] == east[..3]));
    for path in ["21/0/0", "0/2/0", "0/0/1", "99/0/0"] {
        assert_eq!(served.bytes(&format!("/heights/{path}")).0, 404, "{path}");
    }
}

#[test]
fn heights_from_files_are_those_that_gdal_reads() {
    let Some(folder) = shared().map(|shared| shared.join("data/terrain")) else { return };
    let answers = std::fs::read_to_string(folder.join("heights.tsv")).unwrap();
    for file in ["riviera.tif", "N42E001.hgt.zip", "etopo1_1deg.tif"] {
        let files = json!([folder.join(file)]);
        let served = Served::scenario(
            &format!("terrain = {{ water_level = -11000, files = {files} }}"),
            &[],
        );
        let numbers = |row: &str| row.split_whitespace().map(|word| word.parse().ok()).collect();
        let rows: Vec<Vec<f64>> =
            answers.lines().filter_map(|line| numbers(line.strip_prefix(file)?)).collect();
        assert!(rows.len() > 3, "{file}");
        for row in rows {
            let ground = served.get(&format!("/ground?lat={}&lon={}", row[0], row[1]));
            assert!(
                (ground["height"].as_f64().unwrap() - row[2]).abs() < 0.02,
                "{file} {row:?} {ground}"
            );
            // The finest posts are 30 cm apart, so one may be just off the file's edge.
            let (_, height, cover) = post(&served, 20, LatLon::new(row[0], row[1]));
            assert!(
                cover == 2 || (f64::from(height) - row[2]).abs() < 0.3,
                "{file} {row:?} {height}"
            );
        }
        if file.starts_with("etopo") {
            let [west, east] = [0, 1].map(|x| tile(&served, 0, x, 0));
            assert!(
                west.chunks(67).zip(east.chunks(67)).all(|(west, east)| east[64..] == west[..3])
            );
        }
    }
}

#[test]
fn grid_references_lead_back_to_their_places() {
    let (served, simulation) =
        (Served::scenario("terrain.engine = 'flat'", &[]), load("terrain.engine = 'flat'"));
    let reference =
        |lat: f64, lon: f64| served.get(&format!("/ground?lat={lat}&lon={lon}"))["mgrs"].clone();
    // GeographicLib's own example.
    assert_eq!(reference(33.3, 44.4), "38S MB 44140 84706");
    assert!([90.0, 84.0, -80.1, -90.0].iter().all(|lat| reference(*lat, 0.0).is_null()));
    for lat in (-80..84).step_by(4).map(f64::from).chain([-1e-9, -1e-15, 63.999_999, 83.999_999]) {
        for lon in
            [-180.0, -177.0, -71.3, -1e-9, 0.0, 3.0, 5.9, 9.0, 21.0, 41.9, 179.999_999, 180.0]
        {
            let written: Position = reference(lat, lon).as_str().unwrap().parse().unwrap();
            let back = written.resolve(simulation.surface()).at;
            assert!(back.distance_to(LatLon::new(lat, lon)) < 0.75, "{lat} {lon}");
        }
    }
}

fn stretches(ray: &Value) -> Vec<f64> {
    serde_json::from_value(ray.clone()).unwrap()
}

#[test]
fn over_level_ground_the_fan_ends_at_the_horizon() {
    let served = Served::scenario("terrain.engine = 'flat'", &[]);
    for (place, height, target) in
        [("lat=45&lon=180", 30.0, 2.0), ("lat=90&lon=0", 2.0, 10.0), ("lat=0&lon=0", 100.0, 0.0)]
    {
        let fan = served
            .get(&format!("/sight?{place}&height={height}&target_height={target}&range=50000"));
        let horizon: f64 =
            [height, target].iter().map(|metres: &f64| (2.0 * 6.371e6 * metres).sqrt()).sum();
        assert_eq!(fan["bearings"], fan["rays"].as_array().unwrap().len());
        for ray in fan["rays"].as_array().unwrap().iter().map(stretches) {
            assert!(
                matches!(ray[..], [0.0, end] if (end / horizon - 1.0).abs() < 0.02),
                "{place} {ray:?} {horizon}"
            );
        }
    }
}

/// The share of places at which the fan says what the engine does, and the share that are seen.
fn compare_sight(
    served: &Served,
    simulation: &Simulation,
    at: LatLon,
    height: f64,
    range: f64,
) -> (f64, f64) {
    let fan =
        served.get(&format!("/sight?lat={}&lon={}&height={height}&range={range}", at.lat, at.lon));
    let above =
        |at, height: f64| Geodetic::new(at, simulation.surface().spot(at).height + height).into();
    let (mut agreed, mut seen) = (0.0, 0.0);
    for (bearing, ray) in fan["rays"].as_array().unwrap().iter().map(stretches).enumerate() {
        for metres in (1..=20).map(|n| range * f64::from(n) / 20.0 - 0.01) {
            let target = above(at.destination(bearing as f64, metres), 2.0);
            let is_seen = simulation.line_of_sight(&above(at, height), &target);
            agreed += f64::from(
                is_seen == ray.chunks(2).any(|ends| ends[0] <= metres && metres <= ends[1]),
            );
            seen += f64::from(is_seen);
        }
    }
    (agreed / 7200.0, seen / 7200.0)
}

#[test]
fn the_fan_agrees_with_the_engine_among_hills_and_buildings() {
    let (served, simulation) = (Served::scenario("", &[]), load(""));
    let (agreed, seen) =
        compare_sight(&served, &simulation, simulation.surface().centre(), 30.0, 12e3);
    assert!(agreed > 0.99 && (0.05..0.8).contains(&seen), "{agreed} {seen}");

    let hall = |n: i32| {
        let at = (n % 4 * 130 - 200, n / 4 * 110 - 150);
        actor(&format!("H{n}"), "statics.hall", "other", at, &format!("heading = {}", 23 * n))
    };
    let town = format!("terrain.engine = 'flat'\n{}", (0..16).map(hall).collect::<String>());
    let (served, simulation) = (Served::scenario(&town, &[]), load(&town));
    let roof = place(&simulation, "H5").at;
    for (at, height) in [(LatLon::default(), 2.0), (LatLon::default(), 25.0), (roof, 18.0)] {
        let (agreed, seen) = compare_sight(&served, &simulation, at, height, 400.0);
        assert!(agreed > 0.999 && (0.05..0.9).contains(&seen), "{height}: {agreed} {seen}");
    }
    assert_eq!(compare_sight(&served, &simulation, roof, 2.0, 400.0), (1.0, 0.0));
}

#[test]
fn bad_parameters_are_refused_with_cause_and_remedy() {
    let served = Served::start(&[]);
    for (path, cause, remedy) in [
        ("ground?lon=1", "lat is missing", "-90 to 90"),
        ("ground?lat=NaN&lon=1", "NaN", "-90 to 90"),
        ("ground?lat=1&lon=181", "181", "-180 to 180"),
        ("ground?lat=1&lon=1&lat=2", "twice", "once"),
        ("sight?lat=1&lon=1&range=1e300", "1e300", "1 to 300000"),
        ("sight?lat=1&lon=1&range=0", "range", "metres"),
        ("sight?lat=1&lon=1&height=-1", "-1", "0 to 100000"),
        ("sight?lat=1&lon=1&target_height=inf", "inf", "0 to 100000"),
        ("sight?lat=1&lon=1&rnage=5", "rnage", "\"range\""),
        ("knowledge/freindly", "freindly", "\"friendly\""),
        ("heights/1/-1/0", "-1", "openapi"),
    ] {
        let (status, body) = served.request(&format!("GET /api/v1/{path}"), "");
        let says = |key: &str, words| body[key].as_str().unwrap().contains(words);
        assert!(
            [400, 404].contains(&status) && says("error", cause) && says("remedy", remedy),
            "{path}: {body}"
        );
    }
    served.get("/sight?lat=-90&lon=-180&height=0&target_height=1e5&range=3e5&token=any");
}

#[test]
fn a_force_knows_where_it_last_saw_others() {
    let objects = [
        actor("Watcher", TANK, "friendly", (0, 0), "rules = 'hold'"),
        actor("Friend", TANK, "friendly", (50, 0), "rules = 'hold'"),
        actor("Near", TRUCK, "opposing", (0, 300), ""),
        actor("Far", TRUCK, "opposing", (0, 50_000), ""),
    ];
    let head = "rate = 10\nstart = 2026-03-20T12:00:00Z\nterrain.engine = 'flat'\n";
    let served = Served::scenario(&format!("{head}{}", objects.concat()), &[]);
    let after = |frames: u32| {
        let end = served.command(json!({ "command": "step", "frames": frames }))["frame"]
            .as_f64()
            .unwrap()
            + f64::from(frames);
        eventually("the frames have run", || {
            (served.get("/objects/Near")["time"].as_f64() > Some(end / 10.0 - 0.01)).then_some(())
        });
        served.get("/knowledge/friendly")["tracks"].as_array().unwrap().clone()
    };
    let (seen, near) = (after(100), served.get("/objects/Near"));
    assert!(
        matches!(&seen[..], [track] if track["id"] == near["id"] && track["is_in_sight"] == true),
        "{seen:?}"
    );
    served.command(json!({ "command": "place", "object": "Near", "at": "1, 1" }));
    let lost = &after(80)[0];
    assert!(lost["is_in_sight"] == false && lost["age"].as_f64() > Some(7.5), "{lost}");
    assert!((lost["lat"].as_f64().unwrap() - near["lat"].as_f64().unwrap()).abs() < 1e-6);
    assert_eq!(served.get("/knowledge/neutral"), json!({ "tracks": [] }));
}

#[test]
fn every_listed_definition_can_be_placed() {
    let files = [
        ("own.toml", "terrain.engine = 'flat'\narchives = ['mine']"),
        ("mine/van.toml", "extends = 'sim:vehicles.ground.truck'\ndescription = 'A van.'"),
    ];
    let served = Served::run(tree(&files), "own.toml", &[]);
    served.command(json!({ "command": "pause" }));
    let listed = served.get("/definitions");
    let find = |path: &str| listed.as_array().unwrap().iter().find(|row| row["path"] == path);
    assert_eq!(find("mine:van").unwrap()["description"], "A van.");
    assert_eq!(find("sim:units.tank-platoon").unwrap()["kind"], "unit");
    assert_eq!(
        ["sim:base.entity", "sim:munitions.shell", "sim:stores.fuel-tank"].map(find),
        [None; 3]
    );
    for row in listed.as_array().unwrap() {
        let mut create = json!({ "command": "create", "type": row["path"] });
        match row["kind"].as_str().unwrap() {
            "route" | "area" => create["points"] = json!(["0, 0", "0, 0.1", "0.1, 0"]),
            _ => create["at"] = json!("0, 0"),
        }
        served.command(create);
    }
}

#[test]
fn the_openapi_description_has_these_routes_and_their_keys() {
    let served = Served::start(&[]);
    let description = served.get("/openapi.json");
    for path in [
        "heights/{z}/{x}/{y}",
        "ground",
        "sight",
        "knowledge/{force}",
        "definitions",
        "visuals",
        "files/{path}",
    ] {
        assert!(description["paths"][format!("/api/v1/{path}")]["get"].is_object(), "{path}");
    }
    assert!(description["paths"]["/api/v1/visuals"]["put"].is_object());
    let keys = |table: &Value| {
        table.as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>()
    };
    for (schema, answer) in [
        ("Ground", served.get("/ground?lat=1&lon=1")),
        ("Sight", served.get("/sight?lat=1&lon=1")),
        ("Knowledge", served.get("/knowledge/other")),
        ("Definition", served.get("/definitions")[0].take()),
        ("Visuals", served.get("/visuals")),
    ] {
        assert_eq!(
            keys(&description["components"]["schemas"][schema]["properties"]),
            keys(&answer)
        );
    }
}
