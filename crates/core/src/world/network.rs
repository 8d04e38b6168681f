//! Open connections: hearing them, and telling them of each frame.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use uuid::Uuid;

use super::World;
use crate::store::{ComponentKind, CurrentPage};
use crate::{
    Command, Connection, ConnectionId, Error, EventKind, Handle, NetworkId, News, Object, Outgoing,
    RemoteState, Value,
};

/// Past this many different warnings a connection gives no more, so that a flood takes no memory.
const MOST_WARNINGS: usize = 1000;

#[derive(Default)]
pub(super) struct Network {
    sessions: Vec<Session>,
    opened: u64,
    /// For each kind of component, by its id, whether any connection has followed it.
    pub followed: Vec<bool>,
    // What the connections have yet to be told.
    removed: Vec<Arc<CurrentPage>>,
    pub changed: Vec<Handle>,
    referred: Vec<Command>,
}

struct Session {
    id: ConnectionId,
    connection: Box<dyn Connection>,
    /// Each with the UUID that it advertised.
    known: BTreeMap<NetworkId, Option<Uuid>>,
    warned: BTreeSet<String>,
}

impl Network {
    pub fn note_removal(&mut self, last_state: &Arc<CurrentPage>) {
        let identity = &last_state.identities[0];
        if self.opened > 0 && (identity.is_published() || identity.is_remote()) {
            self.removed.push(last_state.clone());
        }
    }

    pub fn note_change(&mut self, object: Handle, kind: &ComponentKind) {
        if self.followed.get(kind.id) == Some(&true) {
            self.changed.push(object);
        }
    }

    pub fn refer(&mut self, command: Command) {
        self.referred.push(command);
    }
}

impl World {
    /// Opens a connection. From the next frame on, peers hear of published objects, and theirs appear here.
    pub fn connect(&mut self, connection: impl Connection) -> ConnectionId {
        let (registry, followed) = (self.view.registry(), &mut self.network.followed);
        for name in connection.followed_components() {
            followed.resize(registry.components.len(), false);
            registry.component_named(name).into_iter().for_each(|kind| followed[kind.id] = true);
        }
        self.network.opened += 1;
        let (id, connection) = (ConnectionId(self.network.opened), Box::new(connection));
        let (known, warned) = Default::default();
        self.network.sessions.push(Session { id, connection, known, warned });
        id
    }

    /// Closes a connection, if it is open, and removes its objects.
    pub fn disconnect(&mut self, connection: ConnectionId) {
        let sessions = &mut self.network.sessions;
        let Some(index) = sessions.iter().position(|session| session.id == connection) else {
            return;
        };
        let mut session = sessions.remove(index);
        session.connection.close(self);
        // One that a command has forgotten already is no loss.
        session.known.into_keys().for_each(|id| drop(self.obey(Command::Forget { id })));
    }

    /// Whether any connection is open.
    pub fn is_connected(&self) -> bool {
        !self.network.sessions.is_empty()
    }

    /// Whether a connection waits for its peers. Until it no longer does, call
    /// [`exchange`](Self::exchange) in place of `step`.
    pub fn is_held(&self) -> bool {
        self.network.sessions.iter().any(|session| session.connection.holds_start())
    }

    /// The [status](Connection::status) of each open connection that has one.
    pub fn network_status(&self) -> Vec<Value> {
        self.network.sessions.iter().filter_map(|session| session.connection.status()).collect()
    }

    /// Hears and tells the connections, and runs no frame. Call it several times a second while no
    /// frames run, or peers take this simulation for dead. [`events`](Self::events) then gives what
    /// has happened since the last frame or exchange.
    pub fn exchange(&mut self) -> Result<(), Error> {
        self.unless_failed(|world| {
            world.view.directory.forget_long_departed();
            world.hear_connections()?;
            world.announce();
            world.turn_over_events();
            world.tell_connections()?;
            world.announce_events();
            world.announce();
            Ok(())
        })
    }

    pub(super) fn hear_connections(&mut self) -> Result<(), Error> {
        self.each_session(Session::hear)
    }

    pub(super) fn tell_connections(&mut self) -> Result<(), Error> {
        let Network { removed, changed, referred, .. } = &mut self.network;
        let (removed, changed, referred) =
            (&std::mem::take(removed), &std::mem::take(changed), &std::mem::take(referred));
        self.each_session(|session, world| {
            let frame = Outgoing { world, removed, changed, referred };
            session.connection.send(&frame).map_err(Error::ConnectionFailed)
        })
    }

    pub(super) fn close_connections(&mut self) {
        let sessions = std::mem::take(&mut self.network.sessions);
        sessions.into_iter().for_each(|mut session| session.connection.close(self));
    }

    fn each_session(
        &mut self,
        mut work: impl FnMut(&mut Session, &mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut sessions = std::mem::take(&mut self.network.sessions);
        let outcome = sessions.iter_mut().try_for_each(|session| work(session, self));
        self.network.sessions = sessions;
        outcome
    }

    /// The threads on which a connection may go through all objects.
    #[doc(hidden)]
    pub fn workers(&self) -> &crate::Workers {
        self.workers.for_count(self.view.len())
    }
}

impl Session {
    fn hear(&mut self, world: &mut World) -> Result<(), Error> {
        let mut news = Vec::new();
        self.connection.receive(world, &mut news).map_err(Error::ConnectionFailed)?;
        for item in news {
            let command = match item {
                News::State(state) => {
                    self.take_in(state, world);
                    continue;
                }
                News::Warning(warning) => {
                    self.warn(world, Handle::NOBODY, warning);
                    continue;
                }
                News::Moved(id, reckoning) if self.known.contains_key(&id) => {
                    Command::Reckon { id, reckoning }
                }
                News::Gone(id) if self.known.remove(&id).is_some() => Command::Forget { id },
                News::Moved(..) | News::Gone(_) => continue,
                News::Occurred(occurrence) => Command::Witness(occurrence),
                News::Command(command) => *command,
            };
            if let Err(error) = world.obey(command) {
                self.warn(world, Handle::NOBODY, format!("news from a peer is ignored: {error}"));
            }
        }
        Ok(())
    }

    fn take_in(&mut self, mut state: Box<RemoteState>, world: &mut World) {
        let (id, name) = (state.id, state.name.clone());
        let advertised = self.known.get(&id).copied();
        let is_ours = advertised.is_some_and(|known| state.uuid.is_none() || known == state.uuid);
        if let Some(holder) = world.by_network_id(id).filter(|_| !is_ours).map(Object::handle) {
            let remedy = "give each simulator its own site and application numbers";
            let warning =
                format!("has the network identity {id}, so {name:?} is ignored; {remedy}");
            return self.warn(world, holder, warning);
        }
        let is_unknown = |(component, ..): &mut (String, u16, _)| {
            !world.registry().components.iter().any(|kind| kind.is_named(component))
        };
        for (component, ..) in state.components.extract_if(.., is_unknown).collect::<Vec<_>>() {
            let warning = format!(
                "peers send the component {component:?}, which is left out; register it here too"
            );
            self.warn(world, Handle::NOBODY, warning);
        }
        let advertised = advertised.unwrap_or(state.uuid);
        match world.obey(Command::Reflect(state)) {
            Ok(_) => drop(self.known.insert(id, advertised)),
            Err(error) => {
                let warning = format!("news of {name:?} ({id}) is ignored: {error}");
                self.warn(world, Handle::NOBODY, warning)
            }
        }
    }

    fn warn(&mut self, world: &mut World, object: Handle, warning: String) {
        if self.warned.len() < MOST_WARNINGS && self.warned.insert(warning.clone()) {
            world.report(EventKind::WARNING, object).reason(warning);
        }
    }
}
