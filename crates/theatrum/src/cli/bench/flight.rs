//! The `flight` workload: aeroplanes on the flight model, each on patrol with all its sensors.

use theatrum_core::value::json;
use theatrum_core::{Error, Force, NewObject, Random, Uuid};
use theatrum_geo::{Geodetic, LocalPoint};

use super::patrol::CENTRE;
use crate::Simulation;

/// Metres from the centre within which they fly.
const REACH: f64 = 100e3;

/// As many of `patrol`'s entities as have that much ground.
pub(super) const GROUND: usize = 150_000;

pub(super) fn deploy(entities: usize, simulation: &mut Simulation) -> Result<(), Error> {
    let wind = json!({ "from": 250, "speed": 6, "gusts": 3 });
    simulation.create(NewObject::new("sim:base.wind").at(CENTRE).set("components.wind", wind))?;
    let mut random = Random::new(simulation.seed(), Uuid::nil(), 0, "flight");
    for number in 0..entities {
        let points = [(); 4].map(|()| {
            let [east, north] = [(); 2].map(|()| random.between(-REACH, REACH));
            Geodetic::new(LocalPoint { east, north }.to_lat_lon(CENTRE), random.between(1e3, 3e3))
        });
        let definition = ["sim:vehicles.air.trainer", "sim:vehicles.air.jet"][number % 2];
        let route = points
            .map(|point| json!({ "lat": point.at.lat, "lon": point.at.lon, "alt": point.alt }));
        let aircraft = NewObject::new(definition).force(Force::Friendly).at(points[3]);
        simulation.create(aircraft.plan(json!([{ "do": "patrol", "points": route }])))?;
    }
    Ok(())
}
