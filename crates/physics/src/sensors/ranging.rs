//! Sensors that give the distance along each of their lines.

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Offset, Tick};
use theatrum_geo::{Angle, Length};
use theatrum_models::checks::{at_most, not_negative, positive};

use super::{Basics, Fan, Rays, settings};
use crate::Pose;
use crate::queries::{LONGEST_RAY, Surroundings};

settings!(ProximitySettings, "proximity", "The standard deviation of a distance, in metres.", {
    /// The middle of the ring.
    offset: Offset = Offset::default(),
    /// Of the ring from which its lines start.
    radius: Length = Length(0.0),
    /// Of each line, to the right of forward.
    angles: Vec<Angle> = vec![Angle(0.0)],
    /// What a line that meets nothing reads.
    range: Length = Length(0.2),
});

settings!(ScanSettings, "range-finder", "The standard deviation of a distance, in metres.", {
    /// Where it is, and the way that the middle of its scan faces.
    offset: Offset = Offset::default(),
    /// The width of its scan.
    field_of_view: Angle = Angle(180.0),
    /// How many lines it has, from left to right.
    rays: usize = 181,
    /// What a line that meets nothing reads.
    range: Length = Length(10.0),
});

/// A few short lines, round a robot.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Proximity;

impl Behaviour for Proximity {
    type Settings = ProximitySettings;

    fn check(settings: &ProximitySettings) -> Result<(), Fault> {
        not_negative(&[("radius", settings.radius.0)])?;
        check(&settings.basics(), settings.angles.len(), settings.range)
    }

    fn init(&mut self, settings: &ProximitySettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let ProximitySettings { angles, radius, offset, range, .. } = settings;
        let fan = Fan::ring(angles.iter().copied(), radius.0, (*offset).into(), range.0);
        settings.basics().start(vec![range.0; angles.len()], Some(fan), object)
    }

    fn tick(&mut self, _: &ProximitySettings, _: &mut Tick<'_>) {}

    fn after_physics(&mut self, settings: &ProximitySettings, object: &mut Tick<'_>) {
        measure(&settings.basics(), object);
    }
}

/// Many lines from one point.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct RangeFinder;

impl Behaviour for RangeFinder {
    type Settings = ScanSettings;

    fn check(settings: &ScanSettings) -> Result<(), Fault> {
        positive(&[("field_of_view", settings.field_of_view.0)])?;
        at_most("field_of_view", settings.field_of_view.0, 360.0, "360 degrees")?;
        check(&settings.basics(), settings.rays, settings.range)
    }

    fn init(&mut self, settings: &ScanSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        let ScanSettings { field_of_view: Angle(width), rays, offset, range, .. } = *settings;
        // A whole circle's last line would be its first.
        let gaps = if width == 360.0 { rays } else { (rays - 1).max(1) };
        let angles = (0..rays)
            .map(|ray| Angle((ray as f64 - (rays - 1) as f64 / 2.0) * width / gaps as f64));
        settings.basics().start(
            vec![range.0; rays],
            Some(Fan::ring(angles, 0.0, offset.into(), range.0)),
            object,
        )
    }

    fn tick(&mut self, _: &ScanSettings, _: &mut Tick<'_>) {}

    fn after_physics(&mut self, settings: &ScanSettings, object: &mut Tick<'_>) {
        measure(&settings.basics(), object);
    }
}

fn check(basics: &Basics<'_>, rays: usize, Length(range): Length) -> Result<(), Fault> {
    positive(&[("range", range)])?;
    at_most("range", range, LONGEST_RAY, "100 km")?;
    basics.check(rays)
}

#[inline]
fn measure(basics: &Basics<'_>, object: &mut Tick<'_>) {
    let fan = object.me().get::<Rays>().and_then(|rays| rays.get(basics.name));
    let Some((mount, fan)) = basics.mount(object).zip(fan) else { return };
    let pose = Pose::from(mount.kinematics());
    let spread = fan.rays.iter().map(|ray| ray.origin.length_squared()).fold(0.0, f64::max).sqrt();
    let surroundings =
        Surroundings::of(pose.position, spread + fan.range, Some(mount), object.world());
    let (values, mut noise) = basics.open(object);
    for (value, ray) in values.iter_mut().zip(&*fan.rays) {
        let hit =
            surroundings.cast(pose.point(ray.origin), pose.orientation * ray.direction, fan.range);
        *value = hit.map_or(fan.range, |hit| (hit.distance + noise.next()).max(0.0).min(fan.range));
    }
}
