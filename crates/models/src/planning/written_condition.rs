//! Conditions as people write them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::value::{self, Value};
use theatrum_core::{Damage, Fault, Force, ObjectKind, Predicate};
use theatrum_geo::{Length, Speed};

use super::condition::{Amount, Condition, Fact, Quarry};
use super::{Ability, Context};
use crate::checks;
use crate::equipment::Resources;

/// Metres within which a point or a line has been reached, unless the condition says.
const NEAR: f64 = 50.0;

const QUESTIONS: [&str; 21] = [
    "time",
    "signal",
    "in_area",
    "near",
    "detected",
    "destroyed",
    "damage",
    "resource",
    "losses",
    "aboard",
    "passengers",
    "failed",
    "faster_than",
    "higher_than",
    "task",
    "controlled",
    "gear_down",
    "predicate",
    "all",
    "any",
    "not",
];

/// One question, with the keys that qualify it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Condition")]
pub(crate) struct Written {
    /// The clock has reached this: a time since the start, a time of day in UTC, or a date and time.
    time: Option<Value>,
    /// This signal is raised.
    signal: Option<String>,
    /// It is inside this area.
    in_area: Option<String>,
    /// It is `within` some distance of this object: 50 m by default.
    near: Option<String>,
    /// It has a contact: a force, an entity, any of a unit, or `true` for any other force.
    detected: Option<Value>,
    /// This entity, or all of this unit, is destroyed or removed.
    destroyed: Option<String>,
    /// It has at least this damage.
    damage: Option<Damage>,
    /// Its store of this is `below` or `above` an amount.
    resource: Option<String>,
    /// A unit has lost at least this many, or a share such as "50%".
    losses: Option<Value>,
    /// It is aboard this carrier, or any for `true`.
    aboard: Option<Value>,
    /// It carries at least this many.
    passengers: Option<u32>,
    /// Whether its last task failed.
    failed: Option<bool>,
    /// Its speed over the ground is above this.
    faster_than: Option<Speed>,
    /// Its height above the surface is above this.
    higher_than: Option<Length>,
    /// It has this task in hand, such as "move-to".
    task: Option<String>,
    /// Whether a person has its controls.
    controlled: Option<bool>,
    /// Whether its landing gear is all the way down.
    gear_down: Option<bool>,
    /// It passes this predicate.
    #[schemars(with = "Option<Value>")]
    predicate: Option<Predicate>,
    /// Every one of these holds.
    #[schemars(with = "Option<Vec<Written>>")]
    all: Option<Vec<Value>>,
    /// At least one of these holds.
    #[schemars(with = "Option<Vec<Written>>")]
    any: Option<Vec<Value>>,
    /// This does not hold.
    #[schemars(with = "Option<Box<Written>>")]
    not: Option<Value>,
    /// The object that the question is about, if not the plan's own.
    who: Option<String>,
    /// For `near` and `detected`.
    within: Option<Length>,
    /// An amount, or a share of what it can hold such as "25%".
    below: Option<Value>,
    /// Likewise.
    above: Option<Value>,
}

impl Condition {
    pub fn read(written: &Value, context: Context<'_>) -> Result<Self, Fault> {
        let Value::Object(table) = written else {
            return Err(Fault::new(
                "a condition is a table",
                "write one such as { signal = \"go\" } or { in_area = \"Zone\" }",
            ));
        };
        let keys: Written = value::read(written)?;
        let asked: Vec<&str> =
            QUESTIONS.into_iter().filter(|key| value::entry(table, key).is_some()).collect();
        let question = match asked[..] {
            [question] => question,
            [] => {
                return Err(Fault::new(
                    "this condition asks nothing",
                    format!("add one of {}", QUESTIONS.join(", ")),
                ));
            }
            _ => {
                return Err(Fault::new(
                    format!("this condition has both `{}` and `{}`", asked[0], asked[1]),
                    "join several with all = […] or any = […]",
                ));
            }
        };
        let qualifiers: &[&str] = match question {
            "time" | "signal" | "destroyed" | "all" | "any" | "not" => &[],
            "near" | "detected" => &["who", "within"],
            "resource" => &["who", "below", "above"],
            _ => &["who"],
        };
        if let Some(key) = table.keys().find(|key| {
            !qualifiers.iter().chain([&question]).any(|known| value::same_key(known, key))
        }) {
            return Err(Fault::new(format!("`{key}` does not go with `{question}`"), "remove it")
                .under(key.as_str()));
        }
        let who = keys
            .who
            .as_deref()
            .map(|name| context.find(name))
            .transpose()
            .map_err(|fault| fault.under("who"))?;
        let about = Context { doer: who.unwrap_or(context.doer), ..context };
        checks::not_negative(&[("within", keys.within.unwrap_or_default().0)])?;
        let limit = keys.limit()?;
        keys.question(limit, about).map_err(|fault| fault.under(question))
    }
}

impl Written {
    fn limit(&self) -> Result<Option<Amount>, Fault> {
        match (&self.resource, &self.below, &self.above) {
            (None, ..) => Ok(None),
            (_, Some(limit), None) => amount(limit).map(Some).map_err(|fault| fault.under("below")),
            (_, None, Some(limit)) => amount(limit).map(Some).map_err(|fault| fault.under("above")),
            _ => Err(Fault::new(
                "a resource takes either `below` or `above`",
                "give one, such as below = \"25%\"",
            )),
        }
    }

    /// `about` has the object that the question is about as its doer.
    fn question(self, limit: Option<Amount>, about: Context<'_>) -> Result<Condition, Fault> {
        let several = |written: &[Value]| {
            let read = |(index, one): (usize, _)| {
                Condition::read(one, about).map_err(|fault| fault.under(index))
            };
            written.iter().enumerate().map(read).collect::<Result<Arc<[_]>, _>>()
        };
        let known = |name: &str| about.find(name).map(|_| Arc::<str>::from(name));
        let blame_subject = |fault: Fault| {
            fault.at(Vec::new()).with_remedy("say whom this is about, with who = \"…\"")
        };
        let within = self.within.map(|within| within.0);
        let fact = match self {
            Self { time: Some(time), .. } => return about.time(&time).map(Condition::Time),
            Self { signal: Some(name), .. } => return Ok(Condition::Signal(name.into())),
            Self { destroyed: Some(name), .. } => {
                return Ok(Condition::About(Some(known(&name)?), Fact::Destroyed));
            }
            Self { all: Some(all), .. } => return several(&all).map(Condition::All),
            Self { any: Some(any), .. } => return several(&any).map(Condition::Any),
            Self { not: Some(not), .. } => {
                return Ok(Condition::Not(Condition::read(&not, about)?.into()));
            }
            _ if about.doer.is_some_and(|doer| doer.kind() == ObjectKind::Marker)
                && self.failed.is_none() =>
            {
                return Err(blame_subject(Fault::new("this is about no entity or unit", "")));
            }
            Self { in_area: Some(ref name), .. } => Fact::Near(
                about
                    .target(name, &[ObjectKind::Area], ("an area", "name an area, or use `near`"))?
                    .name,
                0.0,
            ),
            Self { near: Some(ref name), .. } => Fact::Near(known(name)?, within.unwrap_or(NEAR)),
            Self { detected: Some(Value::Bool(false)), .. }
            | Self { aboard: Some(Value::Bool(false)), .. } => {
                return Err(Fault::new(
                    "this cannot be false",
                    "write true, and put the condition inside { not = … }",
                ));
            }
            Self { detected: Some(ref quarry), .. } => {
                about.require_ability("any detecting", Ability::Sense).map_err(blame_subject)?;
                let quarry = match (quarry, value::read::<Force>(quarry)) {
                    (Value::Bool(true), _) => Quarry::AnyOtherForce,
                    (_, Ok(force)) => Quarry::Force(force),
                    _ => Quarry::Named(known(value::read(quarry)?).map_err(|fault| {
                        let remedy = format!(
                            "{}; a force is friendly, opposing, neutral or other",
                            fault.remedy()
                        );
                        fault.with_remedy(remedy)
                    })?),
                };
                Fact::Detected(quarry, within)
            }
            Self { damage: Some(least), .. } => Fact::Damaged(least),
            Self { resource: Some(ref name), .. } => {
                check_resource(name, about)?;
                Fact::Resource {
                    name: name.as_str().into(),
                    limit: limit.unwrap_or(Amount::Count(0.0)),
                    is_below: self.below.is_some(),
                }
            }
            Self { losses: Some(_), .. }
                if about.doer.is_some_and(|doer| doer.kind() != ObjectKind::Unit) =>
            {
                return Err(blame_subject(Fault::new("only a unit has losses", "")));
            }
            Self { losses: Some(ref least), .. } => Fact::Losses(amount(least)?),
            Self { aboard: Some(Value::Bool(true)), .. } => Fact::Aboard(None),
            Self { aboard: Some(ref carrier), .. } => {
                Fact::Aboard(Some(known(value::read(carrier)?)?))
            }
            Self { passengers: Some(least), .. } => Fact::Passengers(least),
            Self { failed: Some(_), .. } => Fact::Failed,
            Self { faster_than: Some(Speed(speed)), .. } => Fact::Faster(speed),
            Self { higher_than: Some(Length(height)), .. } => Fact::Higher(height),
            Self { task: Some(ref task), .. } => {
                let mut names = crate::tasks::names(about.world);
                let unknown = Fault::unknown("task", task, names.clone());
                Fact::Doing(names.find(|name| value::same_key(name, task)).ok_or(unknown)?.into())
            }
            Self { controlled: Some(_), .. } => Fact::Controlled,
            Self { gear_down: Some(_), .. } => Fact::GearDown,
            Self { predicate: Some(ref predicate), .. } => {
                about.doer.map(|doer| about.world.test(predicate, doer)).transpose()?;
                Fact::Passes(predicate.clone())
            }
            _ => return Err(Fault::new("this has no value", "give it one")),
        };
        let is_denied = [self.failed, self.controlled, self.gear_down].contains(&Some(false));
        let condition = Condition::About(self.who.map(Into::into), fact);
        Ok(if is_denied { Condition::Not(condition.into()) } else { condition })
    }
}

fn check_resource(name: &str, about: Context<'_>) -> Result<(), Fault> {
    let entities = about
        .doer
        .map(|doer| [vec![doer], crate::units::entities_of(doer, about.world)].concat())
        .unwrap_or_default();
    let held = entities
        .iter()
        .filter_map(|entity| entity.get::<Resources>())
        .flat_map(|held| held.0.keys());
    let held: std::collections::BTreeSet<&String> = held.collect();
    let is_unknowable = entities.iter().all(|object| object.kind() == ObjectKind::Unit);
    if is_unknowable || held.iter().any(|known| *known == name) {
        Ok(())
    } else {
        Err(Fault::unknown("resource", name, held))
    }
}

fn amount(written: &Value) -> Result<Amount, Fault> {
    let percent =
        written.as_str().and_then(|text| text.trim().strip_suffix('%')?.trim().parse::<f64>().ok());
    match (written.as_f64(), percent) {
        (Some(count), _) if count >= 0.0 => Ok(Amount::Count(count)),
        (_, Some(percent)) if (0.0..=100.0).contains(&percent) => Ok(Amount::Percent(percent)),
        _ => Err(Fault::new(
            format!("{written} is not an amount"),
            "write a number of 0 or more, or a share such as \"25%\"",
        )),
    }
}
