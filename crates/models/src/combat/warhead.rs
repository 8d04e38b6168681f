//! What a munition does where it goes off.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{
    EventKind, Fault, Handle, Object, Random, Region, Relation, Round, Tick, WorldView,
};
use theatrum_geo::{DVec3, Length};

use super::Harm;
use crate::checks::{chance, length};
use crate::entity::Incident;
use crate::sensing::FiredOn;
use crate::{Posture, Profile, Protection};

/// The damage table of a munition's definition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Warhead {
    /// The distance at which its effects on what it does not hit have fallen evenly to nothing.
    #[serde(deserialize_with = "length")]
    pub blast: Length,
    /// For each class of target that it can harm.
    #[schemars(with = "BTreeMap<Protection, Chances>")]
    pub effects: BTreeMap<Protection, Effects>,
}

/// The chance of each outcome of a hit. With what is left over, it does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Chances {
    /// It is destroyed.
    #[serde(deserialize_with = "chance")]
    destroyed: f64,
    /// It can no longer move.
    #[serde(deserialize_with = "chance")]
    mobility: f64,
    /// It can no longer fire.
    #[serde(deserialize_with = "chance")]
    firepower: f64,
    /// It is marked, but works.
    #[serde(deserialize_with = "chance")]
    slight: f64,
}

/// Chances that add up to no more than 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Chances")]
pub(crate) struct Effects(Chances);

impl TryFrom<Chances> for Effects {
    type Error = String;

    fn try_from(chances: Chances) -> Result<Self, String> {
        let sum = chances.destroyed + chances.mobility + chances.firepower + chances.slight;
        (sum <= 1.0 + 1e-9)
            .then_some(Self(chances))
            .ok_or_else(|| format!("these chances add up to {sum:.3}\nmake their sum 1 or less"))
    }
}

impl Effects {
    fn draw(&self, share: f64, luck: &mut Random) -> Option<Harm> {
        let (Self(chances), mut draw) = (self, luck.fraction());
        let outcomes = [
            (Harm::Destroyed, chances.destroyed),
            (Harm::Mobility, chances.mobility),
            (Harm::Firepower, chances.firepower),
            (Harm::Slight, chances.slight),
        ];
        let is_drawn = |(_, chance): &(Harm, f64)| {
            draw -= chance * share;
            draw < 0.0
        };
        outcomes.into_iter().find(is_drawn).map(|(harm, _)| harm)
    }
}

impl Warhead {
    pub fn of(munition: &str, world: &WorldView) -> Result<Self, Fault> {
        world.find_definition(munition)?.component().ok_or_else(|| {
            Fault::new(
                format!("{munition} has no warhead"),
                "name a munition, or give this one `components.warhead`",
            )
        })
    }

    /// Sets it off at a place, having `hit` an object or not.
    pub fn detonate(
        &self,
        (at, round): (DVec3, Option<Round>),
        hit: Option<Handle>,
        shooter: Handle,
        luck: &Random,
        object: &mut Tick<'_>,
    ) {
        let world = object.world();
        let event = object.report(EventKind::DETONATED).of_round(at, round);
        event.reason(if hit.is_some() { "hit" } else { "no hit" }).other = hit;
        event.object = shooter;
        for (victim, harm) in self.strike(at, hit, luck, world) {
            if let Some(harm) = harm {
                object.send(victim, Incident::Struck { harm, by: Some(shooter) });
            }
            object.send(victim, FiredOn(shooter));
        }
    }

    /// All that it reaches, with what it does to each.
    pub fn strike(
        &self,
        at: DVec3,
        hit: Option<Handle>,
        luck: &Random,
        world: &WorldView,
    ) -> Vec<(Handle, Option<Harm>)> {
        let mut victims = if self.blast.0 > 0.0 {
            world.within(&Region::sphere(at, self.blast.0))
        } else {
            Vec::new()
        };
        victims.retain(|other| is_exposed(*other) && Some(other.handle()) != hit);
        let near = victims.into_iter().map(|victim| {
            let nearness = 1.0 - victim.position().distance(at) / self.blast.0;
            (victim, nearness * Posture::of(victim).exposure())
        });
        let suffer = |(victim, share): (Object<'_>, f64)| {
            let (effects, victim) =
                (self.effects.get(&Profile::of(victim).protection), victim.handle());
            (victim, effects.and_then(|effects| effects.draw(share, &mut luck.about(victim))))
        };
        let hit = hit.and_then(|hit| world.get(hit)).map(|victim| (victim, 1.0));
        hit.into_iter().chain(near).map(suffer).collect()
    }
}

pub(super) fn is_exposed(object: Object<'_>) -> bool {
    object.is_sensed() && object.parent(Relation::Embarkation).is_none()
}
