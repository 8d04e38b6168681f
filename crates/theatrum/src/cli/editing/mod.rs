//! A run together with its scenario's text.
//!
//! An edit changes the text, which is then loaded: so the text is always sound. Until a frame has
//! run, the world that this gives takes the place of the old one. After that, the run is brought
//! into line with it by ordinary commands.

mod edits;
mod files;
mod following;
mod history;
mod host;
mod members;
mod placing;
mod poses;
mod revising;
mod saving;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use theatrum_core::{Command, EventKind, Fault, Object, Pace, World, WorldView};
use theatrum_data::script::{Listing, Script};
use theatrum_data::{Diagnostics, KnownGround};
use theatrum_server::{Outcome, Renewal};

use crate::loading::Source;
use crate::{Simulation, SimulationBuilder};
use history::{Effects, History};
use saving::Disk;

pub(super) struct Editor {
    pub simulation: Simulation,
    /// Whether the run waits at its end for a restart, even with nothing to save.
    pub is_for_editing: bool,
    pub has_ended: bool,
    /// Set when a new run begins, for the loop to take.
    pub has_restarted: bool,
    /// What loads the text again, or why it cannot be edited.
    builder: Result<SimulationBuilder, Fault>,
    /// The text as loaded, unless the run itself was loaded from it.
    start: Option<Simulation>,
    /// Whether the run has been given a command.
    is_disturbed: bool,
    /// Whether the text was sound without `--set`, before the first edit.
    was_sound_alone: OnceCell<bool>,
    history: History,
    disk: Disk,
    revision: u64,
}

impl Editor {
    /// `builder` is what loaded the simulation.
    pub fn new(simulation: Simulation, builder: SimulationBuilder) -> Self {
        let (site, application) = simulation.dis_app();
        let builder = match (&simulation.script, &simulation.portion) {
            (None, _) => Err(Fault::new(
                "a scenario in a packed archive has no text to edit",
                "edit the file that it was packed from",
            )),
            (_, Some(_)) => Err(Fault::new(
                "a scenario that is shared with --own cannot be edited or restarted",
                "stop the engines, change it with `theatrum edit`, and give each the same file",
            )),
            // Peers know this simulator by its numbers, which may have been chosen at random.
            _ => Ok(builder.dis_app(site, application)),
        };
        Self::with(simulation, builder)
    }

    /// For a world that holds only other simulators' objects.
    pub fn watching(simulation: Simulation) -> Self {
        let cause = "this run only shows other simulators, and has no scenario to edit or restart";
        Self::without_text(simulation, Fault::new(cause, "open one with `theatrum edit`"))
    }

    /// For a world that has no scenario, with what to tell anyone who would edit it.
    pub fn without_text(simulation: Simulation, refusal: Fault) -> Self {
        Self::with(simulation, Err(refusal))
    }

    /// Puts the same run at another time in the world's place, and gives the old one back.
    pub fn move_to(&mut self, mut new: World, is_paused: bool) -> World {
        set_clock(&mut new, self.simulation.run_control().pace(), is_paused);
        (self.is_disturbed, self.has_ended) = (true, false);
        std::mem::replace(&mut self.simulation.world, new)
    }

    fn with(simulation: Simulation, builder: Result<SimulationBuilder, Fault>) -> Self {
        Self {
            disk: Disk::of(&simulation),
            simulation,
            builder,
            is_for_editing: false,
            has_ended: false,
            has_restarted: false,
            start: None,
            is_disturbed: false,
            was_sound_alone: OnceCell::new(),
            history: History::default(),
            revision: 0,
        }
    }

    /// For changes that the text knows nothing of.
    pub fn lend(&mut self) -> &mut Simulation {
        self.is_disturbed = true;
        &mut self.simulation
    }

    /// Says where a new scenario is to be saved.
    pub fn name_file(&mut self, file: PathBuf) {
        self.disk.file = Some(file);
    }

    /// Says which files the run writes, so that no save replaces one.
    pub fn protect(&mut self, outputs: impl IntoIterator<Item = PathBuf>) {
        self.disk.outputs.extend(outputs);
    }

    pub fn is_unsaved(&self) -> bool {
        self.builder.is_ok() && self.disk.differs_from(&script(self.start()).text)
    }

    /// Writes unsaved changes into a file of their own, and tells where.
    pub fn rescue(&self) -> Option<std::io::Result<PathBuf>> {
        self.is_unsaved().then(|| self.disk.rescue(&script(self.start()).text))
    }

    /// Refuses all further edits, since nothing would keep them.
    pub fn close(&mut self) {
        self.builder = Err(Fault::new("the run has ended", "start another"));
    }

    /// A world with the handles that the text gives. It is at its start only after [`Self::prepare`].
    fn start(&self) -> &Simulation {
        self.start.as_ref().unwrap_or(&self.simulation)
    }

    fn is_as_loaded(&self) -> bool {
        !self.is_disturbed && self.simulation.frame() == 0 && !self.simulation.is_connected()
    }

    fn prepare(&mut self) -> Result<(), Fault> {
        if self.start.is_none() && !self.is_as_loaded() {
            self.start = Some(self.load(script(self.start()).text.clone())?);
        }
        Ok(())
    }

    /// Where the text lists an object of the run.
    fn listing(&self, object: Object<'_>) -> Option<Listing> {
        let handle = match &self.start {
            _ if object.identity().is_remote() => return None,
            Some(start) => named(start, object.name())?.handle(),
            None => object.handle(),
        };
        self.start().script.as_ref()?.listing(handle)
    }

    fn load(&self, text: Arc<str>) -> Result<Simulation, Fault> {
        let builder = self.builder.as_ref().map_err(Fault::clone)?;
        self.load_with(builder, text).map_err(|faults| first_of(&faults))
    }

    fn load_with(
        &self,
        builder: &SimulationBuilder,
        text: Arc<str>,
    ) -> Result<Simulation, Diagnostics> {
        let (Script { name, folder, .. }, ground) =
            (script(self.start()), self.start().ground.as_ref());
        builder.load_from(Source::Draft { name, folder, text: &text, ground }, &mut |_| {})
    }

    /// Loads a changed text, which must also pass `theatrum check` with none of this run's `--set`.
    fn try_out(&self, text: Arc<str>) -> Result<Simulation, Fault> {
        let after = self.load(text.clone())?;
        if !ground(&after).has_terrain_of(ground(self.start())) {
            after.surface().terrain().verify().map_err(theatrum_core::Error::from)?;
        }
        if let Some(builder) = self.builder.iter().find(|builder| !builder.changes.is_empty()) {
            let plain = SimulationBuilder { changes: Vec::new(), ..builder.clone() };
            let before = || self.load_with(&plain, script(self.start()).text.clone()).is_ok();
            if *self.was_sound_alone.get_or_init(before) {
                self.load_with(&plain, text).map_err(|faults| first_of(&faults))?;
            }
        }
        Ok(after)
    }

    /// Makes a text the scenario's, and tells what would bring the run back.
    fn commit(&mut self, text: Arc<str>, effects: Effects) -> Result<(Outcome, Effects), Fault> {
        let after = self.try_out(text)?;
        let before = self.start();
        let known = warnings(before);
        let mut notes: Vec<_> =
            warnings(&after).into_iter().filter(|new| !known.contains(new)).collect();
        notes.truncate(following::MOST_NOTES);
        let has_same_marks = ground(&after).has_marks_of(ground(before));
        let restarts = effects.restarts || !ground(&after).has_terrain_of(ground(before));
        let mut back = effects.reversed();
        self.revision += 1;

        let renewal = if restarts || (self.is_as_loaded() && !has_same_marks) {
            notes.extend(self.restart_with(after, None));
            Some(Renewal::Restarted)
        } else if self.is_as_loaded() {
            self.replace_world(after, None);
            Some(Renewal::Reloaded)
        } else {
            let (before, builder) =
                (self.start.take(), self.builder.as_ref().map_err(Fault::clone)?);
            let before = before.expect("an edit is prepared for");
            let (faults, poses) =
                following::follow(&mut self.simulation, (&before, &after), &effects, builder);
            notes.extend(faults);
            notes.extend((!has_same_marks).then(|| "Water and land change on Restart.".to_owned()));
            (back.poses, self.start) = (poses, Some(after));
            None
        };
        Ok((Outcome { object: None, notes, renewal }, back))
    }

    /// Gives a note if the exercise cannot be joined again.
    fn restart_with(&mut self, new: Simulation, is_paused: Option<bool>) -> Option<String> {
        let was_connected = self.simulation.is_connected();
        self.replace_world(new, is_paused);
        self.history.forget_poses();
        self.has_restarted = true;
        // The old world has told its peers that its objects are gone, and has let go of the port.
        let error = was_connected.then(|| self.simulation.connect_as_asked())?.err()?;
        Some(format!("The run goes on without its network: {error}"))
    }

    fn replace_world(&mut self, mut new: Simulation, is_paused: Option<bool>) {
        let (old, control) = (&self.simulation, *self.simulation.run_control());
        set_clock(&mut new, control.pace(), is_paused.unwrap_or(control.is_paused()));
        // Ground that was not read again is still in use.
        new.input_files.extend(old.input_files.iter().cloned());
        new.input_files.sort();
        new.input_files.dedup();
        (new.dis, new.hla, new.folder) = (old.dis.clone(), old.hla.clone(), old.folder.clone());
        (self.simulation, self.start) = (new, None);
        (self.is_disturbed, self.has_ended) = (false, false);
    }
}

fn set_clock(world: &mut World, factor: Pace, is_paused: bool) {
    let clock = if is_paused { Command::Pause } else { Command::Resume };
    for command in [Command::Speed { factor }, clock] {
        world.apply(command).expect("the clock takes any command");
    }
}

fn script(simulation: &Simulation) -> &Script {
    simulation.script.as_ref().expect("only a scenario with a text is edited")
}

fn ground(simulation: &Simulation) -> &KnownGround {
    simulation.ground.as_ref().expect("a scenario that has loaded has ground")
}

/// The local object that has exactly this name now.
fn named<'a>(world: &'a WorldView, name: &str) -> Option<Object<'a>> {
    world.by_name(name).filter(|object| object.name() == name && !object.identity().is_remote())
}

/// What `theatrum check` would warn of.
fn warnings(simulation: &Simulation) -> BTreeSet<String> {
    let events = simulation.pending_events().iter();
    let of_objects = events.filter(|event| event.kind == EventKind::WARNING);
    let of_objects = of_objects.map(|event| super::console::warning_of(event, simulation));
    simulation.warnings().iter().cloned().chain(of_objects).collect()
}

fn first_of(faults: &Diagnostics) -> Fault {
    let first = &faults.faults()[0];
    let place = match (first.file(), first.line()) {
        (Some(flag), None) if flag.starts_with("--set") => format!(", in {flag}"),
        (_, Some(line)) => format!(", in line {line}"),
        _ => String::new(),
    };
    Fault::new(format!("{}{place}", first.cause()), first.remedy())
}
