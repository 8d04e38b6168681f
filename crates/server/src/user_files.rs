//! Files in the user's configuration folder that start as a copy of a shipped example.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use theatrum_core::Fault;
use theatrum_core::value::Table;
use theatrum_data::script::Script;
use theatrum_data::{Diagnostic, Diagnostics, read_settings};
use theatrum_record::{Draft, create_file};
use utoipa::ToSchema;

pub(crate) const MOST_BYTES: u64 = 1 << 20;
const MOST_BACKUPS: u32 = 1000;

/// One such file. It is read afresh each time, so an edit needs no restart.
pub(crate) struct UserFile {
    /// From the `theatrum` configuration folder, such as `menus.toml`.
    pub name: &'static str,
    pub shipped: &'static str,
}

/// What a file says or, if it has faults, what the shipped one does.
pub(crate) struct Loaded<T> {
    pub value: T,
    pub faults: Vec<FileFault>,
}

/// Why a user's file is not used.
#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Diagnostic)]
pub(crate) struct FileFault {
    /// Its path.
    pub file: String,
    /// From 1, if the fault is in a line.
    pub line: Option<usize>,
    /// The cause.
    pub error: String,
    /// What to do about it.
    pub remedy: String,
    /// All of that as the command line prints it, with the line quoted.
    pub report: String,
}

impl From<&Diagnostic> for FileFault {
    fn from(fault: &Diagnostic) -> Self {
        Self {
            file: fault.file().unwrap_or_default().to_owned(),
            line: fault.line(),
            error: fault.cause().to_owned(),
            remedy: fault.remedy().to_owned(),
            report: fault.to_string(),
        }
    }
}

impl UserFile {
    /// `None` for a user who has no configuration folder.
    pub fn path(&self) -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("theatrum").join(self.name))
    }

    /// `read` is given all keys but `format`, and may be called again for further faults.
    pub fn load<T>(&self, mut read: impl FnMut(&Table) -> Result<T, Fault>) -> Loaded<T> {
        let name = self.path().map_or(self.name.into(), |path| path.display().to_string());
        let own = self.text().map_err(Diagnostics::from);
        match own.and_then(|text| read_settings(&name, &text, &mut read)) {
            Ok(value) => Loaded { value, faults: Vec::new() },
            Err(found) => Loaded {
                value: read_settings(self.name, self.shipped, read).expect("a test reads it"),
                faults: found.faults().iter().map(FileFault::from).collect(),
            },
        }
    }

    /// The file's text. A missing one is first written, if the folder allows.
    pub fn text(&self) -> Result<String, Diagnostic> {
        let Some(path) = self.path() else { return Ok(self.shipped.to_owned()) };
        if path.symlink_metadata().is_err() {
            // The shipped one serves as well, so a read-only folder is worth no complaint.
            drop(make_folder(&path).and_then(|()| create_file(&path, self.shipped.as_bytes())));
            return Ok(self.shipped.to_owned());
        }
        // Opening a pipe would wait for ever.
        if path.metadata().is_ok_and(|about| !about.is_file() || about.len() > MOST_BYTES) {
            let fault = Diagnostic::new(
                "this is not a plain file of up to 1 MiB",
                "move it away, and the shipped example is written in its place",
            );
            return Err(fault.in_file(path.display()));
        }
        Script::text_of(&path)
    }

    /// Replaces the file atomically, which only the user may ask for. With `is_loss`, one that is not
    /// the shipped example is first copied beside itself, and the copy's path is returned.
    pub fn replace(&self, text: &str, is_loss: bool) -> Result<Option<PathBuf>, Fault> {
        let path = self.path().ok_or_else(|| {
            Fault::new("you have no configuration folder", "set the HOME variable")
        })?;
        let replace = || {
            make_folder(&path)?;
            let draft = Draft::of(&path)?;
            draft.file().write_all(text.as_bytes())?;
            let is_own = || path.exists() && self.text().ok().is_none_or(|old| old != self.shipped);
            let backup = (is_loss && is_own()).then(|| back_up(&path)).transpose()?;
            draft.finish().map(|()| backup)
        };
        replace().map_err(|error| {
            Fault::new(
                format!("cannot write {}: {error}", path.display()),
                "check its permissions and its folder's, and the room on its disk",
            )
        })
    }
}

fn make_folder(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}

fn back_up(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..=MOST_BACKUPS).map(|number| path.with_extension(format!("{number}.bak")));
    let free = names.find(|name| name.symlink_metadata().is_err());
    let free = free.ok_or_else(|| io::Error::other("it has too many .bak copies"))?;
    fs::copy(path, &free).map(|_| free)
}
