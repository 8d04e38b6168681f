//! Choosing what a weapon fires at, from its entity's picture and never from the truth.

use serde::{Deserialize, Serialize};
use theatrum_core::{Force, Handle, Region, Tick};
use theatrum_geo::DVec3;

use super::Rules;
use super::mount::azimuth_of;
use super::weapon::{Fire, Settings};
use crate::movement::Goal;
use crate::{Picture, Protection, Track};

/// Seconds for which an attack may be answered.
const GRUDGE: f64 = 60.0;
/// Seconds for which indirect fire trusts a track.
const FRESH: f64 = 30.0;
/// It picks among this many of the nearest, so that a unit spreads its fire.
const CHOICES: usize = 3;

/// The scratch that marks an entity as able to fire at a place.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct IndirectFire;

/// The scratch through which a `fire-at` task directs its object's weapons.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FireControl {
    pub mission: Option<Box<Mission>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mission {
    pub aim: Aim,
    pub rounds_left: Option<u32>,
    /// The best that any weapon has said since the task last looked.
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aim {
    Object(Handle),
    Place(DVec3),
}

/// Whether a weapon can fire at a target, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Verdict {
    Unsuitable,
    Disabled,
    NoAmmunition,
    NoContact,
    OutOfRange,
    OutOfArc,
    Able,
}

/// Whether a person holds the trigger, if one has the controls.
pub(super) fn trigger(object: &Tick<'_>) -> Option<bool> {
    if let Some(Goal::Manual(controls)) = object.scratch() { Some(controls.fire) } else { None }
}

/// A weapon's view of its targets.
pub(super) struct Gunner<'a, 'b> {
    pub settings: &'a Settings,
    pub harms: &'a [Protection],
    pub blast: f64,
    pub object: &'a Tick<'b>,
}

impl Gunner<'_, '_> {
    fn picture(&self) -> Option<&Picture> {
        self.object.latest()
    }

    /// Where to aim, or why not.
    pub fn solve(&self, aim: Aim) -> Result<DVec3, Verdict> {
        match aim {
            Aim::Place(place) if self.settings.fire == Fire::Indirect => self.reach(place),
            Aim::Place(_) => Err(Verdict::Unsuitable),
            Aim::Object(target) => self.solve_track(
                self.picture()
                    .and_then(|picture| picture.track(target))
                    .ok_or(Verdict::NoContact)?,
            ),
        }
    }

    fn solve_track(&self, track: &Track) -> Result<DVec3, Verdict> {
        let (now, is_indirect) = (self.object.world().time(), self.settings.fire == Fire::Indirect);
        if !self.harms.contains(&track.protection)
            || (is_indirect && track.protection == Protection::Aircraft)
        {
            return Err(Verdict::Unsuitable);
        } else if track.is_destroyed
            || !(track.is_in_sight() || (is_indirect && now - track.seen_at <= FRESH))
        {
            return Err(Verdict::NoContact);
        }
        let flight = if is_indirect {
            track.position.distance(self.object.me().position()) / self.settings.speed.0
        } else {
            0.0
        };
        self.reach(track.position_at(now + flight))
    }

    fn reach(&self, place: DVec3) -> Result<DVec3, Verdict> {
        let me = self.object.me().kinematics();
        let offset = place - me.position;
        if !(self.settings.min_range.0..=self.settings.range.0).contains(&offset.length()) {
            return Err(Verdict::OutOfRange);
        }
        let is_in_arc = self.settings.arc.0 >= 360.0
            || azimuth_of(me.orientation.conjugate() * offset).abs() <= self.settings.arc.0 / 2.0;
        if is_in_arc { Ok(place) } else { Err(Verdict::OutOfArc) }
    }

    /// The target that its rules of engagement let it take on unasked. It keeps to `current` while it can.
    pub fn choose(&self, current: Option<Handle>) -> Option<(Handle, DVec3)> {
        let (me, now) = (self.object.me(), self.object.world().time());
        let written = self.object.latest().copied();
        // A person keeps to the rules with the trigger.
        let rules = (trigger(self.object).map(|_| Rules::Free).or(written))
            .unwrap_or_else(|| Rules::of(me, self.object.world()));
        let is_fair = |track: &&Track| {
            let has_attacked = track.attacked_at.is_some_and(|time| now - time <= GRUDGE);
            let is_enemy = matches!(
                (me.force(), track.force),
                (Force::Friendly, Force::Opposing) | (Force::Opposing, Force::Friendly)
            );
            rules != Rules::Hold && (has_attacked || (rules == Rules::Free && is_enemy))
        };
        let solved = |track: &Track| Some((track.object, self.solve_track(track).ok()?));
        let picture = self.picture()?;
        let kept =
            current.and_then(|target| picture.track(target)).filter(is_fair).and_then(solved);
        kept.or_else(|| {
            let mut choices: Vec<_> =
                picture.tracks().iter().filter(is_fair).filter_map(solved).collect();
            choices.sort_by_key(|(_, place)| place.distance_squared(me.position()).to_bits());
            let choices: Vec<_> = choices
                .into_iter()
                .filter(|(_, place)| self.is_safe(*place))
                .take(CHOICES)
                .collect();
            choices.get(self.object.random("target").below(choices.len() as u64) as usize).copied()
        })
    }

    /// Whether none of its own force, whose places it knows, is near where a shell would fall.
    pub fn is_safe(&self, place: DVec3) -> bool {
        let (me, mut is_safe) = (self.object.me(), true);
        if self.settings.fire == Fire::Indirect {
            let danger = Region::sphere(place, self.blast + 3.0 * self.settings.dispersion.0);
            self.object.world().for_each_sensed(&danger, |other| {
                is_safe &= other.force() != me.force() || other.is_destroyed();
            });
        }
        is_safe
    }
}
