//! Inputs that are not whole, and outputs that cannot be written.

use std::fs;

use super::{read, recorded};
use crate::support::*;

const FLIGHT: &str = "FileType=text/acmi/tacview\nFileVersion=2.2\n1,T=7|43|0\n";

#[test]
fn a_cut_recording_is_exported_up_to_the_cut() {
    let root = recorded();
    let (folder, whole) = (root.path(), fs::read(root.path().join("run.mcap")).unwrap());
    fs::write(folder.join("cut.mcap"), &whole[..whole.len() * 2 / 3]).unwrap();
    let output = theatrum(folder, &["export", "cut.mcap", "-o", "cut.csv"]);
    assert!(output.status.success() && text(&output.stderr).contains("cut off"), "{output:?}");
    let (part, all) = (read(folder, "cut.csv"), read(folder, "run.csv"));
    assert!(all.starts_with(&part) && part.lines().count() > 5 && part != all);
}

#[test]
fn a_failed_export_leaves_every_file_as_it_was() {
    let root =
        tree(&[("a.acmi", FLIGHT), ("bad.mcap", "no"), ("out.csv", "kept"), ("run.toml", "")]);
    for (input, output, cause) in [
        ("a.acmi", "./a.acmi", "the output is the input"),
        ("a.acmi", "out.kml", ".geojson"),
        ("a.acmi", "out", ".geojson"),
        ("a.acmi", "nowhere/out.csv", "create its folder"),
        ("bad.mcap", "out.csv", "bad.mcap"),
        ("run.toml", "out.csv", "--record run.mcap"),
        ("missing.mcap", "out.csv", "missing.mcap"),
    ] {
        let said = fail(root.path(), &["export", input, "-o", output]);
        assert!(said.contains(cause) && said.contains("help:"), "{said}");
    }
    assert_eq!([read(root.path(), "a.acmi"), read(root.path(), "out.csv")], [FLIGHT, "kept"]);
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 4);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_told_once_in_each_format() {
    let root = recorded();
    for output in ["f.csv", "f.jsonl", "f.geojson", "f.acmi", "f.zip.acmi"] {
        std::os::unix::fs::symlink("/dev/full", root.path().join(output)).unwrap();
        let said = fail(root.path(), &["export", "run.mcap", "-o", output]);
        let place = format!("--> {output}\n  help: free some space");
        assert!(said.starts_with("error: ") && said.contains(&place), "{said}");
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_left_behind_by_a_replay_or_an_interrupted_export() {
    use std::process::{Command, Stdio};

    // Parked objects are quick to read, and their three million rows slow to write.
    let parked: String = (2..1000).map(|id| format!("{id},T=7|43|0\n")).collect();
    let long = format!("{FLIGHT}{parked}#300\n");
    let root = tree(&[("a.acmi", FLIGHT), ("long.acmi", &long), ("work/out.csv", "kept")]);
    let work = root.path().join("work");
    let start = |temporary: &str, arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_theatrum"));
        command.current_dir(&root).env("TMPDIR", root.path().join(temporary)).args(arguments);
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let replay = ["replay", "a.acmi", "--headless"];
    assert!(start("work", &replay).wait().unwrap().success());
    let said = text(&start("nowhere", &replay).wait_with_output().unwrap().stderr);
    assert!(said.contains("nowhere: ") && said.contains("set TMPDIR"), "{said}");

    let export =
        start("work", &["export", "long.acmi", "-o", "work/out.csv", "--tracks-every", "0.1"]);
    let is_written = |entry: fs::DirEntry| {
        entry.file_name().to_string_lossy().starts_with(".theatrum")
            && entry.metadata().is_ok_and(|about| about.len() > 0)
    };
    let has_draft = || fs::read_dir(&work).unwrap().flatten().any(is_written);
    eventually("it writes", || has_draft().then_some(()));
    assert!(Command::new("kill").arg(export.id().to_string()).status().unwrap().success());
    let said = text(&export.wait_with_output().unwrap().stderr);
    assert!(said.contains("interrupted"), "{said}");
    assert_eq!((fs::read_dir(&work).unwrap().count(), &*read(&work, "out.csv")), (1, "kept"));
}
