//! What a cockpit shows.

use serde::Serialize;
use theatrum_core::{Handle, Object, ObjectKind, Stores, WorldView};
use theatrum_geo::{Geodetic, normal_at};

use super::{Controls, Seat};
use crate::equipment::Resources;
use crate::logistics::FUEL;
use crate::movement::Instruments;
use crate::{Activity, Kills};

const LOW_FUEL: f64 = 0.1;
/// How many seconds ahead an aircraft looks for the ground.
const LOOK_AHEAD: [f64; 4] = [1.0, 2.0, 4.0, 6.0];
/// Metres a second. With its gear down, one that sinks no faster is landing.
const LANDING_SINK: f64 = 7.0;

/// The readings of one entity. It is made from components alone, so a replay has it too.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dashboard {
    vehicle: &'static str,
    can_be_controlled: bool,
    is_controlled: bool,
    controls: Controls,
    speed: f64,
    altitude: f64,
    height: f64,
    climb: f64,
    fuel: Option<f64>,
    flight: Option<Instruments>,
    stores: u32,
    rounds: Vec<(String, f64)>,
    target: Option<Handle>,
    warnings: Vec<&'static str>,
}

impl Dashboard {
    /// Whether a `control` command would be taken.
    pub fn can_be_controlled(&self) -> bool {
        self.can_be_controlled
    }

    /// What its weapons would fire at.
    pub fn target(&self) -> Option<Handle> {
        self.target
    }
}

/// Only entities have one.
pub fn dashboard(object: Object<'_>, world: &WorldView) -> Option<Dashboard> {
    if object.kind() != ObjectKind::Entity {
        return None;
    }
    let (me, flight) = (object.kinematics(), object.get::<Instruments>());
    let (place, held) = (me.geodetic(), object.get::<Controls>());
    let resources = || object.get::<Resources>().into_iter().flat_map(|held| &held.0);
    let fuel = resources().find(|(name, _)| *name == FUEL);
    let mut dashboard = Dashboard {
        vehicle: match object.identity().object_type().fields() {
            [3, ..] => "person",
            [_, 2, _, 20..=25, ..] => "helicopter",
            [_, 2, ..] => "aeroplane",
            [_, 3 | 4, ..] => "boat",
            _ => "ground",
        },
        can_be_controlled: object.get::<Activity>().is_some() && Seat::refusal(object).is_none(),
        is_controlled: held.is_some(),
        controls: held.or(flight.map(|flight| &flight.controls)).copied().unwrap_or_default(),
        speed: flight.map_or(me.speed(), |flight| flight.airspeed),
        altitude: place.alt,
        height: height_of(place, world).max(0.0),
        climb: me.velocity.dot(normal_at(me.position)),
        fuel: fuel
            .and_then(|(_, fuel)| Some(fuel.amount / fuel.capacity.filter(|most| *most > 0.0)?)),
        flight: flight.copied(),
        stores: (object.get::<Stores>().into_iter().flat_map(|stores| &stores.0))
            .fold(0, |sum: u32, store| sum.saturating_add(store.count)),
        rounds: (resources().filter(|(name, _)| *name != FUEL))
            .map(|(name, held)| (name.clone(), held.amount))
            .collect(),
        target: object.get::<Activity>().and_then(|activity| activity.engaging),
        warnings: Vec::new(),
    };
    dashboard.warnings = warnings(&dashboard, object, world);
    Some(dashboard)
}

fn height_of(place: Geodetic, world: &WorldView) -> f64 {
    place.alt - world.surface().spot(place.at).height
}

fn warnings(readings: &Dashboard, object: Object<'_>, world: &WorldView) -> Vec<&'static str> {
    if object.is_destroyed() {
        return vec!["destroyed"];
    }
    let me = object.kinematics();
    let aloft = readings.flight.filter(|flight| !flight.on_ground);
    let is_out =
        readings.fuel == Some(0.0) || object.get().is_some_and(|kills: &Kills| kills.mobility);
    let meets_ground = |seconds: &f64| {
        height_of(Geodetic::from_geocentric(me.position + me.velocity * *seconds), world) < 0.0
    };
    let is_landing = |flight: Instruments| flight.gear > 0.5 && readings.climb > -LANDING_SINK;
    let is_nearly_down = readings.height < 100.0 && readings.climb < -1.0;
    let all = [
        (
            "pull-up",
            aloft.is_some_and(|flight| !is_landing(flight)) && LOOK_AHEAD.iter().any(meets_ground),
        ),
        ("stall", aloft.is_some_and(|flight| flight.is_near_stall)),
        ("overspeed", aloft.is_some_and(|flight| flight.is_too_fast)),
        ("overload", aloft.is_some_and(|flight| flight.is_overloaded)),
        (
            "gear-up",
            aloft.is_some_and(|flight| flight.gear < 0.5 && flight.is_slow) && is_nearly_down,
        ),
        ("engine-out", is_out),
        ("low-fuel", !is_out && readings.fuel.is_some_and(|share| share < LOW_FUEL)),
    ];
    all.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
}
