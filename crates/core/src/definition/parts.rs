//! Reading a definition's list of parts.

use crate::behaviour::PartSpec;
use crate::store::Layout;
use crate::value::{self, Table, Value, optional};
use crate::{Fault, Registry, Role};

/// The keys that give parts, in the order in which parts tick. A behaviour's key holds a table of them.
pub(super) const ROLES: [(&str, Role); 9] = [
    ("state", Role::State),
    ("assembly", Role::Assembly),
    ("network", Role::Network),
    ("plan_manager", Role::PlanManager),
    ("task_manager", Role::TaskManager),
    ("navigation", Role::Navigation),
    ("sensors", Role::Behaviour),
    ("controllers", Role::Behaviour),
    ("actuators", Role::Behaviour),
];

pub(super) const NO_KIND: &str =
    "this part has no kind, and the definition has no part of this name to change";

pub(super) fn keys() -> impl Iterator<Item = &'static str> + Clone {
    ROLES.iter().map(|(key, _)| *key)
}

/// Reads a table that holds parts and nothing else.
pub(super) fn read_alone(table: &Table, registry: &Registry) -> Result<Vec<PartSpec>, Fault> {
    value::check_keys(table, keys())?;
    read(table, registry)
}

pub(super) fn read(table: &Table, registry: &Registry) -> Result<Vec<PartSpec>, Fault> {
    let mut parts = Vec::new();
    for (key, role) in ROLES {
        if role == Role::Behaviour {
            for (label, written) in &optional::<Table>(table, key)?.unwrap_or_default() {
                parts.extend(
                    read_part(role, written, registry)
                        .map_err(|fault| fault.under(label.as_str()).under(key))?,
                );
            }
        } else if let Some(written) = value::entry(table, key) {
            parts.extend(read_part(role, written, registry).map_err(|fault| fault.under(key))?);
        }
    }
    if parts.len() > Layout::MOST_PARTS {
        let cause = format!(
            "{} parts are past the limit of {} for one object",
            parts.len(),
            Layout::MOST_PARTS
        );
        return Err(Fault::new(cause, "split the object into several"));
    }
    Ok(parts)
}

/// A part is a registered name, a table with `kind` and settings, or `false` to drop an inherited one.
fn read_part(role: Role, written: &Value, registry: &Registry) -> Result<Option<PartSpec>, Fault> {
    let (kind, settings) = match written {
        Value::Bool(false) => return Ok(None),
        Value::String(name) => (registry.part_named(role, name)?, Table::new()),
        Value::Object(table) => {
            let name = optional::<&str>(table, "kind")?.ok_or_else(|| {
                Fault::new(NO_KIND, "check the part's name, or add kind = \"…\" for a new part")
            })?;
            let mut settings = table.clone();
            settings.retain(|key, _| !value::same_key(key, "kind"));
            (registry.part_named(role, name).map_err(|fault| fault.under("kind"))?, settings)
        }
        _ => {
            return Err(Fault::new(
                "this is not a part",
                "write a kind's name, a table with kind = \"…\", or false",
            ));
        }
    };
    Ok(Some(PartSpec { kind: kind.clone(), build: (kind.read)(&Value::Object(settings))? }))
}
