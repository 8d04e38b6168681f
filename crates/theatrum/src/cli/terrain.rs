//! `theatrum terrain`, and what `theatrum inspect` says of elevation files.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_geo::{Bounds, ElevationFiles, LatLon, Position, Terrain, TerrainError};

use super::console;

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// Prints the metres above sea level at a place, or "void" where the files have no value
    Height {
        /// GeoTIFF, SRTM or DTED files, or folders of them; the finest wins
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Latitude and longitude, such as "44.27, -71.30", or MGRS
        #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
        at: String,
    },
}

pub(super) fn run(options: &Options) -> Result<(), Diagnostics> {
    let Question::Height { files, at } = &options.question;
    let at = at.parse::<Position>().map_err(theatrum_core::Fault::from)?.lat_lon(LatLon::default());
    let terrain = ElevationFiles::open(files).map_err(diagnose)?;
    let height = terrain.measured_height(at);
    if let Some(failure) = terrain.failure() {
        return Err(diagnose(failure));
    }

    let outside = terrain.bounds().filter(|bounds| height.is_none() && !bounds.contains(at));
    let notes = terrain.take_notes().into_iter().chain(outside.map(|bounds| missed(bounds, at)));
    for note in notes {
        console::note(format_args!("warning: {}", note.replace(char::is_control, " ")));
    }
    console::result(height.map_or("void".into(), |metres| format!("{:.3}", rounded(metres, 3))));
    Ok(())
}

fn missed(bounds: Bounds, at: LatLon) -> String {
    let Bounds { south, west, north, east } = bounds;
    let is_swapped = bounds.contains(LatLon::new(at.lon, at.lat));
    format!(
        "the place is outside the terrain, which covers latitudes {south:.3} to {north:.3} and \
         longitudes {west:.3} to {east:.3}{}",
        if is_swapped { "; are latitude and longitude swapped?" } else { "" }
    )
}

/// Whether a file or a folder holds elevations, by its content.
pub(super) fn recognises(path: &Path) -> bool {
    ElevationFiles::recognises(path)
}

/// Reads the whole of a file or a folder, and describes it under flat keys.
pub(super) fn describe(path: &Path) -> Result<Value, Diagnostics> {
    let terrain = ElevationFiles::open(&[path.to_owned()]).map_err(diagnose)?;
    let survey = terrain.survey().map_err(diagnose)?;
    let only_size = survey.sizes.first().filter(|_| survey.sizes.len() == 1);
    let edge = |edge: fn(Bounds) -> f64| terrain.bounds().map(|bounds| rounded(edge(bounds), 6));
    let extreme = |end: usize| survey.range.map(|range| rounded(range[end].into(), 3));
    let mut description = json!({
        "kind": "terrain",
        "format": survey.formats.join(", "),
        "coordinate_system": survey.systems.join(", "),
        "files": survey.sizes.len(),
        "columns": only_size.map(|[columns, _]| columns),
        "rows": only_size.map(|[_, rows]| rows),
        "posts": survey.sizes.iter().map(|[columns, rows]| columns * rows).sum::<u64>(),
        "spacing": rounded(terrain.spacing(), 3),
        "south": edge(|bounds| bounds.south),
        "west": edge(|bounds| bounds.west),
        "north": edge(|bounds| bounds.north),
        "east": edge(|bounds| bounds.east),
        "lowest": extreme(0),
        "highest": extreme(1),
        "voids": survey.filled + survey.blank,
        "voids_filled": survey.filled,
        "notes": terrain.take_notes(),
    });
    if let Some(keys) = description.as_object_mut() {
        keys.retain(|_, value| !value.is_null());
    }
    Ok(description)
}

fn diagnose(TerrainError { path, cause, remedy, .. }: TerrainError) -> Diagnostics {
    Diagnostic::new(cause, remedy).in_file(path.display()).into()
}

fn rounded(value: f64, decimals: u32) -> f64 {
    let steps = f64::from(10u32.pow(decimals));
    // Adding zero turns -0 into 0.
    (value * steps).round() / steps + 0.0
}
