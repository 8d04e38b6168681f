//! What viewers are told once about each object.

use std::sync::Arc;

use theatrum_core::value::{Value, json};
use theatrum_core::{Handle, Identity, Object, Shape, Vertex, WorldView};

use crate::labels;

pub(super) struct Member {
    pub handle: Handle,
    /// Stands for the object in frames. Keys are reused, so that clients can index arrays by them.
    pub key: u32,
    identity: Identity,
    has_stand_in_symbol: bool,
    shape: Option<Shape>,
}

impl Member {
    pub fn describe(&self) -> Value {
        let identity = &self.identity;
        let line = |points: &Vec<Vertex>| -> Value {
            points.iter().map(|point| json!([point.place.at.lat, point.place.at.lon])).collect()
        };
        let shape = self.shape.as_ref().filter(|shape| shape.points.len() > 1);
        json!({
            "key": self.key,
            "id": identity.uuid(),
            "name": identity.name(),
            "kind": identity.object_type().kind(),
            "force": identity.force(),
            "entity_type": identity.object_type(),
            "type_name": labels::type_name(identity),
            "definition": identity.definition().path(),
            "symbol": labels::symbol(identity, self.has_stand_in_symbol),
            "remote": identity.is_remote(),
            "network_id": identity.network_id(),
            "points": shape.map_or(json!([]), |shape| line(&shape.points)),
            "holes": shape.iter().flat_map(|shape| &shape.holes).map(line).collect::<Value>(),
        })
    }
}

/// All objects that are drawn, in the order of their handles. Snapshots share it for as long as it stays true.
#[derive(Default)]
pub(super) struct Roster {
    pub members: Arc<Vec<Arc<Member>>>,
    version: Option<u64>,
    free_keys: Vec<u32>,
    keys: u32,
}

impl Roster {
    pub fn update(&mut self, world: &WorldView) {
        if self.version.replace(world.roster_version()) == Some(world.roster_version()) {
            return;
        }
        let before = std::mem::take(&mut self.members);
        let mut known = before.iter().peekable();
        let mut members = Vec::with_capacity(world.len());
        for object in world.objects().filter(|object| object.is_drawn()) {
            while let Some(gone) = known.next_if(|member| member.handle < object.handle()) {
                self.free_keys.push(gone.key);
            }
            let same = known.next_if(|member| {
                member.handle == object.handle() && member.shape.as_ref() == object.get()
            });
            members.push(same.cloned().unwrap_or_else(|| self.enrol(object, world)));
        }
        self.free_keys.extend(known.map(|gone| gone.key));
        self.members = Arc::new(members);
    }

    fn enrol(&mut self, object: Object<'_>, world: &WorldView) -> Arc<Member> {
        let key = self.free_keys.pop().unwrap_or_else(|| {
            self.keys += 1;
            self.keys - 1
        });
        Arc::new(Member {
            handle: object.handle(),
            key,
            identity: object.identity().clone(),
            has_stand_in_symbol: labels::has_stand_in_symbol(object.identity(), world),
            shape: object.get().cloned(),
        })
    }
}
