//! Taking any vehicle over, and handing it back.

use theatrum::models::{Controls, Instruments, prompt};
use theatrum::{Afterwards, Command, Simulation, Value, json};

use crate::support::*;

fn control(world: &mut Simulation, controls: Value) {
    world.apply(Command::control("A", controls)).unwrap();
}

const VEHICLES: [(&str, &str); 9] = [
    (TRUCK, ""),
    (TANK, ""),
    ("people.walker", ""),
    ("vehicles.sea.patrol-boat", ""),
    ("vehicles.air.helicopter", ", alt = 500"),
    ("vehicles.air.light", ", alt = 500"),
    ("vehicles.air.fighter", ", alt = 500"),
    ("vehicles.air.trainer", ", alt = 500"),
    ("vehicles.air.jet", ", alt = 500"),
];

fn heading_north(vehicle: &str, altitude: &str) -> Simulation {
    let keys = format!(
        "at = {{ lat = 0, lon = 0{altitude} }}\nplan = [{{ do = 'move-to', to = '1, 0' }}]"
    );
    let mut world = on_flat(vehicle, &keys);
    world.run_for(40.0).unwrap();
    world
}

/// Steps, and gives the greatest acceleration.
fn roughest(world: &mut Simulation, seconds: f64) -> f64 {
    let step = |_| {
        let before = state(world, "A").velocity;
        world.step().unwrap();
        state(world, "A").velocity.distance(before) * 30.0
    };
    (0..(seconds * 30.0) as u32).map(step).fold(0.0, f64::max)
}

#[test]
fn any_vehicle_is_taken_over_smoothly_obeys_and_goes_back_to_its_task() {
    for (vehicle, altitude) in VEHICLES {
        let mut world = heading_north(vehicle, altitude);
        control(&mut world, json!({}));
        let jolt = roughest(&mut world, 3.0);
        assert!(jolt < 0.3, "{vehicle} jolts by {jolt} m/s²");
        assert_eq!(says(&world, "A"), "Has a person at the controls");

        control(&mut world, json!({ "roll": 0.5 }));
        world.run_for(0.7).unwrap();
        if world.find("A").unwrap().get::<Instruments>().is_some() {
            control(&mut world, json!({ "roll": 0 }));
        }
        world.run_for(3.0).unwrap();
        let heading = state(&world, "A").attitude().heading;
        assert!((3.0..350.0).contains(&heading), "{vehicle} heads {heading}");

        world.apply(Command::hand_back("A")).unwrap();
        let log = log(&mut world, 0.1);
        assert_eq!(
            [only(&log, "handed"), only(&log, "task")].concat(),
            ["handed-back A", "task-resumed A move-to"]
        );
        assert!(roughest(&mut world, 60.0) < 30.0, "{vehicle}");
        let heading = state(&world, "A").attitude().heading;
        assert!(libm::remainder(heading, 360.0).abs() < 3.0, "{vehicle} heads {heading}");
        assert!(world.find("A").unwrap().get::<Controls>().is_none());
    }
}

#[test]
fn an_input_moves_the_vehicle_in_the_next_frame() {
    for (vehicle, altitude) in VEHICLES {
        let [steered, left_alone] = [1, 0].map(|roll| {
            let mut world = heading_north(vehicle, altitude);
            control(&mut world, json!({ "roll": roll }));
            world.step().unwrap();
            state(&world, "A").orientation
        });
        assert!((steered - left_alone).length() > 1e-5, "{vehicle}");
    }
}

#[test]
fn throttle_and_brake_set_the_speed_and_the_stick_lifts_a_helicopter() {
    let mut world = on_flat("vehicles.air.helicopter", "at = '0, 0'");
    control(&mut world, json!({ "pitch": 1 }));
    world.run_for(10.0).unwrap();
    control(&mut world, json!({ "pitch": 0, "throttle": 0.5 }));
    world.run_for(30.0).unwrap();
    let (altitude, half) = (place(&world, "A").alt, state(&world, "A").speed());
    control(&mut world, json!({ "throttle": 1 }));
    world.run_for(30.0).unwrap();
    assert!(half > 10.0 && (state(&world, "A").speed() - 2.0 * half).abs() < 0.01);
    control(&mut world, json!({ "brake": 1 }));
    world.run_for(60.0).unwrap();
    assert!(altitude > 30.0 && (place(&world, "A").alt - altitude).abs() < 0.01);
    assert!(state(&world, "A").speed() < 1e-3);
}

#[test]
fn a_robot_that_takes_tasks_can_be_driven() {
    let mut world = on_flat("robots.rover", "at = { east = 0, north = 0 }");
    control(&mut world, json!({ "throttle": 0.5, "roll": 0.5 }));
    world.run_for(4.0).unwrap();
    let (east, north) = local(&world, "A");
    assert!(east > 0.3 && north > 0.3, "{east}, {north}");
}

#[test]
fn a_person_fires_with_the_trigger_alone_whatever_the_rules() {
    for rules in ["free", "hold"] {
        let mut world = field(&[
            actor("A", TANK, "friendly", (0, 0), &format!("rules = '{rules}'")),
            actor("B", TRUCK, "opposing", (0, 600), ""),
        ]);
        control(&mut world, json!({}));
        assert!(only(&log(&mut world, 30.0), "fired").is_empty());
        control(&mut world, json!({ "fire": true }));
        assert!(!only(&log(&mut world, 0.1), "fired A B").is_empty());
    }
}

#[test]
fn a_unit_keeps_formation_on_a_leader_that_a_person_drives() {
    let plan = "plan = [{ do = 'move-to', to = { east = 0, north = 9000 } }]";
    let mut world = field(&[actor("U", "units.tank-platoon", "friendly", (0, 0), plan)]);
    world.run_for(20.0).unwrap();
    let tanks: Vec<String> = world.objects().skip(1).map(|tank| tank.name().to_owned()).collect();
    world.apply(Command::control(&tanks[0], json!({ "roll": 0.2, "throttle": 0.4 }))).unwrap();
    world.run_for(10.0).unwrap();
    world.apply(Command::control(&tanks[0], json!({ "roll": 0 }))).unwrap();
    world.run_for(200.0).unwrap();
    let leader = local(&world, &tanks[0]);
    assert!(leader.0 > 500.0 && tanks.len() == 4, "{leader:?}");
    tanks.iter().for_each(|tank| assert_near(&world, tank, leader, 250.0));
}

#[test]
fn bad_controls_are_refused_and_change_nothing() {
    let mut world = field(&[
        actor("A", TRUCK, "friendly", (0, 0), ""),
        actor("Wreck", TRUCK, "friendly", (0, 50), "set.components.damage = 'destroyed'"),
        actor("Unit", "units.tank-platoon", "friendly", (0, 900), ""),
    ]);
    let cases = [
        ("A", json!({ "throttle": 1.5 }), "give a number from 0 to 1"),
        ("A", json!({ "throtle": 1 }), "did you mean \"throttle\""),
        ("A", json!([1]), "controls"),
        ("Wreck", json!({}), "it is destroyed"),
        ("Unit", json!({}), "has no controls"),
    ];
    let before = world.state_hash();
    for (name, controls, expected) in cases {
        let refusal = world.apply(Command::control(name, controls)).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
    assert_eq!(world.state_hash(), before);
    world.apply(Command::hand_back("A")).unwrap();
    assert!(only(&log(&mut world, 1.0), "handed-back").is_empty());
}

#[test]
fn the_lesson_in_command_waits_for_each_order() {
    let mut world =
        Simulation::builder().threads(1).load("sim:scenarios.tutorials.command").unwrap();
    for (asks_for, then) in [("Town gate", "An enemy truck"), ("Lookout", "Target destroyed")] {
        world.run_for(30.0).unwrap();
        assert!(prompt(&world).unwrap().contains(asks_for));
        let order = json!({ "do": "move-to", "to": asks_for });
        world.apply(Command::task("Alpha", order, Afterwards::Resume)).unwrap();
        until(&mut world, &format!("prompt Lesson {then}"), 300.0);
    }
}
