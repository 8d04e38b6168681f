//! Keeping to a place that moves: behind another object, or in a formation.

use serde::{Deserialize, Serialize};
use theatrum_core::{Handle, Tick, Vertex, WorldView};
use theatrum_geo::{DVec3, Geodetic, normal_at};

use super::travel::Travel;
use super::{POLL, Step, require_mobile};
use crate::movement::{Airworthy, Goal, Leg, Limits, Progress};
use crate::navigation::is_station_in_view;
use crate::planning::{Place, Target};
use crate::units::Stations;
use crate::{Formation, Reason, put};

/// The seconds in which most of a gap is to be made up.
const CLOSING_TIME: f64 = 6.0;
/// Slower than this, in metres a second, a slot stands still.
const STANDING: f64 = 0.3;
/// Seconds between tries to find a path to a slot, and how many may fail in a row.
const RETRY: f64 = 5.0;
const MOST_FAILURES: u8 = 6;
/// Seconds that a follower goes on without a contact.
const LOST_AFTER: f64 = 60.0;

/// A place to be, in geocentric metres.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub at: DVec3,
    /// Where it will be in [`Slot::LEAD_TIME`].
    pub ahead: DVec3,
    pub speed: f64,
    pub is_aloft: bool,
}

impl Slot {
    /// Seconds.
    pub const LEAD_TIME: f64 = 4.0;

    fn later(self, seconds: f64) -> Self {
        let shift = (self.ahead - self.at) * seconds / Self::LEAD_TIME;
        Self { at: self.at + shift, ahead: self.ahead + shift, ..self }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Chase {
    /// A path to where the slot was, for when the straight way is blocked.
    detour: Option<Travel>,
    failures: u8,
    /// The time before which it tries nothing more.
    resting_until: f64,
}

impl Chase {
    /// Makes for the first slot that it can go straight to, or else finds a way to the last.
    fn keep(&mut self, slots: &[Slot], object: &mut Tick<'_>) -> Result<(), Reason> {
        require_mobile(object)?;
        object.sleep_for(POLL);
        let (here, now) = (normal_at(object.me().position()), object.world().time());
        let is_blocked = self.detour.is_none()
            && matches!(
                (object.scratch(), object.scratch()),
                (Some(Goal::Travel(_)), Some(Progress::Blocked(_)))
            );
        let has_arrived = self.detour.is_none()
            && matches!((object.scratch(), object.scratch()), (Some(Goal::Travel(leg)), Some(Progress::Arrived)) if leg.is_last());
        if has_arrived && slots[0].speed < STANDING {
            self.resting_until = now + RETRY;
            put(Goal::Hold, object);
        }
        if now < self.resting_until && (self.failures > 0 || slots[0].speed < STANDING) {
            return Ok(());
        }
        let is_open =
            |slot: &&Slot| !is_blocked && is_station_in_view(here, normal_at(slot.ahead), object);
        if let Some(slot) = slots.iter().find(is_open) {
            *self = Self::default();
            steer_to(slot, object);
            return Ok(());
        }
        let last = slots[slots.len() - 1];
        let detour = self.detour.get_or_insert_with(|| {
            let place =
                Vertex { place: Geodetic::from_geocentric(last.at), has_altitude: last.is_aloft };
            Travel::to(
                Place::At(place),
                30.0,
                object.scratch::<Limits>().map(|limits| limits.max_speed),
            )
        });
        match detour.step(object) {
            Ok(false) => return Ok(()),
            Ok(true) => self.failures = 0,
            Err(reason) if self.failures == MOST_FAILURES => return Err(reason),
            Err(_) => self.failures += 1,
        }
        (self.detour, self.resting_until) = (None, now + RETRY);
        put(Goal::Hold, object);
        Ok(())
    }
}

fn steer_to(slot: &Slot, object: &mut Tick<'_>) {
    let (position, Some(limits)) = (object.me().position(), object.scratch::<Limits>()) else {
        return;
    };
    let (here, flies) = (normal_at(position), object.scratch::<Airworthy>().is_some());
    let altitude = (flies && slot.is_aloft).then(|| Geodetic::from_geocentric(slot.at).alt);
    let gap = (slot.at - position).reject_from_normalized(here);
    let goal = if slot.speed < STANDING.max(0.7 * limits.min_speed) {
        let is_there = limits.min_speed == 0.0
            && altitude.is_none()
            && gap.length() < 2.0 * crate::Profile::of(object.me()).radius.0 + 1.0;
        let speed = limits.usual_speed.min(1.0 + gap.length() / 4.0);
        if is_there {
            Goal::Hold
        } else {
            Goal::Travel(Leg::new(here, normal_at(slot.at), altitude, Some(speed)))
        }
    } else {
        let way = (slot.ahead - slot.at).reject_from_normalized(here).normalize_or_zero();
        let behind = gap.dot(way);
        let aside = (gap - way * behind).length();
        let closing_time = CLOSING_TIME.max(slot.speed / limits.braking);
        let speed = (slot.speed + (behind + 0.3 * aside) / closing_time)
            .min(1.6 * slot.speed + 1.0 + behind.max(0.0) / 30.0);
        // One that is ahead of its slot goes on slowly, and does not turn back for it.
        let reach = (slot.speed * Slot::LEAD_TIME).max(if flies {
            limits.turn_radius(slot.speed)
        } else {
            0.0
        });
        let aim = slot.at + way * (reach - behind.min(0.0));
        let aim = if flies || behind < 0.0 { aim } else { slot.ahead };
        let is_far_ahead = limits.min_speed == 0.0 && speed <= 0.0;
        if is_far_ahead {
            Goal::Hold
        } else {
            Goal::Travel(Leg::new(here, normal_at(aim), altitude, Some(speed.max(0.1))).unending())
        }
    };
    let is_same = matches!((&goal, object.scratch()), (Goal::Hold, Some(Goal::Hold)));
    if !is_same {
        put(goal, object);
        put(Progress::UnderWay, object);
    }
}

/// Stays behind another object.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Follow {
    pub(super) target: Target,
    /// Metres.
    behind: f64,
    right: f64,
    last_contact: Option<f64>,
    chase: Chase,
}

impl Follow {
    pub(super) fn new(target: Target, behind: f64, right: f64) -> Self {
        Self { target, behind, right, last_contact: None, chase: Chase::default() }
    }

    pub fn describe(&self) -> String {
        format!("Following {}", self.target.name)
    }

    pub fn set_aside(&mut self) {
        (self.chase, self.last_contact) = Default::default();
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let (known, now) = (self.target.whereabouts(object)?, object.world().time());
        let last_contact = *self
            .last_contact
            .insert(self.last_contact.filter(|_| !known.is_current).unwrap_or(now));
        let (up, to_it) = (normal_at(known.position), known.position - object.me().position());
        let is_where_it_was = to_it.reject_from_normalized(up).length()
            < 2.0 * self.behind + object.me().kinematics().speed() * 20.0 + 20.0;
        if known.is_destroyed {
            return Err(format!("{} was destroyed", self.target.name).into());
        } else if now - last_contact > LOST_AFTER && is_where_it_was {
            return Err(format!("it has no contact with {}", self.target.name).into());
        }
        let speed = known.velocity.length();
        let way = if speed > STANDING { known.velocity } else { to_it }
            .reject_from_normalized(up)
            .normalize_or_zero();
        let place = Geodetic::from_geocentric(known.position);
        let is_aloft = place.alt > object.world().surface().spot(place.at).height + 5.0;
        let slot =
            |at: DVec3| Slot { at, ahead: at + known.velocity * Slot::LEAD_TIME, speed, is_aloft };
        // One that has stopped is approached no nearer, and not driven round.
        let (behind, right) = if speed > STANDING {
            (self.behind, self.right)
        } else {
            (libm::hypot(self.behind, self.right).min(to_it.length()), 0.0)
        };
        let astern = known.position - way * behind;
        self.chase
            .keep(
                &[
                    slot(astern + way.cross(up) * right),
                    Slot { ahead: known.position.lerp(astern, 0.5), ..slot(astern) },
                ],
                object,
            )
            .map(|()| false)
    }
}

/// Keeps the station that a unit gives to one of its members, which may be this entity's own unit.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeepStation {
    unit: Handle,
    member: Handle,
    chase: Chase,
}

impl KeepStation {
    pub fn new(unit: Handle, member: Handle) -> Self {
        Self { unit, member, chase: Chase::default() }
    }

    pub fn describe(&self, world: &WorldView) -> String {
        let unit = world.get(self.unit);
        let shape =
            unit.and_then(|unit| unit.get::<Formation>()).copied().unwrap_or_default().shape.name();
        let verb = if self.chase.detour.is_some() || self.chase.failures > 0 {
            "Finding its way back to"
        } else {
            "Keeping station in"
        };
        format!("{verb} the {shape} of {}", unit.map_or("its unit", |unit| unit.name()))
    }

    pub fn set_aside(&mut self) {
        self.chase = Chase::default();
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let world = object.world();
        let stations = world.get(self.unit).ok_or("its unit no longer exists")?.get::<Stations>();
        let Some((slots, time)) =
            stations.and_then(|stations| Some((stations.of(self.member)?, stations.time)))
        else {
            // Its unit is about to give it a station, or another order.
            object.sleep_for(POLL);
            return Ok(false);
        };
        self.chase.keep(&slots.map(|slot| slot.later(world.time() - time)), object).map(|()| false)
    }
}
