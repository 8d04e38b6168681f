//! Tasks that lay out a line of their own: a circle round something, and lanes across an area.

use std::f64::consts::TAU;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use theatrum_core::{Shape, Tick, Vertex};
use theatrum_geo::{DVec3, Geodetic, normal_at, wgs84};

use super::travel::{Journey, Travel};
use super::{Step, require_mobile};
use crate::Reason;
use crate::movement::{Airworthy, Limits};
use crate::navigation::Plane;
use crate::planning::{Place, Target};
use crate::sensing::Reach;

const CIRCLE_POINTS: u32 = 24;
/// Lanes are laid further apart rather than have more points than this.
const MOST_POINTS: f64 = 4000.0;

/// How a pattern is flown or driven.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Manner {
    /// Above sea level.
    pub altitude: Option<f64>,
    pub speed: Option<f64>,
}

impl Manner {
    fn vertex(&self, plane: &Plane, point: DVec2) -> Vertex {
        Vertex {
            place: Geodetic::new(plane.place(point), self.altitude.unwrap_or_default()),
            has_altitude: self.altitude.is_some(),
        }
    }

    /// The radius of the tightest turn that an aircraft makes at this speed. Others can slow down.
    fn turn_radius(&self, object: &Tick<'_>) -> f64 {
        let limits = object.scratch::<Limits>().filter(|_| object.scratch::<Airworthy>().is_some());
        limits.map_or(0.0, |limits| {
            limits.turn_radius(
                self.speed.unwrap_or(limits.usual_speed).clamp(limits.min_speed, limits.max_speed),
            )
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Orbit {
    pub(super) around: Option<Place>,
    pub(super) radius: Option<f64>,
    pub(super) is_clockwise: bool,
    pub(super) manner: Manner,
    /// With the centre that it was laid round.
    pub(super) circle: Option<(DVec3, Travel)>,
}

impl Orbit {
    pub fn describe(&self) -> String {
        format!("Orbiting {}", self.around.as_ref().map_or("a position", Place::words))
    }

    pub fn set_aside(&mut self) {
        self.circle = None;
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        require_mobile(object)?;
        let me = object.me().kinematics();
        let around = self
            .around
            .get_or_insert_with(|| Place::At(Vertex { place: me.geodetic(), has_altitude: false }))
            .vertex(object)?;
        if let (Some(radius), None, Some(limits)) =
            (self.radius, self.manner.speed, object.scratch::<Limits>())
        {
            // It slows to keep to a small circle, if it is free to.
            let share = radius / (1.2 * self.manner.turn_radius(object));
            self.manner.speed =
                (share < 1.0).then(|| (limits.usual_speed * share).max(limits.min_speed));
        }
        let (centre, tightest) = (around.place.at.normal(), self.manner.turn_radius(object));
        let radius = self.radius.unwrap_or((2.0 * tightest).max(100.0)).max(1.2 * tightest);
        object.sleep_for(2.0);
        if self
            .circle
            .as_ref()
            .is_none_or(|(laid, _)| laid.distance(centre) * wgs84::MEAN_RADIUS > 0.1 * radius)
        {
            let manner = Manner {
                altitude: self.manner.altitude.or(around.has_altitude.then_some(around.place.alt)),
                ..self.manner
            };
            let (plane, sense) = (Plane::at(centre), if self.is_clockwise { 1.0 } else { -1.0 });
            let from = plane.point(normal_at(me.position));
            // It joins along a tangent, a little ahead.
            let first =
                libm::atan2(from.x, from.y) + sense * libm::acos((radius / from.length()).min(0.9));
            let point = |index: u32| {
                DVec2::from(libm::sincos(
                    first + sense * TAU * f64::from(index) / f64::from(CIRCLE_POINTS),
                )) * radius
            };
            let points = (0..CIRCLE_POINTS)
                .map(|index| manner.vertex(&plane, point(index)).into())
                .collect();
            self.circle = Some((centre, Travel::through(Journey::Rounds, points, manner.speed)));
        }
        self.circle.as_mut().map_or(Ok(false), |(_, travel)| travel.step(object))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Search {
    pub(super) area: Target,
    pub(super) spacing: Option<f64>,
    pub(super) manner: Manner,
    pub(super) first_point: u32,
    pub(super) lanes: Option<Travel>,
}

impl Search {
    pub fn describe(&self) -> String {
        format!("Searching {}", self.area.name)
    }

    pub fn set_aside(&mut self) {
        self.lanes.iter_mut().for_each(Travel::set_aside);
    }

    pub fn point(&self) -> u32 {
        self.lanes.as_ref().map_or(self.first_point, Travel::point)
    }

    pub fn skip_to(&mut self, point: u32) {
        self.first_point = point;
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        require_mobile(object)?;
        if self.lanes.is_none() {
            let mut lanes = Travel::through(
                Journey::Sweep,
                self.lay_out(object)?.into_iter().map(Into::into).collect(),
                self.manner.speed,
            );
            lanes.skip_to(self.first_point);
            self.lanes = Some(lanes);
        }
        self.lanes.as_mut().map_or(Ok(false), |lanes| lanes.step(object))
    }

    /// Lanes along the area's longest side, to and fro, starting from that side.
    fn lay_out(&mut self, object: &Tick<'_>) -> Result<Vec<Vertex>, Reason> {
        let shape =
            self.area.object(object.world())?.get::<Shape>().ok_or("that is not an area")?;
        let plane = Plane::at(
            shape
                .points
                .iter()
                .map(|point| point.place.at.normal())
                .sum::<DVec3>()
                .normalize_or(DVec3::Z),
        );
        let outline = plane.points(&shape.points);
        let longest =
            Plane::edges(&outline).max_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)));
        let mut along = longest.map_or(DVec2::X, |(a, b)| (b - a).normalize_or(DVec2::X));
        // The side nearest to the searcher comes first.
        let from = plane.point(normal_at(object.me().position()));
        along *= if along.perp_dot(from) > 0.0 { -1.0 } else { 1.0 };
        let turned = |ring: &Vec<Vertex>| {
            plane
                .points(ring)
                .into_iter()
                .map(|point| DVec2::new(point.dot(along), along.perp_dot(point)))
                .collect()
        };
        let rings: Vec<Vec<DVec2>> =
            std::iter::once(&shape.points).chain(&shape.holes).map(turned).collect();
        let (low, high) = rings[0].iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), point| {
            (low.min(*point), high.max(*point))
        });

        let reach = object.scratch::<Reach>().and_then(|reach| reach.0).unwrap_or(500.0);
        let size = high - low;
        let spacing = self
            .spacing
            .unwrap_or((reach / 2.0).min(size.y / 2.0))
            .max((size.x * size.y / MOST_POINTS).sqrt())
            .max(size.max_element() / MOST_POINTS)
            .max(0.1);
        let (count, flies) =
            ((size.y / spacing).ceil().max(1.0), object.scratch::<Airworthy>().is_some());
        let mut points = Vec::new();
        for lane in 0..count as u32 {
            let north = low.y + size.y * (f64::from(lane) + 0.5) / count;
            let mut crossings: Vec<f64> = Plane::crossings(&rings, north).collect();
            crossings.sort_by(f64::total_cmp);
            let mut easts = Vec::new();
            for [start, end] in crossings.as_chunks().0 {
                // On the surface there are points all along, so that one that is barred loses little of its lane.
                let steps = if flies { 1.0 } else { ((end - start) / spacing).ceil().max(1.0) };
                // An aircraft turns early, which is inset enough.
                let inset = if flies { 0.0 } else { (spacing / 2.0).min((end - start) / 4.0) };
                easts.extend((0..=steps as u32).map(|step| {
                    start + inset + (end - start - 2.0 * inset) * f64::from(step) / steps
                }));
            }
            if (lane % 2 == 1) != (from.dot(along) > 0.0) {
                easts.reverse();
            }
            points.extend(
                easts
                    .into_iter()
                    .map(|east| self.manner.vertex(&plane, along * east + along.perp() * north)),
            );
        }
        Some(points)
            .filter(|points| !points.is_empty())
            .ok_or_else(|| format!("{} has no inside", self.area.name).into())
    }
}
