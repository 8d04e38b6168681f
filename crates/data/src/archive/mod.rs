//! Trees of TOML files, addressed as `archive:dotted.path`.

mod census;
mod definitions;
mod folder;
mod pack;
mod packed;
mod section;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

pub use definitions::Definitions;
use include_dir::{Dir, include_dir};
pub(crate) use packed::Packed;
pub use packed::is_packed;
pub use section::Section;
use theatrum_core::Fault;
use theatrum_core::value::{Table, Value, json};

use crate::document::Document;
use crate::{Diagnostic, Diagnostics, Report, text};

static SIM_SOURCE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sim");

static SIM: LazyLock<Archive> = LazyLock::new(|| {
    let (mut entries, mut folders) = (BTreeMap::new(), vec![&SIM_SOURCE]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let address = folder::address("sim", file.path());
            let entry = Entry::of_text(&address, &String::from_utf8_lossy(file.contents()));
            entries.insert(address, entry);
        }
    }
    Archive { name: "sim".into(), entries: Arc::new(entries), origin: Origin::Memory }
});

/// One archive: a folder, a packed file or text in memory. Clones share its contents.
#[derive(Clone)]
pub struct Archive {
    name: String,
    /// By address in lower case.
    entries: Arc<BTreeMap<String, Entry>>,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Memory,
    Folder(PathBuf),
    Packed(Arc<Packed>),
}

struct Entry {
    section: Section,
    source: Source,
}

enum Source {
    Parsed(Result<Box<Document>, Diagnostics>),
    /// A scenario may be large, and is not read unless it is wanted.
    File(PathBuf),
    Packed(Arc<Packed>, usize),
}

impl Entry {
    fn of_text(address: &str, text: &str) -> Self {
        Self::parsed(address, Document::parse(address.to_owned(), Path::new(""), text.into()))
    }

    fn parsed(address: &str, document: Result<Document, Diagnostics>) -> Self {
        let by_keys =
            || document.as_ref().map_or(Section::Definition, |read| Section::of_keys(&read.table));
        let section = Section::of_address(address).unwrap_or_else(by_keys);
        Self { section, source: Source::Parsed(document.map(Box::new)) }
    }

    fn open(&self, report: &mut Report) -> Option<Document> {
        let opened = match &self.source {
            Source::Parsed(document) => document.clone().map(|document| *document),
            Source::File(path) => Document::open(path, report),
            Source::Packed(archive, index) => archive.document(*index).map_err(Diagnostics::from),
        };
        report.take(opened)
    }
}

impl Archive {
    /// Opens a folder as the archive of its name, or a packed archive under the name that it holds.
    pub fn open(path: &Path, report: &mut Report) -> Option<Self> {
        let opened = match path.metadata() {
            Ok(about) if about.is_dir() => folder::open(path, report),
            Ok(_) => {
                report.files.push(path.to_owned());
                Packed::open(path)
            }
            Err(error) => Err(text::unreadable(path, &error).in_file(path.display())),
        };
        report.take(opened)
    }

    /// `sim`.
    pub fn bundled() -> Self {
        SIM.clone()
    }

    /// An archive of one file's text, at an address such as `mine:probe`.
    pub fn of_text(address: &str, text: &str) -> Result<Self, Diagnostic> {
        let parts =
            address.split_once(':').filter(|(name, path)| !name.is_empty() && !path.is_empty());
        let (name, _) = parts.ok_or_else(|| {
            let remedy = "write archive:dotted.path, such as \"mine:probe\"";
            Diagnostic::new(format!("{address:?} is not an address"), remedy)
        })?;
        let entries = BTreeMap::from([(address.to_lowercase(), Entry::of_text(address, text))]);
        Ok(Self { name: name.to_lowercase(), entries: Arc::new(entries), origin: Origin::Memory })
    }

    /// An archive of one file, at the address `file:` and its name.
    pub fn of_file(path: &Path, report: &mut Report) -> Self {
        let address =
            format!("file:{}", path.file_stem().unwrap_or_default().display()).replace('.', "-");
        let entry = Entry::parsed(&address, Document::open(path, report));
        let entries = BTreeMap::from([(address.to_lowercase(), entry)]);
        Self { name: "file".into(), entries: Arc::new(entries), origin: Origin::Memory }
    }

    /// What a TOML file is, by its keys. A large one can only be a scenario, and is not read.
    pub fn section_of_file(path: &Path) -> Option<Section> {
        path.metadata().ok().filter(|about| about.is_file() && about.len() < 1 << 20)?;
        let document = Document::open(path, &mut Report::default()).ok();
        let table = document.filter(|document| !document.is_foreign())?.table;
        Some(if table.is_empty() { Section::Scenario } else { Section::of_keys(&table) })
    }

    /// The first part of its addresses.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each address, and what is there.
    pub fn contents(&self) -> impl Iterator<Item = (&str, Section)> {
        self.entries.iter().map(|(address, entry)| (address.as_str(), entry.section))
    }

    /// Reads all of a packed archive, and compares it with its checksums.
    pub fn verify(&self) -> Result<(), Diagnostic> {
        match &self.origin {
            Origin::Packed(packed) => packed.verify(),
            _ => Ok(()),
        }
    }

    /// What it holds, for `inspect`.
    pub fn describe(&self) -> Value {
        let mut about = Table::from_iter([
            ("kind".into(), json!("archive")),
            ("name".into(), json!(self.name)),
        ]);
        if let Origin::Packed(packed) = &self.origin {
            about.extend(packed.describe());
        }
        for section in Section::ALL.into_iter().filter(|section| *section != Section::Config) {
            let held = self.contents().filter(|(_, other)| *other == section);
            about
                .insert(format!("{}s", section.name()), held.map(|(address, _)| address).collect());
        }
        about.into()
    }

    /// The text at an address, unless the archive is packed, and the same as data.
    pub fn describe_entry(&self, address: &str) -> Result<(Arc<str>, Value), Diagnostics> {
        let unknown = || Fault::unknown("address", address, self.entries.keys());
        let found = self.entries.get_key_value(&address.trim().to_lowercase());
        let (address, entry) = found.ok_or_else(unknown)?;
        let mut report = Report::default();
        let Some(Document { text, table, .. }) = entry.open(&mut report) else {
            return Err(report.faults());
        };
        Ok((text, json!({ "kind": entry.section.name(), "address": address, "content": table })))
    }
}

/// The mounted archives, of which a later overrides an earlier. `sim` is always the first.
#[derive(Clone)]
pub struct Archives(Vec<Archive>);

impl Archives {
    /// `sim`, and then these.
    pub fn new(mounted: impl IntoIterator<Item = Archive>) -> Self {
        Self(std::iter::once(SIM.clone()).chain(mounted).collect())
    }

    /// The last mount before `end` that has an address in lower case.
    fn find_before(&self, end: usize, address: &str) -> Option<(usize, &str, &Entry)> {
        self.0[..end].iter().enumerate().rev().find_map(|(mount, archive)| {
            let (address, entry) = archive.entries.get_key_value(address)?;
            Some((mount, address.as_str(), entry))
        })
    }

    fn find(&self, section: Section, address: &str) -> Result<(usize, &str, &Entry), Fault> {
        let found = self.find_before(self.0.len(), &address.trim().to_lowercase());
        found.filter(|(.., entry)| entry.section == section).ok_or_else(|| {
            let known: BTreeSet<&str> = self.addresses(section).collect();
            let fault = Fault::unknown(section.name(), address, known);
            match address.split_once(':').filter(|_| !self.could_hold(address)) {
                Some((name, _)) => {
                    let remedy = format!("mount {name:?} with --archive, or {}", fault.remedy());
                    fault.with_remedy(remedy)
                }
                None => fault,
            }
        })
    }

    /// What is at an address. If it is there but cannot be read, that is reported and it is `None`.
    pub(crate) fn document(
        &self,
        section: Section,
        address: &str,
        report: &mut Report,
    ) -> Result<Option<Document>, Fault> {
        Ok(self.find(section, address)?.2.open(report))
    }

    /// Those of one section. One that is overridden comes more than once.
    pub fn addresses(&self, section: Section) -> impl Iterator<Item = &str> {
        let all = self.0.iter().flat_map(Archive::contents);
        all.filter(move |(_, other)| *other == section).map(|(address, _)| address)
    }

    /// Whether text such as `sim:scenarios.demo` starts with a mounted archive's name.
    pub fn could_hold(&self, address: &str) -> bool {
        let name = address.split_once(':').map(|(name, _)| name.trim().to_lowercase());
        self.0.iter().any(|archive| Some(&archive.name) == name.as_ref())
    }
}
