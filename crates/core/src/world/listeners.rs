//! Telling the host's callbacks and behaviours' watches what has happened.

use std::ops::Deref;
use std::sync::{Arc, Weak};

use super::{World, WorldView};
use crate::behaviour::Hook;
use crate::selection::Watching;
use crate::store::CurrentPage;
use crate::{
    Command, Component, Error, Event, EventKind, Fired, Handle, Object, ObjectRef, Predicate,
};

/// Keeps a host's callback alive. Dropping it ends the subscription or the watch.
#[derive(Debug)]
#[must_use = "a subscription ends when it is dropped"]
pub struct Subscription {
    _life: Arc<()>,
}

/// What a host's callback is given: the world to read, and a way to command it.
pub struct Reaction<'a> {
    world: &'a WorldView,
    commands: &'a mut Vec<Command>,
}

impl Reaction<'_> {
    /// Applies a command before the next frame's tick. If it is refused, there is a warning event.
    pub fn command(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Commands what [`World::set`] does.
    pub fn set<T: Component>(
        &mut self,
        object: impl Into<ObjectRef>,
        component: T,
    ) -> Result<(), Error> {
        let (component, value) = self.world.as_data(&component)?;
        self.command(Command::SetComponent {
            object: object.into(),
            component,
            instance: 0,
            value,
            merge: false,
        });
        Ok(())
    }
}

impl Deref for Reaction<'_> {
    type Target = WorldView;

    fn deref(&self) -> &WorldView {
        self.world
    }
}

type OnObject = Box<dyn FnMut(Object<'_>, &mut Reaction<'_>) + Send>;
type OnEvent = Box<dyn FnMut(&Event, &mut Reaction<'_>) + Send>;

#[derive(Default)]
pub(super) struct Listeners {
    added: Vec<(Weak<()>, OnObject)>,
    removed: Vec<(Weak<()>, OnObject)>,
    events: Vec<(Weak<()>, (EventKind, OnEvent))>,
    watches: Vec<(Watching, OnObject)>,
    arrivals: Vec<Handle>,
    departures: Vec<Arc<CurrentPage>>,
    /// What callbacks have asked for.
    pub commands: Vec<Command>,
}

impl Listeners {
    pub fn note_arrival(&mut self, object: Handle) {
        if !self.added.is_empty() {
            self.arrivals.push(object);
        }
    }

    pub fn note_departure(&mut self, last_state: Arc<CurrentPage>) {
        if !self.removed.is_empty() {
            self.departures.push(last_state);
        }
    }
}

fn subscribe<C>(list: &mut Vec<(Weak<()>, C)>, callback: C) -> Subscription {
    let life = Arc::new(());
    list.push((Arc::downgrade(&life), callback));
    Subscription { _life: life }
}

/// Calls those that are still subscribed, and forgets the others.
fn each<C>(list: &mut Vec<(Weak<()>, C)>, mut call: impl FnMut(&mut C)) {
    list.retain_mut(|(life, callback)| (life.strong_count() > 0).then(|| call(callback)).is_some());
}

impl World {
    /// Calls back for each new object, local or remote, once it can be looked up.
    pub fn on_added(
        &mut self,
        callback: impl FnMut(Object<'_>, &mut Reaction<'_>) + Send + 'static,
    ) -> Subscription {
        subscribe(&mut self.listeners.added, Box::new(callback))
    }

    /// Calls back for each removed object, once it can no longer be looked up, with its last state.
    pub fn on_removed(
        &mut self,
        callback: impl FnMut(Object<'_>, &mut Reaction<'_>) + Send + 'static,
    ) -> Subscription {
        subscribe(&mut self.listeners.removed, Box::new(callback))
    }

    /// Calls back for each event of one kind, at the end of its frame.
    pub fn on_event(
        &mut self,
        kind: EventKind,
        callback: impl FnMut(&Event, &mut Reaction<'_>) + Send + 'static,
    ) -> Subscription {
        subscribe(&mut self.listeners.events, (kind, Box::new(callback)))
    }

    /// Checks a predicate of one object every so many seconds, from the end of the next frame, and
    /// calls back each time that it has turned true. It fires at the first check if it is true
    /// already, and ends when the object is removed.
    pub fn watch(
        &mut self,
        object: impl Into<ObjectRef>,
        predicate: &Predicate,
        every: f64,
        callback: impl FnMut(Object<'_>, &mut Reaction<'_>) + Send + 'static,
    ) -> Result<Subscription, Error> {
        let object = self.view.referred_to(&object.into())?.handle();
        let (watching, life) = Watching::new(0, object, predicate, every, &self.view)?;
        self.listeners.watches.push((watching, Box::new(callback)));
        Ok(Subscription { _life: life })
    }

    pub(super) fn announce_arrivals(&mut self) {
        let Listeners { added, arrivals, commands, .. } = &mut self.listeners;
        for object in arrivals.drain(..).filter_map(|object| self.view.get(object)) {
            each(added, |callback| callback(object, &mut Reaction { world: &self.view, commands }));
        }
    }

    /// Between frames: announces arrivals, and applies what callbacks have asked for. What those
    /// commands create is announced the next time, so a callback that always creates cannot hang.
    pub(super) fn announce(&mut self) {
        self.announce_arrivals();
        for command in std::mem::take(&mut self.listeners.commands) {
            if let Err(error) = self.obey(command) {
                self.report(EventKind::WARNING, Handle::NOBODY)
                    .reason(format!("a callback's command was refused: {error}"));
            }
        }
    }

    pub(super) fn announce_events(&mut self) {
        let Listeners { removed, events, departures, commands, .. } = &mut self.listeners;
        let mut reaction = Reaction { world: &self.view, commands };
        for last_state in departures.drain(..) {
            each(removed, |callback| callback(Object { page: &last_state, row: 0 }, &mut reaction));
        }
        for event in &self.events {
            each(events, |(kind, callback)| {
                if *kind == event.kind {
                    callback(event, &mut reaction);
                }
            });
        }
    }

    pub(super) fn announce_frame(&mut self) {
        self.announce_events();
        let Listeners { watches, commands, .. } = &mut self.listeners;
        let (world, mut reaction) = (&self.view, Reaction { world: &self.view, commands });
        watches.retain_mut(|(watching, callback)| {
            let fires = watching.check(world);
            if let Some(object) = world.get(watching.object).filter(|_| fires == Some(true)) {
                callback(object, &mut reaction);
            }
            fires.is_some()
        });
        self.announce();
    }

    /// Checks behaviours' watches. This comes just before the tick, so that a behaviour can act at
    /// once, and no news of a watch is ever in flight between frames.
    pub(super) fn fire_watches(&mut self) -> Result<(), Error> {
        let (view, mut outcome) = (&self.view, Ok(()));
        self.watches.retain_mut(|(holder, part, watching)| {
            let fires = watching.check(view);
            if let Some(place) = (fires == Some(true) && outcome.is_ok())
                .then(|| view.slots.place(*holder))
                .flatten()
            {
                let hook = Hook::Watch(Fired { number: watching.number, object: watching.object });
                let work = &mut self.work[place.table as usize][place.page()];
                outcome = work.call(*part, place.row(), hook, view.at(place).page, view);
            }
            fires.is_some()
        });
        outcome
    }
}
