//! Posts stored in short, narrow strips from north to south. Those round a place then share a few
//! cache lines and one page of memory, where whole rows would each need their own.

use super::post::Post;
use crate::prefetch::prefetch_at;
use crate::wide::Eight;

/// A strip's cells across and down.
const CELLS: u32 = 8;
const ROWS: u32 = 64;
/// A strip repeats the first column and row of the next, so that each cell is whole.
const WIDTH: usize = CELLS as usize + 1;
const AREA: usize = WIDTH * (ROWS as usize + 1);

pub(super) struct Strips<P> {
    posts: Box<[P]>,
    /// The posts in the strips that lie side by side.
    band: u32,
    columns: usize,
    rows: usize,
}

impl<P: Copy> Strips<P> {
    /// From at least two rows of at least two posts.
    pub fn new(by_row: &[P], columns: usize) -> Self {
        let (rows, band) = (by_row.len() / columns, (columns - 1).div_ceil(CELLS as usize) * AREA);
        let length = (rows - 1).div_ceil(ROWS as usize) * band;
        assert!(u32::try_from(length).is_ok(), "no grid has four billion posts");
        let mut posts = vec![by_row[0]; length].into_boxed_slice();
        for (strips, rows) in posts.chunks_mut(band).zip((0..).step_by(ROWS as usize * columns)) {
            for (strip, first) in strips.chunks_mut(AREA).zip((0..).step_by(CELLS as usize)) {
                let (pieces, _) = strip.as_chunks_mut::<WIDTH>();
                for (piece, row) in pieces.iter_mut().zip(by_row[rows..].chunks(columns)) {
                    match &row[first..] {
                        row if row.len() >= WIDTH => piece.copy_from_slice(&row[..WIDTH]),
                        end => piece[..end.len()].copy_from_slice(end),
                    }
                }
            }
        }
        Self { posts, band: band as u32, columns, rows }
    }

    pub fn by_row(&self) -> Vec<P> {
        let row = |row| (0..self.columns).map(move |column| self.post(column, row));
        (0..self.rows).flat_map(row).collect()
    }

    /// In no useful order, and some more than once.
    pub fn all(&self) -> &[P] {
        &self.posts
    }

    pub fn post(&self, column: usize, row: usize) -> P {
        let (west, north) = (column.min(self.columns - 2), row.min(self.rows - 2));
        let cell = self.index(west as u32, north as u32) as usize;
        self.posts[cell + (row - north) * WIDTH + column - west]
    }

    /// Where the cell is kept that starts at a post.
    #[inline(always)]
    pub fn index(&self, column: u32, row: u32) -> u32 {
        row / ROWS * self.band
            + column / CELLS * AREA as u32
            + row % ROWS * WIDTH as u32
            + column % CELLS
    }

    #[inline(always)]
    fn span(&self, cell: u32) -> Option<&[P; WIDTH + 2]> {
        self.posts.get(cell as usize..cell as usize + WIDTH + 2)?.first_chunk()
    }

    /// A cell's north-west, north-east, south-west and south-east posts.
    #[inline(always)]
    pub fn corners(&self, cell: u32) -> [P; 4] {
        let &[a, b, .., c, d] = self.span(cell).expect("callers keep among the posts");
        [a, b, c, d]
    }

    /// Says that a cell's corners will soon be wanted.
    #[inline(always)]
    pub fn expect(&self, cell: u32) {
        prefetch_at(&self.posts, cell as usize);
        prefetch_at(&self.posts, cell as usize + WIDTH + 1);
    }
}

impl<P: Post> Strips<P> {
    /// The corners of eight cells, a corner at a time.
    #[inline(always)]
    pub fn corners_of(&self, cells: Eight<i32>) -> [Eight<f32>; 4] {
        let nothing = [self.posts[0]; 2];
        let (mut north, mut south) = ([nothing; 8], [nothing; 8]);
        for lane in 0..8 {
            let span = self.span(cells.lanes[lane] as u32).expect("callers keep among the posts");
            let (Some(first), Some(last)) = (span.first_chunk(), span.last_chunk()) else {
                unreachable!()
            };
            (north[lane], south[lane]) = (*first, *last);
        }
        let ([a, b], [c, d]) = (P::unzip(north, cells.registers), P::unzip(south, cells.registers));
        [a, b, c, d]
    }

    /// [`index`](Self::index) for eight posts, to be read as unsigned.
    #[inline(always)]
    pub fn indices(&self, [columns, rows]: [Eight<i32>; 2]) -> Eight<i32> {
        let band = rows.shifted::<{ ROWS.ilog2() as i32 }>() * self.band as i32;
        let strip = columns.shifted::<{ CELLS.ilog2() as i32 }>() * AREA as i32;
        band + strip + (rows & (ROWS as i32 - 1)) * WIDTH as i32 + (columns & (CELLS as i32 - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_post_and_cell_is_that_of_the_rows() {
        for (columns, rows) in [(2, 2), (9, 3), (10, 65), (3, 66), (17, 130), (30, 2)] {
            let by_row: Vec<usize> = (0..columns * rows).collect();
            let strips = Strips::new(&by_row, columns);
            assert_eq!(strips.by_row(), by_row);
            for at in (0..columns * (rows - 1)).filter(|at| at % columns < columns - 1) {
                let corners = [at, at + 1, at + columns, at + columns + 1];
                let cell = strips.index((at % columns) as u32, (at / columns) as u32);
                assert_eq!(strips.corners(cell), corners);
            }
        }
    }
}
