//! Each bundled robot does what it is for.

use theatrum::physics::{Physical, Readings};
use theatrum::{Shape, Simulation};

use crate::physics::{floor, height};
use crate::support::*;

fn scenario(name: &str) -> Simulation {
    Simulation::builder().threads(1).load(format!("sim:scenarios.{name}")).unwrap()
}

fn apart(world: &Simulation, one: &str, other: &str) -> f64 {
    let (a, b) = (local(world, one), local(world, other));
    (a.0 - b.0).hypot(a.1 - b.1)
}

const SEEKERS: [&str; 3] = ["Seeker 1", "Seeker 2", "Seeker 3"];

#[test]
fn the_seekers_reach_the_lamp_and_stay() {
    let mut world = scenario("lamp");
    let log = log(&mut world, 40.0);
    for seeker in SEEKERS {
        assert_eq!(only(&log, &format!("goal-reached {seeker}")).len(), 1);
        assert!(
            apart(&world, seeker, "Lamp") < 0.4 && state(&world, seeker).speed() < 1e-3,
            "{seeker}"
        );
    }
}

#[test]
fn with_the_lamp_off_they_only_wander() {
    let mut world = Simulation::builder().set("dark", true).load("sim:scenarios.lamp").unwrap();
    let (mut near, mut travelled) = (0, 0.0);
    for _ in 0..60 {
        assert_eq!(only(&log(&mut world, 1.0), "goal-reached"), [""; 0]);
        near += SEEKERS.iter().filter(|seeker| apart(&world, seeker, "Lamp") < 0.4).count();
        travelled += SEEKERS.iter().map(|seeker| state(&world, seeker).speed()).sum::<f64>();
    }
    // That circle is an eighth of the arena.
    assert!(near < 45 && travelled > 15.0, "{near} {travelled}");
}

#[test]
fn the_follower_goes_twice_round_its_loop_and_never_leaves_it() {
    let mut world = scenario("line");
    let route = world.find("Loop").unwrap().get::<Shape>().unwrap().clone();
    let points: Vec<_> = route.points.iter().map(|point| point.place.to_geocentric()).collect();
    let (mut turned, mut bearing) = (0.0, 0.0);
    while turned < 720.0 {
        world.run_for(0.1).unwrap();
        let ((east, north), here) = (local(&world, "Follower"), state(&world, "Follower").position);
        let off = |edge: &[theatrum::geo::DVec3]| {
            let way = edge[1] - edge[0];
            here.distance(
                edge[0] + way * ((here - edge[0]).dot(way) / way.length_squared()).clamp(0.0, 1.0),
            )
        };
        // Its middle is 28 mm above the floor.
        assert!(
            points.windows(2).map(off).fold(9.0, f64::min) < 0.035 && world.time() < 60.0,
            "{}",
            world.time()
        );
        let now = east.atan2(north).to_degrees();
        turned += (now - std::mem::replace(&mut bearing, now) + 540.0) % 360.0 - 180.0;
    }
    // Its wheels have rolled that far: twice a loop of about 4.6 m.
    let turns = Readings::of(world.find("Follower").unwrap(), "encoder");
    let length: f64 = points.windows(2).map(|edge| edge[0].distance(edge[1])).sum();
    assert!(((turns[0] + turns[1]).to_radians() / 2.0 * 0.024 / (2.0 * length) - 1.0).abs() < 0.03);
}

#[test]
fn the_arm_lifts_a_block_from_wherever_it_lies_and_puts_it_on_the_spot() {
    for at in [None, Some("{ east = 0.05, north = 0.22 }"), Some("{ east = -0.28, north = 0.12 }")]
    {
        let builder = at
            .into_iter()
            .fold(Simulation::builder(), |builder, at| builder.set("entity.Block.at", at));
        let (mut world, mut highest) = (builder.load("sim:scenarios.arm").unwrap(), 0.0_f64);
        watch_until(&mut world, "goal-reached Arm", 20.0, |world| {
            highest = highest.max(height(world, "Block"))
        });
        assert!(
            highest > 400.09 && apart(&world, "Block", "Spot") < 0.015,
            "{at:?}: {}",
            apart(&world, "Block", "Spot")
        );
        let touches = world.touches_of(world.find("Block").unwrap().handle());
        assert!(!touches.is_empty() && touches.iter().all(|touch| touch.other.is_none()));
    }
}

#[test]
fn the_rover_follows_its_plan_over_the_logs_and_round_the_boulders() {
    let mut world = scenario("rover");
    let (rover, mut travel, mut nearest) =
        (world.find("Rover").unwrap().handle(), (0.0_f64, 0.0_f64), 99.0_f64);
    let boulders: Vec<_> =
        (1..=7).map(|number| state(&world, &format!("Boulder {number}")).position).collect();
    let log = watch_until(&mut world, "task-completed Rover move-to", 170.0, |world| {
        let spring = world.joint(rover, "front-left-spring").unwrap().position.x;
        travel = (travel.0.min(spring), travel.1.max(spring));
        nearest = boulders
            .iter()
            .map(|boulder| boulder.distance(state(world, "Rover").position))
            .fold(nearest, f64::min);
    });
    assert_eq!(only(&log, "task-completed").len(), 2);
    assert!(only(&log, "touched").is_empty() && (1.4..3.0).contains(&nearest), "{nearest}");
    assert!(travel.1 - travel.0 > 0.08, "{travel:?}");
    world.run_for(3.0).unwrap();
    assert!(apart(&world, "Rover", "Camp") < 1.0 && state(&world, "Rover").speed() < 0.02);
}

#[test]
fn a_two_wheeled_robot_takes_ordinary_orders() {
    let plan = "plan = [{ do = 'move-to', to = { east = -0.5, north = -0.3 } }]";
    let mut world = floor("0, 0", &[actor("R", "robots.two-wheeled", "friendly", (0, 0), plan)]);
    until(&mut world, "task-completed R", 10.0);
    world.run_for(1.0).unwrap();
    assert_near(&world, "R", (-0.5, -0.3), 0.04);
}

#[test]
fn a_recording_of_robots_verifies_and_plays_as_it_ran() {
    let folder = tree(&[]);
    let ran = succeed(
        folder.path(),
        &words("run sim:scenarios.arm --headless --duration 6 --record run.mcap --tracks -"),
    );
    assert_eq!(succeed(folder.path(), &words("replay run.mcap --headless --tracks -")), ran);
    succeed(folder.path(), &words("replay run.mcap --verify"));
}
