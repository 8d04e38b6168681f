//! How to make a run's ground again, and tell whether it is still the same.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use theatrum_core::value::Table;
use theatrum_core::{Fault, WorldSettings};
use theatrum_geo::{LatLon, Surface};
use xxhash_rust::xxh3::Xxh3;

use super::ground::{Marking, marked};
use crate::TerrainEngines;

/// Of more bytes than this, in all files together, only evenly spread blocks are compared.
const MOST_COMPARED: u64 = 256 << 20;
const BLOCK: u64 = 1 << 16;
/// Ground that comes from no file is compared at this many places, squared.
const PROBES: u8 = 16;

/// A `[terrain]` table, what its paths are relative to, and the files that it led to.
#[derive(Clone, Default)]
pub(crate) struct Recipe {
    pub table: Table,
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
}

/// A run's ground without its heights, which stay in their own files.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedGround {
    terrain: Table,
    /// What its paths were relative to, and the same from the file that holds this.
    folder: Option<String>,
    relative_folder: Option<String>,
    centre: LatLon,
    water_level: f64,
    marks: Vec<Marking>,
    /// Names and checksums, or else one with no name, of heights.
    checksums: Vec<(String, u64)>,
}

impl SavedGround {
    pub(super) fn new(
        recipe: &Recipe,
        surface: &Surface,
        marks: &[Marking],
    ) -> Result<Self, Fault> {
        let folder = (!recipe.files.is_empty()).then(|| whole(&recipe.folder));
        Ok(Self {
            terrain: recipe.table.clone(),
            folder: folder.map(|folder| folder.to_string_lossy().into_owned()),
            relative_folder: None,
            centre: surface.centre(),
            water_level: surface.water_level(),
            marks: marks.to_vec(),
            checksums: checksums(&recipe.files, surface)?,
        })
    }

    /// The same, to be written into this folder. The file and its terrain can then move together.
    #[must_use]
    pub fn kept_in(&self, home: &Path) -> Self {
        let relative =
            self.folder.as_ref().and_then(|folder| pathdiff::diff_paths(folder, whole(home)));
        let relative_folder = relative.map(|path| path.to_string_lossy().replace('\\', "/"));
        Self { relative_folder, ..self.clone() }
    }

    /// Makes the ground, and also gives its files and where they now are. `home` is the folder of
    /// the file that held this. Ground that has changed is refused.
    pub fn open(
        &self,
        engines: &TerrainEngines,
        home: &Path,
    ) -> Result<(Surface, Vec<PathBuf>, Self), Fault> {
        let mut folders: Vec<PathBuf> =
            self.relative_folder.iter().map(|path| home.join(path)).collect();
        folders.extend(self.folder.iter().map(PathBuf::from).chain([home.to_owned()]));
        let (mut changed, mut unreadable) = (None, None);
        for folder in folders {
            let mut files = Vec::new();
            let built = engines.build(&self.terrain, &folder, &mut Vec::new(), &mut files);
            let Ok(surface) = built.map_err(|fault| _ = unreadable.get_or_insert(fault)) else {
                continue;
            };
            let surface = surface.with_centre(self.centre).with_water_level(self.water_level);
            match self.change_in(&checksums(&files, &surface)?) {
                Some(fault) => _ = changed.get_or_insert(fault),
                None => {
                    let folder =
                        self.folder.as_ref().map(|_| whole(&folder).to_string_lossy().into_owned());
                    return Ok((
                        marked(surface, self.marks.clone()),
                        files,
                        Self { folder, ..self.clone() },
                    ));
                }
            }
        }
        Err(changed.unwrap_or_else(|| self.explain(unreadable.expect("a folder was tried"))))
    }

    /// Ground at sea level, for when the true ground cannot be had.
    pub fn stand_in(&self) -> Surface {
        WorldSettings::default().surface.with_centre(self.centre)
    }

    fn change_in(&self, now: &[(String, u64)]) -> Option<Fault> {
        let lost = self.checksums.iter().find(|file| !now.contains(file));
        let (name, _) = lost.or_else(|| now.iter().find(|file| !self.checksums.contains(file)))?;
        let (how, remedy) = match &**name {
            "" => ("its engine gives other heights".into(), "use the program that saved it"),
            _ if lost.is_none() => {
                (format!("{name} is new"), "take that file out of the terrain's folder")
            }
            _ => (format!("{name} is not as it was"), "put the original file back"),
        };
        Some(Fault::new(format!("its terrain has changed: {how}"), remedy))
    }

    fn explain(&self, fault: Fault) -> Fault {
        let remedy = match &self.folder {
            Some(folder) => {
                format!("put the terrain back, as seen from {folder} or from this file's folder")
            }
            None => {
                "open it with the program that saved it, or register the same engine".to_owned()
            }
        };
        Fault::new(format!("its terrain cannot be made again: {}", fault.cause()), remedy)
    }
}

fn whole(folder: &Path) -> PathBuf {
    Path::new(".").join(folder).canonicalize().unwrap_or_else(|_| folder.to_owned())
}

fn checksums(files: &[PathBuf], surface: &Surface) -> Result<Vec<(String, u64)>, Fault> {
    let mut files: Vec<_> = files.iter().filter(|path| !path.is_dir()).collect();
    files.sort();
    files.dedup();
    if files.is_empty() {
        return Ok(vec![(String::new(), checksum_of_heights(surface))]);
    }
    let total: u64 = files.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum();
    let checksum = |path: &PathBuf| {
        let sum =
            checksum_of_file(path, total.div_ceil(MOST_COMPARED).max(1)).map_err(|error| {
                Fault::new(
                    format!("cannot read the terrain file {}: {error}", path.display()),
                    "put it back",
                )
            })?;
        Ok((path.file_name().unwrap_or_default().to_string_lossy().into_owned(), sum))
    };
    files.into_iter().map(checksum).collect()
}

/// Of its length, and of one block in so many.
fn checksum_of_file(path: &Path, stride: u64) -> io::Result<u64> {
    let (mut file, mut sum, mut block) = (File::open(path)?, Xxh3::new(), Vec::new());
    let length = file.metadata()?.len();
    sum.update(&length.to_le_bytes());
    for start in (0..length).step_by((BLOCK * stride) as usize) {
        block.clear();
        file.seek(SeekFrom::Start(start))?;
        file.by_ref().take(BLOCK).read_to_end(&mut block)?;
        sum.update(&block);
    }
    Ok(sum.digest())
}

fn checksum_of_heights(surface: &Surface) -> u64 {
    let (terrain, mut sum) = (surface.terrain(), Xxh3::new());
    let (centre, span) = terrain
        .bounds()
        .map_or((surface.centre(), 1.0), |bounds| (bounds.centre(), bounds.north - bounds.south));
    let offsets =
        (0..PROBES).map(|step| span * ((f64::from(step) + 0.5) / f64::from(PROBES) - 0.5));
    for (north, east) in
        offsets.clone().flat_map(|north| offsets.clone().map(move |east| (north, east)))
    {
        let at = LatLon::new(
            (centre.lat + north).clamp(-90.0, 90.0),
            (centre.lon + east).clamp(-180.0, 180.0),
        );
        let millimetres = terrain.height(at).map_or(i64::MIN, |height| (height * 1e3) as i64);
        sum.update(&millimetres.to_le_bytes());
    }
    sum.digest()
}
