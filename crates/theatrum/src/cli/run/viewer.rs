//! Starting the server, and opening a browser on it.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener};

use theatrum_data::Diagnostic;
use theatrum_server::{Offers, Site};

use crate::cli::console;
use crate::cli::flags::ViewerOptions;

const USUAL_PORTS: std::ops::RangeInclusive<u16> = 8470..=8489;

pub(super) fn serve(options: &ViewerOptions, offers: Offers) -> Result<Site, Diagnostic> {
    let mut ports = options.port.map_or(USUAL_PORTS, |port| port..=port).peekable();
    loop {
        let address = SocketAddr::new(options.bind, ports.next().unwrap_or_default());
        match TcpListener::bind(address) {
            Ok(bound) => {
                return Site::start(bound, offers).map_err(|error| refusal(address, &error));
            }
            Err(error) if error.kind() == ErrorKind::AddrInUse && ports.peek().is_some() => {}
            Err(error) => return Err(refusal(address, &error)),
        }
    }
}

fn refusal(address: SocketAddr, error: &io::Error) -> Diagnostic {
    let (ip, port) = (address.ip(), address.port());
    match error.kind() {
        ErrorKind::AddrInUse => Diagnostic::new(
            format!("port {port} on {ip} is already in use"),
            "stop the program that has it, choose another with --port N, or take any free one with --port 0",
        ),
        ErrorKind::AddrNotAvailable => Diagnostic::new(
            format!("{ip} is not an address of this machine"),
            "give --bind one that is, or leave it out",
        ),
        _ => Diagnostic::new(
            format!("cannot listen on {address}: {error}"),
            "choose another --port, or run with --headless",
        ),
    }
}

pub(super) fn announce(site: &Site, options: &ViewerOptions) {
    console::note(format_args!("Viewer: {}", site.url()));
    console::note("Press Ctrl-C to stop.");
    // Without a display, the only browser would be a text one, which takes over the terminal.
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "BROWSER"]
            .iter()
            .any(|name| std::env::var_os(name).is_some());
    if cfg!(feature = "viewer") && has_display && !options.no_open {
        let url = site.url().to_owned();
        std::thread::spawn(move || {
            if webbrowser::open(&url).is_err() {
                console::note("No browser could be started, so open that address in one.");
            }
        });
    }
}
