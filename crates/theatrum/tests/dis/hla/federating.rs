//! Engines in one federation.

use std::collections::BTreeMap;

use theatrum::models::{ArticulatedPart, Emitter, Iff, Posture, Radio};
use theatrum::{Command, Damage, ObjectKind, Relation, Shape, Simulation, json};

use super::memory::Federation;
use super::{EVERYTHING, federate, rejected, remote_names, status};
use crate::ether::{field, starting, words};
use crate::sharing::assert_pictured;
use crate::support::{TANK, TRUCK, actor, tree};

fn everything_and_a_viewer(federation: &Federation) -> [Simulation; 2] {
    [federate(1).load_toml(EVERYTHING).unwrap(), field(federate(2), "")]
        .map(|engine| federation.join(engine))
}

/// Each of the engine's objects is there, with all that is shared of it.
pub fn assert_has_everything(viewer: &Simulation, engine: &Simulation) {
    assert_eq!(
        remote_names(viewer).len(),
        engine.published().count(),
        "{:?}",
        remote_names(viewer)
    );
    for original in engine.published() {
        let (copy, name) = (viewer.by_uuid(original.identity().uuid()).unwrap(), original.name());
        assert_eq!(
            (copy.name(), copy.kind(), copy.force()),
            (name, original.kind(), original.force())
        );
        assert_eq!(
            (copy.is_destroyed(), copy.get::<Shape>()),
            (original.is_destroyed(), original.get())
        );
        let (speed, gap) =
            (original.kinematics().speed(), copy.position().distance(original.position()));
        assert!(gap < 2.0 + 0.2 * speed, "{name} is {gap} m off");
        let unit = |world: &Simulation, of: theatrum::Object<'_>| {
            Some(world.name_of(of.parent(Relation::Echelon)?)?.to_owned())
        };
        assert_eq!(unit(viewer, copy), unit(engine, original), "{name}");
    }
    let hawk = viewer.find("Hawk").unwrap();
    let (iff, radar) = (hawk.get::<Iff>().unwrap(), hawk.get::<Emitter>().unwrap());
    assert_eq!(
        (iff.mode_1, iff.mode_2, iff.mode_3, iff.mode_c),
        (Some(21), None, Some(4567), true)
    );
    assert_eq!(radar.beams[0].frequency, f64::from(9.5e9_f32));
    assert!(hawk.instances::<Radio>().any(|(_, radio)| radio.frequency == 251.5e6));
}

#[test]
fn everything_is_reflected_and_a_late_joiner_asks_for_it_all() {
    let federation = Federation::new();
    let [mut engine, mut viewer] = everything_and_a_viewer(&federation);
    let [ours, seen] = &federation.ether.run(&mut [&mut engine, &mut viewer], 40.0)[..] else {
        panic!()
    };
    assert_has_everything(&viewer, &engine);
    assert!(engine.find("Target").unwrap().is_destroyed() && starting(seen, "warning").is_empty());
    for kind in ["fired Gunner Target", "detonated Gunner"] {
        assert!(
            !starting(ours, kind).is_empty()
                && starting(ours, kind).len() == starting(seen, kind).len()
        );
    }
    assert!(starting(&federation.take_calls(), "request").is_empty());

    let mut latecomer = federation.join(field(federate(3), ""));
    federation.ether.run(&mut [&mut engine, &mut viewer, &mut latecomer], 1.0);
    assert_has_everything(&latecomer, &engine);
    assert_eq!(starting(&federation.take_calls(), "request").len(), federation.objects().len());
    let status = status(&latecomer);
    let class = |name: &str| {
        status["classes"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
    };
    assert_eq!(
        (&class("GroundVehicle")["remote"], &class("AggregateEntity")["remote"]),
        (&json!(7), &json!(1))
    );
    assert_eq!((&status["rejections"], &status["hints"]), (&json!([]), &json!([])));

    drop(engine);
    federation.ether.run(&mut [&mut viewer], 0.1);
    assert_eq!((viewer.len(), federation.objects().len()), (0, 0));
}

#[test]
fn without_notes_the_standard_attributes_give_names_units_and_routes() {
    let federation = Federation::new();
    let engine = federate(1).set("hla.extras", false).load_toml(EVERYTHING).unwrap();
    let [mut engine, mut viewer] =
        [engine, field(federate(2), "")].map(|engine| federation.join(engine));
    federation.ether.run(&mut [&mut engine, &mut viewer], 1.0);
    assert!(starting(&federation.take_calls(), "send Data").is_empty());
    let platoon = viewer.find("First platoon").unwrap().handle();
    assert_eq!(viewer.children(platoon, Relation::Echelon).count(), 4);
    let route = viewer.objects().find(|object| object.kind() == ObjectKind::Route).unwrap();
    assert_eq!(route.get::<Shape>().unwrap().points.len(), 3);
    assert!(viewer.find("Hawk").unwrap().get::<Emitter>().is_some());
}

#[test]
fn only_what_changes_is_updated_and_removal_deletes() {
    let federation = Federation::new();
    let tank = actor("Tank", TANK, "friendly", (0, 0), "set.components.iff.mode_3 = 1200");
    let mut engine = federation.join(field(federate(1), &tank));
    let calls_after = |engine: &mut Simulation, seconds| {
        federation.ether.run(&mut [engine], seconds);
        federation.take_calls()
    };
    calls_after(&mut engine, 10.0);
    assert_eq!(federation.objects(), ["GroundVehicle", "NatoIFFTransponder", "RadioTransmitter"]);
    assert_eq!(calls_after(&mut engine, 120.0), [""; 0]);

    let tank = engine.find("Tank").unwrap().handle();
    let mut command = |written| {
        engine.apply(Command::read(&written).unwrap()).unwrap();
        calls_after(&mut engine, 1.0)
    };
    let set = |component, value| json!({ "command": "set-component", "object": "Tank", "component": component, "value": value });
    assert_eq!(command(set("damage", json!(Damage::Slight))), ["update GroundVehicle DamageState"]);
    assert_eq!(
        command(set("iff", json!({ "mode_3": 7700 }))),
        ["update NatoIFFTransponder Mode3ACode EventIdentifier"]
    );
    assert_eq!(
        command(json!({ "command": "remove-component", "object": "Tank", "component": "iff" })),
        ["delete NatoIFFTransponder"]
    );
    assert_eq!(command(json!({ "command": "pause" })), ["update GroundVehicle Spatial"]);
    engine.apply(Command::Resume).unwrap();
    engine.apply(Command::remove(tank)).unwrap();
    assert_eq!(calls_after(&mut engine, 1.0), ["delete RadioTransmitter", "delete GroundVehicle"]);
}

#[test]
fn a_life_forms_stance_a_turret_and_a_missile_in_flight_cross() {
    let federation = Federation::new();
    let scenario = [
        actor(
            "Soldier",
            "people.soldier",
            "neutral",
            (9000, 0),
            "set.components.posture = 'prone'",
        ),
        actor("Tank", TANK, "friendly", (0, 0), ""),
        actor("Truck", TRUCK, "opposing", (800, 0), ""),
        actor("Battery", "vehicles.ground.air-defence", "friendly", (0, -20_000), ""),
        "[[entity]]\nname = 'Raider'\ntype = 'sim:vehicles.air.light'\nforce = 'opposing'\n\
         at = { east = 0, north = -24_000, alt = 800 }"
            .into(),
    ];
    let [mut engine, mut viewer] = [(1, scenario.concat()), (2, String::new())]
        .map(|(number, text)| federation.join(field(federate(number), &text)));
    let turret = |world: &Simulation| {
        let mut parts = world.find("Tank").unwrap().instances::<ArticulatedPart>();
        parts.find(|(_, part)| part.name == "turret").unwrap().1.azimuth.0
    };
    let (mut logs, mut farthest) = ([Vec::new(), Vec::new()], 0.0_f64);
    for _ in 0..40 {
        let news = federation.ether.run(&mut [&mut engine, &mut viewer], 1.0);
        logs.iter_mut().zip(news).for_each(|(log, news)| log.extend(news));
        let [actual, shown] = [&engine, &viewer].map(turret);
        assert!((shown - actual).abs() <= 3.001, "{shown} for {actual}");
        farthest = farthest.max(actual);
    }
    assert!(farthest > 45.0, "{farthest}");
    assert_eq!(viewer.find("Soldier").unwrap().get(), Some(&Posture::Prone));
    let calls = federation.take_calls();
    for call in ["register Human", "register Aircraft", "register Munition", "delete Munition"] {
        assert!(calls.iter().any(|made| made == call), "{call}");
    }
    assert_eq!(starting(&logs[1], "removed"), starting(&logs[0], "removed"));
}

#[test]
fn a_saved_run_does_not_say_which_federation_to_join() {
    let checkpoint =
        field(federate(1), "hla = { rti = 'far', federation = 'Old', heights = 'sea-level' }")
            .checkpoint()
            .unwrap();
    let resumed = Federation::new().join(Simulation::builder().resume(&checkpoint).unwrap());
    let told = ["rti", "federation", "heights"].map(|key| status(&resumed)[key].clone());
    assert_eq!(json!(told), json!([null, "Theatrum", "sea-level"]));
}

#[test]
fn a_unit_is_reckoned_on_the_move_and_stays_put_once_it_stops() {
    let federation = Federation::new();
    let unit = "[[unit]]\nname = 'Unit'\ntype = 'sim:units.truck-platoon'\nforce = 'friendly'\n\
        at = { east = 0, north = 0 }\nplan = [{ do = 'move-to', to = { east = 0, north = 300 } }]";
    let [mut engine, mut viewer] =
        [(1, unit), (2, "")].map(|(number, text)| federation.join(field(federate(number), text)));
    federation.ether.run(&mut [&mut engine, &mut viewer], 20.0);
    assert!(viewer.find("Unit").unwrap().kinematics().speed() > 1.0);
    federation.ether.run(&mut [&mut engine, &mut viewer], 200.0);
    let [original, copy] =
        [&engine, &viewer].map(|world| *world.find("Unit").unwrap().kinematics());
    assert!(copy.speed() == 0.0 && copy.position.distance(original.position) <= 1.0);
}

#[test]
fn two_engines_share_the_demo_within_the_thresholds_and_its_recording_verifies() {
    let (federation, folder) = (Federation::new(), tree(&[]));
    let [mut blue, mut red] = [("friendly", 2), ("opposing", 3)].map(|(force, number)| {
        federation.join(federate(number).own(force).peers(1).load("sim:scenarios.demo").unwrap())
    });
    let file = folder.path().join("run.mcap");
    blue.record(&file).unwrap();
    assert!(blue.is_held());
    federation.ether.run(&mut [&mut blue, &mut red], 2.0);
    let (mut before, mut log) = (BTreeMap::new(), Vec::new());
    while blue.time() < 160.0 {
        federation.ether.tick(&mut [&mut blue, &mut red]);
        assert_eq!(blue.frame(), red.frame());
        for (engine, peer) in [(&blue, &red), (&red, &blue)] {
            assert_pictured(engine, peer, &mut before, &[ObjectKind::Entity]);
        }
        log.extend(words(&blue));
    }
    assert!(!starting(&log, "fired Volga").is_empty() && !starting(&log, "destroyed").is_empty());
    assert_eq!((starting(&log, "warning"), &status(&blue)["rejections"]), (vec![], &json!([])));
    blue.finish_recording().unwrap();
    let verdict = Simulation::builder().verify(&file).unwrap();
    assert_eq!((&verdict.divergence, verdict.state_hash), (&None, blue.state_hash()));
}

#[test]
fn when_the_rti_goes_its_objects_go_and_the_run_goes_on() {
    let federation = Federation::new();
    let [mut engine, mut viewer] = everything_and_a_viewer(&federation);
    let truck = actor("Truck", TRUCK, "friendly", (0, 0), "");
    let mut waiting = federation.join(field(federate(3).own("friendly").peers(1), &truck));
    federation.ether.run(&mut [&mut engine, &mut viewer, &mut waiting], 3.0);
    assert!(viewer.len() > 10 && waiting.is_held());

    federation.state().is_down = true;
    let logs = federation.ether.run(&mut [&mut engine, &mut viewer, &mut waiting], 3.0);
    assert_eq!((viewer.len(), engine.frame(), waiting.len()), (0, 60, 1));
    assert!(waiting.frame() > 10 && status(&viewer)["is_joined"] == false);
    let [warning] = starting(&logs[1], "warning")[..] else { panic!("{logs:?}") };
    assert!(warning.contains("the RTI has gone (no route)"), "{warning}");
}

#[test]
fn what_the_rti_refuses_is_counted_and_tried_again() {
    let federation = Federation::new();
    federation.state().refuses_updates = true;
    let [mut engine, mut viewer] = everything_and_a_viewer(&federation);
    let log = federation.ether.run(&mut [&mut engine, &mut viewer], 1.0).remove(0);
    assert!(viewer.is_empty() && rejected(&status(&engine), "not sent") > 10);
    assert!(log.iter().any(|line| line.contains("refused a call: a save is in progress")));
    federation.state().refuses_updates = false;
    federation.ether.run(&mut [&mut engine, &mut viewer], 3.0);
    assert_has_everything(&viewer, &engine);
}
