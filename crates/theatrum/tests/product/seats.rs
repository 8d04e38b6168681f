use std::net::TcpStream;
use std::time::Duration;

use theatrum::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::support::*;

const FIELD: &str = "terrain.engine = 'flat'
[[entity]]
name = 'Truck'
type = 'sim:vehicles.ground.truck'
at = { east = 0, north = 0 }
player = true
plan = [{ do = 'move-to', to = { east = 0, north = 90000 } }]
[[waypoint]]
name = 'Pin'
at = { east = 9, north = 9 }
[[trigger]]
when = { time = 0.5 }
steps = [{ do = 'prompt', text = 'Press {brake}' }]
";

struct Seat(WebSocket<TcpStream>);

impl Seat {
    fn open(served: &Served) -> Self {
        let stream = TcpStream::connect(&served.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Self(tungstenite::client(format!("ws://{}/api/v1/seat", served.address), stream).unwrap().0)
    }

    fn in_truck(served: &Served) -> Self {
        let mut seat = Self::open(served);
        seat.send(json!({ "type": "take", "object": "Truck" }));
        seat.state(|state| state["is_held"] == true);
        seat
    }

    fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    fn next(&mut self, sort: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let read = || self.0.read().unwrap().to_text().unwrap().parse::<Value>().unwrap();
        let mut messages = std::iter::repeat_with(read).take(100_000);
        messages.find(|message| message["type"] == sort && wanted(message)).unwrap()
    }

    fn state(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.next("state", wanted)
    }

    fn refusal(&mut self, message: Value) -> String {
        self.send(message);
        self.next("refused", |refusal| refusal["remedy"].is_string()).to_string()
    }

    /// Returns once the server has them, which the refusal of a later message shows.
    fn set(&mut self, controls: Value) {
        self.send(json!({ "type": "controls", "controls": controls }));
        self.refusal(json!("nonsense"));
    }

    /// The state after so many more frames.
    fn step(&mut self, served: &Served, frames: u64) -> Value {
        let end = step(served, frames);
        self.state(|state| state["frame"] == end)
    }
}

fn step(served: &Served, frames: u64) -> u64 {
    let before = served.command(json!({ "command": "step", "frames": frames }))["frame"].clone();
    let end = before.as_u64().unwrap() + frames;
    let frame = || (served.get("/timeline")["time"].as_f64().unwrap() * 30.0).round() as u64;
    eventually("it has stepped", || (frame() == end).then_some(end))
}

fn paused(arguments: &[&str]) -> Served {
    let served = Served::scenario(FIELD, arguments);
    served.command(json!({ "command": "pause" }));
    served
}

fn is_controlled(served: &Served) -> bool {
    let truck = served.get("/objects/Truck");
    truck["components"].as_array().unwrap().iter().any(|part| part["name"] == "controls")
}

#[test]
fn an_input_moves_the_vehicle_within_two_frames() {
    let served = paused(&[]);
    let mut seat = Seat::in_truck(&served);
    seat.set(json!({ "throttle": 1 }));
    let heading = seat.step(&served, 60)["pose"]["heading"].as_f64().unwrap();
    seat.set(json!({ "roll": 1 }));
    assert_eq!(seat.step(&served, 1)["dashboard"]["controls"]["roll"], 1.0);
    let turned = seat.step(&served, 1)["pose"]["heading"].as_f64().unwrap() - heading;
    assert!((0.01..10.0).contains(&turned.rem_euclid(360.0)), "{turned}");

    // A tap of the trigger between two frames is not lost.
    seat.set(json!({ "fire": true }));
    seat.set(json!({ "fire": false }));
    for is_held in [true, false] {
        assert_eq!(seat.step(&served, 1)["dashboard"]["controls"]["fire"], is_held);
    }
}

#[test]
fn only_one_viewer_has_a_vehicle_and_closing_hands_it_back() {
    let served = paused(&[]);
    let (mut first, mut second) = (Seat::in_truck(&served), Seat::open(&served));
    assert_eq!(second.next("hello", |_| true)["player"], served.get("/objects/Truck")["id"]);
    for (object, expected) in
        [("Truck", "another viewer"), ("Pin", "cannot be controlled"), ("Truk", "did you mean")]
    {
        let refusal = second.refusal(json!({ "type": "take", "object": object }));
        assert!(refusal.contains(expected), "{refusal}");
    }
    for command in ["control", "hand-back"] {
        let body = json!({ "command": command, "object": "Truck" }).to_string();
        let (status, refusal) = served.request("POST /api/v1/commands", &body);
        assert!(status == 400 && refusal.to_string().contains("a viewer has"), "{refusal}");
    }
    second.set(json!({ "roll": -1 }));
    first.set(json!({ "throttle": 0.5 }));
    for bad in [json!({ "throttle": 0, "pitch": 2 }), json!({ "gear": 1 }), json!({ "oars": 1 })] {
        first.refusal(json!({ "type": "controls", "controls": bad }));
    }
    let controls = &first.step(&served, 30)["dashboard"]["controls"];
    assert!(controls["throttle"] == 0.5 && controls["roll"] == 0.0, "{controls}");
    second.next("prompt", |prompt| prompt["text"] == "Press {brake}");

    drop(first);
    eventually("it is handed back", || {
        (step(&served, 1) > 0 && !is_controlled(&served)).then_some(())
    });
    second.send(json!({ "type": "take", "object": "Truck" }));
    second.state(|state| state["is_held"] == true);
}

#[test]
fn a_silent_viewer_keeps_its_seat_through_a_pause_and_loses_it_in_a_run() {
    let served = paused(&[]);
    let mut seat = Seat::in_truck(&served);
    std::thread::sleep(Duration::from_millis(3200));
    assert_eq!(seat.step(&served, 20)["dashboard"]["is_controlled"], true);
    let state = seat.step(&served, 20);
    assert!(state["lost"] == "silent" && state["dashboard"]["is_controlled"] == false, "{state}");
}

#[test]
fn a_seat_outlasts_a_rewind_a_restart_and_its_vehicle_but_control_never_outlasts_a_seat() {
    let served = paused(&[]);
    let mut seat = Seat::in_truck(&served);
    seat.set(json!({ "roll": 1 }));
    let time = seat.step(&served, 10)["time"].clone();
    let rewind = json!({ "command": "rewind", "time": time });
    served.command(json!({ "command": "remove", "object": "Truck" }));
    assert!(seat.step(&served, 2)["dashboard"].is_null());

    for renewal in [&json!({ "command": "restart" }), &rewind] {
        served.command(renewal.clone());
        served.command(json!({ "command": "pause" }));
        let dashboard = &seat.step(&served, 2)["dashboard"];
        assert!(dashboard["is_controlled"] == true && dashboard["controls"]["roll"] == 0.0);
        seat.set(json!({ "roll": 1 }));
        seat.step(&served, (time.as_f64().unwrap() * 30.0) as u64 + 5);
    }

    // Repeated orders have the controls until they run out.
    served.command(json!({ "command": "rewind", "time": time, "repeat_orders": true }));
    let state = seat.step(&served, 4);
    assert!(
        state["lost"] == "repeated" && state["dashboard"]["controls"]["roll"] == 1.0,
        "{state}"
    );
    step(&served, (time.as_f64().unwrap() * 30.0) as u64 + 10);
    assert!(!is_controlled(&served));

    served.command(rewind);
    assert!(is_controlled(&served));
    step(&served, 1);
    assert!(!is_controlled(&served));
}

#[test]
#[cfg(unix)]
fn a_recorded_drive_verifies_and_its_checkpoint_resumes_with_nobody_in_the_seat() {
    let mut served = paused(&["--record", "drive.mcap", "--save", "drive.checkpoint"]);
    let mut seat = Seat::in_truck(&served);
    for throttle in [0.25, 0.5, 0.5] {
        seat.set(json!({ "throttle": 1 }));
        seat.set(json!({ "throttle": throttle }));
        seat.step(&served, 10);
    }
    let interrupt = format!("kill -INT {}", served.child.id());
    std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap();
    assert!(served.child.wait().unwrap().success());
    let folder = served.folder.path();
    succeed(folder, &["replay", "drive.mcap", "--verify"]);
    assert_eq!(summary(folder, "run drive.checkpoint --duration 1")["events"]["handed-back"], 1);
}

#[test]
fn a_message_past_the_limit_closes_the_socket_with_the_cause() {
    let served = paused(&[]);
    let mut seat = Seat::open(&served);
    let take = json!({ "type": "take", "object": "Truck" }).to_string();
    seat.0.send(Message::text(format!("{take:4096}"))).unwrap();
    seat.state(|state| state["is_held"] == true);
    seat.0.send(Message::text(format!("{take:4097}"))).unwrap();
    let farewell = std::iter::repeat_with(|| seat.0.read().unwrap()).find(Message::is_close);
    assert!(farewell.unwrap().to_text().unwrap().contains("over 4 KiB"));
}
