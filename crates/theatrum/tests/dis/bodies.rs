use theatrum::physics::Body;
use theatrum::{ObjectKind, Simulation};

use crate::ether::Ether;
use crate::support::{local, state};

#[test]
fn engines_share_robots_whose_shapes_and_motion_cross_and_which_feel_each_other() {
    let scenario = "format = 1\nrate = 50\nterrain.engine = 'flat'
        [[entity]]\nname = 'Rover'\ntype = 'sim:robots.rover'\nforce = 'friendly'\nat = { east = 0, north = -3 }
        set.controllers.pilot.avoid.ahead = 0.01\nplan = [{ do = 'move-to', to = { east = 0, north = 5 } }]
        [[entity]]\nname = 'Ball'\ntype = 'sim:bodies.sphere'\nforce = 'neutral'\nat = { east = 0, north = 0 }\nset.components.body.radius = 0.4
        [[entity]]\nname = 'Wall'\ntype = 'sim:bodies.wall'\nat = { east = 9, north = 0 }";
    let ether = Ether::new();
    let [mut ours, mut theirs] = [("friendly", 2), ("neutral", 3)].map(|(force, application)| {
        let builder = Simulation::builder().threads(1).dis_app(1, application).own(force).peers(1);
        ether.join(builder.load_toml(scenario).unwrap())
    });
    let logs = ether.run(&mut [&mut ours, &mut theirs], 6.0);
    assert!(
        logs[1].contains(&"touched Ball Rover".to_owned()) && local(&theirs, "Ball").1 > 2.0,
        "{:?}",
        logs[1]
    );

    let ball = ours.find("Ball").unwrap();
    assert_eq!(
        (ball.identity().is_remote(), ball.kind(), ball.get::<Body>().unwrap().reach()),
        (true, ObjectKind::Body, 0.4)
    );
    assert!(ball.position().distance(state(&theirs, "Ball").position) < 1.1);
    // Each has the wall, and only the rover's own engine has its parts.
    assert_eq!((ours.len(), theirs.len()), (11, 3));
}
