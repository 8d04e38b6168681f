//! Steering by the difference between the wheels of two sides.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Tick};
use theatrum_geo::Length;
use theatrum_models::checks::positive;

use crate::{Joints, Motor, Motors, Readings};

/// The share of the gyroscope's error that is made up in a second, and the most degrees a second of that.
const TRIM: (f64, f64) = (4.0, 120.0);

/// What a controller asks of a robot's wheels. It is scratch, and stands until it is written again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drive {
    /// Metres a second forwards.
    pub speed: f64,
    /// Degrees a second to the right.
    pub turn_rate: f64,
}

impl Drive {
    /// Asks for this, and wakes nothing if it is no change.
    #[inline]
    pub fn ask(self, object: &mut Tick<'_>) {
        if object.scratch() != Some(&self) {
            object.scratch_mut().into_iter().for_each(|drive| *drive = self);
        }
    }

    /// Left and right, in degrees a second.
    pub(crate) fn wheel_speeds(self, radius: f64, track: f64) -> [f64; 2] {
        let (rolling, turning) =
            ((self.speed / radius).to_degrees(), self.turn_rate * track / 2.0 / radius);
        [rolling + turning, rolling - turning]
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct DriveSettings {
    /// The hinges of the left wheels. Their axes point left.
    left: Vec<String>,
    /// Those of the right wheels, whose axes also point left.
    right: Vec<String>,
    /// Of a wheel.
    wheel_radius: Length,
    /// Between the two sides.
    track: Length,
    /// An inertial sensor, by which it makes up for wheels that skid in a turn.
    gyroscope: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Differential {
    /// Degrees a second that are added to the turn.
    trim: f64,
}

impl Behaviour for Differential {
    type Settings = DriveSettings;

    fn check(settings: &DriveSettings) -> Result<(), Fault> {
        positive(&[("wheel_radius", settings.wheel_radius.0), ("track", settings.track.0)])
    }

    fn init(&mut self, settings: &DriveSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let joints = object.me().get::<Joints>().cloned().unwrap_or_default();
        settings
            .left
            .iter()
            .chain(&settings.right)
            .try_for_each(|wheel| joints.0.find("joint", wheel).map(drop))?;
        settings
            .gyroscope
            .iter()
            .try_for_each(|sensor| Readings::require(object, sensor).map(drop))?;
        object.on_physics();
        object.wake_on_change::<theatrum_core::Damage>()?;
        object.wake_on::<Drive>()
    }

    fn tick(&mut self, _: &DriveSettings, _: &mut Tick<'_>) {}

    fn before_physics(&mut self, settings: &DriveSettings, object: &mut Tick<'_>) {
        let mut drive = object
            .scratch()
            .copied()
            .filter(|_| !object.me().is_destroyed())
            .unwrap_or(Drive::default());
        let yaw =
            settings.gyroscope.as_ref().and_then(|sensor| Readings::of(object.me(), sensor).get(5));
        match yaw.filter(|_| drive != Drive::default()) {
            Some(yaw) => {
                self.trim = (self.trim + (drive.turn_rate - yaw) * TRIM.0 * object.dt())
                    .clamp(-TRIM.1, TRIM.1)
            }
            None => {
                self.trim = 0.0;
                object.sleep();
            }
        }
        drive.turn_rate += self.trim;
        let speeds = drive.wheel_speeds(settings.wheel_radius.0, settings.track.0);
        let Some(motors) = object.write::<Motors>() else { return };
        for (side, speed) in [&settings.left, &settings.right].into_iter().zip(speeds) {
            side.iter().for_each(|wheel| motors.set(wheel, Motor::Velocity(speed)));
        }
    }
}
