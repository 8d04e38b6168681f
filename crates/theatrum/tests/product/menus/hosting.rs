//! The application within a host program.

use std::net::TcpListener;
use std::sync::{Arc, Barrier, mpsc};
use std::thread::{self, JoinHandle};

use theatrum::geo::{LatLon, Terrain};
use theatrum::{Application, Command, Fault, Simulation, Value, json};

use super::load;
use crate::support::*;

fn ask(address: &str, request: &str, body: Value) -> (u16, Value) {
    let (host, body) = (format!("Host: {address}\r\n"), body.to_string());
    let (status, answer) = exchange(address, request, &host, body.as_bytes());
    (status, serde_json::from_slice(&answer).unwrap())
}

fn command(address: &str, command: Value) -> (u16, Value) {
    ask(address, "POST /api/v1/commands", command)
}

/// Gives its address, and a thread that ends with the names in the last simulation.
fn host(
    make: impl FnOnce() -> (Application, Option<Simulation>) + Send + 'static,
) -> (String, JoinHandle<Vec<String>>) {
    let (tell, told) = mpsc::channel();
    let thread = thread::spawn(move || {
        let (application, first) = make();
        // An empty configuration, in place of that of whoever runs the tests.
        let folder = tree(&[("config.toml", "")]);
        let config = folder.path().join("config.toml").display().to_string();
        let application = application.flags(["--port", "0", "--no-open", "--config", &config]);
        let greet = move |url: &str| tell.send(url["http://".len()..].replace('/', "")).unwrap();
        let last = application.unwrap().on_serving(greet).stop_when(|| false).run(first).unwrap();
        last.iter().flat_map(|last| last.objects()).map(|object| object.name().to_owned()).collect()
    });
    (told.recv().unwrap(), thread)
}

#[test]
fn a_host_starts_on_its_own_simulation_and_its_entries_call_it_back() {
    let (address, thread) = host(|| {
        let truck = |name| field(&[actor(name, TRUCK, "friendly", (0, 0), "")]);
        let application = Application::new(Simulation::builder())
            .entry("pause", "Clear", "", |simulation| {
                let simulation = simulation.ok_or(Fault::new("nothing is open", "open it"))?;
                simulation.apply(Command::remove("First"))?;
                Ok(None)
            })
            .entry("main", "Again", "", move |_| Ok(Some(truck("Second"))));
        (application, Some(truck("First")))
    });
    let call = |name| command(&address, json!({ "command": "call", "name": name }));
    assert_eq!(call("Clear").0, 200);
    let is_gone = || ask(&address, "GET /api/v1/objects/First", Value::Null).0 == 404;
    eventually("it is removed", || is_gone().then_some(()));
    assert_eq!(call("Agian").1["remedy"], "did you mean \"Again\"?");

    command(&address, json!({ "command": "leave" }));
    assert_eq!(call("Clear").1["error"], "nothing is open");
    assert_eq!(call("Again").0, 200);
    assert_eq!(command(&address, json!({ "command": "quit" })).0, 200);
    assert_eq!(thread.join().unwrap(), ["Second"]);
    TcpListener::bind(&address).unwrap();
}

struct Level;

impl Terrain for Level {
    fn height(&self, _: LatLon) -> Option<f64> {
        Some(0.0)
    }
}

#[test]
fn loading_shows_its_stage_while_it_blocks_and_can_be_cancelled() {
    let gate = Arc::new(Barrier::new(2));
    let held = gate.clone();
    let (address, thread) = host(move || {
        let slow = "format = 1\nname = 'Slow'\nterrain.engine = 'slow'";
        let builder = Simulation::builder().definition("mine:scenarios.slow", slow);
        let builder = builder.terrain("slow", move |_: Value, _| Ok((held.wait(), Level).1));
        (Application::new(builder.unwrap()), None)
    });
    let screen = || ask(&address, "GET /api/v1/screen", Value::Null).1;
    thread::scope(|scope| {
        let loading = scope.spawn(|| command(&address, load("mine:scenarios.slow")));
        let is_at_terrain = |state: &Value| state["progress"]["stage"] == "terrain";
        let state = eventually("it is at the terrain", || Some(screen()).filter(is_at_terrain));
        let second = command(&address, load("sim:scenarios.lamp"));
        let leaving = scope.spawn(|| command(&address, json!({ "command": "leave" })));
        eventually("it is cancelled", || (screen()["is_cancelled"] == true).then_some(()));
        gate.wait();
        assert!(state["screen"] == "loading" && state["title"] == "Slow", "{state}");
        assert_eq!(second.0, 409);
        assert_eq!(loading.join().unwrap().1["error"], "loading was cancelled");
        assert_eq!(leaving.join().unwrap().0, 200);
    });
    let state = screen();
    assert!(state["screen"] == "menu" && state["session"] == 0 && state["faults"] == json!([]));
    command(&address, json!({ "command": "quit" }));
    assert!(thread.join().unwrap().is_empty());
}
