//! A drone that watches its control station, and goes home when that is destroyed.

use serde::{Deserialize, Serialize};
use theatrum::{Behaviour, Damage, Fault, Fired, Init, Predicate, Simulation, Tick, Watch, json};

#[derive(Default, Serialize, Deserialize)]
struct LostLink {
    watch: Option<Watch>,
}

#[derive(Deserialize)]
struct LostLinkSettings {
    station: String,
    home: String,
}

impl Behaviour for LostLink {
    type Settings = LostLinkSettings;

    fn init(&mut self, settings: &LostLinkSettings, object: &mut Init) -> Result<(), Fault> {
        let station = object.world().find(&settings.station)?.handle();
        self.watch = Some(object.watch(station, &Predicate::destroyed(), 1.0)?);
        Ok(())
    }

    fn tick(&mut self, _: &LostLinkSettings, object: &mut Tick) {
        object.sleep();
    }

    fn watch_fired(&mut self, settings: &LostLinkSettings, _: Fired, object: &mut Tick) {
        object.set_plan(json!([{ "do": "move-to", "to": settings.home }]));
    }
}

const SCENARIO: &str = r#"
format = 1
terrain.engine = "flat"

[[waypoint]]
name = "Home"
at = "50, 8"

[[entity]]
name = "Station"
type = "sim:vehicles.ground.truck"
at = "50.01, 8"

[[entity]]
name = "Drone"
type = "sim:vehicles.air.drone"
at = { lat = 50.05, lon = 8, alt = 800 }
plan = [{ do = "patrol", points = ["50.08, 8", "50.05, 8.03"] }]
set.controllers.lost_link = { kind = "lost-link", station = "Station", home = "Home" }
"#;

fn main() -> theatrum::Result {
    let mut simulation =
        Simulation::builder().behaviour::<LostLink>("lost-link")?.load_toml(SCENARIO)?;
    simulation.run_for(120.0)?;
    simulation.set("Station", Damage::Destroyed)?;
    simulation.run_for(600.0)?;

    let distance =
        simulation.find("Drone")?.position().distance(simulation.find("Home")?.position());
    println!("The drone circles {distance:.0} m from home");
    assert!(distance < 2000.0);
    Ok(())
}
