//! Changes from outside the tick.

use super::World;
use super::creation::Source;
use crate::{Command, Error, Handle, Input, NewObject, NewPlan, ObjectRef, Value};

impl World {
    /// Applies a command now, between two frames, and returns the object that it concerned.
    /// A refused command changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<Option<Handle>, Error> {
        let object = match &command {
            Command::Create(request) => self.admit(request, Source::Host)?,
            Command::Discover { id, object } => self.admit(object, Source::Network(*id))?,
            Command::Remove { object } => {
                let handle = self.find_local(object)?;
                self.doomed.push(handle);
                handle
            }
            Command::Plan { object, plan } => {
                let handle = self.find_local(object)?;
                let place = self.view.slots.place(handle).ok_or(Error::StaleHandle)?;
                let work = &mut self.work[place.table as usize][place.page()];
                self.view.give_plan(self.view.at(place), work, NewPlan(plan.clone()))?;
                handle
            }
            Command::Pause | Command::Resume | Command::Step { .. } | Command::Speed { .. } => {
                self.control.obey(&command);
                return Ok(None);
            }
        };
        if let Some(inputs) = &mut self.inputs {
            inputs.push(Input { frame: self.view.frame, command });
        }
        Ok(Some(object))
    }

    /// Creates an object, which is there at once.
    pub fn create(&mut self, request: NewObject) -> Result<Handle, Error> {
        Ok(self.apply(Command::Create(Box::new(request)))?.expect("a creation gives an object"))
    }

    /// Removes a local object at the end of the next frame. Asking twice does no harm.
    pub fn remove(&mut self, object: Handle) -> Result<(), Error> {
        self.apply(Command::Remove { object: self.reference(object)? }).map(drop)
    }

    /// Replaces a local object's plan with these steps, as a scenario writes them.
    pub fn set_plan(&mut self, object: Handle, plan: Value) -> Result<(), Error> {
        self.apply(Command::Plan { object: self.reference(object)?, plan }).map(drop)
    }

    /// Starts to keep the commands that change the world. Applying them to an equal world before the
    /// same frames gives the same run.
    pub fn keep_inputs(&mut self) {
        self.inputs.get_or_insert_default();
    }

    /// The commands kept since this was last called.
    pub fn take_inputs(&mut self) -> Vec<Input> {
        self.inputs.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn reference(&self, object: Handle) -> Result<ObjectRef, Error> {
        Ok(self.view.local(object)?.identity().uuid().into())
    }

    fn find_local(&self, object: &ObjectRef) -> Result<Handle, Error> {
        let found = self.view.find(&object.0).map_err(|fault| fault.under("object"))?;
        Ok(self.view.local(found.handle())?.handle())
    }
}
