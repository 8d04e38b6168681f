//! The definitions that a world can create objects from.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Definition;
use crate::value::{self, Table, Value, optional};
use crate::{Fault, ObjectType, Registry, TypePattern};

/// Definitions by path and by the types that they stand for. Paths ignore letter case.
#[derive(Clone, Default)]
pub struct Catalog {
    registry: Registry,
    by_path: BTreeMap<String, Arc<Definition>>,
    /// In the order of their addition, so that the later wins a tie.
    patterns: Vec<(TypePattern, Arc<Definition>)>,
}

impl Catalog {
    /// An empty catalog whose definitions may use these kinds.
    pub fn new(registry: Registry) -> Self {
        Self { registry, ..Self::default() }
    }

    /// Adds a definition, or replaces the one with that path. What it `extends` must be here already.
    ///
    /// It stands for the types that it `matches`, and for its own `type` if it states one.
    pub fn add(&mut self, path: &str, written: &Value) -> Result<(), Fault> {
        let mut own: Table = value::read(written)?;
        let mut source = match optional::<&str>(&own, "extends")? {
            Some(parent) => {
                self.get(parent).map_err(|fault| fault.under("extends"))?.source.clone()
            }
            None => Table::new(),
        };
        let mut patterns: Vec<TypePattern> = match value::entry(&own, "matches") {
            Some(Value::String(_)) => optional(&own, "matches")?.into_iter().collect(),
            _ => optional(&own, "matches")?.unwrap_or_default(),
        };
        patterns.extend(optional::<ObjectType>(&own, "type")?.map(TypePattern::from));
        own.retain(|key, _| !value::same_key(key, "extends") && !value::same_key(key, "matches"));
        value::merge(&mut source, &own);

        let definition = Arc::new(Definition::compile(path, source, &self.registry)?);
        if let Some(replaced) = self.by_path.insert(path.to_lowercase(), definition.clone()) {
            self.patterns.retain(|(_, definition)| !Arc::ptr_eq(definition, &replaced));
        }
        self.patterns.extend(patterns.into_iter().map(|pattern| (pattern, definition.clone())));
        Ok(())
    }

    /// The definition with this path.
    pub fn get(&self, path: &str) -> Result<&Arc<Definition>, Fault> {
        let found = self.by_path.get(&path.trim().to_lowercase());
        found.ok_or_else(|| {
            let archive = path
                .split_once(':')
                .map(|(archive, _)| format!("{}:", archive.trim().to_lowercase()));
            let fault = Fault::unknown("type", path, self.definitions().map(Definition::path));
            match archive
                .filter(|archive| !self.by_path.keys().any(|known| known.starts_with(archive)))
            {
                Some(archive) => {
                    let remedy = format!(
                        "mount the folder {:?} with --archive, or {}",
                        archive.trim_end_matches(':'),
                        fault.remedy()
                    );
                    fault.with_remedy(remedy)
                }
                None => fault,
            }
        })
    }

    /// The definition whose pattern matches this type most specifically.
    pub fn matching(&self, object_type: ObjectType) -> Option<&Arc<Definition>> {
        let matches = self.patterns.iter().filter(|(pattern, _)| pattern.matches(object_type));
        matches.max_by_key(|(pattern, _)| pattern.specificity()).map(|(_, definition)| definition)
    }

    /// All of them, in the order of their paths.
    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.by_path.values().map(|definition| &**definition)
    }

    pub(crate) fn registry(&self) -> &Registry {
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
        let definition = self.matching(object_type).ok_or_else(|| {
            Fault::new(
                format!("no definition matches the type {object_type}"),
                "add it to a definition's `matches`",
            )
        })?;
        Ok((definition, Some(object_type)))
    }
}
