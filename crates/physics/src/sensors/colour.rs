//! Coloured patches of ground, and the sensor that sees them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Colour, Fault, Init, ObjectKind, Offset, Region, Tick, WorldView};
use theatrum_geo::{DVec3, Length};
use theatrum_models::checks::positive;

use super::{Fan, Ray, Rays, settings};
use crate::Pose;
use crate::queries::Surroundings;

/// Paint on the ground: within an area, along a route, or round any other object. Lines lie
/// over areas and spots over both, and otherwise the later object's shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Patch {
    /// Black by default.
    #[serde(alias = "color")]
    pub colour: Colour,
    /// Of a line or a spot: 2 cm by default.
    #[serde(deserialize_with = "theatrum_models::checks::length")]
    pub width: Length,
}

impl Default for Patch {
    fn default() -> Self {
        Self { colour: Colour::rgb(0, 0, 0), width: Length(0.02) }
    }
}

settings!(ColourSettings, "ground-colour", "The standard deviation of each of red, green and blue, which are from 0 to 1.", {
    /// Where each of its cells is. They look down.
    cells: Vec<Offset> = vec![Offset::default()],
    /// Further than this from anything, a cell reads black.
    range: Length = Length(0.1),
    /// What ground with no paint reads.
    bare: Colour = Colour::WHITE,
});

/// Gives the red, green and blue under each of its cells.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct ColourSensor;

impl Behaviour for ColourSensor {
    type Settings = ColourSettings;

    fn check(settings: &ColourSettings) -> Result<(), Fault> {
        positive(&[("range", settings.range.0)])?;
        settings.basics().check(3 * settings.cells.len())
    }

    fn init(&mut self, settings: &ColourSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let cells = settings.cells.iter().map(|cell| Pose::from(*cell));
        let rays =
            cells.map(|cell| Ray { origin: cell.position, direction: cell.orientation * DVec3::Z });
        let fan = Fan { gives_distances: false, ..Fan::new(rays, settings.range.0) };
        settings.basics().start(
            shares(settings.bare).repeat(settings.cells.len()),
            Some(fan),
            object,
        )
    }

    fn tick(&mut self, _: &ColourSettings, _: &mut Tick<'_>) {}

    fn after_physics(&mut self, settings: &ColourSettings, object: &mut Tick<'_>) {
        let (basics, world) = (settings.basics(), object.world());
        let fan = object.me().get::<Rays>().and_then(|rays| rays.get(basics.name));
        let Some((mount, fan)) = basics.mount(object).zip(fan) else { return };
        let pose = Pose::from(mount.kinematics());
        let (values, mut noise) = basics.open(object);
        for (values, ray) in values.chunks_mut(3).zip(&*fan.rays) {
            let (cell, way) = (pose.point(ray.origin), pose.orientation * ray.direction);
            let hit =
                Surroundings::of(cell, fan.range, Some(mount), world).cast(cell, way, fan.range);
            let colour = hit.map_or(Colour::rgb(0, 0, 0), |hit| {
                let own = || Some(world.drawn_as(hit.object?)?.colour);
                paint_at(cell + way * hit.distance, world).or_else(own).unwrap_or(settings.bare)
            });
            values
                .iter_mut()
                .zip(shares(colour))
                .for_each(|(value, share)| *value = (share + noise.next()).clamp(0.0, 1.0));
        }
    }
}

fn shares(Colour([red, green, blue, _]): Colour) -> [f64; 3] {
    [red, green, blue].map(|level| f64::from(level) / 255.0)
}

fn paint_at(point: DVec3, world: &WorldView) -> Option<Colour> {
    let covering = world.having::<Patch>().filter(|(object, patch)| {
        let margin = if object.kind() == ObjectKind::Area { 0.0 } else { patch.width.0 / 2.0 };
        world.touches(*object, &Region::sphere(point, margin))
    });
    let layer = |kind| (kind != ObjectKind::Area, kind != ObjectKind::Route);
    covering
        .max_by_key(|(object, _)| (layer(object.kind()), object.handle()))
        .map(|(_, patch)| patch.colour)
}
