//! The user's input maps. The server reads and writes the files, and the viewer obeys them.

mod actions;
mod devices;
mod map;

use actions::{Action, CONTEXTS, Context};
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path};
use axum::http::StatusCode;
use axum::routing::{delete, get, put};
use axum::{Json, Router};
use devices::DEVICES;
use map::{Binding, Bound, Map, Ramps};
use serde::Serialize;
use theatrum_core::Fault;
use theatrum_data::read_settings;
use utoipa::{OpenApi, ToSchema};

use crate::failure::Failure;
use crate::user_files::{FileFault, Loaded};
use crate::view::Lane;

const MOST_BYTES: usize = 16 << 10;

static LANE: Lane = Lane::new();

#[derive(OpenApi)]
#[openapi(paths(list, bind, reset))]
pub(crate) struct Api;

/// They need no world.
pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new()
        .route("/api/v1/input", get(list))
        .route("/api/v1/input/{context}", delete(reset))
        .route(
            "/api/v1/input/{context}/{device}/{action}",
            put(bind).layer(DefaultBodyLimit::max(MOST_BYTES)),
        )
}

/// The map that is in use in one context.
#[derive(Serialize, ToSchema)]
struct InputMap {
    /// `aircraft`, `vehicle` or `screen`.
    context: &'static str,
    /// The user's file.
    file: Option<String>,
    /// While it has any, the shipped map is used.
    faults: Vec<FileFault>,
    /// Where this request has kept a copy of the file as it was.
    backup: Option<String>,
    /// All that can be bound.
    actions: Vec<Action>,
    ramps: Ramps,
    bound: Vec<Bound>,
}

impl InputMap {
    fn of(context: &Context, backup: Option<std::path::PathBuf>) -> Self {
        let Loaded { value, faults } = context.file.load(|table| Map::read(table, context));
        Self {
            context: context.name,
            file: context.file.path().map(|path| path.display().to_string()),
            faults,
            backup: backup.map(|path| path.display().to_string()),
            actions: context.actions().collect(),
            ramps: value.ramps,
            bound: value.bound,
        }
    }
}

fn named<T>(
    thing: &str,
    name: &str,
    known: impl Iterator<Item = (&'static str, T)>,
) -> Result<T, Failure> {
    let mut known: Vec<_> = known.collect();
    let found = known.iter().position(|(each, _)| *each == name).ok_or_else(|| {
        let fault = Fault::unknown(thing, name, known.iter().map(|(each, _)| each));
        Failure::of(StatusCode::NOT_FOUND, &fault)
    })?;
    Ok(known.swap_remove(found).1)
}

fn context_named(name: &str) -> Result<&'static Context, Failure> {
    named("context", name, CONTEXTS.iter().map(|context| (context.name, context)))
}

fn conflict(fault: Fault) -> Failure {
    Failure::of(StatusCode::CONFLICT, &fault)
}

/// Reads the input maps, and writes any that is missing from the shipped example.
#[utoipa::path(
    get,
    path = "/api/v1/input",
    operation_id = "listInputMaps",
    tag = "input",
    responses((status = OK, description = "One for each context.", body = Vec<InputMap>))
)]
async fn list() -> Result<Json<Vec<InputMap>>, Failure> {
    LANE.run(|| Json(CONTEXTS.iter().map(|context| InputMap::of(context, None)).collect())).await
}

/// Binds one action on one device, and leaves the rest of the file as it is written.
#[utoipa::path(
    put,
    path = "/api/v1/input/{context}/{device}/{action}",
    operation_id = "bindAction",
    tag = "input",
    params(
        ("context" = String, Path, description = "`aircraft`, `vehicle` or `screen`."),
        ("device" = String, Path, description = "`keyboard`, `mouse`, `gamepad` or `joystick`."),
        ("action" = String, Path, description = "Such as `gear`."),
    ),
    request_body = Vec<Binding>,
    responses(
        (status = OK, description = "It is saved.", body = InputMap),
        (status = BAD_REQUEST, description = "A binding is at fault.", body = Failure),
        (status = NOT_FOUND, description = "There is no such context, device or action.", body = Failure),
        (status = CONFLICT, description = "The file has a fault, or cannot be written.", body = Failure),
        (status = PAYLOAD_TOO_LARGE, description = "It is over 16 KiB.", body = Failure),
    )
)]
async fn bind(
    Path((context, device, action)): Path<(String, String, String)>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<InputMap>, Failure> {
    let body = body.map_err(|rejection| {
        Failure::unread(&rejection, "the list of bindings", MOST_BYTES, "send fewer")
    })?;
    let context = context_named(&context)?;
    let device = named("device", &device, DEVICES.into_iter().zip(DEVICES))?;
    let action = named("action", &action, context.actions().map(|action| (action.name, action)))?;
    let bindings = serde_json::from_slice(&body)
        .map_err(|error| {
            Fault::new(format!("the body is not JSON: {error}"), "send a list such as [\"G\"]")
        })
        .and_then(|written| map::read_bindings(&written, device, action))
        .map_err(|fault| Failure::of(StatusCode::BAD_REQUEST, &fault))?;
    let work = move || {
        let is_sound =
            |text: &String| read_settings("", text, |table| Map::read(table, context)).is_ok();
        let old = context.file.text().ok().filter(is_sound).ok_or_else(|| {
            Fault::new(
                format!("{} has a fault, so it is left as it is", context.file.name),
                "mend it, or reset it to the shipped map, which keeps a copy",
            )
        })?;
        let new = map::rebound(&old, (device, action.name), &bindings).filter(is_sound);
        let new = new.ok_or_else(|| {
            Fault::new(
                format!("{} cannot be changed in the way that it is laid out", context.file.name),
                "make the change in an editor",
            )
        })?;
        if new.len() as u64 > crate::user_files::MOST_BYTES {
            let cause = format!("{} would be past the limit of 1 MiB", context.file.name);
            return Err(Fault::new(cause, "shorten it in an editor"));
        }
        // Comments inside the action's own value go with it.
        let is_loss = new.matches('#').count() < old.matches('#').count();
        Ok(Json(InputMap::of(context, context.file.replace(&new, is_loss)?)))
    };
    LANE.run(work).await?.map_err(conflict)
}

/// Puts the shipped map back. A file that differs from it is kept beside it.
#[utoipa::path(
    delete,
    path = "/api/v1/input/{context}",
    operation_id = "resetInputMap",
    tag = "input",
    params(("context" = String, Path, description = "`aircraft`, `vehicle` or `screen`.")),
    responses(
        (status = OK, description = "The shipped map.", body = InputMap),
        (status = NOT_FOUND, description = "There is no such context.", body = Failure),
        (status = CONFLICT, description = "The file cannot be written.", body = Failure),
    )
)]
async fn reset(Path(context): Path<String>) -> Result<Json<InputMap>, Failure> {
    let context = context_named(&context)?;
    let work = move || {
        let backup = context.file.replace(context.file.shipped, true)?;
        Ok(Json(InputMap::of(context, backup)))
    };
    LANE.run(work).await?.map_err(conflict)
}
