//! `GET /objects`.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use theatrum_core::{Damage, Handle, Identity, Kinematics, Object, ObjectKind, Value, WorldView};
use theatrum_geo::{LatLon, Surface};
use theatrum_physics::{JointKind, Joints, Physical};
use theatrum_record::{Pose, rounded};
use utoipa::ToSchema;

use crate::failure::Failure;
use crate::labels;
use crate::link::Link;

/// One object in the current frame.
#[derive(Serialize, ToSchema)]
#[schema(as = Object)]
pub(crate) struct Row {
    /// Simulated seconds since the start.
    time: f64,
    /// Its UUID.
    id: String,
    name: String,
    /// `friendly`, `opposing`, `neutral` or `other`.
    force: &'static str,
    /// `entity`, `unit`, `waypoint`, `route`, `area`, `marker`, `static` or `body`.
    #[schema(value_type = String)]
    kind: ObjectKind,
    /// Degrees north.
    lat: f64,
    /// Degrees east.
    lon: f64,
    /// Metres above sea level.
    alt: f64,
    /// Metres above the ground or the water.
    agl: f64,
    /// Degrees clockwise from north.
    heading: f64,
    /// Degrees nose up.
    pitch: f64,
    /// Degrees right side down.
    roll: f64,
    /// Metres a second.
    speed: f64,
    /// `none`, `slight`, `moderate` or `destroyed`.
    damage: &'static str,
    /// Its seven-field entity type.
    r#type: String,
    /// What that type is called, such as `BGM-71 TOW` or `Tank (Germany)`.
    type_name: String,
    /// The path of its definition.
    definition: String,
    /// Whether another simulator owns it.
    remote: bool,
    /// How other simulators name it: `site:application:entity`.
    network_id: String,
    /// What an entity or a unit is doing and why, in one sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    activity: Option<String>,
    /// Given only when one object is asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    components: Option<Vec<ComponentRow>>,
    /// Likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    joints: Option<Vec<JointRow>>,
}

/// One joint as it is now.
#[derive(Serialize, ToSchema)]
#[schema(as = JointState)]
struct JointRow {
    name: String,
    /// `fixed`, `hinge`, `slider` or `ball`.
    #[schema(value_type = String)]
    kind: JointKind,
    /// Degrees, or a slider's metres, for each free axis.
    position: Vec<f64>,
    /// The same for each second.
    speed: Vec<f64>,
}

impl JointRow {
    fn all_of(object: Object<'_>, world: &WorldView) -> Vec<Self> {
        let row = |name: &str| {
            let joint = world.joint(object.handle(), name)?;
            let axes = match joint.kind {
                JointKind::Fixed => 0,
                JointKind::Ball => 3,
                _ => 1,
            };
            let [position, speed] = [joint.position, joint.speed]
                .map(|all| all.to_array()[..axes].iter().map(|one| rounded(*one, 5)).collect());
            Some(Self { name: name.to_owned(), kind: joint.kind, position, speed })
        };
        object.get::<Joints>().into_iter().flat_map(Joints::names).filter_map(row).collect()
    }
}

/// One component. Other objects appear in it as their names.
#[derive(Serialize, ToSchema)]
#[schema(as = Component)]
struct ComponentRow {
    name: String,
    instance: u16,
    #[schema(value_type = serde_json::Value)]
    value: Value,
}

/// What is quick to copy on the frame's thread.
struct Copied(Identity, Kinematics, Damage, Option<String>);

impl Copied {
    fn of(object: Object<'_>, world: &WorldView) -> Self {
        Self(
            object.identity().clone(),
            *object.kinematics(),
            object.get().copied().unwrap_or_default(),
            theatrum_models::sentence(object, world),
        )
    }

    fn into_row(self, time: f64, surface: &Surface) -> Row {
        let Self(identity, kinematics, damage, activity) = self;
        let Pose { lat, lon, alt, heading, pitch, roll, speed } = (&kinematics).into();
        Row {
            time: rounded(time, 6),
            id: identity.uuid().to_string(),
            name: identity.name().to_owned(),
            force: identity.force().name(),
            kind: identity.object_type().kind(),
            lat,
            lon,
            alt,
            agl: rounded(alt - surface.spot(LatLon::new(lat, lon)).height, 2),
            heading,
            pitch,
            roll,
            speed,
            damage: damage.name(),
            r#type: identity.object_type().to_string(),
            type_name: labels::type_name(&identity),
            definition: identity.definition().path().to_owned(),
            remote: identity.is_remote(),
            network_id: identity.network_id().to_string(),
            activity,
            components: None,
            joints: None,
        }
    }
}

/// Lists every object.
#[utoipa::path(
    get,
    path = "/api/v1/objects",
    operation_id = "listObjects",
    tag = "objects",
    responses((status = OK, description = "All objects, in a stable order.", body = [Row]))
)]
pub(crate) async fn list(State(link): State<Link>) -> Result<Json<Vec<Row>>, Failure> {
    let (time, copies) = link
        .with_world(|world| {
            (
                world.time(),
                world.objects().map(|object| Copied::of(object, world)).collect::<Vec<_>>(),
            )
        })
        .await?;
    let surface = link.surface();
    Ok(Json(copies.into_iter().map(|copy| copy.into_row(time, &surface)).collect()))
}

/// Describes one object, with its components.
#[utoipa::path(
    get,
    path = "/api/v1/objects/{id}",
    operation_id = "getObject",
    tag = "objects",
    params(("id" = String, Path, description = "A UUID or a name.")),
    responses(
        (status = OK, description = "The object.", body = Row),
        (status = NOT_FOUND, description = "There is no such object.", body = Failure),
    )
)]
pub(crate) async fn one(
    State(link): State<Link>,
    Path(id): Path<String>,
) -> Result<Json<Row>, Failure> {
    let described = link.with_world(move |world| {
        let object = world.find(&id).map_err(|fault| Failure::of(StatusCode::NOT_FOUND, &fault))?;
        let components = object.components().map(|(name, instance, mut value)| {
            name_objects(&mut value, world);
            ComponentRow { name: name.to_owned(), instance, value }
        });
        Ok(Row {
            components: Some(components.collect()),
            joints: Some(JointRow::all_of(object, world)),
            ..Copied::of(object, world).into_row(world.time(), world.surface())
        })
    });
    described.await?.map(Json)
}

fn name_objects(value: &mut Value, world: &WorldView) {
    if value.as_object().is_some_and(|table| table.len() == 1)
        && let Ok(handle) = Handle::deserialize(&*value)
    {
        *value = world.name_of(handle).into();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| name_objects(item, world)),
        Value::Object(table) => table.values_mut().for_each(|item| name_objects(item, world)),
        _ => {}
    }
}
