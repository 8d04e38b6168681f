//! Bringing objects into the world.

use std::sync::Arc;

use uuid::Uuid;

use super::queries::has_extent;
use super::{World, WorldView, placement};
use crate::behaviour::{Request, Schedule, Timetable};
use crate::command::Reference;
use crate::components::Description;
use crate::guard::guarded;
use crate::relations::{Echelon, Mount};
use crate::store::{CurrentTable, Draft, Edit, Layout, Place};
use crate::value::MAX_DEPTH;
use crate::{
    Error, EventKind, Fault, Handle, Identity, Init, Kinematics, Link, NewObject, Object,
    ObjectKind, ObjectRef, Offset, Player, Relation, RemoteState, Shape, Shared, Stores, Structure,
};

/// Who asks for an object.
pub(super) enum Source<'a> {
    Host,
    Behaviour { promised: Handle, creator: Uuid },
    Network { state: &'a RemoteState, kinematics: Kinematics, components: Vec<Edit> },
}

impl World {
    /// Lets a test reach the limit of objects without millions of them.
    #[doc(hidden)]
    pub fn lower_object_limit(&mut self, most: usize) {
        self.most_objects = self.most_objects.min(most);
    }

    pub(super) fn check_room(&self) -> Result<(), Error> {
        if self.view.len() < self.most_objects { Ok(()) } else { Err(Error::TooManyObjects) }
    }

    /// Builds and initialises an object apart from the world, and lists it only if all that succeeds.
    pub(super) fn admit(
        &mut self,
        request: &NewObject,
        source: Source<'_>,
    ) -> Result<Handle, Error> {
        self.check_room()?;
        let identity = self.identify(request, &source)?;
        let handle = match source {
            Source::Behaviour { promised, .. } => promised,
            _ => Handle::born((identity.serial, 0)),
        };
        let links = self.view.links_of(request, identity.object_type.kind())?;
        let draft = self.view.build(handle, identity, request, &links, source);
        let mut draft = self.noting_panic(draft)?;

        self.created += 1;
        let handle = self.view.slots.admit(handle);
        draft.current.handles[0] = handle;
        self.view.directory.insert(handle, draft.object().identity());
        self.view.board.note_arrival(draft.object().name());
        let (first_event, uuid) = (self.pending_events.len(), draft.object().identity().uuid());
        self.view.roster_version += 1;
        self.report(EventKind::CREATED, handle);
        let outbox = std::mem::take(&mut draft.work.space.outbox);
        self.pending_events.extend(outbox.events);
        let place = self.settle(draft);
        self.view.index(place);
        for link in &links {
            self.make_link(handle, link)
                .expect("its links were checked, and nothing belongs to it yet");
        }
        self.apply_index_filter(handle);
        self.view.lists.arrive(self.view.get(handle).ok_or(Error::StaleHandle)?, &self.view);
        self.listeners.note_arrival(handle);
        self.journal.iter_mut().for_each(|journal| journal.arrived.push(handle));
        for (_, request) in outbox.requests {
            let Request::Create(promised, request) = request else {
                self.grant(handle, request);
                continue;
            };
            if let Err(error) =
                self.admit_dependant(&request, Source::Behaviour { promised, creator: uuid })
            {
                self.undo_creations(first_event);
                return Err(error);
            }
        }
        Ok(handle)
    }

    /// Creates an object that a part asked for in its `init`.
    fn admit_dependant(
        &mut self,
        request: &NewObject,
        source: Source<'_>,
    ) -> Result<Handle, Error> {
        if self.nesting == MAX_DEPTH {
            let cause = format!("units or parts are nested past the limit of {MAX_DEPTH} levels");
            return Err(Fault::new(cause, "give them fewer levels").into());
        }
        self.nesting += 1;
        let admitted = self.admit(request, source);
        self.nesting -= 1;
        admitted.map_err(|error| match error {
            Error::Panicked { .. } | Error::TooManyObjects => error,
            other => {
                let fault = other.fault();
                let cause =
                    format!("{:?} cannot be created: {}", request.name, fault.located_cause());
                Fault::new(cause, fault.remedy()).under("type").into()
            }
        })
    }

    /// Takes out every object that was created since an event, before anyone has heard of it.
    fn undo_creations(&mut self, first_event: usize) {
        let events = self.pending_events[first_event..].iter().rev();
        let made: Vec<Handle> = events
            .filter(|event| event.kind == EventKind::CREATED)
            .map(|event| event.object)
            .collect();
        made.into_iter().for_each(|object| drop(self.take_out(object)));
        self.pending_events.truncate(first_event);
    }

    fn apply_index_filter(&mut self, object: Handle) {
        let (Some(filter), Some(place)) = (&self.view.index_filter, self.view.slots.place(object))
        else {
            return;
        };
        if !filter.holds(self.view.at(place), &self.view, u64::MAX) {
            self.view.extents.remove(object);
            self.restructure(place, |draft| draft.layout_mut().is_indexed = false);
        }
    }

    /// Puts a row in the table of its layout.
    pub(super) fn settle(&mut self, draft: Draft) -> Place {
        let table = self.table_for(&draft.current.layout);
        self.table_mut(table).push(draft)
    }

    pub(super) fn table_for(&mut self, layout: &Arc<Layout>) -> usize {
        *self.table_of_signature.entry(layout.signature()).or_insert_with(|| {
            self.view.tables.push(CurrentTable::new(layout.clone()));
            self.work.push(Vec::new());
            self.work.len() - 1
        })
    }
}

impl WorldView {
    /// Refuses a request that would fail now, for any cause but the objects that it is linked to.
    #[doc(hidden)]
    pub fn check_request(&self, request: &NewObject) -> Result<(), Error> {
        let linked = [
            ("owner", &request.owner),
            ("attached_to", &request.attached_to),
            ("embarked_on", &request.embarked_on),
            ("parent", &request.parent),
        ];
        for (key, other) in linked {
            if let Some(ObjectRef(Reference::UuidOrName(name))) = other
                && !self.expects(name)
                && !self.remembers(name)
            {
                self.find(name).map_err(|fault| fault.under(key))?;
            }
        }
        let is_carried = request.attached_to.is_some() || request.embarked_on.is_some();
        let at = request.at.or(is_carried.then(|| self.surface().centre().into()));
        let identity = self.trial_identity(request)?;
        self.build(
            Handle::NOBODY,
            identity,
            &NewObject { at, ..request.clone() },
            &[],
            Source::Host,
        )
        .map(drop)
    }

    /// The links that a request asks for, checked, with attachment before embarkation.
    fn links_of(&self, request: &NewObject, kind: ObjectKind) -> Result<Vec<Link>, Error> {
        let parents = [
            ("owner", &request.owner),
            ("attached_to", &request.attached_to),
            ("embarked_on", &request.embarked_on),
            ("parent", &request.parent),
        ];
        let mut links = Vec::new();
        for (relation, (key, parent)) in Relation::ALL.into_iter().zip(parents) {
            let Some(parent) = parent else { continue };
            let offset =
                request.offset.or(request.at.is_none().then(Offset::default)).filter(|_| {
                    relation.carries() && !links.iter().any(|link: &Link| link.relation.carries())
                });
            let link = Link {
                offset,
                outlives_owner: request.outlives_owner,
                ..Link::new(relation, parent.clone())
            };
            let parent = self.check_link(None, kind, &link).map_err(|error| error.under(key))?;
            links.push(Link { to: parent.handle().into(), ..link });
        }
        if request.offset.is_some() && !links.iter().any(|link| link.relation.carries()) {
            return Err(Fault::new(
                "an offset is a place on a parent",
                "add `attached_to` or `embarked_on`",
            )
            .under("offset")
            .into());
        }
        Ok(links)
    }

    /// Where an object starts that is attached or embarked, unless it keeps the place that it was given.
    fn carried_start(&self, links: &[Link]) -> Option<Kinematics> {
        let link = links.iter().find(|link| link.relation.carries())?;
        let offset =
            link.offset.or((link.relation == Relation::Embarkation).then(Offset::default))?;
        let parent = self.referred_to(&link.to).ok()?;
        Some(Mount::at(parent.handle(), &offset).carried_by(parent.kinematics()))
    }

    fn build(
        &self,
        handle: Handle,
        identity: Identity,
        request: &NewObject,
        links: &[Link],
        source: Source<'_>,
    ) -> Result<Draft, Error> {
        let (registry, known) = (self.registry(), identity.clone());
        let (definition, parts) =
            (&known.definition, if self.is_staged { &[] } else { known.parts() });
        let carried_start = self.carried_start(links);
        let original = if let Source::Network { state, .. } = source { Some(state) } else { None };
        let ((kinematics, shape), heard) = match (source, carried_start) {
            (Source::Network { kinematics, components, .. }, _) => ((kinematics, None), components),
            (_, Some(start)) => (
                placement::check(request, identity.object_type.kind()).map(|()| (start, None))?,
                Vec::new(),
            ),
            _ => (
                placement::place(request, identity.object_type.kind(), self.surface())?,
                Vec::new(),
            ),
        };

        let mut draft = Draft::new(handle, identity);
        draft.add_own(registry, Some(kinematics))?;
        draft.add_own(registry, shape)?;
        let echelon =
            |id: String| Echelon { designation: Some(id.clone()), id, ..Echelon::default() };
        draft.add_own(registry, request.designation.clone().map(echelon))?;
        draft.add_own(registry, request.description.clone().map(Description))?;
        draft.add_own(registry, request.player.then(Player::default))?;
        let stores = definition.stores();
        draft.add_own(registry, (!stores.is_empty()).then(|| Stores(stores.to_vec())))?;
        for (kind, build) in &definition.components {
            draft.add_component(kind, None, build());
        }
        for Edit { kind, instance, value } in heard {
            value.into_iter().for_each(|value| _ = draft.add_component(&kind, instance, value));
        }
        if let Some(original) = original {
            let surplus: Vec<_> = original.surplus(draft.object()).rev().collect();
            surplus.into_iter().for_each(|(column, _)| draft.remove_component(column));
        }
        if draft.object().kind() == ObjectKind::Static {
            let structure = draft.object().get::<Structure>().copied().unwrap_or_default();
            draft.add_own(registry, Some(structure.outline(&kinematics)))?;
        }
        if has_extent(&draft.current.layout) && draft.object().get::<Shape>().is_none() {
            return Err(Fault::new(
                "a route or an area has no points",
                "send its `shape` component",
            )
            .into());
        }

        let mut built: Vec<_> = parts.iter().map(|part| (part.build)()).collect();
        draft.layout_mut().parts = parts.iter().map(|part| part.kind.clone()).collect();
        draft.work.space.timetables =
            parts.iter().map(|_| Timetable::of(vec![Schedule::EVERY_FRAME])).collect();
        let (name, speed) = (draft.object().identity().name.clone(), request.starting_speed());
        let is_carried = links.iter().any(|link| link.relation.carries());
        for (part, (spec, state)) in parts.iter().zip(&mut built).enumerate() {
            let mut object = Init { world: self, draft: &mut draft, part, speed, is_carried };
            guarded(
                "behaviour",
                &spec.kind.name,
                || name.to_string(),
                || (spec.kind.init)(&mut **state, &mut object),
            )?
            .map_err(|fault| Error::PartFailed { part: spec.kind.name.clone(), fault })?;
        }
        draft.work.parts = built;
        for name in draft.object().get::<Shared>().iter().flat_map(|shared| shared.0.iter()) {
            registry.component_named(name).map_err(|fault| fault.under("network").under("set"))?;
        }
        if is_carried {
            // An actuator may have put it on the ground.
            draft.current.kinematics_mut()[0] = kinematics;
        }
        if let Some(plan) = &request.plan {
            self.give_plan(
                Object { page: &draft.current, row: 0 },
                &mut draft.work,
                ("plan", plan),
            )?;
        }
        Ok(draft)
    }
}
