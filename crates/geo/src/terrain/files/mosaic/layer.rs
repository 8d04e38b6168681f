//! Files whose posts lie on one lattice, and so join without a seam.

use glam::{BVec2, DAffine2, DMat2, DVec2, I64Vec2, Vec2Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::rect::{Post, Rect};
use super::voids::WIDEST_HOLE;
use crate::LatLon;
use crate::terrain::files::TerrainError;
use crate::terrain::files::raster::{Placement, Source, Window};
use crate::terrain::files::storage::Cache;
use crate::terrain::files::systems::System;

/// How far, in posts, a file may be from a lattice and still be put on it.
const TOLERANCE: f64 = 1e-3;
/// Keeps lattice coordinates small enough to tell places within a cell apart.
const FARTHEST_POST: f64 = (1 << 29) as f64;

/// A post that no file has. Voids are NaN.
pub const UNCOVERED: f32 = f32::INFINITY;

pub struct Layer {
    pub system: System,
    to_map: DAffine2,
    from_map: DAffine2,
    /// Metres between rows.
    pub spacing: f64,
    /// In the order of their files.
    pub pieces: Vec<Piece>,
    index: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
}

/// A file's place on a lattice.
#[derive(Clone, Copy)]
pub struct Piece {
    pub source: usize,
    pub rect: Rect,
    /// Whether this is the file again, a turn of the Earth away, for its neighbours over the date line.
    pub is_echo: bool,
    /// Whether the file's rows run north and south.
    is_transposed: bool,
    /// Whether the file starts from the east, and from the south.
    is_reversed: BVec2,
}

/// Sorts files into layers, the finest first.
pub fn stack(sources: &[Source]) -> Vec<Layer> {
    let mut loose = Vec::new();
    for (source, Source { raster, .. }) in sources.iter().enumerate() {
        let (piece, to_map) = Piece::north_up(source, &raster.placement);
        loose.extend(piece.around_the_earth(to_map, raster.placement.system));
    }
    // A lattice takes its origin from its first file, which must not depend on their order.
    loose.sort_by(|(a, a_map), (b, b_map)| {
        let (a_at, b_at) = (a_map.translation, b_map.translation);
        a.is_echo.cmp(&b.is_echo).then(b_at.y.total_cmp(&a_at.y)).then(a_at.x.total_cmp(&b_at.x))
    });

    let mut layers: Vec<Layer> = Vec::new();
    for (piece, to_map) in loose {
        let placement = &sources[piece.source].raster.placement;
        if !layers.iter_mut().rev().any(|layer| layer.adopt(piece, to_map, &placement.system)) {
            layers.push(Layer::new(piece, to_map, placement));
        }
    }
    layers.iter_mut().for_each(Layer::index_pieces);
    layers.sort_by_cached_key(|layer| (layer.coarseness(), layer.pieces[0].source));
    layers
}

impl Piece {
    /// The piece at the origin of a lattice of its own, and that lattice.
    fn north_up(source: usize, placement: &Placement) -> (Piece, DAffine2) {
        let (DMat2 { x_axis, y_axis }, size) = (placement.steps, placement.size);
        let is_transposed = x_axis.y.abs() * y_axis.x.abs() > x_axis.x.abs() * y_axis.y.abs();
        let (across, down, size) =
            if is_transposed { (y_axis, x_axis, size.yx()) } else { (x_axis, y_axis, size) };
        let is_reversed = BVec2::new(across.x < 0.0, down.y > 0.0);
        let sign = DVec2::select(is_reversed, DVec2::NEG_ONE, DVec2::ONE);
        let corner = DVec2::select(is_reversed, (size - 1).as_dvec2(), DVec2::ZERO);
        let origin = placement.first_post + across * corner.x + down * corner.y;
        let rect = Rect::new(Post::ZERO, size);
        (
            Piece { source, rect, is_echo: false, is_transposed, is_reversed },
            DAffine2::from_cols(across * sign.x, down * sign.y, origin),
        )
    }

    /// The piece, and its echoes that come near enough to the map between 180°W and 180°E to matter.
    fn around_the_earth(self, to_map: DAffine2, system: System) -> Vec<(Piece, DAffine2)> {
        let Some(period) = system.period() else { return vec![(self, to_map)] };
        let half_size = (self.rect.size() - 1).as_dvec2() / 2.0;
        let centre = to_map.transform_point2(half_size).x;
        let reach = (to_map.matrix2.abs() * (half_size + WIDEST_HOLE as f64)).x;
        let home = -(centre / period).round();
        let turned = |turns: f64| {
            let shift = DVec2::X * (home + turns) * period;
            let is_near = (centre + shift.x).abs() < period * 0.501 + reach;
            let to_map = DAffine2 { translation: to_map.translation + shift, ..to_map };
            is_near.then_some((Piece { is_echo: turns != 0.0, ..self }, to_map))
        };
        [0.0, -1.0, 1.0].into_iter().filter_map(turned).collect()
    }

    /// The file's window for a part of the piece, which is counted in strides.
    fn window(&self, part: Rect, stride: i64) -> Window {
        let first = I64Vec2::select(
            self.is_reversed,
            self.rect.last - part.last * stride,
            part.first * stride - self.rect.first,
        );
        let [[left, top], [columns, rows]] =
            [first, part.size()].map(|pair| self.as_stored(pair).to_array().map(|n| n as usize));
        Window { left, top, columns, rows, stride: stride as usize }
    }

    /// Where a post of a part is among those that its window reads.
    fn index(&self, part: Rect, post: Post) -> usize {
        let within =
            self.as_stored(I64Vec2::select(self.is_reversed, part.last - post, post - part.first));
        (within.y * self.as_stored(part.size()).x + within.x) as usize
    }

    fn as_stored(&self, pair: I64Vec2) -> I64Vec2 {
        if self.is_transposed { pair.yx() } else { pair }
    }
}

impl Layer {
    fn new(piece: Piece, to_map: DAffine2, placement: &Placement) -> Layer {
        let system = placement.system;
        Layer {
            system,
            to_map,
            from_map: to_map.inverse(),
            spacing: to_map.matrix2.y_axis.length() * system.metres_per_unit(placement.centre()),
            pieces: vec![piece],
            index: RTree::new(),
        }
    }

    /// Takes a piece if its own lattice is this one.
    fn adopt(&mut self, piece: Piece, to_map: DAffine2, system: &System) -> bool {
        let here = |post: DVec2| self.from_map.transform_point2(to_map.transform_point2(post));
        let (size, origin) = (piece.rect.size(), here(DVec2::ZERO).round());
        let fits = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].iter().all(|&corner| {
            let post = corner * size.as_dvec2();
            here(post).abs_diff_eq(origin + post, TOLERANCE)
        });
        let fits = fits && self.system == *system && origin.abs().max_element() < FARTHEST_POST;
        if fits {
            self.pieces.push(Piece { rect: Rect::new(origin.as_i64vec2(), size), ..piece });
        }
        fits
    }

    fn index_pieces(&mut self) {
        self.pieces.sort_by_key(|piece| piece.source);
        let entry = |(number, piece): (usize, &Piece)| {
            GeomWithData::new(envelope(piece.rect).into(), number)
        };
        self.index = RTree::bulk_load(self.pieces.iter().enumerate().map(entry).collect());
    }

    /// The spacing of rows and then the cells' shape, rounded so that files of one set are equal.
    fn coarseness(&self) -> [i64; 2] {
        let shape = self.to_map.matrix2.x_axis.length() / self.to_map.matrix2.y_axis.length();
        [self.spacing, shape].map(|value| (libm::log(value) * 1000.0).round() as i64)
    }

    /// The lattice coordinates of a place.
    pub fn point(&self, at: LatLon) -> DVec2 {
        self.to_map.matrix2.inverse() * (self.system.project(at) - self.to_map.translation)
    }

    /// The place at lattice coordinates. Its longitude may be past 180.
    pub fn place(&self, point: DVec2) -> LatLon {
        self.system.unproject(self.to_map.transform_point2(point))
    }

    /// The change in lattice coordinates for each degree east and north, if it is the same everywhere.
    pub fn posts_per_degree(&self) -> Option<DMat2> {
        (self.system == System::WGS_84).then_some(self.from_map.matrix2)
    }

    /// The least and the greatest longitude and latitude within a margin of some posts.
    pub fn extent(&self, rect: Rect, margin: f64) -> [DVec2; 2] {
        // A projection bends the edges.
        let steps: u8 = if self.posts_per_degree().is_some() { 1 } else { 16 };
        let (first, last) = (rect.first.as_dvec2() - margin, rect.last.as_dvec2() + margin);
        let outline = (0..=steps).flat_map(|step| {
            let between = first.lerp(last, f64::from(step) / f64::from(steps));
            [first, last].map(|end| [end.with_x(between.x), end.with_y(between.y)]).concat()
        });
        let places = outline.map(|point| self.place(point)).map(|at| DVec2::new(at.lon, at.lat));
        (places.filter(|at| at.is_finite()))
            .fold([DVec2::MAX, DVec2::MIN], |[least, most], at| [least.min(at), most.max(at)])
    }

    /// The pieces that touch a rectangle, in the order of their files.
    pub fn pieces_in(&self, rect: Rect) -> Vec<&Piece> {
        let found = self.index.locate_in_envelope_intersecting(envelope(rect));
        let mut numbers: Vec<usize> = found.map(|entry| entry.data).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| &self.pieces[number]).collect()
    }

    /// The files' own values over a rectangle that is counted in strides. The first value wins.
    pub fn read(
        &self,
        rect: Rect,
        stride: i64,
        sources: &[Source],
        cache: &Cache,
    ) -> Result<Vec<f32>, TerrainError> {
        let mut heights = vec![UNCOVERED; rect.count()];
        for piece in self.pieces_in(Rect { first: rect.first * stride, last: rect.last * stride }) {
            let in_strides = |post: Post| post.div_euclid(Post::splat(stride));
            let held =
                Rect { first: -in_strides(-piece.rect.first), last: in_strides(piece.rect.last) };
            let Some(part) = held.intersection(rect) else { continue };
            let source = &sources[piece.source];
            let values = source.raster.posts.read(&piece.window(part, stride), cache);
            let values = values.map_err(|fault| source.blame(fault))?;
            for start in (part.first.y..=part.last.y).map(|y| part.first.with_y(y)) {
                let first = piece.index(part, start) as isize;
                let step = piece.index(part, start + Post::X) as isize - first;
                let row = &mut heights[rect.index(start)..][..part.size().x as usize];
                for (column, height) in (0..).zip(row).filter(|(_, height)| !height.is_finite()) {
                    *height = values[(first + column * step) as usize];
                }
            }
        }
        Ok(heights)
    }
}

fn envelope(rect: Rect) -> AABB<[f64; 2]> {
    AABB::from_corners(rect.first.as_dvec2().into(), rect.last.as_dvec2().into())
}
