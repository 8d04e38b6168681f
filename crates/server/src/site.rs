//! The part of the server that outlasts runs: the socket, the thread, the screens and the menus.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use theatrum_data::Diagnostic;
use tokio::sync::{oneshot, watch};

use crate::failure::Failure;
use crate::guard::Guard;
use crate::link::Link;
use crate::routes;
use crate::screens::{Offers, Progress, Request, Screen, ScreenState};

/// How long open requests get to finish once the program is ending.
const FAREWELL: Duration = Duration::from_millis(300);
const MOST_WAITING: usize = 64;

/// What handlers share, whether or not a run is open.
pub(crate) struct Hall {
    pub state: watch::Sender<ScreenState>,
    pub requests: mpsc::SyncSender<Request>,
    pub offers: Offers,
    /// Each run has routes of its own, so nothing that is meant for one can reach the next.
    run: Mutex<Option<(Link, Router)>>,
}

impl Hall {
    fn slot(&self) -> MutexGuard<'_, Option<(Link, Router)>> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn run(&self) -> Result<(Link, Router), Failure> {
        self.slot().clone().ok_or_else(|| {
            let remedy = "open one from the menu, or with the `load` command";
            Failure::new(StatusCode::CONFLICT, "no scenario is open", remedy)
        })
    }
}

/// A run's place on the site, which it gives up when this is dropped.
pub(crate) struct Tenancy(Arc<Hall>);

impl Drop for Tenancy {
    fn drop(&mut self) {
        *self.0.slot() = None;
    }
}

/// A listening server, which shows one [`Server`](crate::Server)'s run at a time, or else the menu.
/// Dropping it tells viewers so, and frees the port.
pub struct Site {
    url: String,
    guard: Arc<Guard>,
    hall: Arc<Hall>,
    requests: mpsc::Receiver<Request>,
    /// Dropping the sender tells the thread to stop.
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Site {
    /// Serves on a bound socket. Off loopback, requests need the token in [`url`](Self::url).
    pub fn start(listener: TcpListener, offers: Offers) -> io::Result<Self> {
        let mut address = listener.local_addr()?;
        let guard = Arc::new(Guard::new(address)?);
        if address.ip().is_unspecified() {
            address = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), address.port());
        }
        let url = format!("http://{address}/{}", guard.query());

        let (requests, waiting) = mpsc::sync_channel(MOST_WAITING);
        let state = watch::Sender::new(ScreenState::default());
        let hall = Arc::new(Hall { state: state.clone(), requests, offers, run: Mutex::default() });
        let router = routes::of_site(hall.clone(), guard.clone());
        // Tiles are drawn one at a time, so that a map never takes more than a core from the frame.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(1)
            .build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let (running, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("server".into()).spawn(move || {
            let (accepting, closing) = oneshot::channel::<()>();
            let serve = axum::serve(listener, router)
                .with_graceful_shutdown(async move { drop(closing.await) });
            let serving = runtime.spawn(serve.into_future());
            runtime.block_on(async {
                drop((stopped.await, accepting));
                let all_told = async { tokio::join!(serving, state.closed()) };
                drop(tokio::time::timeout(FAREWELL, all_told).await);
            });
            runtime.shutdown_background();
        })?;
        Ok(Self { url, guard, hall, requests: waiting, thread: Some((running, thread)) })
    }

    /// The address to open in a browser.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Lets other pages of this machine's, such as a notebook, show the viewer in a frame.
    pub fn allow_local_frames(&self) {
        self.guard.may_be_framed.store(true, Ordering::Relaxed);
    }

    /// The next command that is about screens, after waiting up to `patience` for it.
    pub fn request(&self, patience: Duration) -> Option<Request> {
        if patience.is_zero() {
            self.requests.try_recv().ok()
        } else {
            self.requests.recv_timeout(patience).ok()
        }
    }

    /// Shows the main menu, with why the last run did not load or go on, and what else to tell.
    pub fn show_menu(&self, faults: &[Diagnostic], notes: Vec<String>) {
        self.show(Screen::Menu, |state| {
            (state.faults, state.notes) = (faults.iter().map(Into::into).collect(), notes);
        });
    }

    /// Shows the logo screen, with the name of what is being loaded.
    pub fn show_loading(&self, title: &str) {
        self.show(Screen::Loading, |state| state.title = Some(title.to_owned()));
    }

    /// Tells how far loading has got.
    pub fn show_progress(&self, progress: Progress) {
        self.hall.state.send_modify(|state| state.progress = Some(progress));
    }

    /// Whether a `leave` or a `quit` has come since loading began.
    pub fn is_cancelled(&self) -> bool {
        self.hall.state.borrow().is_cancelled
    }

    /// Tells viewers that the user has ended the program, so that they keep no last picture.
    pub fn show_farewell(&self, notes: Vec<String>) {
        self.show(Screen::Closed, |state| state.notes = notes);
    }

    pub(crate) fn admit(&self, link: Link, title: &str) -> Tenancy {
        *self.hall.slot() = Some((link.clone(), routes::of_run(link)));
        self.show(Screen::Simulation, |state| {
            (state.session, state.title) = (state.session + 1, Some(title.to_owned()));
        });
        Tenancy(self.hall.clone())
    }

    fn show(&self, screen: Screen, fill: impl FnOnce(&mut ScreenState)) {
        self.hall.state.send_modify(|state| {
            *state = ScreenState { screen, session: state.session, ..ScreenState::default() };
            fill(state);
        });
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.hall.state.send_modify(|state| state.is_last = true);
        self.requests.try_iter().for_each(drop);
        if let Some((running, thread)) = self.thread.take() {
            drop(running);
            drop(thread.join());
        }
    }
}
