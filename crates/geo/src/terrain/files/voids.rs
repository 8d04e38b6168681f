//! Filling the posts for which a file has no value.

use std::collections::VecDeque;

use super::raster::Raster;

/// Passes that smooth the creases left where fills from different sides meet.
const SMOOTHING_PASSES: usize = 16;
/// Passes are cut short for vast voids, so that loading stays quick.
const MOST_SMOOTHING_VISITS: usize = 20_000_000;

/// The posts that were filled, as a set of indices.
pub(super) struct Filled(PostSet);

impl Filled {
    pub fn contains(&self, post: usize) -> bool {
        self.0.contains(post)
    }

    pub fn count(&self) -> usize {
        self.0.iter().count()
    }
}

/// Fills each void inwards from its rim. A blank border stays NaN, which is outside the terrain.
pub(super) fn fill(raster: &mut Raster) -> Filled {
    let mut posts = Posts { columns: raster.layout.columns, heights: &mut raster.heights };
    let mut seen = PostSet::new(posts.heights.len());
    if raster.may_have_border {
        posts.mark_border(&mut seen);
    }

    let mut filled = PostSet::new(posts.heights.len());
    let mut queue: VecDeque<usize> = (0..posts.heights.len())
        .filter(|&post| {
            posts.is_void(post) && posts.neighbours(post).any(|next| !posts.is_void(next))
        })
        .filter(|&post| seen.insert(post))
        .collect();
    let mut count = 0;
    while let Some(post) = queue.pop_front() {
        posts.average(post);
        filled.insert(post);
        count += 1;
        queue.extend(
            posts.neighbours(post).filter(|&next| posts.is_void(next) && seen.insert(next)),
        );
    }

    for _ in 0..SMOOTHING_PASSES.min(MOST_SMOOTHING_VISITS / count.max(1)) {
        filled.iter().for_each(|post| posts.average(post));
    }
    Filled(filled)
}

struct Posts<'a> {
    heights: &'a mut [f32],
    columns: usize,
}

impl Posts<'_> {
    fn is_void(&self, post: usize) -> bool {
        self.heights[post].is_nan()
    }

    fn neighbours(&self, post: usize) -> impl Iterator<Item = usize> + use<> {
        let column = post % self.columns;
        let west = (column > 0).then(|| post - 1);
        let east = (column + 1 < self.columns).then_some(post + 1);
        let south = Some(post + self.columns).filter(|&south| south < self.heights.len());
        [west, east, post.checked_sub(self.columns), south].into_iter().flatten()
    }

    /// Sets a post to the mean of the neighbours that have a height.
    fn average(&mut self, post: usize) {
        let known = self.neighbours(post).filter(|&next| !self.is_void(next));
        let (sum, count) =
            known.fold((0.0, 0.0), |(sum, count), next| (sum + self.heights[next], count + 1.0));
        self.heights[post] = sum / count;
    }

    /// Marks the voids that are joined to the raster's edge.
    fn mark_border(&self, seen: &mut PostSet) {
        let (columns, all) = (self.columns, self.heights.len());
        let sides = (0..all).step_by(columns).flat_map(|west| [west, west + columns - 1]);
        let edge = (0..columns).chain(all - columns..all).chain(sides);
        let mut is_new_void = |post: &usize| self.is_void(*post) && seen.insert(*post);
        let mut queue: VecDeque<usize> = edge.filter(&mut is_new_void).collect();
        while let Some(post) = queue.pop_front() {
            queue.extend(self.neighbours(post).filter(&mut is_new_void));
        }
    }
}

/// A bit for each post.
struct PostSet(Vec<u64>);

impl PostSet {
    fn new(posts: usize) -> PostSet {
        PostSet(vec![0; posts.div_ceil(64)])
    }

    fn contains(&self, post: usize) -> bool {
        self.0[post / 64] >> (post % 64) & 1 == 1
    }

    /// Whether the post is new to the set.
    fn insert(&mut self, post: usize) -> bool {
        let is_new = !self.contains(post);
        self.0[post / 64] |= 1 << (post % 64);
        is_new
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate().filter(|(_, bits)| **bits != 0);
        words.flat_map(|(word, _)| word * 64..(word + 1) * 64).filter(|&post| self.contains(post))
    }
}
