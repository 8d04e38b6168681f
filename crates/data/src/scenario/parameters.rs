//! `[parameters]`: values that are written once, used as `"$name"`, and set from outside.

use std::collections::BTreeSet;

use theatrum_core::value::{self, Table, Value, same_key};
use theatrum_core::{Fault, PathStep};

use crate::report::MOST_FAULTS;

/// The most bytes that parameters may add, which is the limit for a scenario's file.
const MOST_ADDED: usize = 128 << 20;

/// Puts each parameter's value wherever it is named, and returns the names that nothing uses. In a
/// scenario with no parameters, a dollar sign means nothing.
pub(super) fn fill_in(scenario: &mut Table, faults: &mut Vec<Fault>) -> Vec<String> {
    let Some(Value::Object(values)) = value::entry(scenario, "parameters").cloned() else {
        return Vec::new();
    };
    let mut filler = Filler { values: &values, used: BTreeSet::new(), added: 0, faults };
    for (key, value) in scenario.iter_mut().filter(|(key, _)| !same_key(key, "parameters")) {
        filler.fill_member(&|| key.as_str().into(), value);
    }
    values.keys().filter(|name| !filler.used.contains(name.as_str())).cloned().collect()
}

struct Filler<'a> {
    values: &'a Table,
    used: BTreeSet<&'a str>,
    added: usize,
    faults: &'a mut Vec<Fault>,
}

impl<'a> Filler<'a> {
    fn fill_member(&mut self, step: &dyn Fn() -> PathStep, value: &mut Value) {
        let known = self.faults.len();
        match value {
            Value::Object(table) => {
                table
                    .iter_mut()
                    .for_each(|(key, item)| self.fill_member(&|| key.as_str().into(), item));
            }
            Value::Array(items) => {
                items
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, item)| self.fill_member(&|| index.into(), item));
            }
            Value::String(text)
                if text.contains('$') && known <= MOST_FAULTS && self.added <= MOST_ADDED =>
            {
                match self.expand(text) {
                    Ok(filled) => *value = filled,
                    Err(fault) => self.faults.push(fault),
                }
            }
            _ => {}
        }
        self.faults[known..].iter_mut().for_each(|fault| *fault = fault.clone().under(step()));
    }

    fn expand(&mut self, text: &str) -> Result<Value, Fault> {
        let braced = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        if let Some(name) = braced.or(text.strip_prefix('$')).filter(|name| is_name(name)) {
            return self.look_up(name).cloned();
        }
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            filled += before;
            let braced = after.strip_prefix('{').and_then(|after| after.split_once('}'));
            let end =
                after.find(|letter| !is_in_name(letter) || letter == '-').unwrap_or(after.len());
            // Without braces, only a parameter's own name is taken for one.
            let bare = Some(after.split_at(end))
                .filter(|(name, _)| value::entry(self.values, name).is_some());
            rest = match braced.or(bare) {
                Some((name, after)) => {
                    let value = self.look_up(name)?;
                    filled += &value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                    after
                }
                None => {
                    filled.push('$');
                    after.strip_prefix('$').unwrap_or(after)
                }
            };
        }
        Ok((filled + rest).into())
    }

    fn look_up(&mut self, name: &str) -> Result<&'a Value, Fault> {
        let found = self.values.iter().find(|(known, _)| same_key(known, name));
        let (known, value) =
            found.ok_or_else(|| Fault::unknown("parameter", name, self.values.keys()))?;
        self.used.insert(known);
        self.added += memory_of(value);
        if self.added > MOST_ADDED {
            let cause = "parameters make this scenario larger than the limit of 128 MiB";
            return Err(Fault::new(cause, "name a route, rather than repeat its points"));
        }
        Ok(value)
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_-".contains(letter)
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(is_in_name)
}

/// The bytes that a value holds beyond its own place.
fn memory_of(value: &Value) -> usize {
    let member = |item| size_of::<Value>() / 4 + memory_of(item);
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(member).sum(),
        Value::Object(table) => table.iter().map(|(key, item)| key.len() + member(item)).sum(),
        _ => 0,
    }
}
