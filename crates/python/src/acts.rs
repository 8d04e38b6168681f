//! What a Python behaviour can do, as data, so that a group's can wait for each member's turn.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use theatrum::geo::{Angle, Length, LocalFrame, Speed, TurnRate};
use theatrum::models::Demand;
use theatrum::physics::{Drive, Joints, Motor, Motors};
use theatrum::{
    Error, EventKind, Fault, Handle, Link, List, NewObject, Object, Offset, Predicate, Relation,
    Tick, Value, Watch,
};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Act {
    Set { component: String, instance: u16, value: Value, merge: bool },
    AddComponent { component: String, value: Value },
    RemoveComponent { component: String, instance: u16 },
    Steer { heading: Option<Angle>, speed: Option<Speed>, alt: Option<Length> },
    Drive { speed: Speed, turn_rate: TurnRate },
    Motor { joint: String, motor: Motor },
    Create(Box<NewObject>),
    Remove(Option<Handle>),
    Link { object: Handle, relation: Relation, to: Handle, offset: Option<Offset> },
    Unlink { object: Handle, relation: Relation },
    SetPlan(Value),
    Send { to: Handle, message: Value },
    Signal { name: String, clear: bool },
    EndRun(String),
    Report { event: String, other: Option<Handle>, reason: Option<String> },
    Sleep(Option<f64>),
    Watch { name: String, object: Handle, predicate: Predicate, every: f64 },
    Unwatch(String),
}

/// What one Python behaviour sends to another.
pub struct Letter(pub Value);

/// All that a Python behaviour remembers for one object.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    pub state: Value,
    pub watches: BTreeMap<String, Watch>,
    /// Every list that it has asked for. What one holds depends on when it was made.
    pub lists: Vec<List>,
}

/// The part whose code is running. This hides the lifetimes of its tick.
pub trait Actor {
    fn act(&mut self, act: Act) -> Result<Option<Handle>, Error>;
    /// Keeps an act for the turn of one member of a group.
    fn defer(&mut self, row: usize, act: Act);
    fn memory(&mut self) -> &mut Memory;
    fn random(&self, purpose: &str) -> u64;
}

pub struct Acting<'a, 'b> {
    pub object: &'a mut Tick<'b>,
    pub memory: &'a mut Memory,
    pub deferred: Vec<(usize, Act)>,
}

impl<'a, 'b> Acting<'a, 'b> {
    pub fn new(object: &'a mut Tick<'b>, memory: &'a mut Memory) -> Self {
        Self { object, memory, deferred: Vec::new() }
    }
}

impl Actor for Acting<'_, '_> {
    fn act(&mut self, act: Act) -> Result<Option<Handle>, Error> {
        let (me, object) = (self.object.me(), &mut *self.object);
        match act {
            Act::Set { component, instance, value, merge } => {
                object.set_named((&component, instance), &value, merge)?
            }
            Act::AddComponent { component, value } => {
                object.add_component_named(&component, &value)?
            }
            Act::RemoveComponent { component, instance } => {
                object.remove_component_named(&component, instance)?
            }
            Act::Steer { heading, speed, alt } => {
                let lacks = || lacks(me, "no actuator to steer", "give it one, or use `drive`");
                let demand = object.scratch_mut::<Demand>().ok_or_else(lacks)?;
                if let Some(Angle(heading)) = heading {
                    demand.direction =
                        LocalFrame::at(me.kinematics().geodetic().at).direction(heading);
                }
                demand.speed = speed.map_or(demand.speed, |speed| speed.0);
                demand.alt = alt.map_or(demand.alt, |alt| alt.0);
            }
            Act::Drive { .. } if !me.has_scratch::<Drive>() => {
                return Err(
                    lacks(me, "no differential drive", "give it one, or use `steer`").into()
                );
            }
            Act::Drive { speed, turn_rate } => {
                Drive { speed: speed.0, turn_rate: turn_rate.0 }.ask(object)
            }
            Act::Motor { joint, motor } => {
                check_motor(me, &joint)?;
                object.write::<Motors>().into_iter().for_each(|motors| motors.set(&joint, motor));
            }
            Act::Create(request) => return Ok(Some(object.create(*request))),
            Act::Remove(other) => object.remove(other.unwrap_or(me.handle()))?,
            Act::Link { object: child, relation, to, offset } => {
                let link = Link::new(relation, to);
                object.link(child, offset.into_iter().fold(link, Link::at))?
            }
            Act::Unlink { object: child, relation } => object.unlink(child, relation)?,
            Act::SetPlan(steps) => object.set_plan(steps),
            Act::Send { to, message } => object.send(to, Letter(message)),
            Act::Signal { name, clear } => object.signal(&name, !clear),
            Act::EndRun(reason) => object.end_run(&reason),
            Act::Report { event, other, reason } => {
                let event = object.report(event_kind(&event)?);
                (event.other, event.reason) = (other, reason.map(Into::into));
            }
            Act::Sleep(Some(seconds)) => object.sleep_for(seconds),
            Act::Sleep(None) => object.sleep(),
            Act::Watch { name, object: other, predicate, every } => {
                drop(self.memory.watches.insert(name, object.watch(other, &predicate, every)?))
            }
            Act::Unwatch(name) => drop(self.memory.watches.remove(&name)),
        }
        Ok(None)
    }

    fn defer(&mut self, row: usize, act: Act) {
        self.deferred.push((row, act));
    }

    fn memory(&mut self) -> &mut Memory {
        self.memory
    }

    fn random(&self, purpose: &str) -> u64 {
        self.object.random(purpose).bits()
    }
}

fn lacks(object: Object<'_>, what: &str, remedy: &str) -> Fault {
    Fault::new(format!("{:?} has {what}", object.name()), remedy)
}

pub fn check_motor(object: Object<'_>, motor: &str) -> Result<(), Fault> {
    let joints = || object.get::<Joints>().into_iter().flat_map(Joints::names);
    let ball = ["-roll", "-pitch", "-yaw"].iter().find_map(|axis| motor.strip_suffix(axis));
    if joints().any(|joint| joint == motor || Some(joint) == ball) {
        return Ok(());
    }
    Err(Fault::unknown("joint", motor, joints()))
}

pub fn event_kind(name: &str) -> Result<EventKind, Fault> {
    let refusal = || {
        let remedy = "use a few short names, and put what varies in the event's `reason`";
        Fault::new(format!("{name:?} cannot be a kind of event"), remedy)
    };
    Some(EventKind::named(name)).filter(|kind| kind.name() == name).ok_or_else(refusal)
}
