//! The OpenAPI schemas of edits.

use theatrum_core::value::{Value, json};

use crate::command_schema::{command, typed};

pub(crate) fn edits() -> Vec<Value> {
    let text = |description| typed(json!("string"), description);
    let flag = |description| typed(json!("boolean"), description);
    let quantity = |description| typed(json!(["number", "string"]), description);
    let object = text("A name or a UUID.");
    let whose = text("A name or a UUID. Without it, the scenario itself.");
    let to = typed(json!(["string", "object"]), "A position, as in a scenario.");
    let keys = typed(json!("object"), "As a scenario writes them. Null removes a key.");
    let list = json!({ "type": "string", "enum": ["entity", "unit", "waypoint", "route", "area"] });
    vec![
        command("add", &["list", "keys"], json!({ "list": list, "keys": keys })),
        command(
            "move",
            &["object"],
            json!({
                "object": object,
                "to": to,
                "heading": quantity("Degrees clockwise from north."),
                "altitude": quantity("Metres above sea level."),
            }),
        ),
        command(
            "reshape",
            &["object", "point"],
            json!({
                "object": object,
                "point": typed(json!("integer"), "From 0. Without `to`, it is removed."),
                "to": to,
                "insert": flag("Whether it is a new point."),
            }),
        ),
        command(
            "rename",
            &["object", "name"],
            json!({ "object": object, "name": text("One that no other object has.") }),
        ),
        command("delete", &["object"], json!({ "object": object })),
        command("change", &["keys"], json!({ "object": whose, "keys": keys })),
        command("rewrite", &["text"], json!({ "object": whose, "text": text("TOML.") })),
        command("import", &["file"], json!({ "file": text("A path in the scenario's folder.") })),
        command("undo", &[], json!({})),
        command("redo", &[], json!({})),
        command(
            "save",
            &[],
            json!({
                "file": text("A file's name, with no folder."),
                "overwrite": flag("Whether it may replace a file that has changed, or is another's."),
            }),
        ),
        command("restart", &[], json!({ "paused": flag("By default, as the clock is now.") })),
    ]
}
