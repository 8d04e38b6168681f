//! Meeting the ground: three sprung wheels and a tail skid, or else a crash.

use theatrum_geo::DVec3;

use super::aerodynamics::Effort;
use super::airframe::Airframe;
use super::ramp;
use super::rigid::{Rigid, Site};
use crate::Controls;
use crate::movement::GRAVITY;

/// Metres by which its weight presses the struts in.
const SAG: f64 = 0.08;
const DAMPING_RATIO: f64 = 0.8;
/// The share of its weight that is on the nose wheel.
const ON_NOSE: f64 = 0.1;
/// Radians of pitch at which its tail touches.
pub(super) const TAIL_STRIKE: f64 = 0.25;

// Coefficients of friction.
const ROLLING: f64 = 0.02;
const BRAKING: f64 = 0.5;
const SKIDDING: f64 = 0.6;
/// Slower than this, in metres a second, friction grows with speed and so cannot overshoot.
pub(super) const CREEPING: f64 = 0.2;

/// Radians that the nose wheel turns at a walk.
const MOST_STEERING: f64 = 0.6;
/// Metres a second squared that full steering asks for at speed.
const MOST_SWERVE: f64 = 3.0;

/// The share of its weight with which its wheels hold it where it is.
pub(super) fn holding(brake: f64) -> f64 {
    ROLLING + BRAKING * brake * (1.0 - ON_NOSE)
}

struct Strut {
    at: DVec3,
    /// Of the weight.
    share: f64,
    /// Radians to the right.
    steering: f64,
    friction: f64,
    /// Of a tyre's usual grip for a small slip. Less at the nose keeps it from swinging round.
    grip: f64,
}

/// What the ground does to it, if it touches. An error is a crash, with its cause.
pub(super) fn ground_effort(
    (body, mass): (&Rigid, f64),
    site: &Site,
    airframe: &Airframe,
    controls: &Controls,
    gear: f64,
) -> Result<Option<Effort>, &'static str> {
    let (wheels, span, length) = (&airframe.wheels, airframe.span.0, airframe.length.0);
    let (base, height) = (wheels.base.0, wheels.height.0);
    if site.height_of(body.position) > span.max(length).max(base) + height + SAG {
        return Ok(None);
    }
    let to_body = body.orientation.conjugate();
    let (normal, velocity) = (to_body * site.normal, to_body * body.velocity);
    let depth_of = |point: DVec3| -site.height_of(body.position) - point.dot(normal);
    let hull = [
        (DVec3::new(0.0, 0.0, 0.45 * height), "it hit the ground"),
        (DVec3::new(0.4 * length, 0.0, 0.3 * height), "its nose hit the ground"),
        (DVec3::new(0.0, span / 2.0, 0.0), "its right wing hit the ground"),
        (DVec3::new(0.0, -span / 2.0, 0.0), "its left wing hit the ground"),
        (DVec3::new(-0.4 * length, 0.0, -height), "it hit the ground on its back"),
    ];
    if let Some((_, cause)) = hull.iter().find(|(point, _)| depth_of(*point) > 0.0) {
        return Err(match () {
            () if site.is_water => "it hit the water",
            () if gear < 1.0
                && -velocity.dot(normal) < wheels.hardest_landing.0
                && normal.z < -0.95 =>
            {
                "it landed with its gear up"
            }
            () => cause,
        });
    }

    let speed = velocity.length();
    let reach = (MOST_SWERVE * base / (speed * speed) + 0.05).min(MOST_STEERING);
    // At speed the stick is needed against a crosswind.
    let steering = controls.yaw + controls.roll * (1.0 - ramp(speed, 10.0, 20.0));
    let main = |side: f64| Strut {
        at: DVec3::new(-ON_NOSE * base, side * wheels.track.0 / 2.0, height + SAG),
        share: (1.0 - ON_NOSE) / 2.0,
        steering: 0.0,
        friction: ROLLING + BRAKING * controls.brake,
        grip: 1.0,
    };
    let nose = Strut {
        at: DVec3::new((1.0 - ON_NOSE) * base, 0.0, height + SAG),
        share: ON_NOSE,
        steering: steering.clamp(-1.0, 1.0) * reach,
        friction: ROLLING,
        grip: 0.4,
    };
    let tail = (0.5 * length).max(base);
    let skid = Strut {
        at: DVec3::new(-tail, 0.0, height - (tail - ON_NOSE * base) * TAIL_STRIKE),
        friction: SKIDDING / 2.0,
        steering: 0.0,
        ..nose
    };

    let mut effort: Option<Effort> = None;
    for strut in [skid, nose, main(-1.0), main(1.0)].iter().take(if gear < 1.0 { 1 } else { 4 }) {
        let depth = depth_of(strut.at);
        if depth <= 0.0 {
            continue;
        } else if site.is_water {
            return Err("it hit the water");
        } else if -velocity.dot(normal) > wheels.hardest_landing.0 {
            return Err("it hit the ground too hard");
        }
        let force = strut.force(depth, velocity + body.spin.cross(strut.at), normal) * mass;
        let sum = effort.get_or_insert_default();
        sum.force += force;
        sum.moment += (strut.at + normal * depth).cross(force);
    }
    Ok(effort)
}

impl Strut {
    /// For each kilogram of the aeroplane, so that it sits level with any load.
    fn force(&self, depth: f64, motion: DVec3, normal: DVec3) -> DVec3 {
        let stiffness = GRAVITY / SAG;
        let spring =
            stiffness * depth - 2.0 * DAMPING_RATIO * stiffness.sqrt() * motion.dot(normal);
        let (sine, cosine) = libm::sincos(self.steering);
        let ahead =
            DVec3::new(cosine, sine, 0.0).reject_from_normalized(normal).normalize_or_zero();
        let aside = ahead.cross(normal);
        let (rolling, slipping) = (motion.dot(ahead), motion.dot(aside));
        let slip = self.grip * slipping / (2.0 * CREEPING + 0.1 * rolling.abs());
        let friction = ahead * self.friction * (rolling / CREEPING).clamp(-1.0, 1.0)
            + aside * SKIDDING * slip.clamp(-1.0, 1.0);
        (normal - friction) * self.share * spring.max(0.0)
    }
}
