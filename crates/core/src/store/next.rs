//! The next frame of one column, and the advance that makes it current.

use std::any::Any;

use super::{Column, RowSet, typed, typed_mut};
use crate::{Component, Value};

pub(crate) trait Next: Any + Send + Sync {
    /// Makes the written values current, and tells which those were.
    fn advance(&mut self, current: &mut dyn Column) -> RowSet;

    /// Writes a row with the value of a one-row column.
    fn put(&mut self, row: usize, value: &mut dyn Column, current: &dyn Column);

    /// What has been written to a row in this frame, as data.
    fn written_value(&self, row: usize) -> Option<Value>;
}

/// Only the written rows mean anything. So rows can move between frames without touching this, and
/// a column that is never written has no second copy.
pub(crate) struct NextColumn<T> {
    values: Vec<T>,
    written: RowSet,
    transfer: Option<fn(&mut T, &mut T)>,
}

impl<T> NextColumn<T> {
    pub(crate) fn new(transfer: Option<fn(&mut T, &mut T)>) -> Self {
        Self { values: Vec::new(), written: RowSet::default(), transfer }
    }

    #[inline]
    pub(crate) fn written(&self, row: usize) -> Option<&T> {
        self.written.contains(row).then(|| &self.values[row])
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
        let written = std::mem::take(&mut self.written);
        if written.is_clear() {
            return written;
        }
        let current = typed_mut::<T>(current);
        if self.transfer.is_none() && written.len() * 2 > current.len() {
            self.values.truncate(current.len());
            std::mem::swap(current, &mut self.values);
            for row in written.others(current.len()) {
                std::mem::swap(&mut current[row], &mut self.values[row]);
            }
        } else {
            let transfer = self.transfer.unwrap_or(std::mem::swap);
            for row in written {
                transfer(&mut current[row], &mut self.values[row]);
            }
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
        if next.values.len() < current.len() {
            next.values.extend_from_slice(&current[next.values.len()..]);
        }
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
        self.next.written.insert(row);
        self.next.values[row] = value;
    }

    /// The row's value in the next frame, to change. It starts as [`latest`](Self::latest).
    #[inline]
    pub fn get_mut(&mut self, row: usize) -> &mut T {
        Writer { current: self.current, next: &mut *self.next }.into_mut(row)
    }

    #[inline]
    pub(crate) fn into_mut(self, row: usize) -> &'a mut T {
        if !self.next.written.contains(row) {
            self.next.written.insert(row);
            self.next.values[row].clone_from(&self.current[row]);
        }
        &mut self.next.values[row]
    }
}
