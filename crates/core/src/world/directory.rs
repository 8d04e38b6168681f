//! Looking objects up by UUID, network identity and name.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Handle, Identity, NetworkId};

/// Events may name an object for a while after it has gone, as a sensor's `lost` does.
const DEPARTED_KEPT: usize = 65_536;

#[derive(Default)]
pub(super) struct Directory {
    uuids: BTreeMap<Uuid, Handle>,
    network_ids: BTreeMap<NetworkId, Handle>,
    names: BTreeSet<(u64, Handle)>,
    departed: BTreeMap<Handle, Arc<str>>,
    departure_order: VecDeque<Handle>,
}

fn name_key(name: &str) -> u64 {
    xxh3_64(name.to_lowercase().as_bytes())
}

impl Directory {
    pub fn insert(&mut self, handle: Handle, identity: &Identity) {
        self.uuids.insert(identity.uuid, handle);
        self.network_ids.insert(identity.network_id, handle);
        self.names.insert((name_key(&identity.name), handle));
    }

    pub fn remove(&mut self, handle: Handle, identity: &Identity) {
        self.uuids.remove(&identity.uuid);
        self.network_ids.remove(&identity.network_id);
        self.names.remove(&(name_key(&identity.name), handle));
        self.note_departure(handle, identity.name.clone());
    }

    pub fn note_departure(&mut self, handle: Handle, name: Arc<str>) {
        self.departed.insert(handle, name);
        self.departure_order.push_back(handle);
    }

    /// Earliest first.
    pub fn departures(&self) -> Vec<(Handle, Arc<str>)> {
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

    pub fn by_uuid(&self, uuid: Uuid) -> Option<Handle> {
        self.uuids.get(&uuid).copied()
    }

    pub fn by_network_id(&self, id: NetworkId) -> Option<Handle> {
        self.network_ids.get(&id).copied()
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
