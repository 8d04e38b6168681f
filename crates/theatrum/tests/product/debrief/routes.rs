//! What a live run and a replay answer about their past.

use theatrum::{Value, json};

use crate::stream::Viewer;
use crate::support::*;

/// The truck is lost at the ford, after about 27 s.
fn ambush() -> tempfile::TempDir {
    let lurking = "rules = 'hold'\nheading = 270\nplan = [
        { do = 'wait', until = { near = 'Ford', who = 'Truck' } },
        { do = 'fire-at', target = 'Truck' }]";
    let parts = [
        "duration = 40\nrate = 10\nstart = 2026-03-20T12:00:00Z\nterrain.engine = 'flat'\n".into(),
        "[[waypoint]]\nname = 'Ford'\nat = { east = 0, north = 300 }\n".into(),
        actor("Truck", TRUCK, "friendly", (0, 0), "plan = [{ do = 'move-to', to = 'Ford' }]"),
        actor("Tank", TANK, "opposing", (300, 300), lurking),
        actor("Bystander", TRUCK, "neutral", (-900, 0), ""),
    ];
    tree(&[("ambush.toml", &parts.concat())])
}

/// Paused at the start.
fn live(options: &[&str]) -> Served {
    Served::in_folder(ambush(), &[&["edit", "ambush.toml"], options].concat())
}

fn run_out(run: &Served) {
    run.command(json!({ "command": "speed", "factor": "max" }));
    run.command(json!({ "command": "resume" }));
    eventually("it has ended", || (run.get("/scenario")["has_ended"] == true).then_some(()));
}

fn everything(run: &Served) -> Value {
    let histories = ["Truck", "Tank"].map(|name| run.get(&format!("/debrief/objects/{name}")));
    json!([run.get("/debrief"), run.get("/timeline")["marks"], histories])
}

fn column(rows: &Value, pointer: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| json!(row.pointer(pointer))).collect()
}

#[test]
fn a_replay_is_debriefed_as_its_run_was_wherever_it_is_played() {
    let run = live(&["--record", "run.mcap"]);
    run_out(&run);
    let (report, marks) = (run.get("/debrief"), run.get("/timeline")["marks"].clone());
    let [fight] = &report["engagements"].as_array().unwrap()[..] else { panic!("{report}") };
    let loss = &fight["destroyed"];
    assert!(fight["by"]["name"] == "Tank" && fight["at"]["id"] == run.get("/objects/Truck")["id"]);
    assert_eq!(
        report["strength"][0],
        json!({ "force": "friendly", "points": [[0.0, 1, 0, 0], [loss, 0, 0, 1]] })
    );
    assert_eq!(&marks.as_array().unwrap().last().unwrap()["time"], loss);
    let story = column(&run.get("/debrief/objects/truck")["events"], "/event");
    assert!(story.as_array().unwrap().contains(&json!("destroyed")), "{story}");

    let file = run.folder.path().join("run.mcap");
    let replay = Served::in_folder(tree(&[]), &["replay", file.to_str().unwrap(), "--at", "10"]);
    eventually("it is read", || (replay.get("/debrief")["is_complete"] == true).then_some(()));
    assert_eq!(everything(&replay), everything(&run));
    assert_eq!(replay.request("GET /api/v1/ghosts/1", "").0, 404);
}

#[test]
fn each_branch_has_its_own_debrief_and_ghosts_are_what_differs() {
    let run = live(&[]);
    let mut viewer = Viewer::join(&run);
    run_out(&run);
    let (original, wreck) = (everything(&run), run.get("/objects/Truck"));
    let ghosts = |branch: u32| {
        eventually("the ghosts catch up", || {
            Some(run.get(&format!("/ghosts/{branch}"))).filter(|ghosts| ghosts["behind"] == 0.0)
        })
    };
    viewer.read_until(|frame| frame.number == 400.0);

    run.command(json!({ "command": "rewind", "time": 5 }));
    viewer.read_until(|frame| frame.number == 50.0);
    assert_eq!(ghosts(1), json!({ "time": 5.0, "behind": 0.0, "objects": [], "omitted": 0 }));
    run.command(json!({ "command": "plan", "object": "Truck", "plan": [{ "do": "hold" }] }));
    run_out(&run);
    assert_eq!(run.get("/debrief")["engagements"], json!([]));
    let parted = ghosts(1)["objects"].clone();
    assert_eq!(column(&parted, "/name"), json!(["Truck"]));
    for key in ["id", "force", "type", "lat", "lon", "heading", "damage"] {
        assert_eq!(parted[0][key], wreck[key], "{key}");
    }

    run.command(json!({ "command": "rewind", "time": 40, "branch": 1 }));
    viewer.read_until(|frame| frame.number == 400.0);
    assert_eq!(everything(&run), original);
    assert_eq!(column(&ghosts(2)["objects"], "/damage"), json!(["none"]));

    run.command(json!({ "command": "restart", "paused": true }));
    viewer.read_until(|frame| frame.number == 0.0);
    let timeline = run.get("/timeline");
    assert_eq!([&timeline["marks"], &timeline["branches"]], [&json!([]); 2]);
    let greetings: Value = viewer.texts.into_iter().filter(|it| it["type"] == "hello").collect();
    assert_eq!(column(&greetings, "/run"), json!([1, 1, 1, 2]));
    assert_eq!(column(&greetings, "/time"), json!([0.0, 5.0, 40.0, 0.0]));
}

#[test]
fn bad_requests_about_the_past_get_cause_and_remedy() {
    let run = live(&[]);
    let post = |command: Value| ("POST /api/v1/commands", command.to_string());
    let get = |line| (line, String::new());
    for ((line, body), status, expected) in [
        (get("GET /api/v1/debrief/objects/Truk"), 404, "did you mean \\\"Truck"),
        (get("GET /api/v1/ghosts/1"), 404, "rewind first"),
        (get("GET /api/v1/ghosts/original"), 400, "original"),
        (post(json!({ "command": "rewnd", "time": 0 })), 400, "did you mean \\\"rewind"),
        (post(json!({ "command": "rewind" })), 400, "time"),
        (post(json!({ "command": "rewind", "time": "3 km" })), 400, "km"),
        (post(json!({ "command": "rewind", "time": 0, "repeat": true })), 400, "repeat_orders"),
        (post(json!({ "command": "bookmark", "name": " " })), 400, "blank"),
        (post(json!({ "command": "bookmark", "name": "é".repeat(101) })), 400, "too long"),
    ] {
        let (found, answer) = run.request(line, &body);
        assert!(found == status && answer.to_string().contains(expected), "{body}: {answer}");
        assert!(answer["remedy"].as_str().is_some_and(|remedy| !remedy.is_empty()), "{answer}");
    }
}
