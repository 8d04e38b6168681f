//! Named times. A replay's are kept in a file beside its recording, which is never changed.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use theatrum_core::Fault;
use theatrum_data::script::Script;
use theatrum_record::{Bookmark, Recording, replace_file};

use crate::cli::console;

const FORMAT: u64 = 1;
const MOST: usize = 1000;
const MOST_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    bookmarks: Vec<Bookmark>,
}

#[derive(Default)]
pub(in crate::cli) struct Bookmarks {
    /// The earliest is first.
    all: Vec<Bookmark>,
    /// Where they are kept, or why that file is left alone.
    file: Option<Result<PathBuf, Fault>>,
    has_changed: bool,
}

impl Bookmarks {
    pub fn of_replay(recording: &Recording, played: &Path) -> Self {
        let file = played.with_added_extension("bookmarks.json");
        let (stored, file) = match read(&file) {
            Ok(stored) => (stored, Ok(file)),
            Err(cause) => {
                let cause = format!("the bookmarks in {} cannot be read: {cause}", file.display());
                console::warn_once_each(std::slice::from_ref(&cause));
                (None, Err(Fault::new(cause, "mend that file or remove it, and play again")))
            }
        };
        // Playing tells of damage when it comes to it.
        let all = stored.unwrap_or_else(|| recording.bookmarks().unwrap_or_default());
        Self { all, file: Some(file), has_changed: false }
    }

    pub fn all(&self) -> &[Bookmark] {
        &self.all
    }

    /// All of them, if they have changed since this was last called.
    pub fn take_news(&mut self) -> Option<&[Bookmark]> {
        std::mem::take(&mut self.has_changed).then_some(&self.all)
    }

    /// Makes them news again, for another recording.
    pub fn repeat(&mut self) {
        self.has_changed = !self.all.is_empty();
    }

    pub(super) fn set(&mut self, new: Bookmark) -> Result<(), Fault> {
        let mut all = self.without(&new.name);
        if all.len() >= MOST {
            return Err(Fault::new(
                format!("there are {MOST} bookmarks already"),
                "remove one first",
            ));
        }
        all.insert(all.partition_point(|old| old.time <= new.time), new);
        self.replace(all)
    }

    pub(super) fn remove(&mut self, name: &str) -> Result<(), Fault> {
        let rest = self.without(name);
        if rest.len() == self.all.len() {
            let names = self.all.iter().map(|bookmark| &*bookmark.name);
            return Err(Fault::unknown("bookmark", name, names).under("name"));
        }
        self.replace(rest)
    }

    fn without(&self, name: &str) -> Vec<Bookmark> {
        self.all.iter().filter(|bookmark| bookmark.name != name).cloned().collect()
    }

    fn replace(&mut self, bookmarks: Vec<Bookmark>) -> Result<(), Fault> {
        let stored = Stored { format: FORMAT, bookmarks };
        if let Some(file) = self.file.clone().transpose()? {
            let written = replace_file(&file, |out| {
                writeln!(out, "{}", serde_json::to_string_pretty(&stored)?)
            });
            written.map_err(|error| {
                let cause = format!("bookmarks cannot be kept in {}: {error}", file.display());
                Fault::new(cause, "play a copy of the recording, in a folder that you may write to")
            })?;
        }
        (self.all, self.has_changed) = (stored.bookmarks, true);
        Ok(())
    }
}

fn read(file: &Path) -> Result<Option<Vec<Bookmark>>, String> {
    match file.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(about) if about.len() > MOST_BYTES => return Err("it is over 1 MiB".into()),
        _ => {}
    }
    let text = Script::text_of(file).map_err(|fault| fault.cause().to_owned())?;
    let stored: Stored = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    if stored.format > FORMAT {
        return Err(format!(
            "it has format {}, and this Theatrum reads up to {FORMAT}",
            stored.format
        ));
    }
    Ok(Some(stored.bookmarks))
}
