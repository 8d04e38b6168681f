use std::sync::mpsc;

use theatrum_core::*;

use crate::behaviour;
use crate::support::*;

behaviour!(Mayfly, |object| {
    object.write::<Count>().unwrap().0 = 9;
    let child = object.create(new("plain", "Child"));
    object.remove(child).unwrap();
    object.remove(object.me().handle()).unwrap();
});

#[test]
fn added_comes_when_it_can_be_looked_up_and_removed_when_it_cannot() {
    let mut world = world_of::<Mayfly>(1);
    let (sender, heard) = mpsc::channel();
    let tell = |what: &'static str| {
        let sender = sender.clone();
        move |object: Object<'_>, world: &mut Reaction<'_>| {
            let is_there = world.by_uuid(object.identity().uuid()).is_some();
            sender
                .send(format!(
                    "{what} {} {} {is_there}",
                    object.name(),
                    object.get::<Count>().unwrap().0
                ))
                .unwrap();
        }
    };
    let subscriptions = [world.on_added(tell("added")), world.on_removed(tell("removed"))];
    world.create(new("actor", "Parent")).unwrap();
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), ["added Parent 0 true"]);
    step(&mut world, 1);
    assert_eq!(
        heard.try_iter().collect::<Vec<_>>(),
        ["added Child 0 true", "removed Child 0 false", "removed Parent 9 false"]
    );

    drop(subscriptions);
    world.create(new("actor", "Unheard")).unwrap();
    step(&mut world, 1);
    assert_eq!(heard.try_iter().count(), 0);
}

#[test]
fn a_listener_hears_only_its_kind_of_event() {
    let mut world = world_of::<Mayfly>(1);
    let (sender, heard) = mpsc::channel();
    let _subscription = world.on_event(EventKind::REMOVED, move |event, world| {
        sender.send(world.name_of(event.object).unwrap().to_owned()).unwrap()
    });
    world.create(new("actor", "Parent")).unwrap();
    step(&mut world, 2);
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), ["Child", "Parent"]);
}

#[test]
fn a_callback_that_always_creates_does_not_hang_and_its_refusals_are_warnings() {
    let mut world = plain_world();
    let _subscription = world.on_added(|_, world| {
        world.command(new("plain", ""));
        world.command(Command::remove("nobody"));
    });
    world.create(new("plain", "")).unwrap();
    assert_eq!(world.len(), 2);
    step(&mut world, 1);
    assert!(
        world
            .events()
            .iter()
            .any(|event| event.reason.as_ref().is_some_and(|reason| reason.contains("nobody")))
    );
}
