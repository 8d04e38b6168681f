//! Writing the text to its file.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use theatrum_core::Fault;
use theatrum_data::script::Script;
use theatrum_record::{create_file, replace_file};
use theatrum_server::Refusal;

use crate::Simulation;

/// Where a scenario is kept, and what is known to be there.
pub(super) struct Disk {
    pub folder: PathBuf,
    pub file: Option<PathBuf>,
    /// The files that the run writes.
    pub outputs: Vec<PathBuf>,
    /// The text as it was loaded, or last saved.
    saved: Arc<str>,
    /// The file that it was loaded from, which is the one input that it may replace.
    original: Option<PathBuf>,
}

impl Disk {
    pub fn of(simulation: &Simulation) -> Self {
        let script = simulation.script.as_ref();
        let file = script.map(|script| PathBuf::from(&script.name));
        let file = file.filter(|file| file.is_file() && simulation.input_files.contains(file));
        Self {
            folder: simulation.folder.clone(),
            original: file.clone(),
            file,
            outputs: Vec::new(),
            saved: script.map(|script| script.text.clone()).unwrap_or_default(),
        }
    }

    pub fn differs_from(&self, text: &Arc<str>) -> bool {
        !Arc::ptr_eq(&self.saved, text) && self.saved != *text
    }

    pub fn file_name(&self) -> Option<String> {
        Some(self.file.as_ref()?.file_name()?.to_string_lossy().into_owned())
    }

    /// `inputs` are the files that the run has read.
    pub fn save(
        &mut self,
        text: &Arc<str>,
        name: Option<&str>,
        overwrites: bool,
        inputs: &[PathBuf],
    ) -> Result<(), Refusal> {
        let path = match (name, &self.file) {
            (Some(name), _) => self.folder.join(file_name(name)?),
            (None, Some(own)) => own.clone(),
            (None, None) => {
                let remedy = "give a `file`, such as \"scenario.toml\"";
                return Err(Fault::new("this scenario has no file yet", remedy).into());
            }
        };
        let name = path.file_name().unwrap_or_default().to_owned();
        let refusal = |cause: &str, remedy| Fault::new(format!("{name:?} {cause}"), remedy);
        let is_it = |other: &PathBuf| same_file::is_same_file(other, &path).unwrap_or(false);
        let about = path.symlink_metadata().ok();
        let conflict = match &about {
            None => None,
            Some(about) if !about.is_file() => {
                return Err(refusal("is a link or a folder", "save under another name").into());
            }
            Some(about) if about.permissions().readonly() => {
                return Err(refusal("is read-only", "save under another name").into());
            }
            _ if inputs.iter().chain(&self.outputs).any(is_it)
                && !self.original.iter().any(is_it) =>
            {
                return Err(
                    refusal("is a file that this run uses", "save under another name").into()
                );
            }
            _ if !self.file.iter().any(is_it) => Some("is there already"),
            _ if Script::text_of(&path).is_ok_and(|now| now == *self.saved) => None,
            _ => Some("has changed on disk since it was read"),
        };
        if let Some(cause) = conflict.filter(|_| !overwrites) {
            return Err(Refusal::Conflict(refusal(
                cause,
                "save under another name, or overwrite it",
            )));
        }
        let written = match about {
            Some(_) => replace_file(&path, |out| out.write_all(text.as_bytes())),
            None => create_file(&path, text.as_bytes()),
        };
        written.map_err(|error| {
            refusal(
                &format!("cannot be written: {error}"),
                "check the folder's rights, and its disk's room",
            )
        })?;
        (self.file, self.saved) = (Some(path), text.clone());
        Ok(())
    }

    /// Writes a new file beside the scenario's, or failing that among the temporary files.
    pub fn rescue(&self, text: &str) -> io::Result<PathBuf> {
        let stem = self.file.as_deref().and_then(Path::file_stem);
        let stem = stem.map_or("scenario".into(), |stem| stem.to_string_lossy());
        let write_in = |folder: &Path| {
            for number in 1.. {
                let number = if number == 1 { String::new() } else { format!("-{number}") };
                let path = folder.join(format!("{stem}.unsaved{number}.toml"));
                match create_file(&path, text.as_bytes()) {
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                    outcome => return outcome.map(|()| path),
                }
            }
            unreachable!("the numbers do not end")
        };
        write_in(&self.folder).or_else(|_| write_in(&std::env::temp_dir()))
    }
}

/// Paths in a scenario are relative to its folder, so it stays there.
fn file_name(written: &str) -> Result<String, Fault> {
    let name = written.trim();
    let is_odd = |letter: char| letter.is_control() || "/\\:".contains(letter);
    if name.is_empty() || name.starts_with('.') || name.contains(is_odd) {
        let remedy = "give a name such as \"raid.toml\": a scenario is saved in its own folder";
        return Err(Fault::new(format!("{name:?} is not a plain file name"), remedy).under("file"));
    }
    Ok(if name.to_lowercase().ends_with(".toml") {
        name.to_owned()
    } else {
        format!("{name}.toml")
    })
}
