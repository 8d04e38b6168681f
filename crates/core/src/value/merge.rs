//! Laying one table over another, for `extends` and `set`.

use super::{MAX_DEPTH, Table, Value, entry, same_key, too_deep};
use crate::Fault;

/// Lays `changes` over `base`. Tables merge key by key, and anything else is replaced. A table that
/// names another `kind` is replaced too, since the old kind's settings mean nothing to the new one.
pub fn merge(base: &mut Table, changes: &Table) {
    for (key, change) in changes {
        let existing = base.iter_mut().find(|(written, _)| same_key(written, key));
        match (existing, change) {
            (Some((_, Value::Object(old))), Value::Object(new)) if !changes_kind(old, new) => {
                merge(old, new)
            }
            (Some((_, old)), _) => *old = change.clone(),
            (None, _) => drop(base.insert(key.clone(), change.clone())),
        }
    }
}

fn changes_kind(old: &Table, new: &Table) -> bool {
    match (entry(old, "kind"), entry(new, "kind")) {
        (Some(Value::String(old)), Some(Value::String(new))) => !same_key(old, new),
        _ => false,
    }
}

/// Turns `{"a.b": 1}` into `{"a": {"b": 1}}`, since JSON has no dotted keys of its own.
pub fn nest_dotted_keys(table: &Table) -> Result<Table, Fault> {
    let mut nested = Table::new();
    for (key, value) in table {
        if key.split('.').nth(MAX_DEPTH).is_some() {
            return Err(too_deep());
        }
        let wrapped = key
            .rsplit('.')
            .fold(value.clone(), |inner, name| Table::from_iter([(name.into(), inner)]).into());
        if let Value::Object(change) = wrapped {
            merge(&mut nested, &change);
        }
    }
    Ok(nested)
}
