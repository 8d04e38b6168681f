//! Tacview's ACMI files as input.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::{Serialize, Serializer};
use theatrum_core::value::{Value, json};
use theatrum_core::{Damage, Force};
use theatrum_data::Diagnostics;
use theatrum_data::import::{local_noon, quoted};
use theatrum_record::acmi::{self, Contents, LastState, Player, TemporaryRecording};
use theatrum_record::{Checkpoint, Recording};

use super::console::{self, Progress};
use super::inspect;
use super::run::Watch;
use crate::SimulationBuilder;
use crate::resuming::in_file;

/// One that is only named so is taken too, since the reader can say what is wrong with it.
pub(super) fn recognises(file: &Path) -> bool {
    let is_ours = || Recording::recognises(file) || Checkpoint::recognises(file);
    acmi::recognises(file) || (inspect::has_extension(file, &["acmi"]) && !is_ours())
}

/// Records it on flat ground, with the builder's definitions.
pub(super) fn convert(
    builder: &SimulationBuilder,
    file: &Path,
    watch: &Watch<'_>,
) -> Result<TemporaryRecording, Diagnostics> {
    let in_file = |fault| in_file(fault, Some(file));
    let player = Player::open(file).map_err(in_file)?;
    let (contents, place) = (player.contents(), player.a_place());
    console::warn_once_each(&contents.notes);

    let file_name = file.file_name().unwrap_or_default().to_string_lossy();
    let title = contents.title.as_deref().filter(|title| !title.is_empty()).unwrap_or(&file_name);
    let start = contents.start().map_or_else(|| local_noon(place.lon), |start| start.to_string());
    let scenario = format!(
        "format = 1\nname = {}\nstart = '{start}'\nrate = {}\n\
         terrain = {{ engine = 'flat', centre = {{ lat = {:.6}, lon = {:.6} }} }}",
        quoted(&title.replace(char::is_control, " ")),
        player.rate(),
        place.lat,
        place.lon
    );
    // What flags set is for the replay.
    let mut simulation =
        SimulationBuilder { changes: Vec::new(), ..builder.clone() }.load_toml(&scenario)?;
    let prologue = simulation.prologue().map_err(in_file)?;

    let (interrupt, mut bar) = (watch.interrupt(), Progress::new("Converting", "s"));
    let end = contents.seconds().ceil() as u64;
    let mut progress = |time| {
        bar.show(time as u64, Some(end));
        watch.show_recording(time as u64, end);
        interrupt.check().and(watch.check())
    };
    player.record(&mut simulation, prologue, &mut progress).map_err(in_file)
}

/// There may be too many objects to hold as JSON values.
#[derive(Serialize)]
struct Description<'a> {
    #[serde(flatten)]
    summary: Value,
    #[serde(serialize_with = "last_states")]
    objects: &'a Contents,
}

fn last_states<S: Serializer>(contents: &&Contents, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(contents.last_states())
}

pub(super) fn describe(file: &Path, as_json: bool) -> Result<(), Diagnostics> {
    let contents = Contents::read(file).map_err(|fault| in_file(fault, Some(file)))?;
    let bookmark = |(time, name): (f64, &str)| match as_json {
        true => json!({ "time": time, "name": name }),
        false => json!(format!("{time} s: {name}")),
    };
    let mut summary = json!({
        "format": 1,
        "kind": "Tacview ACMI",
        "version": contents.version,
        "container": if contents.is_zipped { "zip" } else { "text" },
        "title": contents.title,
        "source": contents.source,
        "start": contents.start().map(|start| start.to_string()),
        "seconds": contents.seconds(),
        "cut_off": contents.is_cut_off,
        "skipped_lines": contents.skipped_lines,
        "notes": contents.notes,
        "events": contents.event_count(),
        "bookmarks": contents.bookmarks().map(bookmark).collect::<Value>(),
    });
    if as_json {
        let (mut out, description) =
            (BufWriter::new(io::stdout()), Description { summary, objects: &contents });
        // As with any result, a reader that has gone is no fault.
        drop((serde_json::to_writer_pretty(&mut out, &description), writeln!(out)));
    } else {
        summary["objects"] = contents.last_states().map(object_line).collect();
        console::result(inspect::lines(&summary));
    }
    Ok(())
}

fn object_line(object: LastState<'_>) -> String {
    let words = [
        object.name.map(|name| format!("{name:?}")),
        object.pilot.map(|pilot| format!("pilot {pilot:?}")),
        object.tags.map(str::to_owned),
        (object.force != Force::Other).then(|| object.force.name().to_owned()),
        object.lat.zip(object.lon).map(|(lat, lon)| format!("at {lat:.5}, {lon:.5}")),
        (object.damage == Damage::Destroyed).then(|| "destroyed".to_owned()),
        object.removed.then(|| "removed".to_owned()),
    ];
    format!("{} {}", object.id, words.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
