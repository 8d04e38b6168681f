//! Granting what the tick asked for.

use std::any::Any;

use super::creation::Source;
use super::{World, WorldView};
use crate::behaviour::Request;
use crate::guard::guarded;
use crate::store::{PAGE_ROWS, WorkPage};
use crate::{Error, EventKind, Fault, Handle, Message, Object, Refused, Reply};

impl World {
    /// Goes by the order of the askers' handles, since which objects share a page must not show in
    /// any result. Creations come first, so that other requests can use their handles.
    pub(super) fn grant_requests(&mut self) {
        let first_event = self.pending_events.len();
        let mut requests = Vec::new();
        for page in self.work.iter_mut().flatten() {
            self.pending_events.append(&mut page.space.outbox.events);
            page.space.outbox.events.shrink_to(PAGE_ROWS / 8);
            requests.append(&mut page.space.outbox.requests);
        }
        self.pending_events[first_event..].sort_by_cached_key(|event| event.object);
        requests.sort_by_key(|(asker, request)| (!matches!(request, Request::Create(..)), *asker));

        self.make_hosts_edits();
        for (asker, request) in requests {
            self.grant(asker, request);
        }
        let dt = self.view.dt();
        self.view.work_queue.share_out(dt);
    }

    pub(super) fn grant(&mut self, asker: Handle, request: Request) {
        match request {
            Request::Create(promised, request) => {
                let creator = self.view.get(asker).expect("removals come last").identity().uuid();
                let outcome = self.admit(&request, Source::Behaviour { promised, creator });
                self.refuse_on(outcome.err(), asker, promised);
            }
            Request::Link(object, link) => {
                let outcome = self.make_link(object, &link);
                self.refuse_on(outcome.err(), asker, object);
            }
            Request::Edit(edit) => self.edit(asker, edit),
            Request::Unlink(object, relation) => self.break_link(object, relation),
            Request::Watch(part, watching) => self.watches.push((asker, part, *watching)),
            Request::Send(receiver, body) => self.send(receiver, &*body),
            Request::Remove(object) => self.doomed.push(object),
            Request::Signal(name, is_raised) => self.set_signal(&name, is_raised, asker),
            Request::End(reason) => self.end(reason.into(), asker),
            Request::Refer(command) => self.network.refer(*command),
            Request::Work(units) => self.view.work_queue.ask(asker, units),
        }
    }

    fn refuse_on(&mut self, error: Option<Error>, asker: Handle, object: Handle) {
        if let Some(error) = error {
            self.report(EventKind::REFUSED, asker).reason(error.to_string());
            self.send(asker, &Refused { object, error });
        }
    }

    pub(super) fn send(&mut self, receiver: Handle, body: &dyn Any) {
        let Some(place) = self.view.slots.place(receiver) else { return };
        let work = &mut self.work[place.table as usize][place.page()];
        let delivered = self.view.deliver(self.view.at(place), work, body);
        if let Err(error) = self.noting_panic(delivered) {
            self.report(EventKind::WARNING, receiver).reason(format!("refused a message: {error}"));
        }
    }
}

impl WorldView {
    pub(super) fn give_plan(
        &self,
        receiver: Object<'_>,
        work: &mut WorkPage,
        (key, plan): (&str, &dyn Any),
    ) -> Result<(), Error> {
        if self.deliver(receiver, work, plan).map_err(|error| error.under(key))? == Reply::Taken {
            return Ok(());
        }
        let definition = receiver.identity().definition().path();
        let cause =
            format!("{:?} cannot take a plan: {definition} has no plan manager", receiver.name());
        Err(Fault::new(cause, "remove the plan, or give it to a vehicle or a person")
            .under(key)
            .into())
    }

    /// Offers a message to each of an object's parts.
    pub(super) fn deliver(
        &self,
        receiver: Object<'_>,
        work: &mut WorkPage,
        body: &dyn Any,
    ) -> Result<Reply, Error> {
        let message = Message { body, receiver, world: self };
        let mut reply = Reply::Ignored;
        for (part, kind) in receiver.page.layout.parts.iter().enumerate() {
            let receive = || (kind.receive)(&mut *work.parts[part], receiver.row, &message);
            if guarded("behaviour", &kind.name, || receiver.name().to_owned(), receive)??
                == Reply::Taken
            {
                work.space.timetables[part].wake(receiver.row);
                reply = Reply::Taken;
            }
        }
        Ok(reply)
    }
}
