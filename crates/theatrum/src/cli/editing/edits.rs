//! Turning each edit into a new text, and its effects on a run.

use theatrum_core::value::{self, Table, same_key};
use theatrum_core::{Command, Fault, Object, ObjectKind, Shape};
use theatrum_data::script::{Draft, LINK_KEYS};
use theatrum_server::Outcome;

use super::history::{Effects, Step};
use super::poses::{Goal, Motion, Pose};
use super::revising::{Revision, set};
use super::{Editor, members, named, script};
use crate::Simulation;

const LISTS: [&str; 5] = ["entity", "unit", "waypoint", "route", "area"];
const RUN_ONLY: &str = "It was made during the run, so the scenario is as it was.";

impl Editor {
    /// `subjects` are the names of the object concerned, before and after.
    pub(super) fn record(
        &mut self,
        label: String,
        (text, effects): (String, Effects),
        (was, is): (Option<&str>, Option<&str>),
    ) -> Result<Outcome, Fault> {
        let old = script(self.start()).text.clone();
        let mut outcome = Outcome::default();
        if *old != text || (!effects.poses.is_empty() && !self.is_as_loaded()) {
            let mut step = Step::between(&text, &old, label, Effects::default());
            (outcome, step.effects) = self.commit(text.into(), effects)?;
            step.subject = was.map(str::to_owned);
            self.history.record(step);
        }
        outcome.object = is.and_then(|name| named(&self.simulation, name)).map(Object::handle);
        Ok(outcome)
    }

    /// The start with every object named, if a run under way needs that to keep track of them.
    pub(super) fn start_with_names(&self) -> Result<Option<Simulation>, Fault> {
        if self.is_as_loaded() {
            return Ok(None);
        }
        members::name_the_nameless(self.start())?.map(|text| self.load(text.into())).transpose()
    }

    /// Edits the object of this name. One that a template made is written into the text first.
    pub(super) fn revise<T>(
        &self,
        name: &str,
        work: impl FnOnce(&mut Revision<'_>) -> Result<T, Fault>,
    ) -> Result<(String, T), Fault> {
        let mut written_out = self.start_with_names()?;
        loop {
            let start = written_out.as_ref().unwrap_or(self.start());
            let object = named(start, name).ok_or_else(|| made_in_run(name))?;
            if script(start).listing(object.handle()).is_some() {
                let mut revision = Revision::new(start, object);
                let found = work(&mut revision)?;
                return Ok((revision.draft.finish(), found));
            }
            written_out = Some(self.load(members::write_out(object, start)?.into())?);
        }
    }

    /// The name of the local object that a user means.
    pub(super) fn name_of(&self, object: &str) -> Result<String, Fault> {
        // One that the run has removed is still in the text.
        let found =
            self.simulation.find(object).or_else(|fault| self.start().lookup(object).ok_or(fault));
        let found = found.map_err(|fault| fault.under("object"))?;
        if found.identity().is_remote() {
            let cause = format!("{:?} belongs to another simulator", found.name());
            return Err(Fault::new(cause, "change it there"));
        }
        Ok(found.name().to_owned())
    }

    fn is_of_run_only(&self, name: &str) -> bool {
        named(self.start(), name).is_none()
    }

    fn command_run_only(&mut self, commands: Vec<Command>, name: &str) -> Result<Outcome, Fault> {
        for command in commands.into_iter().chain([Command::Settle]) {
            self.simulation.apply(command)?;
        }
        let object = named(&self.simulation, name).map(Object::handle);
        Ok(Outcome { object, notes: vec![RUN_ONLY.to_owned()], renewal: None })
    }

    fn holder_of(&self, name: &str) -> Option<&str> {
        let holders = [&self.simulation, self.start()].map(|world| world.by_name(name));
        let mut names = holders.into_iter().flatten().map(Object::name);
        names.find(|held| held.to_lowercase() == name.to_lowercase())
    }

    fn check_name(&self, name: &str, own: &str) -> Result<(), Fault> {
        match self.holder_of(name) {
            _ if name.is_empty() || name.contains(char::is_control) => {
                Err(Fault::new("a name cannot be blank, or have a line break", "write another"))
            }
            Some(held) if held != own => {
                Err(Fault::new(format!("there is a {held:?} already"), "choose another name"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn add(&mut self, list: &str, mut keys: Table) -> Result<Outcome, Fault> {
        let known = LISTS.into_iter().find(|known| same_key(known, list));
        let list = known.ok_or_else(|| Fault::unknown("list", list, LISTS).under("list"))?;
        let name = match value::optional::<&str>(&keys, "name")? {
            Some(name) => name.trim().to_owned(),
            None => self.free_name(value::optional(&keys, "type")?.unwrap_or(list), list),
        };
        self.check_name(&name, "")?;
        value::take(&mut keys, "name");
        let with_names = self.start_with_names()?;
        let mut draft = Draft::of(script(with_names.as_ref().unwrap_or(self.start())));
        keys.shift_insert(0, "name".into(), draft.literal(&name)?);
        draft.add(list, keys)?;
        let text = draft.finish();
        self.record(format!("add {name}"), (text, Effects::default()), (None, Some(&name)))
    }

    /// Such as "Tank platoon 2".
    fn free_name(&self, definition: &str, list: &str) -> String {
        let last = definition.rsplit([':', '.']).next().unwrap_or_default();
        let is_telling = last.starts_with(char::is_alphabetic) && last != "generic";
        let words = if is_telling { last } else { list }.replace(['-', '_'], " ");
        let (first, rest) = words.split_at(words.ceil_char_boundary(1));
        let mut names = (1..).map(|number| format!("{}{rest} {number}", first.to_uppercase()));
        names.find(|name| self.holder_of(name).is_none()).expect("the numbers do not end")
    }

    pub(super) fn relocate(&mut self, name: &str, goal: Goal) -> Result<Outcome, Fault> {
        let live = &self.simulation;
        let is_shape = |object: &Object<'_>| {
            object.kind() != ObjectKind::Static && object.get::<Shape>().is_some()
        };
        let is_listed = !self.is_of_run_only(name);
        let moved = named(live, name).filter(|object| !(is_listed && is_shape(object)));
        let poses = moved
            .map(|object| Motion::of(object, goal, live).poses(object, live))
            .unwrap_or_default();
        if !is_listed {
            let place = |(name, pose): (String, Option<Pose>)| {
                pose.map(|pose| Command::place_facing(&name, pose.at, pose.heading))
            };
            return self.command_run_only(poses.into_iter().filter_map(place).collect(), name);
        }
        let (text, ()) = self.revise(name, |revision| revision.relocate(goal))?;
        let verb = if goal.at.is_none() && goal.heading.is_some() { "turn" } else { "move" };
        let effects = Effects { poses, ..Effects::default() };
        self.record(format!("{verb} {name}"), (text, effects), (Some(name), Some(name)))
    }

    pub(super) fn rename(&mut self, old: &str, new: &str) -> Result<Outcome, Fault> {
        self.check_name(new, old)?;
        if self.is_of_run_only(old) {
            return self.command_run_only(vec![Command::rename(old, new)], new);
        }
        let (text, renames) = self.revise(old, |revision| revision.rename(new))?;
        renames.iter().try_for_each(|(old, new)| self.check_name(new, old))?;
        let effects = Effects { renames, ..Effects::default() };
        self.record(format!("rename {old} to {new}"), (text, effects), (Some(old), Some(new)))
    }

    pub(super) fn delete(&mut self, name: &str) -> Result<Outcome, Fault> {
        if let Some(object) = named(&self.simulation, name).filter(|_| self.is_of_run_only(name)) {
            let all = super::poses::with_members(object, &self.simulation).into_iter();
            let local = all.filter(|object| !object.identity().is_remote());
            return self.command_run_only(local.map(Command::remove).collect(), name);
        }
        let (text, ()) = self.revise(name, |revision| revision.delete())?;
        self.record(format!("delete {name}"), (text, Effects::default()), (Some(name), None))
    }

    pub(super) fn change(&mut self, name: &str, keys: &Table) -> Result<Outcome, Fault> {
        if value::entry(keys, "name").is_some() {
            let remedy = "use `rename`, which also changes the plans that name it";
            return Err(Fault::new("`change` does not rename", remedy).under("name").under("keys"));
        }
        let changes_sides = value::entry(keys, "force").is_some();
        let revised = self.revise(name, |revision| {
            let (before, after) = revision.change(keys)?;
            Ok(effects_of((&before, &after), revision, changes_sides))
        })?;
        let what = keys.keys().map(String::as_str).collect::<Vec<_>>().join(" and ");
        self.record(format!("change the {what} of {name}"), revised, (Some(name), Some(name)))
    }

    pub(super) fn rewrite(&mut self, name: &str, text: &str) -> Result<Outcome, Fault> {
        let (_, (text, effects, new_name)) = self.revise(name, |revision| {
            let listing = revision.listing();
            let before = revision.draft.keys(listing)?.clone();
            let (text, after) = revision.draft.with_text_of(listing, text)?;
            let new_name = value::optional::<String>(&after, "name")?;
            Ok((text, effects_of((&before, &after), revision, false), new_name))
        })?;
        let new_name = new_name.unwrap_or_else(|| name.to_owned());
        self.check_name(&new_name, name)?;
        self.record(
            format!("change the text of {name}"),
            (text, effects),
            (Some(name), Some(&new_name)),
        )
    }

    pub(super) fn change_settings(&mut self, keys: &Table) -> Result<Outcome, Fault> {
        let mut draft = Draft::of(script(self.start()));
        for (key, value) in keys {
            if LISTS.iter().chain(&["trigger", "objective"]).any(|list| same_key(list, key)) {
                let cause = format!("{key:?} is a list of objects, and no setting");
                return Err(Fault::new(cause, "use `add`, or name an `object`").under("keys"));
            }
            set(draft.top(key)?, key, value.clone());
        }
        let text = draft.finish();
        self.start_over("change the scenario's settings", text)
    }

    /// An edit that a run under way cannot follow.
    pub(super) fn start_over(&mut self, label: &str, text: String) -> Result<Outcome, Fault> {
        let effects = Effects { restarts: true, ..Effects::default() };
        self.record(label.to_owned(), (text, effects), (None, None))
    }
}

/// What a change of an object's keys asks of a run. Links and shapes are found by comparing.
fn effects_of(
    (before, after): (&Table, &Table),
    revision: &Revision<'_>,
    changes_sides: bool,
) -> Effects {
    let is_changed = |key: &&String| value::entry(before, key) != value::entry(after, key);
    let changed: Vec<_> = before.keys().chain(after.keys()).filter(is_changed).collect();
    let is_one_of = |key: &str, keys: &[&str]| keys.iter().any(|known| same_key(known, key));
    let any_of = |keys: &[&str]| changed.iter().any(|key| is_one_of(key, keys));
    let is_followed = |key: &&String| {
        is_one_of(key, &["plan", "at", "heading", "points", "holes", "file", "feature"])
            || is_one_of(key, &LINK_KEYS.map(|(key, _)| key))
    };
    let (family, mut effects) = (revision.family(changes_sides), Effects::default());
    if any_of(&["at", "heading"]) && ["entity", "unit"].contains(&revision.listing().list) {
        effects.poses = revision.family(false).into_iter().map(|name| (name, None)).collect();
    }
    if !changed.iter().all(is_followed) {
        effects.remade = family;
    } else if any_of(&["plan"]) {
        effects.replanned = family[..1].to_vec();
    }
    effects
}

fn made_in_run(name: &str) -> Fault {
    let cause = format!("{name:?} was made during the run, and is not in the scenario");
    Fault::new(cause, "give it orders, or change the step that creates it")
}

pub(super) fn not_listed(object: Object<'_>) -> Fault {
    let name = object.name();
    if object.kind() == ObjectKind::Static {
        let cause = format!("{name:?} is part of an objective, which is laid out as a whole");
        Fault::new(cause, "change the [[objective]] in its theater, or in the scenario's text")
    } else {
        let cause = format!("{name:?} is made by another object's definition");
        Fault::new(cause, "change that object")
    }
}
