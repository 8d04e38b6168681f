use theatrum::{Random, Simulation, Uuid};

use crate::navigation::go;
use crate::support::*;

/// Runs until all have arrived, and returns how near any two came.
fn nearest_approach(simulation: &mut Simulation, count: usize, at_most: f64) -> f64 {
    let (mut nearest, mut arrived) = (f64::MAX, 0);
    while arrived < count {
        arrived += only(&log(simulation, 0.1), "task-completed").len();
        let places: Vec<_> = simulation.objects().map(|object| object.position()).collect();
        nearest = (0..places.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .map(|(a, b)| places[a].distance(places[b]))
            .fold(nearest, f64::min);
        assert!(simulation.time() < at_most, "{arrived} of {count} arrived");
    }
    nearest
}

#[test]
fn movers_steer_round_each_other_head_on_crossing_and_standing() {
    for (definition, metres, room) in [
        (TRUCK, 300, 6.0),
        (TANK, 300, 6.0),
        ("people.walker", 30, 0.8),
        ("vehicles.sea.patrol-boat", 1500, 30.0),
    ] {
        let first = actor("A", definition, "neutral", (0, -metres), &go(0, metres));
        for (second, count) in [
            (
                actor(
                    "B",
                    definition,
                    "neutral",
                    (0, metres),
                    &format!("heading = 180\n{}", go(0, -metres)),
                ),
                2,
            ),
            (
                actor(
                    "B",
                    definition,
                    "neutral",
                    (-metres, 0),
                    &format!("heading = 90\n{}", go(metres, 0)),
                ),
                2,
            ),
            (actor("B", definition, "neutral", (0, 0), ""), 1),
        ] {
            let mut simulation = field(&[first.clone(), second.clone()]);
            let nearest = nearest_approach(&mut simulation, count, 500.0);
            assert!(nearest >= room, "{nearest} m from {second}");
            assert_near(&simulation, "A", (0.0, metres.into()), room * 2.0);
        }
    }
}

#[test]
fn a_slow_mover_gets_round_a_large_one_that_stands_on_its_line() {
    for (definition, speed, room) in [
        ("people.walker", 0.5, 3.0),
        ("people.walker", 1.4, 3.0),
        (TANK, 1.0, 6.0),
        (TRUCK, 1.0, 6.0),
    ] {
        for aside in [-1, 0, 2] {
            let plan = go(0, 50).replace("do =", &format!("speed = {speed}, do ="));
            let mover = actor("A", definition, "neutral", (0, -50), &plan);
            let mut simulation = field(&[mover, actor("B", TANK, "neutral", (aside, 0), "")]);
            let nearest = nearest_approach(&mut simulation, 1, 140.0 / speed);
            assert!(nearest >= room, "{definition} at {speed} m/s came within {nearest} m");
        }
    }
}

#[test]
fn a_crowd_that_is_sent_to_one_place_gathers_round_it() {
    for definition in [TRUCK, TANK] {
        let crowd: Vec<String> = (0..16)
            .map(|number| {
                actor(
                    &format!("A{number}"),
                    definition,
                    "neutral",
                    (number % 4 * 40 - 60, number / 4 * 40),
                    &go(0, 600),
                )
            })
            .collect();
        let mut simulation = field(&crowd);
        let nearest = nearest_approach(&mut simulation, 16, 400.0);
        assert!(nearest > 3.0, "{nearest}");
        (0..16)
            .for_each(|number| assert_near(&simulation, &format!("A{number}"), (0.0, 600.0), 65.0));
    }
}

/// Things that stand round the centre: scattered, as a funnel that opens to the south, or as a ring round `start`.
fn standing_crowd(random: &mut Random, start: (i32, i32)) -> Vec<String> {
    let (shape, step) = (random.between(0.0, 5.0) as u32, random.between(4.0, 9.0));
    let (aside, share_of_tanks) = (random.between(-20.0, 20.0), random.between(-0.3, 0.8));
    (-6..=6)
        .map(|number| {
            let along = f64::from(number) * step;
            let (east, north) = match shape {
                0 | 1 => (random.between(-30.0, 30.0), random.between(-30.0, 30.0)),
                2 | 3 => (aside + along, 20.0 - along.abs()),
                _ => {
                    let (sine, cosine) = libm::sincos(f64::from(number) * 0.483);
                    (f64::from(start.0) + 18.0 * sine, f64::from(start.1) + 18.0 * cosine)
                }
            };
            let is_tank = random.between(0.0, 1.0) < share_of_tanks;
            let definition = if is_tank { TANK } else { "people.walker" };
            actor(&format!("B{number}"), definition, "neutral", (east as i32, north as i32), "")
        })
        .collect()
}

#[test]
fn a_mover_gets_past_any_crowd_that_stands_in_its_way() {
    let mut random = Random::new(1, Uuid::nil(), 0, "crowds");
    for (definition, speed) in
        [(TANK, 8.0), (TANK, 1.0), (TRUCK, 12.0), (TRUCK, 2.0), ("people.walker", 1.4)]
    {
        for _ in 0..20 {
            let plan = go(0, 150).replace("do =", &format!("speed = {speed}, do ="));
            let mut objects = standing_crowd(&mut random, (0, -70));
            objects.push(actor("A", definition, "neutral", (0, -70), &plan));
            let mut simulation = field(&objects);
            watch_until(&mut simulation, "task-completed", 220.0 / speed + 200.0, |_| ());
            assert_near(&simulation, "A", (0.0, 150.0), 2.0);
        }
    }
}
