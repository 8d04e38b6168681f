//! `GET /knowledge/{force}`.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Serialize;
use theatrum_core::{Fault, Force, Handle, Object, Uuid, WorldView};
use theatrum_geo::{DVec3, Geodetic};
use theatrum_models::{Contacts, Picture};
use theatrum_record::rounded;
use utoipa::ToSchema;

use crate::failure::Failure;
use crate::link::Link;

const FORCES: [Force; 4] = [Force::Friendly, Force::Opposing, Force::Neutral, Force::Other];
/// Entities and reports that are read in one go, since that holds up the next frame.
const READ_AT_ONCE: usize = 20_000;

/// What one force knows of the others.
#[derive(Serialize, ToSchema)]
pub(super) struct Knowledge {
    tracks: Vec<Track>,
}

/// The newest report of one entity.
#[derive(Serialize, ToSchema)]
struct Track {
    /// Its UUID.
    id: String,
    /// Degrees north, where it was last seen.
    lat: f64,
    /// Degrees east.
    lon: f64,
    /// Metres above sea level.
    alt: f64,
    /// Simulated seconds since it was seen.
    age: f64,
    /// Whether one of the force's sensors holds it now.
    is_in_sight: bool,
    /// Whether it was destroyed by then.
    is_destroyed: bool,
}

#[derive(Clone, Copy)]
struct Report {
    id: Uuid,
    position: DVec3,
    seen_at: f64,
    is_in_sight: bool,
    is_destroyed: bool,
}

/// Lists what a force's surviving entities know of other forces.
#[utoipa::path(
    get,
    path = "/api/v1/knowledge/{force}",
    operation_id = "getKnowledge",
    tag = "objects",
    params(("force" = String, Path, description = "`friendly`, `opposing`, `neutral` or `other`.")),
    responses(
        (status = OK, description = "One track for each entity that is known.", body = Knowledge),
        (status = NOT_FOUND, description = "There is no such force.", body = Failure),
    )
)]
pub(super) async fn of(
    State(link): State<Link>,
    Path(name): Path<String>,
) -> Result<Json<Knowledge>, Failure> {
    let force = FORCES.into_iter().find(|force| force.name() == name).ok_or_else(|| {
        Failure::of(StatusCode::NOT_FOUND, &Fault::unknown("force", &name, FORCES.map(Force::name)))
    })?;
    let (mut now, mut unread) = link
        .with_world(move |world| {
            let own = world.objects().filter(|object| object.force() == force);
            (world.time(), own.map(Object::handle).collect::<Vec<_>>())
        })
        .await?;
    let mut newest: BTreeMap<Uuid, Report> = BTreeMap::new();
    while !unread.is_empty() {
        let reports;
        (now, reports, unread) =
            link.with_world(move |world| (world.time(), read(&mut unread, world), unread)).await?;
        for report in reports {
            let known = newest.entry(report.id).or_insert(report);
            let is_in_sight = known.is_in_sight || report.is_in_sight;
            *known = Report {
                is_in_sight,
                ..if report.seen_at > known.seen_at { report } else { *known }
            };
        }
    }
    Ok(Json(Knowledge { tracks: newest.into_values().map(|report| report.at(now)).collect() }))
}

/// Takes the reports of some of the entities.
fn read(unread: &mut Vec<Handle>, world: &WorldView) -> Vec<Report> {
    let (mut reports, mut work) = (Vec::new(), 0);
    while work < READ_AT_ONCE
        && let Some(handle) = unread.pop()
    {
        work += 1;
        let Some(entity) = world.get(handle).filter(|entity| !entity.is_destroyed()) else {
            continue;
        };
        if let Some(picture) = entity.get::<Picture>() {
            work += picture.tracks().len();
            reports.extend(picture.tracks().iter().filter_map(|track| {
                Some(Report {
                    id: world.get(track.object)?.identity().uuid(),
                    position: track.position,
                    seen_at: track.seen_at,
                    is_in_sight: track.is_in_sight(),
                    is_destroyed: track.is_destroyed,
                })
            }));
            continue;
        }
        // An entity with no picture knows only what it sees.
        let seen = entity.instances().flat_map(|(_, seen)| Contacts::handles(seen));
        let others = seen.inspect(|_| work += 1).filter_map(|handle| world.get(*handle));
        reports.extend(others.filter(|other| other.force() != entity.force()).map(|other| {
            Report {
                id: other.identity().uuid(),
                position: other.position(),
                seen_at: world.time(),
                is_in_sight: true,
                is_destroyed: other.is_destroyed(),
            }
        }));
    }
    reports
}

impl Report {
    fn at(self, now: f64) -> Track {
        let place = Geodetic::from_geocentric(self.position);
        Track {
            id: self.id.to_string(),
            lat: rounded(place.at.lat, 7),
            lon: rounded(place.at.lon, 7),
            alt: rounded(place.alt, 2),
            age: rounded((now - self.seen_at).max(0.0), 3),
            is_in_sight: self.is_in_sight,
            is_destroyed: self.is_destroyed,
        }
    }
}
