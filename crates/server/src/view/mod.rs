//! The routes that exist for drawing: the ground, what can be seen and known, and the user's visuals.

mod definitions;
mod fan;
mod folder;
mod ground;
mod heights;
mod knowledge;
mod lane;
mod query;
mod sight;
mod visuals;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::get;
pub(crate) use lane::Lane;
use utoipa::OpenApi;

use crate::link::Link;

#[derive(OpenApi)]
#[openapi(paths(
    heights::tile,
    ground::at,
    sight::from,
    knowledge::of,
    definitions::list,
    visuals::read,
    visuals::save,
    visuals::file
))]
pub(crate) struct Api;

pub(crate) fn routes() -> Router<Link> {
    let visuals = get(visuals::read).put(visuals::save);
    Router::new()
        .route("/api/v1/heights/{z}/{x}/{y}", get(heights::tile))
        .route("/api/v1/ground", get(ground::at))
        .route("/api/v1/sight", get(sight::from))
        .route("/api/v1/knowledge/{force}", get(knowledge::of))
        .route("/api/v1/definitions", get(definitions::list))
        .route("/api/v1/visuals", visuals.layer(DefaultBodyLimit::max(visuals::MOST_BYTES)))
        .route("/api/v1/files/{*path}", get(visuals::file))
}
