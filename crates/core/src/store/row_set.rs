//! A set of a page's rows.

use super::PAGE_ROWS;

/// Some rows of a page. Iterating gives them in ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowSet([u64; PAGE_ROWS / 64]);

impl RowSet {
    /// The rows below this number.
    #[inline]
    pub(crate) fn first(rows: usize) -> Self {
        let word = |index: usize| !u64::MAX.unbounded_shl(rows.saturating_sub(64 * index) as u32);
        Self(std::array::from_fn(word))
    }

    /// The rows whose values pass a test, found with no branch.
    #[inline]
    pub(crate) fn of<T>(column: &[T], passes: impl Fn(&T) -> bool) -> Self {
        let mut set = Self::default();
        for (word, values) in set.0.iter_mut().zip(column.chunks(64)) {
            let bits = |values: &[T]| {
                values.iter().rev().fold(0, |bits, value| 2 * bits + u64::from(passes(value)))
            };
            let (eights, rest) = values.as_chunks::<8>();
            *word = eights.iter().rev().fold(bits(rest), |word, eight| word << 8 | bits(eight));
        }
        set
    }

    #[inline]
    pub(crate) fn insert(&mut self, row: usize) {
        self.0[row / 64] |= 1 << (row % 64);
    }

    #[inline]
    pub(crate) fn contains(&self, row: usize) -> bool {
        self.0[row / 64] & (1 << (row % 64)) != 0
    }

    /// Takes out the lowest rows, as many as there is room for.
    #[inline]
    pub fn take_into<'a>(&mut self, room: &'a mut [usize]) -> &'a [usize] {
        let mut count = 0;
        for (index, word) in self.0.iter_mut().enumerate() {
            while *word != 0 && count < room.len() {
                room[count] = index * 64 + word.trailing_zeros() as usize;
                (*word, count) = (*word & (*word - 1), count + 1);
            }
        }
        &room[..count]
    }

    #[inline]
    pub(crate) fn is_clear(&self) -> bool {
        *self == Self::default()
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
