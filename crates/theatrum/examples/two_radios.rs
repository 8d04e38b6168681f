//! Several components of one kind, told apart by instance, added and removed as the run goes.

use theatrum::geo::LatLon;
use theatrum::models::Radio;
use theatrum::{NewObject, Simulation, json};

fn main() -> theatrum::Result {
    let mut simulation = Simulation::builder().empty()?;
    let radios =
        json!([{ "name": "company", "frequency": 45e6 }, { "name": "air", "frequency": 243e6 }]);
    let tank = NewObject::new("sim:vehicles.ground.tank").name("Tank").at(LatLon::new(50.0, 8.0));
    let tank = simulation.create(tank.set("components.radio", radios))?;

    let mut air = simulation.find("Tank")?.instance::<Radio>(1).cloned().expect("it has two");
    air.transmitting = true;
    simulation.set_instance(tank, 1, air)?;
    simulation.remove_component::<Radio>(tank, 0)?;
    // Changes go to the next frame, so they show after a step.
    simulation.step()?;

    let radios: Vec<(u16, &Radio)> = simulation.find("Tank")?.instances().collect();
    println!("{radios:#?}");
    assert!(matches!(radios[..], [(1, radio)] if radio.transmitting));
    Ok(())
}
