//! `GET /definitions`.

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use theatrum_core::{Definition, ObjectKind};
use utoipa::ToSchema;

use super::Lane;
use crate::failure::Failure;
use crate::link::Link;

/// What is bundled only to be extended, or measured with.
const INTERNAL: [&str; 2] = ["sim:base.", "sim:bench."];
/// The first field of the types of what is fired or carried, and not placed.
const MUNITION: u16 = 2;
const SUPPLY: u16 = 6;

// Definitions are read when they are first wanted.
static LANE: Lane = Lane::new();

/// A sort of object that can be placed.
#[derive(Serialize, ToSchema)]
#[schema(as = Definition)]
pub(super) struct Row {
    /// What to give as the `type` of a `create` command.
    path: String,
    description: Option<String>,
    /// `entity`, `unit`, `waypoint`, `route`, `area`, `marker`, `static` or `body`.
    #[schema(value_type = String)]
    kind: ObjectKind,
    /// Its seven-field entity type.
    r#type: String,
    /// Its MIL-STD-2525 code, which shows no force yet.
    symbol: String,
}

impl Row {
    fn of(definition: &Definition) -> Option<Self> {
        let (path, object_type) = (definition.path(), definition.object_type()?);
        let is_internal = INTERNAL.iter().any(|folder| path.starts_with(folder));
        let is_load = [MUNITION, SUPPLY].contains(&object_type.fields()[0]);
        (definition.is_drawn() && !is_internal && !is_load).then(|| Self {
            path: path.to_owned(),
            description: definition.description().map(str::to_owned),
            kind: object_type.kind(),
            r#type: object_type.to_string(),
            symbol: definition.symbol().unwrap_or(crate::labels::UNKNOWN_SYMBOL).to_owned(),
        })
    }
}

/// Lists the definitions that can be placed.
#[utoipa::path(
    get,
    path = "/api/v1/definitions",
    operation_id = "listDefinitions",
    tag = "objects",
    responses((status = OK, description = "In the order of their paths.", body = [Row]))
)]
pub(super) async fn list(State(link): State<Link>) -> Result<Json<Vec<Row>>, Failure> {
    let catalog = link.with_world(|world| world.catalog().clone()).await?;
    let rows =
        move || catalog.paths().filter_map(|path| Row::of(catalog.get(path).ok()?)).collect();
    LANE.run(rows).await.map(Json)
}
