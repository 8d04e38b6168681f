//! All definitions, so that a saved run needs no archive and outlives changes to them.

use serde::{Deserialize, Serialize};

use super::Packed;
use crate::value::Table;
use crate::{Catalog, Definition, Fault, Registry, TypePattern};

/// A catalog's definitions, each with all that it extends merged in.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedCatalog(Packed);

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    patterns: Vec<TypePattern>,
    source: Table,
}

impl SavedCatalog {
    /// Leaves out the definitions that cannot be used.
    pub fn of(catalog: &Catalog) -> Self {
        let entry = |(definition, patterns): (&Definition, _)| Entry {
            path: definition.path().to_owned(),
            patterns,
            source: definition.source.clone(),
        };
        Self(Packed::of(&catalog.in_order().map(entry).collect::<Vec<_>>()))
    }

    /// The same catalog. It is refused if a definition names a kind that is not registered.
    pub fn open(&self, registry: &Registry) -> Result<Catalog, Fault> {
        self.compile(registry, Definition::compile)
    }

    /// A catalog for objects that are only shown, which asks nothing of the registry.
    pub fn open_to_show(&self, registry: &Registry) -> Result<Catalog, Fault> {
        self.compile(registry, Definition::compile_to_show)
    }

    fn compile(
        &self,
        registry: &Registry,
        compile: fn(&str, Table, &Registry) -> Result<Definition, Fault>,
    ) -> Result<Catalog, Fault> {
        let mut catalog = Catalog::new(registry.clone());
        for Entry { path, patterns, source } in self.0.open::<Vec<Entry>>()? {
            let definition = compile(&path, source, registry).map_err(|fault| {
                let cause =
                    format!("its definition {path} cannot be used: {}", fault.located_cause());
                Fault::new(cause, super::image::REGISTER)
            })?;
            catalog.add_compiled(definition, patterns);
        }
        Ok(catalog)
    }
}
