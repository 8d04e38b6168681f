//! JSON Schemas of the TOML files, with which editors complete and check them.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use theatrum_core::value::{Table, Value, json};
use theatrum_core::{NewObject, Registry};
use theatrum_geo::{Length, Position, Seconds};

use crate::Section;
use crate::config::Shared;
use crate::document::FORMAT;
use crate::scenario::LISTS;
use crate::theater::{GroupFile, Objective};

/// The schema of one kind of file, in draft 7, for the kinds of part and component that are registered.
pub fn schema(section: Section, registry: &Registry) -> Value {
    let generator = &mut SchemaSettings::draft07().into_generator();
    let mut keys = table(
        json!({ "format": { "description": "The version of this format.", "const": FORMAT } }),
    );
    keys.extend(match section {
        Section::Scenario => scenario_keys(registry, generator),
        Section::Definition => definition_keys(registry, generator),
        Section::Theater => theater_keys(generator),
        Section::Group => keys_of::<GroupFile>(generator),
        Section::Config => config_keys(generator),
    });
    let whole = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": format!("Theatrum {}", section.name()),
        "type": "object",
        "required": ["format"],
        "properties": keys,
        "definitions": generator.take_definitions(false),
    });
    let mut whole = Schema::try_from(whole).expect("it is a table");
    RecursiveTransform(close).transform(&mut whole);
    if section == Section::Scenario {
        admit_parameters(&mut whole);
    }
    schemars::transform::RemoveRefSiblings::default().transform(&mut whole);
    whole.into()
}

fn table(value: Value) -> Table {
    if let Value::Object(table) = value { table } else { Table::new() }
}

fn keys_of<T: JsonSchema>(generator: &mut SchemaGenerator) -> Table {
    table(T::json_schema(generator).to_value()["properties"].take())
}

fn described<T: JsonSchema>(meaning: &str, generator: &mut SchemaGenerator) -> Value {
    let mut schema = generator.subschema_for::<T>();
    schema.insert("description".into(), meaning.into());
    schema.into()
}

fn config_keys(generator: &mut SchemaGenerator) -> Table {
    let mut keys = keys_of::<Shared>(generator);
    keys.insert(
        "cache".into(),
        described::<String>("A folder for files that can be made again.", generator),
    );
    keys
}

fn definition_keys(registry: &Registry, generator: &mut SchemaGenerator) -> Table {
    let mut keys = table(json!({
        "extends": described::<String>("The path of the definition that it starts from.", generator),
        "matches": { "description": "Patterns of other types that it stands for.", "type": ["string", "array"], "items": { "type": "string" } },
    }));
    keys.extend(registry.definition_keys(generator));
    keys
}

fn theater_keys(generator: &mut SchemaGenerator) -> Table {
    let centre =
        described::<Position>("The place from which east and north are measured.", generator);
    let terrain = json!({
        "engine": { "description": "Where the heights come from.", "type": "string", "examples": ["files", "flat", "island", "rolling"] },
        "files": { "description": "Elevation files, or folders of them.", "type": ["string", "array"], "items": { "type": "string" } },
        "cache": { "description": "The memory for tiles of the files, such as \"512 MB\".", "type": ["string", "number"] },
        "centre": centre,
        "center": centre,
        "water_level": described::<Length>("Ground at or below this is water.", generator),
        "height": described::<Length>("Of flat ground.", generator),
        "width": described::<Length>("Of rolling ground.", generator),
        "seed": described::<u64>("Shapes generated ground.", generator),
    });
    let is_built_in = json!({ "properties": { "engine": { "enum": terrain["engine"]["examples"] } }, "additionalProperties": true });
    let known: Table =
        table(terrain.clone()).into_iter().map(|(key, _)| (key, json!(true))).collect();
    table(json!({
        "name": described::<String>("Its title.", generator),
        "description": described::<String>("Any text.", generator),
        "terrain": {
            "description": "The ground.", "type": "object", "properties": terrain, "additionalProperties": true,
            "if": is_built_in, "then": { "properties": known },
        },
        "objective": described::<Vec<Objective>>("Places made of static objects.", generator),
    }))
}

fn scenario_keys(registry: &Registry, generator: &mut SchemaGenerator) -> Table {
    let mut keys = theater_keys(generator);
    keys.extend(keys_of::<Shared>(generator));
    keys.extend(table(json!({
        "seed": described::<u64>("Decides all random numbers.", generator),
        "rate": described::<f64>("Frames in a simulated second.", generator),
        "duration": described::<Seconds>("The simulated time after which a run ends.", generator),
        "dis": registry.schema_of("table", "dis", generator),
        "hla": registry.schema_of("table", "hla", generator),
        "wind": registry.schema_of("component", "wind", generator),
        "measures": {
            "description": "The numbers that a study takes from each run, by name.", "type": "object",
            "additionalProperties": registry.schema_of("table", "measure", generator),
        },
        "parameters": { "description": "Values that are used as \"$name\", and that --set can change.", "type": "object" },
    })));
    let overrides = json!({
        "description": "Overrides of its definition.", "type": "object",
        "properties": registry.definition_keys(generator), "patternProperties": { "\\.": true },
    });
    generator.definitions_mut().insert("Overrides".into(), overrides);
    let mut plan = registry.schema_of("key", "plan", generator).unwrap_or(json!({}));
    let own_task = |name| json!({ "properties": { "do": { "const": name } }, "required": ["do"], "additionalProperties": true });
    if let Some(steps) = plan["items"]["anyOf"].as_array_mut() {
        steps.extend(registry.described("task").map(own_task));
    }
    generator.definitions_mut().insert("Plan".into(), plan);

    let mut object_keys = keys_of::<NewObject>(generator);
    object_keys.extend(table(json!({
        "set": { "$ref": "#/definitions/Overrides" },
        "plan": { "$ref": "#/definitions/Plan" },
        "symbol": described::<String>("A MIL-STD-2525 code.", generator),
        "road": described::<bool>("Whether ground movers prefer it, and may follow it up any slope.", generator),
        "no_go": { "description": "Whether paths keep out of it, or for which mobility classes.", "type": ["boolean", "string", "array"] },
        "rules": registry.schema_of("component", "rules", generator),
        "formation": { "description": "How its members are laid out.", "enum": ["column", "line", "wedge"] },
        "spacing": described::<Length>("From each of its members to the next.", generator),
        "when": registry.schema_of("key", "condition", generator),
        "steps": { "$ref": "#/definitions/Plan" },
        "repeat": described::<bool>("Whether it fires each time that its condition turns true.", generator),
        "surface": { "description": "Overrides what the terrain's height says.", "enum": ["water", "land"] },
        "file": described::<String>("A GeoJSON, KML, KMZ or GPX file that has its points.", generator),
        "feature": described::<String>("Its name in that file.", generator),
    })));
    for list in &LISTS {
        let own: Table =
            list.keys().map(|key| (key.to_owned(), object_keys[key].clone())).collect();
        let required: &[&str] = match list.key {
            "entity" => &["type"],
            "trigger" => &["when", "steps"],
            _ => &[],
        };
        let member = json!({ "type": "object", "properties": own, "required": required });
        keys.insert(list.key.into(), json!({ "type": "array", "items": member }));
    }
    keys
}

/// Makes a schema refuse unknown keys, as the loader does, and drops null, which TOML does not have.
fn close(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    if schema.contains_key("properties") {
        schema.entry("additionalProperties").or_insert(false.into());
    }
    schema.retain(|key, value| key != "format" && !value.is_null());
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
}

/// Lets `"$name"` stand for the value of any key that does not take all text already.
fn admit_parameters(whole: &mut Schema) {
    let mut admit = RecursiveTransform(|schema: &mut Schema| {
        let Some(Value::Object(keys)) = schema.get_mut("properties") else { return };
        for value in keys.values_mut() {
            let is_tag = value.get("const").is_some() || value.is_boolean();
            if !is_tag && (value["type"] != "string" || value.get("enum").is_some()) {
                let description = value.get("description").cloned();
                *value = json!({ "anyOf": [value.take(), { "type": "string", "pattern": "\\$" }] });
                description.into_iter().for_each(|text| value["description"] = text);
            }
        }
    });
    admit.transform(whole);
}
