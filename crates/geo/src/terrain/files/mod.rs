//! Terrain from elevation files.

mod error;
mod formats;
mod mosaic;
mod raster;
mod search;
mod storage;
mod systems;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use error::Fault;
pub use error::TerrainError;
pub use mosaic::Survey;
use mosaic::{Mosaic, Sighting};
use storage::Cache;
pub use storage::TerrainCache;

use super::walk::Walker;
use super::{Spot, Stretch, Terrain};
use crate::{Bounds, LatLon};

/// A terrain of no more blocks than this, about 16 million posts, is read when it is opened.
const MOST_BLOCKS_AT_ONCE: usize = 256;

/// GeoTIFF, SRTM and DTED files as one terrain, read on demand. Where files overlap the finest wins,
/// and among equals the first.
pub struct ElevationFiles {
    mosaic: Arc<Mosaic>,
    /// See [`Terrain::sketch`]. Zero for the true ground.
    grain: f64,
}

impl ElevationFiles {
    /// Opens files, and folders of them, with the default cache.
    pub fn open(paths: &[PathBuf]) -> Result<ElevationFiles, TerrainError> {
        ElevationFiles::open_with(paths, TerrainCache::default())
    }

    /// Reads each file's header, and the whole of a small terrain. Damage that is found later is
    /// given by [`Terrain::failure`].
    pub fn open_with(
        paths: &[PathBuf],
        cache: TerrainCache,
    ) -> Result<ElevationFiles, TerrainError> {
        let cache = Cache::new(cache);
        let found = search::open_all(paths, &cache)?;
        let mosaic = Arc::new(Mosaic::new(found.sources, cache, found.notes));
        if mosaic.block_count() <= MOST_BLOCKS_AT_ONCE {
            mosaic.survey()?;
        }
        Ok(ElevationFiles { mosaic, grain: 0.0 })
    }

    /// Whether a file starts as an elevation file does, or a folder or an archive holds one that does.
    pub fn recognises(path: &Path) -> bool {
        search::recognises(path, &Cache::new(TerrainCache::default()))
    }

    /// The file that each raster is in.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.mosaic.sources.iter().map(|source| &*source.path)
    }

    /// Reads every post.
    pub fn survey(&self) -> Result<Survey, TerrainError> {
        self.mosaic.survey()
    }

    /// The height where a file has a value: as [`Terrain::height`], but filled voids do not count.
    pub fn measured_height(&self, at: LatLon) -> Option<f64> {
        self.mosaic.with_cursor(|cursor| cursor.measured_height(self.mosaic.view(0.0), at))
    }
}

impl Terrain for ElevationFiles {
    fn height(&self, at: LatLon) -> Option<f64> {
        self.mosaic.with_cursor(|cursor| cursor.height(&self.mosaic.view(self.grain), at))
    }

    fn spacing(&self) -> f64 {
        self.mosaic.spacing().unwrap_or(30.0)
    }

    fn bounds(&self) -> Option<Bounds> {
        self.mosaic.bounds
    }

    /// The limit for any file, since what has been read so far must not change an answer.
    fn highest(&self) -> f64 {
        raster::HIGHEST.into()
    }

    fn memory_bytes(&self) -> usize {
        self.mosaic.cache.bytes_held() as usize
    }

    fn failure(&self) -> Option<TerrainError> {
        self.mosaic.failure.get().cloned()
    }

    fn take_notes(&self) -> Vec<String> {
        self.mosaic.notes.take()
    }

    fn verify(&self) -> Result<(), TerrainError> {
        self.survey().map(drop)
    }

    fn sketch(&self, grain: f64) -> Option<Arc<dyn Terrain>> {
        let is_large = self.mosaic.block_count() > MOST_BLOCKS_AT_ONCE;
        is_large.then(|| Arc::new(ElevationFiles { mosaic: self.mosaic.clone(), grain }) as _)
    }

    fn sample(&self, at: &[LatLon], out: &mut [Spot]) {
        let view = self.mosaic.view(self.grain);
        self.mosaic.with_cursor(|cursor| cursor.sample(&view, at, out));
    }

    fn blocks(&self, stretch: &Stretch, water_level: f64) -> bool {
        stretch.is_found_blocked(self, water_level)
    }

    fn find_blocked(&self, stretches: &[Stretch], water_level: f64, blocked: &mut [bool]) {
        let view = &self.mosaic.view(self.grain);
        self.mosaic.with_cursor(|cursor| {
            Sighting { cursor, view }.find_blocked(stretches, water_level, blocked)
        });
    }
}
