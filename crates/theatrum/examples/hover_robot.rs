//! A new sensor, a new motor and a new kind of drawn object: a robot that hovers on a fan.
//!
//! To watch it, with the beacon that `hover/visuals` draws:
//! `cargo run --example hover_robot -- run crates/theatrum/examples/hover/hover.toml`

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use theatrum::geo::{DVec3, Length, Seconds};
use theatrum::physics::{Fan, Load, Physical, Push, Ray, Rays, Readings};
use theatrum::{Behaviour, Fault, Init, Simulation, Tick};

const RANGE: f64 = 3.0;

/// The sensor: it measures the distance to whatever is under its robot.
#[derive(Default, Serialize, Deserialize)]
struct Altimeter;

impl Behaviour for Altimeter {
    type Settings = ();

    fn init(&mut self, _: &(), robot: &mut Init<'_>) -> Result<(), Fault> {
        let down = Ray { origin: DVec3::ZERO, direction: DVec3::Z };
        robot.require::<Rays>()?.set("altimeter", Fan::new([down], RANGE));
        Readings::add(robot, "altimeter", vec![0.0])
    }

    fn tick(&mut self, _: &(), _: &mut Tick<'_>) {}

    fn after_physics(&mut self, _: &(), robot: &mut Tick<'_>) {
        let (me, noise) = (robot.me(), robot.random("altimeter").normal() * 0.0002);
        let down = me.kinematics().orientation * DVec3::Z;
        let hit = robot.world().cast_ray(me.position(), down, RANGE, Some(me.handle()));
        if let Some(readings) = robot.write::<Readings>() {
            readings.get_mut("altimeter")[0] = hit.map_or(RANGE, |hit| hit.distance + noise);
        }
    }
}

/// Scratch, from the controller to the motor: from 0 to 1.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Throttle(f64);

/// The motor: a fan that takes a while to speed up.
#[derive(Default, Serialize, Deserialize)]
struct DuctedFan {
    newtons: f64,
}

#[derive(Deserialize)]
struct FanSettings {
    thrust: f64,
    lag: Seconds,
}

impl Behaviour for DuctedFan {
    type Settings = FanSettings;

    fn init(&mut self, _: &FanSettings, robot: &mut Init<'_>) -> Result<(), Fault> {
        robot.on_physics();
        robot.scratch::<Throttle>()?;
        robot.require::<Load>().map(drop)
    }

    fn tick(&mut self, _: &FanSettings, _: &mut Tick<'_>) {}

    fn before_physics(&mut self, fan: &FanSettings, robot: &mut Tick<'_>) {
        let wanted =
            robot.scratch().map_or(0.0, |Throttle(share)| share.clamp(0.0, 1.0)) * fan.thrust;
        self.newtons += (wanted - self.newtons) * (robot.dt() / fan.lag.0).min(1.0);
        if let Some(load) = robot.write() {
            *load = Load(Push { up: self.newtons, ..Push::default() });
        }
    }
}

/// The controller, which knows only what the altimeter says.
#[derive(Default, Serialize, Deserialize)]
struct Hover {
    last: f64,
    trim: f64,
}

#[derive(Deserialize)]
struct HoverSettings {
    height: Length,
}

impl Behaviour for Hover {
    type Settings = HoverSettings;

    fn tick(&mut self, hover: &HoverSettings, robot: &mut Tick<'_>) {
        let &[height] = Readings::of(robot.me(), "altimeter") else { return };
        let climb = (height - std::mem::replace(&mut self.last, height)) / robot.dt();
        let error = hover.height.0 - height;
        self.trim += 0.4 * error * robot.dt();
        if let Some(throttle) = robot.scratch_mut() {
            *throttle = Throttle(self.trim + 0.6 * error - 0.3 * climb);
        }
    }
}

fn main() -> theatrum::Result<ExitCode> {
    let builder = Simulation::builder()
        .scratch::<Throttle>("throttle")?
        .behaviour::<Altimeter>("altimeter")?
        .behaviour::<DuctedFan>("ducted-fan")?
        .behaviour::<Hover>("hover")?
        .definition(
            "mine:beacon",
            "format = 1\nextends = 'sim:markers.ring'\ntype = '19:0:0:99:0:0:0'",
        );
    if std::env::args().len() > 1 {
        return Ok(builder.run_command_line());
    }

    let mut simulation =
        builder.load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/hover/hover.toml"))?;
    simulation.run_for(12.0)?;
    let height = simulation.find("Hopper")?.kinematics().geodetic().alt;
    println!("It hovers {height:.2} m up, which is half a metre above the stool");
    assert!((height - 0.8).abs() < 0.01);
    Ok(ExitCode::SUCCESS)
}
