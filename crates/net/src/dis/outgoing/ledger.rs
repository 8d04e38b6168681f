//! What is kept for each object, in the order of the world's rows, so that a frame reads both straight through.

use theatrum_core::{Handle, Object, Outgoing, Rows};

use super::{Sent, Watch};

/// The entries for one page.
#[derive(Default)]
pub(super) struct Leaf {
    /// Nobody, where an object has been withdrawn.
    objects: Vec<Handle>,
    pub watches: Vec<Watch>,
    pub sent: Vec<Sent>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Home {
    table: u32,
    page: u16,
    row: u16,
}

#[derive(Default)]
pub(super) struct Ledger {
    /// By table and page.
    leaves: Vec<Vec<Leaf>>,
    /// By slot. One is right only if the entry there names the object.
    homes: Vec<Home>,
    /// The world's, while every row is known to have its entry.
    arrangement: Option<u64>,
}

impl Leaf {
    fn take(&mut self, row: usize) -> (Watch, Sent) {
        self.objects[row] = Handle::NOBODY;
        (std::mem::take(&mut self.watches[row]), std::mem::take(&mut self.sent[row]))
    }

    fn fit(&mut self, rows: usize) {
        self.objects.resize(rows, Handle::NOBODY);
        self.watches.resize(rows, Watch::default());
        self.sent.resize_with(rows, Sent::default);
    }
}

impl Ledger {
    fn find(&mut self, object: Object<'_>) -> Option<(&mut Leaf, usize)> {
        let Home { table, page, row } = *self.homes.get(object.handle().slot())?;
        let leaf = self.leaves.get_mut(table as usize)?.get_mut(usize::from(page))?;
        (leaf.objects.get(usize::from(row)) == Some(&object.handle())).then_some((leaf, row.into()))
    }

    pub fn entry(&mut self, object: Object<'_>) -> Option<(&mut Watch, &mut Sent)> {
        self.find(object).map(|(leaf, row)| (&mut leaf.watches[row], &mut leaf.sent[row]))
    }

    pub fn remove(&mut self, object: Object<'_>) -> Option<(Watch, Sent)> {
        self.arrangement = None;
        self.find(object).map(|(leaf, row)| leaf.take(row))
    }

    pub fn entries(&mut self) -> impl Iterator<Item = (&mut Watch, &mut Sent)> {
        self.leaves
            .iter_mut()
            .flatten()
            .flat_map(|leaf| leaf.watches.iter_mut().zip(&mut leaf.sent))
    }

    /// Each leaf with its page, as of the last [`follow`](Self::follow).
    pub fn pages<'a>(
        &mut self,
        frame: &'a Outgoing<'_>,
    ) -> impl Iterator<Item = (&mut Leaf, Rows<'a>)> {
        self.leaves.iter_mut().flatten().zip(frame.tables().flatten())
    }

    /// Moves entries to where their objects' rows now are, and makes one for each newcomer.
    pub fn follow(&mut self, frame: &Outgoing<'_>, enrol: impl Fn(Object<'_>) -> (Watch, Sent)) {
        if self.arrangement.replace(frame.arrangement()) == Some(frame.arrangement()) {
            return;
        }
        let mut strays = Vec::new();
        self.leaves.resize_with(frame.tables().count(), Vec::new);
        for ((pages, leaves), table) in frame.tables().zip(&mut self.leaves).zip(0..) {
            leaves.resize_with(leaves.len().max(pages.len()), Leaf::default);
            for ((rows, leaf), page) in pages.zip(leaves).zip(0..) {
                if leaf.objects.len() < rows.handles().len() {
                    leaf.fit(rows.handles().len());
                }
                let pairs = rows.handles().iter().zip(&leaf.objects).zip(0..);
                for (_, row) in pairs.filter(|((now, before), _)| now != before) {
                    strays.push((rows.object(usize::from(row)), Home { table, page, row }));
                }
            }
        }
        // Newcomers come last, when those whose rows they took have left.
        let mut newcomers = Vec::new();
        for (object, home) in strays {
            match self.find(object) {
                Some((leaf, row)) => {
                    let entry = leaf.take(row);
                    let displaced = self.put(object.handle(), home, entry);
                    self.put_back(displaced, object, home);
                }
                None => newcomers.push((object, home)),
            }
        }
        for (object, home) in newcomers {
            self.homes.resize(self.homes.len().max(object.handle().slot() + 1), Home::default());
            self.homes[object.handle().slot()] = home;
            self.put(object.handle(), home, enrol(object));
        }
        for (pages, leaves) in frame.tables().zip(&mut self.leaves) {
            leaves.truncate(pages.len());
            pages.zip(leaves).for_each(|(rows, leaf)| leaf.fit(rows.handles().len()));
        }
    }

    /// Returns what was there.
    fn put(
        &mut self,
        object: Handle,
        home: Home,
        (watch, sent): (Watch, Sent),
    ) -> (Handle, (Watch, Sent)) {
        let (leaf, row) =
            (&mut self.leaves[home.table as usize][usize::from(home.page)], usize::from(home.row));
        let displaced = (leaf.objects[row], leaf.take(row));
        (leaf.objects[row], leaf.watches[row], leaf.sent[row]) = (object, watch, sent);
        displaced
    }

    /// Completes an exchange: what `mover` has displaced from its new home goes to its old one.
    fn put_back(&mut self, (other, entry): (Handle, (Watch, Sent)), mover: Object<'_>, new: Home) {
        let old = std::mem::replace(&mut self.homes[mover.handle().slot()], new);
        // One that has gone may have left its slot to another, whose home that then is.
        if let Some(home) = self
            .homes
            .get_mut(other.slot())
            .filter(|home| **home == new && other.slot() != mover.handle().slot())
        {
            *home = old;
            self.put(other, old, entry);
        }
    }
}
