//! `GET /library`.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use super::LANE;
use crate::failure::Failure;
use crate::site::Hall;

/// What `load` can open.
#[derive(Default, Serialize, ToSchema)]
pub struct Library {
    /// The working folder.
    pub folder: String,
    /// The folder's, and then the archives'.
    pub scenarios: Vec<Listed>,
    /// The newest is first.
    pub recordings: Vec<Recorded>,
    /// Whether the folder holds more than was looked at.
    pub is_partial: bool,
}

/// A scenario.
#[derive(Serialize, ToSchema)]
pub struct Listed {
    /// What to give `load`.
    pub file: String,
    /// Its own, or else its file's.
    pub name: String,
    /// Its own, or else the first sentence of its opening comment.
    pub description: String,
    /// Whether it is in an archive, and not a file in the folder.
    pub is_in_archive: bool,
}

/// A file that tells of an earlier run.
#[derive(Serialize, ToSchema)]
pub struct Recorded {
    /// What to give `load`.
    pub file: String,
    /// `recording`, `checkpoint`, `capture` or `tacview`.
    pub kind: &'static str,
    /// Its size.
    pub bytes: u64,
    /// When it was last written, in seconds since 1970.
    pub modified: u64,
}

/// Lists the scenarios and recordings in the working folder and the archives.
#[utoipa::path(
    get,
    path = "/api/v1/library",
    operation_id = "getLibrary",
    tag = "screens",
    responses((status = OK, description = "What can be opened.", body = Library))
)]
pub(super) async fn list(State(hall): State<Arc<Hall>>) -> Result<Json<Library>, Failure> {
    LANE.run(move || (hall.offers.library)()).await.map(Json)
}
