//! Making sure of the files that a run will write, before any is replaced.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use theatrum_data::Diagnostic;
use theatrum_record::{Checkpoint, check_replaceable};

use crate::cli::console::unwritable;
use crate::cli::flags::OutputOptions;

pub(super) const STANDARD_OUTPUT: &str = "-";

/// A file that is known to be writable, and still holds what it held.
pub(super) struct Claim {
    pub path: PathBuf,
    /// `None` for standard output.
    pub file: Option<File>,
    /// Whether claiming it created it.
    is_new: bool,
}

impl Claim {
    fn new(path: &Path, taken: &[PathBuf]) -> Result<Self, Diagnostic> {
        refuse_taken(path, taken)?;
        let is_new = path != STANDARD_OUTPUT && path.symlink_metadata().is_err();
        let open = || OpenOptions::new().write(true).create(true).truncate(false).open(path);
        let file = (path != STANDARD_OUTPUT)
            .then(open)
            .transpose()
            .map_err(|error| unwritable(path, &error))?;
        Ok(Self { path: path.to_owned(), file, is_new })
    }

    pub fn into_writer(self) -> io::Result<Box<dyn Write>> {
        let Some(file) = self.file else { return Ok(Box::new(io::stdout())) };
        // A pipe or a device has nothing to cut off.
        if file.metadata()?.is_file() {
            file.set_len(0)?;
        }
        Ok(Box::new(file))
    }
}

/// The tracks, the events, the summary and the recording. If any file is refused, none is left behind.
pub(super) fn claim_all(
    names: &OutputOptions,
    inputs: &[PathBuf],
) -> Result<[Option<Claim>; 4], Diagnostic> {
    let (mut claims, mut taken) = ([None, None, None, None], inputs.to_vec());
    let mut claim_each = || {
        let paths = [&names.tracks, &names.events, &names.summary, &names.record];
        for (claim, path) in claims.iter_mut().zip(paths) {
            *claim = path.as_ref().map(|path| Claim::new(path, &taken)).transpose()?;
            taken.extend(path.clone());
        }
        let Some(path) = &names.save else { return Ok(()) };
        // A run may replace the checkpoint that it went on from.
        taken.retain(|other| !inputs.contains(other) || !Checkpoint::recognises(other));
        refuse_taken(path, &taken)?;
        check_replaceable(path).map_err(|error| unwritable(path, &error))
    };
    if let Err(refusal) = claim_each() {
        let created = claims.into_iter().flatten().filter(|claim| claim.is_new);
        created.map(|claim| claim.path).for_each(|path| drop(std::fs::remove_file(path)));
        return Err(refusal);
    }
    Ok(claims)
}

fn refuse_taken(path: &Path, taken: &[PathBuf]) -> Result<(), Diagnostic> {
    let is_it = |other: &PathBuf| {
        other == path || (path.is_file() && same_file::is_same_file(path, other).unwrap_or(false))
    };
    if taken.iter().any(is_it) {
        let cause = "this run already reads or writes this file";
        return Err(
            Diagnostic::new(cause, "give each output a name of its own").in_file(path.display())
        );
    }
    Ok(())
}

impl OutputOptions {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.tracks, &self.events, &self.summary, &self.record, &self.save].into_iter().flatten()
    }

    /// These names, or numbered ones if any would replace a file.
    pub fn unused(&self) -> Self {
        let is_used = |path: &PathBuf| path != STANDARD_OUTPUT && path.is_file();
        if self.files().any(is_used) { self.numbered() } else { self.clone() }
    }

    /// With the first number from 2 that no file has yet, as in `run.2.mcap`. Pipes and devices
    /// keep their names.
    pub(super) fn numbered(&self) -> Self {
        let with = |number: u32| {
            let rename = |path: &Option<PathBuf>| {
                let path = path.as_ref()?;
                if path == STANDARD_OUTPUT || path.metadata().is_ok_and(|about| !about.is_file()) {
                    return Some(path.clone());
                }
                let numbered = path.with_extension(number.to_string());
                Some(numbered.with_added_extension(path.extension().unwrap_or_default()))
            };
            let [tracks, events, summary, record, save] =
                [&self.tracks, &self.events, &self.summary, &self.record, &self.save].map(rename);
            Self { tracks, events, summary, record, save, ..*self }
        };
        let is_free = |new: &Self| {
            new.files()
                .zip(self.files())
                .all(|(new, old)| new == old || new.symlink_metadata().is_err())
        };
        (2..).map(with).find(is_free).expect("there are fewer files than numbers")
    }
}
