//! Parsing a large file in parts, on all cores. The parser needs some fifty times its input.

use std::num::NonZero;
use std::ops::Range;

use theatrum_core::value::{Table, Value, same_key};
use theatrum_core::{Fault, MAX_OBJECTS, PathStep};
use toml::de::DeTable;

use super::{long_lists, values};
use crate::memory;
use crate::report::MOST_FAULTS;
use crate::scenario::LISTS;

/// The bytes that are parsed at once, and then some more, up to the next object.
const PART: usize = 1 << 16;

/// A stretch of a file that means the same alone.
#[derive(Clone)]
pub(crate) struct Part {
    pub range: Range<usize>,
    /// Its top keys, each with the numbers that its members have in the whole file.
    keys: Vec<(String, Range<usize>)>,
}

pub(super) struct Parsed {
    pub table: Table,
    /// The faults of impossible values.
    pub flaws: Vec<Fault>,
    /// None if the file was parsed whole.
    pub parts: Vec<Part>,
}

pub(super) enum Failure {
    /// These stretches are not TOML.
    Syntax(Vec<Range<usize>>),
    TooLarge(Fault),
}

pub(super) fn parse(text: &str) -> Result<Parsed, Failure> {
    let ranges = split(text).map_err(Failure::TooLarge)?;
    memory::require(memory::to_load(text)).map_err(Failure::TooLarge)?;
    if ranges.len() > 1 {
        let read = parse_each(text, &ranges).map_err(Failure::TooLarge)?;
        let failed = ranges.iter().zip(&read).filter(|(_, read)| read.is_none());
        let failed: Vec<_> = failed.map(|(range, _)| range.clone()).take(MOST_FAULTS).collect();
        if failed.is_empty() {
            if let Some(parsed) = join(ranges.into_iter().zip(read.into_iter().flatten())) {
                return Ok(parsed);
            }
        } else if failed.iter().all(|range| is_faulty_anywhere(&text[range.clone()])) {
            return Err(Failure::Syntax(failed));
        }
    }
    let whole = 0..text.len();
    let read = parse_one(text).map_err(Failure::TooLarge)?;
    let (table, flaws) = read.ok_or(Failure::Syntax(vec![whole]))?;
    Ok(Parsed { table, flaws, parts: Vec::new() })
}

/// The part that a path leads into, and the path as that part alone has it.
pub(crate) fn find(parts: &[Part], path: &[PathStep]) -> Option<(usize, Vec<PathStep>)> {
    let (PathStep::Key(name), mut path) = (path.first()?, path.to_vec()) else { return None };
    let index = if let Some(PathStep::Index(index)) = path.get(1) { *index } else { 0 };
    let (number, first) = parts.iter().enumerate().find_map(|(number, part)| {
        let mut keys = part.keys.iter();
        let found = keys.find(|(key, members)| members.contains(&index) && same_key(key, name));
        found.map(|(_, members)| (number, members.start))
    })?;
    if let Some(PathStep::Index(index)) = path.get_mut(1) {
        *index -= first;
    }
    Some((number, path))
}

/// Cuts at headings such as `[[entity]]`, and refuses too many of them before any is parsed.
fn split(text: &str) -> Result<Vec<Range<usize>>, Fault> {
    let starts_an_object = |at: &usize| {
        let rest = &text[at + 2..];
        let (key, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        after.starts_with("]]") && LISTS.iter().any(|list| list.key.eq_ignore_ascii_case(key))
    };
    let (mut ranges, mut start) = (Vec::new(), 0);
    let headings = text.match_indices("\n[[").map(|(at, _)| at + 1).filter(starts_an_object);
    for (count, at) in headings.enumerate() {
        if count == MAX_OBJECTS {
            let cause = format!("the scenario is past the limit of {MAX_OBJECTS} objects");
            return Err(Fault::new(cause, "remove some objects, or split the scenario"));
        } else if at - start >= PART {
            ranges.push(start..at);
            start = at;
        }
    }
    ranges.push(start..text.len());
    Ok(ranges)
}

/// A table with the faults of its impossible values, or nothing if the text is not TOML.
type Read = Option<(Table, Vec<Fault>)>;

fn parse_one(text: &str) -> Result<Read, Fault> {
    if let Some(table) = long_lists::parse(text) {
        return Ok(Some((table, Vec::new())));
    }
    memory::require(memory::to_parse(text))?;
    Ok(values::parse(text))
}

fn parse_each(text: &str, ranges: &[Range<usize>]) -> Result<Vec<Read>, Fault> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let parse_all = |share: &[Range<usize>]| -> Vec<_> {
        share.iter().map(|range| parse_one(&text[range.clone()])).collect()
    };
    std::thread::scope(|scope| {
        let start = |share| {
            (share, std::thread::Builder::new().spawn_scoped(scope, move || parse_all(share)))
        };
        let threads: Vec<_> = ranges.chunks(ranges.len().div_ceil(cores)).map(start).collect();
        let done = threads.into_iter().map(|(share, thread)| {
            thread.ok().and_then(|thread| thread.join().ok()).unwrap_or_else(|| parse_all(share))
        });
        done.flatten().collect()
    })
}

/// Whether a part that fails alone would fail in its file too. It may not if it was cut inside a
/// long string, or if a heading such as `[entity.set]` goes on with an earlier part.
fn is_faulty_anywhere(part: &str) -> bool {
    let is_in_a_heading = |at: usize| {
        let before = &part[..part.floor_char_boundary(at)];
        part[before.rfind('\n').map_or(0, |end| end + 1)..].trim_start().starts_with('[')
    };
    let error = DeTable::parse(part).err();
    let is_a_clash = error.is_some_and(|error| {
        ["duplicate", "extend"].iter().any(|word| error.message().contains(word))
            && is_in_a_heading(error.span().unwrap_or_default().start)
    });
    !is_a_clash && ["\"\"\"", "'''"].iter().all(|quotes| !part.contains(quotes))
}

/// Gives nothing if the parts mean something else alone than together.
fn join(read: impl Iterator<Item = (Range<usize>, (Table, Vec<Fault>))>) -> Option<Parsed> {
    let mut whole = Parsed { table: Table::new(), flaws: Vec::new(), parts: Vec::new() };
    for (range, (table, flaws)) in read {
        let room = (MOST_FAULTS + 1).saturating_sub(whole.flaws.len());
        for flaw in flaws.into_iter().take(room) {
            let mut path = flaw.path().to_vec();
            if let [PathStep::Key(key), PathStep::Index(index), ..] = &mut path[..] {
                *index += whole.table.get(&*key).and_then(Value::as_array).map_or(0, Vec::len);
            }
            whole.flaws.push(flaw.at(path));
        }
        let mut keys = Vec::new();
        for (key, value) in table {
            let members = match (whole.table.get_mut(&key), value) {
                (None, value) => {
                    let count = value.as_array().map_or(1, |members| members.len().max(1));
                    whole.table.insert(key.clone(), value);
                    0..count
                }
                (Some(Value::Array(earlier)), Value::Array(later)) => {
                    let first = earlier.len();
                    earlier.extend(later);
                    first..earlier.len()
                }
                _ => return None,
            };
            keys.push((key, members));
        }
        whole.parts.push(Part { range, keys });
    }
    Some(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_in_parts_reads_as_it_does_whole() {
        let many = "[[entity]]\nname = 'A'\n[entity.set]\nx = 1\n[[entity.plan]]\ndo = 'wait'\n[[route]]\n".repeat(2000);
        let long_route = format!("[[route]]\nname = '{}'\n", "x".repeat(PART));
        for (text, is_in_parts) in [
            (format!("format = 1\n{many}x = nan\n[terrain]\nengine = 'flat'\n"), true),
            (format!("description = \"\"\"\n{many}\"\"\""), false),
            (format!("[terrain]\n{many}[terrain.more]\n"), false),
            (format!("[[entity]]\n{long_route}[[route]]\n[entity.set]\nx = 1"), false),
            (format!("[[entity]]\n{long_route}[[route]]\n[entity.set]\n[[entity]]\n"), false),
        ] {
            let (parsed, (table, flaws)) =
                (parse(&text).ok().unwrap(), values::parse(&text).unwrap());
            let paths = |flaws: &[Fault]| -> Vec<_> {
                flaws.iter().map(|flaw| flaw.path().to_vec()).collect()
            };
            assert!(parsed.table == table && parsed.parts.is_empty() != is_in_parts);
            assert_eq!(paths(&parsed.flaws), paths(&flaws));
        }
    }
}
