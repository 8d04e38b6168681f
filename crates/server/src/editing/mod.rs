//! Editing over HTTP. The scenario's text belongs to whoever runs the world, the [`Host`].

mod edit;
pub(crate) mod schema;
mod uploads;

use std::sync::{Arc, Mutex};

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
pub use edit::Edit;
use serde::Serialize;
use theatrum_core::value::Table;
use theatrum_core::{Command, Fault, Handle, World, WorldView};
use theatrum_record::Debrief;
use utoipa::{OpenApi, ToSchema};

use crate::failure::Failure;
use crate::history::{Timeline, Travel};
use crate::link::Link;

/// Owns a world, and the text that it came from.
pub trait Host {
    /// The world that is running.
    fn world(&mut self) -> &mut World;
    /// The metres from its camera within which a 3D view shows objects.
    fn visual_radius(&self) -> f64;
    /// Applies a command that belongs to the run, and not to the text.
    fn command(&mut self, command: Command) -> Result<Option<Handle>, Fault>;
    /// Makes an edit. One that is refused changes nothing.
    fn edit(&mut self, edit: Edit) -> Result<Outcome, Refusal>;
    /// How the text stands.
    fn status(&self) -> Status;
    /// The whole text.
    fn text(&self) -> Result<String, Fault>;
    /// What the text says of the object with this name or UUID.
    fn entry(&self, object: &str) -> Result<Entry, Fault>;
    /// Moves to another time, or changes the bookmarks. What is refused changes nothing.
    fn travel(&mut self, travel: Travel) -> Result<Option<Renewal>, Fault>;
    /// The times that can be reached.
    fn timeline(&self) -> Timeline;
    /// A kept branch's world, brought as near the present time as 50 ms of work allows.
    fn ghosts(&mut self, branch: u32) -> Result<&WorldView, Fault>;
    /// What has happened: in a live run so far, and in a replay from end to end.
    fn debrief(&self) -> Arc<Mutex<Debrief>>;
}

/// What an edit did.
#[derive(Default)]
pub struct Outcome {
    /// The object that it concerned, if that is in the world.
    pub object: Option<Handle>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// Whether the world is now another.
    pub renewal: Option<Renewal>,
}

/// A way in which one world takes the place of another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Renewal {
    /// No frame had run, and the ground is the same.
    Reloaded,
    /// It is a new run.
    Restarted,
    /// It is the same run at another time.
    Moved,
}

/// Why an edit was not made.
pub enum Refusal {
    /// It is at fault.
    Faulty(Fault),
    /// It would overwrite a file, and may be sent again with leave to.
    Conflict(Fault),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Faulty(fault)
    }
}

/// How the scenario's text stands.
#[derive(Default, Serialize, ToSchema)]
#[schema(as = Scenario)]
pub struct Status {
    /// Why it cannot be edited, if it cannot.
    pub read_only: Option<String>,
    /// The name of its file, once it has one.
    pub file: Option<String>,
    /// The folder in which it is saved.
    pub folder: String,
    /// Whether the text differs from what was loaded or last saved.
    pub is_unsaved: bool,
    /// Whether the run was opened by `theatrum edit`.
    pub is_for_editing: bool,
    /// Whether the run has reached its end, and waits for a restart.
    pub has_ended: bool,
    /// What `undo` would undo.
    pub undo: Option<String>,
    /// What `redo` would do again.
    pub redo: Option<String>,
    /// Rises with each change of the text.
    pub revision: u64,
    /// The run's length in simulated seconds, if it has one.
    pub duration: Option<f64>,
}

/// What the scenario's text says of one object.
#[derive(Default, Serialize, ToSchema)]
pub struct Entry {
    /// `listed`, `member` (made by a unit's template), `ground`, `run` or `remote`.
    pub origin: &'static str,
    /// The list that has it, such as `entity`.
    pub list: Option<&'static str>,
    /// Its keys, as they are written.
    #[schema(value_type = Object)]
    pub keys: Table,
    /// Its TOML.
    pub text: Option<String>,
}

#[derive(OpenApi)]
#[openapi(paths(status, text, entry, uploads::keep))]
pub(crate) struct Api;

pub(crate) fn routes() -> Router<Link> {
    Router::new()
        .route("/api/v1/scenario", get(status))
        .route("/api/v1/scenario/text", get(text))
        .route("/api/v1/scenario/objects/{id}", get(entry))
        .route("/api/v1/uploads/{name}", post(uploads::keep))
}

/// Tells how the scenario's text stands.
#[utoipa::path(
    get,
    path = "/api/v1/scenario",
    operation_id = "getScenario",
    tag = "editing",
    responses((status = OK, description = "Its file and its history.", body = Status))
)]
async fn status(State(link): State<Link>) -> Result<Json<Status>, Failure> {
    link.with_host(|host| host.status()).await.map(Json)
}

/// Gives the scenario's text, with all edits.
#[utoipa::path(
    get,
    path = "/api/v1/scenario/text",
    operation_id = "getScenarioText",
    tag = "editing",
    responses(
        (status = OK, description = "TOML.", body = String, content_type = "text/plain"),
        (status = NOT_FOUND, description = "This run has no text to edit.", body = Failure),
    )
)]
async fn text(State(link): State<Link>) -> Result<String, Failure> {
    let text = link.with_host(|host| host.text()).await?;
    text.map_err(|fault| Failure::of(StatusCode::NOT_FOUND, &fault))
}

/// Gives what the scenario's text says of an object.
#[utoipa::path(
    get,
    path = "/api/v1/scenario/objects/{id}",
    operation_id = "getScenarioEntry",
    tag = "editing",
    params(("id" = String, Path, description = "A UUID or a name.")),
    responses(
        (status = OK, description = "Where it comes from, and its keys.", body = Entry),
        (status = NOT_FOUND, description = "There is no such object.", body = Failure),
    )
)]
async fn entry(State(link): State<Link>, Path(id): Path<String>) -> Result<Json<Entry>, Failure> {
    let entry = link.with_host(move |host| host.entry(&id)).await?;
    entry.map(Json).map_err(|fault| Failure::of(StatusCode::NOT_FOUND, &fault))
}
