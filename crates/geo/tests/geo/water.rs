//! Water, land and the areas that mark them.

use std::sync::Arc;

use theatrum_geo::*;

use crate::support::{assert_near, dice};

/// A user's engine: ground that rises 100 m a degree northwards, down to 10°S.
struct Ramp;

impl Terrain for Ramp {
    fn height(&self, at: LatLon) -> Option<f64> {
        (at.lat > -10.0).then_some(100.0 * at.lat)
    }
}

fn ramp() -> Surface {
    Surface::new(Arc::new(Ramp))
}

fn ring(south: f64, west: f64, north: f64, east: f64) -> Vec<LatLon> {
    [(south, west), (south, east), (north, east), (north, west)]
        .map(|(lat, lon)| LatLon::new(lat, lon))
        .into()
}

fn cover_and_height(surface: &Surface, lat: f64, lon: f64) -> (Cover, f64) {
    let spot = surface.spot(LatLon::new(lat, lon));
    (spot.cover, spot.height)
}

#[test]
fn ground_at_or_below_the_water_level_is_level_water() {
    let surface = ramp().with_water_level(50.0);
    let water = Spot::new(50.0, (0.0, 0.0), Cover::Water);
    assert_eq!(surface.spot(LatLon::new(-1.0, 0.0)), water);
    assert_eq!(surface.spot(LatLon::new(0.5, 0.0)), water);
    assert_eq!(cover_and_height(&surface, 1.0, 0.0), (Cover::Land, 100.0));
}

#[test]
fn flat_terrain_and_the_ground_outside_a_terrain_are_open() {
    assert_eq!(cover_and_height(&ramp().with_water_level(50.0), -20.0, 0.0), (Cover::Open, 0.0));
    let flat = Surface::new(Arc::new(Flat::new(-5.0)));
    assert_eq!(cover_and_height(&flat, 1.0, 2.0), (Cover::Open, -5.0));
}

#[test]
fn an_engine_that_gives_only_heights_gets_slopes() {
    let spot = ramp().spot(LatLon::new(45.0, 180.0));
    assert_near(spot.slope_north, 100.0 / 111_132.0, 1e-6);
    assert_near(spot.slope_east, 0.0, 1e-9);
}

#[test]
fn marked_land_wins_over_marked_water_and_holes_are_unmarked() {
    let surface = ramp().with_area(Cover::Land, ring(-2.0, 4.0, 6.0, 5.0), vec![]).with_area(
        Cover::Water,
        ring(1.0, 0.0, 5.0, 6.0),
        vec![ring(2.0, 1.0, 3.0, 2.0)],
    );
    assert_eq!(cover_and_height(&surface, 4.0, 1.5), (Cover::Water, 400.0));
    assert_eq!(cover_and_height(&surface, 2.5, 1.5), (Cover::Land, 250.0));
    assert_eq!(cover_and_height(&surface, 4.0, 4.5), (Cover::Land, 400.0));
    assert_eq!(cover_and_height(&surface, -1.0, 4.5), (Cover::Land, -100.0));
    assert_eq!(cover_and_height(&surface, 4.0, 7.0), (Cover::Land, 400.0));
}

#[test]
fn areas_reach_across_the_date_line_and_round_a_pole() {
    let cap = [0.0, 120.0, -120.0].map(|lon| LatLon::new(80.0, lon)).into();
    let surface = ramp().with_area(Cover::Water, ring(1.0, 179.0, 2.0, -179.0), vec![]).with_area(
        Cover::Water,
        cap,
        vec![],
    );
    for (lat, lon) in
        [(1.5, 179.5), (1.5, 180.0), (1.5, -179.5), (85.0, -60.0), (85.0, 0.0), (90.0, 9.0)]
    {
        assert_eq!(cover_and_height(&surface, lat, lon).0, Cover::Water, "{lat} {lon}");
    }
    for (lat, lon) in [(1.5, 0.0), (1.5, 178.0), (1.5, -178.0), (79.0, 60.0)] {
        assert_eq!(cover_and_height(&surface, lat, lon).0, Cover::Land, "{lat} {lon}");
    }
}

#[test]
fn sight_lines_use_the_water_unless_the_ground_is_marked_as_land() {
    let ends =
        [0.0, 0.01].map(|lon| SightPoint::from(Geodetic::new(LatLon::new(-1.0, lon), -90.0)));
    assert!(!ramp().line_of_sight(&ends[0], &ends[1]));
    let polder = ramp().with_area(Cover::Land, ring(-2.0, -1.0, 0.0, 1.0), vec![]);
    assert!(polder.line_of_sight(&ends[0], &ends[1]));
}

#[test]
fn a_slice_of_spots_matches_them_one_by_one() {
    let surface =
        Surface::new(Arc::new(rolling(LatLon::default(), 5e3, 1))).with_water_level(100.0);
    let mut roll = dice(1);
    let places: Vec<_> =
        (0..256).map(|_| LatLon::new(0.06 * roll() - 0.03, 0.06 * roll() - 0.03)).collect();
    let mut spots = [Spot::default(); 256];
    surface.spots(&places, &mut spots);
    assert!(places.iter().map(|&at| surface.spot(at)).eq(spots));
    for cover in [Cover::Land, Cover::Water, Cover::Open] {
        assert!(spots.iter().any(|spot| spot.cover == cover), "{cover:?}");
    }
}
