//! A table of entities, however a spreadsheet has saved it.

pub(super) mod cases;
mod cells;
mod headings;
mod layout;
mod member;
mod rows;
mod types;

use std::collections::BTreeMap;

use theatrum_core::Force;
use theatrum_geo::Height;

use super::content::{Content, Member, chain_of_command};
use super::flaw::{Flaw, Locate, Outcome, shown};
use super::kinds;
use cells::{Cells, DecimalMark};
use headings::Role;
use layout::Layout;

/// Finding each one's line takes a pass over the file.
const MOST_FAULTS: usize = 1000;

pub(super) fn has_headings(start: &str) -> bool {
    !start.contains('\0') && Layout::find(start).is_some()
}

/// Gives the faults of all rows.
pub(super) fn read(text: &str, content: &mut Content) -> Vec<Flaw> {
    content.report.format = "CSV";
    let mut table = Table::default();
    let stop = table.read(text, content).err();
    table.flaws.into_iter().chain(stop).collect()
}

fn unrecognised(text: &str) -> Flaw {
    if let Some(line) = text.lines().take(10).find(|line| layout::starts_a_document(line)) {
        return Flaw::new(
            line,
            "other text comes before this JSON or XML",
            "remove the lines above it",
        );
    }
    let cause = "this is not JSON, XML, or a CSV with headings for a position";
    let remedy =
        "start a CSV with a row such as name,type,force,lat,lon, or head one column MGRS or WKT";
    Flaw::new(text.trim_start(), cause, remedy)
}

#[derive(Default)]
struct Table<'a> {
    flaws: Vec<Flaw>,
    /// In a table of tracks, the time of each object's first row.
    first_times: BTreeMap<String, String>,
    /// The rows by name and by id in lower case, if others can name them as parents.
    named: BTreeMap<(String, Force), usize>,
    taken: Vec<Taken<'a>>,
}

/// What is left to settle about a row once all are read.
struct Taken<'a> {
    item: usize,
    text: &'a str,
    parent: Option<Box<str>>,
}

impl<'a> Table<'a> {
    fn read(&mut self, text: &'a str, content: &mut Content) -> Outcome {
        let layout = Layout::find(text).ok_or_else(|| unrecognised(text))?;
        let columns = layout.columns(content)?;
        let decimal_mark = DecimalMark::of(layout.rows().map_while(Result::ok), &columns);
        for row in layout.rows() {
            let row = row?;
            let is_comment =
                row.text.starts_with('#') && (1..row.cells.len()).all(|at| row.cell(at).is_empty());
            if is_comment || row.cells == layout.headings.cells {
                content.report.left_out.add("comments and repeated headings", row.text);
                continue;
            }
            let cells =
                Cells { row: &row, columns: &columns, decimal_mark, separator: layout.separator };
            let name = Some(cells.text(Role::Name))
                .filter(|name| !name.is_empty())
                .unwrap_or(cells.text(Role::Id));
            if self.is_later_sample(&cells, name) {
                content.report.left_out.add("rows of the same object at another time", name);
                continue;
            }
            if columns.values().any(|column| column.index >= row.cells.len()) {
                content.report.warnings.add("short rows were taken to lack their last cells", name);
            }
            let shape = row.check_shape(layout.headings.cells.len()).map_err(|flaw| vec![flaw]);
            match shape.and_then(|()| member::read(&cells, name, content)) {
                Ok(member) => {
                    let force = member.force;
                    let item = content
                        .add(name, cells.text(Role::Description), member.into())
                        .at(row.text)?;
                    self.remember(&cells, item, force, row.text);
                    content.offer_date(cells.text(Role::Time));
                }
                Err(flaws) => self.refuse(row.text, flaws)?,
            }
        }
        self.link(content)?;
        self.settle(content)
    }

    fn refuse(&mut self, row: &str, flaws: Vec<Flaw>) -> Outcome {
        if self.flaws.len() >= MOST_FAULTS {
            let cause =
                format!("there are over {MOST_FAULTS} faults, so the check stopped at this row");
            return Err(Flaw::new(row, cause, "mend those above, and import the file again"));
        }
        self.flaws.extend(flaws);
        Ok(())
    }

    fn is_later_sample(&mut self, cells: &Cells<'_>, name: &str) -> bool {
        let Some(time) = cells.filled(Role::Time).filter(|_| !name.is_empty()) else {
            return false;
        };
        let object = format!("{} {name}", cells.text(Role::Id));
        self.first_times.entry(object).or_insert_with(|| time.to_owned()) != time
    }

    fn remember(&mut self, cells: &Cells<'_>, item: usize, force: Force, text: &'a str) {
        if cells.columns.contains_key(&Role::Parent) {
            for name in [Role::Name, Role::Id].into_iter().filter_map(|role| cells.filled(role)) {
                self.named.entry((name.to_lowercase(), force)).or_insert(item);
            }
        }
        self.taken.push(Taken { item, text, parent: cells.filled(Role::Parent).map(Box::from) });
    }

    /// A parent is the row of that name if that can be a unit, and otherwise a new unit.
    fn link(&mut self, content: &mut Content) -> Outcome {
        let mut made = BTreeMap::new();
        for Taken { item, text, parent } in &self.taken {
            let Some(name) = parent else { continue };
            // Each force may have its own "1st Platoon".
            let force = content.member(*item).map(|member| member.force).unwrap_or_default();
            let key = (name.to_lowercase(), force);
            let of_any_force = || {
                self.named
                    .range((key.0.clone(), Force::Friendly)..=(key.0.clone(), Force::Other))
                    .next()
            };
            let row = self.named.get(&key).or_else(|| Some(of_any_force()?.1));
            let can_be_unit = |row: &usize| {
                row != item
                    && content
                        .member(*row)
                        .is_some_and(|row| row.is_unit || row.definition.is_none())
            };
            let parent = match row.copied().filter(can_be_unit).or(made.get(&key).copied()) {
                Some(unit) => unit,
                None => {
                    let unit = Member { is_unit: true, force, ..Member::default() };
                    content
                        .report
                        .notes
                        .add("units were made for the parents that rows name", name);
                    *made.entry(key).or_insert(content.add(name, "", unit.into()).at(text)?)
                }
            };
            content.member_mut(parent).into_iter().for_each(|unit| unit.is_unit = true);
            content.member_mut(*item).into_iter().for_each(|member| member.parent = Some(parent));
        }
        Ok(())
    }

    /// Checks what depends on which rows are units, and gives a type to the entities without one.
    fn settle(&mut self, content: &mut Content) -> Outcome {
        for Taken { item, text, .. } in std::mem::take(&mut self.taken) {
            let name = content.items[item].name.clone();
            if let Err(fault) = chain_of_command(item, &name, |below| content.member(below)?.parent)
            {
                self.refuse(text, vec![Flaw::at(text, fault)])?;
            }
            let Some(member) = content.member_mut(item).filter(|member| !member.is_unit) else {
                continue;
            };
            let Some(at) = member.at else {
                let cause = format!("the row of {} has no position", shown(&name));
                self.refuse(text, vec![Flaw::new(text, cause, "give it one, or remove the row")])?;
                continue;
            };
            if member.definition.is_none() {
                // A truck would drop to the ground.
                let (definition, warning) = match at.height {
                    Height::AboveSea(metres) | Height::AboveGround(metres) if metres != 0.0 => (
                        kinds::STILL,
                        "rows with a height but no type cannot move; add a type column",
                    ),
                    _ => (kinds::TRUCK, "rows with no type became trucks; add a type column"),
                };
                member.definition = Some(definition.to_owned());
                content.report.warnings.add(warning, &name);
            }
        }
        Ok(())
    }
}
