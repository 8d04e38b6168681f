//! The `neighbours` workload: agents that move, and count those within 1 km, in every frame. Its
//! behaviour is written as a user's would be, with the public API alone.

use serde::{Deserialize, Serialize};

use super::patrol::Field;
use crate::{Behaviour, Error, NewObject, Region, Simulation, SimulationBuilder, Tick};

const RANGE: f64 = 1000.0;
const DEFINITION: &str =
    "format = 1\ntype = '3:1:0:0:0:0:0'\ncomponents.neighbours = 0\ncontrollers.wander = 'wander'";

#[derive(Clone, Serialize, Deserialize)]
struct Neighbours(u32);

#[derive(Default, Serialize, Deserialize)]
struct Wander;

impl Behaviour for Wander {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        let (me, dt) = (object.me().kinematics(), object.dt());
        let mut found = 0;
        object.world().for_each_within(&Region::sphere(me.position, RANGE), |_| found += 1);
        object.write_kinematics().position += me.velocity * dt;
        if let Some(Neighbours(others)) = object.write() {
            *others = found - 1;
        }
    }
}

pub(super) fn register(builder: SimulationBuilder) -> Result<SimulationBuilder, Error> {
    Ok(builder
        .component::<Neighbours>("neighbours")?
        .behaviour::<Wander>("wander")?
        .definition("bench:wanderer", DEFINITION))
}

pub(super) fn wanderer(field: &mut Field) -> NewObject {
    let (entity, _) = field.entity("bench:wanderer");
    entity.heading(field.random.between(0.0, 360.0)).speed(field.random.between(3.0, 13.0))
}

pub(super) fn mean_count(simulation: &Simulation) -> f64 {
    let counts = simulation.objects().filter_map(|object| object.get::<Neighbours>());
    counts.map(|count| f64::from(count.0)).sum::<f64>() / simulation.len() as f64
}
