//! Tasks of a user's own.

use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use theatrum_core::value::{self, Value};
use theatrum_core::{Error, Fault, Object, Registry, Tick, Vertex, WorldView};
use theatrum_geo::Position;

use super::Step;
use super::travel::Travel;
use crate::planning::{Context, Place};

/// A task of your own, for `{ do = "name" }` in a plan. The type is what the task remembers while it
/// runs, and starts as its default. Like any task, it may also be given `for` and `until`.
pub trait Task: Default + Serialize + DeserializeOwned + 'static {
    /// What plans and events call it, by custom in lower case with hyphens.
    const NAME: &'static str;

    /// The other keys of its step, or `()` for none.
    type Settings: DeserializeOwned;

    /// Refuses a step when the plan is read. `doer` may be a unit, whose members then each do it.
    fn check(
        _settings: &Self::Settings,
        _doer: Object<'_>,
        _world: &WorldView,
    ) -> Result<(), Fault> {
        Ok(())
    }

    /// Acts for one frame, unless it has asked to [sleep](Tick::sleep_for).
    fn tick(&mut self, settings: &Self::Settings, doer: &mut Doer<'_, '_>) -> Status;
}

/// How a task stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It goes on.
    Running,
    /// It is done.
    Completed,
    /// It is given up, for this reason.
    Failed(String),
}

/// The entity that does a [`Task`]. It dereferences to its [`Tick`].
pub struct Doer<'a, 'b> {
    object: &'a mut Tick<'b>,
    journey: &'a mut Option<(Vertex, Travel)>,
    sentence: &'a mut Option<String>,
}

impl Doer<'_, '_> {
    /// Finds its way to a place, as `move-to` does. Call it on every tick until it is no longer running.
    pub fn move_to(&mut self, place: impl Into<Position>) -> Status {
        let place = Vertex::resolve(&place.into(), self.object.world().surface());
        self.journey.take_if(|(to, _)| *to != place);
        let (_, travel) =
            self.journey.get_or_insert_with(|| (place, Travel::to(Place::At(place), 0.0, None)));
        let status = match travel.step(self.object) {
            Ok(false) => return Status::Running,
            Ok(true) => Status::Completed,
            Err(reason) => Status::Failed(reason.into()),
        };
        *self.journey = None;
        crate::put(crate::movement::Goal::Hold, self.object);
        status
    }

    /// Says what it is doing, such as `Digging in`.
    pub fn say(&mut self, sentence: impl Into<String>) {
        *self.sentence = Some(sentence.into());
    }
}

impl<'b> Deref for Doer<'_, 'b> {
    type Target = Tick<'b>;

    fn deref(&self) -> &Tick<'b> {
        self.object
    }
}

impl DerefMut for Doer<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.object
    }
}

#[derive(Clone, Copy)]
struct Kind {
    name: &'static str,
    check: fn(&Value, Context<'_>) -> Result<(), Fault>,
    tick: fn(&Value, &mut Option<Value>, &mut Doer<'_, '_>) -> Result<Status, Fault>,
}

#[derive(Clone, Default)]
struct Kinds(Vec<Kind>);

fn kinds(world: &WorldView) -> impl Iterator<Item = &Kind> + Clone {
    world.extension::<Kinds>().into_iter().flat_map(|kinds| &kinds.0)
}

pub(super) fn names(world: &WorldView) -> impl Iterator<Item = &'static str> + Clone {
    kinds(world).map(|kind| kind.name)
}

/// Registers a task under its [`Task::NAME`].
pub fn register_task<T: Task>(registry: &mut Registry) -> Result<&mut Registry, Error> {
    let Kinds(mut kinds) = registry.extension().cloned().unwrap_or_default();
    let mut taken = kinds
        .iter()
        .map(|kind| kind.name)
        .chain(super::written::BUILT_IN)
        .chain(crate::planning::CONTROLS);
    if taken.any(|name| value::same_key(name, T::NAME)) {
        return Err(Error::AlreadyRegistered(T::NAME.to_owned()));
    }
    kinds.push(Kind {
        name: T::NAME,
        check: |settings, context| {
            let settings = value::read(settings)?;
            context.doer.map_or(Ok(()), |doer| T::check(&settings, doer, context.world))
        },
        // Its state is kept as data between ticks, so that it is hashed and saved like all else.
        tick: |settings, state, doer| {
            let mut task: T = state.as_ref().map(value::read).transpose()?.unwrap_or_default();
            let status = task.tick(&value::read(settings)?, doer);
            *state = Some(
                serde_json::to_value(task).map_err(|error| Fault::new(error.to_string(), ""))?,
            );
            Ok(status)
        },
    });
    Ok(registry.extend(Kinds(kinds)).describe::<Value>("task", T::NAME))
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Custom {
    #[serde(serialize_with = "registered")]
    name: String,
    settings: Value,
    state: Option<Value>,
    journey: Option<(Vertex, Travel)>,
    sentence: Option<String>,
}

fn registered<S: serde::Serializer>(name: &str, serializer: S) -> Result<S::Ok, S::Error> {
    theatrum_core::saved::note_kind("task", name);
    serializer.serialize_str(name)
}

impl Custom {
    /// Nothing, if the step names no user's task.
    pub(super) fn read(step: &Value, context: Context<'_>) -> Option<Result<Self, Fault>> {
        let name = value::entry(step.as_object()?, "do")?.as_str()?;
        let kind = kinds(context.world).find(|kind| value::same_key(kind.name, name))?;
        let mut settings = step.clone();
        value::take(settings.as_object_mut()?, "do");
        Some((kind.check)(&settings, context).map(|()| Self {
            name: kind.name.into(),
            settings,
            state: None,
            journey: None,
            sentence: None,
        }))
    }

    fn kind(&self, world: &WorldView) -> Option<Kind> {
        kinds(world).find(|kind| kind.name == self.name).copied()
    }

    pub fn name(&self, world: &WorldView) -> &'static str {
        self.kind(world).map_or("unknown", |kind| kind.name)
    }

    pub fn describe(&self) -> String {
        self.sentence.clone().unwrap_or_else(|| format!("Doing {}", self.name))
    }

    pub fn set_aside(&mut self) {
        self.journey = None;
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let kind = self.kind(object.world()).ok_or("its kind is not registered")?;
        object.sleep_for(0.0);
        let mut doer = Doer { object, journey: &mut self.journey, sentence: &mut self.sentence };
        match (kind.tick)(&self.settings, &mut self.state, &mut doer) {
            Ok(Status::Running) => Ok(false),
            Ok(Status::Completed) => Ok(true),
            Ok(Status::Failed(reason)) => Err(reason.into()),
            Err(fault) => {
                Err(format!("its state cannot be kept as data: {}", fault.located_cause()).into())
            }
        }
    }
}
