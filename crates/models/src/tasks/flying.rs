//! Taking off and landing.

use serde::{Deserialize, Serialize};
use theatrum_core::{Object, ObjectKind, Structure, Tick, Vertex};
use theatrum_geo::wgs84::MEAN_RADIUS;
use theatrum_geo::{Cover, DVec3, Geodetic, LatLon, LocalFrame, normal_at};

use super::travel::{Journey, Travel};
use super::{POLL, Step, require_mobile};
use crate::movement::{Airworthy, GLIDE_SLOPE, Goal, Leg, Limits, Progress, height_of};
use crate::planning::{Ability, Place};
use crate::{Demand, Reason, Wind, put};

/// Metres above the ground to which a helicopter and an aeroplane climb, unless the task says.
const TAKE_OFF_HEIGHTS: [f64; 2] = [50.0, 150.0];
/// The seconds that an aeroplane spends on the glide slope.
const FINAL_APPROACH: f64 = 70.0;
/// How often an aeroplane that is too high or off the line goes round again.
const MOST_CIRCUITS: u8 = 30;
/// With more than this behind it, in metres a second, an aeroplane would rather land another way.
const MOST_TAILWIND: f64 = 1.0;
/// An aeroplane on the ground within this many metres of its place has landed there.
const ON_SPOT: f64 = 300.0;

fn airworthiness(object: &Tick<'_>) -> Result<Airworthy, Reason> {
    require_mobile(object)?;
    object
        .scratch()
        .copied()
        .ok_or_else(|| Ability::Fly.lack(object.me()).unwrap_or_default().into())
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TakeOff {
    pub(super) height: Option<f64>,
    /// The altitude that it is climbing to, once it has begun.
    pub(super) altitude: Option<f64>,
}

impl TakeOff {
    pub fn set_aside(&mut self) {
        self.altitude = None;
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let (hovers, me) = (airworthiness(object)?.hovers, object.me().kinematics());
        let here = normal_at(me.position);
        let altitude = *self.altitude.get_or_insert_with(|| {
            let ground = object.world().surface().spot(LatLon::from_normal(here)).height;
            let altitude = (ground + self.height.unwrap_or(TAKE_OFF_HEIGHTS[usize::from(!hovers)]))
                .max(me.geodetic().alt);
            let ahead = me.forward().reject_from_normalized(here).normalize_or_zero()
                * if hovers { 0.0 } else { 1e5 / MEAN_RADIUS };
            put(
                Goal::Travel(Leg::new(here, (here + ahead).normalize(), Some(altitude), None)),
                object,
            );
            altitude
        });
        object.sleep_for(POLL);
        Ok(me.geodetic().alt >= altitude - if hovers { 1.0 } else { 10.0 } && !height_of(object).1)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Land {
    pub(super) at: Option<Place>,
    /// Degrees.
    pub(super) heading: Option<f64>,
    pub(super) stage: Stage,
    pub(super) circuits: u8,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) enum Stage {
    #[default]
    Fresh,
    /// A helicopter is on its way down.
    Descending(Travel),
    /// An aeroplane is making for the top of the glide slope, from where it is to fly the leg.
    Approaching(Travel, Leg),
    Final,
    /// An aeroplane is already down where it is to land.
    Stopping,
}

impl Land {
    pub fn describe(&self) -> String {
        let verb = if matches!(self.stage, Stage::Approaching(..)) {
            "Lining up to land"
        } else {
            "Landing"
        };
        self.at.as_ref().map_or(verb.to_owned(), |at| format!("{verb} at {}", at.words()))
    }

    pub fn set_aside(&mut self) {
        self.stage = Stage::Fresh;
    }

    pub fn step(&mut self, object: &mut Tick<'_>) -> Step {
        let (airworthy, is_down) = (airworthiness(object)?, height_of(object).1);
        match self.stage {
            Stage::Fresh if is_down && self.at.is_none() => return Ok(true),
            Stage::Fresh => self.stage = self.begin(airworthy, object)?,
            _ => {}
        }
        match &mut self.stage {
            Stage::Descending(travel) => {
                if travel.step(object)? {
                    self.stage = Stage::Final;
                    put(Goal::Hold, object);
                    // It aims just under the ground, so as to settle on it.
                    object.scratch_mut::<Demand>().into_iter().for_each(|demand| demand.alt -= 2.0);
                    object.sleep_for(POLL);
                }
                Ok(false)
            }
            Stage::Approaching(travel, glide) => {
                // The last point is there only to keep it straight as it comes to the one before.
                if travel.step(object)? || travel.point() == 2 {
                    let (glide, me) = (*glide, object.me().kinematics());
                    let fix = glide.fix(me.position);
                    let excess = me.geodetic().alt
                        - glide.altitude().unwrap_or_default()
                        - fix.remaining * GLIDE_SLOPE;
                    if excess < 0.01 * fix.remaining + 20.0 {
                        self.stage = Stage::Final;
                        put(Goal::Land(glide), object);
                        put(Progress::UnderWay, object);
                    } else if self.circuits == MOST_CIRCUITS {
                        return Err("high ground keeps it above the glide slope".into());
                    } else {
                        (self.stage, self.circuits) = (Stage::Fresh, self.circuits + 1);
                        object.sleep_for(0.0);
                    }
                }
                Ok(false)
            }
            Stage::Stopping => {
                object.sleep_for(POLL);
                Ok(object.me().kinematics().speed() < 0.01)
            }
            _ if airworthy.hovers => {
                object.sleep_for(POLL);
                Ok(is_down)
            }
            _ => Ok(matches!(object.scratch(), Some(Progress::Arrived))),
        }
    }

    fn begin(&mut self, airworthy: Airworthy, object: &mut Tick<'_>) -> Result<Stage, Reason> {
        let (me, surface) = (object.me().kinematics(), object.world().surface());
        let limits = object.scratch::<Limits>().copied().unwrap_or_default();
        let spot = match &mut self.at {
            Some(place) => place.vertex(object)?.place.at,
            None if airworthy.hovers => me.geodetic().at,
            None => return Err("an aeroplane needs to be told where to land".into()),
        };
        let point = |at: LatLon, height: f64| Vertex {
            place: Geodetic::new(at, surface.spot(spot).height + height),
            has_altitude: true,
        };
        if surface.spot(spot).cover == Cover::Water {
            return Err("there is water where it is to land".into());
        } else if airworthy.hovers {
            return Ok(Stage::Descending(Travel::to(Place::At(point(spot, 0.0)), 0.0, None)));
        }

        let runway = match &mut self.at {
            Some(Place::Named(target)) => runway_of(target.object(object.world())?, object),
            _ => None,
        };
        let (middle, length) = runway.map_or((spot.normal(), 0.0), |(runway, length)| {
            (normal_at(runway.position()), length)
        });
        if height_of(object).1
            && normal_at(me.position).distance(middle) * MEAN_RADIUS <= (0.6 * length).max(ON_SPOT)
        {
            put(Goal::Hold, object);
            return Ok(Stage::Stopping);
        }
        let inbound = (middle - normal_at(me.position))
            .reject_from_normalized(middle)
            .normalize_or(middle.any_orthonormal_vector());
        let mut ways = match (self.heading, runway) {
            (Some(heading), _) => vec![LocalFrame::at(spot).direction(heading)],
            (None, Some((runway, _))) => {
                let way = runway.kinematics().forward()
                    * runway.kinematics().forward().dot(inbound).signum();
                vec![way, -way]
            }
            (None, None) => vec![inbound, -inbound, inbound.cross(middle), middle.cross(inbound)],
        };
        let glide_length = 1.1 * limits.min_speed * FINAL_APPROACH;
        let is_clear = |way: &DVec3| {
            let before = |metres: f64| {
                LatLon::from_normal(
                    (middle - *way * (0.35 * length + metres) / MEAN_RADIUS).normalize(),
                )
            };
            let threshold = surface.spot(before(0.0)).height;
            (2..=40).map(|step| f64::from(step) * glide_length / 40.0).all(|metres| {
                surface.spot(before(metres)).height < threshold + metres * GLIDE_SLOPE
            })
        };
        ways.retain(is_clear);
        // It touches down near the start of a runway, after a straight stretch on which it slows down.
        let before = |way: DVec3, metres: f64| {
            (middle - way * (0.35 * length + metres) / MEAN_RADIUS).normalize()
        };
        let glide = |way: DVec3| {
            let threshold = surface.spot(LatLon::from_normal(before(way, 0.0))).height;
            Leg::new(before(way, glide_length), before(way, 0.0), Some(threshold), None)
        };
        let is_established = |way: &&DVec3| {
            let (leg, fix) = (glide(**way), glide(**way).fix(me.position));
            let above = me.geodetic().alt - leg.altitude().unwrap_or_default();
            fix.remaining < 2.0 * glide_length
                && me.velocity.dot(**way) > 0.95 * me.speed()
                && me.speed() < 1.5 * limits.min_speed
                && fix.offset.abs() < 15.0 + 0.05 * fix.remaining.max(0.0)
                && (above - fix.remaining * GLIDE_SLOPE).abs() < 15.0 + 0.015 * fix.remaining
        };
        if let Some(way) = ways.iter().find(is_established) {
            put(Goal::Land(glide(*way)), object);
            put(Progress::UnderWay, object);
            return Ok(Stage::Final);
        }
        let wind = Wind::of(object.world()).mean(&LocalFrame::at(spot));
        let way = *(ways.iter().find(|way| way.dot(wind) <= MOST_TAILWIND).or(ways.first()))
            .ok_or("high ground is in the way of every approach")?;
        let threshold = glide(way).altitude().unwrap_or_default();
        let speed = (1.3 * limits.min_speed).min(limits.max_speed);
        let run_in = 5.0 * limits.turn_radius(speed) + 20.0 * speed;
        let top = |metres: f64| Vertex {
            place: Geodetic::new(
                LatLon::from_normal(before(way, metres)),
                threshold + 0.85 * glide_length * GLIDE_SLOPE,
            ),
            has_altitude: true,
        };
        let travel = Travel::through(
            Journey::FollowRoute,
            [top(glide_length + run_in), top(glide_length), top(0.95 * glide_length)]
                .map(Into::into)
                .into(),
            Some(speed),
        );
        Ok(Stage::Approaching(travel, glide(way)))
    }
}

/// A static that is a surface, or the longest that an objective has, with its length.
fn runway_of<'a>(named: Object<'a>, object: &Tick<'a>) -> Option<(Object<'a>, f64)> {
    let owned = object.world().children(named.handle(), theatrum_core::Relation::Ownership);
    let sizes = owned
        .chain([named])
        .filter(|other| other.kind() == ObjectKind::Static)
        .filter_map(|other| Some((other, other.get::<Structure>()?)));
    let surfaces = sizes
        .filter(|(_, size)| size.height.0 == 0.0 && size.length.0 > 0.0)
        .map(|(other, size)| (other, size.length.0));
    surfaces.max_by(|a, b| a.1.total_cmp(&b.1))
}
