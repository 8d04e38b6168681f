//! Tasks: the steps of a plan that take time, and the part that carries them out.

mod activity;
mod agenda;
mod boarding;
mod chase;
mod custom;
mod errand;
mod firing;
mod flying;
mod manager;
mod pattern;
mod setting;
mod stops;
mod travel;
mod way;
mod written;

use std::borrow::Cow;

pub use activity::{Activity, sentence};
pub(crate) use agenda::{Agenda, Performer};
pub(crate) use chase::{KeepStation, Slot};
pub use custom::{Doer, Status, Task, register_task};
pub(crate) use manager::Pace;
use serde::{Deserialize, Serialize};
use theatrum_core::{Error, EventKind, Registry, Relation, Role, Tick, WorldView};
pub(crate) use written::{Written, names};

use crate::Reason;
use crate::movement::Halt;
use crate::planning::{Ability, Target};

/// An object began a task.
pub const TASK_STARTED: EventKind = EventKind::new("task-started");
/// An object finished a task.
pub const TASK_COMPLETED: EventKind = EventKind::new("task-completed");
/// An object gave up a task, for a reason.
pub const TASK_FAILED: EventKind = EventKind::new("task-failed");
/// An object set a task aside for a more pressing one.
pub const TASK_SUSPENDED: EventKind = EventKind::new("task-suspended");
/// An object took up again a task that it had set aside.
pub const TASK_RESUMED: EventKind = EventKind::new("task-resumed");

/// Whether a task is done, or why it has failed.
pub(crate) type Step = Result<bool, Reason>;

/// Seconds between the looks of a task that waits for something to change.
const POLL: f64 = 0.5;

/// A task with how far it has got. A plan holds one that has not begun, and hands out copies.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Job {
    Travel(travel::Travel),
    Wait,
    Hold,
    Follow(Box<chase::Follow>),
    KeepStation(Box<KeepStation>),
    Orbit(Box<pattern::Orbit>),
    Search(Box<pattern::Search>),
    TakeOff(Box<flying::TakeOff>),
    Land(Box<flying::Land>),
    Meet(Box<boarding::Meeting>),
    Disembark(Box<boarding::Disembark>),
    FireAt(Box<firing::FireAt>),
    Set(Box<setting::Setting>),
    Errand(Box<errand::Errand>),
    Custom(Box<custom::Custom>),
}

/// How a unit carries out a task.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delegation {
    /// It needs no member for it.
    Own,
    /// Its leader does it, and the others keep formation.
    Led,
    /// Each member does it.
    Shared,
}

impl Job {
    /// The name that plans and events know it by.
    pub fn name(&self, world: &WorldView) -> &'static str {
        match self {
            Self::Travel(travel) => travel.name(),
            Self::Wait => "wait",
            Self::Hold => "hold",
            Self::Follow(_) => "follow",
            Self::KeepStation(_) => "keep-station",
            Self::Orbit(_) => "orbit",
            Self::Search(_) => "search",
            Self::TakeOff(_) => "take-off",
            Self::Land(_) => "land",
            Self::Meet(meeting) => meeting.name(),
            Self::Disembark(_) => "disembark",
            Self::FireAt(_) => "fire-at",
            Self::Set(_) => "set",
            Self::Errand(errand) => errand.name(),
            Self::Custom(custom) => custom.name(world),
        }
    }

    /// Goes on for one tick. It is called again when the controller or navigation has news, or after
    /// the time that it asks for.
    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        match self {
            Self::Travel(travel) => travel.step(object),
            Self::Wait | Self::Hold => Ok(false),
            Self::Follow(follow) => follow.step(object),
            Self::KeepStation(station) => station.step(object),
            Self::Orbit(orbit) => orbit.step(object),
            Self::Search(search) => search.step(object),
            Self::TakeOff(take_off) => take_off.step(object),
            Self::Land(land) => land.step(object),
            Self::Meet(meeting) => meeting.step(object),
            Self::Disembark(disembark) => disembark.step(object),
            Self::FireAt(fire) => fire.step(object),
            Self::Set(setting) => setting.step(object),
            Self::Errand(errand) => errand.step(object),
            Self::Custom(custom) => custom.step(object),
        }
    }

    /// The object that it names.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Travel(travel) => travel.target(),
            Self::Follow(follow) => Some(&follow.target),
            Self::Orbit(orbit) => orbit.around.as_ref()?.target(),
            Self::Search(search) => Some(&search.area),
            Self::Land(land) => land.at.as_ref()?.target(),
            Self::Meet(meeting) => Some(&meeting.other),
            Self::FireAt(fire) => fire.target.target(),
            Self::Errand(errand) => errand.target(),
            _ => None,
        }
    }

    /// Forgets what it has asked of other parts, so that its next step asks again.
    pub fn set_aside(&mut self) {
        match self {
            Self::Travel(travel) => travel.set_aside(),
            Self::Follow(follow) => follow.set_aside(),
            Self::KeepStation(station) => station.set_aside(),
            Self::Orbit(orbit) => orbit.set_aside(),
            Self::Search(search) => search.set_aside(),
            Self::TakeOff(take_off) => take_off.set_aside(),
            Self::Land(land) => land.set_aside(),
            Self::Meet(meeting) => meeting.set_aside(),
            Self::FireAt(fire) => fire.set_aside(),
            Self::Custom(custom) => custom.set_aside(),
            Self::Wait | Self::Hold | Self::Disembark(_) | Self::Set(_) | Self::Errand(_) => {}
        }
    }

    /// The start of its sentence.
    pub fn describe(&self, world: &WorldView) -> Cow<'static, str> {
        match self {
            Self::Travel(travel) => travel.describe(),
            Self::Wait => "Waiting".into(),
            Self::Hold => "Holding its position".into(),
            Self::Follow(follow) => follow.describe().into(),
            Self::KeepStation(station) => station.describe(world).into(),
            Self::Orbit(orbit) => orbit.describe().into(),
            Self::Search(search) => search.describe().into(),
            Self::TakeOff(_) => "Taking off".into(),
            Self::Land(land) => land.describe().into(),
            Self::Meet(meeting) => meeting.describe().into(),
            Self::Disembark(disembark) => disembark.describe(),
            Self::FireAt(fire) => fire.describe().into(),
            Self::Set(_) => "Changing its settings".into(),
            Self::Errand(errand) => errand.describe().into(),
            Self::Custom(custom) => custom.describe().into(),
        }
    }

    /// The number of the point that it is heading for, if it goes along a line.
    pub fn point(&self) -> u32 {
        match self {
            Self::Travel(travel) => travel.point(),
            Self::Search(search) => search.point(),
            _ => 0,
        }
    }

    /// Makes a task that has not begun take up where another object left off.
    pub fn skip_to(&mut self, point: u32) {
        match self {
            Self::Travel(travel) => travel.skip_to(point),
            Self::Search(search) => search.skip_to(point),
            _ => {}
        }
    }

    pub fn delegation(&self) -> Delegation {
        match self {
            Self::Errand(errand) if matches!(**errand, errand::Errand::Release) => {
                Delegation::Shared
            }
            Self::Wait | Self::Errand(_) => Delegation::Own,
            Self::Set(setting) if !setting.concerns_members() => Delegation::Own,
            Self::Travel(_)
            | Self::Follow(_)
            | Self::KeepStation(_)
            | Self::Orbit(_)
            | Self::Search(_) => Delegation::Led,
            _ => Delegation::Shared,
        }
    }

    /// Does the part of a shared task that is the unit's own.
    pub fn prepare_unit(&mut self, unit: &mut Tick<'_>) {
        if let Self::Set(setting) = self {
            setting.apply_to_unit(unit);
        }
    }
}

/// Fails with the reason why an object cannot move now.
fn require_mobile(object: &Tick<'_>) -> Result<(), Reason> {
    let me = object.me();
    if let Some(reason) = Ability::Move.lack(me).or_else(|| Halt::reason(object)) {
        return Err(reason.into());
    }
    match me.parent(Relation::Embarkation).or(me.parent(Relation::Attachment)) {
        Some(carrier) => {
            Err(format!("it is carried by {}", object.world().name_of(carrier).unwrap_or_default())
                .into())
        }
        None => Ok(()),
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Activity>("activity")?
        .described_part::<manager::TaskManager>(Role::TaskManager, "tasks")
        .map(drop)
}
