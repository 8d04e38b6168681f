//! A scenario's text, and changing it without disturbing the rest of what a person wrote.

mod draft;
mod fresh;
mod node;
mod places;
mod references;
mod splices;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use draft::Draft;
pub use places::{position_at, shift};
pub use references::{LINK_KEYS, names_in_steps};
use theatrum_core::Handle;

use crate::Diagnostic;
use crate::document::Part;

/// The text that a world was loaded from. Keeping it costs a load nothing: it is parsed again only
/// to be changed, and of a large one only the parts that change.
#[derive(Clone)]
pub struct Script {
    /// Its file's path, or its address in an archive.
    pub name: String,
    /// What its paths are relative to.
    pub folder: PathBuf,
    /// All of it.
    pub text: Arc<str>,
    /// Its objects, list by list.
    pub listings: Vec<Listing>,
    pub(crate) parts: Vec<Part>,
}

/// One member of one of a scenario's lists, and the object that was made from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    /// Such as `entity`.
    pub list: &'static str,
    /// The object.
    pub handle: Handle,
    /// Whether it is given a name. One that is not is numbered by its place among all objects.
    pub is_named: bool,
    pub(crate) index: usize,
}

impl Script {
    /// Where the text lists an object, if it does.
    pub fn listing(&self, object: Handle) -> Option<Listing> {
        self.listings.iter().find(|listing| listing.handle == object).copied()
    }

    /// The text that a file holds now, however it is encoded.
    pub fn text_of(file: &Path) -> Result<String, Diagnostic> {
        crate::text::read(file).map(|text| text.content)
    }
}

#[cfg(test)]
mod tests;
