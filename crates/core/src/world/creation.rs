//! Bringing objects into the world, and taking them out.

use std::any::Any;
use std::sync::Arc;

use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_128;

use super::{MAX_OBJECTS, World, WorldView, placement};
use crate::behaviour::{Schedule, Timetable};
use crate::store::{CurrentTable, Draft, WorkPage};
use crate::{
    Definition, Error, EventKind, Fault, Handle, Identity, Init, Kinematics, Message, NetworkId,
    NewObject, NewPlan, Object, ObjectType, Reply, Shape,
};

/// DIS reserves entity number 0 and the two highest.
const ENTITIES_PER_APPLICATION: u64 = 65_533;
/// Past this many, the definitions with overrides that no object uses any more are dropped.
const VARIANTS_KEPT: usize = 1024;

/// Who asks for an object.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Host,
    Behaviour { promised: Handle, creator: Uuid },
    Network(NetworkId),
}

impl World {
    /// Builds and initialises an object apart from the world, and lists it only if all that succeeds.
    pub(super) fn admit(&mut self, request: &NewObject, source: Source) -> Result<Handle, Error> {
        if self.view.len() >= MAX_OBJECTS {
            return Err(Error::TooManyObjects);
        }
        let identity = self.identify(request, source)?;
        let handle = match source {
            Source::Behaviour { promised, .. } => promised,
            _ => Handle::unplaced(identity.serial, 0),
        };
        let mut draft = self.view.build(handle, identity, request)?;

        self.created += 1;
        let handle = self.view.slots.admit(handle);
        draft.current.handles[0] = handle;
        self.view.directory.insert(handle, draft.object().identity());
        self.view.roster_version += 1;
        self.pending_events.push(EventKind::CREATED.of(handle));
        self.pending_events.append(&mut draft.work.space.outbox.events);
        let table = self.table_for(&draft);
        let place = self.table_mut(table).push(draft);
        self.view.index(place);
        Ok(handle)
    }

    /// Takes an object out at once, if it is still there.
    pub(super) fn expel(&mut self, handle: Handle) {
        let Some(place) = self.view.slots.place(handle) else { return };
        let last_state = self.table_mut(place.table as usize).take(place);
        let handle = last_state.object().handle();
        self.view.slots.release(handle);
        self.view.directory.remove(handle, last_state.object().identity());
        self.view.extents.remove(handle);
        self.view.grid.outdate();
        self.view.roster_version += 1;
        self.pending_events.push(EventKind::REMOVED.of(handle));
    }

    fn table_for(&mut self, draft: &Draft) -> usize {
        *self.table_of_signature.entry(draft.current.layout.signature()).or_insert_with(|| {
            self.view.tables.push(CurrentTable::new(draft.current.layout.clone()));
            self.work.push(Vec::new());
            self.work.len() - 1
        })
    }

    fn identify(&mut self, request: &NewObject, source: Source) -> Result<Identity, Error> {
        let (definition, object_type) = self.definition_for(request)?;
        let serial = self.created + 1;
        let name: Arc<str> = match request.name.as_str() {
            "" => format!(
                "{} {serial}",
                definition.path().rsplit([':', '.']).next().unwrap_or_default()
            )
            .into(),
            name => name.into(),
        };
        let unused = |uuid: &Uuid| self.view.directory.by_uuid(*uuid).is_none();
        let uuid = match (request.uuid, source) {
            (Some(uuid), _) => Some(uuid).filter(unused).ok_or(Error::DuplicateUuid(uuid))?,
            (None, Source::Behaviour { promised, creator }) => derive_uuid(&[
                creator.as_bytes(),
                &self.view.frame.to_le_bytes(),
                &promised.child.to_le_bytes(),
            ]),
            (None, Source::Network(id)) => derive_uuid(&[id.to_string().as_bytes()]),
            (None, Source::Host) => {
                let names = [self.view.name.as_bytes(), name.as_bytes(), &serial.to_le_bytes()];
                Some(derive_uuid(&names[..2])).filter(unused).unwrap_or_else(|| derive_uuid(&names))
            }
        };
        let free = |id: &NetworkId| self.view.directory.by_network_id(*id).is_none();
        let network_id = match source {
            Source::Network(id) => Some(id).filter(free).ok_or(Error::DuplicateNetworkId(id))?,
            _ => (serial - 1..)
                .map(local_network_id)
                .find(free)
                .expect("there are more identities than objects"),
        };
        let (force, publish, remote) =
            (request.force, request.publish, matches!(source, Source::Network(_)));
        Ok(Identity {
            uuid,
            name,
            object_type,
            force,
            publish,
            remote,
            serial,
            network_id,
            definition,
        })
    }

    fn definition_for(
        &mut self,
        request: &NewObject,
    ) -> Result<(Arc<Definition>, ObjectType), Fault> {
        let (base, asked_type) =
            self.view.catalog.select(&request.type_or_path).map_err(|fault| fault.under("type"))?;
        let mut definition = base.clone();
        if !request.set.is_empty() {
            let key = format!("{}{:?}", base.path(), request.set);
            definition = match self.variants.get(&key) {
                Some(known) => known.clone(),
                None => {
                    let variant = base.with_overrides(&request.set, self.view.registry());
                    let variant = Arc::new(variant.map_err(|fault| fault.under("set"))?);
                    if self.variants.len() >= VARIANTS_KEPT + 2 * self.view.len() {
                        self.variants.retain(|_, variant| Arc::strong_count(variant) > 1);
                    }
                    self.variants.entry(key).or_insert(variant).clone()
                }
            };
        }
        let object_type = asked_type.or(definition.object_type()).ok_or_else(|| {
            let cause =
                format!("{} has no type of its own, so it can only be extended", definition.path());
            Fault::new(cause, "use a definition that extends it, or give it a `type`").under("type")
        })?;
        Ok((definition, object_type))
    }
}

impl WorldView {
    fn build(
        &self,
        handle: Handle,
        identity: Identity,
        request: &NewObject,
    ) -> Result<Draft, Error> {
        let (kinematics, shape) =
            placement::place(request, identity.object_type.kind(), self.surface())?;
        let definition = identity.definition.clone();
        let parts = if identity.remote { &definition.remote } else { &definition.local };

        let mut draft = Draft::new(handle, identity);
        draft.add_component(
            self.registry().component_of::<Kinematics>()?,
            Box::new(vec![kinematics]),
        );
        if let Some(shape) = shape {
            draft.add_component(self.registry().component_of::<Shape>()?, Box::new(vec![shape]));
        }
        for (kind, build) in &definition.components {
            draft.add_component(kind, build());
        }
        let mut built: Vec<_> = parts.iter().map(|part| (part.build)()).collect();
        draft.layout_mut().parts = parts.iter().map(|part| part.kind.clone()).collect();
        draft.work.space.timetables =
            parts.iter().map(|_| Timetable::of(Schedule::EVERY_FRAME)).collect();

        for (part, (spec, state)) in parts.iter().zip(&mut built).enumerate() {
            let mut object = Init {
                world: self,
                draft: &mut draft,
                part,
                speed: request.speed.map(|speed| speed.0),
            };
            (spec.kind.init)(&mut **state, &mut object)
                .map_err(|fault| Error::PartFailed { part: spec.kind.name.clone(), fault })?;
        }
        draft.work.parts = built;
        if let Some(steps) = &request.plan {
            self.give_plan(
                Object { page: &draft.current, row: 0 },
                &mut draft.work,
                NewPlan(steps.clone()),
            )?;
        }
        Ok(draft)
    }

    pub(super) fn give_plan(
        &self,
        receiver: Object<'_>,
        work: &mut WorkPage,
        plan: NewPlan,
    ) -> Result<(), Fault> {
        let refusal = || {
            let definition = receiver.identity().definition().path();
            let cause = format!(
                "{:?} cannot take a plan: {definition} has no plan manager",
                receiver.name()
            );
            Fault::new(cause, "remove the plan, or give it to a vehicle or a person")
        };
        let reply = self.deliver(receiver, work, &plan);
        reply
            .and_then(|reply| if reply == Reply::Taken { Ok(()) } else { Err(refusal()) })
            .map_err(|fault| fault.under("plan"))
    }

    /// Offers a message to each of an object's parts.
    pub(super) fn deliver(
        &self,
        receiver: Object<'_>,
        work: &mut WorkPage,
        body: &dyn Any,
    ) -> Result<Reply, Fault> {
        let message = Message { body, receiver, world: self };
        let mut reply = Reply::Ignored;
        for (part, kind) in receiver.page.layout.parts.iter().enumerate() {
            if (kind.receive)(&mut *work.parts[part], receiver.row, &message)? == Reply::Taken {
                work.space.timetables[part].wake(receiver.row);
                reply = Reply::Taken;
            }
        }
        Ok(reply)
    }
}

fn derive_uuid(sources: &[&[u8]]) -> Uuid {
    let mut bytes = Vec::new();
    for source in sources {
        bytes.extend((source.len() as u64).to_le_bytes().iter().chain(*source));
    }
    uuid::Builder::from_custom_bytes(xxh3_128(&bytes).to_be_bytes()).into_uuid()
}

/// Numbers local objects within site 1, going on to the next application when one is full.
fn local_network_id(number: u64) -> NetworkId {
    let application = (number / ENTITIES_PER_APPLICATION % ENTITIES_PER_APPLICATION) as u16 + 1;
    NetworkId { site: 1, application, entity: (number % ENTITIES_PER_APPLICATION) as u16 + 1 }
}
