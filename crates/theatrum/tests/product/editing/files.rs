use std::fs;

use theatrum::{Value, json};

use super::edits;
use crate::support::*;

impl Served {
    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    fn upload(&self, name: &str, content: &[u8]) -> (u16, Value) {
        let host = format!("Host: {}\r\n", self.address);
        let (status, body) = self.exchange(&format!("POST /api/v1/uploads/{name}"), &host, content);
        (status, serde_json::from_slice(&body).unwrap())
    }

    fn run_to_the_end(&self) {
        self.command(json!({ "command": "resume" }));
        eventually("it has ended", || (self.get("/scenario")["has_ended"] == true).then_some(()));
    }
}

#[test]
fn a_restart_runs_as_the_saved_file_does_and_begins_its_outputs_again() {
    let served =
        Served::editing(20, &["--duration", "5", "--summary", "a.json", "--tracks", "a.csv"]);
    edits().into_iter().take(8).for_each(|edit| served.edit(edit));
    served.command(json!({ "command": "signal", "name": "Depot" }));
    served.command(json!({ "command": "save" }));
    assert_eq!(served.command(json!({ "command": "restart" }))["frame"], 0);
    // An edit at the start needs no restart.
    served.edit(json!({ "command": "move", "object": "Bravo", "to": "45.1, 10", "heading": 45 }));
    served.command(json!({ "command": "save" }));
    served.run_to_the_end();
    assert!(served.refusal(json!({ "command": "resume" })).contains("its end"));
    assert!(served.refusal(json!({ "command": "save", "file": "/x" })).contains("plain file name"));

    let folder = served.folder.path();
    succeed(folder, &["check", "raid.toml"]);
    succeed(
        folder,
        &[
            "run",
            "raid.toml",
            "--headless",
            "--duration",
            "5",
            "--summary",
            "b.json",
            "--tracks",
            "b.csv",
        ],
    );
    let hash =
        |file| serde_json::from_str::<Value>(&served.read(file)).unwrap()["state_hash"].clone();
    assert!(hash("a.json").is_string() && hash("a.json") == hash("b.json"));
    assert_eq!(served.read("a.csv"), served.read("b.csv"));
}

#[test]
fn a_save_replaces_no_file_without_leave() {
    let served = Served::editing(0, &[]);
    served.edit(edits().remove(0));
    for file in ["raid.toml", "other.toml"] {
        fs::write(served.folder.path().join(file), "# Somebody's work").unwrap();
    }
    assert!(served.refusal(json!({ "command": "save" })).contains("changed on disk"));
    assert!(
        served.refusal(json!({ "command": "save", "file": "other" })).contains("there already")
    );
    assert!(
        served.refusal(json!({ "command": "save", "file": "../up" })).contains("plain file name")
    );
    served.command(json!({ "command": "save", "file": "other", "overwrite": true }));
    assert_eq!(
        [served.read("raid.toml"), served.read("other.toml")],
        ["# Somebody's work".into(), served.script()]
    );
    assert_eq!(fs::read_dir(served.folder.path()).unwrap().count(), 2);
    let status = served.get("/scenario");
    assert!(status["file"] == "other.toml" && status["is_unsaved"] == false);
}

#[cfg(unix)]
#[test]
fn unsaved_changes_outlast_the_duration_and_ctrl_c() {
    let mut served = Served::start(&["--duration", "60"]);
    served.command(json!({ "command": "pause" }));
    served.command(json!({ "command": "delete", "object": "Parked" }));
    served.command(json!({ "command": "speed", "factor": "max" }));
    served.run_to_the_end();
    let (script, id) = (served.script(), served.child.id().to_string());
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {id}")]).status().unwrap();
    assert!(served.child.wait().unwrap().success());
    assert_eq!(
        [served.read("small.toml"), served.read("small.unsaved.toml")],
        [SMALL.into(), script]
    );
}

#[test]
fn dropped_files_become_objects_or_the_terrain_of_a_new_scenario() {
    let served = Served::in_folder(tree(&[]), &["edit"]);
    let name = served.get("/objects")[0]["name"].clone();
    assert!(served.refusal(json!({ "command": "delete", "object": name })).contains("objective"));
    assert!(served.refusal(json!({ "command": "save" })).contains("no file yet"));
    assert_eq!(served.upload("notes.txt", b"Nothing").0, 400);
    assert_eq!(served.upload("..%2Fup.json", b"{}").0, 400);
    assert_eq!(fs::read_dir(served.folder.path()).unwrap().count(), 0);

    let import = |name: &str, content: &[u8]| {
        let file = served.upload(name, content).1["file"].clone();
        served.command(json!({ "command": "import", "file": file }));
        file
    };
    import("N43E007.hgt", &[1, 44].repeat(1201 * 1201));
    assert!(served.script().contains("T11:30:00Z") && !served.script().contains("theater"));
    let point =
        |lon| json!({ "type": "Point", "coordinates": [lon, 43.5] }).to_string().into_bytes();
    let files = [7.1, 7.2, 7.1].map(|lon| import("a.json", &point(lon)));
    assert_eq!(files, ["uploads/a.json", "uploads/2/a.json", "uploads/a.json"]);
    assert_eq!(served.get("/objects/Waypoint%203")["alt"], 300.0);
    assert_eq!(served.get("/ground?lat=43.5&lon=7.5")["height"], 300.0);
    served.command(json!({ "command": "save", "file": "coast" }));
    assert!(succeed(served.folder.path(), &["check", "coast.toml"]).contains("3 waypoints"));
}

#[test]
fn a_restart_joins_the_exercise_again_and_is_refused_with_own() {
    let peer = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = peer.local_addr().unwrap().to_string();
    let flags = ["--dis-listen", "127.0.0.1:0", "--dis-send", &address];
    let served = Served::editing(0, &flags);
    let before = served.get("/network")[0]["application"].clone();
    served.edit(edits().remove(0));
    served.edit(json!({ "command": "restart" }));
    assert!(before.is_string() && served.get("/network")[0]["application"] == before);
    assert_eq!(served.get("/objects/Walker%201")["lat"], 45.01);

    let shared = Served::start(&[&flags[..], &["--own", "friendly"]].concat());
    let (status, body) = shared.request("POST /api/v1/commands", r#"{"command": "restart"}"#);
    assert!(status == 400 && body["error"].as_str().unwrap().contains("--own"));
}
