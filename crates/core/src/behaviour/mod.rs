//! Behaviours: the parts that make objects act.

mod init;
mod kind;
mod message;
mod outbox;
mod page;
mod requests;
mod runner;
mod tick;
mod timetable;

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use init::Init;
pub(crate) use kind::{Hook, PartKind, PartSpec};
pub use message::{Afterwards, Message, NewControls, NewPlan, NewTask, Placed, Refused, Reply};
pub(crate) use outbox::{Outbox, Request};
pub use page::Page;
pub(crate) use runner::{Phase, Turn};
pub use tick::Tick;
pub(crate) use timetable::{Schedule, Timetable};

use crate::{Fault, Fired};

/// One part of an object. The type itself is what the part remembers for one object, and starts as
/// its default. What a definition says about the part is its [`Settings`](Self::Settings).
///
/// A behaviour reads the whole world's current frame and writes only its own object's next frame.
/// It must keep nothing that affects a result outside `self`, its scratch and its components, and
/// checkpoints keep only what serde does.
pub trait Behaviour: Default + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The keys that a definition gives this part, or `()` for none. They are read once, and shared
    /// by all objects of the definition.
    type Settings: DeserializeOwned + Send + Sync + 'static;

    /// Whether it ticks on the caller's thread, one object at a time. Serial parts go by their place
    /// among their object's parts, and then by handle. All other rules are the same. This is for code that cannot run on several threads.
    const SERIAL: bool = false;

    /// Refuses impossible settings when the definition is read, before any object exists.
    fn check(_settings: &Self::Settings) -> Result<(), Fault> {
        Ok(())
    }

    /// Sets up the new object, once all its parts are built and before anyone can see it. If this
    /// fails, the object is not created. The world holds only earlier objects, and this one's links
    /// are made afterwards.
    fn init(&mut self, _settings: &Self::Settings, _object: &mut Init<'_>) -> Result<(), Fault> {
        Ok(())
    }

    /// Acts for one frame, unless the part is asleep or between its periods.
    fn tick(&mut self, settings: &Self::Settings, object: &mut Tick<'_>);

    /// Acts for a page of objects at once. Override this where a few short loops are faster than
    /// one long one, and give the same result as `tick` on each of [`Page::due`]. Here the
    /// compiler cannot keep rows apart: the code must not let one row's result depend on another's.
    fn tick_page(parts: &mut [Part<Self>], page: &mut Page<'_>) {
        for row in page.due() {
            let (state, settings) = parts[row].split();
            state.tick(settings, &mut page.object(row));
        }
    }

    /// Is called when one of this part's [watches](Tick::watch) fires, before the frame's ticks and
    /// even if the part is asleep.
    fn watch_fired(&mut self, _settings: &Self::Settings, _fired: Fired, _object: &mut Tick<'_>) {}

    /// Is called in this part's turn of each frame in which its object has another position or
    /// orientation than in the last, whatever moved it. `init` must [ask](Init::on_pose_change) for it.
    fn pose_changed(&mut self, _settings: &Self::Settings, _object: &mut Tick<'_>) {}

    /// Is called after all parts have ticked, and before the physics step: a motor command that is
    /// written here acts in that step. It is called in the frames in which this part ticks or is
    /// woken, if `init` has [asked](Init::on_physics) for it.
    fn before_physics(&mut self, _settings: &Self::Settings, _object: &mut Tick<'_>) {}

    /// Is called after the physics step of those same frames. The frame has advanced, so all objects
    /// show their new state. What is written here is current when the frame ends.
    fn after_physics(&mut self, _settings: &Self::Settings, _object: &mut Tick<'_>) {}

    /// Is offered each message for the object, between ticks. Taking it wakes the part.
    fn receive(
        &mut self,
        _settings: &Self::Settings,
        _message: &Message<'_>,
    ) -> Result<Reply, Fault> {
        Ok(Reply::Ignored)
    }
}

/// One object's behaviour with its settings, as a page holds it.
pub struct Part<B: Behaviour> {
    state: B,
    settings: Arc<B::Settings>,
}

impl<B: Behaviour> Part<B> {
    /// The behaviour and its settings.
    #[inline]
    pub fn get(&self) -> (&B, &B::Settings) {
        (&self.state, &self.settings)
    }

    /// The same, with the behaviour to change.
    #[inline]
    pub fn split(&mut self) -> (&mut B, &B::Settings) {
        (&mut self.state, &self.settings)
    }
}

impl<B: Behaviour> Serialize for Part<B> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}

/// What a part is for. An object has any number of behaviours, and at most one part in each other role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Gives the object its basic components.
    State,
    /// Builds the object's physical parts and joints.
    Assembly,
    /// Stands between the object and other simulators.
    Network,
    /// Chooses the next task.
    PlanManager,
    /// Carries out one task at a time.
    TaskManager,
    /// Finds the way to where a task leads.
    Navigation,
    /// A sensor, a controller or an actuator.
    Behaviour,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::State => "state part",
            Self::Assembly => "assembly",
            Self::Network => "network interface",
            Self::PlanManager => "plan manager",
            Self::TaskManager => "task manager",
            Self::Navigation => "navigation part",
            Self::Behaviour => "behaviour",
        }
    }
}
