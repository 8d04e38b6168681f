//! What viewers are told once about each object.

use std::sync::Arc;

use theatrum_core::value::{Value, json};
use theatrum_core::{
    Handle, Identity, Object, ObjectKind, Reckoning, Relation, Shape, Vertex, WorldView,
};
use theatrum_physics::Body;
use theatrum_record::rounded;

use super::census::Census;
use crate::labels;

const SURFACE_ACTUATORS: [&str; 3] = ["ground-actuator", "sea-actuator", "walking-actuator"];
/// The second field of a type.
const LAND: u16 = 1;
const SEA: u16 = 3;
/// Metres from the surface within which an object stands on it.
const FOOTING_TOLERANCE: f64 = 0.05;

pub(super) struct Member {
    pub handle: Handle,
    /// Stands for the object in frames. Keys are reused, so that clients can index arrays by them.
    pub key: u32,
    identity: Identity,
    has_stand_in_symbol: bool,
    is_clamped: bool,
    shape: Option<Shape>,
}

impl Member {
    /// Whether its description is still true of the object that has its handle.
    fn describes(&self, object: Object<'_>) -> bool {
        let (was, is) = (&self.identity, object.identity());
        let (before, now) = (was.definition(), is.definition());
        (was.uuid(), was.name(), was.force(), was.object_type(), was.network_id())
            == (is.uuid(), is.name(), is.force(), is.object_type(), is.network_id())
            && (std::ptr::eq(before, now)
                || (before.path(), before.symbol()) == (now.path(), now.symbol()))
            && self.shape.as_ref() == object.get()
    }

    pub fn describe(&self) -> Value {
        let identity = &self.identity;
        let line = |points: &Vec<Vertex>| -> Value {
            let describe = |Vertex { place, has_altitude }: &Vertex| {
                json!([place.at.lat, place.at.lon, rounded(place.alt, 5), has_altitude])
            };
            points.iter().map(describe).collect()
        };
        let shape = self.shape.as_ref().filter(|shape| shape.points.len() > 1);
        json!({
            "key": self.key,
            "id": identity.uuid(),
            "name": identity.name(),
            "kind": identity.object_type().kind(),
            "force": identity.force(),
            "type": identity.object_type(),
            "type_name": labels::type_name(identity),
            "definition": identity.definition().path(),
            "symbol": labels::symbol(identity, self.has_stand_in_symbol),
            "remote": identity.is_remote(),
            "network_id": identity.network_id(),
            "clamped": self.is_clamped,
            "points": shape.map_or(json!([]), |shape| line(&shape.points)),
            "holes": shape.iter().flat_map(|shape| &shape.holes).map(line).collect::<Value>(),
        })
    }
}

/// All objects that are drawn, in the order of their handles. Snapshots share it for as long as it stays true.
#[derive(Default)]
pub(super) struct Roster {
    pub members: Arc<Vec<Arc<Member>>>,
    pub census: Census,
    version: Option<u64>,
    free_keys: Vec<u32>,
    keys: u32,
}

impl Roster {
    /// The next update is of another world.
    pub fn doubt(&mut self) {
        self.version = None;
    }

    pub fn update(&mut self, world: &WorldView) {
        let version = self.version.replace(world.roster_version());
        if version == self.version {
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
                member.handle == object.handle()
                    && member.describes(object)
                    && (version.is_some() || member.is_clamped == is_clamped(object, world))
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
        self.census.enrol(key, object, world);
        Arc::new(Member {
            handle: object.handle(),
            key,
            identity: object.identity().clone(),
            has_stand_in_symbol: labels::has_stand_in_symbol(object.identity(), world),
            is_clamped: is_clamped(object, world),
            shape: object.get().cloned(),
        })
    }
}

/// Whether it belongs on the surface, so that a view with coarser ground must move it there.
pub(crate) fn is_clamped(object: Object<'_>, world: &WorldView) -> bool {
    let identity = object.identity();
    let is_of_surface = matches!(identity.object_type().fields()[1], LAND | SEA);
    let stands = || {
        let place = object.kinematics().geodetic();
        (place.alt - world.surface().spot(place.at).height).abs() <= FOOTING_TOLERANCE
    };
    match object.kind() {
        _ if object.parent(Relation::Attachment).is_some() => false,
        _ if object.get::<Body>().is_some() => false,
        _ if identity.is_remote() => object.get::<Reckoning>().is_some_and(|it| it.is_clamped),
        ObjectKind::Entity => {
            SURFACE_ACTUATORS.iter().any(|kind| identity.definition().has_part(kind))
                || (is_of_surface && stands())
        }
        ObjectKind::Unit => is_of_surface,
        _ => stands(),
    }
}
