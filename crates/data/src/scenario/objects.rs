//! Creating a scenario's objects, and giving them their plans.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::value::{self, Sieve, Table, Value, json};
use theatrum_core::{Catalog, Fault, Handle, Link, MAX_OBJECTS, Member, Object, PathStep, World};
use theatrum_geo::{DVec3, LatLon, Position};

use super::lists::List;
use super::order::{creation_order, text};
use super::{LISTS, Scenario, shorthand, triggers};
use crate::Report;
use crate::document::{sift, tables_under, within};
use crate::report::MOST_FAULTS;
use crate::script::Listing;

/// Takes the place of a faulty type, so that the object's name and plan can still be checked.
const STAND_IN_TYPE: &str = "sim:base.mover";
/// The keys that wait until all objects exist: a plan or a link may name any, and members are
/// numbered as listed.
const LATER_KEYS: [&str; 7] =
    ["plan", "parent", "owner", "outlives_owner", "when", "steps", "repeat"];
/// The keys that have been dealt with before.
const OWN_KEYS: [&str; 3] = ["surface", "file", "feature"];

/// One table of one of the lists.
struct Listed<'a> {
    list: &'static List,
    index: usize,
    written: &'a Table,
}

impl Scenario {
    /// Creates the objects, and calls `progress` with how many are done and of how many. `faulty`
    /// names definitions that have been blamed already.
    pub fn populate(
        &mut self,
        world: &mut World,
        faulty: &BTreeSet<String>,
        report: &mut Report,
        progress: impl FnMut(usize, usize),
    ) {
        // Aircraft start trimmed for it.
        self.create_wind(world);
        self.create_chosen(world, faulty, report, progress, |_, _| true);
    }

    /// Creates only these objects, in a world that is under way.
    pub fn create_again(&mut self, listings: &[Listing], world: &mut World, report: &mut Report) {
        let chosen: BTreeSet<_> = listings.iter().map(|one| (one.list, one.index)).collect();
        let is_chosen = |list, index| chosen.contains(&(list, index));
        self.create_chosen(world, &BTreeSet::new(), report, |_, _| {}, is_chosen);
    }

    /// Gives an object of a world that is under way the plan that is listed, or else an empty one.
    pub fn plan_again(
        &self,
        listing: Listing,
        object: Handle,
        world: &mut World,
    ) -> Result<(), Fault> {
        let list = value::entry(&self.document.table, listing.list);
        let written = list.and_then(|list| list.get(listing.index)?.as_object());
        written.into_iter().for_each(|written| _ = triggers::announce(written, world));
        let plan = written.and_then(|written| value::entry(written, "plan")).cloned();
        Ok(world.set_plan(object, shorthand::expand_in_plan(plan.unwrap_or(json!([]))))?)
    }

    fn create_chosen(
        &mut self,
        world: &mut World,
        faulty: &BTreeSet<String>,
        report: &mut Report,
        mut progress: impl FnMut(usize, usize),
        is_chosen: impl Fn(&'static str, usize) -> bool,
    ) {
        let (table, faults) = (&self.document.table, &mut self.faults);
        let mut listed = Vec::new();
        for list in &LISTS {
            let members = tables_under((table, &[]), list.key, faults).into_iter();
            let members = members.filter(|(index, _)| is_chosen(list.key, *index));
            listed.extend(members.map(|(index, written)| Listed { list, index, written }));
        }
        if !fit_in(MAX_OBJECTS.saturating_sub(world.len()), &listed, world.catalog()) {
            return faults.push(theatrum_core::Error::TooManyObjects.fault());
        }
        let tables: Vec<&Table> = listed.iter().map(|object| object.written).collect();
        let order = creation_order(&tables, |index, fault| {
            faults.push(within(&listed[index].place(), fault))
        });
        let middles = unit_middles(&tables, world.surface().centre());

        let mut created = Vec::new();
        for (done, place) in order.into_iter().enumerate() {
            if faults.len() > MOST_FAULTS {
                return;
            }
            let handle = listed[place].create(&middles, faulty, world, faults);
            created.extend(handle.map(|handle| (place, handle)));
            progress(done + 1, listed.len());
        }
        created.sort_by_key(|(place, _)| *place);
        self.listings = created.iter().map(|&(place, made)| listed[place].listing(made)).collect();
        self.settings.may_end =
            tables.iter().filter(|written| triggers::announce(written, world)).count() > 0;
        // Plans come last, since what a unit can do depends on its members.
        for &(place, handle) in &created {
            if faults.len() <= MOST_FAULTS {
                listed[place].link(handle, world, faults);
            }
        }
        for &(place, handle) in &created {
            if faults.len() <= MOST_FAULTS {
                listed[place].instruct(handle, world, faults, self.is_open.then_some(&mut *report));
            }
        }
        if faults.is_empty() {
            self.warn_of_strays(world, report);
        }
    }
}

/// Whether there is room for these and all their members. Counting is far quicker than creating.
fn fit_in(room: usize, listed: &[Listed], catalog: &Catalog) -> bool {
    let mut by_type: BTreeMap<String, usize> = BTreeMap::new();
    let mut members_of = |&Listed { list, written, .. }: &Listed<'_>| {
        let Some(path) = text(written, "type").or(list.usual_type) else { return 0 };
        let set = value::entry(written, "set").and_then(Value::as_object);
        match (set.and_then(Member::listed_in), by_type.get(path)) {
            (Some(members), _) => catalog.members_of(path, Some(&members)),
            (None, Some(known)) => *known,
            (None, None) => {
                *by_type.entry(path.to_owned()).or_insert(catalog.members_of(path, None))
            }
        }
    };
    listed.iter().try_fold(room, |room, object| room.checked_sub(1 + members_of(object))).is_some()
}

/// For each unit's name in lower case, the sum of the normals of all places below it.
fn unit_middles(objects: &[&Table], centre: LatLon) -> BTreeMap<String, DVec3> {
    let parent_of = |object: &Table| Some(text(object, "parent")?.to_lowercase());
    let named = objects
        .iter()
        .filter_map(|object| Some((parent_of(object)?, text(object, "name")?.to_lowercase())));
    let parents: BTreeMap<String, String> = named.map(|(parent, name)| (name, parent)).collect();
    let mut sums: BTreeMap<String, DVec3> = BTreeMap::new();
    for (object, unit) in objects.iter().filter_map(|object| Some((object, parent_of(object)?))) {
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

/// An `at` and `points` that are sound.
pub(super) fn stand_in_places(near: LatLon) -> Table {
    let points = [0.0, 120.0, 240.0].map(|bearing| near.destination(bearing, 10.0));
    Table::from_iter([("at".into(), json!(near)), ("points".into(), json!(points))])
}

fn link(written: &Table, handle: Handle, world: &mut World) -> Result<(), Fault> {
    let outlives = value::optional(written, "outlives_owner")?.unwrap_or(false);
    let owner = value::optional::<&str>(written, "owner")?.map(Link::owned_by);
    let owner = owner.map(|link| if outlives { link.outlives_owner() } else { link });
    let unit = value::optional::<&str>(written, "parent")?.map(Link::member_of);
    for (key, link) in [("owner", owner), ("parent", unit)] {
        link.map_or(Ok(()), |link| world.link(handle, link))
            .map_err(|error| error.fault().at(vec![key.into()]))?;
    }
    Ok(())
}

impl Listed<'_> {
    fn place(&self) -> [PathStep; 2] {
        [self.list.key.into(), self.index.into()]
    }

    fn listing(&self, handle: Handle) -> Listing {
        let is_named = text(self.written, "name").is_some_and(|name| !name.is_empty());
        Listing { list: self.list.key, index: self.index, handle, is_named }
    }

    fn link(&self, handle: Handle, world: &mut World, faults: &mut Vec<Fault>) {
        sift(Sieve::default(), (self.written, &self.place()), faults, |written| {
            link(written, handle, world)
        });
    }

    /// With a report, an unknown name is warned of there, and awaited from the network.
    fn instruct(
        &self,
        handle: Handle,
        world: &mut World,
        faults: &mut Vec<Fault>,
        mut report: Option<&mut Report>,
    ) {
        let mut found = Vec::new();
        sift(Sieve::default(), (self.written, &self.place()), &mut found, |written| {
            loop {
                let outcome = match value::entry(written, "plan") {
                    _ if self.list.key == "trigger" => triggers::arm(written, handle, world),
                    plan => plan.map_or(Ok(()), |plan| {
                        Ok(world.set_plan(handle, shorthand::expand_in_plan(plan.clone()))?)
                    }),
                };
                let Err(fault) = &outcome else { break outcome };
                let stranger = fault.unknown_name().filter(|name| !world.awaits(name));
                let Some((name, report)) = stranger.zip(report.as_mut()) else { break outcome };
                let guess =
                    Some(fault.remedy()).filter(|remedy| remedy.starts_with("did you mean"));
                report.warnings.push(format!(
                "{name:?} is not in the scenario, so plans wait to hear of it from the network{}",
                guess.map(|guess| format!("; {guess}")).unwrap_or_default()
            ));
                world.await_name(&name);
            }
        });
        // Nothing is known of what an object with a faulty type can do or has.
        let path = world.get(handle).map(|object| object.identity().definition().path());
        let is_stand_in = path == Some(STAND_IN_TYPE) && text(self.written, "type") != path;
        let is_about_it = |fault: &Fault| {
            fault.cause().contains(" cannot do ") || fault.cause().starts_with("unknown resource")
        };
        faults.extend(found.into_iter().filter(|fault| !(is_stand_in && is_about_it(fault))));
    }

    /// Creates the object, or one that is as like it as its faults allow.
    fn create(
        &self,
        middles: &BTreeMap<String, DVec3>,
        faulty: &BTreeSet<String>,
        world: &mut World,
        faults: &mut Vec<Fault>,
    ) -> Option<Handle> {
        if let Ok(handle) = self.try_to_create(self.written, middles, faulty, world) {
            return Some(handle);
        }
        let mut stand_ins = stand_in_places(world.surface().centre());
        stand_ins.insert("type".into(), self.list.usual_type.unwrap_or(STAND_IN_TYPE).into());
        stand_ins.retain(|key, _| self.list.keys().any(|known| known == key));
        let sieve = Sieve::default().with_stand_ins(stand_ins);
        sift(sieve, (self.written, &self.place()), faults, |written| {
            self.try_to_create(written, middles, faulty, world)
        })
    }

    fn try_to_create(
        &self,
        written: &Table,
        middles: &BTreeMap<String, DVec3>,
        faulty: &BTreeSet<String>,
        world: &mut World,
    ) -> Result<Handle, Fault> {
        value::check_keys(written, self.list.keys()).map_err(point_into_position)?;
        world.check_name_is_free(written)?;
        let is_the_worlds = |key: &str| {
            !LATER_KEYS.iter().chain(&OWN_KEYS).any(|other| value::same_key(key, other))
        };
        let mut request: Table = written
            .iter()
            .filter(|(key, _)| is_the_worlds(key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        let path = text(written, "type");
        let is_faulty = !faulty.is_empty()
            && path.is_some_and(|path| faulty.contains(&path.trim().to_lowercase()));
        if is_faulty || path != text(self.written, "type") {
            // Its overrides were meant for another definition.
            value::take(&mut request, "set");
        }
        shorthand::expand(&mut request);
        let mut lay_over = |changes: Value| {
            changes.as_object().into_iter().for_each(|changes| value::merge(&mut request, changes))
        };

        if is_faulty || (self.list.usual_type.is_some() && value::entry(written, "type").is_none())
        {
            lay_over(json!({ "type": self.list.usual_type.unwrap_or(STAND_IN_TYPE) }));
        }
        if let Some(place) =
            text(written, "at").and_then(|name| world.by_name(name)).map(Object::position)
        {
            lay_over(json!({ "at": { "x": place.x, "y": place.y, "z": place.z } }));
        } else if ["unit", "trigger"].contains(&self.list.key)
            && value::entry(written, "at").is_none()
        {
            let sum = text(written, "name")
                .and_then(|name| middles.get(&name.to_lowercase())?.try_normalize());
            let middle = sum.map_or(world.surface().centre(), LatLon::from_normal);
            lay_over(json!({ "at": { "lat": middle.lat, "lon": middle.lon } }));
        }
        let created = value::read(&request.into()).and_then(|request| Ok(world.create(request)?));
        created.map_err(|fault| match (fault.path(), text(written, "at")) {
            ([PathStep::Key(key)], Some(name))
                if value::same_key(key, "at") && is_no_position(name) =>
            {
                world.find(name).err().map_or(fault, |unknown| unknown.under("at"))
            }
            _ => shorthand::blame(fault, written),
        })
    }
}

/// Whether text that is neither a position nor an object's name was more likely meant as a name.
fn is_no_position(text: &str) -> bool {
    text.matches(|letter: char| letter.is_ascii_digit()).count() < 2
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
