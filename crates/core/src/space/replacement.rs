//! The interface for an index of one's own.

use theatrum_geo::DVec3;

/// An index of points, to take the place of the built-in grid. Routes and areas keep their own.
///
/// The world tests every candidate exactly, so an index can change the speed of a query but not its
/// answer, as long as it misses nothing.
pub trait SpatialIndex: Send + Sync + 'static {
    /// Replaces all points. This is called at most once a frame.
    fn rebuild(&mut self, points: &[DVec3]);

    /// Calls `visit`, once each, with the place in `points` of all those within the box from `low`
    /// to `high` along the Earth's axes. It may visit others too.
    fn candidates(&self, low: DVec3, high: DVec3, visit: &mut dyn FnMut(usize));
}
