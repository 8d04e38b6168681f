//! Keys of a scenario's objects that stand for overrides of their definitions.

use theatrum_core::value::{self, Table, Value, json};
use theatrum_core::{Fault, PathStep};

use super::order::text;

/// Each key, and the path under `set` that it stands for.
const SHORTHANDS: [(&str, &[&str]); 6] = [
    ("symbol", &["symbol"]),
    ("rules", &["components", "rules"]),
    ("formation", &["components", "formation", "shape"]),
    ("spacing", &["components", "formation", "spacing"]),
    ("road", &["components", "road"]),
    ("no_go", &["components", "no-go"]),
];

/// Moves each shorthand of a request under its `set`.
pub(super) fn expand(request: &mut Table) {
    for (key, path) in SHORTHANDS {
        let value = match value::take(request, key) {
            None => continue,
            Some(Value::Bool(true)) if key == "road" || key == "no_go" => json!({}),
            Some(class @ Value::String(_)) if key == "no_go" => json!({ "classes": [class] }),
            Some(classes @ Value::Array(_)) if key == "no_go" => json!({ "classes": classes }),
            Some(value) => value,
        };
        let set = path.iter().rev().fold(value, |inner, step| json!({ *step: inner }));
        value::merge(request, &Table::from_iter([("set".to_owned(), set)]));
    }
}

/// A plan in which the same has been done for each `create` step.
pub(super) fn expand_in_plan(mut plan: Value) -> Value {
    fn visit(steps: &mut Value) {
        for step in steps.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            if text(step, "do").is_some_and(|task| value::same_key(task, "create")) {
                expand(step);
            }
            step.values_mut().for_each(visit);
        }
    }
    visit(&mut plan);
    plan
}

/// Blames a shorthand for a fault in what it stands for.
pub(super) fn blame(fault: Fault, written: &Table) -> Fault {
    let is_its = |(key, path): &&(&str, &[&str])| {
        let place: Vec<PathStep> =
            ["set"].iter().chain(*path).map(|step| PathStep::from(*step)).collect();
        value::entry(written, key).is_some() && PathStep::leads_through(fault.path(), &place)
    };
    match SHORTHANDS.iter().find(is_its) {
        Some((key, _)) => fault.at(vec![(*key).into()]),
        None => fault,
    }
}
