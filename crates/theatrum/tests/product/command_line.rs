use std::path::Path;

use theatrum::Value;

use crate::support::*;

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn run(scenario: &str, arguments: &[&str]) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let output = theatrum(folder.path(), &[&["run", "s.toml", "--headless"], arguments].concat());
    assert!(output.status.success(), "{}", text(&output.stderr));
    (folder, text(&output.stdout))
}

fn rows(csv: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect()
}

#[test]
fn tracks_have_a_row_for_each_entity_at_each_sample_from_time_zero() {
    let (_, csv) = run(SMALL, &["--duration", "1", "--tracks", "-", "--tracks-every", "0.25"]);
    assert_eq!(
        csv.lines().next(),
        Some("time,id,name,force,lat,lon,alt,heading,pitch,roll,speed,damage")
    );
    let rows = rows(&csv);
    assert_eq!(
        rows.iter().step_by(2).map(|row| &row[0]).collect::<Vec<_>>(),
        ["0", "0.266667", "0.5", "0.766667", "1"]
    );
    let parked: Vec<&str> = rows[9].iter().collect();
    assert_eq!(
        [&parked[2..6], &parked[10..]].concat(),
        ["Parked", "opposing", "45.00000000", "10.00050000", "0.000", "none"]
    );
    assert_eq!(&rows[8][10], "1.500");
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let names = ["=1+1", "+x", "-x", "@SUM(A1)", "a,\"b\"\nc", "Zürich"];
    let entities = names.map(|name| {
        format!("[[entity]]\nname = {}\ntype = 'sim:base.entity'\nat = '0, 0'\n", Value::from(name))
    });
    let (_, csv) = run(
        &format!("format = 1\nduration = 0\nterrain.engine = 'flat'\n{}", entities.concat()),
        &["--tracks", "-"],
    );
    assert_eq!(
        rows(&csv).iter().map(|row| &row[2]).collect::<Vec<_>>(),
        ["'=1+1", "'+x", "'-x", "'@SUM(A1)", names[4], names[5]]
    );
}

#[test]
fn events_and_the_summary_agree_and_replace_longer_files() {
    let folder = tempfile::tempdir().unwrap();
    let [events, summary] = ["e.jsonl", "s.json"].map(|name| folder.path().join(name));
    [&events, &summary].iter().for_each(|path| std::fs::write(path, "x".repeat(100_000)).unwrap());
    let (_, said) = run(
        &SMALL.replace("name = \"Small\"", "duration = '1 h'"),
        &[
            "--duration",
            "2",
            "--events",
            events.to_str().unwrap(),
            "--summary",
            summary.to_str().unwrap(),
        ],
    );

    let events: Vec<Value> = std::fs::read_to_string(events)
        .unwrap()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    assert_eq!(
        events[3].to_string(),
        r#"{"time":0.0,"event":"task-started","object":"Truck","task":"patrol"}"#
    );
    assert!(events.iter().any(|event| event["event"] == "detected"
        && event["object"] == "Truck"
        && event["other"] == "Parked"));
    let summary = read_json(&summary);
    assert_eq!(
        summary["events"],
        theatrum::json!({ "created": 3, "detected": 2, "task-started": 1 })
    );
    assert!(
        summary["frames"] == 60
            && summary["sim_seconds"] == 2.0
            && summary["objects"] == 3
            && events.len() == 6
    );
    assert!(
        summary["frame_ms"]["median"].as_f64() <= summary["frame_ms"]["p99"].as_f64()
            && summary["frame_ms"]["mean"].is_f64()
    );
    assert!(said.contains(summary["state_hash"].as_str().unwrap()));
}

#[test]
fn pacing_threads_and_the_viewer_change_nothing_in_the_result() {
    let (_, expected) = run(SMALL, &["--duration", "3"]);
    assert_eq!(run(SMALL, &["--duration", "3", "--speed", "20", "--threads", "7"]).1, expected);
    let mut served = Served::start(&["--duration", "3", "--speed", "20", "--summary", "s.json"]);
    assert!(served.child.wait().unwrap().success());
    assert!(
        expected.contains(
            read_json(&served.folder.path().join("s.json"))["state_hash"].as_str().unwrap()
        )
    );
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_with_every_file_whole() {
    for signal in ["-INT", "-TERM"] {
        let mut served =
            Served::start(&["--speed", "max", "--tracks", "t.csv", "--summary", "s.json"]);
        eventually("it has run for a while", || {
            (served.get("/objects")[0]["time"].as_f64() > Some(5.0)).then_some(())
        });
        assert!(
            std::process::Command::new("kill")
                .args([signal, &served.child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        assert!(served.child.wait().unwrap().success());
        let seconds =
            read_json(&served.folder.path().join("s.json"))["sim_seconds"].as_f64().unwrap();
        let rows = rows(&std::fs::read_to_string(served.folder.path().join("t.csv")).unwrap());
        assert_eq!(rows.len(), 2 * (seconds as usize + 1));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_fails_the_run() {
    let output = theatrum(
        Path::new("."),
        &["demo", "--headless", "--duration", "60", "--tracks", "/dev/full"],
    );
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("free some space"));
}

#[test]
fn the_patrol_benchmark_reports_its_figures() {
    let output = theatrum(
        Path::new("."),
        &["bench", "patrol", "--entities", "1000", "--duration", "1", "--threads", "2", "--json"],
    );
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        report["entities"] == 1000
            && report["frames"] == 30
            && report["threads"] == 2
            && report["frame_ms"]["mean"].is_f64()
    );
    // Of about ten neighbours, hills hide some.
    assert!((5.0..9.5).contains(&report["contacts_per_entity"].as_f64().unwrap()), "{report}");
}

#[test]
fn a_profile_counts_each_behaviours_ticks_and_changes_no_result() {
    let ticks = |said: &str, behaviour: &str| -> f64 {
        let row = said.lines().find(|line| line.starts_with(&format!("{behaviour} "))).unwrap();
        row.split_whitespace().nth(3).unwrap().parse().unwrap()
    };
    let bench = "bench patrol --entities 600 --duration 1 --threads 2 --profile";
    let said = succeed(Path::new("."), &words(bench));
    // Each moves in every frame, and scans in one of 30.
    assert_eq!((ticks(&said, "ground-actuator"), ticks(&said, "sensor")), (600.0, 20.0), "{said}");

    let (folder, run) = (small(), "run small.toml --headless --duration 5");
    let [plain, profiled] =
        [run, &format!("{run} --profile")].map(|run| succeed(folder.path(), &words(run)));
    assert!(profiled.starts_with(&plain) && profiled.contains("\nbehaviours "), "{profiled}");
    assert!(ticks(&profiled, "ground-actuator") > 0.0);
}

#[test]
fn the_other_benchmarks_do_the_work_that_they_say() {
    let report = |workload| {
        let output = theatrum(
            Path::new("."),
            &["bench", workload, "--entities", "2020", "--duration", "0.5", "--json"],
        );
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let [parked, neighbours, churn] = ["parked", "neighbours", "churn"].map(report);
    assert!(
        parked["rate"] == 10.0 && parked["contacts_per_entity"].as_f64() > Some(4.0),
        "{parked}"
    );
    assert!(
        neighbours["threads"] == 1
            && (9.0..10.5).contains(&neighbours["contacts_per_entity"].as_f64().unwrap()),
        "{neighbours}"
    );
    assert!(
        churn["entities"] == 2020
            && churn["state_hash"] != churn["baseline"]["state_hash"]
            && churn["added_percent"].is_f64(),
        "{churn}"
    );
}
