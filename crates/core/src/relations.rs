//! The four ways in which one object can belong to another.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_geo::{Angle, DQuat, DVec3, Length};

use crate::{Handle, Kinematics, Object, ObjectRef};

/// A way in which an object can belong to another. In each it has at most one parent, and there are
/// no cycles. The four are independent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Relation {
    /// It is removed with its owner, and may take its owner's colour.
    Ownership,
    /// It keeps its pose relative to its parent.
    Attachment,
    /// It is aboard a carrier, and goes where that goes.
    Embarkation,
    /// It is a member of a unit.
    Echelon,
}

impl Relation {
    /// All four.
    #[doc(hidden)]
    pub const ALL: [Self; 4] =
        [Self::Ownership, Self::Attachment, Self::Embarkation, Self::Echelon];

    /// Whether the parent decides the child's pose.
    pub(crate) fn carries(self) -> bool {
        matches!(self, Self::Attachment | Self::Embarkation)
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A place and an attitude in an object's own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Offset {
    /// Towards the nose.
    pub forward: Length,
    /// To the right.
    pub right: Length,
    /// Towards the roof.
    pub up: Length,
    /// Turned to the right.
    pub heading: Angle,
    /// Nose up.
    pub pitch: Angle,
    /// Right side down.
    pub roll: Angle,
}

impl Offset {
    /// So many metres forward, right and up, and facing the same way.
    pub fn new(forward: f64, right: f64, up: f64) -> Self {
        Self { forward: Length(forward), right: Length(right), up: Length(up), ..Self::default() }
    }

    /// The position and the orientation in body axes: x forward, y right and z down.
    pub fn pose(&self) -> (DVec3, DQuat) {
        let turn = |axis: DVec3, Angle(degrees): Angle| {
            let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
            DQuat::from_vec4((axis * sine).extend(cosine))
        };
        (
            DVec3::new(self.forward.0, self.right.0, -self.up.0),
            turn(DVec3::Z, self.heading) * turn(DVec3::Y, self.pitch) * turn(DVec3::X, self.roll),
        )
    }
}

/// Asks that an object belong to another. It replaces the object's parent in that relation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub(crate) relation: Relation,
    pub(crate) to: ObjectRef,
    pub(crate) offset: Option<Offset>,
    #[serde(default)]
    pub(crate) outlives_owner: bool,
}

impl Link {
    /// In any relation to a parent.
    pub fn new(relation: Relation, to: impl Into<ObjectRef>) -> Self {
        Self { relation, to: to.into(), offset: None, outlives_owner: false }
    }

    /// Owned by an object, and removed with it.
    pub fn owned_by(owner: impl Into<ObjectRef>) -> Self {
        Self::new(Relation::Ownership, owner)
    }

    /// Attached to an object, at the relative pose that it has now.
    pub fn attached_to(parent: impl Into<ObjectRef>) -> Self {
        Self::new(Relation::Attachment, parent)
    }

    /// Aboard an object, at its origin.
    pub fn embarked_on(carrier: impl Into<ObjectRef>) -> Self {
        Self::new(Relation::Embarkation, carrier)
    }

    /// A member of a unit.
    pub fn member_of(unit: impl Into<ObjectRef>) -> Self {
        Self::new(Relation::Echelon, unit)
    }

    /// For attachment and embarkation: at this place on the parent.
    #[must_use]
    pub fn at(self, offset: Offset) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// For ownership: it stays when its owner is removed.
    #[must_use]
    pub fn outlives_owner(self) -> Self {
        Self { outlives_owner: true, ..self }
    }
}

// The links are components, so that they are hashed, saved and shown like any other. Their types
// are private, so that nobody can write one and get past the check for cycles.

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ownership {
    pub owner: Handle,
    pub outlives_owner: bool,
}

/// A pose in a parent's body axes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Mount {
    pub parent: Handle,
    position: DVec3,
    orientation: DQuat,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Attachment(pub Mount);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Embarkation(pub Mount);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Echelon {
    pub id: String,
    pub unit: Option<Handle>,
    /// The user's name for it within its unit.
    pub designation: Option<String>,
    /// Its number within its unit, for when it has no designation.
    pub number: u32,
    /// The last number that it gave a member.
    pub last_member: u32,
    /// The world's echelon version when this last changed.
    pub version: u64,
}

impl Mount {
    pub fn at(parent: Handle, offset: &Offset) -> Self {
        let (position, orientation) = offset.pose();
        Self { parent, position, orientation }
    }

    pub fn as_now(parent: Object<'_>, child: &Kinematics) -> Self {
        let to_body = parent.kinematics().orientation.conjugate();
        let position = to_body * (child.position - parent.position());
        Self { parent: parent.handle(), position, orientation: to_body * child.orientation }
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.orientation.is_finite()
    }

    /// The child's kinematics. Its velocity is the parent's, without the effect of turning.
    #[inline]
    pub fn carried_by(&self, parent: &Kinematics) -> Kinematics {
        let position = parent.position + parent.orientation * self.position;
        Kinematics {
            position,
            velocity: parent.velocity,
            orientation: parent.orientation * self.orientation,
        }
    }
}

impl<'a> Object<'a> {
    /// Its owner, what it is attached to, its carrier or its unit.
    pub fn parent(self, relation: Relation) -> Option<Handle> {
        match relation {
            Relation::Ownership => self.get::<Ownership>().map(|link| link.owner),
            Relation::Attachment => self.get::<Attachment>().map(|link| link.0.parent),
            Relation::Embarkation => self.get::<Embarkation>().map(|link| link.0.parent),
            Relation::Echelon => self.get::<Echelon>()?.unit,
        }
    }

    /// Its place in the tree of units: `2/1/A` is member 2 of unit 1 of unit A. Each level is the
    /// object's designation, or else its number in order of joining, or at the top its name.
    pub fn echelon_id(self) -> &'a str {
        self.get::<Echelon>().map_or(self.name(), |echelon| &echelon.id)
    }

    /// Whether it is attached to another object or aboard one, which then decides its pose.
    pub fn is_carried(self) -> bool {
        self.mount().is_some()
    }

    /// What decides its pose, if anything does. Attachment comes before embarkation.
    pub(crate) fn mount(self) -> Option<&'a Mount> {
        self.get::<Attachment>()
            .map(|link| &link.0)
            .or_else(|| self.get::<Embarkation>().map(|link| &link.0))
    }
}
