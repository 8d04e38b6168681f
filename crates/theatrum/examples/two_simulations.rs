//! Two simulations joined by a connection, each seeing the other's objects as remote.

use theatrum::geo::LatLon;
use theatrum::models::Contacts;
use theatrum::{Force, MemoryConnection, NewObject, Simulation};

fn main() -> theatrum::Result {
    let mut blue = Simulation::builder().dis_app(1, 1).empty()?;
    let mut red = Simulation::builder().dis_app(1, 2).empty()?;
    let (one_end, other_end) = MemoryConnection::pair();
    blue.connect(one_end);
    red.connect(other_end);

    let truck = NewObject::new("sim:vehicles.ground.truck");
    blue.create(truck.clone().name("Blue 1").force(Force::Friendly).at(LatLon::new(50.0, 8.0)))?;
    red.create(truck.name("Red 1").force(Force::Opposing).at(LatLon::new(50.002, 8.0)))?;
    while blue.time() < 20.0 {
        blue.step()?;
        red.step()?;
    }

    let (ours, theirs) = (blue.find("Blue 1")?, blue.find("Red 1")?);
    println!("Red 1 is {} on the network", theirs.identity().network_id());
    assert!(theirs.identity().is_remote());
    assert_eq!(ours.get::<Contacts>().map(Contacts::handles), Some(&[theirs.handle()][..]));
    Ok(())
}
