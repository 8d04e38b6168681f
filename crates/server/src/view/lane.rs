//! Turns on the server's one thread for slow work.

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use crate::failure::Failure;

/// One sort of slow work. Only one job of each sort is queued at a time, so the sorts take turns,
/// and a request that is given up while it waits costs nothing.
pub(crate) struct Lane(Semaphore);

impl Lane {
    pub const fn new() -> Self {
        Self(Semaphore::const_new(1))
    }

    pub async fn run<R: Send + 'static>(
        &'static self,
        work: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R, Failure> {
        let turn = self.0.acquire().await;
        let done = tokio::task::spawn_blocking(move || (work(), drop(turn)).0).await;
        done.map_err(|error| {
            Failure::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string(), "try again")
        })
    }
}
