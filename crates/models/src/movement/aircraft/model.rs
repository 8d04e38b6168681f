//! The flight model: an actuator that integrates an aeroplane's equations of motion.

use serde::{Deserialize, Serialize};
use theatrum_core::{
    Behaviour, Fault, Init, Kinematics, Message, Object, Relation, Reply, Stores, Tick, WorldView,
};
use theatrum_geo::{DVec3, Length};

use super::aerodynamics::Shape;
use super::airframe::Airframe;
use super::handling::{Handling, State};
use super::rigid::{Rigid, Site};
use super::wheels::{CREEPING, ground_effort, holding};
use super::{Atmosphere, Burnt, CRASHED, Instruments, Stick, Wind};
use crate::combat::Harm;
use crate::entity::Incident;
use crate::equipment::{ArticulatedPart, Resources};
use crate::logistics::FUEL;
use crate::movement::course::fingerprint;
use crate::movement::orders::wake_if_placed;
use crate::movement::{GRAVITY, Halt, approach};
use crate::piloting::payload_of;
use crate::{Controls, put};

/// The longest that the air and the ground are taken as they were, in seconds.
const LONGEST_SLICE: f64 = 1.0 / 30.0;
const STEPS_IN_SLICE: u32 = 4;
/// Seconds that the flaps take from stop to stop.
const FLAP_TIME: f64 = 4.0;
/// Seconds for which one that has bounced is still on the ground.
const BOUNCE_TIME: f64 = 0.3;
/// Below this height, in metres, it may meet a building.
const ROOFTOPS: f64 = 1000.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Phase {
    #[default]
    Moving,
    Parked,
    Wrecked,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FlightModel {
    pub body: Rigid,
    pub phase: Phase,
    pub power: f64,
    pub gear: f64,
    pub flaps: f64,
    pub load: f64,
    /// Seconds since a wheel touched.
    pub aloft_for: f64,
    /// The instance of its gear's articulated part, if that retracts.
    pub gear_part: Option<u16>,
    pub fingerprint: u64,
}

/// What holds for a whole frame.
pub(super) struct Conditions {
    pub mass: f64,
    pub wind: Wind,
    drag_area: f64,
    is_powered: bool,
}

impl Conditions {
    pub fn of(airframe: &Airframe, me: Object<'_>, is_powered: bool, world: &WorldView) -> Self {
        let stores = me.get::<Stores>().map(|stores| payload_of(stores, world)).unwrap_or_default();
        let fuel = me.get::<Resources>().and_then(|held| held.0.get(FUEL));
        let mass = airframe.mass + stores.mass + fuel.map_or(0.0, |fuel| fuel.amount);
        Self { mass, drag_area: stores.drag_area, wind: Wind::of(world), is_powered }
    }
}

impl Behaviour for FlightModel {
    type Settings = Airframe;

    fn check(airframe: &Airframe) -> Result<(), Fault> {
        airframe.check()
    }

    fn init(&mut self, airframe: &Airframe, object: &mut Init<'_>) -> Result<(), Fault> {
        self.start(airframe, object)
    }

    fn receive(&mut self, _: &Airframe, message: &Message<'_>) -> Result<Reply, Fault> {
        Ok(wake_if_placed(message))
    }

    fn tick(&mut self, airframe: &Airframe, object: &mut Tick<'_>) {
        let (me, world) = (object.me(), object.world());
        if me.parent(Relation::Embarkation).or(me.parent(Relation::Attachment)).is_some() {
            return object.sleep();
        }
        let now = Conditions::of(airframe, me, Halt::reason(object).is_none(), world);
        let Stick(mut controls) = object.scratch().copied().unwrap_or_default();
        let moved = object.latest().filter(|latest| fingerprint(latest) != self.fingerprint);
        if let Some(moved) = moved.copied() {
            controls = self.take_up(&moved, airframe, &now, world);
            put(Stick(controls), object);
        } else if self.phase == Phase::Wrecked {
            return object.sleep();
        }
        if me.is_destroyed() {
            controls = Controls {
                roll: 0.4,
                pitch: -0.1,
                brake: 1.0,
                gear: self.gear > 0.0,
                ..Controls::default()
            };
        }

        let slices = (world.dt() / LONGEST_SLICE - 1e-9).ceil().max(1.0);
        let (slice, start) = (world.dt() / slices, self.body.position);
        let mut site = Site::at(start, &now.wind, world.time(), world);
        let (mut burnt, gear) = (0.0, self.gear);
        for number in 1..=slices as u32 {
            self.work_systems(airframe, &controls, now.is_powered, slice);
            burnt += self.state(airframe, &site, &now, &controls).thrust * slice;
            let before = self.body;
            let mut outcome = self.fly(airframe, &site, &now, &controls, slice);
            if !self.body.is_sound() {
                (self.body, outcome) = (before, Err("it broke up"));
            } else if self.phase == Phase::Moving
                && site.height_of(before.position) < ROOFTOPS
                && world.is_built_over(before.position, self.body.position)
            {
                (self.body, outcome) = (before, Err("it hit a building"));
            }
            let time = world.time() + f64::from(number) * slice;
            site = Site::at(self.body.position, &now.wind, time, world);
            if let Err(cause) = outcome {
                self.crash(cause, airframe, &site, object);
                break;
            }
        }

        if let Some(Burnt(fuel)) = object.scratch_mut().filter(|_| burnt > 0.0) {
            *fuel += airframe.thrust.fuel_flow * burnt / airframe.thrust.full;
        }
        if let Some(part) = self.gear_part.filter(|_| self.gear != gear)
            && let Some(part) = object.write_instance::<ArticulatedPart>(part)
        {
            part.extension = Length(self.gear);
        }
        let (kinematics, handling, instruments) = self.report(airframe, &site, &now, &controls);
        *object.write_kinematics() = kinematics;
        put(handling, object);
        crate::update(instruments, object);
        let is_still = self.power == 0.0 && self.flaps == controls.flaps;
        if self.phase == Phase::Parked && is_still && (controls.throttle == 0.0 || !now.is_powered)
        {
            object.sleep();
        }
    }
}

impl FlightModel {
    fn work_systems(
        &mut self,
        airframe: &Airframe,
        controls: &Controls,
        is_powered: bool,
        dt: f64,
    ) {
        let wanted = if is_powered { controls.throttle } else { 0.0 };
        let change = ((wanted - self.power).abs() + 0.01) * dt / airframe.thrust.lag.0;
        self.power = approach(self.power, wanted, change, change);
        self.flaps = approach(self.flaps, controls.flaps, dt / FLAP_TIME, dt / FLAP_TIME);
        if let Some(time) = airframe.wheels.retract_time {
            // A switch on the struts keeps it from sitting down.
            let is_down = controls.gear || (self.gear == 1.0 && self.aloft_for < 3.0 * BOUNCE_TIME);
            self.gear = approach(self.gear, is_down.into(), dt / time.0, dt / time.0);
        }
    }

    pub fn state(
        &self,
        airframe: &Airframe,
        site: &Site,
        now: &Conditions,
        controls: &Controls,
    ) -> State {
        let full = airframe.full_thrust(site.air.density, self.body.velocity.distance(site.wind));
        let (flaps, gear, drag_area) = (self.flaps, self.gear, now.drag_area);
        State {
            mass: now.mass,
            shape: Shape { flaps, gear, brake: controls.brake, drag_area },
            thrust: full * self.power,
            full_thrust: if now.is_powered { full } else { 0.0 },
            on_ground: self.aloft_for < BOUNCE_TIME,
        }
    }

    /// One slice of a frame. An error is a crash.
    fn fly(
        &mut self,
        airframe: &Airframe,
        site: &Site,
        now: &Conditions,
        controls: &Controls,
        slice: f64,
    ) -> Result<(), &'static str> {
        let (state, weight) = (self.state(airframe, site, now, controls), now.mass * GRAVITY);
        let nose = self.body.orientation * DVec3::X;
        let urge = (state.thrust / weight - nose.dot(site.up)).abs();
        let is_slow = self.body.velocity.length() < 1.25 * CREEPING && self.aloft_for == 0.0;
        if is_slow && urge <= holding(controls.brake) {
            if self.phase == Phase::Moving {
                self.stand(site, airframe.wheels.height.0);
            }
            self.phase = Phase::Parked;
            return Ok(());
        }
        self.phase = Phase::Moving;

        let surfaces = Handling::of(airframe, &self.body, site, &state).surfaces(controls);
        let (dt, inertia) = (slice / f64::from(STEPS_IN_SLICE), airframe.inertia());
        for _ in 0..STEPS_IN_SLICE {
            let flow = self.body.flow(site, airframe);
            let mut effort = airframe.air_effort(&flow, &state.shape, surfaces, self.body.spin);
            effort.force.x += state.thrust;
            self.aloft_for = (self.aloft_for + dt).min(60.0);
            let standing = (&self.body, now.mass);
            if let Some(ground) = ground_effort(standing, site, airframe, controls, self.gear)? {
                effort.force += ground.force;
                effort.moment += ground.moment;
                self.aloft_for = 0.0;
            }
            self.load = -effort.force.z / weight;
            self.body.advance(&effort, (now.mass, inertia), site.up, dt);
        }
        Ok(())
    }

    fn crash(
        &mut self,
        cause: &'static str,
        airframe: &Airframe,
        site: &Site,
        object: &mut Tick<'_>,
    ) {
        self.stand(site, airframe.wheels.height.0);
        (self.phase, self.power) = (Phase::Wrecked, 0.0);
        if !object.me().is_destroyed() {
            object.report(CRASHED).reason(cause);
            object.send(object.me().handle(), Incident::Struck { harm: Harm::Destroyed, by: None });
        }
    }

    pub fn report(
        &mut self,
        airframe: &Airframe,
        site: &Site,
        now: &Conditions,
        controls: &Controls,
    ) -> (Kinematics, Handling, Instruments) {
        let Rigid { position, velocity, orientation, .. } = self.body;
        // Like any entity's, its position is on the surface when it stands there.
        let position = position - site.up * airframe.wheels.height.0;
        let kinematics = Kinematics { position, velocity, orientation };
        self.fingerprint = fingerprint(&kinematics);

        let state = self.state(airframe, site, now, controls);
        let (flow, handling) =
            (self.body.flow(site, airframe), Handling::of(airframe, &self.body, site, &state));
        let airspeed = flow.speed * (site.air.density / Atmosphere::SEA_LEVEL_DENSITY).sqrt();
        let instruments = Instruments {
            airspeed,
            true_airspeed: flow.speed,
            mach: flow.mach,
            angle_of_attack: flow.alpha.to_degrees(),
            sideslip: libm::asin(flow.way.y.clamp(-1.0, 1.0)).to_degrees(),
            load: self.load,
            mass: now.mass,
            power: self.power,
            gear: self.gear,
            flaps: self.flaps,
            on_ground: state.on_ground,
            is_near_stall: !state.on_ground
                && (flow.alpha.abs() > 0.97 * airframe.stall()
                    || flow.speed < handling.stall_speed),
            is_slow: flow.speed < 1.6 * handling.clean_stall_speed,
            is_too_fast: airspeed > 1.05 * airframe.max_speed.0,
            is_overloaded: self.load.abs() > 1.1 * airframe.max_load,
            is_jet: airframe.thrust.fades_at.is_none(),
            controls: *controls,
        };
        (kinematics, handling, instruments)
    }
}
