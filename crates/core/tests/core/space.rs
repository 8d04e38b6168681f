use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use theatrum_core::*;
use theatrum_geo::{Attitude, DVec3, Geodetic, LatLon, Position};

use crate::behaviour;
use crate::support::*;

/// The poles, the date line, a corner of the grid's three projections, orbit and the Earth's centre.
fn awkward_places() -> impl Strategy<Value = DVec3> {
    let at = |lat, lon, alt| Just(Geodetic::new(LatLon::new(lat, lon), alt).to_geocentric());
    prop_oneof![
        at(90.0, 0.0, 0.0),
        at(-90.0, 0.0, 0.0),
        at(0.0, 180.0, 0.0),
        at(43.7, 7.2, 100.0),
        at(10.0, -100.0, 3.6e7),
        Just(DVec3::splat(3.68e6)),
        Just(DVec3::new(4.51e6, -4.51e6, 0.0)),
        Just(DVec3::ZERO),
    ]
}

fn scatter(random: &mut Random, spread: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| random.between(-spread, spread)))
}

fn some_region(random: &mut Random, near: DVec3, size: f64) -> Region {
    let centre = near + scatter(random, size / 2.0);
    let attitude = Attitude {
        heading: random.between(0.0, 360.0),
        pitch: random.between(-90.0, 90.0),
        roll: 20.0,
    };
    match random.below(3) {
        0 => Region::sphere(centre, size),
        1 => Region::segment(centre, centre + scatter(random, 5.0 * size), size / 2.0),
        _ => Region::cuboid(
            centre,
            attitude.to_orientation(LatLon::new(1.0, 2.0)),
            scatter(random, 4.0 * size).abs(),
        ),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn queries_agree_with_brute_force(
        groups in prop::collection::vec((awkward_places(), prop::sample::select(&[0.0, 1.0, 1e3, 1e5, 7e6][..]), 1..300), 1..4),
        seed: u64,
    ) {
        let mut world = plain_world();
        let mut random = Random::new(seed, Uuid::nil(), 0, "test");
        for (centre, spread, count) in groups {
            // Each group finds the last in the sorted grid, and some of itself unsorted.
            world.step().unwrap();
            for _ in 0..count {
                let at = Position::geocentric(centre + scatter(&mut random, spread));
                world.create(new("plain", "").at(at)).unwrap();
            }
            for _ in 0..60 {
                let near = world.objects().nth(random.below(world.len() as u64) as usize).unwrap().position();
                let size = libm::pow(10.0, random.between(-3.0, 8.0));
                // Every other one has an object on its very edge, which single precision cannot settle.
                let other = world.objects().nth(random.below(world.len() as u64) as usize).unwrap().position();
                let edge = near.distance(other) * (1.0 + random.between(-1e-9, 1e-9));
                let region = if random.below(2) == 0 { Region::sphere(near, edge) } else { some_region(&mut random, near, size) };
                let expected: Vec<_> = world.objects().filter(|object| region.contains(object.position())).map(Object::handle).collect();
                let mut sensed = Vec::new();
                world.for_each_sensed(&region, |object| sensed.push(object.handle()));
                sensed.sort();
                prop_assert_eq!(&sensed, &expected);
                prop_assert_eq!(&world.within(&region).into_iter().map(Object::handle).collect::<Vec<_>>(), &expected);
                let mut broad = Vec::new();
                world.for_each_near(&region, |object| broad.push(object.handle()));
                broad.sort();
                prop_assert!(broad.is_sorted_by(|a, b| a < b), "an object was visited twice");
                prop_assert!(expected.iter().all(|handle| broad.binary_search(handle).is_ok()));
            }
        }
    }

    /// The reference walks each edge in small steps, and measures with geodesics.
    #[test]
    fn a_route_is_found_anywhere_along_its_length(
        start in prop::sample::select(&[(89.99, 0.0), (-89.9, 77.0), (0.0, 179.999), (43.7, 7.2)][..]),
        length in prop::sample::select(&[2.0, 3e3, 2e5][..]),
        seed: u64,
    ) {
        let mut world = plain_world();
        let mut random = Random::new(seed, Uuid::nil(), 0, "test");
        let mut near = |range: f64| LatLon::new(start.0, start.1).destination(random.between(0.0, 360.0), random.between(0.0, range));
        let points = [near(length), near(length), near(length)];
        world.create(NewObject::route(points)).unwrap();
        let along = |pair: &[LatLon], step: u32| pair[0].destination(pair[0].bearing_to(pair[1]), pair[0].distance_to(pair[1]) * f64::from(step) / 100.0);
        let samples: Vec<LatLon> = points.windows(2).flat_map(|pair| (0..=100).map(move |step| along(pair, step))).collect();
        for _ in 0..8 {
            let place = near(1.5 * length);
            let gap = samples.iter().map(|sample| sample.distance_to(place)).fold(f64::MAX, f64::min);
            let found = |radius| world.within(&Region::sphere(Geodetic::new(place, 500.0).to_geocentric(), radius)).len();
            prop_assert_eq!(found(gap * 1.01 + length * 1e-3), 1);
            prop_assert_eq!(found(gap * 0.99 - length * 0.011), 0);
        }
    }
}

/// Points stay in their cells for some frames, and queries must still find them.
#[test]
fn queries_follow_points_that_creep_and_jump() {
    let centres = [Geodetic::new(LatLon::new(43.7, 7.2), 0.0).to_geocentric(), DVec3::X * 6.4e6];
    for (spread, centres) in [(1e4, &centres[..1]), (1.0, &centres[..]), (7e6, &centres[..1])] {
        let (mut world, mut random) = (plain_world(), Random::new(2, Uuid::nil(), 0, "test"));
        let mut create = |number: usize| {
            let centre = centres[number % centres.len()];
            let offset = scatter(&mut random, spread).reject_from(centre);
            let handle = world.create(new("plain", "").at(Position::geocentric(centre + offset)));
            (handle.unwrap(), scatter(&mut random, spread / 3000.0))
        };
        let movers: Vec<_> = (0..300).map(&mut create).collect();
        for frame in 0..40 {
            for (number, (handle, step)) in movers.iter().enumerate() {
                let mut kinematics = *world.get(*handle).unwrap().kinematics();
                kinematics.position += *step * if frame == 30 && number == 7 { 999.0 } else { 1.0 };
                world.set(*handle, kinematics).unwrap();
            }
            world.step().unwrap();
            // Each region ends just beyond the nearest other point.
            for object in world.objects() {
                let gaps =
                    world.objects().map(|other| other.position().distance(object.position()));
                let gap = gaps.filter(|gap| *gap > 0.0).fold(f64::MAX, f64::min);
                let region = Region::sphere(object.position(), gap * 1.001);
                let expected = world.objects().filter(|other| region.contains(other.position()));
                assert!(
                    world
                        .within(&region)
                        .into_iter()
                        .map(Object::handle)
                        .eq(expected.map(Object::handle))
                );
            }
        }
    }
}

#[test]
fn each_region_holds_what_its_shape_says() {
    let point = DVec3::new;
    let capsule = Region::segment(point(0.0, 0.0, 0.0), point(10.0, 0.0, 0.0), 1.0);
    let inside =
        [point(5.0, 0.9, 0.0), point(10.9, 0.0, 0.0), point(5.0, 0.8, 0.8), point(-1.1, 0.0, 0.0)]
            .map(|at| capsule.contains(at));
    assert_eq!(inside, [true, true, false, false]);
    // A quarter turn about z lays the long side along y.
    let turn = theatrum_geo::DQuat::from_rotation_arc(DVec3::X, DVec3::Y);
    let cuboid = Region::cuboid(point(1.0, 1.0, 1.0), turn, point(10.0, 2.0, 2.0));
    assert_eq!(
        [point(1.0, 5.9, 1.0), point(5.9, 1.0, 1.0), point(1.0, 6.1, 1.0)]
            .map(|at| cuboid.contains(at)),
        [true, false, false]
    );
}

#[test]
fn an_area_is_found_inside_and_above_but_not_in_its_hole() {
    for centre in [LatLon::new(90.0, 0.0), LatLon::new(-5.0, 180.0), LatLon::new(43.0, 7.0)] {
        let mut world = plain_world();
        let square = |radius: f64| {
            [45.0, 135.0, 225.0, 315.0].map(|bearing| centre.destination(bearing, radius))
        };
        world.create(NewObject::area(square(14_142.0)).hole(square(1414.0))).unwrap();
        let at = |bearing, distance, alt| {
            Geodetic::new(centre.destination(bearing, distance), alt).to_geocentric()
        };
        let finds = |region: Region| world.within(&region).len() == 1;
        let level = |size| {
            Region::cuboid(
                at(0.0, 0.0, 0.0),
                Attitude::default().to_orientation(centre),
                DVec3::splat(size),
            )
        };

        assert!(finds(Region::sphere(at(10.0, 5000.0, 8000.0), 1.0)));
        assert!(finds(Region::sphere(at(90.0, 10_500.0, 0.0), 600.0)));
        assert!(!finds(Region::sphere(at(90.0, 10_500.0, 0.0), 400.0)));
        assert!(!finds(Region::sphere(at(0.0, 0.0, 0.0), 900.0)));
        assert!(!finds(Region::sphere(-at(10.0, 5000.0, 0.0), 900.0)));
        assert!(finds(Region::segment(at(0.0, 13_000.0, 0.0), at(90.0, 13_000.0, 0.0), 0.0)));
        assert!(!finds(Region::segment(at(0.0, 23_000.0, 0.0), at(90.0, 23_000.0, 0.0), 0.0)));
        assert_eq!([1900.0, 2100.0, 50_000.0].map(|size| finds(level(size))), [false, true, true]);
    }
}

behaviour!(Leap, |object| object.write_kinematics().position.z += 1000.0);

#[test]
fn the_index_follows_movement_and_removal() {
    let mut world = world_of::<Leap>(2);
    let handles: Vec<Handle> = (0..500).map(|_| world.create(new("actor", "")).unwrap()).collect();
    let route = world.create(NewObject::route([here(), here()])).unwrap();
    let start = world.get(handles[0]).unwrap().position();
    assert_eq!(world.within(&Region::sphere(start, 1.0)).len(), 501);
    [handles[7], route].into_iter().for_each(|handle| world.remove(handle).unwrap());
    world.step().unwrap();
    assert_eq!(world.within(&Region::sphere(start, 1.0)).len(), 0);
    assert_eq!(world.within(&Region::sphere(start + DVec3::Z * 1000.0, 1.0)).len(), 499);
}

behaviour!(MoveEndNorth, |object| object.write::<Shape>().unwrap().points[1].place.at.lat += 1.0);

#[test]
fn a_route_that_changes_shape_is_found_where_it_now_is() {
    let mut world = world_of::<MoveEndNorth>(1);
    world.create(NewObject::route([here(), here()]).set("controllers.a", "act")).unwrap();
    let north = Region::sphere(Geodetic::new(LatLon::new(10.5, 20.0), 0.0).to_geocentric(), 1.0);
    assert_eq!(world.within(&north).len(), 0);
    world.step().unwrap();
    assert_eq!(world.within(&north).len(), 1);
}

/// Offers every point, and counts how often it is asked.
struct Everything(usize, std::sync::Arc<std::sync::atomic::AtomicUsize>);

impl SpatialIndex for Everything {
    fn rebuild(&mut self, points: &[DVec3]) {
        self.0 = points.len();
    }

    fn candidates(&self, _: DVec3, _: DVec3, visit: &mut dyn FnMut(usize)) {
        self.1.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        (0..self.0).for_each(visit);
    }
}

#[test]
fn a_replacement_index_is_asked_and_gives_the_same_answers() {
    let mut world = world_of::<Leap>(1);
    let asked = std::sync::Arc::default();
    world.set_spatial_index(Everything(0, std::sync::Arc::clone(&asked)));
    let [stays, leaps] = ["plain", "actor"].map(|kind| world.create(new(kind, "")).unwrap());
    let start = Region::sphere(world.get(stays).unwrap().position(), 1.0);
    let found =
        |world: &World| world.within(&start).into_iter().map(Object::handle).collect::<Vec<_>>();
    assert_eq!(found(&world), [stays, leaps]);
    step(&mut world, 1);
    assert_eq!(found(&world), [stays]);
    let late = world.create(new("plain", "")).unwrap();
    assert_eq!(found(&world), [stays, late]);
    assert_eq!(asked.load(std::sync::atomic::Ordering::Relaxed), 3);
}
