//! The request that creates an object.

use serde::{Deserialize, Serialize};
use theatrum_geo::{Angle, Position, Speed};
use uuid::Uuid;

use crate::value::{self, Table, Value};
use crate::{Force, Link, ObjectRef, ObjectType, Offset, Relation};

/// Asks for an object. As data, it has the keys of a scenario's `[[entity]]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewObject {
    #[serde(default)]
    pub(crate) name: String,
    #[serde(rename = "type")]
    pub(crate) type_or_path: String,
    #[serde(default)]
    pub(crate) force: Force,
    pub(crate) at: Option<Position>,
    #[serde(default)]
    pub(crate) heading: Angle,
    pub(crate) speed: Option<Speed>,
    pub(crate) plan: Option<Value>,
    #[serde(default)]
    pub(crate) set: Table,
    #[serde(default)]
    pub(crate) points: Vec<Position>,
    #[serde(default)]
    pub(crate) holes: Vec<Vec<Position>>,
    pub(crate) uuid: Option<Uuid>,
    #[serde(default = "published")]
    pub(crate) publish: bool,
    pub(crate) owner: Option<ObjectRef>,
    #[serde(default)]
    pub(crate) outlives_owner: bool,
    pub(crate) attached_to: Option<ObjectRef>,
    pub(crate) embarked_on: Option<ObjectRef>,
    pub(crate) offset: Option<Offset>,
    pub(crate) parent: Option<ObjectRef>,
    pub(crate) designation: Option<String>,
}

fn published() -> bool {
    true
}

impl NewObject {
    /// An object from a definition's path (`sim:vehicles.ground.truck`), or from an entity type
    /// (`1:1:0:7:0:0:0`), which selects the definition that matches it best.
    pub fn new(type_or_path: impl ToString) -> Self {
        Self {
            name: String::new(),
            type_or_path: type_or_path.to_string(),
            force: Force::default(),
            at: None,
            heading: Angle::default(),
            speed: None,
            plan: None,
            set: Table::new(),
            points: Vec::new(),
            holes: Vec::new(),
            uuid: None,
            publish: published(),
            owner: None,
            outlives_owner: false,
            attached_to: None,
            embarked_on: None,
            offset: None,
            parent: None,
            designation: None,
        }
    }

    /// A named point.
    pub fn waypoint(at: impl Into<Position>) -> Self {
        Self::new(ObjectType::WAYPOINT).at(at)
    }

    /// A line through two or more points.
    pub fn route<P: Into<Position>>(points: impl IntoIterator<Item = P>) -> Self {
        Self::new(ObjectType::ROUTE).points(points)
    }

    /// A piece of ground within three or more points.
    pub fn area<P: Into<Position>>(points: impl IntoIterator<Item = P>) -> Self {
        Self::new(ObjectType::AREA).points(points)
    }

    /// Its name. Without one it is named after its definition and numbered.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Its side.
    #[must_use]
    pub fn force(self, force: Force) -> Self {
        Self { force, ..self }
    }

    /// Where it starts.
    #[must_use]
    pub fn at(self, at: impl Into<Position>) -> Self {
        Self { at: Some(at.into()), ..self }
    }

    /// The vertices of a route or an area.
    #[must_use]
    pub fn points<P: Into<Position>>(self, points: impl IntoIterator<Item = P>) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), ..self }
    }

    /// Cuts a hole in an area.
    #[must_use]
    pub fn hole<P: Into<Position>>(mut self, points: impl IntoIterator<Item = P>) -> Self {
        self.holes.push(points.into_iter().map(Into::into).collect());
        self
    }

    /// Which way it faces, in degrees clockwise from north.
    #[must_use]
    pub fn heading(self, degrees: f64) -> Self {
        Self { heading: Angle(degrees), ..self }
    }

    /// How fast it is moving along its heading, in metres a second.
    #[must_use]
    pub fn speed(self, speed: f64) -> Self {
        Self { speed: Some(Speed(speed)), ..self }
    }

    /// Its plan: a list of steps as a scenario writes them.
    #[must_use]
    pub fn plan(self, steps: Value) -> Self {
        Self { plan: Some(steps), ..self }
    }

    /// Overrides one value of the definition, by a dotted key such as `sensors.eyes.range`.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        value::merge(&mut self.set, &Table::from_iter([(key.to_owned(), value.into())]));
        self
    }

    /// Makes it belong to another object from the start. One that is attached or embarked needs no position.
    #[must_use]
    pub fn link(self, link: Link) -> Self {
        let (to, offset) = (Some(link.to), link.offset.or(self.offset));
        match link.relation {
            Relation::Ownership => Self { owner: to, outlives_owner: link.outlives_owner, ..self },
            Relation::Attachment => Self { attached_to: to, offset, ..self },
            // The offset is the attachment's, since that decides the pose.
            Relation::Embarkation if self.attached_to.is_some() => Self { embarked_on: to, ..self },
            Relation::Embarkation => Self { embarked_on: to, offset, ..self },
            Relation::Echelon => Self { parent: to, ..self },
        }
    }

    /// Its own part of its [echelon id](crate::Object::echelon_id), such as `A`.
    #[must_use]
    pub fn designation(self, designation: impl Into<String>) -> Self {
        Self { designation: Some(designation.into()), ..self }
    }

    /// Its UUID. Without one it gets one that is the same on every run.
    #[must_use]
    pub fn uuid(self, uuid: Uuid) -> Self {
        Self { uuid: Some(uuid), ..self }
    }

    /// Whether other simulators may see it. They may by default.
    #[must_use]
    pub fn publish(self, publish: bool) -> Self {
        Self { publish, ..self }
    }
}
