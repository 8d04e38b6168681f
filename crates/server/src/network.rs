//! `GET /network`.

use axum::Json;
use axum::extract::State;
use theatrum_core::Value;

use crate::failure::Failure;
use crate::link::Link;

/// Tells what each open connection has heard and sent.
#[utoipa::path(
    get,
    path = "/api/v1/network",
    operation_id = "getNetwork",
    tag = "network",
    responses((
        status = OK,
        description = "For each connection: its `protocol`, its settings, `senders`, `rejections` by cause, \
            `sharing` and `hints`. DIS adds `types` of PDU and `other_exercises`, and HLA `classes`.",
        body = Vec<serde_json::Value>,
    ))
)]
pub(crate) async fn status(State(link): State<Link>) -> Result<Json<Vec<Value>>, Failure> {
    link.with_world(|world| world.network_status()).await.map(Json)
}
