//! What is heard of other simulators' objects: their motion, identity and lifetime.

mod equipment;
mod interactions;

use theatrum::geo::{DVec3, Geodetic, LatLon, geoid_height};
use theatrum::models::{Radio, Strength};
use theatrum::{Command, Damage, Force, Pace, Relation, Simulation, Stores};
use theatrum_net::dis::pdu::{self, *};

use crate::ether::{DAWN, Exercise, field, spot, starting, state, tank, theirs, type_of};
use crate::support::{TANK, TRUCK, actor, assert_near, local, place, says};

const DEACTIVATED: u32 = 1 << 23;

fn parked(east: f64) -> Pdu {
    Pdu::EntityState(tank(1, east, 0.0))
}

fn detonation(munition: &str, target: theatrum::NetworkId, east: f64, result: u8) -> Pdu {
    let (parties, burst) = (
        Parties { shooter: theirs(1), target, event: theirs(1), ..Parties::default() },
        Burst { munition: type_of(munition), ..Burst::default() },
    );
    let impact = Impact {
        parties,
        burst,
        result,
        location: spot(east, 0.0).to_geocentric(),
        ..Impact::default()
    };
    Pdu::Detonation(Detonation { impact, parameters: Vec::new() })
}

#[test]
fn an_entity_keeps_its_speed_between_updates_and_stops_while_frozen() {
    let mut exercise = Exercise::new("");
    exercise.say(Pdu::EntityState(tank(1, 0.0, 10.0)));
    exercise.run(9.9);
    assert_near(&exercise.engine, "T1", (100.0, 0.0), 0.01);
    let seen = exercise.engine.find("T1").unwrap();
    assert_eq!(
        (seen.force(), seen.identity().definition().path()),
        (Force::Opposing, "sim:vehicles.ground.tank")
    );
    assert!(
        seen.get::<Radio>().is_none(),
        "it has its definition's radio, of which it told nothing"
    );

    exercise.say(state(tank(1, 50.0, 10.0), |tank| tank.motion.appearance = 1 << 21));
    exercise.run(3.0);
    assert_near(&exercise.engine, "T1", (50.0, 0.0), 0.01);
}

#[test]
fn remote_objects_go_by_the_wall_clock_at_any_speed_of_ours_and_while_we_pause() {
    let mut exercise = Exercise::new("");
    exercise.say(Pdu::EntityState(tank(1, 0.0, 10.0)));
    exercise.run(1.9);
    exercise.engine.apply(Command::Speed { factor: "4".parse::<Pace>().unwrap() }).unwrap();
    exercise.run(4.0);
    assert_near(&exercise.engine, "T1", (60.0, 0.0), 0.3);
    exercise.engine.apply(Command::Pause).unwrap();
    exercise.run(3.0);
    assert_near(&exercise.engine, "T1", (90.0, 0.0), 1.5);
    exercise.run(4.0);
    assert!(exercise.engine.is_empty() && exercise.log.contains(&"removed T1".into()));
}

#[test]
fn silence_removes_an_entity_after_its_versions_time_out_and_deactivation_at_once() {
    for (version, speed, seconds) in [(6, 0.0, 12.0), (7, 1.0, 12.0), (7, 0.0, 144.0)] {
        let mut exercise = Exercise { version, ..Exercise::new("") };
        exercise.say(Pdu::EntityState(tank(1, 0.0, speed)));
        exercise.run(seconds - 0.3);
        assert_eq!(exercise.engine.len(), 1);
        exercise.run(0.6);
        assert_eq!(exercise.engine.len(), 0, "version {version} at {speed} m/s");
    }
    let mut exercise = Exercise::new("");
    exercise.say_at(parked(0.0), 10.0);
    exercise.say_at(
        state(tank(1, 0.0, 0.0), |tank| {
            (tank.motion.appearance, tank.motion.location) = (DEACTIVATED, DVec3::ZERO)
        }),
        12.0,
    );
    exercise.say_at(parked(5.0), 11.0);
    assert!(exercise.engine.is_empty(), "a late update brought it back");
    exercise.say_at(parked(7.0), 13.0);
    assert_near(&exercise.engine, "T1", (7.0, 0.0), 0.01);
}

#[test]
fn an_older_update_never_replaces_a_newer_one_across_the_hour_too() {
    let mut exercise = Exercise::new("");
    for (east, stamp, expected) in [
        (1.0, 3599.0, 1.0),
        (2.0, 0.5, 2.0),
        (3.0, 3599.5, 2.0),
        (4.0, 0.2, 2.0),
        (5.0, 0.6, 5.0),
        (6.0, 3000.0, 5.0),
    ] {
        exercise.say_at(parked(east), stamp);
        assert_near(&exercise.engine, "T1", (expected, 0.0), 0.01);
    }
    assert_eq!((exercise.rejected("out of order"), exercise.warnings()), (3, vec![]));
}

#[test]
fn a_doubled_update_does_not_pull_an_entity_back() {
    let mut exercise = Exercise::new("");
    for _ in 0..2 {
        exercise.say_at(Pdu::EntityState(tank(1, 0.0, 10.0)), 5.0);
        exercise.run(0.4);
    }
    assert_near(&exercise.engine, "T1", (10.0, 0.0), 0.01);
}

#[test]
fn a_sender_with_constant_timestamps_or_that_restarts_is_followed() {
    let mut exercise = Exercise::new("");
    for step in 0..40 {
        exercise.say_at(Pdu::EntityState(tank(1, step.into(), 10.0)), 0.0);
        assert_near(&exercise.engine, "T1", (f64::from(step) + 1.0, 0.0), 0.01);
    }
    exercise.say_at(parked(0.0), 500.0);
    (0..15).for_each(|step| exercise.say_at(parked(100.0), f64::from(step) / 10.0));
    assert_near(&exercise.engine, "T1", (100.0, 0.0), 0.01);
}

#[test]
fn a_delayed_update_is_reckoned_from_when_it_was_sent() {
    let mut exercise = Exercise::new("");
    let truth = |time: f64| Pdu::EntityState(tank(1, 100.0 * (time - DAWN), 100.0));
    for delay in [0.0; 20].into_iter().chain([0.3]) {
        exercise.run(delay);
        let sent = exercise.ether.state().now - delay;
        exercise.say_at(truth(sent), sent);
    }
    let now = exercise.ether.state().now;
    assert_near(&exercise.engine, "T1", (100.0 * (now - DAWN), 0.0), 0.5);
}

#[test]
fn impossible_values_reject_that_update_alone() {
    let mut exercise = Exercise::new("");
    exercise.say(parked(3.0));
    let spoilers: [fn(&mut EntityState); 6] = [
        |tank| tank.motion.location.x = f64::NAN,
        |tank| tank.motion.location.y = f64::INFINITY,
        |tank| tank.motion.location *= 1e9,
        |tank| tank.motion.location = DVec3::ZERO,
        |tank| tank.motion.velocity[0] = f32::NAN,
        |tank| {
            (tank.dead_reckoning.algorithm, tank.dead_reckoning.angular_velocity[0]) =
                (4, f32::INFINITY)
        },
    ];
    spoilers.into_iter().for_each(|spoil| exercise.say(state(tank(1, 50.0, 0.0), spoil)));
    assert_near(&exercise.engine, "T1", (3.0, 0.0), 0.01);
    assert_eq!((exercise.rejected("impossible values"), exercise.warnings().len()), (6, 1));
    exercise.say(state(tank(1, 9.0, 0.0), |tank| tank.dead_reckoning.acceleration[0] = f32::NAN));
    assert_near(&exercise.engine, "T1", (9.0, 0.0), 0.01);
}

#[test]
fn other_exercises_and_our_own_numbers_are_left_out_and_explained() {
    let mut exercise = Exercise::new("");
    let mut elsewhere = exercise.bytes(&parked(0.0), 0.0);
    elsewhere[1] = 4;
    exercise.ether.shout(&elsewhere);
    exercise.run(3.0);
    (0..3).for_each(|_| {
        exercise.say(state(tank(1, 0.0, 0.0), |tank| (tank.id.site, tank.id.application) = (1, 1)))
    });
    let (status, warnings) = (&exercise.engine.network_status()[0], exercise.warnings());
    assert!(exercise.engine.is_empty());
    assert_eq!(
        (&status["other_exercises"][0]["exercise"], exercise.rejected("our identity")),
        (&4.into(), 3)
    );
    assert!(
        matches!(warnings[..], [first, second] if first.contains("--dis-exercise 4") && second.contains("--dis-app")),
        "{warnings:?}"
    );
}

#[test]
fn a_rival_for_an_identity_is_ignored_with_one_warning_until_its_holder_falls_silent() {
    let mut exercise = Exercise::new("");
    let rival = || state(tank(1, 500.0, 0.0), |tank| tank.marking = Marking::new("Rival"));
    for _ in 0..3 {
        exercise.say(parked(0.0));
        exercise.say(rival());
    }
    assert_near(&exercise.engine, "T1", (0.0, 0.0), 0.01);
    assert!(
        matches!(exercise.warnings()[..], [only] if only.contains("\"T1\"") && only.contains("\"Rival\""))
    );
    exercise.run(6.0);
    exercise.say(rival());
    assert_eq!(
        exercise.engine.objects().map(|object| object.name()).collect::<Vec<_>>(),
        ["Rival"]
    );
}

#[test]
fn aggregates_of_either_kind_are_units_with_their_members_whichever_comes_first() {
    for kind in ["11:1:225:3:2:0:0", "1:1:225:3:2:0:0"] {
        let unit = |members: &[u16]| {
            let (marking, centre) = (Marking::new("Platoon"), spot(0.0, 0.0).to_geocentric());
            let head = AggregateHead {
                id: theirs(9),
                aggregate_type: type_of(kind),
                marking,
                centre,
                ..Default::default()
            };
            Pdu::Aggregate(Aggregate {
                head,
                entities: members.iter().copied().map(theirs).collect(),
                ..Aggregate::default()
            })
        };
        let members = |exercise: &Exercise| {
            let unit = exercise.engine.find("Platoon").unwrap().handle();
            exercise
                .engine
                .children(unit, Relation::Echelon)
                .map(|member| member.name().to_owned())
                .collect::<Vec<_>>()
        };
        let mut exercise = Exercise::new("");
        exercise.say(parked(0.0));
        exercise.say(unit(&[1, 2]));
        exercise.say(state(tank(2, 50.0, 0.0), |tank| tank.motion.appearance = 3 << 3));
        exercise.run(1.0);
        let strength = *exercise.engine.find("Platoon").unwrap().get::<Strength>().unwrap();
        assert_eq!(
            (members(&exercise), strength.members, strength.surviving),
            (vec!["T1".into(), "T2".into()], 2, 1)
        );
        exercise.say(unit(&[2]));
        assert_eq!(members(&exercise), ["T2"]);
    }
}

#[test]
fn a_plan_waits_for_another_products_route_and_follows_it() {
    let plan = "plan = [{ do = 'follow-route', route = '7:7:5' }]";
    let mut exercise = Exercise::new(&format!(
        "dis.listen = 3000\n{}",
        actor("A", TRUCK, "friendly", (0, 0), plan)
    ));
    assert!(exercise.engine.warnings()[0].contains("\"7:7:5\" is not in the scenario"));
    exercise.run(2.0);
    assert_eq!(says(&exercise.engine, "A"), "Waiting to hear of 7:7:5 from another simulator");
    let route = |status| {
        let head = ProcessHead {
            id: theirs(5),
            process_type: type_of("17:0:0:2:0:0:0"),
            model: 0,
            status,
        };
        Pdu::Process(Process {
            head,
            points: [0.0, 100.0].map(|north| spot(0.0, north).to_geocentric()).into(),
            ..Process::default()
        })
    };
    exercise.say(route(2));
    exercise.run(30.0);
    assert_near(&exercise.engine, "A", (0.0, 100.0), 3.0);
    exercise.say(route(3));
    assert_eq!(exercise.engine.len(), 1);
}

#[test]
fn heights_are_true_or_take_the_ellipsoid_for_sea_level_both_ways() {
    let at = LatLon::new(43.7, 7.2);
    for (heights, above_sea) in [("ellipsoid", 100.0 - geoid_height(at)), ("sea-level", 100.0)] {
        let ours = format!(
            "[[entity]]\nname = 'A'\ntype = 'sim:base.entity'\nat = {{ lat = 43.7, lon = 7.2, alt = {above_sea} }}"
        );
        let mut exercise = Exercise::new(&format!("dis.heights = '{heights}'\n{ours}"));
        let on_the_wire = Geodetic::from_ellipsoid_height(at, 100.0).to_geocentric();
        exercise.say(state(tank(1, 0.0, 0.0), |tank| tank.motion.location = on_the_wire));
        assert!((place(&exercise.engine, "T1").alt - above_sea).abs() < 0.001);
        let sent =
            exercise.ether.take_sent().into_iter().find_map(|(_, pdu)| {
                if let Pdu::EntityState(sent) = pdu { Some(sent) } else { None }
            });
        assert!(sent.unwrap().motion.location.distance(on_the_wire) < 0.001);
    }
}

#[test]
fn what_was_heard_is_kept_as_commands_that_repeat_the_run_with_no_network() {
    let scenario = actor("A", TANK, "friendly", (0, 0), "");
    let mut exercise = Exercise::new(&scenario);
    exercise.engine.keep_inputs();
    for step in 0..10 {
        exercise.say(Pdu::EntityState(tank(1, 900.0 + 20.0 * f64::from(step), 9.0)));
        exercise.run(2.0);
    }
    exercise.say(detonation("2:2:225:1:1:3:0", exercise.id_of("A"), 0.0, 1));
    exercise.run(15.0);
    assert!(
        !starting(&exercise.log, "fired A T1").is_empty()
            && exercise.log.contains(&"removed T1".into())
    );

    let inputs: Vec<theatrum::Input> =
        serde_json::from_str(&serde_json::to_string(&exercise.engine.take_inputs()).unwrap())
            .unwrap();
    let (mut again, mut inputs) =
        (field(Simulation::builder(), &scenario), inputs.into_iter().peekable());
    while again.frame() < exercise.engine.frame() {
        while let Some(input) = inputs.next_if(|input| input.frame == again.frame()) {
            again.apply(input.command).unwrap();
        }
        again.step().unwrap();
    }
    assert_eq!(
        (again.state_hash(), local(&again, "A")),
        (exercise.engine.state_hash(), local(&exercise.engine, "A"))
    );
}
