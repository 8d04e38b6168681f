use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use theatrum::{Behaviour, Simulation, Tick, Value, json};
use theatrum_record::Recording;

use crate::checkpoints::{on_a_tile, tile};
use crate::support::*;

fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap()
}

#[track_caller]
fn assert_same_lines(ours: &str, theirs: &str) {
    ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    assert_eq!(ours.lines().count(), theirs.lines().count());
}

#[test]
fn the_demo_replays_as_it_ran_verifies_and_goes_on_from_any_moment() {
    let folder = tree(&[]);
    let folder = folder.path();
    let ran = summary(
        folder,
        "demo --set rate=10 --duration 200 --record run.mcap --tracks ran.csv --events ran.jsonl",
    );
    let played = summary(folder, "replay run.mcap --tracks played.csv --events played.jsonl");
    assert!(ran["events"]["destroyed"].as_u64() > Some(0), "{ran}");
    for key in ["frames", "objects", "events", "state_hash"] {
        assert_eq!(played[key], ran[key]);
    }
    assert_same_lines(&read(folder, "played.csv"), &read(folder, "ran.csv"));
    assert_same_lines(&read(folder, "played.jsonl"), &read(folder, "ran.jsonl"));

    // From between two keyframes, it shows the same.
    summary(folder, "replay run.mcap --at 131 --tracks late.csv");
    let (all, late) = (read(folder, "ran.csv"), read(folder, "late.csv"));
    assert_same_lines(&late[late.find("\n131,").unwrap()..], &all[all.find("\n131,").unwrap()..]);

    let verified = succeed(folder, &words("replay run.mcap --verify --threads 3"));
    assert!(
        verified.starts_with("Verified 200 s")
            && verified.contains(ran["state_hash"].as_str().unwrap())
    );
    assert_eq!(
        summary(folder, "run run.mcap --at 177.7 --duration 22.3")["state_hash"],
        ran["state_hash"]
    );
    assert!(fail(folder, &words("run run.mcap --headless --at 201")).contains("from 0 to 200 s"));
    assert!(
        fail(folder, &words("replay run.mcap --headless --save x"))
            .contains("nothing to record or save")
    );
}

#[test]
fn between_samples_a_replay_is_near_the_run() {
    let folder = small();
    summary(
        folder.path(),
        "run small.toml --duration 40 --record run.mcap --tracks ran.csv --tracks-every 0.03",
    );
    summary(folder.path(), "replay run.mcap --tracks played.csv --tracks-every 0.03");
    let places = |file| {
        let place = |line: &str| {
            [4, 5].map(|column| line.split(',').nth(column).unwrap().parse::<f64>().unwrap())
        };
        read(folder.path(), file).lines().skip(1).map(place).collect::<Vec<_>>()
    };
    let (ran, played) = (places("ran.csv"), places("played.csv"));
    assert_eq!((ran.len(), played.len()), (2402, 2402));
    let worst = ran
        .iter()
        .zip(played)
        .map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]) * 111e3)
        .fold(0.0, f64::max);
    assert!(worst < 0.05, "{worst} m");
}

static TICKS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Mood(u64);

/// From frame 25, goes by something outside the world.
#[derive(Default, Serialize, Deserialize)]
struct Fickle;

impl Behaviour for Fickle {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        if object.world().frame() >= 24 {
            object.write::<Mood>().unwrap().0 = TICKS.fetch_add(1, Ordering::Relaxed) + 1;
        }
    }
}

#[test]
fn a_behaviour_that_is_not_deterministic_is_caught_and_named_and_still_plays_without_its_kinds() {
    let builder = Simulation::builder()
        .component::<Mood>("mood")
        .unwrap()
        .behaviour::<Fickle>("fickle")
        .unwrap();
    let (folder, fickle) =
        (tree(&[]), "set = { components.mood = 0, controllers.whim = 'fickle' }");
    // With many objects, checks are many frames apart.
    let crowd = (0..500)
        .map(|number| actor(&format!("P{number}"), "bench.parked", "neutral", (number, 0), ""));
    let scenario: String =
        crowd.chain([actor("Jester", TRUCK, "neutral", (0, 9), fickle)]).collect();
    let mut simulation =
        builder.load_toml(&format!("format = 1\nterrain.engine = 'flat'\n{scenario}")).unwrap();
    let file = folder.path().join("run.mcap");
    simulation.record(&file).unwrap();
    simulation.run_for(2.0).unwrap();
    drop(simulation);

    let verdict = builder.verify(&file).unwrap();
    let found = verdict.divergence.as_ref().unwrap();
    assert_eq!((verdict.agreed_until, found.frame, found.is_erratic), (24, 25, true));
    assert!(
        matches!(&found.objects[..], [(name, pieces)] if name == "Jester" && pieces.len() == 1 && pieces[0].contains("mood")),
        "{found:?}"
    );

    assert_eq!(summary(folder.path(), "replay run.mcap")["frames"], 60);
    assert!(fail(folder.path(), &words("replay run.mcap --verify")).contains("not registered"));
}

/// Stands for one model in two releases.
#[derive(Default, Serialize, Deserialize)]
struct Drifter<const METRES: u8>;

impl<const METRES: u8> Behaviour for Drifter<METRES> {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        if object.world().frame() == 6 {
            object.write_kinematics().position.y += f64::from(METRES);
        }
    }
}

#[test]
fn a_model_that_has_changed_is_told_from_one_that_is_erratic() {
    let (folder, drifts) = (tree(&[]), "set.controllers.drift = 'drifter'");
    let scenario = format!(
        "format = 1\nterrain.engine = 'flat'\n{}",
        actor("Raft", "bench.parked", "neutral", (0, 0), drifts)
    );
    let (file, then) = (
        folder.path().join("run.mcap"),
        Simulation::builder().behaviour::<Drifter<1>>("drifter").unwrap(),
    );
    let mut simulation = then.load_toml(&scenario).unwrap();
    simulation.record(&file).unwrap();
    simulation.run_for(1.0).unwrap();
    simulation.finish_recording().unwrap();
    assert_eq!(then.verify(&file).unwrap().state_hash, simulation.state_hash());

    let verdict =
        Simulation::builder().behaviour::<Drifter<2>>("drifter").unwrap().verify(&file).unwrap();
    let fault = verdict.fault(30.0).unwrap();
    assert!(
        fault.cause().contains("at frame 7")
            && fault.cause().contains("\"Raft\" differs in its component \"kinematics\""),
        "{fault}"
    );
    assert!(fault.remedy().contains("two new runs agree"));
}

#[test]
fn a_recording_cut_anywhere_plays_up_to_the_cut_and_says_so() {
    let folder = small();
    let (folder, cut) = (folder.path(), folder.path().join("cut.mcap"));
    summary(
        folder,
        "run small.toml --set rate=5 --duration 190 --record run.mcap --tracks ran.csv",
    );
    let (whole, ran) = (fs::read(folder.join("run.mcap")).unwrap(), read(folder, "ran.csv"));
    let mut ends = vec![];
    for length in (0..whole.len()).step_by(37).chain(whole.len() - 12..whole.len()) {
        fs::write(&cut, &whole[..length]).unwrap();
        match Recording::open(&cut) {
            Err(fault) => {
                assert!(ends.is_empty() && fault.cause().contains("cut off"), "{length}: {fault}")
            }
            Ok(recording) => {
                assert!(recording.note().unwrap().contains("cut off"));
                if ends.last() == Some(&recording.last_frame()) {
                    continue;
                }
                ends.push(recording.last_frame());
                let output = theatrum(folder, &words("replay cut.mcap --headless --tracks -"));
                let seconds = recording.last_frame() as f64 / 5.0;
                assert!(
                    output.status.success()
                        && text(&output.stderr).contains(&format!("plays up to {seconds} s"))
                );
                let played = text(&output.stdout);
                assert!(
                    ran.starts_with(&played) && played.contains(&format!("\n{},", seconds.floor()))
                );
                assert!(
                    succeed(folder, &words("replay cut.mcap --verify"))
                        .starts_with(&format!("Verified {seconds} s"))
                );
            }
        }
    }
    assert!(ends.is_sorted() && ends.len() >= 5 && ends.last() == Some(&950), "{ends:?}");
}

#[test]
fn damage_in_the_middle_is_named_and_the_rest_plays() {
    let folder = small();
    let (folder, file) = (folder.path(), folder.path().join("run.mcap"));
    summary(folder, "run small.toml --set rate=5 --duration 190 --record run.mcap");
    let mut bytes = fs::read(&file).unwrap();
    let middle = bytes.len() / 2;
    // Some bytes are in indexes, which say nothing of the run.
    let said = (middle..bytes.len()).step_by(500).find_map(|place| {
        bytes[place] ^= 1;
        fs::write(&file, &bytes).unwrap();
        let output = theatrum(folder, &words("replay run.mcap --headless"));
        (output.status.code() == Some(1)).then(|| text(&output.stderr))
    });
    assert!(
        said.as_ref().unwrap().contains("damaged after") && said.unwrap().contains("next keyframe")
    );
    assert_eq!(summary(folder, "replay run.mcap --at 180")["frames"], 950);
}

#[test]
#[cfg(unix)]
fn a_full_disk_stops_the_run_and_leaves_what_was_written_readable() {
    let folder = small();
    let run = "run small.toml --headless --duration 1e9 --record run.mcap --save state";
    let said = crate::checkpoints::with_little_room(folder.path(), 300, run);
    assert!(said.contains("run.mcap") && said.contains("free some space"), "{said}");
    let frames = summary(folder.path(), "replay run.mcap")["frames"].as_u64().unwrap();
    assert!(
        frames > 100
            && succeed(folder.path(), &words("replay run.mcap --verify"))
                .contains(&format!(" {frames} frames"))
    );
    assert!(summary(folder.path(), "run state --duration 0")["frames"].as_u64().unwrap() >= frames);
}

#[test]
fn what_has_run_reaches_the_file_while_the_run_goes_on_and_outlives_a_kill() {
    let mut run = Served::start(&words("--speed 10 --record run.mcap"));
    let file = run.folder.path().join("run.mcap");
    eventually("it has run", || run.get("/timeline")["time"].as_f64().filter(|time| *time > 1.0));
    run.command(json!({ "command": "remove", "object": "Parked" }));
    run.command(json!({ "command": "bookmark", "name": "<b>Gone</b>", "time": 1 }));
    eventually("it is gone", || (run.bytes("/objects/Parked").0 == 404).then_some(()));
    run.command(json!({ "command": "pause" }));
    let frame = (run.get("/timeline")["time"].as_f64().unwrap() * 30.0).round() as u64;
    eventually("it is all written", || {
        Recording::open(&file).ok().filter(|open| open.last_frame() == frame)
    });
    drop((run.child.kill(), run.child.wait()));

    assert!(
        succeed(run.folder.path(), &words("replay run.mcap --verify")).contains("with 1 input.")
    );
    let described: Value =
        serde_json::from_str(&succeed(run.folder.path(), &words("inspect run.mcap --json")))
            .unwrap();
    assert_eq!(
        (&described["is_cut_off"], &described["bookmarks"]),
        (&json!(true), &json!([{ "name": "<b>Gone</b>", "time": 1.0 }]))
    );
}

#[test]
fn a_recording_plays_without_its_terrain_but_is_not_verified() {
    let folder = on_a_tile();
    let folder = folder.path();
    summary(folder, "run work/own.toml --duration 3 --record run.mcap --tracks ran.csv");
    fs::write(folder.join("work/N45E010.hgt"), tile(2)).unwrap();
    let output = theatrum(folder, &words("replay run.mcap --headless --tracks -"));
    assert!(text(&output.stderr).contains("shown on flat ground"));
    assert_eq!(text(&output.stdout), read(folder, "ran.csv"));
    let output = theatrum(folder, &words("replay run.mcap --headless --terrain work/N45E010.hgt"));
    assert!(output.status.success() && output.stderr.is_empty());
    assert!(fail(folder, &words("replay run.mcap --verify")).contains("its terrain has changed"));
}

#[test]
fn a_replay_seeks_both_ways_keeps_bookmarks_and_cannot_be_changed() {
    let folder = small();
    summary(folder.path(), "run small.toml --duration 100 --record run.mcap --tracks ran.csv");
    let (ran, recorded) =
        (read(folder.path(), "ran.csv"), fs::read(folder.path().join("run.mcap")).unwrap());
    let replay = Served::in_folder(folder, &words("replay run.mcap --speed max"));
    eventually("it has ended", || (replay.get("/scenario")["has_ended"] == true).then_some(()));
    for time in [70, 3, 61, 0, 100, 59] {
        replay.command(json!({ "command": "seek", "time": time }));
        let row = ran
            .lines()
            .find(|row| row.starts_with(&format!("{time},")) && row.contains("Truck"))
            .unwrap();
        assert_eq!(
            replay.get("/objects/Truck")["lat"].as_f64(),
            row.split(',').nth(4).unwrap().parse().ok()
        );
    }
    for refused in [
        json!({ "command": "remove", "object": "Truck" }),
        json!({ "command": "rewind", "time": 1 }),
        json!({ "command": "restart" }),
        json!({ "command": "seek", "time": -1 }),
        json!({ "command": "remove-bookmark", "name": "None" }),
    ] {
        assert_eq!(
            replay.request("POST /api/v1/commands", &refused.to_string()).0 / 100,
            4,
            "{refused}"
        );
    }
    replay.command(json!({ "command": "bookmark", "name": "Turn" }));
    let folder = tree(&[]);
    for file in ["run.mcap", "run.mcap.bookmarks.json"] {
        fs::copy(replay.folder.path().join(file), folder.path().join(file)).unwrap();
    }
    assert_eq!(fs::read(folder.path().join("run.mcap")).unwrap(), recorded);
    let timeline = Served::in_folder(folder, &words("replay run.mcap")).get("/timeline");
    assert_eq!(
        (&timeline["bookmarks"], &timeline["end"]),
        (&json!([{ "name": "Turn", "time": 59.0 }]), &json!(100.0))
    );
}
