//! The whole application: one server, and the menu or one session after another on it.

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;
use theatrum_core::Command;
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_server::{HostEntry, Load, Mode, Offers, Reply, Site};

use super::conducting::{Opened, conduct};
use super::interrupt::Interrupt;
use super::lobby::{Callback, Destination, Follower, Lobby, first_of};
use super::main_loop::LONGEST_NAP;
use super::{Watch, adopt, library, viewer};
use crate::cli::console;
use crate::cli::flags::{OutputOptions, RunOptions};
use crate::cli::network::GroundOptions;
use crate::{Simulation, SimulationBuilder};

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Flags {
    #[command(flatten)]
    options: RunOptions,
}

type Greeter = Box<dyn FnOnce(&str)>;

/// The viewer with its menus, for a host program to run on its own thread.
#[must_use]
pub struct Application {
    builder: SimulationBuilder,
    options: RunOptions,
    entries: Vec<HostEntry>,
    callbacks: Vec<(String, Callback)>,
    interrupt: Option<Interrupt>,
    on_serving: Option<Greeter>,
    follower: Option<Follower>,
}

impl Application {
    /// The builder loads whatever the menus open.
    pub fn new(builder: SimulationBuilder) -> Self {
        Self::with(builder, Flags::parse_from::<_, &str>([]).options)
    }

    pub(in crate::cli) fn with(builder: SimulationBuilder, options: RunOptions) -> Self {
        let (entries, callbacks, interrupt, on_serving, follower) = Default::default();
        Self { builder, options, entries, callbacks, interrupt, on_serving, follower }
    }

    /// Takes all its flags, which are those of `theatrum run`.
    pub fn flags(
        self,
        flags: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    ) -> Result<Self, Diagnostics> {
        let Flags { options } = Flags::try_parse_from(flags).map_err(|error| {
            let said = error.to_string();
            let cause = said.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            Diagnostic::new(cause, "`theatrum run --help` lists the flags")
        })?;
        Ok(Self { options, ..self })
    }

    /// Adds an entry to a menu, such as `main` or `pause`. The callback is given the live
    /// simulation between two frames, if one is open, and may give another to open in its place.
    pub fn entry(
        mut self,
        menu: &str,
        label: &str,
        description: &str,
        callback: impl FnMut(Option<&mut Simulation>) -> Result<Option<Simulation>, Diagnostics>
        + 'static,
    ) -> Self {
        let [menu, label, description] = [menu, label, description].map(str::to_owned);
        self.callbacks.push((label.clone(), Box::new(callback)));
        self.entries.push(HostEntry { menu, label, description });
        self
    }

    /// Calls this with the viewer's address, once that can be opened.
    pub fn on_serving(self, greet: impl FnOnce(&str) + 'static) -> Self {
        Self { on_serving: Some(Box::new(greet)), ..self }
    }

    /// Ends when this test passes, which is tried between frames, and leaves signals to the host.
    pub fn stop_when(self, test: impl Fn() -> bool + 'static) -> Self {
        Self { interrupt: Some(Interrupt::when(test)), ..self }
    }

    /// Shows `look` each frame, with the time at which that began. If it answers true, `act` is
    /// given the live simulation to change.
    pub fn after_frames(
        self,
        look: impl Fn(&Simulation, f64) -> bool + 'static,
        act: impl Fn(&mut Simulation) + 'static,
    ) -> Self {
        Self { follower: Some(Follower { look: Box::new(look), act: Box::new(act) }), ..self }
    }

    /// Starts on a simulation, or else at the menu. Gives the live one that is open at the end.
    pub fn run(self, first: Option<Simulation>) -> Result<Option<Simulation>, Diagnostics> {
        let first = first.map(|simulation| adopt(simulation, &self.options)).transpose()?;
        let last = self.start(first)?.filter(|last| last.session.playback().is_none());
        Ok(last.map(|last| last.session.editor.simulation))
    }

    pub(in crate::cli) fn open(self, first: Opened) -> Result<(), Diagnostics> {
        self.start(Some(first)).map(drop)
    }

    fn start(self, mut first: Option<Opened>) -> Result<Option<Opened>, Diagnostics> {
        let Self { builder, options, entries, callbacks, interrupt, on_serving, follower } = self;
        if options.headless && first.is_none() {
            return Err(Diagnostic::new("the menu needs the viewer", "leave out --headless").into());
        }
        let lister = options.for_menu().data.apply(builder.clone());
        let offers = Offers { library: Box::new(move || library::list(&lister)), entries };
        let site =
            (!options.headless).then(|| viewer::serve(&options.viewer, offers)).transpose()?;
        let mut lobby = Lobby::new(site, interrupt.unwrap_or_else(Interrupt::catch), callbacks);
        lobby.follower = follower;
        let announce = |_| {
            let Some(site) = &lobby.site else { return };
            viewer::announce(site, &options.viewer);
            on_serving.into_iter().for_each(|greet| greet(site.url()));
        };
        match &mut first {
            Some(first) => conduct(first, &options, &lobby, announce)?,
            None => {
                lobby.site.iter().for_each(|site| site.show_menu(&[], Vec::new()));
                announce(0);
            }
        }
        // What the command line names ends the program, unless the user has gone elsewhere.
        match &lobby.site {
            Some(site) if first.is_none() || lobby.ends_the_run() => {
                Ok(Tour { builder, options, lobby: &lobby, site }.go_on(first))
            }
            _ => Ok(first),
        }
    }
}

/// Going wherever the menus lead.
struct Tour<'a> {
    builder: SimulationBuilder,
    options: RunOptions,
    lobby: &'a Lobby,
    site: &'a Site,
}

impl Tour<'_> {
    /// Takes the session that has just ended, and gives the one that the program ends in.
    fn go_on(&self, mut last: Option<Opened>) -> Option<Opened> {
        let Self { lobby, site, .. } = self;
        while !lobby.interrupt.is_raised() {
            let Some((destination, reply)) = lobby.take_next() else {
                lobby.attend(None, LONGEST_NAP);
                continue;
            };
            if let Destination::Quit = destination {
                site.show_farewell(lobby.take_notes());
                reply.send(Ok(0));
                return last;
            }
            // Its ports and its memory are free before the next one wants them.
            drop(last.take());
            let mut reply = Some(reply);
            let outcome = self.visit(destination, &mut reply).inspect_err(|faults| {
                if !lobby.is_cancelled() {
                    console::note(faults);
                }
            });
            let faults = outcome.as_ref().err().cloned();
            last = outcome.ok().flatten().filter(|_| lobby.ends_the_run() && faults.is_none());
            if last.is_none() {
                let shown = faults.as_ref().filter(|_| !lobby.is_cancelled());
                site.show_menu(shown.map_or(&[], Diagnostics::faults), lobby.take_notes());
            }
            if let Some(reply) = reply {
                reply.send(faults.map_or(Ok(0), |faults| Err(first_of(&faults))));
            }
        }
        last
    }

    /// Opens a session and runs it to its end. The `reply` is sent as soon as it runs.
    fn visit(
        &self,
        destination: Destination,
        reply: &mut Option<Reply>,
    ) -> Result<Option<Opened>, Diagnostics> {
        let mut options = self.options.for_menu();
        options.outputs = options.outputs.unused();
        let mut opened = match destination {
            Destination::Menu | Destination::Quit => return Ok(None),
            Destination::Built(simulation) => adopt(*simulation, &options)?,
            Destination::Load(load) => self.load(load, &mut options)?,
        };
        conduct(&mut opened, &options, self.lobby, |frame| {
            let files: Vec<_> =
                options.outputs.files().map(|file| file.display().to_string()).collect();
            if !files.is_empty() {
                self.lobby.tell(format!("The run is written to {}.", files.join(", ")));
            }
            reply.take().into_iter().for_each(|reply| reply.send(Ok(frame)));
        })?;
        Ok(Some(opened))
    }

    fn load(&self, load: Load, options: &mut RunOptions) -> Result<Opened, Diagnostics> {
        let Load { file, mode, dis, paused } = load;
        let unnamed = if mode == Mode::View { "The exercise" } else { "A new scenario" };
        let title = file
            .as_deref()
            .map(|file| library::title(&options.data.apply(self.builder.clone()), file));
        self.site.show_loading(title.as_deref().unwrap_or(unnamed));
        if let Some(dis) = dis {
            (options.dis.dis_listen, options.dis.dis_exercise) = (dis.listen, dis.exercise);
            options.dis.dis_send.extend(dis.send);
        }
        let (builder, watch) = (self.builder.clone(), &Watch(Some(self.lobby)));
        let file = file.as_deref().map(Path::new);
        let from_start = (file.unwrap_or(Path::new("")), None);
        let mut opened = match mode {
            Mode::Run => super::run(builder, from_start, options, watch),
            Mode::Edit => super::edit(builder, file, options, watch),
            Mode::View => {
                let ground =
                    GroundOptions { scenario: file.map(Path::to_owned), terrain: Vec::new() };
                super::view(builder, &ground, options, watch)
            }
            Mode::Replay => {
                options.outputs = OutputOptions::default();
                super::replay(builder, from_start, &GroundOptions::default(), options, watch)
            }
        }?;
        let simulation = &mut opened.session.editor.simulation;
        if paused && !simulation.is_connected() {
            simulation.apply(Command::Pause)?;
        }
        Ok(opened)
    }
}
