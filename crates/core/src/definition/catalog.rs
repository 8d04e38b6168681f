//! The definitions that a world can create objects from.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{Definition, Member};
use crate::value::{self, MAX_DEPTH, Table, Value, optional};
use crate::{Fault, ObjectType, Registry, TypePattern};

/// Definitions by path and by the types that they stand for. Paths ignore letter case.
#[derive(Clone, Default)]
pub struct Catalog {
    registry: Registry,
    by_path: BTreeMap<String, Arc<Slot>>,
    /// In the order of their addition, so that the later wins a tie.
    patterns: Vec<(TypePattern, Arc<Slot>)>,
}

type Fetch = Box<dyn Fn() -> Result<Table, Fault> + Send + Sync>;

/// A definition, or the way to get it when it is first wanted.
struct Slot {
    path: String,
    fetch: Option<Fetch>,
    compiled: OnceLock<Result<Arc<Definition>, Fault>>,
}

impl Catalog {
    /// An empty catalog whose definitions may use these kinds.
    pub fn new(registry: Registry) -> Self {
        Self { registry, ..Self::default() }
    }

    /// Adds a definition, or replaces the one with that path. What it `extends` must be here already.
    /// If that is the one that it replaces, it also takes over the types which that stood for.
    pub fn add(&mut self, path: &str, written: &Value) -> Result<(), Fault> {
        let own: Table = value::read(written)?;
        let mut patterns = Self::patterns_in(&own)?;
        let is_itself = |other: &str| other.trim().to_lowercase() == path.to_lowercase();
        if optional(&own, "extends")?.is_some_and(is_itself) {
            let earlier = self.patterns.iter().filter(|(_, slot)| is_itself(&slot.path));
            patterns.extend(earlier.map(|(pattern, _)| *pattern));
        }
        let compiled = Ok(self.compile(path, own)?).into();
        self.insert(Slot { path: path.to_owned(), fetch: None, compiled }, patterns);
        Ok(())
    }

    /// Adds a definition that is fetched and checked only when it is first wanted. It must not come
    /// to extend itself.
    pub fn add_on_demand(
        &mut self,
        path: &str,
        patterns: Vec<TypePattern>,
        fetch: impl Fn() -> Result<Table, Fault> + Send + Sync + 'static,
    ) {
        let fetch = Some(Box::new(fetch) as Fetch);
        self.insert(Slot { path: path.to_owned(), fetch, compiled: OnceLock::new() }, patterns);
    }

    /// The types that a definition stands for: those that it `matches`, and its own if it states one.
    pub fn patterns_in(own: &Table) -> Result<Vec<TypePattern>, Fault> {
        let mut patterns: Vec<TypePattern> = match value::entry(own, "matches") {
            Some(Value::String(_)) => optional(own, "matches")?.into_iter().collect(),
            _ => optional(own, "matches")?.unwrap_or_default(),
        };
        patterns.extend(optional::<ObjectType>(own, "type")?.map(TypePattern::from));
        Ok(patterns)
    }

    pub(crate) fn add_compiled(&mut self, definition: Definition, patterns: Vec<TypePattern>) {
        let path = definition.path().to_owned();
        self.insert(
            Slot { path, fetch: None, compiled: Ok(Arc::new(definition)).into() },
            patterns,
        );
    }

    /// The sound definitions with their patterns. Adding them in this order gives the same catalog.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = (&Definition, Vec<TypePattern>)> {
        let mut unmatched = self.by_path.clone();
        let runs = self.patterns.chunk_by(|one, next| Arc::ptr_eq(&one.1, &next.1));
        runs.clone().for_each(|run| drop(unmatched.remove(&run[0].1.path.to_lowercase())));
        let matched = runs.map(|run| (&run[0].1, run.iter().map(|entry| entry.0).collect()));
        let others = unmatched.into_keys().map(|path| (&self.by_path[&path], Vec::new()));
        matched
            .chain(others)
            .filter_map(|(slot, patterns)| Some((&**self.open(slot).ok()?, patterns)))
    }

    fn insert(&mut self, slot: Slot, patterns: Vec<TypePattern>) {
        let slot = Arc::new(slot);
        if let Some(replaced) = self.by_path.insert(slot.path.to_lowercase(), slot.clone()) {
            self.patterns.retain(|(_, slot)| !Arc::ptr_eq(slot, &replaced));
        }
        self.patterns.extend(patterns.into_iter().map(|pattern| (pattern, slot.clone())));
    }

    fn compile(&self, path: &str, mut own: Table) -> Result<Arc<Definition>, Fault> {
        let mut source = match optional::<&str>(&own, "extends")? {
            Some(parent) => {
                self.get(parent).map_err(|fault| fault.under("extends"))?.source.clone()
            }
            None => Table::new(),
        };
        own.retain(|key, _| !value::same_key(key, "extends") && !value::same_key(key, "matches"));
        value::merge(&mut source, &own);
        Definition::compile(path, source, &self.registry).map(Arc::new)
    }

    fn open<'a>(&self, slot: &'a Slot) -> Result<&'a Arc<Definition>, Fault> {
        let compiled = slot.compiled.get_or_init(|| {
            let fetch = slot.fetch.as_ref().expect("what is not compiled can be fetched");
            fetch().and_then(|own| self.compile(&slot.path, own)).map_err(|fault| {
                let cause = format!("{} cannot be used: {}", slot.path, fault.located_cause());
                Fault::new(cause, fault.remedy())
            })
        });
        compiled.as_ref().map_err(Fault::clone)
    }

    /// The definition with this path.
    pub fn get(&self, path: &str) -> Result<&Arc<Definition>, Fault> {
        let found = self.by_path.get(&path.trim().to_lowercase());
        self.open(found.ok_or_else(|| self.unknown(path))?)
    }

    pub(crate) fn find(&self, path: &str) -> Option<&Definition> {
        Some(self.open(self.by_path.get(&path.trim().to_lowercase())?).ok()?)
    }

    fn unknown(&self, path: &str) -> Fault {
        let fault = Fault::unknown("type", path, self.paths());
        let archive = path.split_once(':').map(|(archive, _)| archive.trim().to_lowercase());
        let is_mounted = |archive: &String| {
            self.by_path.keys().any(|known| known.split(':').next() == Some(archive))
        };
        match archive.filter(|archive| !is_mounted(archive)) {
            Some(archive) => {
                let remedy = format!("mount {archive:?} with --archive, or {}", fault.remedy());
                fault.with_remedy(remedy)
            }
            None => fault,
        }
    }

    /// The definition whose pattern matches this type most specifically.
    pub fn matching(&self, object_type: ObjectType) -> Result<&Arc<Definition>, Fault> {
        let matches = self.patterns.iter().filter(|(pattern, _)| pattern.matches(object_type));
        let (_, slot) =
            matches.max_by_key(|(pattern, _)| pattern.specificity()).ok_or_else(|| {
                let cause = format!("no definition matches the type {object_type}");
                Fault::new(cause, "add it to a definition's `matches`")
            })?;
        self.open(slot)
    }

    /// The paths of all definitions, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.by_path.values().map(|slot| slot.path.as_str())
    }

    /// Refuses a definition whose stores or members are not defined, or that is among its own
    /// members. Returns how many members it has at all levels.
    pub fn check_references(&self, definition: &Definition) -> Result<usize, Fault> {
        for (index, store) in definition.stores().iter().enumerate() {
            self.get(&store.definition)
                .map_err(|fault| fault.under("type").under(index).under("stores"))?;
        }
        self.count_members(definition.members(), &mut Vec::new(), &mut BTreeMap::new())
    }

    /// How many members an object of this type would have at all levels, if these took the place of
    /// its definition's. What is faulty has none.
    #[doc(hidden)]
    pub fn members_of(&self, type_or_path: &str, overridden: Option<&[Member]>) -> usize {
        let count = self.select(type_or_path).and_then(|(definition, _)| {
            let members = overridden.unwrap_or(definition.members());
            self.count_members(members, &mut Vec::new(), &mut BTreeMap::new())
        });
        count.unwrap_or(0)
    }

    /// `above` has the path of each unit on the way down, unless its members are overridden.
    fn count_members<'a>(
        &'a self,
        members: &[Member],
        above: &mut Vec<Option<&'a str>>,
        counted: &mut BTreeMap<&'a str, usize>,
    ) -> Result<usize, Fault> {
        let mut total = 0_usize;
        for (index, member) in members.iter().enumerate() {
            let mut count = || {
                let inner = self.get(&member.definition)?;
                let overridden = Member::listed_in(&member.set);
                let path = overridden.is_none().then(|| inner.path());
                if let Some(known) = path.and_then(|path| counted.get(path)) {
                    return Ok(*known);
                } else if path.is_some() && above.contains(&path) {
                    let cause = format!("{} is among its own members", inner.path());
                    return Err(Fault::new(cause, "make a unit of smaller units"));
                } else if above.len() == MAX_DEPTH {
                    let cause = format!("units are nested past the limit of {MAX_DEPTH} levels");
                    return Err(Fault::new(cause, "give the chain of command fewer levels"));
                }
                above.push(path);
                let members = overridden.as_deref().unwrap_or(inner.members());
                let count = self.count_members(members, above, counted)?;
                counted.extend(above.pop().flatten().map(|path| (path, count)));
                Ok(count)
            };
            let place = || vec!["members".into(), index.into(), "type".into()];
            let each = count().map_err(|fault| fault.at(place()))?;
            total =
                total.saturating_add(each.saturating_add(1).saturating_mul(member.count as usize));
        }
        Ok(total.min(crate::MAX_OBJECTS))
    }

    /// The kinds that its definitions may use.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Reads a request's `type`. An entity type is returned too, since it need not be the definition's own.
    pub(crate) fn select(
        &self,
        type_or_path: &str,
    ) -> Result<(&Arc<Definition>, Option<ObjectType>), Fault> {
        let after_category =
            type_or_path.trim().trim_start_matches("unit:").trim_start_matches("individual:");
        if after_category.is_empty() || after_category.contains(char::is_alphabetic) {
            return Ok((self.get(type_or_path)?, None));
        }
        let object_type: ObjectType = type_or_path.parse()?;
        Ok((self.matching(object_type)?, Some(object_type)))
    }
}
