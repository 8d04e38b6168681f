//! Answering queries. Each thread keeps the blocks that it used last, so that most queries touch
//! nothing that threads share.

use std::sync::Arc;

use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};

use super::Mosaic;
use super::block::{Block, BlockKey, Form, Origin, SHIFT};
use super::locality::{self, Chart, Locality};
use super::rect::Post;
use crate::earth::wrap_longitude;
use crate::terrain::post::{self, CELL};
use crate::terrain::walk::{self, Walk};
use crate::{Cover, LatLon, Spot, Stretch};

/// Which of a mosaic's ground a query is about.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub mosaic: &'a Mosaic,
    /// Finer layers than this are left out.
    pub first_layer: u32,
    /// See [`Form::Mended`].
    pub depth: u8,
    /// The metres between the details that are wanted, or 0 for the true ground.
    pub grain: f64,
}

impl View<'_> {
    /// The form in which to read a layer, and the size of its posts in the cells of that form.
    #[inline(always)]
    pub fn form(&self, layer: u32, spacing: f64) -> (Form, f64) {
        if self.grain < 4.0 * spacing {
            let layers_below = self.mosaic.layers.len() - 1 - layer as usize;
            (Form::Mended(layers_below.min(self.depth.into()) as u8), 1.0)
        } else if self.grain < 16.0 * spacing {
            (Form::Sketch(2), 1.0 / 4.0)
        } else {
            (Form::Sketch(4), 1.0 / 16.0)
        }
    }
}

pub struct Cursor {
    localities: Localities,
    blocks: Blocks,
}

/// 64 by 64, which is four degrees each way.
struct Localities([Option<Box<Locality>>; 4096]);

/// Four by four, for odd layers and for even ones.
struct Blocks([Option<(BlockKey, Arc<Block>)>; 32]);

impl Localities {
    /// The locality of a place, and the place's degrees east and north of its centre.
    #[inline(always)]
    fn find(&mut self, mosaic: &Mosaic, at: LatLon) -> (&Locality, DVec2) {
        let at = DVec2::new(wrap_longitude(at.lon), at.lat);
        let key = Locality::key(at);
        let slot = &mut self.0[(key.x & 63 | (key.y & 63) << 6) as usize];
        slot.take_if(|held| held.key != key);
        let locality =
            slot.get_or_insert_with(|| Box::new(Locality::new(key, &mosaic.atlas, &mosaic.layers)));
        (locality, at - locality.centre)
    }
}

impl Blocks {
    /// The block that holds a post.
    #[inline(always)]
    fn find(&mut self, mosaic: &Mosaic, layer: u32, form: Form, post: Post) -> &Block {
        let key = BlockKey { square: post >> SHIFT, layer, form };
        let slot = &mut self.0[Self::slot(key.square, layer)];
        slot.take_if(|(held, _)| *held != key);
        &slot.get_or_insert_with(|| (key, mosaic.block(key))).1
    }

    /// Says that the cell at a post will soon be wanted. A block that is not at hand is left alone.
    #[inline(always)]
    fn expect(&self, layer: u32, post: Post) {
        if let Some((_, block)) = &self.0[Self::slot(post >> SHIFT, layer)] {
            block.expect(post);
        }
    }

    #[inline(always)]
    fn slot(square: Post, layer: u32) -> usize {
        (square.x & 3 | (square.y & 3) << 2 | i64::from(layer & 1) << 4) as usize
    }

    #[inline(always)]
    fn cell(&mut self, view: &View<'_>, site: &Site) -> Cell {
        let post = site.fixed >> 32;
        Cell {
            corners: self.find(view.mosaic, site.layer, site.form, post).corners(post),
            fraction: (site.fixed & 0xffff_ffff).as_dvec2() * (1.0 / CELL),
            cells_per_degree: site.cells_per_degree,
        }
    }
}

/// A place on a layer's lattice.
#[derive(Clone, Copy)]
struct Site {
    layer: u32,
    form: Form,
    /// In fractions of a [`CELL`].
    fixed: Post,
    cells_per_degree: DMat2,
}

impl Site {
    /// There is none unless the layer comes near the place.
    #[inline(always)]
    fn on(chart: &Chart, offset: DVec2, view: &View<'_>) -> Option<Site> {
        let (point, posts_per_degree) = chart.locate(offset);
        if chart.layer < view.first_layer || !chart.meets(point, point) {
            return None;
        }
        let (form, scale) = view.form(chart.layer, chart.spacing);
        let fixed = (point * (scale * CELL)).as_i64vec2();
        Some(Site { layer: chart.layer, form, fixed, cells_per_degree: posts_per_degree * scale })
    }
}

/// A value, and its change for each degree east and north.
type Sloping = DVec3;

struct Cell {
    corners: [f32; 4],
    fraction: DVec2,
    cells_per_degree: DMat2,
}

impl Cell {
    #[inline(always)]
    fn blend(&self, corners: [f32; 4]) -> Sloping {
        let (value, rise) = post::bilinear(corners, self.fraction);
        let DMat2 { x_axis, y_axis } = self.cells_per_degree;
        Sloping::new(value, rise.dot(x_axis), rise.dot(y_axis))
    }

    /// Whether the nearest post has a height. Rounding must not open a gap between two files.
    fn is_covered(&self) -> bool {
        let is_near = |side: usize, fraction: f64| (side as f64 - fraction).abs() < 0.5 + 1e-6;
        let is_nearest =
            |corner| is_near(corner % 2, self.fraction.x) && is_near(corner / 2, self.fraction.y);
        (0..4).any(|corner| is_nearest(corner) && !self.corners[corner].is_nan())
    }
}

impl Cursor {
    pub fn new() -> Box<Cursor> {
        let (localities, blocks) = (Localities([const { None }; _]), Blocks([const { None }; _]));
        Box::new(Cursor { localities, blocks })
    }

    /// See [`Terrain::sample`](crate::Terrain::sample).
    pub fn sample(&mut self, view: &View<'_>, at: &[LatLon], out: &mut [Spot]) {
        const BATCH: usize = 32;
        for (at, out) in at.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            let mut sites = [None; BATCH];
            for (site, at) in sites.iter_mut().zip(at) {
                *site = self.finest_site(view, *at);
                site.iter().for_each(|(site, _)| self.blocks.expect(site.layer, site.fixed >> 32));
            }
            for ((out, at), site) in out.iter_mut().zip(at).zip(&sites) {
                *out = self.spot(view, *at, site).unwrap_or_default();
            }
        }
    }

    /// With the metres in a degree there.
    #[inline(always)]
    fn finest_site(&mut self, view: &View<'_>, at: LatLon) -> Option<(Site, DVec2)> {
        let (locality, offset) = self.localities.find(view.mosaic, at);
        let site = Site::on(locality.charts.first()?, offset, view)?;
        Some((site, locality.metres_per_degree(offset)))
    }

    #[inline(always)]
    fn spot(
        &mut self,
        view: &View<'_>,
        at: LatLon,
        finest: &Option<(Site, DVec2)>,
    ) -> Option<Spot> {
        let finest = finest.as_ref().map(|(site, metres_per_degree)| {
            let cell = self.blocks.cell(view, site);
            (cell.blend(cell.corners), *metres_per_degree)
        });
        let (ground, metres_per_degree) = match finest {
            Some(found) if !found.0.x.is_nan() => found,
            _ => {
                let (locality, offset) = self.localities.find(view.mosaic, at);
                (self.blocks.stacked(view, locality, offset)?, locality.metres_per_degree(offset))
            }
        };
        let (slope_east, slope_north) = (ground.yz() / metres_per_degree).into();
        Some(Spot { height: ground.x, slope_east, slope_north, cover: Cover::Land })
    }

    pub fn height(&mut self, view: &View<'_>, at: LatLon) -> Option<f64> {
        let site = self.finest_site(view, at);
        self.spot(view, at, &site).map(|spot| spot.height)
    }

    /// The height, but with filled voids left out, so that a coarser file answers there or none.
    pub fn measured_height(&mut self, mut view: View<'_>, at: LatLon) -> Option<f64> {
        let (locality, offset) = self.localities.find(view.mosaic, at);
        for chart in &locality.charts {
            let (point, _) = chart.locate(offset);
            if !chart.meets(point, point) {
                continue;
            }
            let (post, (form, _)) =
                (point.round().as_i64vec2(), view.form(chart.layer, chart.spacing));
            match self.blocks.find(view.mosaic, chart.layer, form, post).origin(post) {
                Origin::Measured => return self.height(&view, at),
                Origin::Filled => view.first_layer = chart.layer + 1,
                Origin::Blank | Origin::Uncovered => {}
            }
        }
        None
    }

    /// See [`Terrain::blocks`](crate::Terrain::blocks).
    #[inline]
    pub fn blocks(&mut self, view: &View<'_>, stretch: &Stretch, water_level: f64) -> bool {
        self.walk(view, stretch, water_level)
            .unwrap_or_else(|| self.probe(view, stretch, water_level))
    }

    /// See [`Terrain::expect`](crate::Terrain::expect).
    #[inline]
    pub fn expect(&mut self, view: &View<'_>, stretch: &Stretch) {
        if let Some((layer, _, start, span)) = self.line_of(view, stretch) {
            walk::landmarks(start, span).for_each(|post| self.blocks.expect(layer, post));
        }
    }

    /// The finest layer that a short stretch comes near, and its start and span in that form's cells.
    #[inline(always)]
    fn line_of(&mut self, view: &View<'_>, stretch: &Stretch) -> Option<(u32, Form, DVec2, DVec2)> {
        let span = DVec2::new(stretch.span.lon, stretch.span.lat);
        if !span.abs().cmple(DVec2::splat(2.0 * locality::WIDTH)).all() {
            return None;
        }
        let (locality, middle) = self.localities.find(view.mosaic, stretch.place(0.5));
        let (chart, start, end) = locality.charts.iter().find_map(|chart| {
            let (start, end) =
                (chart.locate(middle - span * 0.5).0, chart.locate(middle + span * 0.5).0);
            chart.meets(start.min(end), start.max(end)).then_some((chart, start, end))
        })?;
        let (form, scale) = view.form(chart.layer, chart.spacing);
        Some((chart.layer, form, start * scale, (end - start) * scale))
    }

    /// The answer, if that layer has ground under all of it.
    #[inline(always)]
    fn walk(&mut self, view: &View<'_>, stretch: &Stretch, water_level: f64) -> Option<bool> {
        let (layer, form, start, span) = self.line_of(view, stretch)?;
        let mut walk = Walk::new::<f32>(stretch, start, span);
        let lowest = stretch.floor();

        while walk.is_on_its_way() {
            let block = self.blocks.find(view.mosaic, layer, form, walk.post());
            let samples = walk.samples_in_square(SHIFT);
            if f64::from(block.highest) < lowest {
                (0..samples).for_each(|_| walk.advance());
                continue;
            }
            for _ in 0..samples {
                let corners = block.corners(walk.post());
                if !walk.clears(corners) {
                    return corners.iter().all(|height| !height.is_nan()).then_some(true);
                }
                walk.advance();
            }
        }
        Some(stretch.dips_below(water_level, walk.steps))
    }

    /// Samples a stretch place by place, at the spacing of the finest layer along it.
    #[inline(never)]
    fn probe(&mut self, view: &View<'_>, stretch: &Stretch, water_level: f64) -> bool {
        let span = DVec2::new(stretch.span.lon, stretch.span.lat);
        let legs = (span.abs().max_element() / locality::WIDTH) as u32 + 1;
        let mut spacing = f64::INFINITY;
        for leg in 0..legs {
            let at = stretch.place((f64::from(leg) + 0.5) / f64::from(legs));
            let (locality, middle) = self.localities.find(view.mosaic, at);
            for chart in &locality.charts {
                let [start, end] =
                    [-0.5, 0.5].map(|half| chart.locate(middle + span * half / f64::from(legs)).0);
                if chart.meets(start.min(end), start.max(end)) {
                    spacing = spacing.min(chart.spacing);
                }
            }
        }
        stretch.meets(spacing, |at| {
            self.height(view, at).map_or(0.0, |ground| ground.max(water_level))
        })
    }
}

impl Blocks {
    /// The ground where the finest layer's cell lacks a post. What that post would have counted for
    /// goes to the layers below, so the surface is unbroken.
    #[inline(never)]
    fn stacked(&mut self, view: &View<'_>, locality: &Locality, offset: DVec2) -> Option<Sloping> {
        let times = |a: Sloping, b: Sloping| a * b.x + (b * a.x).with_x(0.0);
        let (mut sum, mut uncounted, mut is_covered) = (Sloping::ZERO, Sloping::X, false);
        for chart in &locality.charts {
            let Some(site) = Site::on(chart, offset, view) else { continue };
            let cell = self.cell(view, &site);
            let known = cell.corners.map(|height| if height.is_nan() { 0.0 } else { height });
            sum += times(uncounted, cell.blend(known));
            if !cell.corners.iter().any(|height| height.is_nan()) {
                return Some(sum);
            }
            uncounted =
                times(uncounted, cell.blend(cell.corners.map(|height| height.is_nan().into())));
            is_covered |= cell.is_covered();
        }
        // At the terrain's edge there is nothing below, and the posts that are there share it out.
        let counted = Sloping::X - uncounted;
        let inverse = (uncounted / (counted.x * counted.x)).with_x(1.0 / counted.x);
        (is_covered || counted.x > 0.5).then(|| times(sum, inverse))
    }
}
