//! A gun or a launcher: it picks a target, slews, fires, and sees its rounds land.

mod settings;
mod shot;

use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Handle, Init, Random, Relation, Tick};
use theatrum_geo::{DVec3, TurnRate, normal_at};

pub(super) use self::settings::{Fire, Settings};
use super::Kills;
use super::mount::Mount;
use super::targeting::{Aim, FireControl, Gunner, IndirectFire, Verdict, trigger};
use super::warhead::Warhead;
use crate::equipment::{RangeRing, Resource, Resources};
use crate::{Activity, Picture, Protection};

/// Seconds between looks for a target, and between corrections of its aim at one.
const LOOK_PERIOD: f64 = 1.0;
const AIM_PERIOD: f64 = 0.3;

/// A round in the air, whose fate was decided when it was fired.
#[derive(Serialize, Deserialize)]
struct Flying {
    lands: u64,
    at: DVec3,
    hits: Option<Handle>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Weapon {
    /// Tells an entity's weapons apart.
    ring: u16,
    mount: Option<Mount>,
    harms: Vec<Protection>,
    blast: f64,
    target: Option<Handle>,
    /// The frames in which it is loaded, and in which it last aimed.
    loaded: u64,
    aimed: u64,
    in_flight: Vec<Flying>,
}

impl Behaviour for Weapon {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        settings.check()
    }

    fn init(&mut self, settings: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        let warhead = Warhead::of(&settings.munition, object.world())
            .map_err(|fault| fault.under("munition"))?;
        if object.me().get::<Picture>().is_none() {
            return Err(Fault::new(
                "a weapon needs a picture to choose targets from",
                "add sensors.tracker = \"tracker\"",
            ));
        }
        if settings.fire == Fire::Guided
            && !object.world().find_definition(&settings.munition)?.has_part("guidance")
        {
            let cause = format!("{} cannot be guided", settings.munition);
            return Err(
                Fault::new(cause, "give it a part of the kind \"guidance\"").under("munition")
            );
        }
        if settings.fire == Fire::Indirect {
            if warhead.blast.0 == 0.0 {
                let cause = format!(
                    "{} has no blast, by which indirect fire does its harm",
                    settings.munition
                );
                return Err(Fault::new(cause, "give its warhead a `blast`").under("munition"));
            }
            object.scratch::<IndirectFire>()?;
        }
        (self.harms, self.blast) = (warhead.effects.into_keys().collect(), warhead.blast.0);
        self.ring = RangeRing::add(settings.resource(), settings.range, object)?;
        self.mount = settings.slew_rate.map(|_| Mount::add(object)).transpose()?;
        let full =
            Resource { amount: settings.rounds.into(), capacity: Some(settings.rounds.into()) };
        let Resources(resources) = object.require()?;
        resources
            .entry(settings.resource().to_owned())
            .or_insert(full)
            .capacity
            .get_or_insert(full.amount);
        object.sleep();
        object.wake_on_change::<Picture>()?;
        object.wake_on_change::<theatrum_core::Damage>()?;
        object.wake_on_change::<Kills>()?;
        object.wake_on::<FireControl>()
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        let (me, world) = (object.me(), object.world());
        let mut luck = object.random("weapon");
        (0..self.ring).for_each(|_| _ = luck.bits());
        for round in self.in_flight.extract_if(.., |round| round.lands <= world.frame()) {
            let hit = round.hits.and_then(|target| world.get(target));
            let at = hit.map_or(round.at, |target| target.position());
            luck.bits();
            if let Ok(warhead) = Warhead::of(&settings.munition, world) {
                warhead.detonate(
                    (at, settings.round(world)),
                    hit.map(|target| target.handle()),
                    me.handle(),
                    &luck,
                    object,
                );
            }
        }

        let works = !me.is_destroyed() && me.get::<Kills>().is_none_or(|kills| !kills.firepower);
        RangeRing::follow(self.ring, settings.range, works, object);
        let solution =
            self.take_aim(settings, works && me.parent(Relation::Embarkation).is_none(), object);
        let mut wait = self.engage(solution, settings, works, &mut luck, object);
        let has_tracks =
            object.latest::<Picture>().is_some_and(|picture| !picture.tracks().is_empty());
        if works && has_tracks {
            wait = wait.min(LOOK_PERIOD);
        }
        let landing =
            self.in_flight.iter().map(|round| (round.lands - world.frame()) as f64 / world.rate());
        object.sleep_for(landing.fold(wait, f64::min));
    }
}

impl Weapon {
    /// The place to fire at, for its entity's mission or else of its own accord.
    fn take_aim(
        &mut self,
        settings: &Settings,
        is_ready: bool,
        object: &mut Tick<'_>,
    ) -> Option<DVec3> {
        let rounds = object
            .latest::<Resources>()
            .and_then(|held| held.0.get(settings.resource()))
            .map_or(0.0, |held| held.amount);
        let able = if !is_ready {
            Err(Verdict::Disabled)
        } else if rounds < 1.0 {
            Err(Verdict::NoAmmunition)
        } else {
            Ok(())
        };
        let gunner = Gunner { settings, harms: &self.harms, blast: self.blast, object };
        let mission =
            object.scratch::<FireControl>().and_then(|control| control.mission.as_deref());
        let (target, place) =
            match mission.map(|mission| (mission.aim, mission.rounds_left, mission.verdict)) {
                Some((aim, rounds_left, said)) => {
                    let solution = gunner.solve(aim);
                    let solution = if solution == Err(Verdict::Unsuitable) {
                        solution
                    } else {
                        able.and(solution)
                    };
                    let verdict = Some(solution.err().unwrap_or(Verdict::Able));
                    if verdict > said
                        && let Some(FireControl { mission: Some(mission) }) = object.scratch_mut()
                    {
                        mission.verdict = verdict;
                    }
                    let place = solution.ok().filter(|_| rounds_left != Some(0));
                    (
                        if let (Aim::Object(target), Some(_)) = (aim, place) {
                            Some(target)
                        } else {
                            None
                        },
                        place,
                    )
                }
                None => able.ok().and_then(|()| gunner.choose(self.target)).unzip(),
            };
        let before = std::mem::replace(&mut self.target, target);
        let told = object.latest::<Activity>().map(|activity| activity.engaging);
        if (told == Some(before) || told == Some(None)) && told != Some(target) {
            object.write::<Activity>().into_iter().for_each(|activity| activity.engaging = target);
        }
        place
    }

    /// Slews, and fires if it can. Returns the seconds until it next has something to do.
    fn engage(
        &mut self,
        place: Option<DVec3>,
        settings: &Settings,
        works: bool,
        luck: &mut Random,
        object: &mut Tick<'_>,
    ) -> f64 {
        let (me, world) = (object.me().kinematics(), object.world());
        let since = ((world.frame() - std::mem::replace(&mut self.aimed, world.frame())) as f64
            * world.dt())
        .min(AIM_PERIOD.max(world.dt()));
        let lofted = |place: DVec3| {
            let offset = place - me.position;
            offset
                + normal_at(me.position)
                    * if settings.fire == Fire::Indirect { 0.7 * offset.length() } else { 0.0 }
        };
        // With nothing to aim at, the turret comes back to the front. A broken one stays as it is.
        let direction = place.map_or(DVec3::X, |place| me.orientation.conjugate() * lofted(place));
        let rate = settings.slew_rate.map(|rate| if works { rate } else { TurnRate(0.0) });
        let is_laid = self
            .mount
            .zip(rate)
            .is_none_or(|(mount, rate)| mount.slew(direction, rate, since, object));
        match place {
            _ if !is_laid && works => 0.0,
            Some(_) if trigger(object) == Some(false) => AIM_PERIOD,
            Some(place) if world.frame() >= self.loaded => {
                self.loaded = world.frame() + world.frames_in(settings.reload.0).max(1);
                self.fire(place, settings, luck, object);
                AIM_PERIOD.min(settings.reload.0)
            }
            Some(_) => AIM_PERIOD.min((self.loaded - world.frame()) as f64 / world.rate()),
            None => f64::MAX,
        }
    }
}
