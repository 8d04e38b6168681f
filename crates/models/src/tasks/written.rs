//! Tasks as people write them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::value::{self, Table, Value};
use theatrum_core::{Fault, Object, ObjectKind, Stores, WorldView};
use theatrum_geo::{Angle, Length, Speed};

use super::Job;
use super::boarding::{Meeting, Purpose};
use super::chase::Follow;
use super::custom::{self, Custom};
use super::errand::{self, Errand};
use super::firing::FireAt;
use super::flying::{Land, TakeOff};
use super::pattern::{Manner, Orbit, Search};
use super::setting::Setting;
use super::stops::{Stop, WrittenStop};
use super::travel::{Journey, Travel};
use crate::checks;
use crate::combat::IndirectFire;
use crate::entity::places_for;
use crate::logistics::SupplyRange;
use crate::planning::{Ability, Assignment, Context, Place, Plan, Program};

pub(super) const BUILT_IN: [&str; 23] = [
    "move-to",
    "follow-route",
    "patrol",
    "wait",
    "hold",
    "follow",
    "orbit",
    "search",
    "take-off",
    "land",
    "embark",
    "disembark",
    "resupply",
    "fire-at",
    "release",
    "set",
    "join",
    "signal",
    "prompt",
    "order",
    "create",
    "remove",
    "end",
];

pub(crate) fn names(world: &WorldView) -> impl Iterator<Item = &'static str> + Clone {
    BUILT_IN.into_iter().chain(custom::names(world))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(tag = "do")]
pub(crate) enum Written {
    /// Finds its way to a position or a named object, and stops.
    MoveTo { to: Value, speed: Option<Speed> },
    /// Finds its way to the start of a line, and keeps to it until its end.
    FollowRoute(Line),
    /// Goes round a route or a list of points, again and again.
    Patrol(Line),
    /// Does nothing `for` a time or `until` something.
    Wait,
    /// Stops, hovers or circles where it is.
    Hold,
    /// Stays behind an entity or a unit.
    Follow { target: String, distance: Option<Length>, right: Option<Length> },
    /// Circles a position or a named object, or else where it is.
    Orbit {
        around: Option<Value>,
        radius: Option<Length>,
        altitude: Option<Length>,
        speed: Option<Speed>,
        clockwise: Option<bool>,
    },
    /// Goes to and fro across an area.
    Search { area: String, spacing: Option<Length>, altitude: Option<Length>, speed: Option<Speed> },
    /// Climbs to a height above the ground.
    TakeOff { height: Option<Length> },
    /// Lands at a position, a runway or an airbase.
    Land { at: Option<Value>, heading: Option<Angle> },
    /// Goes to a carrier, and boards it.
    Embark { on: String },
    /// Gets off its carrier, or else sets down its passengers.
    Disembark,
    /// Goes to an entity, and waits while one of the two fills up the other.
    Resupply { with: String },
    /// Fires at an entity, a unit or a place, whatever its rules of engagement.
    FireAt { target: Value, rounds: Option<u32> },
    /// Drops the stores that its definition lists last.
    Release,
    /// Changes how it does what follows.
    Set(Setting),
    /// Becomes a member of another unit.
    Join { unit: String },
    /// Raises a signal, or with `clear` lowers it.
    Signal { name: String, clear: Option<bool> },
    /// Shows text in the viewer until the next. Empty text takes it away.
    Prompt { text: String },
    /// Replaces another object's plan.
    Order {
        to: String,
        #[schemars(with = "Plan")]
        plan: Value,
    },
    /// Creates an entity or a unit.
    Create(#[schemars(with = "Creation")] Table),
    /// Removes itself, and a unit its members.
    Remove,
    /// Ends the run.
    End { reason: Option<String> },
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Line {
    /// The name of a route, or of an area for its outline.
    route: Option<String>,
    /// Positions, or the names of waypoints.
    #[schemars(with = "Option<Vec<Value>>")]
    points: Option<Vec<WrittenStop>>,
    speed: Option<Speed>,
}

/// For the schema: the keys that a `create` step needs, among all those of an entity.
#[derive(JsonSchema)]
#[schemars(inline, extend("additionalProperties" = true))]
#[allow(dead_code, reason = "it is only described")]
struct Creation {
    /// The path of its definition.
    r#type: String,
    /// A position, or an object's name.
    at: Option<Value>,
}

impl Job {
    pub fn read(step: &Value, context: Context<'_>) -> Result<Self, Fault> {
        if let Some(custom) = Custom::read(step, context) {
            return custom.map(|custom| Self::Custom(custom.into()));
        }
        let job = Self::of(value::read_tagged(step, "do")?, context)?;
        let ability = match &job {
            Self::Travel(_) | Self::Follow(_) | Self::Orbit(_) | Self::Search(_) => Ability::Move,
            Self::TakeOff(_) | Self::Land(_) => Ability::Fly,
            Self::FireAt(_) => Ability::Fire,
            _ => return Ok(job),
        };
        context.require_ability(job.name(context.world), ability).map(|()| job)
    }

    fn of(written: Written, context: Context<'_>) -> Result<Self, Fault> {
        let under = |key: &'static str| move |fault: Fault| fault.under(key);
        let place = |key: &'static str, written: Option<Value>| {
            written.map(|place| context.place(&place).map_err(under(key))).transpose()
        };
        let manner = |altitude: Option<Length>, speed: Option<Speed>| {
            checks::at_most("altitude", altitude.unwrap_or_default().0.abs(), 1e5, "100 km")?;
            Ok::<_, Fault>(Manner {
                altitude: altitude.map(|altitude| altitude.0),
                speed: positive("speed", speed.map(|speed| speed.0))?,
            })
        };
        let metres =
            |key: &str, length: Option<Length>| positive(key, length.map(|length| length.0));
        let errand = |errand: Errand| Self::Errand(errand.into());
        Ok(match written {
            Written::MoveTo { to, speed } => Self::Travel(Travel::to(
                context.place(&to).map_err(under("to"))?,
                0.0,
                manner(None, speed)?.speed,
            )),
            Written::FollowRoute(line) => Self::Travel(line.travel(false, context)?),
            Written::Patrol(line) => Self::Travel(line.travel(true, context)?),
            Written::Wait => Self::Wait,
            Written::Hold => Self::Hold,
            Written::Follow { target, distance, right } => {
                let target = context
                    .another(&target, &[ObjectKind::Entity, ObjectKind::Unit])
                    .map_err(under("target"))?;
                let (distance, right) =
                    (distance.map_or(50.0, |distance| distance.0), right.unwrap_or_default().0);
                checks::not_negative(&[("distance", distance), ("right", right.abs())])?;
                Self::Follow(Follow::new(target, distance, right).into())
            }
            Written::Orbit { around, radius, altitude, speed, clockwise } => {
                checks::at_most("radius", radius.unwrap_or_default().0, 1e6, "1000 km")?;
                let (around, radius, manner) =
                    (place("around", around)?, metres("radius", radius)?, manner(altitude, speed)?);
                Self::Orbit(
                    Orbit {
                        around,
                        radius,
                        is_clockwise: clockwise.unwrap_or(true),
                        manner,
                        circle: None,
                    }
                    .into(),
                )
            }
            Written::Search { area, spacing, altitude, speed } => {
                let area = context
                    .target(&area, &[ObjectKind::Area], ("an area", "name an [[area]]"))
                    .map_err(under("area"))?;
                Self::Search(
                    Search {
                        area,
                        spacing: metres("spacing", spacing)?,
                        manner: manner(altitude, speed)?,
                        first_point: 0,
                        lanes: None,
                    }
                    .into(),
                )
            }
            Written::TakeOff { height } => {
                Self::TakeOff(TakeOff { height: metres("height", height)?, altitude: None }.into())
            }
            Written::Land { at, heading } => {
                context.require("land", |entity| {
                    let is_aeroplane =
                        entity.identity().definition().has_part("fixed-wing-controller");
                    (is_aeroplane && at.is_none())
                        .then_some("an aeroplane must be told where, with `at`")
                })?;
                let (at, heading) = (place("at", at)?, heading.map(|heading| heading.0));
                Self::Land(Land { at, heading, stage: Default::default(), circuits: 0 }.into())
            }
            Written::Embark { on } => {
                let target = context.another(&on, &[ObjectKind::Entity]).map_err(under("on"))?;
                if let Some(carrier) = context.find(&on)? {
                    context.require("embark", |entity| {
                        (places_for(entity, carrier) == 0)
                            .then_some("that has no `cabin` with room for its sort")
                    })?;
                }
                Self::Meet(Meeting::new(Purpose::Embark, target).into())
            }
            Written::Disembark => Self::Disembark(Box::default()),
            Written::Resupply { with } => {
                let target =
                    context.another(&with, &[ObjectKind::Entity]).map_err(under("with"))?;
                if context.find(&with)?.is_some_and(|other| other.get::<SupplyRange>().is_none()) {
                    context.require("resupply", |entity| {
                        entity
                            .get::<SupplyRange>()
                            .is_none()
                            .then_some("neither of the two is a supplier")
                    })?;
                }
                Self::Meet(Meeting::new(Purpose::Resupply, target).into())
            }
            Written::FireAt { target, rounds } => {
                positive("rounds", rounds.map(f64::from))?;
                let target = context.place(&target).map_err(under("target"))?;
                refuse_own_force(&target, context).map_err(under("target"))?;
                if matches!(target, Place::At(_)) {
                    context.require_ability("fire-at", Ability::Fire)?;
                    context.require("fire-at", |entity| {
                        (!entity.has_scratch::<IndirectFire>())
                            .then_some("only indirect fire goes to a position")
                    })?;
                }
                Self::FireAt(FireAt::new(target, rounds).into())
            }
            Written::Set(setting) => setting.check(context).map(|()| Self::Set(setting.into()))?,
            Written::Join { unit } => errand(Errand::Join(
                context
                    .target(&unit, &[ObjectKind::Unit], ("a unit", "name a [[unit]]"))
                    .map_err(under("unit"))?,
            )),
            Written::Signal { name, clear } => {
                errand(Errand::Signal { name, is_raised: clear != Some(true) })
            }
            Written::Order { to, plan } => {
                let receiver = context.find(&to).map_err(under("to"))?;
                if receiver.is_some_and(|receiver| !receiver.has_scratch::<Assignment>()) {
                    return Err(Fault::new(
                        format!("{to:?} cannot take a plan"),
                        "name a vehicle, a person or a unit",
                    )
                    .under("to"));
                }
                Program::read(&plan, Context { doer: receiver, ..context })
                    .map_err(under("plan"))?;
                errand(Errand::Order { to: context.target(&to, &[], ("", ""))?, plan })
            }
            Written::Create(keys) => {
                errand::request(&keys, context.world).map(|_| errand(Errand::Create(keys)))?
            }
            Written::Prompt { text } => errand(Errand::Prompt(text.trim().into())),
            Written::Release => {
                let lack = |entity: Object<'_>| {
                    entity.get::<Stores>().is_none().then_some("it carries no stores")
                };
                context.require("release", lack).map(|()| errand(Errand::Release))?
            }
            Written::Remove => errand(Errand::Remove),
            Written::End { reason } => {
                errand(Errand::End(reason.unwrap_or_else(|| "a plan ended it".into())))
            }
        })
    }
}

fn positive(key: &str, value: Option<f64>) -> Result<Option<f64>, Fault> {
    checks::positive(&[(key, value.unwrap_or(1.0))]).map(|()| value)
}

fn refuse_own_force(target: &Place, context: Context<'_>) -> Result<(), Fault> {
    let Place::Named(target) = target else { return Ok(()) };
    match context.find(&target.name)?.zip(context.doer) {
        Some((other, doer))
            if matches!(other.kind(), ObjectKind::Entity | ObjectKind::Unit)
                && other.force() == doer.force() =>
        {
            Err(Fault::new(
                format!("{:?} is of the same force, {}", other.name(), other.force().name()),
                "give one of the two another `force`",
            ))
        }
        _ => Ok(()),
    }
}

impl Line {
    fn travel(&self, loops: bool, context: Context<'_>) -> Result<Travel, Fault> {
        let speed = positive("speed", self.speed.map(|speed| speed.0))?;
        let fewest = 1 + usize::from(loops);
        match (&self.route, &self.points) {
            (Some(name), None) => {
                let line = context.target(
                    name,
                    &[ObjectKind::Route, ObjectKind::Area],
                    ("a route", "name a route or an area, or use move-to"),
                );
                Ok(Travel::along(
                    if loops { Journey::Patrol } else { Journey::FollowRoute },
                    line.map_err(|fault| fault.under("route"))?,
                    speed,
                ))
            }
            (None, Some(points)) if points.len() < fewest => {
                let cause =
                    format!("this step needs {fewest} or more points, and has {}", points.len());
                Err(Fault::new(cause, "add points, or use move-to").under("points"))
            }
            (None, Some(points)) => {
                let read = |(index, point): (usize, &WrittenStop)| {
                    point.read(context).map_err(|fault| fault.under(index).under("points"))
                };
                let points: Arc<[Stop]> =
                    points.iter().enumerate().map(read).collect::<Result<_, _>>()?;
                if loops && points.iter().all(|point| point.at == points[0].at) {
                    return Err(Fault::new(
                        "all these points are the same",
                        "move one, or use move-to",
                    )
                    .under("points"));
                }
                Ok(Travel::through(
                    if loops { Journey::Rounds } else { Journey::FollowRoute },
                    points,
                    speed,
                ))
            }
            _ => Err(Fault::new(
                "this step takes either `route` or `points`",
                "give one, such as route = \"Valley road\"",
            )),
        }
    }
}
