//! How request handlers reach the world, which belongs to another thread.

use std::path::PathBuf;
use std::sync::mpsc::{self, TrySendError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;
use theatrum_core::World;
use theatrum_geo::Surface;
use tokio::sync::oneshot;

use crate::editing::{Host, Renewal};
use crate::failure::Failure;
use crate::seat;
use crate::stream::Subscriptions;

/// Requests that may wait for the gap between two frames.
const MOST_WAITING: usize = 1024;

/// To be called when the host has replaced its world, before the request is answered.
pub(crate) type Renew<'a> = dyn FnMut(&mut dyn Host, Renewal) + 'a;
pub(crate) type Errand = Box<dyn FnOnce(&mut dyn Host, &mut Renew<'_>) + Send>;

pub(crate) fn lock(surface: &Mutex<Surface>) -> MutexGuard<'_, Surface> {
    surface.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub(crate) struct Link {
    errands: mpsc::SyncSender<Errand>,
    surface: Arc<Mutex<Surface>>,
    folder: PathBuf,
    subscriptions: Subscriptions,
    seats: seat::Shared,
}

impl Link {
    pub fn new(
        surface: Arc<Mutex<Surface>>,
        folder: PathBuf,
        subscriptions: Subscriptions,
    ) -> (Self, mpsc::Receiver<Errand>) {
        let (errands, waiting) = mpsc::sync_channel(MOST_WAITING);
        (Self { errands, surface, folder, subscriptions, seats: seat::Shared::default() }, waiting)
    }

    pub fn surface(&self) -> Surface {
        lock(&self.surface).clone()
    }

    /// The scenario's folder.
    pub fn folder(&self) -> PathBuf {
        self.folder.clone()
    }

    pub fn subscriptions(&self) -> Subscriptions {
        self.subscriptions.clone()
    }

    pub fn seats(&self) -> seat::Shared {
        self.seats.clone()
    }

    /// Runs `work` between two frames. It holds up the next, so it should copy and not format.
    pub async fn with_world<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut World) -> R + Send + 'static,
    ) -> Result<R, Failure> {
        self.with_host(|host| work(host.world())).await
    }

    pub async fn with_host<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Host) -> R + Send + 'static,
    ) -> Result<R, Failure> {
        self.with_renewal(|host, _| work(host)).await
    }

    pub async fn with_renewal<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn Host, &mut Renew<'_>) -> R + Send + 'static,
    ) -> Result<R, Failure> {
        let ended =
            || Failure::new(StatusCode::SERVICE_UNAVAILABLE, "the run has ended", "start another");
        let (reply, answer) = oneshot::channel();
        match self
            .errands
            .try_send(Box::new(move |host, renew| drop(reply.send(work(host, renew)))))
        {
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
