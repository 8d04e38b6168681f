use std::path::Path;

use theatrum::Simulation;

use crate::support::*;

#[test]
fn each_mistake_in_a_scenario_gets_its_line_cause_and_remedy() {
    // What to replace in the good scenario, with what, and then the line, the cause and the remedy.
    let mistakes = [
        ("format = 1", "format = 2", 1, "format 2", "newer Theatrum"),
        (
            "name = \"Small\"",
            "nmae = \"Small\"",
            2,
            "unknown key \"nmae\"",
            "did you mean \"name\"?",
        ),
        ("name = \"Small\"", "name = Small", 2, "not valid TOML", "in quotes"),
        ("name = \"Small\"", "name = “Small”", 2, "not valid TOML", "straight quotes"),
        ("name = ", "name\u{a0}= ", 2, "not valid TOML", "no-break space"),
        ("name = \"Small\"", "rate = 0", 2, "impossible", "from 1 to 10000"),
        ("name = \"Small\"", "rate = nan", 2, "not a possible number", "finite"),
        ("name = \"Small\"", "duration = -5", 2, "cannot last", "from 0"),
        ("name = \"Small\"", "seed = -1", 2, "out of range", "0 or more"),
        ("name = \"Small\"", "start = \"noon\"", 2, "not a date", "year first"),
        (
            "name = \"Small\"",
            "theater = \"sim:theaters.iland\"",
            2,
            "unknown theater",
            "sim:theaters.island",
        ),
        ("\"rolling\"", "\"roling\"", 3, "unknown terrain engine", "\"rolling\""),
        ("centre =", "water_levle = 3, centre =", 3, "unknown key", "\"water_level\""),
        ("\"4 km\"", "1e30", 3, "wide", "800 km"),
        ("[[route]]", "[route]", 5, "is a list", "double brackets"),
        (", \"45.01, 10\"", "", 7, "at least 2 points", "add points"),
        ("\"45.01, 10\"", "\"120, 45\"", 7, "120", "swapped"),
        ("ground.truck", "ground.truk", 11, "unknown type", "\"sim:vehicles.ground.truck\""),
        ("vehicles.ground.truck", "theaters.island", 11, "unknown type", "sim:"),
        ("\"friendly\"", "\"freindly\"", 12, "freindly", "\"friendly\""),
        ("force = \"friendly\"", "heading = inf", 12, "not a possible number", "finite"),
        ("force = \"friendly\"", "speed = -3", 12, "impossible", "`heading` gives"),
        ("force = \"friendly\"", "speed = \"3 km\"", 12, "3 km", "m/s"),
        (
            "force = \"friendly\"",
            "set = { \"sensors.eyes.range\" = -1 }",
            12,
            "impossible for \"range\"",
            "above 0",
        ),
        (
            "force = \"friendly\"",
            "set.actuators.motion.max_sped = 3",
            12,
            "unknown key",
            "\"max_speed\"",
        ),
        ("at = \"45, 10\"\n", "", 9, "\"at\" is missing", "add a position"),
        ("force = \"friendly\"", "alt = 100", 12, "unknown key", "at = { lat"),
        (
            "force = \"friendly\"",
            "set.max_speed = 3",
            12,
            "unknown key",
            "actuators.motion.max_speed",
        ),
        (
            "force = \"friendly\"",
            "set.sensors.eye.range = 3",
            12,
            "no part of this name",
            "sensors.eyes",
        ),
        ("sim:vehicles.ground.truck", "mine:van", 11, "unknown type", "--archive"),
        ("at = \"45, 10\"", "at = \"45°0'0\"N 10°0'0\"E\"", 13, "not valid TOML", "seconds mark"),
        ("route = \"Road\"", "points = ['1, 1', '1, 1']", 14, "the same", "move-to"),
        ("\"patrol\"", "\"petrol\"", 14, "petrol", "\"patrol\""),
        ("route = \"Road\"", "route = \"Raod\"", 14, "unknown name \"Raod\"", "\"Road\""),
        ("route = \"Road\"", "route = \"Parked\"", 14, "not a route", "move-to"),
        (
            "route = \"Road\"",
            "route = \"Road\", speed = 0",
            14,
            "impossible for \"speed\"",
            "above 0",
        ),
        (
            "\"patrol\", route = \"Road\"",
            "\"move-to\", to = \"Parkd\"",
            14,
            "unknown name",
            "\"Parked\"",
        ),
        ("\"patrol\", route = \"Road\"", "\"move-to\", to = \"95, 10\"", 14, "95", "swapped"),
        ("\"patrol\", route = \"Road\"", "\"wait\"", 14, "`for` or `until`", "2 min"),
        ("\"Parked\"", "\"Truck\"", 17, "used twice", "rename"),
    ];
    for (good, bad, line, cause, remedy) in mistakes {
        assert!(SMALL.contains(good));
        let faults = Simulation::builder()
            .load_toml(&SMALL.replacen(good, bad, 1))
            .err()
            .unwrap_or_else(|| panic!("{bad} was accepted"));
        let [fault] = faults.faults() else { panic!("{faults}") };
        assert!(
            fault.line() == Some(line)
                && fault.cause().contains(cause)
                && fault.remedy().contains(remedy),
            "{fault}"
        );
    }
}

#[test]
fn a_report_quotes_the_line_and_marks_the_fault() {
    let faults = Simulation::builder().load_toml(&SMALL.replace("force", "forse")).err().unwrap();
    let expected = r#"error: unknown key "forse"
  --> scenario:12:1
  12 | forse = "friendly"
     | ^^^^^
  help: did you mean "force"?"#;
    assert_eq!((faults.faults()[0].to_string().as_str(), faults.faults().len()), (expected, 2));
}

#[test]
fn nesting_is_refused_just_past_its_limit() {
    let cause = |levels| {
        let nested = format!("format = 1\nname = {}{}", "[".repeat(levels), "]".repeat(levels));
        Simulation::builder().load_toml(&nested).err().unwrap().faults()[0].cause().to_owned()
    };
    assert_eq!(
        [64, 65, 100_000].map(|levels| cause(levels).contains("limit of 64")),
        [false, true, true]
    );
}

#[test]
fn no_mangled_scenario_panics() {
    let good =
        SMALL.replace("\"4 km\"", "200").replace("rolling", "flat").replace("width", "height");
    let pieces = ["", "\"", "[", "]", "{", "=", "\n", "-", "1e308", "é", "°", "0", ".", "true"];
    let mut random = theatrum::Random::new(1, theatrum::Uuid::nil(), 0, "mangling");
    let (builder, mut accepted) = (Simulation::builder().threads(1), 0);
    for _ in 0..600 {
        let mut text = good.clone();
        let start = random.below(text.len() as u64) as usize;
        let end = text.len().min(start + random.below(4) as usize);
        text.replace_range(start..end, pieces[random.below(pieces.len() as u64) as usize]);
        match builder.load_toml(&text) {
            Ok(mut simulation) => {
                simulation.run_for(1.0).unwrap();
                assert!(simulation.objects().all(|object| object.position().is_finite()), "{text}");
                accepted += 1;
            }
            Err(faults) => assert!(faults.faults().iter().all(|fault| !fault.remedy().is_empty())),
        }
    }
    assert!((20..580).contains(&accepted));
}

/// Runs with all three outputs in place, and checks that it fails and leaves them alone.
fn refusal(folder: &Path, arguments: &[&str]) -> String {
    let outputs = ["old.csv", "old.jsonl", "old.json"];
    outputs.iter().for_each(|name| std::fs::write(folder.join(name), "precious").unwrap());
    let flags = [["--tracks", "old.csv"], ["--events", "old.jsonl"], ["--summary", "old.json"]];
    let flags = flags.iter().filter(|[flag, _]| !arguments.contains(flag)).flatten();
    let output = theatrum(
        folder,
        &["run", "--no-open"].iter().chain(arguments).chain(flags).copied().collect::<Vec<_>>(),
    );
    let message = text(&output.stderr);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{message}");
    assert!(
        outputs.iter().all(|name| std::fs::read(folder.join(name)).unwrap() == b"precious"),
        "{message}"
    );
    assert!(message.contains("error: ") && message.contains("help: "), "{message}");
    message
}

#[test]
fn a_run_that_cannot_start_exits_with_1_and_leaves_outputs_alone() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.join(name), bytes).unwrap();
    write("small.toml", SMALL.as_bytes());
    write("binary.toml", b"\x89PNG\r\n\x1a\n\0\0\0\r");
    write("typo.toml", SMALL.replace("Road\" }", "Raod\" }").as_bytes());
    write("missing.toml", b"format = 1\n[terrain]\nfiles = ['nowhere.tif']");
    write("damaged.toml", b"format = 1\n[terrain]\nfiles = ['cut.tif']");
    write("cut.tif", b"II*\0\x08\0\0\0\x40\0");
    std::fs::File::create(folder.join("huge.toml")).unwrap().set_len((128 << 20) + 1).unwrap();
    let busy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = busy.local_addr().unwrap().port().to_string();

    let short = |scenario, more: &[&'static str]| {
        [&[scenario, "--headless", "--duration", "1"], more].concat()
    };
    for (arguments, expected) in [
        (short("smal.toml", &[]), "did you mean \"small.toml\"?"),
        (short(".", &[]), "this is a folder"),
        (short("binary.toml", &[]), "not a text file"),
        (short("huge.toml", &[]), "limit of 128 MiB"),
        (short("typo.toml", &[]), "--> typo.toml:14:34"),
        (short("missing.toml", &[]), "3 | files = ['nowhere.tif']"),
        (short("damaged.toml", &[]), "gdalwarp"),
        (short("sim:scenarios.dmeo", &[]), "did you mean \"sim:scenarios.demo\"?"),
        (short("small.toml", &["--summary", "no/folder.json"]), "create its folder"),
        (short("small.toml", &["--events", "./small.toml"]), "already reads or writes"),
        (short("small.toml", &["--summary", "./old.csv"]), "already reads or writes"),
        (vec!["small.toml", "--headless"], "nothing would end this run"),
        (vec!["small.toml", "--port", &port], "already in use"),
    ] {
        let message = refusal(folder, &arguments);
        assert!(message.contains(expected), "{arguments:?} gave {message}");
    }
    assert_eq!(std::fs::read_to_string(folder.join("small.toml")).unwrap(), SMALL);
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [
        &["run"][..],
        &["fly"],
        &["demo", "--speed", "0"],
        &["demo", "--threads", "0"],
        &["demo", "--duration", "nan"],
    ] {
        assert_eq!(theatrum(Path::new("."), arguments).status.code(), Some(2), "{arguments:?}");
    }
}
