//! The pictures behind the logo and the menus: the user's, or else the shipped ones.

use std::borrow::Cow;
use std::fs;
use std::path::PathBuf;

use axum::Json;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use super::LANE;
use crate::failure::Failure;

/// The viewer's `pictures` script renders them.
const SHIPPED: [&[u8]; 4] = [
    include_bytes!("pictures/jets.jpg"),
    include_bytes!("pictures/valley.jpg"),
    include_bytes!("pictures/port.jpg"),
    include_bytes!("pictures/bay.jpg"),
];
const CONTENT_TYPES: [(&str, &str); 4] =
    [("jpg", "image/jpeg"), ("jpeg", "image/jpeg"), ("png", "image/png"), ("webp", "image/webp")];
const MOST_BYTES: u64 = 32 << 20;
const MOST_LOOKED_AT: usize = 1000;

/// The pictures that are shown in turn.
#[derive(Serialize, ToSchema)]
pub(super) struct Pictures {
    /// They are numbered from 0.
    count: usize,
    /// Where the user's own go.
    folder: Option<String>,
}

fn folder() -> Option<PathBuf> {
    Some(super::menus::FILE.path()?.with_file_name("pictures"))
}

/// In the order of their names.
fn own() -> Vec<(PathBuf, &'static str)> {
    let entries = folder().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let picture = |entry: fs::DirEntry| {
        let (path, about) = (entry.path(), entry.metadata().ok()?);
        let ending = path.extension()?;
        let (_, kind) =
            CONTENT_TYPES.iter().find(|(known, _)| ending.eq_ignore_ascii_case(known))?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        // A link is not a file here, so nothing outside the folder is served.
        (about.is_file() && about.len() <= MOST_BYTES && !is_hidden).then_some((path, *kind))
    };
    let mut all: Vec<_> = entries.take(MOST_LOOKED_AT).filter_map(picture).collect();
    all.sort();
    all
}

fn find(number: usize) -> Option<(&'static str, Cow<'static, [u8]>)> {
    let own = own();
    if own.is_empty() {
        return Some(("image/jpeg", Cow::Borrowed(*SHIPPED.get(number)?)));
    }
    let (file, kind) = own.get(number)?;
    Some((kind, fs::read(file).ok()?.into()))
}

/// Counts the pictures of the logo screen.
#[utoipa::path(
    get,
    path = "/api/v1/pictures",
    operation_id = "getPictures",
    tag = "screens",
    responses((status = OK, description = "How many there are.", body = Pictures))
)]
pub(super) async fn list() -> Result<Json<Pictures>, Failure> {
    let own = LANE.run(own).await?.len();
    let folder = folder().map(|folder| folder.display().to_string());
    Ok(Json(Pictures { count: if own == 0 { SHIPPED.len() } else { own }, folder }))
}

/// Gives one of them.
#[utoipa::path(
    get,
    path = "/api/v1/pictures/{number}",
    operation_id = "getPicture",
    tag = "screens",
    params(("number" = usize, Path, description = "From 0.")),
    responses(
        (status = OK, description = "The picture.", content_type = "image/*"),
        (status = NOT_FOUND, description = "There is no such picture.", body = Failure),
    )
)]
pub(super) async fn one(Path(number): Path<usize>) -> Result<impl IntoResponse, Failure> {
    let (kind, bytes) = LANE.run(move || find(number)).await?.ok_or_else(|| {
        let remedy = "give a number below the `count` of /api/v1/pictures";
        Failure::new(StatusCode::NOT_FOUND, format!("there is no picture {number}"), remedy)
    })?;
    Ok(([(header::CONTENT_TYPE, kind)], bytes))
}
