//! Predicates as data.

use serde::{Deserialize, Serialize};

use super::Predicate;
use super::predicate::Node;
use crate::value::{self, Value, json, same_key};
use crate::{Fault, Force};

impl Predicate {
    fn read(written: &Value) -> Result<Self, Fault> {
        let (name, settings) = match written {
            Value::String(name) => Some((name, &Value::Null)),
            Value::Object(table) if table.len() == 1 => table.iter().next(),
            _ => None,
        }
        .ok_or_else(|| {
            let remedy = "write a name such as \"destroyed\", or a table with one key, such as { all = […] }";
            Fault::new("this is not a predicate", remedy)
        })?;
        Self::read_named(name, settings).map_err(|fault| fault.under(name.as_str()))
    }

    fn read_named(name: &str, settings: &Value) -> Result<Self, Fault> {
        let is = |known| same_key(name, known);
        let bare = |predicate: Self| value::read(settings).map(|()| predicate);
        let several = || {
            let written: Vec<Value> = value::read(settings)?;
            let read = |(index, written): (usize, _)| {
                Self::read(written).map_err(|fault| fault.under(index))
            };
            written.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()
        };
        match () {
            () if is("destroyed") => bare(Self::destroyed()),
            () if is("embarked") => bare(Self::embarked()),
            () if is("echelon-changed") => bare(Self::echelon_changed()),
            () if is("type") => value::read(settings).map(Self::of_type),
            () if is("force") && settings.is_string() => {
                value::read(settings).map(|force| Self::force([force]))
            }
            () if is("force") => value::read::<Vec<Force>>(settings).map(Self::force),
            () if is("embarked_on") => {
                value::read(settings).map(|carrier| Self::of(Node::Embarked(Some(carrier))))
            }
            () if is("not") => Self::read(settings).map(|predicate| !predicate),
            () if is("all") => several().map(Self::all),
            () if is("any") => several().map(Self::any),
            () => Ok(Self::of(Node::Named(name.to_owned(), settings.clone()))),
        }
    }

    pub(super) fn to_written(&self) -> Value {
        let (name, settings) = match &self.node {
            Node::Destroyed => ("destroyed", Value::Null),
            Node::Embarked(None) => ("embarked", Value::Null),
            Node::EchelonChanged => ("echelon-changed", Value::Null),
            Node::Type(pattern) => ("type", json!(pattern)),
            Node::Force(forces) => ("force", json!(forces)),
            Node::Embarked(Some(carrier)) => ("embarked_on", json!(carrier)),
            Node::All(predicates) => ("all", json!(predicates)),
            Node::Any(predicates) => ("any", json!(predicates)),
            Node::Named(name, settings) => (name.as_str(), settings.clone()),
            Node::Own(test) => (test.name(), test.settings()),
        };
        if matches!(self.node, Node::Named(..) | Node::Own(_)) {
            crate::saved::note_kind("predicate", name);
        }
        let written = if settings.is_null() { json!(name) } else { json!({ name: settings }) };
        if self.negated { json!({ "not": written }) } else { written }
    }
}

impl Serialize for Predicate {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_written().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Predicate {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(&Value::deserialize(deserializer)?).map_err(Fault::into_serde)
    }
}
