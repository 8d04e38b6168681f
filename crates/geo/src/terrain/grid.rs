//! Heights stored at posts and interpolated between them. Files and generated terrain share it.

use glam::DVec2;
use rayon::prelude::*;

use super::layout::Layout;
use super::post::{CELL, Post};
use super::{Cover, Spot, Stretch, Terrain};
use crate::earth::wrap_longitude;
use crate::{Bounds, LatLon, wgs84};

/// A terrain of posts. Grid coordinates count posts: x eastwards and y southwards.
pub(super) struct Grid<P> {
    layout: Layout,
    posts: Vec<P>,
    highest: f64,
    posts_per_degree: DVec2,
    /// The grid coordinates of the south-eastern post.
    last: DVec2,
    margin: DVec2,
    /// For each row of cells, what turns a rise per post into a slope east and north.
    slope_scales: Vec<DVec2>,
}

/// The four posts around a place, and where it lies between them.
struct Cell {
    row: usize,
    /// North-west, north-east, south-west and south-east.
    corners: [f32; 4],
    fraction: DVec2,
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
        let side_margin =
            if layout.circles_the_earth() { Layout::NO_MARGIN } else { layout.margin };
        Grid {
            highest: f64::from(highest) * P::METRES,
            posts_per_degree: 1.0 / DVec2::new(layout.step.lon, -layout.step.lat),
            last: DVec2::new(layout.columns as f64 - 1.0, layout.rows as f64 - 1.0),
            margin: DVec2::new(side_margin, layout.margin),
            slope_scales: (0..layout.rows - 1).map(slope_scale).collect(),
            layout,
            posts,
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The index of the post nearest to a place inside the grid.
    pub fn nearest_post(&self, at: LatLon) -> Option<usize> {
        let post = self.locate(at)? + 0.5;
        Some(post.y as usize * self.layout.columns + post.x as usize)
    }

    /// The bilinear height and slopes, or `None` outside.
    // Left as a call, it passes the spot through memory, which costs half as much again.
    #[inline(always)]
    pub fn spot(&self, at: LatLon) -> Option<Spot> {
        let Cell { row, corners, fraction } = self.cell(at)?;
        let [north_west, north_east, south_west, south_east] = corners.map(f64::from);
        let (north_rise, south_rise) = (north_east - north_west, south_east - south_west);
        let north = north_west + north_rise * fraction.x;
        let south = south_west + south_rise * fraction.x;
        let scale = self.slope_scales[row];
        Some(Spot {
            height: (north + (south - north) * fraction.y) * P::METRES,
            slope_east: (north_rise + (south_rise - north_rise) * fraction.y) * scale.x,
            slope_north: (south - north) * scale.y,
            cover: Cover::Land,
        })
    }

    /// [`Terrain::blocks`] for a stretch that stays among the posts. `None` if it leaves them or
    /// meets a gap.
    #[inline]
    pub fn walk(&self, stretch: &Stretch, water_level: f64) -> Option<bool> {
        let start = self.coordinates(stretch.start);
        let span = DVec2::new(stretch.span.lon, stretch.span.lat) * self.posts_per_degree;
        let is_among_posts = |at: DVec2| at.cmpgt(DVec2::ZERO).all() && at.cmplt(self.last).all();
        if !is_among_posts(start) || !is_among_posts(start + span) {
            return None;
        }
        let steps = Stretch::steps_over(span.length());
        let step = 1.0 / f64::from(steps);

        // Fixed point gives the cell by a shift and the fraction by a cast. The steps round towards
        // zero, which keeps every sample between the ends.
        let (mut x, mut y) = ((start.x * CELL) as i64, (start.y * CELL) as i64);
        let (x_step, y_step) = ((span.x * step * CELL) as i64, (span.y * step * CELL) as i64);
        // The line's height in the blend's unit, by forward differences.
        let [mut line, linear, square] = stretch.alt.map(|term| term * (1.0 / P::BLEND_METRES));
        let mut climb = (linear + square * step) * step;
        let climb_step = 2.0 * square * step * step;

        let columns = self.layout.columns;
        for _ in 1..steps {
            (x, y) = (x + x_step, y + y_step);
            (line, climb) = (line + climb, climb + climb_step);
            let corners = self.corners((y >> 32) as usize * columns + (x >> 32) as usize)?;
            let ground = P::blend(corners, x as u32, y as u32);
            if ground > line {
                return Some(true);
            }
            if P::MAY_BE_GAP && ground.is_nan() {
                return None;
            }
        }
        Some(stretch.dips_below(water_level, steps))
    }

    /// Grid coordinates, on whichever side of the date line brings them nearest the grid.
    #[inline]
    fn coordinates(&self, at: LatLon) -> DVec2 {
        let corner = self.layout.corner;
        let mut point =
            DVec2::new(at.lon - corner.lon, at.lat - corner.lat) * self.posts_per_degree;
        if point.x < -self.margin.x {
            point.x += 360.0 * self.posts_per_degree.x;
        } else if point.x > self.last.x + self.margin.x {
            point.x -= 360.0 * self.posts_per_degree.x;
        }
        point
    }

    /// Grid coordinates among the posts. A place in the margin moves to the outer posts.
    #[inline]
    fn locate(&self, at: LatLon) -> Option<DVec2> {
        let point = self.coordinates(at);
        let is_inside =
            point.cmpge(-self.margin).all() && point.cmple(self.last + self.margin).all();
        is_inside.then(|| point.max(DVec2::ZERO).min(self.last))
    }

    #[inline]
    fn corners(&self, north_west: usize) -> Option<[P; 4]> {
        match *self.posts.get(north_west..north_west + self.layout.columns + 2)? {
            [a, b, .., c, d] => Some([a, b, c, d]),
            _ => None,
        }
    }

    #[inline(always)]
    fn cell(&self, at: LatLon) -> Option<Cell> {
        let point = self.locate(at)?;
        let (column, row) = point.min(self.last - 1.0).into();
        let (column, row) = (column as u32, row as u32);
        let fraction = point - DVec2::new(column.into(), row.into());
        let row = row as usize;
        let mut corners: [f32; 4] =
            self.corners(row * self.layout.columns + column as usize)?.map(P::into);
        if P::MAY_BE_GAP && corners.iter().sum::<f32>().is_nan() {
            // Beside a gap, the terrain reaches as far as the nearest post is a real one.
            let nearest =
                corners[usize::from(fraction.x >= 0.5) + 2 * usize::from(fraction.y >= 0.5)];
            if nearest.is_nan() {
                return None;
            }
            corners = corners.map(|corner| if corner.is_nan() { nearest } else { corner });
        }
        Some(Cell { row, corners, fraction })
    }
}

impl<P: Post> Terrain for Grid<P> {
    fn height(&self, at: LatLon) -> Option<f64> {
        self.spot(at).map(|spot| spot.height)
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
        size_of_val(&self.posts[..]) + size_of_val(&self.slope_scales[..])
    }

    fn sample(&self, at: &[LatLon], out: &mut [Spot]) {
        for (&at, out) in at.iter().zip(out) {
            *out = self.spot(at).unwrap_or_default();
        }
    }

    fn blocks(&self, stretch: &Stretch, water_level: f64) -> bool {
        self.walk(stretch, water_level).unwrap_or_else(|| stretch.meets_terrain(self, water_level))
    }
}
