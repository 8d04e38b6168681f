//! Heights stored at posts and interpolated between them, for generated terrain.

use glam::DVec2;
use rayon::prelude::*;

use super::layout::Layout;
use super::post::{self, Post};
use super::strips::Strips;
use super::walk::{Walk, Walker};
use super::{Cover, Spot, Stretch, Terrain};
use crate::batch::{BATCH, Batch};
use crate::earth::wrap_longitude;
use crate::wide::{Registers, whole, widely};
use crate::{Bounds, LatLon, fill, numbers, wgs84};

/// How far a grid answers beyond its outer posts, which only forgives the rounding of coordinates.
const MARGIN: f64 = 1e-4;

/// Where a place is among the posts.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// The column and the row, as whole numbers.
    post: DVec2,
    /// How far into it the place is.
    fraction: DVec2,
    /// If not, the rest is of some cell or other.
    is_inside: bool,
}

numbers!(Cell: post, fraction, is_inside);

/// A terrain of posts. Grid coordinates count posts: x eastwards and y southwards.
pub(super) struct Grid<P> {
    layout: Layout,
    posts: Strips<P>,
    highest: f64,
    posts_per_degree: DVec2,
    /// The grid coordinates of the south-eastern post.
    last: DVec2,
    /// For each row of cells, what turns a rise per post into a slope east and north.
    slope_scales: Vec<DVec2>,
}

impl<P: Post> Grid<P> {
    pub fn new(mut layout: Layout, posts: Vec<P>) -> Grid<P> {
        assert!(layout.rows >= 2 && layout.columns >= 2);
        assert_eq!(posts.len(), layout.rows * layout.columns);
        layout.corner.lon = wrap_longitude(layout.corner.lon);

        let highest = (posts.par_chunks(layout.columns))
            .map(|row| row.iter().fold(f32::MIN, |highest, &post| highest.max(post.into())))
            .reduce(|| f32::MIN, f32::max);
        let slope_scale = |row: usize| {
            let (east, north) = wgs84::metres_per_degree(layout.latitude(row as f64 + 0.5));
            P::METRES / DVec2::new(east * layout.step.lon, -north * layout.step.lat)
        };
        Grid {
            highest: f64::from(highest) * P::METRES,
            posts_per_degree: 1.0 / DVec2::new(layout.step.lon, -layout.step.lat),
            last: DVec2::new(layout.columns as f64 - 1.0, layout.rows as f64 - 1.0),
            slope_scales: (0..layout.rows - 1).map(slope_scale).collect(),
            posts: Strips::new(&posts, layout.columns),
            layout,
        }
    }

    /// A place in the margin moves to the outer posts.
    #[inline(always)]
    fn cell(&self, at: LatLon) -> Cell {
        let point = self.coordinates(at);
        let is_inside = point.cmpge(DVec2::splat(-MARGIN)) & point.cmple(self.last + MARGIN);
        let point = point.max(DVec2::ZERO).min(self.last);
        let post = point.min(self.last - 1.0).floor();
        Cell { post, fraction: point - post, is_inside: is_inside.x & is_inside.y }
    }

    #[inline(always)]
    fn index(&self, cell: Cell) -> u32 {
        self.posts.index(whole(cell.post.x) as u32, whole(cell.post.y) as u32)
    }

    /// The bilinear height and slopes.
    #[inline(always)]
    fn spot(&self, cell: Cell, index: u32) -> Spot {
        if !cell.is_inside {
            return Spot::default();
        }
        let [a, b, c, d] = self.posts.corners(index);
        let (height, rise) =
            post::bilinear([a.into(), b.into(), c.into(), d.into()], cell.fraction);
        let (slope_east, slope_north) =
            (rise * self.slope_scales[whole(cell.post.y) as usize]).into();
        Spot { height: height * P::METRES, slope_east, slope_north, cover: Cover::Land }
    }

    #[inline(always)]
    fn sample_in_batches(&self, at: &[LatLon], out: &mut [Spot]) {
        let (mut places, mut cells) = (Batch::<LatLon, 2>::default(), Batch::<Cell, 5>::default());
        for (at, out) in at.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            at.iter().enumerate().for_each(|(row, at)| places.set(row, *at));
            fill!(cells, at.len(), |row| self.cell(places.get(row)));
            let mut indices = [0; BATCH];
            for (row, index) in indices[..at.len()].iter_mut().enumerate() {
                *index = self.index(cells.get(row));
            }
            // The shorter this loop, the more of its reads overlap.
            indices[..at.len()].iter().for_each(|index| self.posts.expect(*index));
            for (row, (out, index)) in out.iter_mut().zip(indices).enumerate() {
                *out = self.spot(cells.get(row), index);
            }
        }
    }

    /// Grid coordinates, on whichever side of the date line brings them nearest the grid.
    #[inline(always)]
    fn coordinates(&self, at: LatLon) -> DVec2 {
        let corner = self.layout.corner;
        let point = DVec2::new(at.lon - corner.lon, at.lat - corner.lat) * self.posts_per_degree;
        let turn = 360.0 * self.posts_per_degree.x;
        let beyond = if point.x > self.last.x + MARGIN { point.x - turn } else { point.x };
        point.with_x(if point.x < -MARGIN { point.x + turn } else { beyond })
    }
}

impl<P: Post> Terrain for Grid<P> {
    fn height(&self, at: LatLon) -> Option<f64> {
        let cell = self.cell(at);
        cell.is_inside.then(|| self.spot(cell, self.index(cell)).height)
    }

    fn spacing(&self) -> f64 {
        self.layout.spacing()
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(self.layout.bounds())
    }

    fn highest(&self) -> f64 {
        self.highest
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(self.posts.all()) + size_of_val(&self.slope_scales[..])
    }

    fn sample(&self, at: &[LatLon], out: &mut [Spot]) {
        if let ([at], [out]) = (at, &mut *out) {
            let cell = self.cell(*at);
            return *out = self.spot(cell, self.index(cell));
        }
        widely(
            #[inline(always)]
            |_| self.sample_in_batches(at, out),
        );
    }

    fn blocks(&self, stretch: &Stretch, water_level: f64) -> bool {
        stretch.is_found_blocked(self, water_level)
    }

    fn find_blocked(&self, stretches: &[Stretch], water_level: f64, blocked: &mut [bool]) {
        Walker::find_blocked(&mut { self }, stretches, water_level, blocked);
    }
}

impl<P: Post> Walker for &Grid<P> {
    type Plan = Walk;

    #[inline(always)]
    fn plan(&mut self, stretch: &Stretch, registers: Registers) -> Option<Walk> {
        let start = self.coordinates(stretch.start);
        let span = DVec2::new(stretch.span.lon, stretch.span.lat) * self.posts_per_degree;
        let is_among_posts = |at: DVec2| at.cmpgt(DVec2::ZERO).all() && at.cmplt(self.last).all();
        if !is_among_posts(start) || !is_among_posts(start + span) {
            return None;
        }
        let walk = Walk::new::<P>(stretch, start, span);
        walk.expect(&self.posts, [walk.corner.x as u32, walk.corner.y as u32], registers);
        Some(walk)
    }

    #[inline(always)]
    fn walk(
        &mut self,
        walk: &Walk,
        stretch: &Stretch,
        water_level: f64,
        registers: Registers,
    ) -> Option<bool> {
        let origin = [walk.corner.x as u32, walk.corner.y as u32];
        let is_clear =
            self.highest < stretch.floor() || walk.clears_all(&self.posts, origin, registers);
        Some(!is_clear || stretch.dips_below(water_level, walk.steps))
    }

    fn probe(&mut self, stretch: &Stretch, water_level: f64) -> bool {
        stretch.meets_terrain(*self, water_level)
    }
}
