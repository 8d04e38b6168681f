//! The spatial index: points in a grid, and routes and areas in an R-tree.

mod extents;
mod footprint;
mod grid;
mod lazy_grid;
mod level;
mod region;
mod replacement;
mod solids;

pub(crate) use extents::Extents;
pub(crate) use footprint::Footprint;
pub(crate) use grid::{Grid, Located};
pub(crate) use lazy_grid::LazyGrid;
pub(crate) use level::Found;
pub use region::Region;
pub use replacement::SpatialIndex;
pub(crate) use solids::Solids;
