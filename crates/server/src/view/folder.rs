//! The files in the scenario's folder that a viewer may have, and no others.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use axum::http::StatusCode;
use theatrum_record::replace_file;

use crate::failure::Failure;

pub(super) const SETTINGS: &str = "visuals.json";
const ASSETS: &str = "visuals";
const MOST_ASSET_BYTES: u64 = 128 << 20;

const CONTENT_TYPES: [(&str, &str); 11] = [
    ("js", "text/javascript; charset=utf-8"),
    ("mjs", "text/javascript; charset=utf-8"),
    ("gltf", "model/gltf+json"),
    ("glb", "model/gltf-binary"),
    ("bin", "application/octet-stream"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("webp", "image/webp"),
    ("gif", "image/gif"),
    ("svg", "image/svg+xml"),
];

/// Its path has no symbolic links, so that any which lead out of it can be told.
pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        path.canonicalize()
            .map(Self)
            .map_err(|error| unusable("open the scenario's folder", &error))
    }

    pub fn settings(&self, most_bytes: u64) -> Result<Option<String>, Failure> {
        let Some(file) = self.settings_file()? else { return Ok(None) };
        let text = String::from_utf8(read(&file, SETTINGS, most_bytes)?).map_err(|_| {
            Failure::new(
                StatusCode::CONFLICT,
                format!("{SETTINGS} is not UTF-8"),
                "save it as UTF-8",
            )
        })?;
        Ok(Some(text.trim_start_matches('\u{feff}').to_owned()))
    }

    /// Whoever reads the file meanwhile, or after a crash, finds all of the old text or all of the new.
    pub fn save_settings(&self, text: &[u8]) -> Result<(), Failure> {
        let file = self.settings_file()?.unwrap_or_else(|| self.0.join(SETTINGS));
        replace_file(&file, |out| out.write_all(text))
            .map_err(|error| unusable(&format!("save {SETTINGS}"), &error))
    }

    fn settings_file(&self) -> Result<Option<PathBuf>, Failure> {
        match self.0.join(SETTINGS).canonicalize() {
            Ok(file) if file.starts_with(&self.0) && file.is_file() => Ok(Some(file)),
            Ok(_) => Err(Failure::new(
                StatusCode::CONFLICT,
                format!("{SETTINGS} is not a file within the scenario's folder"),
                "replace it with a plain file",
            )),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(unusable(&format!("open {SETTINGS}"), &error)),
        }
    }

    /// The paths of the scripts that the viewer is to run, in order.
    pub fn scripts(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(ASSETS)).into_iter().flatten().flatten();
        let mut paths: Vec<String> = entries
            .filter_map(|entry| Some(format!("{ASSETS}/{}", entry.file_name().to_str()?)))
            .filter(|path| path.ends_with(".js") && self.find_asset(path).is_some())
            .collect();
        paths.sort_unstable();
        paths
    }

    /// The content type and the bytes of a path such as `visuals/tank.glb`.
    pub fn asset(&self, path: &str) -> Result<(&'static str, Vec<u8>), Failure> {
        // One answer for all, so that it tells nothing about other files.
        let (content_type, file) = self.find_asset(path).ok_or_else(|| {
            let endings = CONTENT_TYPES.map(|(ending, _)| ending).join(", ");
            Failure::new(
                StatusCode::NOT_FOUND,
                format!("there is no script, model or picture {path:?}"),
                format!(
                    "put it under {ASSETS}/ in the scenario's folder, and ask for it as {ASSETS}/NAME; \
                     its name must end in one of {endings}"
                ),
            )
        })?;
        Ok((content_type, read(&file, path, MOST_ASSET_BYTES)?))
    }

    fn find_asset(&self, path: &str) -> Option<(&'static str, PathBuf)> {
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
        let path = Some(Path::new(path))
            .filter(|path| path.starts_with(ASSETS) && path.components().all(is_plain))?;
        let file = self.0.join(path).canonicalize().ok()?;
        let ending = file.extension()?;
        let (_, content_type) =
            CONTENT_TYPES.iter().find(|(known, _)| ending.eq_ignore_ascii_case(known))?;
        (file.starts_with(self.0.join(ASSETS)) && file.is_file()).then_some((content_type, file))
    }
}

fn read(file: &Path, name: &str, most_bytes: u64) -> Result<Vec<u8>, Failure> {
    if file.metadata().is_ok_and(|metadata| metadata.len() > most_bytes) {
        let error = format!("{name} is larger than {} MiB", most_bytes >> 20);
        return Err(Failure::new(StatusCode::CONFLICT, error, "make it smaller"));
    }
    fs::read(file).map_err(|error| unusable(&format!("read {name}"), &error))
}

fn unusable(action: &str, error: &io::Error) -> Failure {
    Failure::new(
        StatusCode::CONFLICT,
        format!("cannot {action}: {error}"),
        "check that the scenario's folder exists, its permissions, and the room on its disk",
    )
}
