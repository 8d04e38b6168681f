//! A predicate of your own, in a list that is tested again every second.

use serde::{Deserialize, Serialize};
use theatrum::{Force, Object, Predicate, Refresh, Simulation, Test, WorldView};

#[derive(PartialEq, Serialize, Deserialize)]
struct FasterThan {
    speed: f64,
}

impl Test for FasterThan {
    const NAME: &str = "faster-than";

    fn test(&self, object: Object, _: &WorldView) -> bool {
        object.kinematics().speed() > self.speed
    }
}

fn main() -> theatrum::Result {
    // Once it is registered, data can write it too: { faster-than = { speed = 150 } }.
    let mut simulation =
        Simulation::builder().predicate::<FasterThan>()?.load("sim:scenarios.demo")?;
    let fast = Predicate::custom(FasterThan { speed: 150.0 });
    let ours = Predicate::force([Force::Friendly]);
    let jets = simulation.list_with(Predicate::all([fast, ours]), Refresh::Every(1.0))?;

    for expected in [&["Eagle 1"][..], &["Eagle 1", "Eagle 2"]] {
        let names: Vec<&str> = jets.objects(&simulation).map(Object::name).collect();
        println!("At {} s: {names:?}", simulation.time());
        assert_eq!(names, expected);
        simulation.run_for(60.0)?;
    }
    Ok(())
}
