use theatrum_core::value::json;
use theatrum_core::*;
use theatrum_geo::{Angle, DQuat, DVec3, LatLon};

use crate::behaviour;
use crate::support::*;

const RELATIONS: [Relation; 4] =
    [Relation::Ownership, Relation::Attachment, Relation::Embarkation, Relation::Echelon];

fn link(relation: Relation, parent: &str) -> Link {
    match relation {
        Relation::Ownership => Link::owned_by(parent),
        Relation::Attachment => Link::attached_to(parent),
        Relation::Embarkation => Link::embarked_on(parent),
        _ => Link::member_of(parent),
    }
}

fn units(names: &[&str]) -> World {
    let mut world =
        world_with(1, |registry| Ok(registry), json!({ "unit": { "type": "unit:1:1:0:0:0:0:0" } }));
    for name in names {
        world.create(new("unit", name)).unwrap();
    }
    world
}

fn parent_of<'a>(world: &'a World, name: &str, relation: Relation) -> Option<&'a str> {
    world.name_of(world.by_name(name).unwrap().parent(relation)?)
}

#[test]
fn the_four_relations_stay_apart_and_each_has_one_parent() {
    for relation in RELATIONS {
        let mut world = units(&["A", "B", "C"]);
        world.link("C", link(relation, "A")).unwrap();
        world.link("C", link(relation, "B")).unwrap();
        assert_eq!(
            RELATIONS.map(|other| parent_of(&world, "C", other)),
            RELATIONS.map(|other| (other == relation).then_some("B"))
        );
        let children = |world: &World, name| {
            world.children(world.by_name(name).unwrap().handle(), relation).count()
        };
        assert_eq!([children(&world, "A"), children(&world, "B")], [0, 1]);
        world.unlink("C", relation).unwrap();
        assert_eq!((parent_of(&world, "C", relation), children(&world, "B")), (None, 0));
    }
}

#[test]
fn a_cycle_is_refused_and_changes_nothing() {
    for relation in RELATIONS {
        let mut world = units(&["A", "B", "C"]);
        world.link("B", link(relation, "A")).unwrap();
        world.link("C", link(relation, "B")).unwrap();
        let before = world.state_hash();
        for (child, parent) in [("A", "C"), ("B", "C"), ("A", "A")] {
            assert!(
                matches!(world.link(child, link(relation, parent)), Err(Error::Cycle { relation: found, .. }) if found == relation)
            );
        }
        assert_eq!(world.state_hash(), before);
    }
    let mut world = units(&["A", "B"]);
    world.link("B", Link::attached_to("A")).unwrap();
    assert!(matches!(world.link("A", Link::embarked_on("B")), Err(Error::Cycle { .. })));
    assert_eq!(world.link("A", Link::owned_by("B")), Ok(()));
}

behaviour!(JoinTheOther, |object| if object.world().frame() == 0 {
    let other =
        object.world().objects().find(|other| other.handle() != object.me().handle()).unwrap();
    object.link(object.me().handle(), Link::owned_by(other.handle())).unwrap();
});

#[test]
fn of_two_links_that_make_a_cycle_in_one_tick_the_second_is_refused() {
    let mut world = world_of::<JoinTheOther>(1);
    for name in ["A", "B"] {
        world.create(new("actor", name)).unwrap();
    }
    step(&mut world, 1);
    assert_eq!(
        ["A", "B"].map(|name| parent_of(&world, name, Relation::Ownership)),
        [Some("B"), None]
    );
    assert_eq!(event_names(&world)[2..], ["refused B"]);
}

#[test]
fn removing_a_parent_removes_what_it_owns_and_frees_the_rest() {
    let mut world = units(&["Top", "Owned", "Deeper", "Heir", "Stuck", "Aboard", "Member"]);
    world.link("Owned", Link::owned_by("Top")).unwrap();
    world.link("Deeper", Link::owned_by("Owned")).unwrap();
    world.link("Heir", Link::owned_by("Owned").outlives_owner()).unwrap();
    for (name, relation) in ["Stuck", "Aboard", "Member"].into_iter().zip(&RELATIONS[1..]) {
        world.link(name, link(*relation, "Top")).unwrap();
    }
    step(&mut world, 1);
    assert_eq!(event_names(&world).last().unwrap(), "embarked Aboard");
    world.remove("Top").unwrap();
    step(&mut world, 1);
    assert_eq!(
        event_names(&world),
        ["disembarked Aboard", "removed Top", "removed Owned", "removed Deeper"]
    );
    assert!(
        world
            .objects()
            .all(|object| RELATIONS.iter().all(|relation| object.parent(*relation).is_none()))
    );
}

behaviour!(Tumble, |object| {
    let kinematics = object.write_kinematics();
    kinematics.position += DVec3::new(3.0, -2.0, 5.0);
    kinematics.orientation =
        (kinematics.orientation * DQuat::from_xyzw(0.1, 0.2, 0.05, 1.0)).normalize();
});

#[test]
fn a_chain_of_attached_and_embarked_objects_has_no_frame_of_lag() {
    let mut world = world_of::<Tumble>(1);
    // Children come first, and one tries to move by itself.
    let [tip, middle, root] = [("plain", "tip"), ("actor", "middle"), ("actor", "root")]
        .map(|(kind, name)| world.create(new(kind, name)).unwrap());
    world.link(tip, Link::attached_to(middle).at(Offset::new(1.0, 0.0, 0.0))).unwrap();
    world
        .link(
            middle,
            Link::embarked_on(root)
                .at(Offset { heading: Angle(90.0), ..Offset::new(10.0, 0.0, 2.0) }),
        )
        .unwrap();
    for _ in 0..5 {
        let expected = world
            .get(root)
            .unwrap()
            .kinematics()
            .matrix()
            .transform_point3(DVec3::new(10.0, 1.0, -2.0));
        assert!(world.get(tip).unwrap().position().abs_diff_eq(expected, 1e-6));
        assert_eq!(world.within(&Region::sphere(expected, 0.01)).len(), 1);
        step(&mut world, 1);
    }
    world.unlink(tip, Relation::Attachment).unwrap();
    let left_at = world.get(tip).unwrap().position();
    step(&mut world, 1);
    assert_eq!(world.get(tip).unwrap().position(), left_at);
}

#[test]
fn attaching_without_an_offset_keeps_the_relative_pose() {
    let mut world = world_of::<Tumble>(1);
    let root = world.create(new("actor", "").heading(30.0)).unwrap();
    let child = world.create(new("plain", "").at(LatLon::new(10.001, 20.0)).heading(75.0)).unwrap();
    let relative = |world: &World| {
        world.get(root).unwrap().kinematics().matrix().inverse()
            * world.get(child).unwrap().kinematics().matrix()
    };
    let before = relative(&world);
    world.link(child, Link::attached_to(root)).unwrap();
    step(&mut world, 4);
    assert!(relative(&world).abs_diff_eq(before, 1e-6));
}

#[test]
fn echelon_ids_are_derived_from_the_tree_and_follow_it() {
    let mut world = units(&["Bravo"]);
    world.create(new("unit", "Alpha company").designation("A")).unwrap();
    world.create(new("unit", "Platoon").link(Link::member_of("Alpha company"))).unwrap();
    for request in [new("plain", "x"), new("plain", "y").designation("HQ"), new("plain", "z")] {
        world.create(request.link(Link::member_of("Platoon"))).unwrap();
    }
    let ids = |world: &World| world.objects().map(Object::echelon_id).collect::<Vec<_>>().join(" ");
    assert_eq!(ids(&world), "Bravo A 1/A 1/1/A HQ/1/A 2/1/A");
    world.link("Platoon", Link::member_of("Bravo")).unwrap();
    world.unlink("x", Relation::Echelon).unwrap();
    assert_eq!(ids(&world), "Bravo A 1/Bravo x HQ/1/Bravo 2/1/Bravo");
    assert!(world.link("x", Link::member_of("y")).unwrap_err().to_string().contains("not a unit"));
}

#[test]
fn an_object_can_take_its_owners_colour_and_texture_through_any_depth() {
    let mut world = plain_world();
    let look = |value| new("plain", "").set("components.appearance", value);
    let body = world.create(look(json!({ "colour": "red", "texture": "rust" }))).unwrap();
    let arm = world.create(look(json!({ "like_owner": true })).link(Link::owned_by(body))).unwrap();
    let hand = world
        .create(look(json!({ "like_owner": true, "label": "hand" })).link(Link::owned_by(arm)))
        .unwrap();
    let tool = world.create(look(json!({ "colour": "blue" })).link(Link::owned_by(hand))).unwrap();
    let drawn = world.drawn_as(hand).unwrap();
    assert_eq!(
        (drawn.colour, drawn.texture.as_deref(), drawn.label.as_deref()),
        (Colour::rgb(255, 0, 0), Some("rust"), Some("hand"))
    );
    assert_eq!(world.drawn_as(tool).unwrap().colour, Colour::rgb(0, 0, 255));
}

#[test]
fn an_object_that_is_created_carried_is_checked_like_any_and_cannot_be_placed() {
    let mut world = units(&["A", "B"]);
    let aboard =
        NewObject::new("test:plain").link(Link::attached_to("A").at(Offset::new(5.0, 0.0, 0.0)));
    let aboard = aboard.link(Link::embarked_on("B").at(Offset::new(9.0, 0.0, 0.0)));
    assert!(world.create(aboard.clone().speed(-1.0)).is_err());
    let object = world.create(aboard).unwrap();
    assert!(
        (world.get(object).unwrap().position().distance(world.by_name("A").unwrap().position())
            - 5.0)
            .abs()
            < 1e-6
    );
    assert!(world.place(object, here()).unwrap_err().to_string().contains("unlink it first"));
}
