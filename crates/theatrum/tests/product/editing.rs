mod files;

use theatrum::{Value, json};

use crate::support::*;

const RAID: &str = r#"# A comment at the top.
name = "Raid"
rate = 10
terrain = { engine = "flat", centre = "45, 10" }

[[waypoint]]
name = 'Depot'
at = { east = 0, north = 900 }   # by the bridge

[[route]]
name = "Road"
points = [
  { east = 0, north = 0 }, # the gate
  # The long leg.
  { east = 0, north = 2000 },
]

[[unit]]
name = "Alpha"
type = "sim:units.tank-platoon"
at = { east = 500, north = 0 }

[[entity]]
name = "Truck"
type = "sim:vehicles.ground.truck"
at = "45, 10"
plan = [
  { do = "wait", until = { signal = "Depot" } }, # not the place
  { do = "move-to", to = "depot" },
  { do = "follow", target = "Alpha-2" },
]

[[entity]]
name = "Flag"
type = "sim:markers.arrow"
attached_to = "Truck"
offset = { up = 4 }
"#;

impl Served {
    /// Paused, after so many frames.
    fn editing(frames: u64, flags: &[&str]) -> Self {
        let arguments = [&["edit", "raid.toml"], flags].concat();
        let served = Self::in_folder(tree(&[("raid.toml", RAID)]), &arguments);
        served.step(frames);
        served
    }

    fn step(&self, frames: u64) {
        let end =
            self.command(json!({ "command": "step", "frames": frames }))["frame"].as_u64().unwrap()
                + frames;
        let frame =
            || self.command(json!({ "command": "speed", "factor": "max" }))["frame"].clone();
        eventually("it has stepped", || (frame() == end).then_some(()));
    }

    /// An edit that the run follows in full.
    #[track_caller]
    fn edit(&self, command: Value) {
        assert_eq!(self.command(command)["notes"], Value::Null);
    }

    fn script(&self) -> String {
        text(
            &self
                .exchange("GET /api/v1/scenario/text", &format!("Host: {}\r\n", self.address), b"")
                .1,
        )
    }

    /// Each object's name and place to a metre or so, by name.
    fn picture(&self) -> Vec<String> {
        let line = |one: &Value| {
            let [lat, lon, heading] =
                ["lat", "lon", "heading"].map(|key| one[key].as_f64().unwrap());
            format!(
                "{} {lat:.5} {lon:.5} {}",
                one["name"].as_str().unwrap(),
                (heading.round() + 360.0) % 360.0
            )
        };
        let mut lines: Vec<_> = self.get("/objects").as_array().unwrap().iter().map(line).collect();
        lines.sort();
        lines
    }

    /// Gives the cause, having seen that nothing changed.
    #[track_caller]
    fn refusal(&self, command: Value) -> String {
        let before = (self.script(), self.picture(), self.get("/scenario"));
        let (status, body) = self.request("POST /api/v1/commands", &command.to_string());
        assert!([400, 409].contains(&status) && body["remedy"] != "", "{body}");
        assert_eq!(before, (self.script(), self.picture(), self.get("/scenario")));
        body["error"].as_str().unwrap().to_owned()
    }
}

fn edits() -> Vec<Value> {
    vec![
        json!({ "command": "add", "list": "entity", "keys": { "type": "sim:people.walker", "at": "45.01, 10.01" } }),
        json!({ "command": "move", "object": "Truck", "to": "45.002, 10.003", "heading": 90 }),
        json!({ "command": "move", "object": "Depot", "to": { "east": 50, "north": 800 } }),
        json!({ "command": "move", "object": "Road", "to": { "east": 10, "north": 0 } }),
        json!({ "command": "rename", "object": "Depot", "name": "Dump" }),
        json!({ "command": "rename", "object": "Alpha", "name": "Bravo" }),
        json!({ "command": "move", "object": "Bravo-3", "to": "45.02, 10" }),
        json!({ "command": "delete", "object": "Bravo-4" }),
        json!({ "command": "change", "object": "Truck", "keys": { "force": "friendly" } }),
        json!({ "command": "delete", "object": "Truck" }),
    ]
}

#[test]
fn edits_show_at_once_before_and_during_a_run_and_undo_takes_each_back() {
    let pictures = [0, 2].map(|frames| {
        let served = Served::editing(frames, &[]);
        // A unit's own place is derived from its members' once frames run.
        let picture = || {
            let is_unit = |line: &String| line.starts_with("Alpha ") || line.starts_with("Bravo ");
            served.picture().into_iter().filter(|line| !is_unit(line)).collect::<Vec<_>>()
        };
        let mut states = vec![(served.script(), picture())];
        for edit in edits() {
            served.edit(edit);
            states.push((served.script(), picture()));
        }
        for state in states.iter().rev().skip(1) {
            served.edit(json!({ "command": "undo" }));
            assert_eq!(*state, (served.script(), picture()));
        }
        assert_eq!(served.get("/scenario")["is_unsaved"], false);
        for state in &states[1..] {
            served.edit(json!({ "command": "redo" }));
            assert_eq!(*state, (served.script(), picture()));
        }
        served.step(5);
        states.into_iter().map(|(_, picture)| picture).collect::<Vec<_>>()
    });
    assert_eq!(pictures[0], pictures[1]);
    assert!(pictures[0][2].contains(&"Flag 45.00200 10.00300 90".to_owned()));
    assert_eq!(pictures[0].last().unwrap().len(), 7);
}

#[test]
fn the_text_keeps_its_comments_and_a_plan_under_way_follows_a_rename() {
    let served = Served::editing(2, &[]);
    served.edit(json!({ "command": "rename", "object": "Depot", "name": "Dump" }));
    served.edit(json!({ "command": "rename", "object": "Alpha", "name": "Bravo" }));
    served.edit(json!({ "command": "move", "object": "Dump", "to": { "east": 50, "north": 900 } }));
    let point = json!({ "east": 7, "north": 8 });
    served.edit(
        json!({ "command": "reshape", "object": "Road", "point": 1, "to": point, "insert": true }),
    );
    let expected = RAID
        .replace("'Depot'", "\"Dump\"")
        .replace("\"depot\"", "\"Dump\"")
        .replace("Alpha", "Bravo")
        .replace("east = 0, north = 900", "east = 50, north = 900")
        .replace("the gate\n", "the gate\n  { east = 7, north = 8 },\n");
    served.command(json!({ "command": "signal", "name": "Depot" }));
    served.step(50);
    assert!(served.get("/objects/Truck")["speed"].as_f64() > Some(1.0));
    served.command(json!({ "command": "task", "object": "Truck", "task": { "do": "hold" } }));
    assert_eq!(served.script(), format!("format = 1\n{expected}"));

    let plan = json!([{ "do": "patrol", "route": "Road" }]);
    served.edit(json!({ "command": "change", "object": "Truck", "keys": { "plan": plan } }));
    served.step(5);
    assert!(served.get("/objects/Truck")["activity"].as_str().unwrap().contains("Road"));
    assert_eq!(served.get("/scenario/objects/Truck")["keys"]["plan"], plan);
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    for frames in [0, 2] {
        let served = Served::editing(frames, &[]);
        for (edit, cause) in [
            (
                json!({ "command": "delete", "object": "Alpha" }),
                "the plan of \"Truck\" names \"Alpha-2\"",
            ),
            (json!({ "command": "rename", "object": "Truck", "name": "road" }), "\"Road\" already"),
            (json!({ "command": "move", "object": "Flag", "to": "45, 10" }), "starts on \"Truck\""),
            (json!({ "command": "reshape", "object": "Road", "point": 0 }), "at least 2 points"),
            (json!({ "command": "reshape", "object": "Road", "point": 2 }), "no point 2"),
            (
                json!({ "command": "add", "list": "entity", "keys": { "type": "sim:nothing", "at": "45, 10" } }),
                "sim:nothing",
            ),
            (
                json!({ "command": "change", "object": "Alpha-1", "keys": { "plan": [{ "do": "land" }] } }),
                "does not fly",
            ),
            (
                json!({ "command": "rewrite", "object": "Truck", "text": "[[entity]]\n[[entity]]" }),
                "not one entity",
            ),
            (json!({ "command": "rewrite", "text": "format = 1\nrate = 0" }), "line 2"),
            (
                json!({ "command": "import", "file": "../raid.toml" }),
                "within the scenario's folder",
            ),
            (json!({ "command": "undo" }), "nothing to undo"),
        ] {
            let said = served.refusal(edit);
            assert!(said.contains(cause), "{said}");
        }
    }
}

#[test]
fn what_the_run_has_made_is_moved_and_deleted_in_the_run_alone() {
    let served = Served::editing(1, &[]);
    served.command(
        json!({ "command": "create", "name": "New", "type": "sim:people.walker", "at": "45, 10" }),
    );
    assert_eq!(served.get("/scenario/objects/New")["origin"], "run");
    assert_eq!(served.get("/scenario/objects/Alpha-1")["origin"], "member");
    served.command(json!({ "command": "move", "object": "New", "to": "45.5, 10" }));
    assert_eq!(served.get("/objects/New")["lat"], 45.5);
    assert!(
        served
            .refusal(json!({ "command": "change", "object": "New", "keys": {} }))
            .contains("during the run")
    );
    served.command(json!({ "command": "delete", "object": "New" }));
    assert_eq!(served.request("GET /api/v1/objects/New", "").0, 404);
    assert_eq!(served.get("/scenario")["is_unsaved"], false);
}

#[test]
fn a_large_scenario_is_changed_only_where_it_is_edited() {
    let truck = |number| {
        format!("\n[[entity]]\ntype = 'sim:bench.parked'\nat = {{ east = {number}, north = 1 }}\n")
    };
    let whole = format!("{RAID}{}", (0..2500).map(truck).collect::<String>());
    let served = Served::in_folder(tree(&[("big.toml", &whole)]), &["edit", "big.toml"]);
    served.edit(
        json!({ "command": "move", "object": "parked 2409", "to": { "east": -1, "north": 1 } }),
    );
    assert_eq!(
        served.script(),
        format!("format = 1\n{}", whole.replace("east = 2399,", "east = -1,"))
    );

    // Deleting one would renumber those after it.
    served.step(1);
    served.edit(json!({ "command": "delete", "object": "parked 20" }));
    assert_eq!(served.request("GET /api/v1/objects/parked%2020", "").0, 404);
    assert_eq!(served.get("/scenario/objects/parked%202409")["keys"]["at"]["east"], -1);
}

#[test]
fn a_viewer_hears_of_each_edit_while_paused_and_is_greeted_again_only_on_a_restart() {
    let served = Served::editing(0, &[]);
    let mut viewer = crate::stream::Viewer::join(&served);
    viewer.read_until(|_| true);
    let mut hears = |command: Value, words: &str| {
        viewer.texts.clear();
        served.edit(command);
        while !json!(viewer.texts).to_string().contains(words) {
            viewer.read_until(|_| true);
        }
        viewer.texts.iter().any(|text| text["type"] == "hello")
    };
    let rename = |old, new| json!({ "command": "rename", "object": old, "name": new });
    assert!(!hears(rename("Truck", "Lorry"), "Lorry"));
    served.step(1);
    assert!(!hears(rename("Lorry", "Van"), "Van"));
    assert!(!hears(json!({ "command": "delete", "object": "Flag" }), "\"keys\""));
    assert!(hears(json!({ "command": "restart" }), "Van"));
}
