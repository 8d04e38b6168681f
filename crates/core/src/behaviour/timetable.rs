//! When each object's part next ticks. It makes a sleeping part cost next to nothing.

use serde::Serialize;

use crate::RowSet;

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Schedule {
    /// The first frame in which the part ticks again.
    pub due: u64,
    /// Frames between ticks.
    pub period: u32,
    /// Whether it is asleep, and so may be woken early.
    pub asleep: bool,
    /// Whether it is to be told that its object has a new pose.
    pub posed: bool,
}

impl Schedule {
    pub const EVERY_FRAME: Self = Self { due: 0, period: 1, asleep: false, posed: false };
}

/// The schedules of one part for a page.
#[derive(Default)]
pub(crate) struct Timetable {
    pub rows: Vec<Schedule>,
    /// The rows whose physics hooks are called in this frame.
    pub hooked: RowSet,
    /// No row is due before this frame.
    earliest: u64,
}

impl Timetable {
    pub fn of(rows: Vec<Schedule>) -> Self {
        Self { rows, ..Self::default() }
    }

    /// The rows that tick in this frame, whose next ticks are booked.
    pub fn take_due(&mut self, frame: u64) -> RowSet {
        let mut due = RowSet::default();
        if self.earliest > frame {
            return due;
        }
        let mut earliest = u64::MAX;
        for (row, schedule) in self.rows.iter_mut().enumerate() {
            if schedule.due <= frame {
                due.insert(row);
                // Most rows tick every frame, and their memory is best left clean.
                if schedule.period > 1 || schedule.asleep {
                    (schedule.due, schedule.asleep) = (frame + u64::from(schedule.period), false);
                }
            }
            earliest = earliest.min(schedule.due);
        }
        self.earliest = earliest;
        due
    }

    pub fn may_be_due(&self, frame: u64) -> bool {
        self.earliest <= frame
    }

    pub fn take_posed(&mut self) -> RowSet {
        self.rows
            .iter_mut()
            .enumerate()
            .filter_map(|(row, schedule)| std::mem::take(&mut schedule.posed).then_some(row))
            .collect()
    }

    #[inline]
    pub fn sleep_until(&mut self, row: usize, frame: u64) {
        (self.rows[row].due, self.rows[row].asleep) = (frame, true);
        self.earliest = self.earliest.min(frame);
    }

    #[inline]
    pub fn wake(&mut self, row: usize) {
        if self.rows[row].asleep {
            self.sleep_until(row, 0);
        }
    }

    pub fn reconsider(&mut self) {
        self.earliest = 0;
    }
}
