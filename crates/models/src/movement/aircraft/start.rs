//! Putting an aeroplane on its wheels, or trimming it in the air.

use theatrum_core::{Fault, Init, Kinematics, WorldView};
use theatrum_geo::{DQuat, DVec3, Length};

use super::airframe::Airframe;
use super::handling::{Handling, load_line};
use super::model::{Conditions, FlightModel, Phase};
use super::rigid::{Rigid, Site};
use super::{Atmosphere, Burnt, Instruments, Stick};
use crate::equipment::ArticulatedPart;
use crate::movement::course::orientation;
use crate::movement::flight::Flight;
use crate::movement::{Airworthy, GRAVITY, Limits};
use crate::{Controls, Demand};

/// No task asks for less than this many times its stalling speed.
pub(super) const SLOWEST: f64 = 1.3;
/// Past this cosine of its bank, no turn is level.
const STEEPEST_TURN: f64 = 0.15;

impl FlightModel {
    pub fn start(&mut self, airframe: &Airframe, object: &mut Init<'_>) -> Result<(), Fault> {
        let world = object.world();
        let now = Conditions::of(airframe, object.me(), true, world);
        let stall_speed = airframe.stall_speed(now.mass, Atmosphere::SEA_LEVEL_DENSITY, 0.0);
        let (min_speed, max_speed) = (SLOWEST * stall_speed, airframe.max_speed.0);
        if min_speed > max_speed {
            let cause = format!("at {:.0} kg it cannot fly below {min_speed:.0} m/s", now.mass);
            return Err(Fault::new(cause, "lighten it, or raise `max_speed`").under("max_speed"));
        }
        let limits = Limits {
            min_speed,
            usual_speed: airframe.cruise_speed.0.clamp(min_speed, max_speed),
            max_speed,
            braking: (airframe.thrust.full / now.mass).max(1.0),
            turn_rate: f64::from(f32::MAX),
            turn_acceleration: GRAVITY * libm::tan(airframe.max_bank.0.to_radians()),
            ..Limits::default()
        };
        let airworthy = Airworthy { hovers: false, climb_rate: airframe.climb_rate.0 };
        let Flight { grounded, altitude, .. } = Flight::placed(airworthy, object)?;
        let speed = limits.publish(if grounded { 0.0 } else { stall_speed }, object)?;

        let mut placed = *object.me().kinematics();
        placed.velocity = placed.velocity.normalize_or(placed.forward()) * speed;
        let controls = self.take_up(&placed, airframe, &now, world);
        let site = Site::at(self.body.position, &now.wind, world.time(), world);
        let (kinematics, handling, instruments) = self.report(airframe, &site, &now, &controls);
        *object.kinematics_mut() = kinematics;
        *object.scratch()? = handling;
        *object.scratch()? = Stick(controls);
        *object.require::<Instruments>()? = instruments;
        object.scratch::<Demand>()?.alt = altitude;
        object.scratch::<Burnt>()?;
        if airframe.wheels.retract_time.is_some() {
            let (name, extension) = ("landing gear".to_owned(), Length(self.gear));
            let part = ArticulatedPart { name, extension, ..ArticulatedPart::default() };
            self.gear_part = Some(object.add_component(part)?);
        }
        object.wake_on::<Stick>()
    }

    /// Goes on from where something else has put it, and gives the controls that keep it steady.
    pub fn take_up(
        &mut self,
        placed: &Kinematics,
        airframe: &Airframe,
        now: &Conditions,
        world: &WorldView,
    ) -> Controls {
        let Kinematics { position, velocity, orientation } = *placed;
        let height = airframe.wheels.height.0;
        let mut site = Site::at(position, &now.wind, world.time(), world);
        let position = position + site.up * height;
        self.body = Rigid { position, velocity, orientation, spin: DVec3::ZERO };
        (self.phase, self.flaps, self.power) = (Phase::Moving, 0.0, 0.0);
        if site.height_of(placed.position) > 0.1 {
            site = Site::at(position, &now.wind, world.time(), world);
            (self.aloft_for, self.gear) = (60.0, airframe.wheels.retract_time.is_none().into());
            return self.trim(placed.attitude().roll.to_radians(), airframe, &site, now);
        }
        self.stand(&site, height);
        self.body.velocity = self.body.orientation * DVec3::X * placed.speed();
        self.gear = 1.0;
        Controls { gear: true, brake: (placed.speed() == 0.0).into(), ..Controls::default() }
    }

    /// At rest on the surface, facing as before.
    pub fn stand(&mut self, site: &Site, height: f64) {
        let nose = (self.body.orientation * DVec3::X).reject_from_normalized(site.normal);
        let nose = nose.normalize_or(site.normal.any_orthonormal_vector());
        let above = site.height_of(self.body.position) - height;
        self.body = Rigid {
            position: self.body.position - site.up * above / site.up.dot(site.normal),
            orientation: orientation(nose, site.normal),
            ..Rigid::default()
        };
        (self.aloft_for, self.load) = (0.0, 1.0);
    }

    /// Finds the attitude, spin and power of a steady climb or turn along its present path.
    fn trim(&mut self, bank: f64, airframe: &Airframe, site: &Site, now: &Conditions) -> Controls {
        let through_air = self.body.velocity - site.wind;
        let way = through_air.normalize_or(self.body.orientation * DVec3::X);
        let level = site.up.reject_from_normalized(way);
        let roof = level.normalize_or(self.body.orientation * DVec3::NEG_Z);
        let (sine, cosine) = libm::sincos(bank);
        let along_path = orientation(way, roof * cosine + way.cross(roof) * sine);
        let is_turning = cosine > STEEPEST_TURN;
        self.load = level.length() / if is_turning { cosine } else { 1.0 };
        let turn_rate = GRAVITY * sine / (cosine * through_air.length().max(1.0));

        let mut controls = Controls { gear: self.gear == 1.0, ..Controls::default() };
        // Thrust bears a little of the weight, and the lift decides the drag.
        for _ in 0..4 {
            let state = self.state(airframe, site, now, &controls);
            let (unloaded, per_alpha) =
                load_line(airframe, &self.body.flow(site, airframe), &state);
            let alpha = (self.load - unloaded) / per_alpha.max(1e-9);
            let (sine, cosine) =
                libm::sincos(alpha.clamp(-airframe.stall(), airframe.stall()) / 2.0);
            self.body.orientation =
                (along_path * DQuat::from_xyzw(0.0, sine, 0.0, cosine)).normalize();
            let handling = Handling::of(airframe, &self.body, site, &state);
            self.power = handling.throttle_for(GRAVITY * way.dot(site.up)).clamp(0.0, 1.0);
            (controls.pitch, controls.trim) = handling.pitch_and_trim(self.load, self.load);
            [controls.roll, controls.yaw] =
                [handling.roll_in_turn, handling.yaw_in_turn].map(|travel| travel.clamp(-1.0, 1.0));
        }
        if is_turning {
            self.body.spin = self.body.orientation.conjugate() * site.up * -turn_rate;
        }
        Controls { throttle: self.power, ..controls }
    }
}
