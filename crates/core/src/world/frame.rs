//! One frame, phase by phase.

use std::any::Any;

use super::World;
use super::creation::Source;
use super::queries::has_extent;
use crate::behaviour::Request;
use crate::store::{PAGE_ROWS, Place};
use crate::{CreationRefused, EventKind, Handle, NewObject};

impl World {
    /// Runs one frame.
    pub fn step(&mut self) {
        let workers = self.workers.for_count(self.view.len()).clone();
        workers.run(|| {
            self.prepare();
            self.tick();
            self.advance();
            self.grant_requests();
        });
        self.view.frame += 1;
        self.control.frame_ran();
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.pending_events);
        // Loading leaves room for an event per object, which later frames do not need.
        self.pending_events.shrink_to(2 * self.events.len() + 64);
    }

    fn prepare(&mut self) {
        self.view.directory.forget_long_departed();
        let (frame, workers) = (self.view.frame, self.workers.for_count(self.view.len()).clone());
        for table in 0..self.work.len() {
            if self.table_mut(table).sort_if_due(frame, &workers) {
                self.view.grid.outdate();
            }
        }
        if self.view.grid.expects_queries() {
            self.view.grid.build(|grid| self.view.rebuild_grid(grid, &workers));
        }
    }

    fn tick(&mut self) {
        let view = &self.view;
        let pages =
            view.tables.iter().flat_map(|table| &table.pages).zip(self.work.iter_mut().flatten());
        self.workers
            .for_count(view.len())
            .for_each(pages, |(current, work)| work.tick(current, view));
    }

    /// Makes the next frame current.
    fn advance(&mut self) {
        let workers = self.workers.for_count(self.view.len());
        let pages = self
            .view
            .tables
            .iter_mut()
            .flat_map(|table| &mut table.pages)
            .zip(self.work.iter_mut().flatten());
        workers.for_each(pages, |(current, work)| work.advance(current));

        for (number, pages) in self.work.iter().enumerate() {
            if pages.iter().any(|page| !page.moved.is_clear()) {
                self.view.tables[number].drifted = true;
                self.view.grid.outdate();
            }
            if has_extent(&self.view.tables[number].layout) {
                for (index, page) in
                    pages.iter().enumerate().filter(|(_, page)| !page.reshaped.is_clear())
                {
                    self.view.roster_version += 1;
                    page.reshaped.for_each(|row| {
                        self.view.index(Place::new(number, index * PAGE_ROWS + row))
                    });
                }
            }
        }
    }

    /// Does what the tick asked for, in the order of the askers' handles: which objects share a page
    /// must not show in any result. Removals come last, so that all askers are still there.
    fn grant_requests(&mut self) {
        let first_event = self.pending_events.len();
        let mut requests = Vec::new();
        for page in self.work.iter_mut().flatten() {
            self.pending_events.append(&mut page.space.outbox.events);
            page.space.outbox.events.shrink_to(PAGE_ROWS / 8);
            requests.append(&mut page.space.outbox.requests);
        }
        self.pending_events[first_event..].sort_by_cached_key(|event| event.object);
        requests.sort_by_key(|(asker, _)| *asker);

        let mut messages = Vec::new();
        let mut creations = Vec::new();
        for (asker, request) in requests {
            match request {
                Request::Create(promised, request) => creations.push((asker, promised, request)),
                Request::Send(receiver, body) => messages.push((receiver, body)),
                Request::Remove(object) => self.doomed.push(object),
            }
        }
        for (asker, promised, request) in creations {
            self.create_for(asker, promised, &request);
        }
        for (receiver, body) in messages {
            self.send(receiver, &*body);
        }
        for object in std::mem::take(&mut self.doomed) {
            if self.view.local(object).is_ok() {
                self.expel(object);
            }
        }
    }

    fn create_for(&mut self, asker: Handle, promised: Handle, request: &NewObject) {
        let creator =
            self.view.get(asker).expect("nothing is removed before creations").identity().uuid();
        if let Err(error) = self.admit(request, Source::Behaviour { promised, creator }) {
            let mut event = EventKind::CREATION_REFUSED.of(asker);
            event.reason(error.to_string());
            self.pending_events.push(event);
            self.send(asker, &CreationRefused { handle: promised, error });
        }
    }

    fn send(&mut self, receiver: Handle, body: &dyn Any) {
        let Some(place) = self.view.slots.place(receiver) else { return };
        let work = &mut self.work[place.table as usize][place.page()];
        if let Err(fault) = self.view.deliver(self.view.at(place), work, body) {
            let mut event = EventKind::WARNING.of(receiver);
            event.reason(format!("refused a message: {fault}"));
            self.pending_events.push(event);
        }
    }
}
