//! Tasks that act on the run or on other objects, and take no time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::value::{self, Table, Value, json};
use theatrum_core::{Command, Fault, Link, NewObject, NewPlan, Relation, Tick, WorldView};

use super::Step;
use crate::piloting::{self, Prompt};
use crate::planning::{Target, is_trigger};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Errand {
    Remove,
    Signal {
        name: String,
        is_raised: bool,
    },
    End(String),
    /// The keys of an `[[entity]]`.
    Create(Table),
    Order {
        to: Target,
        plan: Value,
    },
    Join(Target),
    Prompt(Arc<str>),
    Release,
}

impl Errand {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Remove => "remove",
            Self::Signal { .. } => "signal",
            Self::End(_) => "end",
            Self::Create(_) => "create",
            Self::Order { .. } => "order",
            Self::Join(_) => "join",
            Self::Prompt(_) => "prompt",
            Self::Release => "release",
        }
    }

    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Order { to: target, .. } | Self::Join(target) => Some(target),
            _ => None,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Remove => "Leaving the scenario".into(),
            Self::Signal { name, .. } => format!("Signalling {name:?}"),
            Self::End(_) => "Ending the run".into(),
            Self::Create(_) => "Creating an object".into(),
            Self::Order { to, .. } => format!("Giving {} a new plan", to.name),
            Self::Join(unit) => format!("Joining {}", unit.name),
            Self::Prompt(_) => "Showing a prompt".into(),
            Self::Release => "Releasing stores".into(),
        }
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let (me, world) = (object.me(), object.world());
        match self {
            Self::Remove => {
                let mut leaving = vec![me];
                while let Some(next) = leaving.pop() {
                    leaving.extend(world.children(next.handle(), Relation::Echelon));
                    object.remove(next.handle()).map_err(|error| error.to_string())?;
                }
            }
            Self::Signal { name, is_raised } => object.signal(name, *is_raised),
            Self::Prompt(text) => Prompt::show(text, object),
            Self::Release if piloting::release(object) => {}
            Self::Release => return Err("it carries no stores".into()),
            Self::End(reason) => object.end_run(reason),
            Self::Create(keys) => {
                let request = request(keys, world).map_err(|fault| fault.located_cause())?;
                let elsewhere = world.share().map_or(&[][..], |share| &share.elsewhere);
                if is_trigger(me) && elsewhere.contains(&request.requested_force()) {
                    object.refer(request.into());
                } else {
                    object.create(request);
                }
            }
            Self::Order { to, plan } => {
                let receiver = to.object(world)?;
                let is_remote = receiver.identity().is_remote();
                if receiver.is_destroyed() || (is_remote && world.share().is_none()) {
                    return Err(format!("{} can take no orders", receiver.name()).into());
                } else if is_remote {
                    object.refer(Command::plan(receiver.identity().uuid(), plan.clone()));
                } else {
                    object.send(receiver.handle(), NewPlan(plan.clone()));
                }
            }
            Self::Join(unit) => {
                let unit = unit.object(world)?;
                if std::iter::successors(Some(unit), |above| {
                    world.get(above.parent(Relation::Echelon)?)
                })
                .any(|above| above.handle() == me.handle())
                {
                    return Err(format!("{} is one of its own members", unit.name()).into());
                }
                object
                    .link(me.handle(), Link::member_of(unit))
                    .map_err(|error| error.to_string())?;
            }
        }
        Ok(true)
    }
}

/// A checked request. `at` may be an object's name, and a name that is taken gets a number.
pub(super) fn request(keys: &Table, world: &WorldView) -> Result<NewObject, Fault> {
    let mut keys = keys.clone();
    let text =
        |keys: &Table, key| value::entry(keys, key).and_then(Value::as_str).map(str::to_owned);
    if let Some(place) =
        text(&keys, "at").and_then(|name| world.by_name(&name)).map(|place| place.position())
    {
        value::take(&mut keys, "at");
        keys.insert("at".into(), json!({ "x": place.x, "y": place.y, "z": place.z }));
    }
    if let Some(name) = text(&keys, "name").filter(|name| world.by_name(name).is_some()) {
        // Doubling finds a free number quickly, however many there are.
        let is_taken = |number: &u64| world.by_name(&format!("{name} {number}")).is_some();
        let mut free = std::iter::successors(Some(2), |number| Some(number * 2))
            .find(|number| !is_taken(number))
            .unwrap_or(2);
        let mut taken = free / 2;
        while free - taken > 1 {
            let middle = u64::midpoint(free, taken);
            *(if is_taken(&middle) { &mut taken } else { &mut free }) = middle;
        }
        value::take(&mut keys, "name");
        keys.insert("name".into(), format!("{name} {free}").into());
    }
    let request = value::read(&keys.into())?;
    world.check_request(&request)?;
    Ok(request)
}
