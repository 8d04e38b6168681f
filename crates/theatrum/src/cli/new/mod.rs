//! `theatrum new`.

mod site;

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use theatrum_core::Registry;
use theatrum_data::import::{local_noon, quoted, terrain_files};
use theatrum_data::{Diagnostic, Diagnostics, Section};
use theatrum_geo::{Cover, Surface};

use super::console::{self, unwritable};
use super::import::{for_shell, open_terrain};
use crate::Simulation;
use site::Site;

const STARTER: &str = include_str!("starter.toml.in");
const ISLAND: &str = "theater = \"sim:theaters.island\"";

#[derive(clap::Args)]
pub(super) struct Options {
    /// The folder to write scenario.toml in; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// An elevation file or a folder of them, to centre it on; may be repeated [default: the island]
    #[arg(long, value_name = "FILE")]
    terrain: Vec<PathBuf>,
}

pub(super) fn run(
    Options { folder, terrain }: &Options,
    registry: &Registry,
) -> Result<(), Diagnostics> {
    let path = folder.join("scenario.toml");
    let taken = || {
        let remedy = "name another folder, or remove that scenario first";
        Diagnostic::new("there is a scenario here already", remedy).in_file(path.display())
    };
    if path.exists() {
        return Err(taken().into());
    }
    let site = if terrain.is_empty() {
        Site::on_island(
            Simulation::builder().threads(1).load_toml(&format!("format = 1\n{ISLAND}"))?.surface(),
        )
    } else {
        Site::find(&Surface::new(Arc::new(open_terrain(terrain)?))).ok_or_else(|| {
            let cause =
                "found no stretch of land or water in the terrain that is long enough for a drive";
            Diagnostic::new(cause, "give a file that covers more ground")
                .in_file(terrain[0].display())
        })?
    };
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    let ground = if terrain.is_empty() {
        island_ground()
    } else {
        own_ground(&terrain_files(terrain, folder)?, &site)
    };
    let text = starter(&name_of(folder), &ground, &site);
    fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(
        |error| {
            if error.kind() == ErrorKind::AlreadyExists {
                taken()
            } else {
                unwritable(&path, &error)
            }
        },
    )?;
    let (schema, beside) =
        (theatrum_data::schema(Section::Scenario, registry), folder.join("theatrum.schema.json"));
    fs::write(&beside, format!("{schema:#}\n")).map_err(|error| unwritable(&beside, &error))?;

    if site.cover == Cover::Water {
        console::note(
            "warning: found no land above sea level in the terrain, so the scenario has boats",
        );
    }
    let scenario = for_shell(&path);
    console::result(format_args!(
        "Wrote {}. Next:\n  \
         theatrum run {scenario}    # watch it in the viewer\n  \
         theatrum check {scenario}    # after an edit, list any faults\n  \
         theatrum run {scenario} --headless --tracks tracks.csv    # at full speed, into a file",
        path.display()
    ));
    Ok(())
}

fn name_of(folder: &Path) -> String {
    let whole = folder.canonicalize().unwrap_or_default();
    whole.file_name().map_or("Starter".into(), |name| name.to_string_lossy().into_owned())
}

fn island_ground() -> String {
    format!(
        "# The bundled island. For real ground, replace the line below with these two, or start again\n\
         # with `theatrum new DIR --terrain FILE`, which also finds land for the vehicles:\n\
         #   [terrain]\n\
         #   files = [\"N43E007.hgt\"]\n\
         {ISLAND}"
    )
}

fn own_ground(files: &str, site: &Site) -> String {
    format!(
        "[terrain]\n\
         {files} # Relative to this file.\n\
         centre = \"{}, {}\" # Positions by east and north are measured from here.\n\
         water_level = 0 # Ground at or below this height is water. Lower it for land below sea level.",
        site.centre.lat, site.centre.lon
    )
}

fn starter(name: &str, ground: &str, site: &Site) -> String {
    let point = |index: usize| {
        format!("east = {}, north = {}", site.road[index].east, site.road[index].north)
    };
    let (carrier, guard, unit) = match site.cover {
        Cover::Water => ("sea.patrol-boat", "sea.patrol-boat", "boat-flotilla"),
        _ => ("ground.truck", "ground.tank", "tank-platoon"),
    };
    let value = |key: &str| match key {
        "name" => quoted(name),
        "start" => local_noon(site.centre.lon),
        "ground" => ground.to_owned(),
        "carrier" => carrier.to_owned(),
        "guard" => guard.to_owned(),
        "unit" => unit.to_owned(),
        "altitude" => site.safe_altitude.to_string(),
        index => point(index.parse().expect("the starter's other gaps are points of the road")),
    };
    // Gaps and text alternate, and are filled in one pass, so that a user's text is never taken for a gap.
    let pieces = STARTER.split('@').enumerate();
    pieces
        .map(|(index, piece)| if index % 2 == 1 { value(piece) } else { piece.to_owned() })
        .collect()
}
