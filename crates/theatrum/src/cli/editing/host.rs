//! What the server asks of the editor.

use theatrum_core::{Command, Fault, Handle, Object, ObjectKind};
use theatrum_data::script::Draft;
use theatrum_geo::Height;
use theatrum_server::{Edit, Entry, Outcome, Refusal, Renewal, Status};

use super::history::{Effects, Step};
use super::poses::Goal;
use super::{Editor, members, named, script};

impl Editor {
    pub fn command(&mut self, command: Command) -> Result<Option<Handle>, Fault> {
        let disturbs = !command.is_for_the_clock();
        let object = self.simulation.apply(command)?;
        self.is_disturbed |= disturbs;
        Ok(object)
    }

    pub fn edit(&mut self, edit: Edit) -> Result<Outcome, Refusal> {
        self.builder.as_ref().map_err(Fault::clone)?;
        // Nothing may stand in the way of a save, not even a file that the text names having gone.
        if let Edit::Save { file, overwrite } = &edit {
            let (text, inputs) =
                (script(self.start()).text.clone(), self.start().input_files.clone());
            self.disk.save(&text, file.as_deref(), *overwrite, &inputs)?;
            return Ok(Outcome::default());
        }
        if !matches!(edit, Edit::Restart { .. }) {
            self.prepare()?;
        }
        Ok(self.carry_out(edit)?)
    }

    pub fn status(&self) -> Status {
        let folder = &self.disk.folder;
        Status {
            read_only: self.builder.as_ref().err().map(|fault| fault.cause().to_owned()),
            file: self.disk.file_name(),
            folder: folder.canonicalize().as_ref().unwrap_or(folder).display().to_string(),
            is_unsaved: self.is_unsaved(),
            is_for_editing: self.is_for_editing,
            has_ended: self.has_ended,
            undo: self.history.undo.back().map(|step| step.label.clone()),
            redo: self.history.redo.back().map(|step| step.label.clone()),
            revision: self.revision,
            duration: self.start().duration(),
        }
    }

    pub fn text(&self) -> Result<String, Fault> {
        self.builder.as_ref().map_err(Fault::clone)?;
        Ok(script(self.start()).text.to_string())
    }

    pub fn entry(&self, object: &str) -> Result<Entry, Fault> {
        let object = self.simulation.find(object)?;
        let Some(listing) = self.listing(object) else {
            return Ok(Entry { origin: self.origin_of_unlisted(object), ..Entry::default() });
        };
        let mut draft = Draft::of(script(self.start()));
        let (keys, text) = (draft.keys(listing)?.clone(), draft.text_of(listing)?.to_owned());
        Ok(Entry { origin: "listed", list: Some(listing.list), keys, text: Some(text) })
    }

    fn carry_out(&mut self, edit: Edit) -> Result<Outcome, Fault> {
        match edit {
            Edit::Add { list, keys } => self.add(&list, keys),
            Edit::Move { to: None, heading: None, altitude: None, .. } => {
                Err(Fault::missing("to", "give `to`, `heading` or `altitude`"))
            }
            Edit::Move { object, to, heading, altitude } => {
                let height = altitude.map(|metres| Height::AboveSea(metres.0));
                let goal = Goal {
                    at: to.map(|to| to.lat_lon(self.simulation.surface().centre())),
                    height: height.or(to.map(|to| to.height())).unwrap_or_default(),
                    heading: heading.map(|heading| heading.0),
                };
                self.relocate(&self.name_of(&object)?, goal)
            }
            Edit::Reshape { object, point, to, insert } => {
                let name = &*self.name_of(&object)?;
                let (text, ()) =
                    self.revise(name, |revision| revision.reshape(point, to, insert))?;
                self.record(
                    format!("reshape {name}"),
                    (text, Effects::default()),
                    (Some(name), Some(name)),
                )
            }
            Edit::Rename { object, name } => self.rename(&self.name_of(&object)?, name.trim()),
            Edit::Delete { object } => self.delete(&self.name_of(&object)?),
            Edit::Change { object: Some(object), keys } => {
                self.change(&self.name_of(&object)?, &keys)
            }
            Edit::Change { object: None, keys } => self.change_settings(&keys),
            Edit::Rewrite { object: Some(object), text } => {
                self.rewrite(&self.name_of(&object)?, &text)
            }
            Edit::Rewrite { object: None, text } => {
                self.start_over("change the scenario's text", text)
            }
            Edit::Import { file } => self.import(&file),
            Edit::Undo => self.retrace(true),
            Edit::Redo => self.retrace(false),
            Edit::Restart { paused } => {
                let new = self.load(script(self.start()).text.clone())?;
                let notes = self.restart_with(new, paused).into_iter().collect();
                Ok(Outcome { object: None, notes, renewal: Some(Renewal::Restarted) })
            }
            Edit::Save { .. } => unreachable!("a save has returned"),
        }
    }

    fn retrace(&mut self, is_undo: bool) -> Result<Outcome, Fault> {
        let (steps, verb) =
            if is_undo { (&self.history.undo, "undo") } else { (&self.history.redo, "redo") };
        let step = steps.back().cloned();
        let step = step.ok_or_else(|| {
            Fault::new(format!("there is nothing to {verb}"), "make an edit first")
        })?;
        let old = script(self.start()).text.clone();
        let text = step.apply_to(&old);
        let mut back = Step::between(&text, &old, step.label, Effects::default());
        let renamed = step.effects.renames.first().map(|(name, _)| name.clone());
        let mut outcome;
        (outcome, back.effects) = self.commit(text.into(), step.effects)?;
        outcome.object = step
            .subject
            .as_ref()
            .and_then(|name| named(&self.simulation, name))
            .map(Object::handle);
        back.subject = renamed.or(step.subject);

        let (undo, redo) = (&mut self.history.undo, &mut self.history.redo);
        let (from, to) = if is_undo { (undo, redo) } else { (redo, undo) };
        from.pop_back();
        to.push_back(back);
        Ok(outcome)
    }

    fn origin_of_unlisted(&self, object: Object<'_>) -> &'static str {
        let start = self.start();
        let twin = named(start, object.name());
        let mut makers = std::iter::successors(twin, |member| members::maker(*member, start));
        let is_listed = |unit: Object<'_>| {
            start.script.iter().any(|text| text.listing(unit.handle()).is_some())
        };
        match object.kind() {
            _ if object.identity().is_remote() => "remote",
            ObjectKind::Entity | ObjectKind::Unit if makers.any(is_listed) => "member",
            ObjectKind::Static => "ground",
            _ => "run",
        }
    }
}
