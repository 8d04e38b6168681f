use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::*;
use theatrum_geo::{LatLon, Position};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Count(pub i64);

/// A behaviour whose tick is a function, which the test names by type.
#[macro_export]
macro_rules! behaviour {
    ($name:ident, |$object:ident| $tick:expr) => {
        #[derive(Default, serde::Serialize, serde::Deserialize)]
        struct $name;

        impl theatrum_core::Behaviour for $name {
            type Settings = ();

            fn tick(&mut self, _: &(), $object: &mut theatrum_core::Tick<'_>) {
                $tick;
            }
        }
    };
}

/// A world with `test:plain`, which has a `Count`, and a definition for each entry, which extends it.
pub fn world_with(
    threads: usize,
    register: impl FnOnce(&mut Registry) -> Result<&mut Registry, Error>,
    definitions: Value,
) -> World {
    let mut registry = Registry::default();
    register(registry.component::<Count>("count").unwrap()).unwrap();
    let mut catalog = Catalog::new(registry);
    catalog.add("test:graphic", &json!({ "matches": ["16", "17", "18"] })).unwrap();
    catalog
        .add("test:plain", &json!({ "type": "1:1:0:0:0:0:0", "components": { "count": 0 } }))
        .unwrap();
    for (name, mut definition) in definitions.as_object().unwrap().clone() {
        definition["extends"] = "test:plain".into();
        catalog.add(&format!("test:{name}"), &definition).unwrap();
    }
    let mut settings = WorldSettings::default();
    settings.workers = Workers::new(threads).unwrap();
    World::new(Arc::new(catalog), settings).unwrap()
}

pub fn plain_world() -> World {
    world_with(1, |registry| Ok(registry), json!({}))
}

/// A world in which `test:actor` has one behaviour.
pub fn world_of<B: Behaviour>(threads: usize) -> World {
    world_with(
        threads,
        |registry| registry.behaviour::<B>("act"),
        json!({ "actor": { "controllers": { "only": "act" } } }),
    )
}

pub fn here() -> Position {
    LatLon::new(10.0, 20.0).into()
}

pub fn new(definition: &str, name: &str) -> NewObject {
    NewObject::new(format!("test:{definition}")).name(name).at(here())
}

pub fn count(world: &WorldView, object: Handle) -> i64 {
    world.get(object).unwrap().get::<Count>().unwrap().0
}

pub fn step(world: &mut World, frames: usize) {
    (0..frames).for_each(|_| world.step().unwrap());
}

pub fn event_names(world: &World) -> Vec<String> {
    world
        .events()
        .iter()
        .map(|event| format!("{} {}", event.kind, world.name_of(event.object).unwrap()))
        .collect()
}
