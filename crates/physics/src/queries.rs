//! Asking the world about its bodies.

use theatrum_core::{Handle, Object, WorldView};
use theatrum_geo::{DVec3, Geodetic, LocalFrame};

use crate::scene::{Scene, Solid, whole_of};
use crate::solver::Physics;
use crate::{JointState, Joints};

/// Metres. No ray goes further.
pub(crate) const LONGEST_RAY: f64 = 100_000.0;

/// What a ray has met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object, or none for the ground.
    pub object: Option<Handle>,
    /// Metres from the ray's start.
    pub distance: f64,
    /// Out of the surface there, as a geocentric unit vector.
    pub normal: DVec3,
}

/// A point at which something presses on a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The object that presses, or none for the ground.
    pub other: Option<Handle>,
    /// Geocentric.
    pub position: DVec3,
    /// The way that it presses, as a geocentric unit vector.
    pub normal: DVec3,
    /// Newtons, without friction.
    pub force: f64,
}

/// Keeps others from implementing [`Physical`], so that it may gain methods.
mod sealed {
    pub trait Sealed {}

    impl Sealed for theatrum_core::WorldView {}
}

/// The world's answers about bodies. Positions and directions are geocentric.
pub trait Physical: sealed::Sealed {
    /// The first body, building, entity or ground within so many metres, up to 100 km. The assembly
    /// of the object that is `passed_over` is not met.
    fn cast_ray(
        &self,
        from: DVec3,
        direction: DVec3,
        range: f64,
        passed_over: Option<Handle>,
    ) -> Option<Hit>;

    /// What pressed on a dynamic body of this simulation in the last physics step.
    fn touches_of(&self, body: Handle) -> Vec<Touch>;

    /// One of an object's joints, once a physics step has made it.
    fn joint(&self, object: Handle, name: &str) -> Option<JointState>;
}

impl Physical for WorldView {
    fn cast_ray(
        &self,
        from: DVec3,
        direction: DVec3,
        range: f64,
        passed_over: Option<Handle>,
    ) -> Option<Hit> {
        let direction = direction.try_normalize().filter(|_| from.is_finite() && range > 0.0)?;
        let (range, passed_over) =
            (range.min(LONGEST_RAY), passed_over.and_then(|object| self.get(object)));
        Surroundings::of(from, range, passed_over, self).cast(from, direction, range)
    }

    fn touches_of(&self, body: Handle) -> Vec<Touch> {
        self.solver::<Physics>().map(|physics| physics.touches_of(body)).unwrap_or_default()
    }

    fn joint(&self, object: Handle, name: &str) -> Option<JointState> {
        self.get(object)?.get::<Joints>()?.state(name, self)
    }
}

/// What rays can meet near one point. It is gathered once for all of a sensor's rays.
pub(crate) struct Surroundings<'a> {
    world: &'a WorldView,
    solids: Vec<Solid>,
    /// A point of the ground and its normal, if the ground is as good as a plane within reach.
    plane: Option<(DVec3, DVec3)>,
}

impl<'a> Surroundings<'a> {
    pub fn of(
        centre: DVec3,
        reach: f64,
        passed_over: Option<Object<'_>>,
        world: &'a WorldView,
    ) -> Self {
        let (own, mut solids) = (passed_over.map(whole_of), Vec::with_capacity(8));
        Scene::current(world).for_each_near(centre, reach, world, |solid| {
            solids.extend((Some(solid.whole) != own).then_some(*solid))
        });
        let is_short = reach <= (world.surface().terrain().spacing() / 30.0).min(1.0);
        Self { world, solids, plane: is_short.then(|| ground_under(centre, world)) }
    }

    pub fn without(mut self, whole: Handle) -> Self {
        self.solids.retain(|solid| solid.whole != whole);
        self
    }

    /// `direction` is a unit vector. One that starts inside something meets it at once.
    #[inline]
    pub fn cast(&self, from: DVec3, direction: DVec3, range: f64) -> Option<Hit> {
        let met = self.solids.iter().filter_map(|solid| {
            let (enters, leaves) = solid.span(from, direction)?;
            (leaves >= 0.0 && enters <= range).then_some((enters.max(0.0), solid))
        });
        let nearest =
            met.min_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.object.cmp(&b.1.object)));
        self.cast_at_ground(from, direction, nearest.map_or(range, |(distance, _)| distance))
            .or_else(|| {
                let (distance, solid) = nearest?;
                Some(Hit {
                    object: Some(solid.object),
                    distance,
                    normal: solid.normal_at(from + direction * distance),
                })
            })
    }

    #[inline]
    fn cast_at_ground(&self, from: DVec3, direction: DVec3, range: f64) -> Option<Hit> {
        let Some((point, normal)) = self.plane else {
            return march(from, direction, range, self.world);
        };
        let (height, sinking) = ((from - point).dot(normal), -direction.dot(normal));
        let distance = if height <= 0.0 { 0.0 } else { height / sinking.max(0.0) };
        (distance <= range).then_some(Hit { object: None, distance, normal })
    }
}

/// Metres above the ground. Bodies do not float, so under water that is the bed.
#[inline]
pub(crate) fn height_above_ground(point: DVec3, world: &WorldView) -> f64 {
    let place = Geodetic::from_geocentric(point);
    place.alt - world.surface().terrain().height(place.at).unwrap_or(0.0)
}

/// The point of the ground under another, and its normal.
pub(crate) fn ground_under(point: DVec3, world: &WorldView) -> (DVec3, DVec3) {
    let (place, mut ground) = (Geodetic::from_geocentric(point), [Default::default()]);
    world.surface().terrain().sample(&[place.at], &mut ground);
    let ([ground], level) = (ground, LocalFrame::at(place.at));
    let normal = level.up - level.east * ground.slope_east - level.north * ground.slope_north;
    (point - level.up * (place.alt - ground.height), normal.normalize())
}

/// Steps along a ray by a quarter of a post, or by half of its height above the ground.
fn march(from: DVec3, direction: DVec3, range: f64, world: &WorldView) -> Option<Hit> {
    let height_at = |distance: f64| height_above_ground(from + direction * distance, world);
    let least_step = world.surface().terrain().spacing() / 4.0;
    let (mut near, mut far, mut height) = (0.0, 0.0, height_at(0.0));
    while height > 0.0 {
        if far >= range {
            return None;
        }
        (near, far) = (far, (far + least_step.max(height / 2.0)).min(range));
        height = height_at(far);
    }
    while far - near > 1e-4 {
        let middle = (near + far) / 2.0;
        *(if height_at(middle) > 0.0 { &mut near } else { &mut far }) = middle;
    }
    Some(Hit { object: None, distance: far, normal: ground_under(from + direction * far, world).1 })
}
