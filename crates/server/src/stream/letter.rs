//! The messages of an update. Long ones are formatted only as they are sent, so that a large run's
//! first update neither fills memory nor keeps the server from others.

use std::sync::Arc;

use axum::extract::ws::Message;
use serde::Serialize;
use theatrum_core::{Uuid, Value};

use super::census::Entry;
use super::roster::Member;
use super::traits::Traits;
use super::workings::{Row, Workings};

pub(super) enum Letter {
    Text(Value),
    Added(Vec<Arc<Member>>),
    Traits(Vec<(u32, Entry)>),
    Workings(Workings),
    Frame(Vec<u8>),
}

#[derive(Serialize)]
struct Rows<'a> {
    r#type: &'static str,
    joints: &'a [Row],
    touches: &'a [Row],
    rays: &'a [Row],
}

#[derive(Serialize)]
struct Objects<T> {
    r#type: &'static str,
    objects: Vec<T>,
}

#[derive(Serialize)]
struct KeyedTraits<'a> {
    key: u32,
    #[serde(flatten)]
    traits: Option<&'a Traits>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contacts: Option<&'a [Uuid]>,
}

impl Letter {
    pub fn into_message(self) -> Message {
        match self {
            Self::Text(message) => Message::text(message.to_string()),
            Self::Added(members) => list("added", members.iter().map(|member| member.describe())),
            Self::Traits(entries) => list(
                "traits",
                entries.iter().map(|(key, entry)| KeyedTraits {
                    key: *key,
                    traits: entry.traits.as_deref(),
                    contacts: entry.contacts.as_deref(),
                }),
            ),
            Self::Workings(Workings([joints, touches, rays])) => {
                text(&Rows { r#type: "workings", joints: &joints, touches: &touches, rays: &rays })
            }
            Self::Frame(bytes) => Message::binary(bytes),
        }
    }
}

fn list(r#type: &'static str, objects: impl Iterator<Item = impl Serialize>) -> Message {
    text(&Objects { r#type, objects: objects.collect() })
}

fn text(message: &impl Serialize) -> Message {
    Message::text(serde_json::to_string(message).expect("it is plain data"))
}
