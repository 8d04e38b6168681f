//! `theatrum edit`: a run that starts paused, on a scenario that may not exist yet.

use std::path::Path;

use theatrum_core::{Command, Pace};
use theatrum_data::import::{local_noon, quoted};
use theatrum_data::{Diagnostic, Diagnostics};

use super::{Opened, Watch, configure, load};
use crate::cli::console;
use crate::cli::editing::Editor;
use crate::cli::flags::RunOptions;
use crate::cli::session::Session;
use crate::loading::Source;
use crate::{SimulationBuilder, Stage};

const ISLAND: &str = "theater = \"sim:theaters.island\"";

pub(in crate::cli) fn edit(
    builder: SimulationBuilder,
    scenario: Option<&Path>,
    options: &RunOptions,
    watch: &Watch<'_>,
) -> Result<Opened, Diagnostics> {
    if options.headless {
        let remedy = "leave out --headless, or use --no-open to keep the browser shut";
        return Err(Diagnostic::new("editing needs the viewer", remedy).into());
    }
    let builder = configure(builder, options);
    let is_new = |file: &Path| {
        let is_toml = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        is_toml && file.symlink_metadata().is_err()
    };
    let mut editor = match scenario {
        Some(scenario) if !is_new(scenario) => {
            Editor::new(load(&builder, Source::Path(scenario), watch)?, builder)
        }
        file => begin(builder, file, watch)?,
    };
    editor.is_for_editing = true;
    if editor.simulation.wants_network() {
        editor.simulation.connect_as_asked()?;
    }
    editor.simulation.apply(Command::Pause)?;
    Ok(Opened::new(Session::live(editor), options.speed.unwrap_or(Pace::REAL_TIME)))
}

/// Nothing is written until it is saved.
fn begin(
    builder: SimulationBuilder,
    file: Option<&Path>,
    watch: &Watch<'_>,
) -> Result<Editor, Diagnostics> {
    let folder = Path::new(".").join(file.and_then(Path::parent).unwrap_or(Path::new("")));
    if !folder.is_dir() {
        let fault = Diagnostic::new("there is no such folder", "make it first, or check the path");
        return Err(fault.in_file(folder.display()).into());
    }
    let (plain, bare) = (SimulationBuilder::default().threads(1), format!("format = 1\n{ISLAND}"));
    // The ground is made here, and the rest is counted when the scenario itself loads.
    let island = plain.load_from(Source::Text(&bare), &mut |progress| {
        if progress.stage <= Stage::Terrain {
            watch.show(progress);
        }
    })?;
    let title =
        file.and_then(Path::file_stem).map_or("Untitled".into(), |stem| stem.to_string_lossy());
    let (title, noon) = (quoted(&title), local_noon(island.surface().centre().lon));
    let text = format!("format = 1\nname = {title}\nstart = {noon}\n{ISLAND}\n").into();
    let source = Source::Draft {
        name: "scenario",
        folder: &folder,
        text: &text,
        ground: island.ground.as_ref(),
    };
    let mut simulation = load(&builder, source, watch)?;
    simulation.folder = folder;
    let mut editor = Editor::new(simulation, builder);
    if let Some(file) = file {
        console::note(format_args!("{} is new, and is written when you save it.", file.display()));
        editor.name_file(file.to_owned());
    }
    Ok(editor)
}
