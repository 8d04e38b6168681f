//! A component of your own, given to an entity by data and changed by a behaviour.

use serde::{Deserialize, Serialize};
use theatrum::{Behaviour, Simulation, Tick};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Battery {
    charge: f64,
    per_km: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct Drain;

impl Behaviour for Drain {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick) {
        let km = object.me().kinematics().speed() * object.dt() / 1000.0;
        if let Some(battery) = object.write::<Battery>() {
            battery.charge -= battery.per_km * km;
        }
    }
}

const VAN: &str = r#"
format = 1
extends = "sim:vehicles.ground.truck"
components.battery = { charge = 100, per_km = 0.5 }
actuators.drain = "drain"
"#;

const SCENARIO: &str = r#"
format = 1
terrain.engine = "flat"

[[entity]]
name = "Van"
type = "mine:van"
at = "50, 8"
speed = "60 km/h"
set.components.battery.charge = 80
"#;

fn main() -> theatrum::Result {
    let mut simulation = Simulation::builder()
        .component::<Battery>("battery")?
        .behaviour::<Drain>("drain")?
        .definition("mine:van", VAN)
        .load_toml(SCENARIO)?;

    simulation.run_for(600.0)?;
    let battery = simulation.find("Van")?.get::<Battery>().expect("its definition gives it one");
    println!("After 10 km: {battery:.1?}");
    assert!((battery.charge - 75.0).abs() < 1e-6);
    Ok(())
}
