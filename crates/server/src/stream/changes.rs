//! What one viewer knows, and the messages that bring it up to date.

use std::sync::Arc;

use axum::extract::ws::Message;
use theatrum_core::value::{Value, json};
use theatrum_geo::Bounds;

use super::roster::Member;
use super::snapshot::{Clock, Record, Snapshot};

/// Objects described in one message, so that a browser never has a very long one to parse.
const ADDED_AT_ONCE: usize = 2000;

#[derive(Default)]
pub(super) struct Known {
    members: Arc<Vec<Arc<Member>>>,
    /// By key.
    records: Vec<Option<Record>>,
    clock: Option<Clock>,
    last_event: u64,
    /// Whether changes out of view have been held back.
    pub is_behind: bool,
}

impl Known {
    /// The messages that lead to this snapshot, of which the last is a frame, or none if nothing has
    /// changed. Objects that were and are outside `view` are left as they were.
    pub fn update(&mut self, snapshot: &Snapshot, view: Option<Bounds>) -> Vec<Message> {
        let mut messages = self.update_members(snapshot);
        let events: Vec<&Value> = snapshot
            .events
            .iter()
            .filter(|(number, _)| *number > self.last_event)
            .map(|(_, event)| &**event)
            .collect();
        if let Some((number, _)) = snapshot.events.last().filter(|_| !events.is_empty()) {
            self.last_event = *number;
            messages.push(text(&json!({ "type": "events", "events": events })));
        }

        self.is_behind = false;
        let in_view = |record: &Record| view.is_none_or(|view| view.contains(record.place()));
        let mut changed = Vec::new();
        for (member, record) in snapshot.members.iter().zip(snapshot.records()) {
            match &mut self.records[member.key as usize] {
                Some(known) if known == record => {}
                Some(known) if !in_view(known) && !in_view(record) => self.is_behind = true,
                known => changed.push(known.insert(*record).0),
            }
        }
        if self.clock.replace(snapshot.clock) != Some(snapshot.clock)
            || !changed.is_empty()
            || !messages.is_empty()
        {
            let mut frame = snapshot.clock.header(changed.len());
            frame.extend(changed.as_flattened());
            messages.push(Message::binary(frame));
        }
        messages
    }

    fn update_members(&mut self, snapshot: &Snapshot) -> Vec<Message> {
        if Arc::ptr_eq(&self.members, &snapshot.members) {
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.members, snapshot.members.clone());
        let removed: Vec<u32> =
            missing(&before, &snapshot.members).map(|member| member.key).collect();
        let added: Vec<&Member> = missing(&snapshot.members, &before).collect();
        for member in &added {
            let key = member.key as usize;
            self.records.resize(self.records.len().max(key + 1), None);
            self.records[key] = None;
        }
        let removal = (!removed.is_empty()).then(|| json!({ "type": "removed", "keys": removed }));
        let describe = |members: &[&Member]| json!({ "type": "added", "objects": members.iter().map(|member| member.describe()).collect::<Value>() });
        removal
            .into_iter()
            .chain(added.chunks(ADDED_AT_ONCE).map(describe))
            .map(|message| text(&message))
            .collect()
    }
}

/// The members of `these` that are not among `those`. Both are in the order of their handles.
fn missing<'a>(
    these: &'a [Arc<Member>],
    those: &'a [Arc<Member>],
) -> impl Iterator<Item = &'a Member> {
    let mut those = those.iter().peekable();
    let is_missing = move |member: &&Arc<Member>| {
        while those.next_if(|other| other.handle < member.handle).is_some() {}
        !those.peek().is_some_and(|other| Arc::ptr_eq(other, member))
    };
    these.iter().filter(is_missing).map(|member| &**member)
}

fn text(message: &Value) -> Message {
    Message::text(message.to_string())
}
