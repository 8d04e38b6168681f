//! `POST /uploads/{name}`: keeping a file beside the scenario, so that it can be imported.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::pin::Pin;

use axum::Json;
use axum::body::{Body, HttpBody};
use axum::extract::{self, State};
use axum::http::StatusCode;
use serde::Serialize;
use theatrum_geo::ElevationFiles;
use utoipa::ToSchema;

use crate::failure::Failure;
use crate::link::Link;

const FOLDER: &str = "uploads";
const MOST_BYTES: u64 = 1 << 30;

/// A file has been kept.
#[derive(Serialize, ToSchema)]
pub(super) struct Upload {
    /// Its path within the scenario's folder, for the `import` command.
    file: String,
    /// Whether it holds elevations, and not objects.
    is_terrain: bool,
}

/// Keeps an elevation file, or one that can be imported, in the scenario's folder.
#[utoipa::path(
    post,
    path = "/api/v1/uploads/{name}",
    operation_id = "uploadFile",
    tag = "editing",
    params(("name" = String, Path, description = "The file's name, with no folder.")),
    request_body(content = String, content_type = "application/octet-stream"),
    responses(
        (status = OK, description = "It is kept, and no other file was replaced.", body = Upload),
        (status = BAD_REQUEST, description = "It is of no use, and is not kept.", body = Failure),
        (status = PAYLOAD_TOO_LARGE, description = "It is over 1 GiB.", body = Failure),
    )
)]
pub(super) async fn keep(
    State(link): State<Link>,
    extract::Path(name): extract::Path<String>,
    body: Body,
) -> Result<Json<Upload>, Failure> {
    let is_odd = |letter: char| letter.is_control() || "/\\:".contains(letter);
    if name.starts_with('.') || name.contains(is_odd) {
        let remedy = "give a name with no folder, and no dot at its start";
        return Err(refused(format!("{name:?} is not a plain file name"), remedy));
    }
    if let Some(reason) = link.with_host(|host| host.status().read_only).await? {
        return Err(refused(reason, "open a scenario with `theatrum edit`"));
    }
    let folder = link.folder();
    // It has its own name from the start, since that says where an SRTM tile is.
    let hall =
        tempfile::Builder::new().prefix(".upload").tempdir_in(&folder).map_err(unwritable)?;
    let draft = hall.path().join(&name);
    receive(body, File::create_new(&draft).map_err(unwritable)?).await?;
    let kept = tokio::task::spawn_blocking(move || {
        let is_terrain = ElevationFiles::recognises(&draft);
        if !is_terrain && !theatrum_data::import::recognises(&draft) {
            return Err(refused(
                format!("{name:?} holds neither elevations nor objects that can be imported"),
                "give GeoJSON, KML, KMZ, GPX, MSDL, CSV, GeoTIFF, HGT or DTED",
            ));
        }
        let file = settle(&draft, &name, &folder).map_err(unwritable)?;
        Ok(Json(Upload { file, is_terrain }))
    });
    kept.await.map_err(|error| unwritable(error.into()))?
}

async fn receive(mut body: Body, mut file: File) -> Result<(), Failure> {
    let mut length = 0;
    while length + body.size_hint().lower() <= MOST_BYTES {
        let frame = std::future::poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await;
        let broken = |error| refused(format!("the upload broke off: {error}"), "send it again");
        let Some(frame) = frame.transpose().map_err(broken)? else { return Ok(()) };
        let bytes = frame.into_data().unwrap_or_default();
        length += bytes.len() as u64;
        file.write_all(&bytes).map_err(unwritable)?;
    }
    Err(Failure::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        "the file is past the limit of 1 GiB for an upload",
        "copy it into the scenario's folder, and name it in the scenario's text",
    ))
}

/// A different file of the same name is left alone, and this one goes into a numbered folder.
fn settle(draft: &Path, name: &str, folder: &Path) -> io::Result<String> {
    let numbered = (2..).map(|number| format!("{FOLDER}/{number}"));
    for inner in std::iter::once(FOLDER.to_owned()).chain(numbered) {
        let (shelf, path) = (folder.join(&inner), format!("{inner}/{name}"));
        fs::create_dir_all(&shelf)?;
        if !shelf.canonicalize()?.starts_with(folder.canonicalize()?) {
            return Err(io::Error::other(format!("{inner} is a link to somewhere outside it")));
        }
        let target = shelf.join(name);
        match File::create_new(&target) {
            Ok(_) => return fs::rename(draft, &target).map(|()| path),
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            Err(_) if !target.is_symlink() && is_copy(draft, &target)? => return Ok(path),
            Err(_) => {}
        }
    }
    unreachable!("the numbers do not end")
}

fn is_copy(one: &Path, other: &Path) -> io::Result<bool> {
    if !other.is_file() || one.metadata()?.len() != other.metadata()?.len() {
        return Ok(false);
    }
    let (mut one, mut other) =
        (BufReader::new(File::open(one)?), BufReader::new(File::open(other)?));
    loop {
        let (these, those) = (one.fill_buf()?, other.fill_buf()?);
        let length = these.len().min(those.len());
        if length == 0 || these[..length] != those[..length] {
            return Ok(length == 0);
        }
        one.consume(length);
        other.consume(length);
    }
}

fn refused(cause: String, remedy: &str) -> Failure {
    Failure::new(StatusCode::BAD_REQUEST, cause, remedy)
}

fn unwritable(error: io::Error) -> Failure {
    Failure::new(
        StatusCode::INTERNAL_SERVER_ERROR,
        format!("cannot keep the file in the scenario's folder: {error}"),
        "check that the folder can be written, and that its disk has room",
    )
}
