//! Answering queries. Each thread keeps the blocks that it used last, so that most queries touch
//! nothing that threads share.

use std::sync::Arc;

use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};

use super::Mosaic;
use super::block::{Block, BlockKey, Form, Origin, SHIFT};
use super::locality::{Chart, Locality};
use super::rect::Post;
use crate::batch::BATCH;
use crate::earth::wrap_longitude;
use crate::terrain::post;
use crate::wide::{whole, widely};
use crate::{Cover, LatLon, Spot};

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
    pub(super) localities: Localities,
    pub(super) blocks: Blocks,
}

/// 64 by 64, which is four degrees each way.
pub(super) struct Localities([Option<Box<Locality>>; 4096]);

/// Four by four, for odd layers and for even ones.
pub(super) struct Blocks([Option<(BlockKey, Arc<Block>)>; 32]);

impl Localities {
    /// The locality of a place, and the place's degrees east and north of its centre.
    #[inline(always)]
    pub fn find(&mut self, mosaic: &Mosaic, at: LatLon) -> (&Locality, DVec2) {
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
    pub fn find(&mut self, mosaic: &Mosaic, layer: u32, form: Form, post: Post) -> &Block {
        let key = BlockKey { square: post >> SHIFT, layer, form };
        let slot = &mut self.0[Self::slot(key.square, layer)];
        slot.take_if(|(held, _)| *held != key);
        &slot.get_or_insert_with(|| (key, mosaic.block(key))).1
    }

    /// Probably the block that holds a post, for asking early. Nothing is read for this.
    #[inline(always)]
    pub fn at_hand(&self, layer: u32, post: Post) -> Option<&Block> {
        Some(&self.0[Self::slot(post >> SHIFT, layer)].as_ref()?.1)
    }

    #[inline(always)]
    fn slot(square: Post, layer: u32) -> usize {
        (square.x & 3 | (square.y & 3) << 2 | i64::from(layer & 1) << 4) as usize
    }

    #[inline(always)]
    fn cell(&mut self, view: &View<'_>, site: &Site) -> Cell {
        Cell {
            corners: self.find(view.mosaic, site.layer, site.form, site.post).corners(site.post),
            fraction: site.fraction,
            cells_per_degree: site.cells_per_degree,
        }
    }
}

/// A place on a layer's lattice.
#[derive(Clone, Copy)]
struct Site {
    layer: u32,
    form: Form,
    /// Where its cell starts, and how far into that it is.
    post: Post,
    fraction: DVec2,
    cells_per_degree: DMat2,
}

impl Site {
    const NOWHERE: Site = Site {
        layer: u32::MAX,
        form: Form::Raw,
        post: Post::ZERO,
        fraction: DVec2::ZERO,
        cells_per_degree: DMat2::ZERO,
    };

    /// There is none unless the layer comes near the place.
    #[inline(always)]
    fn on(chart: &Chart, offset: DVec2, view: &View<'_>) -> Option<Site> {
        let (point, posts_per_degree) = chart.locate(offset);
        if chart.layer < view.first_layer || !chart.meets(point, point) {
            return None;
        }
        let (form, scale) = view.form(chart.layer, chart.spacing);
        let (point, post) = (point * scale, (point * scale).floor());
        // Rounding to 32 bits gives a place on a post that post's own height.
        const SNAP: f64 = (1 << 20) as f64;
        let (post, fraction) =
            (Post::new(whole(post.x), whole(post.y)), point - post + SNAP - SNAP);
        Some(Site {
            layer: chart.layer,
            form,
            post,
            fraction,
            cells_per_degree: posts_per_degree * scale,
        })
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
        if let ([at], [out]) = (at, &mut *out) {
            return *out = self.spot(view, *at).unwrap_or_default();
        }
        widely(
            #[inline(always)]
            |_| self.sample_in_batches(view, at, out),
        );
    }

    #[inline(always)]
    fn sample_in_batches(&mut self, view: &View<'_>, at: &[LatLon], out: &mut [Spot]) {
        const PIECE: usize = 8;
        let mut sites = [(Site::NOWHERE, DVec2::ONE); BATCH];
        for (at, out) in at.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
            let sites = &mut sites[..at.len()];
            // One piece's posts arrive while the next is located.
            for (sites, at) in sites.chunks_mut(PIECE).zip(at.chunks(PIECE)) {
                for (site, at) in sites.iter_mut().zip(at) {
                    match self.finest_site(view, *at) {
                        Some(found) => *site = found,
                        None => site.0.layer = Site::NOWHERE.layer,
                    }
                }
                for (site, _) in &*sites {
                    if let Some(block) = self.blocks.at_hand(site.layer, site.post) {
                        block.heights.expect(block.index(site.post));
                    }
                }
            }
            for ((out, at), (site, metres_per_degree)) in out.iter_mut().zip(at).zip(&*sites) {
                let finest =
                    (site.layer != Site::NOWHERE.layer).then_some((site, *metres_per_degree));
                *out = self.spot_from(view, *at, finest).unwrap_or_default();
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

    fn spot(&mut self, view: &View<'_>, at: LatLon) -> Option<Spot> {
        let finest = self.finest_site(view, at);
        self.spot_from(view, at, finest.as_ref().map(|(site, metres)| (site, *metres)))
    }

    #[inline(always)]
    fn spot_from(
        &mut self,
        view: &View<'_>,
        at: LatLon,
        finest: Option<(&Site, DVec2)>,
    ) -> Option<Spot> {
        let finest = match finest {
            Some((site, metres_per_degree)) => {
                let cell = self.blocks.cell(view, site);
                Some((cell.blend(cell.corners), metres_per_degree))
            }
            None => None,
        };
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
        self.spot(view, at).map(|spot| spot.height)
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
