//! Bodies against closed forms, at the equator and far north.

mod faults;
mod joints;
mod sensing;

use std::f64::consts::TAU;

use theatrum::geo::{DVec3, LatLon, LocalFrame, SightPoint, Terrain};
use theatrum::physics::*;
use theatrum::{NewObject, Simulation, json};

use crate::support::*;

const G: f64 = 9.806_65;
const PLACES: [&str; 2] = ["0, 0", "70, 25"];

/// Flat ground at 100 Hz.
pub fn floor(centre: &str, objects: &[String]) -> Simulation {
    load(&format!(
        "rate = 100\nterrain = {{ engine = 'flat', centre = '{centre}' }}\n{}",
        objects.concat()
    ))
}

/// `at` and `body` are the keys of those tables, and `keys` the rest of its own.
pub fn body(name: &str, shape: &str, at: &str, body: &str, keys: &str) -> String {
    format!(
        "[[entity]]\nname = '{name}'\ntype = 'sim:bodies.{shape}'\nat = {{ {at} }}\nset.components.body = {{ {body} }}\n{keys}\n"
    )
}

pub const HERE: &str = "east = 0, north = 0";

pub fn above(metres: f64) -> String {
    format!("{HERE}, agl = {metres}")
}

#[track_caller]
pub fn assert_close(found: f64, truth: f64, share: f64) {
    assert!((found / truth - 1.0).abs() <= share, "{found} is not {truth}");
}

pub fn height(simulation: &Simulation, name: &str) -> f64 {
    place(simulation, name).alt
}

#[test]
fn a_body_falls_straight_down_as_galileo_says_anywhere_and_at_any_rate() {
    for (centre, rate) in [("0, 0", 100), ("70, 25", 100), ("-89.999, 0", 30), ("10, 180", 1)] {
        let ball = body("Ball", "sphere", &above(50.5), "", "");
        let mut world = load(&format!(
            "rate = {rate}\nterrain = {{ engine = 'flat', centre = '{centre}' }}\n{ball}"
        ));
        world.run_for(2.0).unwrap();
        assert_close(50.5 - height(&world, "Ball"), G * 2.0, 0.002);
        assert_close(state(&world, "Ball").speed(), G * 2.0, 0.002);
        let landed = time_of(&until(&mut world, "touched Ball", 3.0), "touched");
        assert!((landed - (100.0 / G).sqrt()).abs() <= 0.02 + world.dt(), "{landed}");
        world.run_for(2.0).unwrap();
        assert_close(height(&world, "Ball"), 0.5, 0.01);
        assert_near(&world, "Ball", (0.0, 0.0), 0.02);
    }
}

fn time_of(log: &[(f64, String)], prefix: &str) -> f64 {
    log.iter().find(|(_, text)| text.starts_with(prefix)).unwrap().0
}

#[test]
fn a_pendulum_keeps_its_period() {
    for (centre, kind) in
        PLACES.into_iter().zip(["ball", "hinge"]).chain([("0, 0", "hinge"), ("70, 25", "ball")])
    {
        let pivot = format!(
            "speed = 0.2\nset.assembly.joints.pivot = {{ kind = '{kind}', axis = 'right', at.up = 2 }}"
        );
        let mut world =
            floor(centre, &[body("Bob", "sphere", &above(1.0), "radius = 0.05", &pivot)]);
        let (mut crossings, mut last) = (Vec::new(), 0.0);
        while crossings.len() < 5 {
            world.step().unwrap();
            let north = local(&world, "Bob").1;
            crossings.extend((last < 0.0 && north >= 0.0).then(|| world.time()));
            last = north;
            assert!(world.time() < 20.0);
        }
        assert_close((crossings[4] - crossings[0]) / 4.0, TAU * (2.0 / G).sqrt(), 0.005);
    }
}

#[test]
fn a_block_starts_to_slide_where_the_tangent_is_its_friction() {
    for (centre, friction) in PLACES.into_iter().flat_map(|centre| [(centre, 0.3), (centre, 0.7)]) {
        let slid = |share: f64| {
            let angle = f64::atan(friction) * share;
            let (pitch, gap) = (format!("pitch = {}", angle.to_degrees()), 0.15);
            let on_top = format!(
                "east = 0, north = {}, agl = {}",
                -gap * angle.sin(),
                5.0 + gap * angle.cos()
            );
            let mut world = floor(
                centre,
                &[
                    body(
                        "Ramp",
                        "wall",
                        &above(5.0),
                        "length = 10, width = 2, height = 0.2, friction = 1",
                        &pitch,
                    ),
                    body(
                        "Block",
                        "box",
                        &on_top,
                        &format!("length = 0.4, width = 0.4, height = 0.1, friction = {friction}"),
                        &pitch,
                    ),
                ],
            );
            world.run_for(1.0).unwrap();
            let (start, speed) = (state(&world, "Block").position, state(&world, "Block").speed());
            world.run_for(1.0).unwrap();
            let truth = G * (angle.sin() - friction * angle.cos());
            (
                state(&world, "Block").position.distance(start),
                (state(&world, "Block").speed() - speed) / truth,
            )
        };
        assert!(slid(0.98).0 < 1e-3, "{centre} {friction}: {:?}", slid(0.98));
        assert!(slid(1.02).0 > 0.03, "{centre} {friction}: {:?}", slid(1.02));
        assert_close(slid(1.3).1, 1.0, 0.02);
    }
}

#[test]
fn a_stack_of_ten_boxes_stands_for_a_minute_and_each_bears_those_above() {
    for (centre, size) in PLACES.into_iter().zip([1.0, 0.05]) {
        let sizes = format!("length = {size}, width = {size}, height = {size}");
        let boxes = (0..10).map(|level| {
            let at = format!(
                "east = {}, north = 0, agl = {}",
                size * 0.02 * f64::from(level % 2),
                size * (f64::from(level) + 0.5)
            );
            body(&format!("Box {level}"), "box", &at, &sizes, "")
        });
        let mut world = floor(centre, &boxes.collect::<Vec<_>>());
        world.run_for(60.0).unwrap();
        assert_close(height(&world, "Box 9"), 9.5 * size, 0.01);
        assert_near(&world, "Box 9", (0.02 * size, 0.0), 0.05 * size);
        let touches = world.touches_of(world.find("Box 0").unwrap().handle());
        assert_close(
            touches.iter().filter(|touch| touch.other.is_none()).map(|touch| touch.force).sum(),
            10.0 * G,
            0.02,
        );
    }
}

#[test]
fn a_ball_bounces_to_the_square_of_its_bounce_and_tells_of_each_touch() {
    let mut world = floor("0, 0", &[body("Ball", "sphere", &above(5.5), "bounce = 0.7", "")]);
    until(&mut world, "touched Ball", 2.0);
    let mut top = 0.0_f64;
    let log =
        watch_until(&mut world, "touched Ball", 2.0, |world| top = top.max(height(world, "Ball")));
    assert_close(top - 0.5, 5.0 * 0.49, 0.03);
    assert_eq!(only(&log, ""), ["separated Ball", "touched Ball"]);
}

#[test]
fn loads_and_impulses_give_what_newton_and_euler_say() {
    let hover =
        format!("set.components.load = [{{ lift = {} }}, {{ east = 6, yaw = 0.4 }}]", 2.0 * G);
    let mut world = floor("70, 25", &[body("Puck", "sphere", &above(9.0), "mass = 2", &hover)]);
    world.run_for(1.0).unwrap();
    assert_near(&world, "Puck", (1.5, 0.0), 0.01);
    assert_close(height(&world, "Puck"), 9.0, 1e-4);
    // A ball's moment is 2/5 of m r squared.
    assert_close(Spin::of(world.find("Puck").unwrap()).yaw.0, (0.4_f64 / 0.2).to_degrees(), 0.001);

    let mut world = floor("0, 0", &[body("Puck", "sphere", &above(90.0), "mass = 2", "")]);
    let at = Some(theatrum::Offset::new(0.0, 0.5, 0.0));
    world.set("Puck", Impulse(Push { forward: 4.0, at, ..Push::default() })).unwrap();
    world.run_for(1.0).unwrap();
    assert_near(&world, "Puck", (0.0, 2.0), 0.03);
    let puck = world.find("Puck").unwrap();
    assert_close(Spin::of(puck).yaw.0, -(2.0_f64 / 0.2).to_degrees(), 0.001);
    assert_eq!(puck.get(), Some(&Impulse::default()));
}

struct Hillside;

impl Terrain for Hillside {
    fn height(&self, at: LatLon) -> Option<f64> {
        Some(500.0 + at.lat * 110_574.0 * 0.2)
    }
}

#[test]
fn a_ball_rolls_down_the_terrain_across_many_tiles_and_a_box_rests_on_it() {
    let builder =
        Simulation::builder().threads(1).terrain("hillside", |(): (), _| Ok(Hillside)).unwrap();
    let objects =
        [body("Ball", "sphere", HERE, "", ""), body("Box", "box", "east = 5, north = 0", "", "")]
            .concat();
    let mut world =
        builder.load_toml(&format!("format = 1\nterrain.engine = 'hillside'\n{objects}")).unwrap();
    let (ball, start) = (state(&world, "Ball").position, state(&world, "Box").position);
    world.run_for(10.0).unwrap();
    let acceleration = 5.0 / 7.0 * G * f64::atan(0.2).sin();
    assert_close(state(&world, "Ball").position.distance(ball), acceleration * 50.0, 0.02);
    assert!(state(&world, "Box").position.distance(start) < 0.01);
}

#[test]
fn groups_far_apart_each_have_their_own_down_and_meet_when_they_come_together() {
    let far =
        ["lat = 0, lon = 0", "lat = 70, lon = 25", "lat = -40, lon = -170", "lat = 0, lon = 0.004"];
    let balls = far.iter().enumerate().map(|(number, at)| {
        body(&format!("B{number}"), "sphere", &format!("{at}, agl = 20"), "", "")
    });
    let hover = format!("set.components.load.lift = {G}");
    let flyers = [("West", -3000, 90), ("East", 3000, 270)].map(|(name, east, heading)| {
        body(
            name,
            "sphere",
            &format!("east = {east}, north = 50000, agl = 100"),
            "radius = 5, bounce = 1",
            &format!("heading = {heading}\nspeed = 150\n{hover}"),
        )
    });
    let objects: String = balls.chain(flyers).collect();
    let hashes = [1, 3].map(|threads| {
        let mut world = Simulation::builder()
            .threads(threads)
            .load_toml(&format!("format = 1\nterrain.engine = 'flat'\n{objects}"))
            .unwrap();
        let starts: Vec<_> = (0..4).map(|number| place(&world, &format!("B{number}")).at).collect();
        let log = until(&mut world, "touched West East", 25.0);
        assert_close(time_of(&log, "touched West"), 2995.0 / 150.0, 0.01);
        for (number, start) in starts.into_iter().enumerate() {
            let now = place(&world, &format!("B{number}"));
            assert!(
                now.at.distance_to(start) < 0.05 && (now.alt - 0.5).abs() < 0.01,
                "{number}: {now:?}"
            );
        }
        world.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn ordinary_remote_and_kinematic_things_push_bodies_and_buildings_stop_them() {
    let truck =
        actor("Truck", TRUCK, "neutral", (0, -10), "speed = 3\nset.controllers.avoid = false");
    let crate_ = body("Crate", "box", HERE, "", "");
    let pushed = |world: &mut Simulation, by: &str, each: &mut dyn FnMut()| {
        watch_until(world, &format!("touched Crate {by}"), 4.0, |_| each());
        (0..100).for_each(|_| (each(), world.step().unwrap()).1);
        assert!(local(world, "Crate").1 > 2.0, "{by}: {:?}", local(world, "Crate"));
    };
    pushed(&mut floor("0, 0", &[truck.clone(), crate_.clone()]), "Truck", &mut || {});
    let paddle = body("Paddle", "box", "east = 0, north = -3", "motion = 'kinematic'", "speed = 3");
    pushed(&mut floor("0, 0", &[paddle, crate_.clone()]), "Paddle", &mut || {});

    let (mut ours, mut theirs) = (
        floor("0, 0", &[crate_]),
        load(&format!("rate = 100\ndis.app = '2:2'\nterrain.engine = 'flat'\n{truck}")),
    );
    let (one, other) = theatrum::MemoryConnection::pair();
    ours.connect(one);
    theirs.connect(other);
    pushed(&mut ours, "Truck", &mut || theirs.step().unwrap());
    assert!(local(&theirs, "Crate").1 > 2.0);

    let mut world = floor("0, 0", &[body("Puck", "box", HERE, "friction = 0", "speed = 5")]);
    let house = NewObject::new("sim:statics.house")
        .name("House")
        .at(LatLon::default().destination(0.0, 20.0));
    world.create(house).unwrap();
    until(&mut world, "touched Puck House", 5.0);
    world.run_for(1.0).unwrap();
    assert!(state(&world, "Puck").speed() < 0.1);
}

#[test]
fn solid_bodies_block_sight_from_the_moment_that_they_are_there() {
    let eyes = [(-20, "A", "friendly"), (20, "B", "opposing")]
        .map(|(north, name, force)| actor(name, "bench.patroller", force, (0, north), ""));
    let mut world = floor("0, 0", &eyes);
    let sees = |world: &Simulation| {
        let [a, b] = ["A", "B"].map(|name| SightPoint::above(state(world, name).position, 2.0));
        world.line_of_sight(&a, &b)
    };
    until(&mut world, "detected A B", 2.0);
    let wall = NewObject::new("sim:bodies.wall").at(LatLon::default()).heading(90.0);
    let wall =
        world.create(wall.set("components.body", json!({ "length": 4, "height": 6 }))).unwrap();
    assert!(!sees(&world));
    until(&mut world, "lost A B", 2.0);

    let LocalFrame { north, up, .. } = LocalFrame::at(LatLon::default());
    let (eye, own) = (state(&world, "A").position + up, Some(world.find("A").unwrap().handle()));
    let cast = |world: &Simulation, way: DVec3| {
        world
            .cast_ray(eye, way, 100.0, own)
            .map(|hit| (hit.object, (hit.distance * 100.0).round(), hit.normal.round()))
    };
    assert_eq!(cast(&world, north), Some((Some(wall), 1995.0, -north)));
    assert_eq!(
        (cast(&world, -north * 3.0 - up * 4.0), cast(&world, up)),
        (Some((None, 125.0, up)), None)
    );
    world.remove(wall).unwrap();
    world.step().unwrap();
    assert!(sees(&world));
    assert_eq!(
        cast(&world, north),
        Some((Some(world.find("B").unwrap().handle()), 3700.0, -north))
    );
}

#[test]
fn tracks_list_the_bodies_that_can_move() {
    let tracks = succeed(
        tree(&[]).path(),
        &words("run sim:scenarios.lamp --headless --duration 0 --tracks -"),
    );
    let has = |name: &str| tracks.contains(&format!(",{name},"));
    assert_eq!(
        ["Seeker 1", "Seeker 1 left", "Crate", "Screen", "Lamp"].map(has),
        [true, true, true, false, false]
    );
}
