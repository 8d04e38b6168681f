//! What makes an object solid.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use theatrum_core::{Colour, Fault, Object, ObjectKind, Offset, Relation};
use theatrum_geo::{DVec3, Length, TurnRate};
use theatrum_models::checks::{at_most, not_negative, positive};

use crate::pose::{Axis, turn_between};
use crate::{Form, Piece, Pose};

/// Metres from its origin. Bodies that are twice this far apart may be simulated apart.
pub(crate) const MOST_REACH: f64 = 250.0;
const SMALLEST: f64 = 1e-4;
const MOST_SHAPES: usize = 256;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Motion {
    /// Gravity, contacts, joints and forces.
    #[default]
    Dynamic,
    /// Its behaviours, or else its velocity and its spin. It pushes, and is not pushed.
    Kinematic,
    /// Nothing.
    Static,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "BodyShapeKind")]
enum Kind {
    Box,
    Sphere,
    Cylinder,
    Capsule,
}

/// Declares a struct that starts with the keys of one shape. Flattening would hide unknown keys.
macro_rules! with_shape {
    ($(#[$about:meta])* struct $name:ident { $($rest:tt)* }) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        $(#[$about])*
        struct $name {
            /// What shape it has, about its middle.
            #[serde(skip_serializing_if = "Option::is_none")]
            shape: Option<Kind>,
            /// A box's size forwards, or the whole of a cylinder or a capsule along its axis.
            #[serde(skip_serializing_if = "Option::is_none")]
            length: Option<Length>,
            /// A box's size across.
            #[serde(skip_serializing_if = "Option::is_none")]
            width: Option<Length>,
            /// A box's size upwards. A cylinder or a capsule takes it in place of `length`.
            #[serde(skip_serializing_if = "Option::is_none")]
            height: Option<Length>,
            /// Of a sphere, a cylinder or a capsule.
            #[serde(skip_serializing_if = "Option::is_none")]
            radius: Option<Length>,
            /// Of a cylinder or a capsule: up by default.
            #[serde(skip_serializing_if = "Option::is_none")]
            axis: Option<Axis>,
            /// Where the shape's middle is on the object.
            #[serde(skip_serializing_if = "Option::is_none")]
            offset: Option<Offset>,
            /// Its coefficient: 0.6 by default. The lesser of two that touch counts.
            #[serde(skip_serializing_if = "Option::is_none")]
            friction: Option<f64>,
            $($rest)*
        }
    };
}

with_shape! {
    #[schemars(rename = "BodyShape")]
    struct Shape {
        /// What it is drawn in, in place of its object's colour.
        #[serde(skip_serializing_if = "Option::is_none")]
        colour: Option<Colour>,
    }
}

with_shape! {
    #[schemars(rename = "Body")]
    struct Written {
        /// More shapes, which make it a compound.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        shapes: Vec<Shape>,
        /// What moves it.
        #[serde(default)]
        motion: Motion,
        /// Kilograms, spread evenly through its shapes: 1 by default.
        #[serde(skip_serializing_if = "Option::is_none")]
        mass: Option<f64>,
        /// The share of its speed that it keeps in a blow, from 0 to 1. The greater of two counts.
        #[serde(default)]
        bounce: f64,
        /// The share of its velocity and its spin that it loses in a second.
        #[serde(default)]
        drag: f64,
        /// The fewest physics steps in a second that it and its neighbours get: 100 by default.
        #[serde(skip_serializing_if = "Option::is_none")]
        rate: Option<f64>,
        /// Whether it reports `touched` and `separated`. All do by default but an assembly's parts.
        #[serde(skip_serializing_if = "Option::is_none")]
        events: Option<bool>,
    }
}

/// The component that makes an object solid. It is made from data, and is cheap to clone.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(with = "Written")]
pub struct Body(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    written: Written,
    pieces: Vec<Piece>,
    reach: f64,
}

impl Body {
    fn of(written: Written) -> Result<Self, Fault> {
        let Written { shape, length, width, height, radius, axis, offset, friction, .. } = written;
        let own =
            Shape { shape, length, width, height, radius, axis, offset, friction, colour: None };
        let (mass, rate) = (written.mass.unwrap_or(1.0), written.rate.unwrap_or(100.0));
        positive(&[("mass", mass), ("rate", rate)])?;
        not_negative(&[
            ("bounce", written.bounce),
            ("drag", written.drag),
            ("friction", friction.unwrap_or(0.0)),
        ])?;
        at_most("bounce", written.bounce, 1.0, "1")?;
        at_most("rate", rate, 10_000.0, "10000")?;
        let has_own = written.shapes.is_empty() || own != Shape { friction, ..Shape::default() };
        let count = written.shapes.len() + usize::from(has_own);
        if count > MOST_SHAPES {
            let with_own = if has_own { ", with the body's own," } else { "" };
            let cause = format!("{count} shapes{with_own} are past the limit of {MOST_SHAPES}");
            return Err(Fault::new(cause, "split it into several bodies").under("shapes"));
        }

        let mut pieces = Vec::from_iter(has_own.then(|| own.piece(friction)).transpose()?);
        for (index, shape) in written.shapes.iter().enumerate() {
            pieces.push(shape.piece(friction).map_err(|fault| fault.under(index).under("shapes"))?);
        }
        let reach = pieces.iter().map(Piece::reach).fold(0.0, f64::max);
        Ok(Self(Arc::new(Checked { written, pieces, reach })))
    }

    /// What moves it.
    pub fn motion(&self) -> Motion {
        self.0.written.motion
    }

    /// The same, moved by something else.
    #[must_use]
    pub fn with_motion(&self, motion: Motion) -> Self {
        Self::of(Written { motion, ..self.0.written.clone() }).expect("any motion is possible")
    }

    /// Kilograms.
    pub fn mass(&self) -> f64 {
        self.0.written.mass.unwrap_or(1.0)
    }

    /// Its shapes.
    #[doc(hidden)]
    pub fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    /// The metres from its origin within which it lies.
    pub fn reach(&self) -> f64 {
        self.0.reach
    }

    /// How far it reaches along a unit vector, if it has this pose.
    pub(crate) fn reach_along(&self, pose: Pose, direction: DVec3) -> f64 {
        let own = pose.orientation.conjugate() * direction;
        let reaches = self.pieces().iter().map(|piece| piece.reach_along(own));
        pose.position.dot(direction) + reaches.fold(f64::NEG_INFINITY, f64::max)
    }

    pub(crate) fn bounce(&self) -> f64 {
        self.0.written.bounce
    }

    pub(crate) fn drag(&self) -> f64 {
        self.0.written.drag
    }

    pub(crate) fn rate(&self) -> f64 {
        self.0.written.rate.unwrap_or(100.0)
    }

    pub(crate) fn has_events(&self, object: Object<'_>) -> bool {
        self.0.written.events.unwrap_or_else(|| owner_of_part(object).is_none())
    }

    /// Whether the solver moves it here.
    #[inline]
    pub(crate) fn is_simulated(&self, object: Object<'_>) -> bool {
        self.motion() == Motion::Dynamic && !object.identity().is_remote() && !object.is_carried()
    }

    /// Tells whether another is equal, and makes the next comparison quick.
    #[inline]
    pub(crate) fn follows(&mut self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.written == other.0.written).then(|| self.clone_from(other)).is_some()
    }
}

/// Refuses a place for a part or a joint that is too far from its object.
pub(crate) fn check_near(key: &str, offset: Offset) -> Result<(), Fault> {
    at_most(key, offset.pose().0.length(), MOST_REACH, "250 m")
}

/// The object whose part this is.
#[inline]
pub(crate) fn owner_of_part(object: Object<'_>) -> Option<theatrum_core::Handle> {
    object.parent(Relation::Ownership).filter(|_| object.kind() == ObjectKind::Body)
}

impl Shape {
    fn piece(&self, usual_friction: Option<f64>) -> Result<Piece, Fault> {
        let missing = || {
            Fault::missing(
                "shape",
                "write shape = \"box\", \"sphere\", \"cylinder\" or \"capsule\"",
            )
        };
        let kind = self.shape.ok_or_else(missing)?;
        let along = if self.height.is_some() { "height" } else { "length" };
        let wanted: &[&str] = match kind {
            Kind::Box => &["length", "width", "height"],
            Kind::Sphere => &["radius"],
            Kind::Cylinder | Kind::Capsule => &["radius", along],
        };
        let given = [
            ("radius", self.radius),
            ("length", self.length),
            ("width", self.width),
            ("height", self.height),
        ];
        let (mut sizes, name) = (Vec::new(), format!("{kind:?}").to_lowercase());
        let remedy = format!("give a {name} its {}", wanted.join(", "));
        for (key, size) in given {
            match (size, wanted.contains(&key)) {
                (Some(Length(size)), true) if size >= SMALLEST => sizes.push(size),
                (Some(Length(size)), true) => {
                    let cause = format!("a {name} cannot have a {key} of {size} m");
                    return Err(Fault::new(cause, "write a size of 0.1 mm or more").under(key));
                }
                (Some(_), false) => {
                    return Err(Fault::new(format!("this {name} has no use for `{key}`"), remedy)
                        .under(key));
                }
                (None, true) => return Err(Fault::missing(key, remedy)),
                (None, false) => {}
            }
        }
        let mut pose = Pose::from(self.offset.unwrap_or_default());
        let form = match kind {
            Kind::Box => Form::Box { half_size: DVec3::from_slice(&sizes) / 2.0 },
            Kind::Sphere => Form::Sphere { radius: sizes[0] },
            Kind::Cylinder => Form::Cylinder { radius: sizes[0], half_length: sizes[1] / 2.0 },
            Kind::Capsule if sizes[1] > 2.0 * sizes[0] => {
                Form::Capsule { radius: sizes[0], half_length: sizes[1] / 2.0 - sizes[0] }
            }
            Kind::Capsule => {
                let remedy =
                    "give its whole length with both round ends, which is over twice its radius";
                return Err(Fault::new("this capsule is too short", remedy).under(along));
            }
        };
        if matches!(kind, Kind::Cylinder | Kind::Capsule) {
            pose.orientation *= turn_between(DVec3::Y, self.axis.unwrap_or_default().vector());
        }
        let friction = self.friction.or(usual_friction).unwrap_or(0.6);
        not_negative(&[("friction", friction)])?;
        let piece = Piece { form, pose, friction, colour: self.colour };
        let cause = || {
            // Rounding must not bring it within the limit.
            let rounded = (piece.reach() * 1e3).round() / 1e3;
            let reach = if rounded > MOST_REACH { rounded } else { piece.reach() };
            format!("this reaches {reach} m from its origin, and the limit is {MOST_REACH} m")
        };
        (piece.reach() <= MOST_REACH)
            .then_some(piece)
            .ok_or_else(|| Fault::new(cause(), "split it into several bodies"))
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::of(Written::deserialize(deserializer)?).map_err(Fault::into_serde)
    }
}

/// How fast a body turns about its own axes, in degrees a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Spin {
    /// Right side down.
    pub roll: TurnRate,
    /// Nose up.
    pub pitch: TurnRate,
    /// Nose to the right.
    pub yaw: TurnRate,
}

impl Spin {
    /// An object's, which is none if it lacks the component.
    #[inline]
    pub fn of(object: Object<'_>) -> Self {
        object.get().copied().unwrap_or_default()
    }

    /// Radians a second in body axes.
    #[inline]
    pub(crate) fn radians(self) -> DVec3 {
        DVec3::new(self.roll.0, self.pitch.0, self.yaw.0).map(f64::to_radians)
    }

    #[inline]
    pub(crate) fn from_radians(radians: DVec3) -> Self {
        let [roll, pitch, yaw] = radians.to_array().map(|rate| TurnRate(rate.to_degrees()));
        Self { roll, pitch, yaw }
    }
}
