mod own_kinds;

use std::fs;
use std::path::Path;

use theatrum::{Checkpoint, Random, Simulation, Uuid, Value};

use crate::support::*;

fn bundled(name: &str) -> Simulation {
    Simulation::builder().threads(1).load(format!("sim:scenarios.{name}")).unwrap()
}

/// One run is unbroken. The other is saved and resumed at random frames, in fresh threads.
fn is_resumed_exactly(name: &str, seconds: f64) {
    let (mut unbroken, mut broken, folder) = (bundled(name), bundled(name), tree(&[]));
    let (mut random, frames) = (Random::new(8, Uuid::nil(), 0, name), unbroken.frames_in(seconds));
    // The first frames have paths being searched.
    let mut stops: Vec<u64> =
        (0..12).map(|_| random.below(frames)).chain([0, 1, 2, frames]).collect();
    stops.sort();
    for (turn, stop) in stops.into_iter().enumerate() {
        while unbroken.frame() < stop {
            unbroken.step().unwrap();
            broken.step().unwrap();
            assert_eq!(broken.events(), unbroken.events(), "frame {}", unbroken.frame());
        }
        assert_eq!(broken.state_hash(), unbroken.state_hash(), "before frame {stop}");
        let (file, builder) =
            (folder.path().join("saved"), Simulation::builder().threads([2, 3, 1][turn % 3]));
        broken.checkpoint().unwrap().save(&file).unwrap();
        // Making the ground again is slow.
        broken = match turn % 8 {
            1 => builder.load(&file).unwrap(),
            _ => builder.resume(&broken.checkpoint().unwrap()).unwrap(),
        };
        assert_eq!((broken.state_hash(), broken.warnings()), (unbroken.state_hash(), &[][..]));
    }
}

#[test]
fn the_demo_is_resumed_exactly() {
    is_resumed_exactly("demo", 400.0);
}

#[test]
fn the_convoy_is_resumed_exactly() {
    is_resumed_exactly("convoy", 900.0);
}

#[test]
fn the_rescue_is_resumed_exactly() {
    is_resumed_exactly("rescue", 900.0);
}

#[test]
fn a_flight_is_resumed_exactly() {
    is_resumed_exactly("instant-action", 240.0);
}

#[test]
fn the_tutorials_are_resumed_exactly() {
    is_resumed_exactly("tutorials.command", 30.0);
    is_resumed_exactly("tutorials.take-off", 60.0);
    is_resumed_exactly("tutorials.land", 90.0);
}

#[test]
fn the_robots_are_resumed_exactly() {
    is_resumed_exactly("lamp", 18.0);
    is_resumed_exactly("line", 10.0);
    is_resumed_exactly("arm", 11.0);
    is_resumed_exactly("rover", 16.0);
}

#[test]
fn every_bundled_scenario_is_among_those() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../data/sim/scenarios");
    let mut folders = vec![(folder, String::new())];
    while let Some((folder, prefix)) = folders.pop() {
        for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = format!("{prefix}{}", file.file_stem().unwrap().display());
            if file.is_dir() {
                folders.push((file, name + "."));
            } else {
                let call = format!("is_resumed_exactly({name:?}");
                assert!(include_str!("checkpoints.rs").contains(&call), "{file:?}");
            }
        }
    }
}

#[test]
fn a_run_goes_on_from_its_checkpoint_for_its_duration_and_may_replace_it() {
    let folder = small();
    let whole = summary(folder.path(), "run small.toml --duration 30");
    summary(folder.path(), "run small.toml --duration 10 --save state");
    fs::remove_file(folder.path().join("small.toml")).unwrap();
    let said = succeed(folder.path(), &words("run state --headless --duration 5 --save state"));
    assert!(said.starts_with("Simulated 5 s from 10 s in 150 frames"), "{said}");
    let resumed = summary(folder.path(), "run state --duration 15 --threads 3");
    assert_eq!(
        (&resumed["state_hash"], &resumed["frames"]),
        (&whole["state_hash"], &whole["frames"])
    );

    let described: Value =
        serde_json::from_str(&succeed(folder.path(), &words("inspect state --json"))).unwrap();
    assert_eq!((&described["kind"], &described["time"]), (&"checkpoint".into(), &15.0.into()));
    for (command, cause) in [
        ("run state --headless --duration 1 --set rate=10", "a run that has begun"),
        ("run state --headless --duration 1 --own friendly", "owns what it owned"),
        ("run state --headless --duration 1 --tracks state", "already reads or writes"),
        ("run state --headless --duration 1 --at 3", "--at is a time in a recording"),
        ("replay state --headless", "theatrum run FILE"),
        ("check state", "this is a checkpoint"),
        ("edit state --no-open --port 0", "this is a checkpoint"),
    ] {
        let said = fail(folder.path(), &words(command));
        assert!(said.contains(cause), "{command}: {said}");
    }
}

#[test]
fn another_seed_decides_what_follows() {
    let mut demo = bundled("demo");
    demo.run_for(1.0).unwrap();
    let checkpoint = demo.checkpoint().unwrap();
    let [same, other] = [demo.seed(), 99].map(|seed| {
        let mut fork = Simulation::builder().seed(seed).resume(&checkpoint).unwrap();
        log(&mut fork, 60.0)
    });
    assert_eq!(same, log(&mut demo, 60.0));
    assert_ne!(same, other);
}

#[test]
fn autosaves_outlive_a_killed_run() {
    let mut run = Served::start(&words("--speed 20 --save state --save-every 2"));
    let file = run.folder.path().join("state");
    eventually("it has saved twice", || {
        Checkpoint::open(&file).ok().filter(|saved| saved.time() >= 4.0)
    });
    drop((run.child.kill(), run.child.wait()));
    let mut resumed = Simulation::builder().load(&file).unwrap();
    let mut unbroken = Simulation::builder().load_toml(SMALL).unwrap();
    unbroken.run_for(resumed.time() + 1.0).unwrap();
    resumed.run_for(1.0).unwrap();
    assert_eq!(resumed.state_hash(), unbroken.state_hash());
}

#[test]
fn any_damage_and_a_newer_format_are_refused_with_the_cause() {
    let folder = small();
    let file = folder.path().join("state");
    summary(folder.path(), "run small.toml --duration 1 --save state");
    let whole = fs::read(&file).unwrap();
    let cause = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        Checkpoint::open(&file).unwrap_err().cause().to_owned()
    };
    for place in
        (6..40).chain((40..whole.len()).step_by(101)).filter(|place| !(8..16).contains(place))
    {
        assert!(cause(&whole[..place]).contains("is damaged"), "cut at {place}");
        let mut bytes = whole.clone();
        bytes[place] ^= 0x10;
        assert!(cause(&bytes).contains("is damaged"), "changed at {place}");
    }
    assert!(cause(&[&whole[..8], &[2], &whole[9..]].concat()).contains("has format 2"));
    let said = fail(folder.path(), &words("run state --headless --duration 1"));
    assert!(said.contains("use a newer Theatrum") && said.contains("state"), "{said}");
}

/// A tile of SRTM that slopes.
pub fn tile(steepness: usize) -> Vec<u8> {
    (0..1201 * 1201)
        .flat_map(|post| ((100 + post % 1201 * steepness) as i16).to_be_bytes())
        .collect()
}

pub fn on_a_tile() -> tempfile::TempDir {
    let truck = "name = 'A'\ntype = 'sim:vehicles.ground.truck'\nat = '45.5, 10.5'\nplan = [{ do = 'move-to', to = '45.5, 10.51' }]";
    let folder = tree(&[(
        "work/own.toml",
        &format!("terrain.files = ['N45E010.hgt']\n[[entity]]\n{truck}"),
    )]);
    fs::write(folder.path().join("work/N45E010.hgt"), tile(1)).unwrap();
    folder
}

#[test]
fn terrain_may_move_with_its_checkpoint_but_not_change() {
    let folder = on_a_tile();
    let folder = folder.path();
    let whole = summary(folder, "run work/own.toml --duration 6");
    summary(folder, "run work/own.toml --duration 3 --save work/state");
    fs::rename(folder.join("work"), folder.join("moved")).unwrap();
    assert_eq!(summary(folder, "run moved/state --duration 3")["state_hash"], whole["state_hash"]);

    let again = words("run moved/state --headless --duration 3");
    fs::write(folder.join("moved/N45E010.hgt"), tile(2)).unwrap();
    assert!(fail(folder, &again).contains("its terrain has changed: N45E010.hgt is not as it was"));
    fs::remove_file(folder.join("moved/N45E010.hgt")).unwrap();
    assert!(fail(folder, &again).contains("its terrain cannot be made again"));
}

/// Runs the program with room for files of so many blocks of 512 bytes.
#[cfg(unix)]
pub fn with_little_room(folder: &Path, blocks: usize, arguments: &str) -> String {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(folder).env("XDG_CONFIG_HOME", folder);
    let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_theatrum")]).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", text(&output.stderr));
    text(&output.stderr)
}

#[test]
#[cfg(unix)]
fn a_failed_save_leaves_the_earlier_file_whole_and_nothing_else() {
    let folder = small();
    summary(folder.path(), "run small.toml --duration 1 --save state");
    let earlier = fs::read(folder.path().join("state")).unwrap();
    // The second would never end, if its failure did not stop it.
    for flags in ["--duration 2", "--duration 1e9 --save-every 1"] {
        let said = with_little_room(
            folder.path(),
            2,
            &format!("run small.toml --headless --save state {flags}"),
        );
        assert!(said.contains("free some space"), "{said}");
        assert_eq!(fs::read(folder.path().join("state")).unwrap(), earlier);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
    let said =
        fail(folder.path(), &words("run small.toml --headless --duration 1e9 --save no/state"));
    assert!(said.contains("create its folder first"), "{said}");
    assert!(
        fail(folder.path(), &words("run small.toml --headless --duration 1 --save small.toml"))
            .contains("already")
    );
}
