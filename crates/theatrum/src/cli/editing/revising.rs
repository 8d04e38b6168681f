//! What each edit of an object does to the text.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::value::{self, Table, Value, json, same_key};
use theatrum_core::{Fault, Handle, Object, Relation};
use theatrum_data::script::{Draft, LINK_KEYS, Listing, names_in_steps};
use theatrum_geo::Height;

use super::members::{table, with_made};
use super::poses::{rounded_heading, with_members};
use super::script;
use crate::Simulation;

/// A draft of the text of a world that is at its start, and the listed object that is being edited.
pub(super) struct Revision<'a> {
    pub start: &'a Simulation,
    pub object: Object<'a>,
    listings: BTreeMap<Handle, Listing>,
    pub draft: Draft<'a>,
}

impl<'a> Revision<'a> {
    pub fn new(start: &'a Simulation, object: Object<'a>) -> Self {
        let listings = script(start).listings.iter().map(|one| (one.handle, *one)).collect();
        Self { start, object, listings, draft: Draft::of(script(start)) }
    }

    pub fn listing(&self) -> Listing {
        self.listings[&self.object.handle()]
    }

    pub fn listed(&self, objects: Vec<Object<'a>>) -> Vec<(Object<'a>, Listing)> {
        let with_listing =
            |object: Object<'a>| Some((object, *self.listings.get(&object.handle())?));
        objects.into_iter().filter_map(with_listing).collect()
    }

    /// Gives the old and new names of it, and of the members that are named after it.
    pub fn rename(&mut self, name: &str) -> Result<Vec<(String, String)>, Fault> {
        let (start, old) = (self.start, self.object.name());
        let is_named_after = |member: &Object<'_>| {
            let rest = member.name().strip_prefix(old);
            let is_numbers =
                |rest: &str| rest.split('-').skip(1).all(|part| part.parse::<u32>().is_ok());
            rest.is_some_and(|rest| rest.is_empty() || (rest.starts_with('-') && is_numbers(rest)))
        };
        let family: Vec<_> =
            with_members(self.object, start).into_iter().filter(is_named_after).collect();
        let new_name = |object: &Object<'_>| format!("{name}{}", &object.name()[old.len()..]);
        let names: BTreeMap<_, _> =
            family.iter().map(|one| (one.handle(), new_name(one))).collect();
        let renamed = |written: &str| names.get(&start.lookup(written)?.handle()).cloned();
        let uuid = self.object.identity().uuid().to_string();
        self.draft.rename_references(&[old.to_owned(), uuid], &renamed)?;
        for (object, listing) in self.listed(family.clone()) {
            let name = self.draft.literal(&names[&object.handle()])?;
            set(self.draft.keys(listing)?, "name", name);
        }
        Ok(family.iter().map(|one| (one.name().to_owned(), new_name(one))).collect())
    }

    /// What stands on it or is placed by it stays where it is.
    pub fn delete(&mut self) -> Result<(), Fault> {
        let start = self.start;
        let (mut doomed, mut gone, mut done) =
            (vec![self.object], BTreeSet::from([self.object.handle()]), 0);
        while let Some(parent) = doomed.get(done).map(|object| object.handle()) {
            let mut going: Vec<_> = start.children(parent, Relation::Echelon).collect();
            for (owned, listing) in
                self.listed(start.children(parent, Relation::Ownership).collect())
            {
                let outlives = value::entry(self.draft.keys(listing)?, "outlives_owner");
                going.extend((outlives != Some(&Value::Bool(true))).then_some(owned));
            }
            doomed.extend(going.into_iter().filter(|object| gone.insert(object.handle())));
            done += 1;
        }
        let names: Vec<_> = doomed.iter().map(|object| object.name().to_owned()).collect();
        let doomed_named =
            |name: &str| start.lookup(name).filter(|one| gone.contains(&one.handle()));
        for listing in self.draft.mentioning(&names) {
            let Some(other) = start.get(listing.handle).filter(|one| !gone.contains(&one.handle()))
            else {
                continue;
            };
            let Ok(keys) = self.draft.keys(listing) else { continue };
            if let Some(needed) = names_in_steps(keys).iter().find_map(|name| doomed_named(name)) {
                let whose = if listing.list == "trigger" { "the trigger" } else { "the plan of" };
                let cause = format!("{whose} {:?} names {:?}", other.name(), needed.name());
                return Err(Fault::new(cause, "take that step out first"));
            }
            let mut take = |key: &str| {
                let is_lost = value::entry(keys, key)
                    .and_then(Value::as_str)
                    .and_then(doomed_named)
                    .is_some();
                is_lost && value::take(keys, key).is_some()
            };
            let [owner, attached, embarked, _] = LINK_KEYS.map(|(key, _)| take(key));
            let is_adrift = take("at") || attached || embarked;
            keys.retain(|key, _| {
                !(owner && same_key(key, "outlives_owner")
                    || (attached || embarked) && same_key(key, "offset"))
            });
            if is_adrift {
                self.put_at(other, listing, other.kinematics().geodetic().at, Height::Surface)?;
            }
            if attached || embarked {
                self.face(listing, rounded_heading(other.kinematics().attitude().heading))?;
            }
        }
        self.listed(doomed).into_iter().try_for_each(|(_, listing)| self.draft.remove(listing))
    }

    /// Gives its keys before and after. A unit's members change sides with it.
    pub fn change(&mut self, changes: &Table) -> Result<(Table, Table), Fault> {
        if let Some(force) = value::entry(changes, "force") {
            for (_, listing) in
                self.listed(with_members(self.object, self.start)).into_iter().skip(1)
            {
                set(self.draft.keys(listing)?, "force", force.clone());
            }
        }
        let keys = self.draft.keys(self.listing())?;
        let before = keys.clone();
        changes.iter().for_each(|(key, value)| set(keys, key, value.clone()));
        Ok((before, keys.clone()))
    }

    /// The names of it and its members, or of only those that its template made.
    pub fn family(&self, is_whole: bool) -> Vec<String> {
        let family = if is_whole { with_members } else { with_made }(self.object, self.start);
        family.iter().map(|object| object.name().to_owned()).collect()
    }
}

/// Replaces a key's value, however the key is spelled. A null removes it.
pub(super) fn set(keys: &mut Table, key: &str, new: Value) {
    match keys.iter_mut().find(|(written, _)| same_key(written, key)) {
        _ if new.is_null() => drop(value::take(keys, key)),
        Some((_, old)) => *old = new,
        None => keys.extend(table(json!({ key: new }))),
    }
}
