//! Taking a file in: as objects, or as the terrain.

use std::path::{Component, Path};

use theatrum_core::value::{self, Value, json};
use theatrum_core::{Fault, Object};
use theatrum_data::import::{Import, local_noon};
use theatrum_data::script::{Draft, position_at};
use theatrum_geo::{ElevationFiles, Height, Terrain};
use theatrum_server::Outcome;

use super::history::Effects;
use super::members::table;
use super::revising::set;
use super::{Editor, first_of, script};
use crate::cli::import::open_terrain;

impl Editor {
    pub(super) fn import(&mut self, file: &str) -> Result<Outcome, Fault> {
        let path = self.simulation.folder.join(file);
        if !Path::new(file).components().all(|part| matches!(part, Component::Normal(_)))
            || !path.is_file()
        {
            let cause = format!("{file:?} is not a file within the scenario's folder");
            return Err(Fault::new(cause, "upload it first, and give the path that comes back"));
        }
        if ElevationFiles::recognises(&path) {
            return self.take_terrain(file, &path);
        }
        let with_names = self.start_with_names()?;
        let start = with_names.as_ref().unwrap_or(self.start());
        let names = self.simulation.objects().chain(start.objects()).map(Object::name);
        let import = Import::read_beside(std::slice::from_ref(&path), names);
        let import = import.map_err(|faults| first_of(&faults))?;
        let objects = import.objects().map_err(|faults| first_of(&faults))?;
        let name_in = |keys| value::entry(keys, "name").and_then(Value::as_str).map(str::to_owned);
        let first = objects.first().and_then(|(_, keys)| name_in(keys)).ok_or_else(|| {
            let cause = format!("{file:?} holds no waypoints, routes, areas, units or entities");
            Fault::new(cause, "`theatrum inspect` says what it does hold")
        })?;

        let mut draft = Draft::of(script(start));
        for (list, mut keys) in objects {
            for text in keys.values_mut() {
                if let Value::String(plain) = text {
                    *text = draft.literal(plain)?;
                }
            }
            draft.add(list, keys)?;
        }
        let revised = (draft.finish(), Effects::default());
        let mut outcome = self.record(format!("import {file}"), revised, (None, Some(&first)))?;
        let account = [import.account()].into_iter().chain(import.warnings());
        let short = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        outcome
            .notes
            .splice(..0, account.map(|line| line.replace(&*path.to_string_lossy(), &short)));
        Ok(outcome)
    }

    /// A file joins any others. In place of other ground, it takes the theater's buildings away too.
    fn take_terrain(&mut self, file: &str, path: &Path) -> Result<Outcome, Fault> {
        let heights = open_terrain(&[path.to_owned()]).map_err(|fault| first_of(&fault.into()))?;
        let (mut draft, centre) =
            (Draft::of(script(self.start())), self.start().surface().centre());
        let old = value::entry(draft.top("terrain")?, "terrain").and_then(Value::as_object);
        let mut terrain = old.cloned().unwrap_or_default();
        let mut files = match value::entry(&terrain, "files") {
            Some(Value::Array(files)) => files.clone(),
            one => one.into_iter().cloned().collect(),
        };
        // Positions in metres are measured from the centre, so it stays if it is still on the ground.
        let keeps_centre = !files.is_empty() || heights.height(centre).is_some();
        if files.is_empty() {
            let kept: &[&str] =
                if keeps_centre { &["centre", "center", "water_level"] } else { &[] };
            terrain.retain(|key, _| kept.iter().any(|kept| value::same_key(key, kept)));
            set(draft.top("theater")?, "theater", Value::Null);
        }
        let has_centre =
            ["centre", "center"].iter().any(|key| value::entry(&terrain, key).is_some());
        let file = draft.literal(file)?;
        if !files.contains(&file) {
            files.push(file);
            if keeps_centre && !has_centre {
                terrain.extend(table(json!({ "centre": position_at(centre, Height::Surface) })));
            }
        }
        set(&mut terrain, "files", files.into());
        set(draft.top("terrain")?, "terrain", terrain.into());

        let top = draft.top("start")?;
        let is_at_noon = value::entry(top, "start") == Some(&local_noon(centre.lon).into());
        if let Some(bounds) = heights.bounds().filter(|_| is_at_noon && !keeps_centre) {
            set(top, "start", local_noon(bounds.centre().lon).into());
        }
        let text = draft.finish();
        self.start_over("change the terrain", text)
    }
}
