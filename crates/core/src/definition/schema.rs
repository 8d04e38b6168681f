//! The JSON Schema of a definition, for the kinds that are registered.

use schemars::{JsonSchema, SchemaGenerator};

use super::parts::ROLES;
use crate::value::{Table, Value, json};
use crate::{Registry, Role, Store};

/// Writes the schema of a registered kind's data.
pub(crate) type Describe = fn(&mut SchemaGenerator) -> schemars::Schema;

impl Registry {
    /// The keys that a definition and a scenario's `set` have in common, each with its schema.
    pub fn definition_keys(&self, generator: &mut SchemaGenerator) -> Table {
        let text = |meaning: &str| json!({ "description": meaning, "type": "string" });
        let flag = |meaning: &str| json!({ "description": meaning, "type": "boolean" });
        let mut keys = Table::new();
        for (key, role) in ROLES {
            // No Rust type has a dot in its name, so none can be replaced by this.
            let name = format!("role.{key}");
            let (schema, reference) =
                (self.part_schema(role, generator), format!("#/definitions/{name}"));
            generator.definitions_mut().insert(name, schema);
            let part = json!({ "$ref": reference });
            let several = json!({ "description": "Parts, each under a name of your choice.", "type": "object", "additionalProperties": part });
            keys.insert(key.into(), if role == Role::Behaviour { several } else { part });
        }
        let remote = json!({ "description": "The parts of a copy of another simulator's object.", "type": "object", "properties": keys });
        let others = [
            ("description", text("What it is.")),
            ("type", text("The seven-field DIS entity type of its objects.")),
            ("symbol", text("A MIL-STD-2525 code.")),
            ("drawn", flag("Whether viewers show it.")),
            ("sensed", flag("Whether sensors perceive it.")),
            ("stores", Vec::<Store>::json_schema(generator).into()),
            ("members", Vec::<super::Member>::json_schema(generator).into()),
            ("components", self.components_schema(generator)),
            ("remote", remote),
        ];
        keys.extend(others.map(|(key, schema)| (key.to_owned(), schema)));
        keys
    }

    fn components_schema(&self, generator: &mut SchemaGenerator) -> Value {
        let kinds =
            self.components.iter().filter(|kind| kind.check_optional().is_ok()).map(|kind| {
                let one = self.schema_of("component", &kind.name, generator).unwrap_or(json!({}));
                let choices = json!([one, { "type": "array", "items": one }, { "const": false }]);
                (kind.name.clone(), json!({ "anyOf": choices }))
            });
        json!({ "type": "object", "properties": kinds.collect::<Table>() })
    }

    /// A part that only changes an inherited one names no kind, so it may have the keys of any.
    fn part_schema(&self, role: Role, generator: &mut SchemaGenerator) -> Value {
        let names: Vec<&str> =
            self.parts.iter().filter(|kind| kind.role == role).map(|kind| &*kind.name).collect();
        let kind = json!({ "description": "Which model it is.", "enum": names });
        let (mut all_keys, mut rules, mut is_open) = (Table::new(), Vec::new(), false);
        for name in &names {
            let Some(settings) = self.schema_of("part", name, generator) else {
                is_open = true;
                continue;
            };
            let mut keys = settings["properties"].as_object().cloned().unwrap_or_default();
            for (key, schema) in &keys {
                // Two kinds may mean different things by one key.
                let known = all_keys.entry(key).or_insert_with(|| schema.clone());
                if known != schema {
                    *known = json!({ "anyOf": [known, schema] });
                }
            }
            keys.insert("kind".into(), kind.clone());
            rules.push(json!({
                "if": { "properties": { "kind": { "const": name } }, "required": ["kind"], "additionalProperties": true },
                "then": { "properties": keys },
            }));
        }
        all_keys.insert("kind".into(), kind.clone());
        let mut table =
            json!({ "type": "object", "properties": all_keys, "additionalProperties": is_open });
        if !rules.is_empty() {
            table["allOf"] = rules.into();
        }
        json!({ "anyOf": [kind, { "const": false }, table] })
    }

    /// The names of one sort that have a schema.
    pub fn described(&self, sort: &str) -> impl Iterator<Item = &str> {
        self.schemas.iter().filter(move |known| known.0 == sort).map(|known| &*known.1)
    }

    /// The schema that was registered for this sort and name, if any.
    pub fn schema_of(
        &self,
        sort: &str,
        name: &str,
        generator: &mut SchemaGenerator,
    ) -> Option<Value> {
        let (.., describe) =
            self.schemas.iter().find(|known| (known.0, &*known.1) == (sort, name))?;
        Some(describe(generator).into())
    }
}
