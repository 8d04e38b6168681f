//! One viewer's WebSocket.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde::Deserialize;
use theatrum_geo::Bounds;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use super::Subscriptions;
use super::changes::Known;
use super::letter::Letter;
use super::publisher::Latest;
use super::snapshot::ClockState;
use crate::link::Link;
use crate::sockets::next_text;

const MOST_UNACKNOWLEDGED: u32 = 2;
const BYTES_A_SECOND: f64 = 4e6;
/// How far ahead of that rate the messages of one update may get.
const BURST: Duration = Duration::from_millis(50);
/// How often objects out of view are brought up to date.
const OUT_OF_VIEW_PERIOD: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum FromViewer {
    Ack,
    View { bounds: Option<Bounds> },
    Want(Wants),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wants {
    contacts: bool,
    joints: bool,
    touches: bool,
    rays: bool,
}

/// Opens the state stream, a WebSocket.
#[utoipa::path(
    get,
    path = "/api/v1/stream",
    operation_id = "openStream",
    tag = "map",
    responses((status = SWITCHING_PROTOCOLS, description = "JSON descriptions and binary frames follow."))
)]
pub(crate) async fn open(State(link): State<Link>, upgrade: WebSocketUpgrade) -> Response {
    // An error means that the viewer has gone, which needs no report.
    upgrade
        .max_message_size(4096)
        .max_frame_size(4096)
        .on_upgrade(async move |socket| drop(feed(socket, link.subscriptions()).await))
}

async fn feed(mut socket: WebSocket, subscriptions: Subscriptions) -> Result<(), axum::Error> {
    let mut latest = subscriptions.subscribe();
    let mut hello = subscriptions.hello();
    socket.send(Message::text(&*hello)).await?;
    let (mut known, mut view, mut wanted_contacts) = (Known::default(), None, None);
    let mut wanted_workings = [None, None, None];
    let (mut unacknowledged, mut has_news) = (0_u32, true);
    let (mut next_send, mut next_whole) = (Instant::now(), Instant::now());
    loop {
        let ended = has_ended(&latest);
        let may_send =
            ended || (unacknowledged < MOST_UNACKNOWLEDGED && (has_news || known.is_behind));
        let send_at = if ended {
            Instant::now()
        } else if has_news {
            next_send
        } else {
            next_send.max(next_whole)
        };
        tokio::select! {
            text = next_text(&mut socket) => match text {
                None => return Ok(()),
                Some(text) => match serde_json::from_str(&text) {
                    Ok(FromViewer::Ack) => unacknowledged = unacknowledged.saturating_sub(1),
                    Ok(FromViewer::View { bounds }) => (view, has_news) = (bounds, true),
                    Ok(FromViewer::Want(Wants { contacts, joints, touches, rays })) => {
                        wanted_workings = subscriptions.want_workings([joints, touches, rays]);
                        wanted_contacts = contacts.then(|| subscriptions.want_contacts());
                        has_news = true;
                    }
                    Err(_) => {}
                },
            },
            Ok(()) = latest.changed() => has_news = true,
            () = sleep_until(send_at), if may_send => {
                has_news = false;
                let Some(snapshot) = latest.borrow_and_update().clone() else { continue };
                if !Arc::ptr_eq(&hello, &snapshot.hello) {
                    (hello, known) = (snapshot.hello.clone(), Known::default());
                    socket.send(Message::text(&*hello)).await?;
                }
                let (now, ended) = (Instant::now(), snapshot.clock.state == ClockState::Ended);
                let whole = ended || now >= next_whole;
                if whole {
                    next_whole = now + OUT_OF_VIEW_PERIOD;
                }
                let (view, wanted) = (view.filter(|_| !whole), wanted_workings.each_ref().map(Option::is_some));
                let letters = known.update(&snapshot, view, wanted_contacts.is_some(), wanted);
                drop(snapshot);
                has_news = known.has_backlog();
                unacknowledged += u32::from(!letters.is_empty());
                next_send = send(letters, &mut socket, &latest).await?;
                if ended {
                    return close(socket).await;
                }
            }
        }
    }
}

fn has_ended(latest: &watch::Receiver<Latest>) -> bool {
    latest.borrow().as_ref().is_some_and(|snapshot| snapshot.clock.state == ClockState::Ended)
}

/// Keeps to the stream's rate while the run lasts, and returns when more may be sent.
async fn send(
    letters: Vec<Letter>,
    socket: &mut WebSocket,
    latest: &watch::Receiver<Latest>,
) -> Result<Instant, axum::Error> {
    let mut due = Instant::now();
    for letter in letters {
        if due > Instant::now() + BURST && !has_ended(latest) {
            sleep_until(due).await;
        }
        // Time that a slow viewer has wasted is not made up for.
        let began = due.max(Instant::now());
        let message = letter.into_message();
        due = began
            + Duration::from_secs_f64(message.clone().into_data().len() as f64 / BYTES_A_SECOND);
        socket.send(message).await?;
        tokio::task::yield_now().await;
    }
    Ok(due)
}

/// Waits for the viewer's own close: hanging up on unread messages could lose it the last frame.
async fn close(mut socket: WebSocket) -> Result<(), axum::Error> {
    socket.send(Message::Close(None)).await?;
    while socket.recv().await.transpose()?.is_some() {}
    Ok(())
}
