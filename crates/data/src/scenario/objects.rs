//! Creating a scenario's objects, and giving them their plans.

use std::collections::BTreeMap;

use theatrum_core::value::{self, Table, Value, json};
use theatrum_core::{Fault, Handle, Link, MAX_OBJECTS, Object, World};
use theatrum_geo::{DVec3, LatLon, Position};

use super::Scenario;
use super::order::{creation_order, text};
use crate::Diagnostics;

/// After this many faults, more would only scroll the first out of sight.
const MOST_FAULTS: usize = 20;

/// One of a scenario's lists of objects, such as `[[route]]`.
pub(super) struct List {
    pub key: &'static str,
    /// The type of those that do not give their own.
    usual_type: Option<&'static str>,
    keys: &'static [&'static str],
}

const COMMON_KEYS: [&str; 7] =
    ["name", "force", "uuid", "publish", "set", "owner", "outlives_owner"];

pub(super) const LISTS: [List; 5] = [
    List { key: "waypoint", usual_type: Some("sim:graphics.waypoint"), keys: &["at"] },
    List { key: "route", usual_type: Some("sim:graphics.route"), keys: &["points"] },
    List {
        key: "area",
        usual_type: Some("sim:graphics.area"),
        keys: &["points", "holes", "surface"],
    },
    List {
        key: "unit",
        usual_type: Some("sim:units.generic"),
        keys: &["type", "at", "heading", "speed", "plan", "parent", "designation", "symbol"],
    },
    List {
        key: "entity",
        usual_type: None,
        keys: &[
            "type",
            "at",
            "heading",
            "speed",
            "plan",
            "parent",
            "designation",
            "attached_to",
            "embarked_on",
            "offset",
        ],
    },
];

/// One table of one of the lists.
struct Listed<'a> {
    list: &'static List,
    index: usize,
    written: &'a Value,
}

impl Scenario {
    pub(super) fn create_objects(
        &self,
        world: &mut World,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<(), Diagnostics> {
        let refuse = |fault| self.document.diagnose([fault]);
        let mut listed = Vec::new();
        for list in &LISTS {
            let members = self.members(list).map_err(|fault| refuse(fault.under(list.key)))?;
            listed.extend(members.iter().enumerate().map(|(index, written)| Listed {
                list,
                index,
                written,
            }));
        }
        if listed.len() > MAX_OBJECTS {
            return Err(refuse(theatrum_core::Error::TooManyObjects.fault()));
        }
        let tables: Vec<&Value> = listed.iter().map(|object| object.written).collect();
        let order =
            creation_order(&tables).map_err(|(index, fault)| refuse(listed[index].blame(fault)))?;
        let middles = unit_middles(&tables, world.surface().centre());

        let (mut faults, mut created) = (Vec::new(), Vec::new());
        for (done, place) in order.into_iter().enumerate() {
            let object = &listed[place];
            match object.create(&middles, world) {
                Ok(handle) => created.push((place, handle)),
                Err(fault) => faults.push(object.blame(fault)),
            }
            if faults.len() == MOST_FAULTS {
                break;
            }
            progress(done + 1, listed.len());
        }
        if faults.is_empty() {
            created.sort_by_key(|(place, _)| *place);
            let complete = |(place, handle): (usize, Handle)| {
                listed[place].complete(handle, world).err().map(|fault| listed[place].blame(fault))
            };
            faults.extend(created.into_iter().filter_map(complete).take(MOST_FAULTS));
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

/// For each unit's name in lower case, the sum of the normals of all places below it.
fn unit_middles(objects: &[&Value], centre: LatLon) -> BTreeMap<String, DVec3> {
    let parent_of = |object: &Value| Some(text(object, "parent")?.to_lowercase());
    let named = objects
        .iter()
        .filter_map(|object| Some((text(object, "name")?.to_lowercase(), parent_of(object)?)));
    let parents: BTreeMap<String, String> = named.collect();
    let mut sums: BTreeMap<String, DVec3> = BTreeMap::new();
    for (object, unit) in
        objects.iter().filter_map(|object| Some((object.as_object()?, parent_of(object)?)))
    {
        let Ok(Some(at)) = value::optional::<Position>(object, "at") else { continue };
        // A cycle is refused later, when the links are made.
        for above in
            std::iter::successors(Some(&unit), |unit| parents.get(*unit)).take(value::MAX_DEPTH)
        {
            *sums.entry(above.clone()).or_default() += at.lat_lon(centre).normal();
        }
    }
    sums
}

impl Listed<'_> {
    fn blame(&self, fault: Fault) -> Fault {
        fault.under(self.index).under(self.list.key)
    }

    /// What waits until all objects exist: a plan or a link may name any, and members are numbered as listed.
    fn complete(&self, handle: Handle, world: &mut World) -> Result<(), Fault> {
        let Value::Object(written) = self.written else { return Ok(()) };
        let outlives = value::optional(written, "outlives_owner")?.unwrap_or(false);
        let owner = value::optional::<&str>(written, "owner")?.map(Link::owned_by);
        let owner = owner.map(|link| if outlives { link.outliving_owner() } else { link });
        let unit = value::optional::<&str>(written, "parent")?.map(Link::member_of);
        for (key, link) in [("owner", owner), ("parent", unit)] {
            let refusal = |fault: Fault| Fault::new(fault.cause(), fault.remedy()).under(key);
            link.map_or(Ok(()), |link| world.link(handle, link))
                .map_err(|error| refusal(error.fault()))?;
        }
        value::entry(written, "plan")
            .map_or(Ok(()), |plan| Ok(world.set_plan(handle, plan.clone())?))
    }

    fn create(
        &self,
        middles: &BTreeMap<String, DVec3>,
        world: &mut World,
    ) -> Result<Handle, Fault> {
        let Value::Object(written) = self.written else {
            let remedy = format!("start each with [[{}]], and give its keys below", self.list.key);
            return Err(Fault::new("this is not a table", remedy));
        };
        value::check_keys(written, COMMON_KEYS.iter().chain(self.list.keys).copied())
            .map_err(point_into_position)?;
        world.check_name_is_free(written)?;
        let is_the_worlds = |key: &str| {
            !["plan", "parent", "owner", "outlives_owner", "surface", "symbol"]
                .iter()
                .any(|other| value::same_key(key, other))
        };
        let mut request: Table = written
            .iter()
            .filter(|(key, _)| is_the_worlds(key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        let mut lay_over = |changes: Value| {
            changes.as_object().into_iter().for_each(|changes| value::merge(&mut request, changes))
        };

        if let Some(usual) =
            self.list.usual_type.filter(|_| value::entry(written, "type").is_none())
        {
            lay_over(json!({ "type": usual }));
        }
        if let Some(symbol) = value::entry(written, "symbol") {
            lay_over(json!({ "set": { "symbol": symbol } }));
        }
        if let Some(place) =
            text(self.written, "at").and_then(|name| world.by_name(name)).map(Object::position)
        {
            lay_over(json!({ "at": { "x": place.x, "y": place.y, "z": place.z } }));
        } else if self.list.key == "unit" && value::entry(written, "at").is_none() {
            let sum = text(self.written, "name")
                .and_then(|name| middles.get(&name.to_lowercase())?.try_normalize());
            let middle = sum.map_or(world.surface().centre(), LatLon::from_normal);
            lay_over(json!({ "at": { "lat": middle.lat, "lon": middle.lon } }));
        }
        Ok(world.create(value::read(&request.into())?)?)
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
