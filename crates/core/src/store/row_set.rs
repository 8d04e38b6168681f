//! A set of a page's rows.

use super::PAGE_ROWS;

/// Some rows of a page. Iterating gives them in ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowSet([u64; PAGE_ROWS / 64]);

impl RowSet {
    #[inline]
    pub(crate) fn insert(&mut self, row: usize) {
        self.0[row / 64] |= 1 << (row % 64);
    }

    #[inline]
    pub(crate) fn contains(&self, row: usize) -> bool {
        self.0[row / 64] & (1 << (row % 64)) != 0
    }

    #[inline]
    pub(crate) fn is_clear(&self) -> bool {
        *self == Self::default()
    }

    /// The rows below `rows` that are not in this set.
    pub(crate) fn others(self, rows: usize) -> impl Iterator<Item = usize> {
        Self(self.0.map(|word| !word)).take_while(move |row| *row < rows)
    }
}

impl Iterator for RowSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(index * 64 + bit)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.iter().map(|word| word.count_ones() as usize).sum();
        (count, Some(count))
    }
}

impl ExactSizeIterator for RowSet {}

impl FromIterator<usize> for RowSet {
    fn from_iter<I: IntoIterator<Item = usize>>(rows: I) -> Self {
        let mut set = Self::default();
        rows.into_iter().for_each(|row| set.insert(row));
        set
    }
}
