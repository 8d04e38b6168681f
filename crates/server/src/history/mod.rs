//! A run's past over HTTP: its timeline, its kept branches and its debrief.

mod ghosts;
mod travel;

use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use serde::{Serialize, Serializer};
use theatrum_core::Fault;
use theatrum_record::{Bookmark, Debrief, DebriefReport, Mark, ObjectHistory};
pub use travel::Travel;
use utoipa::{OpenApi, ToSchema};

use crate::failure::Failure;
use crate::link::Link;

/// The times that can be reached. All are simulated seconds since the start.
#[derive(Clone, Default, Serialize, ToSchema)]
#[schema(as = Span)]
pub struct Timeline {
    /// Whether this is a recording, and not a live run.
    pub is_replay: bool,
    /// The earliest time that can be reached now.
    pub start: f64,
    /// A replay's end, or a live run's present.
    pub end: f64,
    /// The present.
    pub time: f64,
    /// Why it cannot be rewound, if it cannot.
    #[serde(serialize_with = "as_failure")]
    #[schema(value_type = Option<Failure>)]
    pub refusal: Option<Fault>,
    /// What the user should know, such as that a recording is cut off.
    pub note: Option<String>,
    /// The times that have been named.
    pub bookmarks: Vec<Bookmark>,
    /// The branch that is running. The original is 1.
    pub branch: u32,
    /// The kept ones, the latest last.
    pub branches: Vec<Branch>,
    /// The bytes that rewinding uses, and its budget.
    #[schema(value_type = Vec<u64>)]
    pub memory: (u64, u64),
}

/// What a rewind left behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct Branch {
    /// From 1, the original.
    pub number: u32,
    /// Where it forked.
    pub from: f64,
    /// The earliest time that can be reached on it.
    pub start: f64,
    /// Where it was left.
    pub end: f64,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Timeline)]
struct Marked {
    #[serde(flatten)]
    timeline: Timeline,
    /// At most 300 of the events that matter most.
    marks: Vec<Mark>,
}

fn as_failure<S: Serializer>(fault: &Option<Fault>, serializer: S) -> Result<S::Ok, S::Error> {
    fault.as_ref().map(|fault| Failure::of(StatusCode::BAD_REQUEST, fault)).serialize(serializer)
}

#[derive(OpenApi)]
#[openapi(paths(timeline, report, history, ghosts::list))]
pub(crate) struct Api;

pub(crate) fn routes() -> Router<Link> {
    Router::new()
        .route("/api/v1/timeline", get(timeline))
        .route("/api/v1/debrief", get(report))
        .route("/api/v1/debrief/objects/{id}", get(history))
        .route("/api/v1/ghosts/{branch}", get(ghosts::list))
}

/// Tells which times can be reached, with bookmarks, branches and event marks.
#[utoipa::path(
    get,
    path = "/api/v1/timeline",
    operation_id = "getTimeline",
    tag = "history",
    responses((status = OK, description = "The timeline.", body = Marked))
)]
async fn timeline(State(link): State<Link>) -> Result<Json<Marked>, Failure> {
    let (timeline, debrief) = link.with_host(|host| (host.timeline(), host.debrief())).await?;
    let marks = debrief.lock().unwrap_or_else(PoisonError::into_inner).marks();
    Ok(Json(Marked { timeline, marks }))
}

/// Gives each force's strength over time, and who detected and who hit whom.
#[utoipa::path(
    get,
    path = "/api/v1/debrief",
    operation_id = "getDebrief",
    tag = "history",
    responses((status = OK, description = "A live run so far, or a whole recording.", body = DebriefReport))
)]
async fn report(State(link): State<Link>) -> Result<Json<DebriefReport>, Failure> {
    study(link.with_host(|host| host.debrief()).await?, Debrief::report).await.map(Json)
}

/// Gives all that happened to one object, even if it has been removed.
#[utoipa::path(
    get,
    path = "/api/v1/debrief/objects/{id}",
    operation_id = "getObjectHistory",
    tag = "history",
    params(("id" = String, Path, description = "A UUID or a name.")),
    responses(
        (status = OK, description = "Its events.", body = ObjectHistory),
        (status = NOT_FOUND, description = "No such object has taken part.", body = Failure),
    )
)]
async fn history(
    State(link): State<Link>,
    Path(id): Path<String>,
) -> Result<Json<ObjectHistory>, Failure> {
    let debrief = link.with_host(|host| host.debrief()).await?;
    let history = study(debrief, move |debrief| debrief.history(&id)).await?;
    history.map(Json).map_err(|fault| Failure::of(StatusCode::NOT_FOUND, &fault))
}

/// Works on a clone and on another thread, so that neither frames nor streams wait.
async fn study<R: Send + 'static>(
    debrief: Arc<Mutex<Debrief>>,
    work: impl FnOnce(&Debrief) -> R + Send + 'static,
) -> Result<R, Failure> {
    let studied = tokio::task::spawn_blocking(move || {
        let clone = debrief.lock().unwrap_or_else(PoisonError::into_inner).clone();
        work(&clone)
    });
    studied.await.map_err(|_| {
        Failure::new(StatusCode::SERVICE_UNAVAILABLE, "the run has ended", "start another")
    })
}
