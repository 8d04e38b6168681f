use std::sync::mpsc;

use serde::{Deserialize, Serialize};
use theatrum_core::*;

use crate::support::*;

/// Sets the object's damage to destroyed, or back, before each of these frames.
fn flicker(world: &mut World, object: &str, frames: &[u64], until: u64) {
    while world.frame() < until {
        if let Some(turn) = frames.iter().position(|frame| *frame == world.frame()) {
            world.set(object, [Damage::Destroyed, Damage::None][turn % 2]).unwrap();
        }
        step(world, 1);
    }
}

#[test]
fn a_hosts_watch_fires_each_time_that_a_check_finds_it_turned_true() {
    let mut world = plain_world();
    world.create(new("plain", "A").set("components.damage", "destroyed")).unwrap();
    let (sender, fired) = mpsc::channel();
    let watch = world
        .watch("A", &Predicate::destroyed(), 1.0 / 3.0, move |_, world| {
            sender.send(world.frame()).unwrap()
        })
        .unwrap();
    // Checks are in frames 1, 11, 21 and so on. The flicker from 33 to 35 falls between two.
    flicker(&mut world, "A", &[0, 5, 15, 25, 33, 35, 45], 70);
    assert_eq!(fired.try_iter().collect::<Vec<_>>(), [1, 21, 51]);

    drop(watch);
    flicker(&mut world, "A", &[70, 71, 85], 100);
    assert_eq!(fired.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}

#[test]
fn a_watch_ends_with_its_object_and_acts_through_commands() {
    let mut world = plain_world();
    let object = world.create(new("plain", "A")).unwrap();
    world.keep_inputs();
    let (sender, ended) = mpsc::channel::<()>();
    let _watch = world
        .watch(object, &!Predicate::destroyed(), 0.0, move |object, world| {
            let _kept_while_it_lives = &sender;
            world.command(Command::remove(object.handle()));
        })
        .unwrap();
    step(&mut world, 2);
    let inputs =
        world.take_inputs().into_iter().map(|Input { frame, command, .. }| (frame, command));
    assert_eq!(inputs.collect::<Vec<_>>(), [(1, Command::remove(object))]);
    assert_eq!(ended.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    assert_eq!(
        world.watch(object, &Predicate::destroyed(), 0.0, |_, _| {}).err(),
        Some(Error::StaleHandle)
    );
    assert!(world.watch("nobody", &Predicate::destroyed(), f64::NAN, |_, _| {}).is_err());
}

/// Counts 1 for each time that the station is destroyed, and 100 for each that it is whole. It
/// drops that second watch when it has fired twice.
#[derive(Default, Serialize, Deserialize)]
struct Drone {
    destroyed: Option<Watch>,
    whole: Option<Watch>,
}

impl Behaviour for Drone {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        let station = object.world().find("Station")?.handle();
        self.destroyed = Some(object.watch(station, &Predicate::destroyed(), 0.0)?);
        Ok(())
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        let station = object.world().by_name("Station").unwrap().handle();
        self.whole = Some(object.watch(station, &!Predicate::destroyed(), 0.0).unwrap());
        object.sleep();
    }

    fn watch_fired(&mut self, _: &(), fired: Fired, object: &mut Tick<'_>) {
        assert_eq!(object.world().name_of(fired.object()), Some("Station"));
        let count = object.write::<Count>().unwrap();
        count.0 += if fired.is(self.destroyed.as_ref().unwrap()) { 1 } else { 100 };
        if count.0 >= 200 {
            self.whole = None;
        }
    }
}

#[test]
fn a_sleeping_behaviour_hears_its_own_watches_until_it_drops_them() {
    let mut world = world_of::<Drone>(2);
    assert!(matches!(world.create(new("actor", "")), Err(Error::PartFailed { .. })));
    world.create(new("plain", "Station")).unwrap();
    let drones: Vec<Handle> = (0..300).map(|_| world.create(new("actor", "")).unwrap()).collect();
    world.remove(drones[0]).unwrap();
    flicker(&mut world, "Station", &[5, 10, 15, 20, 25, 30], 40);
    assert!(drones[1..].iter().all(|drone| count(&world, *drone) == 203));
}
