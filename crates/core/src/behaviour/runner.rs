//! Calling a page's parts.

use super::kind::Hook;
use super::{Page, Tick};
use crate::guard::guarded;
use crate::store::{CurrentPage, Layout, WorkPage};
use crate::{Error, Object, RowSet, WorldView};

/// One of a frame's passes over the parts.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Phase {
    #[default]
    Tick,
    BeforePhysics,
    AfterPhysics,
}

/// The rows of one part that have something to do in this frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Turn {
    pub phase: Phase,
    pub due: RowSet,
    pub posed: RowSet,
}

impl Turn {
    /// The same work, one row at a time.
    pub fn by_row(self) -> impl Iterator<Item = (usize, Self)> {
        let only = |rows: RowSet, row| RowSet::from_iter(rows.contains(row).then_some(row));
        let rows: RowSet = self.due.chain(self.posed).collect();
        rows.map(move |row| {
            (row, Self { due: only(self.due, row), posed: only(self.posed, row), ..self })
        })
    }
}

impl WorkPage {
    /// Runs the parts from `next_part` on, up to one that is serial and has work: that turn is
    /// left in `serial_turn`.
    pub(crate) fn tick(&mut self, phase: Phase, current: &CurrentPage, world: &WorldView) {
        while let Some(kind) = current
            .layout
            .parts
            .get(self.next_part)
            .filter(|_| self.failure.is_none() && self.serial_turn.is_none())
        {
            let part = self.next_part;
            let turn = self.turn_of(part, phase, &current.layout, world.frame());
            self.next_part += 1;
            if turn.due.is_clear() && turn.posed.is_clear() {
                continue;
            } else if kind.is_serial {
                self.serial_turn = Some((part, turn));
                return;
            }
            self.failure = self.take_turn(part, turn, current, world).err();
        }
    }

    /// Whether any part may have something to do. A page that has none is not worth a thread.
    pub(crate) fn has_work(&mut self, phase: Phase, layout: &Layout, frame: u64) -> bool {
        let mut has_work = phase == Phase::Tick && layout.pose_listeners != 0;
        for (part, timetable) in self.space.timetables.iter_mut().enumerate().skip(self.next_part) {
            let is_hooked = layout.physics_listeners >> part & 1 == 1;
            has_work |= match phase {
                Phase::Tick => {
                    timetable.hooked = RowSet::default();
                    timetable.may_be_due(frame)
                }
                _ => is_hooked && (!timetable.hooked.is_clear() || timetable.may_be_due(frame)),
            };
        }
        has_work
    }

    #[inline]
    fn turn_of(&mut self, part: usize, phase: Phase, layout: &Layout, frame: u64) -> Turn {
        let (timetable, mut turn) =
            (&mut self.space.timetables[part], Turn { phase, ..Turn::default() });
        let is_hooked = layout.physics_listeners >> part & 1 == 1;
        match phase {
            Phase::Tick => {
                if layout.pose_listeners >> part & 1 == 1 {
                    turn.posed = timetable.take_posed();
                }
                turn.due = timetable.take_due(frame);
                timetable.hooked = turn.due;
            }
            Phase::BeforePhysics if is_hooked => {
                // A later part may have woken it.
                timetable.take_due(frame).for_each(|row| timetable.hooked.insert(row));
                turn.due = timetable.hooked;
            }
            Phase::AfterPhysics if is_hooked => turn.due = timetable.hooked,
            _ => {}
        }
        turn
    }

    pub(crate) fn take_turn(
        &mut self,
        part: usize,
        turn: Turn,
        current: &CurrentPage,
        world: &WorldView,
    ) -> Result<(), Error> {
        for row in turn.posed {
            self.call(part, row, Hook::PoseChanged, current, world)?;
        }
        if turn.due.is_clear() {
            return Ok(());
        }
        let kind = &current.layout.parts[part];
        let mut page =
            Page { world, current, space: &mut self.space, part, due: turn.due, in_hand: None };
        let timing = world.profiler.as_ref().map(|profiler| (profiler, profiler.now()));
        let outcome = guarded("behaviour", &kind.name, String::new, || {
            kind.work[turn.phase as usize](&mut *self.parts[part], &mut page)
        });
        if let Some((profiler, began)) = timing {
            let ticks = if turn.phase == Phase::Tick { turn.due.len() } else { 0 };
            profiler.note_turn(&kind.name, ticks, began);
        }
        outcome.map_err(|mut error| {
            if let Error::Panicked { object, .. } = &mut error {
                let name = |row| Object { page: current, row }.name();
                *object = match (page.in_hand, { turn.due }.next().unwrap_or_default()) {
                    (Some(row), _) => name(row).to_owned(),
                    (None, first) if turn.due.len() == 1 => name(first).to_owned(),
                    (None, first) => format!("{}, or another on its page", name(first)),
                };
            }
            error
        })
    }

    pub(crate) fn call(
        &mut self,
        part: usize,
        row: usize,
        hook: Hook,
        current: &CurrentPage,
        world: &WorldView,
    ) -> Result<(), Error> {
        let kind = &current.layout.parts[part];
        let mut object = Tick { world, page: current, space: &mut self.space, part, row };
        let name = || Object { page: current, row }.name().to_owned();
        guarded("behaviour", &kind.name, name, || {
            (kind.hook)(&mut *self.parts[part], hook, &mut object)
        })
    }
}
