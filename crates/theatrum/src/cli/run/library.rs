//! What the menus can open: the archives' scenarios, and files in the working folder.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, Metadata};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use theatrum_core::{Fault, value};
use theatrum_data::script::{Draft, Script};
use theatrum_data::{Archive, Archives, Report, Scenario, Section};
use theatrum_record::Checkpoint;
use theatrum_server::{Library, Listed, Recorded};

use crate::SimulationBuilder;
use crate::cli::{acmi, inspect};
use crate::loading::Loader;

/// The working folder may be a home folder, so only so much of it is looked at.
const MOST_ENTRIES: usize = 2000;
const DEEPEST: usize = 2;
const NOT_ENTERED: [&str; 2] = ["node_modules", "target"];
/// A larger scenario is listed by its file's name.
const MOST_READ: u64 = 1 << 20;
const LONGEST_TEXT: usize = 200;

/// Passes a plain file within the working folder, and a name that nothing there has yet.
pub(super) fn check_within_folder(file: &str) -> Result<(), Fault> {
    let is_plain = |part| match part {
        Component::Normal(name) => !name.as_encoded_bytes().starts_with(b"."),
        other => other == Component::CurDir,
    };
    let is_within = |path: &Path| {
        let real = path.canonicalize().and_then(|real| Ok((real, Path::new(".").canonicalize()?)));
        real.is_ok_and(|(real, folder)| real.starts_with(folder))
    };
    let path = Path::new(".").join(file);
    let is_allowed = Path::new(file).components().all(is_plain)
        && match path.symlink_metadata() {
            Ok(_) => path.is_file() && is_within(&path),
            Err(_) => path.parent().is_some_and(is_within),
        };
    // One answer for all, so that it tells nothing about other folders.
    is_allowed.then_some(()).ok_or_else(|| {
        let remedy = "give a path from the folder that Theatrum was started in, which is not hidden \
            and does not lead out of it";
        Fault::new(format!("{file:?} is not a file within the working folder"), remedy).under("file")
    })
}

pub(super) fn list(builder: &SimulationBuilder) -> Library {
    let folder = std::env::current_dir().unwrap_or_default().display().to_string();
    let (files, is_partial) = files();
    let mut library = Library { folder, is_partial, ..Library::default() };
    let (archives, addresses) = mounted(builder);
    for (path, about) in files {
        let Some(file) = path.to_str().map(str::to_owned) else { continue };
        if inspect::has_extension(&path, &["toml"]) {
            let is_listed = about.len() >= MOST_READ || is_scenario(&path);
            library.scenarios.extend(is_listed.then(|| describe(file, &archives, false)));
        } else if let Some(kind) = kind_of_recording(&path).filter(|_| about.len() > 0) {
            let age = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            let modified = age.unwrap_or_default().as_secs();
            library.recordings.push(Recorded { file, kind, bytes: about.len(), modified });
        }
    }
    library.recordings.sort_by_key(|recording| std::cmp::Reverse(recording.modified));
    library.scenarios.extend(addresses.into_iter().map(|file| describe(file, &archives, true)));
    library
}

/// What to call a file while it loads.
pub(super) fn title(builder: &SimulationBuilder, file: &str) -> String {
    let path = Path::new(file);
    if path.exists() && !inspect::has_extension(path, &["toml"]) {
        return file.to_owned();
    }
    describe(file.to_owned(), &mounted(builder).0, false).name
}

/// With their scenarios' addresses. Loading tells of any faults.
fn mounted(builder: &SimulationBuilder) -> (Archives, BTreeSet<String>) {
    let archives = Loader::new(builder, &mut Report::default()).archives(&[]);
    let addresses = archives.addresses(Section::Scenario).map(str::to_owned).collect();
    (archives, addresses)
}

/// The nearest come first. It also tells whether there were more.
fn files() -> (Vec<(PathBuf, Metadata)>, bool) {
    let (mut found, mut folders) = (Vec::new(), VecDeque::from([(PathBuf::new(), 0)]));
    let mut left = MOST_ENTRIES;
    while let Some((folder, depth)) = folders.pop_front().filter(|_| left > 0) {
        let entries = fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.take(left).collect();
        left -= entries.len();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (name, path) = (entry.file_name(), folder.join(entry.file_name()));
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let is_hidden = name.as_encoded_bytes().starts_with(b".");
                if depth < DEEPEST && !is_hidden && !NOT_ENTERED.iter().any(|other| name == *other)
                {
                    folders.push_back((path, depth + 1));
                }
            } else if path.to_str().is_some_and(|file| check_within_folder(file).is_ok()) {
                found.extend(path.metadata().map(|about| (path, about)));
            }
        }
    }
    (found, left == 0)
}

/// One that does not parse is listed too, so that opening it tells what is wrong.
fn is_scenario(file: &Path) -> bool {
    let has_format = |text: String| {
        text.lines().any(|line| {
            line.split('=').next().is_some_and(|key| value::same_key(key.trim(), "format"))
        })
    };
    match Archive::section_of_file(file) {
        Some(section) => section == Section::Scenario,
        None => Script::text_of(file).is_ok_and(has_format),
    }
}

fn kind_of_recording(file: &Path) -> Option<&'static str> {
    let is_named = |endings| inspect::has_extension(file, endings);
    if Checkpoint::recognises(file) {
        Some("checkpoint")
    } else if inspect::is_recording(file) {
        Some("recording")
    } else if is_named(&["acmi"]) && acmi::recognises(file) {
        Some("tacview")
    } else {
        // Telling raw PDUs by their content would mean reading every file.
        (is_named(&["pcap", "pcapng", "cap", "dis", "pdu", "pdus", "bin"])
            && inspect::is_capture(file))
        .then_some("capture")
    }
}

fn describe(file: String, archives: &Archives, is_in_archive: bool) -> Listed {
    let (path, report) = (Path::new(&file), &mut Report::default());
    let is_large = path.metadata().is_ok_and(|about| about.len() >= MOST_READ);
    let scenario = (!is_large).then(|| Scenario::open(path, archives, report)).flatten();
    let script = scenario.and_then(|scenario| scenario.finish(report));
    let key = |key| {
        let mut draft = Draft::of(script.as_ref()?);
        let text = value::entry(draft.top(key).ok()?, key)?.as_str()?.trim();
        (!text.is_empty()).then(|| text.to_owned())
    };
    let short = |text: String| text.chars().take(LONGEST_TEXT).collect();
    let description = key("description")
        .or_else(|| script.as_ref().map(|script| opening_comment(&script.text)))
        .or_else(|| (!report.is_clean()).then(|| "This file has faults.".to_owned()));
    Listed {
        name: short(key("name").unwrap_or_else(|| file.clone())),
        description: short(description.unwrap_or_default()),
        file,
        is_in_archive,
    }
}

/// Up to the first line that ends a sentence.
fn opening_comment(text: &str) -> String {
    let comment = text.lines().map_while(|line| line.strip_prefix('#'));
    let mut lines = Vec::new();
    // `#:schema` is for editors.
    for line in comment.filter(|line| !line.starts_with(':')).map(str::trim) {
        lines.push(line);
        if line.is_empty() || line.ends_with(['.', '!', '?']) {
            break;
        }
    }
    lines.join(" ").trim().to_owned()
}
