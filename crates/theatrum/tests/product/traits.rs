//! What the stream tells beyond places: traits, effects and where events happened.

use theatrum::geo::LatLon;
use theatrum::{Value, json};

use crate::stream::Viewer;
use crate::support::*;

impl Viewer {
    pub fn listed<'a>(&'a self, kind: &'a str, key: &'a str) -> impl Iterator<Item = &'a Value> {
        let messages = self.texts.iter().filter(move |text| text["type"] == kind);
        messages.flat_map(move |text| text[key].as_array().unwrap())
    }

    pub fn added(&self, name: &str) -> &Value {
        let found = self.listed("added", "objects").filter(|object| object["name"] == name).last();
        found.unwrap_or(&Value::Null)
    }

    pub fn traits(&self, name: &str) -> &Value {
        let key = &self.added(name)["key"];
        let found = self.listed("traits", "objects").filter(|traits| traits["key"] == *key).last();
        found.unwrap_or(&Value::Null)
    }

    pub fn wait(&mut self, is_done: impl Fn(&Self) -> bool) {
        eventually("the viewer is told", || {
            is_done(self).then_some(()).or_else(|| {
                self.read_until(|_| true);
                None
            })
        })
    }
}

fn serve(objects: &[String], arguments: &[&str]) -> Served {
    let head = "rate = 10\nstart = 2026-03-20T12:00:00Z\nterrain.engine = 'flat'\n";
    Served::scenario(&format!("{head}{}", objects.concat()), arguments)
}

fn set(served: &Served, object: &str, component: &str, value: Value) {
    served.command(json!({
        "command": "set-component", "object": object, "component": component, "value": value, "merge": true,
    }));
}

#[test]
fn first_traits_come_before_the_first_frame_and_later_ones_replace_them() {
    let served = serve(
        &[
            actor("P", "units.tank-platoon", "friendly", (0, 0), ""),
            actor("Ring", "markers.ring", "other", (0, 500), ""),
            actor("Hall", "statics.hall", "other", (0, 900), ""),
            actor("Air", "vehicles.air.helicopter", "friendly", (900, 0), ""),
        ],
        &[],
    );
    eventually("the unit has counted its members", || {
        (served.get("/objects/P")["time"].as_f64() > Some(1.0)).then_some(())
    });
    let mut viewer = Viewer::join(&served);
    viewer.read_until(|_| true);
    assert_eq!(viewer.texts[0]["post_spacing"], Value::Null);
    let tank = viewer.traits("P-2");
    assert_eq!((&tank["unit"], &tank["echelon_id"]), (&viewer.added("P")["id"], &json!("2/P")));
    assert_eq!(tank["parts"][1]["mounted_on"], "turret");
    assert!(tank["rings"].as_array().unwrap().iter().any(|ring| ring["radius"] == 3000.0));
    assert!(tank.get("appearance").is_none() && tank.get("contacts").is_none());
    assert_eq!(viewer.traits("P")["strength"]["surviving"], 4);
    assert_eq!(viewer.traits("Ring")["marker"]["shape"], "ring");
    assert_eq!(viewer.traits("Hall")["structure"]["height"], 16.0);
    let clamped = ["P", "P-2", "Hall", "Air"].map(|name| viewer.added(name)["clamped"] == true);
    assert_eq!(clamped, [true, true, true, false]);

    set(&served, "Air", "appearance", json!({ "colour": "red" }));
    set(&served, "Ring", "appearance", json!({ "like_owner": true }));
    for relation in ["ownership", "attachment"] {
        served.command(
            json!({ "command": "link", "object": "Ring", "relation": relation, "to": "Air" }),
        );
    }
    viewer.wait(|viewer| {
        let ring = viewer.traits("Ring");
        ring["appearance"]["colour"] == "#ff0000"
            && ring["attached_to"] == viewer.added("Air")["id"]
    });
    served.command(json!({ "command": "unlink", "object": "Ring", "relation": "attachment" }));
    viewer.wait(|viewer| viewer.traits("Ring").get("attached_to").is_none());
    let hall = &viewer.added("Hall")["key"];
    assert_eq!(
        viewer.listed("traits", "objects").filter(|traits| traits["key"] == *hall).count(),
        1
    );
}

#[test]
fn a_large_paused_run_still_tells_every_change() {
    let name = |n: i32| format!("M{n}");
    let markers: Vec<_> =
        (0..6000).map(|n| actor(&name(n), "markers.ring", "other", (n, 0), "")).collect();
    let served = serve(&markers, &[]);
    served.command(json!({ "command": "pause" }));
    let mut viewer = Viewer::join(&served);
    viewer.read_until(|_| true);
    assert_eq!(viewer.listed("traits", "objects").count(), 6000);
    let changed = [0, 1500, 3000, 4500, 5999].map(name);
    changed.iter().for_each(|name| set(&served, name, "appearance", json!({ "label": name })));
    served.command(json!({ "command": "step" }));
    viewer.wait(|viewer| {
        changed.iter().all(|name| viewer.traits(name)["appearance"]["label"] == **name)
    });
    assert_eq!(viewer.listed("traits", "objects").count(), 6005);
}

#[test]
fn contacts_go_only_to_those_who_ask_even_if_one_update_cannot_hold_them() {
    let eyes = "set.sensors.eyes = { kind = 'sensor', range = 5000 }";
    let trucks: Vec<_> =
        (0..200).map(|n| actor(&format!("T{n}"), TRUCK, "friendly", (10 * n, 0), eyes)).collect();
    let served = serve(&trucks, &[]);
    served.command(json!({ "command": "step", "frames": 30 }));
    let (mut asker, mut other) = (Viewer::join(&served), Viewer::join(&served));
    other.read_until(|frame| frame.number >= 30.0);
    let sees_all = |traits: &&Value| traits["contacts"].as_array().map(Vec::len) == Some(199);
    asker.send(json!({ "type": "want", "contacts": true }));
    asker.wait(|asker| asker.listed("traits", "objects").filter(sees_all).count() == 200);
    assert!(asker.traits("T0")["contacts"].as_array().unwrap().contains(&asker.added("T7")["id"]));

    other.texts.clear();
    let stepped = served.command(json!({ "command": "step" }))["frame"].as_f64().unwrap();
    other.read_until(|frame| frame.number > stepped);
    assert_eq!(other.listed("traits", "objects").count(), 0);
    asker.send(json!({ "type": "want", "contacts": false }));
    asker.wait(|asker| asker.traits("T0").get("contacts").is_none());
}

fn place_of(point: &Value) -> LatLon {
    LatLon::new(point[0].as_f64().unwrap(), point[1].as_f64().unwrap())
}

fn fire_north(served: &Served) {
    let order = json!({ "do": "fire-at", "target": { "east": 0, "north": 7000 }, "rounds": 100 });
    served.command(json!({ "command": "task", "object": "Gun", "task": order }));
}

#[test]
fn shots_and_bursts_are_told_once_with_their_places() {
    let served = serve(
        &[actor("Gun", "vehicles.ground.howitzer", "friendly", (0, 0), "")],
        &["--speed", "30"],
    );
    let mut viewer = Viewer::join(&served);
    viewer.read_until(|_| true);
    fire_north(&served);
    let of_kind = |viewer: &Viewer, kind: &str| -> Vec<Value> {
        viewer
            .listed("effects", "effects")
            .filter(|effect| effect["kind"] == kind)
            .cloned()
            .collect()
    };
    viewer.wait(|viewer| of_kind(viewer, "detonation").len() > 1);
    let (fires, bursts) = (of_kind(&viewer, "fire"), of_kind(&viewer, "detonation"));
    assert!(fires.windows(2).all(|pair| pair[0]["time"].as_f64() < pair[1]["time"].as_f64()));
    let (fire, gun, aim) =
        (&fires[0], &viewer.added("Gun")["id"], LatLon::default().destination(0.0, 7000.0));
    assert!(
        fire["shooter"] == *gun && fire["target"].is_null() && fire["is_guided"] == false,
        "{fire}"
    );
    assert!(
        place_of(&fire["from"]) == LatLon::default()
            && place_of(&fire["to"]).distance_to(aim) < 0.1
    );
    assert!(bursts[0]["blast"] == 60.0 && place_of(&bursts[0]["at"]).distance_to(aim) < 300.0);
    let fired = viewer.listed("events", "events").find(|event| event["event"] == "fired").unwrap();
    assert_eq!((&fired["id"], place_of(&fired["place"])), (gun, LatLon::default()));
}

#[test]
fn remote_objects_are_clamped_and_show_their_beams_and_shots() {
    let address =
        std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let hearer = serve(&[], &["--dis-listen", &address, "--dis-app", "1:1"]);
    let mut viewer = Viewer::join(&hearer);
    let sender = serve(
        &[
            actor("Radar", "vehicles.ground.air-defence", "friendly", (500, 0), ""),
            actor("Air", "vehicles.air.helicopter", "friendly", (900, 0), ""),
            actor(
                "Gun",
                "vehicles.ground.howitzer",
                "friendly",
                (0, 0),
                "set.actuators.gun.reload = 0.5",
            ),
        ],
        &["--dis-send", &address, "--dis-app", "1:2", "--speed", "5"],
    );
    viewer.wait(|viewer| {
        viewer.traits("Radar")["beams"].is_array() && !viewer.added("Air").is_null()
    });
    let radar = viewer.added("Radar");
    assert!(
        radar["remote"] == true
            && radar["clamped"] == true
            && viewer.added("Air")["clamped"] == false
    );
    let first = viewer.traits("Radar")["beams"][0].clone();
    assert_eq!(first["width"], 360.0);

    let beam = json!({ "azimuth": 40, "width": 30, "height": 10, "range": 9000, "power": 100, "frequency": 1e9 });
    set(&sender, "Radar", "emitter", json!({ "beams": [beam] }));
    viewer.wait(|viewer| viewer.traits("Radar")["beams"][0]["width"] == 30.0);
    let changed = &viewer.traits("Radar")["beams"][0];
    assert!(
        changed["id"] == first["id"] && changed["azimuth"] == 40.0 && changed["height"] == 10.0
    );
    set(&sender, "Radar", "emitter", json!({ "off": true }));
    viewer.wait(|viewer| viewer.traits("Radar").get("beams").is_none());

    fire_north(&sender);
    viewer.wait(|viewer| viewer.listed("effects", "effects").count() > 0);
    let fire = viewer.listed("effects", "effects").next().unwrap();
    assert_eq!(fire["shooter"], viewer.added("Gun")["id"]);
    assert!(
        (place_of(&fire["from"]).distance_to(place_of(&fire["to"])) - 7000.0).abs() < 10.0,
        "{fire}"
    );
}
