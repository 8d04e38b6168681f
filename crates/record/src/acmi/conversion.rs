//! An ACMI file as a recording, which lasts only as long as it is needed.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use theatrum_core::{Fault, World};

use super::Player;
use crate::spool::no_room;
use crate::{Prologue, Recorder, Sampling};

/// Nothing was simulated, so there is nothing to check.
const NEVER: f64 = 1e9;

/// A file that is gone once this is dropped. On Linux it has no name in any folder, so it is gone
/// however the program ends.
pub struct TemporaryRecording {
    file: File,
    path: PathBuf,
    _name: Option<TempPath>,
}

impl TemporaryRecording {
    fn new() -> io::Result<Self> {
        let (file, name) =
            tempfile::Builder::new().prefix("theatrum-").suffix(".mcap").tempfile()?.into_parts();
        #[cfg(target_os = "linux")]
        {
            let path =
                PathBuf::from(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file)));
            if File::open(&path).is_ok() {
                return Ok(Self { file, path, _name: None });
            }
        }
        Ok(Self { file, path: name.to_path_buf(), _name: Some(name) })
    }

    /// What opens it. It means nothing to the user.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Player {
    /// Plays all of the file in an empty world that has its [`rate`](Self::rate), and records that.
    /// `progress` is told the time of each frame, and may stop the work.
    pub fn record(
        mut self,
        world: &mut World,
        mut prologue: Prologue,
        progress: &mut dyn FnMut(f64) -> Result<(), Fault>,
    ) -> Result<TemporaryRecording, Fault> {
        let unwritten = |fault: Fault| no_room(fault.cause());
        let recording = TemporaryRecording::new().map_err(no_room)?;
        let file = (recording.file.try_clone().map_err(no_room)?, recording.path());
        self.begin(world)?;
        prologue.notes.extend(self.cut.take().map(|cut| ("note".into(), cut)));
        let sampling = Sampling { samples: Some(world.dt()), checks: Some(NEVER) };
        let mut recorder = Recorder::start(file, world, prologue, sampling).map_err(unwritten)?;
        recorder.bookmark(&self.bookmarks, 0);
        for frame in 0..self.frames() {
            progress(world.time())?;
            self.step(world)?;
            // They would only make it larger.
            world.journal_inputs();
            recorder.log(world.events(), frame);
            recorder.capture(world).map_err(unwritten)?;
        }
        recorder.finish(world).map_err(unwritten)?;
        Ok(recording)
    }
}
