//! A study's table of cases: a column for each key, and a row for each case.

use std::path::Path;

use super::rows::{Row, rows};
use crate::import::flaw::{Flaw, Outcome};
use crate::{Diagnostic, text};

/// Values as `--set` takes them. An empty one leaves the scenario's own.
pub struct Cases {
    /// The headings.
    pub keys: Vec<String>,
    /// Each has a value for each key.
    pub rows: Vec<Vec<String>>,
}

/// Reads a CSV file, however a spreadsheet has saved it.
pub fn read_cases(file: &Path) -> Result<Cases, Diagnostic> {
    let text = text::read(file)?.content;
    read(&text).map_err(|flaw| flaw.diagnose(&file.display().to_string(), &text))
}

fn read(text: &str) -> Outcome<Cases> {
    let stated = text.get(..5).filter(|start| start.to_ascii_lowercase().starts_with("sep="));
    let table = &text[stated.map_or(0, str::len)..];
    let filled =
        |separator| rows(table, separator).filter(|row| !row.as_ref().is_ok_and(Row::is_blank));
    let width = |separator: &u8| {
        filled(*separator).next().and_then(Result::ok).map_or(0, |row| row.cells.len())
    };
    // Of equals, the last is taken.
    let separators = stated.map_or(b"|\t;,".as_slice(), |start| &start.as_bytes()[4..]);
    let separator = separators.iter().copied().max_by_key(width).unwrap_or(b',');

    let mut lines = filled(separator);
    let no_cases = || {
        Flaw::new(
            table,
            "this file has no cases",
            "give keys in its first row, and a case in each row below",
        )
    };
    let headings = lines.next().ok_or_else(no_cases)??;
    let mut keys: Vec<String> =
        (0..headings.cells.len()).map(|index| headings.cell(index).into()).collect();
    keys.truncate(keys.iter().rposition(|key| !key.is_empty()).map_or(0, |last| last + 1));
    if let Some(index) = keys.iter().position(String::is_empty) {
        let cause = format!("column {} has no heading", index + 1);
        return Err(Flaw::new(headings.text, cause, "head it with a key, or delete it"));
    }
    let case = |row: Outcome<Row<'_>>| {
        let row = row?;
        row.check_shape(headings.cells.len())?;
        if let Some(stray) =
            (keys.len()..row.cells.len()).find(|index| !row.cell(*index).is_empty())
        {
            return Err(Flaw::new(
                row.place_of(stray),
                "this cell is under no heading",
                "head its column with a key",
            ));
        }
        Ok((0..keys.len()).map(|index| as_typed(row.cell(index), separator)).collect())
    };
    let rows: Vec<_> = lines.map(case).collect::<Outcome<_>>()?;
    if rows.is_empty() { Err(no_cases()) } else { Ok(Cases { keys, rows }) }
}

/// Undoes a spreadsheet's capitals and decimal commas.
fn as_typed(cell: &str, separator: u8) -> String {
    let number = cell.split(' ').next().unwrap_or_default();
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let has_decimal_comma = number.split_once(',').is_some_and(|(whole, fraction)| {
        // Between commas, 1,000 may be a thousand.
        is_digits(whole.trim_start_matches('-'))
            && is_digits(fraction)
            && (separator != b',' || fraction.len() != 3)
    });
    match cell {
        "TRUE" | "FALSE" | "True" | "False" => cell.to_lowercase(),
        _ if has_decimal_comma && cell.matches(',').count() == 1 => cell.replace(',', "."),
        _ => cell.to_owned(),
    }
}
