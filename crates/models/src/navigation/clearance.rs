//! Keeping an aircraft above the ground that lies ahead of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use theatrum_core::{Behaviour, Fault, Init, Tick};
use theatrum_geo::wgs84::MEAN_RADIUS;
use theatrum_geo::{DVec3, LatLon, Length, Spot, normal_at};

use crate::movement::{Airworthy, Floor, Goal, Limits, Relief, height_of};
use crate::{Demand, checks, put};

/// An aircraft may be told to fly this low, in metres. Over higher ground it climbs to its clearance.
const LOWEST: f64 = 10.0;
/// The share of its steepest climb that it plans on.
const PLANNED_CLIMB: f64 = 0.6;
/// Metres.
const FARTHEST: f64 = 30_000.0;
/// Within this many metres of where it is to stop, a helicopter comes down.
const OVERHEAD: f64 = 25.0;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settings {
    /// How high it passes over ground that is in its way.
    clearance: Length,
}

impl Default for Settings {
    fn default() -> Self {
        Self { clearance: Length(80.0) }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Clearance;

impl Behaviour for Clearance {
    type Settings = Settings;

    fn check(settings: &Settings) -> Result<(), Fault> {
        checks::positive(&[("clearance", settings.clearance.0)])
    }

    fn init(&mut self, _: &Settings, object: &mut Init<'_>) -> Result<(), Fault> {
        object.scratch::<Floor>()?;
        object.wake_on::<Goal>()
    }

    fn tick(&mut self, settings: &Settings, object: &mut Tick<'_>) {
        object.sleep_for(1.0);
        let floor = floor(settings.clearance.0, object).unwrap_or_default();
        if object.scratch() != Some(&floor) {
            put(floor, object);
        }
    }
}

fn floor(clearance: f64, object: &Tick<'_>) -> Option<Floor> {
    let (airworthy, limits) = (object.scratch::<Airworthy>()?, object.scratch::<Limits>()?);
    let (me, surface, demand) =
        (object.me().kinematics(), object.world().surface(), object.scratch::<Demand>()?);
    let (altitude, is_grounded) = height_of(object);
    let leg = match object.scratch::<Goal>()? {
        Goal::Land(_) | Goal::Manual(_) => return None,
        Goal::Travel(leg) => Some(leg),
        Goal::Hold if airworthy.hovers || is_grounded => return None,
        Goal::Hold | Goal::None => None,
    };
    let lowest = demand.alt.min(altitude);
    let headroom = surface.terrain().highest().max(surface.water_level()) + clearance - lowest;
    if headroom < clearance - LOWEST || (is_grounded && leg.is_none()) {
        return None;
    }
    let up = normal_at(me.position);
    let nose = me.forward().reject_from_normalized(up).normalize_or_zero();
    let speed = leg.map_or(me.speed(), |leg| limits.speed_for(leg)).max(me.speed()).max(1.0);
    let (gradient, radius) =
        (airworthy.climb_rate.min(0.5 * speed) / speed, limits.turn_radius(speed));
    let step = surface.terrain().spacing().clamp(20.0, 200.0);

    // Each with the metres that it will have flown by then.
    let mut samples: Vec<(DVec3, f64)> = Vec::new();
    let mut look = |direction: DVec3, length: f64| {
        let distances = (0..(length / step).ceil() as u32).map(|index| f64::from(index) * step);
        samples.extend(distances.map(|distance| (direction * distance, distance)));
    };
    let farthest = (headroom / (PLANNED_CLIMB * gradient) + 10.0 * speed).min(FARTHEST);
    let to_end = leg.map(|leg| leg.fix(me.position).to_end.reject_from_normalized(up));
    let stops_within = to_end
        .filter(|_| airworthy.hovers && leg.is_some_and(|leg| leg.is_last()))
        .map(|way| way.length() - OVERHEAD);
    let is_circling = matches!(object.scratch(), Some(Goal::Hold));
    match to_end {
        Some(way) => {
            look(way.normalize_or_zero(), stops_within.unwrap_or(way.length()).min(farthest))
        }
        None if !is_circling => look(nose, farthest),
        None => {}
    }
    look(nose, (me.speed() * 8.0).min(stops_within.unwrap_or(f64::MAX)));
    // An aeroplane needs room to turn: where it circles, and at the end of its leg.
    let turn = if is_circling {
        Some((nose.cross(up) * 2.0 * radius, 0.0))
    } else {
        to_end.map(|way| (way, way.length()))
    };
    if let Some((centre, distance)) =
        turn.filter(|(_, distance)| !airworthy.hovers && *distance < farthest)
    {
        let ring = if is_circling { 2.0 * radius } else { radius };
        samples.extend(circle(centre, ring, nose, up).map(|offset| (offset, distance)));
    }

    let heights = heights_at(samples.iter().map(|(offset, _)| *offset), object);
    let high = || {
        heights
            .iter()
            .zip(&samples)
            .map(|(height, (_, distance))| (*height, *distance))
            .filter(|(height, _)| height + LOWEST > demand.alt)
    };
    let needed = |margin: f64, share: f64| {
        high()
            .map(|(height, distance)| {
                height + margin - share * gradient * (distance - 5.0 * speed).max(0.0)
            })
            .reduce(f64::max)
    };
    let floor = needed(clearance, PLANNED_CLIMB)?;
    let was = object.scratch::<Floor>()?.relief;
    let is_short = if was.is_some() { needed(0.5 * clearance, 0.8) } else { needed(LOWEST, 0.95) }
        .is_some_and(|needed| needed > altitude);
    let relief = match was {
        _ if airworthy.hovers => {
            let rises = high().filter(|(height, _)| height + LOWEST > altitude);
            let speeds = rises.map(|(height, distance)| {
                0.7 * airworthy.climb_rate * (distance - step).max(0.0)
                    / (height + LOWEST - altitude)
            });
            speeds
                .reduce(f64::min)
                .filter(|most| *most < speed)
                .map(|most| Relief::SlowTo(most.max(1.0)))
        }
        _ if !is_short
            || altitude - surface.spot(LatLon::from_normal(up)).height < 2.0 * LOWEST =>
        {
            None
        }
        Some(circling) => Some(circling),
        None => {
            let summit = |side: f64| {
                heights_at(circle(nose.cross(up) * side * radius, radius, nose, up), object)
                    .into_iter()
                    .fold(f64::MIN, f64::max)
            };
            Some(Relief::Circle(if summit(-1.0) < summit(1.0) { -1.0 } else { 1.0 }))
        }
    };
    // While it is short of height, it climbs as fast as it can.
    let floor =
        if relief.is_some() { floor.max(altitude + 4.0 * airworthy.climb_rate) } else { floor };
    (floor > demand.alt).then_some(Floor { altitude: Some(floor), relief })
}

fn circle(centre: DVec3, radius: f64, nose: DVec3, up: DVec3) -> impl Iterator<Item = DVec3> {
    (0..32).map(move |index| {
        let (sine, cosine) = libm::sincos(f64::from(index) * std::f64::consts::TAU / 32.0);
        centre + (nose * cosine + nose.cross(up) * sine) * radius
    })
}

/// The heights of the surface at level offsets from an object.
fn heights_at(offsets: impl Iterator<Item = DVec3>, object: &Tick<'_>) -> Vec<f64> {
    let up = normal_at(object.me().position());
    let places: Vec<LatLon> = offsets
        .map(|offset| LatLon::from_normal((up + offset / MEAN_RADIUS).normalize()))
        .collect();
    let mut spots = vec![Spot::default(); places.len()];
    object.world().surface().spots(&places, &mut spots);
    spots.into_iter().map(|spot| spot.height).collect()
}
