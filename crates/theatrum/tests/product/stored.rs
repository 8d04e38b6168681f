//! Files that were written once, which every later release must open whole.

use std::fs;
use std::path::{Path, PathBuf};

use theatrum::{Value, json};

use crate::support::*;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

fn stored(file: &str) -> String {
    fs::read_to_string(folder().join(file)).unwrap()
}

fn rows_at(tracks: &str, time: u32) -> Vec<&str> {
    tracks.lines().filter(|row| row.starts_with(&format!("{time},"))).collect()
}

#[test]
fn the_scenario_loads_with_its_configuration_and_its_archive_packed_or_not() {
    for data in ["--config config.toml", "--archive kit"] {
        let run = format!("run scenario.toml {data} --headless --duration 0 --tracks -");
        let tracks = succeed(&folder(), &words(&run));
        assert_eq!(rows_at(&tracks, 0), rows_at(&stored("tracks.csv"), 0));
        assert_eq!(rows_at(&tracks, 0).len(), 6);
    }
}

#[test]
fn the_checkpoint_is_where_the_run_was_and_goes_on() {
    let tracks =
        succeed(&folder(), &words("run run.checkpoint --headless --duration 12 --tracks -"));
    let then = stored("tracks.csv");
    assert_eq!(rows_at(&tracks, 12), rows_at(&then, 12));
    // Later models may differ, but the plane is still on its way.
    let lon = |tracks| {
        let row = rows_at(tracks, 24).into_iter().find(|row| row.contains("Plane")).unwrap();
        row.split(',').nth(5).unwrap().parse::<f64>().unwrap()
    };
    assert!((lon(&tracks) - lon(&then)).abs() < 1e-3);
}

#[test]
fn the_recording_plays_as_it_ran_with_its_bookmarks() {
    let tracks =
        succeed(&folder(), &words("replay run.mcap --headless --tracks - --tracks-every 6"));
    assert_eq!(tracks, stored("tracks.csv"));
    let (played, ran) = (summary(&folder(), "replay run.mcap"), stored("summary.json"));
    let ran: Value = serde_json::from_str(&ran).unwrap();
    assert_eq!((&played["events"], &played["objects"]), (&ran["events"], &ran["objects"]));

    let file = folder().join("run.mcap");
    let replay = Served::in_folder(tree(&[]), &["replay", file.to_str().unwrap()]);
    assert_eq!(replay.get("/timeline")["bookmarks"], json!([{ "name": "Contact", "time": 4.5 }]));
}
