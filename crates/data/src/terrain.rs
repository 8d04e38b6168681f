//! The `[terrain]` table of a scenario or a theater, and the engines that it can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use theatrum_core::value::{self, Table, Value};
use theatrum_core::{Error, Fault};
use theatrum_geo::{
    ElevationFiles, Flat, LatLon, Length, Position, Surface, Terrain, TerrainCache,
};

/// What a terrain engine is told besides its own settings.
pub struct TerrainSite<'a> {
    folder: &'a Path,
    centre: LatLon,
    cache_folder: Option<&'a Path>,
    pub(crate) warnings: &'a mut Vec<String>,
    pub(crate) files: &'a mut Vec<PathBuf>,
}

impl TerrainSite<'_> {
    /// The table's `centre`, or else latitude and longitude 0.
    pub fn centre(&self) -> LatLon {
        self.centre
    }

    /// Where a file is that the table names. The run will refuse to write over it.
    pub fn input_file(&mut self, written: &str) -> PathBuf {
        let path = crate::document::path_from(self.folder, written);
        self.files.push(path.clone());
        path
    }

    /// The configured folder for files that can be made again. It may not exist yet.
    pub fn cache_folder(&self) -> Option<&Path> {
        self.cache_folder
    }

    /// Tells the user something about the terrain.
    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }
}

type Engine =
    Arc<dyn Fn(&Value, &mut TerrainSite<'_>) -> Result<Arc<dyn Terrain>, Fault> + Send + Sync>;

/// The terrain engines by name. `files`, `flat`, `island` and `rolling` are built in.
#[derive(Clone)]
pub struct TerrainEngines {
    engines: Vec<(String, Engine)>,
    cache_folder: Option<PathBuf>,
}

impl Default for TerrainEngines {
    fn default() -> Self {
        let mut engines = Self { engines: Vec::new(), cache_folder: None };
        engines.insert("files", open_files);
        engines.insert("flat", flat);
        engines.insert("island", |settings: IslandSettings, site| {
            Ok(theatrum_geo::island(site.centre, settings.seed))
        });
        engines.insert("rolling", rolling);
        engines
    }
}

impl TerrainEngines {
    /// Registers an engine. Its settings are the keys of `[terrain]` that are not common to all.
    pub fn register<S: DeserializeOwned, T: Terrain + 'static>(
        &mut self,
        name: &str,
        build: impl Fn(S, &mut TerrainSite<'_>) -> Result<T, Fault> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        if self.engines.iter().any(|(known, _)| value::same_key(known, name)) {
            return Err(Error::AlreadyRegistered(name.to_owned()));
        }
        self.insert(name, build);
        Ok(())
    }

    /// Names a folder in which engines may keep what is slow to make, such as unpacked tiles.
    pub fn cache_folder(&mut self, folder: PathBuf) {
        self.cache_folder = Some(folder);
    }

    fn insert<S: DeserializeOwned, T: Terrain + 'static>(
        &mut self,
        name: &str,
        build: impl Fn(S, &mut TerrainSite<'_>) -> Result<T, Fault> + Send + Sync + 'static,
    ) {
        self.engines.push((
            name.to_owned(),
            Arc::new(move |settings, site| Ok(Arc::new(build(value::read(settings)?, site)?))),
        ));
    }

    /// Builds the ground that a table describes. Its paths are relative to `folder`.
    pub(crate) fn build(
        &self,
        table: &Table,
        folder: &Path,
        warnings: &mut Vec<String>,
        files: &mut Vec<PathBuf>,
    ) -> Result<Surface, Fault> {
        let name = value::optional::<&str>(table, "engine")?.unwrap_or("files");
        let (_, engine) = self
            .engines
            .iter()
            .find(|(known, _)| value::same_key(known, name))
            .ok_or_else(|| {
                Fault::unknown("terrain engine", name, self.engines.iter().map(|(known, _)| known))
                    .under("engine")
            })?;
        let mut settings = table.clone();
        settings.retain(|key, _| !COMMON_KEYS.iter().any(|common| value::same_key(common, key)));
        let mut site = TerrainSite {
            folder,
            centre: centre(table)?.unwrap_or_default(),
            cache_folder: self.cache_folder.as_deref(),
            warnings,
            files,
        };
        let terrain = engine(&settings.into(), &mut site).map_err(suggest_common_key)?;
        adjust(Surface::new(terrain), table)
    }
}

const COMMON_KEYS: [&str; 4] = ["engine", "centre", "center", "water_level"];

/// An engine suggests only its own keys, but the user may have meant one that all engines share.
fn suggest_common_key(fault: Fault) -> Fault {
    match fault.unknown_key().and_then(|key| theatrum_core::nearest(key, COMMON_KEYS)) {
        Some(common) => fault.with_remedy(format!("did you mean {common:?}?")),
        None => fault,
    }
}

/// Whether a table describes ground of its own, and does not only adjust its theater's.
pub(crate) fn names_ground(table: &Table) -> bool {
    table.keys().any(|key| !COMMON_KEYS[1..].iter().any(|common| value::same_key(common, key)))
}

/// Applies a table's `centre` and `water_level`.
pub(crate) fn adjust(mut surface: Surface, table: &Table) -> Result<Surface, Fault> {
    if let Some(centre) = centre(table)? {
        surface = surface.with_centre(centre);
    }
    if let Some(level) = value::optional(table, "water_level")? {
        surface = surface.with_water_level(earthly_height("water_level", level)?);
    }
    Ok(surface)
}

fn centre(table: &Table) -> Result<Option<LatLon>, Fault> {
    let written =
        value::optional::<Position>(table, "centre")?.or(value::optional(table, "center")?);
    Ok(written.map(|position| position.lat_lon(LatLon::default())))
}

fn earthly_height(key: &str, Length(height): Length) -> Result<f64, Fault> {
    if (-12_000.0..=10_000.0).contains(&height) {
        return Ok(height);
    }
    let cause = format!("no ground is {height} m above sea level");
    Err(Fault::new(cause, "write a height from -12000 to 10000 m").under(key))
}

#[derive(Deserialize)]
struct FileSettings {
    files: Value,
    cache: Option<Value>,
}

fn open_files(settings: FileSettings, site: &mut TerrainSite<'_>) -> Result<ElevationFiles, Fault> {
    let written: Vec<&str> = match &settings.files {
        Value::String(only) => vec![only],
        several => value::read(several).map_err(|fault| fault.under("files"))?,
    };
    if written.is_empty() {
        return Err(Fault::new(
            "the list of files is empty",
            "name an elevation file or a folder, or write engine = \"flat\"",
        )
        .under("files"));
    }
    let paths: Vec<PathBuf> = written.into_iter().map(|written| site.input_file(written)).collect();
    let mut cache =
        TerrainCache { folder: site.cache_folder.map(Path::to_owned), ..TerrainCache::default() };
    if let Some(size) = &settings.cache {
        cache.bytes = bytes(size).map_err(|fault| fault.under("cache"))?;
    }
    let terrain = ElevationFiles::open_with(&paths, cache).map_err(|error| {
        let index = paths.iter().position(|path| error.path.starts_with(path)).unwrap_or(0);
        let cause =
            format!("cannot read the terrain file {}: {}", error.path.display(), error.cause);
        Fault::new(cause, error.remedy).under(index).under("files")
    })?;
    site.warnings.extend(terrain.take_notes());
    // So that no output is written over a file in a folder either.
    site.files.extend(terrain.paths().map(Path::to_owned));
    Ok(terrain)
}

/// Reads an amount of memory, such as "512 MB".
fn bytes(size: &Value) -> Result<u64, Fault> {
    const UNITS: [(&str, f64); 4] =
        [("mb", 1e6), ("gb", 1e9), ("mib", 1_048_576.0), ("gib", 1_073_741_824.0)];
    let text = size.as_str().unwrap_or_default().trim().to_lowercase();
    let in_unit = |(name, bytes): (&str, f64)| {
        Some(text.strip_suffix(name)?.trim().parse::<f64>().ok()? * bytes)
    };
    match UNITS.into_iter().find_map(in_unit) {
        Some(bytes) if (1e6..=1e15).contains(&bytes) => Ok(bytes as u64),
        _ => Err(Fault::new(
            format!("{size} is not a size for the cache"),
            "write 1 MB or more, with its unit, such as \"512 MB\" or \"2 GB\"",
        )),
    }
}

#[derive(Deserialize)]
struct FlatSettings {
    #[serde(default)]
    height: Length,
}

fn flat(settings: FlatSettings, _: &mut TerrainSite<'_>) -> Result<Flat, Fault> {
    earthly_height("height", settings.height).map(Flat::new)
}

#[derive(Deserialize)]
struct IslandSettings {
    #[serde(default)]
    seed: u64,
}

#[derive(Deserialize)]
struct RollingSettings {
    width: Length,
    #[serde(default)]
    seed: u64,
}

fn rolling(
    settings: RollingSettings,
    site: &mut TerrainSite<'_>,
) -> Result<impl Terrain + use<>, Fault> {
    let Length(width) = settings.width;
    if !(100.0..=800_000.0).contains(&width) {
        let cause = format!("rolling terrain cannot be {width} m wide");
        return Err(Fault::new(cause, "write a width from 100 m to 800 km").under("width"));
    }
    Ok(theatrum_geo::rolling(site.centre, width, settings.seed))
}
