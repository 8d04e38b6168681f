//! Runs a simulation inside your own program, which owns the loop.

use theatrum::geo::LatLon;
use theatrum::models::TASK_COMPLETED;
use theatrum::{Force, NewObject, Simulation, json};

fn main() -> theatrum::Result {
    let mut simulation = Simulation::builder().empty()?;
    let truck = NewObject::new("sim:vehicles.ground.truck").name("Truck").force(Force::Friendly);
    let truck = simulation.create(truck.at(LatLon::new(43.670, 7.2)))?;
    simulation
        .set_plan(truck, json!([{ "do": "move-to", "to": "43.675, 7.2", "speed": "36 km/h" }]))?;

    while !simulation.events().iter().any(|event| event.kind == TASK_COMPLETED) {
        simulation.step()?;
    }

    let place = simulation.find("Truck")?.kinematics().geodetic().at;
    println!("Arrived at {:.5}, {:.5} after {:.0} s", place.lat, place.lon, simulation.time());
    assert!(place.distance_to(LatLon::new(43.675, 7.2)) < 1.1);
    Ok(())
}
