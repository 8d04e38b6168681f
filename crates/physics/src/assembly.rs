//! The part that sets a body on the ground, and builds its parts and its joints.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::value::{Table, json};
use theatrum_core::{
    Behaviour, Fault, Handle, Init, Kinematics, Link, Message, NewObject, Offset, Placed, Reply,
    Tick, WorldView,
};
use theatrum_geo::{DVec3, LocalFrame, Position};

use crate::joint::{Joint, motor_names};
use crate::named::{Named, unless_false};
use crate::pose::{turn_between, turn_by};
use crate::{Body, Joints, Motion, Motors, Pose, Spin};

const MOST_PARTS: usize = 256;

/// The objects that an assembly owns, by the names that its definition gives them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parts {
    /// Each with its pose on its owner when it was built.
    pub(crate) all: Named<(Handle, Pose)>,
    /// Whether its owner has been put somewhere, and the solver has yet to bring them.
    pub(crate) are_left_behind: bool,
}

impl Parts {
    /// The part of this name. It may have been removed since.
    pub fn get(&self, name: &str) -> Option<Handle> {
        self.all.get(name).map(|(part, _)| *part)
    }
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "AssemblyPart")]
struct Part {
    /// Its definition: `sim:base.part` by default.
    #[serde(rename = "type")]
    definition: Option<String>,
    /// Where it starts, on the object that owns it.
    #[serde(default)]
    offset: Offset,
    /// Its body, unless its definition has one.
    body: Option<Body>,
    /// Overrides of its definition.
    #[serde(default)]
    set: Table,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Settings {
    /// Other bodies that it owns, by name.
    #[serde(default, deserialize_with = "unless_false")]
    parts: Named<Part>,
    /// Its joints, by name.
    #[serde(default, deserialize_with = "unless_false")]
    joints: Named<Joint>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Assembly {
    is_placed: bool,
}

impl Behaviour for Assembly {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        if settings.parts.iter().count() > MOST_PARTS {
            let cause = format!("these parts are past the limit of {MOST_PARTS}");
            return Err(Fault::new(cause, "join several assemblies").under("parts"));
        }
        settings.parts.iter().try_for_each(|(name, part)| {
            part.check().map_err(|fault| fault.under(name).under("parts"))
        })?;
        settings.joints.iter().try_for_each(|(name, joint)| {
            let checked = joint.check(|part| settings.parts.find("part", part).map(drop));
            checked.map_err(|fault| fault.under(name).under("joints"))
        })
    }

    fn init(&mut self, settings: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        let has_parts = settings.parts.iter().count() + settings.joints.iter().count() > 0;
        let Some(body) = object.me().get::<Body>().cloned() else {
            let no_body =
                Fault::new("it has no body", "add `components.body`, with a `shape` and its size");
            object.warn(format!("is not solid: {no_body}"));
            return if has_parts { Err(no_body) } else { Ok(()) };
        };
        if !object.is_carried() {
            *object.kinematics_mut() =
                settings.set_down(&body, object.me().kinematics(), object.world());
        }
        let spin = object.require::<Spin>()?.radians();
        let mut parts = Parts::default();
        for (name, part) in settings.parts.iter() {
            part.definition
                .iter()
                .try_for_each(|path| object.world().find_definition(path).map(drop))?;
            let unsolid =
                || Fault::new(format!("its part {name:?} has no body"), "give that a `body`");
            part.body(object.world()).ok_or_else(unsolid)?;
            let request = part.request(name, spin, object);
            parts.all.set(name, (object.create(request), part.offset.into()));
        }
        if has_parts {
            let motors = object.require::<Motors>()?;
            for (name, joint) in settings.joints.iter() {
                let unset = motor_names(name, joint.kind)
                    .into_iter()
                    .filter(|name| motors.get(name).is_none());
                unset.collect::<Vec<_>>().iter().for_each(|name| motors.set(name, joint.motor));
            }
            *object.require()? = Joints(Arc::new(settings.joints.clone()));
            *object.require()? = parts;
        }
        object.on_physics();
        object.wake_on_change::<Body>()
    }

    fn receive(&mut self, _: &Settings, message: &Message<'_>) -> Result<Reply, Fault> {
        self.is_placed |= message.body::<Placed>().is_some();
        Ok(if self.is_placed { Reply::Taken } else { Reply::Ignored })
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        let Some(body) = object.me().get::<Body>() else { return object.sleep() };
        let latest = *object.latest::<Kinematics>().expect("every object has kinematics");
        if std::mem::take(&mut self.is_placed) {
            *object.write_kinematics() = settings.set_down(body, &latest, object.world());
            object.write::<Parts>().into_iter().for_each(|parts| parts.are_left_behind = true);
        }
        if body.motion() != Motion::Kinematic {
            object.sleep();
        }
    }

    /// A kinematic body that nothing else has moved goes on as it is going.
    fn before_physics(&mut self, _: &Settings, object: &mut Tick<'_>) {
        let (me, dt) = (object.me(), object.dt());
        let is_kinematic = me.get::<Body>().is_some_and(|body| body.motion() == Motion::Kinematic);
        let latest = *object.latest::<Kinematics>().expect("every object has kinematics");
        let spin = object.latest::<Spin>().map_or(DVec3::ZERO, |spin| spin.radians());
        let is_moving = latest.velocity != DVec3::ZERO || spin != DVec3::ZERO;
        if is_kinematic
            && is_moving
            && !me.is_carried()
            && Pose::from(&latest) == me.kinematics().into()
        {
            let next = object.write_kinematics();
            next.position += next.velocity * dt;
            next.orientation = (next.orientation * turn_by(spin * dt)).normalize();
        }
    }
}

impl Settings {
    /// One whose origin is on the surface is raised until it rests there. If it is dynamic and
    /// level, it also takes the slope.
    fn set_down(&self, body: &Body, given: &Kinematics, world: &WorldView) -> Kinematics {
        let place = given.geodetic();
        let (ground, level) = (world.surface().spot(place.at), LocalFrame::at(place.at));
        if (place.alt - ground.height).abs() > 1e-6 {
            return *given;
        }
        let sloped = (level.up - level.east * ground.slope_east - level.north * ground.slope_north)
            .normalize();
        let normal = if body.motion() == Motion::Dynamic { sloped } else { level.up };
        let is_level = (given.orientation * DVec3::NEG_Z).dot(level.up) > 1.0 - 1e-12;
        let tilt = turn_between(level.up, if is_level { normal } else { level.up });
        let pose = Pose { position: DVec3::ZERO, orientation: tilt * given.orientation };

        let parts = self.parts.iter().filter_map(|(_, part)| {
            Some(part.body(world)?.reach_along(pose * part.offset.into(), -normal))
        });
        let depth = parts.fold(body.reach_along(pose, -normal), f64::max).max(0.0);
        let position = given.position + level.up * depth / normal.dot(level.up);
        Kinematics { position, velocity: tilt * given.velocity, orientation: pose.orientation }
    }
}

impl Part {
    fn check(&self) -> Result<(), Fault> {
        if self.body.is_none() && self.definition.is_none() {
            return Err(Fault::missing("body", "give it a `body`, or a `type` that has one"));
        }
        crate::body::check_near("offset", self.offset)
    }

    /// Its own, or else its definition's.
    fn body(&self, world: &WorldView) -> Option<Body> {
        self.body.clone().or_else(|| world.definition(self.definition.as_deref()?)?.component())
    }

    fn request(&self, name: &str, spin: DVec3, owner: &Init<'_>) -> NewObject {
        let (me, own) = (owner.me(), owner.me().kinematics());
        let pose = Pose::from(own) * self.offset.into();
        let start = pose
            .moving(own.velocity + (own.orientation * spin).cross(pose.position - own.position));
        let level = LocalFrame::at(start.geodetic().at);
        let [east, north, up] =
            [level.east, level.north, level.up].map(|axis| start.velocity.dot(axis));
        let request = NewObject::new(self.definition.as_deref().unwrap_or("sim:base.part"))
            .name(format!("{} {name}", me.name()))
            .force(me.force())
            .at(Position::geocentric(start.position))
            .attitude(start.attitude())
            .velocity(east, north, up)
            .link(Link::owned_by(me));
        let request = self
            .body
            .iter()
            .fold(request, |request, body| request.set("components.body", json!(body)));
        self.set.iter().fold(request, |request, (key, value)| request.set(key, value.clone()))
    }
}
