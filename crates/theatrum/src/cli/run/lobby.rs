//! What stays from one session to the next, and takes the commands that go between them.

use std::cell::RefCell;
use std::io;
use std::time::Duration;

use theatrum_core::Fault;
use theatrum_data::Diagnostics;
use theatrum_server::{Load, Navigation, Reply, Request, Server, Site};

use super::interrupt::Interrupt;
use super::library;
use crate::Simulation;
use crate::cli::console;
use crate::cli::editing::Editor;
use crate::cli::session::Session;

/// What a host program's entry does. It may give a simulation to open.
pub(super) type Callback =
    Box<dyn FnMut(Option<&mut Simulation>) -> Result<Option<Simulation>, Diagnostics>>;

type Look = Box<dyn Fn(&Simulation, f64) -> bool>;

/// How a host program follows each frame.
pub(super) struct Follower {
    pub look: Look,
    pub act: Box<dyn Fn(&mut Simulation)>,
}

pub(super) enum Destination {
    Menu,
    Quit,
    Load(Load),
    Built(Box<Simulation>),
}

pub(super) struct Lobby {
    /// A headless run has none.
    pub site: Option<Site>,
    pub interrupt: Interrupt,
    pub follower: Option<Follower>,
    /// By label.
    callbacks: RefCell<Vec<(String, Callback)>>,
    /// Where the user has asked to go, and the answer that waits until they are there.
    next: RefCell<Option<(Destination, Reply)>>,
    notes: RefCell<Vec<String>>,
}

impl Lobby {
    pub fn new(
        site: Option<Site>,
        interrupt: Interrupt,
        callbacks: Vec<(String, Callback)>,
    ) -> Self {
        let (next, notes) = Default::default();
        Self { site, interrupt, follower: None, callbacks: callbacks.into(), next, notes }
    }

    pub fn ends_the_run(&self) -> bool {
        self.interrupt.is_raised() || self.next.borrow().is_some()
    }

    pub fn is_cancelled(&self) -> bool {
        self.interrupt.is_raised() || self.site.as_ref().is_some_and(Site::is_cancelled)
    }

    pub fn take_next(&self) -> Option<(Destination, Reply)> {
        self.next.take()
    }

    /// Prints a note, and keeps it for the menu.
    pub fn tell(&self, note: String) {
        console::note(&note);
        self.notes.borrow_mut().push(note);
    }

    pub fn take_notes(&self) -> Vec<String> {
        self.notes.take()
    }

    /// Keeps unsaved changes in a file of their own. If that fails, the editor stays open.
    pub fn close_editor(&self, editor: &mut Editor) -> io::Result<()> {
        if let Some(file) = editor.rescue().transpose()? {
            self.tell(format!("Your unsaved changes are in {}.", file.display()));
        }
        editor.close();
        Ok(())
    }

    /// Takes a command, if one comes within `patience`. One that is refused leaves the run as it is.
    pub fn attend(&self, run: Option<(&mut Session, &mut Server)>, patience: Duration) {
        let (mut session, server) = run.unzip();
        // The loop first has a restart or a rewind to see to.
        let is_moving =
            |session: &&mut Session| session.editor.has_restarted || session.departure.is_some();
        if self.next.borrow().is_some() || session.as_ref().is_some_and(is_moving) {
            return;
        }
        let request = self.site.as_ref().and_then(|site| site.request(patience));
        let Some(Request { navigation, reply }) = request else { return };
        let outcome = self.decide(navigation, session.as_deref_mut());
        server.into_iter().for_each(Server::note_change);
        match outcome {
            Ok(Some(destination)) => *self.next.borrow_mut() = Some((destination, reply)),
            Ok(None) => reply.send(Ok(session.map_or(0, |open| open.editor.simulation.frame()))),
            Err(fault) => reply.send(Err(fault)),
        }
    }

    fn decide(
        &self,
        navigation: Navigation,
        mut session: Option<&mut Session>,
    ) -> Result<Option<Destination>, Fault> {
        let destination = match navigation {
            Navigation::Leave => Destination::Menu,
            Navigation::Quit => Destination::Quit,
            Navigation::Load(load) => {
                load.file.iter().try_for_each(|file| library::check_within_folder(file))?;
                Destination::Load(load)
            }
            Navigation::Call { name } => {
                match self.call(&name, session.as_deref_mut().and_then(Session::lend))? {
                    Some(built) => Destination::Built(Box::new(built)),
                    None => return Ok(None),
                }
            }
        };
        if let Some(Err(error)) = session.map(|session| self.close_editor(&mut session.editor)) {
            let cause = format!("the unsaved changes cannot be kept: {error}");
            return Err(Fault::new(cause, "make room on the disk, or undo them"));
        }
        Ok(Some(destination))
    }

    fn call(&self, name: &str, open: Option<&mut Simulation>) -> Result<Option<Simulation>, Fault> {
        let mut callbacks = self.callbacks.borrow_mut();
        match callbacks.iter().position(|(label, _)| label == name) {
            Some(index) => (callbacks[index].1)(open).map_err(|faults| first_of(&faults)),
            None if callbacks.is_empty() => Err(Fault::new(
                format!("no program has added the entry {name:?}"),
                "start Theatrum from the script that adds it",
            )),
            None => {
                let labels = callbacks.iter().map(|(label, _)| label);
                Err(Fault::unknown("entry", name, labels).under("name"))
            }
        }
    }
}

/// As much of a report as fits an HTTP error.
pub(super) fn first_of(faults: &Diagnostics) -> Fault {
    let Some(first) = faults.faults().first() else { return Fault::new("it failed", "try again") };
    let place = match (first.file(), first.line()) {
        (Some(file), Some(line)) => format!("{file}:{line}: "),
        (Some(file), None) => format!("{file}: "),
        (None, _) => String::new(),
    };
    Fault::new(format!("{place}{}", first.cause()), first.remedy())
}
