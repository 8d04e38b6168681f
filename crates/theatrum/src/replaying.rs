//! Opening a recording to be played. That needs none of its models, and not even its terrain.

use std::path::Path;

use theatrum_core::Fault;
use theatrum_core::value::same_key;
use theatrum_data::Diagnostics;
use theatrum_geo::Surface;
use theatrum_record::{Basis, Playback, Recording, Setup};

use crate::resuming::{SavedRun, frame_in, in_file};
use crate::{Simulation, SimulationBuilder};

/// Where playing starts, and on what.
#[derive(Default)]
pub(crate) struct Stage {
    /// In place of the recording's first.
    pub time: Option<f64>,
    /// In place of its own.
    pub surface: Option<Surface>,
}

/// The simulation simulates nothing: the playback moves its world on.
pub(crate) fn open(
    builder: &SimulationBuilder,
    file: &Path,
    stage: Stage,
) -> Result<(Playback, Simulation), Diagnostics> {
    open_on(builder, file, stage).map_err(|fault| in_file(fault, Some(file)))
}

fn open_on(
    builder: &SimulationBuilder,
    file: &Path,
    stage: Stage,
) -> Result<(Playback, Simulation), Fault> {
    let recording = Recording::open(file)?;
    let frame = stage.time.map_or(Ok(0), |time| frame_in(&recording, time))?;
    let mut setup = Setup { portion: None, ..Setup::clone(recording.setup()) };
    // The simulator that made it may be on the same network, so a replay takes numbers of its own.
    setup.dis.retain(|key, _| !same_key("app", key));
    let recorded = std::mem::replace(&mut setup.application, (1, 1));
    let catalog = setup.definitions.open_to_show(&builder.registry)?;
    let mut saved = SavedRun::new(builder, setup, catalog)?;
    let Basis { settings, casting, .. } = &mut saved.basis;
    if saved.dis.is_wanted() || saved.hla.is_wanted() {
        (casting.owns_all, casting.application) = (true, Some(settings.application));
    } else {
        (casting.application, settings.application) = (None, recorded);
    }
    (saved.dis.obey, saved.setup.duration, saved.setup.may_end) = (false, None, false);
    (saved.hla.settings.only_sends, saved.hla.settings.gateway) = (true, false);

    if let Some(surface) = stage.surface {
        saved.basis.settings.surface = surface;
    } else if let Err(fault) = saved.open_ground(builder, recording.home()) {
        saved.warnings.push(format!(
            "{}, so it is shown on flat ground; {}, or give --terrain",
            fault.cause(),
            fault.remedy()
        ));
    }
    saved.warnings.extend(recording.note());
    let (playback, world) = Playback::at(&recording, &saved.basis, frame)?;
    Ok((playback, saved.into_simulation(world, Some(file))))
}
