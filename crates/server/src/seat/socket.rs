//! One viewer's WebSocket to its seat.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde::Deserialize;
use theatrum_core::Fault;
use theatrum_core::value::Table;
use tokio::sync::Notify;

use super::Shared;
use super::occupant::Occupant;
use crate::link::Link;
use crate::sockets::next_text;

const MOST_BYTES: usize = 4096;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum FromViewer {
    Take {
        object: String,
    },
    Controls {
        controls: Table,
    },
    HandBack,
    Leave,
    #[serde(other)]
    Alive,
}

/// Opens a WebSocket by which a viewer controls a vehicle.
#[utoipa::path(
    get,
    path = "/api/v1/seat",
    operation_id = "openSeat",
    tag = "input",
    responses((status = SWITCHING_PROTOCOLS, description = "JSON messages follow, both ways."))
)]
pub(crate) async fn open(State(link): State<Link>, upgrade: WebSocketUpgrade) -> Response {
    // An error means that the viewer has gone, which needs no report.
    upgrade
        .max_message_size(MOST_BYTES)
        .max_frame_size(MOST_BYTES)
        .on_upgrade(async move |socket| drop(serve(socket, Ticket::new(link.seats())).await))
}

/// However the task ends, dropping this frees the seat.
struct Ticket {
    seats: Shared,
    key: u64,
    wake: Arc<Notify>,
}

impl Ticket {
    fn new(seats: Shared) -> Self {
        let wake = Arc::new(Notify::new());
        let mut all = seats.lock();
        (all.joined, all.has_news) = (all.joined + 1, true);
        let key = all.joined;
        all.occupants.insert(key, Occupant::new(wake.clone()));
        drop(all);
        // In case the run has already gone.
        wake.notify_one();
        Self { seats, key, wake }
    }

    fn hear(&self, text: &str) {
        let mut seats = self.seats.lock();
        let message = serde_json::from_str(text);
        seats.has_news |= !matches!(message, Ok(FromViewer::Controls { .. } | FromViewer::Alive));
        let Some(occupant) = seats.occupants.get_mut(&self.key) else { return };
        occupant.hear();
        match message {
            Ok(FromViewer::Take { object }) => occupant.wish = Some(object),
            Ok(FromViewer::Controls { controls }) => {
                if let Some(Err(fault)) = occupant.moves.as_mut().map(|moves| moves.add(controls)) {
                    occupant.refuse(&fault);
                }
            }
            Ok(FromViewer::HandBack) => (occupant.wish, occupant.moves) = (None, None),
            Ok(FromViewer::Leave) => {
                (occupant.wish, occupant.moves, occupant.vehicle) = (None, None, None)
            }
            Ok(FromViewer::Alive) => {}
            Err(error) => occupant.refuse(&Fault::new(
                format!("the message cannot be read: {error}"),
                "send an object such as {\"type\": \"take\", \"object\": \"Truck 1\"}",
            )),
        }
    }

    /// `None` once the run has gone.
    fn letters(&self) -> Option<impl Iterator<Item = Message> + use<>> {
        let mut seats = self.seats.lock();
        let letters = std::mem::take(&mut seats.occupants.get_mut(&self.key)?.letters);
        let messages = letters.into_iter().flatten().map(|it| Message::text(it.to_string()));
        (!seats.is_closed).then_some(messages)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.seats.lock().occupants.remove(&self.key);
    }
}

async fn serve(mut socket: WebSocket, ticket: Ticket) -> Result<(), axum::Error> {
    loop {
        tokio::select! {
            text = next_text(&mut socket) => match text {
                Some(text) => ticket.hear(&text),
                None => return Ok(()),
            },
            () = ticket.wake.notified() => {
                let Some(letters) = ticket.letters() else {
                    return socket.send(Message::Close(None)).await;
                };
                for letter in letters {
                    socket.send(letter).await?;
                }
            }
        }
    }
}
