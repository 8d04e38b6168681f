use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use theatrum::json;

use crate::support::*;

const AMBUSH: &str = "rate = 10\nduration = 60\nstart = 2026-03-20T12:00:00Z\nterrain.engine = 'flat'
parameters.speed = 10
[measures]
arrival = { when = { near = 'Goal', within = 100, who = 'Truck' } }
has_arrived = { holds = { near = 'Goal', within = 100, who = 'Truck' } }
closest = { distance = ['Truck', 'Post'], take = 'min' }
fastest = { value = 'speed', who = 'Truck', take = 'max' }
usual = { value = 'speed', who = 'Truck', take = 'mean' }
rounds = { value = 'resources.tank-round.amount', who = 'Gun' }
shots = { count = 'fired', who = 'Gun' }
first_shot = { first = 'fired', who = 'friendly', other = 'Targets' }
losses = { count = 'destroyed', who = 'Targets' }
left = { survivors = 'opposing' }
clock = { value = 'time' }
[[waypoint]]\nname = 'Goal'\nat = { east = 0, north = 500 }
[[waypoint]]\nname = 'Post'\nat = { east = 30, north = 200 }
[[entity]]\nname = 'Truck'\ntype = 'sim:vehicles.ground.truck'\nforce = 'neutral'\nat = { east = 0, north = 0 }
speed = '$speed'\nplan = [{ do = 'move-to', to = { east = 0, north = 9000 } }]
[[entity]]\nname = 'Gun'\ntype = 'sim:vehicles.ground.tank'\nforce = 'friendly'\nat = { east = 2000, north = 0 }
set.actuators.machine_gun = false\nset.actuators.gun.rounds = 30
[[unit]]\nname = 'Targets'\ntype = 'sim:units.truck-platoon'\nforce = 'opposing'\nat = { east = 2000, north = 2200 }";

type Row = BTreeMap<String, String>;

fn rows(folder: &Path, name: &str) -> Vec<Row> {
    csv::Reader::from_path(folder.join(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} of {row:?}"))
}

fn ambush() -> tempfile::TempDir {
    tree(&[("a.toml", AMBUSH)])
}

#[test]
fn a_study_has_a_row_for_each_case_and_seed_with_the_measures_worked_by_hand() {
    let folder = ambush();
    let told =
        succeed(folder.path(), &words("batch a.toml --seeds 1-3,7 --vary speed=5,9,16 -o out.csv"));
    assert!(told.starts_with("Wrote 12 runs to out.csv, and a report to out.html."), "{told}");
    let text = fs::read_to_string(folder.path().join("out.csv")).unwrap();
    assert!(text.starts_with("seed,speed,state_hash,error,arrival,has_arrived,closest,"), "{text}");

    let rows = rows(folder.path(), "out.csv");
    for (index, row) in rows.iter().enumerate() {
        let speed = [5.0, 9.0, 16.0][index / 4];
        assert_eq!(
            [number(row, "seed"), number(row, "speed")],
            [[1.0, 2.0, 3.0, 7.0][index % 4], speed]
        );
        if speed == 5.0 {
            assert_eq!([&row["arrival"], &row["has_arrived"]], ["", "0"]);
        } else {
            assert!((number(row, "arrival") - 400.0 / speed - 0.15).abs() < 0.2, "{row:?}");
            assert_eq!(row["has_arrived"], if speed == 9.0 { "1" } else { "0" });
        }
        assert!((number(row, "closest") - 30.0).abs() < 0.1, "{row:?}");
        assert!((number(row, "fastest") - speed).abs() < 1e-6, "{row:?}");
        // It brakes for a frame while it finds its way.
        assert!((0.0..0.02).contains(&(speed - number(row, "usual"))), "{row:?}");
        assert_eq!(number(row, "rounds") + number(row, "shots"), 30.0);
        assert_eq!(
            [number(row, "losses") + number(row, "left"), number(row, "clock")],
            [4.0, 60.0]
        );
    }
    assert!(rows.iter().any(|row| row["losses"] != rows[0]["losses"]));
    assert!(!folder.path().join("out.csv.part").exists());

    // The command that it prints repeats a row, whose events are those that were counted.
    let command =
        succeed(folder.path(), &words("batch a.toml --seeds 1-3,7 --vary speed=5,9,16 --row 8"));
    let mut arguments = shlex::split(command.trim()).unwrap();
    arguments.extend(words("--headless --events e.jsonl").into_iter().map(str::to_owned));
    let told =
        succeed(folder.path(), &arguments[1..].iter().map(String::as_str).collect::<Vec<_>>());
    assert!(told.contains(&rows[7]["state_hash"]), "{command}");
    let events = fs::read_to_string(folder.path().join("e.jsonl")).unwrap();
    let shots: Vec<&str> = events.lines().filter(|line| line.contains("\"fired\"")).collect();
    let first: theatrum::Value = serde_json::from_str(shots[0]).unwrap();
    assert_eq!(
        [shots.len() as f64, first["time"].as_f64().unwrap()],
        ["shots", "first_shot"].map(|column| number(&rows[7], column))
    );
}

#[test]
fn an_interrupted_study_goes_on_to_the_same_rows_as_an_unbroken_one_on_other_threads() {
    let (folder, study) = (ambush(), "batch a.toml --seeds 1-40 --vary speed=8,12");
    succeed(folder.path(), &words(&format!("{study} --threads 3 -o whole.csv")));
    fs::write(folder.path().join("out.csv"), "earlier").unwrap();
    let (journal, again) =
        (folder.path().join("out.csv.part"), format!("{study} --threads 1 -o out.csv"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_theatrum"));
    let mut child =
        command.current_dir(&folder).args(words(&again)).stdout(Stdio::null()).spawn().unwrap();
    eventually("some runs", || {
        fs::read_to_string(&journal).ok().filter(|text| text.lines().count() > 3)
    });
    child.kill().unwrap();
    child.wait().unwrap();
    // As if it had been killed in the middle of a line.
    let kept = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, &kept[..kept.len() - 9]).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("out.csv")).unwrap(), "earlier");

    let other =
        fail(folder.path(), &words("batch a.toml --seeds 1-41 --vary speed=8,12 -o out.csv"));
    assert!(other.contains("another study"), "{other}");
    let output = theatrum(folder.path(), &words(&again));
    assert!(
        text(&output.stderr).contains(&format!("Going on with {} of 80", kept.lines().count() - 2))
    );
    assert_eq!(rows(folder.path(), "out.csv"), rows(folder.path(), "whole.csv"));
}

#[test]
fn a_failed_run_is_a_row_and_the_study_goes_on() {
    let folder = ambush();
    let output =
        theatrum(folder.path(), &words("batch a.toml --vary speed=fast,10,=1+1 -o out.csv"));
    assert!(output.status.success() && text(&output.stderr).contains("2 of them failed"));
    let rows = rows(folder.path(), "out.csv");
    assert!(
        rows[0]["error"].contains("fast")
            && rows[0]["state_hash"].is_empty()
            && rows[0]["shots"].is_empty()
    );
    assert!(rows[1]["error"].is_empty() && rows[1]["state_hash"].len() == 16);
    assert_eq!(rows[2]["speed"], "'=1+1");
}

#[test]
fn a_bad_study_is_refused_before_any_run_and_writes_nothing() {
    let folder = tree(&[("a.toml", AMBUSH), ("endless.toml", "terrain.engine = 'flat'")]);
    fs::write(folder.path().join("ragged.csv"), "speed\n1\n2,3,4\n").unwrap();
    fs::write(folder.path().join("sparse.csv"), "speed,entity.Gun.haeding\n1,\n2,90\n").unwrap();
    let cases = [
        ("a.toml --vary sped=1,2", "did you mean \"speed\""),
        ("a.toml --vary entity.Truk.heading=1,2", "did you mean \"Truck\""),
        (
            "a.toml --vary speed=1,2 --vary entity.Gun.set.actuators.gun.rang=1,2",
            "did you mean \"range\"",
        ),
        ("a.toml --cases sparse.csv", "did you mean \"heading\""),
        ("a.toml --cases ragged.csv", "ragged.csv:3"),
        ("a.toml --vary speed=1 --vary Speed=2", "two of the study's columns"),
        ("a.toml --seeds 1-2 --vary seed=3", "both the cases and the study"),
        ("a.toml --seeds 1-1000000 --vary speed=1,2", "limit of a million"),
        ("a.toml --set measures.shots.who=Gum", "did you mean \"Gun\""),
        ("a.toml --set measures.rounds.value=resources.fuel.amont", "resources.fuel.amount"),
        ("a.toml --set measures.shots.take=min", "does not go with `count`"),
        ("a.toml --set measures.x.holds.near=Goal", "who = "),
        ("a.toml --scheduler tcp://127.0.0.1:1", "pip install \"theatrum[dask]\""),
        ("endless.toml", "give the study a duration"),
    ];
    for (arguments, expected) in cases {
        let told = fail(folder.path(), &words(&format!("batch {arguments} -o out.csv")));
        assert!(told.contains(expected), "{arguments}: {told}");
    }
    assert!(fail(folder.path(), &words("batch a.toml -o a.toml")).contains("a file of its own"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn cases_mean_the_same_however_a_spreadsheet_saves_them() {
    let folder = ambush();
    let tables = [
        "seed,speed,entity.Gun.publish,entity.Gun.at\n4,7.5,true,\"0.01, 0.02\"\n5,,false,\n",
        "\u{feff}sep=;\r\nseed;speed;entity.Gun.publish;entity.Gun.at;\r\n4; 7,5 ;TRUE;0.01, 0.02;\r\n;;;;\r\n5.0;;FALSE;;\r\n",
    ];
    let [clean, saved] = tables.map(|table| {
        fs::write(folder.path().join("cases.csv"), table).unwrap();
        succeed(folder.path(), &words("batch a.toml --cases cases.csv --duration 5 -o out.csv"));
        rows(folder.path(), "out.csv")
    });
    assert_eq!(clean, saved);
    assert_eq!(
        clean.iter().map(|row| (number(row, "seed"), number(row, "fastest"))).collect::<Vec<_>>(),
        [(4.0, 7.5), (5.0, 10.0)]
    );
}

#[test]
fn the_report_keeps_text_as_text_and_a_study_joins_no_network() {
    // With a network, each run would get a random application number, and so another hash.
    let scenario = format!("name = '<b>A</b>'\ndis.listen = '127.0.0.1:1'\n{AMBUSH}");
    let (folder, values) =
        (tree(&[("a.toml", &scenario)]), "entity.Truck.description=<script>,'it, too',O'Brien");
    let [first, second] = ["a.csv", "b.csv"].map(|output| {
        let told = succeed(
            folder.path(),
            &[
                "batch",
                "a.toml",
                "--seeds",
                "1-2",
                "--duration",
                "1",
                "--vary",
                values,
                "-o",
                output,
            ],
        );
        assert!(told.contains("--set 'dis={}'"), "{told}");
        rows(folder.path(), output)
    });
    assert!(first == second && first.len() == 6);
    let page = fs::read_to_string(folder.path().join("a.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"));
    assert!(page.contains("<svg") && !page.contains("NaN"));
}

#[test]
fn measures_follow_a_rename_in_the_editor() {
    let served = Served::in_folder(ambush(), &["edit", "a.toml"]);
    served.command(json!({ "command": "rename", "object": "Truck", "name": "Van" }));
    served.command(json!({ "command": "save" }));
    let text = fs::read_to_string(served.folder.path().join("a.toml")).unwrap();
    assert!(text.matches("\"Van\"").count() == 6 && !text.contains("'Truck'"), "{text}");
}

#[test]
fn a_key_in_the_wrong_list_is_given_the_right_one_and_the_flag_that_was_typed() {
    let platoon = actor("1 Platoon", "units.tank-platoon", "friendly", (0, 0), "");
    let folder = tree(&[
        ("p.toml", &format!("duration = 1\nterrain.engine = 'flat'\n{platoon}")),
        ("cases.csv", "entity.Platoon.heading\n5\n"),
    ]);
    for (flag, value, place) in [
        (
            "--vary",
            "entity.\"1 Platoon\".heading=5,10",
            "--> --vary entity.\"1 Platoon\".heading=5",
        ),
        ("--set", "entity.\"1 platoon\".heading=5", "--> --set entity."),
        ("--cases", "cases.csv", "--> --cases cases.csv, entity.Platoon.heading=5"),
    ] {
        let told = fail(folder.path(), &["batch", "p.toml", flag, value, "-o", "out.csv"]);
        assert!(told.contains("did you mean unit.\"1 Platoon\".heading?"), "{told}");
        assert!(told.contains(place), "{told}");
    }
}
