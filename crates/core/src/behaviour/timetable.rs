//! When each object's part next ticks. It makes a sleeping part cost next to nothing.

use serde::{Serialize, Serializer};

use crate::RowSet;

/// In one word, since every part of every object has one. From the top, it holds the frame in which
/// the part is due, its period and two flags.
#[derive(Clone, Copy)]
pub(crate) struct Schedule(u64);

/// The first frame in which the part ticks again; the frames between its ticks; whether it is asleep,
/// and so may be woken early; and whether it is to be told that its object has a new pose.
type Fields = (u64, u32, bool, bool);

impl Schedule {
    pub const EVERY_FRAME: Self = Self::new((0, 1, false, false));
    pub const LONGEST_PERIOD: u32 = (1 << 24) - 1;
    const ASLEEP: u64 = 1;
    const POSED: u64 = 2;
    const PERIOD_SHIFT: u32 = 2;
    const DUE_SHIFT: u32 = 26;
    /// At 30 frames a second, this is after 290 years.
    const NEVER: u64 = u64::MAX >> Self::DUE_SHIFT;

    #[inline]
    pub const fn new((due, period, is_asleep, is_posed): Fields) -> Self {
        let due = if due < Self::NEVER { due } else { Self::NEVER };
        let period = if period < Self::LONGEST_PERIOD { period } else { Self::LONGEST_PERIOD };
        let flags = is_asleep as u64 * Self::ASLEEP + is_posed as u64 * Self::POSED;
        Self(due << Self::DUE_SHIFT | (period as u64) << Self::PERIOD_SHIFT | flags)
    }

    pub fn fields(self) -> Fields {
        let due = if self.due() == Self::NEVER { u64::MAX } else { self.due() };
        (due, self.period(), self.has(Self::ASLEEP), self.has(Self::POSED))
    }

    #[inline]
    fn due(self) -> u64 {
        self.0 >> Self::DUE_SHIFT
    }

    #[inline]
    fn period(self) -> u32 {
        (self.0 >> Self::PERIOD_SHIFT) as u32 & Self::LONGEST_PERIOD
    }

    #[inline]
    fn has(self, flag: u64) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    fn book(&mut self, due: u64, is_asleep: bool) {
        *self = Self::new((due, self.period(), is_asleep, self.has(Self::POSED)));
    }
}

impl Serialize for Schedule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields().serialize(serializer)
    }
}

/// The schedules of one part for a page.
#[derive(Default)]
pub(crate) struct Timetable {
    pub rows: Vec<Schedule>,
    /// The rows whose physics hooks are called in this frame.
    pub hooked: RowSet,
    /// No row is due before this frame.
    earliest: u64,
    /// Whether all rows are known to tick in every frame, so that none need be read.
    is_steady: bool,
}

impl Timetable {
    pub fn of(rows: Vec<Schedule>) -> Self {
        Self { rows, ..Self::default() }
    }

    /// The rows that tick in this frame, whose next ticks are booked.
    pub fn take_due(&mut self, frame: u64) -> RowSet {
        if self.is_steady {
            return RowSet::first(self.rows.len());
        } else if self.earliest > frame {
            return RowSet::default();
        }
        let later = Schedule::new((frame + 1, 0, false, false));
        let (due, mut is_steady) = (RowSet::of(&self.rows, |schedule| schedule.0 < later.0), true);
        for row in due {
            let schedule = &mut self.rows[row];
            if schedule.period() > 1 || schedule.has(Schedule::ASLEEP) {
                schedule.book(frame + u64::from(schedule.period()), false);
                is_steady = false;
            }
        }
        // Looking for the earliest costs as much again, which pays only if it may be far off.
        self.earliest = match due.len() > 4 {
            true => frame,
            false => self.rows.iter().map(|schedule| schedule.due()).min().unwrap_or(u64::MAX),
        };
        self.is_steady = is_steady && due.len() == self.rows.len();
        due
    }

    pub fn may_be_due(&self, frame: u64) -> bool {
        self.earliest <= frame
    }

    pub fn note_new_pose(&mut self, row: usize) {
        self.rows[row].0 |= Schedule::POSED;
    }

    pub fn take_posed(&mut self) -> RowSet {
        let posed = RowSet::of(&self.rows, |schedule| schedule.has(Schedule::POSED));
        posed.for_each(|row| self.rows[row].0 &= !Schedule::POSED);
        posed
    }

    pub fn set_period(&mut self, row: usize, (period, first): (u32, u64)) {
        let (.., is_asleep, is_posed) = self.rows[row].fields();
        self.rows[row] = Schedule::new((first, period, is_asleep, is_posed));
        self.reconsider();
    }

    pub fn postpone(&mut self, frames: u64) {
        for schedule in &mut self.rows {
            schedule.book(schedule.due().saturating_add(frames), schedule.has(Schedule::ASLEEP));
        }
        self.reconsider();
    }

    #[inline]
    pub fn sleep_until(&mut self, row: usize, frame: u64) {
        self.rows[row].book(frame, true);
        (self.earliest, self.is_steady) = (self.earliest.min(frame), false);
    }

    #[inline]
    pub fn wake(&mut self, row: usize) {
        if !self.is_steady && self.rows[row].has(Schedule::ASLEEP) {
            self.sleep_until(row, 0);
        }
    }

    /// To be called when another object has come into a row, since it brings its own due frame.
    pub fn note_newcomer(&mut self, row: usize) {
        (self.earliest, self.is_steady) = (self.earliest.min(self.rows[row].due()), false);
    }

    pub fn reconsider(&mut self) {
        (self.earliest, self.is_steady) = (0, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schedule_keeps_its_fields_up_to_their_limits() {
        let (last, longest) = (Schedule::NEVER - 1, Schedule::LONGEST_PERIOD);
        for fields in [(0, 1, false, true), (last, longest, true, false), (u64::MAX, 7, true, true)]
        {
            assert_eq!(Schedule::new(fields).fields(), fields);
        }
        let beyond = Schedule::new((last + 2, longest + 1, false, false));
        assert_eq!(beyond.fields(), (u64::MAX, longest, false, false));
    }
}
