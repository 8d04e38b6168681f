//! Fingerprints of all simulated state.

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::World;
use crate::saved::{Difference, Digest};
use crate::store::{Column, CurrentPage, Layout, WorkPage};

impl World {
    /// A hash of the state that frames change: the frame number, signals, and each object's identity,
    /// components, scratch, parts, schedules, watches and lists. Equal runs have equal hashes.
    ///
    /// It leaves out the settings: the seed, the start, the rate and the terrain. Worlds that differ
    /// in those may have equal hashes, and still go on differently.
    pub fn state_hash(&self) -> u64 {
        self.fingerprint(false).hash
    }

    /// The state hash, with a short one for each piece of each object.
    #[doc(hidden)]
    pub fn digest(&self) -> Digest {
        self.fingerprint(true)
    }

    /// Names the pieces of an object that differ, of those that it has here.
    #[doc(hidden)]
    pub fn pieces_of(&self, difference: &Difference) -> Vec<String> {
        let layout = self.get(difference.object).map(|object| &object.page.layout);
        let labels = layout.into_iter().flat_map(|layout| labels(layout));
        labels.filter(|label| difference.pieces.contains(&short(label.as_bytes()))).collect()
    }

    fn fingerprint(&self, has_pieces: bool) -> Digest {
        let mut pages: Vec<_> = self.halves().map(|halves| (halves, 0, Vec::new())).collect();
        self.workers.for_count(self.view.len()).for_each(pages.iter_mut(), |page| {
            let ((current, work), sum, objects) = page;
            let (mut bytes, mut ends) = (Vec::new(), Vec::new());
            let labels = has_pieces.then(|| labels(&current.layout)).into_iter().flatten();
            let labels: Vec<_> = labels.map(|label| short(label.as_bytes())).collect();
            for row in 0..current.len() {
                encode_object(current, work, row, (&mut bytes, &mut ends));
                // A sum, so that the order of rows does not matter.
                *sum = xxh3_128(&bytes).wrapping_add(*sum);
                if has_pieces {
                    let values = ends.windows(2).map(|ends| short(&bytes[ends[0]..ends[1]]));
                    let pieces = labels.iter().zip(values).map(|(&[a, b], [c, d])| [a, b, c, d]);
                    objects.push((current.handles[row], pieces.collect()));
                }
            }
        });
        let sum = pages.iter().map(|page| page.1).fold(0, u128::wrapping_add);
        let mut objects: Vec<_> = pages.into_iter().flat_map(|page| page.2).collect();
        objects.sort_unstable_by_key(|object| object.0);
        Digest { hash: self.hash_with_commons(sum), objects }
    }

    fn hash_with_commons(&self, objects: u128) -> u64 {
        let mut bytes = objects.to_le_bytes().to_vec();
        bytes.extend(self.view.frame.to_le_bytes().into_iter().chain(self.created.to_le_bytes()));
        (0..self.doomed.len()).for_each(|index| self.doomed.encode(index, &mut bytes));
        for ((object, ..), edit) in &self.edits {
            vec![(*object, edit.kind.name.clone(), edit.instance)].encode(0, &mut bytes);
            edit.value.iter().for_each(|value| value.encode(0, &mut bytes));
        }
        (0..self.watches.len()).for_each(|index| self.watches.encode(index, &mut bytes));
        let commons = (&self.view.board, &self.view.work_queue, &self.claims.parents);
        rmp_serde::encode::write(&mut bytes, &commons).expect("plain data can be encoded");
        bytes.extend(self.view.lists.fingerprint(&self.view).to_le_bytes());
        xxh3_64(&bytes)
    }

    /// Both halves of every page.
    pub(super) fn halves(&self) -> impl Iterator<Item = (&CurrentPage, &WorkPage)> {
        self.view.pages().zip(self.work.iter().flatten())
    }
}

fn short(bytes: &[u8]) -> [u8; 2] {
    (xxh3_64(bytes) as u16).to_le_bytes()
}

/// What people call each piece of an object, in the order of [`encode_object`].
fn labels(layout: &Layout) -> impl Iterator<Item = String> {
    let label = |sort: &str, name: &str, number: usize| match number {
        0 => format!("{sort} {name:?}"),
        _ => format!("{sort} {name:?} (instance {number})"),
    };
    let components = layout.components.iter();
    let components =
        components.map(move |column| label("component", &column.kind.name, column.instance.into()));
    let scratch = layout.scratch.iter().map(move |column| label("scratch", &column.kind.name, 0));
    let parts = layout.parts.iter().enumerate().map(move |(index, kind)| {
        let earlier = layout.parts[..index].iter().filter(|other| other.id == kind.id);
        label(kind.role.name(), &kind.name, earlier.count())
    });
    std::iter::once("identity".to_owned()).chain(components).chain(scratch).chain(parts)
}

/// `ends` is given 0, and then where each piece ends.
fn encode_object(
    current: &CurrentPage,
    work: &WorkPage,
    row: usize,
    (bytes, ends): (&mut Vec<u8>, &mut Vec<usize>),
) {
    let layout = &current.layout;
    bytes.clear();
    ends.clear();
    current.handles.encode(row, bytes);
    current.identities.encode(row, bytes);
    work.space.children.encode(row, bytes);
    ends.extend([0, bytes.len()]);
    for (column, values) in layout.components.iter().zip(&current.components) {
        bytes.extend_from_slice(column.kind.name.as_bytes());
        bytes.extend(column.instance.to_le_bytes());
        values.encode(row, bytes);
        ends.push(bytes.len());
    }
    for (column, values) in layout.scratch.iter().zip(&work.space.scratch) {
        bytes.extend_from_slice(column.kind.name.as_bytes());
        values.encode(row, bytes);
        ends.push(bytes.len());
    }
    for ((kind, states), timetable) in
        layout.parts.iter().zip(&work.parts).zip(&work.space.timetables)
    {
        bytes.extend_from_slice(kind.name.as_bytes());
        states.encode(row, bytes);
        timetable.rows.encode(row, bytes);
        ends.push(bytes.len());
    }
}
