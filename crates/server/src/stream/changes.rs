//! What one viewer knows, and the messages that bring it up to date.

use std::sync::Arc;

use theatrum_core::value::{Value, json};
use theatrum_geo::Bounds;

use super::effects::Effect;
use super::letter::Letter;
use super::roster::Member;
use super::snapshot::{Clock, Record, Snapshot};
use super::told::Told;
use super::workings::{Wanted, Workings};

/// Objects described in one message, so that a browser never has a very long one to parse.
const ADDED_AT_ONCE: usize = 2000;

#[derive(Default)]
pub(super) struct Known {
    members: Arc<Vec<Arc<Member>>>,
    /// By key.
    records: Vec<Option<Record>>,
    clock: Option<Clock>,
    last_event: u64,
    last_effect: u64,
    traits: Told,
    workings: Workings,
    /// Whether changes out of view have been held back.
    pub is_behind: bool,
}

impl Known {
    /// The messages that lead to this snapshot, of which the last is a frame, or none if nothing has
    /// changed. Objects that were and are outside `view` are left as they were.
    pub fn update(
        &mut self,
        snapshot: &Snapshot,
        view: Option<Bounds>,
        with_contacts: bool,
        wanted: Wanted,
    ) -> Vec<Letter> {
        let mut messages = self.update_members(snapshot);
        messages.extend(self.traits.update(snapshot, with_contacts));
        let workings = snapshot.workings.only(wanted);
        if workings != self.workings {
            self.workings = workings.clone();
            messages.push(Letter::Workings(workings));
        }
        let events: Vec<&Value> = snapshot
            .events
            .iter()
            .filter(|(number, _)| *number > self.last_event)
            .map(|(_, event)| &**event)
            .collect();
        if let Some((number, _)) = snapshot.events.last().filter(|_| !events.is_empty()) {
            self.last_event = *number;
            messages.push(Letter::Text(json!({ "type": "events", "events": events })));
        }
        let is_new = |effect: &&Effect| effect.number > self.last_effect && effect.is_fresh();
        let effects: Vec<Value> =
            snapshot.effects.iter().filter(is_new).map(Effect::describe).collect();
        if let Some(last) = snapshot.effects.last().filter(|_| !effects.is_empty()) {
            self.last_effect = last.number;
            messages.push(Letter::Text(json!({ "type": "effects", "effects": effects })));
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
            messages.push(Letter::Frame(frame));
        }
        messages
    }

    /// Whether changed traits are waiting for the next update.
    pub fn has_backlog(&self) -> bool {
        self.traits.backlog.is_some()
    }

    fn update_members(&mut self, snapshot: &Snapshot) -> Vec<Letter> {
        if Arc::ptr_eq(&self.members, &snapshot.members) {
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.members, snapshot.members.clone());
        let removed: Vec<u32> =
            missing(&before, &snapshot.members).map(|member| member.key).collect();
        let added: Vec<Arc<Member>> = missing(&snapshot.members, &before).cloned().collect();
        for member in &added {
            let key = member.key as usize;
            self.records.resize(self.records.len().max(key + 1), None);
            self.records[key] = None;
            self.traits.forget(key);
        }
        let removal = (!removed.is_empty()).then(|| json!({ "type": "removed", "keys": removed }));
        let additions = added.chunks(ADDED_AT_ONCE).map(|members| Letter::Added(members.to_vec()));
        removal.map(Letter::Text).into_iter().chain(additions).collect()
    }
}

/// The members of `these` that are not among `those`. Both are in the order of their handles.
fn missing<'a>(
    these: &'a [Arc<Member>],
    those: &'a [Arc<Member>],
) -> impl Iterator<Item = &'a Arc<Member>> {
    let mut those = those.iter().peekable();
    let is_missing = move |member: &&Arc<Member>| {
        while those.next_if(|other| other.handle < member.handle).is_some() {}
        !those.peek().is_some_and(|other| Arc::ptr_eq(other, member))
    };
    these.iter().filter(is_missing)
}
