//! The whole `theatrum` command, with a component, three behaviours and a predicate of its own.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use theatrum::{
    Behaviour, EventKind, Fault, Fired, Init, Object, Predicate, Simulation, Test, Tick, Value,
    Watch, WorldView,
};

#[derive(Clone, Serialize, Deserialize)]
struct Battery {
    charge: f64,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct LowBattery {
    below: f64,
}

impl Test for LowBattery {
    const NAME: &str = "low-battery";

    fn test(&self, object: Object, _: &WorldView) -> bool {
        object.get::<Battery>().is_some_and(|battery| battery.charge < self.below)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Drain;

#[derive(Deserialize)]
struct DrainSettings {
    per_second: f64,
}

impl Behaviour for Drain {
    type Settings = DrainSettings;

    fn tick(&mut self, settings: &DrainSettings, object: &mut Tick) {
        let used = settings.per_second * object.dt();
        if let Some(battery) = object.write::<Battery>() {
            battery.charge -= used;
            assert!(battery.charge >= 0.0, "the battery is flat");
        }
    }
}

/// Breaks the rules of determinism, since it reads something outside the world.
#[derive(Default, Serialize, Deserialize)]
struct Charger;

impl Behaviour for Charger {
    type Settings = ();

    fn tick(&mut self, _: &(), object: &mut Tick) {
        if std::env::var_os("OUTSIDE_HAS_POWER").is_some()
            && let Some(battery) = object.write::<Battery>()
        {
            battery.charge = 100.0;
        }
    }
}

/// Switches to another plan when any predicate that the scenario gives turns true.
#[derive(Default, Serialize, Deserialize)]
struct Fallback(Option<Watch>);

#[derive(Deserialize)]
struct FallbackSettings {
    when: Predicate,
    plan: Value,
}

impl Behaviour for Fallback {
    type Settings = FallbackSettings;

    fn init(&mut self, settings: &FallbackSettings, object: &mut Init) -> Result<(), Fault> {
        self.0 = Some(object.watch(object.me().handle(), &settings.when, 1.0)?);
        Ok(())
    }

    fn tick(&mut self, _: &FallbackSettings, object: &mut Tick) {
        object.sleep();
    }

    fn watch_fired(&mut self, settings: &FallbackSettings, _: Fired, object: &mut Tick) {
        object.report(EventKind::new("fell-back"));
        object.set_plan(settings.plan.clone());
    }
}

fn main() -> theatrum::Result<ExitCode> {
    Ok(Simulation::builder()
        .component::<Battery>("battery")?
        .behaviour::<Drain>("drain")?
        .behaviour::<Charger>("charger")?
        .behaviour::<Fallback>("fallback")?
        .predicate::<LowBattery>()?
        .run_command_line())
}
