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
    let remedy =
        format!("leave out --hla-fom, or start from `theatrum hla fom --api {}`", api.key());
    let mut modules = Vec::new();
    for path in given.iter().flat_map(|path| files_at(path)) {
        let cause = match opening_of(&path).map(|opening| (format_of(&opening), opening)) {
            Ok((Some(format), opening)) if format == api => {
                modules.push((path, opening));
                continue;
            }
            Ok((Some(format), _)) => format!("is for {format}, and the adapter is for {api}"),
            Ok((None, _)) => "is neither a FED file nor an object model in XML".to_owned(),
            Err(error) => format!("cannot be read: {error}"),
        };
        return Err(Fault::new(format!("the FOM {} {cause}", path.display()), remedy));
    }
    if modules.len() > 1 && api != Api::Evolved {
        return Err(Fault::new(format!("{api} takes its FOM as one file"), remedy));
    }
    let paths = in_order(modules).into_iter().enumerate();
    paths.map(|(number, path)| by_plain_name(path, &scratch.join(number.to_string()))).collect()
}

/// An RTI may open files by the C locale, which has only ASCII. Any other is copied to the `spare` place.
fn by_plain_name(path: PathBuf, spare: &Path) -> Result<PathBuf, Fault> {
    if path.as_os_str().is_ascii() {
        return Ok(path);
    }
    let copy = spare.with_extension(path.extension().unwrap_or_default());
    std::fs::copy(path, &copy).map(|_| copy).map_err(no_scratch)
}

/// Puts each module after those that it refers to by name. An RTI may refuse a class that is
/// extended before it is defined.
fn in_order(mut modules: Vec<(PathBuf, String)>) -> Vec<PathBuf> {
    let mut ordered = Vec::new();
    while !modules.is_empty() {
        let names: Vec<_> =
            modules.iter().map(|(_, opening)| texts_of("<name>", opening).next()).collect();
        let is_ready = |(_, opening): &(PathBuf, String)| {
            let is_left = |needed| names.iter().flatten().any(|name| name.ends_with(needed));
            !texts_of("<identification>", opening).any(is_left)
        };
        ordered.push(modules.remove(modules.iter().position(is_ready).unwrap_or(0)).0);
    }
    ordered
}

fn texts_of<'a>(tag: &'a str, xml: &'a str) -> impl Iterator<Item = &'a str> {
    let texts = xml.split(tag).skip(1).filter_map(|rest| rest.split('<').next());
    texts.map(str::trim).filter(|text| !text.is_empty())
}

pub(super) fn no_scratch(error: std::io::Error) -> Fault {
    let cause = format!("the FOM cannot be written to a temporary folder: {error}");
    Fault::new(cause, "set TMPDIR to a folder that can be written to")
}

/// The XML files of a folder, or else the path itself.
fn files_at(path: &Path) -> Vec<PathBuf> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let is_xml =
        |file: &PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("xml"));
    let entries = path.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(is_xml).collect();
    files.sort();
    if files.is_empty() { vec![path] } else { files }
}

/// In lower case.
fn opening_of(file: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    File::open(file)?.take(OPENING).read_to_end(&mut bytes)?;
    // Without its zeros, UTF-16 reads as ASCII does.
    bytes.retain(|byte| *byte != 0);
    Ok(String::from_utf8_lossy(&bytes).to_lowercase())
}

fn format_of(text: &str) -> Option<Api> {
    let is_2010 = ["ieee1516-2010", "<modelidentification"].iter().any(|sign| text.contains(sign));
    match text.contains("<objectmodel") {
        true => Some(if is_2010 { Api::Evolved } else { Api::Ieee1516 }),
        false => text.contains("(fed").then_some(Api::Hla13),
    }
}
