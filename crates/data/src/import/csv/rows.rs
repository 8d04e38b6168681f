//! The rows and cells of a text.

use std::io::Read;

use csv::{ReaderBuilder, StringRecord};

use crate::import::flaw::{Flaw, Outcome};

/// A row's cells take several times its size.
const LONGEST_ROW: u64 = 16 << 20;
/// The reader takes in a row's line ends too, and a buffer of what follows.
const MOST_READ: u64 = LONGEST_ROW + (64 << 10);

pub(super) struct Row<'a> {
    /// As it is in the file.
    pub text: &'a str,
    pub cells: StringRecord,
}

pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = Outcome<Row<'_>>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes().take(MOST_READ));
    std::iter::from_fn(move || {
        let (start, mut cells) = (reader.position().byte() as usize, StringRecord::new());
        reader.get_mut().set_limit(MOST_READ);
        let is_read = reader.read_record(&mut cells).is_ok_and(|is_read| is_read);
        let text = text.get(start..reader.position().byte() as usize).unwrap_or(text);
        let text = text.trim_matches(['\r', '\n']);
        if text.len() as u64 > LONGEST_ROW || reader.get_ref().limit() == 0 {
            let cause = format!("this row is past the limit of {} MiB", LONGEST_ROW >> 20);
            return Some(Err(Flaw::new(
                text,
                cause,
                "close its quotes, and give each entity a line",
            )));
        }
        is_read.then_some(Ok(Row { text, cells }))
    })
}

impl<'a> Row<'a> {
    /// A cell without its spaces, and without the marks that keep a spreadsheet from evaluating it.
    pub fn cell(&self, index: usize) -> &str {
        let cell = self.cells.get(index).unwrap_or_default();
        let cell = cell.trim_matches(|letter: char| {
            letter.is_whitespace() || "\u{feff}\u{200b}".contains(letter)
        });
        let is_guarded = |rest: &&str| rest.trim_start().starts_with(['=', '+', '-', '@']);
        let formula = || cell.strip_prefix("=\"")?.strip_suffix('"');
        // After a space, quotes are not the parser's.
        let spaced = || {
            self.cells.get(index)?.strip_prefix(' ')?.trim().strip_prefix('"')?.strip_suffix('"')
        };
        cell.strip_prefix('\'').filter(is_guarded).or_else(formula).or_else(spaced).unwrap_or(cell)
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| {
            cell.trim_matches(|letter: char| letter <= ' ' || letter.is_whitespace()).is_empty()
        })
    }

    /// Where a cell is in the file, or else the whole row.
    pub fn place_of(&self, index: usize) -> &'a str {
        let least: usize = self.cells.iter().take(index).map(|cell| cell.len() + 1).sum();
        let cell = self.cell(index);
        let found =
            self.text.get(least..).and_then(|rest| rest.get(rest.find(cell)?..)?.get(..cell.len()));
        found.unwrap_or(self.text)
    }

    /// Refuses a row whose cells may not be under their headings.
    pub fn check_shape(&self, width: usize) -> Outcome {
        let is_unclosed = |cell: &str| {
            cell.contains(['\n', '\r'])
                && !self.text.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        if self.cells.iter().filter(|cell| cell.contains(['\n', '\r'])).take(100).any(is_unclosed) {
            let cause = "a quote opens in this row and takes in the rows below";
            return Err(Flaw::new(
                self.text,
                cause,
                "close it, and double any quote within a cell",
            ));
        }
        // Some programs end every row with a separator.
        let count = self.cells.len();
        if count > width + 1 || (count > width && !self.cell(width).is_empty()) {
            let cause = format!("this row has {count} cells under {width} headings");
            let remedy = "put quotes round cells that hold the separator, such as numbers with decimal commas";
            return Err(Flaw::new(self.text, cause, remedy));
        }
        Ok(())
    }
}
