//! Writing new values as the manual's examples are written. A null stands for nothing.

use theatrum_core::value::{Table, Value};
use toml_writer::ToTomlKey;

use crate::import::quoted;

/// `indent` is that of the line in which it starts.
pub(super) fn value(written: &Value, indent: &str) -> String {
    match written {
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            let inner = format!("{indent}  ");
            let texts = items.iter().filter(|item| !item.is_null()).map(|item| value(item, &inner));
            if is_tall(items) {
                let lines: String = texts.map(|text| format!("{inner}{text},\n")).collect();
                format!("[\n{lines}{indent}]")
            } else {
                format!("[{}]", texts.collect::<Vec<_>>().join(", "))
            }
        }
        Value::Object(table) => {
            inline_table(present(table).map(|(key, item)| (key, value(item, indent))))
        }
        _ => written.to_string(),
    }
}

/// Whether a list reads better with a line for each item.
pub(super) fn is_tall(items: &[Value]) -> bool {
    items.len() > 1 && items.iter().any(|item| item.is_object() || item.is_array())
}

pub(super) fn inline_table<'a>(fields: impl Iterator<Item = (&'a String, String)>) -> String {
    let fields: Vec<_> = fields.map(|(name, text)| format!("{} = {text}", key(name))).collect();
    if fields.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", fields.join(", ")) }
}

/// `prefix` is any dotted keys that lead to it.
pub(super) fn line(prefix: &str, name: &str, written: &Value) -> String {
    let prefix = format!("{prefix}{}", key(name));
    match written.as_object().filter(|table| table.len() == 1).and_then(|one| present(one).next()) {
        Some((name, only)) => line(&format!("{prefix}."), name, only),
        None => format!("{prefix} = {}\n", value(written, "")),
    }
}

/// A table under a heading, after a blank line.
pub(super) fn block(heading: &str, table: &Table) -> String {
    let lines: String = present(table).map(|(name, item)| line("", name, item)).collect();
    format!("\n{heading}\n{lines}")
}

pub(super) fn key(name: &str) -> String {
    name.to_toml_key()
}

pub(super) fn present(table: &Table) -> impl Iterator<Item = (&String, &Value)> {
    table.iter().filter(|(_, item)| !item.is_null())
}
