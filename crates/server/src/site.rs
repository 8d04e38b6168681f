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
        Self::behind(Guard::new(listener.local_addr()?)?, listener, offers)
    }

    fn behind(guard: Guard, listener: TcpListener, offers: Offers) -> io::Result<Self> {
        let (guard, mut address) = (Arc::new(guard), listener.local_addr()?);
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

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpStream;

    use theatrum_core::{Value, World, WorldSettings};

    use super::*;
    use crate::{Library, Server};

    const CLOSE: &str = "Connection: close\r\n";
    const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                           Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

    /// The status, and the rest of the answer.
    fn ask(address: SocketAddr, request: &str, headers: &str) -> (u16, BufReader<TcpStream>) {
        let mut socket = TcpStream::connect(address).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let head = format!("{request} HTTP/1.1\r\nHost: {address}\r\n{headers}\r\n");
        socket.write_all(head.as_bytes()).unwrap();
        let (mut answer, mut line) = (BufReader::new(socket), String::new());
        answer.read_line(&mut line).unwrap();
        (line[9..12].parse().unwrap(), answer)
    }

    #[test]
    fn a_site_that_is_guarded_as_if_off_loopback_demands_its_token_on_every_route() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let guard = Guard::new((Ipv4Addr::UNSPECIFIED, address.port()).into()).unwrap();
        let offers = Offers { library: Box::new(Library::default), entries: Vec::new() };
        let site = Site::behind(guard, listener, offers).unwrap();
        let world = World::new(Arc::default(), WorldSettings::default()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let _run = Server::start(&site, &world, 1000.0, folder.path());
        let (_, token) = site.url().split_once("?token=").unwrap();
        let bearer = format!("Authorization: Bearer {token}\r\n");

        let (status, mut answer) =
            ask(address, "GET /api/v1/openapi.json", &format!("{CLOSE}{bearer}"));
        let mut text = String::new();
        answer.read_to_string(&mut text).unwrap();
        assert_eq!(status, 200, "{text}");
        let api: Value = text.split_once("\r\n\r\n").unwrap().1.parse().unwrap();
        let mut requests = vec!["GET /".to_owned(), "GET /api/v1/openapi.json".to_owned()];
        for (path, methods) in api["paths"].as_object().unwrap() {
            let path = path.replace(['{', '}'], "");
            let methods = methods.as_object().unwrap().keys();
            requests.extend(methods.map(|method| format!("{} {path}", method.to_uppercase())));
        }
        assert!(requests.iter().any(|request| request == "POST /api/v1/commands"));
        let wrong = "0".repeat(token.len());
        for request in requests {
            for query in [String::new(), format!("?token={wrong}")] {
                assert_eq!(ask(address, &format!("{request}{query}"), CLOSE).0, 401, "{request}");
            }
        }

        let cookie = |token: &str| format!("Cookie: theatrum-{}={token}\r\n", address.port());
        for path in ["stream", "seat", "screen/stream"] {
            for (query, header, status) in [
                (String::new(), String::new(), 401),
                (String::new(), cookie(&wrong), 401),
                (String::new(), cookie(token), 101),
                (String::new(), bearer.clone(), 101),
                (format!("?token={token}"), String::new(), 101),
            ] {
                let request = format!("GET /api/v1/{path}{query}");
                assert_eq!(
                    ask(address, &request, &format!("{UPGRADE}{header}")).0,
                    status,
                    "{request}"
                );
            }
        }
    }
}
