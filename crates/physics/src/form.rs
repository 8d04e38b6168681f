//! The solid shapes that bodies are made of, and their geometry.

use serde::{Deserialize, Serialize};
use theatrum_core::{Colour, Object, ObjectKind, Relation, Structure};
use theatrum_geo::{DQuat, DVec3};
use theatrum_models::Profile;

use crate::Pose;
use crate::pose::turn_between;

/// The kind of a DIS entity type that is a munition.
const MUNITION: u16 = 2;

/// A shape about its middle, in metres. A cylinder and a capsule lie along y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Form {
    Box {
        half_size: DVec3,
    },
    Sphere {
        radius: f64,
    },
    Cylinder {
        radius: f64,
        half_length: f64,
    },
    /// Its `half_length` leaves out the round ends.
    Capsule {
        radius: f64,
        half_length: f64,
    },
}

/// One of a body's shapes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Piece {
    /// Its shape.
    pub form: Form,
    /// In its body's axes.
    pub pose: Pose,
    /// Its coefficient of friction.
    pub friction: f64,
    /// What it is drawn in, in place of its object's colour.
    pub colour: Option<Colour>,
}

impl Piece {
    /// What bodies and rays meet of an object that has no body: a building's box, or an upright
    /// cylinder of an entity's profile.
    pub(crate) fn standing_for(object: Object<'_>) -> Option<Self> {
        let (form, height, orientation) = match object.kind() {
            ObjectKind::Static => {
                let Structure { length, width, height, .. } =
                    object.get().copied().unwrap_or_default();
                let half_size = DVec3::new(length.0, width.0, height.0) / 2.0;
                (half_size.min_element() > 0.0).then_some((
                    Form::Box { half_size },
                    height.0,
                    DQuat::IDENTITY,
                ))?
            }
            _ if !object.is_sensed()
                || object.identity().object_type().fields()[0] == MUNITION
                || object.parent(Relation::Embarkation).is_some() =>
            {
                return None;
            }
            _ => {
                let Profile { radius, height, .. } = Profile::of(object);
                let form = Form::Cylinder { radius: radius.0, half_length: height.0 / 2.0 };
                (radius.0.min(height.0) > 0.0)
                    .then(|| (form, height.0, turn_between(DVec3::Y, DVec3::Z)))?
            }
        };
        let pose = Pose { position: DVec3::NEG_Z * height / 2.0, orientation };
        Some(Self { form, pose, friction: 0.8, colour: None })
    }

    /// How far it reaches from its body's origin.
    pub(crate) fn reach(&self) -> f64 {
        self.pose.position.length() + self.form.reach()
    }

    /// How far it reaches along a unit vector in its body's axes.
    pub(crate) fn reach_along(&self, direction: DVec3) -> f64 {
        let own = self.pose.orientation.conjugate() * direction;
        self.pose.position.dot(direction)
            + match self.form {
                Form::Box { half_size } => half_size.dot(own.abs()),
                Form::Sphere { radius } => radius,
                Form::Cylinder { radius, half_length } => {
                    half_length * own.y.abs() + radius * (own.x * own.x + own.z * own.z).sqrt()
                }
                Form::Capsule { radius, half_length } => half_length * own.y.abs() + radius,
            }
    }
}

/// Where a line is within something, in lengths of its direction from its start.
type Span = Option<(f64, f64)>;

impl Form {
    pub(crate) fn reach(&self) -> f64 {
        match *self {
            Self::Box { half_size } => half_size.length(),
            Self::Sphere { radius } => radius,
            Self::Cylinder { radius, half_length } => {
                (radius * radius + half_length * half_length).sqrt()
            }
            Self::Capsule { radius, half_length } => radius + half_length,
        }
    }

    pub(crate) fn volume(&self) -> f64 {
        use std::f64::consts::PI;
        match *self {
            Self::Box { half_size } => 8.0 * half_size.element_product(),
            Self::Sphere { radius } => 4.0 / 3.0 * PI * radius * radius * radius,
            Self::Cylinder { radius, half_length } => 2.0 * PI * radius * radius * half_length,
            Self::Capsule { radius, half_length } => {
                PI * radius * radius * (2.0 * half_length + 4.0 / 3.0 * radius)
            }
        }
    }

    /// Where a whole line enters and leaves it.
    pub(crate) fn span(&self, start: DVec3, way: DVec3) -> Span {
        let slab = |axis: usize, half: f64| {
            if way[axis] == 0.0 {
                return (start[axis].abs() <= half).then_some((f64::NEG_INFINITY, f64::INFINITY));
            }
            let [near, far] = [-half, half].map(|side| (side - start[axis]) / way[axis]);
            Some((near.min(far), near.max(far)))
        };
        let both = |(a, b): (f64, f64), (c, d): (f64, f64)| {
            Some((a.max(c), b.min(d))).filter(|span| span.0 <= span.1)
        };
        let tube =
            |radius, half| both(ball(start.with_y(0.0), way.with_y(0.0), radius)?, slab(1, half)?);
        match *self {
            Self::Box { half_size: half } => {
                both(both(slab(0, half.x)?, slab(1, half.y)?)?, slab(2, half.z)?)
            }
            Self::Sphere { radius } => ball(start, way, radius),
            Self::Cylinder { radius, half_length } => tube(radius, half_length),
            Self::Capsule { radius, half_length } => {
                let ends = [-half_length, half_length]
                    .map(|end| ball(start - DVec3::Y * end, way, radius));
                let spans = ends.into_iter().chain([tube(radius, half_length)]).flatten();
                spans.reduce(|(a, b), (c, d)| (a.min(c), b.max(d)))
            }
        }
    }

    /// The outward normal at a point of its surface.
    pub(crate) fn normal(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Box { half_size } => {
                let axis = (point.abs() - half_size).max_position();
                DVec3::AXES[axis] * point[axis].signum()
            }
            Self::Sphere { .. } => point,
            Self::Cylinder { radius, half_length } => {
                let is_on_end = point.y.abs() - half_length > point.with_y(0.0).length() - radius;
                if is_on_end { DVec3::Y * point.y } else { point.with_y(0.0) }
            }
            Self::Capsule { half_length, .. } => {
                point - DVec3::Y * point.y.clamp(-half_length, half_length)
            }
        }
        .normalize_or_zero()
    }
}

#[inline]
fn ball(start: DVec3, way: DVec3, radius: f64) -> Span {
    let square = way.length_squared();
    if square < 1e-24 {
        return (start.length() <= radius).then_some((f64::NEG_INFINITY, f64::INFINITY));
    }
    let middle = -start.dot(way) / square;
    let half = (radius * radius - (start + way * middle).length_squared()) / square;
    (half >= 0.0).then(|| (middle - half.sqrt(), middle + half.sqrt()))
}

#[cfg(test)]
mod tests {
    use rapier3d_f64::parry::query::Ray;
    use theatrum_core::{Random, Uuid};

    use super::*;
    use crate::solver::{shape_of, theirs};

    #[test]
    fn rays_volumes_and_reaches_agree_with_parry() {
        let (mut random, mut hits) = (Random::new(1, Uuid::nil(), 0, "forms"), 0);
        for round in 0..4000 {
            let (radius, half_length) = (random.between(0.1, 1.0), random.between(0.1, 1.0));
            let form = [
                Form::Box { half_size: DVec3::new(radius, half_length, 0.4) },
                Form::Sphere { radius },
                Form::Cylinder { radius, half_length },
                Form::Capsule { radius, half_length },
            ][round % 4];
            let mut any = || DVec3::new(random.normal(), random.normal(), random.normal());
            let (start, shape) = (any().normalize() * 3.0, shape_of(form));
            let way = (any() * 0.5 - start).normalize();
            assert!((form.volume() / shape.mass_properties(1.0).mass() - 1.0).abs() < 1e-9);
            let furthest = shape.as_support_map().unwrap().local_support_point(theirs(way));
            let piece = Piece { form, pose: Pose::default(), friction: 0.0, colour: None };
            assert!((piece.reach_along(way) - furthest.dot(theirs(way))).abs() < 1e-9);

            let truth = shape.cast_local_ray_and_get_normal(
                &Ray::new(theirs(start), theirs(way)),
                9.0,
                true,
            );
            assert_eq!(form.span(start, way).is_some(), truth.is_some(), "{form:?}");
            if let Some(((enters, _), truth)) = form.span(start, way).zip(truth) {
                assert!((enters - truth.time_of_impact).abs() < 1e-5, "{form:?}");
                assert!(
                    theirs(form.normal(start + way * enters)).dot(truth.normal) > 0.999,
                    "{form:?}"
                );
                hits += 1;
            }
        }
        assert!((1000..3500).contains(&hits));
    }
}
