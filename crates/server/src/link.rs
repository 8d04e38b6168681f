//! How request handlers reach the world, which belongs to another thread.

use std::path::PathBuf;
use std::sync::mpsc::{self, TrySendError};

use axum::http::StatusCode;
use theatrum_core::World;
use theatrum_geo::Surface;
use tokio::sync::oneshot;

use crate::failure::Failure;
use crate::stream::Subscriptions;

/// Requests that may wait for the gap between two frames.
const MOST_WAITING: usize = 1024;

pub(crate) type Errand = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Clone)]
pub(crate) struct Link {
    errands: mpsc::SyncSender<Errand>,
    surface: Surface,
    folder: PathBuf,
    subscriptions: Subscriptions,
}

impl Link {
    pub fn new(
        surface: Surface,
        folder: PathBuf,
        subscriptions: Subscriptions,
    ) -> (Self, mpsc::Receiver<Errand>) {
        let (errands, waiting) = mpsc::sync_channel(MOST_WAITING);
        (Self { errands, surface, folder, subscriptions }, waiting)
    }

    pub fn surface(&self) -> Surface {
        self.surface.clone()
    }

    /// The scenario's folder.
    pub fn folder(&self) -> PathBuf {
        self.folder.clone()
    }

    pub fn subscriptions(&self) -> Subscriptions {
        self.subscriptions.clone()
    }

    /// Runs `work` between two frames. It holds up the next, so it should copy and not format.
    pub async fn with_world<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut World) -> R + Send + 'static,
    ) -> Result<R, Failure> {
        let ended =
            || Failure::new(StatusCode::SERVICE_UNAVAILABLE, "the run has ended", "start another");
        let (reply, answer) = oneshot::channel();
        match self.errands.try_send(Box::new(move |world| drop(reply.send(work(world))))) {
            Ok(()) => answer.await.map_err(|_| ended()),
            Err(TrySendError::Full(_)) => Err(Failure::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "too many requests are waiting",
                "try again shortly",
            )),
            Err(TrySendError::Disconnected(_)) => Err(ended()),
        }
    }
}
