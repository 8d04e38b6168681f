//! `theatrum inspect`.

use std::path::Path;

use theatrum_core::Value;
use theatrum_data::{Archive, Diagnostic, Diagnostics, Report, import, is_packed};

use theatrum_net::capture::Capture;
use theatrum_net::dis::Heights;
use theatrum_record::{Checkpoint, Recording};

use super::{acmi, capture, console, terrain};
use crate::resuming::in_file;

/// A longer list is cut short, except in JSON.
const MOST_LISTED: usize = 50;
const TERRAIN_EXTENSIONS: [&str; 8] = ["tif", "tiff", "hgt", "dt0", "dt1", "dt2", "zip", "gz"];

pub(super) fn run(file: &Path, as_json: bool, heights: Heights) -> Result<(), Diagnostics> {
    let is_bundled = |text: &&str| text.to_lowercase().starts_with("sim:") && !file.exists();
    if let Some(address) = file.to_str().filter(is_bundled) {
        return describe_bundled(address, as_json);
    } else if acmi::recognises(file) {
        return acmi::describe(file, as_json);
    }
    let description = if Checkpoint::recognises(file) {
        Checkpoint::open(file)?.describe()
    } else if is_recording(file) {
        let described = Recording::open(file).and_then(|recording| recording.describe());
        described.map_err(|fault| in_file(fault, Some(file)))?
    } else if is_capture(file) {
        capture::describe(file, heights, as_json)?
    } else {
        describe(file)?
    };
    console::result(if as_json { format!("{description:#}") } else { lines(&description) });
    Ok(())
}

/// Lists all of the built-in archive, or prints one of its files.
fn describe_bundled(address: &str, as_json: bool) -> Result<(), Diagnostics> {
    let archive = Archive::bundled();
    let (text, description) = if address.eq_ignore_ascii_case("sim:") {
        let description = archive.describe();
        (lines_listing(usize::MAX, &description).into(), description)
    } else {
        archive.describe_entry(address)?
    };
    console::result(if as_json { format!("{description:#}") } else { text.trim_end().to_owned() });
    Ok(())
}

/// One that is named so may have been cut off before its signature.
pub(super) fn is_recording(file: &Path) -> bool {
    Recording::recognises(file)
        || (has_extension(file, &["mcap"]) && !Checkpoint::recognises(file) && !is_capture(file))
}

/// A file of raw PDUs has no signature, so the formats that have one come first.
pub(super) fn is_capture(file: &Path) -> bool {
    let is_named_so = has_extension(file, &["pcap", "pcapng", "cap"]);
    file.is_file()
        && !is_packed(file)
        && !Checkpoint::recognises(file)
        && !Recording::recognises(file)
        && !terrain::recognises(file)
        && (Capture::recognises(file) || is_named_so)
}

fn describe(file: &Path) -> Result<Value, Diagnostics> {
    if file.is_file() && !is_packed(file) {
        return match (terrain::recognises(file), import::recognises(file)) {
            (true, _) => terrain::describe(file),
            (_, true) => import::describe(file),
            // Its reader can say what is wrong with a broken download.
            _ if has_extension(file, &TERRAIN_EXTENSIONS) => terrain::describe(file),
            _ => {
                let cause = "this is not terrain, an archive, a recording, a checkpoint, a DIS capture, or a file that can be imported";
                Err(Diagnostic::new(cause, "for a scenario or a definition, use `theatrum check`")
                    .in_file(file.display())
                    .into())
            }
        };
    }
    let mut report = Report::default();
    let Some(archive) = Archive::open(file, &mut report) else { return Err(report.faults()) };
    if file.is_dir() && archive.contents().next().is_none() {
        return terrain::describe(file);
    }
    archive.verify()?;
    Ok(archive.describe())
}

/// Refuses a file that is given as a scenario but is something else that we know, and says how to use it.
pub(super) fn refuse_other_files(file: &Path) -> Result<(), Diagnostic> {
    let is_toml = has_extension(file, &["toml"]);
    let (what, remedy) = if file.join("scenario.toml").is_file() {
        ("a folder", "name the scenario.toml that is in it")
    } else if Checkpoint::recognises(file) {
        ("a checkpoint", "go on from it with `theatrum run FILE`")
    } else if Recording::recognises(file) {
        ("a recording", "play it with `theatrum replay FILE`")
    } else if is_toml || !file.is_file() {
        return Ok(());
    } else if acmi::recognises(file) {
        ("a Tacview recording", "play it with `theatrum replay FILE`")
    } else if is_packed(file) {
        (
            "an archive",
            "mount it with --archive, and name one of the scenarios that `theatrum inspect` lists",
        )
    } else if terrain::recognises(file) {
        ("terrain", "start a scenario on it with `theatrum new DIR --terrain FILE`")
    } else if is_capture(file) {
        ("a DIS capture", "play it with `theatrum replay FILE`")
    } else if Archive::section_of_file(file).is_none() && import::recognises(file) {
        ("another program's file", "turn it into one with `theatrum import FILE -o scenario.toml`")
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("this is {what}, not a scenario"), remedy).in_file(file.display()))
}

pub(super) fn has_extension(file: &Path, known: &[&str]) -> bool {
    file.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub(super) fn lines(description: &Value) -> String {
    lines_listing(MOST_LISTED, description)
}

fn lines_listing(most: usize, description: &Value) -> String {
    let entries =
        || description.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let width = entries().map(|(key, _)| key.len()).max().unwrap_or_default() + 2;
    let line = |(key, value): (&String, &Value)| {
        let text = match value {
            Value::Array(items) if items.is_empty() => "none".to_owned(),
            Value::Array(items) if !items.iter().all(Value::is_number) => {
                let more = (items.len() > most).then(|| format!("and {} more", items.len() - most));
                let listed: Vec<String> = items.iter().take(most).map(words).chain(more).collect();
                listed.join(&format!("\n{:width$}", ""))
            }
            other => words(other),
        };
        format!("{:width$}{text}", key.replace('_', " "))
    };
    entries().map(line).collect::<Vec<_>>().join("\n")
}

fn words(value: &Value) -> String {
    match value {
        // Text from a file cannot send the terminal codes.
        Value::String(text) => text.replace(char::is_control, " "),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        Value::Object(table) => table
            .iter()
            .map(|(key, value)| format!("{key} {}", words(value)))
            .collect::<Vec<_>>()
            .join(", "),
        other => other.to_string(),
    }
}
