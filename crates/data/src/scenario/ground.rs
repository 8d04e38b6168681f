//! A scenario's ground: its theater, its own terrain, its statics, and the areas that it marks as
//! water or land.

use std::collections::BTreeSet;
use std::path::Path;

use theatrum_core::value::{self, Sieve, Table, Value, optional};
use theatrum_core::{Fault, ObjectKind, World, WorldSettings, WorldView};
use theatrum_geo::{Bounds, Cover, LatLon, Position, Surface};

use super::order::text;
use super::{LISTS, Recipe, SavedGround, Scenario};
use crate::document::{path_from, sift, tables_under};
use crate::theater::{Statics, load_terrain};
use crate::{Archives, Config, Report, Section, TerrainEngines, Theater, import, terrain};

const DEFAULT_THEATER: &str = "sim:theaters.island";

/// Ground that has been loaded, so that loading a changed text need not read or generate it again.
#[derive(Clone)]
pub struct KnownGround {
    /// The theater's name, its `[terrain]`, and the scenario's.
    origin: (Option<String>, Option<Value>, Option<Table>),
    /// Without the marked areas.
    surface: Surface,
    recipe: Recipe,
    marks: Vec<Marking>,
}

impl KnownGround {
    /// What a checkpoint keeps of it. This reads the terrain's files.
    pub fn save(&self) -> Result<SavedGround, Fault> {
        SavedGround::new(&self.recipe, &self.surface, &self.marks)
    }

    /// Whether both come from the same terrain and settings.
    pub fn has_terrain_of(&self, other: &Self) -> bool {
        self.origin == other.origin
    }

    /// Whether both have the same areas marked as water or land.
    pub fn has_marks_of(&self, other: &Self) -> bool {
        self.marks == other.marks
    }
}

impl Scenario {
    fn own_terrain(&self) -> Option<&Table> {
        value::entry(&self.document.table, "terrain")?.as_object()
    }

    fn has_own_ground(&self) -> bool {
        self.own_terrain().is_some_and(terrain::names_ground)
    }

    /// The theater that it names. Unless it has ground of its own, that is by default the configured one.
    pub fn theater(
        &mut self,
        archives: &Archives,
        config: &Config,
        report: &mut Report,
    ) -> Option<Theater> {
        let (own, configured) = (self.shared.theater.as_deref(), config.shared.theater.as_deref());
        let address =
            own.or(Some(configured.unwrap_or(DEFAULT_THEATER)).filter(|_| !self.has_own_ground()))?;
        match (archives.document(Section::Theater, address, report), &config.document) {
            (Ok(document), _) => return document.map(Theater::read),
            (Err(fault), Some(file)) if own.is_none() => {
                report.add(file.diagnose([fault.under("theater")]))
            }
            (Err(fault), _) => self.faults.push(fault.under("theater")),
        }
        None
    }

    /// Reads or generates the terrain. Where that fails it is flat, so that the rest can be checked.
    /// `known` is used if it is the same ground, and is then set to this.
    pub fn load_surface(
        &mut self,
        theater: Option<&mut Theater>,
        tools: (&TerrainEngines, &Path),
        known: &mut Option<KnownGround>,
        report: &mut Report,
    ) -> Surface {
        let flat = || (WorldSettings::default().surface, Recipe::default());
        let its_file = theater.as_ref().map(|theater| &theater.document);
        let origin = (
            its_file.map(|file| file.name.clone()),
            its_file.and_then(|file| value::entry(&file.table, "terrain").cloned()),
            self.own_terrain().cloned(),
        );
        let (surface, recipe) =
            if let Some(same) = known.take().filter(|known| known.origin == origin) {
                (same.surface, same.recipe)
            } else if self.has_own_ground() {
                load_terrain(&self.document, &mut self.faults, tools, report).unwrap_or_else(flat)
            } else {
                let load = |theater: &mut Theater| {
                    load_terrain(&theater.document, &mut theater.faults, tools, report)
                };
                let ((surface, recipe), own) =
                    (theater.and_then(load).unwrap_or_else(flat), self.own_terrain().cloned());
                let adjust = |table: &Table| terrain::adjust(surface.clone(), table);
                let place = (&own.unwrap_or_default(), &["terrain".into()][..]);
                (sift(Sieve::default(), place, &mut self.faults, adjust).unwrap_or(surface), recipe)
            };
        self.read_named_files(tools.1, report);
        let mut marks = Vec::new();
        for (index, area) in tables_under((&self.document.table, &[]), "area", &mut Vec::new()) {
            match marking(area, surface.centre()) {
                Ok(mark) => marks.extend(mark),
                Err(fault) => self.faults.push(fault.under(index).under("area")),
            }
        }
        *known =
            Some(KnownGround { origin, surface: surface.clone(), recipe, marks: marks.clone() });
        marked(surface, marks)
    }

    /// Gives each waypoint, route and area that names a file the points that it holds.
    pub fn read_named_files(&mut self, cache: &Path, report: &mut Report) {
        let kinds = [
            ("waypoint", ObjectKind::Waypoint),
            ("route", ObjectKind::Route),
            ("area", ObjectKind::Area),
        ];
        for (key, members) in &mut self.document.table {
            let Some((list, kind)) = kinds.iter().find(|(list, _)| value::same_key(list, key))
            else {
                continue;
            };
            let members = members.as_array_mut().into_iter().flatten().enumerate();
            for (index, member) in
                members.filter_map(|(index, member)| Some((index, member.as_object_mut()?)))
            {
                let mut read = || {
                    let feature = optional::<&str>(member, "feature")?;
                    let Some(file) = optional::<&str>(member, "file")? else {
                        let lone =
                            Fault::new("`feature` chooses among those of a file", "add `file`");
                        return feature.map_or(Ok(Table::new()), |_| Err(lone.under("feature")));
                    };
                    if let Some(key) = ["at", "points", "holes"]
                        .into_iter()
                        .find(|key| value::entry(member, key).is_some())
                    {
                        return Err(Fault::new(
                            format!("this has both `file` and `{key}`"),
                            "remove one of them",
                        )
                        .under(key));
                    }
                    let folder = self
                        .document
                        .home
                        .folder_for(&file.into(), cache)
                        .map_err(|fault| fault.under("file"))?;
                    let path = path_from(&folder, file);
                    report.files.push(path.clone());
                    import::shape_in_file(&path, *kind, feature).map_err(|faults| {
                        let first = &faults.faults()[0];
                        let line = first.line().map(|line| format!(":{line}")).unwrap_or_default();
                        Fault::new(
                            format!("{}{line}: {}", path.display(), first.cause()),
                            first.remedy(),
                        )
                        .under("file")
                    })
                };
                match read() {
                    Ok(shape) => member.extend(shape),
                    Err(fault) => {
                        self.faults.push(fault.under(index).under(*list));
                        let stand_ins = super::objects::stand_in_places(LatLon::default());
                        let key = if *kind == ObjectKind::Waypoint { "at" } else { "points" };
                        member.entry(key).or_insert_with(|| stand_ins[key].clone());
                    }
                }
            }
        }
    }

    /// Creates the theater's objectives, and then its own. `faulty` names definitions that have been blamed already.
    pub fn build_statics(
        &mut self,
        theater: Option<&mut Theater>,
        (archives, faulty): (&Archives, &BTreeSet<String>),
        world: &mut World,
        report: &mut Report,
    ) {
        let (table, mut statics) = (&self.document.table, Statics::new(archives, faulty, report));
        if let Some(Theater { document, faults }) = theater {
            let lists = LISTS.iter().map(|list| list.key).chain(["objective"]);
            let members = lists.filter_map(|key| value::entry(table, key)?.as_array()).flatten();
            let names =
                members.filter_map(Value::as_object).filter_map(|member| text(member, "name"));
            let taken: BTreeSet<String> = names.map(str::to_lowercase).collect();
            // A scenario's author need not know every name in its theater.
            let give_way = |name: String| {
                if taken.contains(&name.to_lowercase()) { name + " (theater)" } else { name }
            };
            statics.build((&document.table, faults), world, &give_way);
        }
        statics.build((table, &mut self.faults), world, &|name| name);
        statics.finish();
    }

    /// Warns of objects that start outside the scenario's own terrain, which is seldom meant.
    pub(super) fn warn_of_strays(&self, world: &WorldView, report: &mut Report) {
        let terrain = world.surface().terrain();
        let Some(Bounds { south, west, north, east }) =
            terrain.bounds().filter(|_| self.has_own_ground())
        else {
            return;
        };
        let places = world.objects().map(|object| (object, object.kinematics().geodetic().at));
        let mut strays = places.filter(|(_, at)| terrain.height(*at).is_none());
        let Some((first, at)) = strays.next() else { return };
        let who = match strays.count() {
            0 => format!("{} starts", first.name()),
            others => format!("{} and {others} more start", first.name()),
        };
        let is_swapped =
            at.lon.abs() <= 90.0 && terrain.height(LatLon::new(at.lon, at.lat)).is_some();
        report.warnings.push(format!(
            "{who} outside the terrain, where the ground is at sea level. It covers latitudes {south:.3} to {north:.3} \
             and longitudes {west:.3} to {east:.3}; {}",
            if is_swapped { "are latitude and longitude swapped?" } else { "check the positions and the files" }
        ));
    }
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Mark {
    Water,
    Land,
}

pub(super) type Marking = (Cover, Vec<LatLon>, Vec<Vec<LatLon>>);

pub(super) fn marked(surface: Surface, marks: Vec<Marking>) -> Surface {
    let mark = |surface: Surface, (cover, outline, holes)| surface.with_area(cover, outline, holes);
    marks.into_iter().fold(surface, mark)
}

/// What an area makes of the ground, with its outline and its holes.
fn marking(area: &Table, centre: LatLon) -> Result<Option<Marking>, Fault> {
    let cover = match optional(area, "surface")? {
        Some(Mark::Water) => Cover::Water,
        Some(Mark::Land) => Cover::Land,
        None => return Ok(None),
    };
    let ring = |points: Vec<Position>| points.iter().map(|point| point.lat_lon(centre)).collect();
    let holes: Vec<Vec<Position>> = optional(area, "holes")?.unwrap_or_default();
    let outline = ring(optional(area, "points")?.unwrap_or_default());
    Ok(Some((cover, outline, holes.into_iter().map(ring).collect())))
}
