//! Adding rows to a table and taking them out. Every page but the last is full.

use std::sync::Arc;

use super::page::{columns, empty_like};
use super::{Column, CurrentPage, Draft, Layout, PAGE_ROWS, Place, Slots, WorkPage};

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
            // A table that has filled one page will likely fill the next, and growing leaves holes in the heap.
            if place.page() > 0 {
                columns(&mut current, &mut work).for_each(|column| column.make_room_for(PAGE_ROWS));
            }
            self.open_page(current, work);
        }
        self.slots.set_place(draft.object().handle(), place);
        let (current, work) = (&mut self.current.pages[place.page()], &mut self.work[place.page()]);
        for (from, to) in columns(&mut draft.current, &mut draft.work).zip(columns(current, work)) {
            from.move_last(to);
        }
        work.note_newcomer(place.row());
        self.current.disorder += 1;
        place
    }

    /// Adds a whole page. If the last is not full, its rows are added one by one.
    pub fn push_page(&mut self, mut current: CurrentPage, mut work: WorkPage) {
        let first = self.current.len();
        if !first.is_multiple_of(PAGE_ROWS) {
            while current.len() > 0 {
                self.push(last_row(&mut current, &mut work));
            }
            return;
        }
        for (row, handle) in current.handles.iter().enumerate() {
            self.slots.set_place(*handle, Place::new(self.number, first + row));
        }
        self.open_page(current, work);
    }

    fn open_page(&mut self, mut current: CurrentPage, mut work: WorkPage) {
        current.layout = self.current.layout.clone();
        work.space.next =
            current.layout.components.iter().map(|column| (column.kind.new_next)()).collect();
        self.current.pages.push(current);
        self.work.push(work);
    }

    /// Takes a row out. The table's last row fills the hole.
    pub fn take(&mut self, place: Place) -> Draft {
        self.take_by(place, last_row)
    }

    /// The same for an object that is gone, of which only what others could read is kept.
    pub fn remove(&mut self, place: Place) -> CurrentPage {
        self.take_by(place, |from, work| {
            let mut current = from.empty_like();
            for (from, to) in from.columns().zip(current.columns()) {
                from.move_last(to);
            }
            work.columns().for_each(Column::drop_last);
            current
        })
    }

    fn take_by<T>(
        &mut self,
        place: Place,
        take_last: impl FnOnce(&mut CurrentPage, &mut WorkPage) -> T,
    ) -> T {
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
            columns(current, work).for_each(|column| column.expect(place.row()));
            for (column, end) in columns(current, work).zip(columns(last_current, last_work)) {
                column.exchange_with_last(place.row(), Some(end));
            }
            work.note_newcomer(place.row());
        }
        let taken = take_last(last_current, last_work);
        if last_current.len() == 0 {
            self.current.pages.pop();
            self.work.pop();
        }
        self.current.disorder += 1;
        taken
    }
}

/// Takes out a page's last row.
fn last_row(from_current: &mut CurrentPage, from_work: &mut WorkPage) -> Draft {
    let (mut current, mut work) = empty_like(from_current, from_work);
    for (from, to) in columns(from_current, from_work).zip(columns(&mut current, &mut work)) {
        from.move_last(to);
    }
    Draft { current, work }
}
