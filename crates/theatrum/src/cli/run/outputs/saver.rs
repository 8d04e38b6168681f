//! `--save` and `--save-every`.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use theatrum_core::{Fault, World};
use theatrum_data::Diagnostic;
use theatrum_record::{Checkpoint, Setup};

pub(super) struct Saver {
    file: PathBuf,
    setup: Arc<Setup>,
    /// The frames between saves, and the frame of the next.
    schedule: Option<(u64, u64)>,
    writing: Option<JoinHandle<Result<(), Diagnostic>>>,
}

impl Saver {
    pub fn new(file: PathBuf, every: Option<f64>, setup: Arc<Setup>, world: &World) -> Self {
        let period = every.map(|seconds| world.frames_in(seconds).max(1));
        Self {
            file,
            setup,
            schedule: period.map(|period| (period, world.frame() + period)),
            writing: None,
        }
    }

    /// Frames do not wait for the disk: a save that is due waits for the one before.
    pub fn save_if_due(&mut self, world: &World) -> Result<(), Diagnostic> {
        if self.writing.as_ref().is_some_and(|writing| !writing.is_finished()) {
            return Ok(());
        }
        self.wait()?;
        let Some((period, next)) = self.schedule.filter(|(_, next)| *next <= world.frame()) else {
            return Ok(());
        };
        self.schedule = Some((period, world.frame() + period - (world.frame() - next) % period));
        let (checkpoint, file) = (self.checkpoint(world)?, self.file.clone());
        self.writing = Some(std::thread::spawn(move || checkpoint.save(file)));
        Ok(())
    }

    /// A world that has failed leaves the last save as it is.
    pub fn finish(mut self, world: Option<&World>) -> Result<(), Diagnostic> {
        let earlier = self.wait();
        match world.filter(|world| !world.has_failed()) {
            Some(world) => self.checkpoint(world)?.save(&self.file),
            None => earlier,
        }
    }

    fn checkpoint(&self, world: &World) -> Result<Checkpoint, Diagnostic> {
        let taken = Checkpoint::of(world, self.setup.clone());
        taken.map_err(|error| Diagnostic::from(Fault::from(error)).in_file(self.file.display()))
    }

    fn wait(&mut self) -> Result<(), Diagnostic> {
        let outcome = self.writing.take().map_or(Ok(Ok(())), JoinHandle::join);
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
