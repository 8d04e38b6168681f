//! `--set KEY=VALUE`: changing a scenario without editing its file.

use theatrum_core::value::{self, MAX_DEPTH, Table, Value, json, same_key};
use theatrum_core::{Fault, PathStep, nearest};

use crate::document::parse_value;

/// Keys whose values are text even where they look like numbers.
const TEXTS: [&str; 8] =
    ["name", "description", "designation", "symbol", "parent", "owner", "route", "feature"];

/// How many names of a list are searched for one that is like a mistyped one.
const MOST_COMPARED: usize = 20_000;

/// Makes one change, and returns the places that it set.
pub(super) fn apply(change: &str, scenario: &mut Table) -> Result<Vec<Vec<PathStep>>, Fault> {
    let (mut steps, written) = split(change)?;
    let parameters = value::entry(scenario, "parameters").and_then(Value::as_object);
    let parameters: Vec<&str> =
        parameters.iter().flat_map(|table| table.keys()).map(String::as_str).collect();
    let is_among = |keys: &[&str], key: &str| keys.iter().any(|known| same_key(known, key));
    let known: Vec<&str> = super::top_keys().filter(|key| *key != "format").collect();
    match &steps[..] {
        [first, ..]
            if is_among(&parameters, first) && (steps.len() == 1 || !is_among(&known, first)) =>
        {
            steps.insert(0, "parameters".into());
        }
        [first, name, ..] if same_key(first, "parameters") && !is_among(&parameters, name) => {
            return Err(Fault::unknown("parameter", name, parameters));
        }
        [first, ..] if !is_among(&known, first) => {
            return Err(Fault::unknown("key", first, parameters.into_iter().chain(known)));
        }
        _ => {}
    }
    let is_text = steps.last().is_some_and(|key| is_among(&TEXTS, key));
    let value = match parse_value(written.trim()) {
        Some(Ok(text @ Value::String(_))) => text,
        Some(typed) if !is_text => typed?,
        _ => written.trim().into(),
    };
    let mut root = Value::Object(std::mem::take(scenario));
    let mut places = Vec::new();
    let outcome = set(&mut root, &steps, &value, &mut Vec::new(), &mut places);
    if let Value::Object(table) = root {
        *scenario = table;
    }
    outcome.map(|()| places).map_err(|fault| point_to_other_list(fault, &steps, scenario))
}

/// An object is often looked for in the wrong list, such as a unit among the entities.
fn point_to_other_list(fault: Fault, steps: &[String], scenario: &Table) -> Fault {
    let [list, name, rest @ ..] = steps else { return fault };
    let names_in = |list: &str| {
        let items = value::entry(scenario, list).and_then(Value::as_array).into_iter().flatten();
        items.filter_map(|item| super::order::text(item.as_object()?, "name"))
    };
    let is_it = |other: &&str| other.to_lowercase() == name.to_lowercase();
    if !super::list_keys().any(|known| same_key(known, list))
        || fault.unknown_name().as_ref() != Some(name)
        || names_in(list).any(|own| is_it(&own))
    {
        return fault;
    }
    let others = || super::list_keys().filter(|other| !same_key(other, list));
    let same = others().find_map(|other| Some((other, names_in(other).find(is_it)?)));
    let like = || {
        let like = |other| Some((other, nearest(name, names_in(other).take(MOST_COMPARED))?));
        if fault.remedy().starts_with("did you mean") { None } else { others().find_map(like) }
    };
    let Some((other, name)) = same.or_else(like) else { return fault };
    let quoted = |step: &str| {
        let is_bare = step.chars().all(|letter| letter.is_alphanumeric() || "-_*".contains(letter));
        if is_bare { format!(".{step}") } else { format!(".{step:?}") }
    };
    let steps = std::iter::once(name).chain(rest.iter().map(String::as_str));
    let key: String = steps.map(quoted).collect();
    fault.with_remedy(format!("did you mean {other}{key}?"))
}

/// Makes a change in a scenario's table that has this `key`, and tells whether it was one for that.
pub fn change_table(change: &str, key: &str, table: &mut Table) -> Result<bool, Fault> {
    if !split(change)?.0.first().is_some_and(|first| same_key(first, key)) {
        return Ok(false);
    }
    let mut scenario = Table::from_iter([(key.to_owned(), table.clone().into())]);
    apply(change, &mut scenario)?;
    *table = value::optional(&scenario, key)?.unwrap_or_default();
    Ok(true)
}

/// The key's steps, and the value's text. A step is bare, in quotes or in square brackets.
fn split(change: &str) -> Result<(Vec<String>, &str), Fault> {
    let malformed = || {
        let remedy = "write KEY=VALUE, such as seed=2 or 'entity.\"Truck 1\".speed=10'";
        Fault::new("this is not a key and a value", remedy)
    };
    let (mut steps, mut rest) = (Vec::new(), change.trim_start());
    while steps.len() < MAX_DEPTH {
        let (step, after) = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => rest[1..].split_once(quote).ok_or_else(malformed)?,
            _ => rest.split_at(rest.find(['.', '=', '[', ']']).ok_or_else(malformed)?),
        };
        steps.push(
            Some(step.trim()).filter(|step| !step.is_empty()).ok_or_else(malformed)?.to_owned(),
        );
        let after = after.trim_start_matches([' ', ']']);
        if let Some(value) = after.strip_prefix('=') {
            return Ok((steps, value));
        }
        rest = after.strip_prefix(['.', '[']).ok_or_else(malformed)?.trim_start();
    }
    Err(value::too_deep())
}

fn set(
    target: &mut Value,
    steps: &[String],
    value: &Value,
    place: &mut Vec<PathStep>,
    places: &mut Vec<Vec<PathStep>>,
) -> Result<(), Fault> {
    let Some((step, rest)) = steps.split_first() else {
        *target = value.clone();
        places.push(place.clone());
        return Ok(());
    };
    let under =
        |key: &str| matches!(place.last(), Some(PathStep::Key(last)) if same_key(last, key));
    match &*target {
        // A position in words takes a height as a table.
        Value::String(text) if under("at") && ["alt", "agl"].contains(&&*step.to_lowercase()) => {
            *target = json!({ "at": text });
        }
        Value::Object(table) if under("set") => *target = value::nest_dotted_keys(table)?.into(),
        _ => {}
    }
    let members: Vec<(PathStep, &mut Value)> = match target {
        Value::Object(table) => {
            let key = table.keys().find(|key| same_key(key, step)).unwrap_or(step).clone();
            let is_list = same_key(&key, "plan")
                || (place.is_empty() && super::list_keys().any(|list| same_key(list, &key)));
            vec![(
                key.as_str().into(),
                table.entry(key).or_insert(if is_list { json!([]) } else { json!({}) }),
            )]
        }
        Value::Array(items) => {
            let chosen = choose(items, step)?;
            let items = items.iter_mut().enumerate().filter(|(index, _)| chosen.contains(index));
            items.map(|(index, item)| (index.into(), item)).collect()
        }
        other => {
            return Err(Fault::new(format!("{other} has no part {step:?}"), "set the whole value"));
        }
    };
    for (step, member) in members {
        place.push(step);
        set(member, rest, value, place, places)?;
        place.pop();
    }
    Ok(())
}

/// The members of a list that a step means: by name, by number from 0, or all for `*`.
fn choose(items: &[Value], step: &str) -> Result<std::ops::Range<usize>, Fault> {
    let names = || items.iter().map(|item| super::order::text(item.as_object()?, "name"));
    let named = names().position(|name| name == Some(step)).or_else(|| {
        names().position(|name| name.is_some_and(|name| name.to_lowercase() == step.to_lowercase()))
    });
    match (named, step.parse::<usize>()) {
        (Some(index), _) => Ok(index..index + 1),
        (None, Ok(index)) if index < items.len() => Ok(index..index + 1),
        (None, Ok(index)) => {
            let cause =
                format!("this list has {} members, so none has the number {index}", items.len());
            Err(Fault::new(cause, "count from 0"))
        }
        _ if step == "*" && !items.is_empty() => Ok(0..items.len()),
        _ => Err(Fault::unknown("name", step, names().flatten().take(MOST_COMPARED))),
    }
}
