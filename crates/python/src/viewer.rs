//! The viewer on a simulation that a script keeps and steps, as in a notebook.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use theatrum::{Command, Fault, Handle, Simulation, World, WorldView};
use theatrum_record::{Debrief, rounded};
use theatrum_server::{
    Edit, Entry, Host, Library, Offers, Outcome, Refusal, Renewal, Server, Site, Status, Timeline,
    Travel,
};

use crate::lock;

pub struct Viewer {
    server: Server,
    site: Site,
    debrief: Arc<Mutex<Debrief>>,
}

struct Shown<'a> {
    simulation: &'a mut Simulation,
    debrief: &'a Arc<Mutex<Debrief>>,
}

fn kept_by_script() -> Fault {
    Fault::new(
        "a script keeps this run, so it can be given orders but not edited, rewound or left",
        "use the script's checkpoints, or run it in a theatrum.Application",
    )
}

impl Viewer {
    pub fn open(simulation: &Simulation, port: u16) -> Result<Self, Fault> {
        let offers = Offers { library: Box::new(Library::default), entries: Vec::new() };
        let site = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .and_then(|listener| Site::start(listener, offers))
            .map_err(|error| {
                Fault::new(format!("cannot listen on port {port}: {error}"), "give 0 for any port")
            })?;
        site.allow_local_frames();
        let server =
            Server::start(&site, simulation, simulation.visual_radius(), simulation.folder());
        let mut debrief = Debrief::default();
        debrief.observe(&[], simulation.time(), simulation);
        debrief.is_complete = true;
        Ok(Self { server, site, debrief: Arc::new(Mutex::new(debrief)) })
    }

    pub fn url(&self) -> &str {
        self.site.url()
    }

    /// Notes the events of the frame that began at this time.
    pub fn follow(&mut self, world: &World, time: f64) {
        self.server.log(world.events(), time, world);
        lock(&self.debrief).observe(world.events(), time, world);
    }

    pub fn note_change(&mut self) {
        self.server.note_change();
    }

    /// Answers what is waiting, and offers the current frame.
    pub fn attend(&mut self, simulation: &mut Simulation, achieved_speed: f64) {
        self.server.answer(&mut Shown { simulation, debrief: &self.debrief }, Duration::ZERO);
        self.server.publish(simulation, achieved_speed);
        if let Some(request) = self.site.request(Duration::ZERO) {
            request.reply.send(Err(kept_by_script()));
        }
    }
}

impl Host for Shown<'_> {
    fn world(&mut self) -> &mut World {
        self.simulation
    }

    fn visual_radius(&self) -> f64 {
        self.simulation.visual_radius()
    }

    fn command(&mut self, command: Command) -> Result<Option<Handle>, Fault> {
        Ok(self.simulation.apply(command)?)
    }

    fn edit(&mut self, _: Edit) -> Result<Outcome, Refusal> {
        Err(kept_by_script().into())
    }

    fn status(&self) -> Status {
        Status {
            read_only: Some(kept_by_script().cause().to_owned()),
            has_ended: self.simulation.ending().is_some(),
            duration: self.simulation.duration(),
            ..Status::default()
        }
    }

    fn text(&self) -> Result<String, Fault> {
        Err(kept_by_script())
    }

    fn entry(&self, object: &str) -> Result<Entry, Fault> {
        let is_remote = self.simulation.find(object)?.identity().is_remote();
        Ok(Entry { origin: if is_remote { "remote" } else { "run" }, ..Entry::default() })
    }

    fn travel(&mut self, _: Travel) -> Result<Option<Renewal>, Fault> {
        Err(kept_by_script())
    }

    fn timeline(&self) -> Timeline {
        let (time, refusal) = (rounded(self.simulation.time(), 6), Some(kept_by_script()));
        Timeline { start: time, end: time, time, refusal, branch: 1, ..Timeline::default() }
    }

    fn ghosts(&mut self, _: u32) -> Result<&WorldView, Fault> {
        Err(kept_by_script())
    }

    fn debrief(&self) -> Arc<Mutex<Debrief>> {
        self.debrief.clone()
    }
}
