//! Making a catalog of the mounted archives' definitions, each after what it extends.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::value::{self, MAX_DEPTH, Sieve, Table};
use theatrum_core::{Catalog, Fault, PathStep, Registry};

use super::{Archives, Entry, Section, Source};
use crate::Report;
use crate::document::Document;

/// The definitions that could be read.
pub struct Definitions {
    /// Those of packed archives are read when they are first wanted.
    pub catalog: Catalog,
    /// The addresses of those with a fault, or that extend one. Their users are not blamed again.
    pub faulty: BTreeSet<String>,
}

/// A mount's number, and an address.
type Key<'a> = (usize, &'a str);

/// What an heir needs to know of a definition in the catalog.
#[derive(Clone, Default)]
struct Added {
    ancestors: usize,
    /// What was cut out of it or its ancestors, for being faulty.
    losses: Vec<Vec<PathStep>>,
}

struct Builder<'a> {
    archives: &'a Archives,
    report: &'a mut Report,
    reads_all: bool,
    catalog: Catalog,
    /// `None` for one that could not be added.
    done: BTreeMap<Key<'a>, Option<Added>>,
    /// Each extends the next.
    waiting: Vec<Key<'a>>,
    /// Stores and members are looked up once all definitions are in.
    carriers: Vec<(&'a str, Document)>,
}

impl Archives {
    /// Checks every definition against the registry, those of packed archives only if `reads_all`.
    pub fn definitions(
        &self,
        registry: Registry,
        reads_all: bool,
        report: &mut Report,
    ) -> Definitions {
        let (catalog, (done, waiting, carriers)) = (Catalog::new(registry), Default::default());
        let mut builder =
            Builder { archives: self, report, reads_all, catalog, done, waiting, carriers };
        // Where two definitions match a type equally well, the one added later wins.
        for (mount, archive) in self.0.iter().enumerate() {
            for (address, entry) in archive.entries.iter() {
                let is_current =
                    self.find_before(self.0.len(), address).is_some_and(|last| last.0 == mount);
                if entry.section == Section::Definition && is_current {
                    builder.add((mount, address), entry);
                }
            }
        }
        let Builder { catalog, done, carriers, report, .. } = builder;
        let is_faulty =
            |added: &Option<Added>| added.as_ref().is_none_or(|added| !added.losses.is_empty());
        let faulty =
            done.iter().filter(|(_, added)| is_faulty(added)).map(|(key, _)| key.1.to_owned());
        let mut faulty: BTreeSet<String> = faulty.collect();
        for (address, document) in carriers {
            if let Ok(Err(fault)) =
                catalog.get(address).map(|carrier| catalog.check_references(carrier))
            {
                report.add(document.diagnose([fault]));
                faulty.insert(address.to_owned());
            }
        }
        Definitions { catalog, faulty }
    }
}

impl<'a> Builder<'a> {
    fn add(&mut self, key: Key<'a>, entry: &'a Entry) -> Option<Added> {
        if let Some(added) = self.done.get(&key) {
            return added.clone();
        }
        self.waiting.push(key);
        let added = self.add_on_demand(key, entry).or_else(|| self.add_now(key, entry));
        self.waiting.pop();
        self.done.insert(key, added.clone());
        added
    }

    /// Adds a packed definition without reading it, unless something is unusual.
    fn add_on_demand(&mut self, key: Key<'a>, entry: &'a Entry) -> Option<Added> {
        let Source::Packed(archive, index) = &entry.source else { return None };
        let (listed, archive, index) = (archive.entry(*index), archive.clone(), *index);
        let added = match listed.extends.as_deref() {
            _ if self.reads_all => return None,
            Some(parent) if parent.trim().to_lowercase() == key.1 => return None,
            Some(parent) => {
                self.inherit(key, parent).ok()?.filter(|added| added.losses.is_empty())?
            }
            None => Added::default(),
        };
        self.catalog.add_on_demand(key.1, listed.patterns.clone(), move || {
            let document = archive.document(index);
            document
                .map(|read| read.table)
                .map_err(|fault| Fault::new(fault.cause(), fault.remedy()))
        });
        Some(added)
    }

    fn add_now(&mut self, key: Key<'a>, entry: &'a Entry) -> Option<Added> {
        let document = entry.open(self.report)?;
        let inherited = match value::optional::<&str>(&document.table, "extends") {
            Ok(Some(parent)) => self.inherit(key, parent).map_err(|fault| fault.under("extends")),
            Ok(None) => Ok(Some(Added::default())),
            Err(fault) => Err(fault),
        };
        let Ok(Some(inherited)) = inherited else {
            self.report.add(document.diagnose(inherited.err()));
            return None;
        };
        let mut sieve = Sieve::default().excusing(inherited.losses);
        let add = |table: &Table| self.catalog.add(key.1, &table.clone().into());
        let added = sieve.sift(&document.table, add);
        let losses = sieve.losses().to_vec();
        self.report.add(document.diagnose(sieve.into_faults()));
        if ["stores", "members"].iter().any(|key| value::entry(&document.table, key).is_some()) {
            self.carriers.push((key.1, document));
        }
        added.map(|()| Added { losses, ..inherited })
    }

    /// Adds a definition's parent. Its own address means the one that it overrides.
    fn inherit(&mut self, (mount, address): Key<'a>, parent: &str) -> Result<Option<Added>, Fault> {
        let overridden = self.archives.find_before(mount, address).filter(|(.., entry)| {
            parent.trim().to_lowercase() == address && entry.section == Section::Definition
        });
        let (mount, parent, entry) =
            overridden.map_or_else(|| self.archives.find(Section::Definition, parent), Ok)?;
        if let Some(first) = self.waiting.iter().position(|heir| *heir == (mount, parent)) {
            let circle: Vec<&str> = self.waiting[first..].iter().map(|heir| heir.1).collect();
            let cause = format!(
                "definitions extend each other in a circle: {} → {parent}",
                circle.join(" → ")
            );
            return Err(Fault::new(cause, "remove one `extends`"));
        }
        let too_long = || {
            let cause =
                format!("definitions extend each other past the limit of {MAX_DEPTH} levels");
            Fault::new(cause, "merge some of them")
        };
        if self.waiting.len() > MAX_DEPTH {
            return Err(too_long());
        }
        match self.add((mount, parent), entry) {
            Some(added) if added.ancestors == MAX_DEPTH => Err(too_long()),
            added => Ok(added.map(|added| Added { ancestors: added.ancestors + 1, ..added })),
        }
    }
}
