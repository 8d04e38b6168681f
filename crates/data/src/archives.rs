//! Trees of TOML files, addressed as `archive:dotted.path`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use theatrum_core::value::{self, MAX_DEPTH};
use theatrum_core::{Catalog, Fault, Registry};

use crate::document::Document;
use crate::{Diagnostic, Diagnostics, text};

static SIM: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sim");

/// The folders of an archive that hold something other than definitions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Section {
    Scenarios,
    Theaters,
}

impl Section {
    fn of(address: &str) -> Option<Self> {
        match address.split_once(':')?.1.split_once('.')?.0 {
            "scenarios" => Some(Self::Scenarios),
            "theaters" => Some(Self::Theaters),
            _ => None,
        }
    }
}

/// The mounted archives. `sim` is always among them.
#[derive(Clone)]
pub struct Archives {
    /// By address in lower case, each with the number of the mount that it came from.
    entries: BTreeMap<String, (usize, Document)>,
    mounts: usize,
}

impl Default for Archives {
    fn default() -> Self {
        let mut archives = Self { entries: BTreeMap::new(), mounts: 0 };
        let mut folders = vec![&SIM];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let name = address("sim", file.path());
                let text = String::from_utf8_lossy(file.contents()).into_owned();
                archives
                    .entries
                    .insert(name.clone(), (0, Document { name, folder: PathBuf::new(), text }));
            }
        }
        archives
    }
}

impl Archives {
    /// Adds one file's text at an address, or replaces what is there.
    pub fn insert(&mut self, address: &str, text: &str) -> Result<(), Diagnostic> {
        if address
            .split_once(':')
            .is_none_or(|(archive, path)| archive.is_empty() || path.is_empty())
        {
            return Err(Diagnostic::new(
                format!("{address:?} is not an address"),
                "write archive:dotted.path, such as \"mine:probe\"",
            ));
        }
        self.mounts += 1;
        let document =
            Document { name: address.to_owned(), folder: PathBuf::new(), text: text.to_owned() };
        self.entries.insert(address.to_lowercase(), (self.mounts, document));
        Ok(())
    }

    /// Mounts a folder as the archive of its name. Its files override those with the same addresses.
    /// Returns warnings.
    pub fn mount(&mut self, root: &Path) -> Result<Vec<String>, Diagnostic> {
        let unreadable =
            |path: &Path, error| text::unreadable(path, &error).in_file(path.display());
        let whole_path = root.canonicalize().map_err(|error| unreadable(root, error))?;
        if !whole_path.is_dir() {
            return Err(Diagnostic::new("this is not a folder", "name a folder of definitions")
                .in_file(root.display()));
        }
        let name =
            root.file_name().or(whole_path.file_name()).unwrap_or_default().to_string_lossy();
        let (mut found, mut warnings) = (BTreeMap::new(), Vec::new());
        let (mut folders, mut visited) = (vec![root.to_owned()], BTreeSet::new());
        while let Some(folder) = folders.pop() {
            // Links may lead round in a circle.
            if !visited.insert(folder.canonicalize().map_err(|error| unreadable(&folder, error))?) {
                continue;
            }
            for entry in folder.read_dir().map_err(|error| unreadable(&folder, error))? {
                let path = entry.map_err(|error| unreadable(&folder, error))?.path();
                if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                    continue;
                } else if path.is_dir() {
                    folders.push(path);
                } else if path
                    .extension()
                    .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
                {
                    let address = address(&name, path.strip_prefix(root).unwrap_or(&path));
                    let document = Document::open(&path, &mut warnings)?;
                    if let Some((_, other)) =
                        found.insert(address.clone(), (self.mounts + 1, document))
                    {
                        let cause =
                            format!("this file and {} both have the address {address}", other.name);
                        return Err(
                            Diagnostic::new(cause, "rename one of them").in_file(path.display())
                        );
                    }
                }
            }
        }
        self.mounts += 1;
        self.entries.extend(found);
        Ok(warnings)
    }

    /// Checks every definition against the registry.
    pub fn catalog(&self, registry: Registry) -> Result<Catalog, Diagnostics> {
        let mut addresses: Vec<&String> =
            self.entries.keys().filter(|address| Section::of(address).is_none()).collect();
        // Where two definitions match a type equally well, the one added later wins.
        addresses.sort_by_key(|address| self.entries[*address].0);
        let (mut catalog, mut added) = (Catalog::new(registry), BTreeSet::new());
        for address in addresses {
            self.add_with_ancestors(address, &mut catalog, &mut added, &mut Vec::new())?;
        }
        Ok(catalog)
    }

    fn add_with_ancestors<'a>(
        &'a self,
        address: &'a str,
        catalog: &mut Catalog,
        added: &mut BTreeSet<&'a str>,
        heirs: &mut Vec<&'a str>,
    ) -> Result<(), Diagnostics> {
        if added.contains(address) {
            return Ok(());
        }
        let document = &self.entries[address].1;
        let table = document.parse()?;
        if let Some(parent) = value::optional::<&str>(&table, "extends")
            .map_err(|fault| document.diagnose([fault]))?
        {
            let refuse = |fault: Fault| document.diagnose([fault.under("extends")]);
            let (parent, _) = self.entry(None, parent).map_err(refuse)?;
            heirs.push(address);
            if heirs.contains(&parent) {
                let cause = format!(
                    "definitions extend each other in a circle: {} → {parent}",
                    heirs.join(" → ")
                );
                return Err(refuse(Fault::new(cause, "remove one `extends`")));
            } else if heirs.len() > MAX_DEPTH {
                return Err(refuse(value::too_deep()));
            }
            self.add_with_ancestors(parent, catalog, added, heirs)?;
        }
        catalog.add(address, &table.into()).map_err(|fault| document.diagnose([fault]))?;
        added.insert(address);
        Ok(())
    }

    /// A scenario, a theater, or with no section a definition.
    pub(crate) fn entry(
        &self,
        section: Option<Section>,
        address: &str,
    ) -> Result<(&str, &Document), Fault> {
        let found = self.entries.get_key_value(&address.trim().to_lowercase());
        let found = found.filter(|(address, _)| Section::of(address) == section);
        found.map(|(address, (_, document))| (address.as_str(), document)).ok_or_else(|| {
            let thing = match section {
                Some(Section::Scenarios) => "scenario",
                Some(Section::Theaters) => "theater",
                None => "definition",
            };
            Fault::unknown(
                thing,
                address,
                self.entries.keys().filter(|address| Section::of(address) == section),
            )
        })
    }

    /// Whether text such as `sim:scenarios.demo` starts with a mounted archive's name.
    pub(crate) fn could_hold(&self, address: &str) -> bool {
        let Some((archive, _)) = address.split_once(':') else { return false };
        let prefix = format!("{}:", archive.to_lowercase());
        self.entries.keys().any(|address| address.starts_with(&prefix))
    }
}

fn address(archive: &str, file: &Path) -> String {
    let path = file.with_extension("");
    let steps: Vec<_> = path.iter().map(|step| step.to_string_lossy()).collect();
    format!("{archive}:{}", steps.join(".")).to_lowercase()
}
