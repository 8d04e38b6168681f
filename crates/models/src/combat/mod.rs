//! Weapons, and what they do to what they hit.

mod damage;
mod guidance;
mod mount;
mod remote;
mod targeting;
mod warhead;
mod weapon;

pub use damage::Kills;
pub(crate) use damage::{Condition, Harm};
pub(crate) use guidance::Homing;
pub use remote::blast_radius;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(crate) use targeting::{Aim, FireControl, IndirectFire, Mission, Verdict};
use theatrum_core::{Effects, Error, EventKind, Object, Registry, Relation, WorldView};
pub(crate) use warhead::Warhead;

/// The other object harmed an object, which survives. The reason says how.
pub const DAMAGED: EventKind = EventKind::new("damaged");
/// An object was destroyed, by the other object if there is one.
pub const DESTROYED: EventKind = EventKind::new("destroyed");

/// When an entity may fire without being told to. With none it is `free`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rules {
    /// Never.
    Hold,
    /// At whoever has fired on it, or on those that it hears by radio, in the last minute.
    ReturnFire,
    /// At those, and at any enemy: friendly at opposing, and opposing at friendly.
    #[default]
    Free,
}

impl Rules {
    /// An object's own, or else those of the nearest unit above it that has any.
    pub(crate) fn of(object: Object<'_>, world: &WorldView) -> Self {
        let above = |member: &Object<'_>| world.get(member.parent(Relation::Echelon)?);
        let mut chain = std::iter::successors(above(&object), above);
        object.get().or_else(|| chain.find_map(|unit| unit.get())).copied().unwrap_or_default()
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .extend(Effects(remote::effects))
        .described_component::<Rules>("rules")?
        .described_component::<Kills>("kills")?
        .described_component::<warhead::Warhead>("warhead")?
        .component::<Homing>("homing")?
        .scratch::<FireControl>("fire-control")?
        .scratch::<IndirectFire>("indirect-fire")?
        .described_behaviour::<weapon::Weapon>("weapon")?
        .described_behaviour::<guidance::Guidance>("guidance")
        .map(drop)
}
