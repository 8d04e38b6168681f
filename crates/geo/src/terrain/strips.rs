//! Posts stored in narrow strips from north to south. Those round a place then share a few cache
//! lines and one page of memory, where whole rows would each need their own.

use crate::prefetch;

const CELLS: usize = 8;
/// A strip repeats the first column of the next, so that each cell is whole.
const WIDTH: usize = CELLS + 1;

pub(super) struct Strips<P> {
    posts: Box<[P]>,
    /// The posts in one strip.
    length: usize,
    columns: usize,
}

impl<P: Copy> Strips<P> {
    /// From rows of at least two posts.
    pub fn new(by_row: &[P], columns: usize) -> Self {
        const BAND: usize = 64;
        let (count, length) = ((columns - 1).div_ceil(CELLS), by_row.len() / columns * WIDTH);
        let mut posts = vec![by_row[0]; count * length].into_boxed_slice();
        // A band of rows at a time, which stays in the cache.
        for (band, rows) in by_row.chunks(BAND * columns).enumerate() {
            for (strip, posts) in posts.chunks_mut(length).enumerate() {
                let (pieces, _) = posts[band * BAND * WIDTH..].as_chunks_mut::<WIDTH>();
                for (piece, row) in pieces.iter_mut().zip(rows.chunks(columns)) {
                    match &row[strip * CELLS..] {
                        row if row.len() >= WIDTH => piece.copy_from_slice(&row[..WIDTH]),
                        end => piece[..end.len()].copy_from_slice(end),
                    }
                }
            }
        }
        Self { posts, length, columns }
    }

    pub fn by_row(&self) -> Vec<P> {
        let row = |row| (0..self.columns).map(move |column| self.post(column, row));
        (0..self.length / WIDTH).flat_map(row).collect()
    }

    /// In no useful order, and some more than once.
    pub fn all(&self) -> &[P] {
        &self.posts
    }

    pub fn post(&self, column: usize, row: usize) -> P {
        let cell = column.min(self.columns - 2);
        self.posts[self.index(cell, row) + column - cell]
    }

    #[inline(always)]
    fn index(&self, column: usize, row: usize) -> usize {
        column / CELLS * self.length + row * WIDTH + column % CELLS
    }

    #[inline(always)]
    fn span(&self, column: usize, row: usize) -> Option<&[P; WIDTH + 2]> {
        self.posts.get(self.index(column, row)..)?.first_chunk()
    }

    /// The north-west, north-east, south-west and south-east posts of the cell that starts at a post.
    #[inline(always)]
    pub fn corners(&self, column: usize, row: usize) -> [P; 4] {
        let &[a, b, .., c, d] = self.span(column, row).expect("callers keep among the posts");
        [a, b, c, d]
    }

    /// Says that a cell's corners will soon be wanted.
    #[inline(always)]
    pub fn expect(&self, column: usize, row: usize) {
        self.span(column, row).into_iter().for_each(prefetch);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_post_and_cell_is_that_of_the_rows() {
        for (columns, rows) in [(2, 2), (9, 3), (10, 65), (17, 130), (30, 2)] {
            let by_row: Vec<usize> = (0..columns * rows).collect();
            let strips = Strips::new(&by_row, columns);
            assert_eq!(strips.by_row(), by_row);
            for at in (0..columns * (rows - 1)).filter(|at| at % columns < columns - 1) {
                let corners = [at, at + 1, at + columns, at + columns + 1];
                assert_eq!(strips.corners(at % columns, at / columns), corners);
            }
        }
    }
}
