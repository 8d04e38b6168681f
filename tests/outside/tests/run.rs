use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

fn rover(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outside"));
    command.args(["run", concat!(env!("CARGO_MANIFEST_DIR"), "/rover.toml")]).args(arguments);
    command
}

#[test]
fn a_users_kinds_run_from_a_scenario_file() {
    let output = rover(&["--headless", "--duration", "90", "--events", "-"]).output().unwrap();
    let events = String::from_utf8(output.stdout).unwrap();
    assert!(events.contains(r#"{"time":30.0,"event":"fell-back","object":"Rover"}"#), "{events}");
    assert!(events.lines().last().unwrap().contains("task-completed") && output.status.success());
}

#[test]
fn a_users_kinds_are_saved_resumed_and_verified() {
    let [saved, recorded] =
        ["saved", "run.mcap"].map(|name| format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")));
    let hash = |command: &mut Command| {
        let said = String::from_utf8(command.output().unwrap().stdout).unwrap();
        said.split_once("State hash").unwrap().1.to_owned()
    };
    let own = || Command::new(env!("CARGO_BIN_EXE_outside"));
    let whole = hash(&mut rover(&["--headless", "--duration", "80", "--record", &recorded]));
    assert_ne!(hash(&mut rover(&["--headless", "--duration", "33", "--save", &saved])), whole);
    assert_eq!(hash(own().args(["run", &saved, "--headless", "--duration", "47"])), whole);
    assert_eq!(hash(own().args(["replay", &recorded, "--verify"])), whole);
}

#[test]
fn verifying_exits_with_1_if_the_run_comes_out_otherwise() {
    let recorded = concat!(env!("CARGO_TARGET_TMPDIR"), "/powered.mcap");
    let mut run = rover(&["--headless", "--duration", "5", "--record", recorded]);
    run.args(["--set", "entity.Rover.set.actuators.charger.kind=charger"]);
    assert!(run.env("OUTSIDE_HAS_POWER", "1").output().unwrap().status.success());

    let mut verify = Command::new(env!("CARGO_BIN_EXE_outside"));
    verify.args(["replay", recorded, "--verify"]);
    assert!(verify.env("OUTSIDE_HAS_POWER", "1").output().unwrap().status.success());
    let output = verify.env_remove("OUTSIDE_HAS_POWER").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains(r#""Rover" differs in its component "battery""#), "{message}");
}

#[test]
fn a_behaviour_that_panics_stops_the_run_by_name_with_its_files_whole() {
    let [tracks, summary] = ["tracks.csv", "summary.json"]
        .map(|name| PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name));
    let output = rover(&["--headless", "--duration", "500", "--tracks-every", "7"])
        .arg("--tracks")
        .arg(&tracks)
        .arg("--summary")
        .arg(&summary)
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        message
            .contains(r#"error: the behaviour "drain" of "Rover" panicked: the battery is flat"#),
        "{message}"
    );
    assert_eq!(output.status.code(), Some(1));
    let tracks = std::fs::read_to_string(tracks).unwrap();
    assert!(tracks.lines().last().unwrap().starts_with("98,") && tracks.ends_with("none\n"));
    assert!(std::fs::read_to_string(summary).unwrap().contains("\"fell-back\": 1"));
}

#[test]
fn a_users_component_and_behaviour_work_over_http() {
    let mut child = rover(&["--port", "0", "--no-open", "--speed", "0.001"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    let address = line.trim().trim_start_matches("Viewer: http://").trim_end_matches('/');
    let request = |first_line: &str, body: &str| {
        let (mut socket, mut response) =
            (std::net::TcpStream::connect(address).unwrap(), String::new());
        let length = body.len();
        write!(socket, "{first_line} HTTP/1.1\r\nHost: {address}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}").unwrap();
        socket.read_to_string(&mut response).unwrap();
        response
    };
    let add = |value| {
        format!(
            r#"{{"command": "add-component", "object": "Rover", "component": "battery", "value": {value}}}"#
        )
    };
    let refusal = request("POST /api/v1/commands", &add(r#"{"chrage": 5}"#));
    request("POST /api/v1/commands", &add(r#"{"charge": 5}"#));
    let buoy = r#"{"command": "create", "name": "Buoy", "type": "sim:base.entity", "at": "50, 8", "set": {
        "components.battery.charge": 9, "actuators.drain": {"kind": "drain", "per_second": 30}}}"#;
    request("POST /api/v1/commands", buoy);
    request("POST /api/v1/commands", r#"{"command": "step"}"#);
    let spare = r#"{"name":"battery","instance":1,"value":{"charge":5.0}}"#;
    let is_shown = (0..1000).any(|_| request("GET /api/v1/objects/Rover", "").contains(spare));
    let buoy = request("GET /api/v1/objects/Buoy", "");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_shown && refusal.contains(r#"did you mean \"charge\"?"#), "{refusal}");
    assert!(buoy.contains(r#"{"charge":8.0}"#), "{buoy}");
}
