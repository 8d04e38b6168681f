//! Which handler answers which path.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use utoipa::OpenApi;

use crate::guard::{self, Guard};
use crate::link::Link;
use crate::{
    commands, editing, failure, history, input, network, objects, pages, relief, stream, view,
};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Theatrum",
        description = "Reads and commands a running simulation.",
        version = "1"
    ),
    paths(
        objects::list,
        objects::one,
        commands::apply,
        network::status,
        relief::tile,
        stream::socket::open
    )
)]
struct Api;

pub(crate) fn router(link: Link, guard: Arc<Guard>) -> Router {
    Router::new()
        .route("/api/v1/objects", get(objects::list))
        .route("/api/v1/objects/{id}", get(objects::one))
        .route(
            "/api/v1/commands",
            post(commands::apply).layer(DefaultBodyLimit::max(commands::MOST_BYTES)),
        )
        .route("/api/v1/network", get(network::status))
        .route("/api/v1/relief/{z}/{x}/{y}", get(relief::tile))
        .route("/api/v1/stream", get(stream::socket::open))
        .route(
            "/api/v1/openapi.json",
            get(async || {
                Json(
                    Api::openapi()
                        .merge_from(view::Api::openapi())
                        .merge_from(editing::Api::openapi())
                        .merge_from(input::Api::openapi())
                        .merge_from(history::Api::openapi()),
                )
            }),
        )
        .merge(view::routes())
        .merge(editing::routes())
        .merge(input::routes())
        .merge(history::routes())
        .fallback(get(pages::file))
        .layer(middleware::map_response(failure::explain))
        .layer(middleware::from_fn_with_state(guard, guard::admit))
        .with_state(link)
}
