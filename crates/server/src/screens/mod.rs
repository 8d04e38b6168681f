//! The application's screens: which one is active, the commands that change it, and what menus offer.

mod library;
mod menus;
mod navigation;
mod pictures;
mod state;

use std::sync::Arc;

use axum::Router;
use axum::routing::get;
pub use library::{Library, Listed, Recorded};
pub use menus::HostEntry;
pub(crate) use navigation::navigate;
pub use navigation::{Exercise, Load, Mode, Navigation, Reply, Request};
pub use state::Progress;
pub(crate) use state::{Screen, ScreenState};
use utoipa::OpenApi;

use crate::site::Hall;
use crate::view::Lane;

static LANE: Lane = Lane::new();

/// What the program gives its menus.
pub struct Offers {
    /// Lists what can be opened. It is called on a thread of the server's.
    pub library: Box<dyn Fn() -> Library + Send + Sync>,
    /// The entries that a host program adds.
    pub entries: Vec<HostEntry>,
}

#[derive(OpenApi)]
#[openapi(paths(
    state::read,
    state::follow,
    menus::read,
    library::list,
    pictures::list,
    pictures::one
))]
pub(crate) struct Api;

pub(crate) fn routes() -> Router<Arc<Hall>> {
    Router::new()
        .route("/api/v1/screen", get(state::read))
        .route("/api/v1/screen/stream", get(state::follow))
        .route("/api/v1/menus", get(menus::read))
        .route("/api/v1/library", get(library::list))
        .route("/api/v1/pictures", get(pictures::list))
        .route("/api/v1/pictures/{number}", get(pictures::one))
}
