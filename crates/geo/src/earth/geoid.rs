//! Sea level's height above the ellipsoid, from the EGM96 model by NGA and NASA.

use glam::DVec2;

use super::{LatLon, wrap_longitude};

const POSTS_PER_DEGREE: f64 = 2.0;
const ROWS: usize = 361;
const COLUMNS: usize = 721;

/// Little-endian centimetres, eastwards from 180°W in rows from the south pole. Written by
/// `scripts/derive-geoid.py`.
static POSTS: &[u8; ROWS * COLUMNS * 2] = include_bytes!("../../data/egm96-30min.bin");

/// How far sea level is above the WGS 84 ellipsoid, in metres: between -107 and 86.
#[inline]
pub fn geoid_height(at: LatLon) -> f64 {
    let at = LatLon::new(at.lat, wrap_longitude(at.lon));
    GeoidCell::round(at).height(at).0
}

/// The posts round a place, which serve for all that are near it.
#[derive(Clone, Copy)]
pub struct GeoidCell {
    /// Of the south-western post.
    corner: DVec2,
    /// South and then north, each from west to east.
    posts: [[f64; 2]; 2],
}

#[inline(always)]
fn in_posts(at: LatLon) -> DVec2 {
    DVec2::new(at.lon + 180.0, at.lat + 90.0) * POSTS_PER_DEGREE
}

impl GeoidCell {
    /// The cell that holds a place.
    #[inline]
    pub fn round(at: LatLon) -> Self {
        let column = (in_posts(at).x as u32).min(COLUMNS as u32 - 2);
        let row = (in_posts(at).y as u32).min(ROWS as u32 - 2);
        let post =
            |index: usize| f64::from(i16::from_le_bytes([POSTS[2 * index], POSTS[2 * index + 1]]));
        let pair = |index: usize| [post(index), post(index + 1)];
        let south_west = row as usize * COLUMNS + column as usize;
        let corner = DVec2::new(column.into(), row.into());
        Self { corner, posts: [pair(south_west), pair(south_west + COLUMNS)] }
    }

    /// With whether the place is in this cell. If so, this is [`geoid_height`] with no branch.
    #[inline(always)]
    pub fn height(&self, at: LatLon) -> (f64, bool) {
        let DVec2 { x: east, y: north } = in_posts(at) - self.corner;
        let along = |[first, second]: [f64; 2]| first + (second - first) * east;
        let (below, above) = (along(self.posts[0]), along(self.posts[1]));
        let is_inside = (0.0..1.0).contains(&east) & (0.0..1.0).contains(&north);
        ((below + (above - below) * north) * 0.01, is_inside)
    }
}
