//! A small TOML file whose keys another crate defines, such as a menu or an input map.

use std::path::Path;

use theatrum_core::Fault;
use theatrum_core::value::{Sieve, Table};

use crate::Diagnostics;
use crate::document::{Document, sift};

/// Checks the text's `format` and gives the rest to `read`. Every fault comes with its line.
pub fn read_settings<T>(
    name: &str,
    text: &str,
    read: impl FnMut(&Table) -> Result<T, Fault>,
) -> Result<T, Diagnostics> {
    let document = Document::parse(name.to_owned(), Path::new(""), text.into())?;
    // What a lost line would have said is unknown, so other faults might only follow from it.
    if document.has_lost_lines() {
        return Err(document.diagnose([]));
    }
    let mut faults = Vec::new();
    let settings = sift(Sieve::default(), (&document.table, &[]), &mut faults, read);
    let found = document.diagnose(faults);
    settings.filter(|_| found.faults().is_empty()).ok_or(found)
}
