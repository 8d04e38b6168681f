//! Taking checkpoints of a simulation, and recording it.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use theatrum_core::saved::SavedCatalog;
use theatrum_core::value::Table;
use theatrum_core::{Error, Fault, World};
use theatrum_data::Diagnostic;
use theatrum_record::{Checkpoint, Prologue, Sampling, Setup, unwritable};

use crate::Simulation;
use crate::tape::Tape;

/// What a simulation was made from, apart from its scenario's text.
#[derive(Default)]
pub(crate) struct Origin {
    dis: Table,
    hla: Table,
    config: Option<Arc<str>>,
    changes: Vec<String>,
    /// Made when it is first wanted, since that reads the terrain's files.
    setup: OnceLock<Arc<Setup>>,
}

impl Origin {
    pub fn of_scenario(
        [dis, hla]: [Table; 2],
        config: Option<Arc<str>>,
        changes: Vec<String>,
    ) -> Self {
        Self { dis, hla, config, changes, setup: OnceLock::new() }
    }

    pub fn of_saved_run(setup: Setup) -> Self {
        Self { setup: Arc::new(setup).into(), ..Self::default() }
    }
}

impl Simulation {
    /// Takes all of its state, to [resume](crate::SimulationBuilder::resume) or to save. Your own
    /// callbacks and connections are no part of that.
    pub fn checkpoint(&self) -> Result<Checkpoint, Error> {
        Checkpoint::of(&self.world, self.setup()?)
    }

    /// Records it from now on into an MCAP file, which replaces any of that name. The recording
    /// ends when the simulation is dropped, or with [`finish_recording`](Self::finish_recording).
    pub fn record(&mut self, file: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let path = file.as_ref();
        let in_file = |fault: Fault| Diagnostic::from(fault).in_file(path.display());
        self.finish_recording().map_err(Fault::from)?;
        if self
            .input_files
            .iter()
            .any(|input| same_file::is_same_file(input, path).unwrap_or(false))
        {
            let cause = "this simulation was loaded from this file";
            return Err(in_file(Fault::new(cause, "record under another name")));
        }
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|error| in_file(unwritable(&error)))?;
        self.tape = Some(Tape::start(self, (file, path), Sampling::default()).map_err(in_file)?);
        Ok(())
    }

    /// Ends the recording, if there is one, and tells whether all of it was written.
    pub fn finish_recording(&mut self) -> Result<(), Error> {
        let finished = self.tape.take().map_or(Ok(()), |tape| tape.finish(Some(&mut self.world)));
        finished.map_err(Error::RecordingFailed)
    }

    pub(crate) fn recorded(
        &mut self,
        work: fn(&mut World) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let frame = self.world.frame();
        work(&mut self.world)?;
        let Some(tape) = &mut self.tape else { return Ok(()) };
        tape.log(self.world.events(), frame);
        tape.capture(&mut self.world).map_err(|fault| {
            self.tape = None;
            self.world.close_journal();
            Error::RecordingFailed(fault)
        })
    }

    pub(crate) fn setup(&self) -> Result<Arc<Setup>, Fault> {
        if let Some(setup) = self.origin.setup.get() {
            return Ok(setup.clone());
        }
        let setup = Setup {
            release: Setup::RELEASE.to_owned(),
            name: self.name().to_owned(),
            start: self.start().to_string(),
            rate: self.rate(),
            seed: self.seed(),
            application: self.dis_app(),
            duration: self.duration,
            may_end: self.may_end,
            visual_radius: self.visual_radius,
            stores: self.stores.clone(),
            dis: self.origin.dis.clone(),
            hla: self.origin.hla.clone(),
            portion: self.portion.clone(),
            definitions: SavedCatalog::of(self.catalog()),
            ground: self.ground.as_ref().expect("a scenario that has loaded has ground").save()?,
        };
        Ok(self.origin.setup.get_or_init(|| Arc::new(setup)).clone())
    }

    pub(crate) fn prologue(&self) -> Result<Prologue, Fault> {
        let Origin { config, changes, .. } = &self.origin;
        let scenario = self.script.as_ref().map(|script| script.text.clone());
        let texts = [("scenario.toml", scenario), ("config.toml", config.clone())].into_iter();
        let changes = (!changes.is_empty()).then(|| ("set".to_owned(), changes.join("\n")));
        Ok(Prologue {
            setup: Setup::clone(&*self.setup()?),
            texts: texts.filter_map(|(name, text)| Some((name.to_owned(), text?))).collect(),
            notes: changes.into_iter().collect(),
        })
    }
}
