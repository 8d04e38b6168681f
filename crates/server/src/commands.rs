//! `POST /commands`.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use serde::Serialize;
use theatrum_core::value::{self, MAX_DEPTH, Value};
use theatrum_core::{Command, Fault, Handle, WorldView, nearest};
use utoipa::ToSchema;

use crate::command_schema::CommandSchema;
use crate::editing::{Edit, Refusal};
use crate::failure::Failure;
use crate::history::Travel;
use crate::link::Link;
use crate::screens::{Navigation, navigate};
use crate::site::Hall;

pub(crate) const MOST_BYTES: usize = 1 << 20;

/// A command has taken effect.
#[derive(Serialize, ToSchema)]
pub(crate) struct Applied {
    /// The frame before which it did.
    frame: u64,
    /// The UUID of the object that it concerned.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    /// What the user should know of an edit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    notes: Vec<String>,
}

impl Applied {
    fn new(world: &WorldView, object: Option<Handle>, notes: Vec<String>) -> Self {
        let object = object.and_then(|handle| world.get(handle));
        let id = object.map(|object| object.identity().uuid().to_string());
        Self { frame: world.frame(), id, notes }
    }
}

/// Applies one command between two frames.
#[utoipa::path(
    post,
    path = "/api/v1/commands",
    operation_id = "applyCommand",
    tag = "commands",
    request_body = CommandSchema,
    responses(
        (status = OK, description = "It took effect.", body = Applied),
        (status = BAD_REQUEST, description = "It was refused, and nothing changed.", body = Failure),
        (status = CONFLICT, description = "A save would overwrite a file, or the active screen does not take it.", body = Failure),
        (status = PAYLOAD_TOO_LARGE, description = "It is over 1 MiB.", body = Failure),
    )
)]
pub(crate) async fn apply(
    State(hall): State<Arc<Hall>>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<Applied>, Failure> {
    let body = body.map_err(|rejection| {
        Failure::unread(&rejection, "the command", MOST_BYTES, "send it as several")
    })?;
    let written = parse(&body).map_err(refused)?;
    match Order::read(&written).map_err(refused)? {
        Order::Run(command) => command_run(&hall.run()?.0, command, written).await,
        Order::Edit(change) => edit(&hall.run()?.0, change).await,
        Order::Travel(trip) => travel(&hall.run()?.0, trip).await,
        Order::Navigation(navigation) => {
            let frame = navigate(&hall, navigation).await?;
            Ok(Json(Applied { frame, id: None, notes: Vec::new() }))
        }
    }
}

/// A command, by who takes it.
pub(crate) enum Order {
    Run(Command),
    Edit(Edit),
    Travel(Travel),
    Navigation(Navigation),
}

impl Order {
    /// Refuses what is wrong in any run.
    pub fn read(written: &Value) -> Result<Self, Fault> {
        let name = written.as_object().and_then(|table| value::entry(table, "command")?.as_str());
        let name = name.unwrap_or_default();
        let is_among = |all: &[&str]| all.iter().any(|known| value::same_key(known, name.trim()));
        if is_among(&Edit::NAMES) {
            return value::read_tagged(written, "command").map(Self::Edit);
        } else if is_among(&Travel::NAMES) {
            let travel: Travel = value::read_tagged(written, "command")?;
            return travel.check().map(|()| Self::Travel(travel));
        } else if is_among(&Navigation::NAMES) {
            let navigation: Navigation = value::read_tagged(written, "command")?;
            return navigation.check().map(|()| Self::Navigation(navigation));
        }
        let command = Command::read(written).map_err(|fault| suggest_the_hosts(fault, name))?;
        if command.is_from_network() {
            return Err(Fault::new(
                "only a connection gives this command",
                "change a remote object in the simulator that owns it",
            ));
        }
        Ok(Self::Run(command))
    }
}

async fn command_run(
    link: &Link,
    command: Command,
    written: Value,
) -> Result<Json<Applied>, Failure> {
    let seats = link.seats();
    let applied = link.with_host(move |host| {
        seats.lock().admit(&command, host.world())?;
        if let (Command::Create(_), Some(request)) = (&command, written.as_object()) {
            host.world().check_name_is_free(request)?;
        }
        let object = host.command(command)?;
        Ok(Applied::new(host.world(), object, Vec::new()))
    });
    applied.await?.map(Json).map_err(refused)
}

async fn edit(link: &Link, edit: Edit) -> Result<Json<Applied>, Failure> {
    let applied = link.with_renewal(move |host, renew| {
        let outcome = host.edit(edit)?;
        outcome.renewal.into_iter().for_each(|renewal| renew(host, renewal));
        Ok(Applied::new(host.world(), outcome.object, outcome.notes))
    });
    applied.await?.map(Json).map_err(|refusal| match refusal {
        Refusal::Faulty(fault) => refused(fault),
        Refusal::Conflict(fault) => Failure::of(StatusCode::CONFLICT, &fault),
    })
}

async fn travel(link: &Link, travel: Travel) -> Result<Json<Applied>, Failure> {
    let seats = link.seats();
    let applied = link.with_renewal(move |host, renew| {
        let last_repeat = travel.last_repeat(&host.timeline());
        host.travel(travel)?.into_iter().for_each(|renewal| renew(host, renewal));
        last_repeat.into_iter().for_each(|time| seats.lock().repeat_until(time));
        Ok(Applied::new(host.world(), None, Vec::new()))
    });
    applied.await?.map(Json).map_err(refused)
}

fn refused(fault: Fault) -> Failure {
    Failure::of(StatusCode::BAD_REQUEST, &fault)
}

/// The world knows only its own commands.
fn suggest_the_hosts(fault: Fault, name: &str) -> Fault {
    let is_unknown = fault.located_cause().starts_with("command: unknown");
    let the_worlds = fault.remedy().strip_prefix("did you mean \"");
    let the_worlds = the_worlds.and_then(|rest| rest.split('"').next());
    let known =
        the_worlds.into_iter().chain(Edit::NAMES).chain(Travel::NAMES).chain(Navigation::NAMES);
    match nearest(name, known).filter(|_| is_unknown).map(str::to_owned) {
        Some(meant) => fault.with_remedy(format!("did you mean {meant:?}?")),
        None => fault,
    }
}

fn parse(body: &[u8]) -> Result<Value, Fault> {
    let written: Value = serde_json::from_slice(
        body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body),
    )
    .map_err(|error| {
        if error.to_string().contains("recursion") {
            return value::too_deep();
        }
        Fault::new(
            format!("the body is not JSON: {error}"),
            "send an object such as {\"command\": \"pause\"}",
        )
    })?;
    if depth(&written) > MAX_DEPTH { Err(value::too_deep()) } else { Ok(written) }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(table) => 1 + table.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
