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

/// A new file beside the one that a path leads to, and that one. A device or a pipe has none,
/// since it must be written to and never replaced.
fn draft_for(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let (target, old) =
        (path.canonicalize().unwrap_or_else(|_| path.to_owned()), path.metadata().ok());
    match &old {
        Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() => return Ok(None),
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    // Made as any file is, and not readable by its owner alone.
    let draft = tempfile::Builder::new()
        .prefix(".theatrum")
        .make_in(folder_of(&target), |path| File::create_new(path))?;
    old.iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
    Ok(Some((draft, target)))
}

/// Finds out now, and not after a long run, whether [`replace_file`] can work there.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    draft_for(path).map(drop)
}

/// Writes beside the file and renames, so that it is never seen half written.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let Some((draft, target)) = draft_for(path)? else {
        return fill(&fs::OpenOptions::new().write(true).open(path)?);
    };
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}
