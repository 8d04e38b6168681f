//! Giving a new object its definition, its name and its numbers.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use smol_str::SmolStr;
use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_128;

use super::creation::Source;
use super::{World, WorldView};
use crate::saved::object::Recipe;
use crate::value::Table;
use crate::{Definition, Error, Fault, Identity, NetworkId, NewObject, ObjectType};

/// DIS reserves entity and application number 0, and the two highest.
const NUMBERS: u64 = 65_533;

/// Definitions with overrides, by path and overrides, so that equal ones share their settings.
#[derive(Default)]
pub(super) struct Variants(BTreeMap<String, Arc<Definition>>);

impl Variants {
    /// Past this many, those that no object uses any more are dropped.
    const KEPT: usize = 1024;

    pub fn of(
        &mut self,
        base: &Arc<Definition>,
        set: &Table,
        world: &WorldView,
    ) -> Result<Arc<Definition>, Fault> {
        if set.is_empty() {
            return Ok(base.clone());
        }
        Ok(match self.0.entry(format!("{}{set:?}", base.path())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                place.insert(Arc::new(base.with_overrides(set, world.registry())?)).clone()
            }
        })
    }

    /// The definition of a saved object. One that is only shown does without overrides that no
    /// longer fit.
    pub fn cook(&mut self, recipe: &Recipe, world: &WorldView) -> Result<Arc<Definition>, Fault> {
        let base = world.catalog.get(&recipe.path)?;
        self.of(base, &recipe.set, world).or_else(|fault| {
            let mut looks = recipe.set.clone();
            looks.retain(|key, _| key == "symbol");
            if world.is_staged { self.of(base, &looks, world) } else { Err(fault) }
        })
    }

    fn select(
        &mut self,
        request: &NewObject,
        world: &WorldView,
    ) -> Result<(Arc<Definition>, ObjectType), Fault> {
        let (base, asked_type) =
            world.catalog.select(&request.type_or_path).map_err(|fault| fault.under("type"))?;
        if self.0.len() >= Self::KEPT + 2 * world.len() {
            self.0.retain(|_, variant| Arc::strong_count(variant) > 1);
        }
        let definition = self.of(base, &request.set, world).map_err(|fault| fault.under("set"))?;
        let key = if request.set.is_empty() { "type" } else { "set" };
        let count =
            world.catalog.check_references(&definition).map_err(|fault| fault.under(key))?;
        if count > 0 && world.len() + count >= crate::MAX_OBJECTS {
            return Err(Error::TooManyObjects.fault().under("type"));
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
    /// An identity for an object that is built only to see whether it can be.
    pub(super) fn trial_identity(&self, request: &NewObject) -> Result<Identity, Fault> {
        let (definition, object_type) = Variants::default().select(request, self)?;
        Ok(Identity {
            uuid: Uuid::nil(),
            name: request.name.as_str().into(),
            object_type,
            force: request.force,
            publish: false,
            remote: false,
            serial: 0,
            network_id: NetworkId { site: 0, application: 0, entity: 0 },
            definition,
        })
    }
}

impl World {
    pub(super) fn identify(
        &mut self,
        request: &NewObject,
        source: &Source<'_>,
    ) -> Result<Identity, Error> {
        let (definition, object_type) = self.variants.select(request, &self.view)?;
        let serial = self.created + 1;
        let name: SmolStr = match (request.name.as_str(), source) {
            ("", Source::Network { state, .. }) => state.id.to_string().into(),
            ("", _) => format!(
                "{} {serial}",
                definition.path().rsplit([':', '.']).next().unwrap_or_default()
            )
            .into(),
            (name, _) => name.into(),
        };
        let unused = |uuid: &Uuid| self.view.by_uuid(*uuid).is_none();
        let derived = |first: &[u8], second: &[u8]| {
            Some(derive_uuid(&[first, second]))
                .filter(unused)
                .unwrap_or_else(|| derive_uuid(&[first, second, &serial.to_le_bytes()]))
        };
        let uuid = match (request.uuid, source) {
            (Some(uuid), _) => Some(uuid).filter(unused).ok_or(Error::DuplicateUuid(uuid))?,
            (None, Source::Host) => derived(self.view.name.as_bytes(), name.as_bytes()),
            (None, Source::Behaviour { promised, creator }) => derived(
                creator.as_bytes(),
                &(u128::from(self.view.frame) << 32 | u128::from(promised.birth().1)).to_le_bytes(),
            ),
            (None, Source::Network { state, .. }) => state
                .uuid
                .filter(unused)
                .unwrap_or_else(|| derived(b"network", state.id.to_string().as_bytes())),
        };
        let network_id = match source {
            Source::Network { state, .. } => state.id,
            _ => self.local_network_id(serial),
        };
        let (force, publish, remote) =
            (request.force, request.publish, matches!(source, Source::Network { .. }));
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

    /// Goes on to the next application number when one is full.
    fn local_network_id(&self, serial: u64) -> NetworkId {
        let numbered = |number| network_id(self.application, number);
        let is_free = |id: &NetworkId| self.view.by_network_id(*id).is_none();
        (serial - 1..).map(numbered).find(is_free).expect("there are more identities than objects")
    }
}

/// The identity of an application's object with this number, from 0.
pub(super) fn network_id((site, first_application): (u16, u16), number: u64) -> NetworkId {
    NetworkId {
        site,
        application: ((u64::from(first_application) - 1 + number / NUMBERS) % NUMBERS) as u16 + 1,
        entity: (number % NUMBERS) as u16 + 1,
    }
}

fn derive_uuid(sources: &[&[u8]]) -> Uuid {
    let mut bytes = Vec::with_capacity(64);
    for source in sources {
        bytes.extend((source.len() as u64).to_le_bytes().iter().chain(*source));
    }
    uuid::Builder::from_custom_bytes(xxh3_128(&bytes).to_be_bytes()).into_uuid()
}
