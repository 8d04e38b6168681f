//! Firing one round, and deciding where it goes.

use std::f64::consts::TAU;

use theatrum_core::{EventKind, Handle, NewObject, Random, Round, Tick};
use theatrum_geo::{Attitude, DVec3, Geodetic, LocalFrame, Position, SightPoint, normal_at};

use super::{Fire, Flying, Settings, Weapon};
use crate::combat::guidance::Homing;
use crate::combat::targeting::{FireControl, Gunner};
use crate::equipment::Resources;
use crate::sensing::FiredOn;
use crate::{EXHAUSTED, Posture, Profile};

/// Faster than this, in metres a second, a shooter or a target is moving.
const MOVING: f64 = 0.5;

impl Weapon {
    pub(super) fn fire(
        &mut self,
        place: DVec3,
        settings: &Settings,
        luck: &mut Random,
        object: &mut Tick<'_>,
    ) {
        let (me, world) = (object.me(), object.world());
        let is_ordered =
            object.scratch::<FireControl>().is_some_and(|control| control.mission.is_some());
        if !is_ordered
            && !(Gunner { settings, harms: &self.harms, blast: self.blast, object }).is_safe(place)
        {
            return self.target = None;
        }
        if is_ordered && let Some(FireControl { mission: Some(mission) }) = object.scratch_mut() {
            mission.rounds_left = mission.rounds_left.map(|left| left.saturating_sub(1));
        }

        // The aim was taken from a track, but the outcome depends on the truth.
        let target = self.target.and_then(|target| world.get(target));
        let distance = target.map_or(place, |target| target.position()).distance(me.position());
        let muzzle = SightPoint::above(me.position(), Profile::of(me).height.0);
        let chance = target.map_or(0.0, |target| {
            let steadiness = |speed: f64| if speed > MOVING { settings.moving } else { 1.0 };
            settings.chance_at(distance)
                * steadiness(me.kinematics().speed())
                * steadiness(target.kinematics().speed())
                * Posture::of(target).exposure()
        });
        let is_true = luck.fraction() < chance;
        let lands = world.frame() + world.frames_in(distance / settings.speed.0).max(1);
        let mut projectile = None;
        match (settings.fire, target) {
            (Fire::Guided, Some(target)) => {
                let homing = Homing {
                    shooter: me.handle(),
                    target: target.handle(),
                    last_seen: place,
                    will_hit: is_true,
                };
                projectile = Some(launch(&settings.munition, muzzle.position(), homing, object));
            }
            (Fire::Direct, Some(target))
                if is_true
                    && world.line_of_sight(
                        &muzzle,
                        &SightPoint::above(world.footing(target), Profile::of(target).height.0),
                    ) =>
            {
                self.in_flight.push(Flying { lands, at: place, hits: Some(target.handle()) });
            }
            (Fire::Indirect, _) => {
                let miss = settings.dispersion.0 * (-2.0 * libm::log(1.0 - luck.fraction())).sqrt();
                let fall = Geodetic::from_geocentric(aside(place, miss, luck)).at;
                self.in_flight.push(Flying {
                    lands,
                    at: Geodetic::new(fall, world.surface().spot(fall).height).to_geocentric(),
                    hits: None,
                });
            }
            _ => {
                let miss = self.blast + luck.between(5.0, 10.0 + distance / 100.0);
                self.in_flight.push(Flying { lands, at: aside(place, miss, luck), hits: None });
            }
        }
        let round = settings.round(world).map(|round| Round { projectile, ..round });
        let event = object.report(EventKind::FIRED).of_round(place, round);
        event.reason(settings.resource().to_owned()).other = self.target;
        spend(settings.resource(), object);
        if let Some(target) = target.filter(|_| settings.fire != Fire::Indirect) {
            object.send(target.handle(), FiredOn(me.handle()));
        }
    }
}

/// A place so many metres from another, on the level and in any direction.
fn aside(place: DVec3, metres: f64, luck: &mut Random) -> DVec3 {
    let ((first, second), (sine, cosine)) =
        (normal_at(place).any_orthonormal_pair(), libm::sincos(luck.between(0.0, TAU)));
    place + (first * cosine + second * sine) * metres
}

fn spend(resource: &str, object: &mut Tick<'_>) {
    let Some(held) = object.write::<Resources>().and_then(|held| held.0.get_mut(resource)) else {
        return;
    };
    held.amount -= 1.0;
    if held.amount < 1.0 {
        object.report(EXHAUSTED).reason(resource.to_owned());
    }
}

fn launch(munition: &str, from: DVec3, homing: Homing, object: &mut Tick<'_>) -> Handle {
    let (me, start) = (object.me(), Geodetic::from_geocentric(from));
    let (frame, way) = (LocalFrame::at(start.at), (homing.last_seen - from).normalize_or_zero());
    let pitch = libm::asin(way.dot(frame.up).clamp(-1.0, 1.0)).to_degrees();
    let name = format!(
        "{} {} at {:.1} s",
        me.name(),
        munition.rsplit([':', '.']).next().unwrap_or_default(),
        object.world().time()
    );
    let request =
        NewObject::new(munition).name(name).force(me.force()).at(Position::geocentric(from));
    let missile = object.create(request.attitude(Attitude {
        heading: frame.heading_of(way),
        pitch,
        roll: 0.0,
    }));
    object.send(missile, homing);
    missile
}
