//! Writing a file so that a failure leaves the earlier one whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use theatrum_core::Fault;

/// The cause and the remedy of a failure to write.
pub fn unwritable(error: &io::Error) -> Fault {
    let remedy = match error.kind() {
        ErrorKind::NotFound => "create its folder first",
        ErrorKind::IsADirectory => "name a file in that folder",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "free some space, or write to another disk"
        }
        _ => "choose a place that you may write to, and close any program that has the file open",
    };
    Fault::new(format!("cannot write the output: {error}"), remedy)
}

/// The folder that a file is in.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file's next content, which is written beside it, so that it is never seen half written.
/// Dropping it leaves the file as it was.
pub struct Draft {
    beside: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// For the plain file that a path leads to, which need not exist. A link to it stays a link.
    pub fn of(path: &Path) -> io::Result<Self> {
        let old = path.metadata().ok();
        match &old {
            Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() || old.permissions().readonly() => {
                return Err(ErrorKind::PermissionDenied.into());
            }
            _ => {}
        }
        let draft = Self::at(path.canonicalize().unwrap_or_else(|_| path.to_owned()))?;
        old.iter().try_for_each(|old| draft.file().set_permissions(old.permissions()))?;
        Ok(draft)
    }

    fn at(target: PathBuf) -> io::Result<Self> {
        // Made as any file is, and not readable by its owner alone.
        let beside = tempfile::Builder::new()
            .prefix(".theatrum")
            .make_in(folder_of(&target), |path| File::create_new(path))?;
        Ok(Self { beside, target })
    }

    /// What to write to.
    pub fn file(&self) -> &File {
        self.beside.as_file()
    }

    /// Puts it in the file's place.
    pub fn finish(self) -> io::Result<()> {
        self.file().sync_all()?;
        Ok(self.beside.persist(self.target).map(drop)?)
    }
}

/// A device or a pipe must be written to, and never replaced.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Finds out now, and not after a long run, whether [`replace_file`] can work there.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    if is_stream(path) { Ok(()) } else { Draft::of(path).map(drop) }
}

/// Writes a file by way of a [`Draft`], or a device or a pipe directly.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    if is_stream(path) {
        return fill(&fs::OpenOptions::new().write(true).open(path)?);
    }
    let draft = Draft::of(path)?;
    fill(draft.file())?;
    draft.finish()
}

/// Writes a new file whole. If anything has its name, that stays, and this is `AlreadyExists`.
pub fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = Draft::at(path.to_owned())?;
    draft.file().write_all(bytes)?;
    draft.file().sync_all()?;
    Ok(draft.beside.persist_noclobber(draft.target).map(drop)?)
}
