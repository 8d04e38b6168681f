//! What a page's tick asks of the world, kept until every page has ticked.

use std::any::Any;

use crate::selection::Watching;
use crate::store::Edit;
use crate::{Command, Event, Handle, Link, NewObject, Relation};

pub(crate) enum Request {
    Create(Handle, Box<NewObject>),
    /// Of the asker's own components.
    Edit(Edit),
    Link(Handle, Box<Link>),
    Unlink(Handle, Relation),
    /// For the asker's part with this number.
    Watch(usize, Box<Watching>),
    Send(Handle, Box<dyn Any + Send + Sync>),
    Remove(Handle),
    /// Its name, and whether it is raised.
    Signal(Box<str>, bool),
    End(Box<str>),
    Work(u32),
    Refer(Box<Command>),
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub events: Vec<Event>,
    /// Each with the object that asked.
    pub requests: Vec<(Handle, Request)>,
}

impl Outbox {
    pub fn report(&mut self, event: Event) -> &mut Event {
        self.events.push(event);
        self.events.last_mut().expect("one was just pushed")
    }
}
