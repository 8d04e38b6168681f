//! `theatrum export`, against what the same run wrote itself.

mod failures;
mod tacview;

use std::fs;
use std::path::Path;

use theatrum::geo::LatLon;
use theatrum::{Simulation, Value, json};

use crate::support::*;

const AWKWARD: &str = "=Lorry, T=1|2 \"é\"\\";
/// On the date line: a flight across it, a late start, a removal and a kill by a missile.
const SCENARIO: &str = r#"name = "Date line, east"
start = 2026-03-20T00:00:00Z
rate = 10
duration = 20.5
terrain.engine = "flat"
waypoint = [{ name = "Post", at = "-17.01, 179.99" }]
route = [{ name = "Airway", points = ["-17, 179.998", "-17, -179.9"] }]
area = [{ name = "Range", points = ["-17.1, 179.9", "-16.9, 179.9", "-16.9, -179.9", "-17.1, -179.9"] }]

[[entity]]
name = "Mail"
type = "sim:vehicles.air.light"
force = "neutral"
at = { lat = -17, lon = 179.998, alt = 500 }
heading = 90
speed = 50
plan = [{ do = "follow-route", route = "Airway", speed = 50 }]

[[entity]]
name = '=Lorry, T=1|2 "é"\'
type = "sim:vehicles.ground.truck"
force = "friendly"
at = "-17.02, 179.99"
plan = [{ do = "wait", for = 12 }, { do = "move-to", to = "Post" }]

[[entity]]
name = "Visitor"
type = "sim:people.walker"
at = "-17.03, 179.99"
plan = [{ do = "wait", for = 5.5 }, { do = "remove" }]

[[entity]]
name = "Hunter"
type = "sim:vehicles.air.fighter"
force = "friendly"
at = { lat = -17.3, lon = 179.5, alt = 2000 }
speed = 200

[[entity]]
name = "Quarry"
type = "sim:vehicles.air.drone"
force = "opposing"
at = { lat = -17.26, lon = 179.5, alt = 2000 }
speed = 30
"#;

#[derive(Debug, serde::Deserialize)]
struct Row {
    time: f64,
    name: String,
    force: String,
    lat: f64,
    lon: f64,
    alt: f64,
    heading: f64,
    pitch: f64,
    roll: f64,
    speed: f64,
    damage: String,
}

impl Row {
    fn metres_from(&self, lon: f64, lat: f64, alt: f64) -> f64 {
        LatLon::new(self.lat, self.lon).distance_to(LatLon::new(lat, lon)).hypot(self.alt - alt)
    }
}

fn rows(file: &Path) -> Vec<Row> {
    csv::Reader::from_path(file).unwrap().deserialize().map(Result::unwrap).collect()
}

#[track_caller]
fn row<'a>(rows: &'a [Row], name: &str, time: f64) -> &'a Row {
    let found =
        rows.iter().find(|row| row.name.trim_start_matches('\'') == name && row.time == time);
    found.unwrap_or_else(|| panic!("no row for {name} at {time}"))
}

fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap()
}

/// A folder with `run.mcap`, and the `run.csv` and `run.jsonl` of the same run.
fn recorded() -> tempfile::TempDir {
    let folder = tree(&[("run.toml", SCENARIO)]);
    let run = "run run.toml --headless --record run.mcap --tracks run.csv --events run.jsonl";
    succeed(folder.path(), &words(run));
    folder
}

#[test]
fn tracks_and_events_are_those_that_the_run_wrote() {
    let root = recorded();
    let folder = root.path();
    for (output, original) in [("out.CSV", "run.csv"), ("out.JsonL", "run.jsonl")] {
        succeed(folder, &["export", "run.mcap", "-o", output]);
        assert_eq!(read(folder, output), read(folder, original));
    }
    succeed(folder, &["export", "run.mcap", "-o", "out.csv", "--tracks-every", "10 s"]);
    let mut times: Vec<f64> = rows(&folder.join("out.csv")).iter().map(|row| row.time).collect();
    times.dedup();
    assert_eq!(times, [0.0, 10.0, 20.0]);
}

#[test]
fn geojson_has_the_tracks_graphics_and_events_and_can_be_imported() {
    let root = recorded();
    let (folder, tracks) = (root.path(), rows(&root.path().join("run.csv")));
    succeed(folder, &["export", "run.mcap", "-o", "out.geojson"]);
    let collection: Value = serde_json::from_str(&read(folder, "out.geojson")).unwrap();
    let feature = |name: &str| {
        let mut features = collection["features"].as_array().unwrap().iter();
        let found = features.find(|feature| feature["properties"]["name"] == name).expect(name);
        (&found["properties"], &found["geometry"]["type"], &found["geometry"]["coordinates"])
    };

    let (mail, kind, parts) = feature("Mail");
    assert_eq!((kind.as_str(), &mail["force"]), (Some("MultiLineString"), &json!("neutral")));
    let (west, east) = (parts[0].as_array().unwrap(), parts[1].as_array().unwrap());
    assert_eq!([&west.last().unwrap()[0], &east[0][0]], [180.0, -180.0]);
    for (time, point) in west[..west.len() - 1].iter().chain(&east[1..]).take(21).enumerate() {
        let row = row(&tracks, "Mail", time as f64);
        assert_eq!(point, &json!([row.lon, row.lat, row.alt]));
    }
    let times = mail["coordTimes"][1].as_array().unwrap();
    assert_eq!(
        (times.len(), times.last().unwrap()),
        (east.len(), &json!("2026-03-20T00:00:20.5Z"))
    );

    // Of its wait, only the two ends are there.
    assert_eq!(feature(AWKWARD).0["coordTimes"][1], "2026-03-20T00:00:12Z");
    let (visitor, kind, _) = feature("Visitor");
    assert_eq!(json!([kind, visitor["end"]]), json!(["Point", removal(folder, "Visitor")]));
    assert_eq!(feature("Quarry").0["damage"], "destroyed");
    assert_eq!(feature("Quarry destroyed by Hunter").0["other"], "Hunter");
    assert_eq!(feature("Post").2, &json!([179.99, -17.01]));
    assert_eq!(
        feature("Airway").2,
        &json!([[[179.998, -17.0], [180.0, -17.0]], [[-180.0, -17.0], [-179.9, -17.0]]])
    );
    assert_eq!(feature("Range").1, "MultiPolygon");
    assert_imports(folder, "out.geojson");
}

/// The date at which the run's own log has an object removed.
fn removal(folder: &Path, name: &str) -> String {
    let log = read(folder, "run.jsonl");
    let mut events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let found = events.find(|event| event["event"] == "removed" && event["object"] == name);
    format!("2026-03-20T00:00:0{}Z", found.unwrap()["time"].as_f64().unwrap())
}

fn assert_imports(folder: &Path, file: &str) {
    succeed(folder, &["import", file, "-o", "back.toml"]);
    let simulation = Simulation::builder().threads(1).load(folder.join("back.toml")).unwrap();
    assert_eq!(simulation.name(), "Date line, east");
    assert!(place(&simulation, "Post").at.distance_to(LatLon::new(-17.01, 179.99)) < 0.01);
    for name in ["Mail", "Mail (2)", "Range", "Range (2)", "Airway", AWKWARD] {
        assert!(simulation.by_name(name).is_some(), "{name}");
    }
}

#[test]
fn acmi_plays_back_as_the_run_went() {
    let root = recorded();
    let folder = root.path();
    let bookmarks = json!({ "format": 1, "bookmarks": [{ "name": "1|2, go", "time": 3.5 }] });
    fs::write(folder.join("run.mcap.bookmarks.json"), bookmarks.to_string()).unwrap();
    for output in ["out.acmi", "out.Zip.ACMI"] {
        succeed(folder, &["export", "run.mcap", "-o", output]);
    }
    assert!(fs::read(folder.join("out.Zip.ACMI")).unwrap().starts_with(b"PK"));
    let text = read(folder, "out.acmi");
    assert!(text.starts_with("\u{feff}FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceTime=2026-03-20T00:00:00Z\n"));
    for wanted in [
        "T=179.99|-17.02|0|0|0|0,Type=Ground+Vehicle,Coalition=Allies,Color=Blue,Name==Lorry\\, T=1|2 \"é\"\\\u{200b}\n",
        "Type=Navaid+Static+Waypoint,Color=Orange,Name=Airway 1,Next=",
        "Type=Weapon+Missile",
        "|Quarry destroyed by Hunter\n",
        "0,Event=LeftArea|",
        ",Parent=",
        "#3.5\n0,Event=Bookmark|1¦2\\, go\n",
    ] {
        assert!(text.contains(wanted), "no {wanted:?} in {text}");
    }

    succeed(
        folder,
        &["replay", "out.Zip.ACMI", "--headless", "--tracks", "back.csv", "--events", "back.jsonl"],
    );
    let (original, back) = (rows(&folder.join("run.csv")), rows(&folder.join("back.csv")));
    for one in &original {
        let other = row(&back, one.name.trim_start_matches('\''), one.time);
        let turn = (one.heading - other.heading + 180.0).rem_euclid(360.0) - 180.0;
        let angles = [turn, one.pitch - other.pitch, one.roll - other.roll];
        let is_near = one.metres_from(other.lon, other.lat, other.alt) < 0.05
            && angles.iter().all(|angle| angle.abs() < 0.1);
        assert!(
            is_near && (&one.force, &one.damage) == (&other.force, &other.damage),
            "{one:?} {other:?}"
        );
    }
    assert_eq!(back.iter().filter(|row| row.time <= 20.0).count(), original.len());
    let kill = |file| {
        read(folder, file)
            .lines()
            .find(|line| line.contains(r#""event":"destroyed""#))
            .unwrap()
            .to_owned()
    };
    assert_eq!(kill("back.jsonl"), kill("run.jsonl"));
}

#[test]
fn files_that_an_earlier_release_wrote_are_still_read() {
    let (root, stored) = (tree(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored"));
    assert_imports(root.path(), stored.join("date-line.geojson").to_str().unwrap());
    let tracks = stored.join("tracks.csv");
    succeed(root.path(), &["import", tracks.to_str().unwrap(), "-o", "back.toml"]);
    let opening = Simulation::builder().threads(1).load(root.path().join("back.toml")).unwrap();
    let (tracks, plane) = (rows(&tracks), place(&opening, "Plane"));
    assert!(row(&tracks, "Plane", 0.0).metres_from(plane.at.lon, plane.at.lat, plane.alt) < 0.01);
    for file in ["date-line.txt.acmi", "date-line.zip.acmi"] {
        succeed(root.path(), &["export", stored.join(file).to_str().unwrap(), "-o", "out.csv"]);
        let tracks = rows(&root.path().join("out.csv"));
        // It flies east at 50 m/s.
        let wanted = LatLon::new(-17.0, 179.998).destination(90.0, 1000.0);
        let mail = row(&tracks, "Mail", 20.0);
        let miss = mail.metres_from(wanted.lon, wanted.lat, 500.0);
        assert!(miss < 1.0 && (mail.speed - 50.0).abs() < 0.1, "{mail:?}");
        assert_eq!(row(&tracks, "Quarry", 20.0).damage, "destroyed");
    }
}
