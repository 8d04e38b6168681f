//! A short list of values by name. In data it is a table, in which `false` drops an inherited entry.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use theatrum_core::Fault;
use theatrum_core::value::{self, Table, Value};

#[derive(Debug, PartialEq)]
pub(crate) struct Named<T>(Vec<(Arc<str>, T)>);

impl<T> Named<T> {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.iter().find(|entry| *entry.0 == *name).map(|entry| &entry.1)
    }

    #[inline]
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.0.iter_mut().find(|entry| *entry.0 == *name).map(|entry| &mut entry.1)
    }

    /// A miss is a fault that suggests the nearest name.
    pub fn find(&self, sort: &str, name: &str) -> Result<&T, Fault> {
        self.get(name).ok_or_else(|| Fault::unknown(sort, name, self.iter().map(|entry| entry.0)))
    }

    #[inline]
    pub fn set(&mut self, name: &str, value: T) {
        match self.get_mut(name) {
            Some(old) => *old = value,
            None => self.0.push((name.into(), value)),
        }
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut T) -> bool) {
        self.0.retain_mut(|(name, value)| keep(name, value));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> + Clone {
        self.0.iter().map(|(name, value)| (&**name, value))
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Clone for Named<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// A component is copied in each frame that writes it, and this allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        if self.0.len() != source.0.len() {
            return *self = source.clone();
        }
        for ((name, value), (new_name, new_value)) in self.0.iter_mut().zip(&source.0) {
            if !Arc::ptr_eq(name, new_name) {
                name.clone_from(new_name);
            }
            value.clone_from(new_value);
        }
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (&**name, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Named<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table, with a name for each entry")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Named<T>, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry::<String, T>().transpose());
                let entries = entries.map(|entry| entry.map(|(name, value)| (name.into(), value)));
                entries.collect::<Result<_, _>>().map(Named)
            }
        }
        deserializer.deserialize_map(Entries(PhantomData))
    }
}

/// For `deserialize_with`: leaves out the entries that are `false`.
pub(crate) fn unless_false<'de, D, T>(deserializer: D) -> Result<Named<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let mut table = Table::deserialize(deserializer)?;
    table.retain(|_, entry| *entry != Value::Bool(false));
    value::read(&table.into()).map_err(Fault::into_serde)
}

impl<T: JsonSchema> JsonSchema for Named<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Named{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let entry = json_schema!({ "anyOf": [generator.subschema_for::<T>(), { "const": false }] });
        json_schema!({ "type": "object", "additionalProperties": entry })
    }
}
