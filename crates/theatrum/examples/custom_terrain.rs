//! A terrain engine of your own, named by a scenario.

use serde::Deserialize;
use theatrum::Simulation;
use theatrum::geo::{LatLon, Length, Terrain};

struct Cone {
    summit: LatLon,
    height: f64,
}

impl Terrain for Cone {
    fn height(&self, at: LatLon) -> Option<f64> {
        Some(self.height - 0.1 * at.distance_to(self.summit))
    }
}

#[derive(Deserialize)]
struct ConeSettings {
    height: Length,
}

const SCENARIO: &str = r#"
format = 1
terrain = { engine = "cone", centre = "20, -150", height = "300 m" }

[[entity]]
name = "Truck"
type = "sim:vehicles.ground.truck"
at = { east = -1000, north = 0 }
plan = [{ do = "move-to", to = { east = 0, north = 0 } }]
"#;

fn main() -> theatrum::Result {
    let mut simulation = Simulation::builder()
        .terrain("cone", |settings: ConeSettings, site| {
            Ok(Cone { summit: site.centre(), height: settings.height.0 })
        })?
        .load_toml(SCENARIO)?;

    simulation.run_for(120.0)?;
    let altitude = simulation.find("Truck")?.kinematics().geodetic().alt;
    println!("The truck has climbed to {altitude:.1} m");
    assert!(altitude > 299.0);
    Ok(())
}
