//! The order in which a scenario's objects are created: as listed, but each after what it is placed on.

use std::collections::BTreeMap;

use theatrum_core::Fault;
use theatrum_core::value::{self, Value};

/// The keys by which an object names one that it takes its place from.
const REFERENCES: [&str; 3] = ["at", "attached_to", "embarked_on"];

pub(super) fn text<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    value::entry(object.as_object()?, key)?.as_str()
}

/// Gives the objects' places in the list. An object that names itself through others is the fault.
pub(super) fn creation_order(objects: &[&Value]) -> Result<Vec<usize>, (usize, Fault)> {
    let named = objects
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, object)| Some((text(object, "name")?.to_lowercase(), index)));
    let by_name: BTreeMap<String, usize> = named.collect();
    let (mut order, mut is_placed, mut is_waiting) =
        (Vec::new(), vec![false; objects.len()], vec![false; objects.len()]);
    for first in 0..objects.len() {
        let mut waiting = vec![first];
        while let Some(&index) = waiting.last().filter(|index| !is_placed[**index]) {
            is_waiting[index] = true;
            let needed =
                |key| Some((key, *by_name.get(&text(objects[index], key)?.to_lowercase())?));
            match REFERENCES.into_iter().filter_map(needed).find(|(_, other)| !is_placed[*other]) {
                Some((key, other)) if is_waiting[other] => {
                    let cause = format!(
                        "{:?} leads back to this object, which makes a cycle",
                        text(objects[index], key).unwrap_or_default()
                    );
                    return Err((index, Fault::new(cause, "remove one of the links").under(key)));
                }
                Some((_, other)) => waiting.push(other),
                None => {
                    is_placed[index] = true;
                    order.extend(waiting.pop());
                }
            }
        }
    }
    Ok(order)
}
