//! HLA connections: over an RTI in memory, and over a real one if it is named.

mod bad_input;
mod federating;
mod gateway;
mod hearing;
mod memory;
mod real;
mod stranger;

use theatrum::{Simulation, SimulationBuilder, Value};

/// One of everything that is sent, with a tank that fires on a truck.
const EVERYTHING: &str = include_str!("../../../../../tests/dis/everything.toml");

/// The adapter is never loaded.
fn federate(application: u16) -> SimulationBuilder {
    Simulation::builder()
        .threads(1)
        .dis_app(1, application)
        .hla_adapter("in memory")
        .set("rate", 10)
}

fn status(engine: &Simulation) -> Value {
    engine.network_status().into_iter().find(|status| status["protocol"] == "HLA").unwrap()
}

fn rejected(status: &Value, cause: &str) -> u64 {
    let found = status["rejections"].as_array().unwrap().iter().find(|one| one["cause"] == cause);
    found.map_or(0, |one| one["count"].as_u64().unwrap())
}

fn remote_names(engine: &Simulation) -> Vec<&str> {
    let remote = engine.objects().filter(|object| object.identity().is_remote());
    let mut names: Vec<_> = remote.map(|object| object.name()).collect();
    names.sort_unstable();
    names
}
