use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::*;

use crate::behaviour;
use crate::support::*;

behaviour!(CopyPrevious, |object| {
    let number: usize = object.me().name().parse().unwrap();
    let previous = (number + object.world().len() - 1) % object.world().len();
    let theirs = *object.world().by_name(&previous.to_string()).unwrap().get::<Count>().unwrap();
    *object.write().unwrap() = theirs;
});

/// If any object could see another's next frame, a value would travel more than one place in a frame.
#[test]
fn values_copied_round_a_ring_move_exactly_one_place_a_frame() {
    for (objects, threads) in [(2, 1), (1000, 1), (1000, 2), (1000, 7)] {
        let mut world = world_of::<CopyPrevious>(threads);
        let ring: Vec<Handle> = (0..objects)
            .map(|number| {
                world
                    .create(new("actor", &number.to_string()).set("components.count", number))
                    .unwrap()
            })
            .collect();
        for frame in 1..=5 {
            world.step().unwrap();
            for (number, handle) in (0..).zip(&ring) {
                assert_eq!(
                    count(&world, *handle),
                    i64::rem_euclid(number - frame, objects),
                    "{threads} threads"
                );
            }
        }
    }
}

behaviour!(AddOne, |object| object.write::<Count>().unwrap().0 += 1);
behaviour!(TimesTen, |object| {
    assert_eq!(object.latest::<Count>().unwrap().0, object.me().get::<Count>().unwrap().0 + 1);
    object.write::<Count>().unwrap().0 *= 10;
});

#[test]
fn later_behaviours_build_on_earlier_writes_and_still_read_the_current_frame() {
    let both = json!({ "both": { "actuators": { "a": "times" }, "controllers": { "z": "add" } } });
    let mut world = world_with(
        1,
        |registry| registry.behaviour::<TimesTen>("times")?.behaviour::<AddOne>("add"),
        both,
    );
    let object = world.create(new("both", "")).unwrap();
    step(&mut world, 2);
    assert_eq!(count(&world, object), 110);
}

behaviour!(WriteByChance, |object| {
    // From hardly any rows of a page to nearly all, since the advance treats the two differently.
    let share = (object.world().frame() % 11) as f64 / 10.0;
    if object.random("write").fraction() < share {
        object.write::<Count>().unwrap().0 += 1;
    }
});

#[test]
fn unwritten_values_carry_forward_while_rows_come_and_go() {
    let mut world = world_of::<WriteByChance>(2);
    let mut expected: Vec<(Handle, i64)> = Vec::new();
    for frame in 0..140 {
        expected.extend((0..10).map(|_| (world.create(new("actor", "")).unwrap(), 0)));
        for (handle, count) in &mut expected {
            let uuid = world.get(*handle).unwrap().identity().uuid();
            *count += i64::from(
                Random::new(0, uuid, frame, "write").fraction() < (frame % 11) as f64 / 10.0,
            );
        }
        for _ in 0..4 {
            world.remove(expected.remove(frame as usize * 7 % expected.len()).0).unwrap();
        }
        world.step().unwrap();
        assert!(
            expected.iter().all(|(handle, expected)| count(&world, *handle) == *expected),
            "frame {frame}"
        );
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Radio {
    channel: u32,
}

behaviour!(RetuneSecond, |object| object.write_instance::<Radio>(1).unwrap().channel += 1);

#[test]
fn two_components_of_one_kind_are_told_apart_by_instance() {
    let radios = json!({ "components": { "radio": [{ "channel": 10 }, { "channel": 20 }] }, "controllers": { "a": "retune" } });
    let mut world = world_with(
        1,
        |registry| registry.component::<Radio>("radio")?.behaviour::<RetuneSecond>("retune"),
        json!({ "two": radios }),
    );
    let handle = world.create(new("two", "")).unwrap();
    world.step().unwrap();
    let channels: Vec<_> = world
        .get(handle)
        .unwrap()
        .instances::<Radio>()
        .map(|(instance, radio)| (instance, radio.channel))
        .collect();
    assert_eq!(channels, [(0, 10), (1, 21)]);
    assert_eq!(world.get(handle).unwrap().instance::<Radio>(2), None);
}

behaviour!(TuneToFrame, |object| object.write::<Radio>().unwrap().channel =
    [5, 9, 2][object.world().frame() as usize]);

#[test]
fn a_kind_can_supply_its_own_transfer() {
    let keep_highest =
        |current: &mut Radio, next: &mut Radio| current.channel = current.channel.max(next.channel);
    let mut world = world_with(
        1,
        |registry| {
            registry
                .component_with_transfer("radio", keep_highest)?
                .behaviour::<TuneToFrame>("tune")
        },
        json!({ "one": { "components": { "radio": { "channel": 0 } }, "controllers": { "a": "tune" } } }),
    );
    let handle = world.create(new("one", "")).unwrap();
    step(&mut world, 3);
    assert_eq!(world.get(handle).unwrap().get(), Some(&Radio { channel: 9 }));
}

#[test]
fn a_name_or_a_type_cannot_be_registered_twice() {
    let mut registry = Registry::default();
    registry.component::<Count>("count").unwrap().behaviour::<AddOne>("add").unwrap();
    assert_eq!(
        registry.component::<Radio>("Count").err(),
        Some(Error::AlreadyRegistered("Count".into()))
    );
    assert!(registry.component::<Count>("tally").is_err());
    assert!(registry.behaviour::<TimesTen>("add").is_err());
}
