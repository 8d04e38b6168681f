//! What the tests share: the sample data, seeded cases and small files.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use theatrum_geo::{ElevationFiles, LatLon, TerrainError};

/// A file under the sample data's `terrain` folder, or `None` if the test must be skipped.
#[expect(clippy::explicit_write, reason = "the test harness hides what `eprintln!` prints")]
pub fn sample(name: &str) -> Option<PathBuf> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    if data.is_dir() {
        return Some(data.join("terrain").join(name));
    }
    let is_ci = std::env::var("CI").is_ok_and(|value| value == "true");
    assert!(!is_ci, "the sample data is missing from {}", data.display());

    writeln!(std::io::stderr(), "skipped: no sample data in {}", data.display()).unwrap();
    None
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Repeatable numbers in 0..1, for tests that count outcomes over many cases.
pub fn dice(mut state: u64) -> impl FnMut() -> f64 {
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 11) as f64 / (1u64 << 53) as f64
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// Saves files under these names and opens them together.
pub fn open_all(files: &[(&str, &[u8])]) -> Result<ElevationFiles, TerrainError> {
    let folder = tempfile::tempdir().unwrap();
    let save = |(name, bytes): &(&str, &[u8])| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    };
    ElevationFiles::open(&files.iter().map(save).collect::<Vec<_>>())
}

pub fn open(name: &str, bytes: &[u8]) -> Result<ElevationFiles, TerrainError> {
    open_all(&[(name, bytes)])
}

#[track_caller]
pub fn refusal(name: &str, bytes: &[u8]) -> TerrainError {
    open(name, bytes).err().expect("the file should be refused")
}

/// An SRTM tile with a height for each row and column.
pub fn hgt(height: impl Fn(i16, i16) -> i16) -> Vec<u8> {
    let mut bytes = Vec::new();
    for row in 0..1201 {
        (0..1201).for_each(|column| bytes.extend(height(row, column).to_be_bytes()));
    }
    bytes
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let quick = zip::write::SimpleFileOptions::default().compression_level(Some(1));
        archive.start_file(*name, quick).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A GeoTIFF of one strip of floats, written by hand so that any tag can be set to anything.
#[derive(Clone)]
pub struct Tiff {
    /// Each tag's type, count and bytes.
    tags: std::collections::BTreeMap<u16, (u16, usize, Vec<u8>)>,
    pixels: Vec<u8>,
}

impl Tiff {
    /// A file in WGS 84 whose north-western pixel is centred on `corner`.
    pub fn new(corner: LatLon, step: f64, columns: usize, heights: &[f32]) -> Tiff {
        let pixels = heights.iter().flat_map(|height| height.to_le_bytes()).collect();
        Tiff { tags: Default::default(), pixels }
            .long(256, columns as u32)
            .long(257, (heights.len() / columns) as u32)
            .shorts(258, &[32])
            .shorts(262, &[1])
            .long(273, 8)
            .long(279, 4 * heights.len() as u32)
            .shorts(339, &[3])
            .doubles(33550, &[step, step, 0.0])
            .doubles(33922, &[0.5, 0.5, 0.0, corner.lon, corner.lat, 0.0])
            .keys(&[(1024, 2), (2048, 4326)])
    }

    pub fn keys(self, keys: &[(u16, u16)]) -> Tiff {
        let mut directory = vec![1, 1, 0, keys.len() as u16];
        directory.extend(keys.iter().flat_map(|&(key, code)| [key, 0, 1, code]));
        self.shorts(34735, &directory)
    }

    pub fn text(self, tag: u16, text: &str) -> Tiff {
        self.set(tag, 2, text.len() + 1, text.bytes().chain([0]))
    }

    pub fn shorts(self, tag: u16, values: &[u16]) -> Tiff {
        self.set(tag, 3, values.len(), values.iter().flat_map(|value| value.to_le_bytes()))
    }

    pub fn long(self, tag: u16, value: u32) -> Tiff {
        self.set(tag, 4, 1, value.to_le_bytes())
    }

    pub fn doubles(self, tag: u16, values: &[f64]) -> Tiff {
        self.set(tag, 12, values.len(), values.iter().flat_map(|value| value.to_le_bytes()))
    }

    pub fn without(mut self, tag: u16) -> Tiff {
        self.tags.remove(&tag);
        self
    }

    fn set(
        mut self,
        tag: u16,
        kind: u16,
        count: usize,
        bytes: impl IntoIterator<Item = u8>,
    ) -> Tiff {
        self.tags.insert(tag, (kind, count, bytes.into_iter().collect()));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut file = [b"II*\0\0\0\0\0", &self.pixels[..]].concat();
        let mut directory = (self.tags.len() as u16).to_le_bytes().to_vec();
        for (tag, (kind, count, bytes)) in &self.tags {
            let mut value = (file.len() as u32).to_le_bytes().to_vec();
            if bytes.len() <= 4 {
                value.clone_from(bytes);
                value.resize(4, 0);
            } else {
                file.extend(bytes);
            }
            directory.extend([tag, kind].into_iter().flat_map(|short| short.to_le_bytes()));
            directory.extend((*count as u32).to_le_bytes().into_iter().chain(value));
        }
        let offset = (file.len() as u32).to_le_bytes();
        file[4..8].copy_from_slice(&offset);
        [file, directory, vec![0; 4]].concat()
    }

    #[track_caller]
    pub fn open(&self) -> ElevationFiles {
        open("terrain.tif", &self.bytes()).unwrap()
    }
}
