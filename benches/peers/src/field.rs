//! The ground and the entities of `patrol`, drawn as `theatrum bench` draws them.

use std::f64::consts::FRAC_PI_2;

use rayon::prelude::*;
use theatrum_core::{Random, Uuid};
use theatrum_geo::{Bounds, LatLon, LocalPoint, Terrain, rolling};

pub const RANGE: f64 = 1000.0;
const CENTRE: LatLon = LatLon::new(45.0, 10.0);
/// Square metres for each entity.
const ROOM: f64 = 314_159.0;
const ROAMING: f64 = 300.0;

pub fn side(entities: usize) -> f64 {
    (entities as f64 * ROOM).sqrt()
}

#[derive(Clone, Copy)]
pub struct Patroller {
    pub start: LatLon,
    pub heading: f64,
    pub speed: f64,
    pub points: [LatLon; 4],
}

pub fn patrollers(entities: usize) -> Vec<Patroller> {
    let (mut random, half) = (Random::new(0, Uuid::nil(), 0, "patrol"), side(entities) / 2.0);
    let draw = |_| {
        let [east, north] = [(); 2].map(|()| random.between(-half, half));
        let (speed, first) = (random.between(3.0, 13.0), random.between(0.0, 4.0));
        let place = |east, north| LocalPoint { east, north }.to_lat_lon(CENTRE);
        let points = [0.0, 1.0, 2.0, 3.0].map(|quarter| {
            let bearing = (first + quarter + random.between(-0.3, 0.3)) * FRAC_PI_2;
            let distance = random.between(ROAMING / 3.0, ROAMING);
            place(east + distance * bearing.sin(), north + distance * bearing.cos())
        });
        Patroller { start: place(east, north), heading: first * 90.0, speed, points }
    };
    (0..entities).map(draw).collect()
}

/// Posts in centimetres, by rows from the north.
pub struct Hills {
    pub bounds: Bounds,
    pub columns: usize,
    pub rows: usize,
    pub posts: Vec<i16>,
}

impl Hills {
    pub fn under(entities: usize) -> Self {
        let width = side(entities) + 4.0 * ROAMING;
        let terrain = rolling(CENTRE, width, 1);
        let bounds = terrain.bounds().expect("it has edges");
        let count = (width / terrain.spacing()).ceil() as usize + 1;
        let mut hills = Self { bounds, columns: count, rows: count, posts: Vec::new() };
        let (mut posts, [east, south]) = (vec![0; count * count], hills.steps());
        posts.par_chunks_mut(count).enumerate().for_each(|(row, posts)| {
            for (column, post) in posts.iter_mut().enumerate() {
                let at = LatLon::new(
                    bounds.north - row as f64 * south,
                    bounds.west + column as f64 * east,
                );
                *post = (terrain.height(at).expect("it is within them") * 100.0).round() as i16;
            }
        });
        hills.posts = posts;
        hills
    }

    /// Degrees between posts, eastwards and southwards.
    pub fn steps(&self) -> [f64; 2] {
        let Bounds { south, north, west, east, .. } = self.bounds;
        [(east - west) / (self.columns - 1) as f64, (north - south) / (self.rows - 1) as f64]
    }
}
