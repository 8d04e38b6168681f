//! What a page's tick asks of the world, kept until every page has ticked.

use std::any::Any;

use crate::{Event, Handle, NewObject};

pub(crate) enum Request {
    Create(Handle, Box<NewObject>),
    Remove(Handle),
    Send(Handle, Box<dyn Any + Send + Sync>),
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
