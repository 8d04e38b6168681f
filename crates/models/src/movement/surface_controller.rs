//! Steering for movers that can slow down and stop: vehicles, ships, people and helicopters.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Kinematics, Page, Part, Tick};
use theatrum_geo::{DVec3, Length, normal_at};

use super::orders::{Goal, Limits, await_goal, briefing};
use super::{BATCH, Demand, FEW, Leg, Progress, tick_each};
use crate::checks;

/// The share of the actuator's braking that is planned on. The rest absorbs errors.
const PLANNED_BRAKING: f64 = 0.8;
/// Facing further off than this, a mover slows down to turn. It is about 30 degrees.
const COS_FACING: f64 = 0.85;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Steering {
    /// How near its destination it has arrived.
    pub arrival: Length,
    /// How far inside a corner it may pass before it would rather slow down.
    pub corner_cut: Length,
    /// The tightest turn that it makes on the move. With none it turns on the spot.
    pub turn_radius: Length,
}

impl Default for Steering {
    fn default() -> Self {
        Self { arrival: Length(1.0), corner_cut: Length(2.0), turn_radius: Length(0.0) }
    }
}

impl Steering {
    pub fn check(&self) -> Result<(), Fault> {
        checks::positive(&[("arrival", self.arrival.0), ("corner_cut", self.corner_cut.0)])?;
        checks::not_negative(&[("turn_radius", self.turn_radius.0)])
    }

    /// The direction and speed that follow a leg, and whether its end has been reached.
    #[inline]
    pub fn follow(
        &self,
        leg: &Leg,
        limits: &Limits,
        me: &Kinematics,
        dt: f64,
    ) -> (DVec3, f64, bool) {
        self.follow_from(normal_at(me.position), (leg, limits), me, dt)
    }

    #[inline(always)]
    fn follow_from(
        &self,
        up: DVec3,
        (leg, limits): (&Leg, &Limits),
        me: &Kinematics,
        dt: f64,
    ) -> (DVec3, f64, bool) {
        let fix = leg.fix_of_normal(up);
        let mut speed = limits.speed_for(leg);
        let radius = limits.turn_radius(speed);
        let look_ahead = (0.5 * radius).max(2.0 * speed * dt).max(self.arrival.0);
        let braking = PLANNED_BRAKING * limits.braking;
        // The speed from which it can still slow to `end_speed` in this distance, a frame late.
        let slowing = |end_speed: f64, distance: f64| {
            let lag = braking * dt;
            ((lag + end_speed) * (lag + end_speed) + 2.0 * braking * distance.max(0.0)).sqrt() - lag
        };

        let (on_line, arrived) = match leg.corner() {
            Some(corner) => {
                let corner_radius =
                    corner.widest_radius(self.corner_cut.0).max(self.turn_radius.0).min(radius);
                let lead = corner.lead(corner_radius).max(speed * dt);
                speed = speed
                    .min(slowing(limits.speed_for_radius(corner_radius), fix.remaining - lead));
                if corner.beyond() * 2.0 * braking < speed * speed {
                    speed = speed.min(slowing(0.0, fix.distance + corner.beyond()));
                }
                (
                    fix.remaining > 0.0,
                    fix.remaining <= lead && fix.distance <= lead + 2.0 * look_ahead,
                )
            }
            None => {
                speed = speed.min(slowing(0.0, fix.distance));
                // One that sweeps past its destination has not arrived.
                let can_stop = me.velocity.reject_from_normalized(fix.up).length_squared()
                    <= 4.0 * limits.braking * self.arrival.0;
                (fix.remaining > look_ahead, fix.distance <= self.arrival.0 && can_stop)
            }
        };

        let direction = if on_line { fix.along_line(look_ahead) } else { fix.to_end };
        let nose = me.forward().reject_from_normalized(fix.up);
        let facing = direction.dot(nose);
        if facing * facing.abs()
            < COS_FACING * COS_FACING * direction.length_squared() * nose.length_squared()
        {
            // A turn of less than half the distance cannot circle the end for ever.
            speed = speed.min(limits.speed_for_radius(self.turn_radius.0.min(0.4 * fix.distance)));
        }
        (direction, speed, arrived)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SurfaceController;

impl Behaviour for SurfaceController {
    type Settings = Steering;

    fn check(steering: &Steering) -> Result<(), Fault> {
        steering.check()
    }

    fn init(&mut self, _: &Steering, object: &mut Init<'_>) -> Result<(), Fault> {
        await_goal(object)
    }

    #[inline]
    fn tick(&mut self, steering: &Steering, object: &mut Tick<'_>) {
        let Some((leg, limits)) = briefing(None, object) else { return };
        let Some(leg) = leg else {
            Demand::steer(object, DVec3::ZERO, 0.0);
            return object.sleep();
        };
        let (direction, speed, arrived) =
            steering.follow(&leg, &limits, object.me().kinematics(), object.dt());
        Demand::steer(object, direction, speed);
        if arrived {
            Progress::Arrived.report(object);
        }
    }

    /// The same as `tick`, in short loops over the rows that are on a leg.
    fn tick_page(parts: &mut [Part<Self>], page: &mut Page<'_>) {
        if page.due().len() < FEW {
            return tick_each(parts, page);
        }
        let (kinematics, dt, mut due) = (page.kinematics(), page.world().dt(), page.due());
        let (mut rows, mut normals) = ([0; BATCH], [DVec3::ZERO; BATCH]);
        let mut answers = [None; BATCH];
        while due.len() > 0 {
            let count = rows.iter_mut().zip(&mut due).map(|(slot, row)| *slot = row).count();
            let rows = &rows[..count];
            for (&row, normal) in rows.iter().zip(&mut normals) {
                *normal = normal_at(kinematics[row].position);
            }

            let goals = page.scratch::<Goal>().unwrap_or_default();
            let limits = page.scratch::<Limits>().unwrap_or_default();
            let (mut steered, mut steered_count) = ([0; BATCH], 0);
            for (index, &row) in rows.iter().enumerate() {
                answers[index] = None;
                if let (Some(Goal::Travel(leg)), Some(limits)) = (goals.get(row), limits.get(row)) {
                    let (steering, me) = (parts[row].split().1, &kinematics[row]);
                    answers[index] =
                        Some(steering.follow_from(normals[index], (leg, limits), me, dt));
                    (steered[steered_count], steered_count) = (row, steered_count + 1);
                }
            }

            if let Some(demands) = page.scratch_mut::<Demand>(&steered[..steered_count]) {
                for (&row, answer) in rows.iter().zip(&answers) {
                    if let Some((direction, speed, _)) = *answer {
                        (demands[row].direction, demands[row].speed) = (direction, speed);
                    }
                }
            }
            for (&row, answer) in rows.iter().zip(&answers) {
                match answer {
                    Some((.., false)) => {}
                    Some((.., true)) => Progress::Arrived.report(&mut page.object(row)),
                    None => Self.tick(parts[row].split().1, &mut page.object(row)),
                }
            }
        }
    }
}
