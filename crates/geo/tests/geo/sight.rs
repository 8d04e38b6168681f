//! Line of sight, against the horizon's closed form and against brute force.

use std::sync::Arc;

use theatrum_geo::*;

use crate::support::{Tiff, assert_near, dice};

fn sea() -> Surface {
    Surface::new(Arc::new(Flat::new(0.0)))
}

fn sees(surface: &Surface, from: Geodetic, to: Geodetic) -> bool {
    surface.line_of_sight(&from.into(), &to.into())
}

/// Compares random lines with their least clearance over the surface, found by converting points
/// 5 m apart on the true chord. A line may go either way if it is within `doubt` metres, which is
/// what sampling once a post can miss.
#[track_caller]
fn assert_matches_brute_force(
    surface: &Surface,
    spread: f64,
    longest: f64,
    highest: f64,
    doubt: f64,
) {
    let mut roll = dice(7);
    let (mut clear, mut blocked) = (0, 0);
    for _ in 0..200 {
        let from = surface.centre().destination(360.0 * roll(), spread * roll());
        let to = from.destination(360.0 * roll(), longest * roll());
        let [from, to] = [from, to]
            .map(|at| Geodetic::new(at, surface.spot(at).height + 2.0 + highest * roll()));
        let (start, end) = (from.to_geocentric(), to.to_geocentric());
        let steps = (start.distance(end) / 5.0).ceil();
        let clearance = (1..steps as u32)
            .map(|step| Geodetic::from_geocentric(start.lerp(end, f64::from(step) / steps)))
            .map(|point| point.alt - surface.spot(point.at).height)
            .fold(f64::MAX, f64::min);
        if clearance > 0.3 || clearance < -doubt {
            assert_eq!(sees(surface, from, to), clearance > 0.0, "{from:?} {to:?} {clearance}");
            *if clearance > 0.0 { &mut clear } else { &mut blocked } += 1;
        }
    }
    assert!(clear >= 20 && blocked >= 20, "{clear} clear and {blocked} blocked");
}

#[test]
fn the_horizon_is_where_geometry_puts_it() {
    for (lat, lon, bearing) in
        [(0.0, -140.0, 90.0), (45.0, 179.99, 80.0), (89.99, 10.0, 0.0), (-90.0, 0.0, 30.0)]
    {
        for alt in [0.5, 2.0, 100.0, 10e3, 400e3, 35_786e3] {
            let angle = libm::acos(wgs84::MEAN_RADIUS / (wgs84::MEAN_RADIUS + alt));
            let range = 2.0 * angle * wgs84::MEAN_RADIUS;
            let from = Geodetic::new(LatLon::new(lat, lon), alt);
            let at = |share: f64| Geodetic::new(from.at.destination(bearing, share * range), alt);
            assert!(sees(&sea(), from, at(0.98)), "{from:?}");
            assert!(!sees(&sea(), from, at(1.02)), "{from:?}");
        }
    }
}

#[test]
fn a_satellite_sees_the_ground_below_and_not_the_far_side() {
    let surface = Surface::new(Arc::new(rolling(LatLon::new(10.0, 10.0), 5e3, 1)));
    let ground = Geodetic::new(surface.centre(), surface.spot(surface.centre()).height);
    for (lat, lon, is_seen) in
        [(10.0, 10.0, true), (0.0, 50.0, true), (0.0, 110.0, false), (-10.0, -170.0, false)]
    {
        let satellite = Geodetic::new(LatLon::new(lat, lon), 35_786e3);
        assert_eq!(sees(&surface, satellite, ground), is_seen);
        assert_eq!(sees(&surface, ground, satellite), is_seen);
    }
}

#[test]
fn lines_over_hills_match_brute_force() {
    for centre in [LatLon::new(31.0, -40.0), LatLon::new(-70.0, 180.0)] {
        let surface = Surface::new(Arc::new(rolling(centre, 40e3, 1)));
        assert_matches_brute_force(&surface, 1e3, 1.5e3, 3.0, 0.7);
        assert_matches_brute_force(&surface, 2e3, 15e3, 50.0, 0.7);
        assert_matches_brute_force(&surface.with_water_level(100.0), 2e3, 8e3, 10.0, 0.7);
    }
}

#[test]
fn lines_over_files_with_edges_and_gaps_match_brute_force() {
    let height = |post: usize| {
        let (x, y) = ((post % 100) as f32, (post / 100) as f32);
        if x + y < 70.0 { f32::NAN } else { 12.0 * libm::sinf(x / 7.0) * libm::sinf(y / 9.0) + 2.0 }
    };
    let heights: Vec<f32> = (0..10_000).map(height).collect();
    let terrain = Tiff::new(LatLon::new(1.0, 179.985), 3e-4, 100, &heights).open();
    assert_matches_brute_force(&terrain.surface().with_water_level(0.0), 2e3, 3e3, 6.0, 2.0);
}

#[test]
fn lines_from_one_block_of_a_file_into_the_next_match_brute_force() {
    let height = |post: usize| {
        let (x, y) = ((post % 530) as f32, (post / 530) as f32);
        4000.0 + 12.0 * libm::sinf(x / 7.0) * libm::sinf(y / 9.0)
    };
    let heights: Vec<f32> = (0..530 * 530).map(height).collect();
    let terrain = Tiff::new(LatLon::new(1.0, 10.0), 3e-4, 530, &heights).open();
    assert_matches_brute_force(&terrain.surface(), 5e3, 3e3, 12.0, 0.3);
}

#[test]
fn lines_over_a_users_hills_at_the_pole_match_brute_force() {
    struct Polar;
    impl Terrain for Polar {
        fn height(&self, at: LatLon) -> Option<f64> {
            let across = at.normal() * wgs84::A / 250.0;
            Some(50.0 + 20.0 * libm::sin(across.x) * libm::cos(across.y))
        }
    }
    let surface = Surface::new(Arc::new(Polar)).with_centre(LatLon::new(90.0, 0.0));
    assert_matches_brute_force(&surface, 500.0, 2e3, 10.0, 0.5);
}

#[test]
fn a_point_above_a_position_is_straight_up() {
    let at = LatLon::new(43.0, 7.0);
    let point = SightPoint::above(Geodetic::new(at, 100.0).to_geocentric(), 3.0);
    assert_near(point.position().distance(Geodetic::new(at, 103.0).to_geocentric()), 0.0, 1e-4);
    assert_near(point.geodetic().alt, 103.0, 1e-4);
}

#[test]
fn a_point_sees_itself_and_nothing_sees_a_point_that_is_nowhere() {
    let here = SightPoint::from(Geodetic::new(LatLon::new(1.0, 2.0), 0.0));
    assert!(sea().line_of_sight(&here, &here));
    for nowhere in [DVec3::NAN, DVec3::INFINITY, DVec3::ZERO] {
        assert!(!sea().line_of_sight(&here, &SightPoint::above(nowhere, 1.0)));
    }
}

#[test]
fn a_lookout_places_its_targets_as_the_full_conversion_does() {
    let mut roll = dice(3);
    for (lat, lon) in [(45.0, 10.0), (0.0, 179.999), (-83.0, -180.0), (89.999, 30.0), (-90.0, 0.0)]
    {
        for (low, high, doubt) in [(-400.0, 3000.0, 1e-3), (3000.0, 40_000.0, 0.03)] {
            for _ in 0..200 {
                let here = Geodetic::new(LatLon::new(lat, lon), low + (high - low) * roll());
                let there = here.at.destination(360.0 * roll(), libm::pow(2e7, roll()));
                let position = Geodetic::new(there, low + (high - low) * roll()).to_geocentric();
                let lookout = Lookout::above(here.to_geocentric(), 3.0);
                let quick = lookout.target(position, 2.0);
                let mut targets = Vec::new();
                lookout.add_targets(&[position; 33], 2.0, &mut targets);
                assert_eq!(targets, [quick; 33]);
                let full = SightPoint::above(position, 2.0);
                assert_eq!(quick.position(), full.position());
                assert!(quick.geodetic().at.lon.abs() <= 180.0);
                let [quick, full] = [quick, full].map(|point| point.geodetic().to_geocentric());
                assert_near(quick.distance(full), 0.0, doubt);
            }
        }
    }
}

#[test]
fn many_lines_at_once_give_what_each_does_alone() {
    let height = |post: usize| 20.0 + 8.0 * libm::sinf((post % 100) as f32 / 3.0);
    let heights: Vec<f32> = (0..10_000).map(height).collect();
    let file = Tiff::new(LatLon::new(1.0, 179.985), 3e-4, 100, &heights).open();
    let hills = Surface::new(Arc::new(rolling(LatLon::new(45.0, 10.0), 6e3, 1)));
    for surface in [file.surface(), hills] {
        let mut roll = dice(5);
        let on_ground = |at| SightPoint::from(Geodetic::new(at, surface.spot(at).height + 3.0));
        let eye = on_ground(surface.centre());
        let place = |_| surface.centre().destination(360.0 * roll(), libm::pow(8e3, roll().sqrt()));
        let targets: Vec<_> = (0..203).map(place).map(on_ground).collect();
        let expected: Vec<_> =
            targets.iter().map(|target| surface.line_of_sight(&eye, target)).collect();
        assert!((20..190).contains(&expected.iter().filter(|is_clear| **is_clear).count()));
        assert_eq!(surface.lines_of_sight(targets.chunks(7).map(|some| (&eye, some))), expected);
    }
}
