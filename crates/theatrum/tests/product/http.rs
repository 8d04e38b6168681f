use theatrum::{Value, json};

use crate::support::*;

fn time(served: &Served) -> f64 {
    served.get("/objects")[0]["time"].as_f64().unwrap()
}

#[test]
fn objects_come_with_the_tracks_fields_and_one_with_its_components() {
    let served = Served::start(&[]);
    let objects = served.get("/objects");
    assert_eq!(
        objects.as_array().unwrap().iter().map(|object| &object["kind"]).collect::<Vec<_>>(),
        ["route", "entity", "entity"]
    );
    let parked = &objects[2];
    assert!(
        "time,id,name,force,lat,lon,alt,heading,pitch,roll,speed,damage"
            .split(',')
            .all(|field| !parked[field].is_null())
    );
    assert!(parked["lon"] == 10.0005 && parked["agl"] == 0.0 && parked["force"] == "opposing");

    eventually("the tank has seen the truck", || {
        let components =
            served.get(&format!("/objects/{}", parked["id"].as_str().unwrap()))["components"]
                .clone();
        components
            .as_array()
            .unwrap()
            .contains(&json!({ "name": "contacts", "instance": 0, "value": ["Truck"] }))
            .then_some(())
    });
    let (status, body) = served.request("GET /api/v1/objects/Truk", "");
    assert_eq!((status, body["remedy"].as_str()), (404, Some("did you mean \"Truck\"?")));
}

#[test]
fn commands_pause_step_create_order_and_remove() {
    let served = Served::start(&[]);
    let frame = served.command(json!({ "command": "pause" }))["frame"].as_f64().unwrap();
    let walker = json!({ "command": "create", "name": "New one", "type": "sim:people.walker", "at": "45, 10" });
    let id = served.command(walker)["id"].clone();
    served.command(
        json!({ "command": "plan", "object": id, "plan": [{ "do": "move-to", "to": "Parked" }] }),
    );
    served.command(json!({ "command": "remove", "object": "Truck" }));
    assert_eq!(served.command(json!({ "command": "step", "frames": 60 }))["frame"], frame as u64);
    eventually("it has stepped", || ((time(&served) * 30.0).round() == frame + 60.0).then_some(()));

    assert_eq!(
        served
            .get("/objects")
            .as_array()
            .unwrap()
            .iter()
            .map(|object| &object["name"])
            .collect::<Vec<_>>(),
        ["Road", "Parked", "New one"]
    );
    assert!(served.get("/objects/New%20one")["speed"].as_f64() > Some(0.5));
    served.command(json!({ "command": "speed", "factor": "max" }));
    assert_eq!(served.command(json!({ "command": "resume" }))["frame"], frame as u64 + 60);
    eventually("it races", || (time(&served) > 600.0).then_some(()));
}

#[test]
fn a_bad_command_is_refused_with_cause_and_remedy() {
    let served = Served::start(&[]);
    let padded = |length: usize| {
        format!("{:length$}", "", length = 60_000).repeat(18)[..length - 20].to_owned()
            + r#"{"command": "paws"} "#
    };
    for (body, status, expected) in [
        ("{".to_owned(), 400, "not JSON"),
        (r#"{"command": "remove", "object": "Nobody"}"#.to_owned(), 400, "unknown name"),
        (
            r#"{"command": "create", "type": "sim:people.walker", "at": "100, 10"}"#.to_owned(),
            400,
            "swapped",
        ),
        (r#"{"command": "plan", "object": "Road", "plan": []}"#.to_owned(), 400, "no plan manager"),
        (
            r#"{"command": "create", "name": "Truck", "type": "sim:people.walker", "at": "1, 1"}"#
                .to_owned(),
            400,
            "used twice",
        ),
        (r#"{"command": "forget", "id": "1:2:3"}"#.to_owned(), 400, "only a connection"),
        ("[".repeat(65) + &"]".repeat(65), 400, "limit of 64"),
        ("[".repeat(100_000), 400, "limit of 64"),
        (padded(1 << 20), 400, "paws"),
        (padded((1 << 20) + 1), 413, "limit of 1 MiB"),
    ] {
        let (found, refusal) = served.request("POST /api/v1/commands", &body);
        assert!(
            found == status
                && refusal.to_string().contains(expected)
                && refusal["remedy"].is_string(),
            "{refusal}"
        );
    }
    assert_eq!(served.get("/objects").as_array().unwrap().len(), 3);
    let (status, refusal) = served.request("GET /api/v1/commands", "");
    assert!(status == 405 && refusal["remedy"].is_string());
}

#[test]
fn a_foreign_origin_or_host_is_forbidden_on_every_route() {
    let served = Served::start(&[]);
    let own = &served.address;
    let upgrade = "Upgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    for (line, more) in [
        ("GET /", ""),
        ("GET /api/v1/objects", ""),
        ("POST /api/v1/commands", ""),
        ("GET /api/v1/stream", upgrade),
    ] {
        for headers in [
            "Host: example.com\r\n".to_owned(),
            "Host: example.com\r\nOrigin: http://example.com\r\n".to_owned(),
            format!("Host: {own}\r\nOrigin: http://example.com\r\n"),
            format!("Host: {own}\r\nOrigin: http://127.0.0.1:1\r\n"),
            format!("Host: {own}\r\nOrigin: null\r\n"),
        ] {
            let body = br#"{"command": "remove", "object": "Truck"}"#;
            assert_eq!(
                served.exchange(line, &format!("{headers}{more}"), body).0,
                403,
                "{line} {headers}"
            );
        }
    }
    assert_eq!(
        served
            .exchange(
                "GET /api/v1/objects/Truck",
                &format!("Host: {own}\r\nOrigin: http://{own}\r\n"),
                b""
            )
            .0,
        200
    );
}

#[test]
fn no_path_reaches_a_file() {
    let served = Served::start(&[]);
    for path in [
        "/small.toml",
        "/../small.toml",
        "/api/v1/relief/21/0/0",
        "/api/v1/relief/1/2/0",
        "/api/v1/relief/99/0/0",
    ] {
        assert_eq!(served.request(&format!("GET {path}"), "").0, 404, "{path}");
    }
    let (status, tile) = served.exchange(
        "GET /api/v1/relief/12/2161/1473",
        &format!("Host: {}\r\n", served.address),
        b"",
    );
    assert!(
        status == 200 && tile.starts_with(b"\x89PNG") && tile.len() > 10_000,
        "the hills are not drawn"
    );
}

#[test]
fn the_openapi_description_matches_the_server() {
    let served = Served::start(&[]);
    let description = served.get("/openapi.json");
    let keys = |table: &Value| {
        table.as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>()
    };
    let schemas = &description["components"]["schemas"];
    assert_eq!(keys(&schemas["Object"]["properties"]), keys(&served.get("/objects/Truck")));
    assert!(
        ["/api/v1/objects", "/api/v1/commands"]
            .iter()
            .all(|path| keys(&description["paths"]).contains(*path))
    );

    // A refusal of an unknown key lists the known ones.
    for command in schemas["Command"]["oneOf"].as_array().unwrap() {
        let (_, refusal) = served.request(
            "POST /api/v1/commands",
            &json!({ "command": command["title"], "0": 0 }).to_string(),
        );
        let known = refusal["remedy"]
            .as_str()
            .unwrap()
            .split('"')
            .skip(1)
            .step_by(2)
            .chain(["command"])
            .map(String::from);
        assert_eq!(keys(&command["properties"]), known.collect(), "{refusal}");
    }
}

#[test]
fn an_operator_interrupts_a_plan_until_a_signal_and_the_entity_says_so() {
    let served = Served::start(&[]);
    let comes_to_say = |words: &str| {
        eventually(words, || {
            served.get("/objects/Truck")["activity"]
                .as_str()
                .unwrap()
                .starts_with(words)
                .then_some(())
        });
    };
    comes_to_say("Patrolling Road");
    let task = json!({ "do": "wait", "until": { "signal": "go" } });
    served.command(json!({ "command": "task", "object": "Truck", "task": task }));
    comes_to_say("Waiting for the signal \"go\" to be raised");
    served.command(json!({ "command": "signal", "name": "go" }));
    comes_to_say("Patrolling Road");
}

#[test]
fn a_body_that_is_too_long_is_told_its_routes_limit() {
    let served = Served::start(&[]);
    for (path, most, limit) in [
        ("visuals", 1 << 20, "limit of 1 MiB"),
        ("input/aircraft/keyboard/gear", 16 << 10, "limit of 16 KiB"),
    ] {
        let (status, refusal) =
            served.request(&format!("PUT /api/v1/{path}"), &" ".repeat(most + 1));
        assert!(status == 413 && refusal.to_string().contains(limit), "{refusal}");
    }
}
