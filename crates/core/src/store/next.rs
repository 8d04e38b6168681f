//! The next frame of one column, and the advance that makes it current.

use std::any::Any;

use theatrum_geo::look_ahead;

use super::{Column, PAGE_ROWS, RowSet, typed, typed_mut};
use crate::{Component, Value};

pub(crate) trait Next: Any + Send + Sync {
    /// Makes the written values current, and tells which those were.
    fn advance(&mut self, current: &mut dyn Column) -> RowSet;

    /// Writes a row with the value of a one-row column.
    fn put(&mut self, row: usize, value: &mut dyn Column, current: &dyn Column);

    /// What has been written to a row in this frame, as data.
    fn written_value(&self, row: usize) -> Option<Value>;
}

/// It holds only the written rows. So rows can move between frames without touching this, and a
/// column that is seldom written has no second copy.
pub(crate) struct NextColumn<T> {
    /// In the order of writing. Those past `count` are outdated, and kept for their memory.
    values: Vec<T>,
    count: usize,
    written: RowSet,
    /// For each written row, the index of its value.
    indices: [u8; PAGE_ROWS],
    /// Whether any row has another index than its own.
    is_shuffled: bool,
    transfer: Option<fn(&mut T, &mut T)>,
}

impl<T> NextColumn<T> {
    pub(crate) fn new(transfer: Option<fn(&mut T, &mut T)>) -> Self {
        let (values, written, indices) = (Vec::new(), RowSet::default(), [0; PAGE_ROWS]);
        Self { values, count: 0, written, indices, is_shuffled: false, transfer }
    }

    #[inline]
    pub(crate) fn written(&self, row: usize) -> Option<&T> {
        self.written.contains(row).then(|| &self.values[usize::from(self.indices[row])])
    }

    /// The index of a row's value, which may be just past the end, and whether it is newly taken.
    #[inline]
    fn claim(&mut self, row: usize) -> (usize, bool) {
        let is_new = !self.written.contains(row);
        if is_new {
            self.written.insert(row);
            self.is_shuffled |= row != self.count;
            (self.indices[row], self.count) = (self.count as u8, self.count + 1);
        }
        (self.indices[row].into(), is_new)
    }

    #[inline]
    fn each_pair(&mut self, rows: RowSet, current: &mut [T], transfer: impl Fn(&mut T, &mut T)) {
        for row in rows {
            transfer(&mut current[row], &mut self.values[usize::from(self.indices[row])]);
        }
    }
}

impl<T: Component> Next for NextColumn<T> {
    fn written_value(&self, row: usize) -> Option<Value> {
        serde_json::to_value(self.written(row)?).ok()
    }

    fn put(&mut self, row: usize, value: &mut dyn Column, current: &dyn Column) {
        if let Some(value) = typed_mut::<T>(value).pop() {
            Writer::new(typed::<T>(current), self).set(row, value);
        }
    }

    fn advance(&mut self, current: &mut dyn Column) -> RowSet {
        let (written, count) = (std::mem::take(&mut self.written), std::mem::take(&mut self.count));
        if count > 0 {
            let current = typed_mut::<T>(current);
            let is_in_order = !std::mem::take(&mut self.is_shuffled);
            if self.transfer.is_none() && is_in_order && count == current.len() {
                self.values.truncate(count);
                std::mem::swap(current, &mut self.values);
            } else if let Some(transfer) = self.transfer {
                self.each_pair(written, current, transfer);
            } else {
                self.each_pair(written, current, std::mem::swap);
            }
        }
        // What a burst of writes took is given back.
        if self.values.len() > 4 * count + 16 {
            self.values.truncate(count);
            self.values.shrink_to_fit();
        }
        written
    }
}

/// One component of a whole page: reads the current frame and writes the next.
pub struct Writer<'a, T> {
    current: &'a [T],
    next: &'a mut NextColumn<T>,
}

impl<'a, T: Component> Writer<'a, T> {
    #[inline]
    pub(crate) fn new(current: &'a [T], next: &'a mut dyn Next) -> Self {
        let next: &mut NextColumn<T> =
            (next as &mut dyn Any).downcast_mut().expect("a layout gives its columns' types");
        Self { current, next }
    }

    /// What the row will hold in the next frame as things stand: the last value written in this
    /// frame, or else the current one.
    #[inline]
    pub fn latest(&self, row: usize) -> &T {
        self.next.written(row).unwrap_or(&self.current[row])
    }

    /// Replaces the row's value in the next frame.
    #[inline]
    pub fn set(&mut self, row: usize, value: T) {
        assert!(row < self.current.len(), "the page has no row {row}");
        let (index, _) = self.next.claim(row);
        match self.next.values.get_mut(index) {
            Some(outdated) => *outdated = value,
            None => self.next.values.push(value),
        }
    }

    /// Sets each of these rows, which ascend. `value` is given a row's place among them and its
    /// [`latest`](Self::latest) value.
    #[doc(hidden)]
    #[inline(always)]
    pub fn set_each(&mut self, rows: &[usize], mut value: impl FnMut(usize, &T) -> T) {
        let (first, end) = (self.next.count, self.next.count + rows.len());
        let is_next_run = !self.next.is_shuffled && rows.iter().copied().eq(first..end);
        let is_kept = end <= self.next.values.len().min(self.current.len());
        if is_next_run && is_kept {
            (self.next.written, self.next.count) = (RowSet::first(end), end);
            (first..end).for_each(|row| self.next.indices[row] = row as u8);
        }
        for (index, &row) in rows.iter().enumerate() {
            if is_next_run && is_kept {
                look_ahead(&self.next.values, row);
                self.next.values[row] = value(index, &self.current[row]);
            } else {
                let value = value(index, self.latest(row));
                self.set(row, value);
            }
        }
    }

    /// The row's value in the next frame, to change. It starts as [`latest`](Self::latest).
    #[inline]
    pub fn get_mut(&mut self, row: usize) -> &mut T {
        Writer { current: self.current, next: &mut *self.next }.into_mut(row)
    }

    #[inline]
    pub(crate) fn into_mut(self, row: usize) -> &'a mut T {
        let (current, (index, is_new)) = (&self.current[row], self.next.claim(row));
        match self.next.values.get_mut(index) {
            Some(outdated) if is_new => outdated.clone_from(current),
            Some(_) => {}
            None => self.next.values.push(current.clone()),
        }
        &mut self.next.values[index]
    }
}
