use std::net::TcpStream;

use theatrum::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::support::*;

pub struct Viewer {
    socket: WebSocket<TcpStream>,
    pub texts: Vec<Value>,
}

pub struct Frame {
    state: u8,
    pub number: f64,
    /// The key, latitude and longitude of each record.
    records: Vec<(u32, f64, f64)>,
    pub bytes: Vec<u8>,
}

impl Viewer {
    pub fn join(served: &Served) -> Self {
        let stream = TcpStream::connect(&served.address).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        let (socket, _) =
            tungstenite::client(format!("ws://{}/api/v1/stream", served.address), stream).unwrap();
        Self { socket, texts: Vec::new() }
    }

    pub fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    /// Reads up to the next frame, by the documented offsets.
    fn read(&mut self) -> Frame {
        let bytes = loop {
            match self.socket.read().unwrap() {
                Message::Binary(bytes) => break bytes,
                other => self.texts.push(other.to_text().unwrap().parse().unwrap()),
            }
        };
        let word =
            |bytes: &[u8], at: usize| i32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        assert_eq!((bytes[0], bytes.len()), (1, 32 + 32 * word(&bytes, 4) as usize));
        let record = |bytes: &[u8]| {
            (
                word(bytes, 0) as u32,
                f64::from(word(bytes, 4)) / 1e7,
                f64::from(word(bytes, 8)) / 1e7,
            )
        };
        Frame {
            state: bytes[1],
            number: f64::from_le_bytes(bytes[16..24].try_into().unwrap()),
            records: bytes[32..].chunks(32).map(record).collect(),
            bytes: bytes.to_vec(),
        }
    }

    pub fn read_until(&mut self, wanted: impl Fn(&Frame) -> bool) -> Frame {
        eventually("the frame comes", || {
            let frame = self.read();
            self.send(json!({ "type": "ack" }));
            wanted(&frame).then_some(frame)
        })
    }
}

#[test]
fn a_viewer_is_told_everything_once_and_then_only_changes() {
    let served = Served::start(&[]);
    let mut viewer = Viewer::join(&served);
    let first = viewer.read_until(|_| true);
    assert!(viewer.texts[0]["type"] == "hello" && viewer.texts[0]["scenario"] == "Small");
    let objects = &viewer.texts[1]["objects"];
    let end = &objects[0]["points"][1];
    assert!(end[0] == 45.01 && end[1] == 10.0 && end[2].is_f64() && end[3] == false, "{end}");
    assert!(objects[1]["symbol"] == "SFGPEVU--------" && objects[2]["symbol"] == "SHGPEVAT-------");
    assert_eq!((first.records.len(), first.records[2]), (3, (2, 45.0, 10.0005)));

    let later = viewer.read_until(|frame| frame.number > 60.0);
    assert!(matches!(later.records[..], [(1, lat, _)] if lat > 45.00002));

    viewer.texts.clear();
    served.command(json!({ "command": "remove", "object": "Truck" }));
    viewer.read_until(|frame| frame.records.is_empty());
    served.command(json!({ "command": "pause" }));
    served.command(json!({ "command": "create", "name": "New", "type": "sim:people.walker", "at": "45.001, 10" }));
    assert_eq!(viewer.read_until(|frame| !frame.records.is_empty()).records, [(1, 45.001, 10.0)]);
    let kinds: Vec<&Value> = viewer
        .texts
        .iter()
        .map(|text| &text["type"])
        .filter(|kind| *kind != "events" && *kind != "traits")
        .collect();
    assert_eq!(kinds, ["removed", "added"]);
}

#[test]
fn a_stalled_viewer_holds_up_nothing_and_then_skips_to_the_present() {
    let served = Served::start(&["--speed", "50"]);
    let mut viewer = Viewer::join(&served);
    let stalled_at = [viewer.read(), viewer.read()][1].number;
    eventually("the run is far ahead", || {
        (served.get("/objects")[0]["time"].as_f64() > Some(stalled_at / 30.0 + 60.0)).then_some(())
    });
    viewer.send(json!({ "type": "ack" }));
    assert!(viewer.read().number > stalled_at + 900.0);
}

#[test]
fn objects_out_of_view_are_sent_seldom_but_not_left_behind() {
    let served = Served::start(&[]);
    let mut viewer = Viewer::join(&served);
    viewer.send(
        json!({ "type": "view", "bounds": { "south": 0, "west": 0, "north": 1, "east": 1 } }),
    );
    viewer.read_until(|frame| frame.number > 3.0 && frame.records.is_empty());
    served.command(json!({ "command": "step", "frames": 200 }));
    let mut lat = 0.0;
    while lat < 45.0002 {
        lat = viewer.read_until(|frame| !frame.records.is_empty()).records[0].1;
    }
}

#[test]
fn the_end_of_the_run_reaches_even_a_viewer_that_acknowledges_nothing() {
    let served = Served::start(&["--duration", "600"]);
    let mut viewer = Viewer::join(&served);
    assert_eq!([viewer.read().state, viewer.read().state], [0, 0]);
    served.command(json!({ "command": "speed", "factor": "max" }));
    let last = viewer.read();
    assert_eq!((last.state, last.number), (2, 18_000.0));
}

#[test]
fn only_a_forces_first_sighting_of_another_is_news() {
    let served = Served::start(&["--speed", "10"]);
    for name in ["Second", "Third"] {
        let truck = "sim:vehicles.ground.truck";
        served.command(json!({ "command": "create", "name": name, "type": truck, "force": "friendly", "at": "45, 9.9998" }));
    }
    let mut viewer = Viewer::join(&served);
    let joined_at = viewer.read_until(|_| true).number;
    viewer.read_until(|frame| frame.number > joined_at + 300.0);
    let events = viewer.texts.iter().filter_map(|text| text["events"].as_array()).flatten();
    let sightings = events.filter(|event| event["event"] == "detected");
    let mut seen: Vec<&str> = sightings.map(|event| event["other"].as_str().unwrap()).collect();
    seen.sort_unstable();
    assert_eq!(seen, ["Parked", "Second", "Third", "Truck"]);
}

#[test]
fn types_are_named_and_drawn_as_what_they_are() {
    let served = Served::start(&[]);
    served.command(json!({ "command": "pause" }));
    let own_symbol = json!({ "symbol": "SUAPMFK" });
    let cases = [
        ("1:2:225:3:0:0:0", json!({}), "Bomber (United States)", "APMFB--------"),
        ("1:2:225:3:0:0:0", own_symbol, "Bomber (United States)", "APMFK--------"),
        ("1:1:222:1:1:1:0", json!({}), "T-80", "GPEVAT-------"),
        ("sim:units.truck-platoon", json!({}), "Platoon", "GPUST----D---"),
        ("sim:statics.tower", json!({}), "Tower", ""),
    ];
    for (n, (kind, set, ..)) in cases.iter().enumerate() {
        let name = format!("Case{n}");
        served.command(
            json!({ "command": "create", "name": name, "type": kind, "at": "45, 10", "set": set }),
        );
    }
    let mut viewer = Viewer::join(&served);
    viewer.read_until(|frame| frame.records.len() >= 3 + cases.len());
    let added: Vec<_> =
        viewer.texts.iter().filter_map(|text| text["objects"].as_array()).flatten().collect();
    for (n, (_, _, type_name, symbol)) in cases.into_iter().enumerate() {
        let object = added.iter().find(|object| object["name"] == format!("Case{n}")).unwrap();
        assert!(object["type_name"] == type_name && object["remote"] == false, "{object}");
        assert!(object["symbol"].as_str().unwrap().ends_with(symbol), "{object}");
        assert_eq!(object["network_id"].as_str().unwrap().split(':').count(), 3);
        let row = served.get(&format!("/objects/Case{n}"));
        assert!(
            row["type_name"] == type_name && row["network_id"] == object["network_id"],
            "{row}"
        );
    }
}

#[test]
fn the_hello_has_the_configured_visual_radius_unless_the_scenario_gives_its_own() {
    for (own, metres) in [("", 7000.0), ("visual_radius = 900", 900.0)] {
        let scenario = format!("terrain.engine = 'flat'\n{own}");
        let folder = tree(&[("own.toml", &scenario), ("config.toml", "visual_radius = '7 km'")]);
        let served = Served::run(folder, "own.toml", &["--config", "config.toml"]);
        let mut viewer = Viewer::join(&served);
        viewer.read();
        assert_eq!(viewer.texts[0]["visual_radius"], metres);
    }
}
