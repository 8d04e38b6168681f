//! The interface between a world and any protocol.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Fault, Force, Kinematics, NetworkId, Object, ObjectType, Value, WorldView};

/// Turns a protocol into neutral state and back. The world calls it on the caller's thread, keeps
/// the remote objects that it tells of, and removes them when it is closed.
pub trait Connection: Send + 'static {
    /// Before each frame: adds what has been heard since the last call. An error stops the run.
    fn receive(&mut self, world: &WorldView, news: &mut Vec<News>) -> Result<(), Fault>;

    /// After each frame: tells peers of [`WorldView::published`] objects, and of those that the
    /// frame `removed`. An error stops the run.
    fn send(&mut self, world: &WorldView, removed: &[NetworkId]) -> Result<(), Fault>;

    /// When the connection or its world is closed: tells peers that all our objects are gone.
    fn close(&mut self, _world: &WorldView) {}
}

/// Stands for one open connection of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConnectionId(pub(crate) u64);

/// Something that a connection has heard.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum News {
    /// The whole state of an object, new or known.
    State(Box<RemoteState>),
    /// An object has been removed, or has not been heard of for too long.
    Gone(NetworkId),
}

/// All that one simulator tells another of an object, in a form that knows no protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RemoteState {
    /// Its identity on the network.
    pub id: NetworkId,
    /// The UUID that it advertises, if the protocol has one.
    pub uuid: Option<Uuid>,
    /// Its name.
    pub name: String,
    /// Its type, which selects its definition.
    pub object_type: ObjectType,
    /// Its side.
    pub force: Force,
    /// Where it is and how it moves.
    pub kinematics: Kinematics,
    /// Its other components: registered name, instance and value. A route or an area needs `shape`.
    pub components: Vec<(String, u16, Value)>,
}

impl RemoteState {
    /// An object with no UUID, name, force or components, which can be given afterwards.
    pub fn new(id: NetworkId, object_type: ObjectType, kinematics: Kinematics) -> Self {
        Self {
            id,
            uuid: None,
            name: String::new(),
            object_type,
            force: Force::Other,
            kinematics,
            components: Vec::new(),
        }
    }

    /// What peers are to be told of one of our objects: its shape, and the components that its
    /// network interface names.
    pub fn of(object: Object<'_>) -> Self {
        let (identity, shared) = (object.identity(), object.get::<Shared>());
        let is_shared =
            |name: &str| name == "shape" || shared.is_some_and(|shared| shared.names(name));
        let components = object
            .components_where(is_shared)
            .map(|(name, instance, value)| (name.to_owned(), instance, value));
        Self {
            uuid: Some(identity.uuid()),
            name: identity.name().to_owned(),
            force: identity.force(),
            components: components.collect(),
            ..Self::new(identity.network_id(), identity.object_type(), *object.kinematics())
        }
    }
}

/// The names of the components that peers are told of. A network interface adds it in `init`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shared(pub std::sync::Arc<[String]>);

impl Shared {
    fn names(&self, component: &str) -> bool {
        self.0.iter().any(|name| crate::value::same_key(name, component))
    }
}

impl WorldView {
    /// The objects that are offered to other simulators, in the order of their handles.
    pub fn published(&self) -> impl Iterator<Item = Object<'_>> {
        self.objects().filter(|object| object.identity().is_published())
    }
}
