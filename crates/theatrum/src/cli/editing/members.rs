//! The members that a unit's template makes, which the text does not list.

use theatrum_core::value::{self, Table, json};
use theatrum_core::{Fault, Object, ObjectKind, Relation, WorldView};
use theatrum_data::script::{Draft, position_at};
use theatrum_geo::LatLon;

use super::poses::Pose;
use super::script;
use crate::Simulation;

/// The unit whose template made an object.
pub(super) fn maker<'a>(object: Object<'_>, world: &'a WorldView) -> Option<Object<'a>> {
    let unit = world.get(object.parent(Relation::Echelon)?)?;
    let number: u32 = object.name().strip_prefix(unit.name())?.strip_prefix('-')?.parse().ok()?;
    let count: u32 = unit.identity().definition().members().iter().map(|member| member.count).sum();
    (1..=count).contains(&number).then_some(unit)
}

/// An object, and then all that its template made, at every level.
pub(super) fn with_made<'a>(object: Object<'a>, world: &'a WorldView) -> Vec<Object<'a>> {
    let (mut all, mut done) = (vec![object], 0);
    while let Some(unit) = all.get(done) {
        let members = world.children(unit.handle(), Relation::Echelon);
        all.extend(members.filter(|member| maker(*member, world).is_some()));
        done += 1;
    }
    all
}

/// The text with one more level of members written out, on the way down to this one.
pub(super) fn write_out(member: Object<'_>, start: &Simulation) -> Result<String, Fault> {
    let mut above = std::iter::successors(maker(member, start), |unit| maker(*unit, start));
    let (unit, listing) = above
        .find_map(|unit| Some((unit, script(start).listing(unit.handle())?)))
        .ok_or_else(|| super::edits::not_listed(member))?;
    let mut draft = Draft::of(script(start));
    value::merge(draft.keys(listing)?, &table(json!({ "set": { "members": [] } })));

    let kinds = unit.identity().definition().members().iter();
    let kinds = kinds.flat_map(|kind| std::iter::repeat_n(kind, kind.count as usize));
    for (kind, number) in kinds.zip(1..) {
        let Some(made) = super::named(start, &format!("{}-{number}", unit.name())) else {
            continue;
        };
        let (Pose { at, .. }, speed) = (Pose::of(made, start), unit.kinematics().speed());
        let hundredths = |number: f64| Some((number * 100.0).round() / 100.0).filter(|n| *n != 0.0);
        let keys = json!({
            "name": draft.literal(made.name())?,
            "type": kind.definition,
            "force": made.force(),
            "parent": draft.literal(unit.name())?,
            "at": position_at(at.lat_lon(LatLon::default()), at.height()),
            "heading": hundredths(unit.kinematics().attitude().heading),
            "speed": hundredths(speed),
            "set": (!kind.set.is_empty()).then_some(&kind.set),
        });
        draft.add(if made.kind() == ObjectKind::Unit { "unit" } else { "entity" }, table(keys))?;
    }
    Ok(draft.finish())
}

/// The text with a name for each object that had none, if any had none. Such a one is numbered by
/// its place among all objects, so a run would lose track of it when another is added or deleted.
pub(super) fn name_the_nameless(start: &Simulation) -> Result<Option<String>, Fault> {
    let listings = script(start).listings.iter();
    let nameless: Vec<_> = listings.filter(|one| !one.is_named && one.list != "trigger").collect();
    let mut draft = Draft::of(script(start));
    for listing in &nameless {
        let name = json!({ "name": start.name_of(listing.handle) });
        value::merge(draft.keys(**listing)?, &table(name));
    }
    Ok((!nameless.is_empty()).then(|| draft.finish()))
}

pub(super) fn table(object: theatrum_core::Value) -> Table {
    match object {
        theatrum_core::Value::Object(table) => table,
        _ => unreachable!("it is written in braces"),
    }
}
