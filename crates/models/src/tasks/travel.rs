//! Turning a journey into legs for the controller, one at a time.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use theatrum_core::{EventKind, Shape, Tick, Vertex};
use theatrum_geo::wgs84::MEAN_RADIUS;
use theatrum_geo::{DVec3, normal_at};

use super::stops::{Stop, Stops};
use super::way::Way;
use super::{Step, require_mobile};
use crate::maybe::Maybe;
use crate::movement::{Goal, Leg, Limits, Progress};
use crate::navigation::{Errand, Pathfinding, is_plain_sailing};
use crate::planning::{Place, Target};
use crate::{Reason, put};

/// Seconds between looks at an object that is being moved to.
const CHASE_PERIOD: f64 = 1.0;
/// A mover within this many metres of a line goes straight to it.
const ON_LINE: f64 = 30.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Journey {
    /// Finds its way to one point.
    MoveTo,
    /// Finds its way to the start of a line, and keeps to it.
    FollowRoute,
    /// The same, round and round.
    Patrol,
    /// Finds its way from each point to the next, round and round.
    Rounds,
    /// Finds its way from each point to the next, and passes over those that it cannot reach.
    Sweep,
}

#[derive(Clone, Serialize, Deserialize)]
enum Source {
    Points(Arc<[Stop]>),
    Named(Box<Named>),
}

#[derive(Clone, Serialize, Deserialize)]
enum Named {
    /// A route's or an area's points are read where they are, since many may follow one long route.
    Line(Target),
    Object(Pursuit),
}

#[derive(Clone, Serialize, Deserialize)]
struct Pursuit {
    place: Place,
    /// Where it was when the way to it was chosen.
    aim: Option<Vertex>,
    /// How far short of it the way may end, if it is where the mover cannot be.
    within: f64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Fresh,
    SetAside,
    UnderWay,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Travel {
    journey: Journey,
    stage: Stage,
    has_reached_any: bool,
    /// The point that it is heading for.
    next: u32,
    source: Source,
    speed: Maybe,
    /// Metres from that point to the end, so that the mover can brake in time.
    beyond: f64,
    way: Option<Box<Way>>,
}

impl Travel {
    fn new(journey: Journey, source: Source, speed: Option<f64>) -> Self {
        Self {
            journey,
            stage: Stage::Fresh,
            has_reached_any: false,
            next: 0,
            source,
            speed: speed.into(),
            beyond: f64::MAX,
            way: None,
        }
    }

    pub(super) fn target(&self) -> Option<&Target> {
        match self.named()? {
            Named::Line(line) => Some(line),
            Named::Object(pursuit) => pursuit.place.target(),
        }
    }

    fn named(&self) -> Option<&Named> {
        if let Source::Named(named) = &self.source { Some(named) } else { None }
    }

    pub(super) fn through(journey: Journey, points: Arc<[Stop]>, speed: Option<f64>) -> Self {
        Self::new(journey, Source::Points(points), speed)
    }

    pub(super) fn along(journey: Journey, line: Target, speed: Option<f64>) -> Self {
        Self::new(journey, Source::Named(Named::Line(line).into()), speed)
    }

    pub(super) fn to(place: Place, within: f64, speed: Option<f64>) -> Self {
        let pursuit = Named::Object(Pursuit { place, aim: None, within });
        Self::new(Journey::MoveTo, Source::Named(pursuit.into()), speed)
    }

    pub fn name(&self) -> &'static str {
        match self.journey {
            Journey::MoveTo => "move-to",
            Journey::FollowRoute | Journey::Sweep => "follow-route",
            Journey::Patrol | Journey::Rounds => "patrol",
        }
    }

    pub fn describe(&self) -> Cow<'static, str> {
        let is_planning = self.way.as_ref().is_some_and(|way| way.is_awaited());
        match (self.named(), self.loops()) {
            (Some(Named::Object(pursuit)), _) if is_planning => {
                format!("Finding a way to {}", pursuit.place.words()).into()
            }
            (Some(Named::Object(pursuit)), _) => {
                format!("Moving to {}", pursuit.place.words()).into()
            }
            (Some(Named::Line(line)), _) if self.way.is_some() => {
                format!("Making its way to {}", line.name).into()
            }
            (Some(Named::Line(line)), true) => format!("Patrolling {}", line.name).into(),
            (Some(Named::Line(line)), false) => format!("Following {}", line.name).into(),
            (None, true) => "Patrolling".into(),
            (None, false) => "Following a route".into(),
        }
    }

    pub fn point(&self) -> u32 {
        self.next
    }

    pub fn skip_to(&mut self, point: u32) {
        self.next = point;
    }

    pub fn set_aside(&mut self) {
        self.way = None;
        self.stage = if self.stage == Stage::Fresh { Stage::Fresh } else { Stage::SetAside };
    }

    fn loops(&self) -> bool {
        matches!(self.journey, Journey::Patrol | Journey::Rounds)
    }

    fn keeps_to_line(&self) -> bool {
        matches!(self.journey, Journey::FollowRoute | Journey::Patrol)
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        require_mobile(object)?;
        if matches!(self.named(), Some(Named::Object(Pursuit { place: Place::Named(_), .. }))) {
            object.sleep_for(CHASE_PERIOD);
        }
        let here = normal_at(object.me().position());
        match std::mem::replace(&mut self.stage, Stage::UnderWay) {
            Stage::UnderWay => return self.carry_on(here, object),
            Stage::Fresh => self.take_speed(object),
            Stage::SetAside => {}
        }
        self.has_drifted(0.0, object)?;
        let (next, loops) = (self.next as usize, self.loops());
        self.beyond =
            self.with_points(
                object,
                |points| {
                    if loops { f64::MAX } else { points.length_from(next) }
                },
            )?;
        put(Goal::Hold, object);
        self.join(here, object)
    }

    fn take_speed(&self, object: &mut Tick<'_>) {
        let Some(limits) = object.scratch_mut::<Limits>() else { return };
        limits.is_speed_set = false;
        if let Some(warning) = self.speed.get().and_then(|speed| limits.complaint(speed)) {
            object.report(EventKind::WARNING).reason(warning);
        }
    }

    /// Sets out from wherever it is, which for a line means getting back onto that.
    fn join(&mut self, here: DVec3, object: &mut Tick<'_>) -> Step {
        let (next, has_begun) = (self.next as usize, self.next > 0 || self.has_reached_any);
        let ends = |points: Stops<'_>| {
            let point = points.normal(next)?;
            Some([points.normal(next.checked_sub(1).unwrap_or(points.len() - 1))?, point])
        };
        let Some([last, point]) = self.with_points(object, ends)? else { return Ok(true) };
        let share = if self.keeps_to_line() && has_begun {
            ((here - last).dot(point - last) / last.distance_squared(point)).clamp(0.0, 1.0)
        } else {
            1.0
        };
        let (target, rejoins) =
            if share < 1.0 { (last.lerp(point, share).normalize(), true) } else { (point, false) };
        let is_there = self.keeps_to_line() && here.distance(target) * MEAN_RADIUS <= ON_LINE;
        if is_there || is_plain_sailing(here, target, object) {
            return self.set_out(if rejoins { last } else { here }, object);
        }
        self.ask_the_way(target, 0, rejoins, object)
    }

    fn ask_the_way(
        &mut self,
        to: DVec3,
        failures: u8,
        rejoins: bool,
        object: &mut Tick<'_>,
    ) -> Step {
        let within =
            if let Some(Named::Object(pursuit)) = self.named() { pursuit.within } else { 0.0 };
        self.way = Some(Way::ask(Errand { to, within, failures }, rejoins, object).into());
        Ok(false)
    }

    fn carry_on(&mut self, here: DVec3, object: &mut Tick<'_>) -> Step {
        if let Some(way) = self.way.as_mut().filter(|way| way.is_awaited()) {
            return match way.receive(object) {
                Ok(true) => self.set_out(here, object),
                outcome => outcome.or_else(|reason| self.give_up_point(reason, here, object)),
            };
        }
        let (Some(&Goal::Travel(leg)), Some(&progress)) =
            (object.scratch(), object.scratch::<Progress>())
        else {
            return self.join(here, object);
        };
        match progress {
            Progress::Blocked(obstacle) => {
                put(Goal::Hold, object);
                match &self.way {
                    Some(way) if way.failures() < Way::MOST_FAILURES => {
                        self.way = Some(way.ask_again(object).into())
                    }
                    None if !self.keeps_to_line() && object.scratch::<Pathfinding>().is_some() => {
                        return self.ask_the_way(leg.end(), 1, false, object);
                    }
                    _ => return self.give_up_point(obstacle.reason().into(), here, object),
                }
                Ok(false)
            }
            Progress::Arrived => {
                let way = self.way.as_mut().map(|way| (way.pass_corner(), way.rejoins));
                self.way = self.way.take().filter(|_| way.is_some_and(|(goes_on, _)| goes_on));
                match way {
                    Some((true, _) | (_, true)) => self.set_out(leg.end(), object),
                    _ if self.has_drifted(
                        2.0 + object.me().kinematics().speed() * CHASE_PERIOD,
                        object,
                    )? =>
                    {
                        self.join(here, object)
                    }
                    _ => {
                        self.has_reached_any = true;
                        self.pass_point(leg.end(), object)
                    }
                }
            }
            Progress::UnderWay => {
                // A far object may move some way before a new path to it is worth finding.
                let slack = self
                    .way
                    .as_ref()
                    .and_then(|way| way.ahead())
                    .map_or(0.0, |(corner, _, rest)| {
                        0.15 * (rest + corner.distance(here) * MEAN_RADIUS)
                    });
                if !self.has_drifted(slack, object)? {
                    return Ok(false);
                }
                self.way = None;
                self.join(here, object)
            }
        }
    }

    /// Whether the object that it is going to has moved by more than `slack` metres. If so, it aims anew.
    fn has_drifted(&mut self, slack: f64, object: &Tick<'_>) -> Result<bool, Reason> {
        let Source::Named(named) = &mut self.source else { return Ok(false) };
        let Named::Object(pursuit) = &mut **named else { return Ok(false) };
        let now = pursuit.place.vertex(object)?;
        let is_near = |aim: &Vertex| {
            aim.place.at.normal().distance(now.place.at.normal()) * MEAN_RADIUS <= slack
        };
        let has_drifted = !pursuit.aim.as_ref().is_some_and(is_near);
        pursuit.aim = pursuit.aim.filter(|_| !has_drifted).or(Some(now));
        Ok(has_drifted)
    }

    fn give_up_point(&mut self, reason: Reason, here: DVec3, object: &mut Tick<'_>) -> Step {
        self.way = None;
        if self.journey != Journey::Sweep {
            return Err(reason);
        }
        match self.pass_point(here, object)? {
            true if !self.has_reached_any => Err(reason),
            is_done => Ok(is_done),
        }
    }

    /// Goes on to the next point. Points may lie closer together than the mover goes in a frame, so
    /// those that it is about to pass are passed over.
    fn pass_point(&mut self, mut from: DVec3, object: &mut Tick<'_>) -> Step {
        let (count, mover) = (
            self.with_points(object, |points| points.len().max(1) as u32)?,
            object.me().kinematics(),
        );
        for passed in 1..=count {
            self.next = if self.loops() { (self.next + 1) % count } else { self.next + 1 };
            let Some(leg) = self.leg(from, object)? else { return Ok(true) };
            // A route that has grown since the start is longer than was measured.
            let left = self.beyond - leg.end().distance(from) * MEAN_RADIUS;
            self.beyond = if left < -1.0 { f64::MAX } else { left.max(0.0) };
            if !self.keeps_to_line() && !is_plain_sailing(from, leg.end(), object) {
                put(Goal::Hold, object);
                return self.ask_the_way(leg.end(), 0, false, object);
            } else if passed == count
                || !leg.turns_within(mover.speed() * object.dt(), mover.position)
            {
                break;
            }
            from = leg.end();
        }
        self.set_out(from, object)
    }

    fn set_out(&mut self, from: DVec3, object: &mut Tick<'_>) -> Step {
        let Some(leg) = self.leg(from, object)? else { return Ok(true) };
        put(Goal::Travel(leg), object);
        put(Progress::UnderWay, object);
        Ok(false)
    }

    /// The leg from a surface normal to the next corner of its way, or else to its point.
    fn leg(&mut self, from: DVec3, object: &Tick<'_>) -> Result<Option<Leg>, Reason> {
        let (index, loops) = (self.next as usize, self.loops());
        let pair = |points: Stops<'_>| {
            [index, index + 1]
                .map(|index| points.get(if loops { index % points.len().max(1) } else { index }))
        };
        let [Some(point), after] = self.with_points(object, pair)? else { return Ok(None) };
        let (target, after) = (point.at.normal(), after.map(|after| after.at.normal()));
        let (end, then, beyond) =
            match self.way.as_ref().and_then(|way| Some((way.ahead()?, way.rejoins))) {
                Some(((corner, then, rest), true)) => (
                    corner,
                    then.or(Some(target)),
                    self.beyond + rest + corner.distance(target) * MEAN_RADIUS,
                ),
                Some(((corner, then, rest), false)) => (corner, then.or(after), self.beyond + rest),
                None => (target, after, self.beyond),
            };
        let mut leg = Leg::new(from, end, point.altitude.get(), self.speed.get());
        then.into_iter().for_each(|then| leg.turn_towards(from, then, beyond));
        Ok(Some(leg))
    }

    fn with_points<R>(
        &mut self,
        object: &Tick<'_>,
        work: impl FnOnce(Stops<'_>) -> R,
    ) -> Result<R, Reason> {
        let named = match &mut self.source {
            Source::Points(points) => return Ok(work(Stops::Own(points))),
            Source::Named(named) => &mut **named,
        };
        Ok(work(Stops::Shape(match named {
            Named::Object(pursuit) => pursuit.aim.as_slice(),
            Named::Line(line) => {
                let shape = line.object(object.world())?.get::<Shape>();
                &shape.ok_or_else(|| format!("{} is not a route", line.name))?.points
            }
        })))
    }
}
