//! What a part can ask of the world. All of it takes effect at the end of the frame.

use std::any::Any;

use super::{Request, Tick};
use crate::selection::Watching;
use crate::store::{Edit, Workspace};
use crate::{
    Command, Component, Error, Handle, Link, NewObject, NewPlan, Predicate, Relation, Value, Watch,
};

impl Tick<'_> {
    /// Asks for an object. The handle resolves from the next frame, and can be used in this frame's
    /// other requests. If the request is refused, this object is sent [`Refused`](crate::Refused).
    pub fn create(&mut self, request: NewObject) -> Handle {
        let handle = Handle::born((self.me().identity().serial, self.space.next_number(self.row)));
        self.ask(Request::Create(handle, Box::new(request)));
        handle
    }

    /// Removes a local object, which may be this one.
    pub fn remove(&mut self, object: Handle) -> Result<(), Error> {
        self.check_local(object)?;
        self.ask(Request::Remove(object));
        Ok(())
    }

    /// Offers a message to an object's parts, if the object is still there.
    pub fn send(&mut self, receiver: Handle, message: impl Any + Send + Sync) {
        self.ask(Request::Send(receiver, Box::new(message)));
    }

    /// Replaces this object's plan with these steps, as a scenario writes them. A faulty plan gives
    /// a warning event, and the old one goes on.
    pub fn set_plan(&mut self, steps: Value) {
        self.send(self.me().handle(), NewPlan(steps));
    }

    /// Raises or lowers a named signal, which all can read from the next frame on.
    pub fn signal(&mut self, name: &str, is_raised: bool) {
        self.ask(Request::Signal(name.into(), is_raised));
    }

    /// Ends the run after this frame.
    pub fn end_run(&mut self, reason: &str) {
        self.ask(Request::End(reason.into()));
    }

    /// Asks another engine of a shared scenario to create an object, or to give one a plan.
    #[doc(hidden)]
    pub fn refer(&mut self, command: Command) {
        self.ask(Request::Refer(Box::new(command)));
    }

    /// Asks for a share of each coming frame's budget for long work, until it asks for 0. A unit is
    /// about one sample of the terrain. An object has one place in the queue, for all its parts.
    pub fn ask_for_work(&mut self, units: u32) {
        self.ask(Request::Work(units));
    }

    /// The units of work that this object may do in this frame. It is 0 until its turn has come.
    pub fn granted_work(&self) -> u32 {
        self.world.work_granted_to(self.me().handle())
    }

    /// Adds a component to this object, under the lowest instance number that is free.
    pub fn add_component<T: Component>(&mut self, component: T) -> Result<(), Error> {
        let kind = self.world.registry().component_of::<T>()?.check_optional()?;
        self.ask(Request::Edit(Edit::add(kind, Box::new(vec![component]))));
        Ok(())
    }

    /// Adds a component by its registered name.
    pub fn add_component_named(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        let kind = self.world.registry().component_named(name)?.check_optional()?;
        self.ask(Request::Edit(Edit::add(kind, (kind.read)(value)?())));
        Ok(())
    }

    /// Like [`set_instance`](Self::set_instance), by a registered name. With `merge`, keys that
    /// `value` leaves out keep what they hold.
    #[doc(hidden)]
    pub fn set_named(
        &mut self,
        (name, instance): (&str, u16),
        value: &Value,
        merge: bool,
    ) -> Result<(), Error> {
        let (kind, me) = (self.world.registry().component_named(name)?, self.me());
        let asked = self.space.outbox.requests.iter().rev().find_map(|request| match request {
            (asker, Request::Edit(edit)) if *asker == me.handle() => {
                (edit.kind.id == kind.id && edit.instance == Some(instance)).then_some(edit)
            }
            _ => None,
        });
        let column = self.page.layout.component_of_kind(kind, instance).filter(|_| asked.is_none());
        let latest = || match column {
            Some(index) => self.space.next[index]
                .written_value(self.row)
                .or_else(|| Some(self.page.components[index].to_value(self.row))),
            None => Some(asked?.value.as_ref()?.to_value(0)),
        };
        let mut component = match (merge.then(latest).flatten(), value) {
            (Some(Value::Object(mut table)), Value::Object(changes)) => {
                crate::value::merge(&mut table, changes);
                (kind.read)(&table.into())?()
            }
            _ => (kind.read)(value)?(),
        };
        kind.check_settable(&*component)?;
        match column {
            Some(index) => {
                self.space.next[index].put(self.row, &mut *component, &*self.page.components[index])
            }
            None => self.ask(Request::Edit(Edit::set(kind.check_optional()?, instance, component))),
        }
        Ok(())
    }

    /// Removes one of this object's components, if it has it by then. Other instances keep their numbers.
    pub fn remove_component<T: Component>(&mut self, instance: u16) -> Result<(), Error> {
        self.remove_component_named(&self.world.registry().component_of::<T>()?.name, instance)
    }

    /// Removes a component by its registered name.
    pub fn remove_component_named(&mut self, name: &str, instance: u16) -> Result<(), Error> {
        let kind = self.world.registry().component_named(name)?.check_optional()?;
        self.ask(Request::Edit(Edit::remove(kind, instance)));
        Ok(())
    }

    /// Makes a local object belong to another. If that would make a cycle, this object is sent
    /// [`Refused`](crate::Refused).
    pub fn link(&mut self, object: Handle, link: Link) -> Result<(), Error> {
        self.check_local(object)?;
        self.ask(Request::Link(object, Box::new(link)));
        Ok(())
    }

    /// Frees a local object from its parent in one relation, if it has one.
    pub fn unlink(&mut self, object: Handle, relation: Relation) -> Result<(), Error> {
        self.check_local(object)?;
        self.ask(Request::Unlink(object, relation));
        Ok(())
    }

    /// Checks a predicate of any object every so many seconds, from the next frame on, and calls
    /// [`watch_fired`](crate::Behaviour::watch_fired) each time that it has turned true. It fires
    /// at the first check if it is true already.
    pub fn watch(
        &mut self,
        object: Handle,
        predicate: &Predicate,
        every: f64,
    ) -> Result<Watch, Error> {
        if self.world.get(object).is_none() && !self.was_asked_for(object) {
            return Err(Error::StaleHandle);
        }
        self.start_watch(object, predicate, every)
    }

    pub(super) fn start_watch(
        &mut self,
        object: Handle,
        predicate: &Predicate,
        every: f64,
    ) -> Result<Watch, Error> {
        let (watching, life) =
            Watching::new(self.space.next_number(self.row), object, predicate, every, self.world)?;
        let watch = watching.token(life);
        self.ask(Request::Watch(self.part, Box::new(watching)));
        Ok(watch)
    }

    pub(super) fn ask(&mut self, request: Request) {
        self.space.outbox.requests.push((self.page.handles[self.row], request));
    }

    fn check_local(&self, object: Handle) -> Result<(), Error> {
        match self.world.local(object) {
            Err(Error::StaleHandle) if self.was_asked_for(object) => Ok(()),
            found => found.map(drop),
        }
    }

    /// Whether this object has asked for that one in this frame.
    fn was_asked_for(&self, object: Handle) -> bool {
        let is_it = |(asker, request): &(Handle, Request)| {
            *asker == self.me().handle()
                && matches!(request, Request::Create(promised, _) if *promised == object)
        };
        self.space.outbox.requests.iter().rev().any(is_it)
    }
}

impl Workspace {
    /// Numbers an object's creations and watches, from 1.
    fn next_number(&mut self, row: usize) -> u32 {
        let count = &mut self.children[row];
        *count = count
            .checked_add(1)
            .expect("an object makes fewer than four billion objects and watches");
        *count
    }
}
