use theatrum::Simulation;

use crate::support::*;

/// Each line that has a fault says so, as often as it has one.
const MANY_FAULTS: &str = r#"format = 1
nmae = "Faults" # fault
rate = 0 # fault
start = "noon" # fault
seed = nan # fault
duration = 5 min # fault

[terrain]
files = [
  "absent.tif", # fault
  "also absent.hgt", # fault
]

[[objective]]
name = "Farm"
at = "1, 1"
group = [
  { use = "sim:groups.stret" }, # fault
  { feature = [{ type = "sim:statics.hose" }, { type = "sim:statics.house", hieght = 3 }] }, # fault fault
  { feature = [{ type = "sim:vehicles.ground.tank" }, { type = "sim:statics.house", height = -3 }] }, # fault fault
]

[[route]]
name = "Road"
points = [
  "95, 10", # fault
  "45, 10",
  { lat = 45, lon = "east" }, # fault
]

[[area]]
name = "Lake"
surface = "watter" # fault
file = "absent.kml" # fault

[[unit]]
name = "Platoon"
symbol = "?" # fault

[[entity]]
name = "Truck"
type = "sim:vehicles.ground.truk" # fault
force = "freindly" # fault
at = "Dpot" # fault
parent = "Platon" # fault
set.sensors.eyes.range = 10
plan = [
  { do = "petrol", route = "Road" }, # fault
  { do = "follow-route", route = "Road" },
  { do = "move-to", too = "Lake" }, # fault
  { do = "move-to", spede = 3 }, # fault fault
  { do = "follow-route", route = "Raod", speed = "3 km" }, # fault fault
]

[[entity]] # fault
name = "Truck" # fault
type = "sim:vehicles.ground.truck"
heading = inf # fault
set = { "sensors.eyes.range" = -1, "actuators.motion.max_sped" = 3 } # fault fault
plan = [{ do = "move-to", to = "Truck" }, { do = "move-to", to = "Farm" }]

[[entity]]
name = "Egg"
type = "sim:base.entity"
at = "Hen"

[[entity]]
name = "Hen"
type = "sim:base.entity"
at = "Egg" # fault
"#;

fn marked_lines(text: &str) -> Vec<usize> {
    let marks = |line: &str| {
        line.split_once('#').map_or(0, |(_, comment)| comment.matches("fault").count())
    };
    text.lines().enumerate().flat_map(|(index, line)| vec![index + 1; marks(line)]).collect()
}

#[test]
fn every_fault_is_listed_in_one_pass_in_order_and_nothing_that_only_follows_from_one() {
    let faults = Simulation::builder().load_toml(MANY_FAULTS).unwrap_err();
    let lines: Vec<usize> = faults.faults().iter().map(|fault| fault.line().unwrap_or(0)).collect();
    assert_eq!(lines, marked_lines(MANY_FAULTS), "{faults}");
}

#[test]
fn check_lists_all_faults_where_run_stops_at_twenty() {
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("faults.toml"), MANY_FAULTS).unwrap();
    let quoted =
        |arguments: &[&str]| fail(root.path(), arguments).matches("--> faults.toml:").count();
    assert_eq!(quoted(&["check", "faults.toml"]), marked_lines(MANY_FAULTS).len());
    assert_eq!(quoted(&["run", "faults.toml", "--headless"]), 20);
}

#[test]
fn the_same_fault_in_thousands_of_entities_is_cut_short_at_a_stated_limit() {
    let entities = "[[entity]]\ntype = 'sim:base.entity'\nat = '99, 0'\n".repeat(3000);
    let faults = Simulation::builder().load_toml(&format!("format = 1\n{entities}")).unwrap_err();
    assert!(faults.faults().len() == 501 && faults.faults()[500].cause().contains("limit of 500"));
}

#[test]
fn faults_far_into_a_large_file_are_given_their_own_lines() {
    let many = "[[waypoint]]\nat = '1, 2'\n[[entity]]\ntype = 'sim:base.entity'\nat = '1, 2'\n"
        .repeat(1500);
    let text = format!(
        "format = 1\nsead = 1 # fault\n{many}heading = nan # fault\n{many}speed = 5 kt # fault\n\
         {many}[[waypoint]]\nat = '99, 0' # fault\n[terrain]\nengine = 'flatt' # fault\n"
    );
    let faults = Simulation::builder().load_toml(&text).unwrap_err();
    let lines: Vec<usize> = faults.faults().iter().map(|fault| fault.line().unwrap_or(0)).collect();
    assert_eq!(lines, marked_lines(&text), "{faults}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_too_large_is_refused_under_a_memory_cap() {
    let root = tree(&[
        ("objects.toml", &"[[area]]\n".repeat(2_000_001)),
        ("values.toml", &format!("seed = [{}]", "{},".repeat(3_000_000))),
    ]);
    // An archive whose index is a list of 12 million nils.
    let index = [&[0xdd], &12_000_000u32.to_be_bytes()[..], &vec![0xc0; 12_000_000]].concat();
    let header =
        [1, 40, index.len() as u64, xxhash_rust::xxh3::xxh3_64(&index)].map(u64::to_le_bytes);
    let archive = [b"\x89THARC\r\n", header.as_flattened(), &index].concat();
    std::fs::write(root.path().join("nils.tha"), archive).unwrap();
    for (file, cause) in [
        ("objects.toml", "2000000 objects"),
        ("values.toml", "memory limit"),
        ("nils.tha", "memory limit"),
    ] {
        let capped = ["-c", "ulimit -v 2000000; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_theatrum")];
        let mut command = std::process::Command::new("sh");
        let output =
            command.args(capped).arg("check").arg(root.path().join(file)).output().unwrap();
        let errors = text(&output.stderr);
        assert!(output.status.code() == Some(1) && errors.contains(cause), "{errors}");
    }
}

#[test]
fn check_on_a_folder_blames_each_file_once_and_not_those_that_use_it() {
    let files = [
        (
            "mine/a.toml",
            "extends = 'sim:people.walker'\nsymbl = 'S' # fault\nsensors.nose.kind = 'senser' # fault\nactuators.motion.braking = 0 # fault",
        ),
        ("mine/b.toml", "extends = 'mine:a'\nsensors.nose.range = 5\ndrawn = 3 # fault"),
        ("mine/c.toml", "extends = 'mine:absent' # fault"),
        ("mine/d.toml", "extends = 'mine:c'"),
        (
            "mine/e.toml",
            "extends = 'sim:people.walker'\nstores = [{ type = 'sim:stores.fuel-tnk' }] # fault",
        ),
        ("mine/groups/g.toml", "[[feature]]\ntype = 'sim:statics.house'\ncount = 0 # fault"),
        (
            "mine/theaters/t.toml",
            "terrain.engine = 'flatt' # fault\n[[objective]] # fault\nname = 'A'\ngroup = [{ use = 'mine:groups.g' }]",
        ),
        (
            "mine/scenarios/s.toml",
            "theater = 'mine:theaters.t'\n[[entity]]\ntype = 'mine:d'\nat = '0, 0'\nset.sensors.nose.range = 1\nforce = 'blu' # fault",
        ),
        ("mine/top.toml", "[[waypoint]]\nat = '0, 200, 3' # fault"),
    ];
    let root = tree(&files);
    let report = fail(root.path(), &["check", "mine"]);
    let mut found: Vec<&str> = report
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("--> ")?.rsplit_once(':')?.0))
        .collect();
    let expected = files.iter().flat_map(|(name, text)| {
        marked_lines(text).into_iter().map(move |line| format!("{name}:{}", line + 1))
    });
    let mut expected: Vec<String> = expected.collect();
    found.sort_unstable();
    expected.sort();
    assert_eq!(found, expected, "{report}");
    assert_eq!(report.matches("error: ").count(), expected.len(), "{report}");
}

#[test]
fn check_passes_each_kind_of_good_file_and_says_what_would_be_warned_of() {
    let root = tree(&[
        (
            "boat.toml",
            "[[entity]]\nname = 'Boat'\ntype = 'sim:vehicles.sea.patrol-boat'\nat = { east = 0, north = 0 }",
        ),
        ("van.toml", "extends = 'sim:vehicles.ground.truck'"),
        ("typo.toml", "extends = 'sim:vehicles.ground.truck'\nnetwork.also = ['radoi']"),
        ("config.toml", "cache = 'cache'\nvisual_radius = '10 km'"),
        ("farm.toml", "feature = [{ type = 'sim:statics.house' }]"),
    ]);
    let output = theatrum(root.path(), &["check", "boat.toml"]);
    assert!(output.status.success() && text(&output.stdout).contains("no faults in 1 entity, "));
    assert!(text(&output.stderr).contains("warning: Boat starts on land"));
    for (file, contents) in [
        ("van.toml", "1 definition"),
        ("config.toml", "configuration"),
        ("farm.toml", "1 group"),
        ("sim:scenarios.demo", "routes"),
    ] {
        assert!(succeed(root.path(), &["check", file]).contains(contents), "{file}");
    }
    assert!(fail(root.path(), &["check", "typo.toml"]).contains("\"radio\""));
    let bundled = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/sim");
    let output = theatrum(root.path(), &["check", bundled]);
    assert!(output.status.success() && output.stderr.is_empty(), "{}", text(&output.stderr));
}

#[test]
fn a_file_that_is_no_scenario_is_told_how_to_become_one() {
    let root = tree(&[
        ("point.geojson", r#"{ "type": "Point", "coordinates": [7, 43] }"#),
        ("track.gpx", "<gpx\n  version=\"1.1\"\n  creator=\"a watch\"\n></gpx>"),
        ("forces.csv", "name,lat,lon\nA,43,7\n"),
        ("mine/a.toml", "drawn = true"),
    ]);
    succeed(root.path(), &["pack", "mine", "-o", "mine.tha"]);
    for file in ["point.geojson", "track.gpx", "forces.csv"] {
        for command in ["run", "check"] {
            assert!(fail(root.path(), &[command, file]).contains("theatrum import"), "{file}");
        }
    }
    std::fs::write(root.path().join("N43E007.hgt"), vec![0; 2 * 1201 * 1201]).unwrap();
    assert!(fail(root.path(), &["import", "N43E007.hgt", "-o", "s.toml"]).contains("--terrain"));
    std::fs::write(root.path().join("N43E007.hgt.zip"), b"PK\x03\x04 and no more").unwrap();
    assert!(fail(root.path(), &["inspect", "N43E007.hgt.zip"]).contains("damaged"));
    succeed(root.path(), &["new", "starter"]);
    assert!(fail(root.path(), &["run", "starter"]).contains("scenario.toml"));
    assert!(fail(root.path(), &["run", "mine.tha"]).contains("--archive"));
    assert!(fail(root.path(), &["run", "mine:scenarios.a"]).contains("--archive"));
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = succeed(std::path::Path::new("."), &["completions", "bash"]);
    let complete = |words: &str, last: &str| {
        let ask = format!(
            "{script}\nCOMP_WORDS=({words} {last}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _theatrum theatrum {last} x; echo \"${{COMPREPLY[*]}}\""
        );
        text(&std::process::Command::new("bash").args(["-c", &ask]).output().unwrap().stdout)
    };
    assert_eq!(
        [complete("theatrum", "che"), complete("theatrum run", "--head")],
        ["check\n", "--headless\n"]
    );
}

#[test]
fn the_starter_has_a_unit_that_loads_once_it_is_no_comment() {
    let root = tree(&[]);
    succeed(root.path(), &["new", "."]);
    let text = std::fs::read_to_string(root.path().join("scenario.toml")).unwrap();
    let (rest, unit) = text.split_at(text.find("# [[unit]]").unwrap());
    let simulation = Simulation::builder().load_toml(&[rest, &unit.replace("# ", "")].concat());
    assert!(simulation.unwrap().by_name("Escort-4").is_some());
}
