//! What a part can do while its object is being created.

use std::borrow::Cow;

use super::{Schedule, Tick};
use crate::store::{Draft, typed_mut};
use crate::{
    Component, Error, EventKind, Fault, Handle, Kinematics, NewObject, Object, Predicate, Random,
    Watch, WorldView,
};

/// A new object that nobody else can see yet, so its state is written directly.
pub struct Init<'a> {
    pub(crate) world: &'a WorldView,
    pub(crate) draft: &'a mut Draft,
    pub(crate) part: usize,
    pub(crate) speed: Option<f64>,
    pub(crate) is_carried: bool,
}

impl<'a> Init<'a> {
    /// The world that the object is about to join.
    pub fn world(&self) -> &'a WorldView {
        self.world
    }

    /// The object as it stands, with what earlier parts have done to it.
    pub fn me(&self) -> Object<'_> {
        self.draft.object()
    }

    /// The speed in the request that creates the object, if that gave one.
    pub fn requested_speed(&self) -> Option<f64> {
        self.speed
    }

    /// Whether the object starts attached to another, or aboard one, which then decides its pose.
    pub fn is_carried(&self) -> bool {
        self.is_carried
    }

    /// Adds a component, and returns its instance number: 0 for the first of its type.
    pub fn add_component<T: Component>(&mut self, component: T) -> Result<u16, Fault> {
        let kind = self.world.registry().component_of::<T>()?.check_optional()?;
        Ok(self.draft.add_component(kind, None, Box::new(vec![component])))
    }

    /// The object's component of this type, which is added with its default value if it has none.
    pub fn require<T: Component + Default>(&mut self) -> Result<&mut T, Fault> {
        if self.me().get::<T>().is_none() {
            self.add_component(T::default())?;
        }
        Ok(self.get_mut().expect("it is there or was just added"))
    }

    /// The object's component of this type, to change.
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        let index = self.draft.current.layout.component::<T>(0)?;
        typed_mut(&mut *self.draft.current.components[index]).first_mut()
    }

    /// Where the object starts, to change.
    pub fn kinematics_mut(&mut self) -> &mut Kinematics {
        self.get_mut().expect("every object has kinematics")
    }

    /// The object's scratch value of this type, which is added with its default value if it has none.
    /// Scratch passes values between an object's parts within a frame, and is kept between frames.
    pub fn scratch<T: Component + Default>(&mut self) -> Result<&mut T, Fault> {
        let index = self.scratch_column::<T>()?;
        Ok(&mut typed_mut(&mut *self.draft.work.space.scratch[index])[0])
    }

    /// Wakes this part whenever another writes the scratch value of this type.
    pub fn wake_on<T: Component + Default>(&mut self) -> Result<(), Fault> {
        let index = self.scratch_column::<T>()?;
        self.draft.layout_mut().scratch[index].listeners |= 1 << self.part;
        Ok(())
    }

    /// Wakes this part in the frame after any in which a component of this type is written, added or removed.
    pub fn wake_on_change<T: Component>(&mut self) -> Result<(), Fault> {
        let kind = self.world.registry().component_of::<T>()?.id;
        self.draft.layout_mut().change_listeners.push((kind, 1 << self.part));
        Ok(())
    }

    /// Asks for another object, which is created straight after this one. If that fails, so does this.
    pub fn create(&mut self, request: NewObject) -> Handle {
        self.as_tick().create(request)
    }

    fn as_tick(&mut self) -> Tick<'_> {
        let Draft { current, work } = &mut *self.draft;
        Tick { world: self.world, page: current, space: &mut work.space, part: self.part, row: 0 }
    }

    fn scratch_column<T: Component + Default>(&mut self) -> Result<usize, Fault> {
        if let Some(index) = self.draft.current.layout.scratch::<T>() {
            return Ok(index);
        }
        let kind = self.world.registry().scratch_of::<T>()?;
        self.draft.layout_mut().add_scratch(kind);
        self.draft.work.space.scratch.push(Box::new(vec![T::default()]));
        Ok(self.draft.work.space.scratch.len() - 1)
    }

    /// Ticks this part once in so many seconds, rounded to whole frames, of which there may be 16 million.
    /// Objects start at different points of the period, so that their work is spread over the frames.
    pub fn every(&mut self, seconds: f64) {
        let period =
            ((seconds * self.world.rate()).round() as u32).clamp(1, Schedule::LONGEST_PERIOD);
        let offset = Random::new(0, self.me().identity().uuid(), self.part as u64, "stagger")
            .below(period.into());
        let timetable = &mut self.draft.work.space.timetables[self.part];
        timetable.set_period(0, (period, self.world.frame() + offset));
    }

    /// Asks for calls to this part's [`pose_changed`](crate::Behaviour::pose_changed).
    pub fn on_pose_change(&mut self) {
        self.draft.layout_mut().pose_listeners |= 1 << self.part;
    }

    /// Asks for calls to this part's [`before_physics`](crate::Behaviour::before_physics) and
    /// [`after_physics`](crate::Behaviour::after_physics).
    pub fn on_physics(&mut self) {
        self.draft.layout_mut().physics_listeners |= 1 << self.part;
    }

    /// Starts a watch, as by [`Tick::watch`]. It may be of this object.
    pub fn watch(
        &mut self,
        object: Handle,
        predicate: &Predicate,
        every: f64,
    ) -> Result<Watch, Error> {
        if object != self.me().handle() && self.world.get(object).is_none() {
            return Err(Error::StaleHandle);
        }
        self.as_tick().start_watch(object, predicate, every)
    }

    /// Starts this part asleep, as by [`Tick::sleep`].
    pub fn sleep(&mut self) {
        self.draft.work.space.timetables[self.part].sleep_until(0, u64::MAX);
    }

    /// Random numbers for this object and purpose.
    pub fn random(&self, purpose: &str) -> Random {
        self.world.random(self.me(), purpose)
    }

    /// Tells the user that something about the object is probably a mistake, and how to mend it.
    pub fn warn(&mut self, warning: impl Into<Cow<'static, str>>) {
        let event = EventKind::WARNING.of(self.me().handle());
        self.draft.work.space.outbox.report(event).reason(warning);
    }
}
