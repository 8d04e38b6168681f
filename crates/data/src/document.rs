//! A TOML file as untyped data, and finding the line that a fault is in.

use std::ops::Range;
use std::path::{Path, PathBuf};

use theatrum_core::value::{self, MAX_DEPTH, Table, Value, same_key};
use theatrum_core::{Fault, Step};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Diagnostic, Diagnostics};

/// The newest version of the formats of scenarios, definitions and theaters.
const FORMAT: u64 = 1;

/// The text of one file.
#[derive(Clone)]
pub(crate) struct Document {
    /// Its path, or its address in an archive.
    pub name: String,
    /// What paths in it are relative to.
    pub folder: PathBuf,
    pub text: String,
}

impl Document {
    /// Reads a file, and adds to `warnings` if its encoding was a guess.
    pub fn open(path: &Path, warnings: &mut Vec<String>) -> Result<Self, Diagnostic> {
        let text = crate::text::read(path)?;
        warnings.extend(text.warning);
        Ok(Self {
            name: path.display().to_string(),
            folder: path.parent().unwrap_or(path).into(),
            text: text.content,
        })
    }

    /// Its keys and values, less `format`, which is checked here.
    pub fn parse(&self) -> Result<Table, Diagnostics> {
        let root = DeTable::parse(&self.text).map_err(|error| self.syntax_fault(&error))?;
        let read = || {
            let mut table = convert_table(root.into_inner(), 0)?;
            check_format(&table)?;
            value::take(&mut table, "format");
            Ok(table)
        };
        read().map_err(|fault| self.diagnose([fault]))
    }

    /// Finds each fault's line. Positions are not kept for the sake of the rare file with a fault:
    /// that is parsed again.
    pub fn diagnose(&self, faults: impl IntoIterator<Item = Fault>) -> Diagnostics {
        let root = DeTable::parse(&self.text).map(|root| DeValue::Table(root.into_inner()));
        let locate = |fault: Fault| match root.as_ref().ok().and_then(|root| span_of(root, &fault))
        {
            Some(span) => Diagnostic::new(fault.cause(), fault.remedy())
                .in_file(&self.name)
                .quoting(&self.text, span),
            None => Diagnostic::from(fault).in_file(&self.name),
        };
        Diagnostics(faults.into_iter().map(locate).collect())
    }

    fn syntax_fault(&self, error: &toml::de::Error) -> Diagnostic {
        let span = error.span().unwrap_or_default();
        let line_start = self.text.as_bytes()[..span.start.min(self.text.len())]
            .iter()
            .rposition(|byte| *byte == b'\n');
        let line =
            self.text[line_start.map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
        let message = error.message().trim();
        let remedy = if message.contains("recursion") {
            return Diagnostic::from(value::too_deep())
                .in_file(&self.name)
                .quoting(&self.text, span);
        } else if line.contains(['“', '”', '‘', '’']) {
            "write straight quotes (\"), not curly ones"
        } else if line.contains('\u{a0}') {
            "this line holds a no-break space, perhaps pasted from a web page: type an ordinary one"
        } else if line.contains('°') {
            "put a backslash before each seconds mark (\\\"), or write two apostrophes in its place"
        } else if message.contains("escape") || message.contains("unicode") {
            "write a path with forward slashes, or in single quotes"
        } else if message.contains("duplicate") {
            "remove one of the two, or start another object with a heading such as [[entity]]"
        } else {
            "put text and quantities with units in quotes, commas between items, and close each bracket"
        };
        Diagnostic::new(format!("this is not valid TOML: {message}"), remedy)
            .in_file(&self.name)
            .quoting(&self.text, span)
    }
}

fn check_format(table: &Table) -> Result<(), Fault> {
    match value::optional::<u64>(table, "format")? {
        Some(FORMAT) => Ok(()),
        Some(other) => {
            let cause = format!("format {other} is not one that this version of Theatrum reads");
            Err(Fault::new(cause, format!("write format = {FORMAT}, or use a newer Theatrum"))
                .under("format"))
        }
        None => {
            let remedy = format!("start the file with the line format = {FORMAT}");
            Err(Fault::new("the key \"format\" is missing", remedy))
        }
    }
}

fn convert_table(table: DeTable<'_>, depth: usize) -> Result<Table, Fault> {
    let mut converted = Table::with_capacity(table.len());
    for (key, value) in table {
        let key = key.into_inner().into_owned();
        let value =
            convert(value.into_inner(), depth + 1).map_err(|fault| fault.under(key.as_str()))?;
        converted.insert(key, value);
    }
    Ok(converted)
}

fn convert(value: DeValue<'_>, depth: usize) -> Result<Value, Fault> {
    let impossible = |text: &str| {
        Fault::new(format!("{text} is not a possible number"), "write an ordinary, finite number")
    };
    Ok(match value {
        DeValue::Array(_) | DeValue::Table(_) if depth > MAX_DEPTH => return Err(value::too_deep()),
        DeValue::String(text) => text.into_owned().into(),
        DeValue::Boolean(value) => value.into(),
        DeValue::Datetime(moment) => moment.to_string().into(),
        DeValue::Integer(number) => {
            let (digits, radix) = (number.as_str(), number.radix());
            let signed = || i64::from_str_radix(digits, radix).map(Value::from);
            u64::from_str_radix(digits, radix)
                .map(Value::from)
                .or_else(|_| signed())
                .map_err(|_| impossible(digits))?
        }
        DeValue::Float(number) => {
            let finite = number.as_str().parse::<f64>().ok().filter(|number| number.is_finite());
            finite.ok_or_else(|| impossible(number.as_str()))?.into()
        }
        DeValue::Array(items) => {
            let convert = |(index, item): (usize, Spanned<_>)| {
                convert(item.into_inner(), depth + 1).map_err(|fault| fault.under(index))
            };
            Value::Array(items.into_iter().enumerate().map(convert).collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => convert_table(table, depth)?.into(),
    })
}

/// The place of the value at the fault's path, or of the last one on the way that the file has.
fn span_of(root: &DeValue<'_>, fault: &Fault) -> Option<Range<usize>> {
    let (mut value, mut span) = (root, None);
    let about_key = fault.unknown_key().is_some();
    for step in fault.path() {
        let found = match (step, value) {
            (Step::Index(index), DeValue::Array(items)) => {
                items.get(*index).map(|item| (item.span(), item))
            }
            (Step::Key(name), DeValue::Table(table)) => {
                // A quoted key such as "sensors.eyes.range" stands for several steps.
                let named = |key: &str| {
                    same_key(key, name)
                        || key.split('.').next().is_some_and(|first| same_key(first, name))
                };
                let entry = table.iter().find(|(key, _)| named(key.get_ref()));
                entry.map(|(key, item)| (if about_key { key.span() } else { item.span() }, item))
            }
            _ => None,
        };
        let Some((place, item)) = found else { break };
        (value, span) = (item.get_ref(), Some(place));
    }
    span
}
