//! Finding the way: paths over the terrain, round other movers and over hills.

mod avoidance;
mod clearance;
mod graph;
mod jam;
mod plane;
mod planner;
mod search;
mod survey;

use serde::{Deserialize, Serialize};
use theatrum_core::{Error, Registry, Role, Tick};
use theatrum_geo::{Cover, DVec3};

pub(crate) use plane::Plane;
use survey::Survey;

use crate::Reason;
use crate::equipment::MobilityClass;

/// A line up to this many metres long is looked at on the spot, outside the budget for work.
const GLANCE: f64 = 400.0;
/// The same for a line to a station, which may be far off in a company's formation.
const LONG_GLANCE: f64 = 1500.0;

/// Scratch that says where an object may go.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Mobility {
    pub class: MobilityClass,
    /// Degrees.
    pub max_slope: f64,
    /// Metres to keep from buildings, shores and no-go areas.
    pub clearance: f64,
    /// What a metre of road costs, against one of level ground.
    pub road_cost: f64,
}

impl Mobility {
    /// The cover that it cannot enter.
    pub fn barred(&self) -> Option<Cover> {
        match self.class {
            MobilityClass::Air => None,
            MobilityClass::Ship => Some(Cover::Land),
            _ => Some(Cover::Water),
        }
    }

    fn is_on_land(&self) -> bool {
        self.barred() == Some(Cover::Water)
    }
}

/// The scratch through which a task asks navigation for a path. Places are the ellipsoid's normals.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) enum Pathfinding {
    #[default]
    Idle,
    Wanted(Errand),
    Searching,
    /// The corners after the start, up to the end.
    Found(Vec<DVec3>),
    Failed(Reason),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Errand {
    pub to: DVec3,
    /// How many metres short of that it may end.
    pub within: f64,
    /// How many paths to there have turned out to be blocked. Each makes the search finer.
    pub failures: u8,
}

/// Whether an object can see at a glance that it may go straight between two places. One that does
/// not navigate always may.
pub(crate) fn is_plain_sailing(from: DVec3, to: DVec3, object: &Tick<'_>) -> bool {
    is_clear_within(GLANCE, from, to, object)
}

pub(crate) fn is_station_in_view(from: DVec3, to: DVec3, object: &Tick<'_>) -> bool {
    is_clear_within(LONG_GLANCE, from, to, object)
}

fn is_clear_within(metres: f64, from: DVec3, to: DVec3, object: &Tick<'_>) -> bool {
    let Some(mobility) = object.scratch::<Mobility>() else { return true };
    if mobility.barred().is_some() && from.distance(to) * theatrum_geo::wgs84::MEAN_RADIUS > metres
    {
        return false;
    }
    Survey::new(*mobility, from, to, object.world()).is_none_or(|mut survey| {
        survey.check_line(survey.start, survey.goal, object.world()).is_ok()
            && !survey.ends_in_obstacle(object.world())
    })
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .scratch::<Mobility>("mobility")?
        .scratch::<Pathfinding>("pathfinding")?
        .described_part::<planner::Planner>(Role::Navigation, "pathfinder")?
        .described_behaviour::<avoidance::Avoidance>("avoidance")?
        .described_behaviour::<clearance::Clearance>("terrain-clearance")
        .map(drop)
}
