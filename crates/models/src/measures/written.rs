//! Measures as people write them.

use schemars::JsonSchema;
use serde::Deserialize;
use theatrum_core::value::{self, Table};
use theatrum_core::{Fault, Force, Value, WorldView};

use super::{Filter, MOTIONS, Measure, Measures, Party, Source, number_of};
use crate::planning::{Condition, Context, WrittenCondition};

/// Each kind of measure, and the keys that go with it.
const KINDS: [(&str, &[&str]); 7] = [
    ("count", &["who", "other", "task"]),
    ("first", &["who", "other", "task"]),
    ("when", &[]),
    ("holds", &["take"]),
    ("survivors", &["take"]),
    ("distance", &["take"]),
    ("value", &["who", "take"]),
];

/// The built-in events, which a mistyped one is likely to be near.
const EVENTS: &str = "created removed refused embarked disembarked fired detonated collided comment \
    signal ended warning damaged destroyed crashed task-started task-completed task-failed \
    task-suspended task-resumed released taken-over handed-back prompt lead-passed detected lost \
    exhausted resupplied touched separated goal-reached";

/// One number for a whole run.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Measure")]
pub(crate) struct Written {
    /// How many events of this kind there are, such as "destroyed".
    count: Option<String>,
    /// The time of the first event of this kind.
    first: Option<String>,
    /// The time at which this condition first holds.
    #[schemars(with = "Option<WrittenCondition>")]
    when: Option<Value>,
    /// 1 if this condition holds, and else 0.
    #[schemars(with = "Option<WrittenCondition>")]
    holds: Option<Value>,
    /// How many entities of this force or unit are not destroyed.
    survivors: Option<String>,
    /// The metres between these two objects.
    distance: Option<[String; 2]>,
    /// "time", or of `who`: "speed", "alt" and their like, or a path such as "resources.fuel.amount".
    value: Option<String>,
    /// Whose events or value: an object, a unit's entities, or for events a force.
    who: Option<String>,
    /// Likewise, the other object of the events.
    other: Option<String>,
    /// The task of the events.
    task: Option<String>,
    /// Which of its samples counts.
    take: Take,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Take {
    #[default]
    End,
    Min,
    Max,
    Mean,
}

impl Measures {
    /// Reads a table of them by name, once the world has its objects.
    pub fn read(table: &Table, world: &WorldView) -> Result<Self, Fault> {
        let read = |(name, written): (&String, &Value)| {
            let (source, take) =
                read(written, world).map_err(|fault| fault.under(name.as_str()))?;
            Ok(Measure { name: name.clone(), source, take, taken: None, samples: 0 })
        };
        Ok(Self { all: table.iter().map(read).collect::<Result<_, Fault>>()?, next_sample: 0 })
    }

    /// Warnings of events that are not built in. A behaviour may report any, so they are no faults.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        self.all.iter().filter_map(|Measure { name, source, .. }| {
            let (Source::Count(Filter { event, .. }) | Source::First(Filter { event, .. })) =
                source
            else {
                return None;
            };
            let meant =
                theatrum_core::nearest(event, EVENTS.split(' ')).filter(|meant| meant != event)?;
            Some(format!(
                "the measure {name:?} waits for the event {event:?}; did you mean {meant:?}?"
            ))
        })
    }
}

fn read(written: &Value, world: &WorldView) -> Result<(Source, Take), Fault> {
    let (keys, table): (Written, Table) = (value::read(written)?, value::read(written)?);
    let Some((kind, others)) = KINDS.iter().find(|(kind, _)| value::entry(&table, kind).is_some())
    else {
        let remedy = format!("add one of {}", KINDS.map(|(kind, _)| kind).join(", "));
        return Err(Fault::new("this measures nothing", remedy));
    };
    let belongs =
        |key: &&String| others.iter().chain([kind]).any(|known| value::same_key(known, key));
    if let Some(key) = table.keys().find(|key| !belongs(key)) {
        let cause = format!("`{key}` does not go with `{kind}`");
        return Err(Fault::new(cause, "remove it").under(key.as_str()));
    }

    let context = Context { world, doer: None };
    let named = |name: &str| context.find(name).map(|_| name.into());
    let party = |name: &str| match value::read::<Force>(&name.into()) {
        Ok(force) if world.by_name(name).is_none() => Ok(Party::Force(force)),
        _ => named(name).map(Party::Named),
    };
    let qualifier = |key: &'static str, name: &Option<String>| {
        name.as_deref().map(party).transpose().map_err(|fault| fault.under(key))
    };
    let (who, other) = (qualifier("who", &keys.who)?, qualifier("other", &keys.other)?);
    let task = keys.task.as_ref().map(|task| task.trim().to_lowercase());
    let tasks = || crate::tasks::names(world).chain(["keep-station"]);
    if let Some(task) = task.as_deref().filter(|task| !tasks().any(|known| known == *task)) {
        return Err(Fault::unknown("task", task, tasks()).under("task"));
    }
    let filter =
        |event: &str| Filter { event: event.trim().to_lowercase(), who: who.clone(), other, task };
    let condition = |written: &Value| {
        let condition = Condition::read(written, context)?;
        let lone =
            || Fault::new("this is about no object", "say whom it is about, with who = \"…\"");
        (!condition.is_about_its_own()).then_some(condition).ok_or_else(lone)
    };
    let source = match &keys {
        Written { count: Some(event), .. } => Ok(Source::Count(filter(event))),
        Written { first: Some(event), .. } => Ok(Source::First(filter(event))),
        Written { when: Some(written), .. } => condition(written).map(Source::When),
        Written { holds: Some(written), .. } => condition(written).map(Source::Holds),
        Written { survivors: Some(name), .. } => party(name).map(Source::Survivors),
        Written { distance: Some([from, to]), .. } => {
            named(from).and_then(|from| Ok(Source::Distance([from, named(to)?])))
        }
        Written { value: Some(path), .. } => value_of(who.as_ref(), path, world),
        _ => Err(Fault::new("this has no value", "give it one")),
    };
    Ok((source.map_err(|fault| fault.under(*kind))?, keys.take))
}

fn value_of(who: Option<&Party>, path: &str, world: &WorldView) -> Result<Source, Fault> {
    let steps: Vec<String> = path.split('.').map(|step| step.trim().to_lowercase()).collect();
    let name = match who {
        None if steps == ["time"] => return Ok(Source::Clock),
        Some(Party::Named(name)) => name,
        _ => return Err(Fault::new("this is about no one object", "name one, with who = \"…\"")),
    };
    // One that is created later cannot be checked.
    if let Some(object) =
        world.lookup(name).filter(|object| number_of(*object, &steps, world).is_none())
    {
        let mut known: Vec<String> = MOTIONS.map(str::to_owned).into();
        object.components().for_each(|(name, _, value)| list_numbers(name, &value, &mut known));
        return Err(Fault::unknown("value", path, known));
    }
    Ok(Source::Value(name.clone(), steps))
}

fn list_numbers(path: &str, value: &Value, paths: &mut Vec<String>) {
    match value {
        Value::Number(_) | Value::Bool(_) => paths.push(path.to_owned()),
        Value::Object(table) => table
            .iter()
            .for_each(|(key, inner)| list_numbers(&format!("{path}.{key}"), inner, paths)),
        _ => {}
    }
}
