//! Turning objectives into static objects.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use theatrum_core::value::{self, Sieve, Table, json};
use theatrum_core::{
    Error, Fault, Handle, Link, MAX_OBJECTS, NewObject, ObjectKind, PathStep, World,
};

use super::layout::{Feature, Group, GroupFile, Objective, Place};
use crate::document::{Document, sift, tables_under, within};
use crate::{Archives, Report, Section};

/// A feature, and where it was written: in a group's own file, or else in the objective's.
#[derive(Clone)]
struct Written {
    feature: Feature,
    file: Option<String>,
    place: Vec<PathStep>,
}

struct GroupSource {
    document: Document,
    features: Vec<Written>,
    faults: Vec<Fault>,
}

/// Builds the objectives of a theater and of a scenario.
pub(crate) struct Statics<'a> {
    archives: &'a Archives,
    report: &'a mut Report,
    /// Definitions that have been blamed already.
    faulty: &'a BTreeSet<String>,
    groups: BTreeMap<String, GroupSource>,
}

impl<'a> Statics<'a> {
    pub fn new(
        archives: &'a Archives,
        faulty: &'a BTreeSet<String>,
        report: &'a mut Report,
    ) -> Self {
        Self { archives, report, faulty, groups: BTreeMap::new() }
    }

    /// Creates a document's objectives. `rename` may give each object another name.
    pub fn build(
        &mut self,
        (table, faults): (&Table, &mut Vec<Fault>),
        world: &mut World,
        rename: &dyn Fn(String) -> String,
    ) {
        // All are counted before any is created, so that too many are refused quickly.
        let (mut objectives, mut total) = (Vec::new(), world.len() as u64);
        for (index, table) in tables_under((table, &[]), "objective", faults) {
            let place = ["objective".into(), index.into()];
            let stand_ins =
                json!({ "name": format!("Objective {index}"), "at": world.surface().centre() });
            let objective: Option<Objective> = read((table, &place), stand_ins, faults);
            let groups = self.read_groups((table, &place), faults);
            let Some(objective) = objective else { continue };
            let copies = |(group, features): &(Group, Vec<Written>)| {
                let each = features.iter().map(|written| u64::from(written.feature.count.0));
                u64::from(group.count.0) * each.sum::<u64>()
            };
            total += 1 + groups.iter().map(copies).sum::<u64>();
            if total > MAX_OBJECTS as u64 {
                return faults.push(within(&place, Error::TooManyObjects.fault()));
            }
            objectives.push((place, objective, groups));
        }
        for (place, objective, groups) in objectives {
            match create_objective(&objective, rename(objective.name.clone()), world) {
                Ok(owner) => {
                    self.create_features((&objective, owner), &groups, faults, world, rename)
                }
                Err(fault) => faults.push(within(&place, fault)),
            }
        }
    }

    /// Reports the faults of the groups' own files.
    pub fn finish(self) {
        for source in self.groups.into_values() {
            self.report.add(source.document.diagnose(source.faults));
        }
    }

    fn read_groups(
        &mut self,
        objective: (&Table, &[PathStep]),
        faults: &mut Vec<Fault>,
    ) -> Vec<(Group, Vec<Written>)> {
        let mut groups = Vec::new();
        for (index, table) in tables_under(objective, "group", faults) {
            let place = [objective.1, &["group".into(), index.into()]].concat();
            let Some(group) = read::<Group>((table, &place), json!({}), faults) else { continue };
            let shared =
                group.r#use.as_deref().map(|address| self.shared_features(address)).transpose();
            let shared = shared.map_err(|fault| faults.push(within(&place, fault.under("use"))));
            let mut features = shared.ok().flatten().unwrap_or_default();
            features.extend(read_features((table, &place), None, faults));
            groups.push((group, features));
        }
        groups
    }

    fn shared_features(&mut self, address: &str) -> Result<Vec<Written>, Fault> {
        let key = address.trim().to_lowercase();
        if !self.groups.contains_key(&key)
            && let Some(document) = self.archives.document(Section::Group, address, self.report)?
        {
            let mut faults = Vec::new();
            read::<GroupFile>((&document.table, &[]), json!({}), &mut faults);
            let features = read_features((&document.table, &[]), Some(&key), &mut faults);
            self.groups.insert(key.clone(), GroupSource { document, features, faults });
        }
        Ok(self.groups.get(&key).map(|source| source.features.clone()).unwrap_or_default())
    }

    fn create_features(
        &mut self,
        (objective, owner): (&Objective, Handle),
        groups: &[(Group, Vec<Written>)],
        faults: &mut Vec<Fault>,
        world: &mut World,
        rename: &dyn Fn(String) -> String,
    ) {
        let origin = objective.at.lat_lon(world.surface().centre());
        // For each name, how many have it and how many of those have been made.
        let mut names: BTreeMap<String, (u32, u32)> = BTreeMap::new();
        let all = || {
            groups.iter().flat_map(|(group, features)| features.iter().map(move |one| (group, one)))
        };
        for (group, Written { feature, .. }) in all() {
            names.entry(short_name(feature)).or_default().0 += group.count.0 * feature.count.0;
        }
        for (group, Written { feature, file, place }) in all() {
            let frames = group.offset.row(group.count, group.step);
            let mut places = frames.flat_map(|frame| {
                let frame = Place::facing(objective.heading).then(frame);
                feature.offset.row(feature.count, feature.step).map(move |inner| frame.then(inner))
            });
            let (short, request) = (short_name(feature), request_for(feature));
            let (count, made) = names.entry(short.clone()).or_default();
            let outcome = places.try_for_each(|place| {
                *made += 1;
                let number = if *count > 1 { format!(" {made}") } else { String::new() };
                let (at, heading) = place.on_earth(origin)?;
                let request =
                    request.clone().name(rename(format!("{} {short}{number}", objective.name)));
                let request = request.at(at).heading(heading).force(objective.force);
                let handle = world
                    .create(request.publish(is_published(world)).link(Link::owned_by(owner)))?;
                if world.get(handle).is_some_and(|made| made.kind() == ObjectKind::Static) {
                    return Ok(());
                }
                let remedy =
                    "name one such as \"sim:statics.house\", or list this as an [[entity]]";
                Err(Fault::new(format!("{} is not a static object", feature.r#type), remedy)
                    .under("type"))
            });
            if let Err(fault) = outcome
                && !self.faulty.contains(&feature.r#type.trim().to_lowercase())
            {
                let source = file.as_ref().and_then(|file| self.groups.get_mut(file));
                source
                    .map_or(&mut *faults, |source| &mut source.faults)
                    .push(within(place, blame_size(fault)));
            }
        }
    }
}

/// Other simulators have their own scenery, but a shared scenario's lead offers all of it.
fn is_published(world: &World) -> bool {
    world.share().is_some()
}

fn create_objective(
    objective: &Objective,
    name: String,
    world: &mut World,
) -> Result<Handle, Fault> {
    let mut request = json!({
        "type": "sim:statics.objective", "name": name, "description": objective.description,
        "at": objective.at, "heading": objective.heading, "force": objective.force,
    });
    request["publish"] = is_published(world).into();
    request.as_object().map_or(Ok(()), |request| world.check_name_is_free(request))?;
    Ok(world.create(value::read(&request)?)?)
}

fn read<T: DeserializeOwned>(
    at: (&Table, &[PathStep]),
    stand_ins: value::Value,
    faults: &mut Vec<Fault>,
) -> Option<T> {
    let sieve = Sieve::default().with_stand_ins(value::read(&stand_ins).unwrap_or_default());
    sift(sieve, at, faults, |table| value::read(&table.clone().into()))
}

fn read_features(
    group: (&Table, &[PathStep]),
    file: Option<&str>,
    faults: &mut Vec<Fault>,
) -> Vec<Written> {
    let listed = tables_under(group, "feature", faults).into_iter();
    let read_one = |(index, table): (usize, _)| {
        let place = [group.1, &["feature".into(), index.into()]].concat();
        let feature = read((table, &place), json!({ "type": "sim:base.static" }), faults)?;
        Some(Written { feature, file: file.map(str::to_owned), place })
    };
    listed.filter_map(read_one).collect()
}

fn short_name(feature: &Feature) -> String {
    let last_word =
        || feature.r#type.rsplit([':', '.']).next().unwrap_or_default().replace('-', " ");
    feature.name.clone().unwrap_or_else(last_word)
}

fn request_for(feature: &Feature) -> NewObject {
    let sizes = [("length", feature.length), ("width", feature.width), ("height", feature.height)];
    let sizes = sizes
        .into_iter()
        .filter_map(|(key, size)| Some((format!("components.structure.{key}"), json!(size?))));
    let overrides = feature.set.clone().into_iter().chain(sizes);
    overrides
        .fold(NewObject::new(&feature.r#type), |request, (key, value)| request.set(&key, value))
}

/// A feature's sizes reach its definition as overrides, but were written as keys of its own.
fn blame_size(fault: Fault) -> Fault {
    let structure = ["set", "components", "structure"].map(PathStep::from);
    match fault.path().strip_prefix(&structure).map(<[PathStep]>::to_vec) {
        Some(key) => fault.at(key),
        None => fault,
    }
}
