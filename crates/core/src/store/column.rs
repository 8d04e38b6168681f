//! A page's values of one type, with the type hidden.

use std::any::Any;

use serde::Serialize;
use theatrum_geo::prefetch;

use super::Place;
use crate::Value;

/// Everything that a page stores by row is a `Vec<T>`, and is moved about through this trait.
pub(crate) trait Column: Any + Send + Sync {
    fn empty(&self) -> Box<dyn Column>;

    fn make_room_for(&mut self, rows: usize);

    fn drop_last(&mut self);

    /// Says that a row will soon be wanted.
    fn expect(&self, row: usize);

    /// Moves the last row to the end of another column of the same type.
    fn move_last(&mut self, to: &mut dyn Column);

    /// Exchanges pairs of rows. This column is the table's first page, and `rest` are the others.
    fn exchange(&mut self, rest: &mut [&mut dyn Column], pairs: &[(Place, Place)]);

    /// Exchanges one row with the last of `other`, or with the last of its own.
    fn exchange_with_last(&mut self, row: usize, other: Option<&mut dyn Column>);

    /// Appends the exact bits of a row, for the state hash.
    fn encode(&self, row: usize, bytes: &mut Vec<u8>);

    /// Appends a row with its fields by name, for a later release to read.
    fn save(&self, row: usize, bytes: &mut Vec<u8>) -> Result<(), rmp_serde::encode::Error>;

    fn to_value(&self, row: usize) -> Value;
}

impl<T: Serialize + Send + Sync + 'static> Column for Vec<T> {
    fn empty(&self) -> Box<dyn Column> {
        Box::new(Self::new())
    }

    fn make_room_for(&mut self, rows: usize) {
        self.reserve_exact(rows.saturating_sub(self.len()));
    }

    fn drop_last(&mut self) {
        self.pop();
    }

    fn expect(&self, row: usize) {
        prefetch(&self[row]);
    }

    fn move_last(&mut self, to: &mut dyn Column) {
        typed_mut(to).extend(self.pop());
    }

    fn exchange(&mut self, rest: &mut [&mut dyn Column], pairs: &[(Place, Place)]) {
        let rest = rest.iter_mut().map(|column| typed_mut::<T>(*column).as_mut_slice());
        let mut pages: Vec<&mut [T]> = std::iter::once(self.as_mut_slice()).chain(rest).collect();
        for (a, b) in pairs {
            match pages.get_disjoint_mut([a.page(), b.page()]) {
                Ok([first, second]) => std::mem::swap(&mut first[a.row()], &mut second[b.row()]),
                Err(_) => pages[a.page()].swap(a.row(), b.row()),
            }
        }
    }

    fn exchange_with_last(&mut self, row: usize, other: Option<&mut dyn Column>) {
        let own_last = self.len() - 1;
        match other.and_then(|other| typed_mut(other).last_mut()) {
            Some(last) => std::mem::swap(&mut self[row], last),
            None => self.swap(row, own_last),
        }
    }

    fn encode(&self, row: usize, bytes: &mut Vec<u8>) {
        if let Err(error) = rmp_serde::encode::write(bytes, &self[row]) {
            panic!("{} cannot be serialised: {error}", std::any::type_name::<T>());
        }
    }

    fn save(&self, row: usize, bytes: &mut Vec<u8>) -> Result<(), rmp_serde::encode::Error> {
        rmp_serde::encode::write_named(bytes, &self[row])
    }

    fn to_value(&self, row: usize) -> Value {
        serde_json::to_value(&self[row])
            .unwrap_or_else(|error| format!("cannot be shown: {error}").into())
    }
}

#[inline]
pub(crate) fn typed<T: 'static>(column: &dyn Column) -> &Vec<T> {
    (column as &dyn Any).downcast_ref().expect("a layout gives its columns' types")
}

#[inline]
pub(crate) fn typed_mut<T: 'static>(column: &mut dyn Column) -> &mut Vec<T> {
    (column as &mut dyn Any).downcast_mut().expect("a layout gives its columns' types")
}
