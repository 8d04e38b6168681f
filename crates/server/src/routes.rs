//! Which handler answers which path.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use tower_service::Service;
use utoipa::OpenApi;

use crate::failure::Failure;
use crate::guard::{self, Guard};
use crate::link::Link;
use crate::site::Hall;
use crate::{
    commands, editing, failure, history, input, network, objects, pages, relief, screens, seat,
    stream, view,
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
        seat::socket::open,
        stream::socket::open
    )
)]
struct Api;

/// What is answered with or without a run. The rest goes to the run's own routes.
pub(crate) fn of_site(hall: Arc<Hall>, guard: Arc<Guard>) -> Router {
    Router::new()
        .route(
            "/api/v1/commands",
            post(commands::apply).layer(DefaultBodyLimit::max(commands::MOST_BYTES)),
        )
        .route(
            "/api/v1/openapi.json",
            get(async || {
                Json(
                    Api::openapi()
                        .merge_from(view::Api::openapi())
                        .merge_from(editing::Api::openapi())
                        .merge_from(input::Api::openapi())
                        .merge_from(history::Api::openapi())
                        .merge_from(screens::Api::openapi()),
                )
            }),
        )
        .merge(input::routes())
        .merge(screens::routes())
        .fallback(pass_on)
        .layer(middleware::map_response(failure::explain))
        .layer(middleware::from_fn_with_state(guard, guard::admit))
        .with_state(hall)
}

pub(crate) fn of_run(link: Link) -> Router {
    Router::new()
        .route("/api/v1/objects", get(objects::list))
        .route("/api/v1/objects/{id}", get(objects::one))
        .route("/api/v1/network", get(network::status))
        .route("/api/v1/relief/{z}/{x}/{y}", get(relief::tile))
        .route("/api/v1/seat", get(seat::socket::open))
        .route("/api/v1/stream", get(stream::socket::open))
        .merge(view::routes())
        .merge(editing::routes())
        .merge(history::routes())
        .fallback(get(pages::file))
        .with_state(link)
}

async fn pass_on(State(hall): State<Arc<Hall>>, request: Request) -> Result<Response, Failure> {
    if !request.uri().path().starts_with("/api/v1/") {
        return Ok(get(pages::file).call(request).await.into_response());
    }
    let Ok(response) = hall.run()?.1.call(request).await;
    Ok(response)
}
