//! `GET /ghosts`: where a kept branch has its entities at the present time.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Serialize;
use theatrum_core::{Damage, Identity, Kinematics, Object, ObjectKind, Relation, WorldView};
use theatrum_record::{Pose, rounded};
use utoipa::ToSchema;

use crate::failure::Failure;
use crate::labels;
use crate::link::Link;
use crate::stream::is_clamped;

const MOST_GHOSTS: usize = 1000;
/// Metres from its twin beyond which a ghost has parted from it.
const APART: f64 = 1.0;
/// The first field of a type.
const MUNITION: u16 = 2;

/// A kept branch at one moment.
#[derive(Serialize, ToSchema)]
pub(super) struct Ghosts {
    /// Its own time.
    time: f64,
    /// Seconds by which that is behind the run's: while it catches up, and once it has ended.
    behind: f64,
    /// Up to 1,000 entities whose twins in the run are elsewhere, otherwise damaged, or gone.
    objects: Vec<Ghost>,
    /// How many more there are.
    omitted: usize,
}

/// An entity of a kept branch. The keys are those of an object.
#[derive(Serialize, ToSchema)]
struct Ghost {
    /// Its twin in the run has the same.
    id: String,
    name: String,
    force: &'static str,
    r#type: String,
    definition: String,
    /// A MIL-STD-2525 code.
    symbol: String,
    /// Whether it belongs on the surface.
    clamped: bool,
    lat: f64,
    lon: f64,
    alt: f64,
    heading: f64,
    pitch: f64,
    roll: f64,
    speed: f64,
    damage: &'static str,
}

/// What is quick to copy on the frame's thread.
struct Copied {
    identity: Identity,
    kinematics: Kinematics,
    damage: Damage,
    has_stand_in_symbol: bool,
    is_clamped: bool,
}

impl Copied {
    fn of(object: Object<'_>, world: &WorldView) -> Self {
        Self {
            identity: object.identity().clone(),
            kinematics: *object.kinematics(),
            damage: object.get().copied().unwrap_or_default(),
            has_stand_in_symbol: labels::has_stand_in_symbol(object.identity(), world),
            is_clamped: is_clamped(object, world),
        }
    }

    fn is_like_twin(&self, world: &WorldView) -> bool {
        world.by_uuid(self.identity.uuid()).is_some_and(|twin| {
            twin.position().distance(self.kinematics.position) <= APART
                && twin.get::<Damage>().copied().unwrap_or_default() == self.damage
        })
    }

    fn into_ghost(self) -> Ghost {
        let Pose { lat, lon, alt, heading, pitch, roll, speed } = (&self.kinematics).into();
        let identity = &self.identity;
        Ghost {
            id: identity.uuid().to_string(),
            name: identity.name().to_owned(),
            force: identity.force().name(),
            r#type: identity.object_type().to_string(),
            definition: identity.definition().path().to_owned(),
            symbol: labels::symbol(identity, self.has_stand_in_symbol),
            clamped: self.is_clamped,
            lat,
            lon,
            alt,
            heading,
            pitch,
            roll,
            speed,
            damage: self.damage.name(),
        }
    }
}

fn is_seen(object: &Object<'_>) -> bool {
    let is_carried = |relation| object.parent(relation).is_some();
    object.kind() == ObjectKind::Entity
        && object.is_drawn()
        && object.identity().object_type().fields()[0] != MUNITION
        && !is_carried(Relation::Embarkation)
        && !is_carried(Relation::Attachment)
}

/// Simulates a kept branch up to the present, and lists the entities that differ.
#[utoipa::path(
    get,
    path = "/api/v1/ghosts/{branch}",
    operation_id = "listGhosts",
    tag = "history",
    params(("branch" = u32, Path, description = "The number of a kept branch.")),
    responses(
        (status = OK, description = "As near the present as 50 ms of work brings it.", body = Ghosts),
        (status = NOT_FOUND, description = "No such branch is kept.", body = Failure),
    )
)]
pub(super) async fn list(
    State(link): State<Link>,
    Path(branch): Path<u32>,
) -> Result<Json<Ghosts>, Failure> {
    let copied = link.with_host(move |host| {
        let world = host.ghosts(branch)?;
        let seen = world.objects().filter(is_seen).map(|object| Copied::of(object, world));
        let (time, mut copies) = (world.time(), seen.collect::<Vec<_>>());
        let world = host.world();
        copies.retain(|copy| !copy.is_like_twin(world));
        Ok((time, world.time() - time, copies))
    });
    let (time, behind, copies) =
        copied.await?.map_err(|fault| Failure::of(StatusCode::NOT_FOUND, &fault))?;
    Ok(Json(Ghosts {
        time: rounded(time, 6),
        behind: rounded(behind, 6),
        omitted: copies.len().saturating_sub(MOST_GHOSTS),
        objects: copies.into_iter().take(MOST_GHOSTS).map(Copied::into_ghost).collect(),
    }))
}
