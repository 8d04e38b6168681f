//! Tasks for which two must meet: going aboard, coming off, and passing supplies.

use std::borrow::Cow;
use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};
use theatrum_core::{Kinematics, Object, Relation, Tick};
use theatrum_geo::{Attitude, Cover, Geodetic, normal_at};

use super::travel::Travel;
use super::{POLL, Step, require_mobile};
use crate::entity::{Incident, places_for, room_for};
use crate::equipment::Cabin;
use crate::logistics::SupplyRange;
use crate::movement::Goal;
use crate::planning::{Place, Target};
use crate::{Profile, Reason, Supplies, put};

/// Slower than this, in metres a second, a carrier or a supplier has stopped.
const STOPPED: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Purpose {
    Embark,
    Resupply,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Wait {
    OnTheWay,
    ForItToCome,
    ForItToStop,
    Together,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Meeting {
    purpose: Purpose,
    pub(super) other: Target,
    wait: Wait,
    travel: Option<Travel>,
    /// How often it has got as near as it can, and that was not near enough.
    shortfalls: u8,
}

impl Meeting {
    pub(super) fn new(purpose: Purpose, other: Target) -> Self {
        Self { purpose, other, wait: Wait::OnTheWay, travel: None, shortfalls: 0 }
    }

    pub fn name(&self) -> &'static str {
        if self.purpose == Purpose::Embark { "embark" } else { "resupply" }
    }

    pub fn describe(&self) -> String {
        let other = &self.other.name;
        match (self.wait, self.purpose) {
            (Wait::ForItToCome, _) => format!("Waiting for {other} to come near"),
            (Wait::ForItToStop, _) => format!("Waiting for {other} to stop"),
            (Wait::OnTheWay, Purpose::Embark) => format!("Going to board {other}"),
            (Wait::OnTheWay, Purpose::Resupply) => format!("Going to resupply with {other}"),
            (Wait::Together, Purpose::Embark) => format!("Boarding {other}"),
            (Wait::Together, Purpose::Resupply) => format!("Resupplying with {other}"),
        }
    }

    pub fn set_aside(&mut self) {
        self.travel = None;
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let (me, other) = (object.me(), self.other.object(object.world())?);
        let Some(reach) = self.reach(other, object)? else { return Ok(true) };
        object.sleep_for(POLL);
        let known = self.other.whereabouts(object)?;
        let place = Geodetic::from_geocentric(known.position);
        let is_aloft = place.alt - object.world().surface().spot(place.at).height > 0.5 * reach;
        // It closes in a little further than it must, but once together it stays.
        let is_near = other.position().distance(me.position())
            <= reach * if self.travel.is_some() { 0.8 } else { 1.0 };
        self.wait = match (is_near, other.kinematics().speed() < STOPPED) {
            (true, true) => Wait::Together,
            (true, false) => Wait::ForItToStop,
            _ if is_aloft || require_mobile(object).is_err() => Wait::ForItToCome,
            _ if known.velocity.length() > STOPPED && self.travel.is_none() => Wait::ForItToStop,
            _ => Wait::OnTheWay,
        };
        if self.wait == Wait::OnTheWay {
            let travel = self.travel.get_or_insert_with(|| {
                Travel::to(Place::Named(self.other.clone()), 0.7 * reach, None)
            });
            if !travel.step(object)? {
                return Ok(false);
            }
            self.shortfalls += 1;
            if self.shortfalls > 5 {
                return Err(format!("it cannot get within {reach} m of {}", other.name()).into());
            }
        }
        if self.travel.take().is_some() {
            put(Goal::Hold, object);
        }
        if (self.wait, self.purpose) == (Wait::Together, Purpose::Embark) {
            object.send(other.handle(), Incident::Boarding(me.handle()));
        }
        Ok(false)
    }

    /// How near the two must be, or nothing once there is no more to do.
    fn reach(&self, other: Object<'_>, object: &Tick<'_>) -> Result<Option<f64>, Reason> {
        let (me, name) = (object.me(), other.name());
        let refuse = |words: &str| Err(format!("{name} {words}").into());
        match self.purpose {
            Purpose::Embark if me.parent(Relation::Embarkation) == Some(other.handle()) => Ok(None),
            _ if other.is_destroyed() => refuse("was destroyed"),
            _ if other.identity().is_remote() => refuse("is run by another simulator"),
            Purpose::Embark if other.parent(Relation::Embarkation) == Some(me.handle()) => {
                refuse("is aboard it")
            }
            Purpose::Embark if places_for(me, other) == 0 => refuse("cannot carry it"),
            Purpose::Embark if room_for(me, other, object.world()) == 0 => refuse("is full"),
            Purpose::Embark => Ok(other.get::<Cabin>().map(|cabin| cabin.reach.0)),
            Purpose::Resupply if other.force() != me.force() => refuse("is of another force"),
            Purpose::Resupply => {
                let pairs = [(me, other), (other, me)].into_iter();
                let mut suppliers = pairs
                    .filter_map(|(giver, taker)| {
                        Some((giver.get::<SupplyRange>()?, giver.get::<Supplies>()?, taker))
                    })
                    .peekable();
                suppliers.peek().ok_or_else(|| format!("neither it nor {name} is a supplier"))?;
                let (mut reach, mut is_empty) = (None, true);
                for (SupplyRange(range), supplies, taker) in suppliers {
                    reach = reach.or(supplies.wanted(taker).next().map(|_| *range));
                    is_empty &= supplies.0.values().all(|stock| *stock <= 0.0);
                }
                if is_empty && self.wait != Wait::Together {
                    Err("there are no supplies left".into())
                } else {
                    Ok(reach)
                }
            }
        }
    }
}

/// Gets off its carrier, or if it has none, sets down its own passengers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Disembark {
    waiting_for: Option<String>,
    has_set_down: bool,
}

impl Disembark {
    pub fn describe(&self) -> Cow<'static, str> {
        self.waiting_for.as_ref().map_or("Disembarking".into(), |name| {
            format!("Waiting for {name} to stop on or near the surface").into()
        })
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let (me, world) = (object.me(), object.world());
        // The passengers are in their places a frame after they are freed.
        if self.has_set_down {
            return Ok(true);
        }
        let own_carrier = me.parent(Relation::Embarkation).and_then(|carrier| world.get(carrier));
        let carrier = own_carrier.unwrap_or(me);
        let (place, reach) = (
            carrier.kinematics().geodetic(),
            carrier.get::<Cabin>().copied().unwrap_or_default().reach.0,
        );
        let aboard: Vec<Object<'_>> =
            world.children(carrier.handle(), Relation::Embarkation).collect();
        let is_aloft = place.alt - world.surface().spot(place.at).height > reach;
        if aboard.is_empty() {
            return Ok(true);
        } else if is_aloft && own_carrier.is_none() {
            return Err("it is too high to set anyone down".into());
        } else if is_aloft || carrier.kinematics().speed() > STOPPED {
            self.waiting_for = Some(carrier.name().to_owned());
            object.sleep_for(POLL);
            return Ok(false);
        }
        let leaving = aboard
            .into_iter()
            .enumerate()
            .filter(|(_, passenger)| own_carrier.is_none() || passenger.handle() == me.handle());
        let spots = leaving.map(|(number, passenger)| {
            Ok((passenger.handle(), spot_for(passenger, number, (carrier, reach), object)?))
        });
        for (passenger, kinematics) in spots.collect::<Result<Vec<_>, Reason>>()? {
            object.unlink(passenger, Relation::Embarkation).map_err(|error| error.to_string())?;
            object.send(passenger, Incident::SetDown(kinematics));
        }
        (self.has_set_down, self.waiting_for) = (true, None);
        object.sleep_for(2.0 * object.dt());
        Ok(false)
    }
}

/// The nearest place behind or beside a carrier where a passenger can stand. Each number gets another.
fn spot_for(
    passenger: Object<'_>,
    number: usize,
    (carrier, reach): (Object<'_>, f64),
    object: &Tick<'_>,
) -> Result<Kinematics, Reason> {
    const SEA: u16 = 3;
    let (world, pose) = (object.world(), carrier.kinematics());
    let barred = if passenger.identity().object_type().fields()[..2] == [1, SEA] {
        Cover::Land
    } else {
        Cover::Water
    };
    let (room, up) = (2.0 * Profile::of(passenger).radius.0 + 2.0, normal_at(pose.position));
    let astern = -pose.forward().reject_from_normalized(up).normalize_or_zero();
    let first = Profile::of(carrier).radius.0 + room;
    let step = room.max(reach / 40.0);
    let radii = (0..)
        .map(|ring| first + f64::from(ring) * step)
        .take_while(|radius| *radius <= reach.max(first));
    let offsets = radii.flat_map(|radius| {
        let count = (TAU * radius / step).floor().clamp(1.0, 48.0);
        // From astern outwards, to each side in turn.
        let angle = move |index: u32| {
            TAU / count
                * f64::from(index.div_ceil(2))
                * if index.is_multiple_of(2) { 1.0 } else { -1.0 }
        };
        (0..count as u32)
            .map(move |index| libm::sincos(angle(index)))
            .map(move |(sine, cosine)| (astern * cosine + astern.cross(up) * sine) * radius)
    });
    let places = offsets.filter_map(|offset| {
        let at = Geodetic::from_geocentric(pose.position + offset).at;
        let spot = world.surface().spot(at);
        let position = Geodetic::new(at, spot.height + 1.0).to_geocentric();
        (spot.cover != barred && !world.is_built_over(position, position + up))
            .then_some(Geodetic::new(at, spot.height))
    });
    let place = places.take(number + 1).last().ok_or_else(|| {
        format!(
            "there is no {} within {reach} m",
            if barred == Cover::Land { "water" } else { "dry land" }
        )
    })?;
    Ok(Kinematics::new(
        place,
        Attitude { heading: pose.attitude().heading, pitch: 0.0, roll: 0.0 },
        0.0,
    ))
}
