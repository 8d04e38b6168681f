//! `GET /screen`, and the socket on which every viewer follows it.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde::Serialize;
use theatrum_core::value::json;
use tokio::sync::watch;
use utoipa::ToSchema;

use crate::site::Hall;
use crate::user_files::FileFault;

/// Loading may report thousands of times a second.
const LEAST_GAP: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Default, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Screen {
    #[default]
    Loading,
    Menu,
    Simulation,
    Closed,
}

/// The active screen.
#[derive(Clone, Default, Serialize, ToSchema)]
pub(crate) struct ScreenState {
    pub screen: Screen,
    /// How many simulations have been opened.
    pub session: u64,
    /// What is loading or open.
    pub title: Option<String>,
    pub progress: Option<Progress>,
    /// Whether what is loading will be dropped.
    pub is_cancelled: bool,
    /// At the menu, why the last simulation did not load or go on.
    pub faults: Vec<FileFault>,
    /// What else the user should know of it.
    pub notes: Vec<String>,
    /// Whether the program is ending.
    pub is_last: bool,
}

/// How far loading has got.
#[derive(Clone, Serialize, ToSchema)]
pub struct Progress {
    /// All the stages, in order.
    #[schema(value_type = Vec<String>)]
    pub stages: &'static [&'static str],
    /// The one in hand.
    pub stage: &'static str,
    /// How many of its items are done.
    pub done: u64,
    /// How many it has, or 0 until that is known.
    pub total: u64,
}

/// Tells which screen is active.
#[utoipa::path(
    get,
    path = "/api/v1/screen",
    operation_id = "getScreen",
    tag = "screens",
    responses((status = OK, description = "The screen, and how loading goes or went.", body = ScreenState))
)]
pub(super) async fn read(State(hall): State<Arc<Hall>>) -> Json<ScreenState> {
    Json(hall.state.borrow().clone())
}

/// Opens a WebSocket that sends the same, at once and whenever it changes.
#[utoipa::path(
    get,
    path = "/api/v1/screen/stream",
    operation_id = "followScreen",
    tag = "screens",
    responses((status = SWITCHING_PROTOCOLS, description = "JSON messages follow."))
)]
pub(super) async fn follow(State(hall): State<Arc<Hall>>, upgrade: WebSocketUpgrade) -> Response {
    // An error means that the viewer has gone, which needs no report.
    upgrade
        .max_message_size(1024)
        .max_frame_size(1024)
        .on_upgrade(async move |socket| drop(feed(socket, hall.state.subscribe()).await))
}

async fn feed(
    mut socket: WebSocket,
    mut states: watch::Receiver<ScreenState>,
) -> Result<(), axum::Error> {
    states.mark_changed();
    loop {
        tokio::select! {
            message = socket.recv() => if let None | Some(Message::Close(_)) = message.transpose()? {
                return Ok(());
            },
            Ok(()) = states.changed() => {
                let state = states.borrow_and_update().clone();
                socket.send(Message::text(json!(state).to_string())).await?;
                if state.is_last {
                    return socket.send(Message::Close(None)).await;
                }
                tokio::time::sleep(LEAST_GAP).await;
            }
        }
    }
}
