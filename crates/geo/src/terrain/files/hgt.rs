//! SRTM tiles: a square degree of big-endian 16-bit heights, placed by the file's name.

use std::io::{Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::Fault;
use super::raster::{self, Raster};
use crate::LatLon;
use crate::terrain::layout::Layout;

/// The columns and rows of tiles at 3 seconds, at 1 second, and at 1 by 2 seconds.
const SHAPES: [(usize, usize); 3] = [(1201, 1201), (3601, 3601), (1801, 3601)];

/// Whether a file is meant as a tile. The format has no mark, so its name or its size must tell.
pub(super) fn is_tile(name: &str, bytes: u64) -> bool {
    has_extension(name) || shape(bytes).is_some()
}

pub(super) fn read(
    file: impl Read,
    name: &str,
    bytes: u64,
    most_posts: usize,
) -> Result<Raster, Fault> {
    read_at(file, south_west(name), bytes, most_posts)
}

/// Reads the one tile in a zip archive called `name`.
pub(super) fn read_zipped(
    file: impl Read + Seek,
    name: &str,
    most_posts: usize,
) -> Result<Raster, Fault> {
    let fault = |error: ZipError| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Fault::Packed("zip")
        }
        error => Fault::Damaged(format!("it is not a whole zip archive ({error})")),
    };
    let mut archive = ZipArchive::new(file).map_err(fault)?;
    let mut tiles = Vec::new();
    for (index, path) in archive.file_names().enumerate() {
        let path = path.map_err(fault)?;
        let entry = path.rsplit(['/', '\\']).next().unwrap_or_default();
        // macOS adds a "._" twin of each file.
        if has_extension(entry) && !entry.starts_with("._") {
            tiles.push((index, south_west(entry)));
        }
    }
    let [(index, corner)] = tiles[..] else { return Err(Fault::Packed("zip")) };
    let entry = archive.by_index(index).map_err(fault)?;
    let bytes = entry.size();
    read_at(entry, corner.or_else(|| south_west(name)), bytes, most_posts)
}

/// Never reads more than a byte past a tile's size, however much an archive would unpack to.
fn read_at(
    mut file: impl Read,
    south_west: Option<LatLon>,
    bytes: u64,
    most_posts: usize,
) -> Result<Raster, Fault> {
    let (columns, rows) = shape(bytes).ok_or_else(|| {
        Fault::Damaged(format!("the tile has {bytes} bytes, where SRTM has 2884802 or 25934402"))
    })?;
    let south_west = south_west.ok_or(Fault::UnnamedTile)?;
    let damaged = |error| Fault::Damaged(format!("the tile cannot be read to its end ({error})"));

    let mut heights = raster::reserve(columns as u64, rows as u64, most_posts)?;
    let mut row = vec![0; 2 * columns];
    for _ in 0..rows {
        file.read_exact(&mut row).map_err(damaged)?;
        let posts = row.as_chunks().0.iter().map(|&pair| i16::from_be_bytes(pair));
        heights.extend(posts.map(|post| raster::height_or_void(post.into())));
    }
    // Reaching the end is also what makes a zip entry verify its checksum.
    if file.read(&mut [0]).map_err(damaged)? > 0 {
        return Err(Fault::Damaged("the tile is longer than it claims".into()));
    }

    let layout = Layout {
        corner: LatLon::new(south_west.lat + 1.0, south_west.lon),
        step: LatLon::new(1.0 / (rows - 1) as f64, 1.0 / (columns - 1) as f64),
        rows,
        columns,
        margin: Layout::NO_MARGIN,
    };
    Raster::new(layout, heights, false)
}

fn has_extension(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".hgt")
}

fn shape(bytes: u64) -> Option<(usize, usize)> {
    SHAPES.into_iter().find(|(columns, rows)| (2 * columns * rows) as u64 == bytes)
}

/// Finds a corner such as `N43E007` anywhere in a name.
fn south_west(name: &str) -> Option<LatLon> {
    let degrees = |text: &[u8], positive: u8, negative: u8| {
        let (letter, digits) = text.split_first()?;
        let append = |number: u32, &digit| Some(10 * number + char::from(digit).to_digit(10)?);
        let number = f64::from(digits.iter().try_fold(0, append)?);
        [(positive, number), (negative, -number)].into_iter().find(|(sign, _)| sign == letter)
    };
    name.to_ascii_uppercase().as_bytes().windows(7).find_map(|text| {
        let (_, lat) = degrees(&text[..3], b'N', b'S')?;
        let (_, lon) = degrees(&text[3..], b'E', b'W')?;
        let is_on_earth = (-90.0..90.0).contains(&lat) && (-180.0..180.0).contains(&lon);
        is_on_earth.then_some(LatLon::new(lat, lon))
    })
}
