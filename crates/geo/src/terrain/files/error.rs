//! Why an elevation file was refused, and what to do about it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

const KEEP_IN_PLACE: &str =
    "terrain is read as it is needed: keep its files as they are, and run again";

/// An elevation file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerrainError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it, on one line.
    pub cause: String,
    /// What to do, on one line. A command to run comes last.
    pub remedy: String,
}

impl TerrainError {
    /// What is wrong with a file, and what to do about it.
    pub fn new(
        path: impl Into<PathBuf>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { path: path.into(), cause: cause.into(), remedy: remedy.into() }
    }
}

impl fmt::Display for TerrainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n{}", self.path.display(), self.cause, self.remedy)
    }
}

impl std::error::Error for TerrainError {}

/// What a reader found wrong. Each text is a clause about the file, such as "it is empty".
pub enum Fault {
    Unreadable(io::Error),
    NotAFile,
    /// A file that could be read when the terrain was opened.
    Gone(io::Error),
    Changed,
    /// A file in no format that is read.
    Unrecognised,
    /// A folder or an archive with no elevation file in it.
    Barren(&'static str),
    Damaged(String),
    /// A sound file that GDAL can convert.
    Unsupported(String),
    /// A file whose coordinate system is not stated, so that GDAL must be told it.
    Unplaced(&'static str),
    /// A picture, or something else that does not hold heights.
    NotHeights(String),
    /// Heights in a unit other than metres and feet.
    UnknownUnit(String),
    /// An archive that must be unpacked first.
    Packed(&'static str),
    UnnamedTile,
    TooLarge {
        columns: u64,
        rows: u64,
        /// Such as "100 for a side".
        limit: String,
    },
    OutOfMemory,
}

impl From<io::Error> for Fault {
    /// The system's errors are about the disk, and the rest come from decoders.
    fn from(error: io::Error) -> Fault {
        match error.kind() {
            _ if error.raw_os_error().is_some() => Fault::Unreadable(error),
            io::ErrorKind::UnexpectedEof => Fault::cut_short(),
            _ => Fault::Damaged(format!("it cannot be unpacked ({error})")),
        }
    }
}

impl Fault {
    pub fn cut_short() -> Fault {
        Fault::Damaged("it is cut short".into())
    }

    pub fn in_file(self, path: &Path) -> TerrainError {
        self.in_entry(path, None)
    }

    /// The error for a file, or for an entry of that file if it is a zip archive.
    pub fn in_entry(self, path: &Path, entry: Option<&str>) -> TerrainError {
        let input = match entry {
            Some(entry) => format!("/vsizip/{}/{entry}", path.display()).into(),
            None if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz")) => {
                format!("/vsigzip/{}", path.display()).into()
            }
            None => path.to_owned(),
        };
        let gdalwarp = |options: &str| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let output = path.with_file_name(format!("{stem}-wgs84.tif"));
            format!(
                "gdalwarp {options}-t_srs EPSG:4326 -r bilinear -ot Float32 -dstnodata -32768 \
                 -co COMPRESS=DEFLATE {} {}",
                shell_word(&input),
                shell_word(&output)
            )
        };
        let crop =
            || format!("cut out the part you need: {}", gdalwarp("-te WEST SOUTH EAST NORTH "));
        let (cause, remedy): (String, String) = match self {
            Fault::Unreadable(error) if error.kind() == io::ErrorKind::NotFound => {
                ("the terrain file does not exist".into(), "check its name and its folder".into())
            }
            Fault::Unreadable(error) => (
                format!("the terrain file cannot be read: {error}"),
                "check that you are allowed to read it".into(),
            ),
            Fault::NotAFile => (
                "the terrain is a device or a pipe, not a file".into(),
                "name elevation files, or a folder of them".into(),
            ),
            Fault::Gone(error) => (
                format!("the terrain file has gone since it was opened: {error}"),
                KEEP_IN_PLACE.into(),
            ),
            Fault::Changed => {
                ("the terrain file has changed since it was opened".into(), KEEP_IN_PLACE.into())
            }
            Fault::Unrecognised => (
                "the terrain file is not a GeoTIFF, an SRTM tile or DTED".into(),
                format!("convert it: {}", gdalwarp("")),
            ),
            Fault::Barren(kind) => (
                format!("the {kind} holds no elevation file"),
                "name one with GeoTIFF, .hgt or DTED files in it; gdalwarp converts other formats"
                    .into(),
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
            Fault::Packed(why) => (
                format!("the terrain file cannot be read while it is packed: {why}"),
                "unpack it, and name the files that it holds".into(),
            ),
            Fault::UnnamedTile => (
                "an SRTM tile is placed by its name, and this one's names no place".into(),
                "name it after its south-western corner, as in N43E007.hgt".into(),
            ),
            Fault::TooLarge { columns, rows, limit } => (
                format!(
                    "the terrain file claims {columns} by {rows} posts, past the limit of {limit}"
                ),
                crop(),
            ),
            Fault::OutOfMemory => ("the terrain file does not fit in memory".into(), crop()),
        };
        let cause: String = entry.map_or(cause.clone(), |entry| format!("{cause} (in {entry:?})"));
        TerrainError::new(path, cause.replace(char::is_control, " "), remedy)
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
