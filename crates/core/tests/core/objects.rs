use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::*;

use crate::behaviour;
use crate::support::*;

const THEIRS: NetworkId = NetworkId { site: 9, application: 8, entity: 7 };

fn discover(world: &mut World, name: &str) -> Handle {
    let mut state =
        RemoteState::new(THEIRS, "1:9:0:0:0:0:0".parse().unwrap(), Kinematics::default());
    state.name = name.into();
    world.apply(Command::Reflect(state.into())).unwrap().unwrap()
}

#[test]
fn the_hosts_object_is_there_at_once_and_found_in_every_way() {
    let mut world = plain_world();
    let uuid = Uuid::from_u128(5);
    let handle = world.create(new("plain", "Alpha").uuid(uuid).force(Force::Opposing)).unwrap();
    let object = world.get(handle).unwrap();
    assert_eq!((object.name(), object.force()), ("Alpha", Force::Opposing));
    for found in [
        world.by_uuid(uuid),
        world.by_name("Alpha"),
        world.by_name("ALPHA"),
        world.by_network_id(object.identity().network_id()),
        world.lookup(&uuid.to_string()),
        world.within(&Region::sphere(object.position(), 1.0)).pop(),
    ] {
        assert_eq!(found.map(Object::handle), Some(handle));
    }
    assert!(
        world.by_name("Beta").is_none()
            && world.by_uuid(Uuid::nil()).is_none()
            && world.by_network_id(THEIRS).is_none()
    );
    assert_eq!(world.find("Alpah").unwrap_err().remedy(), "did you mean \"Alpha\"?");
}

#[test]
fn a_repeated_name_finds_the_first_and_exact_case_wins() {
    let mut world = plain_world();
    let [upper, first, second] =
        ["TWIN", "Twin", "Twin"].map(|name| world.create(new("plain", name)).unwrap());
    assert_eq!(["Twin", "twin"].map(|name| world.by_name(name).unwrap().handle()), [first, upper]);
    world.remove(first).unwrap();
    world.step().unwrap();
    assert_eq!(world.by_name("Twin").unwrap().handle(), second);
}

#[test]
fn a_uuid_comes_from_the_name_and_not_from_the_order_of_creation() {
    let uuid_of_beta = |names: &[&str]| {
        let mut world = plain_world();
        for name in names {
            world.create(new("plain", name)).unwrap();
        }
        world.by_name("Beta").unwrap().identity().uuid()
    };
    assert_eq!(uuid_of_beta(&["Beta"]), uuid_of_beta(&["Alpha", "Gamma", "Beta"]));
}

#[test]
fn a_duplicate_uuid_is_refused() {
    let mut world = plain_world();
    world.create(new("plain", "A").uuid(Uuid::max())).unwrap();
    assert_eq!(
        world.create(new("plain", "B").uuid(Uuid::max())),
        Err(Error::DuplicateUuid(Uuid::max()))
    );
    assert_eq!(world.len(), 1);
}

#[derive(Default, Serialize, Deserialize)]
struct Parent {
    child: Option<Handle>,
    refusal: Option<String>,
}

impl Behaviour for Parent {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        let outcome = match self.child {
            None => {
                let child = object.create(new("plain", "Child").uuid(Uuid::max()));
                self.child = Some(child);
                i64::from(object.world().get(child).is_some())
            }
            Some(_) if self.refusal.is_some() => -1,
            Some(child) => i64::from(object.world().get(child).is_some()),
        };
        object.write::<Count>().unwrap().0 = outcome;
    }

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        let refused =
            message.body::<Refused>().filter(|refused| Some(refused.object) == self.child);
        self.refusal = refused.map(|refused| refused.error.to_string());
        Ok(Reply::Taken)
    }
}

#[test]
fn a_behaviours_handle_resolves_from_the_next_frame_or_its_refusal_arrives() {
    let mut world = world_of::<Parent>(1);
    let parents = ["First", "Second"].map(|name| world.create(new("actor", name)).unwrap());
    world.step().unwrap();
    assert_eq!(parents.map(|parent| count(&world, parent)), [0, 0]);
    assert_eq!(event_names(&world)[2..], ["created Child", "refused Second"]);
    world.step().unwrap();
    assert_eq!(parents.map(|parent| count(&world, parent)), [1, -1]);
}

#[derive(Default, Serialize, Deserialize)]
struct Fussy;

impl Behaviour for Fussy {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        assert!(
            object.world().by_name(object.me().name()).is_none(),
            "an unfinished object is listed"
        );
        object.warn("is being built");
        object.get_mut::<Count>().unwrap().0 = 42;
        if object.me().name() == "Bad" { Err(Fault::new("no", "rename it")) } else { Ok(()) }
    }

    fn tick(&mut self, _: &(), _: &mut Tick<'_>) {}
}

#[test]
fn a_failed_creation_leaves_nothing_behind() {
    let run = |attempt: bool| {
        let mut world = world_of::<Fussy>(1);
        if attempt {
            let refusal = world.create(new("actor", "Bad")).unwrap_err();
            let Error::PartFailed { part, fault, .. } = refusal else { panic!("{refusal}") };
            assert_eq!((part.as_str(), fault), ("act", Fault::new("no", "rename it")));
            assert!(world.create(new("actor", "Planned").plan(json!([]))).is_err());
        }
        let good = world.create(new("actor", "Good")).unwrap();
        assert_eq!(count(&world, good), 42);
        world.step().unwrap();
        (world.len(), event_names(&world), world.state_hash())
    };
    assert_eq!(run(true), run(false));
}

behaviour!(RemoveVictim, |object| {
    let victim = object.world().by_name("Victim").map(Object::handle);
    object.write::<Count>().unwrap().0 += i64::from(victim.is_some());
    victim.into_iter().for_each(|victim| object.remove(victim).unwrap());
});

#[test]
fn a_removed_object_stays_visible_through_the_tick_and_goes_once() {
    let mut world = world_of::<RemoveVictim>(1);
    let [before, victim, after] =
        ["Before", "Victim", "After"].map(|name| world.create(new("actor", name)).unwrap());
    world.remove(victim).unwrap();
    world.remove(victim).unwrap();
    assert!(world.get(victim).is_some());
    world.step().unwrap();
    assert_eq!(event_names(&world)[3..], ["removed Victim"]);
    world.step().unwrap();
    assert_eq!([before, after].map(|witness| count(&world, witness)), [1, 1]);
}

#[test]
fn a_stale_handle_never_resolves_to_another_object() {
    let mut world = plain_world();
    let request = new("plain", "Phoenix").uuid(Uuid::max());
    let stale = world.create(request.clone()).unwrap();
    world.remove(stale).unwrap();
    world.step().unwrap();
    let fresh = world.create(request).unwrap();
    assert_ne!(stale, fresh);
    assert!(world.get(stale).is_none());
    assert_eq!(world.remove(stale), Err(Error::StaleHandle));
    world.step().unwrap();
    assert!(world.get(fresh).is_some());
}

#[test]
fn a_saved_handle_still_resolves() {
    let mut world = plain_world();
    let handle = world.create(new("plain", "Kept")).unwrap();
    let restored: Handle = serde_json::from_value(json!(handle)).unwrap();
    assert_eq!(world.get(restored).unwrap().name(), "Kept");
}

behaviour!(AddOne, |object| object.write::<Count>().unwrap().0 += 1);
behaviour!(TakeOne, |object| object.write::<Count>().unwrap().0 -= 1);

#[test]
fn a_remote_object_has_its_own_parts_and_cannot_be_removed_here() {
    let both = json!({ "both": { "matches": "1:9", "controllers": { "a": "add" }, "remote": { "controllers": { "a": "take" } } } });
    let mut world = world_with(
        1,
        |registry| registry.behaviour::<AddOne>("add")?.behaviour::<TakeOne>("take"),
        both,
    );
    let ours = world.create(new("both", "Ours")).unwrap();
    let theirs = discover(&mut world, "Theirs");
    assert_eq!(world.remove(theirs), Err(Error::Remote("Theirs".into())));
    world.step().unwrap();
    assert_eq!([count(&world, ours), count(&world, theirs)], [1, -1]);
    assert_eq!(world.objects().map(Object::handle).collect::<Vec<_>>(), [ours, theirs]);
    assert_eq!(world.local_objects().map(Object::handle).collect::<Vec<_>>(), [ours]);
    assert_eq!(world.by_network_id(THEIRS).unwrap().handle(), theirs);
}

#[test]
fn iteration_keeps_the_order_of_creation_whatever_happens_to_rows() {
    let mut world = plain_world();
    let mut random = Random::new(1, Uuid::nil(), 0, "places");
    let mut place =
        || theatrum_geo::LatLon::new(random.between(-80.0, 80.0), random.between(-180.0, 180.0));
    let mut handles: Vec<Handle> =
        (0..900).map(|_| world.create(new("plain", "").at(place())).unwrap()).collect();
    handles.drain(100..300).for_each(|handle| world.remove(handle).unwrap());
    world.step().unwrap();
    handles.push(world.create(new("plain", "")).unwrap());
    assert_eq!(world.objects().map(Object::handle).collect::<Vec<_>>(), handles);
}

#[test]
fn selection_by_type_takes_wildcards() {
    let mut world = world_with(1, |registry| Ok(registry), json!({ "any": { "matches": "*" } }));
    for kind in ["1:1:225:1:0:0:0", "1:2:225:1:0:0:0", "1:2:78:7:0:0:0", "unit:1:2:78:7:0:0:0"] {
        world.create(NewObject::new(kind).name(kind).at(here())).unwrap();
    }
    let names = |pattern: &str| {
        world.of_type(pattern.parse().unwrap()).map(Object::name).collect::<Vec<_>>()
    };
    assert_eq!(names("1:-1:225:-1:-1:-1:-1"), ["1:1:225:1:0:0:0", "1:2:225:1:0:0:0"]);
    assert_eq!(names("individual:1:2"), ["1:2:225:1:0:0:0", "1:2:78:7:0:0:0"]);
    assert_eq!(names("unit:*"), ["unit:1:2:78:7:0:0:0"]);
}

#[test]
fn routes_and_waypoints_are_objects_with_the_standard_types() {
    let mut world = plain_world();
    let requests = [NewObject::waypoint(here()), NewObject::route([here(), here()])];
    let types = requests.map(|request| {
        let handle = world.create(request).unwrap();
        world.get(handle).unwrap().identity().object_type().to_string()
    });
    assert_eq!(types, ["16:0:0:1:0:0:0", "17:0:0:2:0:0:0"]);
    assert!(
        world
            .create(NewObject::area([here(), here()]))
            .unwrap_err()
            .to_string()
            .contains("at least 3 points")
    );
}

#[test]
fn impossible_numbers_from_a_program_are_refused() {
    let mut world = plain_world();
    let nowhere = theatrum_geo::LatLon::new(f64::NAN, 0.0);
    for request in [
        new("plain", "").speed(f64::NAN),
        new("plain", "").heading(f64::INFINITY),
        new("plain", "").at(nowhere),
    ] {
        assert!(matches!(world.create(request), Err(Error::Invalid(_))));
    }
}

#[test]
fn remote_objects_count_towards_the_limit_and_are_refused_at_it() {
    let mut world = world_with(1, |registry| Ok(registry), json!({ "any": { "matches": "1" } }));
    world.lower_object_limit(2);
    discover(&mut world, "Theirs");
    world.create(new("plain", "Ours")).unwrap();
    assert_eq!(world.create(new("plain", "Third")), Err(Error::TooManyObjects));
    let id = NetworkId { entity: 6, ..THEIRS };
    let state = RemoteState::new(id, "1:1:0:0:0:0:0".parse().unwrap(), Kinematics::default());
    assert_eq!(world.apply(Command::Reflect(state.into())), Err(Error::TooManyObjects));
    // News of one that is there needs no room.
    discover(&mut world, "Theirs");
    assert_eq!(world.len(), 2);
}

#[test]
fn a_world_that_is_only_shown_has_the_same_limit() {
    let (mut recorded, mut shown) = (plain_world(), plain_world());
    recorded.open_journal(&[], &[]);
    recorded.create(new("plain", "A")).unwrap();
    recorded.create(new("plain", "B")).unwrap();
    shown.stop_simulating();
    shown.lower_object_limit(1);
    let arrivals = recorded.journal_turnover().unwrap().arrivals.into_iter();
    let outcomes: Vec<_> =
        arrivals.map(|arrival| shown.enter(arrival, Casting::default())).collect();
    assert_eq!(outcomes, [Ok(()), Err(Error::TooManyObjects.fault())]);
}
