//! The outcomes so far, a JSON line each, from which an interrupted study goes on.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use theatrum_core::Fault;
use theatrum_core::value::json;
use theatrum_data::Diagnostic;
use theatrum_record::unwritable;

use super::{Outcome, in_file};

const FORMAT: u32 = 1;
const LONGEST_LINE: u64 = 1 << 20;

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    is_done: Vec<bool>,
    count: usize,
    measures: usize,
    pub is_spent: bool,
    is_closed: bool,
}

impl Journal {
    pub fn open(
        path: &Path,
        fingerprint: u64,
        (runs, measures): (usize, usize),
    ) -> Result<Self, Diagnostic> {
        let failed = |error: io::Error| in_file(unwritable(&error), path);
        let file =
            OpenOptions::new().read(true).append(true).create(true).open(path).map_err(failed)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(in_file(
                Fault::new(
                    "another study is writing here",
                    "wait for it, or choose another output",
                ),
                path,
            ));
        }
        let heading =
            format!("{}\n", json!({ "format": FORMAT, "study": format!("{fingerprint:016x}") }));
        let mut written = Vec::new();
        (&file).take(heading.len() as u64).read_to_end(&mut written).map_err(failed)?;
        if !heading.as_bytes().starts_with(&written) {
            let cause = "this holds the runs so far of another study, or of this one before a file or Theatrum changed";
            return Err(in_file(
                Fault::new(cause, "delete it to start again, or choose another output"),
                path,
            ));
        }
        (&file).write_all(&heading.as_bytes()[written.len()..]).map_err(failed)?;

        let mut journal = Self {
            path: path.into(),
            file,
            is_done: vec![false; runs],
            count: 0,
            measures,
            is_spent: false,
            is_closed: false,
        };
        let mut is_done = journal.is_done.clone();
        let whole = journal.read(|outcome| is_done[outcome.run] = true).map_err(failed)?;
        // The last line may have been cut off.
        journal.file.set_len(whole).map_err(failed)?;
        journal.count = is_done.iter().filter(|is_done| **is_done).count();
        journal.is_done = is_done;
        Ok(journal)
    }

    /// Gives the bytes up to the first line that is not a whole outcome.
    fn read(&self, mut take: impl FnMut(Outcome)) -> io::Result<u64> {
        let (mut lines, mut line) = (BufReader::new(&self.file), Vec::new());
        lines.rewind()?;
        let mut whole = lines.skip_until(b'\n')? as u64;
        loop {
            line.clear();
            lines.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
            match serde_json::from_slice(&line) {
                Ok(outcome) if line.ends_with(b"\n") && self.admits(&outcome) => take(outcome),
                _ => return Ok(whole),
            }
            whole += line.len() as u64;
        }
    }

    fn admits(&self, outcome: &Outcome) -> bool {
        outcome.run < self.is_done.len()
            && (!outcome.error.is_empty() || outcome.measures.len() == self.measures)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn pending(&self) -> Vec<usize> {
        (0..self.is_done.len()).filter(|run| !self.is_done[*run]).collect()
    }

    pub fn add(&mut self, outcome: &Outcome) -> Result<(), Diagnostic> {
        if self.admits(outcome) && !self.is_done[outcome.run] {
            let mut outcome = outcome.clone();
            outcome.error.truncate(outcome.error.floor_char_boundary(4000));
            let line = format!("{}\n", json!(outcome));
            self.file
                .write_all(line.as_bytes())
                .map_err(|error| in_file(unwritable(&error), &self.path))?;
            (self.is_done[outcome.run], self.count) = (true, self.count + 1);
        }
        Ok(())
    }

    /// In the order of the runs.
    pub fn outcomes(&self) -> Result<Vec<Outcome>, Diagnostic> {
        let mut outcomes = Vec::with_capacity(self.count);
        let read = self.read(|outcome| outcomes.push(outcome));
        outcomes.sort_by_key(|outcome| outcome.run);
        outcomes.dedup_by_key(|outcome| outcome.run);
        if read.is_err() || outcomes.len() != self.count {
            let remedy =
                "start the study again in the same way, and it does the runs that are lost";
            return Err(in_file(
                Fault::new("this was damaged while the study ran", remedy),
                &self.path,
            ));
        }
        Ok(outcomes)
    }

    /// Lets another study have the file. It is deleted if it has no run, and would only be in the
    /// way of a changed study, or if all its runs are written elsewhere.
    pub fn close(&mut self) {
        if !std::mem::replace(&mut self.is_closed, true) {
            if self.count == 0 || self.is_spent {
                drop(std::fs::remove_file(&self.path));
            }
            drop(self.file.unlock());
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.close();
    }
}
