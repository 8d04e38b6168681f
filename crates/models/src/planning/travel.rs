//! Turning a journey into legs for the controller, one at a time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::{Handle, Kinematics, Object, ObjectKind, Shape, Vertex, WorldView};
use theatrum_geo::{DVec3, Geodetic, LatLon, wgs84};

use super::task::{Journey, Path};
use crate::movement::Leg;

#[derive(Serialize, Deserialize)]
enum Source {
    Points(Arc<[Vertex]>),
    /// A route's or an area's points are read where they are, since many may follow one long route.
    Object(Handle),
}

/// A journey under way.
#[derive(Serialize, Deserialize)]
pub(super) struct Travel {
    journey: Journey,
    source: Source,
    speed: Option<f64>,
    /// The point that it is heading for.
    next: u32,
    /// Metres from that point to the end, so that the mover can brake in time.
    beyond: f64,
}

/// Why a journey has no further leg.
pub(super) enum End {
    Arrived,
    Vanished,
}

impl Travel {
    pub fn new(
        journey: Journey,
        path: &Path,
        speed: Option<f64>,
        world: &WorldView,
    ) -> Option<Self> {
        let source = match path {
            Path::Points(points) => Source::Points(points.clone()),
            Path::Named(name) => Source::Object(world.lookup(name)?.handle()),
        };
        let travel = Self { journey, source, speed, next: 0, beyond: f64::MAX };
        if journey == Journey::Patrol {
            return Some(travel);
        }
        Some(Self {
            beyond: travel.with_points(world, |points| Ok(length(points))).ok()?,
            ..travel
        })
    }

    /// Whether it leads to an object, which may move or go, and so is worth a look now and then.
    pub fn leads_to_object(&self) -> bool {
        self.journey == Journey::MoveTo && matches!(self.source, Source::Object(_))
    }

    /// The leg from `from`, a surface normal, to the point that it is heading for.
    pub fn leg(&self, from: DVec3, world: &WorldView) -> Result<Leg, End> {
        self.with_points(world, |points| {
            let index = self.next as usize;
            let loops = self.journey == Journey::Patrol;
            let to =
                if loops { points.get(index % points.len().max(1)) } else { points.get(index) };
            let to = to.ok_or(End::Arrived)?;
            let mut leg = Leg::new(
                from,
                to.place.at.normal(),
                to.has_altitude.then_some(to.place.alt),
                self.speed,
            );
            let after =
                if loops { points.get((index + 1) % points.len()) } else { points.get(index + 1) };
            if let Some(after) = after {
                leg.turn_towards(from, after.place.at.normal(), self.beyond);
            }
            Ok(leg)
        })
    }

    /// The leg that follows the one that ended at `from`. Points may lie closer together than the
    /// mover goes in a frame, so those that it is about to pass are passed over.
    pub fn next_leg(
        &mut self,
        mut from: DVec3,
        mover: &Kinematics,
        world: &WorldView,
    ) -> Result<Leg, End> {
        let count = self.with_points(world, |points| Ok(points.len().max(1) as u32))?;
        let mut passed = 0;
        loop {
            self.next += 1;
            if self.journey == Journey::Patrol {
                self.next %= count;
            }
            // A route that has grown since the start is longer than was measured.
            let left =
                self.beyond - self.leg(from, world)?.end().distance(from) * wgs84::MEAN_RADIUS;
            self.beyond = if left < -1.0 { f64::MAX } else { left.max(0.0) };
            let leg = self.leg(from, world)?;
            passed += 1;
            if passed == count || !leg.turns_within(mover.speed() * world.dt(), mover.position) {
                return Ok(leg);
            }
            from = leg.end();
        }
    }

    fn with_points<R>(
        &self,
        world: &WorldView,
        work: impl FnOnce(&[Vertex]) -> Result<R, End>,
    ) -> Result<R, End> {
        match &self.source {
            Source::Points(points) => work(points),
            Source::Object(handle) => {
                let object = world.get(*handle).ok_or(End::Vanished)?;
                match object.get::<Shape>() {
                    Some(shape) if self.journey != Journey::MoveTo => work(&shape.points),
                    _ => work(&[destination(object)]),
                }
            }
        }
    }
}

/// Where going to an object leads: a route's start, an area's middle, or else under or over the object.
pub(super) fn destination(object: Object<'_>) -> Vertex {
    let points = object.get::<Shape>().map_or(&[][..], |shape| &shape.points);
    match (object.kind(), points.first()) {
        (ObjectKind::Area, Some(first)) => {
            let middle = points
                .iter()
                .map(|point| point.place.at.normal())
                .sum::<DVec3>()
                .normalize_or(DVec3::Z);
            Vertex { place: Geodetic::new(LatLon::from_normal(middle), first.place.alt), ..*first }
        }
        (ObjectKind::Route, Some(first)) => *first,
        (_, first) => Vertex {
            place: object.kinematics().geodetic(),
            has_altitude: first.is_some_and(|first| first.has_altitude),
        },
    }
}

fn length(points: &[Vertex]) -> f64 {
    let chord = |pair: &[Vertex]| pair[0].place.at.normal().distance(pair[1].place.at.normal());
    points.windows(2).map(chord).sum::<f64>() * wgs84::MEAN_RADIUS
}
