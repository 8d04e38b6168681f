//! Spatial queries, and keeping the index true.

use theatrum_geo::{DVec3, SightPoint};

use super::WorldView;
use crate::space::{Footprint, Found, Grid, Located};
use crate::store::{Layout, PAGE_ROWS, Place};
use crate::{Object, ObjectKind, Region, Shape, Workers};

impl WorldView {
    /// Exactly the objects in a region, in the order of their handles.
    pub fn within(&self, region: &Region) -> Vec<Object<'_>> {
        let mut found = Vec::new();
        self.for_each_within(region, |object| found.push(object));
        found.sort_unstable_by_key(|object| object.handle());
        found
    }

    /// Visits exactly the objects in a region, without allocating. The order is not defined, so no
    /// result may depend on it.
    #[inline]
    pub fn for_each_within<'a>(&'a self, region: &Region, visit: impl FnMut(Object<'a>)) {
        self.visit(region, true, visit);
    }

    /// Visits exactly the [sensed](Object::is_sensed) objects in a region, in no defined order. It
    /// is quicker than `for_each_within` where there are routes, areas or statics.
    #[inline]
    pub fn for_each_sensed<'a>(&'a self, region: &Region, mut visit: impl FnMut(Object<'a>)) {
        self.visit_points(region, true, |object| {
            if object.is_sensed() {
                visit(object);
            }
        });
    }

    /// Visits every object in a region, and perhaps some near it, in no defined order. It saves the
    /// exact test where the caller has its own.
    #[inline]
    pub fn for_each_near<'a>(&'a self, region: &Region, visit: impl FnMut(Object<'a>)) {
        self.visit(region, false, visit);
    }

    /// Visits the routes, areas and statics that touch a region, and perhaps some near it, in no
    /// defined order.
    #[doc(hidden)]
    pub fn for_each_shape_near<'a>(&'a self, region: &Region, mut visit: impl FnMut(Object<'a>)) {
        self.extents
            .visit(region, false, |handle| self.get(handle).into_iter().for_each(&mut visit));
    }

    /// Whether an object is in a region. A route, an area or a static is if any of it is.
    pub fn touches(&self, object: Object<'_>, region: &Region) -> bool {
        self.extents.touches(object.handle(), region).unwrap_or_else(|| {
            // A waypoint with no height of its own is wherever it is flown over.
            match object
                .get::<Shape>()
                .filter(|shape| shape.points.iter().any(|point| !point.has_altitude))
            {
                Some(shape) => Footprint::new(shape, false).touches(region),
                None => region.contains(object.position()),
            }
        })
    }

    /// Whether the straight line between two points clears the ground, the water and all buildings and bodies.
    #[inline]
    pub fn line_of_sight(&self, from: &SightPoint, to: &SightPoint) -> bool {
        self.surface().line_of_sight(from, to)
            && !self.is_built_over(from.position(), to.position())
    }

    /// [`line_of_sight`](Self::line_of_sight) from each eye to each of its targets, in their order.
    /// This is quicker than asking about each.
    pub fn lines_of_sight<'a>(
        &self,
        views: impl Iterator<Item = (&'a SightPoint, &'a [SightPoint])> + Clone,
    ) -> Vec<bool> {
        let mut answers = self.surface().lines_of_sight(views.clone());
        if !self.solids.is_empty() || self.has_bodies() {
            let lines =
                views.flat_map(|(eye, targets)| targets.iter().map(move |target| (eye, target)));
            for (is_clear, (from, to)) in answers.iter_mut().zip(lines) {
                *is_clear = *is_clear && !self.is_built_over(from.position(), to.position());
            }
        }
        answers
    }

    /// Whether the straight line between two geocentric points passes through a building or a body.
    #[inline]
    #[doc(hidden)]
    pub fn is_built_over(&self, from: DVec3, to: DVec3) -> bool {
        self.solids.block(from, to) || self.is_blocked_by_bodies(from, to)
    }

    #[inline]
    fn visit<'a>(&'a self, region: &Region, exact: bool, mut visit: impl FnMut(Object<'a>)) {
        self.visit_points(region, exact, &mut visit);
        self.extents
            .visit(region, exact, |handle| self.get(handle).into_iter().for_each(&mut visit));
    }

    #[inline]
    fn visit_points<'a>(&'a self, region: &Region, exact: bool, mut visit: impl FnMut(Object<'a>)) {
        // On this thread alone, since during a tick the others may be waiting for the grid.
        let grid = self.grid.for_query(|grid| self.rebuild_grid(grid, &Workers::default()));
        let Some(any) = self.pages().next() else { return };
        let mut visit = |place: Place| {
            // With no way to panic, this is not worked out for a visitor that does not look.
            let page = self
                .tables
                .get(place.table as usize)
                .and_then(|table| table.pages.get(place.page()));
            debug_assert!(page.is_some(), "the grid is rebuilt when rows move");
            visit(Object { page: page.unwrap_or(any), row: place.row() })
        };
        let mut found = Found::default();
        if region.as_sphere().is_some_and(|sphere| grid.search_quickly(sphere, &mut found)) {
            found.for_each(visit);
        } else {
            grid.search(region, exact, &mut |found| found.for_each(&mut visit));
        }
    }

    /// Indexes an object that has just arrived, or a route or an area anew.
    pub(super) fn index(&mut self, place: Place) {
        self.physics.outdate();
        let object = Object {
            page: &self.tables[place.table as usize].pages[place.page()],
            row: place.row(),
        };
        if object.kind() == ObjectKind::Static {
            self.solids.insert(
                object.handle(),
                object.kinematics(),
                &object.get().copied().unwrap_or_default(),
            );
        }
        match object.get::<Shape>().filter(|_| has_extent(&object.page.layout)) {
            _ if !object.page.layout.is_indexed => {}
            Some(shape) if !shape.is_possible() => self.extents.remove(object.handle()),
            Some(shape) => {
                self.extents.insert(object.handle(), shape, object.kind() != ObjectKind::Route)
            }
            None => self.grid.insert(Located { position: object.position(), place }),
        }
    }

    pub(super) fn rebuild_grid(&self, grid: &mut Grid, workers: &Workers) {
        let tables = || {
            self.tables
                .iter()
                .enumerate()
                .filter(|(_, table)| table.layout.is_indexed && !has_extent(&table.layout))
        };
        let count = tables().map(|(_, table)| table.len()).sum();
        grid.rebuild((count, self.arrangement()), workers, |mut points| {
            let pages = tables().flat_map(|(number, table)| {
                table
                    .pages
                    .iter()
                    .enumerate()
                    .map(move |(index, page)| (Place::new(number, index * PAGE_ROWS), page))
            });
            let shares = pages.map(|(first, page)| {
                (first, page, points.split_off_mut(..page.len()).unwrap_or_default())
            });
            workers.for_each(shares, |(first, page, points)| {
                for ((point, kinematics), index) in
                    points.iter_mut().zip(page.kinematics()).zip(first.index..)
                {
                    *point =
                        Located { position: kinematics.position, place: Place { index, ..first } };
                }
            });
        });
    }
}

pub(crate) fn has_extent(layout: &Layout) -> bool {
    matches!(layout.kind, ObjectKind::Route | ObjectKind::Area | ObjectKind::Static)
}
