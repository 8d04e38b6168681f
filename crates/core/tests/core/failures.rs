use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::*;

use crate::support::*;

/// Panics in the method that its object is named after.
#[derive(Default, Serialize, Deserialize)]
struct Faulty(Option<Watch>);

impl Behaviour for Faulty {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        assert!(object.me().name() != "init", "on purpose");
        self.0 = Some(object.watch(object.me().handle(), &!Predicate::destroyed(), 0.0)?);
        Ok(())
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        assert!(object.me().name() != "tick", "on {}", "purpose");
        object.send(object.me().handle(), ());
    }

    fn watch_fired(&mut self, _: &(), _: Fired, object: &mut Tick<'_>) {
        assert!(object.me().name() != "watch_fired", "on purpose");
    }

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        assert!(message.receiver().name() != "receive", "on purpose");
        Ok(Reply::Ignored)
    }
}

#[test]
fn a_panic_anywhere_in_a_behaviour_stops_the_run_and_names_the_object_and_the_behaviour() {
    for (method, threads) in
        [("init", 1), ("tick", 1), ("tick", 7), ("watch_fired", 1), ("receive", 1)]
    {
        let mut world = world_with(
            threads,
            |registry| registry.behaviour::<Faulty>("faulty"),
            json!({ "f": { "sensors": { "a": "faulty" } } }),
        );
        for number in 0..700 {
            assert_eq!(
                world.create(new("f", if number == 400 { method } else { "" })).is_err(),
                number == 400 && method == "init"
            );
        }
        let error = world.step().unwrap_err();
        assert_eq!(
            error.fault().cause(),
            format!("the behaviour \"faulty\" of \"{method}\" panicked: on purpose")
        );
        assert_eq!(world.step(), Err(error));
    }
}

#[test]
fn a_predicate_or_a_transfer_that_panics_stops_the_run_too() {
    let mut world = world_with(
        1,
        |registry| registry.closure("fussy", |object, _| object.name() != "B" || panic!("no")),
        json!({}),
    );
    world.create(new("plain", "B")).unwrap();
    let _list = world.list(Predicate::named("fussy")).unwrap();
    world.create(new("plain", "C")).unwrap();
    assert_eq!(
        world.step().unwrap_err().fault().cause(),
        r#"the predicate "fussy" of "B" panicked: no"#
    );

    let mut world = world_with(
        1,
        |registry| registry.component_with_transfer::<u8>("byte", |_, _| panic!("no")),
        json!({}),
    );
    world.create(new("plain", "B").set("components.byte", 1)).unwrap();
    world.set("B", 2_u8).unwrap();
    assert!(
        matches!(world.step(), Err(Error::Panicked { sort: "transfer", name, .. }) if name == "byte")
    );
}

#[test]
fn a_list_from_data_that_names_an_unknown_predicate_is_an_error() {
    let mut world = plain_world();
    let list: List = value::read(&json!({ "predicate": "nonsense" })).unwrap();
    assert!(list.is_empty(&world) && matches!(world.step(), Err(Error::UnknownName(_))));
}
