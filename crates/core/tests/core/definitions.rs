use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::*;

use crate::support::*;

/// Appends its digit to the count, which shows which parts ran and in what order.
#[derive(Default, Serialize, Deserialize)]
struct Digit;

#[derive(Deserialize)]
struct DigitSettings {
    digit: i64,
}

impl Behaviour for Digit {
    type Settings = DigitSettings;

    fn tick(&mut self, settings: &DigitSettings, object: &mut Tick<'_>) {
        let count = object.write::<Count>().unwrap();
        count.0 = count.0 * 10 + settings.digit;
    }
}

crate::behaviour!(Negate, |object| object.write::<Count>().unwrap().0 *= -1);

fn register(registry: &mut Registry) -> Result<&mut Registry, Error> {
    let roles =
        [Role::State, Role::Network, Role::PlanManager, Role::TaskManager, Role::Navigation];
    for (role, name) in roles.into_iter().zip(["state", "network", "plan", "task", "navigation"]) {
        registry.part::<Digit>(role, name)?;
    }
    registry.part::<Negate>(Role::TaskManager, "other-task")?.behaviour::<Digit>("digit")
}

fn digits_of(overrides: Value) -> Result<i64, Error> {
    let part = |kind: &str, digit: i64| json!({ "kind": kind, "digit": digit });
    let all = json!({ "all": {
        "actuators": { "b": part("digit", 8), "a": part("digit", 9) },
        "controllers": { "c": part("digit", 7) },
        "sensors": { "s": part("digit", 6) },
        "navigation": part("navigation", 5),
        "task_manager": part("task", 4),
        "plan_manager": part("plan", 3),
        "network": part("network", 2),
        "state": part("state", 1),
    } });
    let mut world = world_with(1, register, all);
    let request = overrides
        .as_object()
        .unwrap()
        .iter()
        .fold(new("all", ""), |request, (key, value)| request.set(key, value.clone()));
    let object = world.create(request)?;
    world.step().unwrap();
    Ok(count(&world, object))
}

#[test]
fn parts_tick_by_role_and_then_in_the_order_written() {
    assert_eq!(digits_of(json!({})), Ok(123_456_789));
}

#[test]
fn an_override_changes_swaps_drops_or_adds_a_part() {
    assert_eq!(digits_of(json!({ "sensors.s.digit": 0 })), Ok(123_450_789));
    assert_eq!(digits_of(json!({ "task_manager": { "kind": "other-task" } })), Ok(-12_243_211));
    assert_eq!(digits_of(json!({ "Controllers.C": false, "state": false })), Ok(2_345_689));
    assert_eq!(
        digits_of(json!({ "sensors.new": { "kind": "digit", "digit": 0 } })),
        Ok(1_234_560_789)
    );
}

#[test]
fn a_faulty_override_is_refused_with_its_path() {
    let refusal = |overrides| digits_of(overrides).unwrap_err().to_string();
    assert_eq!(
        refusal(json!({ "sensors.s.digt": 1 })),
        r#"set.sensors.s.digt: unknown key "digt"; did you mean "digit"?"#
    );
    assert_eq!(
        refusal(json!({ "plan_manager": "task" })),
        r#"set.plan_manager: unknown plan manager "task"; use one of "plan""#
    );
    assert!(refusal(json!({ "components.cuont": 1 })).ends_with(r#"did you mean "count"?"#));
    assert!(refusal(json!({ "sensors.z.digit": 1 })).contains("no part of this name"));
}

#[test]
fn the_most_specific_pattern_selects_the_definition() {
    let definitions = json!({
        "exact": { "type": "1:2:225:1:0:0:0" },
        "fighters": { "matches": "1:2:-1:1" },
        "american": { "matches": "1:2:225" },
        "aircraft": { "matches": ["1:2"] },
        "anything": { "matches": "*" },
    });
    let mut world = world_with(1, |registry| Ok(registry), definitions);
    for (object_type, expected) in [
        ("1:2:225:1:0:0:0", "test:exact"),
        ("1:2:225:1:5:0:0", "test:american"),
        ("1:2:78:1:0:0:0", "test:fighters"),
        ("1.2.78.7.0.0.0", "test:aircraft"),
        ("3:1:0:0:0:0:0", "test:anything"),
    ] {
        let handle = world.create(NewObject::new(object_type).at(here())).unwrap();
        let identity = world.get(handle).unwrap().identity();
        assert_eq!(identity.definition().path(), expected);
        assert_eq!(identity.object_type().to_string(), object_type.replace('.', ":"));
    }
}

#[test]
fn only_an_object_with_a_network_interface_and_its_flag_is_published() {
    let mut world = world_with(
        1,
        register,
        json!({ "wired": { "network": { "kind": "network", "digit": 0 } } }),
    );
    let published =
        [new("wired", ""), new("wired", "").publish(false), new("plain", "")].map(|request| {
            let handle = world.create(request).unwrap();
            world.get(handle).unwrap().identity().is_published()
        });
    assert_eq!(published, [true, false, false]);
}

#[test]
fn a_malformed_entity_type_is_refused() {
    for text in ["1:2:3", "1:1:0:256:0:0:0", "1:1:0:1:0:0:0:0", "1:1:-1:1:0:0:0", "1::0:1:0:0:0"] {
        assert!(text.parse::<ObjectType>().is_err(), "{text}");
    }
}

#[test]
fn each_of_the_six_roles_is_swapped_by_name_in_both_lists_of_parts() {
    for (role, key) in [
        (Role::State, "state"),
        (Role::Network, "network"),
        (Role::PlanManager, "plan_manager"),
        (Role::TaskManager, "task_manager"),
        (Role::Navigation, "navigation"),
        (Role::Behaviour, "controllers"),
    ] {
        let list = |part: Value| json!({ key: if role == Role::Behaviour { json!({ "only": part }) } else { part } });
        let both_lists = |local: Value, remote: Value| {
            let mut definition = list(local);
            definition["remote"] = list(remote);
            definition
        };
        let mut registry = Registry::default();
        registry
            .component::<Count>("count")
            .unwrap()
            .part::<Negate>(role, "old")
            .unwrap()
            .part::<Digit>(role, "new")
            .unwrap();
        let mut base = both_lists(json!({ "kind": "old" }), json!({ "kind": "old" }));
        base["components"] = json!({ "count": 1 });
        let mut heir =
            both_lists(json!({ "kind": "new", "digit": 2 }), json!({ "kind": "new", "digit": 3 }));
        (heir["extends"], heir["type"]) = (json!("test:base"), json!("1:1:0:0:0:0:0"));
        let mut catalog = Catalog::new(registry);
        catalog.add("test:base", &base).unwrap();
        catalog.add("test:heir", &heir).unwrap();

        let mut world = World::new(catalog.into(), WorldSettings::default()).unwrap();
        let ours = world.create(new("heir", "")).unwrap();
        let state = RemoteState::new(
            "9:9:9".parse().unwrap(),
            "1:1:0:0:0:0:0".parse().unwrap(),
            Kinematics::default(),
        );
        let theirs = world.apply(Command::Reflect(state.into())).unwrap().unwrap();
        step(&mut world, 1);
        assert_eq!([count(&world, ours), count(&world, theirs)], [12, 13], "{key}");
    }
}

#[test]
fn an_object_has_up_to_64_parts() {
    let create = |count: usize| {
        let mut world = world_of::<Negate>(1);
        let request = (0..count).fold(new("plain", ""), |request, number| {
            request.set(&format!("controllers.c{number}"), "act")
        });
        let object = world.create(request)?;
        world.step().map(|()| object)
    };
    assert!(create(64).is_ok());
    let refusal = create(65).unwrap_err().fault();
    assert_eq!(refusal.cause(), "65 parts are past the limit of 64 for one object");
}
