//! Moving and turning objects as one body.

use theatrum_core::{Object, Relation, WorldView};
use theatrum_geo::{Height, LatLon, LocalPoint, Position};

/// Lower than this, in metres, an object is on the surface.
const AIRBORNE: f64 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub at: Position,
    pub heading: f64,
}

impl Pose {
    pub fn of(object: Object<'_>, world: &WorldView) -> Self {
        let place = object.kinematics().geodetic();
        let is_airborne = place.alt > world.surface().spot(place.at).height + AIRBORNE;
        let height = if is_airborne { Height::AboveSea(place.alt) } else { Height::Surface };
        Self {
            at: Position::new(place.at, height),
            heading: object.kinematics().attitude().heading,
        }
    }
}

/// Where an object is wanted. What is not given stays as it is.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub at: Option<LatLon>,
    pub height: Height,
    pub heading: Option<f64>,
}

/// What takes one object to its goal, and keeps others in their places about it.
pub(super) struct Motion {
    from: LatLon,
    to: LatLon,
    /// Degrees clockwise.
    turn: f64,
    pub height: Height,
}

impl Motion {
    pub fn of(object: Object<'_>, goal: Goal, world: &WorldView) -> Self {
        let from = object.kinematics().geodetic().at;
        let turn = goal.heading.map_or(0.0, |heading| heading - heading_of(object, world));
        Self { from, to: goal.at.unwrap_or(from), turn, height: goal.height }
    }

    pub fn carry(&self, at: LatLon) -> LatLon {
        let LocalPoint { east, north } = LocalPoint::from_lat_lon(at, self.from);
        let (sin, cos) = libm::sincos(self.turn.to_radians());
        LocalPoint { east: east * cos + north * sin, north: north * cos - east * sin }
            .to_lat_lon(self.to)
    }

    pub fn heading(&self, object: Object<'_>, world: &WorldView) -> f64 {
        rounded_heading(heading_of(object, world) + self.turn)
    }

    /// Where this takes an object of a run, and all under it.
    pub fn poses(&self, object: Object<'_>, world: &WorldView) -> Vec<(String, Option<Pose>)> {
        let pose = |object: Object<'_>| {
            let at = self.carry(object.kinematics().geodetic().at);
            let height = match (self.height, Pose::of(object, world).at.height()) {
                (Height::Surface, Height::AboveSea(alt)) => {
                    Height::AboveSea(alt.max(world.surface().spot(at).height))
                }
                (given, _) => given,
            };
            Pose { at: Position::new(at, height), heading: self.heading(object, world) }
        };
        let is_free = |object: &Object<'_>| carrier(*object, world).is_none();
        let moved = with_members(object, world).into_iter().filter(is_free);
        let local = moved.filter(|object| !object.identity().is_remote());
        local.map(|object| (object.name().to_owned(), Some(pose(object)))).collect()
    }
}

/// To a hundredth of a degree, from 0 to 360.
pub(super) fn rounded_heading(degrees: f64) -> f64 {
    (degrees * 100.0).round().rem_euclid(36_000.0).abs() / 100.0
}

/// A unit faces as its leader does, whatever `heading` it was given itself.
fn heading_of<'a>(object: Object<'a>, world: &'a WorldView) -> f64 {
    let first_member = |unit: &Object<'a>| world.children(unit.handle(), Relation::Echelon).next();
    let leader = std::iter::successors(Some(object), first_member).last().unwrap_or(object);
    leader.kinematics().attitude().heading
}

pub(super) fn carrier<'a>(object: Object<'_>, world: &'a WorldView) -> Option<Object<'a>> {
    world.get(object.parent(Relation::Attachment).or(object.parent(Relation::Embarkation))?)
}

/// An object, and then its members at every level.
pub(super) fn with_members<'a>(object: Object<'a>, world: &'a WorldView) -> Vec<Object<'a>> {
    let (mut all, mut done) = (vec![object], 0);
    while let Some(unit) = all.get(done) {
        all.extend(world.children(unit.handle(), Relation::Echelon));
        done += 1;
    }
    all
}
