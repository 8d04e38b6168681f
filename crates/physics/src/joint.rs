//! Joints between bodies, and their motors.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::value::{self, Value};
use theatrum_core::{Fault, Handle, Object, Offset, WorldView};
use theatrum_geo::DVec3;
use theatrum_models::checks::{not_negative, positive};

use crate::named::Named;
use crate::pose::{Axis, radians_of, turn_between};
use crate::{Body, Parts, Piece, Pose, Spin};

/// As a joint's `to`, it stands for the Earth.
const WORLD: &str = "world";

/// How a joint lets its body move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Fixed,
    /// About its axis.
    Hinge,
    /// Along its axis.
    Slider,
    /// About its point, in any way.
    Ball,
}

/// A joint is at position 0 as its bodies lie when it is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Joint {
    pub kind: JointKind,
    /// The part that it holds, if not the object itself.
    pub part: Option<String>,
    /// What holds that: another part, or "world". By default the object holds its parts, and the world the object.
    pub to: Option<String>,
    /// In place of `to`: the name of another object.
    pub object: Option<String>,
    /// Where it is on what it holds. This also turns its axis.
    #[serde(default)]
    pub at: Offset,
    /// Of a hinge or a slider.
    #[serde(default)]
    pub axis: Axis,
    /// The least and the greatest position: degrees, or a slider's metres.
    pub limits: Option<[f64; 2]>,
    /// The most that its motor gives: newton-metres, or a slider's newtons.
    pub effort: Option<f64>,
    /// The fastest that its motor goes to a position: 180 degrees or 1 metre a second by default.
    pub speed: Option<f64>,
    /// Makes it a spring towards its motor's position, or 0: effort for each radian or metre.
    pub stiffness: Option<f64>,
    /// Effort against each radian or metre a second, while no motor sets its speed.
    #[serde(default)]
    pub damping: f64,
    /// What its motor does at first.
    #[serde(default)]
    pub motor: Motor,
    /// The solver's record of it.
    #[schemars(skip)]
    pub fit: Option<Fit>,
}

/// What a joint was made between. In each frame, its axis is x.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fit {
    pub held: (Handle, Pose),
    /// With no object, the pose is geocentric.
    pub holder: (Option<Handle>, Pose),
}

impl Joint {
    /// `is_part` refuses a name that no part has.
    pub fn check(&self, is_part: impl Fn(&str) -> Result<(), Fault>) -> Result<(), Fault> {
        self.part.iter().try_for_each(|part| is_part(part)).map_err(|fault| fault.under("part"))?;
        self.to.iter().filter(|to| *to != WORLD).try_for_each(|to| is_part(to)).map_err(
            |fault| {
                let remedy = format!("{}; another object is named with `object`", fault.remedy());
                fault.with_remedy(remedy).under("to")
            },
        )?;
        if self.to.is_some() && self.object.is_some() {
            return Err(
                Fault::new("this has both `to` and `object`", "remove one of them").under("object")
            );
        } else if self.to.is_some() && self.to == self.part {
            return Err(
                Fault::new("this joins a part to itself", "name another in `to`").under("to")
            );
        }
        let given = [("effort", self.effort), ("speed", self.speed), ("stiffness", self.stiffness)];
        positive(&given.map(|(key, value)| (key, value.unwrap_or(1.0))))?;
        crate::body::check_near("at", self.at)?;
        not_negative(&[("damping", self.damping)])?;
        let most = if self.kind == JointKind::Slider { crate::body::MOST_REACH } else { 180.0 };
        match self.limits {
            Some([low, high]) if !(-most <= low && low <= high && high <= most) => {
                let remedy = format!("write the lesser first, and both from -{most} to {most}");
                Err(Fault::new("these limits are impossible", remedy).under("limits"))
            }
            _ => Ok(()),
        }
    }

    /// Makes it between its bodies as they lie now. `owner` is the object that has it.
    pub fn fit_on(&self, owner: Object<'_>, world: &WorldView) -> Result<Fit, Fault> {
        let part = |name: &str| {
            let part = owner.get::<Parts>().and_then(|parts| world.get(parts.get(name)?));
            part.ok_or_else(|| {
                Fault::new(format!("there is no part {name:?}"), "name one that it has")
            })
        };
        let held =
            self.part.as_deref().map_or(Ok(owner), part).map_err(|fault| fault.under("part"))?;
        let holder = match (self.to.as_deref(), &self.object) {
            (_, Some(name)) => Some(world.find(name).map_err(|fault| fault.under("object"))?),
            (Some(WORLD), _) => None,
            (Some(name), _) => Some(part(name).map_err(|fault| fault.under("to"))?),
            (None, None) => self.part.is_some().then_some(owner),
        };
        let is_solid =
            |end: &Object<'_>| end.get::<Body>().is_some() || Piece::standing_for(*end).is_some();
        if let Some(end) = holder.into_iter().chain([held]).find(|end| !is_solid(end)) {
            return Err(Fault::new(
                format!("{:?} has no body to join", end.name()),
                "give it a `body` component",
            ));
        } else if holder.is_some_and(|holder| holder.handle() == held.handle()) {
            return Err(Fault::new("this joins a body to itself", "name another").under("object"));
        }
        let mut frame = Pose::from(self.at);
        if self.kind != JointKind::Ball {
            frame.orientation *= turn_between(DVec3::X, self.axis.vector());
        }
        let (there, from) = (
            Pose::from(held.kinematics()) * frame,
            holder.map(|holder| Pose::from(holder.kinematics())),
        );
        Ok(Fit {
            held: (held.handle(), frame),
            holder: (holder.map(Object::handle), from.unwrap_or_default().sees(there)),
        })
    }

    /// Its users' units in a radian or a metre.
    pub fn unit(&self) -> f64 {
        if self.kind == JointKind::Slider { 1.0 } else { 1.0_f64.to_degrees() }
    }

    /// Radians or metres along each free axis, given the held frame as the holder's sees it.
    pub fn position(&self, seen: Pose) -> DVec3 {
        match self.kind {
            JointKind::Fixed => DVec3::ZERO,
            JointKind::Slider => seen.position * DVec3::X,
            JointKind::Hinge => radians_of(seen.orientation) * DVec3::X,
            JointKind::Ball => radians_of(seen.orientation),
        }
    }
}

/// A joint as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// Its kind.
    pub kind: JointKind,
    /// Degrees within 180 of 0, or a slider's metres. A hinge or a slider has only x; a ball has roll, pitch and yaw.
    pub position: DVec3,
    /// The same for each second.
    pub speed: DVec3,
    /// The object that it holds.
    pub held: Handle,
    /// Where it is on that object, with its axis as x.
    #[doc(hidden)]
    pub frame: Pose,
}

/// An object's joints, by name. They are cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Joints(pub(crate) Arc<Named<Joint>>);

impl Joints {
    /// Adds a joint as a definition writes it, or replaces one. It is made in the next physics step.
    pub fn insert(&mut self, name: &str, joint: &Value) -> Result<(), Fault> {
        let joint: Joint = value::read(joint)?;
        joint.check(|_| Ok(())).map(|()| Arc::make_mut(&mut self.0).set(name, joint))
    }

    /// Lets a joint go, if there is one of this name.
    pub fn remove(&mut self, name: &str) {
        Arc::make_mut(&mut self.0).retain(|known, _| known != name);
    }

    /// Their names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name)
    }

    pub(crate) fn state(&self, name: &str, world: &WorldView) -> Option<JointState> {
        let joint = self.0.get(name)?;
        let Fit { held: (held, frame), holder: (holder, other_frame) } = joint.fit?;
        let motion = |object: Object<'_>, frame: Pose| {
            let (own, there) = (object.kinematics(), Pose::from(object.kinematics()) * frame);
            let spin = own.orientation * Spin::of(object).radians();
            (there, own.velocity + spin.cross(there.position - own.position), spin)
        };
        let (here, velocity, spin) = motion(world.get(held)?, frame);
        let (from, carried, turning) = match holder {
            Some(holder) => motion(world.get(holder)?, other_frame),
            None => (other_frame, DVec3::ZERO, DVec3::ZERO),
        };
        let back = from.orientation.conjugate();
        let speed = match joint.kind {
            JointKind::Fixed => DVec3::ZERO,
            JointKind::Slider => back * (velocity - carried) * DVec3::X,
            JointKind::Hinge => back * (spin - turning) * DVec3::X,
            JointKind::Ball => back * (spin - turning),
        };
        let (position, speed) =
            (joint.position(from.sees(here)) * joint.unit(), speed * joint.unit());
        Some(JointState { kind: joint.kind, position, speed, held, frame })
    }
}

impl<'de> Deserialize<'de> for Joints {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let joints: Named<Joint> = Named::deserialize(deserializer)?;
        let check = |(name, joint): (&str, &Joint)| {
            joint.check(|_| Ok(())).map_err(|fault| fault.under(name))
        };
        joints.iter().try_for_each(check).map_err(Fault::into_serde)?;
        Ok(Self(Arc::new(joints)))
    }
}

/// The joints that could not be made now, each with the object that has it.
pub fn faults_in_joints(world: &WorldView) -> Vec<(Handle, Fault)> {
    let mut faults = Vec::new();
    for (owner, joints) in world.having::<Joints>() {
        for (name, joint) in joints.0.iter().filter(|(_, joint)| joint.fit.is_none()) {
            let fault =
                joint.fit_on(owner, world).err().map(|fault| fault.under(name).under("joints"));
            faults.extend(fault.map(|fault| (owner.handle(), fault.under("assembly"))));
        }
    }
    faults.sort_by_key(|(owner, _)| *owner);
    faults
}

/// What a joint's motor does. Amounts are in degrees and newton-metres, or a slider's metres and newtons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Motor {
    /// Nothing: the joint is free.
    #[default]
    Off,
    /// Goes to a position, and holds it.
    Position(f64),
    /// Keeps a speed.
    Velocity(f64),
    /// Gives an effort.
    #[serde(alias = "force")]
    Torque(f64),
}

/// The commands to an object's motors, by their joints' names. A ball joint `hip` has three:
/// `hip-roll`, `hip-pitch` and `hip-yaw`. A command stands until it is replaced.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Motors(pub(crate) Named<Motor>);

impl Motors {
    /// A motor's command, if it has been given one.
    #[inline]
    pub fn get(&self, name: &str) -> Option<Motor> {
        self.0.get(name).copied()
    }

    /// Gives a motor a command.
    #[inline]
    pub fn set(&mut self, name: &str, motor: Motor) {
        self.0.set(name, motor);
    }
}

impl Clone for Motors {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// The names of a joint's motors, one for each free axis.
pub(crate) fn motor_names(name: &str, kind: JointKind) -> Vec<String> {
    match kind {
        JointKind::Fixed => Vec::new(),
        JointKind::Hinge | JointKind::Slider => vec![name.to_owned()],
        JointKind::Ball => ["roll", "pitch", "yaw"].map(|axis| format!("{name}-{axis}")).into(),
    }
}
