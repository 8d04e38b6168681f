//! Tiles of heights, from the same surface that objects move on.

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use theatrum_geo::{Cover, LatLon, Spot, Surface, wgs84};

use super::Lane;
use crate::failure::Failure;
use crate::link::Link;

const CELLS: u32 = 64;
/// From edge to edge, and one more all round for slopes.
const POSTS: u32 = CELLS + 3;
const MOST_LEVEL: u32 = 20;

const LAND: u8 = 0;
const WATER: u8 = 1;
const OUTSIDE: u8 = 2;

static LANE: Lane = Lane::new();

/// Samples a tile of heights.
#[utoipa::path(
    get,
    path = "/api/v1/heights/{z}/{x}/{y}",
    operation_id = "getHeightTile",
    tag = "map",
    params(
        ("z" = u32, Path, description = "The level, from 0 to 20. A tile spans 180 / 2^z degrees."),
        ("x" = u32, Path, description = "The column, from the date line eastwards."),
        ("y" = u32, Path, description = "The row, from the north pole."),
    ),
    responses(
        (
            status = OK,
            description = "67 by 67 little-endian f32 of metres above sea level, in rows from the north: \
                65 posts from edge to edge, and one more all round. Then a byte for each: 0 land, \
                1 water, 2 outside any terrain.",
            content_type = "application/octet-stream",
        ),
        (status = NOT_FOUND, description = "There is no such tile.", body = Failure),
    )
)]
pub(super) async fn tile(
    State(link): State<Link>,
    Path((z, x, y)): Path<(u32, u32, u32)>,
) -> Result<impl IntoResponse, Failure> {
    if z > MOST_LEVEL || x >= 2 << z || y >= 1 << z {
        let remedy =
            format!("ask for a level z up to {MOST_LEVEL}, with x below 2^(z+1) and y below 2^z");
        return Err(Failure::new(StatusCode::NOT_FOUND, "there is no such tile", remedy));
    }
    let surface = link.surface();
    let bytes = LANE.run(move || sample(&surface, z, x, y)).await?;
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], bytes))
}

fn sample(surface: &Surface, z: u32, x: u32, y: u32) -> Vec<u8> {
    let step = 180.0 / f64::from(CELLS << z);
    // The grain is the same all over a level, so that neighbours agree along their edge.
    let surface = surface.sketch(step.to_radians() * wgs84::A);
    let degrees = |tile: u32, post: u32| (f64::from(tile * CELLS + post) - 1.0) * step;
    let places: Vec<LatLon> = (0..POSTS * POSTS)
        .map(|post| {
            let lat = (90.0 - degrees(y, post / POSTS)).clamp(-90.0, 90.0);
            LatLon::new(lat, degrees(x, post % POSTS).rem_euclid(360.0) - 180.0)
        })
        .collect();
    let mut spots = vec![Spot::default(); places.len()];
    surface.spots(&places, &mut spots);

    let heights = spots.iter().flat_map(|spot| (spot.height as f32).to_le_bytes());
    let covers = spots.iter().zip(&places).map(|(spot, place)| match spot.cover {
        Cover::Water => WATER,
        Cover::Open if surface.terrain().height(*place).is_none() => OUTSIDE,
        _ => LAND,
    });
    heights.chain(covers).collect()
}
