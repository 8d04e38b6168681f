//! Turning a person's controls into what the simple actuators are asked for.

use theatrum_core::Tick;
use theatrum_geo::{DVec3, normal_at};

use super::flight::{Airworthy, gap_for_climb, height_of};
use super::{Demand, Halt, Limits};
use crate::Controls;

/// Metres a second squared: what tyres or a hull hold in a turn.
const GRIP: f64 = 6.0;
/// Radians by which the demanded way may be ahead of a vehicle that is slow to follow.
const MOST_LEAD: f64 = 0.6;

/// `lag` is the seconds in which the actuator makes up an error in heading, where that is known.
pub(super) fn obey(controls: &Controls, limits: &Limits, lag: Option<f64>, object: &mut Tick<'_>) {
    let (me, dt) = (object.me().kinematics(), object.dt());
    let up = normal_at(me.position);
    let nose = me.forward().reject_from_normalized(up).normalize_or_zero();
    let airworthy = object.scratch::<Airworthy>().copied();
    let grip = if airworthy.is_some() { limits.turn_acceleration } else { GRIP };
    let is_powered = f64::from(Halt::reason(object).is_none());
    let rate = is_powered * controls.steering() * limits.turn_rate.min(grip / me.speed().max(1.0));
    let altitude = airworthy.map(|airworthy| {
        height_of(object).0 + gap_for_climb(controls.pitch * airworthy.climb_rate)
    });
    let Some(demand) = object.scratch_mut::<Demand>() else { return };
    let lead = lag.map_or_else(
        || {
            let way = demand.direction;
            let unmet = libm::atan2(way.dot(nose.cross(up)), way.dot(nose));
            let kept =
                if unmet * rate > 0.0 && unmet.abs() < 1.1 * MOST_LEAD { unmet } else { 0.0 };
            kept + rate * dt
        },
        |lag| rate * lag,
    );
    let (sine, cosine) = libm::sincos(lead.clamp(-MOST_LEAD, MOST_LEAD));
    demand.direction =
        if rate == 0.0 { DVec3::ZERO } else { nose * cosine + nose.cross(up) * sine };
    demand.speed = is_powered * controls.throttle * (1.0 - controls.brake) * limits.fastest();
    demand.alt = altitude.unwrap_or(demand.alt);
}
