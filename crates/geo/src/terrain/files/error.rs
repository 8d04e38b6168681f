//! Why an elevation file was refused, and what to do about it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::raster::MOST_POSTS;

/// An elevation file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TerrainError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it, on one line.
    pub cause: String,
    /// What to do, on one line. A command to run comes last.
    pub remedy: String,
}

impl fmt::Display for TerrainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n{}", self.path.display(), self.cause, self.remedy)
    }
}

impl std::error::Error for TerrainError {}

/// What a reader found wrong. Each text is a clause about the file, such as "it is empty".
pub(super) enum Fault {
    Unreadable(io::Error),
    NotAFile,
    Damaged(String),
    /// A sound file that GDAL can convert.
    Unsupported(String),
    /// A file whose coordinate system is not stated, so that GDAL must be told it.
    Unplaced(&'static str),
    /// A picture, or something else that does not hold heights.
    NotHeights(String),
    /// Heights in a unit other than metres and feet.
    UnknownUnit(String),
    /// An archive, of the kind named, that holds something other than one SRTM tile.
    Packed(&'static str),
    UnnamedTile,
    TooLarge {
        columns: u64,
        rows: u64,
    },
    OutOfMemory,
}

impl Fault {
    pub fn in_file(self, path: &Path) -> TerrainError {
        let gdalwarp = |options: &str| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let output = path.with_file_name(format!("{stem}-wgs84.tif"));
            format!(
                "gdalwarp {options}-t_srs EPSG:4326 -r bilinear -ot Float32 -dstnodata -32768 \
                 -co COMPRESS=DEFLATE {} {}",
                shell_word(path),
                shell_word(&output)
            )
        };
        let crop =
            || format!("cut out the part you need: {}", gdalwarp("-te WEST SOUTH EAST NORTH "));
        let (cause, remedy) = match self {
            Fault::Unreadable(error) if error.kind() == io::ErrorKind::NotFound => {
                ("the terrain file does not exist".into(), "check its name and its folder".into())
            }
            Fault::Unreadable(error) => (
                format!("the terrain file cannot be read: {error}"),
                "check that you are allowed to read it".into(),
            ),
            Fault::NotAFile => (
                "the terrain is a folder or a device, not a file".into(),
                "name each .tif or .hgt file".into(),
            ),
            Fault::Damaged(why) => (
                format!("the terrain file is damaged: {why}"),
                format!(
                    "download or copy it again; if GDAL can read it, convert it: {}",
                    gdalwarp("")
                ),
            ),
            Fault::Unsupported(why) => (
                format!("the terrain file cannot be read as it is: {why}"),
                format!("convert it: {}", gdalwarp("")),
            ),
            Fault::Unplaced(why) => (
                format!("the terrain file cannot be placed on the Earth: {why}"),
                format!(
                    "convert it, giving its coordinate system: {}",
                    gdalwarp("-s_srs EPSG:CODE ")
                ),
            ),
            Fault::NotHeights(why) => (
                format!("the terrain file does not look like heights: {why}"),
                format!(
                    "use an elevation model; if band 1 is one, extract it: {}",
                    gdalwarp("-b 1 ")
                ),
            ),
            Fault::UnknownUnit(unit) => (
                format!("the terrain file's heights are in an unknown unit, {unit}"),
                "give it heights in metres or feet; if they are metres, say so with \
                 gdal_edit.py -units m"
                    .into(),
            ),
            Fault::Packed(kind) => (
                format!(
                    "the terrain file is a {kind} archive, and only a zip of one .hgt tile is read"
                ),
                "unpack it, and name the .tif or .hgt files that it holds".into(),
            ),
            Fault::UnnamedTile => (
                "an SRTM tile is placed by its name, and this one's names no place".into(),
                "name it after its south-western corner, as in N43E007.hgt".into(),
            ),
            Fault::TooLarge { columns, rows } => (
                format!(
                    "the terrain file's {columns} by {rows} posts pass the limit of {} million in \
                     all files together",
                    MOST_POSTS / 1_000_000
                ),
                crop(),
            ),
            Fault::OutOfMemory => ("the terrain file does not fit in memory".into(), crop()),
        };
        TerrainError { path: path.to_owned(), cause, remedy }
    }
}

/// A path that can be pasted into a shell.
fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy().replace(char::is_control, "?");
    if text.chars().all(|c| c.is_alphanumeric() || "/._-+:".contains(c)) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
