//! The flight of a guided munition.

use glam::DMat3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Handle, Init, Kinematics, Message, Reply, Round, Tick};
use theatrum_geo::{
    Angle, DQuat, DVec3, Geodetic, Seconds, SightPoint, Speed, TurnRate, normal_at,
};

use super::warhead::Warhead;
use crate::{Profile, checks};

/// Metres from its target within which it goes off.
const FUZE: f64 = 8.0;

/// What a guided munition is told at its launch, and keeps as a component.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Homing {
    pub shooter: Handle,
    pub target: Handle,
    pub last_seen: DVec3,
    /// What its launcher's table of chances decided, should it get there.
    pub will_hit: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settings {
    /// It flies at this from the start.
    speed: Speed,
    /// The fastest that it turns.
    turn_rate: TurnRate,
    /// After this it destroys itself.
    flight_time: Seconds,
    /// The whole width of the cone in which its seeker sees its target.
    field_of_view: Angle,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            speed: Speed(300.0),
            turn_rate: TurnRate(40.0),
            flight_time: Seconds(30.0),
            field_of_view: Angle(120.0),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Guidance {
    homing: Option<Homing>,
    flown: f64,
}

impl Behaviour for Guidance {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        checks::positive(&[
            ("speed", settings.speed.0),
            ("turn_rate", settings.turn_rate.0),
            ("flight_time", settings.flight_time.0),
            ("field_of_view", settings.field_of_view.0),
        ])
    }

    fn init(&mut self, _: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        object.sleep();
        Ok(())
    }

    fn receive(&mut self, _: &Settings, message: &Message<'_>) -> Result<Reply, Fault> {
        let Some(homing) = message.body() else { return Ok(Reply::Ignored) };
        self.homing = Some(*homing);
        Ok(Reply::Taken)
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        let Some(homing) = &mut self.homing else { return object.sleep() };
        let (me, world, dt, speed) =
            (*object.me().kinematics(), object.world(), object.dt(), settings.speed.0);
        if object.me().get::<Homing>().is_none() {
            crate::update(*homing, object);
        }
        let here = SightPoint::above(me.position, 0.0);
        // Its seeker is its own sensor.
        let seen = world.get(homing.target).and_then(|target| {
            let spot = SightPoint::above(world.footing(target), Profile::of(target).height.0);
            let off_nose = (spot.position() - me.position).normalize_or_zero().dot(me.forward());
            let is_in_view =
                off_nose >= libm::cos(settings.field_of_view.0.min(360.0).to_radians() / 2.0);
            (is_in_view && world.line_of_sight(&here, &spot))
                .then_some((spot.position(), target.kinematics().velocity))
        });
        let (place, velocity) = seen.unwrap_or((homing.last_seen, DVec3::ZERO));
        homing.last_seen = place;
        let offset = place - me.position;
        let meeting = (0..3)
            .fold(offset, |meeting, _| offset + velocity * (meeting.length() / speed).min(10.0));
        let nose = turned(
            me.forward(),
            meeting.normalize_or(me.forward()),
            settings.turn_rate.0.to_radians() * dt,
        );

        let closing = nose * speed - velocity;
        let nearest_in = (offset.dot(closing) / closing.length_squared()).max(0.0).min(dt);
        let is_there = nearest_in < dt && (offset - closing * nearest_in).length() <= FUZE;
        let next = me.position + nose * speed * if is_there { nearest_in } else { dt };
        let fix = Geodetic::from_geocentric(next);
        self.flown += dt;
        if is_there
            || self.flown >= settings.flight_time.0
            || fix.alt < world.surface().spot(fix.at).height
            || world.is_built_over(me.position, next)
        {
            let hit = (is_there && seen.is_some() && homing.will_hit).then_some(homing.target);
            let warhead: Warhead = object.me().get().cloned().unwrap_or_default();
            // A near miss must not do by its blast what the table says that it does not.
            let is_dud = is_there && seen.is_some() && hit.is_none();
            let warhead = if is_dud { Warhead::default() } else { warhead };
            let (munition, projectile) =
                (object.me().identity().object_type(), Some(object.me().handle()));
            let round = Some(Round { munition, projectile, speed, is_dud });
            warhead.detonate((next, round), hit, homing.shooter, &object.random("warhead"), object);
            return drop(object.remove(object.me().handle()));
        }
        let right =
            nose.cross(normal_at(next)).try_normalize().unwrap_or(me.orientation * DVec3::Y);
        let orientation =
            DQuat::from_mat3(&DMat3::from_cols(nose, right, nose.cross(right))).normalize();
        *object.write_kinematics() =
            Kinematics { position: next, velocity: nose * speed, orientation };
    }
}

/// One unit vector turned towards another by at most so many radians.
fn turned(from: DVec3, to: DVec3, most: f64) -> DVec3 {
    let (sine, cosine) = libm::sincos(most.min(3.0));
    if from.dot(to) >= cosine {
        return to;
    }
    (from * cosine
        + to.reject_from_normalized(from).normalize_or(from.any_orthonormal_vector()) * sine)
        .normalize()
}
