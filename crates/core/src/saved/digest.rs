//! Short hashes of each piece of each object, which tell where two runs differ.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Handle;

/// Two bytes that stand for which component, scratch value or part it is, and two for its value.
pub(crate) type Piece = [u8; 4];

/// A world's state hash, and its pieces.
#[derive(Default)]
pub struct Digest {
    pub(crate) hash: u64,
    /// In the order of their handles.
    pub(crate) objects: Vec<(Handle, Box<[Piece]>)>,
}

/// The pieces that have changed since an earlier digest. An object that has gone has none.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct DigestChanges(Vec<((u64, u32), ByteBuf)>);

/// An object that is not the same in two runs.
pub struct Difference {
    /// The object.
    pub object: Handle,
    pub(crate) pieces: Vec<[u8; 2]>,
}

impl Digest {
    /// The [state hash](crate::World::state_hash).
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Most pieces stay the same, so a recording keeps only this.
    pub fn since(&self, earlier: &Self) -> DigestChanges {
        let (mut changes, mut before) = (Vec::new(), earlier.objects.iter().peekable());
        let gone = |(object, _): &(Handle, _)| (object.birth(), ByteBuf::new());
        for (object, pieces) in &self.objects {
            changes.extend(std::iter::from_fn(|| before.next_if(|old| old.0 < *object)).map(gone));
            let old = before.next_if(|old| old.0 == *object).map_or(&[][..], |old| &old.1);
            if old != &**pieces {
                let lost = old.iter().filter(|old| !pieces.iter().any(|new| new[..2] == old[..2]));
                let changed = pieces.iter().filter(|piece| !old.contains(piece)).copied();
                let changed = changed.chain(lost.map(|old| [old[0], old[1], 0, 0]));
                changes.push((object.birth(), changed.flatten().collect::<Vec<u8>>().into()));
            }
        }
        changes.extend(before.map(gone));
        DigestChanges(changes)
    }
}

impl DigestChanges {
    /// Where two runs differ that were the same at the earlier digest, in the order of handles.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let mut sides: BTreeMap<(u64, u32), [Option<&[Piece]>; 2]> = BTreeMap::new();
        for (side, changes) in [self, other].into_iter().enumerate() {
            for (object, pieces) in &changes.0 {
                sides.entry(*object).or_default()[side] = Some(pieces.as_chunks().0);
            }
        }
        let difference = |(object, sides): ((u64, u32), [Option<&[Piece]>; 2])| {
            let [ours, theirs] = sides.map(Option::unwrap_or_default);
            let odd = ours.iter().chain(theirs);
            let odd = odd.filter(|piece| ours.contains(piece) != theirs.contains(piece));
            let pieces = odd.map(|piece| [piece[0], piece[1]]).collect();
            Difference { object: Handle::born(object), pieces }
        };
        sides.into_iter().filter(|(_, [ours, theirs])| ours != theirs).map(difference).collect()
    }
}
