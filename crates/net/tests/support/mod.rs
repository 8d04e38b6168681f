//! What tests take from outside the repository.

use std::path::{Path, PathBuf};

/// What a test needs from outside. Without it the test is skipped, except in CI.
pub fn needed(is_there: bool, what: &str) -> Option<()> {
    if !is_there {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{what} is missing");
        eprintln!("skipped: {what} is missing");
    }
    is_there.then_some(())
}

pub fn data() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    needed(folder.is_dir(), &folder.display().to_string()).map(|()| folder)
}
