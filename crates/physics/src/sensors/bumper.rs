//! The sensor of touch.

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Tick};

use super::settings;
use crate::Physical;

settings!(BumperSettings, "bumper", "The standard deviation of a force, in newtons.", {
    /// Into how many equal sectors it is cut, clockwise. The first is centred on forward.
    sectors: usize = 1,
});

/// Gives the newtons with which other objects press on each of its body's sectors.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Bumper;

impl Behaviour for Bumper {
    type Settings = BumperSettings;

    fn check(settings: &BumperSettings) -> Result<(), Fault> {
        settings.basics().check(settings.sectors)
    }

    fn init(&mut self, settings: &BumperSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        settings.basics().start(vec![0.0; settings.sectors], None, object)
    }

    fn tick(&mut self, _: &BumperSettings, _: &mut Tick<'_>) {}

    fn after_physics(&mut self, settings: &BumperSettings, object: &mut Tick<'_>) {
        let Some(mount) = settings.basics().mount(object) else { return };
        let touches = object.world().touches_of(mount.handle());
        let (values, mut noise) = settings.basics().open(object);
        values.fill(0.0);
        for touch in touches.iter().filter(|touch| touch.other.is_some()) {
            let place =
                mount.kinematics().orientation.conjugate() * (touch.position - mount.position());
            let turns = libm::atan2(place.y, place.x) / std::f64::consts::TAU + 1.0;
            let sector = (turns * settings.sectors as f64).round() as usize % settings.sectors;
            values.get_mut(sector).into_iter().for_each(|value| *value += touch.force);
        }
        values
            .iter_mut()
            .filter(|force| **force > 0.0)
            .for_each(|force| *force = (*force + noise.next()).max(0.0));
    }
}
