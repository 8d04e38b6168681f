//! The places in which one object's keys name another.

use theatrum_core::Relation;
use theatrum_core::value::{Table, Value, same_key};

/// The key that gives an object its parent in each relation.
pub const LINK_KEYS: [(&str, Relation); 4] = [
    ("owner", Relation::Ownership),
    ("attached_to", Relation::Attachment),
    ("embarked_on", Relation::Embarkation),
    ("parent", Relation::Echelon),
];
const STEP_KEYS: [&str; 3] = ["plan", "when", "steps"];
/// The keys of steps, conditions and measures whose text is no object's name. Any other's may be, since a
/// user's own task can name objects under any key.
const PLAIN_KEYS: [&str; 23] = [
    "do",
    "name",
    "signal",
    "reason",
    "type",
    "force",
    "description",
    "formation",
    "rules",
    "posture",
    "resource",
    "damage",
    "then",
    "predicate",
    "set",
    "designation",
    "symbol",
    "text",
    "task",
    "count",
    "first",
    "value",
    "take",
];

type Renamed<'a> = dyn FnMut(&str) -> Option<String> + 'a;

fn is_among(keys: &[&str], key: &str) -> bool {
    keys.iter().any(|known| same_key(known, key))
}

/// Offers `renamed` all text that may be another object's name.
pub(super) fn rename_in(object: &mut Table, renamed: &mut Renamed<'_>) {
    for (key, value) in object {
        let is_link = same_key(key, "at") || LINK_KEYS.iter().any(|(link, _)| same_key(link, key));
        if is_among(&STEP_KEYS, key) || (is_link && value.is_string()) {
            visit(value, renamed);
        }
    }
}

/// Likewise for the measures among a scenario's keys.
pub(super) fn rename_in_measures(scenario: &mut Table, renamed: &mut Renamed<'_>) {
    let tables = scenario.iter_mut().filter(|(key, _)| same_key(key, "measures"));
    let measures =
        tables.filter_map(|(_, table)| table.as_object_mut()).flat_map(Table::values_mut);
    measures.for_each(|measure| visit(measure, renamed));
}

/// All text in an object's plan, or in a trigger, that may be another object's name.
pub fn names_in_steps(object: &Table) -> Vec<String> {
    let mut names = Vec::new();
    for (_, steps) in object.iter().filter(|(key, _)| is_among(&STEP_KEYS, key)) {
        visit(&mut steps.clone(), &mut |name| {
            names.push(name.to_owned());
            None
        });
    }
    names
}

fn visit(value: &mut Value, renamed: &mut Renamed<'_>) {
    match value {
        Value::String(text) => renamed(text).into_iter().for_each(|name| *text = name),
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, renamed)),
        Value::Object(table) => {
            // `then` is a word after `when`, and steps after `if`.
            let inner = table
                .iter_mut()
                .filter(|(key, item)| item.is_array() || !is_among(&PLAIN_KEYS, key));
            inner.for_each(|(_, item)| visit(item, renamed));
        }
        _ => {}
    }
}
