use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};
use theatrum_core::value::{self, json};
use theatrum_core::*;

use crate::support::*;

fn names(list: &List, world: &World) -> String {
    assert_eq!(list.len(world), list.objects(world).count());
    list.objects(world).map(Object::name).collect()
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Above {
    count: i64,
}

impl Test for Above {
    const NAME: &str = "above";

    fn test(&self, object: Object<'_>, _: &WorldView) -> bool {
        object.get::<Count>().is_some_and(|count| count.0 > self.count)
    }
}

fn stocked() -> World {
    let named_a = |object: Object<'_>, _: &WorldView| object.name() == "a";
    let mut world = world_with(
        1,
        |registry| registry.predicate::<Above>()?.closure("is-a", named_a),
        json!({ "any": { "matches": "*" } }),
    );
    world
        .create(new("plain", "a").force(Force::Friendly).set("components.damage", "destroyed"))
        .unwrap();
    world
        .create(
            new("plain", "b")
                .force(Force::Opposing)
                .set("components.count", 5)
                .link(Link::embarked_on("a")),
        )
        .unwrap();
    world
        .create(
            NewObject::new("1:2:0:0:0:0:0")
                .name("c")
                .force(Force::Neutral)
                .link(Link::embarked_on("b")),
        )
        .unwrap();
    world
}

#[test]
fn each_predicate_and_its_negation_picks_the_right_objects_from_code_and_from_data() {
    let world = stocked();
    let (red, flying) =
        (Predicate::force([Force::Opposing]), Predicate::of_type(TypePattern::AIRCRAFT));
    for (predicate, written, expected) in [
        (Predicate::destroyed(), json!("destroyed"), "a"),
        (flying.clone(), json!({ "type": "individual:1:2" }), "c"),
        (
            Predicate::force([Force::Neutral, Force::Friendly]),
            json!({ "force": ["friendly", "neutral"] }),
            "ac",
        ),
        (Predicate::embarked(), json!("embarked"), "bc"),
        (Predicate::embarked_on("a"), json!({ "embarked_on": "a" }), "b"),
        (Predicate::named("is-a"), json!("is-a"), "a"),
        (Predicate::custom(Above { count: 4 }), json!({ "above": { "count": 4 } }), "b"),
        (
            Predicate::any([red.clone(), flying]),
            json!({ "any": [{ "force": "opposing" }, { "type": "individual:1:2" }] }),
            "bc",
        ),
        (
            Predicate::all([Predicate::embarked(), !red]),
            json!({ "all": ["embarked", { "not": { "force": "opposing" } }] }),
            "c",
        ),
    ] {
        let (list, opposite) =
            (world.list(predicate.clone()).unwrap(), world.list(!predicate.clone()).unwrap());
        assert_eq!(
            (names(&list, &world), names(&opposite, &world)),
            (expected.into(), "abc".replace(|name| expected.contains(name), ""))
        );
        for data in [written, json!(predicate)] {
            assert!(
                world.list(value::read(&data).unwrap()).unwrap().is_shared_with(&list),
                "{data}"
            );
        }
    }
    let refusal = world.list(Predicate::named("abvoe")).unwrap_err();
    assert!(matches!(&refusal, Error::UnknownName(fault) if fault.remedy().contains("\"above\"")));
}

#[test]
fn a_list_follows_arrivals_and_removals() {
    let mut world = stocked();
    let blue = world.list(Predicate::force([Force::Friendly])).unwrap();
    let d = world.create(new("plain", "d").force(Force::Friendly)).unwrap();
    world.remove("a").unwrap();
    assert_eq!(names(&blue, &world), "ad");
    step(&mut world, 1);
    // The newcomer takes over the slot of one that was in the list.
    let e = world.create(new("plain", "e")).unwrap();
    assert_eq!(
        (names(&blue, &world).as_str(), blue.contains(&world, d), blue.contains(&world, e)),
        ("d", true, false)
    );
}

#[test]
fn only_equal_requests_share_and_the_last_holder_frees() {
    let mut world = stocked();
    let above = |count| Predicate::custom(Above { count });
    let closure = Predicate::closure(|_, _| true);
    let mut held = vec![world.list(above(1)).unwrap(), world.list(above(1)).unwrap()];
    assert_eq!(world.list_count(), 1);
    held.extend(
        [above(2), !above(1), closure.clone(), closure]
            .map(|predicate| world.list(predicate).unwrap()),
    );
    held.push(world.list_with(above(1), Refresh::EveryFrame).unwrap());
    assert_eq!(world.list_count(), 6);
    held.truncate(1);
    assert_eq!(world.list_count(), 1);

    // Had it been kept, it would still say what was true on arrival.
    world.set("a", Count(9)).unwrap();
    drop(held);
    step(&mut world, 1);
    assert_eq!(
        (world.list_count(), names(&world.list(above(1)).unwrap(), &world).as_str()),
        (0, "ab")
    );
}

#[test]
fn a_list_is_tested_again_only_on_request_and_on_frames_that_do_not_depend_on_the_asker() {
    for asked_in_frame in [0, 7] {
        let mut world = stocked();
        step(&mut world, asked_in_frame);
        let lists = [Refresh::OnArrival, Refresh::EveryFrame, Refresh::Every(1.0)]
            .map(|refresh| world.list_with(Predicate::destroyed(), refresh).unwrap());
        step(&mut world, 10 - asked_in_frame);
        world.set("b", Damage::Destroyed).unwrap();
        let mut first_seen = [None; 3];
        for _ in 0..60 {
            step(&mut world, 1);
            for (list, frame) in lists.iter().zip(&mut first_seen) {
                *frame = frame.or((names(list, &world) == "ab").then_some(world.frame()));
            }
        }
        assert_eq!(first_seen, [None, Some(11), Some(30)]);
    }
}

static EVALUATIONS: AtomicUsize = AtomicUsize::new(0);

#[derive(Default, Serialize, Deserialize)]
struct Holder(Option<List>);

impl Behaviour for Holder {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        let world = object.world();
        let list = self.0.get_or_insert_with(|| {
            world.list_with(Predicate::named("counted"), Refresh::EveryFrame).unwrap()
        });
        object.write::<Count>().unwrap().0 = list.len(world) as i64;
    }
}

#[test]
fn a_thousand_holders_cost_what_one_does_even_asking_at_once() {
    let counted =
        |_: Object<'_>, _: &WorldView| EVALUATIONS.fetch_add(1, Ordering::Relaxed) < usize::MAX;
    let evaluations = [1, 1000].map(|holders| {
        let definitions = json!({ "holder": { "controllers": { "a": "hold" } } });
        let mut world = world_with(
            7,
            |registry| registry.behaviour::<Holder>("hold")?.closure("counted", counted),
            definitions,
        );
        let objects: Vec<_> = (0..1000)
            .map(|number| {
                world.create(new(if number < holders { "holder" } else { "plain" }, "")).unwrap()
            })
            .collect();
        step(&mut world, 3);
        assert_eq!((world.list_count(), count(&world, objects[holders - 1])), (1, 1000));
        objects.into_iter().for_each(|object| world.remove(object).unwrap());
        step(&mut world, 1);
        assert_eq!(world.list_count(), 0);
        EVALUATIONS.swap(0, Ordering::Relaxed)
    });
    assert_eq!(evaluations, [4000, 4000]);
}

#[test]
fn a_list_that_was_saved_finds_the_worlds_own() {
    let mut world = stocked();
    let saved = json!(world.list(Predicate::embarked()).unwrap());
    let restored: List = value::read(&saved).unwrap();
    assert_eq!(names(&restored, &world), "bc");
    step(&mut world, 1);
    world.create(new("plain", "d").link(Link::embarked_on("a"))).unwrap();
    assert_eq!(names(&restored, &world), "bcd");
}

#[test]
fn an_echelon_change_is_true_until_it_has_been_evaluated() {
    let mut world = stocked();
    for name in ["U", "V"] {
        world.create(NewObject::new("unit:1:1:0:0:0:0:0").name(name).at(here())).unwrap();
    }
    world.link("a", Link::member_of("U")).unwrap();
    let changed = world.list_with(Predicate::echelon_changed(), Refresh::EveryFrame).unwrap();
    assert_eq!(names(&changed, &world), "");
    world.link("U", Link::member_of("V")).unwrap();
    for expected in ["aU", ""] {
        step(&mut world, 1);
        assert_eq!(names(&changed, &world), expected);
    }
}

#[derive(Default, Serialize, Deserialize)]
struct CountWrecks;

impl Behaviour for CountWrecks {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        let world = object.world();
        object.write::<Count>().unwrap().0 =
            world.list(Predicate::destroyed()).unwrap().len(world) as i64;
    }
}

#[test]
fn a_list_that_the_host_holds_changes_nothing_for_behaviours() {
    let run = |is_held: bool| {
        let mut world = world_of::<CountWrecks>(1);
        let object = world.create(new("actor", "")).unwrap();
        let _held = is_held.then(|| world.list(Predicate::destroyed()).unwrap());
        world.set(object, Damage::Destroyed).unwrap();
        step(&mut world, 2);
        (count(&world, object), world.state_hash())
    };
    assert_eq!((run(true), run(true).0), (run(false), 1));
}

#[test]
fn a_list_that_reads_another_sees_its_last_frame_whichever_was_asked_for_first() {
    for wrecks_first in [true, false] {
        let mut world = stocked();
        let wrecks = |world: &WorldView| {
            world.list_with(Predicate::destroyed(), Refresh::EveryFrame).unwrap()
        };
        let early = wrecks_first.then(|| wrecks(&world));
        let shared = std::sync::Arc::new(std::sync::OnceLock::<List>::new());
        let read = shared.clone();
        let copy = Predicate::closure(move |object, world| {
            read.get().is_some_and(|list| list.contains(world, object.handle()))
        });
        let copy = world.list_with(copy, Refresh::EveryFrame).unwrap();
        shared.set(early.unwrap_or_else(|| wrecks(&world))).unwrap();
        world.set("b", Damage::Destroyed).unwrap();
        step(&mut world, 1);
        assert_eq!(names(&copy, &world), "a");
    }
}
