//! Contacts: their events, and the forces in them.

use rapier3d_f64::prelude::{ContactPair, Vector};
use theatrum_core::Handle;

use super::arena::Arena;
use super::frame::Tag;
use crate::{SEPARATED, TOUCHED, Touch};

impl Arena {
    fn tags(&self, pair: &ContactPair) -> Option<[Tag; 2]> {
        let [first, second] =
            [pair.collider1, pair.collider2].map(|collider| self.rapier.colliders.get(collider));
        Some([Tag(first?.user_data), Tag(second?.user_data)])
    }

    /// Each is a point, the way that the first collider presses on the second, and the newtons.
    fn presses<'a>(
        &'a self,
        pair: &'a ContactPair,
    ) -> impl Iterator<Item = (Vector, Vector, f64)> + 'a {
        let manifolds = pair.solver_manifolds().iter();
        let contacts = manifolds.flat_map(|manifold| {
            manifold.data.solver_contacts.iter().map(move |contact| (manifold, contact))
        });
        contacts.filter_map(|(manifold, contact)| {
            let impulse = manifold.points.get(contact.contact_indices()[0] as usize)?.data.impulse;
            (impulse > 0.0).then(|| {
                let (first, second) =
                    manifold.data.solver_contact_world_points(contact, &self.rapier.bodies);
                (
                    (first + second) / 2.0,
                    manifold.data.normal,
                    impulse / self.rapier.integration_parameters.dt,
                )
            })
        })
    }

    /// A touch begins with a force, and ends only with a gap, so that a rattle is one touch.
    pub(super) fn note_touches(&mut self) {
        let (mut now, mut events) = (Vec::with_capacity(self.touching.len()), Vec::new());
        for pair in self.rapier.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let Some([first, second]) = self.tags(pair) else { continue };
            for (own, other) in [(first, second), (second, first)] {
                let Some(object) = own.object().filter(|_| own.has_events()) else { continue };
                let key = (object, other.object());
                if self.touching.binary_search(&key).is_ok() {
                    now.push(key);
                } else if let Some((point, ..)) = self.presses(pair).next() {
                    now.push(key);
                    let mut event = TOUCHED.of(object);
                    event.other = key.1;
                    event.at(self.frame.point_out(point));
                    events.push(event);
                }
            }
        }
        now.sort_unstable();
        now.dedup();
        if now == self.touching {
            return;
        }
        events.sort_by_key(|event| (event.object, event.other));
        events.dedup_by_key(|event| (event.object, event.other));
        for (object, other) in std::mem::replace(&mut self.touching, now) {
            if self.touching.binary_search(&(object, other)).is_err()
                && self.member(object).is_some()
            {
                let mut event = SEPARATED.of(object);
                event.other = other;
                self.results.events.push(event);
            }
        }
        self.results.events.append(&mut events);
    }

    pub(super) fn touches_of(&self, body: Handle) -> Vec<Touch> {
        let (mut touches, rigid) =
            (Vec::new(), self.member(body).map(|member| &self.rapier.bodies[member.rigid]));
        for own in rigid.into_iter().flat_map(|rigid| rigid.colliders()) {
            for pair in self.rapier.contact_pairs_with(*own) {
                let Some([first, second]) = self.tags(pair) else { continue };
                let (other, sign) =
                    if pair.collider1 == *own { (second, -1.0) } else { (first, 1.0) };
                touches.extend(self.presses(pair).map(|(point, normal, force)| Touch {
                    other: other.object(),
                    position: self.frame.point_out(point),
                    normal: self.frame.vector_out(normal * sign),
                    force,
                }));
            }
        }
        touches
    }
}
