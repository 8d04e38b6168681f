//! The HTTP API, the state stream and the viewer's files.
//!
//! A [`Site`] runs on its own thread and never touches the world. The loop that owns the world
//! calls [`Server::answer`] and [`Server::publish`] between frames, and neither waits for a client.

// The wall clock only paces what viewers are sent.
#![allow(clippy::disallowed_methods)]

mod command_schema;
mod commands;
mod editing;
mod failure;
mod guard;
mod history;
mod input;
mod labels;
mod link;
mod network;
mod objects;
mod pages;
mod relief;
mod routes;
mod screens;
mod seat;
mod site;
mod sockets;
mod stream;
mod user_files;
mod view;

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use theatrum_core::{Event, World, WorldView};
use theatrum_geo::Surface;

pub use editing::{Edit, Entry, Host, Outcome, Refusal, Renewal, Status};
pub use history::{Branch, Timeline, Travel};
use link::{Errand, Link};
pub use screens::{
    Exercise, HostEntry, Library, Listed, Load, Mode, Navigation, Offers, Progress, Recorded,
    Reply, Request,
};
pub use site::Site;
use site::Tenancy;
use stream::Publisher;

/// How long viewers and open requests get to finish once the run has ended.
const FAREWELL: Duration = Duration::from_secs(1);
/// The longest that requests may hold up a frame that is already due.
const ERRAND_TIME: Duration = Duration::from_millis(5);

/// One run, as a site serves it. Dropping it takes the run off the site.
pub struct Server {
    errands: mpsc::Receiver<Errand>,
    publisher: Publisher,
    seats: seat::Owned,
    /// The ground that tiles are made from.
    surface: Arc<Mutex<Surface>>,
    _tenancy: Tenancy,
}

impl Server {
    /// Shows a world on the site. Viewers are told the `visual_radius`, in metres, and keep their
    /// visuals in the scenario's `folder`.
    pub fn start(site: &Site, world: &WorldView, visual_radius: f64, folder: &Path) -> Self {
        let (publisher, subscriptions) = Publisher::new(world, visual_radius);
        let surface = Arc::new(Mutex::new(world.surface().clone()));
        let (link, errands) = Link::new(surface.clone(), folder.to_owned(), subscriptions);
        let seats = seat::Owned(link.seats());
        Self { errands, publisher, seats, surface, _tenancy: site.admit(link, world.name()) }
    }

    /// Answers the requests that need the world, after waiting up to `patience` for the first.
    /// It returns at once if one of them restarts the run, or moves it to another time.
    pub fn answer(&mut self, host: &mut dyn Host, patience: Duration) {
        self.seats.0.lock().attend(host);
        let mut errand = if patience.is_zero() {
            self.errands.try_recv().ok()
        } else {
            self.errands.recv_timeout(patience).ok()
        };
        let began = errand.is_some().then(Instant::now);
        while let Some(work) = errand {
            let mut is_elsewhere = false;
            work(host, &mut |host, renewal| {
                is_elsewhere = renewal != Renewal::Reloaded;
                self.renew(host, renewal);
            });
            self.publisher.note_change();
            self.seats.0.lock().note_change();
            errand = began
                .filter(|began| !is_elsewhere && began.elapsed() < ERRAND_TIME)
                .and_then(|_| self.errands.try_recv().ok());
        }
    }

    /// Gives the host the commands of viewers who control vehicles. Call it just before each frame.
    pub fn steer(&mut self, host: &mut dyn Host) {
        self.seats.0.lock().steer(host);
    }

    fn renew(&mut self, host: &mut dyn Host, renewal: Renewal) {
        self.seats.0.lock().renew(renewal);
        let (visual_radius, world) = (host.visual_radius(), host.world());
        *link::lock(&self.surface) = world.surface().clone();
        match renewal {
            Renewal::Reloaded => self.publisher.follow_reload(),
            Renewal::Restarted => self.publisher.restart(world, visual_radius),
            Renewal::Moved => self.publisher.greet_again(world, visual_radius),
        }
    }

    /// Tells it that the world has been changed by other means than its requests.
    pub fn note_change(&mut self) {
        self.publisher.note_change();
    }

    /// Whether any viewer's stream is open.
    pub fn is_watched(&self) -> bool {
        self.publisher.is_watched()
    }

    /// Notes events for the viewers' logs.
    pub fn log(&mut self, events: &[Event], time: f64, world: &WorldView) {
        self.publisher.log(events, time, world);
    }

    /// Offers viewers the current frame, if any are watching and it is time for another.
    /// `achieved_speed` is in simulated seconds per real second.
    pub fn publish(&mut self, world: &World, achieved_speed: f64) {
        self.seats.0.lock().achieved_speed = achieved_speed;
        self.publisher.offer(world, achieved_speed);
    }

    /// Tells viewers that the run has ended, and gives them a moment to hear it.
    pub fn finish(mut self, host: &mut dyn Host) {
        self.publisher.end(host.world());
        let began = Instant::now();
        loop {
            self.answer(host, Duration::from_millis(10));
            if !self.publisher.is_watched() || began.elapsed() > FAREWELL {
                break;
            }
        }
    }
}
