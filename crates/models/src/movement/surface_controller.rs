//! Steering for movers that can slow down and stop: vehicles, ships, people and helicopters.

use std::hint::select_unpredictable as choose;

use glam::BVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Kinematics, Page, Part, Tick};
use theatrum_geo::{DVec3, Length, fill, normal_at, numbers};

use super::leg::Corner;
use super::orders::{Goal, Limits, await_goal, briefing};
use super::{Bounded, Demand, FEW, Leg, Progress, tick_each};
use crate::checks;
use theatrum_geo::batch::{BATCH, Batch};
use theatrum_geo::look_ahead;
use theatrum_geo::wide::widely;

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
    #[inline(always)]
    pub fn follow(
        &self,
        leg: &Leg,
        limits: &Limits,
        me: &Kinematics,
        dt: f64,
    ) -> (DVec3, f64, bool) {
        let case = Case::new(self, leg, limits, me);
        case.answer(normal_at(me.position), case.bend(), dt)
    }
}

/// All that steering goes by, in a form that can be read with no branch.
#[derive(Clone, Copy, Default)]
struct Case {
    steering: Steering,
    leg: Leg,
    corner: Corner,
    has_corner: bool,
    limits: Limits,
    speed: f64,
    me: Kinematics,
}

/// How the leg's corner is to be taken.
#[derive(Clone, Copy, Default)]
struct Bend {
    /// Of a turn at the leg's own speed.
    radius: f64,
    /// Metres before the corner at which the turn begins.
    lead: f64,
    speed: f64,
}

numbers!(Bend: radius, lead, speed);
numbers!(Steering: arrival, corner_cut, turn_radius);
numbers!(Limits: braking, turn_rate, turn_acceleration);
numbers!(Case: steering, leg, corner, has_corner, limits, speed, me);

impl Case {
    #[inline(always)]
    fn new(&steering: &Steering, &leg: &Leg, &limits: &Limits, &me: &Kinematics) -> Self {
        let (corner, has_corner) = (leg.corner().copied().unwrap_or_default(), !leg.is_last());
        Self { steering, leg, corner, has_corner, limits, speed: limits.speed_for(&leg), me }
    }

    #[inline(always)]
    fn bend(&self) -> Bend {
        let (radius, Steering { corner_cut, turn_radius, .. }) =
            (self.limits.turn_radius(self.speed), self.steering);
        let corner_radius =
            self.corner.widest_radius(corner_cut.0).at_least(turn_radius.0).at_most(radius);
        Bend {
            radius,
            lead: self.corner.lead(corner_radius),
            speed: self.limits.speed_for_radius(corner_radius),
        }
    }

    /// It works out the answers for a corner and for an end, and then chooses.
    #[inline(always)]
    fn answer(&self, up: DVec3, bend: Bend, dt: f64) -> (DVec3, f64, bool) {
        let Self { steering, leg, corner, has_corner, limits, speed, me } = self;
        let Steering { arrival: Length(arrival), turn_radius, .. } = *steering;
        let fix = leg.fix_at(up);
        let look_ahead = (0.5 * bend.radius).at_least(2.0 * speed * dt).at_least(arrival);
        let braking = PLANNED_BRAKING * limits.braking;
        // The speed from which it can still slow to `end_speed` in this distance, a frame late.
        let slowing = |end_speed: f64, distance: f64| {
            let lag = braking * dt;
            ((lag + end_speed) * (lag + end_speed) + 2.0 * braking * distance.max(0.0)).sqrt() - lag
        };

        let lead = bend.lead.at_least(speed * dt);
        let cornering = slowing(bend.speed, fix.remaining - lead);
        let speed = choose(*has_corner, speed.at_most(cornering), *speed);
        let may_overrun = !has_corner | (corner.beyond() * 2.0 * braking < speed * speed);
        let speed =
            choose(may_overrun, speed.at_most(slowing(0.0, fix.distance + corner.beyond())), speed);

        let turns = (fix.remaining <= lead) & (fix.distance <= lead + 2.0 * look_ahead);
        // One that sweeps past its destination has not arrived.
        let can_stop = me.velocity.reject_from_normalized(fix.up).length_squared()
            <= 4.0 * limits.braking * arrival;
        let has_arrived = choose(*has_corner, turns, (fix.distance <= arrival) & can_stop);

        let is_on_line = fix.remaining > choose(*has_corner, 0.0, look_ahead);
        let direction =
            DVec3::select(BVec3::splat(is_on_line), fix.along_line(look_ahead), fix.to_end);
        let nose = me.forward().reject_from_normalized(fix.up);
        let facing = direction.dot(nose);
        let faces_away = facing * facing.abs()
            < COS_FACING * COS_FACING * direction.length_squared() * nose.length_squared();
        // A turn of less than half the distance cannot circle the end for ever.
        let turning = limits.speed_for_radius(turn_radius.0.at_most(0.4 * fix.distance));
        (direction, choose(faces_away, speed.at_most(turning), speed), has_arrived)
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

    /// The same as `tick`, several at a time for the rows that are on a leg.
    fn tick_page(parts: &mut [Part<Self>], page: &mut Page<'_>) {
        if page.due().len() < FEW {
            return tick_each(parts, page);
        }
        widely(
            #[inline(always)]
            |_| Self::steer_in_batches(parts, page),
        );
    }
}

impl SurfaceController {
    #[inline(always)]
    fn steer_in_batches(parts: &[Part<Self>], page: &mut Page<'_>) {
        let (kinematics, dt, mut due) = (page.kinematics(), page.world().dt(), page.due());
        let (mut rows, mut steered, mut others) = ([0; BATCH], [0; BATCH], Vec::new());
        let (mut cases, mut answers) = (Batch::<Case, 28>::default(), Batch::<_, 5>::default());
        let (mut ups, mut bends) = (Batch::<DVec3, 3>::default(), Batch::<Bend, 3>::default());
        while let rows @ [_, ..] = due.take_into(&mut rows) {
            let goals = page.scratch::<Goal>().unwrap_or_default();
            let (limits, mut count) = (page.scratch::<Limits>().unwrap_or_default(), 0);
            for &row in rows {
                look_ahead(goals, row);
                look_ahead(limits, row);
                look_ahead(kinematics, row);
                if let (Some(Goal::Travel(leg)), Some(limits)) = (goals.get(row), limits.get(row)) {
                    cases.set(count, Case::new(parts[row].get().1, leg, limits, &kinematics[row]));
                    (steered[count], count) = (row, count + 1);
                } else {
                    others.push(row);
                }
            }
            fill!(ups, count, |index| normal_at(cases.get(index).me.position));
            fill!(bends, count, |index| cases.get(index).bend());
            fill!(answers, count, |index| cases.get(index).answer(
                ups.get(index),
                bends.get(index),
                dt
            ));

            let answered = || (0..count).map(|index| (steered[index], answers.get(index)));
            if let Some(demands) = page.scratch_mut::<Demand>(&steered[..count]) {
                for (row, (direction, speed, _)) in answered() {
                    look_ahead(demands, row);
                    (demands[row].direction, demands[row].speed) = (direction, speed);
                }
            }
            for (row, _) in answered().filter(|(_, (.., has_arrived))| *has_arrived) {
                Progress::Arrived.report(&mut page.object(row));
            }
        }
        for row in others {
            Self.tick(parts[row].get().1, &mut page.object(row));
        }
    }
}
