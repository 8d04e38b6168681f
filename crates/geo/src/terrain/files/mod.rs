//! Terrain from elevation files.

mod error;
mod geotiff;
mod hgt;
mod raster;
mod voids;

use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use error::Fault;
pub use error::TerrainError;
use raster::Raster;
use voids::Filled;

use super::grid::Grid;
use super::{Spot, Stretch, Terrain};
use crate::{Bounds, LatLon};

/// Elevation files read into memory as one terrain: GeoTIFF in latitude and longitude, and SRTM
/// `.hgt`, plain or zipped. Where files overlap the finest wins, and among equals the first.
pub struct ElevationFiles {
    /// Finest first.
    layers: Vec<Layer>,
}

struct Layer {
    path: PathBuf,
    grid: Grid<f32>,
    bounds: Bounds,
    filled: Filled,
}

impl ElevationFiles {
    /// Reads the files, and fills their voids from the ground around them.
    pub fn open(paths: &[PathBuf]) -> Result<ElevationFiles, TerrainError> {
        let mut posts_left = raster::MOST_POSTS;
        let mut layers = Vec::new();
        for path in paths {
            let mut raster = read(path, posts_left).map_err(|fault| fault.in_file(path))?;
            posts_left = posts_left.saturating_sub(raster.heights.len());
            let filled = voids::fill(&mut raster);
            let bounds = raster.layout.bounds();
            let grid = Grid::new(raster.layout, raster.heights);
            layers.push(Layer { path: path.clone(), grid, bounds, filled });
        }
        // In microdegrees, so that tiles of one set count as equally fine.
        layers.sort_by_key(|layer| (layer.grid.layout().step.lat * 1e6).round() as u64);
        Ok(ElevationFiles { layers })
    }

    /// A line for each file whose voids were filled.
    pub fn notes(&self) -> Vec<String> {
        let note = |layer: &Layer| {
            let (path, count) = (layer.path.display(), layer.filled.count());
            let posts = if count == 1 { "post" } else { "posts" };
            format!("{path}: filled {count} void {posts} from the ground around")
        };
        self.layers.iter().filter(|layer| layer.filled.count() > 0).map(note).collect()
    }

    /// The height where a file has a value: as [`Terrain::height`], but filled voids do not count.
    pub fn measured_height(&self, at: LatLon) -> Option<f64> {
        self.layers.iter().find_map(|layer| {
            let is_measured = !layer.filled.contains(layer.grid.nearest_post(at)?);
            layer.grid.height(at).filter(|_| is_measured)
        })
    }

    #[inline]
    fn spot(&self, at: LatLon) -> Option<Spot> {
        self.layers.iter().find_map(|layer| layer.grid.spot(at))
    }

    fn grids(&self) -> impl Iterator<Item = &Grid<f32>> {
        self.layers.iter().map(|layer| &layer.grid)
    }
}

impl Terrain for ElevationFiles {
    fn height(&self, at: LatLon) -> Option<f64> {
        self.spot(at).map(|spot| spot.height)
    }

    fn spacing(&self) -> f64 {
        self.grids().next().map_or(30.0, Terrain::spacing)
    }

    fn bounds(&self) -> Option<Bounds> {
        self.layers.iter().map(|layer| layer.bounds).reduce(Bounds::union)
    }

    fn highest(&self) -> f64 {
        self.grids().map(Terrain::highest).fold(0.0, f64::max)
    }

    fn memory_bytes(&self) -> usize {
        self.grids().map(Terrain::memory_bytes).sum()
    }

    fn sample(&self, at: &[LatLon], out: &mut [Spot]) {
        for (&at, out) in at.iter().zip(out) {
            *out = self.spot(at).unwrap_or_default();
        }
    }

    fn blocks(&self, stretch: &Stretch, water_level: f64) -> bool {
        // The finest file that the stretch comes near can answer alone, if it holds all of it.
        let finest = match &self.layers[..] {
            [only] => Some(only),
            layers => {
                let reach = stretch.bounds();
                layers.iter().find(|layer| layer.bounds.overlaps(&reach))
            }
        };
        (finest.and_then(|layer| layer.grid.walk(stretch, water_level)))
            .unwrap_or_else(|| stretch.meets_terrain(self, water_level))
    }
}

/// Reads a file of up to `most_posts`, telling its format by its first bytes where it has a mark.
fn read(path: &Path, most_posts: usize) -> Result<Raster, Fault> {
    // Asked before opening, which would wait for ever on a pipe.
    let metadata = path.metadata().map_err(Fault::Unreadable)?;
    if !metadata.is_file() {
        return Err(Fault::NotAFile);
    }
    let mut file = BufReader::new(File::open(path).map_err(Fault::Unreadable)?);
    let mut start = Vec::new();
    (&mut file).take(4).read_to_end(&mut start).map_err(Fault::Unreadable)?;
    file.rewind().map_err(Fault::Unreadable)?;

    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match &start[..] {
        [] => Err(Fault::Damaged("it is empty".into())),
        b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+" => {
            geotiff::read(file, metadata.len(), most_posts)
        }
        [b'P', b'K', ..] => hgt::read_zipped(file, &name, most_posts),
        b"UHL1" | b"VOL1" | b"HDR1" => Err(Fault::Unsupported("it is DTED".into())),
        [0x1f, 0x8b, 8, _] if !hgt::is_tile(&name, metadata.len()) => Err(Fault::Packed("gzip")),
        _ if hgt::is_tile(&name, metadata.len()) => {
            hgt::read(file, &name, metadata.len(), most_posts)
        }
        _ => Err(Fault::Unsupported("it is neither a GeoTIFF nor an SRTM tile".into())),
    }
}
