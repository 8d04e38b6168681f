//! What stores weigh, letting them go, and their fall.

use serde::{Deserialize, Serialize};
use theatrum_core::{
    Behaviour, EventKind, Fault, Handle, Kinematics, Message, NewObject, Reply, Stores, Tick,
    WorldView,
};
use theatrum_geo::{DQuat, Geodetic, normal_at};

use crate::combat::Warhead;
use crate::equipment::Payload;
use crate::movement::{Atmosphere, GRAVITY};

/// An object let go of the stores of the definition that is the reason.
pub const RELEASED: EventKind = EventKind::new("released");

/// Of one station's stores, only so many become objects.
const MOST_FALLING: u32 = 16;
/// Metres between those that fall together.
const SPACING: f64 = 3.0;

/// All of an object's stores together.
pub(crate) fn payload_of(Stores(stores): &Stores, world: &WorldView) -> Payload {
    stores.iter().fold(Payload::default(), |sum, store| {
        let each = world.definition(&store.definition).and_then(|found| found.component());
        let (each, count): (Payload, _) = (each.unwrap_or_default(), f64::from(store.count));
        Payload {
            mass: sum.mass + count * each.mass,
            drag_area: sum.drag_area + count * each.drag_area,
        }
    })
}

/// Drops the stores that are listed last, and tells whether there were any.
pub(crate) fn release(object: &mut Tick<'_>) -> bool {
    let Some(store) = object.write::<Stores>().and_then(|stores| stores.0.pop()) else {
        return false;
    };
    let (me, count) = (object.me(), store.count.min(MOST_FALLING));
    for number in 0..count {
        let right = (f64::from(number) - f64::from(count - 1) / 2.0) * SPACING;
        let mut start = *me.kinematics();
        start.position += start.orientation * theatrum_geo::DVec3::Y * right;
        let request = NewObject::new(&store.definition)
            .at(Geodetic::from_geocentric(start.position))
            .force(me.force())
            .set("sensed", false)
            .set("actuators.fall", "free-fall");
        let falling = object.create(request);
        object.send(falling, Dropped { start, by: me.handle() });
    }
    object.report(RELEASED).reason(store.definition);
    true
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Dropped {
    start: Kinematics,
    by: Handle,
}

/// Falls until it meets the surface, where any warhead that it has goes off.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Fall {
    dropped: Option<Dropped>,
    has_begun: bool,
}

impl Behaviour for Fall {
    type Settings = ();

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        let Some(dropped) = message.body() else { return Ok(Reply::Ignored) };
        self.dropped = Some(*dropped);
        Ok(Reply::Taken)
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        let (me, dt) = (object.me(), object.dt());
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let mut now = *me.kinematics();
        if let Some(Dropped { start, .. }) = self.dropped.filter(|_| is_first) {
            // Its carrier has gone on for a frame since.
            now = Kinematics { position: start.position + start.velocity * dt, ..start };
        }
        let Payload { mass, drag_area } = me.get().copied().unwrap_or_default();
        let drag = 0.5 * Atmosphere::at(now.geodetic().alt).density * drag_area / mass.max(0.01);
        let before = now.velocity;
        now.velocity =
            (before - normal_at(now.position) * GRAVITY * dt) / (1.0 + drag * before.length() * dt);
        now.position += before.midpoint(now.velocity) * dt;
        let nose = now.forward().lerp(now.velocity.normalize_or_zero(), dt.min(1.0));
        let turn = DQuat::from_rotation_arc(now.forward(), nose.normalize_or(now.forward()));
        now.orientation = (turn * now.orientation).normalize();

        let place = now.geodetic();
        let ground = object.world().surface().spot(place.at).height;
        if place.alt <= ground {
            now.position = Geodetic::new(place.at, ground).to_geocentric();
            if let Some(warhead) = me.get::<Warhead>() {
                let by = self.dropped.map_or(me.handle(), |dropped| dropped.by);
                warhead.detonate((now.position, None), None, by, &object.random("warhead"), object);
            }
            drop(object.remove(me.handle()));
        }
        *object.write_kinematics() = now;
    }
}
