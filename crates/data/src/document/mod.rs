//! A TOML file as untyped data, and finding the line that a fault is in.

mod long_lists;
mod parts;
mod syntax;
mod values;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use parts::Failure;
pub(crate) use parts::{Part, find as find_part};
use theatrum_core::value::{self, Sieve, Table, Value, same_key};
use theatrum_core::{Fault, PathStep};
use toml::de::{DeTable, DeValue};
pub(crate) use values::parse_value;

use crate::archive::Packed;
use crate::{Diagnostic, Diagnostics, Report, memory};

/// The newest version of the formats of scenarios, definitions, theaters and the configuration.
pub(crate) const FORMAT: u64 = 1;

/// What the paths in a document are relative to.
#[derive(Clone)]
pub(crate) enum Home {
    Folder(PathBuf),
    /// A folder among the files of a packed archive.
    Packed(Arc<Packed>, String),
}

impl Home {
    /// A real folder from which the paths in `value` lead to their files.
    pub fn folder_for(&self, value: &Value, cache: &Path) -> Result<PathBuf, Fault> {
        match self {
            Self::Folder(folder) => Ok(folder.clone()),
            Self::Packed(archive, folder) => archive.unpack_for(folder, value, cache),
        }
    }
}

/// A folder of this name holds copies of another machine's files, each at its whole path. So the
/// absolute paths that those files give lead into it.
pub const MIRROR: &str = "theatrum-mirror";

/// Where a [`MIRROR`] has its copy of an absolute path.
pub fn in_mirror(mirror: &Path, path: &Path) -> PathBuf {
    let mut inner = PathBuf::new();
    for step in path.components() {
        match step {
            Component::Normal(name) => inner.push(name),
            Component::ParentDir => _ = inner.pop(),
            _ => {}
        }
    }
    mirror.join(inner)
}

/// Where a path leads from a folder. One written on Windows works elsewhere too.
pub(crate) fn path_from(folder: &Path, written: &str) -> PathBuf {
    let mirror = folder.ancestors().find(|above| above.ends_with(MIRROR));
    if let Some(mirror) = mirror.filter(|_| Path::new(written).is_absolute()) {
        return in_mirror(mirror, Path::new(written));
    }
    let path = folder.join(written);
    if path.exists() { path } else { folder.join(written.replace('\\', "/")) }
}

/// One file's keys and values, as far as they could be read.
#[derive(Clone)]
pub(crate) struct Document {
    /// Its path, or its address in an archive.
    pub name: String,
    pub home: Home,
    /// Less `format`.
    pub table: Table,
    /// The places that were set from outside the file, each with the words that did so.
    pub overrides: Vec<(Vec<PathStep>, String)>,
    /// A packed document has none.
    pub text: Arc<str>,
    /// The lines that are not TOML and were passed over, each with its fault.
    skipped: Vec<(Range<usize>, Diagnostic)>,
    /// Faults that were found in parsing, such as `nan`.
    flaws: Vec<Fault>,
    /// Those of a large file, so that finding a fault's line parses only one again.
    pub parts: Vec<Part>,
}

impl Document {
    pub fn open(path: &Path, report: &mut Report) -> Result<Self, Diagnostics> {
        let text = crate::text::read(path)?;
        report.warnings.extend(text.warning);
        report.files.push(path.to_owned());
        Self::parse(path.display().to_string(), path.parent().unwrap_or(path), text.content.into())
    }

    /// Fails only if nothing can be made of the text. Other faults wait for [`diagnose`](Self::diagnose).
    pub fn parse(name: String, folder: &Path, text: Arc<str>) -> Result<Self, Diagnostics> {
        let mut document =
            Self { text, ..Self::of(name, Home::Folder(folder.into()), Table::new()) };
        let mut parsed = parts::parse(&document.text);
        if let Err(Failure::Syntax(faulty)) = &parsed {
            document.skipped = syntax::faulty_lines(&document.name, &document.text, faulty);
            parsed = parts::parse(&document.without_skipped_lines());
        }
        let parsed = match parsed {
            Ok(parsed) => parsed,
            Err(Failure::TooLarge(fault)) if document.skipped.is_empty() => {
                return Err(Diagnostic::from(fault).in_file(&document.name).into());
            }
            // Where leaving the lines out does not help, the later faults are echoes of the first.
            Err(_) => {
                return Err(document.skipped.into_iter().take(1).map(|(_, fault)| fault).collect());
            }
        };
        (document.table, document.flaws, document.parts) =
            (parsed.table, parsed.flaws, parsed.parts);
        match value::optional::<u64>(&document.table, "format") {
            Ok(Some(FORMAT)) => {}
            Ok(Some(other)) => {
                let cause =
                    format!("format {other} is not one that this version of Theatrum reads");
                let remedy = format!("write format = {FORMAT}, or use a newer Theatrum");
                return Err(document.diagnose([Fault::new(cause, remedy).under("format")]));
            }
            Ok(None) => document.flaws.push(Fault::missing(
                "format",
                format!("start the file with the line format = {FORMAT}"),
            )),
            Err(fault) => document.flaws.push(fault),
        }
        value::take(&mut document.table, "format");
        Ok(document)
    }

    /// A document that has no text.
    pub fn of(name: String, home: Home, table: Table) -> Self {
        let (overrides, skipped, flaws, parts) = Default::default();
        Self { name, home, table, overrides, text: "".into(), skipped, flaws, parts }
    }

    /// Whether any line is not TOML.
    pub fn has_lost_lines(&self) -> bool {
        !self.skipped.is_empty()
    }

    /// Whether it is more likely another kind of text, of which some lines pass for TOML.
    pub fn is_foreign(&self) -> bool {
        self.has_lost_lines() && self.flaws.iter().any(|flaw| flaw.missing_key().is_some())
    }

    /// Every fault, with those found in parsing, in the order of their lines. Positions are not
    /// kept for the sake of the rare file with a fault: that is parsed again.
    pub fn diagnose(&self, faults: impl IntoIterator<Item = Fault>) -> Diagnostics {
        let mut places = BTreeSet::new();
        let is_new = |fault: &Fault| fault.path().is_empty() || places.insert(place_of(fault));
        let faults = faults.into_iter().filter(|fault| !self.is_an_echo(fault));
        let faults: Vec<Fault> = self.flaws.iter().cloned().chain(faults).filter(is_new).collect();
        let mut found: Vec<_> = self.skipped.iter().map(|(_, fault)| fault.clone()).collect();
        let mut by_part: BTreeMap<Option<usize>, Vec<(Fault, Vec<PathStep>)>> = BTreeMap::new();
        for fault in faults {
            let (part, path) = parts::find(&self.parts, fault.path()).unzip();
            let path = path.unwrap_or_else(|| fault.path().to_vec());
            by_part.entry(part).or_default().push((fault, path));
        }
        let text = self.without_skipped_lines();
        for (part, faults) in by_part {
            let whole = 0..if self.parts.is_empty() { text.len() } else { 0 };
            let Range { start, end } = part.map_or(whole, |part| self.parts[part].range.clone());
            let root = memory::require(memory::to_parse(&text[start..end])).ok();
            let root = root.and_then(|()| DeTable::parse(&text[start..end]).ok());
            let root = DeValue::Table(root.map(|root| root.into_inner()).unwrap_or_default());
            found.extend(faults.into_iter().map(|(fault, path)| {
                let (span, is_exact) = span_of(&root, &path, fault.unknown_key().is_some());
                self.locate(fault, span.map(|span| start + span.start..start + span.end), is_exact)
            }));
        }
        found.sort_by_key(Diagnostic::line);
        Diagnostics(found)
    }

    /// Whether a fault only follows from one that was found in parsing.
    fn is_an_echo(&self, fault: &Fault) -> bool {
        let is_flawed = |flaw: &Fault| {
            !flaw.path().is_empty() && PathStep::leads_through(fault.path(), flaw.path())
        };
        let subject = fault
            .missing_key()
            .or_else(|| fault.cause().strip_prefix("unknown name \"")?.strip_suffix('"'));
        let was_skipped = |subject: &str| {
            self.skipped.iter().any(|(line, _)| has_words(&self.text[line.clone()], subject))
        };
        self.flaws.iter().any(is_flawed) || subject.is_some_and(was_skipped)
    }

    fn locate(&self, fault: Fault, span: Option<Range<usize>>, is_exact: bool) -> Diagnostic {
        let plain = Diagnostic::new(fault.cause(), fault.remedy());
        let made_it = |(path, _): &&(Vec<PathStep>, String)| {
            PathStep::leads_through(fault.path(), path)
                || (!is_exact && PathStep::leads_through(path, fault.path()))
        };
        match (self.overrides.iter().rfind(made_it), span) {
            (Some((_, words)), _) => plain.in_file(words),
            (None, Some(span)) => plain.in_file(&self.name).quoting(&self.text, span),
            (None, None) => Diagnostic::from(fault).in_file(&self.name),
        }
    }

    /// The text with spaces in place of the lines that were passed over, so that all else stays put.
    fn without_skipped_lines(&self) -> Cow<'_, str> {
        let mut text = Cow::from(&*self.text);
        for (line, _) in &self.skipped {
            text.to_mut().replace_range(line.clone(), &" ".repeat(line.len()));
        }
        text
    }
}

/// Whether a line has these words whole: "duration" does not have "at".
fn has_words(line: &str, words: &str) -> bool {
    line.match_indices(words).any(|(at, _)| {
        !line[..at].ends_with(char::is_alphanumeric)
            && !line[at + words.len()..].starts_with(char::is_alphanumeric)
    })
}

fn place_of(fault: &Fault) -> String {
    format!("{:?}{:?}", fault.path(), fault.missing_key()).to_lowercase()
}

/// Reads a table at this place in a document, and adds every fault in it to `faults`.
pub(crate) fn sift<T>(
    mut sieve: Sieve,
    (table, place): (&Table, &[PathStep]),
    faults: &mut Vec<Fault>,
    read: impl FnMut(&Table) -> Result<T, Fault>,
) -> Option<T> {
    let sound = sieve.sift(table, read);
    faults.extend(sieve.into_faults().into_iter().map(|fault| within(place, fault)));
    sound
}

/// A fault as seen from the top of the document.
pub(crate) fn within(place: &[PathStep], fault: Fault) -> Fault {
    let path = [place, fault.path()].concat();
    fault.at(path)
}

/// The tables of a list such as `[[entity]]`, each with its place in the list.
pub(crate) fn tables_under<'a>(
    (table, place): (&'a Table, &[PathStep]),
    key: &str,
    faults: &mut Vec<Fault>,
) -> Vec<(usize, &'a Table)> {
    let mut found = Vec::new();
    let mut refuse = |fault: Fault| faults.push(within(place, fault.under(key)));
    let mut spellings = table.iter().filter(|(written, _)| same_key(written, key));
    let first = spellings.next();
    if let Some(((one, _), (other, _))) = first.zip(spellings.next()) {
        let cause = format!("this list is spelled both {one:?} and {other:?}");
        refuse(Fault::new(cause, format!("write [[{key}]] each time")));
    }
    match first {
        None => {}
        Some((_, Value::Array(members))) => {
            for (index, member) in members.iter().enumerate() {
                let remedy = || format!("start each with [[{key}]], and give its keys below");
                match member {
                    Value::Object(member) => found.push((index, member)),
                    _ => refuse(Fault::new("this is not a table", remedy()).under(index)),
                }
            }
        }
        Some((_, single)) => {
            let remedy = format!("start each with [[{key}]], in double brackets");
            refuse(Fault::new(format!("{key} is a list"), remedy));
            found.extend(single.as_object().map(|member| (0, member)));
        }
    }
    found
}

/// The place of the value at a path, or of the last one on the way that the file has, and
/// whether it is the former.
fn span_of(root: &DeValue<'_>, path: &[PathStep], about_key: bool) -> (Option<Range<usize>>, bool) {
    let (mut value, mut span) = (root, None);
    for step in path {
        let found = match (step, value) {
            (PathStep::Index(index), DeValue::Array(items)) => {
                items.get(*index).map(|item| (item.span(), item))
            }
            // It was written [entity], and is read as a list of one.
            (PathStep::Index(0), DeValue::Table(_)) => continue,
            (PathStep::Key(name), DeValue::Table(table)) => {
                // A quoted key such as "sensors.eyes.range" stands for several steps.
                let named = |key: &str| {
                    same_key(key, name)
                        || key.split('.').next().is_some_and(|first| same_key(first, name))
                };
                let entry = table.iter().find(|(key, _)| named(key.get_ref()));
                entry.map(|(key, item)| (if about_key { key.span() } else { item.span() }, item))
            }
            _ => None,
        };
        let Some((place, item)) = found else { return (span, false) };
        (value, span) = (item.get_ref(), Some(place));
    }
    (span, true)
}
