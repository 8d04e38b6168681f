//! Creating a scenario's objects, and giving them their plans.

use theatrum_core::value::{self, Table, Value, json};
use theatrum_core::{Fault, Handle, MAX_OBJECTS, Object, ObjectType, World};

use super::Scenario;
use crate::Diagnostics;

/// After this many faults, more would only scroll the first out of sight.
const MOST_FAULTS: usize = 20;

/// One of a scenario's lists of objects, such as `[[route]]`.
pub(super) struct List {
    pub key: &'static str,
    /// The type of all in the list, where they do not give their own.
    object_type: Option<ObjectType>,
    keys: &'static [&'static str],
}

const COMMON_KEYS: [&str; 4] = ["name", "force", "uuid", "publish"];

pub(super) const LISTS: [List; 4] = [
    List { key: "waypoint", object_type: Some(ObjectType::WAYPOINT), keys: &["at"] },
    List { key: "route", object_type: Some(ObjectType::ROUTE), keys: &["points"] },
    List {
        key: "area",
        object_type: Some(ObjectType::AREA),
        keys: &["points", "holes", "surface"],
    },
    List {
        key: "entity",
        object_type: None,
        keys: &["type", "at", "heading", "speed", "plan", "set"],
    },
];

impl Scenario {
    pub(super) fn create_objects(
        &self,
        world: &mut World,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<(), Diagnostics> {
        let mut lists = Vec::new();
        for list in &LISTS {
            lists.push((
                list,
                self.members(list)
                    .map_err(|fault| self.document.diagnose([fault.under(list.key)]))?,
            ));
        }
        let total = lists.iter().map(|(_, members)| members.len()).sum();
        if total > MAX_OBJECTS {
            return Err(self.document.diagnose([theatrum_core::Error::TooManyObjects.fault()]));
        }

        let (mut faults, mut plans) = (Vec::new(), Vec::new());
        let members = lists.iter().flat_map(|(list, members)| {
            members.iter().enumerate().map(move |member| (list, member))
        });
        for (done, (list, (index, written))) in members.enumerate() {
            match list.create(written, world) {
                Ok(handle) => plans.extend(
                    written
                        .as_object()
                        .and_then(|table| value::entry(table, "plan"))
                        .map(|plan| (index, handle, plan)),
                ),
                Err(fault) => faults.push(fault.under(index).under(list.key)),
            }
            if faults.len() == MOST_FAULTS {
                break;
            }
            progress(done + 1, total);
        }
        // Plans come last, since one may name an object that is listed after its own.
        if faults.is_empty() {
            let give = |(index, handle, plan): (usize, Handle, &Value)| {
                world
                    .set_plan(handle, plan.clone())
                    .err()
                    .map(|error| error.fault().under(index).under("entity"))
            };
            faults.extend(plans.into_iter().filter_map(give).take(MOST_FAULTS));
        }
        if faults.is_empty() { Ok(()) } else { Err(self.document.diagnose(faults)) }
    }

    fn members(&self, list: &List) -> Result<&[Value], Fault> {
        let mut spellings = self.table.iter().filter(|(key, _)| value::same_key(key, list.key));
        match (spellings.next(), spellings.next()) {
            (None, _) => Ok(&[]),
            (Some((one, _)), Some((other, _))) => Err(Fault::new(
                format!("this list is spelled both {one:?} and {other:?}"),
                format!("write [[{}]] each time", list.key),
            )),
            (Some((_, Value::Array(members))), None) => Ok(members),
            _ => Err(Fault::new(
                format!("{} is a list", list.key),
                format!("start each with [[{}]], in double brackets", list.key),
            )),
        }
    }
}

impl List {
    fn create(&self, written: &Value, world: &mut World) -> Result<Handle, Fault> {
        let Value::Object(written) = written else {
            return Err(Fault::new(
                "this is not a table",
                format!("start each with [[{}]], and give its keys below", self.key),
            ));
        };
        value::check_keys(written, COMMON_KEYS.iter().chain(self.keys).copied())
            .map_err(point_into_position)?;
        world.check_name_is_free(written)?;
        let own = written
            .iter()
            .filter(|(key, _)| !value::same_key(key, "plan") && !value::same_key(key, "surface"));
        let implied =
            self.object_type.map(|object_type| ("type".to_owned(), object_type.to_string().into()));
        let mut request: Table =
            own.map(|(key, value)| (key.clone(), value.clone())).chain(implied).collect();
        let named_place = value::entry(written, "at")
            .and_then(Value::as_str)
            .and_then(|name| world.by_name(name));
        if let Some(position) = named_place.map(Object::position) {
            value::take(&mut request, "at");
            request
                .insert("at".into(), json!({ "x": position.x, "y": position.y, "z": position.z }));
        }
        let request = request.into();
        world.create(value::read(&request)?).map_err(|error| error.fault())
    }
}

fn point_into_position(fault: Fault) -> Fault {
    let in_position = |key: &&str| {
        ["lat", "lon", "alt", "agl", "altitude"].iter().any(|known| value::same_key(known, key))
    };
    match fault.unknown_key().filter(in_position) {
        Some(_) => fault.with_remedy(
            "put it in the position: at = { lat = 43.67, lon = 7.2, alt = \"3000 ft\" }",
        ),
        None => fault,
    }
}
