//! Going on from a checkpoint or a recording, and verifying a recording.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use theatrum_core::value::same_key;
use theatrum_core::{Casting, Catalog, Command, Fault, Object, World};
use theatrum_data::{Diagnostic, Diagnostics, change_table};
use theatrum_geo::Surface;
use theatrum_net::dis;
use theatrum_record::{Basis, Checkpoint, Recording, Setup, Verdict, rounded};

use crate::loading::{any_application, read_dis};
use crate::network::Hla;
use crate::saving::Origin;
use crate::tape::Tap;
use crate::{Simulation, SimulationBuilder};

impl SimulationBuilder {
    /// Goes on from a checkpoint, exactly as the simulation that it was taken of would have.
    ///
    /// The builder needs that one's own kinds. Its seed, if it has one, decides the random numbers
    /// from here on. Only keys of `dis` and `hla` can be [set](Self::set), and no network is joined
    /// unless it is named again. Other simulators' objects are left out.
    pub fn resume(&self, checkpoint: &Checkpoint) -> Result<Simulation, Diagnostics> {
        let (setup, image, file) = checkpoint.parts();
        let resume = || {
            image.check_kinds(&self.registry)?;
            let saved = SavedRun::to_go_on(self, setup, checkpoint.home(), checkpoint.surface())?;
            let restored = saved.basis.restore(image)?;
            saved.go_on(restored, file)
        };
        resume().map_err(|fault| in_file(fault, file))
    }

    /// Simulates a recording again from its start and its inputs, and compares the two.
    pub fn verify(&self, recording: impl AsRef<Path>) -> Result<Verdict, Diagnostics> {
        let file = recording.as_ref();
        let verify = || self.verify_open(&Recording::open(file)?, &mut |_| {});
        verify().map_err(|fault| in_file(fault, Some(file)))
    }

    pub(crate) fn verify_open(
        &self,
        recording: &Recording,
        progress: &mut dyn FnMut(&World),
    ) -> Result<Verdict, Fault> {
        recording.verify(&self.as_recorded(recording)?.basis, progress)
    }

    /// Goes on from a time in a recording, or from its end.
    pub(crate) fn resume_recording(
        &self,
        file: &Path,
        time: Option<f64>,
        progress: &mut dyn FnMut(&World),
    ) -> Result<Simulation, Diagnostics> {
        let mut resume = || {
            let recording = Recording::open(file)?;
            let frame = time.map(|time| frame_in(&recording, time)).transpose()?;
            let recorded = self.as_recorded(&recording)?;
            let (world, altered) = recording.resume(&recorded.basis, frame, progress)?;
            // Another seed, or other numbers, apply only from here on.
            let mut saved =
                SavedRun::to_go_on(self, &recorded.setup, recording.home(), Some(world.surface()))?;
            saved.files = recorded.files;
            saved.warnings.extend(recording.note());
            let (world, _) = saved.basis.restore(&world.image()?)?;
            saved.go_on((world, altered), Some(file))
        };
        resume().map_err(|fault| in_file(fault, Some(file)))
    }

    /// With none of this builder's changes.
    fn as_recorded(&self, recording: &Recording) -> Result<SavedRun, Fault> {
        let (registry, engines) = (self.registry.clone(), self.engines.clone());
        let plain = Self { registry, engines, threads: self.threads, ..Self::default() };
        SavedRun::to_go_on(&plain, recording.setup(), recording.home(), None)
    }
}

/// One moment of a simulation, from which others are quickly made. They share its definitions, its
/// ground and its threads.
#[doc(hidden)]
pub struct Forks {
    checkpoint: Checkpoint,
    basis: Basis,
}

impl Forks {
    pub fn of(simulation: &Simulation) -> Result<Self, theatrum_core::Error> {
        Ok(Self { checkpoint: simulation.checkpoint()?, basis: Basis::of(simulation) })
    }

    /// The same as resuming the checkpoint with this seed.
    pub fn make(&self, seed: Option<u64>) -> Result<Simulation, Fault> {
        let (setup, image, _) = self.checkpoint.parts();
        let (mut setup, mut basis) = (Setup::clone(setup), self.basis.clone());
        leave_network(&mut setup);
        setup.seed = seed.unwrap_or(setup.seed);
        basis.settings.seed = setup.seed;
        let (dis, restored) = (read_dis(&setup.dis.clone().into())?, basis.restore(image)?);
        SavedRun { basis, setup, dis, hla: Hla::default(), files: Vec::new(), warnings: Vec::new() }
            .go_on(restored, None)
    }
}

fn leave_network(setup: &mut Setup) {
    setup.dis.retain(|key, _| !["listen", "send"].iter().any(|end| same_key(end, key)));
    let whereabouts = ["rti", "federation", "federate", "fom"];
    setup.hla.retain(|key, _| !whereabouts.iter().any(|known| same_key(known, key)));
}

/// A saved run's setup, as a builder would have it, with its ground and its definitions open.
pub(crate) struct SavedRun {
    pub basis: Basis,
    pub setup: Setup,
    pub dis: dis::Settings,
    pub hla: Hla,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl SavedRun {
    /// Its ground is a stand-in so far.
    pub fn new(
        builder: &SimulationBuilder,
        mut setup: Setup,
        catalog: Catalog,
    ) -> Result<Self, Fault> {
        // Opening a file from elsewhere must not put anything on a network.
        leave_network(&mut setup);
        for change in &builder.changes {
            if !change_table(change, "dis", &mut setup.dis)?
                && !change_table(change, "hla", &mut setup.hla)?
            {
                return Err(Fault::new(
                    format!("{change:?} changes a scenario, and this is a run that has begun"),
                    "give it commands, or run the scenario again with that change",
                ));
            }
        }
        let dis = read_dis(&setup.dis.clone().into())?;
        let hla = Hla::read(&setup.hla.clone().into())?.with_adapter_of(builder);
        let chosen = builder.application.or(dis.app.map(|dis::Application(site, app)| (site, app)));
        let needs_numbers = (dis.is_wanted() || hla.is_wanted()) && setup.application == (1, 1);
        let application = chosen.or_else(|| needs_numbers.then(any_application));
        let application = application.filter(|numbers| *numbers != setup.application);
        setup.application = application.unwrap_or(setup.application);
        setup.seed = builder.seed.unwrap_or(setup.seed);

        let mut settings = setup.settings()?;
        (settings.workers, settings.surface) = (builder.workers()?, setup.ground.stand_in());
        let casting = Casting { application, ..Casting::default() };
        let basis = Basis { catalog: Arc::new(catalog), settings, casting };
        Ok(Self { basis, setup, dis, hla, files: Vec::new(), warnings: Vec::new() })
    }

    /// `home` is the folder of the file that it came from.
    pub fn open_ground(&mut self, builder: &SimulationBuilder, home: &Path) -> Result<(), Fault> {
        let opened = self.setup.ground.open(&builder.engines, home)?;
        (self.basis.settings.surface, self.files, self.setup.ground) = opened;
        Ok(())
    }

    fn to_go_on(
        builder: &SimulationBuilder,
        setup: &Setup,
        home: &Path,
        surface: Option<&Surface>,
    ) -> Result<Self, Fault> {
        let mut saved =
            Self::new(builder, setup.clone(), setup.definitions.open(&builder.registry)?)?;
        match surface {
            Some(surface) => saved.basis.settings.surface = surface.clone(),
            None => saved.open_ground(builder, home)?,
        }
        let owned = saved.setup.portion.iter().flat_map(|portion| &portion.owns);
        let is_owned = |claim: &str| owned.clone().any(|name| same_key(name, claim.trim()));
        if !builder.own.iter().all(|claim| is_owned(claim) || claim.split(',').all(is_owned)) {
            let cause = "a run that has begun owns what it owned when it was saved";
            return Err(Fault::new(cause, "give the same --own as then, or none"));
        }
        saved.setup.portion.iter_mut().for_each(|portion| portion.peers = builder.peers);
        Ok(saved)
    }

    /// `altered` are the kinds whose values did not come back the same.
    fn go_on(
        mut self,
        (mut world, altered): (World, BTreeSet<String>),
        file: Option<&Path>,
    ) -> Result<Simulation, Fault> {
        let release = std::mem::replace(&mut self.setup.release, Setup::RELEASE.to_owned());
        if release != Setup::RELEASE {
            self.warnings.push(format!(
                "this was saved by Theatrum {release} and not {}, so it may go on differently",
                Setup::RELEASE
            ));
        }
        if !altered.is_empty() {
            let kinds = Vec::from_iter(altered).join(", ");
            self.warnings.push(format!(
                "these kinds have changed since this was saved, so it may go on differently: {kinds}"
            ));
        }
        let remote = world.objects().map(Object::identity).filter(|identity| identity.is_remote());
        let remote: Vec<_> = remote.map(|identity| identity.network_id()).collect();
        if !remote.is_empty() {
            self.warnings.push(format!(
                "other simulators' objects ({}) are left out until they are heard again",
                remote.len()
            ));
        }
        // One may have gone with another.
        remote.into_iter().for_each(|id| drop(world.apply(Command::forget(id))));
        Ok(self.into_simulation(world, file))
    }

    pub fn into_simulation(self, world: World, file: Option<&Path>) -> Simulation {
        let Self { setup, dis, hla, mut files, warnings, .. } = self;
        files.extend(file.map(Path::to_owned));
        Simulation {
            world,
            dis,
            hla,
            portion: setup.portion.clone(),
            duration: setup.duration,
            visual_radius: setup.visual_radius,
            may_end: setup.may_end,
            stores: setup.stores.clone(),
            warnings,
            folder: Path::new(".").join(file.and_then(Path::parent).unwrap_or(Path::new(""))),
            input_files: files,
            script: None,
            ground: None,
            measures: Default::default(),
            origin: Origin::of_saved_run(setup),
            tap: Tap::default(),
            tape: None,
        }
    }
}

/// The frame of a recording that is nearest a time.
pub(crate) fn frame_in(recording: &Recording, time: f64) -> Result<u64, Fault> {
    let (rate, frames) =
        (recording.setup().rate, [recording.first_frame(), recording.last_frame()]);
    let frame = (time * rate).round() as u64;
    if time >= 0.0 && (frames[0]..=frames[1]).contains(&frame) {
        return Ok(frame);
    }
    let [start, end] = frames.map(|frame| rounded(frame as f64 / rate, 3));
    let cause = format!("{time} s is not in this recording");
    Err(Fault::new(cause, format!("give a time from {start} to {end} s")))
}

pub(crate) fn in_file(fault: Fault, file: Option<&Path>) -> Diagnostics {
    file.iter().fold(Diagnostic::from(fault), |told, file| told.in_file(file.display())).into()
}
