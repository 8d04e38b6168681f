//! The built-in network interfaces.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Error, Fault, Init, Reckoning, Registry, Role, Shared, Tick};
use theatrum_models::equipment::ArticulatedPart;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(inline)]
struct Written {
    /// The names of the components that peers are told of.
    components: Vec<String>,
    /// A second list, so that a definition can add to the one that it inherits.
    also: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(from = "Written")]
#[schemars(with = "Written", inline)]
struct Settings(Shared);

impl From<Written> for Settings {
    fn from(written: Written) -> Self {
        Self(Shared(written.components.into_iter().chain(written.also).collect()))
    }
}

/// Publishes an object with the components that its settings name.
#[derive(Default, Serialize, Deserialize)]
struct Publish;

impl Behaviour for Publish {
    type Settings = Settings;

    fn init(&mut self, settings: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        object.sleep();
        object.add_component(settings.0.clone()).map(drop)
    }

    fn tick(&mut self, _: &Settings, object: &mut Tick<'_>) {
        object.sleep();
    }
}

/// Moves a remote entity, and those of its parts that have a rate, between two reports.
#[derive(Default, Serialize, Deserialize)]
struct DeadReckon;

impl Behaviour for DeadReckon {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.wake_on_change::<Reckoning>()?;
        object.wake_on_change::<ArticulatedPart>()
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        let (me, dt) = (object.me(), object.dt());
        // A connection that gives no reckoning tells of every change.
        let Some(reckoning) = me.get::<Reckoning>() else { return object.sleep() };
        let mut is_moving = !reckoning.is_at_rest();
        if is_moving {
            *object.write_kinematics() = reckoning.at(object.world().time() + dt);
        }
        for (instance, part) in me.instances::<ArticulatedPart>() {
            if (part.azimuth_rate.0 != 0.0 || part.elevation_rate.0 != 0.0)
                && let Some(part) = object.write_instance(instance)
            {
                is_moving = true;
                slew(part, dt);
            }
        }
        if !is_moving {
            object.sleep();
        }
    }
}

/// Turns a part at its rates for so many seconds.
pub(crate) fn slew(part: &mut ArticulatedPart, seconds: f64) {
    let turns =
        [(&mut part.azimuth, part.azimuth_rate), (&mut part.elevation, part.elevation_rate)];
    for (angle, rate) in turns.into_iter().filter(|(_, rate)| rate.0 != 0.0) {
        angle.0 = libm::remainder(angle.0 + rate.0 * seconds, 360.0);
    }
}

/// Registers the network interfaces `publish` and `dead-reckoning`, and a scenario's `[dis]` and `[hla]` tables.
pub fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .describe::<crate::dis::Settings>("table", "dis")
        .describe::<crate::hla::Settings>("table", "hla")
        .described_part::<Publish>(Role::Network, "publish")?
        .described_part::<DeadReckon>(Role::Network, "dead-reckoning")
        .map(drop)
}
