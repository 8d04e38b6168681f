//! Runs every workload, by turns with its peer where it has one, and writes tables and a plot.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml [PART...]`

#![allow(clippy::disallowed_methods, reason = "it measures time, and need not repeat its bits")]

mod decoding;
mod engine;
mod field;
mod files;
mod flock;
mod limit;
mod plot;

use std::fmt::Write;
use std::path::Path;

use engine::{Engine, figure};
use limit::Limit;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Part = fn(&Engine, &Path) -> Result<String>;

const PARTS: [(&str, Part); 5] = [
    ("patrol", patrol),
    ("scaling", scaling),
    ("neighbours", neighbours),
    ("dis", dis),
    ("others", others),
];
const HEADLINE: usize = 100_000;
const ROUNDS: usize = 5;
const MEAN: &str = "/frame_ms/mean";
const TWO_COLUMNS: &str = "| what | figure |\n| --- | --- |";

fn main() -> Result {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|name| PARTS.iter().all(|(known, _)| known != name)) {
        return Err(format!(
            "there is no part {unknown:?}; choose from {:?}",
            PARTS.map(|part| part.0)
        )
        .into());
    }
    let (engine, folder) = (Engine::find()?, Path::new(env!("CARGO_MANIFEST_DIR")).join("results"));
    std::fs::create_dir_all(&folder)?;
    for (name, part) in
        PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(&name.to_string()))
    {
        let table = format!("## {name}\n\n{}\n", part(&engine, &folder)?);
        println!("{table}");
        std::fs::write(folder.join(format!("{name}.md")), table)?;
    }
    eprintln!("The tables and the plot are in {}", folder.display());
    Ok(())
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// The median of each figure over some rounds.
fn medians<const N: usize>(mut round: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    let rounds = (0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect())))
}

fn patrol(engine: &Engine, _: &Path) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let (scenario, mut limit) = (files::write(HEADLINE, folder.path())?, Limit::new(HEADLINE));
    let [
        mean,
        p99,
        alone,
        bytes,
        contacts,
        updates,
        file,
        file_whole,
        file_p99,
        loading,
        its_mean,
        its_alone,
        its_contacts,
        its_updates,
    ] = medians(|| {
        let ours = engine.bench(&format!("patrol --entities {HEADLINE} --duration 8"))?;
        let (two, one) = (limit.run(2, 8), limit.run(1, 4));
        // The difference of two runs is the same 8 s that the others time after they have warmed up.
        let (start, file) =
            (engine.run_with_dis(&scenario, "2")?, engine.run_with_dis(&scenario, "10")?);
        Ok([
            figure(&ours, MEAN),
            figure(&ours, "/frame_ms/p99"),
            figure(&ours, "/baseline/frame_ms/mean"),
            figure(&ours, "/bytes_per_entity"),
            figure(&ours, "/contacts_per_entity"),
            figure(&ours, "/updates_per_second"),
            (10.0 * figure(&file, MEAN) - 2.0 * figure(&start, MEAN)) / 8.0,
            figure(&file, MEAN),
            figure(&file, "/frame_ms/p99"),
            engine.seconds_to_load(&scenario)?,
            two.mean_ms,
            one.mean_ms,
            two.contacts_per_entity,
            two.updates_per_second,
        ])
    })?;
    Ok(format!(
        "| {HEADLINE} entities | Theatrum | single-purpose | ratio |\n| --- | --- | --- | --- |\n\
         | mean frame, 2 threads | {mean:.1} ms | {its_mean:.1} ms | {:.2} |\n\
         | 99th percentile | {p99:.1} ms | | |\n\
         | mean frame, 1 thread | {alone:.1} ms | {its_alone:.1} ms | {:.2} |\n\
         | speed-up | {:.2} | {:.2} | |\n\
         | from a scenario file and a GeoTIFF | {file:.1} ms | | {:.2} |\n\
         | with its first 2 s: mean, 99th percentile | {file_whole:.1} ms, {file_p99:.1} ms | | |\n\
         | loading it | {loading:.1} s | | |\n\
         | memory an entity | {bytes} bytes | | |\n\
         | contacts an entity | {contacts:.2} | {its_contacts:.2} | |\n\
         | updates a second | {updates:.0} | {its_updates:.0} | |",
        mean / its_mean,
        alone / its_alone,
        alone / mean,
        its_alone / its_mean,
        file / its_mean,
    ))
}

fn scaling(engine: &Engine, folder: &Path) -> Result<String> {
    let mut table =
        "| entities | Theatrum | an entity | single-purpose | ratio |\n| --- | --- | --- | --- | --- |".to_owned();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for count in [1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000] {
        let seconds = if count > HEADLINE { 2 } else { 6 };
        let report =
            engine.bench(&format!("patrol --entities {count} --threads 2 --duration {seconds}"))?;
        let (mean, limit) = (figure(&report, MEAN), Limit::new(count).run(2, seconds).mean_ms);
        let (each, ratio) = (figure(&report, "/ns_per_entity"), mean / limit);
        write!(table, "\n| {count} | {mean:.2} ms | {each:.0} ns | {limit:.2} ms | {ratio:.2} |")?;
        ours.push((count as f64, mean));
        theirs.push((count as f64, limit));
    }
    plot::write(
        [("Theatrum", ours), ("single-purpose program", theirs)],
        &folder.join("scaling.svg"),
    )?;
    Ok(table)
}

fn neighbours(engine: &Engine, _: &Path) -> Result<String> {
    let [ours, found, theirs, they_found] = medians(|| {
        let (ours, (theirs, found)) =
            (engine.bench("neighbours --duration 2")?, flock::run(HEADLINE));
        Ok([figure(&ours, "/ns_per_entity"), figure(&ours, "/contacts_per_entity"), theirs, found])
    })?;
    Ok(format!(
        "| | Theatrum | krABMaga | ratio |\n| --- | --- | --- | --- |\n\
         | an agent's step | {ours:.0} ns | {theirs:.0} ns | {:.1} |\n\
         | neighbours found | {found:.2} | {they_found:.2} | |",
        theirs / ours
    ))
}

fn dis(engine: &Engine, _: &Path) -> Result<String> {
    let mut table =
        "| Entity State | Theatrum | dis-rs | ratio |\n| --- | --- | --- | --- |".to_owned();
    for records in [0, 4] {
        let (ours, theirs) = decoding::compare(records);
        write!(
            table,
            "\n| with {records} part records | {ours:.0} ns | {theirs:.0} ns | {:.1} |",
            theirs / ours
        )?;
    }
    let taken_in = figure(&engine.bench("dis --duration 4")?, "/updates_per_second");
    Ok(format!("{table}\n\n{TWO_COLUMNS}\n| updates a second into the world | {taken_in} |"))
}

fn others(engine: &Engine, _: &Path) -> Result<String> {
    let mut table = TWO_COLUMNS.to_owned();
    for (words, pointer, unit) in [
        ("parked", "/times_real_time", " times real time"),
        ("battle", "/times_real_time", " times real time"),
        ("churn --duration 4", "/added_percent", "% added"),
        ("record --duration 20", "/added_percent", "% added"),
    ] {
        let report = engine.bench(words)?;
        write!(
            table,
            "\n| `{words}` | {:.1} ms, {}{unit} |",
            figure(&report, MEAN),
            figure(&report, pointer)
        )?;
    }
    let [seconds] = medians(|| Ok([engine.seconds_to_serve()?]))?;
    Ok(format!("{table}\n| `demo`, until its objects are served | {seconds:.2} s |"))
}
