//! Keeping copies of other simulators' objects. Every protocol shares this.

use std::collections::{BTreeMap, BTreeSet};

use super::World;
use super::creation::Source;
use crate::store::Edit;
use crate::{
    Effects, Error, EventKind, Fault, Handle, Kinematics, Link, NetworkId, NewObject, Object,
    ObjectKind, Occurrence, Outcome, Reckoning, Relation, RemoteState, Shot,
};

const RELATIONS: [Relation; 2] = [Relation::Echelon, Relation::Embarkation];

/// The parents that remote objects claim, which may be heard of only later.
#[derive(Default)]
pub(super) struct Claims {
    pub parents: BTreeMap<NetworkId, [Option<NetworkId>; 2]>,
    /// The same pairs, with the parent first.
    children: BTreeSet<(NetworkId, NetworkId)>,
}

impl Claims {
    pub fn set(&mut self, child: NetworkId, parents: [Option<NetworkId>; 2]) {
        for parent in self.parents.remove(&child).into_iter().flatten().flatten() {
            self.children.remove(&(parent, child));
        }
        self.children.extend(parents.iter().flatten().map(|parent| (*parent, child)));
        self.parents.extend((parents != [None; 2]).then_some((child, parents)));
    }

    fn children_of(&self, parent: NetworkId) -> Vec<NetworkId> {
        let from_first = self.children.range((parent, NetworkId::default())..);
        from_first.take_while(|pair| pair.0 == parent).map(|pair| pair.1).collect()
    }
}

impl World {
    /// Creates a remote object, or brings it up to date at once.
    pub(super) fn reflect(&mut self, state: &RemoteState) -> Result<Handle, Error> {
        let (kinematics, mut edits) = self.read_state(state)?;
        let Some(known) = self.view.by_network_id(state.id) else {
            return self.discover(state, Source::Network { state, kinematics, components: edits });
        };
        if !known.identity().is_remote() {
            return Err(Error::DuplicateNetworkId(state.id));
        }
        let object = known.handle();
        edits.extend(state.surplus(known).map(|(_, edit)| edit));
        edits.into_iter().for_each(|edit| self.edit(object, edit));
        self.move_remote(object, kinematics)?;
        self.claims.set(state.id, [state.unit, state.carrier]);
        self.link_as_claimed(state.id);
        self.carry_from(object);
        Ok(object)
    }

    fn read_state(&self, state: &RemoteState) -> Result<(Kinematics, Vec<Edit>), Error> {
        let (registry, mut edits) = (self.view.registry(), Vec::new());
        for (name, instance, value) in &state.components {
            let kind = registry.component_named(name)?;
            let value = (kind.read)(value).map_err(|fault| fault.under(name.as_str()))?();
            if name != "shape" || *instance != 0 {
                kind.check_optional()?;
            }
            kind.check_settable(&*value)?;
            edits.push(Edit::set(kind, *instance, value));
        }
        let Some(reckoning) = state.reckoning else {
            return Ok(state.kinematics.check().map(|()| (state.kinematics, edits))?);
        };
        reckoning.check()?;
        edits.push(Edit::set(registry.component_of::<Reckoning>()?, 0, Box::new(vec![reckoning])));
        Ok((reckoning.at(self.view.time()), edits))
    }

    fn discover(&mut self, state: &RemoteState, source: Source<'_>) -> Result<Handle, Error> {
        let request = NewObject::new(state.object_type).name(&state.name).force(state.force);
        let request = state.symbol.iter().fold(request, |new, code| new.set("symbol", &**code));
        let object = self.admit(&request, source)?;
        self.claims.set(state.id, [state.unit, state.carrier]);
        for child in std::iter::once(state.id).chain(self.claims.children_of(state.id)) {
            self.link_as_claimed(child);
        }
        Ok(object)
    }

    /// Our own units and carriers take in no remote object, since it would not obey them.
    fn link_as_claimed(&mut self, child: NetworkId) {
        let claimed = self.claims.parents.get(&child).copied().unwrap_or_default();
        for (relation, parent) in RELATIONS.into_iter().zip(claimed) {
            let Ok(object) = self.remote(child) else { return };
            let parent = parent.and_then(|parent| self.remote(parent).ok()).map(Object::handle);
            let (is_so, object) = (object.parent(relation) == parent, object.handle());
            match parent {
                _ if is_so => {}
                // A peer's cycle, or a member of what is no unit, is left unlinked.
                Some(parent) => drop(self.link_any(object, &Link::new(relation, parent))),
                None => self.break_link(object, relation),
            }
        }
    }

    pub(super) fn reckon(&mut self, id: NetworkId, reckoning: &Reckoning) -> Result<Handle, Error> {
        reckoning.check()?;
        let object = self.remote(id)?.handle();
        self.put(object, Some(*reckoning));
        self.move_remote(object, reckoning.at(self.view.time()))?;
        Ok(object)
    }

    fn move_remote(&mut self, object: Handle, kinematics: Kinematics) -> Result<(), Error> {
        let place = self.view.slots.place(object).ok_or(Error::StaleHandle)?;
        let before = self.view.at(place);
        let has_new_outline =
            before.kind() == ObjectKind::Static && !before.kinematics().has_pose_of(&kinematics);
        self.move_to(place, kinematics);
        if has_new_outline {
            self.reshape(place);
        }
        Ok(())
    }

    /// It goes at once, so that a paused world keeps up with its peers.
    pub(super) fn forget(&mut self, id: NetworkId) -> Result<Handle, Error> {
        let object = self.remote(id)?.handle();
        self.announce_arrivals();
        self.claims.set(id, [None; 2]);
        self.remove_now(vec![object]);
        Ok(object)
    }

    fn remote(&self, id: NetworkId) -> Result<Object<'_>, Fault> {
        self.view.by_network_id(id).filter(|object| object.identity().is_remote()).ok_or_else(
            || {
                let cause = format!("no remote object has the identity {id}");
                Fault::new(cause, "list the objects to see theirs")
            },
        )
    }

    pub(super) fn witness(&mut self, occurrence: &Occurrence) -> Result<(), Error> {
        match occurrence {
            Occurrence::Shot(shot) => return self.witness_shot(shot),
            Occurrence::Collision(one, other) => {
                let [one, other] = [one, other].map(|id| self.handle_of(Some(*id)));
                if let Some(first) = one.or(other) {
                    self.report(EventKind::COLLIDED, first).other = one.and(other);
                }
            }
            Occurrence::Comment(from, text) => {
                let speaker = self.handle_of(Some(*from)).unwrap_or(Handle::NOBODY);
                self.report(EventKind::COMMENT, speaker).reason(text.clone());
            }
        }
        Ok(())
    }

    fn witness_shot(&mut self, shot: &Shot) -> Result<(), Error> {
        Kinematics { position: shot.at, ..Kinematics::default() }.check()?;
        let (shooter, target) = (self.handle_of(shot.shooter), self.handle_of(shot.target));
        let (kind, reason, other) = match shot.outcome {
            Outcome::Fired => (EventKind::FIRED, shot.name.as_str(), target),
            Outcome::Hit => (EventKind::DETONATED, "hit", target),
            Outcome::Burst | Outcome::Dud => (EventKind::DETONATED, "no hit", None),
        };
        let event = self.report(kind, shooter.unwrap_or(Handle::NOBODY));
        event.at(shot.at).reason(reason.to_owned()).other = other;
        let effects = self.view.extension().map(|Effects(effects)| effects(shot, &self.view));
        effects.into_iter().flatten().for_each(|(victim, message)| self.send(victim, &*message));
        Ok(())
    }

    fn handle_of(&self, id: Option<NetworkId>) -> Option<Handle> {
        self.view.by_network_id(id?).map(Object::handle)
    }
}

impl RemoteState {
    /// The components that a copy has and its original has not: each one's column, and its removal.
    pub(super) fn surplus<'a>(
        &'a self,
        copy: Object<'a>,
    ) -> impl DoubleEndedIterator<Item = (usize, Edit)> {
        let columns = copy.page.layout.components.iter().enumerate();
        let surplus = columns.filter(|(_, column)| {
            let is_it = |(name, instance, _): &(String, u16, _)| {
                *instance == column.instance && column.kind.is_named(name)
            };
            self.shared.names(&column.kind.name)
                && !self.components.iter().any(is_it)
                && column.kind.check_optional().is_ok()
        });
        surplus.map(|(index, column)| (index, Edit::remove(&column.kind, column.instance)))
    }
}
