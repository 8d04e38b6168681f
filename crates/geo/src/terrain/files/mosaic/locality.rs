//! What a query needs to know about its part of the Earth: which layers are there, and a cheap way
//! onto each one's lattice.

use glam::{DMat2, DVec2, I64Vec2};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::feather::FEATHER;
use super::layer::Layer;
use super::rect::Rect;
use crate::wide::whole;
use crate::{LatLon, wgs84};

/// The width of a locality in degrees. It also serves this far beyond its edges.
pub const WIDTH: f64 = 1.0 / 16.0;

/// Every piece's layer and posts, feather included, by longitude and latitude.
pub struct Atlas(RTree<Entry>);

type Entry = GeomWithData<Rectangle<[f64; 2]>, (u32, Rect)>;

impl Atlas {
    pub fn new(layers: &[Layer]) -> Atlas {
        let mut entries = Vec::new();
        for (number, layer) in (0..).zip(layers) {
            let turns: &[f64] =
                if layer.system.period().is_some() { &[0.0] } else { &[-1.0, 0.0, 1.0] };
            for rect in layer.pieces.iter().map(|piece| piece.rect.grown(FEATHER + 1)) {
                let [least, most] = layer.extent(rect, 0.0);
                // The outline may bulge between the places that were tried.
                let slack = (most - least) * 0.01;
                for shift in
                    turns.iter().map(|turns| DVec2::X * 360.0 * turns).filter(|_| slack.is_finite())
                {
                    let corners = [least - slack + shift, most + slack + shift].map(Into::into);
                    entries.push(GeomWithData::new(
                        Rectangle::from_corners(corners[0], corners[1]),
                        (number, rect),
                    ));
                }
            }
        }
        Atlas(RTree::bulk_load(entries))
    }
}

pub struct Locality {
    pub key: I64Vec2,
    /// Longitude and latitude.
    pub centre: DVec2,
    /// The metres in a degree east and north at the centre, and their change for each degree north.
    metres: [DVec2; 2],
    /// Finest first.
    pub charts: Vec<Chart>,
}

impl Locality {
    #[inline(always)]
    pub fn key(at: DVec2) -> I64Vec2 {
        let key = ((at + DVec2::new(180.0, 90.0)) * (1.0 / WIDTH))
            .max(DVec2::ZERO)
            .min(DVec2::splat(1e6))
            .floor();
        I64Vec2::new(whole(key.x), whole(key.y))
    }

    #[cold]
    pub fn new(key: I64Vec2, atlas: &Atlas, layers: &[Layer]) -> Locality {
        let centre = (key.as_dvec2() + 0.5) * WIDTH - DVec2::new(180.0, 90.0);
        let served =
            AABB::from_corners((centre - 1.5 * WIDTH).into(), (centre + 1.5 * WIDTH).into());
        let mut pieces: Vec<_> =
            atlas.0.locate_in_envelope_intersecting(served).map(|entry| entry.data).collect();
        pieces.sort_unstable_by_key(|&(layer, _)| layer);
        let chart = |pieces: &[(u32, Rect)]| {
            let (number, first) = pieces[0];
            let rect = pieces.iter().fold(first, |all, &(_, rect)| all.union(rect));
            Chart::new(number, &layers[number as usize], rect, centre)
        };
        let [south, north] =
            [-0.5, 0.5].map(|side| DVec2::from(wgs84::metres_per_degree(centre.y + side * WIDTH)));
        Locality {
            key,
            centre,
            metres: [(south + north) / 2.0, (north - south) / WIDTH],
            charts: pieces.chunk_by(|a, b| a.0 == b.0).map(chart).collect(),
        }
    }

    /// East and north, at an offset from the centre. It stays above zero at the poles.
    #[inline(always)]
    pub fn metres_per_degree(&self, offset: DVec2) -> DVec2 {
        (self.metres[0] + self.metres[1] * offset.y).max(DVec2::ONE)
    }
}

/// A layer's projection over a locality, as a quadratic in each of longitude and latitude. That is
/// true to a millimetre, and neighbouring charts agree along their edges.
pub struct Chart {
    pub layer: u32,
    /// Metres between rows.
    pub spacing: f64,
    /// The lattice coordinates between which the layer may have heights.
    least: DVec2,
    most: DVec2,
    /// By power of the degrees east of the locality's centre, and then of those north.
    terms: [[DVec2; 3]; 3],
    is_linear: bool,
}

impl Chart {
    fn new(number: u32, layer: &Layer, rect: Rect, centre: DVec2) -> Chart {
        const HALF: f64 = WIDTH / 2.0;
        let point =
            |east: f64, north: f64| layer.point(LatLon::new(centre.y + north, centre.x + east));
        let parabola = |[low, middle, high]: [DVec2; 3]| {
            [middle, (high - low) / WIDTH, (high + low - 2.0 * middle) / (WIDTH * HALF)]
        };
        let terms = match layer.posts_per_degree() {
            Some(DMat2 { x_axis, y_axis }) => {
                let zero = DVec2::ZERO;
                [[point(0.0, 0.0), y_axis, zero], [x_axis, zero, zero], [zero; 3]]
            }
            None => {
                let nodes = [-HALF, 0.0, HALF];
                let parallels = nodes.map(|north| parabola(nodes.map(|east| point(east, north))));
                [0, 1, 2].map(|power| parabola(parallels.map(|terms| terms[power])))
            }
        };
        Chart {
            layer: number,
            spacing: layer.spacing,
            least: rect.first.as_dvec2(),
            most: rect.last.as_dvec2(),
            terms,
            is_linear: layer.posts_per_degree().is_some(),
        }
    }

    /// The lattice coordinates at an offset from the locality's centre, and their change for each
    /// degree east and north.
    #[inline(always)]
    pub fn locate(&self, DVec2 { x: east, y: north }: DVec2) -> (DVec2, DMat2) {
        if self.is_linear {
            let [[origin, northwards, _], [eastwards, ..], _] = self.terms;
            let point = origin + eastwards * east + northwards * north;
            return (point, DMat2::from_cols(eastwards, northwards));
        }
        let value = |[a, b, c]: [DVec2; 3], x: f64| a + (b + c * x) * x;
        let slope = |[_, b, c]: [DVec2; 3], x: f64| b + c * (2.0 * x);
        let [a, b, c] = self.terms;
        let parallel = [value(a, north), value(b, north), value(c, north)];
        let northwards = value([slope(a, north), slope(b, north), slope(c, north)], east);
        (value(parallel, east), DMat2::from_cols(slope(parallel, east), northwards))
    }

    /// Whether the box between two points meets the layer.
    #[inline(always)]
    pub fn meets(&self, least: DVec2, most: DVec2) -> bool {
        most.cmpge(self.least).all() && least.cmple(self.most).all()
    }
}
