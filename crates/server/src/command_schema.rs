//! The OpenAPI schema of commands.

use theatrum_core::value::{Value, json};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::editing;
use crate::history::Travel;
use crate::screens::Navigation;

/// Describes commands as people write them, which is looser than their Rust types.
pub(crate) struct CommandSchema;

impl ToSchema for CommandSchema {
    fn name() -> std::borrow::Cow<'static, str> {
        "Command".into()
    }
}

impl PartialSchema for CommandSchema {
    fn schema() -> RefOr<Schema> {
        let object = typed(json!("string"), "A name or a UUID.");
        let position = typed(json!(["string", "object"]), "A position, as in a scenario.");
        let plan = json!({ "type": "array", "items": typed(json!("object"), "A step, as in a scenario.") });
        let flag = json!({ "type": "boolean" });
        let offset =
            typed(json!("object"), "forward, right, up, heading, pitch and roll, on the parent.");
        let relation = json!({ "type": "string", "enum": ["ownership", "attachment", "embarkation", "echelon"] });
        let component = typed(json!("string"), "A kind's registered name.");
        let instance = typed(json!("integer"), "Which of several; 0 by default.");
        let any = typed(
            json!(["object", "array", "string", "number", "boolean"]),
            "The component as data.",
        );
        let heading = typed(json!(["number", "string"]), "Degrees clockwise from north.");
        let speed = typed(json!(["number", "string"]), "Metres a second, or text with a unit.");
        let points = json!({ "type": "array", "items": position });
        let new_object = json!({
            "type": typed(json!("string"), "A definition's path, or an entity type."),
            "name": { "type": "string" },
            "force": { "type": "string", "enum": ["friendly", "opposing", "neutral", "other"] },
            "at": position,
            "heading": heading,
            "speed": speed,
            "pitch": typed(json!(["number", "string"]), "Degrees nose up."),
            "roll": typed(json!(["number", "string"]), "Degrees right side down."),
            "velocity": typed(json!("object"), "east, north and up, in place of speed."),
            "player": flag,
            "description": { "type": "string" },
            "plan": plan,
            "set": typed(json!("object"), "Overrides of the definition."),
            "points": points,
            "holes": { "type": "array", "items": points },
            "uuid": { "type": "string", "format": "uuid" },
            "publish": flag,
            "owner": object,
            "outlives_owner": flag,
            "attached_to": object,
            "embarked_on": object,
            "offset": offset,
            "parent": object,
            "designation": { "type": "string" },
        });
        let of_the_run = json!([
            command("pause", &[], json!({})),
            command("resume", &[], json!({})),
            command("step", &[], json!({ "frames": typed(json!("integer"), "1 by default.") })),
            command(
                "speed",
                &["factor"],
                json!({ "factor": typed(json!(["number", "string"]), "A factor, or max.") })
            ),
            command("create", &["type"], new_object),
            command("remove", &["object"], json!({ "object": object })),
            command("plan", &["object", "plan"], json!({ "object": object, "plan": plan })),
            command(
                "task",
                &["object", "task"],
                json!({
                    "object": object,
                    "task": typed(json!(["object", "array"]), "A step as in a scenario, or a list of them."),
                    "then": { "type": "string", "enum": ["resume", "drop"] },
                })
            ),
            command(
                "control",
                &["object"],
                json!({
                    "object": object,
                    "controls": typed(
                        json!("object"),
                        "Any of pitch, roll, yaw and trim from -1 to 1; throttle, brake and flaps from 0 to 1; gear, fire and release.",
                    ),
                })
            ),
            command("hand-back", &["object"], json!({ "object": object })),
            command("signal", &["name"], json!({ "name": { "type": "string" }, "clear": flag })),
            command(
                "place",
                &["object", "at"],
                json!({ "object": object, "at": position, "heading": heading, "speed": speed })
            ),
            command(
                "set-component",
                &["object", "component", "value"],
                json!({
                    "object": object, "component": component, "instance": instance, "value": any, "merge": flag,
                })
            ),
            command(
                "add-component",
                &["object", "component", "value"],
                json!({
                    "object": object, "component": component, "value": any,
                })
            ),
            command(
                "remove-component",
                &["object", "component"],
                json!({
                    "object": object, "component": component, "instance": instance,
                })
            ),
            command(
                "link",
                &["object", "relation", "to"],
                json!({
                    "object": object, "relation": relation, "to": object, "offset": offset, "outlives_owner": flag,
                })
            ),
            command(
                "unlink",
                &["object", "relation"],
                json!({ "object": object, "relation": relation })
            ),
            command("settle", &[], json!({})),
        ]);
        let all = [
            of_the_run.as_array().cloned().unwrap_or_default(),
            editing::schema::edits(),
            Travel::schemas(),
            Navigation::schemas(),
        ]
        .concat();
        serde_json::from_value(json!({ "oneOf": all })).expect("this is a schema")
    }
}

pub(crate) fn typed(types: Value, description: &str) -> Value {
    json!({ "type": types, "description": description })
}

pub(crate) fn command(name: &str, required: &[&str], mut keys: Value) -> Value {
    keys["command"] = json!({ "type": "string", "enum": [name] });
    let required = [&["command"], required].concat();
    json!({ "type": "object", "title": name, "required": required, "properties": keys, "additionalProperties": false })
}
