use theatrum::{Random, Uuid};
use theatrum_net::dis::pdu::Pdu;

use crate::ether::{Ether, Exercise, field, tank};
use crate::support::{TANK, actor, assert_near};

#[test]
fn a_flood_of_new_identities_stops_at_the_limit_and_known_ones_go_on() {
    let mut exercise = Exercise { version: 6, ..Exercise::new("dis.max_objects = 3000") };
    exercise.say(Pdu::EntityState(tank(1, 0.0, 0.0)));
    (2..10_000).for_each(|number| {
        exercise.ether.shout(&exercise.bytes(&Pdu::EntityState(tank(number, 9.0, 0.0)), 0.0))
    });
    exercise.say(Pdu::EntityState(tank(1, 77.0, 0.0)));
    assert_eq!(exercise.engine.len(), 2001, "discoveries are spread over frames");
    exercise.run(0.1);
    assert_near(&exercise.engine, "T1", (77.0, 0.0), 0.01);
    assert_eq!(
        (exercise.engine.len(), exercise.rejected("too many objects"), exercise.warnings().len()),
        (3000, 6999, 1)
    );
    exercise.run(18.0);
    exercise.say(Pdu::EntityState(tank(20_000, 0.0, 0.0)));
    assert_eq!(exercise.engine.len(), 1);
}

/// Every sort of PDU that an engine sends, damaged at random, goes through the whole of a connection.
#[test]
fn damaged_traffic_is_counted_with_few_warnings_and_the_frames_go_on() {
    let objects = [
        actor("Blue", "units.tank-platoon", "friendly", (0, 0), ""),
        actor("Red", TANK, "opposing", (900, 0), ""),
        actor("Jet", "vehicles.air.fighter", "friendly", (0, 500), ""),
        "[[area]]\nname = 'A'\npoints = ['0, 0', '0, 0.01', '0.01, 0']\n[[objective]]\nname = 'O'\nat = '0.01, 0.01'".into(),
    ];
    let ether = Ether::new();
    let mut source =
        ether.join(field(theatrum::Simulation::builder().dis_app(7, 7), &objects.concat()));
    ether.run(&mut [&mut source], 30.0);
    let samples = std::mem::take(&mut ether.state().sent);

    let (mut exercise, mut luck) =
        (Exercise::new(&objects[..2].concat()), Random::new(1, Uuid::nil(), 0, "damage"));
    for count in 0..40_000 {
        let mut bytes = samples[luck.below(samples.len() as u64) as usize].1.clone();
        for _ in 0..=luck.below(3) {
            let at = luck.below(bytes.len() as u64) as usize;
            match luck.below(12) {
                0 => bytes.truncate(at + 1),
                1 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
                _ => bytes[at] = luck.bits() as u8,
            }
        }
        exercise.ether.shout(&bytes);
        if count % 100 == 0 {
            exercise.run(0.1);
        }
    }
    for cause in ["not DIS", "truncated", "malformed", "impossible values", "unreadable extras"] {
        assert!(exercise.rejected(cause) > 0, "{cause}");
    }
    assert!(exercise.warnings().len() <= 60, "{:#?}", exercise.warnings());
    assert!(exercise.engine.objects().all(|object| object.position().is_finite()));
}
