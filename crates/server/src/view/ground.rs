//! `GET /ground`.

use axum::Json;
use axum::extract::State;
use axum::http::Uri;
use serde::Serialize;
use theatrum_geo::Cover;
use theatrum_record::rounded;
use utoipa::ToSchema;

use super::Lane;
use super::query::Query;
use crate::failure::Failure;
use crate::link::Link;

// A place may need a file to be read.
static LANE: Lane = Lane::new();

/// The surface at one place.
#[derive(Serialize, ToSchema)]
pub(super) struct Ground {
    /// Metres above sea level: of the water where there is water.
    height: f64,
    is_water: bool,
    /// Such as `32T LP 54884 37012`. There is none north of 84°N or south of 80°S.
    mgrs: Option<String>,
}

/// Tells the height and the grid reference of a place.
#[utoipa::path(
    get,
    path = "/api/v1/ground",
    operation_id = "getGround",
    tag = "map",
    params(
        ("lat" = f64, Query, description = "Degrees north."),
        ("lon" = f64, Query, description = "Degrees east."),
    ),
    responses(
        (status = OK, description = "The surface there.", body = Ground),
        (status = BAD_REQUEST, description = "A parameter is wrong.", body = Failure),
    )
)]
pub(super) async fn at(State(link): State<Link>, uri: Uri) -> Result<Json<Ground>, Failure> {
    let (place, surface) = (Query::of(&uri, &["lat", "lon"])?.place()?, link.surface());
    let ground = LANE.run(move || {
        let spot = surface.spot(place);
        let is_water = spot.cover == Cover::Water;
        Ground { height: rounded(spot.height, 2), is_water, mgrs: place.to_mgrs() }
    });
    ground.await.map(Json)
}
