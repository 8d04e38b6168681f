//! Builds the grid at most once a frame, and not at all for a world that never asks what is near.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Grid, Located, SpatialIndex};

#[derive(Default)]
pub(crate) struct LazyGrid {
    built: OnceLock<Grid>,
    /// The outdated grid, kept for its memory.
    spare: Mutex<Grid>,
    asked: AtomicBool,
}

impl LazyGrid {
    /// To be called when objects or their rows have moved.
    pub fn outdate(&mut self) {
        if let Some(grid) = self.built.take() {
            self.spare = Mutex::new(grid);
        }
    }

    pub fn replace_index(&mut self, index: Box<dyn SpatialIndex>) {
        self.outdate();
        self.spare.get_mut().unwrap_or_else(PoisonError::into_inner).replacement = Some(index);
    }

    pub fn insert(&mut self, point: Located) {
        if let Some(grid) = self.built.get_mut() {
            grid.insert(point);
            if grid.is_choked() {
                self.outdate();
            }
        }
    }

    /// Starts a frame, and tells whether the last one had a query, in which case this will too.
    pub fn expects_queries(&mut self) -> bool {
        if self.built.get().is_some_and(Grid::is_cluttered) {
            self.outdate();
        }
        std::mem::take(self.asked.get_mut())
    }

    pub fn build(&self, rebuild: impl FnOnce(&mut Grid)) -> &Grid {
        self.built.get_or_init(|| {
            let mut grid =
                std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
            rebuild(&mut grid);
            grid
        })
    }

    #[inline]
    pub fn for_query(&self, rebuild: impl FnOnce(&mut Grid)) -> &Grid {
        // Reading first keeps the threads from fighting over the cache line.
        if !self.asked.load(Ordering::Relaxed) {
            self.asked.store(true, Ordering::Relaxed);
        }
        self.build(rebuild)
    }
}
