//! The HTTP API, the state stream and the viewer's files.
//!
//! The server runs on its own thread and never touches the world. The loop that owns the world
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
mod stream;
mod user_files;
mod view;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use theatrum_core::{Event, World, WorldView};
use theatrum_geo::Surface;
use tokio::sync::oneshot;

pub use editing::{Edit, Entry, Host, Outcome, Refusal, Renewal, Status};
use guard::Guard;
pub use history::{Branch, Timeline, Travel};
use link::{Errand, Link};
use stream::Publisher;

/// How long viewers and open requests get to finish once the run has ended.
const FAREWELL: Duration = Duration::from_secs(1);
/// The longest that requests may hold up a frame that is already due.
const ERRAND_TIME: Duration = Duration::from_millis(5);

/// A running server. Dropping it stops it.
pub struct Server {
    url: String,
    errands: mpsc::Receiver<Errand>,
    publisher: Publisher,
    /// The ground that tiles are made from.
    surface: Arc<Mutex<Surface>>,
    // Dropping this tells the server's thread to stop.
    _running: oneshot::Sender<()>,
}

impl Server {
    /// Serves a world on a bound socket. Off loopback, requests need the token in [`url`](Self::url).
    /// Viewers are told the `visual_radius`, in metres, and keep their visuals in the scenario's `folder`.
    pub fn start(
        listener: TcpListener,
        world: &WorldView,
        visual_radius: f64,
        folder: &Path,
    ) -> io::Result<Self> {
        let mut address = listener.local_addr()?;
        let guard = Arc::new(Guard::new(address)?);
        if address.ip().is_unspecified() {
            address = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), address.port());
        }
        let url = format!("http://{address}/{}", guard.query());

        let (publisher, subscriptions) = Publisher::new(world, visual_radius);
        let surface = Arc::new(Mutex::new(world.surface().clone()));
        let (link, errands) = Link::new(surface.clone(), folder.to_owned(), subscriptions);
        let (running, stopped) = oneshot::channel();
        // Tiles are drawn one at a time, so that a map never takes more than a core from the frame.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(1)
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        std::thread::Builder::new().name("server".into()).spawn(move || {
            runtime.spawn(axum::serve(listener, routes::router(link, guard)).into_future());
            drop(runtime.block_on(stopped));
        })?;
        Ok(Self { url, errands, publisher, surface, _running: running })
    }

    /// The address to open in a browser.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Answers the requests that need the world, after waiting up to `patience` for the first.
    /// It returns at once if one of them restarts the run, or moves it to another time.
    pub fn answer(&mut self, host: &mut dyn Host, patience: Duration) {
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
            errand = began
                .filter(|began| !is_elsewhere && began.elapsed() < ERRAND_TIME)
                .and_then(|_| self.errands.try_recv().ok());
        }
    }

    fn renew(&mut self, host: &mut dyn Host, renewal: Renewal) {
        let (visual_radius, world) = (host.visual_radius(), host.world());
        *link::lock(&self.surface) = world.surface().clone();
        match renewal {
            Renewal::Reloaded => self.publisher.follow_reload(),
            Renewal::Restarted => self.publisher.restart(world, visual_radius),
            Renewal::Moved => self.publisher.greet_again(world, visual_radius),
        }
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
