use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::{
    Behaviour, Catalog, Fault, Init, NewObject, Object, Registry, Tick, World, WorldSettings,
};
use theatrum_geo::{LatLon, Surface};

use super::surface_actuator::{SurfaceActuator, Wheels};
use super::surface_controller::SurfaceController;

/// A behaviour without its `tick_page`.
#[derive(Default, Serialize, Deserialize)]
struct OneByOne<B>(B);

impl<B: Behaviour> Behaviour for OneByOne<B> {
    type Settings = B::Settings;

    fn init(&mut self, settings: &B::Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        self.0.init(settings, object)
    }

    fn tick(&mut self, settings: &B::Settings, object: &mut Tick<'_>) {
        self.0.tick(settings, object);
    }
}

#[test]
fn moving_by_the_page_gives_the_same_bits_as_moving_one_by_one() {
    let run = |driver: &str, kind: &str| {
        let mut registry = Registry::default();
        registry.behaviour::<OneByOne<SurfaceController>>("steer-each").unwrap();
        registry.behaviour::<OneByOne<SurfaceActuator<Wheels>>>("move-each").unwrap();
        crate::register(&mut registry).unwrap();
        let mut catalog = Catalog::new(registry);
        let motion = json!({ "kind": kind, "max_speed": 9, "cruise_speed": 9, "acceleration": 2, "braking": 3, "turn_rate": 40 });
        let car = json!({
            "type": "1:1:0:0:0:0:0", "plan_manager": "plan", "task_manager": "tasks",
            "controllers": { "driver": driver }, "actuators": { "motion": motion },
        });
        catalog.add("test:car", &car).unwrap();
        let hills = Surface::new(Arc::new(theatrum_geo::rolling(LatLon::default(), 5000.0, 1)));
        let mut settings = WorldSettings::default();
        // Some cars meet water, some arrive, and some are still driving at the end.
        settings.surface = hills.clone().with_water_level(hills.spot(LatLon::default()).height);
        let mut world = World::new(Arc::new(catalog), settings).unwrap();
        for number in 0..300 {
            let (bearing, distance) = (f64::from(number) * 7.0, f64::from(number));
            let plan = json!([{ "do": "move-to", "to": "0, 0" }]);
            world
                .create(
                    NewObject::new("test:car")
                        .at(LatLon::default().destination(bearing, distance))
                        .plan(plan),
                )
                .unwrap();
        }
        let mut events = Vec::new();
        for _ in 0..600 {
            world.step().unwrap();
            events.extend_from_slice(world.events());
        }
        (world.objects().map(Object::kinematics).copied().collect::<Vec<_>>(), events)
    };
    let by_page = run("ground-controller", "ground-actuator");
    assert!(
        [crate::TASK_FAILED, crate::TASK_COMPLETED]
            .iter()
            .all(|kind| by_page.1.iter().any(|event| event.kind == *kind))
    );
    assert!(by_page == run("steer-each", "move-each"));
}
