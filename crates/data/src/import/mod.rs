//! Other programs' files as scenarios.
//!
//! Each format's reader adds to one `Content`, which is then named and written as TOML.

mod content;
mod crs;
mod csv;
mod flaw;
mod geojson;
mod gpx;
mod json;
mod kinds;
mod kml;
mod kmz;
mod msdl;
mod names;
mod orbat;
mod report;
mod settings;
mod shapes;
mod source;
mod writer;
mod xml;

use std::path::{Path, PathBuf};

use theatrum_core::value::{Table, Value};
use theatrum_core::{Fault, ObjectKind};
use theatrum_geo::{Height, LatLon};

use crate::document::Document;
use crate::{Diagnostic, Diagnostics};
use content::{Body, Content, Item};
pub use csv::cases::{Cases, read_cases};
use report::Report;
pub use settings::{local_noon, quoted, terrain_files};
pub use source::recognises;

/// The objects of one or more files, and an account of what was taken from each.
pub struct Import {
    content: Content,
    reports: Vec<Report>,
}

impl Import {
    /// Reads the files, each in the format that its content shows.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Diagnostics> {
        Self::read_beside(paths, [])
    }

    /// The same, for a scenario that has objects of these names already.
    pub fn read_beside<'a>(
        paths: &[PathBuf],
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, Diagnostics> {
        let (mut content, mut reports, mut faults) = (Content::default(), Vec::new(), Vec::new());
        for path in paths {
            let first = content.items.len();
            let outcome = source::read(path, &mut content);
            let mut report = std::mem::take(&mut content.report);
            (report.file, report.items) = (path.display().to_string(), first..content.items.len());
            reports.push(report);
            faults.extend(outcome.err().into_iter().flat_map(|faults| faults.0));
        }
        if !faults.is_empty() {
            return Err(Diagnostics(faults));
        }
        let taken = names.into_iter().map(str::to_lowercase).collect();
        for index in names::make_unique(&mut content.items, taken) {
            let report = reports.iter_mut().find(|report| report.items.contains(&index));
            report.into_iter().for_each(|report| {
                report.notes.add("repeated names were numbered", &content.items[index].name);
            });
        }
        Ok(Self { content, reports })
    }

    /// Puts every point on the surface.
    pub fn drop_heights(&mut self) {
        for item in &mut self.content.items {
            item.points_mut().for_each(|point| point.height = Height::Surface);
        }
        self.reports.iter_mut().for_each(|report| report.notes.remove(shapes::HEIGHTS_KEPT));
    }

    /// Turns each placed unit that is one vehicle, ship or aircraft into an entity.
    pub fn make_platforms_entities(&mut self) {
        for item in &mut self.content.items {
            if let Body::Member(member) = &mut item.body
                && let Some(definition) = member.platform.take()
            {
                (member.is_unit, member.definition) = (false, Some(definition.into()));
            }
        }
        self.reports.iter_mut().for_each(|report| report.notes.remove(orbat::PLATFORMS));
    }

    /// The point of the content that is nearest to its middle.
    pub fn centre(&self) -> Option<LatLon> {
        self.content.centre()
    }

    /// The scenario's text. `terrain` is a line from [`terrain_files`]; without it the ground is flat.
    pub fn scenario(&self, terrain: Option<&str>) -> Result<String, Diagnostics> {
        writer::write(&self.content, &self.reports, terrain).map_err(|fault| {
            let files: Vec<&str> = self.reports.iter().map(|report| &*report.file).collect();
            Diagnostic::from(fault).in_file(files.join(", ")).into()
        })
    }

    /// The keys of each object, with the list that it belongs in.
    pub fn objects(&self) -> Result<Vec<(&'static str, Table)>, Diagnostics> {
        let text = self.scenario(None)?.into();
        let mut table = Document::parse("import".into(), Path::new(""), text)?.table;
        let mut objects = Vec::new();
        for list in report::KINDS.map(|kind| report::noun(kind, 1)) {
            let Some(Value::Array(members)) = table.remove(list) else { continue };
            objects.extend(members.into_iter().filter_map(|member| match member {
                Value::Object(keys) => Some((list, keys)),
                _ => None,
            }));
        }
        Ok(objects)
    }

    /// What was taken from each file and what was left out, as lines of text.
    pub fn account(&self) -> String {
        let accounts = self.reports.iter().map(|report| report.account(&self.content.items));
        accounts.collect::<Vec<_>>().join("\n")
    }

    /// What the user should check.
    pub fn warnings(&self) -> Vec<String> {
        self.reports.iter().flat_map(Report::warning_lines).collect()
    }
}

/// What a file holds, and what an import of it would leave out.
pub fn describe(path: &Path) -> Result<Value, Diagnostics> {
    let import = Import::read(&[path.to_owned()])?;
    Ok(import.reports[0].description(&import.content))
}

/// The keys that an import would write for a file's waypoint, route or area: `at`, or `points` and
/// any `holes`. `feature` chooses among several, by the name that an import would give it.
pub(crate) fn shape_in_file(
    path: &Path,
    wanted: ObjectKind,
    feature: Option<&str>,
) -> Result<Table, Diagnostics> {
    let import = Import::read(&[path.to_owned()])?;
    let chosen = choose(&import.content.items, wanted, feature);
    Ok(chosen.map_err(|fault| Diagnostic::from(fault).in_file(path.display()))?.shape_keys())
}

fn choose<'a>(
    items: &'a [Item],
    wanted: ObjectKind,
    feature: Option<&str>,
) -> Result<&'a Item, Fault> {
    let noun = report::noun(wanted, 1);
    let candidates: Vec<&Item> = items.iter().filter(|item| item.kind() == wanted).collect();
    let names = || candidates.iter().map(|item| &item.name);
    match (feature, &candidates[..]) {
        (_, []) => Err(Fault::new(
            format!("the file holds no {noun}"),
            format!("it holds {}; list it as that, or name another file", report::summary(items)),
        )),
        (None, [only]) => Ok(only),
        (None, several) => Err(Fault::new(
            format!("the file holds {} {}", several.len(), report::noun(wanted, several.len())),
            format!("choose one with feature = \"…\": {}", report::some_of(names(), 20)),
        )),
        (Some(feature), _) => {
            let name = feature.trim().to_lowercase();
            let found = candidates.iter().find(|item| item.name.to_lowercase() == name);
            found.copied().ok_or_else(|| Fault::unknown(noun, feature, names()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWO_ROADS: &str = r#"{"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": {"name": "Road"}, "geometry":
            {"type": "MultiLineString", "coordinates": [[[7.1, 43], [7.2, 1e-7]], [[1, 2, 0.3], [3, 4, 5]]]}},
        {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [0, 9], [0, 0]], [[1, 1], [2, 1], [1, 2]]]}]}"#;

    #[test]
    fn a_shape_in_a_file_is_what_an_import_writes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("roads.json");
        std::fs::write(&path, TWO_ROADS).unwrap();
        let text = Import::read(std::slice::from_ref(&path)).unwrap().scenario(None).unwrap();
        let written: Value = toml::from_str(&text).unwrap();

        let road = shape_in_file(&path, ObjectKind::Route, Some("road (2)")).unwrap();
        assert_eq!(road["points"], written["route"][1]["points"]);
        let area = shape_in_file(&path, ObjectKind::Area, None).unwrap();
        assert_eq!(area["points"], written["area"][0]["points"]);
        assert_eq!(area["holes"], written["area"][0]["holes"]);

        let fault = |kind, feature| shape_in_file(&path, kind, feature).unwrap_err().to_string();
        assert!(fault(ObjectKind::Route, None).contains(r#""Road", "Road (2)""#));
        assert!(fault(ObjectKind::Route, Some("Raod")).contains(r#"did you mean "Road""#));
        assert!(fault(ObjectKind::Waypoint, None).contains("2 routes, 1 area"));
    }
}
