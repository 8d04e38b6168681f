//! `theatrum import`.

use std::fs;
use std::path::{Path, PathBuf};

use theatrum_data::import::{Import, terrain_files};
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_geo::{ElevationFiles, Terrain};
use theatrum_record::replace_file;

use super::console::{self, unwritable};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The files to read; several merge into one scenario
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The scenario to write; - is standard output
    #[arg(short, long, value_name = "SCENARIO")]
    output: PathBuf,
    /// An elevation file or a folder of them; may be repeated [default: flat ground]
    #[arg(long, value_name = "FILE")]
    terrain: Vec<PathBuf>,
    /// Puts every point on the surface, so that an aircraft can follow a hike at its own altitude
    #[arg(long)]
    no_heights: bool,
    /// Makes entities of ORBAT Mapper's units that are one vehicle, ship or aircraft
    #[arg(long)]
    platforms: bool,
}

pub(super) fn run(options: &Options) -> Result<(), Diagnostics> {
    let Options { files, output, terrain, .. } = options;
    let is_output = |input: &&PathBuf| {
        input.is_file()
            && output.is_file()
            && same_file::is_same_file(input, output).unwrap_or(false)
    };
    if files.iter().chain(terrain).any(|input| is_output(&input)) {
        let fault = Diagnostic::new(
            "the output is one of the inputs",
            "give -o a new file, such as scenario.toml",
        );
        return Err(fault.in_file(output.display()).into());
    }
    let is_terrain = |file: &&PathBuf| file.is_file() && ElevationFiles::recognises(file);
    let mut import = Import::read(files).map_err(|faults| match files.iter().find(is_terrain) {
        Some(file) => {
            let remedy = "put --terrain before it, or start with `theatrum new DIR --terrain FILE`";
            Diagnostic::new("this is terrain, and has no objects to import", remedy)
                .in_file(file.display())
                .into()
        }
        None => faults,
    })?;
    if options.no_heights {
        import.drop_heights();
    }
    if options.platforms {
        import.make_platforms_entities();
    }

    let mut warnings = import.warnings();
    let folder = Path::new(".").join(output.parent().unwrap_or(Path::new("")));
    let mut ground = None;
    if !terrain.is_empty() {
        let heights = open_terrain(terrain)?;
        if let Some(at) = import.centre().filter(|at| heights.height(*at).is_none()) {
            warnings.push(format!(
                "the terrain does not cover the middle of the import, at {:.4}, {:.4}",
                at.lat, at.lon
            ));
        }
        fs::create_dir_all(&folder).map_err(|error| unwritable(output, &error))?;
        ground = Some(terrain_files(terrain, &folder)?);
    }
    let scenario = import.scenario(ground.as_deref())?;

    if output == Path::new("-") {
        console::result(scenario.trim_end());
        console::note(import.account());
    } else {
        let written = fs::create_dir_all(&folder)
            .and_then(|()| replace_file(output, |out| out.write_all(scenario.as_bytes())));
        written.map_err(|error| unwritable(output, &error))?;
        console::result(import.account());
        console::result(format_args!(
            "Wrote {}. To see it: theatrum run {}",
            output.display(),
            for_shell(output)
        ));
    }
    console::warn_once_each(&warnings);
    Ok(())
}

pub(super) fn open_terrain(paths: &[PathBuf]) -> Result<ElevationFiles, Diagnostic> {
    ElevationFiles::open(paths).map_err(|error| {
        let cause = format!("cannot read the terrain: {}", error.cause);
        Diagnostic::new(cause, error.remedy).in_file(error.path.display())
    })
}

/// A path as it can be pasted into a command.
pub(super) fn for_shell(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "./_-".contains(letter));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
