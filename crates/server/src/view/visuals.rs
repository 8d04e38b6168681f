//! The user's visual definitions, scripts and models, which are kept beside the scenario.

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Serialize;
use theatrum_core::value::{Table, Value};
use utoipa::ToSchema;

use super::Lane;
use super::folder::{Folder, SETTINGS};
use crate::failure::Failure;
use crate::link::Link;

pub(super) const MOST_BYTES: usize = 1 << 20;
/// The version of `visuals.json`. A file that gives none is of the first.
const FORMAT: u64 = 1;

static LANE: Lane = Lane::new();

/// What the user has added to the viewer.
#[derive(Serialize, ToSchema)]
pub(super) struct Visuals {
    /// The content of the file, if there is one.
    text: Option<String>,
    /// Its name in the scenario's folder.
    file: &'static str,
    /// The URL of each `visuals/*.js` there, in order.
    scripts: Vec<String>,
}

impl Visuals {
    fn of(folder: &Folder) -> Result<Json<Self>, Failure> {
        let url = |path: &String| {
            let encoded: String = form_urlencoded::byte_serialize(path.as_bytes()).collect();
            format!("/api/v1/files/{}", encoded.replace('+', "%20").replace("%2F", "/"))
        };
        let scripts = folder.scripts().iter().map(url).collect();
        let text = folder.settings(MOST_BYTES as u64)?;
        check_stored(text.as_deref())?;
        Ok(Json(Self { text, file: SETTINGS, scripts }))
    }
}

fn check_format(table: &Table, status: StatusCode) -> Result<(), Failure> {
    match table.get("format").map(Value::as_u64) {
        None | Some(Some(FORMAT)) => Ok(()),
        Some(Some(format)) if format > FORMAT => Err(Failure::new(
            status,
            format!("{SETTINGS} is of format {format}, and this Theatrum reads format {FORMAT}"),
            "use a newer Theatrum, or move the file out of the scenario's folder",
        )),
        Some(_) => Err(Failure::new(
            status,
            format!("the `format` of {SETTINGS} is not a version"),
            format!("write \"format\": {FORMAT} in the file"),
        )),
    }
}

/// Text that is not JSON passes, so that the viewer can show it for mending.
fn check_stored(text: Option<&str>) -> Result<(), Failure> {
    let table = text.and_then(|text| serde_json::from_str(text).ok());
    check_format(&table.unwrap_or_default(), StatusCode::CONFLICT)
}

/// Adds the version if it is missing, and leaves the user's layout alone.
fn with_format(text: &[u8], table: &Table) -> Vec<u8> {
    let text = String::from_utf8_lossy(text);
    match text.split_once('{') {
        Some((before, rest)) if !table.contains_key("format") => {
            let indent = &rest[..rest.len() - rest.trim_start().len()];
            let comma = if table.is_empty() { "" } else { "," };
            format!("{before}{{{indent}\"format\": {FORMAT}{comma}{rest}").into_bytes()
        }
        _ => text.into_owned().into_bytes(),
    }
}

async fn with_folder<R: Send + 'static>(
    link: &Link,
    work: impl FnOnce(&Folder) -> Result<R, Failure> + Send + 'static,
) -> Result<R, Failure> {
    let path = link.folder();
    LANE.run(move || work(&Folder::open(&path)?)).await?
}

/// Reads the visual definitions that are kept beside the scenario.
#[utoipa::path(
    get,
    path = "/api/v1/visuals",
    operation_id = "getVisuals",
    tag = "visuals",
    responses(
        (status = OK, description = "The file and the scripts.", body = Visuals),
        (status = CONFLICT, description = "The file cannot be read, or is of a newer format.", body = Failure),
    )
)]
pub(super) async fn read(State(link): State<Link>) -> Result<Json<Visuals>, Failure> {
    with_folder(&link, Visuals::of).await
}

/// Replaces the visual definitions, atomically.
#[utoipa::path(
    put,
    path = "/api/v1/visuals",
    operation_id = "saveVisuals",
    tag = "visuals",
    request_body(content = Object, description = "The file's new content, which is saved as it is, with its `format`."),
    responses(
        (status = OK, description = "It is saved.", body = Visuals),
        (status = BAD_REQUEST, description = "It is not a JSON object of this format.", body = Failure),
        (status = CONFLICT, description = "The file cannot be written, or is of a newer format.", body = Failure),
        (status = PAYLOAD_TOO_LARGE, description = "It is over 1 MiB.", body = Failure),
    )
)]
pub(super) async fn save(
    State(link): State<Link>,
    text: Result<Bytes, BytesRejection>,
) -> Result<Json<Visuals>, Failure> {
    let text = text.map_err(|rejection| {
        Failure::unread(&rejection, "the file of visual definitions", MOST_BYTES, "make it smaller")
    })?;
    let table = serde_json::from_slice::<Table>(&text).map_err(|error| {
        let error = format!("the visual definitions are not a JSON object: {error}");
        Failure::new(StatusCode::BAD_REQUEST, error, "send the file's whole content as the body")
    })?;
    check_format(&table, StatusCode::BAD_REQUEST)?;
    let text = with_format(&text, &table);
    if text.len() > MOST_BYTES {
        let error = "with their `format`, the visual definitions are over 1 MiB";
        return Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, error, "make them smaller"));
    }
    with_folder(&link, move |folder| {
        // A file that cannot be read may be a newer one too.
        check_stored(folder.settings(MOST_BYTES as u64)?.as_deref())?;
        folder.save_settings(&text).and_then(|()| Visuals::of(folder))
    })
    .await
}

/// Reads a script, a model or a picture from under `visuals/` in the scenario's folder.
#[utoipa::path(
    get,
    path = "/api/v1/files/{path}",
    operation_id = "getFile",
    tag = "visuals",
    params(("path" = String, Path, description = "From the scenario's folder, such as `visuals/tank.glb`.")),
    responses(
        (status = OK, description = "The file.", content_type = "*/*"),
        (status = NOT_FOUND, description = "There is no such file that may be served.", body = Failure),
        (status = CONFLICT, description = "It cannot be read, or is over 128 MiB.", body = Failure),
    )
)]
pub(super) async fn file(
    State(link): State<Link>,
    Path(path): Path<String>,
) -> Result<impl IntoResponse, Failure> {
    let (content_type, bytes) = with_folder(&link, move |folder| folder.asset(&path)).await?;
    Ok(([(header::CONTENT_TYPE, content_type)], bytes))
}
