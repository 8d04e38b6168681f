//! Definitions: the recipes for objects, checked against a registry.

mod catalog;
mod parts;
mod schema;

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

pub use catalog::Catalog;
pub(crate) use schema::Describe;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::behaviour::PartSpec;
use crate::store::{ComponentKind, Prototype, typed};
use crate::value::{self, Table, Value, optional};
use crate::{Component, Fault, ObjectType, PathStep, Registry, Role, Store, nearest};

/// What objects of one sort are made of.
pub struct Definition {
    path: String,
    /// With all that it extends merged in, so that overrides can be laid over it.
    pub(crate) source: Table,
    /// Those that made it from the catalog's definition.
    pub(crate) overrides: Table,
    object_type: Option<ObjectType>,
    symbol: Option<String>,
    stores: Vec<Store>,
    members: Vec<Member>,
    /// Whether an override has given it another symbol.
    pub(crate) has_own_symbol: bool,
    pub(crate) is_drawn: bool,
    pub(crate) is_sensed: bool,
    pub(crate) components: Vec<(Arc<ComponentKind>, Prototype)>,
    pub(crate) local: Vec<PartSpec>,
    pub(crate) remote: Vec<PartSpec>,
}

/// Members of one definition that a unit starts with.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Member {
    /// The path of their definition, which may be a unit's.
    #[serde(rename = "type")]
    pub definition: String,
    /// How many.
    #[serde(default = "crate::components::one")]
    pub count: u32,
    /// Overrides of their definition.
    #[serde(default)]
    pub set: Table,
}

impl Member {
    /// Those that overrides put in the place of a definition's, if they give a sound list.
    #[doc(hidden)]
    pub fn listed_in(overrides: &Table) -> Option<Vec<Self>> {
        optional(overrides, "members").ok()?
    }
}

const KEYS: [&str; 9] = [
    "type",
    "description",
    "symbol",
    "stores",
    "members",
    "drawn",
    "sensed",
    "components",
    "remote",
];

/// The keys that a viewer needs, after the one that peers need.
const LOOKS: [&str; 6] = ["network", "type", "description", "symbol", "drawn", "sensed"];

impl Definition {
    pub(crate) fn compile(path: &str, source: Table, registry: &Registry) -> Result<Self, Fault> {
        value::check_keys(&source, KEYS.into_iter().chain(parts::keys()))?;
        optional::<&str>(&source, "description")?;
        let components = optional(&source, "components")?.unwrap_or_default();
        let remote = optional(&source, "remote")?.unwrap_or_default();
        Ok(Self {
            path: path.to_owned(),
            object_type: optional(&source, "type")?,
            symbol: optional(&source, "symbol")?.map(check_symbol).transpose()?,
            stores: optional(&source, "stores")?.unwrap_or_default(),
            members: optional(&source, "members")?.unwrap_or_default(),
            has_own_symbol: false,
            is_drawn: optional(&source, "drawn")?.unwrap_or(true),
            is_sensed: optional(&source, "sensed")?.unwrap_or(true),
            components: read_components(&components, registry)
                .map_err(|fault| fault.under("components"))?,
            local: parts::read(&source, registry)?,
            remote: parts::read_alone(&remote, registry).map_err(|fault| fault.under("remote"))?,
            source,
            overrides: Table::new(),
        })
    }

    /// As much of it as this registry's models understand, and at least what it looks like.
    pub(crate) fn compile_to_show(
        path: &str,
        mut source: Table,
        registry: &Registry,
    ) -> Result<Self, Fault> {
        let mut outcome = Self::compile(path, source.clone(), registry);
        for kept in [&LOOKS[..], &LOOKS[1..]] {
            if outcome.is_err() {
                source.retain(|key, _| kept.iter().any(|kept| value::same_key(kept, key)));
                outcome = Self::compile(path, source.clone(), registry);
            }
        }
        outcome
    }

    /// This definition with some of its values replaced.
    pub(crate) fn with_overrides(
        &self,
        overrides: &Table,
        registry: &Registry,
    ) -> Result<Self, Fault> {
        let mut source = self.source.clone();
        value::merge(&mut source, &value::nest_dotted_keys(overrides)?);
        let variant = Self::compile(&self.path, source, registry)
            .map_err(|fault| self.point_to_setting(fault))?;
        let (has_own_symbol, overrides) = (variant.symbol != self.symbol, overrides.clone());
        Ok(Self { has_own_symbol, overrides, ..variant })
    }

    /// An override often names a setting without its part, or a part by a wrong name.
    fn point_to_setting(&self, fault: Fault) -> Fault {
        let parts = || {
            let groups =
                self.source.iter().filter_map(|(group, parts)| Some((group, parts.as_object()?)));
            groups.flat_map(|(group, parts)| {
                parts.iter().filter_map(move |(name, part)| {
                    Some((format!("{group}.{name}"), part.as_object()?))
                })
            })
        };
        let better = match (fault.path(), fault.unknown_key()) {
            ([_], Some(key)) => parts()
                .find(|(_, part)| value::entry(part, key).is_some())
                .map(|(part, _)| format!("{part}.{key}")),
            ([PathStep::Key(group), PathStep::Key(name)], None) => {
                let written = format!("{group}.{name}");
                nearest(&written, parts().map(|(part, _)| part))
                    .filter(|_| fault.cause() == parts::NO_KIND)
            }
            _ => None,
        };
        better
            .map_or(fault.clone(), |better| fault.with_remedy(format!("did you mean {better:?}?")))
    }

    /// Its address: `archive:dotted.path`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The type of objects that are created by its path. One that is only there to be extended has none.
    pub fn object_type(&self) -> Option<ObjectType> {
        self.object_type
    }

    /// What its author says that it is.
    pub fn description(&self) -> Option<&str> {
        value::entry(&self.source, "description")?.as_str()
    }

    /// The payloads that its objects start with.
    pub fn stores(&self) -> &[Store] {
        &self.stores
    }

    /// The members that its units start with.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The first component of this type that it gives its objects.
    pub fn component<T: Component>(&self) -> Option<T> {
        let (_, build) =
            self.components.iter().find(|(kind, _)| kind.type_id == TypeId::of::<T>())?;
        typed::<T>(&*build()).first().cloned()
    }

    /// Its MIL-STD-2525 symbol code: 15 characters of revision C, or 20 or 30 digits of a later one.
    pub fn symbol(&self) -> Option<&str> {
        self.symbol.as_deref()
    }

    /// Whether viewers are told of its objects.
    pub fn is_drawn(&self) -> bool {
        self.is_drawn
    }

    /// Whether its local objects have a part of the kind with this registered name.
    #[doc(hidden)]
    pub fn has_part(&self, kind: &str) -> bool {
        self.local.iter().any(|part| part.kind.name == kind)
    }

    pub(crate) fn has_network_interface(&self) -> bool {
        self.local.iter().any(|part| part.kind.role == Role::Network)
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)
    }
}

fn check_symbol(code: &str) -> Result<String, Fault> {
    if [20, 30].contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(code.to_ascii_uppercase());
    }
    if (4..=15).contains(&code.len())
        && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-*".contains(&byte))
    {
        return Ok(format!("{:-<15}", code.to_ascii_uppercase().replace('*', "-")));
    }
    let remedy =
        "write a MIL-STD-2525 code of up to 15 characters, such as \"SFGPEVU\", or of 20 digits";
    Err(Fault::new(format!("{code:?} is not a symbol code"), remedy).under("symbol"))
}

/// Each key names a kind. Its value is one component, or a list of tables for several.
fn read_components(
    written: &Table,
    registry: &Registry,
) -> Result<Vec<(Arc<ComponentKind>, Prototype)>, Fault> {
    let mut components = Vec::new();
    for (name, value) in written {
        let mut read = || {
            let kind = registry.component_named(name)?.check_optional()?;
            match ((kind.read)(value), value) {
                (Ok(one), _) => components.push((kind.clone(), one)),
                (Err(_), Value::Array(several)) if several.iter().all(Value::is_object) => {
                    for (index, value) in several.iter().enumerate() {
                        components.push((
                            kind.clone(),
                            (kind.read)(value).map_err(|fault| fault.under(index))?,
                        ));
                    }
                }
                (Err(_), Value::Bool(false)) => {}
                (Err(fault), _) => return Err(fault),
            }
            Ok(())
        };
        read().map_err(|fault| fault.under(name.as_str()))?;
    }
    Ok(components)
}
