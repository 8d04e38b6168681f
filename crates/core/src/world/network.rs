//! Keeping copies of other simulators' objects. Every protocol shares this.

use std::collections::{BTreeMap, BTreeSet};

use uuid::Uuid;

use super::creation::Source;
use super::{World, WorldView};
use crate::store::Edit;
use crate::{
    Command, Connection, ConnectionId, Error, EventKind, Fault, Handle, Identity, NetworkId,
    NewObject, News, RemoteState,
};

/// Past this many different warnings a connection gives no more, so that a flood takes no memory.
const MOST_WARNINGS: usize = 1000;

#[derive(Default)]
pub(super) struct Network {
    sessions: Vec<Session>,
    opened: u64,
    /// The published objects that this frame has removed.
    removed: Vec<NetworkId>,
}

struct Session {
    id: ConnectionId,
    connection: Box<dyn Connection>,
    known: BTreeMap<NetworkId, Known>,
    /// News of an identity whose last holder was still being removed.
    held_back: Vec<News>,
    warned: BTreeSet<String>,
}

struct Known {
    advertised: Option<Uuid>,
    /// The names and instances of the components that it last came with.
    components: Vec<(String, u16)>,
}

impl Network {
    pub fn note_removal(&mut self, identity: &Identity) {
        if !self.sessions.is_empty() && identity.is_published() {
            self.removed.push(identity.network_id());
        }
    }

    pub fn close_all(&mut self, world: &WorldView) {
        self.sessions.drain(..).for_each(|mut session| session.connection.close(world));
    }
}

impl World {
    /// Opens a connection. From the next frame on, peers hear of published objects, and theirs appear here.
    pub fn connect(&mut self, connection: impl Connection) -> ConnectionId {
        self.network.opened += 1;
        let (id, connection) = (ConnectionId(self.network.opened), Box::new(connection));
        self.network.sessions.push(Session {
            id,
            connection,
            known: BTreeMap::new(),
            held_back: Vec::new(),
            warned: BTreeSet::new(),
        });
        id
    }

    /// Closes a connection, if it is open. Its objects go at the end of the next frame.
    pub fn disconnect(&mut self, connection: ConnectionId) {
        let Some(index) = self.network.sessions.iter().position(|session| session.id == connection)
        else {
            return;
        };
        let mut session = self.network.sessions.remove(index);
        session.connection.close(&self.view);
        // One that a command has forgotten already is no loss.
        session.known.into_keys().for_each(|id| drop(self.obey(Command::Forget { id })));
    }

    pub(super) fn hear_connections(&mut self) -> Result<(), Error> {
        let mut sessions = std::mem::take(&mut self.network.sessions);
        let outcome = sessions.iter_mut().try_for_each(|session| session.hear(self));
        self.network.sessions = sessions;
        outcome
    }

    pub(super) fn tell_connections(&mut self) -> Result<(), Error> {
        let removed = std::mem::take(&mut self.network.removed);
        let mut sessions = self.network.sessions.iter_mut();
        sessions
            .try_for_each(|session| session.connection.send(&self.view, &removed))
            .map_err(Error::ConnectionFailed)
    }

    /// Creates a remote object, or brings it up to date at once.
    pub(super) fn reflect(
        &mut self,
        state: &RemoteState,
        dropped: &[(String, u16)],
    ) -> Result<Handle, Error> {
        let registry = self.view.registry();
        state.kinematics.check()?;
        let mut edits = Vec::new();
        for (name, instance, value) in &state.components {
            let kind = registry.component_named(name)?;
            let value = (kind.read)(value).map_err(|fault| fault.under(name.as_str()))?();
            if name != "shape" || *instance != 0 {
                kind.check_optional()?;
            }
            kind.check_settable(&*value)?;
            edits.push(Edit::set(kind, *instance, value));
        }
        let Some(known) = self.view.by_network_id(state.id) else {
            let request = NewObject::new(state.object_type).name(&state.name).force(state.force);
            return self.admit(&request, Source::Network { state, components: edits });
        };
        if !known.identity().is_remote() {
            return Err(Error::DuplicateNetworkId(state.id));
        }
        for (name, instance) in dropped {
            edits.push(Edit::remove(registry.component_named(name)?.check_optional()?, *instance));
        }
        let object = known.handle();
        edits.into_iter().for_each(|edit| self.edit(object, edit));
        self.move_to(self.view.slots.place(object).ok_or(Error::StaleHandle)?, state.kinematics);
        self.carry_from(object);
        Ok(object)
    }

    pub(super) fn forget(&mut self, id: NetworkId) -> Result<Handle, Error> {
        let remote = self.view.by_network_id(id).filter(|object| object.identity().is_remote());
        let missing = || {
            Fault::new(
                format!("no remote object has the identity {id}"),
                "list the objects to see theirs",
            )
        };
        self.doomed.push(remote.ok_or_else(missing)?.handle());
        Ok(self.doomed[self.doomed.len() - 1])
    }
}

impl Session {
    fn hear(&mut self, world: &mut World) -> Result<(), Error> {
        let mut news = std::mem::take(&mut self.held_back);
        self.connection.receive(world, &mut news).map_err(Error::ConnectionFailed)?;
        let doomed = world.doomed.iter().filter_map(|object| world.get(*object));
        let mut leaving: BTreeSet<NetworkId> =
            doomed.map(|object| object.identity().network_id()).collect();
        for item in news {
            match item {
                News::State(ref state) if leaving.contains(&state.id) => self.held_back.push(item),
                News::Gone(id) if leaving.contains(&id) => self.held_back.push(item),
                News::State(state) => self.take_in(state, world),
                News::Gone(id) if self.known.remove(&id).is_some() => {
                    leaving.insert(id);
                    drop(world.obey(Command::Forget { id }));
                }
                News::Gone(_) => {}
            }
        }
        Ok(())
    }

    fn take_in(&mut self, mut state: Box<RemoteState>, world: &mut World) {
        let (id, name) = (state.id, state.name.clone());
        let is_ours = self
            .known
            .get(&id)
            .is_some_and(|known| state.uuid.is_none() || known.advertised == state.uuid);
        if let Some(holder) =
            world.by_network_id(id).filter(|_| !is_ours).map(|holder| holder.handle())
        {
            let remedy = "give each simulator its own site and application numbers";
            return self.warn(
                world,
                holder,
                format!("has the network identity {id}, so {name:?} is ignored; {remedy}"),
            );
        }
        let is_known = |(component, ..): &(String, u16, _)| {
            world.registry().component_named(component).is_ok()
        };
        let (components, unknown): (Vec<_>, Vec<_>) =
            std::mem::take(&mut state.components).into_iter().partition(is_known);
        for (component, ..) in unknown {
            self.warn(world, Handle::NOBODY, format!("peers send the component {component:?}, which is left out; register it here too"));
        }
        let keys: Vec<_> =
            components.iter().map(|(name, instance, _)| (name.clone(), *instance)).collect();
        let before = self.known.get(&id);
        let dropped = before
            .iter()
            .flat_map(|known| &known.components)
            .filter(|key| !keys.contains(key))
            .cloned()
            .collect();
        let known = Known {
            advertised: before.map_or(state.uuid, |known| known.advertised),
            components: keys,
        };
        state.components = components;
        match world.obey(Command::Reflect { state, dropped }) {
            Ok(_) => drop(self.known.insert(id, known)),
            Err(error) => self.warn(
                world,
                Handle::NOBODY,
                format!("news of {name:?} ({id}) is ignored: {error}"),
            ),
        }
    }

    fn warn(&mut self, world: &mut World, object: Handle, warning: String) {
        if self.warned.len() < MOST_WARNINGS && self.warned.insert(warning.clone()) {
            world.report(EventKind::WARNING, object).reason(warning);
        }
    }
}
