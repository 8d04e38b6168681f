//! Names that differ, from a file in which they need not.

use std::collections::BTreeMap;

use super::Contents;
use crate::Bookmark;

/// As many, and with names as long, as a timeline takes.
pub(super) const MOST_BOOKMARKS: usize = 1000;
const LONGEST_BOOKMARK: usize = 90;

pub(super) fn bookmarks(contents: &Contents) -> Vec<Bookmark> {
    let mut names = BTreeMap::new();
    let bookmark = |(time, words): (f64, &str)| {
        let words: String =
            words.replace(char::is_control, " ").chars().take(LONGEST_BOOKMARK).collect();
        let label = Some(words.trim()).filter(|words| !words.is_empty()).unwrap_or("Bookmark");
        Bookmark { name: numbered(label, &mut names), time }
    };
    contents.bookmarks().take(MOST_BOOKMARKS).map(bookmark).collect()
}

/// `taken` has the last number that was put after each name.
pub(super) fn numbered(label: &str, taken: &mut BTreeMap<String, u32>) -> String {
    let mut name = label.to_owned();
    while taken.contains_key(&name) {
        let number = taken.entry(label.to_owned()).and_modify(|number| *number += 1).or_default();
        name = format!("{label} {number}");
    }
    taken.insert(name.clone(), 1);
    name
}
