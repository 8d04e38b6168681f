//! Noting what changes, for a recorder. Its cost follows change.

use std::sync::Arc;

use super::World;
use crate::saved::page::save_rows;
use crate::saved::{Arrival, Batch, Changes, Turnover};
use crate::store::{CurrentPage, Edit};
use crate::{Fault, Handle, Input, Kinematics, Object, RowSet};

#[derive(Default)]
pub(super) struct Journal {
    pub inputs: Vec<Input>,
    pub arrived: Vec<Handle>,
    pub departed: Vec<Arc<CurrentPage>>,
    /// All but what was written.
    pub changes: Changes,
    /// For each slot, a [`bit`] for each kind of component that was written.
    written: Vec<u64>,
    /// The ids of the kinds that are never given, and of those that are given only on arrival.
    left_out: Vec<usize>,
    given_once: Vec<usize>,
}

/// Kinds that share a bit are only given more often than they need be.
fn bit(kind: usize) -> u64 {
    1 << (kind % 64)
}

impl Journal {
    #[inline]
    pub fn note_write(&mut self, object: Handle, kind: usize) {
        let slot = object.slot();
        self.written.resize(self.written.len().max(slot + 1), 0);
        self.written[slot] |= bit(kind);
    }

    pub fn note_edit(&mut self, object: Handle, edit: &Edit) {
        match (&edit.value, edit.instance) {
            (None, Some(instance)) => {
                self.changes.removed.push((object, edit.kind.name.clone(), instance))
            }
            _ => self.note_write(object, edit.kind.id),
        }
    }

    fn batches_of(&self, page: &CurrentPage) -> Result<Vec<Batch>, Fault> {
        let bits = |handle: &Handle| self.written.get(handle.slot()).copied().unwrap_or(0);
        let bits: Vec<u64> = page.handles.iter().map(bits).collect();
        let (any, mut batches) = (bits.iter().fold(0, |all, bits| all | bits), Vec::new());
        // The first column is the kinematics.
        for (column, values) in page.layout.components.iter().zip(&page.components).skip(1) {
            let kind = &column.kind;
            if any & bit(kind.id) == 0
                || self.left_out.contains(&kind.id)
                || self.given_once.contains(&kind.id)
            {
                continue;
            }
            let rows: RowSet =
                (0..page.len()).filter(|row| bits[*row] & bit(kind.id) != 0).collect();
            batches.push(Batch {
                kind: kind.name.clone(),
                instance: column.instance,
                objects: rows.map(|row| page.handles[row].birth()).collect(),
                values: save_rows(&**values, rows, ("component", &kind.name))?,
            });
        }
        Ok(batches)
    }
}

#[doc(hidden)]
impl World {
    /// Starts a journal. It never gives the components that are `left_out`, and gives those that
    /// are `given_once` only as their object arrives.
    pub fn open_journal(&mut self, left_out: &[&str], given_once: &[&str]) {
        let id = |name: &&str| Some(self.view.registry().component_named(name).ok()?.id);
        let [left_out, given_once] =
            [left_out, given_once].map(|names| names.iter().filter_map(id).collect());
        self.journal = Some(Journal { left_out, given_once, ..Journal::default() });
    }

    /// Ends it.
    pub fn close_journal(&mut self) {
        self.journal = None;
    }

    /// The commands since this was last called.
    pub fn journal_inputs(&mut self) -> Vec<Input> {
        self.journal.as_mut().map(|journal| std::mem::take(&mut journal.inputs)).unwrap_or_default()
    }

    /// The objects that have come and gone since this was last called.
    pub fn journal_turnover(&mut self) -> Result<Turnover, Fault> {
        let Some(journal) = &mut self.journal else { return Ok(Turnover::default()) };
        let departed = std::mem::take(&mut journal.departed);
        let mut gone: Vec<Object<'_>> =
            departed.iter().map(|page| Object { page, row: 0 }).collect();
        let departures =
            gone.iter().map(|object| (object.handle(), *object.kinematics())).collect();
        gone.sort_unstable_by_key(|object| object.handle());
        let last_state =
            |handle| Some(gone[gone.binary_search_by_key(&handle, |object| object.handle()).ok()?]);
        let arrived = std::mem::take(&mut journal.arrived).into_iter();
        let arrivals = arrived
            .filter_map(|handle| self.view.get(handle).or_else(|| last_state(handle)))
            .map(|object| Arrival::of(object, |kind| !journal.left_out.contains(&kind)));
        Ok(Turnover { arrivals: arrivals.collect::<Result<_, _>>()?, departures })
    }

    /// The names and components that have changed since this was last called, as they are now.
    pub fn journal_changes(&mut self) -> Result<Changes, Fault> {
        let Some(journal) = &mut self.journal else { return Ok(Changes::default()) };
        let mut changes = std::mem::take(&mut journal.changes);
        let mut pages: Vec<_> = self.view.pages().map(|page| (page, Ok(Vec::new()))).collect();
        let workers = self.workers.for_count(self.view.len());
        workers.for_each(pages.iter_mut(), |(page, batches)| *batches = journal.batches_of(page));
        for (_, batches) in pages {
            changes.written.extend(batches?);
        }
        journal.written.fill(0);
        Ok(changes)
    }

    /// Every object's kinematics, in no set order.
    pub fn all_kinematics(&self) -> Vec<(Handle, Kinematics)> {
        let mut all = Vec::with_capacity(self.view.len());
        for page in self.view.pages() {
            all.extend(page.handles.iter().copied().zip(page.kinematics().iter().copied()));
        }
        all
    }
}
