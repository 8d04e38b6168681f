use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::*;
use theatrum_geo::{Attitude, DVec3, Geodetic, LatLon};

use crate::behaviour;
use crate::support::*;

fn counts(world: &World, object: Handle) -> Vec<(u16, i64)> {
    world
        .get(object)
        .unwrap()
        .instances::<Count>()
        .map(|(instance, count)| (instance, count.0))
        .collect()
}

#[test]
fn the_hosts_changes_by_type_or_name_show_at_the_advance_in_the_order_given() {
    let mut world = plain_world();
    let object = world.create(new("plain", "")).unwrap();
    world.add_component(object, Count(1)).unwrap();
    world.add_component_named(object, "Count", json!(2)).unwrap();
    world.remove_component::<Count>(object, 1).unwrap();
    world.set_instance(object, 2, Count(22)).unwrap();
    assert_eq!(counts(&world, object), [(0, 0)]);
    step(&mut world, 1);
    assert_eq!(counts(&world, object), [(0, 0), (2, 22)]);

    world.remove_component_named(object, "count", 0).unwrap();
    world.set(object, Count(5)).unwrap();
    step(&mut world, 1);
    assert_eq!(counts(&world, object), [(0, 5), (2, 22)]);
}

behaviour!(Rearrange, |object| match object.world().frame() {
    0 => {
        object.add_component(Count(1)).unwrap();
        object.add_component_named("count", &json!(2)).unwrap();
        object.write::<Count>().unwrap().0 = 7;
        assert_eq!(object.me().instances::<Count>().count(), 1);
    }
    1 => {
        object.remove_component::<Count>(1).unwrap();
        object.remove_component_named("count", 2).unwrap();
        object.set_instance(2, Count(3)).unwrap();
        object.set(Damage::Slight).unwrap();
    }
    _ => {}
});

#[test]
fn a_behaviours_changes_show_at_the_advance_and_keep_its_writes() {
    let mut world = world_of::<Rearrange>(2);
    let objects: Vec<Handle> = (0..600).map(|_| world.create(new("actor", "")).unwrap()).collect();
    for expected in [&[(0, 7), (1, 1), (2, 2)][..], &[(0, 7), (2, 3)]] {
        step(&mut world, 1);
        assert!(objects.iter().all(|object| counts(&world, *object) == expected));
    }
    assert!(world.objects().all(|object| object.get() == Some(&Damage::Slight)));
}

behaviour!(AddOne, |object| object.write::<Count>().unwrap().0 += 1);

#[test]
fn behaviours_build_on_the_hosts_write() {
    let mut world = world_of::<AddOne>(1);
    let object = world.create(new("actor", "")).unwrap();
    world.set(object, Count(40)).unwrap();
    assert_eq!(count(&world, object), 0);
    step(&mut world, 2);
    assert_eq!(count(&world, object), 42);
}

#[test]
fn a_refused_change_has_a_typed_error_and_changes_nothing() {
    let mut world = plain_world();
    let [object, gone] = ["A", "B"].map(|name| world.create(new("plain", name)).unwrap());
    world.remove(gone).unwrap();
    step(&mut world, 1);
    let before = world.state_hash();
    assert_eq!(world.set(gone, Count(1)), Err(Error::StaleHandle));
    assert!(matches!(world.set("Z", Count(1)), Err(Error::UnknownName(_))));
    assert!(matches!(
        world.add_component_named(object, "cuont", json!(1)),
        Err(Error::UnknownName(_))
    ));
    assert!(matches!(world.create(new("plian", "")), Err(Error::UnknownName(_))));
    assert!(matches!(
        world.remove_component::<Count>(object, 1),
        Err(Error::NoSuchComponent { instance: 1, .. })
    ));
    for refused in [
        world.add_component_named(object, "count", json!("many")),
        world.add_component(object, 7_u8),
        world.remove_component::<Kinematics>(object, 0),
        world.add_component(object, Kinematics::default()),
        world.set(object, Kinematics { position: DVec3::splat(1e300), ..Kinematics::default() }),
        world.add_component_named(
            object,
            "ownership",
            json!({ "owner": object, "outlives_owner": false }),
        ),
    ] {
        assert!(matches!(refused, Err(Error::Invalid(_))), "{refused:?}");
    }
    assert_eq!(world.state_hash(), before);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ledger(BTreeMap<u32, Option<Handle>>);

#[test]
fn a_component_with_numbers_for_keys_and_handles_for_values_survives_its_command() {
    let mut world = world_with(1, |registry| registry.component::<Ledger>("ledger"), json!({}));
    let object = world.create(new("plain", "")).unwrap();
    let ledger = Ledger([(3, Some(object)), (4, None)].into());
    world.set(object, ledger.clone()).unwrap();
    step(&mut world, 1);
    assert_eq!(world.get(object).unwrap().get(), Some(&ledger));
}

#[test]
fn every_object_has_an_appearance_that_a_command_can_change_key_by_key() {
    let mut world = plain_world();
    let route = world.create(NewObject::route([here(), here()]).name("R")).unwrap();
    assert_eq!(world.get(route).unwrap().appearance(), Appearance::default());
    for value in [
        json!({ "colour": "#ff000080", "texture": "brick" }),
        json!({ "visible": false, "label_offset": { "up": "2 m" } }),
    ] {
        let command = json!({ "command": "set-component", "object": "R", "component": "appearance", "value": value, "merge": true });
        world.apply(Command::read(&command).unwrap()).unwrap();
    }
    step(&mut world, 1);
    let look = world.get(route).unwrap().appearance();
    assert_eq!(
        (look.colour, look.texture.as_deref(), look.visible),
        (Colour([255, 0, 0, 128]), Some("brick"), false)
    );
    assert_eq!((look.label_offset, look.show_label), (Offset::new(0.0, 0.0, 2.0), true));
}

#[test]
fn a_pose_is_also_a_matrix() {
    let place = Geodetic::new(LatLon::new(0.0, 0.0), 0.0);
    let facing_east =
        Kinematics::new(place, Attitude { heading: 90.0, pitch: 0.0, roll: 0.0 }, 0.0);
    // At latitude and longitude 0, east is the Earth's y axis and down is minus x.
    let ahead_and_below = facing_east.matrix().transform_point3(DVec3::new(10.0, 0.0, 1.0));
    assert!(ahead_and_below.abs_diff_eq(facing_east.position + DVec3::new(-1.0, 10.0, 0.0), 1e-6));
    assert!(Kinematics::from_matrix(facing_east.matrix()).forward().abs_diff_eq(DVec3::Y, 1e-12));
}

#[derive(Default, Serialize, Deserialize)]
struct Odometer;

impl Behaviour for Odometer {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.on_pose_change();
        Ok(())
    }

    // A write that leaves the pose as it was is no change.
    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        object.write_kinematics().velocity.x += 1.0;
    }

    fn pose_changed(&mut self, _: &(), object: &mut Tick<'_>) {
        object.write::<Count>().unwrap().0 += 1;
    }
}

#[test]
fn the_pose_hook_runs_once_for_each_change_whatever_made_it() {
    let mut world = world_of::<Odometer>(1);
    let [still, moved] = ["still", "moved"].map(|name| world.create(new("actor", name)).unwrap());
    let carried = world.create(new("actor", "carried").link(Link::attached_to(moved))).unwrap();
    step(&mut world, 3);
    let settled = count(&world, carried);
    for lat in [1.0, 2.0] {
        world.place(moved, LatLon::new(lat, 0.0)).unwrap();
        step(&mut world, 3);
    }
    assert_eq!([still, moved, carried].map(|object| count(&world, object)), [0, 2, settled + 2]);
}

#[test]
fn the_hosts_later_changes_know_of_its_earlier_ones() {
    let mut world = plain_world();
    let object = world.create(new("plain", "A")).unwrap();
    world.add_component_named(object, "appearance", json!({ "label": "kept" })).unwrap();
    let merge = json!({ "command": "set-component", "object": "A", "component": "appearance", "value": { "visible": false }, "merge": true });
    world.apply(Command::read(&merge).unwrap()).unwrap();
    assert!(matches!(
        world.remove_component::<Appearance>(object, 7),
        Err(Error::NoSuchComponent { .. })
    ));
    step(&mut world, 1);
    let look = world.get(object).unwrap().appearance();
    assert_eq!((look.label.as_deref(), look.visible), (Some("kept"), false));
}

behaviour!(AddThenWrite, |object| {
    object.add_component(Count(1)).unwrap();
    object.set(Count(10)).unwrap();
    object.write::<Count>().unwrap().0 += 1;
});

#[test]
fn adding_one_instance_does_not_hold_back_writes_to_another() {
    let mut world = world_of::<AddThenWrite>(1);
    let object = world.create(new("actor", "")).unwrap();
    step(&mut world, 1);
    assert_eq!(counts(&world, object), [(0, 11), (1, 1)]);
}

#[test]
fn a_route_moves_with_its_first_point_and_keeps_enough_points() {
    let mut world = plain_world();
    let route = world.create(NewObject::route([here(), here()])).unwrap();
    let mut shape = world.get(route).unwrap().get::<Shape>().unwrap().clone();
    shape.points[0].place.at.lat = 11.0;
    world.set(route, shape.clone()).unwrap();
    step(&mut world, 1);
    assert_eq!(world.get(route).unwrap().position(), shape.points[0].place.to_geocentric());
    shape.points.pop();
    assert!(world.set(route, shape).is_err());
}
