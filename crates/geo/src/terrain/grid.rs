//! Heights stored at posts and interpolated between them, for generated terrain.

use glam::DVec2;
use rayon::prelude::*;

use super::layout::Layout;
use super::post::{self, Post};
use super::strips::Strips;
use super::walk::{self, Walk};
use super::{Cover, Spot, Stretch, Terrain};
use crate::earth::wrap_longitude;
use crate::{Bounds, LatLon, wgs84};

/// How far a grid answers beyond its outer posts, which only forgives the rounding of coordinates.
const MARGIN: f64 = 1e-4;

/// Places that are sampled together.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
struct Cell {
    column: u32,
    row: u32,
    /// How far into it the place is.
    fraction: DVec2,
}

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

    /// The cell that a place is in, or `None` outside.
    #[inline(always)]
    fn cell(&self, at: LatLon) -> Option<Cell> {
        let point = self.locate(at)?;
        let (column, row) = point.min(self.last - 1.0).into();
        let (column, row) = (column as u32, row as u32);
        Some(Cell { column, row, fraction: point - DVec2::new(column.into(), row.into()) })
    }

    #[inline(always)]
    fn corners_of(&self, cell: &Cell) -> [P; 4] {
        self.posts.corners(cell.column as usize, cell.row as usize)
    }

    /// The bilinear height and slopes.
    // Left as a call, it passes the spot through memory, which costs half as much again.
    #[inline(always)]
    fn spot(&self, cell: &Cell, corners: [P; 4]) -> Spot {
        let (height, rise) = post::bilinear(corners.map(P::into), cell.fraction);
        let (slope_east, slope_north) = (rise * self.slope_scales[cell.row as usize]).into();
        Spot { height: height * P::METRES, slope_east, slope_north, cover: Cover::Land }
    }

    /// A stretch's start and span in grid coordinates, if it stays among the posts.
    #[inline(always)]
    fn line_of(&self, stretch: &Stretch) -> Option<(DVec2, DVec2)> {
        let start = self.coordinates(stretch.start);
        let span = DVec2::new(stretch.span.lon, stretch.span.lat) * self.posts_per_degree;
        let is_among_posts = |at: DVec2| at.cmpgt(DVec2::ZERO).all() && at.cmplt(self.last).all();
        (is_among_posts(start) && is_among_posts(start + span)).then_some((start, span))
    }

    /// [`Terrain::blocks`] for a stretch that stays among the posts.
    #[inline]
    fn walk(&self, stretch: &Stretch, water_level: f64) -> Option<bool> {
        let (start, span) = self.line_of(stretch)?;
        let mut walk = Walk::new::<P>(stretch, start, span);
        while walk.is_on_its_way() {
            let post = walk.post();
            if !walk.clears(self.posts.corners(post.x as usize, post.y as usize)) {
                return Some(true);
            }
            walk.advance();
        }
        Some(stretch.dips_below(water_level, walk.steps))
    }

    /// Grid coordinates, on whichever side of the date line brings them nearest the grid.
    #[inline]
    fn coordinates(&self, at: LatLon) -> DVec2 {
        let corner = self.layout.corner;
        let mut point =
            DVec2::new(at.lon - corner.lon, at.lat - corner.lat) * self.posts_per_degree;
        if point.x < -MARGIN {
            point.x += 360.0 * self.posts_per_degree.x;
        } else if point.x > self.last.x + MARGIN {
            point.x -= 360.0 * self.posts_per_degree.x;
        }
        point
    }

    /// Grid coordinates among the posts. A place in the margin moves to the outer posts.
    #[inline]
    fn locate(&self, at: LatLon) -> Option<DVec2> {
        let point = self.coordinates(at);
        let is_inside =
            point.cmpge(DVec2::splat(-MARGIN)).all() && point.cmple(self.last + MARGIN).all();
        is_inside.then(|| point.max(DVec2::ZERO).min(self.last))
    }
}

impl<P: Post> Terrain for Grid<P> {
    fn height(&self, at: LatLon) -> Option<f64> {
        let cell = self.cell(at)?;
        Some(self.spot(&cell, self.corners_of(&cell)).height)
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
        for (at, out) in at.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            let mut cells = [None; BATCH];
            for (cell, at) in cells.iter_mut().zip(at) {
                *cell = self.cell(*at);
                cell.iter().for_each(|at| self.posts.expect(at.column as usize, at.row as usize));
            }
            for (out, cell) in out.iter_mut().zip(&cells) {
                *out =
                    cell.map(|cell| self.spot(&cell, self.corners_of(&cell))).unwrap_or_default();
            }
        }
    }

    fn expect(&self, stretches: &[Stretch]) {
        for (start, span) in stretches.iter().filter_map(|stretch| self.line_of(stretch)) {
            walk::landmarks(start, span)
                .for_each(|post| self.posts.expect(post.x as usize, post.y as usize));
        }
    }

    fn blocks(&self, stretch: &Stretch, water_level: f64) -> bool {
        self.walk(stretch, water_level).unwrap_or_else(|| stretch.meets_terrain(self, water_level))
    }
}
