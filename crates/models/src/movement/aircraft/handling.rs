//! How an aeroplane answers its controls just now: what its stick is geared by, and all that the
//! autopilot knows of it.

use serde::{Deserialize, Serialize};
use theatrum_geo::DVec3;

use super::aerodynamics::{Flow, INVERTED_STALL, Shape};
use super::airframe::Airframe;
use super::rigid::{Rigid, Site};
use super::wheels::TAIL_STRIKE;
use crate::Controls;
use crate::movement::GRAVITY;

/// The share of the elevator's travel that the trim has.
const TRIM_POWER: f64 = 0.7;
/// The share of the stalling angle that a computer allows.
const SAFE_ALPHA: f64 = 0.92;

/// Loads are in g, and speeds are through the air.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Handling {
    pub airspeed: f64,
    /// As it is loaded, with its flaps where they are, and with them up.
    pub stall_speed: f64,
    pub clean_stall_speed: f64,
    /// The sine of the sideslip.
    pub slip: f64,
    /// Of its wheels.
    pub height: f64,
    /// The metres a second at which the ground beneath it rises.
    pub ground_rise: f64,
    pub on_ground: bool,
    pub is_powered: bool,
    /// Its acceleration along its path with the throttle shut and wide open, gravity left out.
    pub coasting: f64,
    pub surging: f64,
    /// The most that it can safely pull.
    pub most_load: f64,
    /// Radians a second at full stick.
    pub roll_rate: f64,
    /// The rudder that holds a sideslip of a radian.
    pub rudder_for_slip: f64,
    /// The stick and the rudder that keep a level turn at its present bank steady and balanced.
    pub roll_in_turn: f64,
    pub yaw_in_turn: f64,
    /// The elevator that holds a load is the first of these, and the load times the second.
    elevator: [f64; 2],
    /// The elevator with the stick forward, free and back.
    stops: [f64; 3],
    aileron: f64,
    has_computer: bool,
}

/// What [`Handling`] is worked out from, besides the body and its site.
pub(super) struct State {
    pub mass: f64,
    pub shape: Shape,
    /// Newtons now, and with the throttle wide open.
    pub thrust: f64,
    pub full_thrust: f64,
    pub on_ground: bool,
}

impl Handling {
    pub fn of(airframe: &Airframe, body: &Rigid, site: &Site, state: &State) -> Self {
        let (flow, weight) = (body.flow(site, airframe), state.mass * GRAVITY);
        // At a walk any load is out of reach, and these numbers need only be finite.
        let (speed, force) = (flow.speed.max(5.0), flow.force.max(0.01 * weight));
        let (unloaded, per_alpha) = load_line(airframe, &Flow { force, ..flow }, state);
        let load_at = |alpha: f64| unloaded + per_alpha * alpha;

        // In a steady pull the nose follows the path, and the tail resists that.
        let up = body.orientation.conjugate() * site.up;
        let gravity = up.dot(DVec3::new(flow.way.z, 0.0, -flow.way.x));
        let pitch = &airframe.pitch;
        let resistance = if state.on_ground {
            0.0
        } else {
            pitch.rate * GRAVITY * airframe.chord() / (2.0 * speed * speed).max(400.0)
        };
        let elevator = [
            -(pitch.zero - pitch.alpha * unloaded / per_alpha - resistance * gravity)
                / pitch.elevator,
            -(pitch.alpha / per_alpha + resistance) / pitch.elevator,
        ];
        let elevator_for = |load: f64| elevator[0] + elevator[1] * load;

        let height = site.height_of(body.position) - airframe.wheels.height.0;
        let safe = SAFE_ALPHA * airframe.stall();
        let highest = safe.min(0.85 * TAIL_STRIKE + 0.02 * height.max(0.0));
        let most_load = load_at(highest).min(airframe.max_load);
        let least_load =
            load_at(-INVERTED_STALL * safe).max(-airframe.max_load / 3.0).min(most_load);
        let stops = if airframe.fly_by_wire {
            let free = if state.on_ground { load_at(0.0) } else { path_holding(up, &flow) };
            [least_load, free.max(least_load).min(most_load), most_load].map(elevator_for)
        } else {
            let reach = |load: f64| (load * elevator[1]).min(1.0);
            [-reach(airframe.max_load / 2.0).min(0.6), 0.0, reach(airframe.max_load - 1.0)]
        };

        let Airframe { roll, yaw, .. } = airframe;
        let full_roll = roll.aileron / -roll.rate * 2.0 * speed / airframe.span.0;
        let roll_rate = full_roll.min(airframe.roll_rate.0.to_radians());
        let aileron = roll_rate / full_roll;
        let yawing = -up.y * GRAVITY * airframe.span.0 / (2.0 * speed * speed);
        let roll_in_turn = -roll.yaw_rate * yawing / (roll.aileron * aileron);
        let (_, drag) = airframe.lift_and_drag(&flow, &Shape { brake: 0.0, ..state.shape });
        let coasting = -drag * flow.force / state.mass;
        let stall_speed = |flaps| airframe.stall_speed(state.mass, site.air.density, flaps);
        Self {
            airspeed: flow.speed,
            stall_speed: stall_speed(state.shape.flaps),
            clean_stall_speed: stall_speed(0.0),
            slip: flow.way.y,
            height,
            ground_rise: -body.velocity.reject_from_normalized(site.up).dot(site.normal),
            on_ground: state.on_ground,
            is_powered: state.full_thrust > 0.0,
            coasting,
            surging: coasting + state.full_thrust * flow.way.x.max(0.0) / state.mass,
            most_load,
            roll_rate,
            rudder_for_slip: -yaw.slip / yaw.rudder,
            roll_in_turn,
            yaw_in_turn: -(yaw.rate * yawing + yaw.aileron * roll_in_turn * aileron) / yaw.rudder,
            elevator,
            stops,
            aileron,
            has_computer: airframe.fly_by_wire,
        }
    }

    /// The ailerons, the elevator and the rudder.
    pub fn surfaces(&self, controls: &Controls) -> DVec3 {
        let [forward, free, back] = self.stops;
        let travel = if controls.pitch > 0.0 { back - free } else { free - forward };
        // Through a computer the trim is as fine as the stick, and is the way past its limits.
        let trim = if self.has_computer { (back - forward).min(1.0) / 2.0 } else { TRIM_POWER };
        let elevator = free + travel * controls.pitch + trim * controls.trim;
        DVec3::new(self.aileron * controls.roll, elevator.clamp(-1.0, 1.0), controls.yaw)
    }

    /// The stick that pulls a load, and the trim at which a free stick would pull the `steady` one.
    pub fn pitch_and_trim(&self, load: f64, steady: f64) -> (f64, f64) {
        let elevator_for =
            |load: f64| self.elevator[0] + self.elevator[1] * load.min(self.most_load);
        let [forward, free, back] = self.stops;
        let trim = if self.has_computer { 0.0 } else { elevator_for(steady) / TRIM_POWER };
        let trim = trim.clamp(-1.0, 1.0);
        let rest = elevator_for(load) - free - trim * TRIM_POWER;
        let travel = if rest > 0.0 { back - free } else { free - forward };
        ((rest / travel.max(1e-6)).clamp(-1.0, 1.0), trim)
    }

    /// The throttle that gives an acceleration along its path, gravity left out. It may be past a stop.
    pub fn throttle_for(&self, acceleration: f64) -> f64 {
        (acceleration - self.coasting) / (self.surging - self.coasting).max(1e-6)
    }
}

/// The load at no angle of attack, and what a radian adds.
pub(super) fn load_line(airframe: &Airframe, flow: &Flow, state: &State) -> (f64, f64) {
    let weight = state.mass * GRAVITY;
    (
        flow.force * airframe.lift_at(0.0, state.shape.flaps) / weight,
        (flow.force * airframe.lift.alpha + state.thrust) / weight,
    )
}

/// The load that keeps its path from rising or falling. Past 60 degrees of bank it eases off.
fn path_holding(up: DVec3, flow: &Flow) -> f64 {
    let level = up.reject_from_normalized(flow.way).length();
    let upright = up.dot(DVec3::new(flow.way.z, 0.0, -flow.way.x)) / level.max(1e-6);
    level * if upright > 0.5 { 1.0 / upright } else { 1.0 + 2.0 * upright.max(0.0) }
}
