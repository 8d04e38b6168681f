//! Posts in strips eight cells wide, so that those round a place share cache lines.

use glam::{DVec2, Vec2};
use theatrum_geo::{Cover, LatLon, LocalFrame, Spot, prefetch, wgs84};

use crate::field::Hills;

const CELLS: usize = 8;
const WIDTH: usize = CELLS + 1;
const UNIT: f32 = 65_536.0;

pub struct Ground {
    posts: Vec<i16>,
    strip: usize,
    corner: DVec2,
    posts_per_degree: DVec2,
    pub size: [usize; 2],
    /// For each row, the metres between posts, eastwards and southwards.
    spacings: Vec<Vec2>,
}

/// A sight line in posts and centimetres, by fixed point and forward differences.
#[derive(Clone, Copy)]
pub struct Ray {
    at: [i32; 2],
    step: [i32; 2],
    samples: i32,
    height: [f32; 3],
}

impl Ground {
    pub fn new(hills: &Hills) -> Self {
        let (strip, [east, south]) = (hills.rows * WIDTH, hills.steps());
        let mut posts = vec![0; hills.columns.div_ceil(CELLS) * strip];
        for (number, posts) in posts.chunks_mut(strip).enumerate() {
            for (piece, row) in posts.chunks_mut(WIDTH).zip(hills.posts.chunks(hills.columns)) {
                piece.iter_mut().zip(&row[number * CELLS..]).for_each(|(to, from)| *to = *from);
            }
        }
        let spacing = |row: usize| {
            let lat = hills.bounds.north - row as f64 * south;
            let up = LocalFrame::at(LatLon::new(lat, 0.0)).up;
            let squeeze = 1.0 - wgs84::E2 * up.z * up.z;
            let degree = (wgs84::A / squeeze.sqrt()).to_radians();
            DVec2::new(degree * up.x * east, degree * (1.0 - wgs84::E2) / squeeze * south).as_vec2()
        };
        Self {
            posts,
            strip,
            corner: DVec2::new(hills.bounds.west, hills.bounds.north),
            posts_per_degree: 1.0 / DVec2::new(east, -south),
            size: [hills.columns, hills.rows],
            spacings: (0..hills.rows).map(spacing).collect(),
        }
    }

    /// In posts, eastwards and southwards.
    #[inline(always)]
    pub fn locate(&self, at: LatLon) -> DVec2 {
        (DVec2::new(at.lon, at.lat) - self.corner) * self.posts_per_degree
    }

    pub fn z_order(&self, at: LatLon) -> u64 {
        let spread =
            |value: f64| (0..20).map(|bit| (value as u64 >> bit & 1) << (2 * bit)).sum::<u64>();
        spread(self.locate(at).x) | spread(self.locate(at).y) << 1
    }

    #[inline(always)]
    pub fn spacing(&self, row: usize) -> Vec2 {
        self.spacings[row]
    }

    #[inline(always)]
    fn span(&self, column: usize, row: usize) -> &[i16; WIDTH + 2] {
        let first = column / CELLS * self.strip + row * WIDTH + column % CELLS;
        self.posts[first..].first_chunk().expect("entities keep to the ground")
    }

    #[inline(always)]
    pub fn expect(&self, column: i32, row: i32) {
        prefetch(self.span(column as usize, row as usize));
    }

    #[inline(always)]
    pub fn spot(&self, [column, row]: [i32; 2], point: DVec2) -> Spot {
        let &[a, b, .., c, d] = self.span(column as usize, row as usize);
        let (a, b, c, d) = (f64::from(a), f64::from(b), f64::from(c), f64::from(d));
        let within = point - DVec2::new(column.into(), row.into());
        let (north, south) = (a + (b - a) * within.x, c + (d - c) * within.x);
        let rise = DVec2::new(b - a + (d - c - b + a) * within.y, north - south);
        let slopes = (rise * 0.01 / self.spacing(row as usize).as_dvec2()).into();
        Spot::new((north + (south - north) * within.y) * 0.01, slopes, Cover::Land)
    }

    /// Between two places with their heights in metres. It asks for the posts along it.
    #[inline(always)]
    pub fn aim(
        &self,
        (from, low): (Vec2, f32),
        (to, high): (Vec2, f32),
        metres_squared: f32,
    ) -> Ray {
        let samples = (from.distance(to) as i32).max(1);
        let share = 1.0 / (samples + 1) as f32;
        let bulge = metres_squared * (50.0 / wgs84::MEAN_RADIUS) as f32;
        let (linear, square) = (((high - low) * 100.0 - bulge) * share, bulge * share * share);
        let (at, span) = ((from * UNIT).as_ivec2(), ((to - from) * UNIT).as_ivec2());
        for eighth in [1, 3, 5, 7, 9, 11, 13, 15] {
            let post = (at + span * eighth / 16) >> 16_i32;
            self.expect(post.x, post.y);
        }
        let step = (span.as_vec2() * share).as_ivec2().into();
        Ray { at: at.into(), step, samples, height: [low * 100.0, linear + square, 2.0 * square] }
    }

    #[inline(always)]
    pub fn is_clear(&self, ray: &Ray) -> bool {
        let Ray { at: [mut x, mut y], step, samples, height: [mut line, mut climb, bend] } = *ray;
        for _ in 0..samples {
            (x, y, line, climb) = (x + step[0], y + step[1], line + climb, climb + bend);
            let &[a, b, .., c, d] = self.span((x >> 16) as usize, (y >> 16) as usize);
            let (a, b, c, d) = (i32::from(a), i32::from(b), i32::from(c), i32::from(d));
            let (east, south) = (x >> 8 & 255, y >> 8 & 255);
            let (upper, lower) = ((a << 8) + (b - a) * east, (c << 8) + (d - c) * east);
            if ((upper << 8) + (lower - upper) * south) as f32 > line * UNIT {
                return false;
            }
        }
        true
    }
}
