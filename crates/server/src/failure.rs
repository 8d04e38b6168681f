//! The body of every error.

use axum::Json;
use axum::extract::rejection::BytesRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use theatrum_core::Fault;
use utoipa::ToSchema;

/// Why a request was refused.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Failure {
    #[serde(skip)]
    status: StatusCode,
    /// The cause.
    error: String,
    /// What to do about it.
    remedy: String,
}

impl Failure {
    pub fn new(status: StatusCode, error: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { status, error: error.into(), remedy: remedy.into() }
    }

    pub fn of(status: StatusCode, fault: &Fault) -> Self {
        Self::new(status, fault.located_cause(), fault.remedy())
    }

    /// For a body that was not read. `what` it holds may have up to `most` bytes, in whole KiB.
    pub fn unread(rejection: &BytesRejection, what: &str, most: usize, remedy: &str) -> Self {
        let status = rejection.status();
        if status != StatusCode::PAYLOAD_TOO_LARGE {
            return Self::new(status, rejection.body_text(), "send it again");
        }
        let (count, unit) =
            if most.is_multiple_of(1 << 20) { (most >> 20, "MiB") } else { (most >> 10, "KiB") };
        Self::new(status, format!("{what} is past the limit of {count} {unit}"), remedy)
    }
}

/// Gives the same body to the errors that the router and the extractors make.
pub(crate) async fn explain(response: Response) -> Response {
    let status = response.status();
    let is_json =
        response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    if !status.is_client_error() || is_json {
        return response;
    }
    let said = axum::body::to_bytes(response.into_body(), 1000).await.unwrap_or_default();
    let error = if said.is_empty() {
        status.to_string()
    } else {
        String::from_utf8_lossy(&said).into_owned()
    };
    Failure::new(status, error, "see /api/v1/openapi.json for each route's method and parameters")
        .into_response()
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
