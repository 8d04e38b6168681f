use theatrum_core::*;
use theatrum_geo::LatLon;

use crate::support::*;

#[test]
fn settled_changes_show_with_no_frame_and_replay_to_the_same_hash() {
    let mut world = plain_world();
    world.keep_inputs();
    let [a, b] = ["A", "B"].map(|name| world.create(new("plain", name)).unwrap());
    let flag = world.create(new("plain", "Flag").link(Link::attached_to(a))).unwrap();
    step(&mut world, 2);
    world.apply(Command::place_facing(a, LatLon::new(11.0, 21.0), 90.0)).unwrap();
    world.set(a, Count(7)).unwrap();
    world.remove(b).unwrap();
    world.apply(Command::rename(a, "New")).unwrap();
    assert!(world.get(b).is_some() && count(&world, a) == 0);

    world.apply(Command::Settle).unwrap();
    for _ in 0..2 {
        let place = world.get(flag).unwrap().kinematics().geodetic().at;
        assert!(place.distance_to(LatLon::new(11.0, 21.0)) < 0.01);
        assert!(world.get(b).is_none() && count(&world, a) == 7);
        assert_eq!(["new", "A"].map(|name| world.by_name(name).unwrap().name()), ["New"; 2]);
        step(&mut world, 1);
    }

    let mut again = plain_world();
    for Input { frame, command, .. } in world.take_inputs() {
        let frames = frame - again.frame();
        step(&mut again, frames as usize);
        again.apply(command).unwrap();
    }
    step(&mut again, 2);
    assert_eq!(again.state_hash(), world.state_hash());
}
