//! A sensor that sees every entity within its range and field of view that is not hidden, with no element
//! of chance.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Force, Handle, Init, Region, Tick};
use theatrum_geo::prefetch;
use theatrum_geo::{Angle, Length, Lookout, Seconds};

use super::{Contacts, Sector, conclude_scan};
use crate::checks;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settings {
    range: Length,
    /// The whole width, centred on the heading. There is no limit up or down.
    field_of_view: Angle,
    period: Seconds,
    /// Of the sensor above its object.
    height: Length,
    /// Of the point that it looks for above each target.
    target_height: Length,
    line_of_sight: bool,
    /// The forces that it reports, if not all.
    forces: Option<Vec<Force>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            range: Length(1000.0),
            field_of_view: Angle(360.0),
            period: Seconds(1.0),
            height: Length(2.0),
            target_height: Length(2.0),
            line_of_sight: true,
            forces: None,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Sensor {
    contacts_instance: u16,
}

impl Behaviour for Sensor {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        let width = settings.field_of_view.0;
        checks::positive(&[
            ("range", settings.range.0),
            ("field_of_view", width),
            ("period", settings.period.0),
        ])?;
        checks::not_negative(&[
            ("height", settings.height.0),
            ("target_height", settings.target_height.0),
        ])?;
        checks::at_most("field_of_view", width, 360.0, "360 degrees")
    }

    fn init(&mut self, settings: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        self.contacts_instance = object.add_component(Contacts::default())?;
        object.every(settings.period.0);
        Ok(())
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        let known = object.me().instance::<Contacts>(self.contacts_instance);
        known.into_iter().for_each(|known| prefetch(known.handles()));
        let seen = if object.me().is_destroyed() { Vec::new() } else { scan(settings, object) };
        conclude_scan(self.contacts_instance, &seen, true, object);
    }
}

fn scan(settings: &Settings, object: &Tick<'_>) -> Vec<Handle> {
    let (me, world) = (object.me(), object.world());
    let here = me.position();
    let mut near = Vec::with_capacity(24);
    world.for_each_sensed(&Region::sphere(here, settings.range.0), |target| {
        target.expect();
        near.push(target);
    });
    let lookout = Lookout::above(here, settings.height.0);
    let sector = Sector::new(here, me.kinematics().forward(), settings.field_of_view);
    let mut wanted = Vec::with_capacity(near.len());
    for target in near {
        if target.handle() != me.handle()
            && settings.forces.as_ref().is_none_or(|forces| forces.contains(&target.force()))
            && sector.as_ref().is_none_or(|sector| sector.holds(target.position() - here))
        {
            wanted.push((world.footing(target), target.handle()));
        }
    }
    let mut targets = lookout.targets(&wanted, settings.target_height.0);
    if settings.line_of_sight {
        world.retain_in_sight(&lookout.eye, &mut targets);
    }
    let mut seen: Vec<Handle> = targets.iter().map(|(_, target)| *target).collect();
    seen.sort_unstable();
    seen
}
