//! The forces and moments of the air, at any angle to it.

use theatrum_geo::DVec3;

use super::airframe::Airframe;
use super::{Atmosphere, ramp};

/// Radians from the start of a stall until the flow has wholly left the wing.
const STALL_WIDTH: f64 = 0.1;
/// The share of its stalling angle at which it stalls when pushed the other way.
pub(super) const INVERTED_STALL: f64 = 0.75;
/// Radians, past which a greater angle of attack turns the nose no harder.
const MOST_RESTORING: f64 = 0.7;

/// How the air meets the body.
#[derive(Clone, Copy)]
pub(super) struct Flow {
    /// The unit vector of its motion through the air, in its own axes.
    pub way: DVec3,
    pub speed: f64,
    /// Radians.
    pub alpha: f64,
    /// The dynamic pressure times the wing's area.
    pub force: f64,
    pub mach: f64,
}

impl Flow {
    pub fn of(velocity: DVec3, air: Atmosphere, airframe: &Airframe) -> Self {
        // Below this the angles mean nothing, and the forces are nothing either.
        let speed = velocity.length().max(0.01);
        Self {
            way: velocity.normalize_or(DVec3::X),
            speed,
            alpha: if speed > 0.01 { libm::atan2(velocity.z, velocity.x) } else { 0.0 },
            force: 0.5 * air.density * speed * speed * airframe.wing_area,
            mach: speed / air.speed_of_sound,
        }
    }
}

/// What hangs out in the air, each from 0 to 1, and the stores' square metres of drag.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub flaps: f64,
    pub gear: f64,
    pub brake: f64,
    pub drag_area: f64,
}

/// A force and a moment in the body's axes.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub force: DVec3,
    pub moment: DVec3,
    /// The moment against each radian a second of spin. It is kept apart, since a step that takes
    /// it implicitly is stable for any data.
    pub damping: DVec3,
}

impl Airframe {
    /// How far the wing has stalled, from 0 to 1.
    fn separation(&self, alpha: f64) -> f64 {
        let beyond = (alpha - self.stall()).max(-alpha - INVERTED_STALL * self.stall());
        ramp(beyond, 0.0, STALL_WIDTH)
    }

    /// The coefficients of lift and drag. A stalled wing is taken as a flat plate.
    pub fn lift_and_drag(&self, flow: &Flow, shape: &Shape) -> (f64, f64) {
        let (stalled, drag) = (self.separation(flow.alpha), &self.drag);
        let attached = self.lift_at(flow.alpha.clamp(-1.0, 1.0), shape.flaps);
        let DVec3 { x: cosine, z: sine, .. } = flow.way.with_y(0.0).normalize_or(DVec3::X);
        let plate = (2.2 * sine + self.lift_at(0.0, shape.flaps) * cosine.max(0.0)) * cosine;
        let parasitic = drag.zero
            + drag.flaps * shape.flaps
            + drag.gear * shape.gear
            + drag.brake * shape.brake
            + drag.wave * ramp(flow.mach, 0.85, 1.1)
            + shape.drag_area / self.wing_area
            + 0.5 * flow.way.y * flow.way.y;
        let of_lift = (1.0 - stalled) * drag.induced * attached * attached
            + stalled * (0.15 + 1.2 * sine * sine);
        (attached + (plate - attached) * stalled, parasitic + of_lift)
    }

    /// `surfaces` are the ailerons, the elevator and the rudder, and `spin` is in radians a second.
    pub fn air_effort(&self, flow: &Flow, shape: &Shape, surfaces: DVec3, spin: DVec3) -> Effort {
        let Self { roll, pitch, yaw, .. } = self;
        let ((lift, drag), stalled) =
            (self.lift_and_drag(flow, shape), self.separation(flow.alpha));
        let (way, slip) = (flow.way, flow.way.y);
        // Only drag acts along the path, so the air never adds energy.
        let up = DVec3::new(way.z, 0.0, -way.x).normalize_or_zero();
        let force =
            up * lift * (1.0 - slip * slip) + way.cross(up) * self.side_force * slip - way * drag;

        let arms = DVec3::new(self.span.0, self.chord(), self.span.0);
        let per_spin = arms / (2.0 * flow.speed);
        let moment = DVec3::new(
            roll.slip * slip
                + roll.yaw_rate * spin.z * per_spin.z
                + roll.aileron * surfaces.x * (1.0 - 0.7 * stalled),
            pitch.zero
                + pitch.alpha * flow.alpha.clamp(-MOST_RESTORING, MOST_RESTORING)
                + pitch.stall * stalled * flow.alpha.signum()
                + pitch.elevator * surfaces.y,
            yaw.slip * slip + yaw.aileron * surfaces.x + yaw.rudder * surfaces.z,
        );
        let damping =
            -DVec3::new(roll.rate * (1.0 - 0.6 * stalled), pitch.rate, yaw.rate) * per_spin;
        Effort {
            force: force * flow.force,
            moment: moment * arms * flow.force,
            damping: damping * arms * flow.force,
        }
    }
}
