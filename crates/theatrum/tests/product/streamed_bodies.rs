//! What viewers are told of bodies and robots.

use theatrum::{Value, json};

use crate::stream::Viewer;
use crate::support::*;

/// The robot faces the wall, whose near side is 12 cm ahead of its middle.
const ARENA: &str = "rate = 100
terrain = { engine = 'flat', centre = '46.52, 6.57', height = 400 }
[[entity]]
name = 'Robot'
type = 'sim:robots.two-wheeled'
at = { east = 0, north = 0 }
set.sensors.proximity = { angles = [0, 180], noise = 0 }
[[entity]]
name = 'Wall'
type = 'sim:bodies.wall'
at = { east = 0, north = 0.17 }
heading = 90
[[entity]]
name = 'Lamp'
type = 'sim:markers.lamp'
at = { lat = 46.520003337, lon = 6.570004448, alt = 8400.12345 }
[[entity]]
name = 'Truck'
type = 'sim:vehicles.ground.truck'
at = { east = 100.003, north = 100.003 }
[[waypoint]]
name = 'Spot'
at = { east = 0.3, north = 0 }
set.components.patch = { colour = '#3fb950', width = 0.09 }
";

fn arena() -> Served {
    let served = Served::scenario(ARENA, &[]);
    served.command(json!({ "command": "step", "frames": 20 }));
    served
}

fn near(value: &Value, wanted: f64) -> bool {
    (value.as_f64().unwrap() - wanted).abs() < 0.002
}

#[test]
fn shapes_paint_and_lamps_are_traits_and_small_things_have_fine_places() {
    let served = arena();
    let mut viewer = Viewer::join(&served);
    let frame = viewer.read_until(|_| true);
    let wall = &viewer.traits("Wall")["body"]["shapes"][0];
    assert_eq!((&wall["shape"], &wall["half"]), (&json!("box"), &json!([0.5, 0.05, 0.5])));
    assert_eq!(viewer.traits("Robot left")["owner"], viewer.added("Robot")["id"]);
    assert_eq!(viewer.traits("Lamp")["lamp"]["off"], false);
    assert_eq!(viewer.traits("Spot")["patch"]["width"], 0.09);

    let record = |name: &str| {
        let key = (viewer.added(name)["key"].as_u64().unwrap() as u32).to_le_bytes();
        frame.bytes[32..].chunks(32).find(|record| record[..4] == key).unwrap()
    };
    let lamp = record("Lamp");
    let word = |at: usize| <[u8; 4]>::try_from(&lamp[at..at + 4]).unwrap();
    let degrees = |at: usize, fine: usize| {
        (f64::from(i32::from_le_bytes(word(at))) + f64::from(lamp[fine] as i8) / 250.0) / 1e7
    };
    let rise = f64::from(i16::from_le_bytes([lamp[30], lamp[31]])) / 1e5;
    assert!((degrees(4, 28) - 46.520003337).abs() < 3e-10);
    assert!((degrees(8, 29) - 6.570004448).abs() < 3e-10);
    assert!((f64::from(f32::from_le_bytes(word(12))) + rise - 8400.12345).abs() < 2e-5);
    assert_eq!(record("Truck")[28..], [0; 4]);
}

#[test]
fn joints_touches_and_rays_go_only_to_those_who_ask() {
    let served = arena();
    let (mut asker, mut other) = (Viewer::join(&served), Viewer::join(&served));
    other.read_until(|frame| frame.number >= 20.0);
    let count = |viewer: &Viewer, sort: &str| {
        let last = viewer.texts.iter().rfind(|text| text["type"] == "workings");
        last.map_or(0, |text| text[sort].as_array().unwrap().len())
    };
    asker.send(json!({ "type": "want", "joints": true, "touches": true, "rays": true }));
    asker.wait(|asker| count(asker, "rays") == 2);
    let rays: Vec<_> = asker.listed("workings", "rays").collect();
    assert!(near(&rays[0][2][0], 0.07) && rays[0][3] == 1.0, "{}", rays[0]);
    assert!(near(&rays[1][2][0], -0.15) && rays[1][3] == 0.0, "{}", rays[1]);
    let wheel = &asker.added("Robot left")["key"];
    let of_wheel = |sort| asker.listed("workings", sort).find(|row| row[0] == *wheel).unwrap();
    let (joint, touch) = (of_wheel("joints"), of_wheel("touches"));
    assert!(near(&joint[2][1], -1.0) && joint[3] == 1.0, "{joint}");
    assert!(near(&touch[1][2], 0.024) && near(&touch[2][2], -1.0), "{touch}");

    let stepped = served.command(json!({ "command": "step" }))["frame"].as_f64().unwrap();
    other.read_until(|frame| frame.number > stepped);
    assert!(other.texts.iter().all(|text| text["type"] != "workings"));
    asker.send(json!({ "type": "want", "joints": true }));
    asker.wait(|asker| count(asker, "rays") == 0 && count(asker, "joints") == 2);

    let joint = &served.get("/objects/Robot")["joints"][0];
    assert!(joint["name"] == "left" && joint["kind"] == "hinge" && joint["position"][0].is_f64());
}
