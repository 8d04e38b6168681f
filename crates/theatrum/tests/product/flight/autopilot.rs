//! The ordinary tasks, flown on the flight model.

use theatrum::{Command, Random, Simulation, Uuid, json};

use super::{JET, TRAINER, aloft, climb, control, readings};
use crate::support::*;

const RUNWAY: &str = "[[objective]]\nname = 'Field'\nat = { east = 0, north = 0 }\nheading = 90
    [[objective.group]]\nfeature = [{ type = 'sim:statics.runway', length = 2500 }]";

fn circuit(aircraft: &str, size: f64, wind: &str) -> String {
    let (far, side) = (3.0 * size, -2.0 * size);
    format!(
        "format = 1\nterrain.engine = 'flat'\nwind = {{ {wind} }}\n{RUNWAY}
        [[entity]]\nname = 'A'\ntype = 'sim:{aircraft}'\nat = {{ east = -1200, north = 0 }}\nheading = 90
        plan = [
            {{ do = 'take-off' }},
            {{ do = 'follow-route', points = [{{ east = {far}, north = {side}, alt = 300 }}, {{ east = -{far}, north = {side} }}] }},
            {{ do = 'land', at = 'Field' }},
        ]"
    )
}

/// Flies it, and gives the sink at which it touched down.
fn land(mut world: Simulation, case: &str) -> f64 {
    let (mut sink, mut touchdown) = (0.0, None);
    let log = watch_until(&mut world, "task-completed A land", 1500.0, |world| {
        assert!(!world.find("A").unwrap().is_destroyed(), "{case}: lost at {} s", world.time());
        let (east, north) = local(world, "A");
        if readings(world).on_ground {
            assert!(
                east.abs() < 1250.0 && north.abs() < 15.0,
                "{case}: at {east}, {north} after {} s",
                world.time()
            );
            touchdown = touchdown.or((world.time() > 100.0).then_some(sink));
        }
        assert!(!readings(world).is_near_stall, "{case}: at {} s", world.time());
        sink = -climb(world);
    });
    assert_eq!(only(&log, "task-completed").len(), 3, "{case}");
    touchdown.unwrap()
}

fn lands_in_twenty_winds(aircraft: &str, size: f64) {
    for seed in 1..=20 {
        let mut luck = Random::new(seed, Uuid::nil(), 0, "wind");
        let (from, knots) = (luck.between(0.0, 360.0), luck.between(8.0, 15.0));
        let wind = format!("from = {from}, speed = '{knots} kt', gusts = '5 kt'");
        let world =
            Simulation::builder().threads(1).seed(seed).load_toml(&circuit(aircraft, size, &wind));
        let sink = land(world.unwrap(), &wind);
        println!("{aircraft} {wind}: {sink:.2}");
        assert!(sink < 2.0, "{wind}: touches down at {sink} m/s");
    }
}

#[test]
fn the_light_aircraft_flies_a_circuit_and_lands_on_twenty_seeds_with_wind() {
    lands_in_twenty_winds(TRAINER, 700.0);
}

#[test]
fn the_fighter_flies_a_circuit_and_lands_on_twenty_seeds_with_wind() {
    lands_in_twenty_winds(JET, 3000.0);
}

#[test]
fn both_land_at_low_and_high_frame_rates() {
    for (aircraft, size) in [(TRAINER, 700.0), (JET, 3000.0)] {
        for rate in [5, 10, 100] {
            let text = circuit(aircraft, size, "from = 60, speed = 5");
            land(
                Simulation::builder().threads(1).set("rate", rate).load_toml(&text).unwrap(),
                &format!("{aircraft} {rate} Hz"),
            );
        }
    }
}

#[test]
fn it_follows_a_route_at_its_speed_and_altitude() {
    for (aircraft, speed, leg) in [(TRAINER, 50.0, 4000), (JET, 200.0, 16_000)] {
        let mut world = load(&format!(
            "terrain.engine = 'flat'\nwind = {{ from = 200, speed = 6 }}\n[[entity]]\nname = 'A'\ntype = 'sim:{aircraft}'
            at = {{ east = 0, north = 0, alt = 800 }}\nplan = [{{ do = 'follow-route', speed = {speed}, points = [
                {{ east = 0, north = {leg}, alt = 950 }}, {{ east = {}, north = {leg} }}] }}]",
            2 * leg
        ));
        watch_until(&mut world, "task-completed", 400.0, |world| {
            let (east, north) = local(world, "A");
            if east > f64::from(leg) {
                assert!((north - f64::from(leg)).abs() < 15.0, "{aircraft}: {east}, {north}");
                assert!((place(world, "A").alt - 950.0).abs() < 5.0, "{aircraft}");
                assert!((state(world, "A").speed() - speed).abs() < 1.0, "{aircraft}");
            }
        });
    }
}

#[test]
fn handing_back_recovers_from_any_attitude_with_no_jolt() {
    for (aircraft, speed) in [(TRAINER, 50.0), (JET, 200.0)] {
        for (path, bank) in [(0.0, 0.0), (-40.0, 170.0), (60.0, -100.0), (-60.0, 20.0)] {
            let mut world = aloft(
                aircraft,
                3000.0,
                (speed, path, bank),
                "plan = [{ do = 'move-to', to = '11, 20' }]",
            );
            control(&mut world, json!({}));
            world.run_for(1.0).unwrap();
            world.apply(Command::hand_back("A")).unwrap();
            for _ in 0..world.frames_in(60.0) {
                let before = readings(&world).load;
                world.step().unwrap();
                let (load, most) = (readings(&world).load, if path == 0.0 { 1.1 } else { 3.8 });
                assert!(
                    (load - before).abs() < 0.35 && load < most,
                    "{aircraft} {path}: {before} to {load}"
                );
            }
            let attitude = state(&world, "A").attitude();
            assert!(
                attitude.roll.abs() < 5.0 && libm::remainder(attitude.heading, 360.0).abs() < 10.0,
                "{aircraft} {path}: {attitude:?}"
            );
            assert!(place(&world, "A").alt > 1800.0);
        }
    }
}

#[test]
fn with_no_fuel_it_glides_to_a_landing() {
    for (aircraft, speed) in [(TRAINER, 50.0), (JET, 200.0)] {
        let keys = "plan = [{ do = 'move-to', to = '11, 20' }]\nset.actuators.engine.tank = 0.01";
        let mut world = aloft(aircraft, 600.0, (speed, 0.0, 0.0), keys);
        let log = log(&mut world, 300.0);
        assert_eq!(only(&log, "task-failed"), ["task-failed A move-to it is out of fuel"]);
        assert!(only(&log, "crashed").is_empty() && state(&world, "A").speed() == 0.0, "{log:?}");
    }
}

fn bundled(name: &str) -> Simulation {
    Simulation::builder().threads(1).load(format!("sim:scenarios.{name}")).unwrap()
}

#[test]
fn instant_action_flies_itself_with_the_wingman_on_station() {
    let mut world = bundled("instant-action");
    let ground = place(&world, "Lead").alt;
    assert!(ground < 300.0);
    let (mut have_climbed, mut on_station) = ([false; 2], 0);
    let log = watch_until(&mut world, "task-completed Lead land", 1200.0, |world| {
        for (name, has_climbed) in ["Lead", "Wingman"].iter().zip(&mut have_climbed) {
            *has_climbed |= world.time() <= 120.0 && place(world, name).alt > ground + 200.0;
        }
        let (lead, wingman) = (state(world, "Lead"), state(world, "Wingman"));
        let offset = lead.orientation.conjugate() * (wingman.position - lead.position);
        on_station +=
            u32::from(offset.distance(theatrum::geo::DVec3::new(-40.0, 50.0, 0.0)) < 25.0);
    });
    assert_eq!(have_climbed, [true; 2]);
    assert!(on_station > 30 * 60, "{on_station} frames");
    assert_eq!(only(&log, "destroyed Drone").len(), 2);
    assert!(
        ["warning", "crashed", "task-failed Lead", "task-failed Wingman"]
            .iter()
            .all(|kind| only(&log, kind).is_empty()),
        "{log:#?}"
    );
    world.run_for(10.0).unwrap();
    assert_eq!(world.ending(), Some("the mission is flown"));
}

#[test]
fn the_flying_lessons_show_each_prompt_in_turn_as_the_autopilot_flies_them() {
    for (lesson, prompts, last) in [("take-off", 6, "Well flown"), ("land", 5, "A good landing")] {
        let mut world = bundled(&format!("tutorials.{lesson}"));
        let log = until(&mut world, &format!("prompt Lesson {last}"), 400.0);
        assert_eq!(only(&log, "prompt").len(), prompts);
        assert!(theatrum::models::prompt(&world).unwrap().starts_with(last));
    }
}
