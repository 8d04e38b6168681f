//! Units: they create their members, sum them up, and pass their own tasks on to them.

mod command;
mod formation;
mod march;
mod state;

pub use formation::{Formation, FormationShape};
pub(crate) use formation::{Stations, check_spacing};
pub use state::Strength;
use theatrum_core::{Error, EventKind, Object, ObjectKind, Registry, Relation, Role, WorldView};

/// The other object now leads a unit, since the one before it no longer can.
pub const LEAD_PASSED: EventKind = EventKind::new("lead-passed");

/// The entities under a unit at every level, in the order of the tree.
pub(crate) fn entities_of<'a>(unit: Object<'a>, world: &'a WorldView) -> Vec<Object<'a>> {
    let (mut entities, mut levels) =
        (Vec::new(), vec![world.children(unit.handle(), Relation::Echelon)]);
    while let Some(level) = levels.last_mut() {
        match level.next() {
            Some(member) if member.kind() == ObjectKind::Unit => {
                levels.push(world.children(member.handle(), Relation::Echelon))
            }
            Some(member) => entities.push(member),
            None => _ = levels.pop(),
        }
    }
    entities
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .described_component::<Formation>("formation")?
        .component::<Stations>("stations")?
        .component::<Strength>("strength")?
        .described_part::<state::UnitState>(Role::State, "unit")?
        .described_part::<state::RemoteUnit>(Role::State, "remote-unit")?
        .described_part::<command::Command>(Role::TaskManager, "unit-tasks")
        .map(drop)
}
