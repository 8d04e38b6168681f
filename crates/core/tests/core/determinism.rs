//! The same inputs give the same bits, at any thread count.

use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::*;
use theatrum_geo::{DVec3, Position};

use crate::support::*;

/// Wanders, breeds, kills and gossips: everything whose order could leak into the result.
#[derive(Default, Serialize, Deserialize)]
struct Creature {
    heard: u64,
}

impl Behaviour for Creature {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        let mut random = object.random("life");
        let position = object.me().position();
        object.write_kinematics().position +=
            DVec3::new(random.between(-9.0, 9.0), random.between(-9.0, 9.0), 0.0);
        let neighbours = object.world().within(&Region::sphere(position, 40.0));
        let chosen = neighbours[random.below(neighbours.len() as u64) as usize].handle();
        match random.below(100) {
            0 => {
                object.create(NewObject::new("test:actor").at(Position::geocentric(position)));
            }
            1 => object.remove(chosen).unwrap(),
            2..20 => object.send(chosen, random.bits()),
            20 => drop(object.report(EventKind::new("saw")).other(chosen)),
            _ => {}
        }
    }

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        self.heard = self.heard.rotate_left(7) ^ message.body::<u64>().unwrap();
        Ok(Reply::Taken)
    }
}

fn colony(threads: usize) -> World {
    let mut world = world_of::<Creature>(threads);
    world.keep_inputs();
    let mut random = Random::new(3, Uuid::nil(), 0, "places");
    for _ in 0..1200 {
        let at = theatrum_geo::LatLon::new(random.between(0.0, 0.01), random.between(0.0, 0.01));
        world.create(new("actor", "").at(at)).unwrap();
    }
    world
}

#[test]
fn hash_and_events_are_the_same_at_one_two_and_seven_threads() {
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let mut world = colony(threads);
        let mut events = Vec::new();
        // Long enough for rows to be sorted a second time.
        for _ in 0..140 {
            world.step().unwrap();
            events.extend_from_slice(world.events());
        }
        (world.state_hash(), events)
    });
    assert!(one.1.len() > 4000);
    assert!(one == two && one == seven);
}

#[test]
fn replaying_the_kept_inputs_repeats_the_run() {
    let mut world = colony(2);
    for frame in 0..20 {
        let victim = world.objects().nth(frame * 13).unwrap().handle();
        world.remove(victim).unwrap();
        world
            .create(new("actor", "Latecomer").heading(frame as f64).set("components.count", 3))
            .unwrap();
        world.step().unwrap();
    }
    let stored = serde_json::to_string(&world.take_inputs()).unwrap();

    let mut replay = world_of::<Creature>(1);
    for Input { frame, command, .. } in serde_json::from_str::<Vec<Input>>(&stored).unwrap() {
        while replay.frame() < frame {
            replay.step().unwrap();
        }
        replay.apply(command).unwrap();
    }
    replay.step().unwrap();
    assert_eq!(replay.state_hash(), world.state_hash());
}

#[test]
fn a_colony_that_is_restored_now_and_then_lives_as_one_that_is_not() {
    let (mut unbroken, mut broken) = (colony(1), colony(1));
    for frame in 0..70 {
        if frame % 9 == 0 {
            let image = saved::decode(&saved::encode(&broken.image().unwrap())).unwrap();
            let mut settings = broken.settings();
            settings.workers = Workers::new(1 + frame % 4).unwrap();
            let restored =
                World::restore(&image, broken.catalog().clone(), settings, Casting::default());
            broken = restored.unwrap().0;
        }
        step(&mut unbroken, 1);
        step(&mut broken, 1);
        assert_eq!(broken.events(), unbroken.events());
    }
    assert_eq!(broken.state_hash(), unbroken.state_hash());
}

/// Keeps a list by a closure that has no name.
#[derive(Default, Serialize, Deserialize)]
struct Hoarder(Option<List>);

impl Behaviour for Hoarder {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        self.0 = object.world().list(Predicate::closure(|_, _| true)).ok();
    }
}

#[test]
fn a_closure_with_no_name_cannot_be_saved_and_the_remedy_is_given() {
    let mut world = world_of::<Hoarder>(1);
    world.create(new("actor", "A")).unwrap();
    step(&mut world, 1);
    assert!(world.image().err().unwrap().fault().remedy().contains("Predicate::named"));
    step(&mut world, 1);
}

#[test]
fn the_hash_shows_any_difference_in_state() {
    let hash = |request: NewObject, frames| {
        let mut world = world_of::<Creature>(1);
        world.create(request).unwrap();
        step(&mut world, frames);
        world.state_hash()
    };
    let hashes = std::collections::BTreeSet::from([
        hash(new("plain", "A"), 0),
        hash(new("plain", "A"), 1),
        hash(new("plain", "B"), 0),
        hash(new("actor", "A"), 0),
        hash(new("plain", "A").heading(1e-9), 0),
        hash(new("plain", "A").force(Force::Neutral), 0),
        hash(new("plain", "A").set("components.count", 1), 0),
    ]);
    assert_eq!(hashes.len(), 7);
}

#[test]
fn random_numbers_depend_on_each_part_of_their_key() {
    let first = |seed, uuid, frame, purpose| {
        Random::new(seed, Uuid::from_u128(uuid), frame, purpose).bits()
    };
    let draws = [
        first(0, 0, 0, "a"),
        first(1, 0, 0, "a"),
        first(0, 1, 0, "a"),
        first(0, 0, 1, "a"),
        first(0, 0, 0, "b"),
    ];
    assert_eq!(std::collections::BTreeSet::from(draws).len(), 5);
}

#[test]
fn clock_commands_steer_the_run_and_leave_the_state_alone() {
    let mut world = plain_world();
    let before = world.state_hash();
    for written in
        [json!({ "command": "speed", "factor": "max" }), json!({ "command": "step", "frames": 2 })]
    {
        world.apply(Command::read(&written).unwrap()).unwrap();
    }
    assert_eq!(world.state_hash(), before);
    world.step().unwrap();
    let control = world.run_control();
    assert_eq!((control.is_paused(), control.frames_owed(), control.pace()), (true, 1, Pace::MAX));
}
