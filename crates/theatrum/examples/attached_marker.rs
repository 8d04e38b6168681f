//! A marker attached to a vehicle, which keeps its place on it with no frame of lag.

use theatrum::geo::LatLon;
use theatrum::{Link, NewObject, Offset, Simulation};

fn main() -> theatrum::Result {
    let mut simulation = Simulation::builder().empty()?;
    let truck =
        NewObject::new("sim:vehicles.ground.truck").name("Truck").at(LatLon::new(50.0, 8.0));
    let truck = simulation.create(truck.heading(90.0).speed(20.0))?;

    simulation.create(
        NewObject::new("sim:markers.arrow")
            .name("Arrow")
            .set("components.appearance.colour", "orange")
            .link(Link::attached_to(truck).at(Offset::new(0.0, 0.0, 4.0)))
            .link(Link::owned_by(truck)),
    )?;

    simulation.run_for(30.0)?;
    let [truck, arrow] = [simulation.find("Truck")?, simulation.find("Arrow")?];
    let (below, above) = (truck.kinematics().geodetic(), arrow.kinematics().geodetic());
    println!(
        "The {} arrow is {:.3} m above the truck",
        arrow.appearance().colour,
        above.alt - below.alt
    );
    assert!(above.at.distance_to(below.at) < 0.001 && (above.alt - below.alt - 4.0).abs() < 0.001);
    Ok(())
}
