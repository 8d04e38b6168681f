//! Triggers, which are hidden objects with a plan of one `when`, and what plans promise for later.

use theatrum_core::value::{self, Table, Value, json, same_key};
use theatrum_core::{Fault, Handle, PathStep, World};

use super::order::text;

pub(super) fn arm(written: &Table, trigger: Handle, world: &mut World) -> Result<(), Fault> {
    let required = |key: &str, example: &str| {
        value::entry(written, key)
            .ok_or_else(|| Fault::missing(key, format!("add {key} = {example}")))
    };
    let repeats = value::optional(written, "repeat")?.unwrap_or(false);
    let (condition, steps) =
        (required("when", "{ time = \"5 min\" }")?, required("steps", "[{ do = \"end\" }]")?);
    let plan = json!([{ "do": "when", "condition": condition, "steps": steps, "once": !repeats }]);
    world.set_plan(trigger, super::shorthand::expand_in_plan(plan)).map_err(|error| {
        let fault = error.fault();
        let mut path = fault.path().get(2..).unwrap_or_default().to_vec();
        path.iter_mut()
            .take(1)
            .filter(|key| **key == "condition".into())
            .for_each(|key| *key = PathStep::from("when"));
        fault.at(path)
    })
}

/// Announces the objects that an object's steps create, so that any plan may name them. Returns
/// whether a step ends the run.
pub(super) fn announce(written: &Table, world: &mut World) -> bool {
    let is_step = |name: &str| text(written, "do").is_some_and(|task| same_key(task, name));
    if let Some(name) = text(written, "name").filter(|_| is_step("create")) {
        world.expect(name);
    }
    let lists = written.iter().filter(|(key, _)| {
        ["plan", "steps", "then", "else"].iter().any(|known| same_key(known, key))
    });
    let steps =
        lists.filter_map(|(_, list)| list.as_array()).flatten().filter_map(Value::as_object);
    steps.filter(|step| announce(step, world)).count() > 0 || is_step("end")
}
