//! Map tiles of shaded relief, drawn from the same surface that objects move on.

use std::f64::consts::{PI, TAU};

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use theatrum_geo::{Cover, DVec3, LatLon, Surface, wgs84};

use crate::failure::Failure;
use crate::link::Link;
use crate::view::Lane;

const PIXELS: u32 = 256;
const MOST_ZOOM: u32 = 20;

static LANE: Lane = Lane::new();

type Ramp = [(f64, [f64; 3])];

/// Colours by metres above the water level. They are muted, so that symbols stand out.
const LAND: &Ramp = &[
    (0.0, [139.0, 163.0, 122.0]),
    (150.0, [152.0, 170.0, 124.0]),
    (450.0, [180.0, 180.0, 136.0]),
    (900.0, [180.0, 162.0, 130.0]),
    (1700.0, [166.0, 150.0, 138.0]),
    (2700.0, [198.0, 196.0, 194.0]),
    (4000.0, [240.0, 240.0, 242.0]),
];
/// Colours by depth. The deepest is also the viewer's background.
const WATER: &Ramp =
    &[(0.0, [74.0, 122.0, 148.0]), (40.0, [56.0, 100.0, 130.0]), (400.0, [39.0, 69.0, 95.0])];

/// Draws a tile of shaded relief.
#[utoipa::path(
    get,
    path = "/api/v1/relief/{z}/{x}/{y}",
    operation_id = "getReliefTile",
    tag = "map",
    params(
        ("z" = u32, Path, description = "The zoom level, from 0 to 20."),
        ("x" = u32, Path, description = "The Web Mercator column, from the date line eastwards."),
        ("y" = u32, Path, description = "The row, from the north."),
    ),
    responses(
        (status = OK, description = "A square of 256 pixels.", content_type = "image/png"),
        (status = NOT_FOUND, description = "There is no such tile.", body = Failure),
    )
)]
pub(crate) async fn tile(
    State(link): State<Link>,
    Path((z, x, y)): Path<(u32, u32, u32)>,
) -> Result<impl IntoResponse, Failure> {
    if z > MOST_ZOOM || x.max(y) >= 1 << z {
        let remedy =
            format!("ask for a zoom z up to {MOST_ZOOM}, with x and y below 2 to the power of z");
        return Err(Failure::new(StatusCode::NOT_FOUND, "there is no such tile", remedy));
    }
    let surface = link.surface();
    let png = LANE.run(move || encode(&draw(&surface, z, x, y))).await?.map_err(|error| {
        Failure::new(StatusCode::INTERNAL_SERVER_ERROR, error.to_string(), "try again")
    })?;
    Ok(([(header::CONTENT_TYPE, "image/png")], png))
}

fn draw(surface: &Surface, z: u32, x: u32, y: u32) -> Vec<u8> {
    let world_pixels = f64::from(PIXELS << z);
    let latitude = |row: f64| libm::atan(libm::sinh(PI - TAU * row / world_pixels));
    // A wide view of a large mosaic must not read all of it, nor push the run's tiles from the cache.
    let middle = latitude((f64::from(y) + 0.5) * f64::from(PIXELS));
    let surface = &surface.sketch(TAU * wgs84::A * libm::cos(middle) / world_pixels);
    let mut image = Vec::with_capacity((PIXELS * PIXELS * 3) as usize);
    for row in y * PIXELS..(y + 1) * PIXELS {
        let lat = latitude(f64::from(row) + 0.5);
        let brush = Brush::new(surface, libm::cos(lat), world_pixels);
        for column in x * PIXELS..(x + 1) * PIXELS {
            let at = LatLon::new(
                lat.to_degrees(),
                360.0 * (f64::from(column) + 0.5) / world_pixels - 180.0,
            );
            image.extend(brush.colour(at).to_array().map(|channel| channel as u8));
        }
    }
    image
}

/// What is the same along one row of pixels.
struct Brush<'a> {
    surface: &'a Surface,
    pixel_metres: f64,
    /// Slopes are measured across at least a post, or close-ups would show the grid.
    reach: f64,
    reach_degrees: LatLon,
    /// Seen from afar slopes average out, and need exaggerating.
    exaggeration: f64,
}

impl<'a> Brush<'a> {
    fn new(surface: &'a Surface, cos_lat: f64, world_pixels: f64) -> Self {
        let pixel_metres = TAU * wgs84::A * cos_lat / world_pixels;
        let reach = 0.75 * pixel_metres.max(surface.terrain().spacing());
        let degrees = (reach / wgs84::A).to_degrees();
        let exaggeration = (reach / 25.0).sqrt().sqrt().max(reach / 2000.0).max(1.2);
        Self {
            surface,
            pixel_metres,
            reach,
            reach_degrees: LatLon::new(degrees, degrees / cos_lat),
            exaggeration,
        }
    }

    fn colour(&self, at: LatLon) -> DVec3 {
        let Some(height) = self.surface.terrain().height(at) else { return shade(WATER, f64::MAX) };
        let beside = |north: f64, east: f64| {
            let lon = (at.lon + east * self.reach_degrees.lon + 540.0) % 360.0 - 180.0;
            let place =
                LatLon::new((at.lat + north * self.reach_degrees.lat).clamp(-90.0, 90.0), lon);
            self.surface.terrain().height(place).unwrap_or(height)
        };
        let [east, west, north, south] =
            [beside(0.0, 1.0), beside(0.0, -1.0), beside(1.0, 0.0), beside(-1.0, 0.0)];
        let rise = DVec3::new(east - west, north - south, 0.0) / (2.0 * self.reach);
        let above_water = height - self.surface.water_level();
        let water = shade(WATER, -above_water);
        if self.surface.spot(at).cover == Cover::Water {
            return water;
        }
        // Light from the north-west, as readers of maps expect.
        let sun = DVec3::new(-0.5, 0.5, 0.707);
        let light = (DVec3::Z - rise * self.exaggeration).normalize().dot(sun).max(0.0) / sun.z;
        let land = shade(LAND, above_water) * (0.4 + 0.6 * light);
        // A pixel that the shore crosses is partly water.
        let ashore = above_water / (rise.length() * self.pixel_metres);
        let by_water = east.min(west).min(north).min(south) <= self.surface.water_level();
        if by_water && ashore > 0.0 && ashore < 1.0 { water.lerp(land, ashore) } else { land }
    }
}

fn shade(ramp: &Ramp, value: f64) -> DVec3 {
    let upper = ramp.partition_point(|(start, _)| *start < value).clamp(1, ramp.len() - 1);
    let ((from, low), (to, high)) = (ramp[upper - 1], ramp[upper]);
    DVec3::from(low).lerp(high.into(), ((value - from) / (to - from)).clamp(0.0, 1.0))
}

fn encode(image: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, PIXELS, PIXELS);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image)?;
    writer.finish()?;
    Ok(bytes)
}
