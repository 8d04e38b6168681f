//! Adding rows to a table and taking them out. Every page but the last is full.

use std::sync::Arc;

use super::page::{columns, empty_like};
use super::{CurrentPage, Draft, Layout, PAGE_ROWS, Place, Slots, WorkPage};

pub(crate) struct CurrentTable {
    pub layout: Arc<Layout>,
    pub pages: Vec<CurrentPage>,
    /// Rows put out of spatial order since the last sort.
    pub disorder: usize,
    /// Whether any row has moved in space since the last sort.
    pub drifted: bool,
}

impl CurrentTable {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self { layout, pages: Vec::new(), disorder: 0, drifted: false }
    }

    pub fn len(&self) -> usize {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE_ROWS + last.len())
    }
}

/// Both halves of a table, between ticks.
pub(crate) struct TableMut<'a> {
    pub number: usize,
    pub current: &'a mut CurrentTable,
    pub work: &'a mut Vec<WorkPage>,
    pub slots: &'a mut Slots,
}

impl TableMut<'_> {
    pub fn push(&mut self, mut draft: Draft) -> Place {
        let place = Place::new(self.number, self.current.len());
        if place.row() == 0 {
            let (mut current, mut work) = empty_like(&draft.current, &draft.work);
            current.layout = self.current.layout.clone();
            work.space.next =
                current.layout.components.iter().map(|column| (column.kind.new_next)()).collect();
            self.current.pages.push(current);
            self.work.push(work);
        }
        self.slots.set_place(draft.object().handle(), place);
        let (current, work) = (&mut self.current.pages[place.page()], &mut self.work[place.page()]);
        for (from, to) in columns(&mut draft.current, &mut draft.work).zip(columns(current, work)) {
            from.move_last(to);
        }
        work.rows_changed();
        self.current.disorder += 1;
        place
    }

    /// Takes a row out. The table's last row fills the hole.
    pub fn take(&mut self, place: Place) -> Draft {
        let last = self.work.len() - 1;
        let (earlier, [last_current]) = self.current.pages.split_at_mut(last) else {
            unreachable!("one page is last")
        };
        let (earlier_work, [last_work]) = self.work.split_at_mut(last) else {
            unreachable!("one page is last")
        };
        self.slots.set_place(last_current.handles[last_current.len() - 1], place);
        if place.page() == last {
            columns(last_current, last_work)
                .for_each(|column| column.exchange_with_last(place.row(), None));
        } else {
            let (current, work) = (&mut earlier[place.page()], &mut earlier_work[place.page()]);
            for (column, end) in columns(current, work).zip(columns(last_current, last_work)) {
                column.exchange_with_last(place.row(), Some(end));
            }
            work.rows_changed();
        }
        let (mut current, mut work) = empty_like(last_current, last_work);
        for (from, to) in columns(last_current, last_work).zip(columns(&mut current, &mut work)) {
            from.move_last(to);
        }
        if last_current.len() == 0 {
            self.current.pages.pop();
            self.work.pop();
        }
        self.current.disorder += 1;
        Draft { current, work }
    }
}
