//! The `fire-at` task, which directs its entity's weapons whatever its rules of engagement.

use serde::{Deserialize, Serialize};
use theatrum_core::{Handle, Object, ObjectKind, Tick};

use super::Step;
use crate::combat::{Aim, FireControl, Mission, Verdict};
use crate::planning::{Ability, Place};
use crate::{Picture, Reason, put, units};

/// Seconds that it waits for a target to come into sight, range and arc.
const PATIENCE: f64 = 30.0;
/// Seconds between its looks at what the weapons say.
const PERIOD: f64 = 1.5;
/// Rounds at a place, unless the task says.
const AT_A_PLACE: u32 = 3;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FireAt {
    pub(super) target: Place,
    rounds_left: Option<u32>,
    /// When a weapon was last able to fire, and when their verdict is next read.
    times: Option<(f64, f64)>,
    verdict: Verdict,
    /// The entities that it has seen destroyed.
    destroyed: Vec<Handle>,
}

impl FireAt {
    pub(super) fn new(target: Place, rounds: Option<u32>) -> Self {
        Self {
            target,
            rounds_left: rounds,
            times: None,
            verdict: Verdict::Able,
            destroyed: Vec::new(),
        }
    }

    pub fn describe(&self) -> String {
        let target = self.target.words();
        match self.verdict {
            Verdict::NoContact => format!("Looking for {target}, to fire at it"),
            Verdict::OutOfRange | Verdict::OutOfArc => format!("Waiting for a shot at {target}"),
            _ => format!("Firing at {target}"),
        }
    }

    pub fn set_aside(&mut self) {
        self.times = None;
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        Ability::Fire.lack(object.me()).map_or(Ok(()), Err)?;
        let now = object.world().time();
        let standing = object
            .scratch::<FireControl>()
            .and_then(|control| control.mission.as_deref())
            .filter(|_| self.times.is_some())
            .cloned();
        self.rounds_left =
            standing.as_ref().map_or(self.rounds_left, |mission| mission.rounds_left);
        let Some(aim) = self.aim(object)?.filter(|_| self.rounds_left != Some(0)) else {
            return Ok(true);
        };
        let (able_at, next_look) = self.times.get_or_insert((now, now));
        object.sleep_for((*next_look - now).max(0.0) + if now < *next_look { 0.0 } else { PERIOD });
        if now < *next_look {
            return Ok(false);
        }
        *next_look = now + PERIOD - 1e-6;
        self.verdict = standing.and_then(|mission| mission.verdict).unwrap_or(self.verdict);
        let (target, has_waited) = (self.target.words(), now - *able_at > PATIENCE);
        match self.verdict {
            Verdict::Able => *able_at = now,
            Verdict::Unsuitable => return Err(format!("it has no weapon for {target}").into()),
            Verdict::Disabled => return Err("its weapons cannot fire".into()),
            Verdict::NoAmmunition => return Err("it is out of ammunition".into()),
            Verdict::NoContact if has_waited => {
                return Err(format!("it has no contact with {target}").into());
            }
            Verdict::OutOfRange if has_waited => {
                return Err(format!("{target} is out of range").into());
            }
            Verdict::OutOfArc if has_waited => {
                return Err(format!("{target} is outside its weapon's arc").into());
            }
            _ => {}
        }
        put(
            FireControl {
                mission: Some(Box::new(Mission {
                    aim,
                    rounds_left: self.rounds_left,
                    verdict: None,
                })),
            },
            object,
        );
        Ok(false)
    }

    /// What to fire at now, or nothing once it has seen all of its target destroyed.
    fn aim(&mut self, object: &Tick<'_>) -> Result<Option<Aim>, Reason> {
        let (me, world) = (object.me(), object.world());
        let named = if let Place::Named(target) = &mut self.target {
            Some(target.object(world)?)
        } else {
            None
        };
        let entities = match named.map(|named| (named, named.kind())) {
            Some((named, ObjectKind::Entity)) => vec![named],
            Some((named, ObjectKind::Unit)) => units::entities_of(named, world),
            _ => {
                self.rounds_left.get_or_insert(AT_A_PLACE);
                return Ok(Some(Aim::Place(self.target.vertex(object)?.place.to_geocentric())));
            }
        };
        if entities.iter().any(|entity| entity.force() == me.force()) {
            return Err(format!("{} is of its own force", self.target.words()).into());
        }
        let track = |entity: &Object<'_>| {
            me.get::<Picture>().and_then(|picture| picture.track(entity.handle()))
        };
        let wrecks = entities
            .iter()
            .filter_map(track)
            .filter(|track| track.is_destroyed && !self.destroyed.contains(&track.object));
        self.destroyed.extend(wrecks.map(|track| track.object).collect::<Vec<_>>());
        let left = entities.iter().filter(|entity| !self.destroyed.contains(&entity.handle()));
        let rank = |entity: &&Object<'_>| {
            track(entity).map_or((true, u64::MAX), |track| {
                (!track.is_in_sight(), track.position.distance(me.position()).to_bits())
            })
        };
        Ok(left.min_by_key(rank).map(|entity| Aim::Object(entity.handle())))
    }
}
