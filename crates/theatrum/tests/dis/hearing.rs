use theatrum::geo::{DVec3, Geodetic, LatLon, geoid_height};
use theatrum::models::{ArticulatedPart, Emitter, Iff, Kills, Radio, Strength};
use theatrum::{Command, Damage, Force, Pace, Relation, Simulation, Stores};
use theatrum_net::dis::pdu::{self, *};

use crate::ether::{DAWN, Exercise, field, spot, starting, state, tank, theirs, type_of};
use crate::support::{TANK, TRUCK, actor, assert_near, local, place, says};

const DEACTIVATED: u32 = 1 << 23;

fn parked(east: f64) -> Pdu {
    Pdu::EntityState(tank(1, east, 0.0))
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
fn a_part_is_held_still_unless_its_rate_is_sent_and_an_update_changes_only_what_it_lists() {
    let part = |kind, attached_to, degrees: f32| {
        Parameter::Articulated(Articulation {
            change: 0,
            attached_to,
            kind,
            value: degrees.to_radians(),
        })
    };
    let store = Parameter::Attached(Attachment {
        station: 898,
        store: type_of("2:2:225:1:1:3:0"),
        ..Attachment::default()
    });
    let mut exercise = Exercise::new("");
    exercise.say(state(tank(1, 0.0, 0.0), |tank| {
        tank.parameters = vec![part(4107, 0, 10.0), part(4108, 0, 20.0), part(4429, 1, 5.0), store];
        tank.motion.appearance = 2 << 3 | 1 << 1;
    }));
    exercise.run(1.9);
    let angles = |exercise: &Exercise| {
        let parts = exercise.engine.find("T1").unwrap().instances::<ArticulatedPart>();
        parts
            .map(|(_, part)| {
                format!(
                    "{} {:?} {:.1} {:.1}",
                    part.name, part.mounted_on, part.azimuth.0, part.elevation.0
                )
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(angles(&exercise), ["turret None 50.0 0.0", "gun Some(\"turret\") 0.0 5.0"]);
    let seen = exercise.engine.find("T1").unwrap();
    assert_eq!(seen.get::<Stores>().unwrap().0[0].definition, "sim:munitions.anti-tank-missile");
    assert_eq!(
        (seen.get(), seen.get::<Kills>().unwrap().mobility),
        (Some(&Damage::Moderate), true)
    );

    let update = |id| EntityUpdate {
        id,
        motion: tank(1, 40.0, 0.0).motion,
        parameters: vec![part(4107, 0, -30.0)],
    };
    [1, 2].into_iter().for_each(|number| exercise.say(Pdu::EntityUpdate(update(theirs(number)))));
    exercise.run(2.0);
    assert_eq!(angles(&exercise), ["turret None -30.0 0.0", "gun Some(\"turret\") 0.0 5.0"]);
    assert_near(&exercise.engine, "T1", (40.0, 0.0), 0.01);
    assert!(
        exercise.engine.find("T1").unwrap().get::<Kills>().is_none()
            && exercise.rejected("unknown entity") == 1
    );
}

#[test]
fn version_7_merges_beams_and_honours_their_state_and_version_6_replaces_them() {
    let emission = |beams: &[(u8, f32, u8)]| {
        let beam = |&(number, degrees, status): &(u8, f32, u8)| EmitterBeam {
            radiation: Radiation {
                number,
                azimuth_sweep: degrees.to_radians() / 2.0,
                power: 60.0,
                ..Radiation::default()
            },
            status,
            ..EmitterBeam::default()
        };
        let system = EmitterSystem {
            identity: EmitterIdentity { number: 1, ..Default::default() },
            beams: beams.iter().map(beam).collect(),
        };
        Pdu::Emission(Emission {
            entity: theirs(1),
            is_change: true,
            systems: vec![system],
            ..Emission::default()
        })
    };
    let widths = |exercise: &Exercise| {
        let emitters = exercise.engine.find("T1").unwrap().instances::<Emitter>();
        emitters
            .flat_map(|(_, emitter)| &emitter.beams)
            .map(|beam| beam.width.0.round())
            .collect::<Vec<_>>()
    };
    for (version, changed, ended) in
        [(7, vec![10.0, 25.0], vec![25.0]), (6, vec![25.0], vec![10.0])]
    {
        let mut exercise = Exercise { version, ..Exercise::new("") };
        exercise.say(emission(&[(1, 10.0, 0), (2, 20.0, 0)]));
        exercise.say(parked(0.0));
        assert_eq!(widths(&exercise), [10.0, 20.0], "beams that came first are there at discovery");
        exercise.say(emission(&[(2, 25.0, 0)]));
        assert_eq!(widths(&exercise), changed);
        exercise.say(emission(&[(1, 10.0, 1)]));
        assert_eq!(widths(&exercise), ended);
        for _ in 0..3 {
            exercise.run(4.2);
            exercise.say(parked(0.0));
        }
        assert!(widths(&exercise).is_empty(), "beams time out");
    }
}

#[test]
fn radios_and_transponders_become_components() {
    let mut exercise = Exercise::new("");
    exercise.say(parked(0.0));
    let radio = RadioId { entity: theirs(1), number: 3 };
    exercise.say(Pdu::Transmitter(Transmitter {
        radio,
        state: 2,
        frequency: 243_000_000,
        power: 40.0,
        ..Transmitter::default()
    }));
    let mode_3 = 1 << 13 | 1 | 2 << 3 | 3 << 6 | 4 << 9;
    exercise.say(Pdu::Iff(pdu::Iff {
        entity: theirs(1),
        system_type: 1,
        status: 1,
        parameters: [0, 0, mode_3, 0, 0, 0],
        ..Default::default()
    }));
    let seen = exercise.engine.find("T1").unwrap();
    let (radio, iff) = (seen.get::<Radio>().unwrap(), seen.get::<Iff>().unwrap());
    assert_eq!((radio.frequency, radio.power.round(), radio.transmitting), (243e6, 10.0, true));
    assert_eq!((iff.off, iff.mode_3, iff.mode_1), (false, Some(1234), None));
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
fn our_sensors_and_weapons_act_on_a_remote_tank_that_its_simulator_puts_under_our_ground() {
    let buried = || {
        state(tank(1, 800.0, 0.0), |tank| {
            tank.motion.location = Geodetic { alt: -40.0, ..spot(800.0, 0.0) }.to_geocentric()
        })
    };
    for (clamp, is_seen) in [(true, true), (false, false)] {
        let mut exercise = Exercise::new(&format!(
            "dis.clamp = {clamp}\n{}",
            actor("A", TANK, "friendly", (0, 0), "")
        ));
        exercise.say(buried());
        exercise.run(60.0);
        assert_eq!(exercise.log.contains(&"detonated A T1 hit".into()), is_seen);
        assert_eq!(
            exercise.engine.find("T1").unwrap().get(),
            Some(&Damage::None),
            "only its owner damages it"
        );
        assert!((place(&exercise.engine, "T1").alt + 40.0).abs() < 0.01);
    }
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
fn a_remote_detonation_harms_by_its_result_and_its_munition_and_only_once() {
    let cases = [
        ("2:2:225:1:1:3:0", true, 0.0, 1, true),
        ("2:2:225:1:1:3:0", false, 2.0, 1, true),
        ("0:0:0:0:0:0:0", true, 0.0, 1, true),
        ("2:9:222:2:14:0:0", false, 0.0, 3, true),
        ("2:9:222:2:14:0:0", false, 70.0, 3, false),
        ("2:2:225:1:1:3:0", true, 0.0, 6, false),
        ("8:2:225:1:0:0:0", true, 0.0, 1, false),
    ];
    for (munition, is_named, east, result, harms) in cases {
        let mut exercise = Exercise::new(&actor("A", TRUCK, "friendly", (0, 0), ""));
        exercise.say(parked(5000.0));
        let shot = detonation(
            munition,
            if is_named { exercise.id_of("A") } else { Default::default() },
            east,
            result,
        );
        (0..2).for_each(|_| exercise.say_at(shot.clone(), 1.0));
        let is_harmed = exercise.engine.find("A").unwrap().get() != Some(&Damage::None);
        assert_eq!(
            (is_harmed, starting(&exercise.log, "detonated T1").len()),
            (harms, 1),
            "{munition} {result}"
        );
    }
}

#[test]
fn fire_at_us_is_returned_and_collisions_and_comments_become_events() {
    let mut exercise = Exercise::new(&actor("A", TANK, "neutral", (0, 0), "rules = 'return-fire'"));
    exercise.say(parked(900.0));
    exercise.run(20.0);
    assert!(starting(&exercise.log, "fired").is_empty());
    let (ours, burst) =
        (exercise.id_of("A"), Burst { munition: type_of("2:2:225:1:1:3:0"), ..Burst::default() });
    let parties = Parties { shooter: theirs(1), target: ours, ..Parties::default() };
    exercise.say(Pdu::Fire(Fire {
        parties,
        burst,
        location: spot(900.0, 0.0).to_geocentric(),
        ..Fire::default()
    }));
    exercise.say(Pdu::Collision(Collision {
        issuer: theirs(1),
        other: ours,
        ..Collision::default()
    }));
    let datums = Datums {
        fixed: Vec::new(),
        variable: vec![Datum { id: 0, value: b"Endex soon\0x".into() }],
    };
    exercise.say(Pdu::Comment(Comment {
        addresses: Addresses { from: theirs(0), ..Addresses::default() },
        datums,
    }));
    exercise.run(10.0);
    for line in
        ["fired T1 A BGM-71D TOW 2", "fired A T1 tank-round", "collided T1 A", "comment Endex soon"]
    {
        assert!(exercise.log.contains(&line.into()), "no {line} in {:?}", exercise.log);
    }
}

#[test]
fn a_manager_pauses_resumes_and_removes_and_is_answered() {
    let everyone = "65535:65535:65535".parse().unwrap();
    let to = |to| Addresses { from: theirs(0), to };
    for obeys in [true, false] {
        let mut exercise = Exercise::new(&format!(
            "dis.obey = {obeys}\n{}",
            actor("A", TRUCK, "friendly", (0, 0), "")
        ));
        exercise.say(Pdu::Stop(Stop {
            addresses: to("9:9:65535".parse().unwrap()),
            request: 1,
            ..Stop::default()
        }));
        assert!(!exercise.engine.control().is_paused(), "that was for another");
        exercise.say(Pdu::Stop(Stop { addresses: to(everyone), request: 2, ..Stop::default() }));
        assert_eq!(exercise.engine.control().is_paused(), obeys);
        exercise.say(Pdu::Start(Start { addresses: to(everyone), request: 3, ..Start::default() }));
        exercise.say(Pdu::CreateEntity(Request {
            addresses: to("1:1:65534".parse().unwrap()),
            request: 4,
        }));
        exercise.say(Pdu::RemoveEntity(Request { addresses: to(exercise.id_of("A")), request: 5 }));
        assert_eq!(
            (exercise.engine.control().is_paused(), exercise.engine.is_empty()),
            (false, obeys)
        );
        let answer = |(_, pdu)| {
            if let Pdu::Acknowledge(answer) = pdu {
                Some((answer.request, answer.subject, answer.response))
            } else {
                None
            }
        };
        let able = if obeys { 1 } else { 2 };
        assert_eq!(
            exercise.ether.take_sent().into_iter().filter_map(answer).collect::<Vec<_>>(),
            [(2, 4, able), (3, 3, able), (4, 1, 2), (5, 2, able)]
        );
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
