//! The viewer's own files, which are built into the program.

use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};

use crate::failure::Failure;

pub(crate) async fn file(uri: Uri) -> Response {
    #[cfg(feature = "viewer")]
    {
        let path = uri.path().trim_start_matches('/');
        if let Some(asset) =
            theatrum_viewer::asset(if path.is_empty() { "index.html" } else { path })
        {
            return ([(axum::http::header::CONTENT_TYPE, asset.content_type)], asset.bytes)
                .into_response();
        }
    }
    let (error, remedy) = match uri.path() {
        "/" => (
            "this program was built without the viewer",
            "build it with the `viewer` feature, which needs Node",
        ),
        _ => ("there is nothing at this path", "see /api/v1/openapi.json for the routes"),
    };
    Failure::new(StatusCode::NOT_FOUND, error, remedy).into_response()
}
