//! The island and the rolling hills.

use std::sync::Arc;

use theatrum_geo::*;

use crate::support::{assert_near, dice};

const CENTRE: LatLon = LatLon::new(31.0, -40.0);

fn km(east: f64, north: f64) -> LatLon {
    LocalPoint { east: 1e3 * east, north: 1e3 * north }.to_lat_lon(CENTRE)
}

/// The heights on a lattice of `side` by `side` places over the whole of a terrain.
fn heights(terrain: &impl Terrain, side: usize) -> Vec<f64> {
    let Bounds { south, west, north, east } = terrain.bounds().unwrap();
    let across = |from: f64, to: f64, step: usize| {
        from + (to - from) * (step as f64 / (side - 1) as f64).clamp(1e-9, 1.0 - 1e-9)
    };
    let place = |post: usize| {
        LatLon::new(across(north, south, post / side), across(west, east, post % side))
    };
    (0..side * side).map(|post| terrain.height(place(post)).unwrap()).collect()
}

#[test]
fn the_island_keeps_its_bay_valley_and_airfield_for_any_seed() {
    for seed in [1, 2, u64::MAX] {
        let surface = Surface::new(Arc::new(island(CENTRE, seed)));
        assert_eq!(surface.spot(km(-2.5, -12.0)).cover, Cover::Water);
        for (east, north) in [(7.0, -10.7), (7.0, -9.3), (9.0, -10.0), (11.0, -10.7), (11.0, -9.3)]
        {
            assert_eq!(surface.spot(km(east, north)), Spot::new(30.0, (0.0, 0.0), Cover::Land));
        }
        for (east, north) in [(-2.8, -4.0), (-1.0, -1.5), (2.5, 1.5), (3.5, 5.5), (6.5, 9.5)] {
            let floor = surface.spot(km(east, north));
            assert!(floor.cover == Cover::Land && floor.height < 200.0, "{seed} {floor:?}");
            assert!(libm::hypot(floor.slope_east, floor.slope_north) < 0.15, "{seed} {floor:?}");
        }
    }
}

#[test]
fn the_island_is_mountainous_and_all_its_water_is_open_sea() {
    const SIDE: usize = 1537;
    let mut heights = heights(&island(CENTRE, 1), SIDE);
    assert_near(heights.iter().copied().fold(0.0, f64::max), 1200.0, 30.0);
    let is_edge = |post: usize| [post / SIDE, post % SIDE].iter().any(|at| at % (SIDE - 1) == 0);
    assert!((0..SIDE * SIDE).filter(|&post| is_edge(post)).all(|post| heights[post] < -100.0));

    let mut sea = vec![0];
    while let Some(post) = sea.pop() {
        if heights.get(post).is_some_and(|&height| height < 0.01) {
            heights[post] = f64::NAN;
            sea.extend([post.wrapping_sub(1), post + 1, post.wrapping_sub(SIDE), post + SIDE]);
        }
    }
    assert_eq!(heights.iter().filter(|&&height| height < -0.01).count(), 0);
}

#[test]
fn generated_terrain_depends_on_the_seed_and_not_on_the_threads() {
    let generate = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            [heights(&island(CENTRE, seed), 200), heights(&rolling(CENTRE, 5e3, seed), 200)]
        })
    };
    let (first, other_seed) = (generate(1, 1), generate(2, 2));
    assert!(first == generate(3, 1));
    assert!(first[0] != other_seed[0] && first[1] != other_seed[1]);
}

#[test]
fn rolling_ground_is_land_right_to_the_corners_of_its_square() {
    for centre in [LatLon::default(), LatLon::new(-75.0, 179.9)] {
        let terrain = rolling(centre, 30e3, 1);
        assert_near(terrain.spacing(), 30.0, 1e-3);
        for (east, north) in
            [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0), (0.0, 1.0), (0.0, -1.0)]
        {
            let edge = LocalPoint { east: 15e3 * east, north: 15e3 * north }.to_lat_lon(centre);
            assert!(terrain.height(edge).is_some_and(|height| height > 0.0), "{edge:?}");
        }
    }
}

#[test]
fn rolling_hills_block_a_third_to_a_half_of_kilometre_lines() {
    let surface = Surface::new(Arc::new(rolling(CENTRE, 30e3, 1)));
    let mut roll = dice(1);
    let above = |at, metres| SightPoint::from(Geodetic::new(at, surface.spot(at).height + metres));
    let is_blocked = |_: &u32| {
        let from = km(26.0 * roll() - 13.0, 26.0 * roll() - 13.0);
        !surface
            .line_of_sight(&above(from, 3.0), &above(from.destination(360.0 * roll(), 1e3), 2.0))
    };
    let blocked = (0..3000).filter(is_blocked).count();
    assert!((1000..1500).contains(&blocked), "{blocked}");
}
