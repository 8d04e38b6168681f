//! The request that creates an object.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_geo::{Angle, Attitude, Position, Speed};
use uuid::Uuid;

use crate::value::{self, Table, Value};
use crate::{Force, Link, NewPlan, ObjectRef, ObjectType, Offset, Relation};

/// Asks for an object. As data, it has the keys of a scenario's `[[entity]]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewObject {
    /// The name by which plans, tracks and events know it.
    #[serde(default)]
    pub(crate) name: String,
    /// Any text, which the inspector shows.
    pub(crate) description: Option<String>,
    /// A definition's path, or a DIS entity type.
    #[serde(rename = "type")]
    pub(crate) type_or_path: String,
    /// Its side.
    #[serde(default)]
    pub(crate) force: Force,
    /// Where it starts.
    pub(crate) at: Option<Position>,
    /// Clockwise from north.
    pub(crate) heading: Option<Angle>,
    /// Nose up.
    #[serde(default)]
    pub(crate) pitch: Angle,
    /// Right side down.
    #[serde(default)]
    pub(crate) roll: Angle,
    /// Along its nose.
    pub(crate) speed: Option<Speed>,
    /// In place of `speed`.
    pub(crate) velocity: Option<Velocity>,
    /// Whether a person is to control it.
    #[serde(default)]
    pub(crate) player: bool,
    /// What it is to do.
    #[schemars(with = "Option<Value>")]
    pub(crate) plan: Option<NewPlan>,
    /// Overrides of its definition.
    #[serde(default)]
    pub(crate) set: Table,
    /// The line of a route, or the outline of an area.
    #[serde(default)]
    pub(crate) points: Vec<Position>,
    /// Outlines within an area that are no part of it.
    #[serde(default)]
    pub(crate) holes: Vec<Vec<Position>>,
    /// In place of the one that is derived from its name.
    #[schemars(with = "Option<String>")]
    pub(crate) uuid: Option<Uuid>,
    /// Whether connected simulations may see it.
    #[serde(default = "published")]
    pub(crate) publish: bool,
    /// The object with which it is removed.
    #[schemars(with = "Option<String>")]
    pub(crate) owner: Option<ObjectRef>,
    /// Whether it stays when its owner is removed.
    #[serde(default)]
    pub(crate) outlives_owner: bool,
    /// The object that it is fixed to.
    #[schemars(with = "Option<String>")]
    pub(crate) attached_to: Option<ObjectRef>,
    /// The object that it is aboard.
    #[schemars(with = "Option<String>")]
    pub(crate) embarked_on: Option<ObjectRef>,
    /// Its place on what it is attached to or aboard.
    pub(crate) offset: Option<Offset>,
    /// Its unit.
    #[schemars(with = "Option<String>")]
    pub(crate) parent: Option<ObjectRef>,
    /// Stands for its number in an echelon id.
    pub(crate) designation: Option<String>,
}

/// Motion against the local horizon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Velocity {
    /// Eastwards.
    pub east: Speed,
    /// Northwards.
    pub north: Speed,
    /// Upwards.
    pub up: Speed,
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
            description: None,
            type_or_path: type_or_path.to_string(),
            force: Force::default(),
            at: None,
            heading: None,
            pitch: Angle::default(),
            roll: Angle::default(),
            speed: None,
            velocity: None,
            player: false,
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
        Self { heading: Some(Angle(degrees)), ..self }
    }

    /// Its heading, pitch and roll. A mover on the surface takes the last two from the ground.
    #[must_use]
    pub fn attitude(self, attitude: Attitude) -> Self {
        Self { pitch: Angle(attitude.pitch), roll: Angle(attitude.roll), ..self }
            .heading(attitude.heading)
    }

    /// Its velocity in metres a second, in place of a speed. Without a heading it faces that way.
    #[must_use]
    pub fn velocity(self, east: f64, north: f64, up: f64) -> Self {
        let velocity = Velocity { east: Speed(east), north: Speed(north), up: Speed(up) };
        Self { velocity: Some(velocity), ..self }
    }

    /// Whether a person is to control it. That gives it the [`Player`](crate::Player) component.
    #[must_use]
    pub fn player(self, player: bool) -> Self {
        Self { player, ..self }
    }

    /// The side that it asks for.
    #[doc(hidden)]
    pub fn requested_force(&self) -> Force {
        self.force
    }

    /// The metres a second that it is to start at, if it says.
    pub(crate) fn starting_speed(&self) -> Option<f64> {
        let length = |Velocity { east, north, up }| libm::hypot(libm::hypot(east.0, north.0), up.0);
        self.velocity.map(length).or(self.speed.map(|speed| speed.0))
    }

    /// How fast it is moving along its heading, in metres a second.
    #[must_use]
    pub fn speed(self, speed: f64) -> Self {
        Self { speed: Some(Speed(speed)), ..self }
    }

    /// Its plan: a list of steps as a scenario writes them.
    #[must_use]
    pub fn plan(self, steps: Value) -> Self {
        Self { plan: Some(NewPlan(steps)), ..self }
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
