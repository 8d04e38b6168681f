//! Changes from outside the tick.

use theatrum_geo::{Angle, Position, Speed};

use super::creation::Source;
use super::{World, placement};
use crate::store::Edit;
use crate::{
    Command, Component, Error, Fault, Handle, Input, Kinematics, Link, NewControls, NewObject,
    NewPlan, NewTask, ObjectRef, Relation, Reply, Value,
};

impl World {
    /// Applies a command between two frames, and returns the object that it concerned. A refused
    /// command changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<Option<Handle>, Error> {
        let outcome = self.obey(command);
        self.announce();
        outcome
    }

    /// Like `apply`, but subscribers are told later.
    pub(super) fn obey(&mut self, command: Command) -> Result<Option<Handle>, Error> {
        let (created, frame) = (self.created, self.view.frame);
        let outcome = self.carry_out(&command);
        // A unit whose member is refused has still used up numbers, so a repeat must ask for it too.
        if (outcome.is_ok() && !command.is_for_the_clock()) || self.created != created {
            let input = Input { frame, command };
            if let Some(journal) = &mut self.journal {
                self.inputs.iter_mut().for_each(|inputs| inputs.push(input.clone()));
                journal.inputs.push(input);
            } else if let Some(inputs) = &mut self.inputs {
                inputs.push(input);
            }
        }
        self.noting_panic(outcome)
    }

    fn carry_out(&mut self, command: &Command) -> Result<Option<Handle>, Error> {
        let object = match command {
            Command::Create(request) => return self.admit(request, Source::Host).map(Some),
            Command::Reflect(state) => return self.reflect(state).map(Some),
            Command::Reckon { id, reckoning } => return self.reckon(*id, reckoning).map(Some),
            Command::Forget { id } => return self.forget(*id).map(Some),
            Command::Witness(occurrence) => return self.witness(occurrence).map(|()| None),
            Command::SkipTo { frame } => return Ok(self.skip_to(*frame).map(|()| None)?),
            Command::Share(share) => {
                self.view.board.share = Some(share.clone());
                return Ok(None);
            }
            Command::End { reason } => {
                self.end(reason.clone(), Handle::NOBODY);
                return Ok(None);
            }
            Command::Pause | Command::Resume | Command::Step { .. } | Command::Speed { .. } => {
                self.control.obey(command);
                return Ok(None);
            }
            Command::Signal { name, clear } => {
                self.set_signal(name, !clear, Handle::NOBODY);
                return Ok(None);
            }
            Command::Expect { name } => {
                self.view.board.expect(name);
                return Ok(None);
            }
            Command::Settle => {
                self.settle_changes();
                return Ok(None);
            }
            Command::Remove { object }
            | Command::Rename { object, .. }
            | Command::Task { object, .. }
            | Command::Plan { object, .. }
            | Command::Control { object, .. }
            | Command::HandBack { object }
            | Command::Place { object, .. }
            | Command::SetComponent { object, .. }
            | Command::AddComponent { object, .. }
            | Command::RemoveComponent { object, .. }
            | Command::Link { object, .. }
            | Command::Unlink { object, .. } => {
                self.view.referred_to(object).map_err(|error| error.under("object"))?
            }
        };
        let object = self.view.local(object.handle())?.handle();
        let kind = |name| {
            self.view.registry().component_named(name).map_err(|fault| fault.under("component"))
        };
        let read = |name, value: &Value| {
            Ok::<_, Error>((kind(name)?.read)(value).map_err(|fault| fault.under("value"))?())
        };
        match command {
            Command::Remove { .. } => self.doomed.push(object),
            Command::Rename { name, .. } => self.rename(object, name)?,
            Command::Plan { plan, .. } => {
                self.instruct(object, ("plan", &NewPlan(plan.clone())))?
            }
            Command::Task { task, then, .. } => {
                self.instruct(object, ("task", &NewTask { steps: task.clone(), then: *then }))?
            }
            Command::Control { controls, .. } => self.steer(object, Some(controls.clone()))?,
            Command::HandBack { .. } => self.steer(object, None)?,
            Command::Place { at, heading, speed, .. } => {
                self.queue_placement(object, at, *heading, *speed)?
            }
            Command::SetComponent { component, instance, value, merge, .. } => {
                let merged =
                    merge.then(|| self.merged(object, component, *instance, value)).transpose()?;
                let edit = Edit::set(
                    kind(component)?,
                    *instance,
                    read(component, merged.as_ref().unwrap_or(value))?,
                );
                self.queue_edit(object, edit)?;
            }
            Command::AddComponent { component, value, .. } => {
                self.queue_edit(object, Edit::add(kind(component)?, read(component, value)?))?;
            }
            Command::RemoveComponent { component, instance, .. } => {
                self.queue_edit(object, Edit::remove(kind(component)?, *instance))?;
            }
            Command::Link { relation, to, offset, outlives_owner, .. } => {
                let link = Link {
                    relation: *relation,
                    to: to.clone(),
                    offset: *offset,
                    outlives_owner: *outlives_owner,
                };
                self.make_link(object, &link).map_err(|error| error.under("to"))?;
            }
            Command::Unlink { relation, .. } => self.break_link(object, *relation),
            _ => unreachable!("the other commands have returned"),
        }
        Ok(Some(object))
    }

    fn instruct(
        &mut self,
        object: Handle,
        message: (&str, &dyn std::any::Any),
    ) -> Result<(), Error> {
        let place = self.view.slots.place(object).ok_or(Error::StaleHandle)?;
        let work = &mut self.work[place.table as usize][place.page()];
        self.view.give_plan(self.view.at(place), work, message)
    }

    fn steer(&mut self, object: Handle, controls: Option<Value>) -> Result<(), Error> {
        let place = self.view.slots.place(object).ok_or(Error::StaleHandle)?;
        let (work, receiver) =
            (&mut self.work[place.table as usize][place.page()], self.view.at(place));
        if self.view.deliver(receiver, work, &NewControls(controls))? == Reply::Taken {
            return Ok(());
        }
        let cause = format!("{:?} has no controls", receiver.name());
        Err(Fault::new(cause, "name a vehicle or a person that takes tasks").under("object").into())
    }

    fn queue_placement(
        &mut self,
        object: Handle,
        at: &Position,
        heading: Option<Angle>,
        speed: Option<Speed>,
    ) -> Result<(), Error> {
        let found = self.view.local(object)?;
        if found.mount().is_some() {
            let cause = format!(
                "{:?} is attached or embarked, so its parent decides where it is",
                found.name()
            );
            return Err(
                Fault::new(cause, "unlink it first, or link it again with an offset").into()
            );
        }
        let heading = heading.map_or(found.kinematics().attitude().heading, |heading| heading.0);
        let request = NewObject::new("")
            .at(*at)
            .heading(heading)
            .speed(speed.map_or(found.kinematics().speed(), |speed| speed.0));
        let (kinematics, shape) = placement::place(&request, found.kind(), self.view.surface())?;
        let registry = self.view.registry();
        let mut edits =
            vec![Edit::set(registry.component_of::<Kinematics>()?, 0, Box::new(vec![kinematics]))];
        if let Some(shape) = shape {
            edits.push(Edit::set(
                registry.component_of::<crate::Shape>()?,
                0,
                Box::new(vec![shape]),
            ));
        }
        edits.into_iter().try_for_each(|edit| self.queue_edit(object, edit))
    }

    fn order(&mut self, command: Command) -> Result<(), Error> {
        self.apply(command).map(drop)
    }

    /// Creates an object, which is there at once.
    pub fn create(&mut self, request: NewObject) -> Result<Handle, Error> {
        Ok(self.apply(request.into())?.expect("a creation gives an object"))
    }

    /// Removes a local object, with what it owns, at the end of the next frame. Asking twice does no harm.
    pub fn remove(&mut self, object: impl Into<ObjectRef>) -> Result<(), Error> {
        self.order(Command::remove(object))
    }

    /// Replaces a local object's plan with these steps, as a scenario writes them.
    pub fn set_plan(&mut self, object: impl Into<ObjectRef>, plan: Value) -> Result<(), Error> {
        self.order(Command::plan(object, plan))
    }

    /// Puts a local object somewhere else in the next frame, level, with the heading and speed that it has.
    pub fn place(
        &mut self,
        object: impl Into<ObjectRef>,
        at: impl Into<Position>,
    ) -> Result<(), Error> {
        self.order(Command::place(object, at))
    }

    /// Writes a component of a local object's next frame, adding it if the object has none. The
    /// change shows after the next step, and the object's behaviours build on it.
    pub fn set<T: Component>(
        &mut self,
        object: impl Into<ObjectRef>,
        component: T,
    ) -> Result<(), Error> {
        self.set_instance(object, 0, component)
    }

    /// Like [`set`](Self::set), for one of several components of a type.
    pub fn set_instance<T: Component>(
        &mut self,
        object: impl Into<ObjectRef>,
        instance: u16,
        component: T,
    ) -> Result<(), Error> {
        let (component, value) = self.view.as_data(&component)?;
        self.order(Command::SetComponent {
            object: object.into(),
            component,
            instance,
            value,
            merge: false,
        })
    }

    /// Adds a component to a local object, under the lowest instance number that is free. It shows
    /// after the next step.
    pub fn add_component<T: Component>(
        &mut self,
        object: impl Into<ObjectRef>,
        component: T,
    ) -> Result<(), Error> {
        let (name, value) = self.view.as_data(&component)?;
        self.add_component_named(object, &name, value)
    }

    /// Adds a component by its registered name.
    pub fn add_component_named(
        &mut self,
        object: impl Into<ObjectRef>,
        name: &str,
        value: Value,
    ) -> Result<(), Error> {
        self.order(Command::AddComponent {
            object: object.into(),
            component: name.to_owned(),
            value,
        })
    }

    /// Removes a component of a local object, after the next step. Other instances keep their numbers.
    pub fn remove_component<T: Component>(
        &mut self,
        object: impl Into<ObjectRef>,
        instance: u16,
    ) -> Result<(), Error> {
        let name = self.view.registry().component_of::<T>()?.name.clone();
        self.remove_component_named(object, &name, instance)
    }

    /// Removes a component by its registered name.
    pub fn remove_component_named(
        &mut self,
        object: impl Into<ObjectRef>,
        name: &str,
        instance: u16,
    ) -> Result<(), Error> {
        self.order(Command::RemoveComponent {
            object: object.into(),
            component: name.to_owned(),
            instance,
        })
    }

    /// Makes a local object belong to another, at once. A cycle is refused.
    pub fn link(&mut self, object: impl Into<ObjectRef>, link: Link) -> Result<(), Error> {
        self.order(Command::link(object, link))
    }

    /// Frees a local object from its parent in one relation, at once, if it has one.
    pub fn unlink(
        &mut self,
        object: impl Into<ObjectRef>,
        relation: Relation,
    ) -> Result<(), Error> {
        self.order(Command::unlink(object, relation))
    }

    /// Starts to keep the commands that change the world. Applying them to an equal world before the
    /// same frames gives the same run. A creation that was refused half way is among them.
    pub fn keep_inputs(&mut self) {
        self.inputs.get_or_insert_default();
    }

    /// The commands kept since this was last called.
    pub fn take_inputs(&mut self) -> Vec<Input> {
        self.inputs.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
