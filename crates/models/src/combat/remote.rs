//! What other simulators' shots do to our entities.

use std::any::Any;

use theatrum_core::{
    Category, Handle, Object, ObjectType, Outcome, Random, Region, Shot, Uuid, WorldView,
};

use super::warhead::{Warhead, is_exposed};
use crate::Profile;
use crate::entity::Incident;
use crate::sensing::FiredOn;

/// Metres outside its radius within which a hit that names no target is on an entity.
const MARGIN: f64 = 5.0;
/// No entity's radius is taken to be more metres than this.
const LARGEST: f64 = 200.0;

pub(super) fn effects(shot: &Shot, world: &WorldView) -> Vec<(Handle, Box<dyn Any>)> {
    let [shooter, target] =
        [shot.shooter, shot.target].map(|id| world.by_network_id(id?).map(Object::handle));
    let struck = match shot.outcome {
        Outcome::Fired => target.into_iter().map(|target| (target, None)).collect(),
        Outcome::Dud => Vec::new(),
        outcome => {
            let hit = if shot.target.is_some() { target } else { entity_at(shot, world) };
            // Two shots in one frame differ in their place.
            let place = Uuid::from_u64_pair(shot.at.x.to_bits(), shot.at.y.to_bits());
            let luck = Random::new(world.seed(), place, world.frame(), "remote shot");
            let hit = hit.filter(|_| outcome == Outcome::Hit);
            let luck = shooter.map_or(luck.clone(), |shooter| luck.about(shooter));
            warhead(shot.munition, world).strike(shot.at, hit, &luck, world)
        }
    };
    let mut messages: Vec<(Handle, Box<dyn Any>)> = Vec::new();
    for (victim, harm) in struck {
        if let Some(harm) = harm {
            messages.push((victim, Box::new(Incident::Struck { harm, by: shooter })));
        }
        if let Some(shooter) = shooter {
            messages.push((victim, Box::new(FiredOn(shooter))));
        }
    }
    messages
}

/// The metres within which a munition does harm. One of unknown type is taken as any munition.
pub fn blast_radius(munition: Option<ObjectType>, world: &WorldView) -> f64 {
    warhead(munition.unwrap_or_else(any_munition), world).blast.0
}

fn any_munition() -> ObjectType {
    ObjectType::new(Category::Individual, (2, 0, 0), [0; 4])
}

/// A munition that is not defined here, or has no type at all, does what any munition does.
fn warhead(munition: ObjectType, world: &WorldView) -> Warhead {
    let of = |munition| world.definition_for(munition)?.component();
    let is_munition = matches!(munition.fields()[0], 0 | 2);
    of(munition).or_else(|| of(is_munition.then(any_munition)?)).unwrap_or_default()
}

fn entity_at(shot: &Shot, world: &WorldView) -> Option<Handle> {
    let gap =
        |entity: Object<'_>| entity.position().distance(shot.at) - Profile::of(entity).radius.0;
    let near = world.within(&Region::sphere(shot.at, LARGEST)).into_iter();
    let touched = near.filter(|entity| is_exposed(*entity) && gap(*entity) <= MARGIN);
    touched.min_by(|a, b| gap(*a).total_cmp(&gap(*b))).map(Object::handle)
}
