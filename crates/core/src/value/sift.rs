//! Finding every fault in a table with a reader that stops at the first: each faulty value is cut
//! out, and the rest is read again.

use super::{Table, Value, same_key};
use crate::{Fault, PathStep, nearest};

/// Past this many faults under one key, such as a route's points, all of that key is cut out.
const MOST_UNDER_KEY: usize = 50;

/// Reads a table as far as it is sound.
#[derive(Default)]
pub struct Sieve {
    stand_ins: Table,
    excused: Vec<Vec<PathStep>>,
    /// Each as it was when it was made, since a cut renumbers the rest of its list.
    cuts: Vec<Vec<PathStep>>,
    faults: Vec<Fault>,
}

impl Sieve {
    /// Gives values to use for keys without which nothing else would be read.
    #[must_use]
    pub fn with_stand_ins(self, stand_ins: Table) -> Self {
        Self { stand_ins, ..self }
    }

    /// Takes these places as already cut out, so that what follows from their loss is no fault.
    #[must_use]
    pub fn excusing(self, excused: Vec<Vec<PathStep>>) -> Self {
        Self { excused, ..self }
    }

    /// What `read` makes of the table without its faulty values, if anything.
    pub fn sift<T>(
        &mut self,
        written: &Table,
        mut read: impl FnMut(&Table) -> Result<T, Fault>,
    ) -> Option<T> {
        let mut fault = match read(written) {
            Ok(sound) => return Some(sound),
            Err(fault) => fault,
        };
        let mut rest = Value::Object(written.clone());
        loop {
            let original = self.as_written(fault.path());
            if !self.follows_from_a_cut(&fault, &original) {
                self.faults.push(fault.clone().at(original));
            }
            self.cut(&mut rest, &fault)?;
            match read(rest.as_object()?) {
                Ok(sound) => return Some(sound),
                Err(next) => fault = next,
            }
        }
    }

    /// The places that were cut out or excused.
    pub fn losses(&self) -> &[Vec<PathStep>] {
        &self.excused
    }

    /// The faults, with the paths that they have in the table as it was written.
    pub fn into_faults(self) -> Vec<Fault> {
        self.faults
    }

    fn as_written(&self, path: &[PathStep]) -> Vec<PathStep> {
        let mut path = path.to_vec();
        for cut in self.cuts.iter().rev() {
            if let Some((PathStep::Index(gone), list)) = cut.split_last()
                && PathStep::leads_through(&path, list)
                && let Some(PathStep::Index(index)) = path.get_mut(list.len())
                && *index >= *gone
            {
                *index += 1;
            }
        }
        path
    }

    fn follows_from_a_cut(&self, fault: &Fault, path: &[PathStep]) -> bool {
        let follows = |lost: &Vec<PathStep>| match (fault.missing_key(), lost.get(path.len())) {
            _ if PathStep::leads_through(path, lost) => true,
            _ if !PathStep::leads_through(lost, path) => false,
            // The key was cut out, or was there under a wrong spelling.
            (Some(missing), Some(PathStep::Key(key))) => nearest(key, [missing]).is_some(),
            _ => !path.is_empty(),
        };
        self.excused.iter().any(follows)
    }

    /// Cuts out the faulty value, or the last on the way to it that the table has.
    fn cut(&mut self, rest: &mut Value, fault: &Fault) -> Option<()> {
        let mut path = path_within(rest, fault.path());
        let under_key = |cut: &&Vec<PathStep>| cut.first() == path.first();
        if self.cuts.iter().filter(under_key).count() >= MOST_UNDER_KEY {
            path.truncate(1);
        }
        let Some((last, above)) = path.split_last() else {
            let key = fault.missing_key().or(match fault.path() {
                [PathStep::Key(key)] => Some(key),
                _ => None,
            })?;
            self.excused.push(vec![key.into()]);
            return self.stand_in(rest, key);
        };
        let holder = above.iter().try_fold(&mut *rest, |value, step| match step {
            PathStep::Key(key) => value.get_mut(key),
            PathStep::Index(index) => value.get_mut(index),
        })?;
        match last {
            PathStep::Key(key) => holder.as_object_mut()?.shift_remove(key)?,
            PathStep::Index(index) => holder.as_array_mut()?.remove(*index),
        };
        if let [PathStep::Key(key)] = &path[..] {
            self.stand_in(rest, key);
        }
        self.excused.push(self.as_written(&path));
        self.cuts.push(path);
        Some(())
    }

    fn stand_in(&mut self, rest: &mut Value, key: &str) -> Option<()> {
        rest[key] = super::take(&mut self.stand_ins, key)?;
        Some(())
    }
}

/// As much of a path as the value has, with its keys as they are spelled there.
fn path_within(mut value: &Value, path: &[PathStep]) -> Vec<PathStep> {
    let mut found = Vec::new();
    for (depth, step) in path.iter().enumerate() {
        let next = match (step, value) {
            (PathStep::Index(index), Value::Array(items)) => {
                items.get(*index).map(|item| (step.clone(), item))
            }
            (PathStep::Key(name), Value::Object(table)) => {
                let exact = table.iter().find(|(key, _)| same_key(key, name));
                // A quoted key such as "sensors.eyes.range" stands for several steps.
                let is_dotted = |key: &str| {
                    let steps: Vec<PathStep> = key.split('.').map(PathStep::from).collect();
                    PathStep::leads_through(&steps, &path[depth..])
                        || (steps.len() > 1 && PathStep::leads_through(&path[depth..], &steps))
                };
                let dotted = || table.iter().find(|(key, _)| is_dotted(key));
                exact.or_else(dotted).map(|(key, item)| (key.as_str().into(), item))
            }
            _ => None,
        };
        let Some((step, item)) = next else { break };
        found.push(step);
        value = item;
    }
    found
}
