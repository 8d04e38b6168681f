//! What other simulators and ours do to each other: sensing, fire and management.

use super::*;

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
        assert!(!exercise.engine.run_control().is_paused(), "that was for another");
        exercise.say(Pdu::Stop(Stop { addresses: to(everyone), request: 2, ..Stop::default() }));
        assert_eq!(exercise.engine.run_control().is_paused(), obeys);
        exercise.say(Pdu::Start(Start { addresses: to(everyone), request: 3, ..Start::default() }));
        exercise.say(Pdu::CreateEntity(Request {
            addresses: to("1:1:65534".parse().unwrap()),
            request: 4,
        }));
        exercise.say(Pdu::RemoveEntity(Request { addresses: to(exercise.id_of("A")), request: 5 }));
        assert_eq!(
            (exercise.engine.run_control().is_paused(), exercise.engine.is_empty()),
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
