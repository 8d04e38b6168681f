//! What one simulator tells another of an object.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    Force, Kinematics, NetworkId, Object, ObjectType, Reckoning, Relation, Value, WorldView,
};

/// An object's state, in a form that knows no protocol.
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
    /// A symbol code to show in place of that definition's.
    pub symbol: Option<String>,
    /// Its side.
    pub force: Force,
    /// Where it is and how it moves.
    pub kinematics: Kinematics,
    /// How it goes on until the next news. If this is given, it takes the place of `kinematics`.
    pub reckoning: Option<Reckoning>,
    /// Other components: registered name, instance and value. A route or an area needs `shape`.
    pub components: Vec<(String, u16, Value)>,
    /// The kinds of component of which it has no instance but those given. Other kinds stay as they are.
    pub shared: Shared,
    /// The unit that it is in.
    pub unit: Option<NetworkId>,
    /// What it is aboard.
    pub carrier: Option<NetworkId>,
}

impl RemoteState {
    /// An object with no UUID, name, force or components, which can be given afterwards.
    pub fn new(id: NetworkId, object_type: ObjectType, kinematics: Kinematics) -> Self {
        Self {
            id,
            uuid: None,
            name: String::new(),
            object_type,
            symbol: None,
            force: Force::Other,
            kinematics,
            reckoning: None,
            components: Vec::new(),
            shared: Shared::default(),
            unit: None,
            carrier: None,
        }
    }

    /// What peers are to be told of one of our objects: its shape, and the components that its
    /// network interface names.
    pub fn of(object: Object<'_>, world: &WorldView) -> Self {
        let shared = object.get::<Shared>().cloned().unwrap_or_default();
        Self { shared, ..Self::without(&[], object, world) }
    }

    /// The same, but for `shared`, and some components that a protocol tells in its own way.
    #[doc(hidden)]
    pub fn without(left_out: &[&str], object: Object<'_>, world: &WorldView) -> Self {
        let (identity, shared) = (object.identity(), object.get::<Shared>());
        let is_shared = |name: &str| {
            !left_out.contains(&name)
                && (name == "shape" || shared.is_some_and(|shared| shared.names(name)))
        };
        let components = object
            .components_where(is_shared)
            .map(|(name, instance, value)| (name.to_owned(), instance, value));
        let parent = |relation| Some(world.get(object.parent(relation)?)?.identity().network_id());
        let definition = identity.definition();
        Self {
            uuid: Some(identity.uuid()),
            name: identity.name().to_owned(),
            symbol: definition.symbol().filter(|_| definition.has_own_symbol).map(str::to_owned),
            force: identity.force(),
            components: components.collect(),
            unit: parent(Relation::Echelon),
            carrier: parent(Relation::Embarkation),
            ..Self::new(identity.network_id(), identity.object_type(), *object.kinematics())
        }
    }
}

/// The names of the components that peers are told of. A network interface adds it in `init`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shared(pub Arc<[String]>);

impl Shared {
    /// Whether a component is among them.
    pub fn names(&self, component: &str) -> bool {
        self.0.iter().any(|name| crate::value::same_key(name, component))
    }
}
