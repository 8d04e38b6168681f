//! Sea level's height above the ellipsoid, from the EGM96 model by NGA and NASA.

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
    let x = (wrap_longitude(at.lon) + 180.0) * POSTS_PER_DEGREE;
    let y = (at.lat + 90.0) * POSTS_PER_DEGREE;
    let column = (x as u32).min(COLUMNS as u32 - 2);
    let row = (y as u32).min(ROWS as u32 - 2);
    let (east, north) = (x - f64::from(column), y - f64::from(row));

    let post =
        |index: usize| f64::from(i16::from_le_bytes([POSTS[2 * index], POSTS[2 * index + 1]]));
    let along_row = |index: usize| post(index) + (post(index + 1) - post(index)) * east;
    let south_west = row as usize * COLUMNS + column as usize;
    let (below, above) = (along_row(south_west), along_row(south_west + COLUMNS));
    (below + (above - below) * north) * 0.01
}
