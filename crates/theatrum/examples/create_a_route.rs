//! A controller that creates a route round its vehicle, and then patrols it.

use serde::{Deserialize, Serialize};
use theatrum::geo::{LatLon, Length};
use theatrum::{Behaviour, Link, NewObject, Simulation, Tick, json};

#[derive(Default, Serialize, Deserialize)]
struct Picket;

#[derive(Deserialize)]
struct PicketSettings {
    radius: Length,
}

impl Behaviour for Picket {
    type Settings = PicketSettings;

    fn tick(&mut self, settings: &PicketSettings, object: &mut Tick) {
        let (me, here) = (object.me(), object.me().kinematics().geodetic().at);
        let corners =
            [0.0, 120.0, 240.0].map(|bearing| here.destination(bearing, settings.radius.0));
        let name = format!("{}'s round", me.name());
        object.create(NewObject::route(corners).name(&name).link(Link::owned_by(me.handle())));
        object.set_plan(json!([{ "do": "patrol", "route": name }]));
        object.sleep();
    }
}

fn main() -> theatrum::Result {
    let mut simulation = Simulation::builder().behaviour::<Picket>("picket")?.empty()?;
    let tank = NewObject::new("sim:vehicles.ground.tank").name("Tank").at(LatLon::new(50.0, 8.0));
    simulation
        .create(tank.set("controllers.picket", json!({ "kind": "picket", "radius": "200 m" })))?;

    simulation.run_for(10.0)?;
    let speed = simulation.find("Tank")?.kinematics().speed();
    println!("The tank drives {} at {speed:.1} m/s", simulation.find("Tank's round")?.name());
    assert!(speed > 5.0);

    // The route is owned, so it goes with the tank.
    simulation.remove("Tank")?;
    simulation.step()?;
    assert!(simulation.is_empty());
    Ok(())
}
