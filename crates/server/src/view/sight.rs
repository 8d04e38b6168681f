//! `GET /sight`.

use axum::Json;
use axum::extract::State;
use axum::http::Uri;
use theatrum_core::{Kinematics, Region, Structure, WorldView};
use theatrum_geo::Geodetic;

use super::Lane;
use super::fan::{Fan, Lookout};
use super::query::Query;
use crate::failure::Failure;
use crate::link::Link;

/// Metres.
const HIGHEST: f64 = 100_000.0;
const FARTHEST: f64 = 300_000.0;
/// More than any ground is above sea level.
const RELIEF: f64 = 10_000.0;

static LANE: Lane = Lane::new();

/// Works out what can be seen from a place, past the ground, buildings and the Earth's curve.
#[utoipa::path(
    get,
    path = "/api/v1/sight",
    operation_id = "getSight",
    tag = "map",
    params(
        ("lat" = f64, Query, description = "Degrees north."),
        ("lon" = f64, Query, description = "Degrees east."),
        ("height" = Option<f64>, Query, description = "The eye's metres above the surface, up to 100000. The default is 2."),
        ("target_height" = Option<f64>, Query, description = "The same for what is looked for."),
        ("range" = Option<f64>, Query, description = "Metres, from 1 to 300000. The default is 5000."),
    ),
    responses(
        (status = OK, description = "The stretches that are seen.", body = Fan),
        (status = BAD_REQUEST, description = "A parameter is wrong.", body = Failure),
    )
)]
pub(super) async fn from(State(link): State<Link>, uri: Uri) -> Result<Json<Fan>, Failure> {
    let query = Query::of(&uri, &["lat", "lon", "height", "target_height", "range"])?;
    let lookout = Lookout {
        at: query.place()?,
        height: query.metres("height", 0.0..=HIGHEST, 2.0)?,
        target_height: query.metres("target_height", 0.0..=HIGHEST, 2.0)?,
        range: query.metres("range", 1.0..=FARTHEST, 5000.0)?,
    };
    let (surface, buildings) =
        link.with_world(move |world| (world.surface().clone(), buildings(lookout, world))).await?;
    LANE.run(move || Fan::new(lookout, &surface, &buildings)).await.map(Json)
}

fn buildings(lookout: Lookout, world: &WorldView) -> Vec<(Kinematics, Structure)> {
    let centre = Geodetic::new(lookout.at, 0.0).to_geocentric();
    let mut found = Vec::new();
    world.for_each_shape_near(
        &Region::sphere(centre, libm::hypot(lookout.range, RELIEF)),
        |object| {
            let structure = object.get::<Structure>().filter(|structure| structure.height.0 > 0.0);
            found.extend(structure.map(|structure| (*object.kinematics(), *structure)));
        },
    );
    found
}
