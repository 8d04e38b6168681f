// Elsewhere the configuration folder cannot be moved for a test, and a process cannot be counted.
#![cfg(target_os = "linux")]

mod files;
mod hosting;

use std::fs;
use std::net::{TcpStream, UdpSocket};

use theatrum::{Value, json};

use crate::stream::Viewer;
use crate::support::*;

fn load(file: &str) -> Value {
    json!({ "command": "load", "file": file })
}

fn leave(served: &Served) {
    served.command(json!({ "command": "leave" }));
}

fn refusal(served: &Served, command: Value) -> (u16, String) {
    let (status, body) = served.request("POST /api/v1/commands", &command.to_string());
    (status, format!("{}; {}", body["error"].as_str().unwrap(), body["remedy"].as_str().unwrap()))
}

#[test]
fn one_server_goes_from_the_menu_to_each_kind_of_session_and_back() {
    let mut served = Served::in_folder(small(), &["--record", "run.mcap", "--threads", "1"]);
    let folder = served.folder.path().to_owned();
    let address = format!("ws://{}/api/v1/screen/stream", served.address);
    let (mut tab, _) =
        tungstenite::client(address, TcpStream::connect(&served.address).unwrap()).unwrap();
    let mut comes_to = |screen: &str| loop {
        let state: Value = tab.read().unwrap().to_text().unwrap().parse().unwrap();
        if state["screen"] == screen {
            break state;
        }
    };
    comes_to("menu");
    assert_eq!(served.bytes("/objects").0, 409);
    assert_eq!(refusal(&served, json!({ "command": "pause" })).0, 409);

    for (session, name) in [(1, "run.mcap"), (2, "run.2.mcap")] {
        served.command(json!({ "command": "load", "file": "small.toml", "paused": true }));
        let state = comes_to("simulation");
        assert!(state["session"] == session && state["title"] == "Small", "{state}");
        served.command(json!({ "command": "step", "frames": 30 * session }));
        eventually("it has run", || {
            (served.get("/timeline")["time"] == session as f64).then_some(())
        });
        leave(&served);
        assert!(comes_to("menu")["notes"][0].as_str().unwrap().contains(name));
    }
    let listed = served.get("/library")["recordings"].as_array().unwrap().len();
    assert_eq!(listed, 2);
    succeed(&folder, &words("replay run.mcap --verify"));

    served.command(json!({ "command": "load", "file": "run.mcap", "mode": "replay" }));
    let timeline = served.get("/timeline");
    assert!(timeline["is_replay"] == true && timeline["end"] == 1.0, "{timeline}");
    served.command(json!({ "command": "load", "file": "run.2.mcap", "paused": true }));
    let timeline = served.get("/timeline");
    assert!(timeline["is_replay"] == false && timeline["time"] == 2.0, "{timeline}");

    served.command(json!({ "command": "quit" }));
    comes_to("closed");
    assert!(served.child.wait().unwrap().success());
    succeed(&folder, &words("replay run.3.mcap --verify"));
}

#[test]
fn leaving_keeps_unsaved_edits_and_forgets_the_flags_of_that_scenario() {
    let served = Served::start(&["--set", "seed=5", "--set", "name=Changed"]);
    served.command(json!({ "command": "rename", "object": "Truck", "name": "Lorry" }));
    leave(&served);
    let note = &served.get("/screen")["notes"][0];
    assert!(note.as_str().unwrap().contains("small.unsaved.toml"), "{note}");
    assert_eq!(fs::read_to_string(served.folder.path().join("small.toml")).unwrap(), SMALL);

    served.command(json!({ "command": "load", "file": "small.unsaved.toml", "mode": "edit" }));
    assert_eq!(served.get("/screen")["title"], "Small");
    assert_eq!(served.get("/scenario")["is_for_editing"], true);
    assert_eq!(served.get("/objects/Lorry")["time"], 0.0);
}

#[test]
fn a_scenario_with_faults_leads_back_to_the_menu_which_lists_them() {
    let faulty = "terrain.engine = 'flat'\nsede = 1\n[[waypoint]]\nname = 'A'\nat = '95, 10'\n";
    let served = Served::in_folder(tree(&[("faulty.toml", faulty)]), &[]);
    let (status, said) = refusal(&served, load("faulty.toml"));
    assert!(status == 400 && said.starts_with("faulty.toml:3") && said.contains("seed"), "{said}");
    let state = served.get("/screen");
    let lines: Vec<_> = state["faults"].as_array().unwrap().iter().map(|it| &it["line"]).collect();
    assert!(state["screen"] == "menu" && lines == [3, 6], "{state}");

    for (command, expected) in [
        (load("sim:scenarios.dmeo"), "sim:scenarios.demo"),
        (load("missing.toml"), "missing.toml"),
        (json!({ "command": "load" }), "\"file\" is missing"),
        (json!({ "command": "laod" }), "did you mean \"load\""),
        (json!({ "command": "load", "mode": "veiw" }), "did you mean \"view\""),
        (json!({ "command": "load", "mode": "view", "dis": {} }), "no address"),
        (json!({ "command": "load", "mode": "view", "dis": { "send": "a b" } }), "ADDRESS:PORT"),
        (json!({ "command": "call", "name": "Mine" }), "no program has added"),
    ] {
        let (status, said) = refusal(&served, command);
        assert!(status == 400 && said.contains(expected), "{said}");
    }
}

/// Threads, open files and sockets, and kilobytes of its own memory.
fn holdings(served: &Served) -> (usize, usize, i64) {
    let process = format!("/proc/{}", served.child.id());
    let count = |folder| fs::read_dir(format!("{process}/{folder}")).unwrap().count();
    let status = fs::read_to_string(format!("{process}/status")).unwrap();
    let memory = status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap();
    (count("task"), count("fd"), memory.parse().unwrap())
}

#[test]
fn going_round_leaks_no_thread_socket_file_or_memory() {
    let crowd: String = (0..1500)
        .map(|index| actor(&format!("T{index}"), TRUCK, "friendly", (index * 30, 0), ""))
        .collect();
    let folder = tree(&[("crowd.toml", &format!("terrain.engine = 'flat'\n{crowd}"))]);
    let served = Served::in_folder(folder, &["--threads", "2", "--record", "run.mcap"]);
    // A round can listen here only if the one before has let go.
    let listen = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let round = || {
        served.command(
            json!({ "command": "load", "file": "crowd.toml", "dis": { "listen": listen } }),
        );
        let _viewer = Viewer::join(&served);
        assert_eq!(served.get("/network")[0]["listen"], listen);
        eventually("a frame runs", || (served.get("/timeline")["time"] != 0.0).then_some(()));
        let held = holdings(&served);
        served.command(json!({ "command": "load", "file": "run.mcap", "mode": "replay" }));
        leave(&served);
        held
    };
    let (threads, files, empty) = holdings(&served);
    let loaded = round();
    assert!(loaded.0 > threads && loaded.1 > files, "{loaded:?}");
    let rest = || {
        let at_rest = |now: &(usize, usize, i64)| now.0 <= threads && now.1 <= files;
        eventually("all is let go", || Some(holdings(&served)).filter(at_rest)).2
    };
    // The allocator keeps some of what is freed, until it has enough for a round.
    (0..3).for_each(|_| _ = round());
    let before = rest();
    (0..6).for_each(|_| _ = round());
    let (growth, size) = (rest() - before, loaded.2 - empty);
    assert!(growth < size, "six rounds kept {growth} kB, and one needs {size} kB");
}
