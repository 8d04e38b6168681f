//! The `patrol` workload: vehicles that drive round their own four points and look for each other.

use std::f64::consts::FRAC_PI_2;

use theatrum_core::value::json;
use theatrum_core::{Force, NewObject, Random, Uuid};
use theatrum_data::Diagnostics;
use theatrum_geo::{LatLon, LocalPoint};
use theatrum_models::Contacts;

use crate::cli::console::Progress;
use crate::{Simulation, SimulationBuilder};

const CENTRE: LatLon = LatLon::new(45.0, 10.0);
/// Square metres for each entity, which puts ten within 1 km.
const ROOM: f64 = 314_159.0;
/// Metres from an entity's start within which its points lie.
const ROAMING: f64 = 300.0;

fn side(entities: usize) -> f64 {
    (entities as f64 * ROOM).sqrt()
}

/// A world with the hills and no entities.
pub(super) fn terrain(
    builder: &SimulationBuilder,
    entities: usize,
    seed: u64,
) -> Result<Simulation, Diagnostics> {
    let (LatLon { lat, lon }, width) = (CENTRE, side(entities) + 4.0 * ROAMING);
    builder.load_toml(&format!(
        "format = 1\nname = 'Patrol'\nrate = 30\n\
         terrain = {{ engine = 'rolling', centre = '{lat}, {lon}', width = {width}, seed = {seed} }}"
    ))
}

/// Places are drawn at random, so neighbours are not created together.
pub(super) fn populate(simulation: &mut Simulation, entities: usize) -> Result<(), Diagnostics> {
    let mut random = Random::new(simulation.seed(), Uuid::nil(), 0, "patrol");
    let mut progress = Progress::new("Creating", "entities");
    let half = side(entities) / 2.0;
    for number in 0..entities {
        let start =
            LocalPoint { east: random.between(-half, half), north: random.between(-half, half) };
        let (speed, first_bearing) = (random.between(3.0, 13.0), random.between(0.0, 4.0));
        let points = [0.0, 1.0, 2.0, 3.0].map(|quarter| {
            let (sine, cosine) = libm::sincos((first_bearing + quarter + random.between(-0.3, 0.3)) * FRAC_PI_2);
            let distance = random.between(ROAMING / 3.0, ROAMING);
            json!({ "east": start.east + distance * sine, "north": start.north + distance * cosine })
        });
        let entity = NewObject::new("sim:bench.patroller")
            .name(format!("Patroller {}", number + 1))
            .force(if number % 2 == 0 { Force::Friendly } else { Force::Opposing })
            .at(start.to_lat_lon(CENTRE))
            .heading(first_bearing * 90.0)
            .speed(speed)
            .plan(json!([{ "do": "patrol", "points": points, "speed": speed }]));
        simulation.create(entity)?;
        progress.show(number as u64, Some(entities as u64));
    }
    Ok(())
}

pub(super) fn mean_contacts(simulation: &Simulation) -> f64 {
    let lists = simulation.objects().filter_map(|object| object.get::<Contacts>());
    lists.map(|contacts| contacts.handles().len()).sum::<usize>() as f64 / simulation.len() as f64
}
