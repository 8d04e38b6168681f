//! The accelerometer and the gyroscope.

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Tick};
use theatrum_geo::{DVec3, TurnRate, normal_at};
use theatrum_models::checks::not_negative;

use super::settings;
use crate::Spin;
use crate::solver::GRAVITY;

settings!(InertialSettings, "inertial", "The standard deviation of an acceleration, in metres a second squared.", {
    /// The standard deviation of a rate of turn.
    turn_noise: TurnRate = TurnRate(0.0),
});

/// Gives the acceleration that it feels forward, right and up, and then its roll, pitch and yaw in
/// degrees a second. At rest it feels 9.8 upwards.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Inertial {
    /// The last velocity, and its frame.
    last: Option<(DVec3, u64)>,
}

impl Behaviour for Inertial {
    type Settings = InertialSettings;

    fn check(settings: &InertialSettings) -> Result<(), Fault> {
        not_negative(&[("turn_noise", settings.turn_noise.0)])?;
        settings.basics().check(6)
    }

    fn init(&mut self, settings: &InertialSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        settings.basics().start(vec![0.0, 0.0, GRAVITY, 0.0, 0.0, 0.0], None, object)
    }

    fn tick(&mut self, _: &InertialSettings, _: &mut Tick<'_>) {}

    fn after_physics(&mut self, settings: &InertialSettings, object: &mut Tick<'_>) {
        let Some(mount) = settings.basics().mount(object) else { return };
        let (now, frame, dt) = (mount.kinematics(), object.world().frame(), object.dt());
        let change =
            self.last.replace((now.velocity, frame)).map_or(DVec3::ZERO, |(velocity, then)| {
                (now.velocity - velocity) / ((frame - then) as f64 * dt)
            });
        let felt = now.orientation.conjugate() * (change + normal_at(now.position) * GRAVITY);
        let (Spin { roll, pitch, yaw }, mut luck) =
            (Spin::of(mount), object.random(&settings.name));
        let (forces, turns) = ([felt.x, felt.y, -felt.z], [roll.0, pitch.0, yaw.0]);
        let exact = forces
            .map(|force| (force, settings.noise))
            .into_iter()
            .chain(turns.map(|turn| (turn, settings.turn_noise.0)));
        for (value, (exact, deviation)) in settings.basics().open(object).0.iter_mut().zip(exact) {
            *value = exact + deviation * luck.normal();
        }
    }
}
