//! What goes with a simulation from frame to frame.

use std::sync::{Mutex, Weak};

use theatrum::{Command, ConnectionId, Error, Fault, Simulation, Value, World};

use crate::history::Log;
use crate::lock;
use crate::viewer::Viewer;

/// A simulation, with those who follow its frames.
pub struct Running {
    pub simulation: Simulation,
    pub logs: Vec<Weak<Mutex<Log>>>,
    pub connections: Vec<ConnectionId>,
    pub viewer: Option<Viewer>,
    /// Whether an application has lent it to a callback.
    pub is_lent: bool,
    /// When the events of the last frame, or exchange, happened.
    pub event_time: f64,
}

impl Running {
    pub fn new(simulation: Simulation) -> Self {
        let (logs, connections, viewer, is_lent, event_time) = Default::default();
        Self { simulation, logs, connections, viewer, is_lent, event_time }
    }

    /// Does nothing if that protocol is open already.
    pub fn connect(
        &mut self,
        protocol: &str,
        open: fn(&mut Simulation) -> Result<ConnectionId, Error>,
    ) -> Result<(), Error> {
        if self.simulation.network_status().iter().all(|status| status["protocol"] != protocol) {
            self.connections.push(open(&mut self.simulation)?);
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<(), Error> {
        self.followed(Simulation::step)
    }

    pub fn followed(
        &mut self,
        work: fn(&mut Simulation) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.check_is_own()?;
        let time = self.simulation.time();
        work(&mut self.simulation)?;
        self.event_time = time;
        self.viewer.iter_mut().for_each(|viewer| viewer.follow(&self.simulation, time));
        note_in(&mut self.logs, &self.simulation, time);
        Ok(())
    }

    /// Notes a frame that began at this time, and that an application has run.
    pub fn note_frame(&mut self, world: &World, time: f64) {
        self.event_time = time;
        note_in(&mut self.logs, world, time);
    }

    pub fn check_is_own(&self) -> Result<(), Fault> {
        let refusal = || Fault::new("an application runs this simulation", "only give it commands");
        if self.is_lent { Err(refusal()) } else { Ok(()) }
    }

    pub fn apply(&mut self, written: &Value) -> Result<Option<theatrum::Handle>, Error> {
        let command = Command::read(written)?;
        if command.is_from_network() {
            let cause = "only a connection gives this command";
            return Err(Fault::new(cause, "use `connect_dis` or `connect_hla`").into());
        }
        self.viewer.iter_mut().for_each(Viewer::note_change);
        self.simulation.apply(command)
    }
}

fn note_in(logs: &mut Vec<Weak<Mutex<Log>>>, world: &World, time: f64) {
    logs.retain(|log| {
        let Some(log) = log.upgrade() else { return false };
        let mut log = lock(&log);
        log.note(world.events(), time, world);
        log.sample(world);
        true
    });
}
