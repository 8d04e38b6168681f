use theatrum::geo::{Geodetic, LatLon};
use theatrum::models::{ArticulatedPart, Kills, Resources};
use theatrum::{Damage, EventKind, Force, NewObject, Simulation, json};

use crate::support::*;

#[track_caller]
fn assert_rate(count: usize, trials: usize, expected: f64) {
    let (share, spread) =
        (count as f64 / trials as f64, (expected * (1.0 - expected) / trials as f64).sqrt());
    assert!((share - expected).abs() <= 3.5 * spread, "{count} of {trials}, for {expected}");
}

/// The events of one round from each of 40 shooters, in each of 20 seeds.
fn one_round_each(shooter: &str, range: f64, target: NewObject) -> Vec<(f64, String)> {
    let volley = |seed| {
        let mut simulation = Simulation::builder()
            .threads(1)
            .seed(seed)
            .load_toml("format = 1\nrate = 5\nterrain.engine = 'flat'")
            .unwrap();
        for pair in 0..40 {
            let at = LatLon::new(0.0, f64::from(pair));
            simulation
                .create(
                    target
                        .clone()
                        .name(format!("T{pair}"))
                        .force(Force::Neutral)
                        .at(at.destination(0.0, range)),
                )
                .unwrap();
            let plan = json!([{ "do": "fire-at", "target": format!("T{pair}"), "rounds": 1 }]);
            simulation
                .create(
                    NewObject::new(shooter)
                        .at(at)
                        .plan(plan)
                        .set("sensors.eyes", json!({ "kind": "sensor", "range": 5000 })),
                )
                .unwrap();
        }
        log(&mut simulation, 20.0)
    };
    let events: Vec<_> = (0..20).flat_map(volley).collect();
    assert_eq!([only(&events, "fired").len(), only(&events, "detonated").len()], [800; 2]);
    events
}

fn count(events: &[(f64, String)], kind: &str, ending: &str) -> usize {
    only(events, kind).iter().filter(|text| text.ends_with(ending)).count()
}

#[test]
fn hit_rates_and_their_outcomes_over_many_seeds_match_the_tables() {
    let armour = NewObject::new("sim:base.entity").set("components.profile.protection", "armoured");
    // The tank's table has 0.9 at 500 m, 0.65 at 1,500 m and 0.3 at 3,000 m, and 0.8 of that if the target moves.
    let crawler = NewObject::new("sim:vehicles.ground.truck")
        .heading(90.0)
        .speed(1.0)
        .set("components.profile.protection", "armoured");
    for (range, target, chance) in [
        (300.0, &armour, 0.9),
        (1000.0, &armour, 0.775),
        (2700.0, &armour, 0.37),
        (1000.0, &crawler, 0.62),
    ] {
        let events = one_round_each("sim:vehicles.ground.tank", range, target.clone());
        let hits = 800 - count(&events, "detonated", "no hit");
        assert_rate(hits, 800, chance);
        assert_rate(only(&events, "destroyed").len(), hits, 0.5);
        for (outcome, chance) in
            [("mobility kill", 0.15), ("firepower kill", 0.15), ("slight", 0.2)]
        {
            assert_rate(count(&events, "damaged", outcome), hits, chance);
        }
    }
}

#[test]
fn guided_munitions_hit_as_often_as_their_table_says() {
    let events = one_round_each(
        "sim:vehicles.air.attack-helicopter",
        2250.0,
        NewObject::new("sim:vehicles.ground.truck").heading(90.0).speed(15.0),
    );
    assert_rate(800 - count(&events, "detonated", "no hit"), 800, 0.7);
    assert_eq!(only(&events, "removed").len(), 800);
}

#[test]
fn a_missile_flies_as_an_entity_to_a_crossing_aircraft() {
    let plane = "[[entity]]\nname = 'B'\ntype = 'sim:vehicles.air.fighter'\nforce = 'opposing'\nheading = 90\nat = { east = -4000, north = 4000, alt = 1500 }\n".to_owned();
    let mut simulation = field(&[
        plane,
        actor(
            "A",
            "vehicles.ground.air-defence",
            "friendly",
            (0, 0),
            "set.actuators.launcher.hit = [[0, 1]]",
        ),
    ]);
    until(&mut simulation, "fired A B anti-air-missile", 20.0);
    simulation.run_for(2.0).unwrap();
    let missile = simulation.of_type("2".parse().unwrap()).next().unwrap();
    assert_eq!(
        (says(&simulation, missile.name()).as_str(), missile.kinematics().speed().round()),
        ("Homing on B, fired by A", 700.0)
    );
    until(&mut simulation, "detonated A B hit", 10.0);
}

#[test]
fn a_turret_slews_at_its_rate_before_the_first_round_and_comes_back_afterwards() {
    let mut simulation = field(&[
        actor("A", TANK, "friendly", (0, 0), "set.actuators.gun.slew_rate = 10"),
        actor("B", TRUCK, "opposing", (1000, 0), ""),
    ]);
    let azimuth = |simulation: &Simulation| {
        simulation.by_name("A").unwrap().get::<ArticulatedPart>().unwrap().azimuth.0
    };
    until(&mut simulation, "detected A B", 20.0);
    let seen_at = simulation.time();
    simulation.run_for(4.0).unwrap();
    assert!(
        (azimuth(&simulation) - 40.0).abs() < 4.0
            && says(&simulation, "A") == "Engaging B since it is free to fire"
    );
    until(&mut simulation, "fired A B tank-round", 10.0);
    assert!(
        (simulation.time() - seen_at - 9.0).abs() < 0.5
            && (azimuth(&simulation) - 90.0).abs() < 0.1
    );
    until(&mut simulation, "destroyed B A", 100.0);
    simulation.run_for(20.0).unwrap();
    assert!(azimuth(&simulation).abs() < 0.1);
}

#[test]
fn rules_of_engagement_decide_who_fires() {
    for (rules, other, expected) in [
        ("free", "force = 'opposing'\nrules = 'hold'", [true, false]),
        ("free", "force = 'neutral'", [false, false]),
        ("free", "force = 'friendly'", [false, false]),
        ("hold", "force = 'opposing'", [false, true]),
        ("return-fire", "force = 'opposing'\nrules = 'return-fire'", [false, false]),
        ("return-fire", "force = 'opposing'", [true, true]),
    ] {
        let misses = "set.actuators.gun.hit = [[0, 0]]";
        let second = format!(
            "[[entity]]\nname = 'B'\ntype = 'sim:{TANK}'\nat = {{ east = 0, north = 900 }}\n{misses}\n{other}\n"
        );
        let events = log(
            &mut field(&[
                second,
                actor("A", TANK, "friendly", (0, 0), &format!("{misses}\nrules = '{rules}'")),
            ]),
            60.0,
        );
        assert_eq!(
            ["fired A", "fired B"].map(|shot| !only(&events, shot).is_empty()),
            expected,
            "{rules}, {other}"
        );
    }
}

#[test]
fn nothing_fires_at_what_it_has_no_contact_with_but_a_gun_fires_on_a_report() {
    let wall = actor("Wall", "statics.warehouse", "other", (0, 500), "heading = 90");
    let hidden = actor("B", TRUCK, "opposing", (0, 1000), "");
    let mut simulation = field(&[
        wall,
        hidden.clone(),
        actor("A", TANK, "friendly", (0, 0), "plan = [{ do = 'fire-at', target = 'B' }]"),
    ]);
    assert_eq!(
        only(
            &until(&mut simulation, "task-failed A fire-at it has no contact with B", 40.0),
            "fired"
        ),
        [""; 0]
    );

    let gun = actor("A", "vehicles.ground.howitzer", "friendly", (0, -7000), "");
    assert_eq!(only(&log(&mut field(&[hidden.clone(), gun.clone()]), 60.0), "fired"), [""; 0]);
    until(
        &mut field(&[hidden.clone(), gun.clone(), actor("Scout", TRUCK, "friendly", (0, 0), "")]),
        "fired A B shell",
        30.0,
    );
    assert_eq!(
        only(
            &log(
                &mut field(&[hidden, gun, actor("Too near", TRUCK, "friendly", (0, 900), "")]),
                60.0
            ),
            "fired"
        ),
        [""; 0]
    );
}

#[test]
fn shells_fall_round_their_aim_with_its_dispersion_after_their_flight_until_none_are_left() {
    let keys = "set.actuators.gun = { reload = 0.1, rounds = 500 }\nplan = [{ do = 'fire-at', target = { east = 0, north = 7000 }, rounds = 600 }]";
    let (mut simulation, mut falls) =
        (field(&[actor("A", "vehicles.ground.howitzer", "friendly", (0, 0), keys)]), Vec::new());
    let events = watch_until(
        &mut simulation,
        "task-failed A fire-at it is out of ammunition",
        100.0,
        |simulation| {
            falls.extend(
                simulation
                    .events()
                    .iter()
                    .filter(|event| event.kind == EventKind::DETONATED)
                    .map(|event| Geodetic::from_geocentric(event.position().unwrap())),
            );
        },
    );
    let time_of = |kind: &str| events.iter().find(|(_, text)| text.starts_with(kind)).unwrap().0;
    assert!((time_of("detonated") - time_of("fired") - 7000.0 / 350.0).abs() < 0.11);
    assert_eq!(
        (only(&events, "fired").len(), only(&events, "exhausted")),
        (500, vec!["exhausted A shell"])
    );
    let aim = LatLon::default().destination(0.0, 7000.0);
    assert_rate(
        falls.iter().filter(|fall| fall.at.distance_to(aim) < 40.0).count(),
        falls.len(),
        1.0 - (-0.5_f64).exp(),
    );

    simulation
        .create(
            NewObject::new("sim:vehicles.ground.supply-truck")
                .force(Force::Friendly)
                .at(LatLon::new(0.0003, 0.0)),
        )
        .unwrap();
    simulation.run_for(20.0).unwrap();
    assert_eq!(
        simulation.by_name("A").unwrap().get::<Resources>().unwrap().0["shell"].amount.round(),
        80.0
    );
}

#[test]
fn a_mobility_kill_still_fires_and_a_firepower_kill_still_moves() {
    for (kill, expected) in [("mobility", (true, false)), ("firepower", (false, true))] {
        let keys = format!(
            "set.components.kills.{kill} = true\nplan = [{{ do = 'move-to', to = '-1, 0' }}]"
        );
        let mut simulation = field(&[
            actor("A", TANK, "friendly", (0, 0), &keys),
            actor("B", TRUCK, "opposing", (900, 0), ""),
        ]);
        let events = log(&mut simulation, 40.0);
        assert_eq!(
            (!only(&events, "fired A").is_empty(), state(&simulation, "A").speed() > 0.0),
            expected
        );
        let tank = simulation.by_name("A").unwrap();
        assert!(tank.get::<Kills>().is_some() && tank.get() != Some(&Damage::Destroyed));
    }
}

#[test]
fn impossible_tables_and_munitions_are_refused() {
    for (set, expected) in [
        ("actuators.gun.hit = [[900, 0.5], [100, 0.9]]", "ranges that rise"),
        ("actuators.gun.munition = 'sim:munitions.shel'", "did you mean \"sim:munitions.shell\"?"),
        ("actuators.gun.munition = 'sim:people.walker'", "no warhead"),
        ("actuators.gun.fire = 'guided'", "cannot be guided"),
        ("components.warhead.effects.soft = { destroyed = 0.7, slight = 0.6 }", "add up to 1.300"),
    ] {
        let refusal = Simulation::builder()
            .load_toml(&format!(
                "format = 1\nterrain.engine = 'flat'\n{}",
                actor("A", TANK, "friendly", (0, 0), &format!("set.{set}"))
            ))
            .unwrap_err();
        assert!(refusal.to_string().contains(expected), "{refusal}");
    }
}
