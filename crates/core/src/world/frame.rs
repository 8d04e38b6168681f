//! One frame, phase by phase.

use std::sync::Arc;

use super::World;
use crate::behaviour::Phase;
use crate::store::{Layout, PAGE_ROWS, Place};
use crate::{Error, Profiler};

impl World {
    /// Runs one frame.
    ///
    /// It fails if a behaviour or a predicate panics, a connection breaks, or the terrain cannot be
    /// read. The world can then still be read, but every later step gives the same error.
    pub fn step(&mut self) -> Result<(), Error> {
        self.unless_failed(Self::run_frame)
    }

    /// Whether a frame has failed, so that it may have stopped half way.
    #[doc(hidden)]
    pub fn has_failed(&self) -> bool {
        self.view.failure().is_some()
    }

    /// Has frames mark their phases, and time their behaviours.
    #[doc(hidden)]
    pub fn set_profiler(&mut self, profiler: Arc<Profiler>) {
        self.view.profiler = Some(profiler);
    }

    fn mark(&self, phase: &'static str) {
        self.view.profiler.iter().for_each(|profiler| profiler.mark(phase));
    }

    pub(super) fn unless_failed(
        &mut self,
        work: fn(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.view.failure().is_none()
            && let Err(error) = work(self)
        {
            self.view.stop(error);
        }
        self.view.failure().map_or(Ok(()), |error| Err(error.clone()))
    }

    fn run_frame(&mut self) -> Result<(), Error> {
        self.view.directory.forget_long_departed();
        self.view.lists.free_unheld();
        self.hear_connections()?;
        self.announce();
        self.mark("hearing connections");
        self.sort_and_index();
        self.mark("sorting and indexing");
        self.write_hosts_edits();
        self.fire_watches()?;
        self.mark("commands and watches");

        self.tick(Phase::Tick)?;
        self.tick(Phase::BeforePhysics)?;
        self.mark("behaviours");
        self.require_sound_terrain()?;
        self.advance(Phase::Tick)?;
        if !self.view.is_staged {
            self.carry_followers();
            self.mark("advancing");
            self.step_physics();
            self.mark("physics");
        }
        if self.view.tables.iter().any(|table| takes_part(&table.layout, Phase::AfterPhysics)) {
            self.tick(Phase::AfterPhysics)?;
            self.mark("behaviours");
            self.advance(Phase::AfterPhysics)?;
            self.carry_followers();
        }
        self.mark("advancing");
        self.grant_requests();
        self.announce_arrivals();
        let doomed = std::mem::take(&mut self.doomed);
        self.remove_now(doomed);
        self.mark("requests and messages");

        self.view.frame += 1;
        self.control.frame_ran();
        self.view.lists.free_unheld();
        self.view.lists.refresh(&self.view, self.workers.for_count(self.view.len()));
        self.turn_over_events();
        self.mark("lists");
        self.require_sound_terrain()?;
        self.tell_connections()?;
        self.mark("telling connections");
        self.announce_frame();
        self.mark("subscriptions");
        Ok(())
    }

    pub(super) fn turn_over_events(&mut self) {
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.pending_events);
        // Loading leaves room for an event per object, which later frames do not need.
        self.pending_events.shrink_to(2 * self.events.len() + 64);
    }

    /// What was worked out from a failed read must not become current, or be sent to anyone.
    fn require_sound_terrain(&self) -> Result<(), Error> {
        self.view.surface().terrain().failure().map_or(Ok(()), |error| Err(error.into()))
    }

    fn sort_and_index(&mut self) {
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

    /// Pages tick in parallel up to a serial part. Those then run here, in the order of handles, and
    /// the pages go on: so each object's parts keep their order.
    fn tick(&mut self, phase: Phase) -> Result<(), Error> {
        let view = &self.view;
        if !view.tables.iter().any(|table| takes_part(&table.layout, phase)) {
            return Ok(());
        }
        self.work.iter_mut().flatten().for_each(|work| work.next_part = 0);
        loop {
            let pages = view.pages().zip(self.work.iter_mut().flatten());
            let pages = pages.filter_map(|(current, work)| {
                work.has_work(phase, &current.layout, view.frame).then_some((current, work))
            });
            self.workers
                .for_count(view.len())
                .for_each(pages, |(current, work)| work.tick(phase, current, view));
            if let Some(failure) =
                self.work.iter_mut().flatten().find_map(|work| work.failure.take())
            {
                return Err(failure);
            }

            // Only the earliest part goes, or the order would depend on which rows share a page.
            let earliest =
                self.work.iter().flatten().filter_map(|work| Some(work.serial_turn?.0)).min();
            let mut turns = Vec::new();
            for (current, work) in view.pages().zip(self.work.iter_mut().flatten()) {
                if let Some((part, turn)) =
                    work.serial_turn.take_if(|(part, _)| Some(*part) == earliest)
                {
                    turns.extend(
                        turn.by_row().map(|(row, turn)| (current.handles[row], part, turn)),
                    );
                }
            }
            if turns.is_empty() {
                return Ok(());
            }
            turns.sort_unstable_by_key(|(object, ..)| *object);
            for (object, part, turn) in turns {
                let place = view.slots.place(object).ok_or(Error::StaleHandle)?;
                self.work[place.table as usize][place.page()].take_turn(
                    part,
                    turn,
                    view.at(place).page,
                    view,
                )?;
            }
        }
    }

    /// Makes current what was written up to the end of a phase.
    fn advance(&mut self, phase: Phase) -> Result<(), Error> {
        self.view.physics.outdate();
        // An advance is about a sixteenth of a tick's work.
        let workers = self.workers.for_count(self.view.len() / 16);
        let pages = self
            .view
            .tables
            .iter_mut()
            .flat_map(|table| &mut table.pages)
            .zip(self.work.iter_mut().flatten())
            .filter(|(current, _)| takes_part(&current.layout, phase));
        let (followed, has_journal) = (&self.network.followed, self.journal.is_some());
        workers.for_each(pages, |(current, work)| work.advance(current, followed, has_journal));
        for (current, work) in self.view.pages().zip(self.work.iter_mut().flatten()) {
            let rows = std::mem::take(&mut work.changed);
            self.network.changed.extend(rows.map(|row| current.handles[row]));
            if let Some(journal) = &mut self.journal {
                for (kind, rows) in work.written.drain(..) {
                    rows.for_each(|row| journal.note_write(current.handles[row], kind));
                }
            }
        }

        let mut reshaped = Vec::new();
        for (number, pages) in self.work.iter().enumerate() {
            if !takes_part(&self.view.tables[number].layout, phase) {
                continue;
            } else if pages.iter().any(|page| !page.moved.is_clear()) {
                self.view.tables[number].drifted = true;
                self.view.grid.outdate();
            }
            for (index, page) in pages.iter().enumerate() {
                reshaped
                    .extend(page.reshaped.map(|row| Place::new(number, index * PAGE_ROWS + row)));
            }
        }
        reshaped.into_iter().for_each(|place| self.reshape(place));
        self.work.iter_mut().flatten().find_map(|work| work.failure.take()).map_or(Ok(()), Err)
    }
}

fn takes_part(layout: &Layout, phase: Phase) -> bool {
    phase == Phase::Tick || layout.physics_listeners != 0
}
