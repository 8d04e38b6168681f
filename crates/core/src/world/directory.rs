//! Looking objects up by UUID, network identity and name.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};
use smol_str::SmolStr;
use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Handle, Identity, NetworkId};

/// Events may name an object for a while after it has gone, as a sensor's `lost` does.
const DEPARTED_KEPT: usize = 65_536;

#[derive(Default)]
pub(super) struct Directory {
    uuids: SlotIndex,
    network_ids: SlotIndex,
    /// Not hashed like those, since any number of objects may share a name.
    names: BTreeSet<(u32, Handle)>,
    departed: BTreeMap<Handle, SmolStr>,
    departure_order: VecDeque<Handle>,
}

/// Slots by a short hash of a key that no two objects share. The keys are with the objects, so at
/// most one candidate is right, and the table's order shows in no result.
#[derive(Default)]
struct SlotIndex {
    entries: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl SlotIndex {
    fn short(&self, key: impl Hash) -> u32 {
        (self.hasher.hash_one(key) >> 32) as u32
    }

    /// The table uses both ends of a hash.
    fn long(short: u32) -> u64 {
        u64::from(short).wrapping_mul(0x1_0000_0001)
    }

    fn insert(&mut self, key: impl Hash, object: Handle) {
        let (short, slot) = (self.short(key), object.slot() as u32);
        self.entries.insert_unique(Self::long(short), (short, slot), |entry| Self::long(entry.0));
    }

    fn remove(&mut self, key: impl Hash, object: Handle) {
        let (short, slot) = (self.short(key), object.slot() as u32);
        if let Ok(entry) = self.entries.find_entry(Self::long(short), |at| *at == (short, slot)) {
            entry.remove();
        }
    }

    fn candidates(&self, key: impl Hash) -> impl Iterator<Item = usize> {
        let short = self.short(key);
        let alike = self.entries.iter_hash(Self::long(short));
        alike.filter(move |entry| entry.0 == short).map(|entry| entry.1 as usize)
    }
}

fn name_key(name: &str) -> u32 {
    xxh3_64(name.to_lowercase().as_bytes()) as u32
}

impl Directory {
    pub fn insert(&mut self, handle: Handle, identity: &Identity) {
        self.uuids.insert(identity.uuid, handle);
        self.network_ids.insert(identity.network_id, handle);
        self.names.insert((name_key(&identity.name), handle));
    }

    pub fn remove(&mut self, handle: Handle, identity: &Identity) {
        self.uuids.remove(identity.uuid, handle);
        self.network_ids.remove(identity.network_id, handle);
        self.names.remove(&(name_key(&identity.name), handle));
        self.note_departure(handle, identity.name.clone());
    }

    pub fn note_departure(&mut self, handle: Handle, name: SmolStr) {
        self.departed.insert(handle, name);
        self.departure_order.push_back(handle);
    }

    /// Earliest first.
    pub fn departures(&self) -> Vec<(Handle, SmolStr)> {
        let named = |handle: &Handle| Some((*handle, self.departed.get(handle)?.clone()));
        self.departure_order.iter().filter_map(named).collect()
    }

    pub fn rename(&mut self, handle: Handle, old: &str, new: &str) {
        self.names.remove(&(name_key(old), handle));
        self.names.insert((name_key(new), handle));
    }

    /// To be called before a frame, so that its events can name all that it removes.
    pub fn forget_long_departed(&mut self) {
        let surplus = self.departure_order.len().saturating_sub(DEPARTED_KEPT);
        for handle in self.departure_order.drain(..surplus) {
            self.departed.remove(&handle);
        }
    }

    /// The slots of the objects that may have this UUID.
    pub fn by_uuid(&self, uuid: Uuid) -> impl Iterator<Item = usize> {
        self.uuids.candidates(uuid)
    }

    /// Likewise for a network identity.
    pub fn by_network_id(&self, id: NetworkId) -> impl Iterator<Item = usize> {
        self.network_ids.candidates(id)
    }

    /// The objects with this name in any letter case, and very rarely some others.
    pub fn by_name(&self, name: &str) -> impl Iterator<Item = Handle> + use<'_> {
        let key = name_key(name);
        let from_first = self.names.range((key, Handle::NOBODY)..);
        from_first.take_while(move |(found, _)| *found == key).map(|(_, handle)| *handle)
    }

    pub fn has_departed(&self, name: &str) -> bool {
        self.departed.values().any(|gone| gone.eq_ignore_ascii_case(name))
    }

    pub fn departed_name(&self, handle: Handle) -> Option<&str> {
        self.departed.get(&handle).map(|name| &**name)
    }
}
