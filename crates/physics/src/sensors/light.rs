//! Lamps, and the sensor that sees them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Offset, Tick};
use theatrum_geo::{Angle, DVec3, Length};
use theatrum_models::checks::not_negative;

use super::{Fan, Rays, settings};
use crate::Pose;
use crate::queries::Surroundings;
use crate::scene::Scene;

/// Lux. A lamp that would give less is left out.
const DIMMEST: f64 = 1e-6;
/// Metres. Nearer than this, a lamp gets no brighter.
const NEAREST: f64 = 0.01;
/// A line's length in a viewer, in radii of its ring.
const SHOWN: f64 = 0.6;

/// A point of light at its object's origin. It is not solid, and solids shadow it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Lamp {
    /// Candelas: it gives this many lux at a metre.
    #[serde(deserialize_with = "theatrum_models::checks::amount")]
    pub intensity: f64,
    /// Whether it is switched off.
    pub off: bool,
}

impl Default for Lamp {
    fn default() -> Self {
        Self { intensity: 1.0, off: false }
    }
}

settings!(LightSettings, "light", "The standard deviation of a reading, in lux.", {
    /// The middle of the ring.
    offset: Offset = Offset::default(),
    /// Of the ring that its cells are on.
    radius: Length = Length(0.0),
    /// The way that each cell faces, to the right of forward.
    angles: Vec<Angle> = vec![Angle(0.0)],
});

/// Gives the lux on each of its cells.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct LightSensor;

impl Behaviour for LightSensor {
    type Settings = LightSettings;

    fn check(settings: &LightSettings) -> Result<(), Fault> {
        not_negative(&[("radius", settings.radius.0)])?;
        settings.basics().check(settings.angles.len())
    }

    fn init(&mut self, settings: &LightSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let LightSettings { angles, radius, offset, .. } = settings;
        let fan = Fan::ring(angles.iter().copied(), radius.0, (*offset).into(), radius.0 * SHOWN);
        settings.basics().start(
            vec![0.0; angles.len()],
            Some(Fan { gives_distances: false, ..fan }),
            object,
        )
    }

    fn tick(&mut self, _: &LightSettings, _: &mut Tick<'_>) {}

    fn after_physics(&mut self, settings: &LightSettings, object: &mut Tick<'_>) {
        let (basics, world) = (settings.basics(), object.world());
        let fan = object.me().get::<Rays>().and_then(|rays| rays.get(basics.name));
        let Some((mount, fan)) = basics.mount(object).zip(fan) else { return };
        let pose = Pose::from(mount.kinematics());
        let (values, mut noise) = basics.open(object);
        for (value, ray) in values.iter_mut().zip(&*fan.rays) {
            let (cell, facing) = (pose.point(ray.origin), pose.orientation * ray.direction);
            let lux = |&(place, lamp, whole): &(DVec3, Lamp, _)| {
                let (way, distance) = (place - cell).normalize_and_length();
                let lux =
                    lamp.intensity * way.dot(facing) / (distance * distance).max(NEAREST * NEAREST);
                let is_lit = || {
                    let between =
                        Surroundings::of(cell.midpoint(place), distance / 2.0, Some(mount), world);
                    between.without(whole).cast(cell, way, distance - NEAREST).is_none()
                };
                if lux > DIMMEST && is_lit() { lux } else { 0.0 }
            };
            *value =
                (Scene::current(world).lamps.iter().map(lux).sum::<f64>() + noise.next()).max(0.0);
        }
    }
}
