//! Shots and explosions, which viewers draw as they happen.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use theatrum_core::value::{Value, json};
use theatrum_core::{Event, EventKind, Object, Uuid, WorldView};
use theatrum_geo::{DVec3, Geodetic, normal_at};
use theatrum_models::{Profile, blast_radius};
use theatrum_record::rounded;

use super::id_of;

const MOST_KEPT: usize = 200;
/// An older effect would be drawn where nothing is any more.
const FRESH_FOR: Duration = Duration::from_secs(2);
/// Metres a second, for other simulators' rounds.
const USUAL_SPEED: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(super) struct Effect {
    /// Its place among all effects, from 1.
    pub number: u64,
    noted: Instant,
    time: f64,
    /// Where it was aimed or went off.
    place: DVec3,
    /// What it was aimed at or hit.
    other: Option<Uuid>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Fire { shooter: Option<Uuid>, from: DVec3, speed: f64, is_guided: bool },
    Detonation { blast: f64 },
}

impl Effect {
    fn of(event: &Event, number: u64, time: f64, world: &WorldView) -> Option<Self> {
        let (mut place, round) = (event.position()?, event.round());
        let kind = if event.kind == EventKind::FIRED {
            let shooter = world.get(event.object);
            // Other simulators often give no range, which leaves the place at the muzzle.
            if let (None, Some(target)) = (round, event.other.and_then(|other| world.get(other))) {
                place = top_of(target, world);
            }
            Kind::Fire {
                shooter: shooter.map(|shooter| shooter.identity().uuid()),
                from: shooter.map_or(event.position()?, |shooter| top_of(shooter, world)),
                speed: round.map_or(USUAL_SPEED, |round| round.speed),
                is_guided: round.is_some_and(|round| round.projectile.is_some()),
            }
        } else if round.is_some_and(|round| round.is_dud) {
            Kind::Detonation { blast: 0.0 }
        } else {
            Kind::Detonation { blast: blast_radius(round.map(|round| round.munition), world) }
        };
        let other = event.other.and_then(|other| id_of(other, world));
        Some(Self { number, noted: Instant::now(), time, place, other, kind })
    }

    pub fn is_fresh(&self) -> bool {
        self.noted.elapsed() < FRESH_FOR
    }

    pub fn describe(&self) -> Value {
        let (time, place) = (rounded(self.time, 6), coordinates(self.place));
        match self.kind {
            Kind::Fire { shooter, from, speed, is_guided } => json!({
                "kind": "fire", "time": time, "shooter": shooter, "target": self.other,
                "from": coordinates(from), "to": place, "speed": speed, "is_guided": is_guided,
            }),
            Kind::Detonation { blast } => json!({
                "kind": "detonation", "time": time, "at": place, "hit": self.other, "blast": blast,
            }),
        }
    }
}

/// The latest effects.
#[derive(Default)]
pub(super) struct Effects {
    latest: VecDeque<Effect>,
    count: u64,
    /// The count at the last snapshot. More than a message holds are not worth working out.
    published: u64,
}

impl Effects {
    pub fn log(&mut self, events: &[Event], time: f64, world: &WorldView) {
        let room = MOST_KEPT - (self.count - self.published) as usize;
        let shots = events
            .iter()
            .filter(|event| [EventKind::FIRED, EventKind::DETONATED].contains(&event.kind));
        for event in shots.take(room) {
            self.count += 1;
            self.latest.extend(Effect::of(event, self.count, time, world));
        }
        self.latest.drain(..self.latest.len().saturating_sub(MOST_KEPT));
    }

    pub fn publish(&mut self) -> Vec<Effect> {
        self.published = self.count;
        self.latest.retain(Effect::is_fresh);
        self.latest.iter().copied().collect()
    }
}

fn top_of(object: Object<'_>, world: &WorldView) -> DVec3 {
    let footing = world.footing(object);
    footing + normal_at(footing) * Profile::of(object).height.0
}

fn coordinates(position: DVec3) -> [f64; 3] {
    let Geodetic { at, alt } = Geodetic::from_geocentric(position);
    [rounded(at.lat, 7), rounded(at.lon, 7), rounded(alt, 2)]
}
