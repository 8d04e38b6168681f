//! The files that a federation is created from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use theatrum_core::Fault;
use theatrum_rti::Api;

use super::rpr::document;

/// A file says what it is within so many bytes.
const OPENING: u64 = 1 << 16;

/// The files that are `given`, checked. With none, our own is written into the `scratch` folder.
pub(super) fn fom_files(
    given: &[PathBuf],
    api: Api,
    scratch: &Path,
) -> Result<Vec<PathBuf>, Fault> {
    if given.is_empty() {
        let file = scratch.join(if api == Api::Hla13 { "Theatrum.fed" } else { "Theatrum.xml" });
        return std::fs::write(&file, document(api)).map(|()| vec![file]).map_err(no_scratch);
    }
    let paths: Vec<PathBuf> = given.iter().flat_map(|path| modules(path)).collect();
    let remedy =
        format!("leave out --hla-fom, or start from `theatrum hla fom --api {}`", api.key());
    for path in &paths {
        let cause = match format_of(path) {
            Ok(Some(format)) if format == api => continue,
            Ok(Some(format)) => format!("is for {format}, and the adapter is for {api}"),
            Ok(None) => "is neither a FED file nor an object model in XML".to_owned(),
            Err(error) => format!("cannot be read: {error}"),
        };
        return Err(Fault::new(format!("the FOM {} {cause}", path.display()), remedy));
    }
    if paths.len() > 1 && api != Api::Evolved {
        return Err(Fault::new(format!("{api} takes its FOM as one file"), remedy));
    }
    Ok(paths)
}

pub(super) fn no_scratch(error: std::io::Error) -> Fault {
    let cause = format!("the FOM cannot be written to a temporary folder: {error}");
    Fault::new(cause, "set TMPDIR to a folder that can be written to")
}

/// The XML files of a folder, or else the path itself.
fn modules(path: &Path) -> Vec<PathBuf> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let is_xml =
        |file: &PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("xml"));
    let entries = path.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(is_xml).collect();
    files.sort();
    if files.is_empty() { vec![path] } else { files }
}

fn format_of(file: &Path) -> std::io::Result<Option<Api>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(OPENING).read_to_end(&mut bytes)?;
    // Without its zeros, UTF-16 reads as ASCII does.
    bytes.retain(|byte| *byte != 0);
    let text = String::from_utf8_lossy(&bytes).to_lowercase();
    let is_2010 = ["ieee1516-2010", "<modelidentification"].iter().any(|sign| text.contains(sign));
    Ok(match text.contains("<objectmodel") {
        true => Some(if is_2010 { Api::Evolved } else { Api::Ieee1516 }),
        false => text.contains("(fed").then_some(Api::Hla13),
    })
}
