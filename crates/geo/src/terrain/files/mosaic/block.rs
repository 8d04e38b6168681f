//! The squares of a layer that are read, mended and cached as one.

use std::sync::{Arc, LazyLock};

use super::rect::{Post, Rect};
use crate::terrain::strips::Strips;

/// A block is 2 to this power cells wide.
pub const SHIFT: u32 = 8;
pub const CELLS: i64 = 1 << SHIFT;
/// It repeats the first row and column of its neighbours, so that each cell is whole.
const POSTS: usize = CELLS as usize + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockKey {
    pub square: Post,
    pub layer: u32,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// The files' own values.
    Raw,
    /// With voids filled, and edges feathered into the layers below, which are themselves mended to
    /// one less depth. The limit keeps one block from drawing in every file of a mosaic.
    Mended(u8),
    /// One post in 2 to this power, for drawing.
    Sketch(u8),
}

impl BlockKey {
    pub fn rect(&self) -> Rect {
        Rect::new(self.square * CELLS, Post::splat(POSTS as i64))
    }
}

/// Where a post's height came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Measured,
    Filled,
    /// A void that was not filled. Like the next, it has a height only where it is feathered.
    Blank,
    Uncovered,
}

/// Heights over a rectangle, with NaN where there is none.
pub struct Sheet {
    pub rect: Rect,
    pub heights: Vec<f32>,
    pub origins: Vec<Origin>,
}

impl Sheet {
    /// From the files' own values.
    pub fn new(rect: Rect, mut heights: Vec<f32>) -> Sheet {
        let classify = |height: &mut f32| match *height {
            _ if height.is_finite() => Origin::Measured,
            _ if height.is_nan() => Origin::Blank,
            _ => {
                *height = f32::NAN;
                Origin::Uncovered
            }
        };
        Sheet { rect, origins: heights.iter_mut().map(classify).collect(), heights }
    }

    pub fn fill(&mut self, post: Post, height: f32) {
        let index = self.rect.index(post);
        (self.heights[index], self.origins[index]) = (height, Origin::Filled);
    }

    pub fn origin(&self, post: Post) -> Origin {
        self.origins[self.rect.index(post)]
    }

    pub fn height(&self, post: Post) -> f32 {
        self.heights[self.rect.index(post)]
    }

    pub fn block(&self, rect: Rect) -> Block {
        let rows = || (rect.first.y..=rect.last.y).map(|y| self.rect.index(rect.first.with_y(y)));
        let heights = rows().flat_map(|start| &self.heights[start..][..POSTS]).copied().collect();
        let origins = rows().flat_map(|start| &self.origins[start..][..POSTS]).copied().collect();
        Block { origins, ..Block::new(heights) }
    }
}

pub struct Block {
    pub(in crate::terrain) heights: Strips<f32>,
    /// Empty if each post that has a height was measured, and the others are uncovered.
    origins: Vec<Origin>,
    /// Infinite if any post has no height.
    pub highest: f32,
}

impl Block {
    pub fn new(heights: Vec<f32>) -> Block {
        let is_whole = heights.iter().fold(true, |is_whole, height| is_whole & height.is_finite());
        Block {
            highest: if is_whole { greatest(&heights, 1.0) } else { f32::INFINITY },
            heights: Strips::new(&heights, POSTS),
            origins: Vec::new(),
        }
    }

    pub fn empty() -> Arc<Block> {
        static EMPTY: LazyLock<Arc<Block>> =
            LazyLock::new(|| Arc::new(Block::new(vec![f32::NAN; POSTS * POSTS])));
        EMPTY.clone()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Block>() + size_of_val(self.heights.all()) + self.origins.capacity()
    }

    pub fn is_whole(&self) -> bool {
        self.highest.is_finite()
    }

    /// Whether every post has a height from a file.
    pub fn is_measured(&self) -> bool {
        self.is_whole() && self.origins.is_empty()
    }

    /// The lowest and the highest height of a whole block.
    pub fn range(&self) -> [f32; 2] {
        [-greatest(self.heights.all(), -1.0), self.highest]
    }

    pub fn has_void(&self) -> bool {
        self.heights.all().iter().any(|height| height.is_nan())
    }

    pub fn sheet(&self, rect: Rect) -> Sheet {
        Sheet::new(rect, self.heights.by_row())
    }

    pub fn height(&self, post: Post) -> f32 {
        let [column, row] = within(post);
        self.heights.post(column as usize, row as usize)
    }

    pub fn origin(&self, post: Post) -> Origin {
        let plain = if self.height(post).is_nan() { Origin::Uncovered } else { Origin::Measured };
        let [column, row] = within(post);
        self.origins.get(row as usize * POSTS + column as usize).copied().unwrap_or(plain)
    }

    /// The north-west, north-east, south-west and south-east posts of the cell that starts at a post.
    #[inline(always)]
    pub fn corners(&self, post: Post) -> [f32; 4] {
        self.heights.corners(self.index(post))
    }

    #[inline(always)]
    pub fn index(&self, post: Post) -> u32 {
        let [column, row] = within(post);
        self.heights.index(column, row)
    }
}

/// A post's column and row in its block.
#[inline(always)]
pub fn within(post: Post) -> [u32; 2] {
    [(post.x & (CELLS - 1)) as u32, (post.y & (CELLS - 1)) as u32]
}

/// The greatest of some heights times a sign, in lanes that the compiler can vectorise.
fn greatest(heights: &[f32], sign: f32) -> f32 {
    let greater = |a: f32, b: f32| if b > a { b } else { a };
    let (rows, rest) = heights.as_chunks::<16>();
    let lanes = rows.iter().fold([f32::MIN; 16], |lanes, row| {
        std::array::from_fn(|lane| greater(lanes[lane], sign * row[lane]))
    });
    lanes.into_iter().chain(rest.iter().map(|height| sign * height)).fold(f32::MIN, greater)
}
